//! Finds the separator and the header in a file as people save it.
//!
//! A line is skipped only if it cannot be the header. Where it may or may not be, the file is refused.

use super::cells::{Cell, trimmed};
use crate::base::spreadsheet::Record;
use crate::base::{abbreviate, spreadsheet};
use crate::value::{Result, RuntimeError};

/// How many rows are looked at.
const SAMPLE: usize = 80;
/// The most rows that may stand above the header.
const TITLE_ROWS: usize = 30;
/// Among equals the last wins: a comma is the likeliest to stand inside a cell.
const SEPARATORS: [u8; 4] = [b'|', b',', b';', b'\t'];
/// Stands for the separator of a file with one column.
const NO_SEPARATOR: u8 = 0x1f;

pub(super) struct Layout {
    pub separator: u8,
    /// The lines before this one are titles.
    pub first_line: usize,
}

#[derive(PartialEq)]
enum Role {
    Header,
    Title,
    Doubtful,
}

fn cells(row: &Record) -> impl Iterator<Item = &str> {
    row.cells.iter().map(|cell| trimmed(cell))
}

/// How many cells a row has, up to its last that is not empty.
fn width(row: &Record) -> usize {
    row.cells.iter().rposition(|cell| !trimmed(cell).is_empty()).map_or(0, |last| last + 1)
}

/// The commonest width. Titles come first, so the later rows count for more.
fn usual_width(rows: &[Record]) -> usize {
    let weight =
        |width_| (1..).zip(rows).filter(|it| width(it.1) == width_).map(|it| it.0).sum::<usize>();
    rows.iter().map(width).max_by_key(|&width| (weight(width), width)).unwrap_or(0)
}

pub(super) fn is_year(cell: &str) -> bool {
    cell.parse().is_ok_and(|year: u16| (1900..=2100).contains(&year))
}

/// Whether a cell is a number, a date or a time.
fn is_datum(cell: &str) -> bool {
    matches!(Cell::of(cell), Cell::Number(_))
        || (cell.starts_with(|it: char| it.is_ascii_digit()) && !cell.contains(char::is_alphabetic))
}

/// A year may be a column's name.
fn has_data(row: &Record) -> bool {
    cells(row).any(|cell| is_datum(cell) && !is_year(cell))
}

/// Whether a row has only words, and one of them has data under it.
fn heads_data(row: &Record, later: &[Record]) -> bool {
    let heads = |under: &Record| {
        cells(row).zip(cells(under)).any(|(name, cell)| {
            (matches!(Cell::of(name), Cell::Word | Cell::Code) && is_datum(cell))
                || (is_year(name) && is_datum(cell) && !is_year(cell))
        })
    };
    !has_data(row) && later.iter().take(5).any(heads)
}

/// What the first of some rows is.
fn role(rows: &[Record]) -> Role {
    let [row, next, later @ ..] = rows else { return Role::Header };
    let columns = usual_width(&rows[1..]);
    let is_used = |index: &usize| {
        rows[1..].iter().any(|it| cells(it).nth(*index).is_some_and(|it| !it.is_empty()))
    };
    let unnamed = |row: &Record| {
        (0..columns)
            .filter(is_used)
            .filter(|&it| cells(row).nth(it).is_none_or(str::is_empty))
            .count()
    };
    // One column may go without a name.
    let can_head = |row: &Record| row.cells.len() >= columns && unnamed(row) <= 1;
    let is_lone = cells(row).filter(|cell| !cell.is_empty()).count() == 1;
    let is_set_apart =
        row.is_apart_from(next) && !later.first().is_some_and(|it| next.is_apart_from(it));
    // A sentence has a space after each comma, which the header then does not.
    let is_spaced =
        |row: &Record| row.cells[..width(row)].iter().skip(1).all(|cell| cell.starts_with(' '));
    let is_sentence = !is_lone && is_spaced(row) && (width(next) == 1 || !is_spaced(next));
    let is_comment = row.cells[0].starts_with("# ");
    let next_heads = heads_data(next, later);

    if !can_head(row) {
        let words = row.cells[0].split_whitespace().count();
        let is_plainly_title = is_set_apart || is_comment || has_data(row) || !can_head(next);
        return match () {
            () if can_head(next) && has_data(next) => Role::Header,
            () if is_plainly_title
                || (next_heads && (is_lone || is_sentence || row.cells.len() >= columns)) =>
            {
                Role::Title
            }
            () if is_lone
                && (row.cells.len() >= columns
                    || (words > 1 && words != columns && columns > 2)) =>
            {
                Role::Title
            }
            () => Role::Header,
        };
    }
    let is_only_first = is_lone && width(row) == 1;
    let is_phrase = is_only_first && row.cells[0].trim().contains(' ');
    // Under a line that can be the header, a year is more likely data than a name.
    let next_heads = next_heads && !cells(next).any(is_year);
    // Lines such as `Account,12345` may stand above the table, padded to its width.
    let is_full_header = |at: &usize| {
        unnamed(&rows[*at]) == 0
            && !cells(&rows[*at]).any(is_year)
            && heads_data(&rows[*at], &rows[at + 1..])
    };
    let later_header = (2..rows.len().min(TITLE_ROWS)).find(is_full_header);
    let follows_gap =
        |at: usize| rows[at - 1].is_apart_from(&rows[at]) && !rows[at].is_apart_from(&rows[at + 1]);
    let has_gap = cells(row).take(width(row)).skip(1).any(str::is_empty) && unnamed(next) == 0;
    let may_be_title = is_sentence || is_set_apart || has_data(row) || is_comment || has_gap;
    let is_narrow = |row: &Record| width(row) < columns;
    match () {
        () if next_heads && is_narrow(row) && (is_only_first || is_set_apart) => Role::Title,
        () if next_heads && (is_sentence || is_phrase) && (is_set_apart || is_comment) => {
            Role::Title
        }
        () if next_heads && (may_be_title || is_phrase) => Role::Doubtful,
        () if let Some(at) = later_header
            .filter(|&at| follows_gap(at) || has_data(row) || is_lone && columns > 1) =>
        {
            if follows_gap(at) && rows[..at].iter().all(is_narrow) {
                Role::Title
            } else {
                Role::Doubtful
            }
        }
        () if is_only_first
            && columns > 1
            && !has_data(next)
            && rows[1..].iter().all(|it| width(it) == 2) =>
        {
            if is_set_apart {
                Role::Title
            } else {
                Role::Doubtful
            }
        }
        () => Role::Header,
    }
}

