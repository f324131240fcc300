//! Instructions on lists and stacks.

use std::cell::RefMut;
use std::mem;
use std::rc::Rc;

use super::maps;
use super::turn::{Outcome, Turn};
use super::variables::{overwrite, store_by};
use crate::limits;
use crate::value::Value::{self, Int, List};
use crate::value::copying::{in_parts, store_over_plain, transfer};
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
pub(super) fn set_item(list: &Value, index: &Value, item: &Value, is_detour: bool) -> Option<bool> {
    let (List(list), &Int(index)) = (list, index) else { return None };
    if is_detour {
        list.will_hold(item);
    }
    Some(
        list.is_ready_for(item)
            && overwrite(list.slots()?.get_mut(position(index))?, item, is_detour),
    )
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
    let items: Vec<_> = turn.row().iter_mut().map(mem::take).collect();
    turn.finish(Ok(items.into()))
}

pub(super) fn unpack(turn: Turn<'_, '_>) -> Outcome {
    let List(list) = turn.a() else { return None };
    let list = Rc::clone(list);
    let items = list.slots().filter(|items| items.len() == usize::from(turn.this.b))?;
    for (slot, item) in turn.stack[usize::from(turn.this.to)..].iter_mut().zip(items.iter()) {
        transfer(slot, item);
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

/// A new last item of a list or stack, if it has room and is ready for this one.
#[inline(always)]
pub(super) fn spare_slot<'p>(pile: &'p Value, item: &Value) -> Option<RefMut<'p, Value>> {
    let (list, room) = match pile {
        List(list) => (list, limits::ITEMS),
        Value::Object(object) => object.pile()?,
        _ => return None,
    };
    list.is_ready_for(item).then(|| list.spare_slot(room))?
}

/// Growing the list is a miss, which doubling makes rare. So is giving it its first container.
#[inline(always)]
pub(super) fn push(turn: Turn<'_, '_>) -> Outcome {
    let mut item = spare_slot(turn.place()?, turn.b())?;
    in_parts!(turn.b() => |make, part| store_over_plain(&mut item, make, part));
    drop(item);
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
    in_parts!(items.last()?, items => |make, part| turn.put(make, part))
}
