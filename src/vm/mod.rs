//! The virtual machine: one bytecode, and two loops that run it.
//!
//! `plain` is the stack machine, and the definition of what bytecode means: read it first. `fast`
//! runs the optimizer's translation of the same code, and hands every unusual case back to `plain`.
//! They share one stack of values:
//!
//! ```text
//! | globals | main's operands | f's locals | f's operands | g's locals | g's operands |
//!                              ^ f's base                  ^ g's base                  ^ top
//! ```
//!
//! `call` and `fast` form a circle, since code on either loop can call code on the other.
//!
//! # Invariants
//!
//! - Calls from script to script use a bounded amount of native stack. Calls through a builtin use
//!   more, the deeper they go.
//! - The arguments on top of the caller's operands become the callee's first locals.
//! - No global is added while code runs.

mod append;
mod arguments;
mod call;
mod fast;
mod loader;
mod observer;
mod plain;
mod purity;
#[cfg(test)]
mod tests;
mod unwind;
mod variables;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use fast::optimizer;
use loader::{Loader, new_stamp};
pub(crate) use observer::{FrameView, Observer};

use crate::base::{Limit, Source, Span, limits, memory};
use crate::bytecode::{Chunk, Globals};
use crate::number::Context;
use crate::value::fast_code::UnfinishedCall;
use crate::value::{
    Builtin, Fault, FinalCollection, Host, Memo, Platform, Prototype, Refill, Result, Value,
};

/// A call in progress.
struct Frame {
    prototype: Rc<Prototype>,
    /// The next instruction, in the code of whichever loop runs this frame.
    ip: u32,
    /// Where the locals start.
    base: u32,
    /// Where the result goes.
    result: u32,
    /// How many of its top-level statements the plain loop has started.
    statements: u32,
    is_fast: bool,
}

/// What an instruction leaves the loop to do.
enum Flow {
    Next,
    Jump(u32),
    /// A call or a return has changed the frame.
    Switch,
}

/// What becomes of the value of a top-level expression.
#[derive(Clone, Copy)]
pub(crate) enum Echo {
    Silent,
    Print,
    /// The REPL says more about some values, and gives `None` for the rest.
    Describe(fn(&Value, &Context) -> Result<Option<String>>),
}

pub(crate) struct Vm {
    pub globals: Globals,
    pub context: Rc<Context>,
    pub platform: Platform,
    pub echo: Echo,
    /// The list that `args` stands for.
    pub arguments: Value,
    /// The top level of each imported file, until it runs.
    pub modules: Vec<Option<Rc<Prototype>>>,
    pub observer: Option<Box<dyn Observer>>,
    pub optimizes: bool,
    /// The value of the last top-level expression, even if it was `nil`.
    pub last_value: Value,
    /// Whether anything that outlasts a call may have been changed; see [`Vm::watch_for_changes`].
    pub has_changed: bool,

    /// The builtin behind each global that has a slot on the stack.
    builtins: Vec<Option<&'static Builtin>>,
    find_builtin: fn(&str) -> Option<&'static Builtin>,
    loader: Loader,
    stack: Vec<Value>,
    top: usize,
    frame: Frame,
    callers: Vec<Frame>,
    /// The fast loop's calls, on their way to `callers`.
    unfinished: RefCell<Vec<UnfinishedCall>>,
    callback_depth: usize,
    /// The calls whose results a `memo` waits for: the depth, the memo and the key.
    awaited: Vec<(usize, Rc<Memo>, Value)>,
    /// The builtins that fast code relies on, and those of them that have since been shadowed.
    assumed: u64,
    shadowed: u64,
    /// Stands for this VM with these builtins shadowed; see [`crate::value::fast_code::Translation`].
    stamp: u64,
    /// The `ans` of each file that is waiting for an import to finish.
    outer_answers: Vec<Value>,
    _cycles: FinalCollection,
}

impl Vm {
    pub fn new(find_builtin: fn(&str) -> Option<&'static Builtin>) -> Self {
        let mut loader = Loader::new();
        // The bottom frame stands for the embedder.
        let prototype = loader.load(Rc::new(Chunk::new("", true, &Source::new("", ""))), 0);
        Self {
            globals: Globals::default(),
            context: Rc::default(),
            platform: Platform::default(),
            echo: Echo::Print,
            arguments: Vec::new().into(),
            has_changed: false,
            outer_answers: Vec::new(),
            _cycles: FinalCollection,
            modules: Vec::new(),
            observer: None,
            optimizes: true,
            last_value: Value::Nil,
            builtins: Vec::new(),
            find_builtin,
            loader,
            stack: Vec::new(),
            top: 0,
            frame: Frame { prototype, ip: 0, base: 0, result: 0, statements: 0, is_fast: false },
            callers: Vec::new(),
            unfinished: RefCell::default(),
            callback_depth: 0,
            awaited: Vec::new(),
            assumed: 0,
            shadowed: 0,
            stamp: new_stamp(),
        }
    }

    /// Top-level fast code has the layout of the globals built in, so new ones call for a new copy.
    fn refreshed(&mut self, function: &Rc<Prototype>) -> Rc<Prototype> {
        match function.translation.get() {
            Some(code)
                if function.chunk.is_top_level && code.windowed.end != self.builtins.len() =>
            {
                self.load(Rc::clone(&function.chunk))
            }
            _ => Rc::clone(function),
        }
    }

    pub fn load(&mut self, chunk: Rc<Chunk>) -> Rc<Prototype> {
        self.loader.load(chunk, 0)
    }

