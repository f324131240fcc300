//! The REPL.

mod commands;
mod describe;
mod editor;
mod highlight;
mod history;
mod transcript;

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use editor::{Editor, EditorInput};
use etcetera::BaseStrategy;
use history::History;
use rustyline::error::ReadlineError;
use transcript::Transcript;

use super::{App, Exit, read_script, system, usage};
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::error::{Fault, RuntimeError};
use crate::notation::{self, Notation};
use crate::operator::{is_space, plain_spelling};
use crate::session::{Failure, Names, Script, Session};
use crate::source::{Source, Span};
use crate::value::{Echo, Value};

struct Repl<'a> {
    app: &'a mut App,
    editor: Rc<RefCell<Editor>>,
    transcript: Transcript,
    /// The RPN calculator's stack, bottom first.
    stack: Vec<Value>,
}

/// Runs `scripts`, and then what is typed.
pub(super) fn run(app: &mut App, scripts: &[(Arc<Source>, Names)]) -> Result<(), Exit> {
    let broken = |error: ReadlineError| usage(format!("cannot use the terminal: {error}"), None);
    let editor = Rc::new(RefCell::new(
        editor::new(system::uses_color(app.settings.color, &io::stdout())).map_err(broken)?,
    ));
    let mut repl = Repl { app, editor, transcript: Transcript::default(), stack: Vec::new() };
    repl.app.write(concat!(
        "stackcalc ",
        env!("CARGO_PKG_VERSION"),
        ". Type :help for help, and Ctrl-D to leave.\n"
    ))?;
    let history = History::open(&mut repl.editor.borrow_mut());
    let mut history = history.map_err(|problem| repl.warn(problem)).ok();
    repl.attempt(Repl::begin)?;
    for (source, _) in scripts {
        repl.attempt(|repl| repl.run_and_record(source))?;
    }
    loop {
        let line = editor::read_entry(
            &mut repl.editor.borrow_mut(),
            &repl.app.session.vm,
            repl.app.settings.notation,
        );
        match line {
            Ok(line) if line.trim().is_empty() => {}
            Ok(line) => {
                let _ = repl.editor.borrow_mut().add_history_entry(&line);
                let problem = history
                    .as_ref()
                    .and_then(|history| history.append(&mut repl.editor.borrow_mut()).err());
                if let Some(problem) = problem {
                    repl.warn(problem);
                    history = None;
                }
                repl.attempt(|repl| repl.entry(line.trim()))?;
            }
            Err(ReadlineError::Interrupted) => {}
            Err(ReadlineError::Eof) => return Ok(()),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                repl.warn("that was not UTF-8 text".to_owned())
            }
            Err(error) => return Err(broken(error)),
        }
    }
}

fn starts_with_spaced_sign(text: &str) -> bool {
    text.strip_prefix(|first| "+-".contains(plain_spelling(first)))
        .is_some_and(|rest| rest.starts_with(is_space))
}

