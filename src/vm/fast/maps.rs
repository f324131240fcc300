//! Instructions on maps.

use std::cell::RefMut;
use std::mem::replace;

use super::cursor::{Cursor, Outcome};
use super::fallback::read;
use super::lists::is_private;
use crate::bytecode::slots::Form;
use crate::value::fast_code::Reason;
use crate::value::{Map, Value};

#[inline(always)]
pub(super) fn map<'m>(cursor: &'m Cursor<'_, '_>) -> Option<RefMut<'m, Map>> {
    if let Value::Map(map) = cursor.place()? { map.try_borrow_mut().ok() } else { None }
}

/// The value of the key in slot `a`, if the map has it.
#[inline(always)]
pub(super) fn find(cursor: &Cursor<'_, '_>) -> Option<Option<Value>> {
    let mut map = map(cursor)?;
    Some(map.position_of_simple(cursor.a())?.map(|position| map.value_at(position).share()))
}

#[inline(always)]
pub(super) fn get(cursor: &Cursor<'_, '_>) -> Option<Value> {
    Some(find(cursor)?.unwrap_or_else(|| cursor.b().share()))
}

/// `m[k] = get(m, k, default) + n`, with one search. For a new key, or a sum that is no small int, it
/// does only the `get`, and the next two instructions do the rest.
#[inline(always)]
pub(super) fn add_to_entry(cursor: Cursor<'_, '_>, form: Form) -> Outcome {
    let mut map = map(&cursor)?;
    let mut entry = map.position_of_simple(cursor.a())?.map(|position| map.value_at(position));
    let more = match (form, cursor.slot(cursor.following().b)) {
        (Form::SlotInt, _) => Some(cursor.following().n),
        (_, &Value::Int(more)) => Some(more),
        _ => None,
    };
    if let (Some(Value::Int(count)), Some(more)) = (&mut entry, more)
        && let (Some(sum), true) = (count.checked_add(more), cursor.can_advance(2))
    {
        *count = sum;
        drop(map);
        return cursor.advance(2)?.next();
    }
    let value = entry.map_or(cursor.b(), |it| it).share();
    drop(map);
    cursor.put(value)
}

#[inline(always)]
pub(super) fn jump_if_in(cursor: Cursor<'_, '_>, when: bool) -> Outcome {
    let keys = match cursor.place()? {
        Value::Map(map) => map,
        Value::Object(set) if let Value::Map(keys) = &set.backing => keys,
        _ => return None,
    };
    let is_in = keys.try_borrow_mut().ok()?.position_of_simple(cursor.a())?.is_some();
    cursor.jump_if(is_in == when)
}

/// A key that is set has often just been read, as in `counts[word] += 1`.
#[inline(always)]
pub(super) fn set_index(cursor: Cursor<'_, '_>) -> Outcome {
    let mut entries = map(&cursor)?;
    if entries.is_ready_for(cursor.b())
        && let Some(place) = entries.latest(cursor.a())
    {
        let old = replace(place, cursor.b().share());
        drop(entries);
        return cursor.discard(old);
    }
    drop(entries);
    cursor.call_out(|cursor| {
        if !is_private(&cursor) {
            cursor.place()?.will_hold(cursor.b());
        }
        let stored =
            map(&cursor)?.entry(cursor.a(), cursor.context()).map(|it| it.set(cursor.b().share()));
        match stored {
            Ok(()) => cursor.pause(Reason::Resume),
            Err(error) => cursor.fail(error),
        }
    })
}

/// The field's value, if this map has it where the last one did. Maps made by the same code do.
#[inline(always)]
pub(super) fn field_as_before<'m>(
    cursor: &Cursor<'_, '_>,
    map: &'m mut Map,
) -> Option<&'m mut Value> {
    map.field_at(cursor.this.seen_at.get().into(), cursor.this.n as usize)
}

/// Searches for the field, and notes for next time where it is.
#[inline(always)]
fn field_anew<'m>(cursor: &Cursor<'_, '_>, map: &'m mut Map) -> Option<&'m mut Value> {
    let position =
        map.position_of_simple(&cursor.machine.code.constants[cursor.this.target as usize])??;
    cursor.this.seen_at.set(position as u8);
    Some(map.value_at(position))
}

#[inline(always)]
pub(super) fn field(cursor: Cursor<'_, '_>) -> Outcome {
    let value = field_as_before(&cursor, &mut *map(&cursor)?).map(|it| it.share());
    match value {
        Some(value) => cursor.put(value),
        None => cursor.detour(|cursor| {
            let value = field_anew(&cursor, &mut *map(&cursor)?)?.share();
            cursor.put(value)
        }),
    }
}

#[inline(always)]
pub(super) fn set_field(cursor: Cursor<'_, '_>) -> Outcome {
    let mut fields = map(&cursor)?;
    (fields.is_ready_for(cursor.b()) || is_private(&cursor)).then_some(())?;
    let old = field_as_before(&cursor, &mut fields).map(|it| replace(it, cursor.b().share()));
    drop(fields);
    match old {
        Some(old) => cursor.discard(old),
        None => cursor.detour(|cursor| {
            let old = replace(field_anew(&cursor, &mut *map(&cursor)?)?, cursor.b().share());
            cursor.discard(old)
        }),
    }
}

pub(super) fn record(cursor: Cursor<'_, '_>) -> Outcome {
    let fields = cursor.plan().operands.as_chunks().0.iter();
    let record = Map::record(
        fields.map(|&[key, it]| (read(&cursor, key).share(), read(&cursor, it).share())),
    );
    cursor.finish(Ok(record))
}
