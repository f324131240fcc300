//! Watching the VM run. With an observer, everything runs on the plain loop.

use super::{Frame, Vm};
use crate::bytecode::Chunk;
use crate::value::{Builtin, Result, Value};

/// The tracer and the stepper both implement this. They see inside callbacks too.
pub(crate) trait Observer {
    /// Called before each instruction. An error stops the program.
    fn before(&mut self, vm: &Vm) -> Result<()>;

    /// Called before a builtin or, with none, a function of the embedder's. An error stops the program.
    fn calling(&mut self, _builtin: Option<&Builtin>, _arguments: &[Value]) -> Result<()> {
        Ok(())
    }

    /// Once it does not, `+` may grow a value in place again.
    fn reads_values(&self) -> bool {
        true
    }

    /// Called when a call has its frame.
    fn entered(&mut self, _vm: &Vm) {}

    /// Called as a call ends, with its result unless it failed.
    fn leaving(&mut self, _vm: &Vm, _result: Option<&Value>) {}
}

/// A call in progress.
pub(crate) struct FrameView<'a> {
    pub chunk: &'a Chunk,
    /// The instruction that is about to run or, in a caller, is running.
    pub offset: usize,
    /// Bottom first.
    pub operands: &'a [Value],
    locals: &'a [Value],
}

impl FrameView<'_> {
    /// Its function's name, or an imported file's.
    pub fn name(&self) -> std::rc::Rc<str> {
        if self.chunk.is_import {
            self.chunk.source.name.as_str().into()
        } else {
            self.chunk.name.clone()
        }
    }

    /// The locals that have values, parameters first.
    pub fn locals(&self) -> impl Iterator<Item = (&str, Value)> {
        let contents = |value: &Value| {
            if let Value::Cell(cell) = value { cell.get() } else { value.clone() }
        };
        self.chunk
            .locals
            .iter()
            .map(|name| &**name)
            .zip(self.locals.iter().map(contents))
            .filter(|(_, value)| !matches!(value, Value::Unset))
    }
}

impl Vm {
    /// How many calls are in progress, counting the top level.
    pub fn depth(&self) -> usize {
        self.callers.len()
    }

    pub fn current_frame(&self) -> FrameView<'_> {
        self.view(&self.frame, self.top)
    }

    /// The calls in progress, innermost first.
    pub fn frames(&self) -> impl Iterator<Item = FrameView<'_>> {
        let frames = std::iter::once(&self.frame).chain(self.callers.iter().skip(1).rev());
        frames.scan(self.top, |top, frame| {
            Some(self.view(frame, std::mem::replace(top, frame.base as usize)))
        })
    }

    fn view<'a>(&'a self, frame: &'a Frame, top: usize) -> FrameView<'a> {
        let (locals, operands) = self.stack[frame.base as usize..top.max(frame.operands())]
            .split_at(frame.prototype.chunk.locals.len());
        FrameView {
            chunk: &frame.prototype.chunk,
            offset: frame.offset() as usize,
            operands,
            locals,
        }
    }

    #[cold]
    pub(super) fn observe(
        &mut self,
        event: impl FnOnce(&mut dyn Observer, &Self) -> Result<()>,
    ) -> Result<()> {
        let Some(mut observer) = self.observer.take() else { return Ok(()) };
        let outcome = event(&mut *observer, self);
        self.observer = Some(observer);
        outcome
    }

    pub(super) fn notify(&mut self, event: impl FnOnce(&mut dyn Observer, &Self)) {
        let _ = self.observe(|observer, vm| {
            event(observer, vm);
            Ok(())
        });
    }
}
