//! From CSV text to a table.

use super::cells::{Decimal, Shape, trimmed};
use super::layout::Layout;
use crate::diagnostic::{abbreviate, plural};
use crate::error::{Result, RuntimeError};
use crate::number::Context;
use crate::sheet;
use crate::value::{Map, Value, claim_items};

pub(super) struct Options {
    pub separator: Option<u8>,
    pub decimal: Option<Decimal>,
    pub has_header: bool,
}

/// A cell, and its line.
type Witness = Option<(String, usize)>;

/// What a column's cells have shown of its decimal mark.
#[derive(Default)]
struct Column {
    name: String,
    is_used: bool,
    has_text: bool,
    point: Witness,
    comma: Witness,
    either: Witness,
    /// One such as `1,200`, which is ambiguous whatever the separator.
    either_with_comma: Witness,
    /// One such as `1.234.567`, which among text is more likely a code.
    has_dotted_groups: bool,
}

impl Column {
    /// A cell's value. One that depends on the column's decimal mark stays text for now.
    fn take(&mut self, cell: &str, line: usize, context: &Context) -> Result<Value> {
        let shape = Shape::of(cell);
        let witness = match shape {
            Shape::Whole => return Decimal::Point.read(cell, context),
            Shape::Text => {
                self.has_text |= !cell.is_empty();
                return Ok((!cell.is_empty()).then_some(cell).into());
            }
            Shape::Only(Decimal::Comma) if !cell.contains(',') => {
                self.has_dotted_groups = true;
                return Ok(cell.into());
            }
            Shape::Only(Decimal::Point) => &mut self.point,
            Shape::Only(Decimal::Comma) => &mut self.comma,
            Shape::Either if cell.contains(',') => &mut self.either_with_comma,
            Shape::Either => &mut self.either,
        };
        witness.get_or_insert_with(|| (abbreviate(cell, 30), line));
        match shape {
            Shape::Only(Decimal::Point) => Decimal::Point.read(cell, context),
            _ => Ok(cell.into()),
        }
    }

    /// The mark by which to read the cells that were left as text, if any were.
    fn decimal(&self, among_semicolons: bool) -> Result<Option<Decimal>> {
        let doubtful = self.either_with_comma.as_ref().or(self.either.as_ref());
        let reason = match (&self.point, &self.comma, doubtful) {
            (Some((a, first)), Some((b, second)), _) => {
                format!("holds both `{a}`, on line {first}, and `{b}`, on line {second}")
            }
            (Some(_), None, doubtful) => return Ok(doubtful.map(|_| Decimal::Point)),
            (None, Some(_), _) => return Ok(Some(Decimal::Comma)),
            _ if self.has_dotted_groups && !self.has_text => return Ok(Some(Decimal::Comma)),
            (.., None) => return Ok(None),
            _ if !among_semicolons && self.either_with_comma.is_none() => {
                return Ok(Some(Decimal::Point));
            }
            (.., Some((cell, line))) => {
                format!("holds `{cell}`, on line {line}, which can be read two ways")
            }
        };
        Err(RuntimeError::new(format!(
            "the decimal mark is unclear: column {} {reason}",
            self.name
        ))
        .hint("give the option `decimal: \".\"` or `decimal: \",\"`"))
    }
}

fn ragged(line: usize, cells: usize, header: usize, header_line: usize) -> RuntimeError {
    let cells = plural(cells, "cell");
    RuntimeError::new(format!(
        "line {line} has {cells}, but the header on line {header_line} has {header}"
    ))
    .hint("quote a cell that holds the separator, or give `separator:` or `header: false`")
}

pub(super) fn read(text: &str, options: &Options, context: &Context) -> Result<Value> {
    let (declared, text) = sheet::declared_separator(sheet::unfenced(text));
    let layout = Layout::of(text, options.separator.or(declared), options.has_header);
    let (mut header, mut columns) = (Vec::<Value>::new(), Vec::<Column>::new());
    // The cells of all the rows, and how many each row has.
    let (mut cells, mut widths) = (Vec::new(), Vec::new());
    sheet::read(text, layout.separator, |line, record, is_unclosed| {
        context.budget.step()?;
        if line < layout.first_line {
            return Ok(true);
        }
        if is_unclosed {
            return Err(RuntimeError::new(format!("a quote on line {line} is never closed"))
                .hint("a quote inside a quoted cell is written twice"));
        }
        if options.has_header && line == layout.first_line {
            header = record.iter().map(|name| trimmed(name).into()).collect();
            let named =
                |name: &Value| Column { name: name.preview(40, context), ..Column::default() };
            columns = header.iter().map(named).collect();
            return Ok(true);
        }
        if !options.has_header {
            let numbered = |index: usize| Column { name: index.to_string(), ..Column::default() };
            columns.extend((columns.len()..record.len()).map(numbered));
        } else if record.iter().skip(header.len()).any(|cell| !trimmed(cell).is_empty()) {
            return Err(ragged(line, record.len(), header.len(), layout.first_line));
        }
        claim_items(cells.len() + record.len())?;
        for (cell, column) in record.iter().map(trimmed).zip(&mut columns) {
            column.is_used |= !cell.is_empty();
            cells.push(match options.decimal {
                Some(decimal) => decimal.read(cell, context)?,
                None => column.take(cell, line, context)?,
            });
        }
        widths.push(record.len().min(columns.len()));
        Ok(true)
    })?;
    let marks = columns.iter().map(|column| column.decimal(layout.separator == b';'));
    let marks = marks.collect::<Result<Vec<_>>>()?;
    let blank_row = blank_row(&header, &columns, context)?;
    let mut cells = cells.into_iter();
    let row = |width: usize| {
        context.budget.spend(0)?;
        let settled = cells.by_ref().take(width).zip(&marks).map(|cell| match cell {
            (Value::String(text), Some(decimal)) => decimal.read(&text, context),
            (cell, _) => Ok(cell),
        });
        if !options.has_header {
            return settled.collect();
        }
        let mut row = blank_row.clone();
        let mut places = row.values_mut();
        for ((cell, name), column) in settled.zip(&header).zip(&columns) {
            if is_kept(name, column) {
                places.next().expect("each kept column has a key").set(cell?);
            }
        }
        drop(places);
        Ok(Value::from(row))
    };
    widths.into_iter().map(row).collect()
}

/// A spreadsheet often writes columns that have no name and no cells.
fn is_kept(name: &Value, column: &Column) -> bool {
    column.is_used || name.length() != Some(0)
}

/// A map with the header's keys, and `nil` for each.
fn blank_row(header: &[Value], columns: &[Column], context: &Context) -> Result<Map> {
    let mut row = Map::with_capacity(header.len());
    for (name, column) in header.iter().zip(columns).filter(|(name, it)| is_kept(name, it)) {
        if row.get(name, context)?.is_some() {
            return Err(RuntimeError::new(format!("two columns are named {}", column.name))
                .hint("rename one, or give the option `header: false`"));
        }
        row.insert(name, Value::Nil, context)?;
    }
    Ok(row)
}
