//! Instructions on lists and stacks.

use std::mem;
use std::rc::Rc;

use super::maps;
use super::turn::{Outcome, Reason, Turn};
use super::variables::{overwrite, store_by};
use crate::limits;
use crate::value::Value::{self, Int, List};
use crate::vm::copying::{in_parts, store_over_plain, transfer};

/// An index as a position. One that is negative or too large is past the end of any list.
#[inline(always)]
fn position(index: i64) -> usize {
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
fn set_item(list: &Value, index: &Value, item: &Value, is_detour: bool) -> Option<bool> {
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
        return turn.call_out(maps::set_index);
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

/// For any other case, this is the load that it stands for, and the store follows.
#[inline(always)]
pub(super) fn set_index_to<T: Copy>(
    turn: Turn<'_, '_>,
    make: impl Fn(T) -> Value,
    part: T,
) -> Outcome {
    match set_item(turn.place()?, turn.a(), &mem::ManuallyDrop::new(make(part)), false) {
        Some(true) => turn.skip(),
        _ => turn.put(make, part),
    }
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
    let length = match turn.place()? {
        Value::String(text) => text.characters(),
        Value::Map(map) => map.try_borrow_mut().ok()?.len(),
        other => other.pile()?.slots()?.len(),
    };
    turn.put(result, length as i64)
}

/// Growing the list is a miss, which doubling makes rare. So is giving it its first container.
#[inline(always)]
pub(super) fn push(turn: Turn<'_, '_>) -> Outcome {
    let (list, room) = match turn.place()? {
        List(list) => (list, limits::ITEMS),
        Value::Object(object) => object.pile()?,
        _ => return None,
    };
    if !list.is_ready_for(turn.b()) {
        return None;
    }
    let mut item = list.spare_slot(room)?;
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
