//! Checked floats, which remember how they were made, so that each digit and decision is right.
//!
//! ```text
//! sqrt(2)^2 - 2     stored value   4.4e-16        what doubles give
//!                   estimate       0 ± 1e-29      too close to tell
//!                   proof          exactly 0
//! ```
//!
//! [`Operation::apply`] is where every inexact result is made. It records a `recipe`, after `domain`
//! has checked the operands. `questions` asks for a sign or for digits, and `decide` answers: from the
//! `estimate`, from ever narrower `ball`s, or by a `proof`. `checks` holds the budget for all of that,
//! and the notes that say where it fell short.
//!
//! A recipe keeps what `estimate`, `enclose` and `proof` have found out about it, and they read recipes,
//! so those files form a circle.
//!
//! # Invariants
//!
//! - The true value of a recipe lies in its estimate, and in every ball that is worked out for it.
//! - A recipe's operands are exact or checked, and inside its operation's domain.
//! - Nothing here recurses over a recipe, or looks at a clock.

mod ball;
mod checks;
mod decide;
mod domain;
mod enclose;
mod estimate;
mod form;
mod known;
mod proof;
mod questions;
mod recipe;
mod separation;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub(super) use ball::{Ball, NOTHING, Size, sum};
pub use checks::Checking;
pub(crate) use checks::{Checks, Doubt, Note, Notes};
pub(super) use decide::Decision;
pub(super) use estimate::Estimate;
pub(crate) use estimate::Interval;
pub(super) use known::{Refiner, next_serial};
pub(super) use questions::compare;
pub(crate) use recipe::Checked;
use recipe::Recipe;

use super::{Constant, Context, Elementary, Kind, Number, NumberError, Result};
use crate::base::{Binary, Limit};

/// What a recipe does with its operands `a` and `b`. One that needs fewer ignores the rest.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub(super) enum Operation {
    Constant(Constant),
    /// `a` itself, as a float.
    Same,
    /// A value whose recipe is not kept: see `known`. `a` tells it from others.
    Known,
    Negate,
    Abs,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Sqrt,
    /// Of `a`, to the base `b`.
    Log,
    Atan2,
    Gamma,
    Function(Elementary),
}

/// Stands for an operand that is not needed.
pub(super) const UNUSED: Number = Number::Int(0);

impl Operation {
    /// The result is exact if it can be, plain if an operand is, and otherwise checked.
    pub fn apply(self, a: &Number, b: &Number, context: &Context) -> Result {
        let stored = || self.unchecked(a.stored(), b.stored(), context);
        match (a.kind(), b.kind()) {
            (Kind::Traced(traced), _) | (_, Kind::Traced(traced)) => traced.apply(self, a, b),
            (Kind::Plain, _) | (_, Kind::Plain) => stored(),
            (Kind::Exact, Kind::Exact) => match stored()? {
                exact if exact.is_exact() => Ok(exact),
                float => Recipe::new(self, a, b).record(float, context),
            },
            (Kind::Checked(_), _) | (_, Kind::Checked(_)) if context.checks.is_stopped() => {
                stored()
            }
            _ if let Some(late) = self.on_late_result(a, b, context) => Ok(late),
            (Kind::Checked(_), _) | (_, Kind::Checked(_)) => {
                let recipe = domain::admit(self, a, b, context)?;
                let stored = match stored() {
                    Err(error) if is_due_to_rounding(error) => {
                        let digits = context.digits_for(&[a, b]);
                        recipe.refined(digits, context)?.ok_or(error)?
                    }
                    other => other?,
                };
                recipe.record(stored, context)
            }
        }
    }

    /// The operation on exact numbers and plain floats.
    fn unchecked(self, a: &Number, b: &Number, context: &Context) -> Result {
        match self {
            Self::Constant(constant) => constant.unchecked(context.digits_for(&[]), context),
            Self::Same | Self::Known => a.to_float(context),
            Self::Negate => Ok(a.negate_stored()),
            Self::Abs => Ok(a.abs_stored()),
            Self::Add => a.combine(Binary::Add, b, context),
            Self::Subtract => a.combine(Binary::Subtract, b, context),
            Self::Multiply => a.combine(Binary::Multiply, b, context),
            Self::Divide => a.combine(Binary::Divide, b, context),
            Self::Power => a.unchecked_power(b, context),
            Self::Sqrt => a.unchecked_sqrt(context),
            Self::Log => a.unchecked_log(b, context),
            Self::Atan2 => a.unchecked_atan2(b, context),
            Self::Gamma => a.unchecked_gamma(context),
            Self::Function(function) => function.unchecked(a, context),
        }
    }
}

/// Whether stored values can fail in this way although the true ones are in the domain.
fn is_due_to_rounding(error: NumberError) -> bool {
    matches!(
        error,
        NumberError::DivisionByZero
            | NumberError::Domain(_)
            | NumberError::NeedsDigits { .. }
            | NumberError::Limit(Limit::Angle)
    )
}

impl Constant {
    pub fn value(self, context: &Context) -> Result {
        self.with_digits(context.digits_for(&[]), context)
    }

    pub(super) fn with_digits(self, digits: u32, context: &Context) -> Result {
        let stored = self.unchecked(digits, context)?;
        Recipe::new(Operation::Constant(self), &UNUSED, &UNUSED).record(stored, context)
    }
}

impl Number {
    /// The same true value as a float, with a stored value that was worked out in another way.
    pub fn storing(&self, stored: Self, context: &Context) -> Result {
        match self.kind() {
            Kind::Plain => Ok(stored),
            Kind::Traced(_) => Ok(self.clone()),
            _ => Recipe::new(Operation::Same, self, &UNUSED).record(stored, context),
        }
    }

    /// The same value, with the nearest float to it as the stored one.
    pub(super) fn with_true_digits(&self, context: &Context) -> Result {
        let recipe = Recipe::new(Operation::Same, self, &UNUSED);
        let refined = recipe.refined(context.digits_for(&[self]), context)?;
        recipe.record(refined.unwrap_or_else(|| self.stored().clone()), context)
    }

    /// The nearest plain float, with no note.
    pub(super) fn nearest_float(&self, context: &Context) -> Result {
        let digits = context.digits_for(&[self]);
        Self::from_real(&self.approximation(super::bits_for(digits), &context.unlimited())?, digits)
    }

    /// Whether two numbers are of one kind and were made in the same way, which takes no digits.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => return a == b,
            (Self::Float(a), Self::Float(b)) => return a == b,
            _ => {}
        }
        let same_recipe = match (self.kind(), other.kind()) {
            (Kind::Checked(a), Kind::Checked(b)) => Rc::ptr_eq(a, b) || recipe::identical(a, b),
            (Kind::Exact, Kind::Exact) | (Kind::Plain, Kind::Plain) => true,
            _ => false,
        };
        same_recipe
            && self.float_digits() == other.float_digits()
            && self.compare_stored(other).is_eq()
    }
}
