//! Dates, times of day and time zones, as they are written. Their arithmetic is in `value::date`.
//!
//! `extent` tells the lexer how far a date goes, `reading` says what it means, and `zones` places it.

pub(crate) mod extent;
pub(crate) mod reading;
pub(crate) mod zones;

use std::fmt;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;

use crate::base::{Diagnostic, Span};

#[derive(Clone, Debug)]
pub(crate) struct Moment {
    /// What the calendar and the clock on the wall say.
    pub civil: DateTime,
    pub shown: Shown,
    pub zone: Option<TimeZone>,
    /// Known for a date that has a zone, and for `now()`.
    pub instant: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shown {
    Date,
    DateAndTime,
    /// A time of day, on no day in particular.
    Time,
}

/// Why there is no such moment, and what to write.
pub(crate) struct Refusal {
    pub message: String,
    pub help: Option<String>,
}

pub(crate) type Result<T> = std::result::Result<T, Refusal>;

impl Refusal {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None }
    }

    pub fn at(self, span: Span) -> Diagnostic {
        Diagnostic { help: self.help, ..Diagnostic::new(span, self.message) }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl Moment {
    pub fn new(date: Date, time: Option<Time>) -> Self {
        let shown = if time.is_some() { Shown::DateAndTime } else { Shown::Date };
        Self { civil: date.to_datetime(time.unwrap_or_default()), shown, zone: None, instant: None }
    }

    pub fn time_of_day(time: Time) -> Self {
        Self { shown: Shown::Time, ..Self::new(jiff::civil::date(2000, 1, 1), Some(time)) }
    }

    pub fn now() -> Self {
        Self::local(Timestamp::now(), TimeZone::system())
    }

    /// The present, to the second. It shows no zone, but can be converted to one.
    pub fn local(instant: Timestamp, zone: TimeZone) -> Self {
        Self {
            zone: None,
            ..Self::at(Timestamp::from_second(instant.as_second()).unwrap_or(instant), zone)
        }
    }

    pub fn at(instant: Timestamp, zone: TimeZone) -> Self {
        let civil = zone.to_datetime(instant);
        Self { civil, shown: Shown::DateAndTime, zone: Some(zone), instant: Some(instant) }
    }
}

/// As it would be typed.
impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (date, hour, time) =
            (self.civil.date(), self.civil.hour(), self.civil.time().to_string());
        let time = time.strip_suffix(":00").unwrap_or(&time);
        let half = if hour < 12 { "am" } else { "pm" };
        match self.shown {
            Shown::Date => write!(f, "{date}")?,
            Shown::DateAndTime => write!(f, "{date} {time}")?,
            Shown::Time => write!(f, "{}{} {half}", (hour + 11) % 12 + 1, &time[2..])?,
        }
        let (Some(zone), Some(instant)) = (&self.zone, self.instant) else { return Ok(()) };
        if zone.to_ambiguous_timestamp(self.civil).is_ambiguous() {
            f.write_str(&zones::written(zone.to_offset(instant)))?;
        }
        write!(f, " {}", zones::name(zone))
    }
}

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
];

fn month_named(word: &str) -> Option<i64> {
    let is_named = |month: &&str| word.len() >= 3 && month.to_lowercase().starts_with(word);
    MONTHS.iter().position(is_named).map(|index| index as i64 + 1)
}
