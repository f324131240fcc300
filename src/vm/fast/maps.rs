//! Instructions on maps.

use std::cell::RefMut;
use std::rc::Rc;

use super::cursor::{Cursor, Outcome};
use super::variables::{overwrite, store_by};
use crate::bytecode::slots::Form;
use crate::value::fast_code::Reason;
use crate::value::moves::{in_parts, transfer};
use crate::value::{Map, Value};

#[inline(always)]
pub(super) fn map<'m>(cursor: &'m Cursor<'_, '_>) -> Option<RefMut<'m, Map>> {
    if let Value::Map(map) = cursor.place()? { map.try_borrow_mut().ok() } else { None }
}

#[inline(always)]
pub(super) fn index(cursor: Cursor<'_, '_>) -> Outcome {
    let mut map = map(&cursor)?;
    let position = map.position_of_simple(cursor.a())??;
    in_parts!(map.value_at(position), map => |make, part| cursor.put(make, part))
}

#[inline(always)]
pub(super) fn get(cursor: Cursor<'_, '_>) -> Outcome {
    let mut map = map(&cursor)?;
    let value = match map.position_of_simple(cursor.a())? {
        Some(position) => map.value_at(position),
        None => cursor.b(),
    };
    in_parts!(value, map => |make, part| cursor.put(make, part))
}

/// `m[k] = get(m, k, default) + n`, with one search. For a new key, or a sum that is no small int, it
/// does only the `get`, and the next two instructions do the rest.
#[inline(always)]
pub(super) fn add_to_entry(cursor: Cursor<'_, '_>, form: Form) -> Outcome {
    let mut map = map(&cursor)?;
    let Some(position) = map.position_of_simple(cursor.a())? else {
        drop(map);
        return cursor
            .detour(|cursor| in_parts!(cursor.b() => |make, part| cursor.put(make, part)));
    };
    let more = match (form, cursor.slot(cursor.following().b)) {
        (Form::SlotInt, _) => Some(cursor.following().n),
        (_, &Value::Int(more)) => Some(more),
        _ => None,
    };
    if let (Value::Int(count), Some(more)) = (map.value_at(position), more)
        && let (Some(sum), true) = (count.checked_add(more), cursor.can_advance(2))
    {
        *count = sum;
        drop(map);
        return cursor.advance(2)?.next();
    }
    drop(map);
    cursor.detour(get)
}

#[inline(always)]
pub(super) fn jump_if_in(cursor: Cursor<'_, '_>, when: bool) -> Outcome {
    match map(&cursor).and_then(|map| map.position_of_simple(cursor.a())) {
        Some(position) => cursor.jump_if(position.is_some() == when),
        None => cursor.call_out(move |cursor| jump_if_in_any(cursor, when)),
    }
}

/// For a set, or a key that is a list. Slot `to` is free, so a list that lies there is used up.
fn jump_if_in_any(mut cursor: Cursor<'_, '_>, when: bool) -> Outcome {
    let container = cursor.place()?;
    let keys = container.as_object().and_then(|it| it.as_keys()).unwrap_or(container);
    let (Value::Map(keys), true) = (keys, is_plain_key(cursor.a())) else {
        return super::fallback::apply_in_place(cursor);
    };
    let is_in = keys.borrow().get(cursor.a(), cursor.context()).map(|it| it.is_some());
    if let Value::List(list) = std::mem::take(cursor.slot_mut(cursor.this.to)) {
        super::lists::recycle(&cursor, list);
    }
    match is_in {
        Ok(is_in) if is_in == when => cursor.resume_for(Reason::Resume),
        Ok(_) => cursor.pause(Reason::Resume),
        Err(error) => cursor.fail(error),
    }
}

fn is_plain_key(key: &Value) -> bool {
    let is_simple = |it: &Value| matches!(it, Value::Int(_) | Value::String(_));
    is_simple(key) || matches!(key, Value::List(list) if list.items().iter().all(is_simple))
}

/// A key that is set has often just been read, as in `counts[word] += 1`.
#[inline(always)]
pub(super) fn set_index(cursor: Cursor<'_, '_>) -> Outcome {
    let mut entries = map(&cursor)?;
    let is_stored = entries.is_ready_for(cursor.b())
        && entries.latest(cursor.a()).is_some_and(|value| overwrite(value, cursor.b(), false));
    drop(entries);
    if is_stored { cursor.next() } else { cursor.call_out(set_any_index) }
}

#[inline(always)]
fn set_any_index(cursor: Cursor<'_, '_>) -> Outcome {
    cursor.place()?.will_hold(cursor.b());
    let stored =
        map(&cursor)?.entry(cursor.a(), cursor.context()).map(|value| transfer(value, cursor.b()));
    match stored {
        Ok(()) => cursor.pause(Reason::Resume),
        Err(error) => cursor.fail(error),
    }
}

/// The field's value, if this map has it where the last one did. Maps made by the same code do.
#[inline(always)]
pub(super) fn field_as_before<'m>(
    cursor: &Cursor<'_, '_>,
    map: &'m mut Map,
) -> Option<&'m mut Value> {
    map.field_at(cursor.this.seen_at.get().into(), cursor.this.seen_key.get())
}

/// Searches for the field, and notes for next time where it is.
#[inline(always)]
fn field_anew<'m>(cursor: &Cursor<'_, '_>, map: &'m mut Map) -> Option<&'m mut Value> {
    let name @ Value::String(text) = cursor.constant()? else { return None };
    let position = map.position_of_simple(name)??;
    cursor.this.seen_at.set(position as u16);
    // The function holds this string, so no other can come to have its address.
    cursor.this.seen_key.set(Rc::as_ptr(text).addr());
    Some(map.value_at(position))
}

#[inline(always)]
pub(super) fn field(cursor: Cursor<'_, '_>) -> Outcome {
    let mut fields = map(&cursor)?;
    if let Some(value) = field_as_before(&cursor, &mut fields) {
        return in_parts!(value, fields => |make, part| cursor.put(make, part));
    }
    drop(fields);
    cursor.detour(|cursor| {
        let mut fields = map(&cursor)?;
        in_parts!(field_anew(&cursor, &mut fields)?, fields => |make, part| cursor.put(make, part))
    })
}

#[inline(always)]
pub(super) fn set_field(cursor: Cursor<'_, '_>) -> Outcome {
    store_by(
        cursor,
        #[inline(always)]
        |cursor, is_detour| {
            if is_detour {
                cursor.place()?.will_hold(cursor.b());
            }
            let mut fields = map(cursor)?;
            if !fields.is_ready_for(cursor.b()) {
                return Some(false);
            }
            Some(match field_as_before(cursor, &mut fields) {
                Some(value) => overwrite(value, cursor.b(), is_detour),
                None => is_detour && overwrite(field_anew(cursor, &mut fields)?, cursor.b(), true),
            })
        },
        #[inline(always)]
        |cursor| cursor.next(),
    )
}
