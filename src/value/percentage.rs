//! Percentages. `19%` is the number 0.19, which remembers how it was written.
//!
//! The compiler makes `80 + 19%` a share of 80. It cannot see what `vat` holds in `80 + vat`, so
//! that sum is refused here, wherever the percentage has come from.

use std::rc::Rc;

use super::operators::binary;
use super::{Result, RuntimeError, Value};
use crate::base::{Binary, Charge};
use crate::number::{Context, Number};

pub(crate) struct Percentage {
    pub number: Number,
    _charge: Charge,
}

impl Value {
    /// Marks a number as a percentage, and leaves any other value as it is.
    pub fn into_percentage(self) -> Self {
        let Some(number) = self.as_number() else { return self };
        Self::Percentage(Rc::new(Percentage { number, _charge: Charge::of::<Percentage>() }))
    }

    pub(super) fn is_percentage(&self) -> bool {
        matches!(self, Self::Percentage(_))
    }

    /// The same value, with no memory of a percent sign.
    pub fn unmarked(&self) -> Self {
        if let Self::Percentage(it) = self { it.number.clone().into() } else { self.clone() }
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
