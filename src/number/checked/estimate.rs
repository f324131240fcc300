//! The first look at a checked float: about 30 digits in a pair of doubles, with a bound on the error.
//!
//! Nearly every question ends here. The functions are built from the four operations, each of which
//! widens the bound, so they rely on no promise from the platform's library: at most they take its
//! answer as a guess, and measure how far off that is.

use std::cmp::Ordering;
use std::f64::consts;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::Operation;
use super::ball::Ball;
use crate::number::{Constant, Elementary, Number, Rounding, fits_double};

/// More than one operation on pairs can lose: 2^-100 of its result.
const ROUNDING: f64 = 1.0 / (1_u128 << 100) as f64;
/// More than underflow can lose.
const TINY: f64 = 1e-290;
/// Covers the rounding in working out a bound.
const UP: f64 = 1.0 + 1e-12;

/// The true value is within `radius` of `high + low`.
#[derive(Clone, Copy, Debug)]
pub(in crate::number) struct Estimate {
    pub high: f64,
    pub low: f64,
    pub radius: f64,
}

const ONE: Estimate = Estimate::point(1.0);
const TWO: Estimate = Estimate::point(2.0);
const PI: Estimate = Estimate { high: consts::PI, low: 1.2246467991473532e-16, radius: 1e-32 };
const LN_2: Estimate = Estimate { high: consts::LN_2, low: 2.3190468138462996e-17, radius: 1e-32 };

/// The rounded sum, and exactly what it leaves out.
fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let b_taken = sum - a;
    (sum, (a - (sum - b_taken)) + (b - b_taken))
}

impl Operation {
    pub(super) fn estimate(self, a: &Number, b: &Number) -> Estimate {
        self.on_estimates(Estimate::of(a), || Estimate::of(b), b)
    }

    /// `b` is the second operand itself, for a power.
    pub fn on_estimates(self, x: Estimate, y: impl Fn() -> Estimate, b: &Number) -> Estimate {
        match self {
            Self::Constant(Constant::Pi) => PI,
            Self::Constant(Constant::Tau) => PI * TWO,
            Self::Constant(Constant::E) => ONE.exp(),
            Self::Constant(Constant::Phi) => (Estimate::point(5.0).sqrt() + ONE) / TWO,
            Self::Same => x,
            Self::Known => Estimate::UNKNOWN,
            Self::Negate => -x,
            Self::Abs => x.abs(),
            Self::Add => x + y(),
            Self::Subtract => x - y(),
            Self::Multiply => x * y(),
            Self::Divide => x / y(),
            Self::Power => match *b {
                Number::Int(count) => x.power(count),
                Number::Ratio(2, 1) => x.sqrt(),
                _ => (x.abs().ln() * y())
                    .exp()
                    .negated_if(x.high < 0.0 && b.power_is_odd() == Some(true)),
            },
            Self::Sqrt => x.sqrt(),
            Self::Log => x.ln() / y().ln(),
            Self::Atan2 => x.atan2(y()),
            Self::Gamma => x.gamma(),
            Self::Function(function) => x.function(function),
        }
    }
}

impl Estimate {
    pub const UNKNOWN: Self = Self { high: 0.0, low: 0.0, radius: f64::INFINITY };

    pub const fn point(x: f64) -> Self {
        Self { high: x, low: 0.0, radius: 0.0 }
    }

    /// The result of one operation, whose operands' errors can have moved it by `inherited`.
    pub fn new(high: f64, low: f64, inherited: f64) -> Self {
        let (high, low) = two_sum(high, low);
        let radius = (inherited + high.abs() * ROUNDING) * UP + TINY;
        if high.abs() + radius < 1e290 { Self { high, low, radius } } else { Self::UNKNOWN }
    }

    pub fn of(number: &Number) -> Self {
        match *number {
            Number::Int(n) if fits_double(n) => Self::point(n as f64),
            Number::Int(n) => Self::new(n as f64, (i128::from(n) - n as f64 as i128) as f64, 0.0),
            Number::Ratio(d, n) => Self::of(&Number::Int(n)) / Self::point(d.into()),
            Number::Checked(ref checked) => checked.estimate.get(),
            Number::Float(_) | Number::Big(_) => Ball::of(number, 128).estimate(),
        }
    }

    /// The sign, if all of the estimate has the same.
    pub fn sign(self) -> Option<Ordering> {
        (self.high.abs() > self.radius * UP).then(|| self.high.total_cmp(&0.0))
    }

    /// At least the size of the true value.
    pub fn upper(self) -> f64 {
        self.high.abs() + self.radius
    }

    pub fn middle(self) -> Self {
        Self { radius: 0.0, ..self }
    }

