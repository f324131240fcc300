//! Joins the stages: source in, checked and loaded code out, and then a run.
//!
//! The public [`crate::Interpreter`] and the command line are both built on this.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use crate::builtins;
use crate::bytecode::{Chunk, Globals, Namespace};
use crate::compiler::{self, Compiled, Known, Remark, Usage};
use crate::diagnostic::{Diagnostic, Severity};
use crate::error::RuntimeError;
use crate::limits::{self, Budget, Limit};
use crate::memory::Ceiling;
use crate::number::Context;
use crate::source::{Source, Span};
use crate::value::{Prototype, Value};
use crate::vm::{Echo, Observer, Vm};
use crate::world::World;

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

struct Builtins;

impl Known for Builtins {
    fn names(&self) -> Vec<&'static str> {
        builtins::all().map(|builtin| builtin.name).collect()
    }

    fn is_builtin(&self, name: &str) -> bool {
        builtins::find(name).is_some()
    }

    fn is_constant(&self, name: &str) -> bool {
        builtins::find(name).is_some_and(|builtin| !builtin.signature.contains('('))
    }

    fn only_returns(&self, name: &str) -> bool {
        builtins::find(name).is_some_and(|builtin| builtin.only_returns)
    }
}

pub(crate) struct Session {
    vm: Vm,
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

    /// Compiles a source and all that it imports.
    pub fn compile(
        &mut self,
        source: &Arc<Source>,
        names: Names,
        follows_expression: bool,
    ) -> Result<Script, Failure> {
        Limit::Script.check(source.text.len(), limits::SCRIPT_BYTES).map_err(RuntimeError::from)?;
        // Code that is refused leaves no name for an import behind.
        let aliases = self.vm.globals.aliases.clone();
        let script = self.compile_with_imports(source, names, follows_expression);
        if script.is_err() || names == Names::OnlyListed {
            self.vm.globals.aliases = aliases;
        }
        script
    }

    fn compile_file(
        &mut self,
        source: &Arc<Source>,
        options: compiler::Options,
        usage: &mut Usage,
    ) -> Result<Compiled, Failure> {
        let Vm { globals, context, world, .. } = &mut self.vm;
        // Where there are no files, following the import says so.
        let mut identify = |path: &Path| world.files().map_or(path.into(), |it| it.identify(path));
        compiler::compile(source, options, globals, usage, context, &mut identify)
            .map_err(|errors| self.refusal(errors))
    }

    fn compile_with_imports(
        &mut self,
        source: &Arc<Source>,
        names: Names,
        follows_expression: bool,
    ) -> Result<Script, Failure> {
        let mut usage = Usage::default();
        usage.has_imports = source.text.contains("import");
        let options = compiler::Options {
            follows_expression,
            runs_later: names == Names::None,
            ..Default::default()
        };
        let mut main = self.compile_file(source, options, &mut usage)?;
        let modules = if main.chunk.imports.is_empty() {
            Vec::new()
        } else {
            self.compile_imports(&mut main.chunk, &mut usage)?
        };
        let modules = modules
            .into_iter()
            .map(|(index, chunk)| (index, self.vm.load(Rc::new(chunk))))
            .collect();
        let prototype = self.accept(main.chunk, &usage, names)?;
        Ok(Script {
            prototype,
            ends_in_expression: main.ends_in_expression,
            remarks: usage.remarks,
            modules,
        })
    }

    /// Working out a huge literal can be stopped, which is no fault of the code.
    fn refusal(&self, errors: Vec<Diagnostic>) -> Failure {
        self.vm
            .context
            .budget
            .stopped()
            .map_or(Failure::Compile(errors), |stop| Failure::Run(stop.into()))
    }

    /// Accepts code that something other than the compiler makes.
    pub fn lower(
        &mut self,
        names: Names,
        make: impl FnOnce(&mut Globals, &Context) -> Result<(Chunk, Usage), Vec<Diagnostic>>,
    ) -> Result<Rc<Prototype>, Failure> {
        let (chunk, usage) =
            make(&mut self.vm.globals, &self.vm.context).map_err(|errors| self.refusal(errors))?;
        self.accept(chunk, &usage, names)
    }

