//! What an instruction is given, and the ways in which it can end.
//!
//! An ordinary interpreter has one `match` in a loop, and so one jump that the processor must predict
//! for every instruction. Here each instruction is a function that ends by calling the next one's. The
//! compiler turns a call in last place into a jump, so each instruction has a jump of its own, which is
//! far easier to predict. The three arguments stay in registers all the while.
//!
//! Two habits of the compiler shape the rest of this file:
//!
//! - A function that calls another anywhere saves registers first, on every path. So a rare case that
//!   needs a call is moved to a function of its own: a [`Cursor::detour`].
//! - A function that lends out a local variable must outlive the loan, so its last call cannot be a
//!   jump. Such work ends the chain, and `calls` starts another: a [`Cursor::call_out`].

use std::hint::cold_path;
use std::mem;

use super::fallback;
use crate::bytecode::slots::WINDOW;
use crate::number::Context;
use crate::value::fast_code::{Handler, Linked, Machine, Pause, Plan, Reason, Window};
use crate::value::{Result, RuntimeError, Value};
use crate::vm::is_behind;

/// How an instruction ends; `None` is a miss.
pub(super) type Outcome = Option<Pause>;

/// The instruction that is running, and all that it may touch.
pub(super) struct Cursor<'t, 'a> {
    pub this: &'t Linked,
    pub stack: &'t mut Window,
    pub machine: &'t mut Machine<'a>,
    /// The end of the machine's instructions, from `this` on. There are at least two.
    code: &'t [Linked],
}

/// Runs the first instruction of `code`.
#[inline(always)]
pub(super) fn run_first(
    code: &[Linked],
    stack: &mut Window,
    machine: &mut Machine<'_>,
    work: impl FnOnce(Cursor<'_, '_>) -> Outcome,
    on_miss: Handler,
) -> Pause {
    let [this, _, ..] = code else {
        cold_path();
        return Pause::new(Reason::Rest, machine.instructions.len() - code.len());
    };
    work(Cursor { this, stack, machine, code }).unwrap_or_else(|| {
        cold_path();
        on_miss(code, stack, machine)
    })
}

/// Runs a chain from an instruction on.
#[inline(always)]
pub(super) fn go_to(ip: usize, stack: &mut Window, machine: &mut Machine<'_>) -> Pause {
    let Some(next) = machine.instructions.get(ip) else {
        cold_path();
        return Pause::new(Reason::Rest, ip);
    };
    (next.handler)(&machine.instructions[ip..], stack, machine)
}

/// Discards the value that an instruction has overwritten, and runs the next.
#[inline(never)]
fn discard_first(code: &[Linked], stack: &mut Window, machine: &mut Machine<'_>) -> Pause {
    #[inline(never)]
    fn free_first(code: &[Linked], stack: &mut Window, machine: &mut Machine<'_>) -> Pause {
        mem::take(&mut *machine.passed).discard();
        run_next(code, stack, machine)
    }
    if !machine.passed.is_discarded_quickly() {
        return free_first(code, stack, machine);
    }
    mem::take(&mut *machine.passed).discard();
    run_next(code, stack, machine)
}

#[inline(always)]
fn run_next(code: &[Linked], stack: &mut Window, machine: &mut Machine<'_>) -> Pause {
    let Some(next) = code.first() else {
        return Pause::new(Reason::Rest, machine.instructions.len());
    };
    (next.handler)(code, stack, machine)
}

/// Overwrites a value that owns no heap.
#[inline(always)]
pub(super) fn overwrite(place: &mut Value, value: Value) {
    mem::forget(mem::replace(place, value));
}

fn missed(code: &[Linked], _: &mut Window, machine: &mut Machine<'_>) -> Pause {
    Pause::new(Reason::Missed, machine.instructions.len() - code.len() + 1)
}

/// A miss that may yet be settled without the VM.
#[cold]
#[inline(never)]
pub(super) fn retry(code: &[Linked], stack: &mut Window, machine: &mut Machine<'_>) -> Pause {
    call_out(code, stack, machine, fallback::apply_in_place)
}

#[inline(never)]
fn call_out(
    code: &[Linked],
    stack: &mut Window,
    machine: &mut Machine<'_>,
    work: impl FnOnce(Cursor<'_, '_>) -> Outcome,
) -> Pause {
    let pause = run_first(code, stack, machine, work, missed);
    if !is_behind(machine.surroundings.context) {
        return pause;
    }
    place_notes(machine, machine.instructions.len() - code.len());
    if pause.is(Reason::Resume) { Pause::new(Reason::Rest, pause.ip()) } else { pause }
}

#[cold]
#[inline(never)]
fn place_notes(machine: &Machine<'_>, position: usize) {
    let plan = &machine.code.plans[position];
    let chunk = &machine.code.origin(plan, &machine.closure.prototype).chunk;
    machine
        .surroundings
        .context
        .checks
        .notes
        .place(&chunk.source, chunk.spans[plan.offset as usize]);
}

/// Reading the operands.
impl<'t, 'a> Cursor<'t, 'a> {
    #[inline(always)]
    pub fn slot(&self, slot: u8) -> &Value {
        &self.stack[usize::from(slot)]
    }

