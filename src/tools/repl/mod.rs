//! What the REPL does with an entry. Reading the keys is a front end's job.

mod assist;
mod commands;
mod describe;
pub(crate) mod reference;
mod transcript;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use assist::{Completion, Shade, complete, shades};
use transcript::Transcript;

use super::rpn::Rpn;
use crate::base::{Diagnostic, Source, Span, abbreviate, is_space, plain_spelling, printable};
use crate::checks::Remark;
use crate::learn::calculator::{Calculator, Outcome};
use crate::learn::notation::Notation;
use crate::session::{Failure, Names, Script, Session};
use crate::value::{RuntimeError, Value};
use crate::vm::Echo;

/// What the REPL needs from the program that it runs in.
pub(crate) trait Home {
    fn new_session(&self) -> Session;
    /// The user's `init.calc`, if there is one.
    fn init_script(&self) -> Option<PathBuf>;
    /// The precision that was asked for at the start, which overrides `init.calc`.
    fn precision(&self) -> Option<u32>;
    /// What a path that was typed stands for.
    fn locate(&self, typed: &str) -> PathBuf;
    /// Replaces a file whole or not at all, and says where any other contents have gone.
    fn save(&self, path: &Path, text: &str) -> io::Result<Option<PathBuf>>;
}

pub(crate) struct Repl {
    pub calc: Calculator,
    home: Box<dyn Home>,
    transcript: Transcript,
    rpn: Rpn,
    /// What its stack held before each of the last lines, for `undo`.
    earlier_stacks: Vec<Vec<Value>>,
    /// What is to be shown after the error of the last entry.
    afterword: String,
    /// The remarks that are made only once, and have been.
    remarked: Vec<String>,
}

const UNDOS: usize = 100;

fn refusal(message: impl Into<String>, help: impl Into<Option<String>>) -> Failure {
    Diagnostic { help: help.into(), ..Diagnostic::new(Span::default(), message) }.into()
}

fn starts_with_spaced_sign(text: &str) -> bool {
    text.strip_prefix(|first| "+-".contains(plain_spelling(first)))
        .is_some_and(|rest| rest.starts_with(is_space))
}

impl Repl {
    /// Call [`Self::begin`] before the first entry.
    pub fn new(calc: Calculator, home: Box<dyn Home>) -> Self {
        Self {
            calc,
            home,
            transcript: Transcript::default(),
            rpn: Rpn::default(),
            earlier_stacks: Vec::new(),
            afterword: String::new(),
            remarked: Vec::new(),
        }
    }

    /// Readies a new session, and runs the user's init.calc.
    pub fn begin(&mut self) -> Outcome {
        self.calc.session.set_echo(Echo::Describe(describe::describe));
        (self.transcript, self.rpn) = Default::default();
        self.earlier_stacks.clear();
        if let Some(path) = self.home.init_script() {
            let script = self.compile_file(&path)?;
            self.calc.session.run(&script)?;
        }
        if let Some(digits) = self.home.precision() {
            self.calc.session.context().chosen_precision.set(Some(digits));
            self.transcript.add_line(format!("precision({digits})"));
        }
        Ok(())
    }

    /// A script is infix, whatever the notation is now.
    fn compile_file(&mut self, path: &Path) -> Result<Script, Failure> {
        let source = self.calc.session.read_script(path)?;
        self.calc.session.compile(&source, Names::OutsideFunctions, false)
    }

    pub fn warn(&mut self, message: String) {
        self.calc.session.platform().report(&Diagnostic::new(Span::default(), message).warning());
    }

    /// `:quit` fails as `exit()` does.
    pub fn enter(&mut self, text: &str) -> Outcome {
        let session = &self.calc.session;
        let topic = text
            .strip_prefix("help ")
            .filter(|it| it.chars().all(|it| it.is_alphanumeric() || it == '_'));
        let word = if topic.is_some() { "help" } else { text };
        let is_bare_command =
            matches!(word, "help" | "quit" | "exit") && session.global(word).is_none();
        // In postfix, `: square dup * ;` defines a word.
        let command = text
            .strip_prefix(':')
            .filter(|it| self.calc.notation != Notation::Postfix || !it.starts_with(' '));
        if let Some(command) = command.or(is_bare_command.then_some(text)) {
            return self.command(command);
        }
        let source = |text: String| Source::new("<repl>", text);
        match self.calc.notation {
            Notation::Postfix => {
                text.lines().try_for_each(|line| self.calculate_on_stack(&source(line.to_owned())))
            }
            Notation::Infix if text.starts_with(|first| "*/^%".contains(plain_spelling(first))) => {
                self.run(&source(format!("ans {text}")))
            }
            Notation::Infix if starts_with_spaced_sign(text) && session.global("ans").is_some() => {
                let line = abbreviate(text, 40);
                Err(refusal(
                    "this is ambiguous: it could continue from `ans`, or be a signed number",
                    format!("write `ans {line}`; for a sign, leave out the space after it"),
                ))
            }
            _ => self.run(&source(text.to_owned())),
        }
    }

