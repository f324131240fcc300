//! Starts chains of instructions, and takes over where they pause.

use std::cell::Cell;
use std::mem;
use std::rc::Rc;

use super::calls;
use super::fuel::{self, FUEL, REACH};
use super::turn::{Machine, Pause, Reason, Surroundings, go_to};
use crate::error::{Result, RuntimeError};
use crate::limits;
use crate::value::{Closure, Value};
use crate::vm::{Vm, is_behind};

/// A macro, because a method would borrow the whole VM.
macro_rules! surroundings {
    ($vm:ident) => {
        Surroundings {
            context: &$vm.context,
            builtins: &$vm.builtins,
            stamp: $vm.stamp,
            stack_size: $vm.stack.len(),
            unfinished: &$vm.unfinished,
            error: Cell::new(None),
            refuels_from: $vm.may_use_fuel().then(fuel::stack_position),
        }
    };
}

impl Vm {
    /// Runs the current frame until its chain pauses.
    pub(in crate::vm) fn run_fast(&mut self) -> Result<()> {
        let surroundings = surroundings!(self);
        let closure = &Closure::new(Rc::clone(&self.frame.prototype), Box::default());
        let code = closure.prototype.translation.expect();
        let ip = self.frame.ip as usize;
        let fuel = if surroundings.refuels_from.is_some() { FUEL } else { 0 };
        let (below, stack) =
            self.stack.split_at_mut(self.frame.base as usize - code.windowed.len());
        let instructions = &code.instructions[..code.instructions.len().min(ip + REACH)];
        let mut machine =
            Machine { instructions, below, closure, surroundings: &surroundings, fuel };
        let pause = go_to(ip, stack, &mut machine);
        self.frame.ip = pause.ip() as u32;
        if pause.is(Reason::Return) {
            self.top = self.frame.base as usize + 1;
            return self.return_to_caller().map(drop);
        }
        let error = surroundings.error.into_inner();
        self.take_over(pause, error)
    }

    /// Runs a builtin's callback, whose arguments lie from `first` up, for as far as it goes
    /// without a miss. `None` if it cannot start.
    #[inline(always)]
    pub(in crate::vm) fn call_back_fast(
        &mut self,
        callee: &Value,
        first: usize,
    ) -> Option<Result<()>> {
        let surroundings = surroundings!(self);
        let fuel = if surroundings.refuels_from.is_some() { FUEL } else { 0 };
        let depth = self.callers.len();
        let (globals, locals) = self.stack.split_at_mut(first);
        let Value::Closure(closure) = callee else { return None };
        let pause =
            calls::run(closure, self.top - first, locals, globals, &surroundings, fuel, || 0)?;
        if pause.is(Reason::Return) {
            return Some(Ok(()));
        }
        let error = surroundings.error.into_inner();
        Some(self.take_over(pause, error).or_else(|error| self.unwind(error, depth)))
    }

    /// With no fuel, each loop and call is a miss, and so is counted against its limit.
    #[inline(always)]
    fn may_use_fuel(&self) -> bool {
        let is_near_overflow = self.callers.len() + fuel::MOST_CALLS > limits::CALL_DEPTH;
        !is_near_overflow && !self.context.budget.needs_attention()
    }

    /// Makes frames of the calls that a pause has left unfinished, and deals with its reason.
    fn take_over(&mut self, pause: Pause, error: Option<RuntimeError>) -> Result<()> {
        while let Some(frame) = self.unfinished.get_mut().pop() {
            self.callers.push(mem::replace(&mut self.frame, frame));
        }
        if is_behind(&self.context) {
            let chunk = Rc::clone(&self.frame.prototype.chunk);
            self.catch_up(&chunk, self.frame.offset() as usize)?;
        }
        match error {
            Some(error) => Err(error),
            None if pause.is(Reason::Missed) => self.run_plan(),
            None => Ok(()),
        }
    }
}
