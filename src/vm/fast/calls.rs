//! Instructions on functions.
//!
//! A call from fast code to fast code is a native call, with no [`Frame`]. If the callee pauses, each
//! call in progress makes its frame on the way out, and the plain instructions take it from there.
//! Calls use fuel, so a script's recursion never takes more than a little of the native stack.

use std::hint::cold_path;
use std::rc::Rc;

use super::turn::{Machine, Outcome, Pause, Reason, Surroundings, Turn, go_to};
use super::variables;
use crate::optimizer::{CallKind, WINDOW};
use crate::value::{Args, Body, Builtin, Closure, Value};
use crate::vm::Frame;
use crate::vm::call::prologue;
use crate::vm::copying::{store_over_plain, transfer};

/// A call lends the callee a [`Machine`], so it cannot end in a jump, and its native frame stays
/// until the chain ends. This is the fuel that it pays for that.
const CALL_FUEL: i64 = 16;

#[inline(always)]
pub(super) fn call(turn: Turn<'_, '_>, kind: CallKind) -> Outcome {
    let (this, Machine { below, closure, surroundings, fuel, .. }) =
        (turn.this, &mut *turn.machine);
    let (ours, locals) = turn.stack.split_at_mut(this.a.into());
    let place = this.place as usize;
    let callee = match kind {
        CallKind::Shared => {
            let cell = closure.cell(this.n, ours.get(place)?)?;
            as_closure(&*cell.slot()?)?
        }
        _ if place < WINDOW => as_closure(ours.get(place)?)?,
        _ => as_closure(below.get(place - WINDOW)?)?,
    };
    *fuel -= CALL_FUEL;
    let globals = if kind == CallKind::FromTopLevel { ours } else { below };
    let result_offset = || i32::from(this.to) - i32::from(this.a);
    let pause = run(&callee, this.b.into(), locals, globals, surroundings, *fuel, result_offset)?;
    drop(callee);
    if !pause.is(Reason::Return) {
        cold_path();
        return Some(pause.at(turn.position() + 1));
    }
    if this.to == this.a { turn.next() } else { turn.detour(variables::take) }
}

#[inline(always)]
fn as_closure(value: &Value) -> Option<Rc<Closure>> {
    if let Value::Closure(closure) = value { Some(Rc::clone(closure)) } else { None }
}

/// Runs a call, if the callee can run fast just as it is. The result is for the slot that is
/// `result_offset` from the first of the `locals`.
#[inline(always)]
pub(super) fn run(
    closure: &Closure,
    arguments: usize,
    locals: &mut [Value],
    globals: &mut [Value],
    surroundings: &Surroundings<'_>,
    fuel: i64,
    result_offset: impl FnOnce() -> i32,
) -> Option<Pause> {
    let function = &closure.prototype;
    let code = function.translation.get()?;
    let instructions = &code.instructions[..];
    let mut fuel = fuel - instructions.len() as i64;
    if fuel < 0 {
        cold_path();
        fuel = surroundings.more_fuel() - instructions.len() as i64;
    }
    if function.translation.cleared_for.get() != surroundings.stamp + arguments as u64
        || fuel < 0
        || locals.len() < WINDOW
        || surroundings.context.budget.needs_attention()
    {
        cold_path();
        return None;
    }
    if code.needs_prologue {
        cold_path();
        prologue(&function.chunk, closure.cells(), locals);
    }
    let mut machine = Machine { instructions, below: globals, closure, surroundings, fuel };
    let pause = go_to(0, locals, &mut machine);
    if !pause.is(Reason::Return) {
        make_frame(&machine, locals, pause.ip(), result_offset());
    }
    Some(pause)
}

#[cold]
#[inline(never)]
fn make_frame(machine: &Machine<'_>, locals: &mut [Value], ip: usize, result_offset: i32) {
    let Machine { closure, surroundings, .. } = machine;
    // The plain instructions look for captured variables among the locals.
    let captured = closure.prototype.chunk.shared.iter().filter(|it| it.captured_from.is_some());
    for (shared, cell) in captured.zip(closure.cells()) {
        locals[shared.slot as usize] = Value::Cell(Rc::clone(cell));
    }
    let base = (surroundings.stack_size - locals.len()) as u32;
    surroundings.unfinished.borrow_mut().push(Frame {
        prototype: Rc::clone(&closure.prototype),
        ip: ip as u32,
        base,
        result: base.wrapping_add_signed(result_offset),
        statements: 0,
        is_fast: true,
    });
}

/// Leaves the result in the frame's first slot, and lets go of its other values.
#[inline(always)]
pub(super) fn give_result(mut turn: Turn<'_, '_>) -> Outcome {
    if turn.stack[..usize::from(turn.this.b)].iter().any(Value::owns_heap) {
        return turn.detour(give_any_result);
    }
    match *turn.a() {
        Value::Int(n) => store_over_plain(turn.slot_mut(0), Value::Int, n),
        Value::Float(x) => store_over_plain(turn.slot_mut(0), Value::Float, x),
        Value::Bool(truth) => store_over_plain(turn.slot_mut(0), Value::Bool, truth),
        _ => return turn.detour(give_any_result),
    }
    turn.pause(Reason::Return)
}

#[inline(always)]
fn give_any_result(turn: Turn<'_, '_>) -> Outcome {
    let (first, others) = turn.stack[..usize::from(turn.this.b)].split_first_mut()?;
    if let Some(result) = turn.this.a.checked_sub(1) {
        transfer(first, &others[usize::from(result)]);
    }
    others.iter_mut().for_each(Value::release);
    turn.pause(Reason::Return)
}

pub(super) fn builtin(mut turn: Turn<'_, '_>) -> Outcome {
    let builtin = turn.machine.surroundings.builtins[turn.this.n as usize];
    let Some(builtin @ &Builtin { body: Body::Plain(body), .. }) = builtin else { return None };
    let context = turn.context();
    let arguments = turn.row();
    let args = Args::new(arguments, &[], context);
    let result = body(args).or_else(|error| builtin.ask_objects(args, error));
    arguments.iter_mut().for_each(Value::release);
    turn.finish(result)
}

pub(super) fn make_closure(turn: Turn<'_, '_>) -> Outcome {
    let closure = turn.machine.closure.prototype.close_child(turn.this.n as usize, turn.stack);
    turn.finish(Ok(closure))
}