    /// A number with no radius that is just below all of the estimate.
    pub fn floor(self) -> Self {
        let margin = (self.radius + 2.0 * f64::EPSILON * self.low.abs()) * UP;
        let (high, low) = two_sum(self.high, self.low - margin);
        Self { high, low, radius: 0.0 }
    }

    fn widened(self, error: f64) -> Self {
        Self::new(self.high, self.low, self.radius + error)
    }

    fn negated_if(self, condition: bool) -> Self {
        if condition { -self } else { self }
    }

    fn abs(self) -> Self {
        self.negated_if(self.high < 0.0)
    }

    fn is_narrow_and_positive(self) -> bool {
        self.high > 1e-250 && self.radius < 1e-3 * self.high
    }

    fn power(self, count: i64) -> Self {
        let size = count.unsigned_abs();
        let result = (0..u64::BITS - size.leading_zeros()).rev().fold(ONE, |result, bit| {
            if size >> bit & 1 == 1 { result * result * self } else { result * result }
        });
        if count < 0 { ONE / result } else { result }
    }

    /// `sqrt(g² + d)` is `g + d/2g`, to within `d²/g³`.
    fn sqrt(self) -> Self {
        if !self.is_narrow_and_positive() {
            return Self::UNKNOWN;
        }
        let guess = Self::point(self.high.sqrt());
        let step = (self - guess * guess) / (guess * TWO);
        (guess + step).widened(4.0 * step.upper() * (step.upper() / guess.high))
    }

    /// The innermost part of a series, from its tenth term on, which matters too little for pairs.
    fn tail(step: impl Fn(f64, f64) -> f64) -> Self {
        Self::point((10..=16).rev().map(f64::from).fold(1.0, step)).widened(1e-14)
    }

    /// `1 + r/1 (1 + r/2 (1 + …))` for a small `r`, then squared and scaled back up.
    fn exp(self) -> Self {
        if self.high.abs() > 600.0 || self.radius > 1e-3 {
            return Self::UNKNOWN;
        }
        let twos = (self.high * consts::LOG2_E).round();
        let r = (self.middle() - LN_2 * Self::point(twos)) * Self::point(0.125);
        let tail = Self::tail(|sum, k| 1.0 + sum * r.high / k);
        let small = (1..=9).rev().fold(tail, |sum, k| ONE + sum * (r / Self::point(k.into())));
        let result = small.power(8) * Self::point(f64::from_bits(((1023.0 + twos) as u64) << 52));
        result.widened(1.01 * result.upper() * self.radius)
    }

    /// `ln(x)` is `g + ln(1 + t)`, where `t` is tiny if the guess `g` is good.
    fn ln(self) -> Self {
        if !self.is_narrow_and_positive() {
            return Self::UNKNOWN;
        }
        let guess = Self::point(self.high.ln());
        let t = self * (-guess).exp() - ONE;
        Self::first_terms(guess + t - t * t / TWO, t)
    }

    /// A series in `t` that has been summed up to its `t³` term, and whose later terms shrink.
    fn first_terms(sum: Self, t: Self) -> Self {
        if t.upper() < 0.01 { sum.widened(t.upper().powi(3)) } else { Self::UNKNOWN }
    }

    /// The sine of an angle that is so many quarter turns further on.
    fn sin_after(self, quarter_turns: i64) -> Self {
        let turns = (self.high * consts::FRAC_2_PI).round();
        let r = self.middle() - PI * Self::point(turns / 2.0);
        if self.upper() > 1e15 || r.upper() > 0.8 {
            return Self::UNKNOWN;
        }
        let quadrant = (turns as i64 + quarter_turns).rem_euclid(4);
        let (square, odd) = (r * r, f64::from(quadrant % 2 == 0));
        // The sine is r (1 - r²/(2·3) (1 - …)), and the cosine 1 - r²/(1·2) (1 - …).
        let divisor = |k: f64| (2.0 * k + odd) * (2.0 * k + odd - 1.0);
        let tail = Self::tail(|sum, k| 1.0 - sum * square.high / divisor(k));
        let series = (1..=9)
            .rev()
            .fold(tail, |sum, k| ONE - sum * (square / Self::point(divisor(k.into()))));
        let result = if quadrant % 2 == 0 { series * r } else { series };
        result.negated_if(quadrant >= 2).widened(self.radius)
    }

    /// Turns the point `(x, self)` back by a guess. What is left of its angle is tiny.
    fn atan2(self, x: Self) -> Self {
        let guess = Self::point(self.high.atan2(x.high));
        let (sin, cos) = (guess.sin_after(0), guess.sin_after(1));
        let across = x * cos + self * sin;
        let may_cross_the_cut = self.sign().is_none() && x.sign() != Some(Ordering::Greater);
        if may_cross_the_cut || !across.is_narrow_and_positive() {
            return Self::UNKNOWN;
        }
        let t = (self * cos - x * sin) / across;
        Self::first_terms(guess + t, t)
    }

