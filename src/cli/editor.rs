//! Joins the REPL's help with typing to the line editor.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;
use std::sync::atomic::Ordering::SeqCst;

use rustyline::completion::{Completer, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Behavior, ColorMode, CompletionType, Config, Context, Helper};

use super::{files, signals, system};
use crate::learn::notation::Notation;
use crate::tools::repl::{Completion, Repl, Shade, shades};
use crate::value::platform::Input;

pub(super) type Editor = rustyline::Editor<Assistant, FileHistory>;

/// What the editor would have written on its way out: it turns bracketed paste off.
pub(super) const LEAVE: &str = "\x1b[?2004l\n";

pub(super) struct Assistant(Rc<RefCell<Repl>>);

pub(super) fn new(color: bool) -> rustyline::Result<Editor> {
    let config = Config::builder()
        .max_history_size(1_000_000)?
        .completion_type(CompletionType::List)
        // Prompts go to the terminal even if the results go to a file.
        .behavior(Behavior::PreferTerm)
        .color_mode(if color { ColorMode::Forced } else { ColorMode::Disabled });
    Editor::with_config(config.build())
}

pub(super) fn read_entry(
    editor: &mut Editor,
    repl: &Rc<RefCell<Repl>>,
) -> rustyline::Result<String> {
    let notation = repl.borrow().calc.notation;
    editor.set_helper(Some(Assistant(Rc::clone(repl))));
    let name = if notation == Notation::Infix { "" } else { notation.name() };
    let entry = read_line(editor, &format!("{name}> "));
    editor.set_helper(None);
    entry
}

fn read_line(editor: &mut Editor, prompt: &str) -> rustyline::Result<String> {
    signals::while_typing(|| match super::is_dumb_terminal() {
        // The editor would put its prompt on standard output.
        true => io::stderr()
            .write_all(prompt.as_bytes())
            .map_err(Into::into)
            .and_then(|()| editor.readline("")),
        false => editor.readline(prompt),
    })
}

/// A script's `input` goes through the same editor, which may hold lines that were typed ahead.
pub(super) struct EditorInput(pub Rc<RefCell<Editor>>);

impl Input for EditorInput {
    fn read_line(&mut self, prompt: &str) -> io::Result<String> {
        if system::MID_LINE.swap(false, SeqCst) {
            io::stdout().write_all(b"\n")?;
        }
        match read_line(&mut self.0.borrow_mut(), prompt) {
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
        Ok(match self.0.borrow().is_unfinished(context.input()) {
            true => ValidationResult::Incomplete,
            false => ValidationResult::Valid(None),
        })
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
        Ok(match self.0.borrow().complete(&line[..cursor]) {
            Completion::Words(start, words) => {
                let pair = |word: String| Pair { display: word.clone(), replacement: word };
                (start, words.into_iter().map(pair).collect())
            }
            Completion::Path(start, quote) => (start, complete_path(&line[start..cursor], quote)),
        })
    }
}

/// A command takes a path as it is. In a string it has that string's escapes, and no `~`.
fn complete_path(typed: &str, quote: Option<char>) -> Vec<Pair> {
    let typed = quote.map_or(typed.to_owned(), |quote| {
        typed.replace(&format!("\\{quote}"), &quote.to_string()).replace("\\\\", "\\")
    });
    let (folder, start) =
        typed.split_at(typed.rfind(std::path::is_separator).map_or(0, |last| last + 1));
    let located = files::expand_home(folder);
    let entries = std::fs::read_dir(std::path::Path::new(".").join(&located));
    let pair = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| name.starts_with(start))?;
        let display = name + if entry.path().is_dir() { "/" } else { "" };
        let replacement = match quote {
            Some(quote) => {
                let path = located.join(&display).to_str()?.replace('\\', "\\\\");
                path.replace(quote, &format!("\\{quote}"))
            }
            None => [folder, &display].concat(),
        };
        Some(Pair { display, replacement })
    };
    let mut pairs: Vec<_> = entries.into_iter().flatten().flatten().filter_map(pair).collect();
    pairs.sort_by(|a, b| a.display.cmp(&b.display));
    pairs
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
        let hint = match line.ends_with('\n') {
            _ if cursor < line.len() => return None,
            // rustyline has no prompt for the later lines of an entry.
            true => "(unfinished: go on, or Ctrl-C)".to_owned(),
            false => self.0.borrow().signature(line)?,
        };
        Some(Parameters(format!("    {hint}")))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        let (mut out, mut written) = (String::new(), 0);
        for (span, shade) in shades(line, cursor) {
            let code = match shade {
                Shade::Partner => "1;4",
                Shade::Command => "1",
                Shade::Keyword => "35",
                Shade::Number => "36",
                Shade::String => "32",
                Shade::Mistake => "31",
                Shade::Comment => "2",
                Shade::Builtin => "34",
            };
            let span = span.range();
            out.extend([
                &line[written..span.start],
                "\x1b[",
                code,
                "m",
                &line[span.clone()],
                "\x1b[0m",
            ]);
            written = span.end;
        }
        (out + &line[written..]).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        format!("\x1b[2m{hint}\x1b[0m").into()
    }

    fn highlight_char(&self, _: &str, _: usize, _: CmdKind) -> bool {
        true
    }
}
