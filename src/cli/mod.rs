//! The `stackcalc` command. This is the only code that touches files, the terminal or the process.

mod arguments;
mod classroom;
mod each;
mod editor;
mod files;
mod history;
mod manual;
mod note;
mod panes;
mod prompt;
mod screen;
mod scripts;
mod server;
mod signals;
mod stream;
mod system;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use arguments::{Arguments, Command, ListingFormat, Program, Run, Settings, Stage};
use clap::CommandFactory;

use crate::base::{Diagnostic, Limit, Source, Span, Stop, did_you_mean, limits};
use crate::learn::calculator::{Calculator, Detail, write_trace};
use crate::learn::notation::Notation;
use crate::session::{Failure, Names};
use crate::value::platform::read_text;
use crate::value::{Fault, RuntimeError, io_reason};

const INTERRUPTED: u8 = 130;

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
    calc: Calculator,
    settings: Settings,
    /// Whether `--keep-going` has passed over an error.
    has_failed: bool,
}

/// Runs the `stackcalc` command on this process's arguments. It takes over Ctrl-C.
pub fn run_command_line() -> ExitCode {
    signals::listen();
    let Arguments { command, run, settings } = match Arguments::read() {
        Ok(arguments) => arguments,
        Err(message) => {
            return ExitCode::from(match message.print().and_then(|()| io::stdout().flush()) {
                Ok(()) => message.exit_code() as u8,
                Err(error) => App::new(Settings::default())
                    .report(&RuntimeError::from(Fault::Output(error)).into()),
            });
        }
    };
    let mut app = App::new(settings);
    let outcome = match command {
        Some(_)
            if !run.code.is_empty()
                || run.each.is_some()
                || run.interactive
                || run.init
                || run.keep_going
                || run.display.is_some() =>
        {
            Err(usage(
                "`-e`, `-i` and the other options for running cannot come before a command",
                "put the command first".to_owned(),
            ))
        }
        Some(command) => app.command(command),
        None => app.run(&run),
    };
    let outcome = outcome.and(app.calc.session.platform().flush().map_err(Exit::from));
    app.calc.report_warnings();
    let status = outcome.err().map_or(u8::from(app.has_failed), |exit| app.report(&exit));
    if status == INTERRUPTED && signals::is_interrupted() {
        signals::die_of_interrupt();
    }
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
    text.map(|text| {
        Source::from_file(if name == stream::NAME { Path::new(stream::NAME) } else { path }, text)
    })
    .map_err(|error| {
        let message = format!("cannot read `{name}`: {}", io_reason(&error));
        match error.kind() {
            io::ErrorKind::FileTooLarge => RuntimeError::new(message).into(),
            _ => usage(message, None),
        }
    })
}

/// Reads a file that may be written back, or standard input for `-`.
fn read_saved(path: &Path) -> Result<files::Saved, Exit> {
    let saved = match path == "-" {
        true => files::Saved::read(system::StandardInput),
        false => std::fs::File::open(path).and_then(files::Saved::read),
    };
    saved.map_err(|error| {
        usage(format!("cannot read `{}`: {}", path.display(), io_reason(&error)), None)
    })
}

/// Replaces a file whole or not at all, unless it would be the same.
fn write_back(path: &Path, saved: &files::Saved, text: &str) -> Result<(), Exit> {
    let written =
        if text == saved.text { Ok(()) } else { files::replace(path, &saved.encode(text)) };
    written.map_err(|error| {
        usage(format!("cannot write `{}`: {}", path.display(), io_reason(&error)), None)
    })
}

/// Reads the script that the first of the words names. If there is none, they may be code.
fn read_named_script(words: &[OsString]) -> Result<Arc<Source>, Exit> {
    read_script(Path::new(&words[0])).map_err(|mut exit| {
        let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        if let Exit::Usage(error) = &mut exit
            && !names_a_script(&words[0])
            && !Path::new(&*words[0]).exists()
        {
            let grammar = Arguments::command();
            let commands = grammar.get_subcommands().map(|command| command.get_name());
            let as_code = format!("if this is code, put it after -e: -e '{}'", words.join(" "));
            let meant = match &*words[0] {
                "step" | "stepper" => Some("debug"),
                "lex" => Some("tokens"),
                "parse" | "ast" => Some("tree"),
                "postfix" | "prefix" | "infix" => Some("convert"),
                "dis" | "disassemble" | "compile" => Some("bytecode"),
                "grade" => Some("mark"),
                "quiz" => Some("practice"),
                _ => None,
            };
            error.help = (meant.map(|command| format!("did you mean `{command}`?")))
                .or_else(|| did_you_mean(&words[0], commands))
                .or(Some(as_code));
        }
        exit
    })
}

fn names_a_script(word: &str) -> bool {
    word.ends_with(".calc") || word.ends_with(".stack")
}

/// Whether the first word on a command line starts a calculation, and does not name a script.
fn is_code(word: &OsString) -> bool {
    let text = word.to_string_lossy();
    (text.starts_with(|it: char| it.is_ascii_digit())
        || text.contains(['(', ')', '[', ']', '{', '}']))
        && !names_a_script(&text)
        && !Path::new(word).is_file()
}

