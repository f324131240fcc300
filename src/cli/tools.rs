//! The learning tools, as the command line and the REPL both offer them.

use std::sync::Arc;

use super::arguments::Program;
use super::{App, Exit, read_script, stream};
use crate::debug::{self, Format, listing, table, trace};
use crate::notation::{self, Method, Notation};
use crate::session::Names;
use crate::source::{Source, Span};

impl Program {
    pub(super) fn load(&self) -> Result<(Arc<Source>, Names), Exit> {
        match &self.file {
            Some(path) => Ok((read_script(path)?, Names::All)),
            None => Ok((Source::new("<-e>", self.code.join("\n\n")), Names::OutsideFunctions)),
        }
    }
}

impl App {
    pub(super) fn bytecode(
        &mut self,
        source: &Arc<Source>,
        optimized: bool,
        format: Format,
    ) -> Result<(), Exit> {
        // The optimizer asks which globals the code assigns.
        let names = if optimized { Names::None } else { Names::OnlyListed };
        let script = self.compile(source, names, false)?;
        let chunk = &script.function.chunk;
        let vm = &mut self.session.vm;
        let text = if optimized {
            debug::optimized_listing(chunk, vm, format)
        } else {
            listing::listing(chunk, &vm.globals, format)
        };
        self.write(&text)
    }

    pub(super) fn trace(
        &mut self,
        source: &Arc<Source>,
        names: Names,
        options: trace::Options,
    ) -> Result<(), Exit> {
        let script = self.compile(source, names, false)?;
        Ok(trace::trace(&mut self.session, &script, options)?)
    }

    /// `--notation` stands in for a missing `--from`.
    fn given_notation(&self, from: Option<Notation>) -> Option<Notation> {
        from.or(Some(self.settings.notation).filter(|&notation| notation != Notation::Infix))
    }

    pub(super) fn convert(
        &mut self,
        source: &Arc<Source>,
        from: Option<Notation>,
        to: Notation,
    ) -> Result<(), Exit> {
        let expression = notation::detect(&source.text, self.given_notation(from), Some(to))
            .map_err(|error| error.within(source))?;
        self.write(&(expression.tree.write(to) + "\n"))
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
                    self.write("\n")?
                }
                line => self.convert(
                    &Source::starting_at(number, stream::NAME, line.trim_end().to_owned()),
                    from,
                    to,
                )?,
            }
        }
        Ok(())
    }

    pub(super) fn explain(
        &mut self,
        text: &str,
        from: Option<Notation>,
        method: Option<Method>,
        integer_division: bool,
        format: Format,
    ) -> Result<(), Exit> {
        let source = Source::new("<expression>", text);
        let from = self.given_notation(from);
        // A method that is for one notation settles an expression that would fit two.
        let natural = method
            .and_then(Method::notation)
            .and_then(|natural| notation::detect(&source.text, from.or(Some(natural)), None).ok());
        let expression = natural.map_or_else(|| notation::detect(&source.text, from, None), Ok);
        let explanation = expression.and_then(|expression| {
            notation::explain(&expression, method, integer_division, &self.session.vm.context)
        });
        let terminal = self.session.vm.world.terminal.as_ref();
        let width = terminal.and_then(|terminal| terminal.size()).map(|(columns, _)| columns);
        self.write(&table::render_explanation(
            &explanation.map_err(|error| error.within(&source))?,
            format,
            width,
        ))?;
        Ok(self.session.vm.report_notes(&source, Span::new(0..source.text.len()))?)
    }
}