/// Whether a row is the rule that Markdown draws under a header.
pub(super) fn is_rule<'a>(mut cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    cells.clone().all(|it| it.trim_matches(['-', ':']).is_empty())
        && cells.any(|it| it.contains("---"))
}

impl Layout {
    /// `finds_header` is false if the text starts with the first row, or with the header.
    pub fn of(text: &str, separator: Option<u8>, finds_header: bool) -> Result<Self> {
        // `to_csv` writes no title. It is known by a quoted header of one cell, or a marked empty row.
        let is_marked = |rows: &[Record]| {
            (text.starts_with('"') && rows.iter().all(|it| it.cells.len() == 1))
                || text
                    .lines()
                    .take(TITLE_ROWS)
                    .any(|line| spreadsheet::is_marked_empty(line, b','))
        };
        let candidates = separator.as_ref().map_or(&SEPARATORS[..], std::slice::from_ref);
        let reading = |&separator: &u8| {
            let mut rows = spreadsheet::records(text, separator, SAMPLE);
            rows.retain(|row| {
                width(row) > 0 && !is_rule(row.cells.iter().map(|cell| trimmed(cell)))
            });
            let most =
                if finds_header && !is_marked(&rows) { TITLE_ROWS.min(rows.len()) } else { 0 };
            let titles = (0..most).take_while(|&it| role(&rows[it..]) == Role::Title).count();
            // Nothing is skipped unless a row that can be the header follows.
            let titles = if rows.get(titles).is_some_and(has_data) { 0 } else { titles };
            (separator, rows.split_off(titles))
        };
        let score = |(_, rows): &(u8, Vec<Record>)| {
            let columns = rows.first().map_or(0, |first| first.cells.len());
            let usual = if columns > 1 { columns } else { usual_width(rows) };
            let agreeing = rows.iter().filter(|row| row.cells.len() == usual).count();
            // The wrong separator leaves quotes in the cells.
            let quotes =
                rows.iter().flat_map(|row| &row.cells).flat_map(|it| it.matches('"')).count();
            let is_clean = !rows.iter().any(|row| row.is_unclosed)
                && !rows.iter().take(1).flat_map(|row| &row.cells).any(|it| it.contains(",\""));
            (columns > 1, usual > 1, is_clean, agreeing, std::cmp::Reverse(quotes))
        };
        let best = candidates.iter().map(reading).max_by_key(score).expect("there is a candidate");
        let (best_separator, rows) = &best;
        if separator.is_none() && !score(&best).0 && is_one_column(rows, *best_separator) {
            return Self::of(text, Some(NO_SEPARATOR), finds_header);
        }
        if finds_header && !is_marked(rows) && role(rows) == Role::Doubtful {
            let (line, shown) =
                (rows[0].line, rows[0].cells.join(&char::from(*best_separator).to_string()));
            let heads = (1..rows.len() - 1).find(|&at| heads_data(&rows[at], &rows[at + 1..][..1]));
            let titles = heads.map_or(line, |at| rows[at].line - 1);
            return Err(RuntimeError::new(format!(
                "this is ambiguous: line {line}, `{}`, could be the header, or a title above it",
                abbreviate(&shown, 40)
            ))
            .help(format!(
                "give the option `skip: {}` if it is the header, or `skip: {titles}`",
                line - 1
            )));
        }
        // Without a header, a row that is marked as empty is the first.
        let first_line = rows.first().filter(|_| finds_header).map_or(0, |first| first.line);
        Ok(Self { separator: *best_separator, first_line })
    }
}

/// Whether the separators under a header of one cell belong to the cells, as in `1,5` or `Smith, Ann`.
fn is_one_column(rows: &[Record], separator: u8) -> bool {
    let is_whole = |row: &Record| {
        row.cells[1..].iter().all(|cell| cell.starts_with(' '))
            || matches!(
                Cell::of(trimmed(&row.cells.join(&char::from(separator).to_string()))),
                Cell::Number(_)
            )
    };
    usual_width(rows) < 2
        || rows.iter().skip(1).any(|row| row.cells.len() == 1)
        || rows.iter().all(is_whole)
}
