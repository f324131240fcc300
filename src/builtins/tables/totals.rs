//! Finds the rows of totals, which a sum would count twice.

use std::ops::Range;

use super::cells::Cell;
use super::columns::Column;
use super::reading::Grid;
use crate::diagnostic::abbreviate;
use crate::error::{Result, RuntimeError};
use crate::number::Context;

#[rustfmt::skip]
const LABELS: [&str; 17] = [
    "total", "totals", "subtotal", "sum", "summe", "gesamt", "insgesamt", "zwischensumme", "totaal",
    "totale", "suma", "итого", "合计", "总计", "小计", "合計", "总和",
];

fn is_label(word: &str) -> bool {
    let word = word.trim_matches(|it: char| !it.is_alphanumeric());
    match word.is_ascii() {
        true => LABELS.iter().any(|label| label.eq_ignore_ascii_case(word)),
        false => LABELS.contains(&&*word.to_lowercase()),
    }
}

/// Which cell of a row says that it is a total, as `Total:` and `Grand total` do.
fn label(grid: &Grid, row: usize) -> Option<usize> {
    let (place, cell) = grid
        .row(row)
        .enumerate()
        .find(|(_, cell)| cell.starts_with(|it: char| it.is_alphabetic() || it == '*'))?;
    (cell.len() <= 40 && cell.split(' ').any(is_label)).then_some(place)
}

/// The sums of some rows, in doubles, since a total may be rounded anyway.
#[derive(Clone)]
struct Sums {
    columns: Vec<f64>,
    rows: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Agreement {
    None,
    Some,
    All,
}

struct Finder<'a> {
    grid: &'a Grid,
    columns: &'a [Column],
    context: &'a Context,
}

impl Finder<'_> {
    /// Each number of a row: its column, its value, and what one in its last place is worth.
    fn numbers(&self, row: usize) -> impl Iterator<Item = (usize, f64, f64)> {
        self.grid.row(row).zip(self.columns).enumerate().filter_map(|(place, (cell, column))| {
            let (Column::Numbers(decimal), Cell::Number(amount)) = (*column, Cell::of(cell)) else {
                return None;
            };
            let number = amount.read(decimal, self.context).ok()??;
            Some((place, number.stored_f64()?, amount.last_place(decimal)))
        })
    }

    fn add(&self, sums: &mut [&mut Sums], rows: Range<usize>) {
        sums.iter_mut().for_each(|sums| sums.rows += rows.len());
        for (place, number, _) in rows.flat_map(|row| self.numbers(row)) {
            sums.iter_mut().for_each(|sums| sums.columns[place] += number);
        }
    }

    fn agreement(&self, row: usize, label: usize, sums: &Sums) -> Agreement {
        // Two films may share a year, and one be called `Total Recall`.
        if sums.rows < 2 && !self.grid.row(row).nth(label).is_some_and(is_label) {
            return Agreement::None;
        }
        let (mut has_sum, mut has_other) = (false, false);
        for (place, total, last_place) in self.numbers(row).filter(|it| it.0 > label) {
            let rounding = (sums.rows as f64 * last_place / 2.0).min(total.abs() / 75.0);
            let is_sum = (total - sums.columns[place]).abs()
                <= rounding + total.abs() * 1e-11 + last_place * 1e-3;
            has_sum |= is_sum && total != 0.0;
            has_other |= !is_sum;
        }
        match (has_sum, has_other) {
            (true, false) => Agreement::All,
            (true, true) => Agreement::Some,
            (false, _) => Agreement::None,
        }
    }
}

/// The rows that say that they are totals, and add up those before them or, at the top, all the rest.
/// A last row of which only some numbers add up is one if `is_expected`, and is otherwise refused.
pub(super) fn find(
    grid: &Grid,
    columns: &[Column],
    is_expected: bool,
    context: &Context,
) -> Result<Vec<usize>> {
    let (finder, count) = (Finder { grid, columns, context }, grid.len());
    let zero = Sums { columns: vec![0.0; columns.len()], rows: 0 };
    let (mut all, mut block, mut added, mut totals) = (zero.clone(), zero.clone(), 0, Vec::new());
    for (row, label) in (0..count).filter_map(|row| Some((row, label(grid, row)?))) {
        context.budget.spend(0)?;
        finder.add(&mut [&mut all, &mut block], added..row);
        let agreement = if row == 0 {
            let mut rest = zero.clone();
            finder.add(&mut [&mut rest], 1..count);
            finder.agreement(row, label, &rest)
        } else {
            finder.agreement(row, label, &all).max(finder.agreement(row, label, &block))
        };
        let is_last = (row + 1..count).all(|later| finder.numbers(later).next().is_none());
        let is_total = match agreement {
            Agreement::Some if is_last && !is_expected => {
                let (name, line) = (grid.row(row).nth(label).unwrap_or_default(), grid.line(row));
                return Err(RuntimeError::new(format!(
                    "this is ambiguous: line {line} says `{}`, but only some of its numbers are the sums",
                    abbreviate(name, 40)
                ))
                .hint("give the option `totals: false` to leave it out, or `totals: true` to keep it"));
            }
            Agreement::Some => is_last,
            other => other == Agreement::All,
        };
        added = row + usize::from(is_total);
        if is_total {
            totals.push(row);
            block = zero.clone();
        }
    }
    Ok(totals)
}
