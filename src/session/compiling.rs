//! From a source to code that is ready to run: parse, resolve, check, compile and load.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::{Failure, Script, Session};
use crate::base::{Diagnostic, Limit, Severity, Source, limits};
use crate::bytecode::{Chunk, Globals, Namespace};
use crate::checks;
use crate::compiler;
use crate::number::Context;
use crate::resolver::{self, Options, Resolved, Usage};
use crate::syntax;
use crate::value::{Prototype, RuntimeError};
use crate::vm::Vm;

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

impl Session {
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
        let script = self.run_stages(source, names, follows_expression);
        if script.is_err() || names == Names::OnlyListed {
            self.vm.globals.aliases = aliases;
        }
        script.map_err(|errors| self.refusal(errors))
    }

    fn run_stages(
        &mut self,
        source: &Arc<Source>,
        names: Names,
        follows_expression: bool,
    ) -> Result<Script, Vec<Diagnostic>> {
        let mut usage = Usage::default();
        let ast = syntax::parse(source, follows_expression)?;
        let ends_in_expression =
            ast.statements.last().is_some_and(|&it| ast.node(it).is_expression());
        let options = Options { runs_later: names == Names::None, ..Options::default() };
        let mut main = self.resolve(ast, options, &mut usage)?;
        let imported = self.read_imports(&mut main, &mut usage)?;

        let remarks = checks::check(&main, &usage, &self.vm.globals)?;
        let chunk = compiler::compile(&main, &self.vm.context)?;
        let mut modules = Vec::new();
        for (index, file) in imported {
            checks::check(&file, &usage, &self.vm.globals)?;
            modules
                .push((index, self.vm.load(Rc::new(compiler::compile(&file, &self.vm.context)?))));
        }
        let prototype = self.accept(chunk, &usage, names)?;
        Ok(Script { prototype, ends_in_expression, remarks, modules })
    }

    fn resolve(
        &mut self,
        ast: syntax::Ast,
        options: Options,
        usage: &mut Usage,
    ) -> Result<Resolved, Vec<Diagnostic>> {
        let Vm { globals, platform, .. } = &mut self.vm;
        // Where there are no files, following the import says so.
        let mut identify =
            |path: &Path| platform.files().map_or(path.into(), |it| it.identify(path));
        resolver::resolve(ast, options, globals, usage, &mut identify).map_err(|error| vec![error])
    }

    /// Working out a huge literal can be stopped, which is no fault of the code.
    fn refusal(&self, errors: Vec<Diagnostic>) -> Failure {
        let stop = self.vm.context.budget.stopped();
        stop.map_or(Failure::Compile(errors), |stop| Failure::Run(stop.into()))
    }

    /// Accepts code that something other than the compiler makes.
    pub fn lower(
        &mut self,
        names: Names,
        make: impl FnOnce(&mut Globals, &Context) -> Result<(Chunk, Usage), Vec<Diagnostic>>,
    ) -> Result<Rc<Prototype>, Failure> {
        make(&mut self.vm.globals, &self.vm.context)
            .and_then(|(chunk, usage)| self.accept(chunk, &usage, names))
            .map_err(|errors| self.refusal(errors))
    }

    /// Checks the globals that a chunk uses, and makes it ready to run.
    fn accept(
        &mut self,
        chunk: Chunk,
        usage: &Usage,
        names: Names,
    ) -> Result<Rc<Prototype>, Vec<Diagnostic>> {
        use checks::globals::{bc_settings, clashes, undefined};
        let globals = &self.vm.globals;
        let mut errors = clashes(usage, globals, &chunk.source);
        if matches!(names, Names::All | Names::OutsideFunctions) {
            errors.extend(undefined(usage, globals, names == Names::All));
        }
        let mut unread = bc_settings(usage, globals);
        errors.extend(unread.extract_if(.., |it| it.1.severity == Severity::Error).map(|it| it.1));
        if !errors.is_empty() {
            errors.sort_by_key(|it| (it.source.as_ref().map(|it| it.name.clone()), it.span.start));
            return Err(errors);
        }
        self.unread.retain(|(global, _)| !usage.is_read(*global));
        self.unread.extend(unread);
        if names != Names::OnlyListed {
            usage.written().for_each(|(global, ..)| self.vm.mark_assigned(global));
        }
        Ok(self.vm.load(Rc::new(chunk)))
    }

    /// The files that a script is the first to import, each with its index among the VM's modules.
    fn read_imports(
        &mut self,
        main: &mut Resolved,
        usage: &mut Usage,
    ) -> Result<Vec<(usize, Resolved)>, Vec<Diagnostic>> {
        if main.imports.is_empty() {
            return Ok(Vec::new());
        }
        // A file that imports the main one finds it running already.
        let mut seen =
            Vec::from_iter(self.module_index(main.ast.source.path(), Namespace::default()));
        let mut waiting = self.follow_imports(main, &mut seen, usage)?;
        let mut finished = Vec::new();
        while let Some((index, mut file)) = waiting.pop() {
            waiting.extend(self.follow_imports(&mut file, &mut seen, usage)?);
            finished.push((index, file));
        }
        Ok(finished)
    }

    /// Points each of a file's imports at its module, and reads those that are new.
    fn follow_imports(
        &mut self,
        file: &mut Resolved,
        seen: &mut Vec<usize>,
        usage: &mut Usage,
    ) -> Result<Vec<(usize, Resolved)>, Vec<Diagnostic>> {
        let (source, mut new) = (&file.ast.source, Vec::new());
        for import in &mut file.imports {
            let (path, span, namespace) =
                (source.folder().join(&import.path), import.span, import.namespace);
            let unreadable = |error: RuntimeError| {
                let help = "an import's path is relative to the file that it is in";
                vec![Diagnostic::new(span, error.fault().to_string()).help(help).within(source)]
            };
            import.module = self.module_index(&path, namespace).map_err(unreadable)?;
            if !seen.contains(&import.module) && !self.files[import.module].1 {
                seen.push(import.module);
                let ast = syntax::parse(&self.read_script(&path).map_err(unreadable)?, false)?;
                let options = Options { is_import: true, namespace, runs_later: false };
                new.push((import.module, self.resolve(ast, options, usage)?));
            }
        }
        Ok(new)
    }

    pub fn read_script(&mut self, path: &Path) -> Result<Arc<Source>, RuntimeError> {
        let text = self.vm.platform.read_file(path, limits::SCRIPT_BYTES, Limit::Script)?;
        Ok(Source::from_file(path, text))
    }

    fn module_index(&mut self, path: &Path, namespace: Namespace) -> Result<usize, RuntimeError> {
        let identity = (self.vm.platform.files()?.identify(path), namespace);
        Ok(self.files.iter().position(|(known, _)| *known == identity).unwrap_or_else(|| {
            self.files.push((identity, false));
            self.vm.modules.push(None);
            self.files.len() - 1
        }))
    }
}
