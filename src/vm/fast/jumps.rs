//! Instructions that jump, and those of `for` loops.

use std::hint::cold_path;
use std::rc::Rc;

use super::cursor::{Cursor, Outcome};
use super::numbers::{compare, compare_alike};
use crate::base::Binary;
use crate::bytecode::slots::{Form, Opcode};
use crate::value::Value::{Bool, Int, List};
use crate::value::fast_code::{Pause, Reason};
use crate::value::moves::{hand_over, in_parts, store, store_over_plain};
use crate::value::{Args, Value, counted_loop};

#[inline(always)]
pub(super) fn if_holds(cursor: Cursor<'_, '_>, operator: Binary, form: Form) -> Outcome {
    compare(
        cursor,
        operator,
        form,
        #[inline(always)]
        |cursor, holds| cursor.jump_if(holds),
    )
}

#[inline(always)]
pub(super) fn if_truth(cursor: Cursor<'_, '_>, when: bool) -> Outcome {
    let Bool(truth) = *cursor.a() else { return None };
    cursor.jump_if(truth == when)
}

#[inline(always)]
pub(super) fn if_nil(cursor: Cursor<'_, '_>, when: bool) -> Outcome {
    let is_nil = matches!(cursor.a(), Value::Nil);
    cursor.jump_if(is_nil == when)
}

#[inline(always)]
pub(super) fn if_given(cursor: Cursor<'_, '_>) -> Outcome {
    let is_given = !matches!(cursor.a(), Value::Unset);
    cursor.jump_if(is_given)
}

#[inline(always)]
pub(super) fn if_text(cursor: Cursor<'_, '_>, when: bool) -> Outcome {
    let is_equal = match (cursor.a(), cursor.constant()?) {
        (Value::String(a), Value::String(b)) => a.is_plainly_equal(b)?,
        _ => false,
    };
    cursor.jump_if(is_equal == when)
}

#[inline(always)]
fn takes_step(cursor: &Cursor<'_, '_>) -> bool {
    cursor.context().budget.quick_step(cursor.this.pause_mask)
}

/// Now and then a pass listens for Ctrl-C, and starts a new chain.
#[inline(always)]
fn repeat_slowly(cursor: Cursor<'_, '_>) -> Outcome {
    cold_path();
    if cursor.context().budget.try_step() { cursor.resume_for(Reason::Resume) } else { None }
}

#[inline(always)]
pub(super) fn repeat(cursor: Cursor<'_, '_>) -> Outcome {
    if !takes_step(&cursor) {
        return repeat_slowly(cursor);
    }
    cursor.jump()
}

#[inline(always)]
pub(super) fn repeat_unless(cursor: Cursor<'_, '_>, operator: Binary, form: Form) -> Outcome {
    if !takes_step(&cursor) {
        return repeat_slowly(cursor);
    }
    match compare_alike(&cursor, operator, form) {
        Some(true) => to_end(cursor),
        Some(false) => to_body(cursor),
        None => cursor.jump(),
    }
}

#[inline(always)]
pub(super) fn start_count(mut cursor: Cursor<'_, '_>, inclusive: bool) -> Outcome {
    let second = cursor.this.a.wrapping_add(1);
    let third = cursor.this.a.wrapping_add(2);
    let step = if cursor.this.b == 3 { cursor.slot(third) } else { &Int(1) };
    let (&Int(start), &Int(end), &Int(step)) = (cursor.a(), cursor.slot(second), step) else {
        return None;
    };
    let [_, step, stop] = counted_loop(start, end, step, inclusive)?;
    store_over_plain(cursor.slot_mut(second), Int, step);
    store(cursor.slot_mut(third), Int, stop);
    cursor.skip()
}

#[inline(always)]
pub(super) fn start_list(mut cursor: Cursor<'_, '_>) -> Outcome {
    let List(list) = cursor.a() else { return None };
    let (list, state) = (Rc::clone(list), cursor.this.to);
    store(cursor.slot_mut(state.wrapping_add(1)), List, list);
    store(cursor.slot_mut(state.wrapping_add(2)), |()| Value::Nil, ());
    cursor.put(Int, 0)
}

