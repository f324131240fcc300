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
//!   needs a call is moved to a function of its own: a [`Turn::detour`].
//! - A function that lends out a local variable must outlive the loan, so its last call cannot be a
//!   jump. Such work is done by a function that returns before the chain goes on: a [`Turn::call_out`].

use std::cell::{Cell, RefCell};
use std::hint::cold_path;

use super::dispatch::HANDLERS;
use super::fallback;
use crate::error::{Result, RuntimeError};
use crate::number::Context;
use crate::optimizer::{Instruction, WINDOW};
use crate::value::{Builtin, Closure, Value};
use crate::vm::copying::{store, store_over_plain};
use crate::vm::{Frame, is_behind};

/// What stays the same from frame to frame.
pub(super) struct Surroundings<'a> {
    pub context: &'a Context,
    pub builtins: &'a [Option<&'static Builtin>],
    /// See [`crate::optimizer::Translation`].
    pub stamp: u64,
    pub stack_size: usize,
    /// Takes the calls that a pause cuts short, innermost first.
    pub unfinished: &'a RefCell<Vec<Frame>>,
    /// Why a chain paused with [`Reason::Failed`].
    pub error: Cell<Option<RuntimeError>>,
    /// Where the native stack ended when the chain began; `None` if it gets no fuel.
    pub refuels_from: Option<usize>,
}

/// What a chain needs too seldom to keep in registers.
pub(super) struct Machine<'a> {
    /// The frame's code, from its start to as far as this chain may go.
    pub instructions: &'a [Instruction],
    /// The globals that are not in the window, and perhaps more of the stack.
    pub below: &'a mut [Value],
    /// Its cells are left out if they are in the frame's slots.
    pub closure: &'a Closure,
    pub surroundings: &'a Surroundings<'a>,
    /// How many more instructions loops and calls may add to the chain. One that finds too few misses.
    pub fuel: i64,
}

/// The end of a chain: a [`Reason`], and the frame's next instruction. They share one integer
/// because the compiler takes a returned pair apart, and then the call before is not in last place.
#[derive(Clone, Copy)]
pub(super) struct Pause(usize);

impl Pause {
    #[inline(always)]
    pub fn new(reason: Reason, ip: usize) -> Self {
        Self(ip << 8 | reason as usize)
    }

    #[inline(always)]
    pub fn is(self, reason: Reason) -> bool {
        self.0 as u8 == reason as u8
    }

    /// The same reason, in the frame of a caller.
    pub fn at(self, ip: usize) -> Self {
        Self(ip << 8 | self.0 & 0xff)
    }

    #[inline(always)]
    pub fn ip(self) -> usize {
        self.0 >> 8
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    /// Nothing needs doing but to go on.
    Resume,
    Missed,
    Failed,
    Return,
}

/// How an instruction ends; `None` is a miss.
pub(super) type Outcome = Option<Pause>;

/// One instruction's turn.
pub(super) struct Turn<'t, 'a> {
    pub this: &'t Instruction,
    /// The stack from the window on. It is at least a window long.
    pub stack: &'t mut [Value],
    pub machine: &'t mut Machine<'a>,
    /// The end of the machine's instructions, from `this` on. There are at least two.
    code: &'t [Instruction],
}

/// Gives the first instruction of `code` its turn.
#[inline(always)]
pub(super) fn take_turn(
    code: &[Instruction],
    stack: &mut [Value],
    machine: &mut Machine<'_>,
    work: impl FnOnce(Turn<'_, '_>) -> Outcome,
    on_miss: fn(&[Instruction], &mut [Value], &mut Machine<'_>) -> Pause,
) -> Pause {
    let ([this, _, ..], WINDOW..) = (code, stack.len()) else {
        cold_path();
        return Pause::new(Reason::Resume, machine.instructions.len() - code.len());
    };
    match work(Turn { this, stack, machine, code }) {
        Some(pause) => pause,
        None => {
            cold_path();
            on_miss(code, stack, machine)
        }
    }
}

/// Runs the instructions from `ip` on.
#[inline(always)]
pub(super) fn go_to(ip: usize, stack: &mut [Value], machine: &mut Machine<'_>) -> Pause {
    let Some(next) = machine.instructions.get(ip) else {
        cold_path();
        return Pause::new(Reason::Resume, ip);
    };
    HANDLERS[usize::from(next.number)](&machine.instructions[ip..], stack, machine)
}

pub(super) fn missed(code: &[Instruction], _: &mut [Value], machine: &mut Machine<'_>) -> Pause {
    Pause::new(Reason::Missed, machine.instructions.len() - code.len() + 1)
}

/// A miss that may yet be settled within the chain.
#[cold]
#[inline(never)]
pub(super) fn retry(code: &[Instruction], stack: &mut [Value], machine: &mut Machine<'_>) -> Pause {
    take_turn(code, stack, machine, |turn| turn.call_out_here(fallback::apply_in_place), missed)
}

#[cold]
#[inline(never)]
fn place_notes(machine: &Machine<'_>, position: usize) {
    let function = &machine.closure.prototype;
    let span = function.chunk.spans[function.translation.expect().plans[position].offset as usize];
    machine.surroundings.context.checks.notes.place(&function.chunk.source, span);
}

/// Reading the operands.
impl<'t, 'a> Turn<'t, 'a> {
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

    #[inline(always)]
    pub fn constant(&self) -> Option<&'a Value> {
        self.machine.closure.prototype.constants.get(self.this.n as usize)
    }

    /// The `b` slots from `a` up.
    #[inline(always)]
    pub fn row(&mut self) -> &mut [Value] {
        &mut self.stack[usize::from(self.this.a)..][..usize::from(self.this.b)]
    }

    #[inline(always)]
    pub fn following(&self) -> &'t Instruction {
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
}

/// Passing control on.
impl Turn<'_, '_> {
    #[inline(always)]
    pub fn next(self) -> Outcome {
        let handler = HANDLERS[usize::from(self.following().number)];
        Some(handler(&self.code[1..], self.stack, self.machine))
    }

