//! What a column holds, judged from all its cells, and the decimal mark, judged from all the columns.

use super::cells::{Cell, Decimal, Shape, small_number};
use crate::base::{abbreviate, spreadsheet};
use crate::number::Context;
use crate::value::{Interner, Result, RuntimeError, Value};

/// A cell, and its line.
type Witness<'a> = Option<(&'a str, usize)>;

/// What a column's cells have shown.
#[derive(Default)]
pub(super) struct Survey<'a> {
    /// As an error names the column.
    pub name: String,
    pub is_used: bool,
    pub is_text: bool,
    pub has_numbers: bool,
    has_dotted_groups: bool,
    currency: Option<&'a str>,
    point: Witness<'a>,
    comma: Witness<'a>,
    /// One such as `1.200`, and one such as `1,200`.
    either_point: Witness<'a>,
    either_comma: Witness<'a>,
    /// A decimal is saved with all its places, or with no last zero. So `1.200` beside `350` may be grouped.
    has_last_zero: bool,
    has_short_whole: bool,
    has_long_whole: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Text,
    Numbers(Decimal),
}

impl<'a> Survey<'a> {
    pub fn named(name: String, is_text: bool) -> Self {
        Self { name, is_text, ..Self::default() }
    }

    #[inline]
    pub fn take(&mut self, cell: &'a str, line: usize) {
        self.is_used |= !cell.is_empty();
        if self.is_text {
            return;
        }
        let amount = match Cell::of(cell) {
            Cell::Number(amount) => amount,
            other => return self.is_text = matches!(other, Cell::Code),
        };
        self.has_numbers = true;
        // Dollars and euros cannot be added up.
        if !amount.currency.is_empty() {
            self.is_text = *self.currency.get_or_insert(amount.currency) != amount.currency;
        }
        let witness = match amount.shape {
            Shape::Whole if amount.is_short() => return self.has_short_whole |= cell != "0",
            Shape::Whole => return self.has_long_whole = true,
            Shape::DottedGroups => return self.has_dotted_groups = true,
            Shape::Only(Decimal::Point) => &mut self.point,
            Shape::Only(Decimal::Comma) => &mut self.comma,
            Shape::Either if amount.has_comma() => &mut self.either_comma,
            Shape::Either => {
                self.has_last_zero |= amount.ends_in_zero();
                &mut self.either_point
            }
        };
        witness.get_or_insert((cell, line));
    }

    fn unclear(&self, reason: &str) -> RuntimeError {
        RuntimeError::new(format!("the decimal mark is unclear: column {} holds {reason}", self.name))
            .help(format!(
                "give the option `decimal: \".\"` or `decimal: \",\"`, or `text: [{}]` to keep it as text",
                self.name
            ))
    }

    /// `marks` says whether a decimal point, and a decimal comma, is shown anywhere in the table.
    /// The separator is `None` for a lone column.
    fn settle(&self, marks: (bool, bool), separator: Option<u8>) -> Result<Column> {
        let among_semicolons = separator == Some(b';');
        let looks_grouped = self.has_last_zero && self.has_short_whole && !self.has_long_whole;
        let shown =
            |(cell, line): (&str, usize)| format!("`{}`, on line {line}", abbreviate(cell, 30));
        let two_ways = |cell| Err(self.unclear(&(shown(cell) + ", which can be read two ways")));
        Ok(Column::Numbers(match (self.point, self.comma, marks) {
            _ if self.has_dotted_groups && (self.point.is_some() || !marks.1) => {
                return Ok(Column::Text);
            }
            (Some(a), Some(b), _) => {
                return Err(self.unclear(&format!("both {}, and {}", shown(a), shown(b))));
            }
            // Among semicolons, another column's point may be that of a date, as in `15.03`.
            (None, None, (has_point, false))
                if (among_semicolons || !has_point)
                    && let Some(cell) =
                        self.either_point.filter(|_| looks_grouped && separator != Some(b',')) =>
            {
                return two_ways(cell);
            }
            (Some(_), ..) | (_, None, (true, false)) => Decimal::Point,
            (_, Some(_), _) | (.., (false, true)) => Decimal::Comma,
            _ if self.has_dotted_groups => Decimal::Comma,
            // Money seldom has three places.
            _ => match self.either_comma.or(self.either_point.filter(|_| {
                among_semicolons || marks.1 || self.currency.is_some_and(|it| it != "$")
            })) {
                Some(cell) => return two_ways(cell),
                None => Decimal::Point,
            },
        }))
    }
}

pub(super) fn settle(
    surveys: &[Survey<'_>],
    given: Option<Decimal>,
    separator: u8,
) -> Result<Vec<Column>> {
    let is_numeric = |survey: &&Survey<'_>| survey.has_numbers && !survey.is_text;
    let numeric = || surveys.iter().filter(is_numeric);
    let has_point = numeric().any(|it| it.point.is_some() && !it.has_dotted_groups);
    let marks = (has_point, numeric().any(|it| it.comma.is_some()));
    let column = |survey| match given {
        _ if !is_numeric(&survey) => Ok(Column::Text),
        Some(Decimal::Point) if survey.has_dotted_groups => Ok(Column::Text),
        Some(decimal) => Ok(Column::Numbers(decimal)),
        None => survey.settle(marks, Some(separator).filter(|&it| it != b',' || surveys.len() > 1)),
    };
    surveys.iter().map(column).collect()
}

impl Column {
    #[inline]
    pub fn read(self, cell: &str, strings: &mut Interner, context: &Context) -> Result<Value> {
        if self == Self::Numbers(Decimal::Point)
            && let Some(small) = small_number(cell)
        {
            return Ok(small.into());
        }
        if let Self::Numbers(decimal) = self {
            match Cell::of(cell) {
                Cell::Missing => return Ok(Value::Nil),
                Cell::Number(amount) if let Some(number) = amount.read(decimal, context)? => {
                    let value = Value::from(number);
                    return Ok(if amount.is_percentage { value.into_percentage() } else { value });
                }
                _ => {}
            }
        }
        Ok(if cell.is_empty() { Value::Nil } else { strings.string(spreadsheet::unguarded(cell)) })
    }
}
