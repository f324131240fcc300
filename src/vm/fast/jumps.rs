//! Instructions that jump, and those of `for` loops.

use std::hint::cold_path;
use std::mem;
use std::rc::Rc;

use super::cursor::{Cursor, Outcome, overwrite};
use super::numbers::compare_alike;
use crate::base::Binary;
use crate::bytecode::slots::{Form, OPCODES, Opcode};
use crate::value::Value::{Int, List};
use crate::value::fast_code::{Pause, Reason};
use crate::value::{Args, Value, counted_loop};

#[inline(always)]
pub(super) fn if_a(cursor: Cursor<'_, '_>, test: impl FnOnce(&Value) -> bool) -> Outcome {
    let passes = test(cursor.a());
    cursor.jump_if(passes)
}

#[inline(always)]
pub(super) fn if_text(cursor: Cursor<'_, '_>, when: bool) -> Outcome {
    let constant = cursor.machine.code.constants.get(cursor.this.n as usize)?;
    let (Value::String(a), Value::String(b)) = (cursor.a(), constant) else {
        return cursor.jump_if(!when);
    };
    match a.is_plainly_equal(b) {
        Some(is_equal) => cursor.jump_if(is_equal == when),
        None => cursor.detour(move |cursor| {
            let constant = cursor.machine.code.constants.get(cursor.this.n as usize)?;
            if_a(cursor, |a| a.is_same(constant) == when)
        }),
    }
}

#[inline(always)]
fn takes_step(cursor: &Cursor<'_, '_>) -> bool {
    cursor.context().budget.quick_step(cursor.this.other)
}

/// Now and then a pass listens for Ctrl-C, and starts a new chain at the loop's head.
#[inline(always)]
fn repeat_slowly(cursor: Cursor<'_, '_>) -> Outcome {
    cold_path();
    cursor
        .context()
        .budget
        .try_step()
        .then_some(Pause::new(Reason::Resume, cursor.this.target as usize))
}

#[inline(always)]
pub(super) fn repeat(cursor: Cursor<'_, '_>) -> Outcome {
    if takes_step(&cursor) { cursor.jump() } else { repeat_slowly(cursor) }
}

#[inline(always)]
pub(super) fn repeat_unless(cursor: Cursor<'_, '_>, operator: Binary, form: Form) -> Outcome {
    let (true, this) = (takes_step(&cursor), cursor.this) else { return repeat_slowly(cursor) };
    match compare_alike(&cursor, operator, form) {
        Some(true) => cursor.go_to(this.place),
        Some(false) => cursor.go_to(this.target + 1),
        None => cursor.jump(),
    }
}

#[inline(always)]
pub(super) fn start_count(mut cursor: Cursor<'_, '_>, inclusive: bool) -> Outcome {
    let has_step = cursor.this.b == 3;
    cursor.can_advance(1).then_some(())?;
    let [Int(start), second @ Int(_), third] = loop_state(&mut cursor) else { return None };
    let (&Int(end), &Int(step)) = (&*second, if has_step { &*third } else { &Int(1) }) else {
        return None;
    };
    let [_, step, stop] = counted_loop(*start, end, step, inclusive)?;
    overwrite(second, Int(step));
    let old = mem::replace(third, Int(stop));
    cursor.advance(1)?.discard(old)
}

#[inline(always)]
pub(super) fn start_list(mut cursor: Cursor<'_, '_>) -> Outcome {
    let (List(_) | Value::String(_), state) = (cursor.a(), cursor.this.to) else { return None };
    let list = cursor.a().share();
    cursor.slot_mut(state.wrapping_add(1)).set(list);
    cursor.slot_mut(state.wrapping_add(2)).set(Value::Nil);
    cursor.put(Int(0))
}

pub(super) fn start_rows(mut cursor: Cursor<'_, '_>) -> Outcome {
    let (this, is_on_stack) = (cursor.this, cursor.this.a == cursor.this.to);
    let Some(rows) = cursor.machine.surroundings.builtins[this.n as usize]?.rows else {
        return super::calls::builtin(cursor, is_on_stack);
    };
    let (context, after) = (cursor.context(), cursor.position() as u32 + 2);
    match rows(Args::new(cursor.row(), &[], context)) {
        Ok(rows) => {
            cursor.row().iter_mut().filter(|_| is_on_stack).for_each(Value::release);
            cursor.stack[this.to.into()..]
                .iter_mut()
                .zip(rows.into_loop())
                .for_each(|(slot, part)| slot.set(part));
            cursor.resume_at(after)
        }
        Err(error) => cursor.fail(error),
    }
}

