//! Instructions on lists and stacks.

use std::rc::Rc;

use super::maps;
use super::turn::{Outcome, Turn};
use super::variables::{overwrite, store_by};
use crate::limits;
use crate::value::Value::{self, Int, List};
use crate::value::copying::{hand_over, in_parts, store_over_plain, transfer};
use crate::value::machine::Reason;

/// An index as a position. One that is negative or too large is past the end of any list.
#[inline(always)]
pub(super) fn position(index: i64) -> usize {
    usize::try_from(index.cast_unsigned()).unwrap_or(usize::MAX)
}

#[inline(always)]
pub(super) fn index(turn: Turn<'_, '_>) -> Outcome {
    match (turn.place()?, turn.a()) {
        (List(list), &Int(index)) => {
            let items = list.slots()?;
            in_parts!(items.get(position(index))?, items => |make, part| turn.put(make, part))
        }
        (Value::Map(_), _) => turn.detour(maps::index),
        _ => turn.call_out(character),
    }
}

fn character(turn: Turn<'_, '_>) -> Outcome {
    let (Value::String(text), &Int(index)) = (turn.place()?, turn.a()) else { return None };
    let character = text.character(usize::try_from(index).ok()?)?;
    turn.finish(Ok(Value::String(character)))
}

#[inline(always)]
pub(super) fn index_by_constant(turn: Turn<'_, '_>) -> Outcome {
    let List(list) = turn.place()? else { return None };
    let items = list.slots()?;
    let n = turn.this.n;
    let index = if n < 0 { items.len() as i64 + n } else { n };
    in_parts!(items.get(usize::try_from(index).ok()?)?, items => |make, part| turn.put(make, part))
}