    /// Runs code in the current notation, and notes it for `:save`.
    pub fn run(&mut self, source: &Arc<Source>) -> Outcome {
        let script = self.calc.compile(source, Names::OutsideFunctions, false)?;
        script.remarks.iter().try_for_each(|remark| self.remark(remark))?;
        self.record(&script, self.calc.notation, |session| session.run(&script).map(drop))
    }

    fn remark(&mut self, Remark { text, is_said_once }: &Remark) -> Outcome {
        if self.remarked.contains(text) {
            return Ok(());
        }
        self.remarked.extend(is_said_once.then(|| text.clone()));
        let (dim, plain) =
            if self.calc.session.platform().color { ("\x1b[2m", "\x1b[0m") } else { ("", "") };
        self.calc.write(&format!("{dim}{}{plain}\n", printable(text)))
    }

    /// Runs a script by way of `run`, and notes it for `:save`.
    fn record(
        &mut self,
        script: &Script,
        notation: Notation,
        run: impl FnOnce(&mut Session) -> Result<(), RuntimeError>,
    ) -> Outcome {
        let (chunk, session) = (&script.prototype.chunk, &mut self.calc.session);
        let (outcome, has_changed) = session.watching(run);
        match outcome {
            Ok(()) => self.transcript.add(chunk, notation, session),
            Err(_) if has_changed => self.transcript.add_failure(&chunk.source.text),
            Err(_) => {}
        }
        Ok(outcome?)
    }

    /// One line of the RPN calculator. An error leaves the stack as it was, and shows it too.
    fn calculate_on_stack(&mut self, source: &Arc<Source>) -> Outcome {
        let outcome = self.change_stack(source);
        let session = &mut self.calc.session;
        let mut rows = if self.rpn.stack.is_empty() {
            "the stack is empty\n".to_owned()
        } else {
            String::new()
        };
        let context = session.context();
        for (level, value) in (1..=self.rpn.stack.len()).rev().zip(&self.rpn.stack) {
            let text = describe::in_one_line(value, context)
                .unwrap_or_else(|_| value.preview(200, context));
            rows += &format!("{level}: {text}\n");
        }
        match outcome {
            Ok(()) => session.platform().write(&rows)?,
            Err(_) => self.afterword = rows,
        }
        session.report_notes(source, source.whole());
        outcome
    }

    fn change_stack(&mut self, source: &Arc<Source>) -> Outcome {
        let (session, before) = (&mut self.calc.session, self.rpn.stack.clone());
        if source.text.trim() == "undo" && session.global("undo").is_none() {
            self.rpn.stack = self
                .earlier_stacks
                .pop()
                .ok_or_else(|| refusal("there is nothing to undo", None))?;
            self.keep_top();
            self.transcript.add_values(["ans"], &self.calc.session);
            return Ok(());
        }
        let outcome = self.rpn.line(session, source).and(self.rpn.finish());
        if outcome.is_ok() {
            self.earlier_stacks.push(before);
            self.earlier_stacks.drain(..self.earlier_stacks.len().saturating_sub(UNDOS));
            self.keep_top();
            self.transcript.add_line(format!("# postfix: {}", source.text));
        } else {
            self.rpn.stack = before;
        }
        let stored = self.rpn.stored.iter().map(String::as_str);
        self.transcript
            .add_values(stored.chain(outcome.is_ok().then_some("ans")), &self.calc.session);
        outcome
    }

    fn keep_top(&mut self) {
        if let Some(top) = self.rpn.stack.last() {
            self.calc.session.set_global("ans", top.clone());
        }
    }

    /// Shows why an entry failed, and then the RPN calculator's stack if that is in use.
    pub fn report(&mut self, failure: &Failure) -> Outcome {
        failure.diagnostics().iter().for_each(|error| self.calc.session.platform().report(error));
        self.calc.write(&std::mem::take(&mut self.afterword))
    }
}
