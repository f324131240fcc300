//! Instructions on lists and stacks.

use std::rc::Rc;

use super::cursor::{Cursor, Outcome};
use super::maps;
use super::variables::{overwrite, store_by};
use crate::base::limits;
use crate::value::Alone;
use crate::value::Value::{self, Int, List};
use crate::value::fast_code::Reason;
use crate::value::moves::{hand_over, in_parts, store_over_plain, transfer};

/// An index as a position. One that is negative or too large is past the end of any list.
#[inline(always)]
pub(super) fn position(index: i64) -> usize {
    usize::try_from(index.cast_unsigned()).unwrap_or(usize::MAX)
}

#[inline(always)]
pub(super) fn index(cursor: Cursor<'_, '_>) -> Outcome {
    match (cursor.place()?, cursor.a()) {
        (List(list), &Int(index)) => {
            let items = list.slots()?;
            in_parts!(items.get(position(index))?, items => |make, part| cursor.put(make, part))
        }
        (Value::Map(_), _) => cursor.detour(maps::index),
        (Value::String(_), Int(0..)) => cursor.call_out(character),
        _ => None,
    }
}

fn character(cursor: Cursor<'_, '_>) -> Outcome {
    let (Value::String(text), &Int(index)) = (cursor.place()?, cursor.a()) else { return None };
    let character = text.character(usize::try_from(index).ok()?)?;
    cursor.finish(Ok(Value::String(character)))
}

#[inline(always)]
pub(super) fn index_by_constant(cursor: Cursor<'_, '_>) -> Outcome {
    let List(list) = cursor.place()? else { return None };
    let items = list.slots()?;
    let n = cursor.this.n;
    let index = if n < 0 { items.len() as i64 + n } else { n };
    in_parts!(items.get(usize::try_from(index).ok()?)?, items => |make, part| cursor.put(make, part))
}

