//! The `stackcalc` command. This is the only code that touches files, the terminal or the process.

mod arguments;
mod panes;
mod reference;
mod repl;
mod screen;
mod stream;
mod system;
mod tools;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use arguments::{Arguments, Command, Run, Settings};
use clap::CommandFactory;

use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::error::{Fault, RuntimeError, io_reason};
use crate::limits::{self, Limit, Stop};
use crate::notation::{self, Notation};
use crate::number::NumberError;
use crate::session::{Failure, Names, Script, Session};
use crate::source::{Source, Span};
use crate::value::read_text;

/// Why the command ends early.
enum Exit {
    Program(Failure),
    Usage(Box<Diagnostic>),
    /// The errors have been reported already.
    Status(u8),
}

impl<T: Into<Failure>> From<T> for Exit {
    fn from(failure: T) -> Self {
        Self::Program(failure.into())
    }
}

fn usage(message: impl Into<String>, help: impl Into<Option<String>>) -> Exit {
    Exit::Usage(Box::new(Diagnostic {
        help: help.into(),
        ..Diagnostic::new(Span::default(), message)
    }))
}

/// A session that is joined to this process.
struct App {
    session: Session,
    settings: Settings,
}

/// Runs the `stackcalc` command on this process's arguments. It takes over Ctrl-C.
pub fn run_command_line() -> ExitCode {
    let Arguments { command, run, settings } = Arguments::read();
    let mut app = App { session: system::session(settings), settings };
    let outcome = match command {
        Some(_) if !run.code.is_empty() || run.interactive => Err(usage(
            "`-e` and `-i` cannot come before a command",
            "put the command first".to_owned(),
        )),
        Some(command) => app.command(command),
        None => app.run(&run),
    };
    let outcome = outcome.and(app.session.vm.world.flush().map_err(Exit::from));
    app.report_warnings();
    let status = outcome.err().map_or(0, |exit| app.report(&exit));
    // The process is ending, and freeing a large heap a value at a time would only delay that.
    std::mem::forget(app);
    ExitCode::from(status)
}

fn read_script(path: &Path) -> Result<Arc<Source>, Exit> {
    let (name, text) = match path.to_string_lossy() {
        name if name == "-" => (
            stream::NAME.into(),
            read_text(system::StandardInput, limits::SCRIPT_BYTES, Limit::Script),
        ),
        name => (
            name,
            std::fs::File::open(path)
                .and_then(|file| read_text(file, limits::SCRIPT_BYTES, Limit::Script)),
        ),
    };
    text.map(|text| Source::new(&name, text)).map_err(|error| {
        let message = format!("cannot read `{name}`: {}", io_reason(&error));
        match error.kind() {
            io::ErrorKind::FileTooLarge => RuntimeError::new(message).into(),
            _ => usage(message, None),
        }
    })
}

/// Reads the script that the first of the words names. If there is none, they may be code.
fn read_named_script(words: &[PathBuf]) -> Result<Arc<Source>, Exit> {
    read_script(&words[0]).map_err(|mut exit| {
        let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        if let Exit::Usage(error) = &mut exit
            && !words[0].ends_with(".calc")
            && !Path::new(&*words[0]).exists()
        {
            let grammar = Arguments::command();
            let commands = grammar.get_subcommands().map(|command| command.get_name());
            let as_code =
                format!("to calculate, put the code after -e: stackcalc -e '{}'", words.join(" "));
            error.help = did_you_mean(&words[0], commands).or(Some(as_code));
        }
        exit
    })
}

/// Compiles a source in any notation.
fn compile(
    session: &mut Session,
    notation: Notation,
    source: &Arc<Source>,
    names: Names,
    follows_expression: bool,
) -> Result<Script, Failure> {
    if notation == Notation::Infix {
        return session.compile(source, names, follows_expression);
    }
    let (chunk, usage) =
        notation::lower_lines(source, notation, &mut session.vm.globals, &session.vm.context)
            .map_err(|errors| session.refusal(errors))?;
    Ok(Script {
        function: session.accept(chunk, &usage, names)?,
        ends_in_expression: true,
        modules: Vec::new(),
    })
}

