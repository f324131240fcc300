//! The embedding API. Everything public here is promised for good, so it shows no inner type.

mod error;
mod value;

use std::io::{Read, Write};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use error::{Error, ErrorKind, Location};
pub use value::Value;

use super::{Failure, Names, Script, Session};
use crate::base::{Ceiling, Source, TextReader};
use crate::number::{Checking, Context};
use crate::value::platform::ReaderInput;
use crate::value::{self as inner, Files, Native, RuntimeError};
use crate::vm::Echo;

/// Runs code, and keeps its variables from one run to the next.
///
/// A new interpreter can reach nothing outside itself: what scripts print is discarded, and they
/// have no input and no files until [`set_output`](Self::set_output), [`set_input`](Self::set_input)
/// and [`set_files`](Self::set_files) grant them.
///
/// ```
/// let mut calc = stackcalc::Interpreter::new();
/// calc.set("price", 20);
/// calc.eval("total = price * 1.2")?;
/// assert_eq!(calc.get("total").unwrap().to_string(), "24");
/// # Ok::<(), stackcalc::Error>(())
/// ```
#[derive(Default)]
pub struct Interpreter {
    session: Session,
    interrupt: Arc<AtomicBool>,
    max_steps: Option<u64>,
}

/// Code that has been compiled once, for [`Interpreter::run`] to run many times.
#[derive(Clone)]
pub struct Program {
    script: Script,
    /// Code refers to variables by number, so it belongs to the interpreter that numbered them.
    owner: Arc<AtomicBool>,
}

/// Stops an interpreter from another thread; see [`Interpreter::interrupter`].
#[derive(Clone, Debug)]
pub struct Interrupter(Arc<AtomicBool>);

impl Interrupter {
    /// Makes the run in progress fail with [`ErrorKind::Interrupted`]. Between runs it does nothing.
    pub fn interrupt(&self) {
        self.0.store(true, Relaxed);
    }
}

impl Interpreter {
    /// An interpreter with no variables.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs code, and returns the value of its last statement. Bare expressions print nothing.
    pub fn eval(&mut self, code: &str) -> Result<Value, Error> {
        let script = self.compile_as("<code>", code, Names::OutsideFunctions)?;
        self.execute(&script, Echo::Silent)
    }

    /// Runs code as the command line runs a file: it is checked whole, and bare expressions print.
    /// `name` appears in errors, and imports are relative to it.
    pub fn run_script(&mut self, name: &str, code: &str) -> Result<(), Error> {
        let script = self.compile_as(name, code, Names::All)?;
        self.execute(&script, Echo::Print).map(drop)
    }

    /// Compiles code whose variables may be set later.
    ///
    /// ```
    /// let mut calc = stackcalc::Interpreter::new();
    /// let square = calc.compile("x^2")?;
    /// for x in 1..=3_i64 {
    ///     calc.set("x", x);
    ///     assert_eq!(i64::try_from(calc.run(&square)?)?, x * x);
    /// }
    /// # Ok::<(), stackcalc::Error>(())
    /// ```
    pub fn compile(&mut self, code: &str) -> Result<Program, Error> {
        Ok(Program {
            script: self.compile_as("<code>", code, Names::None)?,
            owner: Arc::clone(&self.interrupt),
        })
    }

    /// Runs a program that this interpreter compiled, as [`eval`](Self::eval) would.
    pub fn run(&mut self, program: &Program) -> Result<Value, Error> {
        if !Arc::ptr_eq(&program.owner, &self.interrupt) {
            return Err(Error::new("the program was compiled by another interpreter"));
        }
        self.begin();
        self.execute(&program.script, Echo::Silent)
    }

    fn begin(&mut self) {
        self.interrupt.store(false, Relaxed);
        self.session.set_budget(&self.interrupt, self.max_steps);
    }

    fn compile_as(&mut self, name: &str, code: &str, names: Names) -> Result<Script, Error> {
        self.begin();
        self.session.compile(&Source::new(name, code), names, false).map_err(Error::from_failure)
    }

    fn execute(&mut self, script: &Script, echo: Echo) -> Result<Value, Error> {
        self.session.set_echo(echo);
        let outcome = self.session.run(script).and_then(|value| {
            // The result is there to be read, so any doubt about its digits belongs to this run.
            if let inner::Value::Checked(_) = value {
                let chunk = &script.prototype.chunk;
                self.session.context().checks.renew();
                value.to_text(self.session.context())?;
                self.session.report_notes(&chunk.source, chunk.spans[chunk.spans.len() - 1]);
            }
            Ok(value)
        });
        let flushed = self.session.platform().flush();
        outcome
            .and_then(|value| flushed.map(|()| self.wrap(value)))
            .map_err(|error| Error::from_failure(Failure::Run(error)))
    }

    fn wrap(&self, inner: inner::Value) -> Value {
        Value::within(inner, self.session.context())
    }

