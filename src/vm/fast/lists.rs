//! Instructions on lists and stacks.

use std::mem;
use std::rc::Rc;

use super::cursor::{Cursor, Outcome, overwrite};
use super::fallback::apply_in_place;
use super::maps;
use crate::base::limits;
use crate::value::Value::{self, Int};
use crate::value::{Alone, List};

/// What `read` makes of an item of a list. An index that is negative or too large is a miss.
#[inline(always)]
pub(super) fn item<T>(
    list: &Value,
    index: &Value,
    read: impl FnOnce(&Value) -> Option<T>,
) -> Option<T> {
    let (Value::List(list), &Int(index)) = (list, index) else { return None };
    read(list.slots()?.get(usize::try_from(index.cast_unsigned()).ok()?)?)
}

#[inline(always)]
pub(super) fn item_twice<T>(
    cursor: &Cursor<'_, '_>,
    read: impl FnOnce(&Value) -> Option<T>,
) -> Option<T> {
    item(
        cursor.place()?,
        cursor.a(),
        #[inline(always)]
        |row| item(row, cursor.b(), read),
    )
}

#[inline(always)]
fn shared(item: &Value) -> Option<Value> {
    Some(item.share())
}

#[inline(always)]
pub(super) fn index(cursor: Cursor<'_, '_>) -> Outcome {
    let item = match cursor.place()? {
        list @ Value::List(_) => item(list, cursor.a(), shared)?,
        _ => return cursor.detour(index_of_other),
    };
    cursor.put(item)
}

#[inline(always)]
fn index_of_other(cursor: Cursor<'_, '_>) -> Outcome {
    let item = match (cursor.place()?, cursor.a()) {
        (Value::String(text), &Int(index)) => {
            Value::String(text.character(index.try_into().ok()?)?)
        }
        _ => maps::find(&cursor)??,
    };
    cursor.put(item)
}

#[inline(always)]
pub(super) fn from_either_end(list: &Value, index: i64) -> Option<Value> {
    let Value::List(list) = list else { return None };
    let items = list.slots()?;
    let index = if index < 0 { items.len() as i64 + index } else { index };
    items.shared(usize::try_from(index).ok()?)
}

#[inline(always)]
pub(super) fn last(container: &Value) -> Option<Value> {
    let items = container.backing_list()?.slots()?;
    items.shared(items.len().checked_sub(1)?)
}

#[inline(always)]
pub(super) fn index_twice(cursor: Cursor<'_, '_>) -> Outcome {
    if cursor.can_advance(1)
        && let Some(item) = item_twice(&cursor, shared)
    {
        return cursor.advance(1)?.put(item);
    }
    cursor.detour(index)
}

/// Whether storing slot `b` in the container cannot close a cycle, since only its variable holds it.
#[inline(always)]
pub(super) fn is_private(cursor: &Cursor<'_, '_>) -> bool {
    cursor.place().is_some_and(|it| it.holders() == 1)
        && cursor.this.place != u32::from(cursor.this.b)
}

#[inline(always)]
pub(super) fn set_index(cursor: Cursor<'_, '_>) -> Outcome {
    let (Value::List(list), &Int(index)) = (cursor.place()?, cursor.a()) else {
        return cursor.detour(maps::set_index);
    };
    (list.is_ready_for(cursor.b()) || is_private(&cursor)).then_some(())?;
    let (mut items, index) = (list.slots()?, usize::try_from(index.cast_unsigned()).ok()?);
    let old = match (items.value_mut(index), cursor.b()) {
        (Some(place), item) => mem::replace(place, item.share()),
        (None, Value::Bool(truth)) => items.set_flag(index, truth.get()).map(|()| Value::Nil)?,
        (None, _) => return None,
    };
    drop(items);
    cursor.discard(old)
}

#[inline(always)]
pub(super) fn slice(cursor: Cursor<'_, '_>, inclusive: bool) -> Outcome {
    if let (&Int(start), &Int(end @ 0..), true) = (cursor.a(), cursor.b(), cursor.can_advance(1))
        && let Some(part) = cursor.place()?.short_part(
            start,
            end.saturating_add(inclusive.into()),
            cursor.context(),
        )
    {
        return cursor.advance(1)?.finish(Ok(part));
    }
    apply_in_place(cursor)
}

