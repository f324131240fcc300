//! Interval arithmetic: all the values that something takes lie between two ends.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::cmp::{max_by, min_by};
use std::ops::{Add, Mul, Neg, Sub};

use super::point::FAR;
use super::{Arithmetic, Point, Signs};
use crate::number::Number;
use crate::number::calculus::Outcome;
use crate::number::calculus::tape::Function;
use crate::number::checked::Size;

/// The ends have no radius. One that is missing is infinite.
#[derive(Clone, Debug)]
pub(in crate::number::calculus) struct Range {
    pub low: Option<Point>,
    pub high: Option<Point>,
}

fn product(a: &Option<Point>, b: &Option<Point>) -> Option<Point> {
    Some(a.clone()? * b.clone()?)
}

impl From<i64> for Range {
    fn from(n: i64) -> Self {
        Self::around(&n.into())
    }
}

impl Range {
    pub const ALL: Self = Self { low: None, high: None };

    pub fn new(low: Option<Point>, high: Option<Point>) -> Self {
        Self { low: low.and_then(|it| it.floor()), high: high.and_then(|it| it.ceiling()) }
    }

    pub fn between(low: &Point, high: &Point) -> Self {
        Self { low: low.floor(), high: high.ceiling() }
    }

    pub fn around(point: &Point) -> Self {
        Self::between(point, point)
    }

    pub fn of(number: &Number, bits: usize) -> Self {
        Self::around(&Point::of(number, bits))
    }

    pub fn of_ints(low: i64, high: i64) -> Self {
        Self::between(&low.into(), &high.into())
    }

    /// From an integer up.
    pub fn from_least(low: i64) -> Self {
        Self { low: Some(low.into()), high: None }
    }

    /// A ball that holds it.
    pub fn point(&self) -> Point {
        let (Some(low), Some(high)) = (self.low.clone(), self.high.clone()) else {
            return Point::unknown();
        };
        (low + high) / Point::from(2) + Point::up_to(self.width() - 1.0)
    }

    pub fn width(&self) -> Size {
        let ends = self.high.clone().zip(self.low.clone());
        ends.map_or(f64::INFINITY, |(high, low)| (high - low).upper())
    }

    /// At least the size of anything in it.
    pub fn upper(&self) -> Size {
        let size = |end: &Option<Point>| end.as_ref().map_or(f64::INFINITY, Point::upper);
        size(&self.low).max(size(&self.high))
    }

    pub fn signs(&self) -> Signs {
        let sign = |end: &Option<Point>| end.as_ref()?.sign();
        [sign(&self.low).unwrap_or(Less), sign(&self.high).unwrap_or(Greater)]
    }

    pub fn excludes_zero(&self) -> bool {
        matches!(self.signs(), [Greater, _] | [_, Less])
    }

    pub fn is_below(&self, other: &Self) -> bool {
        self.high.as_ref().zip(other.low.as_ref()).is_some_and(|(a, b)| a.order(b).is_lt())
    }

