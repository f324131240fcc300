//! A binary float of any size: `mantissa × 2^exponent`.
//!
//! A [`Real`] carries no precision. Each operation takes its operands as exact, and rounds the
//! true result to the bits that it is asked for, halves to even.

use std::cmp::Ordering;

use dashu_int::ops::{BitTest, DivRem, SquareRootRem};
use dashu_int::{IBig, Sign, UBig};
use dashu_ratio::RBig;

#[derive(Clone, Debug)]
pub(crate) struct Real {
    sign: Sign,
    magnitude: UBig,
    exponent: i64,
}

impl From<i64> for Real {
    fn from(n: i64) -> Self {
        Self::new(n.into(), 0)
    }
}

impl Real {
    pub(super) fn new(mantissa: IBig, exponent: i64) -> Self {
        let (sign, magnitude) = mantissa.into_parts();
        Self::from_parts(sign, magnitude, exponent)
    }

    /// Drops trailing zero bits, so that short values stay cheap at any precision.
    fn from_parts(sign: Sign, magnitude: UBig, exponent: i64) -> Self {
        match magnitude.trailing_zeros() {
            Some(zeros) => {
                Self { sign, magnitude: magnitude >> zeros, exponent: exponent + zeros as i64 }
            }
            None => Self { sign: Sign::Positive, magnitude, exponent: 0 },
        }
    }

    pub(super) fn from_f64(x: f64) -> Self {
        let biased = (x.to_bits() >> 52 & 0x7ff) as i64;
        let fraction = x.to_bits() & ((1 << 52) - 1);
        let mantissa = if biased == 0 { fraction } else { fraction | 1 << 52 };
        Self::from_parts(Sign::from(x < 0.0), mantissa.into(), biased.max(1) - 1075)
    }

    /// `None` if the value is outside the range in which a double keeps all of its bits.
    pub(super) fn to_f64(&self) -> Option<f64> {
        let short = self.round(53);
        if !(-1021..=1024).contains(&short.top()) {
            return None;
        }
        let bits = short.magnitude.bit_len() as i32;
        let leading = short.mantissa().to_f64().value() * 2_f64.powi(1 - bits);
        Some(leading * f64::from_bits(((short.top() + 1022) as u64) << 52))
    }

    /// A fixed-point number has `scale` bits after the point.
    pub(super) fn from_fixed(fixed: IBig, scale: usize) -> Self {
        Self::new(fixed, -(scale as i64))
    }

    /// Truncates to a fixed-point number.
    pub(super) fn to_fixed(&self, scale: usize) -> IBig {
        let shift = self.exponent + scale as i64;
        let distance = usize::try_from(shift.unsigned_abs()).unwrap_or(usize::MAX);
        IBig::from_parts(
            self.sign,
            if shift >= 0 { &self.magnitude << distance } else { &self.magnitude >> distance },
        )
    }

    pub(super) fn mantissa(&self) -> IBig {
        IBig::from_parts(self.sign, self.magnitude.clone())
    }

    pub(super) fn exponent(&self) -> i64 {
        self.exponent
    }

    /// The `t` for which `2^(t-1) <= |self| < 2^t`; 0 for zero.
    pub(super) fn top(&self) -> i64 {
        self.exponent + self.magnitude.bit_len() as i64
    }

    /// The bits from the first one to the last.
    pub(super) fn length(&self) -> usize {
        self.magnitude.bit_len()
    }

    /// The base-2 logarithm of the magnitude, to a double's accuracy.
    pub(super) fn log2(&self) -> f64 {
        super::log2(&self.magnitude) + self.exponent as f64
    }

    pub(super) fn to_fraction(&self) -> RBig {
        let below = (-self.exponent).max(0) as usize;
        RBig::from_parts(self.to_fixed(below), UBig::ONE << below)
    }

    /// How many zero bits stand between the point and the first one.
    pub(super) fn leading_zeros(&self) -> usize {
        usize::try_from(-self.top().min(0)).unwrap_or(usize::MAX)
    }

    pub(super) fn sign(&self) -> i64 {
        if self.is_zero() { 0 } else { self.sign * 1_i64 }
    }

    pub(super) fn is_zero(&self) -> bool {
        self.magnitude.is_zero()
    }

    pub(super) fn is_whole(&self) -> bool {
        self.exponent >= 0
    }

