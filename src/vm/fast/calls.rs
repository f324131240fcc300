//! Calls.
//!
//! A call ends its chain, and whoever started that makes the call and starts the next. From fast code
//! to fast code it is a native call, with no frame in the VM. If the callee needs the VM, each call in
//! progress leaves a record on the way out, and the VM takes it from there.

use std::hint::cold_path;
use std::mem::{self, ManuallyDrop};
use std::rc::Rc;

use super::bounds;
use super::cursor::{Cursor, Outcome, go_to, overwrite, retry};
use super::fallback::read;
use crate::bytecode::slots::{Instruction, WINDOW};
use crate::bytecode::{Chunk, Op};
use crate::value::fast_code::{
    FastCode, Machine, Operand, Pause, Reason, SPAN, Surroundings, UnfinishedCall,
};
use crate::value::{Args, Closure, Value};
use crate::vm::call::prologue;

/// A call's result, or the pause at which the VM must take it over.
type Called = Result<Value, Pause>;

/// Goes on from a pause in a frame, until it returns or needs the VM.
#[inline(never)]
fn drive(mut pause: Pause, stack: &mut [Value], machine: &mut Machine<'_>) -> Pause {
    loop {
        if pause.is(Reason::Recursion) {
            let this = &machine.instructions[pause.ip() - 1];
            let (ours, locals) = stack.split_at_mut(this.a.into());
            let surroundings = machine.surroundings;
            let has_room = locals.len() >= SPAN && bounds::here() >= surroundings.floor;
            pause = match has_room && surroundings.context.budget.takes_step() {
                true => go_on(start(machine, this, locals), this, ours, locals),
                false => Pause::new(Reason::Missed, pause.ip()),
            };
        } else if pause.is(Reason::Call) {
            pause = match call(pause.ip() - 1, stack, machine) {
                Some(pause) => pause,
                None => retry(&machine.instructions[pause.ip() - 1..], window(stack), machine),
            };
        }
        if !pause.is(Reason::Resume) {
            return pause;
        }
        pause = go_to(pause.ip(), window(stack), machine);
    }
}

#[inline(always)]
pub(super) fn window(stack: &mut [Value]) -> &mut [Value; SPAN] {
    stack.first_chunk_mut().expect("a frame starts only where there is room")
}

#[inline(always)]
fn call(position: usize, stack: &mut [Value], machine: &mut Machine<'_>) -> Option<Pause> {
    let this = &machine.instructions[position];
    let (ours, locals) = stack.split_at_mut_checked(this.a.into())?;
    let (place, surroundings) = (this.place as usize, machine.surroundings);
    let callee = match machine.closure.cells().get(this.n as usize) {
        Some(cell) => as_closure(&*cell.slot()?)?,
        None if place < WINDOW => as_closure(ours.get(place)?)?,
        None => as_closure(machine.below.get(place - WINDOW)?)?,
    };
    (bounds::here() >= surroundings.floor).then_some(())?;
    let names = names(this, position, machine.code, machine.closure);
    let called = run(&mut machine_for(&callee, machine.below, surroundings)?, this, names, locals)?;
    Some(go_on(called, this, ours, locals))
}

/// A function that calls itself is known to be fit to run, and the call can use the same [`Machine`].
#[inline(always)]
pub(super) fn recurse(cursor: Cursor<'_, '_>) -> Outcome {
    let ourselves = cursor.machine.closure;
    let is_ourselves =
        |it: &Value| matches!(it, Value::Closure(it) if std::ptr::eq(&**it, ourselves));
    let is_recursion = match ourselves.cells().get(cursor.this.n as usize) {
        Some(cell) => is_ourselves(&*cell.slot()?),
        None => is_ourselves(cursor.place()?),
    };
    cursor.pause(if is_recursion { Reason::Recursion } else { Reason::Call })
}

#[inline(always)]
pub(super) fn as_closure(value: &Value) -> Option<Rc<Closure>> {
    match value {
        Value::Closure(closure) => Some(Rc::clone(closure)),
        Value::Cell(cell) if let Value::Closure(closure) = &*cell.slot()? => {
            Some(Rc::clone(closure))
        }
        _ => None,
    }
}

/// The names of a call's last arguments.
#[inline(always)]
pub(super) fn names<'a>(
    this: &Instruction,
    position: usize,
    code: &FastCode,
    closure: &'a Closure,
) -> &'a [Rc<str>] {
    match this.has_names.then(|| code.plans[position].op) {
        Some(Some(Op::Call(site))) => &closure.prototype.chunk.calls[site as usize].options,
        _ => &[],
    }
}

/// What the end of a call means for the caller, whose slots are `ours` up to the callee's `locals`.
#[inline(always)]
pub(super) fn go_on(
    called: Called,
    this: &Instruction,
    ours: &mut [Value],
    locals: &mut [Value],
) -> Pause {
    match called {
        Ok(result) => ours.get_mut(usize::from(this.to)).unwrap_or(&mut locals[0]).set(result),
        Err(pause) => return pause.at(this.target as usize),
    }
    Pause::new(Reason::Resume, this.target as usize)
}

