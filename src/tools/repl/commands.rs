//! The commands that start with `:`.

use std::sync::Arc;

use super::{Repl, describe, reference, refusal};
use crate::base::{Source, did_you_mean, plural};
use crate::learn::calculator::{Detail, Outcome, write_trace};
use crate::learn::debug::{listing, trace};
use crate::learn::notation::{Method, Notation};
use crate::learn::render::Format;
use crate::learn::render::table::padded;
use crate::learn::{notation, render};
use crate::session::{Failure, Names};
use crate::value::{Fault, RuntimeError, Value, io_reason};

/// Each command's name, what it takes, and what it does.
pub(super) const COMMANDS: &[(&str, &str, &str)] = &[
    ("help", "[WORD]", "explain a name, a symbol or a topic, or search for a word"),
    ("vars", "", "list the variables"),
    ("bytecode", "CODE", "show the RPN and the bytecode"),
    ("trace", "CODE", "run, and show the stack after each instruction"),
    ("calls", "CODE", "run, and draw the tree of calls"),
    ("tokens", "CODE", "show what the lexer makes of it"),
    ("syntax", "CODE", "show what the parser makes of it"),
    ("explain", "[METHOD] EXPR", "show the textbook's step table; `:help methods` lists them"),
    ("tree", "EXPR", "draw the expression tree"),
    ("postfix", "EXPR", "rewrite in postfix"),
    ("prefix", "EXPR", "rewrite in prefix"),
    ("infix", "EXPR", "rewrite in infix"),
    ("notation", "NAME", "use infix, prefix, or postfix with dup swap drop over rot clear undo"),
    ("load", "FILE", "run a script"),
    ("save", "FILE", "write the entries that succeeded, as a script"),
    ("reset", "", "forget the variables and settings"),
    ("quit", "", "leave"),
];

const INTRODUCTION: &str = "\
Type an expression, such as 2^100, or a statement, such as f(x) = x^2 + 1.
`ans` is the last result.";
const KEYS: &str = match cfg!(target_family = "wasm") {
    true => "Tab completes, the up arrow recalls, and Escape stops.",
    false => "Tab completes, Ctrl-R searches, and Ctrl-C stops.",
};

impl Repl {
    pub(super) fn command(&mut self, line: &str) -> Outcome {
        let (name, argument) = line
            .split_once(char::is_whitespace)
            .map_or((line, ""), |(name, rest)| (name, rest.trim()));
        let name = match name {
            "q" | "exit" => "quit",
            "h" | "?" => "help",
            _ => name,
        };
        let Some((_, takes, _)) = COMMANDS.iter().find(|command| command.0 == name) else {
            return Err(refusal(
                format!("there is no command `:{name}`"),
                did_you_mean(name, COMMANDS.iter().map(|command| command.0))
                    .unwrap_or("`:help` lists them".to_owned()),
            ));
        };
        // In a paste, only code goes on past the end of a command's line.
        if let Some((first, rest)) = line.split_once('\n').filter(|_| *takes != "CODE") {
            self.command(first.trim_end())?;
            return self.enter(rest.trim());
        }
        if takes.is_empty() != argument.is_empty() && !takes.ends_with(']') {
            return Err(refusal(
                format!("the command is written `{}`", format!(":{name} {takes}").trim_end()),
                None,
            ));
        }
        let source = Source::new("<repl>", argument);
        match name {
            "help" => self.help(argument),
            "vars" => self.variables(),
            "bytecode" => self.bytecode(&source),
            "trace" | "calls" => {
                let script = self.calc.compile(&source, Names::OutsideFunctions, false)?;
                self.record(&script, self.calc.notation, |session| {
                    write_trace(
                        session,
                        &script,
                        name == "calls",
                        trace::DEFAULT_LIMIT,
                        Format::Text,
                    )
                })
            }
            "tokens" => self.calc.tokens(&source, Format::Text),
            "syntax" => self.calc.tree(&source, Format::Text),
            "tree" => self.calc.explain(argument, None, Some(Method::Tree), false, Format::Text),
            "explain" => {
                let words = argument.trim_start_matches("--method ").split_once(' ');
                let named = words.and_then(|(word, rest)| {
                    Some((Method::NAMES.iter().find(|it| it.1 == word)?.0, rest))
                });
                let (method, text) =
                    named.map_or((None, argument), |(method, rest)| (Some(method), rest));
                self.calc.explain(text, None, method, false, Format::Text)
            }
            "notation" => {
                self.calc.notation = Notation::named(argument)
                    .ok_or_else(|| refusal("the notations are infix, prefix and postfix", None))?;
                Ok(())
            }
            "load" => {
                let script = self.compile_file(&self.home.locate(argument))?;
                self.record(&script, Notation::Infix, |session| session.run(&script).map(drop))
            }
            "save" => self.save(argument),
            "reset" => {
                self.calc.session = self.home.new_session();
                self.begin()
            }
            "quit" => Err(RuntimeError::from(Fault::Exit(0)).into()),
            _ => self.calc.convert(
                &Source::new("<repl>", notation::without_sentinels(argument)),
                None,
                Notation::named(name).unwrap_or_default(),
            ),
        }
    }

