//! Finds the rows of totals, which a sum would count twice.

use std::ops::Range;

use super::cells::Cell;
use super::columns::Column;
use super::grid::Grid;
use crate::base::abbreviate;
use crate::number::Context;
use crate::value::{Result, RuntimeError};

#[rustfmt::skip]
const TOTALS: &[&str] = &[
    "total", "totals", "subtotal", "sum", "all", "overall", "summe", "gesamt", "insgesamt",
    "zwischensumme", "ergebnis", "gesamtergebnis", "gesamtsumme", "totaal", "totale", "totalt",
    "suma", "summa", "razem", "celkem", "toplam", "yhteensä", "итого", "всего", "合计", "总计", "小计",
    "合計", "总和", "gesamtbetrag", "gesamtkosten", "endsumme", "endbetrag", "somme", "soma",
];
const MEANS: &[&str] = &["mean", "average", "avg", "mittelwert", "durchschnitt", "moyenne", "平均"];
/// These are known only by coming after one of the others.
const STATISTICS: &[&str] =
    &["median", "sd", "stdev", "std", "variance", "min", "minimum", "max", "maximum", "count"];

fn is_one_of(labels: &[&str], word: &str) -> bool {
    let word = word.trim_matches(|it: char| !it.is_alphanumeric());
    match word.is_ascii() {
        true => labels.iter().any(|label| label.eq_ignore_ascii_case(word)),
        false => labels.contains(&&*word.to_lowercase()),
    }
}

/// Which cell of a row has one of some labels in it, as `Total:` and `Grand total` do.
fn label(labels: &[&str], grid: &Grid, row: usize) -> Option<usize> {
    let (place, cell) = grid
        .row(row)
        .enumerate()
        .find(|(_, cell)| cell.starts_with(|it: char| it.is_alphabetic() || it == '*'))?;
    (cell.len() <= 40 && cell.split(' ').any(|word| is_one_of(labels, word))).then_some(place)
}

/// The rows that are left out, and a last one that is kept although it says that it is a total.
#[derive(Default)]
pub(super) struct Totals {
    pub rows: Vec<usize>,
    pub doubtful: Option<usize>,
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
/// A last one that does not quite add up is one if `is_expected`.
pub(super) fn find(
    grid: &Grid,
    columns: &[Column],
    is_expected: bool,
    context: &Context,
) -> Result<Totals> {
    let finder = Finder { grid, columns, context };
    let Some(last) = (0..grid.len()).rfind(|&row| finder.numbers(row).next().is_some()) else {
        return Ok(Totals::default());
    };
    let is_statistic = |row| [MEANS, STATISTICS].iter().any(|it| label(it, grid, row).is_some());
    let end = (0..=last).rfind(|&row| !is_statistic(row)).map_or(0, |row| row + 1);
    // A spreadsheet's sum needs no label, if the cells before it are empty.
    let is_bare = |row| row + 1 == end && row > 1 && grid.row(row).next() == Some("");
    let labelled = |row| Some((row, label(TOTALS, grid, row).or(is_bare(row).then_some(0))?));

    let zero = Sums { columns: vec![0.0; columns.len()], rows: 0 };
    let (mut all, mut block, mut added) = (zero.clone(), zero.clone(), 0);
    let mut found = Totals::default();
    for (row, label) in (0..end).filter_map(labelled) {
        context.budget.spend(0)?;
        finder.add(&mut [&mut all, &mut block], added..row);
        let name = grid.row(row).nth(label).unwrap_or_default();
        let is_plainly_total = is_one_of(TOTALS, name) || !found.rows.is_empty();
        let agreement = |sums: &Sums| match sums.rows {
            // Two films may share a year, and one be called `Total Recall`.
            ..2 if !is_plainly_total => Agreement::None,
            _ => finder.agreement(row, label, sums),
        };
        let agreement = if row == 0 {
            let mut rest = zero.clone();
            finder.add(&mut [&mut rest], 1..end);
            agreement(&rest)
        } else {
            agreement(&all).max(agreement(&block))
        };
        let is_total = match agreement {
            Agreement::All => true,
            _ if row + 1 < end || name.is_empty() => false,
            Agreement::None if !is_plainly_total => false,
            _ if is_expected => true,
            Agreement::None if found.rows.is_empty() => {
                found.doubtful = Some(row);
                false
            }
            _ => return Err(not_the_sums(name, grid.line(row))),
        };
        added = row + usize::from(is_total);
        if is_total {
            found.rows.push(row);
            block = zero.clone();
        }
    }
    let is_mean = |row| {
        let Some(label) = label(MEANS, grid, row) else { return false };
        let mut means = all.clone();
        finder.add(&mut [&mut means], added..end);
        means.columns.iter_mut().for_each(|sum| *sum /= means.rows as f64);
        means.rows > 1 && finder.agreement(row, label, &means) == Agreement::All
    };
    if (end > 0 && found.rows.last() == Some(&(end - 1))) || (end..=last).take(9).any(is_mean) {
        found.rows.extend(end..=last);
    }
    Ok(found)
}

fn not_the_sums(name: &str, line: usize) -> RuntimeError {
    RuntimeError::new(format!(
        "this is ambiguous: line {line} says `{}`, but not all of its numbers are the sums",
        abbreviate(name, 40)
    ))
    .hint("give the option `totals: false` to leave it out, or `totals: true` to keep it")
}
