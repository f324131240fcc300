//! Starts chains of instructions, and takes over where they pause.

use std::mem::{self, ManuallyDrop};
use std::rc::Rc;

use super::bounds::{self, REACH};
use super::calls;
use super::cursor::go_to;
use crate::base::limits;
use crate::bytecode::slots::WINDOW;
use crate::value::fast_code::{Machine, Pause, Reason, UnfinishedCall};
use crate::value::{Closure, Result, RuntimeError, Value};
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
        let code = closure.prototype.translation.get().expect("a fast frame has fast code");
        let (mut ip, base) = (self.frame.ip as usize, self.frame.base as usize);
        let instructions = &code.instructions[..code.instructions.len().min(ip + REACH)];
        let window = base - code.windowed.len();
        let pause = loop {
            let (below, stack) = self.stack.split_at_mut(window);
            let (surroundings, passed) = (&surroundings, ManuallyDrop::new(Value::Nil));
            let mut machine = Machine { instructions, code, below, closure, surroundings, passed };
            let mut pause = go_to(ip, calls::window(stack), &mut machine);
            while pause.is(Reason::Resume) {
                pause = go_to(pause.ip(), calls::window(stack), &mut machine);
            }
            if pause.is(Reason::Return) {
                stack[0].set(mem::take(&mut machine.passed));
                self.top = base + 1;
                return self.return_to_caller().map(drop);
            } else if !pause.is(Reason::Call) {
                break pause;
            }
            // The top level has globals in its window, and the callee needs all of them.
            let (this, position) = (&instructions[pause.ip() - 1], pause.ip() - 1);
            let (place, names) = (this.place as usize, calls::names(this, position, code, closure));
            let (globals, locals) = self.stack.split_at_mut(window + usize::from(this.a));
            let callee =
                calls::as_closure(&globals[place.checked_sub(WINDOW).unwrap_or(window + place)]);
            let after = if let Some(callee) = callee.filter(|_| surroundings.floor != usize::MAX)
                && let Some(mut machine) = calls::machine_for(&callee, globals, surroundings)
                && let Some(called) = calls::run(&mut machine, this, names, locals)
            {
                calls::go_on(called, this, &mut globals[window..], locals)
            } else {
                Pause::new(Reason::Missed, pause.ip())
            };
            if !after.is(Reason::Resume) {
                break after;
            }
            ip = after.ip();
        };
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
            Some(error) => {
                self.run_plan(true)?;
                Err(error)
            }
            None if pause.is(Reason::Missed) => self.run_plan(false),
            None => Ok(()),
        }
    }
}
