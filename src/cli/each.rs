//! `--each`: the same code for every line of standard input.

use std::sync::Arc;

use super::{App, Exit};
use crate::base::{Source, spreadsheet};
use crate::builtins::lone_cell;
use crate::number::Context;
use crate::session::{Failure, Names};
use crate::value::{List, Result, RuntimeError, Value};

const VARIABLES: [&str; 3] = ["line", "fields", "line_number"];

fn fields(line: &str, separator: Option<&str>, context: &Context) -> Result<Value> {
    let cell = |text: &str| lone_cell(text, separator == Some(";"), context);
    let fields = List::of([].into_iter());
    let mut add = |text: &str| fields.push(cell(text)?);
    match separator {
        None => line.split_whitespace().try_for_each(add)?,
        Some(separator) if let (&[byte], true) = (separator.as_bytes(), line.contains('"')) => {
            spreadsheet::read(line, byte, |_, cells, is_unclosed| match is_unclosed {
                true => Err(RuntimeError::new("a quote is not closed on its line")
                    .hint("`read_csv` reads cells that span lines")),
                false => cells.iter().try_for_each(&mut add).map(|()| true),
            })?
        }
        Some(separator) if let &[byte] = separator.as_bytes() => {
            let mut start = 0;
            line.as_bytes().split(|&it| it == byte).try_for_each(|cell| {
                start += cell.len() + 1;
                add(&line[start - cell.len() - 1..start - 1])
            })?
        }
        Some(separator) => line.split(separator).try_for_each(add)?,
    }
    Ok(Value::List(fields))
}

impl App {
    pub(super) fn run_each(
        &mut self,
        code: &Arc<Source>,
        separator: Option<&str>,
        keeps_going: bool,
    ) -> std::result::Result<(), Exit> {
        let globals = VARIABLES.map(|name| self.calc.session.set_global(name, Value::Nil));
        let script = self.calc.compile(code, Names::OutsideFunctions, false)?;
        for number in 1_usize.. {
            let line = self.next_line()?;
            if line.is_empty() {
                break;
            }
            let (line, session) =
                (line.strip_suffix('\n').unwrap_or(&line), &mut self.calc.session);
            let outcome = fields(line, separator, session.context()).and_then(|fields| {
                for (global, value) in globals.into_iter().zip([line.into(), fields, number.into()])
                {
                    session.replace_global(global, value).discard();
                }
                session.run(&script)
            });
            if let Err(error) = outcome {
                let error = error.on_input_line(number);
                self.survive(Exit::Program(Failure::Run(error)), keeps_going)?;
            }
        }
        Ok(())
    }
}
