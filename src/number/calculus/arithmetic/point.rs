//! Balls, as pairs of doubles for as long as those have the digits and the range.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::{Arithmetic, Pass, Range, Signs};
use crate::base::Budget;
use crate::number::Number;
use crate::number::calculus::tape::{Function, Id, Variable};
use crate::number::calculus::{Obstacle, Outcome, spend};
use crate::number::checked::{Ball, Estimate, NOTHING, Operation, Size, UNUSED};
use crate::number::real::Real;

/// The most bits for which a pair of doubles is used.
pub(in crate::number::calculus) const QUICK: usize = 96;
/// The exponential of anything further from zero than this is only bounded.
pub(super) const FAR: i64 = 1 << 40;

#[derive(Clone, Debug)]
pub(in crate::number::calculus) enum Point {
    Quick(Estimate),
    /// With the bits that results of it are to have.
    Long(Ball, usize),
}

impl From<i64> for Point {
    fn from(n: i64) -> Self {
        Self::of(&Number::Int(n), 0)
    }
}

/// Whether an estimate is clear of the ends of a double's range.
fn is_sound(estimate: Estimate) -> bool {
    (1e-200..1e200).contains(&(estimate.high.abs() + estimate.radius))
}

impl Point {
    pub fn of(number: &Number, bits: usize) -> Self {
        let quick = (bits <= QUICK).then(|| Estimate::of(number));
        match (quick, number.proved()) {
            (_, Number::Int(0)) => Self::Quick(Estimate::point(0.0)),
            (Some(it), _) if is_sound(it) && it.radius < 1e-22 * it.high.abs() => Self::Quick(it),
            _ => Self::new(number.ball(bits.max(128)), bits),
        }
    }

    pub fn new(ball: Ball, bits: usize) -> Self {
        match ball.upper() {
            NOTHING if bits <= QUICK => Self::from(0),
            -600.0..600.0 if bits <= QUICK => Self::Quick(ball.estimate()),
            _ => Self::Long(ball, bits),
        }
    }

    /// Any number up to a size.
    pub fn up_to(size: Size) -> Self {
        Self::new(Ball { middle: Real::from(0), radius: size }, 0)
    }

    pub fn unknown() -> Self {
        Self::up_to(f64::INFINITY)
    }

    pub fn ball(&self) -> Ball {
        match self {
            Self::Quick(Estimate { high, low, radius }) => {
                let middle = Real::from_f64(*high).add(&Real::from_f64(*low), 2200);
                Ball { middle, radius: radius.log2() + 1e-9 }
            }
            Self::Long(ball, _) => ball.clone(),
        }
    }

    pub fn bits(&self) -> usize {
        if let Self::Long(_, bits) = self { *bits } else { 0 }
    }

    pub fn with_bits(&self, bits: usize) -> Self {
        if bits.max(self.bits()) <= QUICK { self.clone() } else { Self::new(self.ball(), bits) }
    }

    pub fn radius(&self) -> Size {
        match self {
            Self::Quick(estimate) => estimate.radius.log2() + 1e-9,
            Self::Long(ball, _) => ball.radius,
        }
    }

    /// At least the size of anything in it.
    pub fn upper(&self) -> Size {
        match self {
            Self::Quick(estimate) => estimate.upper().log2() + 1e-9,
            Self::Long(ball, _) => ball.upper(),
        }
    }

    /// At most the size of anything in it.
    pub fn lower(&self) -> Size {
        match self {
            Self::Quick(Estimate { high, radius, .. }) if high.abs() > 2.0 * radius => {
                (high.abs() - radius).log2() - 1e-9
            }
            Self::Quick(_) => NOTHING,
            Self::Long(ball, _) => ball.lower().unwrap_or(NOTHING),
        }
    }

    /// The sign, if all of it has the same.
    pub fn sign(&self) -> Option<Ordering> {
        match self {
            _ if self.is_zero() => Some(Ordering::Equal),
            Self::Quick(estimate) => estimate.sign(),
            Self::Long(ball, _) => ball.lower().map(|_| ball.middle.sign().cmp(&0)),
        }
    }

    fn is_zero(&self) -> bool {
        match self {
            Self::Quick(estimate) => estimate.high == 0.0 && estimate.radius == 0.0,
            Self::Long(ball, _) => ball.is_zero(),
        }
    }

    /// The nearest double, or an infinity.
    pub fn roughly(&self) -> f64 {
        match self {
            Self::Quick(estimate) => estimate.high,
            Self::Long(Ball { middle, .. }, _) => {
                middle.to_f64().unwrap_or_else(|| middle.sign() as f64 * middle.log2().exp2())
            }
        }
    }

    pub fn middle(&self) -> Self {
        match self {
            Self::Quick(estimate) => Self::Quick(estimate.middle()),
            Self::Long(ball, bits) => Self::Long(Ball::point(ball.middle.clone()), *bits),
        }
    }

    /// A point with no radius that is at or just below all of this one; `None` if it is unknown.
    pub fn floor(&self) -> Option<Self> {
        Some(match self {
            Self::Quick(Estimate { radius: 0.0, .. })
            | Self::Long(Ball { radius: NOTHING, .. }, _) => self.clone(),
            Self::Quick(estimate) => Self::Quick(estimate.floor()),
            Self::Long(Ball { radius: f64::INFINITY, .. }, _) => return None,
            Self::Long(Ball { middle, radius }, bits) => {
                let reach = Real::from_f64(1.01 * (radius - radius.floor()).exp2());
                let places = (middle.top() - *radius as i64).clamp(0, 1 << 24) as usize + 12;
                let floor = middle.subtract(&reach.scale(radius.floor() as i64), places);
                Self::Long(Ball::point(floor), *bits)
            }
        })
    }

