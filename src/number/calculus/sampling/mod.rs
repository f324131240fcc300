//! What is done when no proof is found: the function is called at many places, and trusted between them.
//!
//! It is given checked floats, whose values can be had to any number of bits however much cancels.

mod integral;
mod roots;
mod rule;
mod slope;

use std::f64::consts::LOG2_10;

use super::Call;
use crate::base::limits::PROOF_WORK;
use crate::number::real::Real;
use crate::number::{Context, DOUBLE_DIGITS, Number, NumberError, Result};

/// The work of a sample, apart from checking its digits.
const SAMPLE_WORK: u64 = 20_000;
/// The bits that can be trusted in what a function makes of plain floats.
const PLAIN_BITS: usize = 48;
/// Places are added exactly, since they can be very close together.
const EXACT: usize = 1 << 24;

pub(super) struct Sampler<'a> {
    function: Call<'a>,
    context: &'a Context,
    /// The user's. While the function runs there is none, since only the last step needs the digits.
    precision: Option<u32>,
    /// The work done at which it gives up.
    deadline: u64,
    /// Whether the function has given a plain float for a checked one.
    is_plain: bool,
}

/// A float that is exactly this binary number, and from which checked floats are made.
fn checked(x: &Real, context: &Context) -> Result {
    Number::from(x.to_fraction()).storing(Number::from_real(x, DOUBLE_DIGITS)?, context)
}

/// The base-2 logarithm of a size, which is minus infinity for zero.
fn size(x: &Real) -> f64 {
    if x.is_zero() { f64::NEG_INFINITY } else { x.log2() }
}

fn between(a: &Real, b: &Real) -> Real {
    a.add(b, EXACT).scale(-1)
}

impl<'a> Sampler<'a> {
    pub fn new(function: Call<'a>, context: &'a Context) -> Self {
        let deadline =
            super::work_done().saturating_add(super::work_for(context.bits_shown()) + PROOF_WORK);
        let precision = context.chosen_precision.take();
        context.checks.total_work.set(0);
        Self { function, context, precision, deadline, is_plain: false }
    }

    /// One digit more than is shown, so that an answer is not rounded twice.
    fn digits(&self) -> u32 {
        self.precision.unwrap_or(0).max(DOUBLE_DIGITS) + 1
    }

    /// How many bits of an answer are sought.
    fn bits(&self) -> usize {
        if self.is_plain { PLAIN_BITS } else { (f64::from(self.digits()) * LOG2_10) as usize + 10 }
    }

    /// The function's value, with a budget for checking of its own.
    fn call(&mut self, make: impl FnOnce(&Context) -> Result) -> Result<Option<Number>> {
        super::spend(SAMPLE_WORK + self.context.checks.total_work.take());
        if super::work_done() > self.deadline {
            return Err(NumberError::Unsettled(
                "no answer was found: there is no proof, and the samples do not settle",
            ));
        }
        self.context.budget.step()?;
        self.context.checks.renew();
        let y = (self.function)(make(self.context)?)?;
        self.is_plain |= y.as_ref().is_some_and(Number::is_plain);
        match y {
            // It is made from the variable of an outer function, which must then be sampled too.
            Some(y) if y.is_traced() => Err(NumberError::Untraceable),
            y => Ok(y),
        }
    }

    fn sample(&mut self, x: &Real, bits: usize) -> Result<Option<Real>> {
        let y = self.call(|context| checked(x, context))?;
        y.map(|y| y.approximation(bits, self.context)).transpose()
    }

    fn answer(&self, value: &Real) -> Result {
        self.context.checks.renew();
        Number::from_real(value, if self.is_plain { DOUBLE_DIGITS } else { self.digits() })
    }
}

impl Drop for Sampler<'_> {
    fn drop(&mut self) {
        self.context.chosen_precision.set(self.precision);
    }
}
