//! Powers, roots and logarithms to a base: exact wherever the answer is rational.

use std::f64::consts::LOG2_10;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::analysis::Analysis;
use super::checked::{Operation, UNUSED};
use super::functions::{Elementary, corrected};
use super::{Context, DOUBLE_DIGITS, Number, NumberError, Result, bits_for, check_size, log2};
use crate::base::{Binary, Budget, limits};

const ONE: Number = Number::Int(1);

pub(super) const ZERO_BASE: NumberError =
    NumberError::Domain("division by zero: zero has no negative power");
pub(super) const NEGATIVE_BASE: NumberError =
    NumberError::Domain("a negative number has no real even root, nor any approximate power");
pub(super) const NEGATIVE_SQUARE: NumberError =
    NumberError::Domain("a negative number has no real square root");
pub(super) const LOG_BASE: NumberError =
    NumberError::Domain("the base of a logarithm must be positive and not 1");

impl Number {
    pub fn power(&self, exponent: &Self, context: &Context) -> Result {
        match (self, exponent) {
            (Self::Int(base), Self::Int(count @ 0..64))
                if let Some(result) = base.checked_pow(*count as u32) =>
            {
                Ok(Self::Int(result))
            }
            (Self::Ratio(..), Self::Int(2)) if context.exact_limit.get() > 20 => {
                self.multiply(self, context)
            }
            _ => Operation::Power.apply(self, exponent, context),
        }
    }

    pub(super) fn unchecked_power(&self, exponent: &Self, context: &Context) -> Result {
        if let Self::Int(2) = exponent {
            let square = self.combine(Binary::Multiply, self, context)?;
            if square.is_exact() == self.is_exact() {
                return Ok(square);
            }
        }
        if self.is_zero() && exponent.is_negative() {
            return Err(ZERO_BASE);
        }
        if self.is_zero() || exponent.is_zero() {
            // Multiplying keeps the result a float if an operand was one.
            return self
                .multiply(exponent, context)?
                .add(&Self::Int(exponent.is_zero().into()), context);
        }
        if self.is_negative() {
            let is_odd = exponent.power_is_odd().ok_or(NEGATIVE_BASE)?;
            let size = self.negate_stored().unchecked_power(exponent, context)?;
            return Ok(if is_odd { size.negate_stored() } else { size });
        }
        let mut digits = context.digits_for(&[self, exponent]);
        if let (Some(base), Some(exponent)) = (self.fraction(), exponent.fraction())
            && let Some(root) = exact_root_awaited(&base, exponent.denominator(), context)?
        {
            if let Some(result) = exact_power(&root, exponent.numerator(), context)? {
                return Ok(result);
            }
            digits = digits.saturating_add(digits_shared_with_one(&root, exponent.numerator()));
        }
        self.approximate_power(exponent, digits.min(limits::PRECISION), context)
    }

    /// Whether this power of a negative number is negative; `None` if it is not real.
    pub(super) fn power_is_odd(&self) -> Option<bool> {
        match self.fraction() {
            Some(fraction) => fraction.denominator().bit(0).then(|| fraction.numerator().bit(0)),
            None => {
                Some(self.real(0)).filter(|real| real.is_whole()).map(|real| real.exponent() == 0)
            }
        }
    }

    fn approximate_power(&self, exponent: &Self, digits: u32, context: &Context) -> Result {
        if digits == DOUBLE_DIGITS
            && let (Some((x, x_error)), Some((y, y_error))) =
                (self.double_and_error(), exponent.double_and_error())
        {
            let result = x.powf(y);
            let drift = if y_error == 0.0 { 0.0 } else { y_error * x.ln() } + y * x_error / x;
            if let Some(result) = corrected(result, result * drift) {
                return Ok(result);
            }
        }
        let bits = bits_for(digits);
        let base = self.argument(bits);
        let result = match *exponent {
            Self::Int(count) if count.unsigned_abs() < 1 << 10 => {
                base.round(bits + 32).power(count, bits + 32)
            }
            Self::Ratio(2, 1) => base.sqrt(bits),
            _ => Analysis::new(bits, &context.budget).power(&base, &exponent.argument(bits))?,
        };
        Self::from_real(&result, digits)
    }

    pub fn sqrt(&self, context: &Context) -> Result {
        Operation::Sqrt.apply(self, &UNUSED, context)
    }

    pub(super) fn unchecked_sqrt(&self, context: &Context) -> Result {
        match *self {
            _ if self.is_negative() => Err(NEGATIVE_SQUARE),
            Self::Float(x) => Ok(Self::Float(x.sqrt())),
            Self::Int(n) if n.isqrt().pow(2) == n => Ok(Self::Int(n.isqrt())),
            Self::Int(n) if context.precision() <= DOUBLE_DIGITS => {
                Ok(Self::Float((n as f64).sqrt()))
            }
            _ => self.unchecked_power(&Self::Ratio(2, 1), context),
        }
    }

    pub fn root(&self, degree: &Self, context: &Context) -> Result {
        if degree.sign(context)? == 0 {
            return Err(NumberError::Domain("there is no root of degree zero"));
        }
        self.power(&ONE.divide(degree, context)?, context)
    }

    pub fn log(&self, base: &Self, context: &Context) -> Result {
        Operation::Log.apply(self, base, context)
    }

    pub(super) fn unchecked_log(&self, base: &Self, context: &Context) -> Result {
        if base.stored_sign() <= 0 || base.compare_stored(&ONE).is_eq() {
            return Err(LOG_BASE);
        }
        Elementary::Ln.check_domain(self)?;
        let result = self.approximate_log(base, context)?;
        let exact = self
            .fraction()
            .zip(base.fraction())
            .and_then(|(x, base)| exact_log(&x, &base, result.stored_f64()?));
        Ok(exact.unwrap_or(result))
    }