impl App {
    fn command(&mut self, command: Command) -> Result<(), Exit> {
        match command {
            Command::Run(run) => self.run(&run),
            Command::Check { files } => match files.iter().map(|path| self.check(path)).max() {
                Some(0) | None => Ok(()),
                Some(status) => Err(Exit::Status(status)),
            },
            Command::Bytecode { program, optimized, format } => {
                self.bytecode(&program.load()?.0, optimized, format)
            }
            Command::Trace { program, calls, limit, format } => {
                self.session.vm.world.arguments = program.args.iter().cloned().collect();
                let (source, names) = program.load()?;
                self.trace(&source, names, crate::debug::trace::Options { calls, limit, format })
            }
            Command::Debug(program) => screen::debug(&program, self.settings),
            Command::Convert { to, from, expression: Some(expression) } => {
                self.convert(&Source::new("<expression>", expression), from, to)
            }
            Command::Convert { to, from, expression: None } => self.convert_lines(from, to),
            Command::Explain { method, from, integer_division, format, expression } => {
                self.explain(&expression, from, method, integer_division, format)
            }
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "stackcalc", &mut script);
                self.write(&String::from_utf8_lossy(&script))
            }
        }
    }

    fn run(&mut self, run: &Run) -> Result<(), Exit> {
        let (file, arguments) = run
            .script
            .split_first()
            .map_or((None, &[][..]), |(file, arguments)| (Some(file), arguments));
        self.session.vm.world.arguments =
            arguments.iter().map(|argument| argument.to_string_lossy().into_owned()).collect();
        let mut sources: Vec<_> = run
            .code
            .iter()
            .map(|code| (Source::new("<-e>", code), Names::OutsideFunctions))
            .collect();
        let is_terminal = || io::stdin().is_terminal();
        let reads_input = match file {
            Some(file) if !sources.is_empty() => {
                return Err(usage(
                    format!("`{}` comes after the code of -e", file.display()),
                    "put all the code in one pair of quotes; to use a script from -e, `import` it"
                        .to_owned(),
                ));
            }
            Some(file) if file.as_os_str() == "-" => true,
            Some(_) => {
                sources.push((read_named_script(&run.script)?, Names::All));
                run.interactive
            }
            None => run.interactive || sources.is_empty(),
        };
        if reads_input && is_terminal() && (run.interactive || file.is_none()) {
            return repl::run(self, &sources);
        }
        for (source, names) in &sources {
            self.run_source(source, *names, false)?;
        }
        if reads_input { self.run_stream() } else { Ok(()) }
    }

    fn compile(
        &mut self,
        source: &Arc<Source>,
        names: Names,
        follows_expression: bool,
    ) -> Result<Script, Failure> {
        let script =
            compile(&mut self.session, self.settings.notation, source, names, follows_expression)?;
        if names == Names::All {
            self.report_warnings();
        }
        Ok(script)
    }

    fn run_source(
        &mut self,
        source: &Arc<Source>,
        names: Names,
        follows_expression: bool,
    ) -> Result<(), Exit> {
        let script = self.compile(source, names, follows_expression)?;
        Ok(self.session.run(&script).map(drop)?)
    }

    /// Checks a file by itself, and gives the exit status that it deserves.
    fn check(&mut self, path: &Path) -> u8 {
        self.session = system::session(self.settings);
        let outcome =
            read_script(path).and_then(|source| Ok(self.compile(&source, Names::All, false)?));
        outcome.err().map_or(0, |exit| self.report(&exit))
    }

    fn write(&mut self, text: &str) -> Result<(), Exit> {
        Ok(self.session.vm.world.write(text)?)
    }

    fn show(&mut self, diagnostics: &[Diagnostic]) {
        let _ = self.session.vm.world.flush();
        let color = system::uses_color(self.settings.color, &io::stderr());
        // If standard error is gone too, there is nowhere left to say so.
        let _ = io::stderr().write_all(
            diagnostics
                .iter()
                .map(|diagnostic| diagnostic.render(color))
                .collect::<String>()
                .as_bytes(),
        );
    }

    fn report_warnings(&mut self) {
        let warnings = self.session.take_warnings();
        if !warnings.is_empty() {
            self.show(&warnings);
        }
    }

    /// Says what there is to say, and gives the exit status.
    fn report(&mut self, exit: &Exit) -> u8 {
        let (diagnostics, status) = match exit {
            Exit::Status(status) => return *status,
            Exit::Usage(diagnostic) => (vec![(**diagnostic).clone()], 2),
            Exit::Program(failure @ Failure::Run(error)) => match error.fault() {
                Fault::Exit(status) => {
                    return self
                        .session
                        .vm
                        .world
                        .flush()
                        .map_or_else(|error| self.report(&error.into()), |()| *status);
                }
                Fault::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return 0,
                Fault::Number(NumberError::Stop(Stop::Interrupted)) => (failure.diagnostics(), 130),
                _ => (failure.diagnostics(), 1),
            },
            Exit::Program(failure) => (failure.diagnostics(), 1),
        };
        self.show(&diagnostics);
        status
    }
}