/// `None` unless the VM has found the function fit to run fast.
#[inline(always)]
pub(super) fn machine_for<'a>(
    closure: &'a Closure,
    below: &'a mut [Value],
    surroundings: &'a Surroundings<'a>,
) -> Option<Machine<'a>> {
    let translation = &closure.prototype.translation;
    let (true, Some(Some(code))) =
        (translation.cleared_for.get() == surroundings.stamp, translation.code.get())
    else {
        cold_path();
        return None;
    };
    let (instructions, passed) = (&code.instructions[..], ManuallyDrop::new(Value::Nil));
    Some(Machine { instructions, code, below, closure, surroundings, passed })
}

/// Runs a call, unless the VM must start it. Slot `a` of the `caller` is the first of the `locals`.
#[inline(always)]
pub(super) fn run(
    machine: &mut Machine<'_>,
    caller: &Instruction,
    names: &[Rc<str>],
    locals: &mut [Value],
) -> Option<Called> {
    let (code, closure, budget) =
        (machine.code, machine.closure, &machine.surroundings.context.budget);
    (locals.len() >= SPAN).then_some(())?;
    if code.parameters != caller.b || !names.is_empty() {
        cold_path();
        arrange(&closure.prototype.chunk, caller.b.into(), names, locals, || budget.takes_step())?;
    } else {
        budget.takes_step().then_some(())?;
    }
    if code.needs_prologue {
        cold_path();
        prologue(&closure.prototype.chunk, closure.cells(), locals);
    }
    Some(start(machine, caller, locals))
}

#[inline(always)]
fn start(machine: &mut Machine<'_>, caller: &Instruction, locals: &mut [Value]) -> Called {
    let mut pause = go_to(0, window(locals), machine);
    if !pause.is(Reason::Return) {
        pause = drive(pause, locals, machine);
        if !pause.is(Reason::Return) {
            leave_record(machine, locals, pause.ip(), caller);
            return Err(pause);
        }
    }
    // Four slots are tested at once, and no harm comes of looking past the end of the frame.
    let (fours, mut start) = (window(locals), 0);
    while let Some(four) = fours[start..].first_chunk_mut::<4>() {
        if four[0].owns_heap() | four[1].owns_heap() | four[2].owns_heap() | four[3].owns_heap() {
            four.iter_mut().for_each(Value::release);
        }
        start += 4;
        if start >= machine.code.size {
            break;
        }
    }
    Ok(mem::take(&mut machine.passed))
}

/// Goes on into the inlined code if the name still holds that function, and otherwise makes the call.
#[inline(always)]
pub(super) fn enter_inlined(cursor: Cursor<'_, '_>) -> Outcome {
    let (surroundings, budget) = (cursor.machine.surroundings, &cursor.context().budget);
    if let Value::Closure(closure) = cursor.place()?
        && Rc::as_ptr(&closure.prototype).addr() == cursor.this.n as usize
        && surroundings.floor != usize::MAX
    {
        if budget.quick_step(cursor.this.other) {
            return cursor.next();
        }
        // As in a loop, the chain must end now and then.
        return budget.try_step().then(|| Pause::new(Reason::Resume, cursor.position() + 1));
    }
    cursor.detour(|mut cursor| {
        let plan = Some(cursor.plan()).filter(|plan| plan.within.is_none())?;
        for (own, &operand) in
            (plan.first..).zip(&plan.operands).filter(|it| *it.1 != Operand::Slot(it.0))
        {
            let argument = read(&cursor, operand).share();
            cursor.slot_mut(own).set(argument);
        }
        cursor.pause(Reason::Call)
    })
}

/// Puts each argument in its parameter's slot. A call that is wrong is left for the VM to explain.
#[inline(never)]
fn arrange(
    chunk: &Chunk,
    count: usize,
    names: &[Rc<str>],
    locals: &mut [Value],
    takes_step: impl Fn() -> bool,
) -> Option<()> {
    let slots = chunk.slots_of_arguments(count, names).filter(|_| takes_step())?;
    let unnamed = count - names.len();
    let (own, aside) = locals.split_at_mut(chunk.parameters);
    aside.iter_mut().zip(&mut own[unnamed..count]).for_each(|(place, it)| mem::swap(place, it));
    own[unnamed..].iter_mut().for_each(|it| it.set(Value::Unset));
    slots[unnamed..count]
        .iter()
        .zip(aside)
        .for_each(|(&slot, it)| own[usize::from(slot)].set(mem::take(it)));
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
pub(super) fn give(result: Value, cursor: Cursor<'_, '_>) -> Outcome {
    overwrite(&mut cursor.machine.passed, result);
    Some(Pause::new(Reason::Return, 0))
}

#[inline(always)]
pub(super) fn builtin(mut cursor: Cursor<'_, '_>, uses_up: bool) -> Outcome {
    let builtin = cursor.machine.surroundings.builtins[cursor.this.n as usize]?;
    let context = cursor.context();
    let arguments = cursor.row();
    let result = builtin.run(Args::new(arguments, &[], context));
    if uses_up {
        arguments.iter_mut().for_each(Value::release);
    }
    cursor.finish(result)
}