    /// Runs a script's top level, or a function that captures nothing.
    pub fn run(&mut self, function: &Rc<Prototype>, arguments: &[Value]) -> Result<Value> {
        self.make_room_for_globals();
        let function = self.refreshed(function);
        let result = self.run_call(arguments, |vm, first| vm.enter(function, &[], first, first));
        if self.stack.len() > self.builtins.len() + (1 << 16) {
            // A deep recursion need not keep its memory.
            self.stack.truncate(self.builtins.len());
            self.stack.shrink_to_fit();
            self.callers = Vec::new();
        }
        // A Ctrl-C during the last instruction is heard here.
        result.and_then(|value| Ok(self.context.budget.spend(0).map(|()| value)?))
    }

    /// Begins a top level, for [`Self::resume`] to run.
    pub fn start(&mut self, function: &Rc<Prototype>) -> Result<()> {
        self.make_room_for_globals();
        self.enter(Rc::clone(function), &[], self.top, self.top)
    }

    /// Runs until the observer pauses. Says whether the VM can go on from there: inside a builtin's
    /// callback it cannot, since the builtin's own state is on the native stack.
    pub fn resume(&mut self) -> Result<bool> {
        match self.run_frames_above(0) {
            Err(error) if !matches!(error.fault(), Fault::Paused) => Err(error),
            _ => Ok(!self.callers.is_empty()),
        }
    }

    /// Clears [`Self::has_changed`]. The plain loop sets it at each store. Fast code has no time for
    /// that, so it counts as changing things if it has a store at all.
    pub fn watch_for_changes(&mut self) {
        (self.has_changed, self.stamp) = (false, new_stamp());
    }

    /// Does what was left for a moment between instructions: notes, and a review of memory.
    #[cold]
    fn catch_up(&mut self, chunk: &Chunk, offset: usize) -> Result<()> {
        self.report_notes(&chunk.source, chunk.spans[offset]);
        Ok(memory::claim(0)?)
    }

    /// Shows the notes that have just been raised. Those that have no place yet get this one.
    #[cold]
    pub fn report_notes(&mut self, source: &Arc<Source>, span: Span) {
        let notes = &self.context.checks.notes;
        notes.place(source, span);
        notes.take_fresh().iter().for_each(|note| self.platform.report(&note.to_diagnostic()));
    }

    /// Pushes arguments, lets `start` begin a call, and runs that call to its end.
    #[inline]
    fn run_call(
        &mut self,
        arguments: &[Value],
        start: impl FnOnce(&mut Self, usize) -> Result<()>,
    ) -> Result<Value> {
        let (first, depth) = (self.top, self.callers.len());
        self.reserve(first + arguments.len() + 1)?;
        for (slot, argument) in self.stack[first..].iter_mut().zip(arguments) {
            slot.set(argument.share());
        }
        self.top += arguments.len();
        let outcome = start(self, first).and_then(|()| self.run_frames_above(depth));
        self.top = first;
        outcome?;
        Ok(std::mem::take(&mut self.stack[first]))
    }

    /// Does work for a builtin, whose own call stays on the native stack meanwhile.
    #[inline]
    fn as_callback<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        Limit::CallbackDepth.check(self.callback_depth + 1, limits::CALLBACK_DEPTH)?;
        self.callback_depth += 1;
        let result = limits::recurse(self.callback_depth, || work(self));
        self.callback_depth -= 1;
        result?
    }

    #[inline]
    fn run_frames_above(&mut self, depth: usize) -> Result<()> {
        while self.callers.len() > depth {
            if let Err(error) = if self.frame.is_fast { self.run_fast() } else { self.run_plain() }
            {
                if error.is_fresh_pause() && self.callback_depth == 0 {
                    self.frame.ip -= 1;
                    return Err(error);
                }
                self.unwind(error, depth)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, value: Value) {
        self.stack[self.top].set(value);
        self.top += 1;
    }

    #[inline]
    fn pop(&mut self) -> Value {
        self.top -= 1;
        std::mem::take(&mut self.stack[self.top])
    }

    /// Throws away everything from a slot up.
    #[inline]
    fn pop_to(&mut self, slot: usize) {
        self.stack[slot..self.top].iter_mut().for_each(Value::release);
        self.top = slot;
    }
}

/// Whether an instruction has left anything for [`Vm::catch_up`].
#[inline(always)]
fn is_behind(context: &Context) -> bool {
    context.checks.notes.has_fresh() || memory::is_review_due()
}

impl Host for Vm {
    fn call(&mut self, function: &Value, arguments: &[Value]) -> Result<Value> {
        // A list is unpacked for a function that needs more than one argument.
        if let [Value::List(list)] = arguments
            && function.least_arguments() > 1
            && list.len() > 1
        {
            let items = list.items().to_vec();
            return self.call(function, &items);
        }
        self.as_callback(|vm| {
            vm.run_call(arguments, |vm, first| vm.call_value(function, first, first, &[]).map(drop))
        })
    }

    fn call_purely(&mut self, function: &Value, arguments: &[Value]) -> Result<Value> {
        let outer = self.observer.replace(Box::new(purity::Purity::default()));
        let result = self.call(function, arguments);
        self.observer = outer;
        result
    }

    fn call_repeatedly(
        &mut self,
        function: &Value,
        count: usize,
        refill: Refill<'_>,
    ) -> Result<()> {
        self.call_back_repeatedly(function, count, refill)
    }

    fn platform(&mut self) -> &mut Platform {
        &mut self.platform
    }
}
