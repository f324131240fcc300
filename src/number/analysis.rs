//! The functions of analysis on [`Real`]s, at any precision.
//!
//! Each takes its argument as exact and as inside its domain, and returns a result whose first
//! `bits` bits are right. Where a formula would cancel, it is rearranged or given more bits.

use dashu_int::ops::{BitTest, DivEuclid, UnsignedAbs};
use dashu_int::{IBig, Sign};

use super::real::Real;
use super::{Result, series};
use crate::base::{Budget, Limit, limits};

/// Absorbs the rounding errors of the few dozen operations in a function.
const GUARD: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Analysis<'a> {
    /// The working precision: the bits wanted, and the guard.
    pub bits: usize,
    pub budget: &'a Budget,
}

/// The lengths of the pieces into which a fixed-point argument is cut.
fn piece_lengths(scale: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(8), move |&length| (length < scale).then(|| (2 * length).min(scale)))
}

/// Cuts a number into nonzero `(piece, shift)` pairs whose `piece / 2^shift` add up to it.
fn pieces(fixed: IBig, scale: usize) -> impl Iterator<Item = (IBig, usize)> {
    let (sign, mut rest) = fixed.into_parts();
    piece_lengths(scale).filter_map(move |shift| {
        let (low, high) = std::mem::take(&mut rest).split_bits(scale - shift);
        rest = low;
        (!high.is_zero()).then(|| (IBig::from_parts(sign, high), shift))
    })
}

/// Turns the vector `(x, y)` through an angle.
fn rotate((x, y): (IBig, IBig), (sin, cos): (IBig, IBig), scale: usize) -> (IBig, IBig) {
    ((&x * &cos - &y * &sin) >> scale, (x * sin + y * cos) >> scale)
}

fn one() -> Real {
    Real::from(1)
}

impl<'a> Analysis<'a> {
    pub fn new(bits: usize, budget: &'a Budget) -> Self {
        Self { bits: bits + GUARD, budget }
    }

    pub fn finer(self, extra: usize) -> Self {
        Self { bits: self.bits + extra, ..self }
    }

    /// Whether `x` is so small that `f(x) = x` for a function with a slope of 1 at zero.
    fn is_negligible(self, x: &Real) -> bool {
        x.is_zero() || x.leading_zeros() > self.bits
    }

    pub fn pi(self) -> Result<Real> {
        Ok(Real::from_fixed(series::pi(self.bits, self.budget)?, self.bits))
    }

    pub fn exp(self, x: &Real) -> Result<Real> {
        if x.top() > 52 {
            return Err(Limit::FloatExponent.into());
        }
        // exp(x) = 2^twos × exp(x - twos × ln 2). A small argument is left short, which is quicker.
        let scale = self.bits;
        let mut rest = x.to_fixed(scale + 64);
        let mut twos = 0;
        if x.top() > 2 {
            twos = (x.to_f64().unwrap_or(0.0) * std::f64::consts::LOG2_E).round() as i64;
            rest -= series::ln_2(scale + 64, self.budget)? * twos;
        }
        let mut result = series::one(scale);
        for (piece, shift) in pieces(rest >> 64, scale) {
            result = (result * series::exp(&piece, shift, scale, self.budget)?) >> scale;
        }
        Ok(Real::from_fixed(result, scale).scale(twos))
    }

    pub fn ln(self, x: &Real) -> Result<Real> {
        let distance = x.subtract(&one(), self.bits);
        if self.is_negligible(&distance) {
            return Ok(distance);
        }
        // x = rest × 2^twos, with rest from 0.75 to 1.5.
        let twos = x.multiply(&Real::from_f64(4.0 / 3.0), 53).top() - 1;
        let scale = self.bits + distance.leading_zeros();
        let mut rest = x.scale(-twos).to_fixed(scale);
        let mut sum = if twos == 0 { IBig::ZERO } else { series::ln_2(scale, self.budget)? * twos };
        // ln(rest) is nearly rest - 1. Dividing that much out leaves a rest twice as close to 1.
        for shift in [8, 8, 8].into_iter().chain(piece_lengths(scale)) {
            let piece =
                (&rest - series::one(scale) + series::one(scale - shift) / 2_u8) >> (scale - shift);
            if !piece.is_zero() {
                rest = (rest * series::exp(&-&piece, shift, scale, self.budget)?) >> scale;
                sum += piece << (scale - shift);
            }
        }
        Ok(Real::from_fixed(sum + rest - series::one(scale), scale))
    }

    /// `ln(1 + x)`, accurate for a small `x`.
    fn ln_1p(self, x: &Real) -> Result<Real> {
        if self.is_negligible(x) {
            Ok(x.clone())
        } else {
            self.ln(&x.add(&one(), self.bits + x.leading_zeros()))
        }
    }

    /// `exp(x) - 1`, accurate for a small `x`.
    fn exp_m1(self, x: &Real) -> Result<Real> {
        if self.is_negligible(x) {
            Ok(x.clone())
        } else {
            Ok(self.finer(x.leading_zeros()).exp(x)?.subtract(&one(), self.bits))
        }
    }

