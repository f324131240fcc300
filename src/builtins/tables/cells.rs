//! What one cell shows: a number as people save it, a code, a word, or that a value is missing.

use crate::base::is_space;
use crate::number::{Context, Number, parse_short_decimal};
use crate::value::{Result, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Decimal {
    Point,
    Comma,
}

/// With which decimal mark some digits are a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// With both, and the same one: `12`.
    Whole,
    Only(Decimal),
    /// With both, but not the same one: `1,200`.
    Either,
    /// `1.234.567`, which is more often a code.
    DottedGroups,
}

#[derive(Clone, Copy)]
pub(super) enum Cell<'a> {
    Empty,
    /// Such as `NA`.
    Missing,
    Word,
    /// Such as `007` or `A12`, whose neighbours are codes too.
    Code,
    Number(Amount<'a>),
}

/// A number, taken apart: `($1,200.50)`.
#[derive(Clone, Copy)]
pub(super) struct Amount<'a> {
    digits: &'a str,
    is_negative: bool,
    pub is_percentage: bool,
    /// Empty if there is none.
    pub currency: &'a str,
    pub shape: Shape,
}

const MISSING: [&str; 11] =
    ["NA", "N/A", "#N/A", "n.a.", "null", "NaN", "None", "\\N", "-", "–", "—"];
const CURRENCY_SIGNS: &str = "$€£¥￥₹₩₽₺₪₫฿₴₦₱元";
#[rustfmt::skip]
const CURRENCY_WORDS: &[&str] = &[
    "USD", "EUR", "GBP", "JPY", "CNY", "INR", "CHF", "CAD", "AUD", "NZD", "SEK", "NOK", "DKK",
    "PLN", "CZK", "HUF", "BRL", "MXN", "ZAR", "US$", "A$", "AU$", "C$", "CA$", "NZ$", "HK$",
    "S$", "R$", "kr", "kr.", "zł", "Kč", "Ft", "Fr.", "Rs", "Rs.",
];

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

    /// Whether some digits are a number. `007` and `12e45` are codes.
    fn fits(self, digits: &str) -> bool {
        let (mark, grouping) = self.marks();
        let (mantissa, exponent) = match digits.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, Some(exponent)),
            None => (digits, None),
        };
        let (whole, places) =
            mantissa.split_once(mark).map_or((mantissa, None), |it| (it.0, Some(it.1)));
        let is_exponent = |exponent: &str| {
            let digits = exponent.strip_prefix(['-', '+']).or(places.map(|_| exponent));
            digits.is_some_and(|digits| are_digits(digits) && digits.len() <= 3)
        };
        !(whole.len() > 1 && whole.starts_with('0'))
            && places.is_none_or(are_digits)
            && exponent.is_none_or(is_exponent)
            && (are_digits(whole)
                || (whole.is_empty() && places.is_some() && self == Self::Point)
                || is_grouped(whole, grouping))
    }
}

impl Shape {
    fn of(digits: &str) -> Option<Self> {
        Some(match [Decimal::Point, Decimal::Comma].map(|it| it.fits(digits)) {
            [false, false] => return None,
            [true, false] => Self::Only(Decimal::Point),
            [false, true] if digits.contains(',') => Self::Only(Decimal::Comma),
            [false, true] if digits.parse::<std::net::Ipv4Addr>().is_ok() => return None,
            [false, true] => Self::DottedGroups,
            [true, true] if digits.contains(['.', ',']) => Self::Either,
            [true, true] => Self::Whole,
        })
    }
}

impl<'a> Amount<'a> {
    fn plain(digits: &'a str, shape: Shape) -> Self {
        Self { digits, is_negative: false, is_percentage: false, currency: "", shape }
    }

    fn of(cell: &'a str) -> Option<Self> {
        let (digits, before, after) = match cell.find(|it: char| it.is_ascii_digit()) {
            Some(first) => {
                let is_bare_point = cell[..first]
                    .strip_suffix('.')
                    .is_some_and(|it| !it.ends_with(char::is_alphabetic));
                let (start, end) = (
                    first - usize::from(is_bare_point),
                    cell.rfind(|it: char| it.is_ascii_digit())? + 1,
                );
                (&cell[start..end], &cell[..start], &cell[end..])
            }
            // An accountant's zero is `$ -`.
            None => cell.split_once('-').map(|(before, after)| ("0", before, after))?,
        };
        let is_mark = |it: char| is_space(it) || "+-−()%".contains(it);
        let marks = |side: &'a str| side.chars().filter(|&it| is_mark(it) && !is_space(it));
        let written: compact_str::CompactString =
            marks(before).chain(['0']).chain(marks(after)).collect();
        let is_negative = match written.replacen("0%", "0", 1).replace('−', "-").as_str() {
            "0" | "+0" => false,
            "0+" if digits.contains(['.', ',']) => false,
            "-0" | "0-" | "(0)" | "(0)%" => true,
            _ => return None,
        };
        let is_percentage = written.contains('%');
        let currency = match [before, after].map(|side| side.trim_matches(is_mark)) {
            ["", ""] if cell.contains(digits) => "",
            [sign, ""] | ["", sign] if is_currency(sign) && !is_percentage => sign,
            _ => return None,
        };
        let shape = match Shape::of(digits)? {
            // Where these signs stand first, a comma groups digits.
            Shape::Either
                if digits.contains(',')
                    && before.contains(['$', '£', '¥', '₹'])
                    && currency != "R$" =>
            {
                Shape::Only(Decimal::Point)
            }
            // That is a telephone number.
            Shape::Whole if before == "+" && digits.len() > 7 => return None,
            shape => shape,
        };
        Some(Self { digits, is_negative, is_percentage, currency, shape })
    }