    /// Goes on after the following instruction, whose work this one has done.
    #[inline(always)]
    pub fn skip(self) -> Outcome {
        Some(match &self.code[2..] {
            rest @ [next, ..] => HANDLERS[usize::from(next.number)](rest, self.stack, self.machine),
            [] => Pause::new(Reason::Resume, self.machine.instructions.len()),
        })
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
    pub fn put<T>(self, make: impl FnOnce(T) -> Value, part: T) -> Outcome {
        self.put_then(
            make,
            part,
            #[inline(always)]
            |turn| turn.next(),
        )
    }

    #[inline(always)]
    pub fn put_then<T>(
        mut self,
        make: impl FnOnce(T) -> Value,
        part: T,
        then: impl FnOnce(Turn<'_, '_>) -> Outcome,
    ) -> Outcome {
        let to = self.this.to;
        if self.slot(to).owns_heap() {
            cold_path();
            return self.detour(move |mut turn| {
                store(turn.slot_mut(turn.this.to), make, part);
                then(turn)
            });
        }
        store_over_plain(self.slot_mut(to), make, part);
        then(self)
    }

    /// Leaves the rest of the turn to a function of its own.
    #[inline(always)]
    pub fn detour(self, work: impl FnOnce(Turn<'_, '_>) -> Outcome) -> Outcome {
        #[inline(never)]
        fn apart(
            code: &[Instruction],
            stack: &mut [Value],
            machine: &mut Machine<'_>,
            work: impl FnOnce(Turn<'_, '_>) -> Outcome,
        ) -> Pause {
            take_turn(code, stack, machine, work, retry)
        }
        Some(apart(self.code, self.stack, self.machine, work))
    }

    /// Runs work that ends with [`Turn::finish`] or [`Turn::resume_at`], and goes on from there.
    #[inline(always)]
    pub fn call_out(self, work: impl FnOnce(Turn<'_, '_>) -> Outcome) -> Outcome {
        self.detour(|turn| turn.call_out_here(work))
    }

    #[inline(always)]
    fn call_out_here(self, work: impl FnOnce(Turn<'_, '_>) -> Outcome) -> Outcome {
        #[inline(never)]
        fn apart(
            code: &[Instruction],
            stack: &mut [Value],
            machine: &mut Machine<'_>,
            work: impl FnOnce(Turn<'_, '_>) -> Outcome,
        ) -> Pause {
            take_turn(code, stack, machine, work, missed)
        }
        let pause = apart(self.code, self.stack, self.machine, work);
        if is_behind(self.context()) {
            // The chain ends, so that the VM can catch up.
            place_notes(self.machine, self.position());
            return Some(pause);
        }
        Some(if pause.is(Reason::Resume) {
            go_to(pause.ip(), self.stack, self.machine)
        } else {
            pause
        })
    }

    /// Ends a call-out with a result for slot `to`, or with an error.
    #[inline(always)]
    pub fn finish(self, result: Result<Value>) -> Outcome {
        let to = self.this.to;
        self.finish_in(to, result)
    }

    #[inline(always)]
    pub fn finish_in(mut self, slot: u8, result: Result<Value>) -> Outcome {
        match result {
            Ok(value) => {
                let to = self.slot_mut(slot);
                match value {
                    Value::Int(n) => store(to, Value::Int, n),
                    Value::Float(x) => store(to, Value::Float, x),
                    other => to.set(other),
                }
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
