//! Calls that a builtin makes, such as those of `map`.

use std::mem;
use std::rc::Rc;

use super::calls;
use super::frames::surroundings;
use crate::base::limits;
use crate::bytecode::slots::Instruction;
use crate::value::fast_code::{Pause, SPAN};
use crate::value::{Host, Refill, Result, RuntimeError, Value};
use crate::vm::Vm;

/// What ends a row of calls.
enum Halt {
    Done,
    /// The next call has its arguments, but cannot run fast.
    NotStarted,
    Paused(Pause, Option<RuntimeError>),
}

impl Vm {
    /// See [`Host::call_repeatedly`]. The arguments are put straight on the stack.
    pub(in crate::vm) fn call_back_repeatedly(
        &mut self,
        function: &Value,
        count: usize,
        refill: Refill<'_>,
    ) -> Result<()> {
        let (first, depth) = (self.top, self.callers.len());
        self.reserve(first + SPAN)?;
        loop {
            match self.call_back_fast(function, count, refill)? {
                Halt::Done => break,
                Halt::NotStarted if count == 1 => {
                    let argument = mem::take(&mut self.stack[first]);
                    self.stack[first] = self.call(function, &[argument])?;
                }
                // These stay where they are, so that nothing else holds a list that is to grow.
                Halt::NotStarted => {
                    self.top += count;
                    let outcome = self.as_callback(|vm| {
                        vm.call_value(function, first, first, &[])?;
                        vm.run_frames_above(depth)
                    });
                    self.top = first;
                    outcome?;
                }
                Halt::Paused(pause, error) => {
                    let outcome = self.as_callback(|vm| {
                        vm.take_over(pause, error).or_else(|error| vm.unwind(error, depth))?;
                        vm.run_frames_above(depth)
                    });
                    self.top = first;
                    outcome?;
                }
            }
        }
        self.stack[first..first + count].iter_mut().for_each(Value::release);
        Ok(())
    }

    fn call_back_fast(&mut self, callee: &Value, count: usize, refill: Refill<'_>) -> Result<Halt> {
        let may_run_fast = self.optimizes
            && self.observer.is_none()
            && self.callback_depth < limits::CALLBACK_DEPTH
            && self.callers.len() < limits::CALL_DEPTH;
        let surroundings = surroundings!(self);
        let (globals, locals) = self.stack.split_at_mut(self.top);
        let mut machine = match callee {
            Value::Closure(closure) if may_run_fast => {
                calls::machine_for(closure, globals, &surroundings)
            }
            _ => None,
        };
        let unpacks = count == 1 && callee.least_arguments() > 1;
        let mut caller = Instruction { b: count as u8, ..Instruction::default() };
        while refill(&mut locals[..count])? {
            let Some(machine) = &mut machine else { return Ok(Halt::NotStarted) };
            if unpacks {
                // A list is unpacked for a function that needs more than one argument.
                caller.b = machine.code.parameters;
                let list = match &locals[0] {
                    Value::List(list) if list.len() == usize::from(caller.b) => Rc::clone(list),
                    _ => return Ok(Halt::NotStarted),
                };
                locals
                    .iter_mut()
                    .zip(&*list.items())
                    .for_each(|(local, item)| local.set(item.share()));
            }
            match calls::run(machine, &caller, &[], locals) {
                Some(Ok(result)) => locals[0].set(result),
                Some(Err(pause)) => return Ok(Halt::Paused(pause, surroundings.error.take())),
                None if unpacks => {
                    locals[0] = locals[..caller.b.into()].into();
                    return Ok(Halt::NotStarted);
                }
                None => return Ok(Halt::NotStarted),
            }
        }
        Ok(Halt::Done)
    }
}
