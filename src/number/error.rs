//! What can go wrong in arithmetic, and its wording.

use std::fmt;

use super::{Doubt, Verdict};
use crate::base::{Limit, Shortage, Stop, with_article};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NumberError {
    DivisionByZero,
    /// The arguments have no answer; the text says why.
    Domain(&'static str),
    /// A root, an integral or a slope could not be found; the text says why.
    Unsettled(&'static str),
    /// It is proved that there is none.
    Verdict(Verdict),
    /// Ends the tracing of a function. A script never sees it.
    Untraceable,
    NotInteger {
        found: &'static str,
    },
    NeedsDigits {
        needed: u64,
        held: u32,
    },
    /// What would have been a note, in strict mode.
    Unchecked(Doubt),
    /// These two are no faults of arithmetic, and only pass through it.
    Limit(Limit),
    Stop(Stop),
}

impl From<Limit> for NumberError {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Stop> for NumberError {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

impl From<Shortage> for NumberError {
    fn from(shortage: Shortage) -> Self {
        Self::Stop(shortage.into())
    }
}

impl fmt::Display for NumberError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::DivisionByZero => f.write_str("division by zero"),
            Self::Domain(reason) | Self::Unsettled(reason) => f.write_str(reason),
            Self::NotInteger { found } => {
                write!(f, "expected an integer, found {}", with_article(found))
            }
            Self::NeedsDigits { needed, held } => write!(
                f,
                "this needs {needed} digits of precision, but the float holds only {held}"
            ),
            Self::Unchecked(Doubt::Tie { places }) => {
                write!(f, "these agree to {places} places, but are not proved to be equal")
            }
            Self::Unchecked(Doubt::TooLong) => f.write_str("too long to check from here on"),
            Self::Untraceable | Self::Unchecked(Doubt::Untraceable) => {
                f.write_str("this is not proved, since the function cannot be traced")
            }
            Self::Unchecked(Doubt::Sampled(None)) => f.write_str("this is not proved"),
            Self::Unchecked(Doubt::Sampled(Some(x))) => write!(f, "this is not proved {}", near(x)),
            Self::Unchecked(Doubt::Unsettled(x)) => {
                write!(f, "whether there is a root {} is not proved", near(x))
            }
            Self::Verdict(verdict) => verdict.fmt(f),
            Self::Limit(limit) => limit.fmt(f),
            Self::Stop(stop) => stop.fmt(f),
        }
    }
}

/// "near 1.5708", "towards inf".
fn near(x: f64) -> String {
    let rounded: f64 = format!("{x:.5e}").parse().unwrap_or(x);
    match rounded.abs() {
        f64::INFINITY => format!("towards {x}"),
        ..1e-300 => "near 0".to_owned(),
        1e-5..1e15 => format!("near {rounded}"),
        _ => format!("near {rounded:e}"),
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Diverges(x) => write!(f, "the integral diverges {}", near(x)),
            Self::NoValueOnPart(x) => {
                write!(f, "the integral has no value, since the function has none {}", near(x))
            }
            Self::NoValueBeside => f.write_str(
                "there is no slope, since the function has no value at or just beside the point",
            ),
            Self::NoValueAnywhere => f.write_str("the function has no value anywhere there"),
            Self::NoRoot => f.write_str("the function has no real root"),
            Self::Flat(x) => {
                write!(
                    f,
                    "the function is zero all along a stretch {}, so it has no one root",
                    near(x)
                )
            }
            Self::Corner => f.write_str(
                "there is no slope here: the function has a corner, a jump or an upright tangent",
            ),
            Self::NoExtreme(x) => {
                write!(
                    f,
                    "there is no such place: the function goes on rising or falling {}",
                    near(x)
                )
            }
        }
    }
}