    #[inline(always)]
    pub fn slot_mut(&mut self, slot: u8) -> &mut Value {
        &mut self.stack[usize::from(slot)]
    }

    #[inline(always)]
    pub fn a(&self) -> &Value {
        self.slot(self.this.a)
    }

    #[inline(always)]
    pub fn b(&self) -> &Value {
        self.slot(self.this.b)
    }

    #[inline(always)]
    pub fn place(&self) -> Option<&Value> {
        let place = self.this.place as usize;
        if place < WINDOW {
            Some(&self.stack[place])
        } else {
            self.machine.below.get(place - WINDOW)
        }
    }

    /// The `b` slots from `a` up.
    #[inline(always)]
    pub fn row(&mut self) -> &mut [Value] {
        &mut self.stack[usize::from(self.this.a)..][..usize::from(self.this.b)]
    }

    #[inline(always)]
    pub fn following(&self) -> &'t Linked {
        &self.code[1]
    }

    #[inline(always)]
    pub fn context(&self) -> &'a Context {
        self.machine.surroundings.context
    }

    #[inline(always)]
    pub fn position(&self) -> usize {
        self.machine.instructions.len() - self.code.len()
    }

    #[inline(always)]
    pub fn plan(&self) -> &'a Plan {
        &self.machine.code.plans[self.position()]
    }
}

/// Passing control on.
impl Cursor<'_, '_> {
    #[inline(always)]
    pub fn next(self) -> Outcome {
        Some(run_next(&self.code[1..], self.stack, self.machine))
    }

    /// Moves to an instruction that is so many further on.
    #[inline(always)]
    pub fn advance(self, count: usize) -> Option<Self> {
        let code @ [this, _, ..] = self.code.get(count..)? else { return None };
        Some(Self { this, code, ..self })
    }

    #[inline(always)]
    pub fn can_advance(&self, count: usize) -> bool {
        self.code.len() >= count + 2
    }

    #[inline(always)]
    pub fn go_to(self, ip: u32) -> Outcome {
        Some(go_to(ip as usize, self.stack, self.machine))
    }

    #[inline(always)]
    pub fn jump(self) -> Outcome {
        let target = self.this.target;
        self.go_to(target)
    }

    #[inline(always)]
    pub fn jump_if(self, condition: bool) -> Outcome {
        if condition { self.jump() } else { self.next() }
    }

    #[inline(always)]
    pub fn pause(self, reason: Reason) -> Outcome {
        Some(Pause::new(reason, self.position() + 1))
    }

    /// Stores the result in slot `to`, and goes on.
    #[inline(always)]
    pub fn put(self, value: Value) -> Outcome {
        let rest = &self.code[1..];
        self.put_and_run(value, rest)
    }

    #[inline(always)]
    pub fn put_and_run(self, value: Value, code: &[Linked]) -> Outcome {
        let place = &mut self.stack[usize::from(self.this.to)];
        if place.owns_heap() {
            cold_path();
            overwrite(&mut self.machine.passed, mem::replace(place, value));
            return Some(discard_first(code, self.stack, self.machine));
        }
        overwrite(place, value);
        Some(run_next(code, self.stack, self.machine))
    }

    /// Goes on, having overwritten a value.
    #[inline(always)]
    pub fn discard(self, old: Value) -> Outcome {
        if old.owns_heap() {
            overwrite(&mut self.machine.passed, old);
            return Some(discard_first(&self.code[1..], self.stack, self.machine));
        }
        mem::forget(old);
        self.next()
    }

    /// Leaves the rest of the instruction to a function of its own.
    #[inline(always)]
    pub fn detour(self, work: impl FnOnce(Cursor<'_, '_>) -> Outcome) -> Outcome {
        #[inline(never)]
        fn apart<Work>(
            code: &[Linked],
            stack: &mut Window,
            machine: &mut Machine<'_>,
            work: Work,
        ) -> Pause
        where
            Work: FnOnce(Cursor<'_, '_>) -> Outcome,
        {
            run_first(code, stack, machine, work, retry)
        }
        Some(apart(self.code, self.stack, self.machine, work))
    }

    /// Runs work that ends with [`Cursor::finish`] or [`Cursor::resume_at`], and goes on from there.
    #[inline(always)]
    pub fn call_out(self, work: impl FnOnce(Cursor<'_, '_>) -> Outcome) -> Outcome {
        Some(call_out(self.code, self.stack, self.machine, work))
    }

    /// Ends a call-out with a result for slot `to`, or with an error.
    #[inline(always)]
    pub fn finish(mut self, result: Result<Value>) -> Outcome {
        match result {
            Ok(value) => {
                self.slot_mut(self.this.to).set(value);
                self.pause(Reason::Resume)
            }
            Err(error) => self.fail(error),
        }
    }

    #[inline(always)]
    pub fn resume_at(self, ip: u32) -> Outcome {
        Some(Pause::new(Reason::Resume, ip as usize))
    }

    #[inline(always)]
    pub fn fail(self, error: RuntimeError) -> Outcome {
        self.machine.surroundings.error.set(Some(error));
        self.pause(Reason::Failed)
    }
}
