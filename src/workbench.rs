//! The learning tools, as the command line and the REPL both offer them. Each writes to the output.

use std::sync::Arc;

use crate::debug::{listing, optimized, trace};
use crate::notation::{self, Method, Notation};
use crate::render::{self, Format};
use crate::session::{Failure, Names, Script, Session};
use crate::source::Source;

pub(crate) type Outcome = Result<(), Failure>;

/// A session, and how its code is written.
pub(crate) struct Workbench {
    pub session: Session,
    pub notation: Notation,
}

impl Workbench {
    /// Compiles a source in the current notation.
    pub fn compile(
        &mut self,
        source: &Arc<Source>,
        names: Names,
        follows_expression: bool,
    ) -> Result<Script, Failure> {
        let script = compile(&mut self.session, self.notation, source, names, follows_expression)?;
        if names == Names::All {
            self.report_warnings();
        }
        Ok(script)
    }

    pub fn report_warnings(&mut self) {
        for warning in self.session.take_warnings() {
            self.session.world().report(&warning);
        }
    }

    pub fn write(&mut self, text: &str) -> Outcome {
        Ok(self.session.world().write(text)?)
    }

    pub fn bytecode(
        &mut self,
        source: &Arc<Source>,
        is_optimized: bool,
        format: Format,
    ) -> Outcome {
        // The optimizer asks which globals the code assigns.
        let names = if is_optimized { Names::None } else { Names::OnlyListed };
        let script = self.compile(source, names, false)?;
        let chunk = &script.prototype.chunk;
        let text = match is_optimized {
            true => render::listing::optimized(
                optimized::listings(chunk, self.session.environment()),
                format,
            ),
            false => {
                render::listing::listings(listing::listings(chunk, self.session.globals()), format)
            }
        };
        self.write(&text)
    }

    /// `--notation` stands in for a missing `--from`.
    fn given_notation(&self, from: Option<Notation>) -> Option<Notation> {
        from.or(Some(self.notation).filter(|&notation| notation != Notation::Infix))
    }

    pub fn convert(
        &mut self,
        source: &Arc<Source>,
        from: Option<Notation>,
        to: Notation,
    ) -> Outcome {
        let expression = notation::detect(&source.text, self.given_notation(from), Some(to))
            .map_err(|error| error.within(source))?;
        self.write(&(expression.tree.write(to) + "\n"))
    }

    pub fn explain(
        &mut self,
        text: &str,
        from: Option<Notation>,
        method: Option<Method>,
        integer_division: bool,
        format: Format,
    ) -> Outcome {
        let source = Source::new("<expression>", text);
        let from = self.given_notation(from);
        // A method that is for one notation settles an expression that would fit two.
        let natural = method
            .and_then(Method::notation)
            .and_then(|natural| notation::detect(&source.text, from.or(Some(natural)), None).ok());
        let expression = natural.map_or_else(|| notation::detect(&source.text, from, None), Ok);
        let explanation = expression.and_then(|expression| {
            notation::explain(&expression, method, integer_division, self.session.context())
        });
        let explanation = explanation.map_err(|error| error.within(&source))?;
        let terminal = self.session.world().terminal.as_ref();
        let width = terminal.and_then(|terminal| terminal.size()).map(|(columns, _)| columns);
        self.write(&render::explanation::explanation(&explanation, format, width))?;
        self.session.report_notes(&source, source.whole());
        Ok(())
    }
}

/// Compiles a source in any notation.
pub(crate) fn compile(
    session: &mut Session,
    notation: Notation,
    source: &Arc<Source>,
    names: Names,
    follows_expression: bool,
) -> Result<Script, Failure> {
    if notation == Notation::Infix {
        return session.compile(source, names, follows_expression);
    }
    let lower =
        |globals: &mut _, context: &_| notation::lower_lines(source, notation, globals, context);
    Ok(Script {
        prototype: session.lower(names, lower)?,
        ends_in_expression: true,
        modules: Vec::new(),
    })
}

/// Runs a script, and writes its trace where its output would go.
pub(crate) fn write_trace(
    session: &mut Session,
    script: &Script,
    calls: bool,
    limit: usize,
    format: Format,
) -> crate::error::Result<()> {
    session.world().write(&render::trace::header(calls, format))?;
    let options = trace::Options { calls, limit, is_for_reading: format != Format::Json };
    let (outcome, is_cut) =
        trace::trace(session, script, options, render::trace::sink(calls, format));
    if is_cut {
        let notice = format!("The trace stops after {limit} rows; `--limit` shows more.\n");
        session.world().write_error(&notice)?;
    }
    outcome
}