    /// Sets a global variable. A function that another interpreter made can be held, but not called.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.session.set_global(name, value.into().inner);
    }

    /// The value of a global variable, if it has one.
    pub fn get(&self, name: &str) -> Option<Value> {
        self.session.global(name).map(|value| self.wrap(value.clone()))
    }

    /// Makes a Rust function a global that scripts can call. Its errors, of whatever kind, can be
    /// caught by `try`.
    ///
    /// ```
    /// use stackcalc::{Error, Interpreter};
    ///
    /// let mut calc = Interpreter::new();
    /// calc.register("shout", |args| match args {
    ///     [text] => Ok(String::try_from(text)?.to_uppercase().into()),
    ///     _ => Err(Error::new("`shout` takes one argument")),
    /// });
    /// assert_eq!(calc.eval("shout('hi')")?.to_string(), "HI");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn register(
        &mut self,
        name: &str,
        function: impl Fn(&[Value]) -> Result<Value, Error> + 'static,
    ) {
        let body = move |arguments: &[inner::Value], context: &Context| {
            let arguments: Vec<_> =
                arguments.iter().map(|argument| Value::within(argument.clone(), context)).collect();
            function(&arguments).map(|result| result.inner).map_err(|error| {
                RuntimeError::new(error.message()).help(error.help().map(str::to_owned))
            })
        };
        self.session.set_global(
            name,
            inner::Value::Native(Rc::new(Native { name: name.to_owned(), body: Box::new(body) })),
        );
    }

    /// Sets where `print`, `write` and a script's bare expressions go. It is flushed after each run.
    pub fn set_output(&mut self, output: impl Write + 'static) {
        self.session.platform().output = Box::new(output);
    }

    /// Sets where `eprint` and the prompt of `input` go.
    pub fn set_error_output(&mut self, output: impl Write + 'static) {
        self.session.platform().errors = Box::new(output);
    }

    /// Grants `input` and `read_input` something to read.
    pub fn set_input(&mut self, input: impl Read + 'static) {
        self.session.platform().input = Some(Box::new(ReaderInput(TextReader::new(input))));
    }

    /// Grants access to files.
    pub fn set_files(&mut self, files: impl Files + 'static) {
        self.session.platform().files = Some(Box::new(files));
    }

    /// Sets how many steps each run may take. A step is a pass of a loop, a call of a script's
    /// function, or an item that a builtin works on.
    ///
    /// ```
    /// let mut calc = stackcalc::Interpreter::new();
    /// calc.set_max_steps(Some(10_000));
    /// let error = calc.eval("while true { }").unwrap_err();
    /// assert_eq!(error.kind(), stackcalc::ErrorKind::OutOfSteps);
    /// ```
    pub fn set_max_steps(&mut self, steps: Option<u64>) {
        self.max_steps = steps;
    }

    /// Sets how many bytes values may take during a run. Those of every interpreter on this thread
    /// count. With `None`, a run stops only when the allocator is about to refuse.
    ///
    /// ```
    /// let mut calc = stackcalc::Interpreter::new();
    /// calc.set_max_memory(Some(10 << 20));
    /// let error = calc.eval("xs = []; while true { push(xs, [1]) }").unwrap_err();
    /// assert_eq!(error.kind(), stackcalc::ErrorKind::OutOfMemory);
    /// ```
    pub fn set_max_memory(&mut self, bytes: Option<usize>) {
        self.session.set_max_memory(bytes.map_or(Ceiling::Open, Ceiling::Bytes));
    }

    /// Sets how far floats are checked.
    pub fn set_checking(&mut self, checking: Checking) {
        self.session.context().checks.notes.checking.set(checking);
    }

    /// What could not be checked in the last run, or in reading values since: at most one note of
    /// each kind. Each is the error that [`Checking::Strict`] would have made of it.
    ///
    /// ```
    /// let mut calc = stackcalc::Interpreter::new();
    /// assert_eq!(calc.eval("sin(1)^2 + cos(1)^2 == 1")?.to_string(), "true");
    /// assert!(calc.notes()[0].message().ends_with("taken as equal, but not proved"));
    /// # Ok::<(), stackcalc::Error>(())
    /// ```
    pub fn notes(&self) -> Vec<Error> {
        self.session.context().checks.notes.all().iter().map(Error::from_note).collect()
    }

    /// With `false`, all code runs on the plain stack machine: more slowly, to the same results.
    pub fn set_optimize(&mut self, optimize: bool) {
        self.session.set_optimize(optimize);
    }

    /// A handle that another thread can use to stop a run.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(Arc::clone(&self.interrupt))
    }
}

impl std::fmt::Debug for Interpreter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Interpreter").field("max_steps", &self.max_steps).finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Program").field(&self.script.prototype.chunk.source.text).finish()
    }
}