    fn help(&mut self, topic: &str) -> Outcome {
        let row = |(name, takes, does): &(&str, &str, &str)| {
            format!("  {} {does}\n", padded(&format!(":{name} {takes}"), 22))
        };
        let text = match (
            reference::help(topic),
            COMMANDS.iter().find(|command| command.0 == topic.trim_start_matches(':')),
        ) {
            _ if topic.is_empty() => format!(
                "{INTRODUCTION} {KEYS}\n\n{}\n`:help builtins` and `:help instructions` list the names.\n",
                COMMANDS.iter().map(row).collect::<String>()
            ),
            _ if let Some(own) = self.calc.session.global(topic).and_then(reference::source_of) => {
                own
            }
            (_, Some(command)) if !reference::topics().any(|known| known == topic) => row(command),
            (Ok(text), _) => text,
            (Err(suggestion), _) => {
                return Err(refusal(
                    format!("there is no help on `{topic}`"),
                    suggestion.unwrap_or("`:help builtins` lists the names".to_owned()),
                ));
            }
        };
        self.calc.write(&text)
    }

    fn variables(&mut self) -> Outcome {
        let session = &self.calc.session;
        let row = |(name, value)| {
            Ok(format!("{name}: {}\n", describe::in_one_line(value, session.context())?))
        };
        let rows = session.variables().map(row).collect::<Result<String, Failure>>()?;
        self.calc.write(if rows.is_empty() { "there are no variables yet\n" } else { &rows })?;
        let source = Source::new("<repl>", ":vars");
        self.calc.session.report_notes(&source, source.whole());
        Ok(())
    }

    /// The name of a function alone lists that function.
    fn bytecode(&mut self, source: &Arc<Source>) -> Outcome {
        let session = &self.calc.session;
        let Some(Value::Closure(closure)) = session.global(&source.text) else {
            return self.calc.bytecode(source, Detail::Plain, Format::Text);
        };
        let listings = listing::listings(&closure.prototype.chunk, session.globals(), false);
        let text = render::listing::listings(listings, Format::Text).map_err(RuntimeError::from)?;
        self.calc.write(&text)
    }

    fn save(&mut self, argument: &str) -> Outcome {
        let path = self.home.locate(argument);
        if self.transcript.is_empty() {
            return Err(refusal("there is nothing to save yet", None));
        }
        let text = self.transcript.text(&path, &mut self.calc.session);
        let backup = self.home.save(&path, &text).map_err(|error| {
            refusal(format!("cannot write `{}`: {}", path.display(), io_reason(&error)), None)
        })?;
        self.calc.write(&format!(
            "saved {} to {}\n",
            plural(text.lines().count(), "line"),
            path.display()
        ))?;
        if let Some(backup) = backup {
            self.calc.write(&format!("what it held before is in {}\n", backup.display()))?;
        }
        if self.transcript.has_gap {
            self.warn(
                "an entry changed a variable and then failed; the file has it as a comment"
                    .to_owned(),
            );
        }
        if let Err(failure) =
            self.home.new_session().compile(&Source::from_file(&path, text), Names::All, false)
        {
            self.warn(format!(
                "the file needs something that it does not define itself: {}",
                failure.diagnostics()[0].message
            ));
        }
        Ok(())
    }
}
