//! Checks the true values of an operation's operands against its domain.
//!
//! An operand that lies on the very edge, as in `sqrt(2 - sqrt(2)^2)`, is replaced by the exact number
//! that it equals. No ball around it could stay inside.

use std::cmp::Ordering;

use super::{Operation, Recipe, UNUSED};
use crate::number::functions::{GAMMA_POLE, ORIGIN, TAN_POLE};
use crate::number::power::{LOG_BASE, NEGATIVE_BASE, NEGATIVE_SQUARE, ZERO_BASE};
use crate::number::{Context, Elementary, Number, NumberError, Result, Rounding};

pub(super) fn admit(
    operation: Operation,
    a: &Number,
    b: &Number,
    context: &Context,
) -> Result<Recipe> {
    let as_given = || Ok(Recipe::new(operation, a, b));
    match operation {
        Operation::Divide if b.sign(context)? == 0 => Err(NumberError::DivisionByZero),
        Operation::Sqrt => match a.sign(context)? {
            0 => Ok(Recipe::exactly(0)),
            1 => as_given(),
            _ => Err(NEGATIVE_SQUARE),
        },
        Operation::Power => admit_power(a, b, context),
        Operation::Log => {
            if b.sign(context)? <= 0 || b.compare(&Number::Int(1), context)?.is_eq() {
                return Err(LOG_BASE);
            }
            Elementary::Ln.check_domain(&Number::Int(a.sign(context)?))?;
            as_given()
        }
        // The angle jumps from π to -π across the negative axis.
        Operation::Atan2 if !b.is_plainly_positive() && a.sign(context)? == 0 => {
            match b.sign(context)? {
                0 => Err(ORIGIN),
                _ => Ok(Recipe::new(operation, &Number::Int(0), b)),
            }
        }
        Operation::Gamma if a.sign(context)? <= 0 && a.as_whole(context)?.is_some() => {
            Err(GAMMA_POLE)
        }
        Operation::Function(Elementary::Tan) => {
            match Recipe::new(Operation::Function(Elementary::Cos), a, &UNUSED).sign(context)? {
                Some(Ordering::Equal) => Err(TAN_POLE),
                _ => as_given(),
            }
        }
        Operation::Function(function) => {
            for &edge in function.edges() {
                // Any exact number on the same side of the edge fares as the operand does.
                let side = a.compare(&Number::Int(edge), context)? as i64;
                function.check_domain(&if side == 0 {
                    Number::Int(edge)
                } else {
                    Number::Ratio(2, 2 * edge + side)
                })?;
                if side == 0 {
                    return Ok(Recipe::new(operation, &Number::Int(edge), &UNUSED));
                }
            }
            as_given()
        }
        Operation::Constant(_)
        | Operation::Same
        | Operation::Known
        | Operation::Negate
        | Operation::Abs
        | Operation::Add
        | Operation::Subtract
        | Operation::Multiply
        | Operation::Divide
        | Operation::Atan2
        | Operation::Gamma => as_given(),
    }
}

fn admit_power(base: &Number, exponent: &Number, context: &Context) -> Result<Recipe> {
    let with = |exponent: &Number| Ok(Recipe::new(Operation::Power, base, exponent));
    if let Number::Int(0..) = exponent {
        return with(exponent);
    }
    match base.sign(context)? {
        1 => with(exponent),
        0 => match exponent.sign(context)? {
            -1 => Err(ZERO_BASE),
            sign => Ok(Recipe::exactly(1 - sign)),
        },
        _ if exponent.is_exact() => {
            exponent.power_is_odd().map_or(Err(NEGATIVE_BASE), |_| with(exponent))
        }
        _ => with(&exponent.as_whole(context)?.ok_or(NEGATIVE_BASE)?),
    }
}

impl Number {
    /// The integer that the number equals, if there is one.
    pub(in crate::number) fn as_whole(&self, context: &Context) -> Result<Option<Self>> {
        // Just above a whole number, so that a half is no tie.
        let nearby = Recipe::new(Operation::Add, self, &Self::Ratio(1 << 31, 1));
        let whole = Self::Checked(nearby.with_stored(self.stored().clone()).into());
        let whole = whole.round(Rounding::Nearest, 0, context)?;
        Ok(self.compare(&whole, context)?.is_eq().then_some(whole))
    }

    fn is_plainly_positive(&self) -> bool {
        super::estimate::Estimate::of(self).sign() == Some(Ordering::Greater)
    }
}
