//! From a source to resolved trees: its own, and those of the files that it imports.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Names, Session};
use crate::base::{Diagnostic, Limit, Source, limits};
use crate::bytecode::Namespace;
use crate::resolver::{self, Options, Resolved, Usage};
use crate::syntax::{self, Ast, Declaration};
use crate::value::{Platform, RuntimeError};
use crate::vm::Vm;

type Result<T> = std::result::Result<T, Vec<Diagnostic>>;

pub(crate) struct Program {
    pub main: Resolved,
    /// The files that it is the first to import, each with its index among the VM's modules.
    pub imported: Vec<(usize, Resolved)>,
    pub usage: Usage,
}

/// What is kept from one reading of a program to the next.
#[derive(Default)]
struct Files {
    texts: HashMap<PathBuf, Arc<Source>>,
    /// For each source, where a name that was guessed to be a unit is a variable.
    variables: HashMap<*const Source, HashSet<u32>>,
}

impl Session {
    /// Reads a program again for as long as the parser's guesses turn out wrong; see `syntax::unit`.
    pub(super) fn read(
        &mut self,
        source: &Arc<Source>,
        names: Names,
        follows_expression: bool,
    ) -> Result<Program> {
        let mut files = Files::default();
        self.declare_units(source, &mut files);
        loop {
            let mut usage = Usage::default();
            let options = Options { runs_later: names == Names::None, ..Options::default() };
            let ast = self.parse_in(source, follows_expression, &files)?;
            let mut main = self.resolve(ast, options, &mut usage)?;
            let mut imported = self.read_imports(&mut main, &mut usage, &files)?;
            let mut is_settled = true;
            for file in imported.iter().map(|it| &it.1).chain([&main]) {
                let wrong =
                    file.wrong_guesses(&usage, &self.vm.globals, names == Names::OutsideFunctions);
                for place in wrong {
                    is_settled &= !files
                        .variables
                        .entry(Arc::as_ptr(&file.ast.source))
                        .or_default()
                        .insert(place);
                }
            }
            if is_settled {
                let (globals, names) = (&self.vm.globals, ["print", "write", "eprint", "assert"]);
                for file in imported.iter_mut().map(|it| &mut it.1).chain([&mut main]) {
                    let printers =
                        names.iter().filter_map(|it| globals.find_in(file.options.namespace, it));
                    file.printers.extend(
                        printers
                            .filter(|&it| !options.runs_later && !usage.is_assigned(it, globals)),
                    );
                }
                return Ok(Program { main, imported, usage });
            }
        }
    }

    pub fn parse(&mut self, source: &Arc<Source>) -> Result<Ast> {
        Ok(self.survey(source)?.main.ast)
    }

    /// Reads a program that will not be run. An import that cannot be read is no error here.
    pub fn survey(&mut self, source: &Arc<Source>) -> Result<Program> {
        let aliases = self.vm.globals.aliases.clone();
        let mut program = self.read(source, Names::OnlyListed, false);
        if program.is_err() {
            let files = self.vm.platform.files.replace(Box::new(Empty));
            program = self.read(source, Names::OnlyListed, false);
            self.vm.platform.files = files;
        }
        self.vm.globals.aliases = aliases;
        program
    }

    pub(super) fn names(&self) -> syntax::Names {
        syntax::Names { units: Rc::clone(&self.units), ..Default::default() }
    }

    /// The unit that a whole text is.
    pub fn unit(&self, text: &str) -> Option<crate::units::Unit> {
        syntax::unit::read(text, &self.names())
    }

    /// For finding where the statements of a stream end.
    pub fn layout(&self, follows_expression: bool) -> syntax::Layout {
        syntax::Layout::new(follows_expression, self.names())
    }

    fn declare_units(&mut self, main: &Arc<Source>, files: &mut Files) {
        let (mut waiting, mut seen) = (vec![Arc::clone(main)], HashSet::default());
        while let Some(source) = waiting.pop() {
            for declaration in syntax::declarations(&source.text) {
                match declaration {
                    Declaration::Unit(name) => self.units.declare(name),
                    // What cannot be read is reported when its import is followed.
                    Declaration::Import(path) => {
                        let path = source.folder().join(path);
                        let identity = identify(&mut self.vm.platform, &path);
                        if seen.insert(identity.clone())
                            && let Ok(file) = self.read_script(&path)
                        {
                            files.texts.insert(identity, Arc::clone(&file));
                            waiting.push(file);
                        }
                    }
                }
            }
        }
    }

    fn parse_in(
        &self,
        source: &Arc<Source>,
        follows_expression: bool,
        files: &Files,
    ) -> Result<Ast> {
        let variables = files.variables.get(&Arc::as_ptr(source)).cloned().unwrap_or_default();
        syntax::parse(
            source,
            follows_expression,
            syntax::Names { units: Rc::clone(&self.units), variables },
        )
    }

    fn resolve(&mut self, ast: Ast, options: Options, usage: &mut Usage) -> Result<Resolved> {
        let Vm { globals, platform, .. } = &mut self.vm;

        resolver::resolve(ast, options, globals, usage, &mut |path| identify(platform, path))
            .map_err(|error| vec![error])
    }

    /// The files that a script is the first to import, each with its index among the VM's modules.
    fn read_imports(
        &mut self,
        main: &mut Resolved,
        usage: &mut Usage,
        files: &Files,
    ) -> Result<Vec<(usize, Resolved)>> {
        if main.imports.is_empty() {
            return Ok(Vec::new());
        }
        // A file that imports the main one finds it running already.
        let mut seen =
            Vec::from_iter(self.module_index(main.ast.source.path(), Namespace::default()));
        let mut waiting = self.follow_imports(main, &mut seen, usage, files)?;
        let mut finished = Vec::new();
        while let Some((index, mut file)) = waiting.pop() {
            waiting.extend(self.follow_imports(&mut file, &mut seen, usage, files)?);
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
        files: &Files,
    ) -> Result<Vec<(usize, Resolved)>> {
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
                let text = files.texts.get(&self.files[import.module].0.0).cloned();
                let text = text.map_or_else(|| self.read_script(&path), Ok).map_err(unreadable)?;
                let ast = self.parse_in(&text, false, files)?;
                let options = Options { is_import: true, namespace, runs_later: false };
                new.push((import.module, self.resolve(ast, options, usage)?));
            }
        }
        Ok(new)
    }

    pub fn read_script(&mut self, path: &Path) -> std::result::Result<Arc<Source>, RuntimeError> {
        let text = self.vm.platform.read_file(path, limits::SCRIPT_BYTES, Limit::Script)?;
        Ok(Source::from_file(path, text))
    }

    fn module_index(
        &mut self,
        path: &Path,
        namespace: Namespace,
    ) -> std::result::Result<usize, RuntimeError> {
        let identity = (self.vm.platform.files()?.identify(path), namespace);
        Ok(self.files.iter().position(|(known, _)| *known == identity).unwrap_or_else(|| {
            self.files.push((identity, false));
            self.vm.modules.push(None);
            self.files.len() - 1
        }))
    }
}

/// Where there are no files, following the import says so.
fn identify(platform: &mut Platform, path: &Path) -> PathBuf {
    platform.files().map_or(path.into(), |it| it.identify(path))
}

/// Files that all exist, and hold nothing.
struct Empty;

impl crate::value::Files for Empty {
    fn open(&mut self, _: &Path) -> std::io::Result<Box<dyn std::io::Read>> {
        Ok(Box::new(std::io::empty()))
    }
}