    pub(super) fn negate(&self) -> Self {
        self.times_sign(-1)
    }

    pub(super) fn abs(&self) -> Self {
        self.times_sign(self.sign())
    }

    pub(super) fn times_sign(&self, sign: i64) -> Self {
        Self::from_parts(self.sign * Sign::from(sign < 0), self.magnitude.clone(), self.exponent)
    }

    /// Multiplies by `2^power`.
    pub(super) fn scale(&self, power: i64) -> Self {
        Self::from_parts(self.sign, self.magnitude.clone(), self.exponent + power)
    }

    pub(super) fn round(&self, bits: usize) -> Self {
        let excess = self.magnitude.bit_len().saturating_sub(bits);
        if excess == 0 {
            return self.clone();
        }
        let kept = &self.magnitude >> excess;
        // The lowest bit is always set, so a tie is a half with no bits below it.
        let up = self.magnitude.bit(excess - 1) && (excess > 1 || kept.bit(0));
        Self::from_parts(self.sign, kept + u8::from(up), self.exponent + excess as i64)
    }

    pub(super) fn add(&self, other: &Self, bits: usize) -> Self {
        let (large, small) = if other.is_zero() || (!self.is_zero() && self.top() >= other.top()) {
            (self, other)
        } else {
            (other, self)
        };
        if small.is_zero() || small.top() < large.exponent.min(large.top() - bits as i64) - 2 {
            return large.round(bits);
        }
        let exponent = large.exponent.min(small.exponent);
        let aligned =
            |x: &Self| IBig::from_parts(x.sign, &x.magnitude << (x.exponent - exponent) as usize);
        Self::new(aligned(large) + aligned(small), exponent).round(bits)
    }

    pub(super) fn subtract(&self, other: &Self, bits: usize) -> Self {
        self.add(&other.negate(), bits)
    }

    pub(super) fn multiply(&self, other: &Self, bits: usize) -> Self {
        Self::from_parts(
            self.sign * other.sign,
            &self.magnitude * &other.magnitude,
            self.exponent + other.exponent,
        )
        .round(bits)
    }

    /// The divisor must not be zero.
    pub(super) fn divide(&self, other: &Self, bits: usize) -> Self {
        let shift = (bits + 2 + other.magnitude.bit_len()).saturating_sub(self.magnitude.bit_len());
        let (quotient, remainder) = (&self.magnitude << shift).div_rem(&other.magnitude);
        Self::inexact(
            self.sign * other.sign,
            quotient,
            &remainder,
            self.exponent - other.exponent - shift as i64,
        )
        .round(bits)
    }

    /// The square root of the magnitude.
    pub(super) fn sqrt(&self, bits: usize) -> Self {
        let short = self.round(2 * bits + 64);
        let mut shift = (2 * bits + 4).saturating_sub(short.magnitude.bit_len());
        shift += ((short.exponent - shift as i64) & 1) as usize;
        let (root, remainder) = (&short.magnitude << shift).sqrt_rem();
        Self::inexact(Sign::Positive, root, &remainder, (short.exponent - shift as i64) / 2)
            .round(bits)
    }

    /// Appends a bit that records a remainder, so that rounding does not mistake it for a tie.
    fn inexact(sign: Sign, magnitude: UBig, remainder: &UBig, exponent: i64) -> Self {
        Self::from_parts(sign, (magnitude << 1) + u8::from(!remainder.is_zero()), exponent - 1)
    }

    /// Raises to a whole power. Up to 64 of the `bits` are lost.
    pub(super) fn power(&self, exponent: i64, bits: usize) -> Self {
        let mut result = Self::from(1);
        for bit in (0..u64::BITS - exponent.unsigned_abs().leading_zeros()).rev() {
            result = result.multiply(&result, bits);
            if exponent.unsigned_abs() >> bit & 1 == 1 {
                result = result.multiply(self, bits);
            }
        }
        if exponent < 0 { Self::from(1).divide(&result, bits) } else { result }
    }

    pub(super) fn compare(&self, other: &Self) -> Ordering {
        self.subtract(other, 2).sign().cmp(&0)
    }

    /// The decimal exponent of a nonzero value, give or take two.
    pub(super) fn estimated_decimal_exponent(&self) -> i64 {
        (self.log2() * std::f64::consts::LOG10_2).floor() as i64
    }
}
