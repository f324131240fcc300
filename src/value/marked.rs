//! Numbers with a mark. `255 to hex` remembers how to show itself, and `19%` is the number 0.19, which
//! remembers that it is a percentage. Arithmetic drops the mark.
//!
//! The compiler makes `80 + 19%` a share of 80. It cannot see what `vat` holds in `80 + vat`, so
//! that sum is refused here, wherever the percentage has come from.

use std::rc::Rc;

use super::operators::binary;
use super::{Result, RuntimeError, Value};
use crate::base::{Binary, Charge};
use crate::number::{Context, Number, Style};

pub(crate) struct Marked {
    pub number: Number,
    pub style: Style,
    is_percentage: bool,
    _charge: Charge,
}

impl Value {
    fn marked(number: Number, style: Style, is_percentage: bool) -> Self {
        Self::Marked(Rc::new(Marked {
            number,
            style,
            is_percentage,
            _charge: Charge::of::<Marked>(),
        }))
    }

    pub fn styled(number: Number, style: Style) -> Self {
        if style == Style::Decimal {
            number.into()
        } else {
            Self::marked(number, style, style == Style::Percent)
        }
    }

    pub fn style(&self) -> Option<Style> {
        if let Self::Marked(it) = self {
            Some(it.style).filter(|&it| it != Style::Decimal)
        } else {
            None
        }
    }

    /// Marks a number as a percentage, and leaves any other value as it is.
    pub fn into_percentage(self) -> Self {
        self.as_number().map_or(self, |number| Self::marked(number, Style::Decimal, true))
    }

    pub fn is_percentage(&self) -> bool {
        matches!(self, Self::Marked(it) if it.is_percentage)
    }

    /// The same value, with no mark.
    pub fn unmarked(&self) -> Self {
        if let Self::Marked(it) = self { it.number.clone().into() } else { self.clone() }
    }
}

/// `a +% b` or `a -% b`, where the percentage `b` is a share of `a`.
pub(super) fn share(sum: Binary, a: &Value, b: &Value, context: &Context) -> Result<Value> {
    if a.is_percentage() {
        return Err(RuntimeError::new(
            "this is ambiguous: a percentage of a percentage could be a share of it, or points",
        )
        .fix(both_readings));
    }
    binary(Binary::Multiply, a, &binary(sum, &Value::Int(1), &b.unmarked(), context)?, context)
}

/// `a operator b`, where one of the two is a percentage.
pub(super) fn combine(operator: Binary, a: &Value, b: &Value, context: &Context) -> Result<Value> {
    let is_sum = matches!(operator, Binary::Add | Binary::Subtract);
    let is = |n| a.as_number().is_some_and(|a| a.compare_stored(&Number::Int(n)).is_eq());
    let stays_percentage = match (a.is_percentage(), b.is_percentage()) {
        (true, true) => is_sum,
        (true, false) => operator == Binary::Divide,
        // A total starts from 0, and `1 + rate` has one value however it is read.
        _ if is_sum && !is(0) && !is(1) && super::Quantity::of(a).is_some() => {
            return Err(RuntimeError::new(
                "this is ambiguous: the right side holds a percentage, which could be a share of \
                 the left side, or only its number",
            )
            .fix(both_readings));
        }
        _ => is_sum && is(0),
    };
    let result = binary(operator, &a.unmarked(), &b.unmarked(), context)?;
    Ok(if stays_percentage { result.into_percentage() } else { result })
}

fn both_readings([a, sign, b]: [&str; 3]) -> String {
    format!("write `{a} * (1 {sign} {b})` for a share, or `{a} {sign} 1 * {b}` for the number")
}