    pub fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.zip(other.low).map(|(a, b)| min_by(a, b, Point::order)),
            high: self.high.zip(other.high).map(|(a, b)| max_by(a, b, Point::order)),
        }
    }

    /// What two ranges of one value have in common.
    pub fn meet(self, other: Self) -> Self {
        Self {
            low: self.low.into_iter().chain(other.low).max_by(Point::order),
            high: self.high.into_iter().chain(other.high).min_by(Point::order),
        }
    }

    /// What is left without the negative numbers, or else zero.
    fn not_negative(self) -> Self {
        if self.signs()[1].is_le() { Self::from(0) } else { self.meet(Self::from_least(0)) }
    }

    pub fn size(self) -> Self {
        match self.signs() {
            [_, Less] => -self,
            [Less, _] => self.clone().hull(-self).not_negative(),
            _ => self,
        }
    }

    fn through_rising(&self, function: impl Fn(&Point) -> Option<Point>) -> Self {
        Self::new(self.low.as_ref().and_then(&function), self.high.as_ref().and_then(&function))
    }

    pub fn inverse(&self) -> Self {
        let inverse = |end: &Option<Point>| match end {
            Some(end) => Point::from(1) / end.clone(),
            None => Point::from(0),
        };
        match self.signs() {
            [Less, Greater] | [Equal, Equal] => Self::ALL,
            [Less, _] => -(-self.clone()).inverse(),
            _ => Self::between(&inverse(&self.high), &inverse(&self.low)),
        }
    }

    pub fn power(&self, exponent: &Number) -> Self {
        let is_negative = Point::of(exponent, 0).sign() == Some(Less);
        let base = match exponent {
            Number::Int(0) => return Self::from(1),
            Number::Int(count @ ..0) if let Some(size) = count.checked_neg() => {
                return self.power(&Number::Int(size)).inverse();
            }
            Number::Int(count) if count % 2 != 0 => {
                return self.through_rising(|end| Some(end.power(exponent)));
            }
            Number::Int(_) => self.clone().size(),
            _ => self.clone().not_negative(),
        };
        let at = |end: Option<Point>| match end {
            Some(end) if end.sign() != Some(Equal) => Some(end.power(exponent)),
            // At zero or infinity, the power is one or the other.
            end => (end.is_some() != is_negative).then(|| Point::from(0)),
        };
        let [low, high] = if is_negative { [base.high, base.low] } else { [base.low, base.high] };
        Self::new(at(low), at(high)).not_negative()
    }

    pub fn function(&self, function: Function) -> Self {
        let at = |end: &Point| Some(end.function(function));
        match function {
            Function::Exp => {
                let low = self.low.clone().map(|low| min_by(low, Point::from(FAR), Point::order));
                Self { low, high: self.high.clone() }.through_rising(at).not_negative()
            }
            Function::Ln | Function::Digamma => self.through_rising(at),
            Function::Trigamma => {
                let inverse = self.inverse();
                let share = Self::between(&Point::of(&Number::HALF, 0), &1.into());
                inverse.clone() + share * inverse.power(&Number::Int(2))
            }
            Function::Atan => {
                let quarter = || Point::from(1).function(function) * Point::from(2);
                let ends = self.through_rising(at);
                Self::new(
                    ends.low.or_else(|| Some(-quarter())),
                    ends.high.or_else(|| Some(quarter())),
                )
            }
            Function::Erfc => {
                let [high, low] = [&self.low, &self.high].map(|end| end.as_ref().and_then(at));
                Self::new(low, high).meet(Self::of_ints(0, 2))
            }
            Function::Sin | Function::Cos => self.wave(function),
            Function::Gamma => {
                let [first, last] = [&self.low, &self.high]
                    .map(|end| end.as_ref().and_then(at).map_or(Self::ALL, |it| Self::around(&it)));
                // It is convex, and least at 1.4616, where it is 0.8856.
                let least = Self::of(&Number::Ratio(1000, 1461), 0);
                let is_monotonic =
                    self.is_below(&least) || Self::of(&Number::Ratio(1000, 1463), 0).is_below(self);
                let floor = Self { high: None, ..Self::of(&Number::Ratio(200, 177), 0) };
                let ends = first.hull(last);
                Self { low: ends.low.filter(|_| is_monotonic), high: ends.high }.meet(floor)
            }
        }
    }

    /// Within half a turn, a wave has a crest or a trough only if its slope changes sign.
    fn wave(&self, function: Function) -> Self {
        let whole = Self::of_ints(-1, 1);
        let (Some(low), Some(high), ..1.6) = (&self.low, &self.high, self.width()) else {
            return whole;
        };
        let (other, sign) = match function {
            Function::Sin => (Function::Cos, 1),
            _ => (Function::Sin, -1),
        };
        let slope = |end: &Point| {
            let x = end.roughly();
            match if other == Function::Cos { x.cos() } else { -x.sin() } {
                y if y.abs() > 1e-5 && x.abs() < 1e9 => y.partial_cmp(&0.0),
                _ => (end.function(other) * Point::from(sign)).sign(),
            }
        };
        let [first, last] = [low, high].map(|end| Self::around(&end.function(function)));
        let (ends, before, after) = (first.hull(last), slope(low), slope(high));
        // One end is then within a quarter turn of it, and has its sign.
        let signs = ends.signs();
        let may_turn = |from, to| before != Some(to) && after != Some(from) && signs != [to; 2];
        let low = ends.low.filter(|_| !may_turn(Less, Greater));
        Self { low, high: ends.high.filter(|_| !may_turn(Greater, Less)) }.meet(whole)
    }
}

impl Neg for Range {
    type Output = Self;

    fn neg(self) -> Self {
        Self { low: self.high.map(Neg::neg), high: self.low.map(Neg::neg) }
    }
}

impl Add for Range {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = |a: Option<Point>, b: Option<Point>| Some(a? + b?);
        Self::new(sum(self.low, other.low), sum(self.high, other.high))
    }
}

impl Sub for Range {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Range {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let scaled = |size: &Option<Point>, it: &Self| {
            Self::new(product(size, &it.low), product(size, &it.high))
        };
        match (self.signs(), other.signs()) {
            ([Equal, Equal], _) | (_, [Equal, Equal]) => Self::from(0),
            ([_, Less | Equal], _) => -(-self * other),
            (_, [_, Less | Equal]) => -(self * -other),
            ([Less, _], [Less, _]) => {
                scaled(&self.high, &other).hull(-scaled(&self.low.map(Neg::neg), &other))
            }
            ([Less, _], _) => scaled(&other.high, &self),
            (_, [Less, _]) => scaled(&self.high, &other),
            _ => Self::new(product(&self.low, &other.low), product(&self.high, &other.high)),
        }
    }
}

/// With so many bits.
#[derive(Clone)]
pub(in crate::number::calculus) struct Ranges(pub usize);

impl Arithmetic for Ranges {
    type Value = Range;

    fn constant(&self, number: &Number) -> Outcome<Range> {
        Ok(Range::of(number, self.0))
    }

    fn within(&self, range: &Range) -> Outcome<Range> {
        Ok(range.clone())
    }

    fn add(&self, a: &Range, b: &Range) -> Outcome<Range> {
        Ok(a.clone() + b.clone())
    }

    fn multiply(&self, a: &Range, b: &Range) -> Outcome<Range> {
        Ok(a.clone() * b.clone())
    }

    fn power(&self, a: &Range, exponent: &Number) -> Outcome<Range> {
        Ok(a.power(exponent))
    }

    fn function(&self, function: Function, a: &Range) -> Outcome<Range> {
        Ok(a.function(function))
    }

    fn signs(&self, a: &Range) -> Outcome<Signs> {
        Ok(a.signs())
    }

    fn positive(&self, a: &Range) -> Range {
        a.clone().not_negative()
    }
}