    /// Checks the names that a chunk uses, and makes it ready to run.
    fn accept(
        &mut self,
        chunk: Chunk,
        usage: &Usage,
        names: Names,
    ) -> Result<Rc<Prototype>, Failure> {
        let globals = &self.vm.globals;
        let mut errors = usage.refused_calls(globals, &Builtins);
        if matches!(names, Names::All | Names::OutsideFunctions) {
            errors.extend(usage.undefined(globals, &Builtins, names == Names::All));
        }
        let unread = usage.bc_settings(globals).filter(|(global, _)| !usage.is_read(*global));
        let (bases, scale): (Vec<_>, _) = unread.partition(|it| it.1.severity == Severity::Error);
        errors.extend(bases.into_iter().map(|(_, error)| error));
        errors.extend(usage.clashes(&chunk.source, globals, &Builtins));
        if !errors.is_empty() {
            errors.sort_by_key(|error| {
                (error.source.as_ref().map(|source| source.name.clone()), error.span.start)
            });
            return Err(Failure::Compile(errors));
        }
        self.unread.extend::<Vec<_>>(scale);
        self.unread.retain(|(global, _)| !usage.is_read(*global));
        if names != Names::OnlyListed {
            usage.written().for_each(|global| self.vm.mark_assigned(global));
        }
        Ok(self.vm.load(Rc::new(chunk)))
    }

    fn compile_imports(
        &mut self,
        main: &mut Chunk,
        usage: &mut Usage,
    ) -> Result<Vec<(usize, Chunk)>, Failure> {
        // A file that imports the main one finds it running already.
        let mut seen =
            Vec::from_iter(self.module_index(main.source.path(), Namespace::default()).ok());
        let mut waiting = self.follow_imports(main, &mut seen, usage)?;
        let mut finished = Vec::new();
        while let Some((index, mut chunk)) = waiting.pop() {
            waiting.extend(self.follow_imports(&mut chunk, &mut seen, usage)?);
            finished.push((index, chunk));
        }
        Ok(finished)
    }

    /// Points each of a chunk's imports at its file, and compiles those that are new.
    fn follow_imports(
        &mut self,
        chunk: &mut Chunk,
        seen: &mut Vec<usize>,
        usage: &mut Usage,
    ) -> Result<Vec<(usize, Chunk)>, Failure> {
        let folder = chunk.source.folder();
        let mut compiled = Vec::new();
        for import in &mut chunk.imports {
            let path = folder.join(&import.path);
            let span = import.span;
            let unreadable = |error: RuntimeError| {
                Diagnostic::new(span, error.fault().to_string())
                    .help("an import's path is relative to the file that it is in")
                    .within(&chunk.source)
            };
            import.module = self.module_index(&path, import.namespace).map_err(unreadable)?;
            if !seen.contains(&import.module) && !self.files[import.module].1 {
                seen.push(import.module);
                let source = self.read_script(&path).map_err(unreadable)?;
                let options = compiler::Options {
                    is_import: true,
                    namespace: import.namespace,
                    ..Default::default()
                };
                compiled.push((import.module, self.compile_file(&source, options, usage)?.chunk));
            }
        }
        Ok(compiled)
    }

    pub fn read_script(&mut self, path: &Path) -> Result<Arc<Source>, RuntimeError> {
        let text = self.vm.world.read_file(path, limits::SCRIPT_BYTES, Limit::Script)?;
        Ok(Source::from_file(path, text))
    }

    fn module_index(&mut self, path: &Path, namespace: Namespace) -> Result<usize, RuntimeError> {
        let identity = (self.vm.world.files()?.identify(path), namespace);
        Ok(self.files.iter().position(|(known, _)| *known == identity).unwrap_or_else(|| {
            self.files.push((identity, false));
            self.vm.modules.push(None);
            self.files.len() - 1
        }))
    }

    /// Runs a script, and gives the value of its last statement.
    pub fn run(&mut self, script: &Script) -> Result<Value, RuntimeError> {
        self.offer_modules(script);
        let outcome = self.call(&script.prototype, &[]);
        // After a failure the files count as not yet run, so that they can be mended and imported again.
        for &(index, _) in &script.modules {
            self.vm.modules[index] = None;
            self.files[index].1 |= outcome.is_ok();
        }
        let last = std::mem::take(&mut self.vm.last_value);
        outcome.map(|_| if script.ends_in_expression { last } else { Value::Nil })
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
    pub fn world(&mut self) -> &mut World {
        &mut self.vm.world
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

    #[cfg(feature = "cli")]
    pub fn replace_global(&mut self, global: u32, value: Value) {
        self.vm.replace_global(global, value);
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
