//! The commands that start with `:`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::transcript::Saved;
use super::{Repl, describe};
use crate::cli::{Exit, read_script, reference, system, usage};
use crate::debug::table::padded;
use crate::debug::{Format, trace};
use crate::diagnostic::{did_you_mean, plural};
use crate::error::io_reason;
use crate::notation::Notation;
use crate::session::Names;
use crate::source::{Source, Span};

/// Each command's name, what it takes, and what it does.
pub(super) const COMMANDS: &[(&str, &str, &str)] = &[
    ("help", "[NAME]", "explain a builtin, keyword or instruction"),
    ("vars", "", "list the variables"),
    ("bytecode", "CODE", "show the RPN and the bytecode"),
    ("trace", "CODE", "run, and show the stack after each instruction"),
    ("calls", "CODE", "run, and draw the tree of calls"),
    ("explain", "EXPR", "show the textbook's step table"),
    ("tree", "EXPR", "draw the expression tree"),
    ("postfix", "EXPR", "rewrite in postfix"),
    ("prefix", "EXPR", "rewrite in prefix"),
    ("infix", "EXPR", "rewrite in infix"),
    ("notation", "NAME", "use infix, prefix, or postfix with dup swap drop clear"),
    ("load", "FILE", "run a script"),
    ("save", "FILE", "write the entries that succeeded, as a script"),
    ("reset", "", "forget the variables and settings"),
    ("quit", "", "leave"),
];

const INTRODUCTION: &str = "\
Type an expression, such as 2^100, or a statement, such as f(x) = x^2 + 1.
`ans` is the last result. Tab completes, Ctrl-R searches, and Ctrl-C stops.
";

fn path(argument: &str) -> PathBuf {
    let name = argument.trim_matches(['"', '\'']);
    // Completion writes a space as `\ `.
    let name = if cfg!(unix) { name.replace("\\ ", " ") } else { name.to_owned() };
    name.strip_prefix("~/")
        .zip(std::env::home_dir())
        .map_or_else(|| PathBuf::from(&name), |(rest, home)| home.join(rest))
}

impl Repl<'_> {
    pub(super) fn command(&mut self, line: &str) -> Result<(), Exit> {
        let (name, argument) = line
            .split_once(char::is_whitespace)
            .map_or((line, ""), |(name, rest)| (name, rest.trim()));
        let name = match name {
            "q" | "exit" => "quit",
            "h" | "?" => "help",
            _ => name,
        };
        let Some((_, takes, _)) = COMMANDS.iter().find(|command| command.0 == name) else {
            return Err(usage(
                format!("there is no command `:{name}`"),
                did_you_mean(name, COMMANDS.iter().map(|command| command.0))
                    .unwrap_or("`:help` lists them".to_owned()),
            ));
        };
        // In a paste, only code goes on past the end of a command's line.
        if let Some((first, rest)) = line.split_once('\n').filter(|_| *takes != "CODE") {
            self.command(first.trim_end())?;
            return self.entry(rest.trim());
        }
        if takes.is_empty() != argument.is_empty() && !takes.starts_with('[') {
            return Err(usage(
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
                let script = self.app.compile(&source, Names::OutsideFunctions, false)?;
                let options = trace::Options {
                    calls: name == "calls",
                    limit: trace::DEFAULT_LIMIT,
                    format: Format::Text,
                };
                self.record(&script, self.app.settings.notation, |session| {
                    trace::trace(session, &script, options)
                })
            }
            "explain" | "tree" => self.app.explain(
                argument,
                None,
                (name == "tree").then_some(crate::notation::Method::Tree),
                false,
                Format::Text,
            ),
            "notation" => {
                self.app.settings.notation = Notation::from_str(argument, true)
                    .map_err(|_| usage("the notations are infix, prefix and postfix", None))?;
                Ok(())
            }
            "load" => {
                // A saved script is infix, whatever the notation is now.
                let script = self.app.session.compile(
                    &read_script(&path(argument))?,
                    Names::OutsideFunctions,
                    false,
                )?;
                self.record(&script, Notation::Infix, |session| session.run(&script).map(drop))
            }
            "save" => self.save(argument),
            "reset" => {
                self.app.session = system::session(self.app.settings);
                self.begin()
            }
            "quit" => Err(Exit::Status(0)),
            _ => {
                self.app.convert(&source, None, Notation::from_str(name, true).unwrap_or_default())
            }
        }
    }

    fn help(&mut self, topic: &str) -> Result<(), Exit> {
        let row = |(name, takes, does): &(&str, &str, &str)| {
            format!("  {} {does}\n", padded(&format!(":{name} {takes}"), 15))
        };
        let text = match (
            reference::help(topic),
            COMMANDS.iter().find(|command| command.0 == topic.trim_start_matches(':')),
        ) {
            _ if topic.is_empty() => format!(
                "{INTRODUCTION}\n{}\n`:help builtins` and `:help instructions` list the names.\n",
                COMMANDS.iter().map(row).collect::<String>()
            ),
            (Ok(text), _) => text,
            (_, Some(command)) => row(command),
            (Err(suggestion), _) => {
                return Err(usage(
                    format!("there is no help on `{topic}`"),
                    suggestion.unwrap_or("`:help builtins` lists the names".to_owned()),
                ));
            }
        };
        self.app.write(&text)
    }

    fn variables(&mut self) -> Result<(), Exit> {
        let vm = &self.app.session.vm;
        let rows = vm
            .global_values()
            .map(|(name, value)| {
                Ok(format!("{name}: {}\n", describe::in_one_line(value, &vm.context)?))
            })
            .collect::<Result<String, Exit>>()?;
        self.app.write(if rows.is_empty() { "there are no variables yet\n" } else { &rows })?;
        Ok(self.app.session.vm.report_notes(&Source::new("<repl>", ":vars"), Span::new(0..5))?)
    }

    /// The name of a function alone lists that function.
    fn bytecode(&mut self, source: &std::sync::Arc<Source>) -> Result<(), Exit> {
        let vm = &self.app.session.vm;
        match vm.global(&source.text) {
            Some(crate::value::Value::Closure(closure)) => self.app.write(
                &crate::debug::listing::listing(&closure.function.chunk, &vm.globals, Format::Text),
            ),
            _ => self.app.bytecode(source, false, Format::Text),
        }
    }

    fn save(&mut self, argument: &str) -> Result<(), Exit> {
        let path = path(argument);
        if self.transcript.is_empty() {
            return Err(usage("there is nothing to save yet", None));
        }
        let Saved { text, backup } = self.transcript.save(&path).map_err(|error| {
            usage(format!("cannot write `{}`: {}", path.display(), io_reason(&error)), None)
        })?;
        self.app.write(&format!(
            "saved {} to {}\n",
            plural(text.lines().count(), "line"),
            path.display()
        ))?;
        if let Some(backup) = backup {
            self.app.write(&format!("what it held before is in {}\n", backup.display()))?;
        }
        if self.transcript.has_gap {
            self.warn(
                "an entry changed a variable and then failed; the file has it as a comment"
                    .to_owned(),
            );
        }
        if let Err(failure) = system::session(self.app.settings).compile(
            &Source::new(&path.to_string_lossy(), text),
            Names::All,
            false,
        ) {
            self.warn(format!(
                "the file needs something that it does not define itself: {}",
                failure.diagnostics()[0].message
            ));
        }
        Ok(())
    }
}
