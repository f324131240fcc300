//! Instructions on functions.
//!
//! A call from fast code to fast code is a native call, with no frame in the VM. If the callee pauses,
//! each call in progress leaves a record on the way out, and the VM takes it from there.

use std::hint::cold_path;
use std::ptr;
use std::rc::Rc;

use super::bounds::{self, SPAN};
use super::cursor::{Cursor, Outcome, drive};
use crate::base::Budget;
use crate::bytecode::slots::{CallKind, Instruction, Opcode, WINDOW};
use crate::bytecode::{Chunk, Op};
use crate::value::fast_code::{Machine, Pause, Reason, Surroundings, UnfinishedCall};
use crate::value::moves::{hand_over, in_parts, store, store_over_plain};
use crate::value::{Args, Closure, Prototype, Value};
use crate::vm::call::prologue;

/// A call lends the callee a [`Machine`], so it cannot end in a jump. It ends the chain instead.
#[inline(always)]
pub(super) fn call(cursor: Cursor<'_, '_>, kind: CallKind, has_names: bool) -> Outcome {
    let names =
        if has_names { names(&cursor.machine.closure.prototype, cursor.position()) } else { &[] };
    let (this, machine) = (cursor.this, cursor.machine);
    let (ours, locals) = cursor.stack.split_at_mut(this.a.into());
    let place = this.place as usize;
    let callee = match kind {
        CallKind::Shared => {
            let cell = machine.closure.cell(this.n, ours.get(place)?)?;
            as_closure(&*cell.slot()?)?
        }
        _ if place < WINDOW => as_closure(ours.get(place)?)?,
        _ => as_closure(machine.below.get(place - WINDOW)?)?,
    };
    if (&raw const *machine).addr() < machine.surroundings.floor {
        return None;
    }
    let pause =
        run(&callee, this.b.into(), names, locals, machine.below, machine.surroundings, this)?;
    drop(callee);
    Some(go_on(pause, this, ours, locals))
}

/// The names of the last arguments of the call at a position.
#[inline(always)]
pub(super) fn names(function: &Prototype, position: usize) -> &[Rc<str>] {
    let code = function.translation.expect();
    match code.instructions[position].opcode {
        Opcode::CallNamed(_) if let Some(Op::Call(site)) = code.plans[position].op => {
            &function.chunk.calls[site as usize].options
        }
        _ => &[],
    }
}

/// A function that calls itself is known to be fit to run, and the call can use the same [`Machine`].
#[inline(always)]
pub(super) fn recurse(cursor: Cursor<'_, '_>, kind: CallKind) -> Outcome {
    let (this, ourselves) = (cursor.this, cursor.machine.closure);
    let is_ourselves = |it: &Value| matches!(it, Value::Closure(it) if ptr::eq(&**it, ourselves));
    let is_recursion = match kind {
        CallKind::Shared => is_ourselves(&*ourselves.cell(this.n, cursor.place()?)?.slot()?),
        _ => is_ourselves(cursor.place()?),
    };
    let surroundings = cursor.machine.surroundings;
    if !is_recursion
        || cursor.stack.len() < SPAN + usize::from(this.a)
        || bounds::here() < surroundings.floor
        || !surroundings.context.budget.quick_step(u8::MAX)
    {
        cold_path();
        return cursor.detour(move |cursor| call(cursor, kind, false));
    }
    let (ours, locals) = cursor.stack.split_at_mut(this.a.into());
    let pause = drive(0, locals, cursor.machine);
    if !pause.is(Reason::Return) {
        leave_record(cursor.machine, locals, pause.ip(), this);
    }
    Some(go_on(pause, this, ours, locals))
}

/// The top level has globals in its window, which starts at a slot, and the callee needs all of them.
#[inline(always)]
pub(super) fn call_from_top_level(
    this: &Instruction,
    names: &[Rc<str>],
    stack: &mut [Value],
    window: usize,
    surroundings: &Surroundings<'_>,
) -> Option<Pause> {
    let (globals, locals) = stack.split_at_mut(window + usize::from(this.a));
    let place = this.place as usize;
    let callee = as_closure(globals.get(place.checked_sub(WINDOW).unwrap_or(window + place))?)?;
    let pause = run(&callee, this.b.into(), names, locals, globals, surroundings, this)?;
    Some(go_on(pause, this, &mut globals[window..], locals))
}

/// What a callee's pause means for its caller. A result is moved to where it is wanted.
#[inline(always)]
fn go_on(pause: Pause, this: &Instruction, ours: &mut [Value], locals: &mut [Value]) -> Pause {
    if !pause.is(Reason::Return) {
        cold_path();
        return pause.at(this.target as usize);
    }
    if let Some(place) = ours.get_mut(usize::from(this.to)) {
        hand_over(place, &mut locals[0]);
    }
    Pause::new(Reason::Resume, this.target as usize)
}

#[inline(always)]
fn as_closure(value: &Value) -> Option<Rc<Closure>> {
    if let Value::Closure(closure) = value { Some(Rc::clone(closure)) } else { None }
}