pub(super) fn start_rows(mut cursor: Cursor<'_, '_>) -> Outcome {
    let Some(rows) = cursor.machine.surroundings.builtins[cursor.this.n as usize]?.rows else {
        return super::calls::builtin(cursor);
    };
    let (context, after) = (cursor.context(), cursor.position() as u32 + 2);
    match rows(Args::new(cursor.row(), &[], context)) {
        Ok(rows) => {
            cursor.row().iter_mut().for_each(Value::release);
            loop_state(&mut cursor)
                .iter_mut()
                .zip(rows.into_loop())
                .for_each(|(slot, part)| slot.set(part));
            cursor.resume_at(after)
        }
        Err(error) => cursor.fail(error),
    }
}

#[inline(always)]
pub(super) fn next(cursor: Cursor<'_, '_>) -> Outcome {
    take_item(
        cursor,
        #[inline(always)]
        |cursor| cursor.next(),
        #[inline(always)]
        |cursor| cursor.jump(),
        |cursor| cursor.call_out(next_of_any_kind),
    )
}

#[inline(always)]
pub(super) fn repeat_with_next(cursor: Cursor<'_, '_>) -> Outcome {
    if !takes_step(&cursor) {
        return repeat_slowly(cursor);
    }
    take_item(cursor, to_body, to_end, |cursor| cursor.jump())
}

#[inline(always)]
fn to_body(cursor: Cursor<'_, '_>) -> Outcome {
    let body = cursor.this.target + 1;
    cursor.go_to(body)
}

#[inline(always)]
fn to_end(cursor: Cursor<'_, '_>) -> Outcome {
    let end = cursor.this.place;
    cursor.go_to(end)
}

/// Takes the next item of a count or a list and goes on with `more`, unless the loop is `done`.
#[inline(always)]
fn take_item(
    mut cursor: Cursor<'_, '_>,
    more: impl FnOnce(Cursor<'_, '_>) -> Outcome,
    done: impl FnOnce(Cursor<'_, '_>) -> Outcome,
    unusual: impl FnOnce(Cursor<'_, '_>) -> Outcome,
) -> Outcome {
    match loop_state(&mut cursor) {
        [Int(next), Int(step), Int(stop)] => {
            if next == stop {
                cold_path();
                return done(cursor);
            }
            let item = std::mem::replace(next, next.wrapping_add(*step));
            cursor.put_then(Int, item, more)
        }
        [_, List(_), Value::Nil] => cursor.detour(|mut cursor| {
            let [Int(position), List(list), _] = loop_state(&mut cursor) else { return None };
            let items = list.slots()?;
            let Some(item) = items.get(*position as usize) else {
                drop(items);
                return done(cursor);
            };
            *position += 1;
            in_parts!(item, items => |make, part| cursor.put_then(make, part, more))
        }),
        _ => unusual(cursor),
    }
}

#[inline(always)]
fn loop_state<'s>(cursor: &'s mut Cursor<'_, '_>) -> &'s mut [Value; 3] {
    cursor.stack[usize::from(cursor.this.a)..].first_chunk_mut().expect("the span has room for it")
}

fn next_of_any_kind(cursor: Cursor<'_, '_>) -> Outcome {
    // A row goes straight to where the `UNPACK` after this would put it.
    let (unpack, state, after) =
        (cursor.following(), usize::from(cursor.this.a), cursor.position() + 2);
    if let ([Int(position), List(cells), Int(width)], above) =
        cursor.stack[state..].split_first_chunk_mut()?
        && (unpack.opcode, unpack.a, unpack.to, i64::from(unpack.b))
            == (Opcode::Unpack, cursor.this.a + 3, cursor.this.to, *width)
        && unpack.a == unpack.to
        && let Some(row) =
            cells.items_mut().get_mut(*position as usize..(*position + *width) as usize)
    {
        above.iter_mut().zip(row).for_each(|(slot, cell)| hand_over(slot, cell));
        *position += *width;
        return Some(Pause::new(Reason::Resume, after));
    }
    let context = cursor.context();
    let target = cursor.this.target;
    match Value::next_in_loop(&mut cursor.stack[usize::from(cursor.this.a)..][..3], context)
        .transpose()
    {
        Some(item) => cursor.finish(item),
        None => cursor.resume_at(target),
    }
}