#[inline(always)]
pub(super) fn next(mut cursor: Cursor<'_, '_>) -> Outcome {
    match if let found @ Some(_) = next_count(&mut cursor) { found } else { next_item(&mut cursor) }
    {
        Some(Some(item)) => cursor.put(item),
        Some(None) => cursor.jump(),
        None if let Value::String(_) = loop_state(&mut cursor)[1] => cursor.detour(next_character),
        None => cursor.call_out(next_of_any_kind),
    }
}

/// A loop of another kind than was likely goes to its head.
#[inline(always)]
pub(super) fn repeat_with_next(mut cursor: Cursor<'_, '_>, is_count: bool) -> Outcome {
    let (true, this) = (takes_step(&cursor), cursor.this) else { return repeat_slowly(cursor) };
    let (code, body) = (cursor.machine.instructions, this.target as usize + 1);
    if body >= code.len() {
        return cursor.jump();
    }
    match if is_count { next_count(&mut cursor) } else { next_item(&mut cursor) } {
        Some(Some(item)) => cursor.put_and_run(item, &code[body..]),
        Some(None) => cursor.go_to(this.place),
        None => {
            cold_path();
            cursor.jump()
        }
    }
}

/// `None` if the loop is no count.
#[inline(always)]
fn next_count(cursor: &mut Cursor<'_, '_>) -> Option<Option<Value>> {
    let [Int(next), Int(step), Int(stop)] = loop_state(cursor) else { return None };
    if next == stop {
        cold_path();
        return Some(None);
    }
    Some(Some(Int(mem::replace(next, next.wrapping_add(*step)))))
}

/// `None` if the loop is not over a list.
#[inline(always)]
fn next_item(cursor: &mut Cursor<'_, '_>) -> Option<Option<Value>> {
    let [Int(position), List(list), Value::Nil] = loop_state(cursor) else { return None };
    let items = list.slots()?;
    *position += 1;
    Some(items.shared(*position as usize - 1))
}

#[inline(always)]
fn loop_state<'s>(cursor: &'s mut Cursor<'_, '_>) -> &'s mut [Value; 3] {
    cursor.stack[usize::from(cursor.this.a)..].first_chunk_mut().expect("the span has room for it")
}

/// In ASCII a position counts characters, and each has its string already.
#[inline(always)]
fn next_character(mut cursor: Cursor<'_, '_>) -> Outcome {
    match loop_state(&mut cursor) {
        [Int(position), Value::String(text), _] if text.is_all_ascii() => {
            let Some(character) = text.character(*position as usize) else { return cursor.jump() };
            *position += 1;
            cursor.put(Value::String(character))
        }
        _ => cursor.call_out(next_of_any_kind),
    }
}

#[inline(always)]
fn next_of_any_kind(mut cursor: Cursor<'_, '_>) -> Outcome {
    // A row goes straight to where the `UNPACK` after this would put it.
    let (this, unpack, context) = (cursor.this, cursor.following(), cursor.context());
    if let [Int(position), List(cells), Int(width)] = loop_state(&mut cursor)
        && matches!(OPCODES[usize::from(unpack.number)], Opcode::Unpack)
        && (unpack.a, unpack.to, i64::from(unpack.b)) == (this.to, this.to, *width)
    {
        let (cells, start) =
            (Rc::clone(cells), mem::replace(position, *position + *width) as usize);
        let mut cells = cells.slots()?;
        for index in (0..unpack.b.into()).rev() {
            let Some(cell) = cells.value_mut(start + index) else {
                return cursor.resume_at(this.target);
            };
            cursor.slot_mut(unpack.n.to_le_bytes()[index % 8]).set(mem::take(cell));
        }
        return cursor.resume_at(unpack.target);
    }
    match Value::next_in_loop(loop_state(&mut cursor), context).transpose() {
        Some(item) => cursor.finish(item),
        None => cursor.resume_at(this.target),
    }
}
