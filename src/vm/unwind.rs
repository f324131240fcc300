//! Carries an error outward, frame by frame, to a `try` or out of the VM.

use std::rc::Rc;
use std::sync::Arc;

use super::{Frame, Vm};
use crate::value::fast_code::FastCode;
use crate::value::{Location, Result, RuntimeError, Value};

impl Frame {
    pub(super) fn fast_code(&self) -> Option<&FastCode> {
        self.prototype.translation.get().filter(|_| self.is_fast)
    }

    /// The offset, in the plain code, of the instruction that is running.
    pub(super) fn offset(&self) -> u32 {
        let current = self.ip.saturating_sub(1);
        self.fast_code()
            .map_or(current, |code| code.outermost(&code.plans[current as usize]).offset)
    }
}

impl Vm {
    /// Resumes at a handler in a frame above `depth`, or leaves those frames and returns the error.
    #[cold]
    pub(super) fn unwind(&mut self, mut error: RuntimeError, depth: usize) -> Result<()> {
        while self.callers.len() > depth {
            let function = Rc::clone(&self.frame.prototype);
            let offset = self.frame.offset();
            let chunk = &function.chunk;
            if let Some(handler) = chunk.handler_at(offset).filter(|_| error.is_catchable()) {
                self.top = self.frame.operands() + handler.depth as usize;
                let abandoned = self.top..self.frame.end();
                self.stack[abandoned].iter_mut().for_each(Value::release);
                self.push(error.fault().to_string().into());
                let translated = |code: &FastCode| {
                    code.handlers[code.handlers.partition_point(|entry| entry.0 < handler.target)].1
                };
                self.frame.ip = self.frame.fast_code().map_or(handler.target, translated);
                return Ok(());
            }
            error.name_operands(&chunk.source, &chunk.spans[..=offset as usize]);
            error.passed(Location {
                function: Rc::clone(&chunk.name),
                source: Arc::clone(&chunk.source),
                span: chunk.spans[offset as usize],
            });
            self.awaited.pop_if(|(depth, ..)| *depth == self.callers.len());
            self.leave(None);
        }
        Err(error)
    }
}