impl Program {
    fn load(&self) -> Result<(Arc<Source>, Names), Exit> {
        match &self.file {
            Some(path)
                if let Some(word) = path.to_str()
                    && (is_code(&word.into())
                        || (word.contains(['+', '*', '^', '='])
                            && !names_a_script(word)
                            && !path.exists())) =>
            {
                let code = [&[word.to_owned()], &self.args[..]].concat().join(" ");
                Ok((Source::new("<-e>", code), Names::OutsideFunctions))
            }
            Some(path) => Ok((read_named_script(&[path.into()])?, Names::All)),
            None => Ok((Source::new("<-e>", self.code.join("\n\n")), Names::OutsideFunctions)),
        }
    }
}

impl App {
    fn new(settings: Settings) -> Self {
        Self {
            calc: Calculator {
                session: system::session(settings),
                notation: settings.notation,
                language: settings.lang,
            },
            settings,
            has_failed: false,
        }
    }

    fn command(&mut self, command: Command) -> Result<(), Exit> {
        match command {
            Command::Run(run) => self.run(&run),
            Command::Check { files } => match files.iter().map(|path| self.check(path)).max() {
                Some(0) | None => Ok(()),
                Some(status) => Err(Exit::Status(status)),
            },
            Command::Tokens(Stage { program, format }) => {
                Ok(self.calc.tokens(&program.load()?.0, format)?)
            }
            Command::Tree(Stage { program, format }) => {
                Ok(self.calc.tree(&program.load()?.0, format)?)
            }
            Command::Note(arguments) => self.note(&arguments),
            Command::Mark(arguments) => self.mark(arguments),
            Command::Worksheet { problems, key, format } => self.worksheet(&problems, key, format),
            Command::Practice(problems) => self.practice(&problems),
            Command::Rpn { words } => self.rpn(&words),
            Command::Bytecode {
                program,
                optimized: false,
                slots: false,
                format: ListingFormat(None),
            } => Ok(self.calc.assembly(&program.load()?.0)?),
            Command::Bytecode { format: ListingFormat(None), .. } => {
                Err(usage("assembly has no `--optimized` or `--slots` form", None))
            }
            Command::Bytecode {
                program,
                optimized,
                slots,
                format: ListingFormat(Some(format)),
            } => {
                let detail = if slots {
                    Detail::Slots
                } else if optimized {
                    Detail::Optimized
                } else {
                    Detail::Plain
                };
                Ok(self.calc.bytecode(&program.load()?.0, detail, format)?)
            }
            Command::Trace { program, calls, limit, format } => {
                self.calc.session.set_arguments(program.args.iter().cloned());
                let (source, names) = program.load()?;
                let script = self.calc.compile(&source, names, false)?;
                Ok(write_trace(&mut self.calc.session, &script, calls, limit, format)?)
            }
            Command::Debug(program) => screen::debug(&program, self.settings),
            Command::Convert { to, from, expression: Some(expression) } => Ok(self.calc.convert(
                &Source::new(
                    "<expression>",
                    crate::learn::notation::without_sentinels(&expression),
                ),
                from,
                to,
            )?),
            Command::Convert { to, from, expression: None } => self.convert_lines(from, to),
            Command::Explain { method, from, integer_division, format, expression } => {
                Ok(self.calc.explain(&expression, from, method, integer_division, format)?)
            }
            Command::Test { paths } => self.test(&paths),
            Command::Fmt { paths, check } => self.format(&paths, check),
            Command::Lsp { .. } => match server::serve() {
                Ok(true) => Ok(()),
                Ok(false) => Err(Exit::Status(1)),
                Err(error) => {
                    Err(usage(format!("the editor has gone: {}", io_reason(&error)), None))
                }
            },
            Command::Help { topic } => Ok(self.calc.write(&manual::help(topic.as_deref())?)?),
            Command::Man => {
                let page =
                    manual::man_page().map_err(|it| RuntimeError::from(Fault::Output(it)))?;
                Ok(self.calc.write(&page)?)
            }
            Command::Completions { shell } => Ok(self.calc.write(&manual::completions(shell))?),
        }
    }

