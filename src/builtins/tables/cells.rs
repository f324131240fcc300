//! Which cells are numbers, when either `.` or `,` may be the decimal mark.

use crate::error::Result;
use crate::number::{Context, Number, parse_short_decimal};
use crate::operator::is_space;
use crate::value::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Decimal {
    Point,
    Comma,
}

/// With which decimal mark a cell is a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Text,
    /// With both, and the same one: `12`.
    Whole,
    Only(Decimal),
    /// With both, but not the same one: `1,200`.
    Either,
}

fn are_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `1,234,567`, or `12,34,567` as it is written in India.
fn is_grouped(whole: &str, mark: char) -> bool {
    let is_gap = |it: char| {
        it == mark || matches!(it, ' ' | '\u{a0}' | '\u{2009}' | '\u{202f}' | '\'' | '’')
    };
    let Some(gap) = whole.chars().find(|&it| is_gap(it)) else { return false };
    let groups: Vec<_> = whole.split(gap).collect();
    let [first, middle @ .., last] = &groups[..] else { return false };
    let are_of = |width| middle.iter().all(|group| group.len() == width);
    groups.iter().all(|group| are_digits(group))
        && (first.len() <= 3 && last.len() == 3)
        && (are_of(3) || (gap == ',' && are_of(2) && first.len() <= 2))
}

impl Decimal {
    fn marks(self) -> (char, char) {
        if self == Self::Point { ('.', ',') } else { (',', '.') }
    }

    /// Whether a cell is a number. One such as `007`, `12e45` or `+4412345678` is a code.
    fn fits(self, cell: &str) -> bool {
        let (mark, grouping) = self.marks();
        let unsigned = cell.strip_prefix(['-', '−', '+']).unwrap_or(cell);
        let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, Some(exponent)),
            None => (unsigned, None),
        };
        let (whole, places) =
            mantissa.split_once(mark).map_or((mantissa, None), |it| (it.0, Some(it.1)));
        let is_exponent = |exponent: &str| {
            let digits = exponent.strip_prefix(['-', '+']).or(places.map(|_| exponent));
            digits.is_some_and(|digits| are_digits(digits) && digits.len() <= 3)
        };
        let is_code = (whole.len() > 1 && whole.starts_with('0'))
            || (cell.starts_with('+') && places.is_none() && whole.len() > 7);
        !is_code
            && places.is_none_or(are_digits)
            && exponent.is_none_or(is_exponent)
            && (are_digits(whole)
                || (whole.is_empty() && places.is_some() && self == Self::Point)
                || is_grouped(whole, grouping))
    }

    /// A trimmed cell's value: `nil`, an exact number, or the text.
    pub(super) fn read(self, cell: &str, context: &Context) -> Result<Value> {
        if let Some(small) =
            small_int(cell).or_else(|| (self == Self::Point).then(|| small_decimal(cell))?)
        {
            return Ok(small);
        }
        if !may_be_number(cell) || !self.fits(cell) {
            return Ok((!cell.is_empty()).then_some(cell).into());
        }
        let plain = |it: char| match it {
            _ if it == self.marks().0 => Some('.'),
            '−' => Some('-'),
            _ => (it.is_ascii_alphanumeric() || it == '-').then_some(it),
        };
        let text: compact_str::CompactString = cell.chars().filter_map(plain).collect();
        Ok(Number::parse(&text, context)?.into())
    }
}

#[inline]
fn small_int(cell: &str) -> Option<Value> {
    matches!(cell.as_bytes(), [b'1'..=b'9', ..]).then(|| cell.parse().ok().map(Value::Int))?
}

#[inline]
fn small_decimal(cell: &str) -> Option<Value> {
    matches!(cell.as_bytes(), [b'1'..=b'9', .., b'0'..=b'9'])
        .then(|| parse_short_decimal(cell).map(Value::from))?
}

fn may_be_number(cell: &str) -> bool {
    cell.ends_with(|it: char| it.is_ascii_digit()) && !cell.starts_with(char::is_alphabetic)
}

impl Shape {
    pub fn of(cell: &str) -> Self {
        if small_int(cell).is_some() {
            return Self::Whole;
        } else if cell.len() > 3
            && cell.as_bytes()[cell.len() - 3] == b'.'
            && small_decimal(cell).is_some()
        {
            return Self::Only(Decimal::Point);
        }
        match [Decimal::Point, Decimal::Comma].map(|it| may_be_number(cell) && it.fits(cell)) {
            [false, false] => Self::Text,
            [true, false] => Self::Only(Decimal::Point),
            [false, true] => Self::Only(Decimal::Comma),
            [true, true] if cell.contains(['.', ',']) => Self::Either,
            [true, true] => Self::Whole,
        }
    }
}

/// A cell without the space around it. The csv crate keeps the quotes of `a, "b"`.
#[inline]
pub(super) fn trimmed(cell: &str) -> &str {
    if matches!(cell.as_bytes(), [b'!'..=b'~', .., b'!'..=b'~']) {
        return cell;
    }
    let inner = cell.trim_matches(is_space);
    let unquoted = inner.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.filter(|_| cell.starts_with(' ')).unwrap_or(inner)
}

/// A cell that has no column to go by. It stays text if it could be read two ways.
pub(crate) fn lone_cell(cell: &str, among_semicolons: bool, context: &Context) -> Result<Value> {
    let cell = trimmed(cell);
    if !among_semicolons && !cell.bytes().any(|byte| byte == b',') {
        return Decimal::Point.read(cell, context);
    }
    match Shape::of(cell) {
        Shape::Only(Decimal::Comma) if among_semicolons => Decimal::Comma.read(cell, context),
        Shape::Either => Ok(cell.into()),
        _ => Decimal::Point.read(cell, context),
    }
}