    /// Whether it is the likes of `1.200`, which does not need its last place.
    pub fn ends_in_zero(&self) -> bool {
        self.digits.ends_with('0')
    }

    /// For a whole number, whether it has so few digits that nobody would group them.
    pub fn is_short(&self) -> bool {
        self.digits.len() <= 3
    }

    pub fn has_comma(&self) -> bool {
        self.digits.contains(',')
    }

    /// `None` if it is no number with this mark.
    pub fn read(&self, decimal: Decimal, context: &Context) -> Result<Option<Number>> {
        match (self.shape, decimal) {
            (Shape::Only(own), _) if own != decimal => return Ok(None),
            (Shape::DottedGroups, Decimal::Point) => return Ok(None),
            _ => {}
        }
        let plain = |it: char| match it {
            _ if it == decimal.marks().0 => Some('.'),
            _ => (it.is_ascii_alphanumeric() || it == '-').then_some(it),
        };
        let sign = self.is_negative.then_some('-').into_iter();
        let text: compact_str::CompactString =
            sign.chain(self.digits.chars().filter_map(plain)).collect();
        let hundredths = |number: Number| match self.is_percentage {
            true => number.divide(&Number::Int(100), context),
            false => Ok(number),
        };
        Ok(Number::parse(&text, context)?.map(hundredths).transpose()?)
    }

    /// What one in its last place is worth.
    pub fn last_place(&self, decimal: Decimal) -> f64 {
        let places = self.digits.rsplit_once(decimal.marks().0).map_or(0, |it| it.1.len());
        0.1_f64.powi(places as i32 + 2 * i32::from(self.is_percentage))
    }
}

pub(super) fn is_currency(sign: &str) -> bool {
    sign.parse().is_ok_and(|it: char| CURRENCY_SIGNS.contains(it)) || CURRENCY_WORDS.contains(&sign)
}

/// Whether a cell that is no number has digits in the way that postcodes, versions and ids do.
fn is_code(cell: &str) -> bool {
    let count = |test: fn(&char) -> bool| cell.chars().filter(test).count();
    let digits = count(char::is_ascii_digit);
    match cell.as_bytes() {
        _ if digits == 0
            || cell.chars().any(|it| !it.is_ascii_alphanumeric() && !" -+._()".contains(it)) =>
        {
            false
        }
        [b'0', b'0'..=b'9', ..] | [b'+', ..] => true,
        _ if count(char::is_ascii_alphabetic) == 0 => digits >= 7 || count(|it| *it == '.') > 1,
        [b'0'..=b'9', ..] if count(char::is_ascii_lowercase) > 0 => {
            cell.ends_with(|it: char| it.is_ascii_digit()) && !cell.contains(' ')
        }
        // `N1 9GU` is one, and `about 14` is not.
        _ => cell.split(' ').all(|word| word.contains(|it: char| it.is_ascii_digit())),
    }
}

impl<'a> Cell<'a> {
    #[inline]
    pub fn of(cell: &'a str) -> Self {
        match (cell.as_bytes(), small_number(cell)) {
            ([], _) => Self::Empty,
            (_, Some(Number::Int(_))) if are_digits(cell) => {
                Self::Number(Amount::plain(cell, Shape::Whole))
            }
            ([.., b'.', _] | [.., b'.', _, _], Some(_)) => {
                Self::Number(Amount::plain(cell, Shape::Only(Decimal::Point)))
            }
            _ if cell.len() <= 4 && MISSING.iter().any(|it| it.eq_ignore_ascii_case(cell)) => {
                Self::Missing
            }
            _ if !cell.bytes().any(|byte| byte.is_ascii_digit() || byte == b'-') => Self::Word,
            _ if let Some(amount) = Amount::of(cell) => Self::Number(amount),
            _ if is_code(cell) => Self::Code,
            _ => Self::Word,
        }
    }
}

/// The commonest cells, such as `12` and `19.99`, read quickly with a decimal point.
#[inline]
pub(super) fn small_number(cell: &str) -> Option<Number> {
    matches!(cell.as_bytes(), [b'1'..=b'9'] | [b'1'..=b'9', .., b'0'..=b'9'])
        .then(|| cell.parse().ok().map(Number::Int).or_else(|| parse_short_decimal(cell)))?
}

/// A cell without the space around it.
#[inline]
pub(super) fn trimmed(cell: &str) -> &str {
    if matches!(cell.as_bytes(), [b'!'..=b'~', .., b'!'..=b'~']) {
        return cell;
    }
    cell.trim_matches(is_space)
}

/// A cell that has no column to go by. It stays text unless it is a bare number with one reading.
pub(crate) fn lone_cell(cell: &str, among_semicolons: bool, context: &Context) -> Result<Value> {
    let cell = trimmed(cell);
    if let Some(small) = small_number(cell).filter(|_| !among_semicolons) {
        return Ok(small.into());
    } else if cell.starts_with(char::is_alphabetic) {
        return Ok(cell.into());
    }
    let number = match Cell::of(cell) {
        Cell::Empty => return Ok(Value::Nil),
        Cell::Number(amount) if cell.trim_start_matches(['+', '-', '−']) == amount.digits => {
            match amount.shape {
                Shape::Either if among_semicolons || amount.has_comma() => None,
                Shape::Only(Decimal::Comma) if among_semicolons => {
                    amount.read(Decimal::Comma, context)?
                }
                _ => amount.read(Decimal::Point, context)?,
            }
        }
        _ => None,
    };
    Ok(number.map_or_else(|| cell.into(), Value::from))
}