    fn run(&mut self, run: &Run) -> Result<(), Exit> {
        let texts = |words: &[OsString]| {
            let text = |word: &OsString| {
                word.to_str().map(String::from).ok_or_else(|| {
                    let message = format!("the argument `{}` is not UTF-8 text", word.display());
                    usage(message, "rename the file, or pass it with `<` or `>`".to_owned())
                })
            };
            words.iter().map(text).collect::<Result<Vec<_>, _>>()
        };
        let mut code = run.code.clone();
        let has_code = !code.is_empty() || run.each.is_some();
        let (file, arguments) = match &run.script[..] {
            words if has_code && run.follows_dashes => (None, words),
            words @ [first, ..] if !has_code && is_code(first) => {
                code.push(texts(words)?.join(" "));
                (None, &[][..])
            }
            [file, arguments @ ..] => (Some(file), arguments),
            [] => (None, &[][..]),
        };
        let arguments = texts(arguments)?;
        self.calc.session.set_arguments(arguments.iter().cloned());
        let mut sources: Vec<_> =
            code.iter().map(|code| (Source::new("<-e>", code), Names::OutsideFunctions)).collect();
        let mut setup = Vec::new();
        if let Some(format) = &run.display {
            // As code, it also reaches the REPL's new session, and `:save`.
            setup.push((
                Source::new("<--display>", format!("display(\"{}\")", format.text)),
                Names::All,
            ));
        }
        let is_terminal = || io::stdin().is_terminal();
        let reads_input = match file {
            Some(file) if has_code => {
                return Err(usage(
                    format!("`{}` comes after the code of -e", file.display()),
                    "put all the code in one pair of quotes, and `--` before `args`; to use a \
                     script from -e, `import` it"
                        .to_owned(),
                ));
            }
            Some(file) if file == "-" => true,
            Some(_) => {
                sources.push((read_named_script(&run.script)?, Names::All));
                run.interactive
            }
            None => run.interactive || (sources.is_empty() && !has_code),
        };
        if reads_input && is_terminal() && (run.interactive || file.is_none()) {
            return prompt::run(self, &[setup, sources].concat(), arguments);
        }
        if let Some(path) = run.init.then(prompt::init_script).flatten() {
            setup.insert(0, (read_script(&path)?, Names::OutsideFunctions));
        }
        // These are infix, whatever the notation is.
        for (source, names) in setup {
            let script = self.calc.session.compile(&source, names, false)?;
            self.calc.session.run(&script)?;
        }
        let (before, after) =
            sources.split_at(if run.each.is_some() { run.before_each } else { 0 });
        before.iter().try_for_each(|(source, names)| self.run_source(source, *names, false))?;
        if let Some(code) = &run.each {
            self.run_each(
                &Source::new("<--each>", code),
                run.separator.as_deref(),
                run.keep_going,
            )?;
        }
        after.iter().try_for_each(|(source, names)| self.run_source(source, *names, false))?;
        match (reads_input, self.settings.notation) {
            // A jump may go anywhere, so assembly is read to its end first.
            (true, Notation::Stack) => {
                self.run_source(&read_script(Path::new("-"))?, Names::All, false)
            }
            (true, _) => self.run_stream(run.keep_going),
            (false, _) => Ok(()),
        }
    }

    /// Prints a new text for a file, in the encoding that the file was saved in.
    fn print_as(&mut self, saved: &files::Saved, text: &str) -> Result<(), Exit> {
        let written = self.calc.session.platform().output.write_all(&saved.encode(text));
        Ok(written.map_err(|error| RuntimeError::from(Fault::Output(error)))?)
    }

    /// Reports an error and carries on, if that is wanted and the error is only one line's.
    fn survive(&mut self, exit: Exit, keeps_going: bool) -> Result<(), Exit> {
        let is_final = matches!(&exit, Exit::Program(Failure::Run(error))
            if matches!(error.fault(), Fault::Stop(_) | Fault::Output(_) | Fault::Exit(_)));
        if !keeps_going || is_final {
            return Err(exit);
        }
        self.report(&exit);
        self.has_failed = true;
        Ok(())
    }

    fn run_source(
        &mut self,
        source: &Arc<Source>,
        names: Names,
        follows_expression: bool,
    ) -> Result<(), Exit> {
        let script = self.calc.compile(source, names, follows_expression)?;
        Ok(self.calc.session.run(&script).map(drop)?)
    }

    /// Checks a file by itself, and gives the exit status that it deserves.
    fn check(&mut self, path: &Path) -> u8 {
        self.calc.session = system::session(self.settings);
        let outcome = read_script(path)
            .and_then(|source| Ok(self.calc.compile(&source, Names::All, false)?));
        outcome.err().map_or(0, |exit| self.report(&exit))
    }

    /// Says what there is to say, and gives the exit status.
    fn report(&mut self, exit: &Exit) -> u8 {
        let (diagnostics, status) = match exit {
            Exit::Status(status) => return *status,
            Exit::Usage(diagnostic) => (vec![(**diagnostic).clone()], 2),
            Exit::Program(failure @ Failure::Run(error)) => match error.fault() {
                Fault::Exit(status) => {
                    return self
                        .calc
                        .session
                        .platform()
                        .flush()
                        .map_or_else(|error| self.report(&error.into()), |()| *status);
                }
                Fault::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return 0,
                Fault::Stop(Stop::Interrupted) => (failure.diagnostics(), INTERRUPTED),
                _ => (failure.diagnostics(), 1),
            },
            Exit::Program(failure) => (failure.diagnostics(), 1),
        };
        diagnostics.iter().for_each(|diagnostic| self.calc.session.platform().report(diagnostic));
        status
    }
}

fn is_dumb_terminal() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}