    fn approximate_log(&self, base: &Self, context: &Context) -> Result {
        let digits = context.digits_for(&[self, base]);
        if digits == DOUBLE_DIGITS
            && let (Some((x, x_error)), Some((b, b_error))) =
                (self.double_and_error(), base.double_and_error())
        {
            let result = match base {
                Self::Int(2) => x.log2(),
                Self::Int(10) => x.log10(),
                _ => x.ln() / b.ln(),
            };
            if let Some(result) = corrected(result, (x_error / x - result * b_error / b) / b.ln()) {
                return Ok(result);
            }
        }
        let bits = bits_for(digits);
        let analysis = Analysis::new(bits, &context.budget);
        Self::from_real(
            &analysis.ln(&self.argument(bits))?.divide(&analysis.ln(&base.argument(bits))?, bits),
            digits,
        )
    }
}

/// Raises to a power, judging the size first.
pub(super) fn integer_power(base: &UBig, exponent: u64, budget: &Budget) -> Result<UBig> {
    if base.is_one() || base.is_zero() {
        return Ok(base.pow(exponent.min(1) as usize));
    }
    let bits = log2(base) * exponent as f64;
    check_size(bits)?;
    budget.spend(bits as usize / 64)?;
    Ok(budget.await_work(bits as usize, || {
        let base = base.clone();
        move || base.pow(exponent as usize)
    })?)
}

/// A whole power of a positive fraction; `None` if its denominator would make it a float anyway.
fn exact_power(base: &RBig, exponent: &IBig, context: &Context) -> Result<Option<Number>> {
    let mut above = base.numerator().unsigned_abs();
    let mut below = base.denominator().clone();
    if *exponent < IBig::ZERO {
        std::mem::swap(&mut above, &mut below);
    }
    let count = u64::try_from(exponent.unsigned_abs()).unwrap_or(u64::MAX);
    if log2(&below) * count as f64 > f64::from(context.exact_limit.get()) * LOG2_10 + 1.0 {
        return Ok(None);
    }
    let above = integer_power(&above, count, &context.budget)?;
    if below.is_one() {
        return Ok(Some(above.into()));
    }
    let below = integer_power(&below, count, &context.budget)?;
    Ok(Some(context.settle(RBig::from_parts(above.into(), below))?).filter(Number::is_exact))
}

/// About how many digits of a power would cancel if 1 were subtracted. A fraction that is too long
/// to keep carries that many more, so that `1 - (1 - p)^n` is as right for a large `n` as a small.
fn digits_shared_with_one(base: &RBig, exponent: &IBig) -> u32 {
    let distance = (base.numerator() - base.denominator()).unsigned_abs();
    let bits = log2(base.denominator()) - log2(&distance) - log2(&exponent.unsigned_abs());
    (bits / LOG2_10) as u32
}

fn exact_root_awaited(x: &RBig, degree: &UBig, context: &Context) -> Result<Option<RBig>> {
    // A root takes many divisions, so it counts as work on a longer number.
    let bits =
        if degree.is_one() { 0 } else { x.numerator().bit_len() + x.denominator().bit_len() };
    Ok(context.budget.await_work(4 * bits, || {
        let (x, degree) = (x.clone(), degree.clone());
        move || exact_root(&x, &degree)
    })?)
}

/// The root of a positive fraction, if it is rational.
fn exact_root(x: &RBig, degree: &UBig) -> Option<RBig> {
    if degree.is_one() {
        return Some(x.clone());
    }
    let below = exact_integer_root(x.denominator(), degree)?;
    Some(RBig::from_parts(exact_integer_root(&x.numerator().unsigned_abs(), degree)?.into(), below))
}

pub(super) fn exact_integer_root(n: &UBig, degree: &UBig) -> Option<UBig> {
    if n.is_one() {
        return Some(UBig::ONE);
    }
    let degree = usize::try_from(degree).ok().filter(|&degree| degree < n.bit_len())?;
    let root = if n.bit_len() / degree < 40 {
        // Newton's method is slow for a high degree, and a root this small is found by a double.
        let estimate = (log2(n) / degree as f64).exp2();
        ((estimate - estimate.round()).abs() < 0.05).then(|| UBig::from(estimate.round() as u64))?
    } else {
        n.nth_root(degree)
    };
    (root.pow(degree) == *n).then_some(root)
}

/// A rational logarithm is `p/q` with `base = c^q` and `x = c^p`, so `q` is at most the length of
/// the base. This finds the candidate in the continued fraction of the estimate, and checks it.
fn exact_log(x: &RBig, base: &RBig, estimate: f64) -> Option<Number> {
    let length = |x: &RBig| x.numerator().bit_len().max(x.denominator().bit_len()) as f64;
    let mut previous = (1.0, 0.0);
    let mut current = (estimate.floor(), 1.0);
    let mut rest = estimate - estimate.floor();
    while (current.0 / current.1 - estimate).abs() > 1e-14 * estimate.abs() {
        let term = (1.0 / rest).floor();
        rest = 1.0 / rest - term;
        (previous, current) =
            (current, (term * current.0 + previous.0, term * current.1 + previous.1));
        if current.1 > length(base) {
            return None;
        }
    }
    let (p, q) = (current.0 as isize, UBig::from(current.1 as u64));
    let root =
        exact_root(base, &q).filter(|root| (length(root) - 1.0) * current.0.abs() <= length(x))?;
    (root.pow(p) == *x).then(|| RBig::from_parts(p.into(), q).into())
}
