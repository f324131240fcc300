//! Instructions that jump, and those of `for` loops.

use std::hint::cold_path;
use std::rc::Rc;

use super::numbers::{compare, compare_alike};
use super::turn::{Outcome, Turn};
use crate::operator::Binary;
use crate::optimizer::Form;
use crate::value::Value::{self, Bool, Int, List};
use crate::value::copying::{in_parts, store, store_over_plain};
use crate::value::counted_loop;
use crate::value::machine::Reason;

#[inline(always)]
pub(super) fn if_holds(turn: Turn<'_, '_>, operator: Binary, form: Form) -> Outcome {
    compare(
        turn,
        operator,
        form,
        #[inline(always)]
        |turn, holds| turn.jump_if(holds),
    )
}

#[inline(always)]
pub(super) fn if_truth(turn: Turn<'_, '_>, when: bool) -> Outcome {
    let Bool(truth) = *turn.a() else { return None };
    turn.jump_if(truth == when)
}

#[inline(always)]
pub(super) fn if_nil(turn: Turn<'_, '_>, when: bool) -> Outcome {
    let is_nil = matches!(turn.a(), Value::Nil);
    turn.jump_if(is_nil == when)
}

#[inline(always)]
pub(super) fn if_text(turn: Turn<'_, '_>, when: bool) -> Outcome {
    let is_equal = match (turn.a(), turn.constant()?) {
        (Value::String(a), Value::String(b)) => a.is_plainly_equal(b)?,
        _ => false,
    };
    turn.jump_if(is_equal == when)
}

#[inline(always)]
fn takes_step(turn: &Turn<'_, '_>) -> bool {
    turn.context().budget.quick_step(turn.this.pause_mask)
}

/// Now and then a pass listens for Ctrl-C, and starts a new chain.
#[inline(always)]
fn repeat_slowly(turn: Turn<'_, '_>) -> Outcome {
    cold_path();
    if turn.context().budget.try_step() { turn.resume_for(Reason::Resume) } else { None }
}

#[inline(always)]
pub(super) fn repeat(turn: Turn<'_, '_>) -> Outcome {
    if !takes_step(&turn) {
        return repeat_slowly(turn);
    }
    turn.jump()
}

#[inline(always)]
pub(super) fn repeat_unless(turn: Turn<'_, '_>, operator: Binary, form: Form) -> Outcome {
    if !takes_step(&turn) {
        return repeat_slowly(turn);
    }
    match compare_alike(&turn, operator, form) {
        Some(true) => to_end(turn),
        Some(false) => to_body(turn),
        None => turn.jump(),
    }
}

#[inline(always)]
pub(super) fn start_count(mut turn: Turn<'_, '_>, inclusive: bool) -> Outcome {
    let second = turn.this.a.wrapping_add(1);
    let third = turn.this.a.wrapping_add(2);
    let step = if turn.this.b == 3 { turn.slot(third) } else { &Int(1) };
    let (&Int(start), &Int(end), &Int(step)) = (turn.a(), turn.slot(second), step) else {
        return None;
    };
    let [_, step, stop] = counted_loop(start, end, step, inclusive)?;
    store_over_plain(turn.slot_mut(second), Int, step);
    store(turn.slot_mut(third), Int, stop);
    turn.skip()
}

#[inline(always)]
pub(super) fn start_list(mut turn: Turn<'_, '_>) -> Outcome {
    let List(list) = turn.a() else { return None };
    let (list, state) = (Rc::clone(list), turn.this.to);
    store(turn.slot_mut(state.wrapping_add(1)), List, list);
    store(turn.slot_mut(state.wrapping_add(2)), |()| Value::Nil, ());
    turn.put(Int, 0)
}

#[inline(always)]
pub(super) fn next(turn: Turn<'_, '_>) -> Outcome {
    take_item(
        turn,
        #[inline(always)]
        |turn| turn.next(),
        #[inline(always)]
        |turn| turn.jump(),
        |turn| turn.call_out(next_of_any_kind),
    )
}

#[inline(always)]
pub(super) fn repeat_with_next(turn: Turn<'_, '_>) -> Outcome {
    if !takes_step(&turn) {
        return repeat_slowly(turn);
    }
    take_item(turn, to_body, to_end, |turn| turn.jump())
}

#[inline(always)]
fn to_body(turn: Turn<'_, '_>) -> Outcome {
    let body = turn.this.target + 1;
    turn.go_to(body)
}

#[inline(always)]
fn to_end(turn: Turn<'_, '_>) -> Outcome {
    let end = turn.this.place;
    turn.go_to(end)
}

/// Takes the next item of a count or a list and goes on with `more`, unless the loop is `done`.
#[inline(always)]
fn take_item(
    mut turn: Turn<'_, '_>,
    more: impl FnOnce(Turn<'_, '_>) -> Outcome,
    done: impl FnOnce(Turn<'_, '_>) -> Outcome,
    unusual: impl FnOnce(Turn<'_, '_>) -> Outcome,
) -> Outcome {
    match loop_state(&mut turn) {
        [Int(next), Int(step), Int(stop)] => {
            if next == stop {
                cold_path();
                return done(turn);
            }
            let item = std::mem::replace(next, next.wrapping_add(*step));
            turn.put_then(Int, item, more)
        }
        [_, List(_), _] => turn.detour(|mut turn| {
            let [Int(position), List(list), _] = loop_state(&mut turn) else { return None };
            let items = list.slots()?;
            let Some(item) = items.get(*position as usize) else {
                drop(items);
                return done(turn);
            };
            *position += 1;
            in_parts!(item, items => |make, part| turn.put_then(make, part, more))
        }),
        _ => unusual(turn),
    }
}

#[inline(always)]
fn loop_state<'s>(turn: &'s mut Turn<'_, '_>) -> &'s mut [Value; 3] {
    turn.stack[usize::from(turn.this.a)..].first_chunk_mut().expect("the span has room for it")
}

fn next_of_any_kind(turn: Turn<'_, '_>) -> Outcome {
    let context = turn.context();
    let target = turn.this.target;
    match Value::next_in_loop(&mut turn.stack[usize::from(turn.this.a)..][..3], context).transpose()
    {
        Some(item) => turn.finish(item),
        None => turn.resume_at(target),
    }
}