#[inline(always)]
pub(super) fn index_twice(turn: Turn<'_, '_>) -> Outcome {
    let (List(grid), &Int(row), &Int(column)) = (turn.place()?, turn.a(), turn.b()) else {
        return None;
    };
    let rows = grid.slots()?;
    let List(row) = rows.get(position(row))? else { return None };
    let items = row.slots()?;
    let item = items.get(position(column))?;
    in_parts!(item, items, rows => |make, part| turn.put_then(make, part, #[inline(always)] |turn| turn.skip()))
}

#[inline(always)]
pub(super) fn index_shared(turn: Turn<'_, '_>) -> Outcome {
    let shared = turn.shared()?;
    let (List(list), &Int(index)) = (&*shared, turn.a()) else {
        drop(shared);
        return turn.detour(load_shared_first);
    };
    let items = list.slots()?;
    let item = items.get(position(index))?;
    in_parts!(item, items, shared => |make, part| turn.put_then(make, part, #[inline(always)] |turn| turn.skip()))
}

#[inline(always)]
pub(super) fn measure_shared(turn: Turn<'_, '_>) -> Outcome {
    match turn.shared().and_then(|shared| length(&shared)) {
        Some(length) => turn.put_then(Int, length, |turn| turn.skip()),
        None => turn.detour(load_shared_first),
    }
}

/// Does only the load that an instruction begins with, and leaves the rest to the next.
#[inline(always)]
fn load_shared_first(mut turn: Turn<'_, '_>) -> Outcome {
    let value = turn.shared().filter(|value| !matches!(**value, Value::Unset))?.clone();
    let held = turn.following().place as u8;
    turn.slot_mut(held).set(value);
    turn.next()
}

#[inline(always)]
fn set_item(list: &Value, index: &Value, item: &Value, is_detour: bool) -> Option<bool> {
    let (List(list), &Int(index)) = (list, index) else { return None };
    if is_detour {
        list.will_hold(item);
    }
    if !list.is_ready_for(item) {
        return Some(false);
    }
    let mut items = list.slots()?;
    match (items.value_mut(position(index)), item) {
        (Some(place), _) => Some(overwrite(place, item, is_detour)),
        (None, &Value::Bool(truth)) => items.set_flag(position(index), truth).map(|()| true),
        (None, _) => None,
    }
}

#[inline(always)]
pub(super) fn set_index(turn: Turn<'_, '_>) -> Outcome {
    if let Value::Map(_) = turn.place()? {
        return turn.detour(maps::set_index);
    }
    store_by(
        turn,
        #[inline(always)]
        |turn, is_detour| set_item(turn.place()?, turn.a(), turn.b(), is_detour),
        #[inline(always)]
        |turn| turn.next(),
    )
}

#[inline(always)]
pub(super) fn set_index_twice(turn: Turn<'_, '_>) -> Outcome {
    store_by(
        turn,
        #[inline(always)]
        |turn, is_detour| {
            let (List(grid), &Int(row)) = (turn.place()?, turn.a()) else { return None };
            let rows = grid.slots()?;
            let second = turn.following();
            set_item(rows.get(position(row))?, turn.slot(second.a), turn.slot(second.b), is_detour)
        },
        #[inline(always)]
        |turn| turn.skip(),
    )
}

pub(super) fn make(mut turn: Turn<'_, '_>) -> Outcome {
    let mut items = Vec::with_capacity(turn.this.b.into());
    turn.row().iter_mut().for_each(|item| hand_over(items.push_mut(Value::Nil), item));
    turn.finish(Ok(items.into()))
}

pub(super) fn unpack(turn: Turn<'_, '_>) -> Outcome {
    let List(list) = turn.a() else { return None };
    let list = Rc::clone(list);
    let items = list.slots().filter(|items| items.len() == usize::from(turn.this.b))?;
    for (index, slot) in
        turn.stack[usize::from(turn.this.to)..][..items.len()].iter_mut().enumerate()
    {
        transfer(slot, items.get(index)?);
    }
    turn.pause(Reason::Resume)
}

#[inline(always)]
pub(super) fn measure(turn: Turn<'_, '_>, result: impl FnOnce(i64) -> Value) -> Outcome {
    let length = length(turn.place()?)?;
    turn.put(result, length)
}

#[inline(always)]
pub(super) fn length(container: &Value) -> Option<i64> {
    Some(match container {
        List(list) => list.slots()?.len(),
        Value::String(text) => text.characters(),
        Value::Map(map) => map.try_borrow_mut().ok()?.len(),
        other => other.pile()?.slots()?.len(),
    } as i64)
}

/// The list that a push goes on, and how long it may be.
#[inline(always)]
pub(super) fn pile(value: &Value) -> Option<(&Rc<crate::value::List>, usize)> {
    match value {
        List(list) => Some((list, limits::ITEMS)),
        Value::Object(object) => object.pile(),
        _ => None,
    }
}

/// Growing the list is a miss, which doubling makes rare. So is giving it its first container.
#[inline(always)]
pub(super) fn push(turn: Turn<'_, '_>) -> Outcome {
    let (list, room) = pile(turn.place()?).filter(|(list, _)| list.is_ready_for(turn.b()))?;
    let mut items = list.slots()?;
    match (items.spare_value(room), turn.b()) {
        (Some(place), item) => in_parts!(item => |make, part| store_over_plain(place, make, part)),
        (None, &Value::Bool(truth)) => items.push_flag(truth, room)?,
        (None, _) => return None,
    }
    drop(items);
    turn.put(|()| Value::Nil, ())
}

#[inline(always)]
pub(super) fn pop(turn: Turn<'_, '_>) -> Outcome {
    if let Some(n) = turn.place()?.pile()?.pop_int() {
        return turn.put(Int, n);
    }
    turn.call_out(|turn| {
        let item = turn.place()?.pile()?.pop()?;
        turn.finish(Ok(item))
    })
}

#[inline(always)]
pub(super) fn peek(turn: Turn<'_, '_>) -> Outcome {
    let items = turn.place()?.pile()?.slots()?;
    in_parts!(items.get(items.len().checked_sub(1)?)?, items => |make, part| turn.put(make, part))
}