    pub fn ceiling(&self) -> Option<Self> {
        (-self.clone()).floor().map(Neg::neg)
    }

    /// The order of the middles.
    pub fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Quick(a), Self::Quick(b)) => {
                (a.high, a.low).partial_cmp(&(b.high, b.low)).unwrap_or(Ordering::Equal)
            }
            _ => self.ball().middle.compare(&other.ball().middle),
        }
    }

    /// `second` is the other operand as a number, where that matters.
    fn apply(&self, operation: Operation, other: &Self, second: &Number) -> Self {
        if let (Self::Quick(a), Self::Quick(b)) = (self, other) {
            spend(if operation.is_arithmetic() { 30 } else { 600 });
            let result = operation.on_estimates(*a, || *b, second);
            if is_sound(result) {
                return Self::Quick(result);
            }
        }
        let bits = self.bits().max(other.bits());
        spend(operation.work(bits.max(128), second) as u64);
        let (a, b, budget) = (self.ball(), other.ball(), Budget::default());
        let ball = operation.on_balls(&a, &b, second, bits.max(128), &budget);
        Self::new(ball.unwrap_or_else(|_| Ball::unknown()), bits)
    }

    pub fn power(&self, exponent: &Number) -> Self {
        match exponent {
            Number::Int(2) => self.clone() * self.clone(),
            Number::Int(-1) => Self::from(1) / self.clone(),
            Number::Int(_) => self.apply(Operation::Power, &Self::from(0), exponent),
            _ if self.sign() != Some(Ordering::Greater) => Self::unknown(),
            _ => self.apply(Operation::Power, &Self::of(exponent, self.bits()), exponent),
        }
    }

    pub fn function(&self, function: Function) -> Self {
        let is_beyond = |size: f64, sign| self.lower() > size && self.sign() == Some(sign);
        match function {
            Function::Exp if is_beyond(40.0, Ordering::Less) => Self::up_to(-FAR as f64),
            Function::Erfc if is_beyond(20.0, Ordering::Greater) => Self::up_to(-FAR as f64),
            Function::Ln | Function::Gamma | Function::Digamma | Function::Trigamma
                if self.sign() != Some(Ordering::Greater) =>
            {
                Self::unknown()
            }
            _ if let Some(operation) = function.operation() => {
                self.apply(operation, &Self::from(0), &UNUSED)
            }
            Function::Digamma => self.digamma(),
            _ => Range::around(self).function(function).point(),
        }
    }

    /// `ln(gamma(x))` is convex, so its slope is between those of the chords on either side.
    fn digamma(&self) -> Self {
        let bits = self.bits().max(QUICK);
        let step = Real::from(1).scale(self.lower() as i64 - bits as i64);
        let step = Self::Long(Ball::point(step), 2 * bits + 64);
        let chord = |from: Option<Self>, step: Self| {
            let from = from.unwrap_or_else(Self::unknown).with_bits(step.bits());
            let [start, end] =
                [from.clone(), from + step.clone()].map(|it| it.function(Function::Gamma));
            (end / start).function(Function::Ln) / step
        };
        let (below, above) = (chord(self.floor(), -step.clone()), chord(self.ceiling(), step));
        Range::between(&below, &above).point().with_bits(self.bits())
    }
}

impl Neg for Point {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Quick(estimate) => Self::Quick(-estimate),
            Self::Long(ball, bits) => Self::Long(ball.negate(), bits),
        }
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        match (self.is_zero(), other.is_zero()) {
            (true, _) => other,
            (_, true) => self,
            _ => self.apply(Operation::Add, &other, &UNUSED),
        }
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Point {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        match self.is_zero() || other.is_zero() {
            true => Self::from(0),
            false => self.apply(Operation::Multiply, &other, &UNUSED),
        }
    }
}

impl Div for Point {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        self.apply(Operation::Divide, &other, &UNUSED)
    }
}

/// With so many bits.
#[derive(Clone)]
pub(in crate::number::calculus) struct Points(pub usize);

fn known(point: Point) -> Outcome<Point> {
    let is_unknown = matches!(point, Point::Long(Ball { radius: f64::INFINITY, .. }, _));
    if is_unknown { Err(Obstacle::Rough) } else { Ok(point) }
}

impl Arithmetic for Points {
    type Value = Point;

    fn constant(&self, number: &Number) -> Outcome<Point> {
        known(Point::of(number, self.0))
    }

    fn within(&self, range: &Range) -> Outcome<Point> {
        known(range.point().with_bits(self.0))
    }

    fn add(&self, a: &Point, b: &Point) -> Outcome<Point> {
        known(a.clone() + b.clone())
    }

    fn multiply(&self, a: &Point, b: &Point) -> Outcome<Point> {
        known(a.clone() * b.clone())
    }

    fn power(&self, a: &Point, exponent: &Number) -> Outcome<Point> {
        known(a.power(exponent))
    }

    fn function(&self, function: Function, a: &Point) -> Outcome<Point> {
        // An exact zero carries no bits.
        known(if a.is_zero() {
            a.with_bits(self.0).function(function)
        } else {
            a.function(function)
        })
    }

    fn signs(&self, a: &Point) -> Outcome<Signs> {
        Ok(a.sign().map_or([Ordering::Less, Ordering::Greater], |sign| [sign; 2]))
    }

    fn integral(pass: &Pass<'_, Self>, body: Id, variable: Variable) -> Outcome<Point> {
        let outer = pass.variables.iter().map(|(variable, it)| (*variable, Range::around(it)));
        pass.curve.inner(body, variable, outer.collect()).integral_from_0_to_1(pass.arithmetic.0)
    }
}
