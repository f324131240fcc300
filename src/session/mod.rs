//! Joins the stages. `compiling` takes a source to code that is ready, and [`Session::run`] runs that.
//!
//! The public [`crate::Interpreter`] and the command line are both built on this.

mod compiling;
pub(crate) mod interpreter;
mod pieces;
mod reading;

use crate::base::{Budget, Ceiling, Diagnostic, Source, Span};
use crate::builtins;
use crate::bytecode::{Globals, Namespace};
use crate::checks::Remark;
use crate::number::Context;
use crate::units::Vocabulary;
use crate::value::{Platform, Prototype, RuntimeError, Value};
use crate::vm::{Echo, Observer, Vm};
pub(crate) use pieces::Pieces;
use std::path::PathBuf;

use std::rc::Rc;
use std::sync::Arc;

/// Which uses of undefined names are errors before the code runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Names {
    /// A file is whole, so every name in it must be defined.
    All,
    /// More code may follow, and define what a function's body uses.
    OutsideFunctions,
    None,
    /// None, and the code will not run, so it defines nothing either.
    OnlyListed,
}

#[derive(Debug)]
pub(crate) enum Failure {
    Compile(Vec<Diagnostic>),
    Run(RuntimeError),
}

impl From<RuntimeError> for Failure {
    fn from(error: RuntimeError) -> Self {
        Self::Run(error)
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Compile(vec![error])
    }
}

impl Failure {
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        match self {
            Self::Compile(errors) => errors.clone(),
            Self::Run(error) => vec![error.to_diagnostic()],
        }
    }
}

#[derive(Clone)]
pub(crate) struct Script {
    pub prototype: Rc<Prototype>,
    pub ends_in_expression: bool,
    pub remarks: Vec<Remark>,
    /// The files that it is the first to import.
    pub modules: Vec<(usize, Rc<Prototype>)>,
}

pub(crate) struct Session {
    vm: Vm,
    /// The currencies that have been named, and the units that have been declared.
    pub units: Rc<Vocabulary>,
    max_memory: Ceiling,
    /// Each imported file, by its index in the VM's modules, and whether it has run to its end.
    files: Vec<((PathBuf, Namespace), bool)>,
    /// bc's settings that have been assigned, and not read since.
    unread: Vec<(u32, Diagnostic)>,
}

impl Default for Session {
    fn default() -> Self {
        Self {
            vm: Vm::new(builtins::find),
            units: Rc::default(),
            max_memory: Ceiling::default(),
            files: Vec::new(),
            unread: Vec::new(),
        }
    }
}

impl Session {
    /// Starts a run: a new count of steps, and no notes yet.
    pub fn set_budget(
        &mut self,
        interrupt: &Arc<std::sync::atomic::AtomicBool>,
        steps: Option<u64>,
    ) {
        Rc::get_mut(&mut self.vm.context).expect("only a run shares the context").budget =
            Budget::new(Arc::clone(interrupt), steps);
        self.vm.context.checks.notes.clear();
        self.vm.context.checks.renew();
    }

    /// Runs a script, and gives the value of its last statement.
    pub fn run(&mut self, script: &Script) -> Result<Value, RuntimeError> {
        self.offer_modules(script);
        let outcome = self.call(&script.prototype, &[]);
        self.withdraw_modules(script, outcome.is_ok());
        let last = std::mem::take(&mut self.vm.last_value);
        outcome.map(|_| if script.ends_in_expression { last } else { Value::Nil })
    }

    /// After a failure the files count as not yet run, so that they can be mended and imported again.
    fn withdraw_modules(&mut self, script: &Script, has_succeeded: bool) {
        for &(index, _) in &script.modules {
            self.vm.modules[index] = None;
            self.files[index].1 |= has_succeeded;
        }
    }

    fn offer_modules(&mut self, script: &Script) {
        for (index, module) in script.modules.iter().filter(|(index, _)| !self.files[*index].1) {
            self.vm.modules[*index] = Some(Rc::clone(module));
        }
    }

    /// Runs a top level, or a function that captures nothing.
    pub fn call(
        &mut self,
        code: &Rc<Prototype>,
        arguments: &[Value],
    ) -> Result<Value, RuntimeError> {
        let _ceiling = self.max_memory.enforce();
        self.vm.run(code, arguments)
    }

    /// Begins a script, for [`Self::resume`] to run from one of the observer's pauses to the next.
    pub fn start(&mut self, script: &Script) -> Result<(), RuntimeError> {
        self.offer_modules(script);
        self.vm.start(&script.prototype)
    }

    /// Says whether the run can go on from where it has paused.
    pub fn resume(&mut self) -> Result<bool, RuntimeError> {
        let _ceiling = self.max_memory.enforce();
        self.vm.resume()
    }

    /// The warnings about all the code so far. Each is given once.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        self.unread.drain(..).map(|(_, warning)| warning).collect()
    }
}

/// What the front ends may see and set.
impl Session {
    pub fn platform(&mut self) -> &mut Platform {
        &mut self.vm.platform
    }

    pub fn context(&self) -> &Context {
        &self.vm.context
    }

    pub fn globals(&self) -> &Globals {
        &self.vm.globals
    }

    pub fn global(&self, name: &str) -> Option<&Value> {
        self.vm.global(name)
    }

    /// The globals that have values, oldest first.
    pub fn variables(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.vm.global_values()
    }

    /// Gives the global's number, by which it can be replaced more quickly.
    pub fn set_global(&mut self, name: &str, value: Value) -> u32 {
        self.vm.set_global(name, value)
    }

    /// Gives what it held.
    pub fn replace_global(&mut self, global: u32, value: Value) -> Value {
        self.vm.replace_global(global, value)
    }

    pub fn set_arguments(&mut self, arguments: impl IntoIterator<Item = String>) {
        self.vm.arguments = arguments.into_iter().collect();
    }

    pub fn set_echo(&mut self, echo: Echo) {
        self.vm.echo = echo;
    }

    pub fn set_optimize(&mut self, optimize: bool) {
        self.vm.optimizes = optimize;
    }

    pub fn set_max_memory(&mut self, ceiling: Ceiling) {
        self.max_memory = ceiling;
    }

    pub fn set_observer(&mut self, observer: Option<Box<dyn Observer>>) {
        self.vm.observer = observer;
    }

    /// Does some work, and also says whether it may have changed a variable or a setting.
    pub fn watching<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        self.vm.watch_for_changes();
        (work(self), self.vm.has_changed)
    }

    /// Shows the notes that were raised outside a run, as being about this place.
    pub fn report_notes(&mut self, source: &Arc<Source>, span: Span) {
        self.vm.report_notes(source, span);
    }

    /// What the optimizer would be told about the globals.
    pub fn environment(&mut self) -> &Vm {
        self.vm.make_room_for_globals();
        &self.vm
    }
}
