//! Starts chains of instructions, and takes over where they pause.

use std::mem;
use std::rc::Rc;

use super::bounds::{self, REACH};
use super::calls;
use super::cursor::drive;
use crate::base::limits;
use crate::value::fast_code::{Machine, Pause, Reason, UnfinishedCall};
use crate::value::{Closure, Result, RuntimeError};
use crate::vm::{Frame, Vm, is_behind};

/// A macro, because a method would borrow the whole VM.
macro_rules! surroundings {
    ($vm:ident) => {
        crate::value::fast_code::Surroundings {
            context: &$vm.context,
            builtins: &$vm.builtins,
            stamp: $vm.stamp,
            stack_size: $vm.stack.len(),
            unfinished: &$vm.unfinished,
            error: None.into(),
            spare_list: None.into(),
            floor: $vm.floor(),
        }
    };
}

pub(super) use surroundings;

impl Vm {
    /// Runs the current frame until its chain pauses.
    pub(in crate::vm) fn run_fast(&mut self) -> Result<()> {
        let surroundings = surroundings!(self);
        let closure = &Closure::new(Rc::clone(&self.frame.prototype), Box::default());
        let code = closure.prototype.translation.expect();
        let (mut ip, window) =
            (self.frame.ip as usize, self.frame.base as usize - code.windowed.len());
        let instructions = &code.instructions[..code.instructions.len().min(ip + REACH)];
        let pause = loop {
            let (below, stack) = self.stack.split_at_mut(window);
            let mut machine = Machine { instructions, below, closure, surroundings: &surroundings };
            let pause = drive(ip, stack, &mut machine);
            if !pause.is(Reason::Call) {
                break pause;
            }
            ip = pause.ip();
            match calls::call_from_top_level(
                &instructions[ip - 1],
                calls::names(&closure.prototype, ip - 1),
                &mut self.stack,
                window,
                &surroundings,
            ) {
                Some(pause) if pause.is(Reason::Resume) => {}
                other => break other.unwrap_or(Pause::new(Reason::Missed, ip)),
            }
        };
        if pause.is(Reason::Return) {
            self.top = self.frame.base as usize + 1;
            return self.return_to_caller().map(drop);
        }
        self.frame.ip = pause.ip() as u32;
        let error = surroundings.error.into_inner();
        self.take_over(pause, error)
    }

    /// Near the limit on their depth, every call misses, and so is counted against it.
    #[inline(always)]
    pub(super) fn floor(&self) -> usize {
        let is_near_overflow = self.callers.len() + bounds::MOST_CALLS > limits::CALL_DEPTH;
        if is_near_overflow { usize::MAX } else { bounds::floor() }
    }

    /// Makes frames of the calls that a pause has left unfinished, and deals with its reason.
    pub(super) fn take_over(&mut self, pause: Pause, error: Option<RuntimeError>) -> Result<()> {
        while let Some(UnfinishedCall { prototype, ip, base, result }) =
            self.unfinished.get_mut().pop()
        {
            let frame = Frame { prototype, ip, base, result, statements: 0, is_fast: true };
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
