//! From CSV text to a table: cut it into cells, survey each column, and only then read the cells.

use super::cells::{Cell, Decimal, is_currency, trimmed};
use super::columns::{self, Column, Survey};
use super::grid::Grid;
use super::layout::{Layout, is_rule, is_year};
use super::totals::{self, Totals};
use crate::base::{plain_spelling, plural, spreadsheet};
use crate::number::Context;
use crate::syntax::unit;
use crate::value::{Interner, Map, Result, RuntimeError, Value, claim_items, claim_text};

pub(super) struct Options {
    pub separator: Option<u8>,
    pub decimal: Option<Decimal>,
    pub has_header: Option<bool>,
    pub skip: Option<usize>,
    /// The names or indexes of the columns that stay text; `None` for all.
    pub text: Option<Vec<Value>>,
    pub keeps_totals: Option<bool>,
}

pub(super) struct Table {
    pub rows: Value,
    /// The lines of the totals that were left out.
    pub totals: Vec<usize>,
    /// A line that is kept, although it says that it is a total.
    pub doubtful_total: Option<usize>,
}

fn ragged(line: usize, cells: usize, header: usize, header_line: usize) -> RuntimeError {
    let cells = plural(cells, "cell");
    RuntimeError::new(format!(
        "line {line} has {cells}, but the header on line {header_line} has {header}"
    ))
    .help(format!(
        "quote a cell that holds the separator; if line {header_line} is no header, give `skip: \
         {header_line}` or `header: false`; `separator:` names another separator"
    ))
}

/// The header's names, and the cells under it.
fn cut(
    text: &str,
    layout: &mut Layout,
    has_header: bool,
    context: &Context,
) -> Result<(Vec<String>, Grid)> {
    let (mut header, mut grid) = (Vec::new(), Grid::default());
    claim_text(text.len())?;
    spreadsheet::read(text, layout.separator, |line, record, is_unclosed| {
        context.budget.step()?;
        let cells = record.iter().map(trimmed);
        if line < layout.first_line || (grid.len() == 0 && is_rule(cells.clone())) {
            return Ok(true);
        } else if is_unclosed {
            return Err(RuntimeError::new(format!("a quote on line {line} is never closed"))
                .hint("a quote inside a quoted cell is written twice"));
        } else if has_header && header.is_empty() {
            layout.first_line = line;
            header = cells.map(|name| spreadsheet::unguarded(name).to_owned()).collect();
            return Ok(true);
        } else if has_header && cells.clone().skip(header.len()).any(|cell| !cell.is_empty()) {
            return Err(ragged(line, record.len(), header.len(), layout.first_line));
        }
        claim_items(grid.cell_ends.len() + record.len())?;
        for cell in cells.take(if has_header { header.len() } else { usize::MAX }) {
            let is_wide_number = cell.starts_with(|it: char| !it.is_ascii())
                && cell.chars().all(|it| "0123456789.,-".contains(plain_spelling(it)));
            match is_wide_number {
                true => grid.text.extend(cell.chars().map(plain_spelling)),
                false => grid.text.push_str(cell),
            }
            grid.cell_ends.push(grid.text.len() as u32);
        }
        grid.rows.push((line as u32, grid.cell_ends.len() as u32));
        Ok(true)
    })?;
    Ok((header, grid))
}

