//! Finds the separator and the header in a file as people save it.

use super::cells::{Shape, trimmed};
use crate::sheet::{self, Record};

/// How many rows are looked at.
const SAMPLE: usize = 60;
/// The most rows that may stand above the header.
const TITLE_ROWS: usize = 12;
/// Stands for the separator of a file with one column.
const NO_SEPARATOR: u8 = 0x1f;

pub(super) struct Layout {
    pub separator: u8,
    /// The line of the header, or of the first row if there is none.
    pub first_line: usize,
}

/// How many cells a row has, up to its last that is not empty.
fn width(row: &Record) -> usize {
    row.cells.iter().rposition(|cell| !trimmed(cell).is_empty()).map_or(0, |last| last + 1)
}

/// How often the commonest of some counts occurs, and that count.
fn commonest(counts: impl Iterator<Item = usize> + Clone) -> (usize, usize) {
    let times = |count| (counts.clone().filter(|&other| other == count).count(), count);
    counts.clone().map(times).max().unwrap_or_default()
}

/// Whether a row holds a number. A year may be a column's name.
fn has_data(row: &Record) -> bool {
    row.cells.iter().map(|cell| trimmed(cell)).any(|cell| {
        Shape::of(cell) != Shape::Text
            && !cell.parse().is_ok_and(|n: u16| (1900..2100).contains(&n))
    })
}

/// Whether the first of these rows stands above the header, and is not the header itself.
fn is_title(rows: &[Record]) -> bool {
    let [row, next, later @ ..] = rows else { return false };
    let usual = commonest(rows[1..].iter().map(width)).1;
    let is_set_apart =
        next.line > row.line + 1 && later.first().is_none_or(|it| it.line == next.line + 1);
    let is_spaced = |row: &Record| row.cells.iter().skip(1).all(|cell| cell.starts_with(' '));
    // A sentence has a space after each comma, which the header then does not.
    let is_sentence = is_spaced(row) && (row.cells.len() == 1 || !is_spaced(next));
    let is_comment = row.cells[0].starts_with("# ");
    let heads_data = !has_data(next) && later.first().is_some_and(has_data);
    width(row) < usual || is_comment || (heads_data && is_sentence && (is_set_apart || usual > 1))
}

/// How many rows stand above the header. Rows are skipped only if one that can be a header follows.
fn title_rows(rows: &[Record]) -> usize {
    let titles = (0..TITLE_ROWS.min(rows.len())).take_while(|&it| is_title(&rows[it..])).count();
    if rows.get(titles).is_some_and(has_data) { 0 } else { titles }
}

impl Layout {
    pub fn of(text: &str, separator: Option<u8>, has_header: bool) -> Self {
        let candidates = separator.as_ref().map_or(&sheet::SEPARATORS[..], std::slice::from_ref);
        let reading = |&separator: &u8| {
            let rows = sheet::records(text, separator, SAMPLE);
            let table = &rows[if has_header { title_rows(&rows) } else { 0 }..];
            let columns = table.first().map_or(0, |first| first.cells.len());
            let agreeing = table.iter().filter(|row| row.cells.len() == columns).count();
            let first_line = table.first().map_or(0, |first| first.line);
            ((columns > 1, agreeing), Self { separator, first_line })
        };
        // Among equals the last wins: a comma is the likeliest to stand inside a cell.
        let best = candidates.iter().map(reading).max_by_key(|reading| reading.0);
        match best.expect("there is a candidate") {
            ((false, _), _) if separator.is_none() => {
                Self::of(text, Some(NO_SEPARATOR), has_header)
            }
            (_, layout) => layout,
        }
    }
}
