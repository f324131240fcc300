//! Runs standard input as it arrives, a statement at a time, in flat memory.

use std::io::IsTerminal;

use super::{App, Exit, signals};
use crate::base::{Limit, Source, Stop, limits};
use crate::learn::notation::Notation;
use crate::session::Names;
use crate::syntax::token::{Kind, lex};
use crate::syntax::{Layout, Progress};
use crate::tools::rpn::Rpn;
use crate::value::RuntimeError;

pub(super) const NAME: &str = "<stdin>";

/// The lines read so far of a statement that has not yet run.
struct Pending {
    text: String,
    first_line: usize,
    layout: Layout,
    progress: Progress,
    follows_expression: bool,
}

impl App {
    /// The next line of standard input; empty at its end.
    pub(super) fn next_line(&mut self) -> Result<String, Exit> {
        if signals::is_interrupted() {
            return Err(RuntimeError::from(Stop::Interrupted).into());
        }
        Ok(self.calc.session.platform().read_line("")?)
    }

    /// Blank lines stay, so that the answers line up with the questions.
    pub(super) fn convert_lines(
        &mut self,
        from: Option<Notation>,
        to: Notation,
    ) -> Result<(), Exit> {
        for number in 1.. {
            match self.next_line()?.as_str() {
                "" => break,
                line if line.trim().is_empty() || line.trim_start().starts_with('#') => {
                    self.calc.write("\n")?
                }
                line => {
                    let source = Source::starting_at(number, NAME, line.trim_end().to_owned());
                    self.calc.convert(&source, from, to)?
                }
            }
        }
        Ok(())
    }

    /// `stackcalc rpn`
    pub(super) fn rpn(&mut self, words: &[String]) -> Result<(), Exit> {
        if words.is_empty() && std::io::stdin().is_terminal() {
            self.calc.notation = Notation::Postfix;
            return super::prompt::run(self, &[], Vec::new());
        }
        let (mut rpn, arguments) = (Rpn::default(), words.join(" "));
        let mut given = arguments.lines();
        for number in 1.. {
            let (name, line) = match words {
                [] => (NAME, Some(self.next_line()?).filter(|it| !it.is_empty())),
                _ => ("<rpn>", given.next().map(String::from)),
            };
            let Some(line) = line else { break };
            rpn.line(
                &mut self.calc.session,
                &Source::starting_at(number, name, line.trim_end().to_owned()),
            )?;
        }
        rpn.finish()?;
        for value in &rpn.stack {
            self.calc.write(&(value.to_text(self.calc.session.context())? + "\n"))?;
        }
        let source = Source::new("<rpn>", arguments);
        self.calc.session.report_notes(&source, source.whole());
        Ok(())
    }

    pub(super) fn run_stream(&mut self, keeps_going: bool) -> Result<(), Exit> {
        let mut pending = Pending {
            text: String::new(),
            first_line: 1,
            layout: self.calc.session.layout(false),
            progress: Progress::Finished,
            follows_expression: false,
        };
        loop {
            let line = self.next_line()?;
            let first_word = || {
                lex(&line, 0)
                    .map(|token| token.kind)
                    .find(|kind| !matches!(kind, Kind::Comment | Kind::Newline))
            };
            if line.is_empty()
                || (pending.progress == Progress::MayContinue
                    && first_word().is_some_and(|kind| kind != Kind::Else))
            {
                self.run_pending(&mut pending, keeps_going)?;
            }
            if line.is_empty() {
                return Ok(());
            }
            pending.text.push_str(&line);
            Limit::Script
                .check(pending.text.len(), limits::SCRIPT_BYTES)
                .map_err(RuntimeError::from)?;
            pending.progress = if self.settings.notation == Notation::Infix {
                pending.layout.resume(&pending.text)
            } else {
                Progress::Finished
            };
            if pending.progress == Progress::Finished {
                self.run_pending(&mut pending, keeps_going)?;
            }
        }
    }

    fn run_pending(&mut self, pending: &mut Pending, keeps_going: bool) -> Result<(), Exit> {
        let source =
            Source::starting_at(pending.first_line, NAME, std::mem::take(&mut pending.text));
        self.run_source(&source, Names::OutsideFunctions, pending.follows_expression)
            .or_else(|exit| self.survive(exit, keeps_going))?;
        pending.first_line += source.text.bytes().filter(|&byte| byte == b'\n').count();
        pending.follows_expression = pending.layout.follows_expression();
        (pending.layout, pending.progress) =
            (self.calc.session.layout(pending.follows_expression), Progress::Finished);
        Ok(())
    }
}