pub(super) fn read(text: &str, options: &Options, context: &Context) -> Result<Table> {
    let (declared, text) = spreadsheet::declared_separator(spreadsheet::unfenced(text));
    // The lines that are skipped stay as empty ones, so that the rest keep their numbers.
    let skipped = options.skip.filter(|&count| count > 0).map(|count| {
        let lines = text.split_inclusive('\n').enumerate();
        lines.map(|(index, line)| if index < count { "\n" } else { line }).collect::<String>()
    });
    let (text, has_header) =
        (skipped.as_deref().unwrap_or(text), options.has_header != Some(false));
    let mut layout =
        Layout::of(text, options.separator.or(declared), has_header && options.skip.is_none())?;
    let (header, grid) = cut(text, &mut layout, has_header, context)?;
    let names: Vec<Value> = match has_header {
        true => header.iter().map(|name| name.as_str().into()).collect(),
        false => (0..(0..grid.len()).map(|row| grid.row(row).len()).max().unwrap_or(0))
            .map(Value::from)
            .collect(),
    };
    let surveys = survey(&grid, &names, options.text.as_deref(), context)?;
    if options.has_header.is_none() && options.skip.is_none() && is_data(&header, &surveys, &grid) {
        return Err(RuntimeError::new(format!(
            "this is ambiguous: line {} has numbers where names should be, so it may be no header",
            layout.first_line
        ))
        .hint("give the option `header: false` if it is a row, or `header: true`; `skip:` leaves out lines above the header"));
    }
    let columns = columns::settle(&surveys, options.decimal, layout.separator)?;
    let totals = match options.keeps_totals {
        Some(true) => Totals::default(),
        // Totals are found by their numbers, even in columns that are to stay text.
        Some(false) if options.text.is_none() => {
            let surveys = survey(&grid, &names, Some(&[]), context)?;
            let columns = columns::settle(&surveys, options.decimal, layout.separator)?;
            totals::find(&grid, &columns, true, context)?
        }
        given => totals::find(&grid, &columns, given.is_some(), context)?,
    };
    // A spreadsheet often writes columns that have no name and no cells.
    let is_kept: Vec<_> = names
        .iter()
        .zip(&surveys)
        .map(|(name, it)| it.is_used || name.length() != Some(0))
        .collect();
    let blank_row =
        blank_row(names.iter().zip(&is_kept).filter(|it| *it.1).map(|it| it.0), context)?;
    let mut strings = Interner::for_pieces_of(text);
    let row = |row: usize| {
        context.budget.spend(0)?;
        let cells = grid.row(row).zip(&columns).zip(&is_kept).filter(|it| *it.1).map(|it| it.0);
        let values =
            cells.map(|(cell, column): (_, &Column)| column.read(cell, &mut strings, context));
        if !has_header {
            return values.collect();
        }
        let mut row = blank_row.clone();
        row.values_mut()
            .zip(values)
            .try_for_each(|(place, value)| value.map(|it| place.set(it)))?;
        Ok(Value::from(row))
    };
    let first = usize::from(has_header && grid.len() > 1 && names_units(&grid, &columns));
    let rows = (first..grid.len())
        .filter(|row| totals.rows.binary_search(row).is_err())
        .map(row)
        .collect::<Result<_>>()?;
    let line = |row: usize| grid.line(row);
    let doubtful_total = totals.doubtful.map(line);
    Ok(Table { rows, totals: totals.rows.into_iter().map(line).collect(), doubtful_total })
}

fn survey<'a>(
    grid: &'a Grid,
    names: &[Value],
    text: Option<&[Value]>,
    context: &Context,
) -> Result<Vec<Survey<'a>>> {
    let survey = |name: &Value| Survey::named(name.preview(40, context), text.is_none());
    let mut surveys: Vec<_> = names.iter().map(survey).collect();
    for wanted in text.into_iter().flatten().filter(|_| !names.is_empty()) {
        let place = match wanted {
            Value::Int(_) => Value::position_in("row", names.len(), wanted, context)?,
            _ => super::place_of_name(names, wanted, context)?,
        };
        surveys[place].is_text = true;
    }
    for row in 0..grid.len() {
        context.budget.spend(0)?;
        grid.row(row)
            .zip(&mut surveys)
            .for_each(|(cell, survey)| survey.take(cell, grid.line(row)));
    }
    Ok(surveys)
}

/// Whether the header looks like one more row: each column of numbers has a number for its name.
fn is_data(header: &[String], surveys: &[Survey<'_>], grid: &Grid) -> bool {
    let numeric =
        || (0..header.len()).filter(|&it| surveys[it].has_numbers && !surveys[it].is_text);
    let names_a_year =
        |place: usize| is_year(&header[place]) && !grid.row(0).nth(place).is_some_and(is_year);
    let numbers: Vec<_> = numeric().map(|place| header[place].parse::<u64>().ok()).collect();
    let is_numbered = numbers.len() > 2
        && numbers.len() < header.len()
        && (0..=1).any(|first| (first..).zip(&numbers).all(|(count, &it)| it == Some(count)));
    numeric().all(|place| matches!(Cell::of(&header[place]), Cell::Number(_) | Cell::Missing))
        && !(numeric().all(names_a_year) || is_numbered || header[0].is_empty())
}

/// Whether the first row is a part of the header, which gives the units of the numbers.
fn names_units(grid: &Grid, columns: &[Column]) -> bool {
    let is_unit = |cell: &str| {
        let inside = cell.trim_matches(['(', ')', '[', ']']);
        unit::read(inside, &Default::default()).is_some() || inside == "%" || is_currency(inside)
    };
    let is_blank = |cell| matches!(Cell::of(cell), Cell::Empty | Cell::Missing);
    grid.row(0).all(|cell| is_blank(cell) || is_unit(cell))
        && grid.row(0).zip(columns).any(|(cell, &column)| column != Column::Text && is_unit(cell))
}

/// A map with the header's keys, and `nil` for each.
fn blank_row<'a>(names: impl Iterator<Item = &'a Value>, context: &Context) -> Result<Map> {
    let mut row = Map::default();
    for name in names {
        if row.get(name, context)?.is_some() {
            return Err(RuntimeError::new(format!(
                "two columns are named {}",
                name.preview(40, context)
            ))
            .hint(
                "rename one, or give `header: false`; `skip:` leaves out lines above the header",
            ));
        }
        row.insert(name, Value::Nil, context)?;
    }
    Ok(row)
}