    pub fn sin_cos(self, x: &Real) -> Result<(Real, Real)> {
        let (quarter_turns, angle) = self.reduce(x)?;
        let (sin, cos) = if self.is_negligible(&angle) {
            (angle, one())
        } else {
            let scale = self.bits + angle.leading_zeros();
            let mut vector = (series::one(scale), IBig::ZERO);
            for (piece, shift) in pieces(angle.to_fixed(scale), scale) {
                vector = rotate(vector, series::sin_cos(&piece, shift, scale, self.budget)?, scale);
            }
            (Real::from_fixed(vector.1, scale), Real::from_fixed(vector.0, scale))
        };
        Ok(match quarter_turns {
            0 => (sin, cos),
            1 => (cos, sin.negate()),
            2 => (sin.negate(), cos.negate()),
            _ => (cos.negate(), sin),
        })
    }

    /// Splits an angle into quarter turns, modulo 4, and what is left over.
    fn reduce(self, x: &Real) -> Result<(u8, Real)> {
        if x.top() > limits::ANGLE_EXPONENT {
            return Err(Limit::Angle.into());
        }
        if x.abs().compare(&Real::from_f64(1.25)).is_le() {
            return Ok((0, x.clone()));
        }
        // Near a multiple of π/2 the leading bits cancel, so widen until enough are left.
        let needed = self.bits + x.top() as usize;
        let mut scale = needed + GUARD;
        loop {
            let angle = x.to_fixed(scale);
            let quarter = series::pi(scale - 1, self.budget)?;
            let turns = (&angle + (&quarter >> 1_usize)).div_euclid(&quarter);
            let rest = angle - &turns * quarter;
            if (&rest).unsigned_abs().bit_len() >= needed {
                return Ok((
                    2 * u8::from(turns.bit(1)) + u8::from(turns.bit(0)),
                    Real::from_fixed(rest, scale),
                ));
            }
            scale *= 2;
        }
    }

    /// The angle of the point `(x, y)`, which is not the origin.
    pub fn atan2(self, y: &Real, x: &Real) -> Result<Real> {
        let (across, up) = (x.abs(), y.abs());
        let mut angle = if up.compare(&across).is_le() {
            self.atan_to_one(&up.divide(&across, self.bits))?
        } else {
            self.pi()?
                .scale(-1)
                .subtract(&self.atan_to_one(&across.divide(&up, self.bits))?, self.bits)
        };
        if x.sign() < 0 {
            angle = self.pi()?.subtract(&angle, self.bits);
        }
        Ok(angle.times_sign(y.sign()))
    }

    /// Turns the vector `(1, slope)` onto the axis, and adds up the turns.
    fn atan_to_one(self, slope: &Real) -> Result<Real> {
        if self.is_negligible(slope) {
            return Ok(slope.clone());
        }
        let scale = self.bits + slope.leading_zeros();
        let mut vector = (series::one(scale), slope.to_fixed(scale));
        let mut sum = IBig::ZERO;
        for shift in [8, 8].into_iter().chain(piece_lengths(scale)) {
            let piece = (&vector.1 << shift) / &vector.0;
            if !piece.is_zero() {
                vector = rotate(
                    vector,
                    series::sin_cos(&(Sign::Negative * piece.clone()), shift, scale, self.budget)?,
                    scale,
                );
                sum += piece << (scale - shift);
            }
        }
        Ok(Real::from_fixed(sum, scale))
    }

    /// `sqrt(1 - x²)`, accurate near ±1.
    pub fn other_side(self, x: &Real) -> Real {
        one().subtract(x, self.bits).multiply(&one().add(x, self.bits), self.bits).sqrt(self.bits)
    }

    pub fn sinh(self, x: &Real) -> Result<Real> {
        let grown = self.exp_m1(&x.abs())?;
        let shrunk = grown.divide(&grown.add(&one(), self.bits), self.bits);
        Ok(grown.add(&shrunk, self.bits).scale(-1).times_sign(x.sign()))
    }

    pub fn cosh(self, x: &Real) -> Result<Real> {
        let grown = self.exp(x)?;
        Ok(grown.add(&one().divide(&grown, self.bits), self.bits).scale(-1))
    }

    pub fn tanh(self, x: &Real) -> Result<Real> {
        if x.top() > 32 {
            return Ok(Real::from(x.sign()));
        }
        let grown = self.exp_m1(&x.abs().scale(1))?;
        Ok(grown.divide(&grown.add(&Real::from(2), self.bits), self.bits).times_sign(x.sign()))
    }

    pub fn asinh(self, x: &Real) -> Result<Real> {
        let bits = self.bits;
        let square = x.multiply(x, self.bits);
        let excess = square.divide(&square.add(&one(), bits).sqrt(bits).add(&one(), bits), bits);
        Ok(self.ln_1p(&x.abs().add(&excess, bits))?.times_sign(x.sign()))
    }

    pub fn acosh(self, x: &Real) -> Result<Real> {
        let bits = self.bits;
        let distance = x.subtract(&one(), self.bits);
        self.ln_1p(&distance.add(&distance.multiply(&x.add(&one(), bits), bits).sqrt(bits), bits))
    }

    pub fn atanh(self, x: &Real) -> Result<Real> {
        let ratio = x.abs().scale(1).divide(&one().subtract(&x.abs(), self.bits), self.bits);
        Ok(self.ln_1p(&ratio)?.scale(-1).times_sign(x.sign()))
    }

    /// `base^exponent`, for a positive base.
    pub fn power(self, base: &Real, exponent: &Real) -> Result<Real> {
        // Up to 52 bits of the product go into the result's exponent.
        let finer = self.finer(52);
        self.exp(&finer.ln(base)?.multiply(exponent, finer.bits))
    }
}