    /// Stirling's series, after climbing by Γ(x + 1) = x Γ(x) to where few terms are needed.
    fn gamma(self) -> Self {
        const TERMS: [(f64, f64); 7] = [
            (1.0, 12.0),
            (-1.0, 360.0),
            (1.0, 1260.0),
            (-1.0, 1680.0),
            (1.0, 1188.0),
            (-691.0, 360_360.0),
            (1.0, 156.0),
        ];
        if self.upper() > 140.0 || self.radius > 1e-3 {
            return Self::UNKNOWN;
        }
        let (mut x, mut divisor) = (self, ONE);
        while x.high < 50.0 {
            (x, divisor) = (x + ONE, divisor * x);
        }
        let series = TERMS.iter().rev().fold(Self::point(0.0), |sum, &(above, below)| {
            sum / (x * x) + Self::point(above) / Self::point(below)
        });
        let ln = (x - ONE / TWO) * x.ln() - x + (PI * TWO).ln() / TWO + series / x;
        // The error is less than the first term left out, which is 0.03 / x^15.
        ln.widened(1e-27).exp() / divisor
    }

    fn function(self, function: Elementary) -> Self {
        let other_side = || ((ONE - self) * (ONE + self)).sqrt();
        let hyperbolic = |sign: f64| (self.exp() + Self::point(sign) / self.exp()) / TWO;
        match function {
            Elementary::Erf | Elementary::Erfc => Self::UNKNOWN,
            Elementary::Exp => self.exp(),
            Elementary::Ln => self.ln(),
            Elementary::Sin => self.sin_after(0),
            Elementary::Cos => self.sin_after(1),
            Elementary::Tan => self.sin_after(0) / self.sin_after(1),
            Elementary::Asin => self.atan2(other_side()),
            Elementary::Acos => other_side().atan2(self),
            Elementary::Atan => self.atan2(ONE),
            Elementary::Sinh => hyperbolic(-1.0),
            Elementary::Cosh => hyperbolic(1.0),
            Elementary::Tanh => ONE - TWO / ((self * TWO).exp() + ONE),
            Elementary::Asinh => {
                let size = self.abs();
                (size + (size * size + ONE).sqrt()).ln().negated_if(self.high < 0.0)
            }
            Elementary::Acosh => (self + ((self - ONE) * (self + ONE)).sqrt()).ln(),
            Elementary::Atanh => ((ONE + self) / (ONE - self)).ln() / TWO,
        }
    }
}

impl Neg for Estimate {
    type Output = Self;

    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low, ..self }
    }
}

impl Add for Estimate {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (high, carry) = two_sum(self.high, other.high);
        let (low, rest) = two_sum(self.low, other.low);
        let (high, carry) = two_sum(high, carry + low);
        Self::new(high, carry + rest, self.radius + other.radius)
    }
}

impl Sub for Estimate {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Estimate {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let high = self.high * other.high;
        let crossed = self.high * other.low + self.low * other.high;
        let low = self.high.mul_add(other.high, -high) + crossed;
        Self::new(high, low, self.upper() * other.radius + other.high.abs() * self.radius)
    }
}

impl Div for Estimate {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let least = other.high.abs() - other.radius;
        if least < other.radius.max(1e-250) {
            return Self::UNKNOWN;
        }
        let high = self.high / other.high;
        let rest = (-high).mul_add(other.high, self.high) + self.low - high * other.low;
        Self::new(high, rest / other.high, (self.radius + high.abs() * other.radius) / least)
    }
}

/// Two doubles between which a number lies. It is enough for the fast loop's comparisons.
#[derive(Clone, Copy)]
pub(crate) struct Interval(f64, f64);

impl Interval {
    /// Around a double that may have been rounded, and that may be out by `error` besides.
    #[inline(always)]
    pub fn around(x: f64, error: f64) -> Self {
        let error = error * UP + 4.0 * f64::EPSILON * x.abs();
        Self(x - error, x + error)
    }

    /// The order of the two numbers, if their intervals do not meet.
    #[inline(always)]
    pub fn order(self, other: Self) -> Option<Ordering> {
        let is_less = self.1 < other.0;
        (is_less || other.1 < self.0).then_some(if is_less {
            Ordering::Less
        } else {
            Ordering::Greater
        })
    }

    /// The integer that all of the interval rounds to.
    #[inline(always)]
    pub fn round(self, mode: Rounding) -> Option<i64> {
        mode.of_double(self.0).filter(|&whole| mode.of_double(self.1) == Some(whole))
    }
}

impl super::Checked {
    #[inline(always)]
    pub fn interval(&self) -> Interval {
        let Estimate { high, radius, .. } = self.estimate.get();
        Interval::around(high, radius)
    }
}
