//! Instructions on maps.

use std::cell::RefMut;
use std::rc::Rc;

use super::turn::{Outcome, Turn};
use super::variables::{overwrite, store_by};
use crate::optimizer::Form;
use crate::value::copying::{in_parts, transfer};
use crate::value::machine::Reason;
use crate::value::{Map, Value};

#[inline(always)]
pub(super) fn map<'m>(turn: &'m Turn<'_, '_>) -> Option<RefMut<'m, Map>> {
    if let Value::Map(map) = turn.place()? { map.try_borrow_mut().ok() } else { None }
}

#[inline(always)]
pub(super) fn index(turn: Turn<'_, '_>) -> Outcome {
    let mut map = map(&turn)?;
    let position = map.position_of_simple(turn.a())??;
    in_parts!(map.value_at(position), map => |make, part| turn.put(make, part))
}

#[inline(always)]
pub(super) fn get(turn: Turn<'_, '_>) -> Outcome {
    let mut map = map(&turn)?;
    let value = match map.position_of_simple(turn.a())? {
        Some(position) => map.value_at(position),
        None => turn.b(),
    };
    in_parts!(value, map => |make, part| turn.put(make, part))
}

/// `m[k] = get(m, k, default) + n`, with one search. For a new key, or a sum that is no small int, it
/// does only the `get`, and the next two instructions do the rest.
#[inline(always)]
pub(super) fn add_to_entry(turn: Turn<'_, '_>, form: Form) -> Outcome {
    let mut map = map(&turn)?;
    let Some(position) = map.position_of_simple(turn.a())? else {
        drop(map);
        return turn.detour(|turn| in_parts!(turn.b() => |make, part| turn.put(make, part)));
    };
    let more = match (form, turn.slot(turn.following().b)) {
        (Form::SlotInt, _) => Some(turn.following().n),
        (_, &Value::Int(more)) => Some(more),
        _ => None,
    };
    if let (Value::Int(count), Some(more)) = (map.value_at(position), more)
        && let (Some(sum), true) = (count.checked_add(more), turn.can_advance(2))
    {
        *count = sum;
        drop(map);
        return turn.advance(2)?.next();
    }
    drop(map);
    turn.detour(get)
}

#[inline(always)]
pub(super) fn jump_if_in(turn: Turn<'_, '_>, when: bool) -> Outcome {
    let is_in = map(&turn)?.position_of_simple(turn.a())?.is_some();
    turn.jump_if(is_in == when)
}

/// A key that is set has often just been read, as in `counts[word] += 1`.
#[inline(always)]
pub(super) fn set_index(turn: Turn<'_, '_>) -> Outcome {
    let mut entries = map(&turn)?;
    let is_stored = entries.is_ready_for(turn.b())
        && entries.latest(turn.a()).is_some_and(|value| overwrite(value, turn.b(), false));
    drop(entries);
    if is_stored { turn.next() } else { turn.call_out(set_any_index) }
}

#[inline(always)]
fn set_any_index(turn: Turn<'_, '_>) -> Outcome {
    turn.place()?.will_hold(turn.b());
    let stored = map(&turn)?.entry(turn.a(), turn.context()).map(|value| transfer(value, turn.b()));
    match stored {
        Ok(()) => turn.pause(Reason::Resume),
        Err(error) => turn.fail(error),
    }
}

/// The field's value, if this map has it where the last one did. Maps made by the same code do.
#[inline(always)]
pub(super) fn field_as_before<'m>(turn: &Turn<'_, '_>, map: &'m mut Map) -> Option<&'m mut Value> {
    map.field_at(turn.this.seen_at.get().into(), turn.this.seen_key.get())
}

/// Searches for the field, and notes for next time where it is.
#[inline(always)]
fn field_anew<'m>(turn: &Turn<'_, '_>, map: &'m mut Map) -> Option<&'m mut Value> {
    let name @ Value::String(text) = turn.constant()? else { return None };
    let position = map.position_of_simple(name)??;
    turn.this.seen_at.set(position as u16);
    // The function holds this string, so no other can come to have its address.
    turn.this.seen_key.set(Rc::as_ptr(text).addr());
    Some(map.value_at(position))
}

#[inline(always)]
pub(super) fn field(turn: Turn<'_, '_>) -> Outcome {
    let mut fields = map(&turn)?;
    if let Some(value) = field_as_before(&turn, &mut fields) {
        return in_parts!(value, fields => |make, part| turn.put(make, part));
    }
    drop(fields);
    turn.detour(|turn| {
        let mut fields = map(&turn)?;
        in_parts!(field_anew(&turn, &mut fields)?, fields => |make, part| turn.put(make, part))
    })
}

#[inline(always)]
pub(super) fn set_field(turn: Turn<'_, '_>) -> Outcome {
    store_by(
        turn,
        #[inline(always)]
        |turn, is_detour| {
            if is_detour {
                turn.place()?.will_hold(turn.b());
            }
            let mut fields = map(turn)?;
            if !fields.is_ready_for(turn.b()) {
                return Some(false);
            }
            Some(match field_as_before(turn, &mut fields) {
                Some(value) => overwrite(value, turn.b(), is_detour),
                None => is_detour && overwrite(field_anew(turn, &mut fields)?, turn.b(), true),
            })
        },
        #[inline(always)]
        |turn| turn.next(),
    )
}
