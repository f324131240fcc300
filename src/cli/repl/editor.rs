//! The line editor, with completion, hints, highlighting and the test for unfinished input.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{ColorMode, CompletionType, Config, Context, Helper};

use super::commands::COMMANDS;
use super::highlight::highlight;
use crate::builtins;
use crate::cli::reference;
use crate::debug::listing::heading;
use crate::notation::Notation;
use crate::syntax::token::{KEYWORDS, Kind, lex};
use crate::syntax::{Progress, Scanner};
use crate::value::{Input, Value};
use crate::vm::Vm;

pub(super) type Editor = rustyline::Editor<Assistant, FileHistory>;

#[derive(Default)]
pub(super) struct Assistant {
    /// Each variable, with its signature if it is a function.
    variables: Vec<(String, Option<String>)>,
    notation: Notation,
    color: bool,
    paths: FilenameCompleter,
}

pub(super) fn new(color: bool) -> rustyline::Result<Editor> {
    let config = Config::builder()
        .max_history_size(1_000_000)?
        .completion_type(CompletionType::List)
        .color_mode(if color { ColorMode::Forced } else { ColorMode::Disabled });
    let mut editor = Editor::with_config(config.build())?;
    editor.set_helper(Some(Assistant { color, ..Assistant::default() }));
    Ok(editor)
}

pub(super) fn read_entry(
    editor: &mut Editor,
    vm: &Vm,
    notation: Notation,
) -> rustyline::Result<String> {
    if let Some(assistant) = editor.helper_mut() {
        let signature = |value: &Value| {
            if let Value::Closure(closure) = value {
                Some(heading(&closure.function.chunk))
            } else {
                None
            }
        };
        (assistant.variables, assistant.notation) = (
            vm.global_values().map(|(name, value)| (name.to_owned(), signature(value))).collect(),
            notation,
        );
    }
    editor
        .readline(&format!("{}> ", if notation == Notation::Infix { "" } else { notation.name() }))
}

/// A script's `input` goes through the same editor, which may hold lines that were typed ahead.
pub(super) struct EditorInput(pub Rc<RefCell<Editor>>);

impl Input for EditorInput {
    fn read_line(&mut self, prompt: &str) -> io::Result<String> {
        let mut editor = self.0.borrow_mut();
        let assistant = editor.helper_mut().map(std::mem::take);
        editor.set_helper(None);
        if crate::cli::system::MID_LINE.swap(false, std::sync::atomic::Ordering::SeqCst) {
            io::Write::write_all(&mut io::stdout(), b"\n")?;
        }
        let line = editor.readline(prompt);
        editor.set_helper(assistant);
        match line {
            Ok(line) => Ok(line + "\n"),
            Err(ReadlineError::Eof) => Ok(String::new()),
            Err(ReadlineError::Interrupted) => Err(io::ErrorKind::Interrupted.into()),
            Err(error) => Err(io::Error::other(error)),
        }
    }

    fn shows_prompt(&self) -> bool {
        true
    }
}

impl Helper for Assistant {}

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext<'_>) -> rustyline::Result<ValidationResult> {
        let input = context.input();
        let is_code = self.notation == Notation::Infix && !input.trim_start().starts_with(':');
        let is_unfinished =
            is_code && Scanner::new(false).resume(&format!("{input}\n")) == Progress::Unfinished;
        Ok(if is_unfinished { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &line[..cursor];
        let start = before
            .trim_end_matches(|character: char| character.is_alphanumeric() || character == '_')
            .len();
        let word = before[start..].trim_start_matches(|character: char| character.is_ascii_digit());
        let is_in_string = lex(before, 0).last().is_some_and(|token| {
            token.kind == Kind::Invalid && before[token.span.range()].starts_with(['"', '\''])
        });
        let mut names: Vec<&str> = match before[..start].trim() {
            _ if is_in_string || before.starts_with(":load ") || before.starts_with(":save ") => {
                return self.paths.complete_path(line, cursor);
            }
            ":" => COMMANDS.iter().map(|command| command.0).collect(),
            ":help" => reference::topics().collect(),
            ":notation" => vec!["infix", "postfix", "prefix"],
            // A tab at the start of a line indents.
            _ if word.is_empty() => {
                return Ok((
                    cursor,
                    vec![Pair { display: String::new(), replacement: "    ".to_owned() }],
                ));
            }
            _ => self
                .variables
                .iter()
                .map(|(name, _)| name.as_str())
                .chain(builtins::all().map(|builtin| builtin.name))
                .chain(KEYWORDS.iter().copied())
                .collect(),
        };
        names.retain(|name| name.starts_with(word));
        names.sort_unstable();
        names.dedup();
        Ok((
            cursor - word.len(),
            names
                .into_iter()
                .map(|name| Pair { display: name.to_owned(), replacement: name.to_owned() })
                .collect(),
        ))
    }
}

/// Parameters are shown, and never inserted.
pub(super) struct Parameters(String);

impl Hint for Parameters {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Parameters;

    fn hint(&self, line: &str, cursor: usize, _: &Context<'_>) -> Option<Parameters> {
        // rustyline has no prompt for the later lines of an entry.
        if line.ends_with('\n') && cursor == line.len() {
            return Some(Parameters("    (unfinished: go on, or Ctrl-C)".to_owned()));
        }
        // For each open bracket, the name before it.
        let (mut open, mut name) = (Vec::new(), None);
        for token in lex(line, 0) {
            if token.kind.opens() {
                open.push(name.filter(|_| token.kind == Kind::OpenParen));
            } else if token.kind.closes() {
                open.pop();
            }
            name = (token.kind == Kind::Name).then(|| &line[token.span.range()]);
        }
        let name = open.into_iter().flatten().next_back().filter(|_| cursor == line.len())?;
        let own = self
            .variables
            .iter()
            .find(|(variable, _)| variable == name)
            .and_then(|(_, signature)| signature.as_deref());
        Some(Parameters(format!(
            "    {}",
            own.or(builtins::find(name).map(|builtin| builtin.signature))?
        )))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        highlight(line, cursor).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        format!("\x1b[2m{hint}\x1b[0m").into()
    }

    fn highlight_char(&self, _: &str, _: usize, _: CmdKind) -> bool {
        self.color
    }
}
