//! Ball arithmetic: a binary float of any length, with a radius inside which the true value lies.
//!
//! A radius can be far outside a double's range, so it is held as its base-2 logarithm. So is every
//! other size here: multiplying two is adding, and [`sum`] adds them.

use super::estimate::Estimate;
use crate::number::real::Real;
use crate::number::{Number, Rounding};

use dashu_int::IBig;

/// The logarithm of a size.
pub(in crate::number) type Size = f64;

pub(in crate::number) const NOTHING: Size = f64::NEG_INFINITY;

/// Moves a size up by more than rounding can have moved it down.
fn above(size: Size) -> Size {
    if size.is_finite() { size + 1e-9 + size.abs() * 1e-15 } else { size }
}

pub(in crate::number) fn sum(a: Size, b: Size) -> Size {
    let (larger, smaller) = if a > b { (a, b) } else { (b, a) };
    if !larger.is_finite() {
        return larger;
    }
    above(larger + (1.0 + (smaller - larger).exp2()).log2())
}

#[derive(Clone, Debug)]
pub(in crate::number) struct Ball {
    pub middle: Real,
    pub radius: Size,
}

impl From<i64> for Ball {
    fn from(n: i64) -> Self {
        Self::point(Real::from(n))
    }
}

impl From<Estimate> for Ball {
    fn from(Estimate { high, low, radius }: Estimate) -> Self {
        let middle = Real::from_f64(high).add(&Real::from_f64(low), 128);
        Self::rounded(middle, radius.log2(), 128)
    }
}

impl Ball {
    pub fn point(middle: Real) -> Self {
        Self { middle, radius: NOTHING }
    }

    /// Holds every number.
    pub fn unknown() -> Self {
        Self { middle: Real::from(0), radius: f64::INFINITY }
    }

    /// A result that is right to `bits`, and that its operands' errors can have moved by `inherited`.
    pub fn rounded(middle: Real, inherited: Size, bits: usize) -> Self {
        // Zero times infinity is NaN: nothing is known then either.
        if inherited.is_nan() || inherited == f64::INFINITY || middle.top().abs() > 1 << 56 {
            return Self::unknown();
        }
        let rounding = if middle.is_zero() { NOTHING } else { (middle.top() + 1) as f64 };
        Self { radius: sum(above(inherited), rounding - bits as f64), middle: middle.round(bits) }
    }

    /// A number that is not checked.
    pub fn of(number: &Number, bits: usize) -> Self {
        let middle = number.real(bits);
        match number.is_integer() && middle.length() <= bits {
            true => Self::point(middle.into_owned()),
            false => Self::rounded(middle.into_owned(), NOTHING, bits),
        }
    }

    pub fn estimate(&self) -> Estimate {
        let high = self.middle.to_f64().unwrap_or(0.0);
        let rest = self.middle.subtract(&Real::from_f64(high), 64);
        match rest.to_f64() {
            Some(low) => Estimate::new(high, low, above(self.radius).exp2()),
            None => Estimate::new(high, 0.0, sum(self.radius, rest.log2()).exp2()),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.middle.is_zero() && self.radius == NOTHING
    }

    /// At least the size of anything in the ball.
    pub fn upper(&self) -> Size {
        sum(above(self.middle.log2()), self.radius)
    }

    /// At most the size of anything in the ball; `None` if it comes near zero.
    pub fn lower(&self) -> Option<Size> {
        let size = -above(-self.middle.log2());
        (size > self.radius + 1.0)
            .then(|| -above(-size - (1.0 - (self.radius - size).exp2()).log2()))
    }

    pub fn shortened(&self, bits: usize) -> Self {
        match self.middle.length() > bits {
            true => Self::rounded(self.middle.round(bits), self.radius, bits),
            false => self.clone(),
        }
    }

    pub fn negate(&self) -> Self {
        Self { middle: self.middle.negate(), radius: self.radius }
    }

    pub fn abs(&self) -> Self {
        Self { middle: self.middle.abs(), radius: self.radius }
    }

    pub fn add(&self, other: &Self, bits: usize) -> Self {
        Self::rounded(self.middle.add(&other.middle, bits), sum(self.radius, other.radius), bits)
    }

    pub fn subtract(&self, other: &Self, bits: usize) -> Self {
        self.add(&other.negate(), bits)
    }

    pub fn multiply(&self, other: &Self, bits: usize) -> Self {
        if self.is_zero() || other.is_zero() {
            return Self::from(0);
        }
        let spread =
            |a: &Self, b: &Self| if b.radius == NOTHING { NOTHING } else { a.upper() + b.radius };
        let inherited = sum(spread(self, other), spread(other, self));
        Self::rounded(self.middle.multiply(&other.middle, bits), inherited, bits)
    }

    pub fn divide(&self, other: &Self, bits: usize) -> Self {
        let Some(least) = other.lower() else { return Self::unknown() };
        let quotient = self.middle.divide(&other.middle, bits);
        let inherited = sum(self.radius, above(quotient.log2()) + other.radius) - least;
        Self::rounded(quotient, inherited, bits)
    }

    pub fn sqrt(&self, bits: usize) -> Self {
        match self.lower() {
            Some(least) => Self::rounded(self.middle.sqrt(bits), self.radius - least / 2.0, bits),
            None => Self::unknown(),
        }
    }

    pub fn power(&self, count: i64, bits: usize) -> Self {
        let size = count.unsigned_abs();
        let length = u64::BITS - size.leading_zeros();
        // Each squaring doubles the error so far.
        let bits = bits + length as usize;
        let result = (0..length).rev().fold(Self::from(1), |result, bit| {
            let square = result.multiply(&result, bits);
            if size >> bit & 1 == 1 { square.multiply(self, bits) } else { square }
        });
        if count < 0 { Self::from(1).divide(&result, bits) } else { result }
    }

    /// The integers that the two ends round to; `None` if the ball is too wide to be of use.
    pub fn round_ends(&self, mode: Rounding, bits: usize) -> Option<[IBig; 2]> {
        if self.lower().is_some() && self.upper() < -2.0 {
            // However small it is, only its sign matters.
            let whole = mode.of_fixed(self.middle.sign().into(), 2);
            return Some([whole.clone(), whole]);
        }
        let scale =
            (self.radius < -3.0).then(|| (-self.radius).min(bits as f64 + 64.0) as usize)?;
        // Cutting the middle to a fixed point moves it by less than one unit, as the radius does.
        let fixed = self.middle.to_fixed(scale);
        Some([&fixed - 2_u8, fixed + 2_u8].map(|end| mode.of_fixed(end, scale)))
    }
}
