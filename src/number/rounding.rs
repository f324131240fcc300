//! Rounding to decimal places, which gives an exact number and never invents a float's digits.

use std::f64::consts::LOG2_10;

use dashu_int::ops::{DivRem, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};
use dashu_ratio::RBig;

use super::checked::Decision;
use super::{Context, Number, NumberError, Result, bits_for, check_size, power_of_ten};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    Floor,
    Ceiling,
    Truncate,
    /// Halves go away from zero.
    Nearest,
}

impl Rounding {
    /// Rounds a double that is small enough to hold all the digits before its point.
    #[inline]
    pub fn of_double(self, x: f64) -> Option<i64> {
        // Casts and comparisons, because `floor` and its kin are library calls on plain x86-64.
        let whole = x as i64;
        let rest = x - whole as f64;
        (x.abs() < 1e15).then(|| match self {
            Self::Floor => whole - i64::from(rest < 0.0),
            Self::Ceiling => whole + i64::from(rest > 0.0),
            Self::Truncate => whole,
            Self::Nearest => whole + i64::from(rest >= 0.5) - i64::from(rest <= -0.5),
        })
    }

    /// Rounds `a / b`, for a positive `b`.
    #[inline(always)]
    pub fn of_quotient(self, a: i64, b: i64) -> i64 {
        let (floor, rest) = (a.div_euclid(b), a.rem_euclid(b));
        floor
            + i64::from(match self {
                Self::Floor => false,
                Self::Ceiling => rest > 0,
                Self::Truncate => rest > 0 && a < 0,
                Self::Nearest => rest > b - rest || (rest == b - rest && a > 0),
            })
    }

    /// Rounds a fixed-point number that has `scale` bits after its point, at least one.
    pub(super) fn of_fixed(self, fixed: IBig, scale: usize) -> IBig {
        let sign = fixed.sign();
        match self {
            Self::Floor => fixed >> scale,
            Self::Ceiling => -(-fixed >> scale),
            Self::Truncate => sign * IBig::from(fixed.unsigned_abs() >> scale),
            Self::Nearest => sign * IBig::from(((fixed.unsigned_abs() >> (scale - 1)) + 1_u8) >> 1),
        }
    }

    fn quotient(self, numerator: IBig, denominator: &UBig) -> IBig {
        let (sign, magnitude) = numerator.into_parts();
        let (quotient, remainder) = magnitude.div_rem(denominator);
        let outward = match self {
            _ if remainder.is_zero() => false,
            Self::Floor => sign == Sign::Negative,
            Self::Ceiling => sign == Sign::Positive,
            Self::Truncate => false,
            Self::Nearest => remainder << 1 >= *denominator,
        };
        IBig::from_parts(sign, quotient + u8::from(outward))
    }
}

impl Number {
    /// Rounds to `places` after the point, or before it if `places` is negative.
    pub fn round(&self, mode: Rounding, places: i64, context: &Context) -> Result {
        match (self, places) {
            (_, 0..) if self.is_integer() => return Ok(self.clone()),
            (Self::Ratio(d, n), 0) if mode == Rounding::Floor => {
                return Ok(Self::Int(n.div_euclid(i64::from(*d))));
            }
            (Self::Float(x), 0) if let Some(whole) = mode.of_double(*x) => {
                return Ok(Self::Int(whole));
            }
            _ => {}
        }
        check_size(places.unsigned_abs() as f64 * LOG2_10)?;
        if self.is_traced() {
            let scale = Self::Int(10).power(&Self::Int(places), context)?;
            return self
                .multiply(&scale, context)?
                .round_traced(mode, context)?
                .divide(&scale, context);
        }
        let units = self.units(places, mode, context)?;
        if places == 0 {
            return Ok(units.into());
        }
        context.budget.step()?;
        let ten = power_of_ten(places.unsigned_abs() as usize);
        Ok(if places > 0 { RBig::from_parts(units, ten).into() } else { (units * ten).into() })
    }

    /// `self × 10^places`, rounded to an integer.
    pub(super) fn units(&self, places: i64, mode: Rounding, context: &Context) -> Result<IBig> {
        let Self::Checked(checked) = self else {
            return self.require_places(places).map(|()| self.scaled(places, mode));
        };
        match checked.units(places, mode, context)? {
            Decision::Made(units) => Ok(units),
            Decision::Equals(exact) => exact.units(places, mode, context),
            Decision::GaveUp => self.stored().units(places, mode, context),
        }
    }

    /// Refuses to show a plain float down to a decimal place that it does not hold.
    pub(super) fn require_places(&self, places: i64) -> Result<()> {
        match self.float_digits() {
            Some(_) if !self.is_zero() => self.require_digits(self.decimal_exponent() + 1 + places),
            _ => Ok(()),
        }
    }

    pub(super) fn require_digits(&self, needed: i64) -> Result<()> {
        match self.float_digits() {
            Some(held) if needed > i64::from(held) => {
                Err(NumberError::NeedsDigits { needed: needed as u64, held })
            }
            _ => Ok(()),
        }
    }

    /// The `e` for which `10^e <= |self| < 10^(e+1)`. The number is not zero.
    pub(super) fn decimal_exponent(&self) -> i64 {
        // Scaled to a few digits before the point, the number is easy to measure.
        let places = 5 - self.real(64).estimated_decimal_exponent();
        let leading = self.scaled(places, Rounding::Truncate).unsigned_abs();
        i64::from(u64::try_from(leading).unwrap_or(1).max(1).ilog10()) - places
    }

    /// `self × 10^places`, rounded to an integer that the caller knows to be of a sensible size.
    pub(super) fn scaled(&self, places: i64, mode: Rounding) -> IBig {
        let ten = || power_of_ten(places.unsigned_abs() as usize);
        let (numerator, denominator) = match self.fraction() {
            Some(fraction) => fraction.into_owned().into_parts(),
            None => {
                let bits = bits_for(self.float_digits().unwrap_or(0));
                let real = self.real(bits);
                if real.exponent().unsigned_abs() > 4 * bits as u64 + 4096 {
                    // The exact power of ten could have 10^15 digits. This far out, no ties arise.
                    let bits = bits + 192;
                    let product = real
                        .multiply(&super::Real::from(10).power(places, bits), bits)
                        .round(bits - 80);
                    // Below a half, only the sign matters.
                    let product = product.scale((-2 - product.top()).max(0));
                    return mode.of_fixed(product.to_fixed(bits), bits);
                }
                let below = (-real.exponent()).max(0) as usize;
                (real.to_fixed(below), UBig::ONE << below)
            }
        };
        if places >= 0 {
            mode.quotient(numerator * ten(), &denominator)
        } else {
            mode.quotient(numerator, &(denominator * ten()))
        }
    }
}
