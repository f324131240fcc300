//! Roots, integrals and slopes of a function that can only be sampled.
//!
//! Each first scans the function quickly with doubles, to see where it does something. It then
//! calls the function on checked floats, whose values can be had to any number of bits however
//! much cancels inside it.

mod integral;
mod roots;
mod rule;
mod slope;

use std::f64::consts::LOG2_10;

pub(crate) use integral::End;

use super::real::Real;
use super::{Context, DOUBLE_DIGITS, Number, NumberError, Result};

/// How many points the first scan has: more than one for each ten-thousandth of the interval.
const SCAN: usize = 1 << 14;
/// The most accurate samples for one answer.
const SAMPLES: usize = 400_000;
/// The bits that can be trusted in what a function makes of plain floats.
const PLAIN_BITS: usize = 48;

/// `None` where the function has no value.
pub(crate) type Function<'a> = dyn FnMut(Number) -> Result<Option<Number>> + 'a;

pub(crate) struct Sampler<'a> {
    function: &'a mut Function<'a>,
    context: &'a Context,
    /// The user's. While the function runs there is none, since only the last step needs the digits.
    precision: Option<u32>,
    samples: usize,
    /// Whether the function has given a plain float for a checked one.
    is_plain: bool,
    /// What has been found to cancel in an answer.
    extra_bits: usize,
}

/// A float that is exactly this binary number, and from which checked floats are made.
fn checked(x: &Real, context: &Context) -> Result {
    Number::from(x.to_fraction()).storing(Number::from_real(x, DOUBLE_DIGITS)?, context)
}

/// The base-2 logarithm of a size, which is minus infinity for zero.
fn size(x: &Real) -> f64 {
    if x.is_zero() { f64::NEG_INFINITY } else { x.log2() }
}

impl<'a> Sampler<'a> {
    pub fn new(function: &'a mut Function<'a>, context: &'a Context) -> Self {
        Self {
            function,
            context,
            precision: context.chosen_precision.take(),
            samples: 0,
            is_plain: false,
            extra_bits: 0,
        }
    }

    /// One digit more than is shown, so that an answer is not rounded twice.
    fn digits(&self) -> u32 {
        self.precision.unwrap_or(0).max(DOUBLE_DIGITS) + 1
    }

    /// How many bits of an answer must be right.
    fn bits(&self) -> usize {
        if self.is_plain {
            PLAIN_BITS
        } else {
            (f64::from(self.digits()) * LOG2_10) as usize + 14 + self.extra_bits
        }
    }

    /// The function's value, with a budget for checking of its own.
    fn call(&mut self, make: impl FnOnce(&Context) -> Result) -> Result<Option<Number>> {
        self.samples += 1;
        if self.samples > SAMPLES {
            return Err(NumberError::Unsettled(
                "the answer has not settled after the limit of 400,000 samples",
            ));
        }
        self.context.budget.step()?;
        self.context.checks.renew();
        let y = (self.function)(make(self.context)?)?;
        self.is_plain |= y.as_ref().is_some_and(Number::is_plain);
        Ok(y)
    }

    fn sample(&mut self, x: &Real, bits: usize) -> Result<Option<Real>> {
        let y = self.call(|context| checked(x, context))?;
        y.map(|y| y.approximation(bits, self.context)).transpose()
    }

    /// A quick value, which may be noisy. One that is too large or small for a double is cut to fit.
    fn glance(&mut self, x: f64) -> Result<Option<f64>> {
        self.context.budget.step()?;
        self.context.checks.renew();
        let cut =
            |y: &Number| y.stored_sign() as f64 * if y.real(53).top() > 0 { 1e300 } else { 1e-300 };
        Ok((self.function)(Number::Float(x))?.map(|y| y.stored_f64().unwrap_or_else(|| cut(&y))))
    }

    /// An answer as a float. The REPL says `remark` after it, in place of "unchecked".
    fn answer(&self, value: &Real, remark: &'static str) -> Result {
        self.context.checks.renew();
        let answer =
            Number::from_real(value, if self.is_plain { DOUBLE_DIGITS } else { self.digits() })?;
        self.context.last_answer.replace((!self.is_plain).then(|| (answer.clone(), remark)));
        Ok(answer)
    }
}

impl Drop for Sampler<'_> {
    fn drop(&mut self) {
        self.context.chosen_precision.set(self.precision);
    }
}