/// Runs a call, if the callee can run fast just as it is. Its result is for slot `to` of the instruction
/// that makes it, whose slot `a` is the first of the `locals`.
#[inline(always)]
pub(super) fn run(
    closure: &Closure,
    arguments: usize,
    names: &[Rc<str>],
    locals: &mut [Value],
    globals: &mut [Value],
    surroundings: &Surroundings<'_>,
    caller: &Instruction,
) -> Option<Pause> {
    let (function, budget) = (&closure.prototype, &surroundings.context.budget);
    let code = function.translation.get()?;
    let parameters = function.translation.cleared_for.get().wrapping_sub(surroundings.stamp);
    if locals.len() < SPAN {
        cold_path();
        return None;
    }
    if parameters != arguments as u64 || !names.is_empty() {
        cold_path();
        (parameters == function.chunk.parameters as u64).then_some(())?;
        arrange(&function.chunk, arguments, names, locals, budget)?;
    } else if !budget.quick_step(u8::MAX) {
        cold_path();
        budget.try_step().then_some(())?;
    }
    if code.needs_prologue {
        cold_path();
        prologue(&function.chunk, closure.cells(), locals);
    }
    let instructions = &code.instructions[..];
    let mut machine = Machine { instructions, below: globals, closure, surroundings };
    let pause = drive(0, locals, &mut machine);
    if !pause.is(Reason::Return) {
        leave_record(&machine, locals, pause.ip(), caller);
    }
    Some(pause)
}

/// Takes the call's step, and puts each argument in its parameter's slot. A call that is wrong in any way
/// is left as it is, for the VM to explain.
#[inline(never)]
fn arrange(
    chunk: &Chunk,
    arguments: usize,
    names: &[Rc<str>],
    locals: &mut [Value],
    budget: &Budget,
) -> Option<()> {
    const MOST: usize = 16;
    let parameters =
        chunk.locals.get(..chunk.parameters).filter(|it| (arguments..=MOST).contains(&it.len()))?;
    let (unnamed, mut slots) = (arguments - names.len(), [0; MOST]);
    let mut given = (1_u32 << unnamed) - 1;
    for (slot, name) in slots.iter_mut().zip(names) {
        *slot = (unnamed..parameters.len()).find(|&it| parameters[it] == *name)? as u8;
        given |= 1 << *slot;
    }
    let fits = given.count_ones() as usize == arguments
        && given.trailing_ones() as usize >= chunk.required_parameters();
    (fits && (budget.quick_step(u8::MAX) || budget.try_step())).then_some(())?;
    let (own, aside) = locals.split_at_mut(MOST);
    aside
        .iter_mut()
        .zip(&mut own[unnamed..arguments])
        .for_each(|(place, value)| hand_over(place, value));
    own[unnamed..parameters.len()].iter_mut().for_each(|it| store(it, |()| Value::Unset, ()));
    slots
        .iter()
        .zip(&mut aside[..names.len()])
        .for_each(|(&slot, value)| hand_over(&mut own[usize::from(slot)], value));
    Some(())
}

#[cold]
#[inline(never)]
fn leave_record(machine: &Machine<'_>, locals: &mut [Value], ip: usize, caller: &Instruction) {
    let Machine { closure, surroundings, .. } = machine;
    // The plain instructions look for captured variables among the locals.
    let captured = closure.prototype.chunk.shared.iter().filter(|it| it.captured_from.is_some());
    for (shared, cell) in captured.zip(closure.cells()) {
        locals[shared.slot as usize] = Value::Cell(Rc::clone(cell));
    }
    let base = (surroundings.stack_size - locals.len()) as u32;
    surroundings.unfinished.borrow_mut().push(UnfinishedCall {
        prototype: Rc::clone(&closure.prototype),
        ip: ip as u32,
        base,
        result: base + u32::from(caller.to) - u32::from(caller.a),
    });
}

#[inline(always)]
pub(super) fn give_result(cursor: Cursor<'_, '_>) -> Outcome {
    match *cursor.a() {
        Value::Int(n) => give(cursor, Value::Int, n),
        Value::Float(x) => give(cursor, Value::Float, x),
        _ => cursor
            .detour(|cursor| in_parts!(cursor.a() => |make, part| give_any(cursor, make, part))),
    }
}

/// Leaves the result in the frame's first slot, and lets go of its other values.
#[inline(always)]
pub(super) fn give<T>(
    mut cursor: Cursor<'_, '_>,
    make: impl FnOnce(T) -> Value,
    part: T,
) -> Outcome {
    // Most frames are small, and no harm comes of looking past the end of one.
    let size = usize::from(cursor.this.b);
    let holds_heap = |slots: &[Value]| slots.iter().any(Value::owns_heap);
    if holds_heap(&cursor.stack[..4]) || (size > 4 && holds_heap(&cursor.stack[4..size])) {
        return cursor.detour(move |cursor| give_any(cursor, make, part));
    }
    store_over_plain(cursor.slot_mut(0), make, part);
    Some(Pause::new(Reason::Return, 0))
}

#[inline(always)]
fn give_any<T>(mut cursor: Cursor<'_, '_>, make: impl FnOnce(T) -> Value, part: T) -> Outcome {
    cursor.stack[..usize::from(cursor.this.b).max(4)].iter_mut().for_each(Value::release);
    store_over_plain(cursor.slot_mut(0), make, part);
    Some(Pause::new(Reason::Return, 0))
}

pub(super) fn builtin(mut cursor: Cursor<'_, '_>) -> Outcome {
    let builtin = cursor.machine.surroundings.builtins[cursor.this.n as usize]?;
    let context = cursor.context();
    let arguments = cursor.row();
    let result = builtin.run(Args::new(arguments, &[], context));
    arguments.iter_mut().for_each(Value::release);
    cursor.finish(result)
}

pub(super) fn make_closure(cursor: Cursor<'_, '_>) -> Outcome {
    let closure =
        cursor.machine.closure.prototype.close_child(cursor.this.n as usize, cursor.stack);
    cursor.finish(Ok(closure))
}
