//! What can follow `to`.

use std::fmt;
use std::rc::Rc;

use super::Unit;
use crate::number::Style;

#[derive(Clone, Debug)]
pub(crate) enum Target {
    Unit(Rc<Unit>),
    /// `to h min s`
    Split(Rc<[Rc<Unit>]>),
    /// `to hex`
    Style(Style),
    Zone(jiff::tz::TimeZone),
    /// From a date to its seconds since 1970.
    Unix,
    /// The other way, as in `1700000000 unix`.
    Date,
}

/// The first word of each is the one that is shown.
#[rustfmt::skip]
pub(crate) const TARGET_WORDS: &[(&[&str], Target)] = &[
    (&["hex", "hexadecimal"], Target::Style(Style::Radix(16))),
    (&["binary", "bin"], Target::Style(Style::Radix(2))),
    (&["octal", "oct"], Target::Style(Style::Radix(8))),
    (&["decimal", "dec"], Target::Style(Style::Decimal)),
    (&["fraction"], Target::Style(Style::Fraction)),
    (&["%", "％", "percent", "percentage"], Target::Style(Style::Percent)),
    (&["unix"], Target::Unix),
    (&["date"], Target::Date),
];

impl Target {
    pub fn named(word: &str) -> Option<Self> {
        TARGET_WORDS.iter().find(|it| it.0.contains(&word)).map(|it| it.1.clone())
    }
}

/// As it would be typed.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit(unit) => unit.fmt(f),
            Self::Split(units) => {
                f.write_str(&Vec::from_iter(units.iter().map(|it| it.to_string())).join(" "))
            }
            Self::Zone(zone) => f.write_str(&crate::calendar::zones::name(zone)),
            Self::Unix => f.write_str("unix"),
            Self::Date => f.write_str("date"),
            Self::Style(style) => {
                let row =
                    TARGET_WORDS.iter().find(|it| matches!(it.1, Self::Style(it) if it == *style));
                f.write_str(row.map_or("", |row| row.0[0]))
            }
        }
    }
}
