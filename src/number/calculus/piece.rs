//! A piece of the line, and where to cut it.
//!
//! Kinks, poles and double roots are usually at simple places, and `Edge` can only see them from an
//! end. So a piece is cut at the simplest fraction near its middle, or at a number such as `π/2` or
//! `√2` if one turns up in a piece that is too narrow for that to be chance.

use std::cmp::Ordering;

use dashu_ratio::RBig;

use super::arithmetic::{Point, QUICK, Range};
use super::tape::{Function, Tape};
use super::{Obstacle, Outcome, spend};
use crate::number::checked::Size;
use crate::number::{Number, log2};

/// A piece is not cut once it is this narrow, nor an infinite one this far out.
const SMALLEST: Size = -1200.0;
const LARGEST: Size = 2400.0;
pub(super) const MOST_BITS: usize = 1 << 12;

#[derive(Clone, Debug)]
pub(crate) enum End {
    At(Number),
    /// With its sign.
    Infinity(i64),
}

#[derive(Clone)]
pub(super) struct Piece {
    /// The first is the lower.
    pub ends: [End; 2],
    pub range: Range,
    /// Enough to tell its ends apart, and to see through what cancels in the function.
    pub bits: usize,
    /// How many cuts have led to it.
    pub cuts: usize,
}

impl End {
    pub fn number(&self) -> Option<&Number> {
        if let Self::At(number) = self { Some(number) } else { None }
    }

    pub(super) fn roughly(&self) -> f64 {
        match self {
            Self::At(number) => Point::of(number, 0).roughly(),
            Self::Infinity(sign) => *sign as f64 * f64::INFINITY,
        }
    }
}

/// The fraction with the least denominator in a range.
fn simplest(range: &Range) -> Option<RBig> {
    if !range.excludes_zero() {
        return Some(RBig::ZERO);
    }
    let places = (range.upper() - range.width()).clamp(0.0, 1e6) as usize + 12;
    spend(1_000 + 60 * places as u64);
    let [low, high] = [&range.low, &range.high].map(|end| {
        let end = end.as_ref()?.ball().middle;
        (end.top().abs() < 1 << 16).then(|| end.round(places).to_fraction())
    });
    Some(RBig::simplest_in(low?, high?))
}

/// Numbers in or beside a range that are far simpler than one would be by chance: a fraction, or a
/// fraction's product with π, root, logarithm or exponential.
pub(super) fn landmarks<'a>(
    range: &'a Range,
    tape: &'a Tape,
    only_fractions: bool,
) -> impl Iterator<Item = Number> + 'a {
    let bits = range.low.as_ref().map_or(0, Point::bits);
    let simple = move |image: Range| {
        let fraction = (image.width() < -10.0).then(|| simplest(&image))??;
        let is_simple = 2.0 * log2(fraction.denominator()) + image.width() < -10.0;
        is_simple.then(|| tape.constant(&fraction.into()))
    };
    let is_moderate = range.excludes_zero() && range.upper().abs() < 30.0;
    (0..if is_moderate && !only_fractions { 5 } else { 1 }).filter_map(move |kind| {
        let sign = Number::Int(range.signs()[0] as i64);
        tape.as_constant(match kind {
            0 => simple(range.clone())?,
            1 => {
                let pi = tape.pi().ok()?;
                let turns = range.clone() * Range::of(&tape.exponent(pi), bits).inverse();
                tape.multiply(simple(turns)?, pi)
            }
            2 => tape.times(tape.power(simple(range.power(&Number::Int(2)))?, &Number::HALF), sign),
            3 => tape.function(Function::Ln, simple(range.function(Function::Exp))?),
            _ => tape.function(Function::Exp, simple(range.function(Function::Ln))?),
        })
    })
}

impl Piece {
    pub fn new(ends: [End; 2], mut bits: usize, cuts: usize) -> Self {
        loop {
            let [low, high] = ends.each_ref().map(|end| Some(Point::of(end.number()?, bits)));
            let piece = Self { ends: ends.clone(), range: Range::new(low, high), bits, cuts };
            if piece.depth() + 48.0 <= bits.max(QUICK) as f64 || bits >= MOST_BITS {
                return piece;
            }
            bits = bits.max(QUICK) + 64;
        }
    }

    pub fn with_bits(&self, bits: usize) -> Self {
        Self::new(self.ends.clone(), bits, self.cuts)
    }

    /// How many bits its ends share.
    pub fn depth(&self) -> f64 {
        if self.is_finite() { self.range.upper() - self.range.width() } else { 0.0 }
    }

    pub fn is_finite(&self) -> bool {
        self.ends.iter().all(|end| end.number().is_some())
    }

    /// The middle and half the width of a finite piece.
    pub fn middle_and_half(&self, bits: usize) -> Outcome<(Point, Point)> {
        let [End::At(low), End::At(high)] = &self.ends else { return Err(Obstacle::Rough) };
        let (low, high) = (Point::of(low, bits), Point::of(high, bits));
        Ok(((low.clone() + high.clone()) / Point::from(2), (high - low) / Point::from(2)))
    }

    /// Where it is, for a message.
    pub fn place(&self) -> f64 {
        match self.ends.each_ref().map(End::roughly) {
            [far, _] | [_, far] if far.is_infinite() => far,
            [low, high] if low.abs() < high.abs() => low,
            [_, high] => high,
        }
    }

    /// A simple place inside it, for a message.
    pub fn place_inside(&self) -> f64 {
        match self.ends.each_ref().map(End::roughly) {
            [low, high] if self.is_finite() => low.midpoint(high),
            [low, high] => 0_f64.max(low + 1.0).min(high - 1.0),
        }
    }

    /// The cut and the two halves; `None` if its ends share so many bits, or it is too far out.
    pub fn cut(&self, deepest: f64, tape: &Tape) -> Option<(Number, [Self; 2])> {
        let place = match &self.ends {
            [End::Infinity(_), End::Infinity(_)] => Number::Int(0),
            [End::Infinity(sign), End::At(end)] | [End::At(end), End::Infinity(sign)] => {
                further_out(Point::of(end, 0) * Point::from(*sign), *sign)?
            }
            _ if self.depth() > deepest || self.range.width() < SMALLEST => return None,
            _ => {
                let (middle, half) = self.middle_and_half(self.bits).ok()?;
                let is_inside = |it: &Number| {
                    let offset = Point::of(it, self.bits) - middle.clone();
                    offset.upper() < half.lower() - 1e-3
                };
                let third = Range::around(&(middle.clone() + Point::up_to(half.lower() - 1.58)));
                let landmark = landmarks(&self.range, tape, false).find(is_inside);
                landmark.or_else(|| simplest(&third).map(Number::from).filter(is_inside))?
            }
        };
        let [low, high] = self.ends.clone();
        let halves = [[low, End::At(place.clone())], [End::At(place.clone()), high]];
        Some((place, halves.map(|ends| Self::new(ends, self.bits, self.cuts + 1))))
    }
}

/// A power of two beyond a distance, times a sign. The steps grow, so that any size is soon reached.
fn further_out(distance: Point, sign: i64) -> Option<Number> {
    let size = distance.upper().round();
    let power = match distance.sign() {
        Some(Ordering::Less) => return Some(Number::Int(0)),
        _ if size < 0.0 => 0.0,
        _ => (size + 1.0).max(2.0 * size - 16.0),
    };
    (power < LARGEST).then(|| (dashu_int::IBig::from(sign) << power as usize).into())
}