#[inline(always)]
pub(super) fn slice_from(cursor: Cursor<'_, '_>) -> Outcome {
    if let (&Int(start), Some(stop)) = (cursor.a(), length(cursor.place()?))
        && let Some(part) = cursor.place()?.short_part(start, stop, cursor.context())
    {
        return cursor.finish(Ok(part));
    }
    apply_in_place(cursor)
}

#[inline(always)]
pub(super) fn make(mut cursor: Cursor<'_, '_>) -> Outcome {
    let list = List::of(cursor.row().iter_mut().map(mem::take));
    cursor.finish(Ok(Value::List(list)))
}

#[inline(always)]
pub(super) fn unpack(mut cursor: Cursor<'_, '_>) -> Outcome {
    let (this, Value::List(list)) = (cursor.this, cursor.a()) else { return None };
    (list.slots()?.values().len() == usize::from(this.b)).then_some(())?;
    let list = Rc::clone(list);
    // One that lies on the stack is used up.
    if this.a == this.to {
        cursor.slot_mut(this.a).release();
    }
    for (index, item) in list.slots()?.values().iter().enumerate().rev() {
        cursor.slot_mut((this.n >> (8 * index)) as u8).set(item.share());
    }
    Value::List(list).discard();
    cursor.resume_at(this.target)
}

#[inline(always)]
pub(super) fn measure(cursor: Cursor<'_, '_>, result: impl FnOnce(i64) -> Value) -> Outcome {
    match length(cursor.place()?) {
        Some(length) => cursor.put(result(length)),
        None => cursor.detour(|cursor| {
            let length = cursor.place()?.as_object()?.length()?;
            cursor.put(result(length as i64))
        }),
    }
}

#[inline(always)]
pub(super) fn length(container: &Value) -> Option<i64> {
    Some(match container {
        Value::List(list) => list.slots()?.len(),
        Value::String(text) => text.characters(),
        Value::Map(map) => map.try_borrow_mut().ok()?.len(),
        other => other.backing_list()?.slots()?.len(),
    } as i64)
}

#[inline(always)]
pub(super) fn push(cursor: Cursor<'_, '_>) -> Outcome {
    let is_private = || matches!(cursor.place(), Some(Value::List(_))) && is_private(&cursor);
    let may_hold = |list: &List| list.is_ready_for(cursor.b()) || is_private();
    match push_into_room(cursor.place()?, cursor.b(), may_hold) {
        Some(()) => cursor.put(Value::Nil),
        None => cursor.call_out(push_onto_any),
    }
}

/// Gives up if the list must grow, which doubling makes rare.
#[inline(always)]
pub(super) fn push_into_room(
    container: &Value,
    item: &Value,
    may_hold: impl Fn(&List) -> bool,
) -> Option<()> {
    let (list, room) = match container {
        Value::List(list) => (list, limits::ITEMS),
        Value::Object(object) => object.backing_list()?,
        _ => return None,
    };
    let mut items = may_hold(list).then(|| list.slots())??;
    match (items.spare_value(room), item) {
        (Some(place), _) => overwrite(place, item.share()),
        (None, Value::Bool(truth)) => items.push_flag(truth.get(), room)?,
        (None, _) => return None,
    }
    Some(())
}

fn push_onto_any(cursor: Cursor<'_, '_>) -> Outcome {
    let outcome = match cursor.place()? {
        Value::List(list) if is_private(&cursor) => list.push_unwatched(cursor.b().share()),
        Value::List(list) => list.push(cursor.b().share()),
        other => {
            let object = other.as_object().filter(|it| !it.has_callback())?;
            object.push(cursor.b().share(), &mut Alone::default(), cursor.context())?
        }
    };
    cursor.finish(outcome.map(|()| Value::Nil))
}

#[inline(always)]
pub(super) fn pop(cursor: Cursor<'_, '_>) -> Outcome {
    if let Some(list) = cursor.place()?.backing_list() {
        let item = list.slots()?.pop()?;
        return cursor.put(item);
    }
    cursor.call_out(|cursor| {
        let item = cursor.place()?.as_object()?.top(true, cursor.context())?.transpose()?;
        cursor.finish(item)
    })
}
