//! From a source to code that is ready to run: read (which parses and resolves), check, compile and load.

use std::rc::Rc;
use std::sync::Arc;

use super::reading::Program;
use super::{Failure, Names, Script, Session};
use crate::assembly;
use crate::base::{Diagnostic, Limit, Severity, Source, limits};
use crate::bytecode::{Chunk, Globals};
use crate::checks::{self, Findings};
use crate::compiler::{self, Part};
use crate::number::Context;
use crate::resolver::{Resolved, Usage};
use crate::value::{Prototype, RuntimeError};

impl Session {
    /// Compiles a source and all that it imports.
    pub fn compile(
        &mut self,
        source: &Arc<Source>,
        names: Names,
        follows_expression: bool,
    ) -> Result<Script, Failure> {
        if source.is_assembly() {
            return self.assemble(source, names);
        }
        Ok(self.compile_with_tree(source, names, follows_expression)?.0)
    }

    /// Makes the code of a source that is assembly.
    pub fn assemble(&mut self, source: &Arc<Source>, names: Names) -> Result<Script, Failure> {
        Limit::Script.check(source.text.len(), limits::SCRIPT_BYTES).map_err(RuntimeError::from)?;
        let script = assembly::read(source).and_then(|text| {
            let Program { main, imported, mut usage } =
                self.read(&text.declarations(), names, false)?;
            let units = self.names();
            let chunk = assembly::build(
                &text,
                &main.imports,
                (&mut self.vm.globals, &mut usage),
                &units,
                &self.vm.context,
            )?;
            let modules = self.compile_imports(imported, &usage)?;
            Ok(Script {
                prototype: self.accept(chunk, &usage, names)?,
                ends_in_expression: false,
                remarks: Vec::new(),
                modules,
            })
        });
        script.map_err(|errors| self.refusal(errors))
    }

    fn compile_imports(
        &mut self,
        files: Vec<(usize, Resolved)>,
        usage: &Usage,
    ) -> Result<Vec<(usize, Rc<Prototype>)>, Vec<Diagnostic>> {
        let load = |(index, file)| {
            checks::check(&file, usage, &self.vm.globals)?;
            Ok((
                index,
                self.vm.load(Rc::new(compiler::compile(&file, Part::Whole, &self.vm.context)?)),
            ))
        };
        files.into_iter().map(load).collect()
    }

    pub(super) fn compile_with_tree(
        &mut self,
        source: &Arc<Source>,
        names: Names,
        follows_expression: bool,
    ) -> Result<(Script, Resolved), Failure> {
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
    ) -> Result<(Script, Resolved), Vec<Diagnostic>> {
        let Program { main, imported, usage } = self.read(source, names, follows_expression)?;
        let last = main.ast.statements.last();
        let ends_in_expression = last.is_some_and(|&it| main.has_result(it));
        let Findings { remarks, notations } = checks::check(&main, &usage, &self.vm.globals)?;
        let chunk = compiler::compile(&main, Part::Whole, &self.vm.context)?;
        let modules = self.compile_imports(imported, &usage)?;
        let prototype = self.accept(chunk, &usage, names)?;
        // Accepting has wiped the notations of all that this code assigns.
        if names != Names::OnlyListed {
            self.vm.globals.notations.extend(notations);
        }
        Ok((Script { prototype, ends_in_expression, remarks, modules }, main))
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
}
