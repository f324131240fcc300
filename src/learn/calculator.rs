//! The learning tools, as the command line and the REPL both offer them. Each writes to the output.

use std::sync::Arc;

use super::Language;
use super::debug::{assembly, listing, optimized, stages, trace};
use super::notation::{self, Arithmetic, Method, Notation, Request};
use super::render::{self, Format};
use crate::base::{Diagnostic, Limit, Source};
use crate::session::{Failure, Names, Script, Session};
use crate::value::RuntimeError;

pub(crate) type Outcome = Result<(), Failure>;

/// A session, and how its code is written.
pub(crate) struct Calculator {
    pub session: Session,
    pub notation: Notation,
    pub language: Language,
}

/// Which listing is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    Plain,
    Slots,
    Optimized,
}

impl Calculator {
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
            self.session.platform().report(&warning);
        }
    }

    pub fn write(&mut self, text: &str) -> Outcome {
        Ok(self.session.platform().write(text)?)
    }

    fn draw(&mut self, drawing: Result<String, Limit>) -> Outcome {
        self.write(&drawing.map_err(RuntimeError::from)?)
    }

    pub fn warn(&mut self, warnings: Vec<Diagnostic>, source: &Arc<Source>) {
        warnings
            .into_iter()
            .for_each(|warning| self.session.platform().report(&warning.within(source)));
    }

    /// The terminal's columns, if the output goes to one.
    pub fn width(&mut self) -> Option<usize> {
        self.session.platform().terminal.as_ref()?.size().map(|(columns, _)| columns)
    }

    pub fn tokens(&mut self, source: &Arc<Source>, format: Format) -> Outcome {
        self.draw(render::stages::tokens(stages::tokens(source), source, format))
    }

    pub fn tree(&mut self, source: &Arc<Source>, format: Format) -> Outcome {
        let ast = self.session.parse(source).map_err(Failure::Compile)?;
        self.draw(render::stages::tree(&stages::tree(&ast), source, format))
    }

    pub fn bytecode(&mut self, source: &Arc<Source>, detail: Detail, format: Format) -> Outcome {
        // The optimizer asks which globals the code assigns.
        let names = if detail == Detail::Optimized { Names::None } else { Names::OnlyListed };
        let script = self.compile(source, names, false)?;
        let chunk = &script.prototype.chunk;
        let text = match detail {
            Detail::Optimized => render::listing::optimized(
                optimized::listings(&script.prototype, self.session.environment()),
                format,
            ),
            _ => render::listing::listings(
                listing::listings(chunk, self.session.globals(), detail == Detail::Slots),
                format,
            ),
        };
        self.draw(text)
    }

    pub fn assembly(&mut self, source: &Arc<Source>) -> Outcome {
        let script = self.compile(source, Names::OnlyListed, false)?;
        self.write(&assembly::assembly(&script.prototype.chunk, self.session.globals()))
    }

    /// `--notation` stands in for a missing `--from`.
    pub fn given_notation(&self, from: Option<Notation>) -> Option<Notation> {
        from.or(Some(self.notation)
            .filter(|&notation| !matches!(notation, Notation::Infix | Notation::Stack)))
    }

    pub fn convert(
        &mut self,
        source: &Arc<Source>,
        from: Option<Notation>,
        to: Notation,
    ) -> Outcome {
        let expression = notation::detect(&source.text, self.given_notation(from), Some(to))
            .map_err(|broken| broken.error.within(source))?;
        self.warn(expression.warnings(&source.text), source);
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
        let source = Source::new("<expression>", notation::without_sentinels(text));
        let (from, language, width) = (self.given_notation(from), self.language, self.width());
        let arithmetic = Arithmetic { integer_division, builds: None };
        let request = Request { method, from, arithmetic, language, ..Request::default() };
        let mut explanation = notation::explain(&source.text, request, self.session.context());
        self.warn(std::mem::take(&mut explanation.warnings), &source);
        self.draw(render::explanation::explanation(&explanation, language, format, width))?;
        self.session.report_notes(&source, source.whole());
        Ok(explanation.result.map(drop).map_err(|error| error.within(&source))?)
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
    if notation == Notation::Stack {
        return session.assemble(source, names);
    } else if notation == Notation::Infix || source.is_assembly() {
        return session.compile(source, names, follows_expression);
    }
    let lower =
        |globals: &mut _, context: &_| notation::lower_lines(source, notation, globals, context);
    Ok(Script {
        prototype: session.lower(names, lower)?,
        ends_in_expression: true,
        remarks: Vec::new(),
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
) -> crate::value::Result<()> {
    session.platform().write(&render::trace::header(calls, format))?;
    let options = trace::Options { calls, limit, is_for_reading: format != Format::Json };
    let (outcome, is_cut) =
        trace::trace(session, script, options, render::trace::sink(calls, format));
    if is_cut {
        let notice = format!("The trace stops after {limit} rows; `--limit` shows more.\n");
        session.platform().write_error(&notice)?;
    }
    outcome
}