#[inline(always)]
pub(super) fn index_twice(cursor: Cursor<'_, '_>) -> Outcome {
    let (List(grid), &Int(row), &Int(column)) = (cursor.place()?, cursor.a(), cursor.b()) else {
        return None;
    };
    let rows = grid.slots()?;
    let List(row) = rows.get(position(row))? else { return None };
    let items = row.slots()?;
    let item = items.get(position(column))?;
    in_parts!(item, items, rows => |make, part| cursor.put_then(make, part, #[inline(always)] |cursor| cursor.skip()))
}

#[inline(always)]
pub(super) fn index_shared(cursor: Cursor<'_, '_>) -> Outcome {
    let shared = cursor.shared()?;
    let (List(list), &Int(index)) = (&*shared, cursor.a()) else {
        drop(shared);
        return cursor.detour(load_shared_first);
    };
    let items = list.slots()?;
    let item = items.get(position(index))?;
    in_parts!(item, items, shared => |make, part| cursor.put_then(make, part, #[inline(always)] |cursor| cursor.skip()))
}

#[inline(always)]
pub(super) fn measure_shared(cursor: Cursor<'_, '_>) -> Outcome {
    match cursor.shared().and_then(|shared| length(&shared)) {
        Some(length) => cursor.put_then(Int, length, |cursor| cursor.skip()),
        None => cursor.detour(load_shared_first),
    }
}

/// Does only the load that an instruction begins with, and leaves the rest to the next.
#[inline(always)]
fn load_shared_first(mut cursor: Cursor<'_, '_>) -> Outcome {
    let value = cursor.shared().filter(|value| !matches!(**value, Value::Unset))?.clone();
    let held = cursor.following().place as u8;
    cursor.slot_mut(held).set(value);
    cursor.next()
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
pub(super) fn set_index(cursor: Cursor<'_, '_>) -> Outcome {
    if let Value::Map(_) = cursor.place()? {
        return cursor.detour(maps::set_index);
    }
    store_by(
        cursor,
        #[inline(always)]
        |cursor, is_detour| set_item(cursor.place()?, cursor.a(), cursor.b(), is_detour),
        #[inline(always)]
        |cursor| cursor.next(),
    )
}

#[inline(always)]
pub(super) fn set_index_twice(cursor: Cursor<'_, '_>) -> Outcome {
    store_by(
        cursor,
        #[inline(always)]
        |cursor, is_detour| {
            let (List(grid), &Int(row)) = (cursor.place()?, cursor.a()) else { return None };
            let rows = grid.slots()?;
            let second = cursor.following();
            set_item(
                rows.get(position(row))?,
                cursor.slot(second.a),
                cursor.slot(second.b),
                is_detour,
            )
        },
        #[inline(always)]
        |cursor| cursor.skip(),
    )
}

pub(super) fn make(mut cursor: Cursor<'_, '_>) -> Outcome {
    if let Some(mut list) = cursor.machine.surroundings.spare_list.take()
        && Rc::get_mut(&mut list).is_some_and(|it| it.refill(cursor.row()))
    {
        return cursor.finish(Ok(List(list)));
    }
    let mut items = Vec::with_capacity(cursor.this.b.into());
    cursor.row().iter_mut().for_each(|item| hand_over(items.push_mut(Value::Nil), item));
    cursor.finish(Ok(items.into()))
}

pub(super) fn unpack(mut cursor: Cursor<'_, '_>) -> Outcome {
    let List(list) = cursor.a() else { return None };
    let list = Rc::clone(list);
    let items = list.slots().filter(|items| items.len() == usize::from(cursor.this.b))?;
    for index in 0..cursor.this.b {
        transfer(cursor.slot_mut(cursor.this.to + index), items.get(index.into())?);
    }
    drop(items);
    recycle(&cursor, list);
    cursor.pause(Reason::Resume)
}

/// Keeps a short list that nothing else holds for `make`, so that the likes of `return a, b` take no memory.
#[inline(always)]
pub(super) fn recycle(cursor: &Cursor<'_, '_>, mut list: Rc<crate::value::List>) {
    if Rc::get_mut(&mut list).is_some_and(|it| it.empty_for_reuse()) {
        cursor.machine.surroundings.spare_list.set(Some(list));
    }
}

#[inline(always)]
pub(super) fn measure(cursor: Cursor<'_, '_>, result: impl FnOnce(i64) -> Value) -> Outcome {
    match length(cursor.place()?) {
        Some(length) => cursor.put(result, length),
        None => cursor.detour(|cursor| {
            let length = cursor.place()?.as_object()?.length()?;
            cursor.put(result, length as i64)
        }),
    }
}

#[inline(always)]
pub(super) fn length(container: &Value) -> Option<i64> {
    Some(match container {
        List(list) => list.slots()?.len(),
        Value::String(text) => text.characters(),
        Value::Map(map) => map.try_borrow_mut().ok()?.len(),
        other => other.backing_list()?.slots()?.len(),
    } as i64)
}

/// The list that a push goes on, and how long it may be.
#[inline(always)]
pub(super) fn backing_list(value: &Value) -> Option<(&Rc<crate::value::List>, usize)> {
    match value {
        List(list) => Some((list, limits::ITEMS)),
        Value::Object(object) => object.backing_list(),
        _ => None,
    }
}

#[inline(always)]
pub(super) fn push(cursor: Cursor<'_, '_>) -> Outcome {
    match push_into_room(&cursor) {
        Some(()) => cursor.put(|()| Value::Nil, ()),
        None => cursor.call_out(push_onto_any),
    }
}

fn push_onto_any(cursor: Cursor<'_, '_>) -> Outcome {
    let item = cursor.b().clone();
    let outcome = match cursor.place()? {
        List(list) => list.push(item),
        other => other.as_object().filter(|it| !it.has_callback())?.push(
            item,
            &mut Alone::default(),
            cursor.context(),
        )?,
    };
    cursor.finish(outcome.map(|()| Value::Nil))
}

/// Gives up if the list must grow, which doubling makes rare, or is to have its first container.
#[inline(always)]
fn push_into_room(cursor: &Cursor<'_, '_>) -> Option<()> {
    let (list, room) =
        backing_list(cursor.place()?).filter(|(list, _)| list.is_ready_for(cursor.b()))?;
    let mut items = list.slots()?;
    match (items.spare_value(room), cursor.b()) {
        (Some(place), item) => in_parts!(item => |make, part| store_over_plain(place, make, part)),
        (None, &Value::Bool(truth)) => items.push_flag(truth, room)?,
        (None, _) => return None,
    }
    Some(())
}

#[inline(always)]
pub(super) fn append(cursor: Cursor<'_, '_>) -> Outcome {
    if let List(_) = cursor.place()? { push(cursor) } else { None }
}

#[inline(always)]
pub(super) fn pop(cursor: Cursor<'_, '_>) -> Outcome {
    if let Some(n) = cursor.place()?.backing_list().and_then(|it| it.pop_int()) {
        return cursor.put(Int, n);
    }
    cursor.call_out(|cursor| {
        let container = cursor.place()?;
        let item = match container.backing_list() {
            Some(list) => Ok(list.pop()?),
            None => container.as_object()?.top(true, cursor.context())?.transpose()?,
        };
        cursor.finish(item)
    })
}

#[inline(always)]
pub(super) fn peek(cursor: Cursor<'_, '_>) -> Outcome {
    let items = cursor.place()?.backing_list()?.slots()?;
    in_parts!(items.get(items.len().checked_sub(1)?)?, items => |make, part| cursor.put(make, part))
}