impl Repl<'_> {
    /// Reports any error but those that end the REPL.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Exit>) -> Result<(), Exit> {
        self.app.session.set_budget(&system::INTERRUPT, self.app.settings.max_steps);
        let outcome = work(self);
        if system::MID_LINE.load(SeqCst) || system::is_interrupted() {
            self.app.write("\n")?;
        }
        self.app.session.vm.world.flush()?;
        match outcome {
            Err(Exit::Program(Failure::Run(error)))
                if matches!(error.fault(), Fault::Exit(_) | Fault::Output(_)) =>
            {
                return Err(error.into());
            }
            Err(exit @ Exit::Status(_)) => return Err(exit),
            Err(exit) => _ = self.app.report(&exit),
            Ok(()) => self.app.report_warnings(),
        }
        system::INTERRUPT.store(false, SeqCst);
        Ok(())
    }

    fn warn(&mut self, message: String) {
        self.app.show(&[Diagnostic::new(Span::default(), message).warning()]);
    }

    /// Readies a new session, and runs the user's init.calc.
    fn begin(&mut self) -> Result<(), Exit> {
        let world = &mut self.app.session.vm.world;
        world.input = Some(Box::new(EditorInput(Rc::clone(&self.editor))));
        world.echo = Echo::Describe(describe::describe);
        (self.transcript, self.stack) = (Transcript::default(), Vec::new());
        let init = etcetera::choose_base_strategy()
            .ok()
            .map(|folders| folders.config_dir().join("stackcalc/init.calc"));
        if let Some(path) = init.filter(|path| path.exists()) {
            let script =
                self.app.session.compile(&read_script(&path)?, Names::OutsideFunctions, false)?;
            self.app.session.run(&script)?;
        }
        if let Some(digits) = self.app.settings.precision {
            self.app.session.vm.context.chosen_precision.set(Some(digits));
            self.transcript.add_line(format!("precision({digits})"));
        }
        Ok(())
    }

    fn entry(&mut self, text: &str) -> Result<(), Exit> {
        let topic = text
            .strip_prefix("help ")
            .filter(|it| it.chars().all(|it| it.is_alphanumeric() || it == '_'));
        let word = if topic.is_some() { "help" } else { text };
        let is_bare_command =
            matches!(word, "help" | "quit" | "exit") && self.app.session.vm.global(word).is_none();
        if let Some(command) = text.strip_prefix(':').or(is_bare_command.then_some(text)) {
            return self.command(command);
        }
        let source = |text: String| Source::new("<repl>", text);
        match self.app.settings.notation {
            Notation::Postfix => {
                text.lines().try_for_each(|line| self.calculate_on_stack(&source(line.to_owned())))
            }
            Notation::Infix if text.starts_with(|first| "*/^%".contains(plain_spelling(first))) => {
                self.run_and_record(&source(format!("ans {text}")))
            }
            Notation::Infix
                if starts_with_spaced_sign(text) && self.app.session.vm.global("ans").is_some() =>
            {
                let line = abbreviate(text, 40);
                Err(usage(
                    "this is ambiguous: it could continue from `ans`, or be a signed number",
                    format!("write `ans {line}`; for a sign, leave out the space after it"),
                ))
            }
            _ => self.run_and_record(&source(text.to_owned())),
        }
    }

    fn run_and_record(&mut self, source: &Arc<Source>) -> Result<(), Exit> {
        let script = self.app.compile(source, Names::OutsideFunctions, false)?;
        self.record(&script, self.app.settings.notation, |session| session.run(&script).map(drop))
    }

    /// Runs a script by way of `run`, and notes it for `:save`.
    fn record(
        &mut self,
        script: &Script,
        notation: Notation,
        run: impl FnOnce(&mut Session) -> Result<(), RuntimeError>,
    ) -> Result<(), Exit> {
        let chunk = &script.function.chunk;
        let session = &mut self.app.session;
        let before = transcript::glance(&session.vm);
        let outcome = run(session);
        match outcome {
            Ok(()) => self.transcript.add(chunk, notation, &session.vm),
            Err(_) if transcript::glance(&session.vm) != before => {
                self.transcript.add_failure(&chunk.source.text)
            }
            Err(_) => {}
        }
        Ok(outcome?)
    }

    /// One line of the RPN calculator. An error leaves the stack as it was.
    fn calculate_on_stack(&mut self, source: &Arc<Source>) -> Result<(), Exit> {
        let session = &mut self.app.session;
        let (chunk, usage) = notation::lower_on_stack(
            source,
            self.stack.len(),
            &mut session.vm.globals,
            &session.vm.context,
        )
        .map_err(|error| error.within(source))?;
        let function = session.accept(chunk, &usage, Names::All)?;
        self.stack =
            session.vm.run(&function, &self.stack)?.to_vec(&session.vm.context.unlimited())?;
        if let Some(top) = self.stack.last() {
            session.vm.set_global("ans", top.clone());
        }
        self.transcript.add(&function.chunk, Notation::Postfix, &session.vm);
        let mut rows =
            if self.stack.is_empty() { "the stack is empty\n".to_owned() } else { String::new() };
        for (level, value) in (1..=self.stack.len()).rev().zip(&self.stack) {
            rows += &format!("{level}: {}\n", describe::in_one_line(value, &session.vm.context)?);
        }
        self.app.write(&rows)?;
        Ok(self.app.session.vm.report_notes(source, Span::new(0..source.text.len()))?)
    }
}
