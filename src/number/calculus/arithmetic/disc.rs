//! Discs of complex numbers with a real centre. A function that takes a disc into a disc has no
//! pole or kink in it, and the second radius bounds the error of Gauss's rule.
//!
//! Radii are sizes, which are logarithms: a product is a `+`, and a sum is [`sum`].

use std::cmp::Ordering;
use std::f64::consts::{LN_2, LOG2_E};

use super::{Arithmetic, Point, Range, Signs};
use crate::number::Number;
use crate::number::calculus::tape::Function;
use crate::number::calculus::{Obstacle, Outcome};
use crate::number::checked::{NOTHING, Size, sum};

#[derive(Clone)]
pub(in crate::number::calculus) struct Disc {
    pub centre: Point,
    pub radius: Size,
}

/// The size of `e^x - 1`, given that of `x`.
fn exp_m1(size: Size) -> Size {
    match size {
        ..-30.0 => size + 1e-6,
        ..5.0 => size.exp2().exp_m1().log2(),
        _ => size.exp2() * LOG2_E * (1.0 + 1e-9),
    }
}

/// The size of `-ln(1 - x)`, given that of `x`.
fn ln_1m(size: Size) -> Outcome<Size> {
    match size {
        ..-30.0 => Ok(size + 1e-6),
        ..-0.01 => Ok((-(-size.exp2()).ln_1p()).log2()),
        _ => Err(Obstacle::Rough),
    }
}

impl Disc {
    pub fn new(centre: Point, radius: Size) -> Outcome<Self> {
        // This margin covers the rounding in working out the radius.
        let radius = sum(radius + 1e-6, centre.radius());
        (radius < 1e15).then(|| Self { centre: centre.middle(), radius }).ok_or(Obstacle::Rough)
    }

    /// The size of the radius beside the centre.
    fn share(&self) -> Size {
        if self.radius == NOTHING { NOTHING } else { self.radius - self.centre.lower() }
    }

    /// Its real parts.
    fn range(&self) -> Range {
        Range::around(&(self.centre.clone() + Point::up_to(self.radius)))
    }

    fn around_zero(largest: Range) -> Outcome<Self> {
        Self::new(Point::from(0), largest.upper())
    }
}

/// With so many bits.
#[derive(Clone)]
pub(in crate::number::calculus) struct Discs(pub usize);

impl Arithmetic for Discs {
    type Value = Disc;

    fn constant(&self, number: &Number) -> Outcome<Disc> {
        Disc::new(Point::of(number, self.0), NOTHING)
    }

    fn within(&self, range: &Range) -> Outcome<Disc> {
        Disc::new(range.point(), NOTHING)
    }

    fn add(&self, a: &Disc, b: &Disc) -> Outcome<Disc> {
        Disc::new(a.centre.clone() + b.centre.clone(), sum(a.radius, b.radius))
    }

    fn multiply(&self, a: &Disc, b: &Disc) -> Outcome<Disc> {
        let spread = sum(a.radius + sum(b.centre.upper(), b.radius), b.radius + a.centre.upper());
        Disc::new(a.centre.clone() * b.centre.clone(), spread)
    }

    fn power(&self, a: &Disc, exponent: &Number) -> Outcome<Disc> {
        let (centre, times) = (a.centre.power(exponent), Point::of(exponent, 0).upper());
        // The size of the most that the logarithm of the base can change.
        let change = match *exponent {
            Number::Int(count @ 1..) if a.share() > 10.0 => {
                let largest = sum(a.centre.upper(), a.radius) * count as f64;
                return Disc::new(Point::from(0), largest + largest.abs() * 1e-12);
            }
            Number::Int(1..) if a.share() > -30.0 => a.share().exp2().ln_1p().log2(),
            _ => ln_1m(a.share())?,
        };
        let radius = centre.upper() + exp_m1(times + change + 1e-9);
        Disc::new(centre, radius)
    }

    fn function(&self, function: Function, a: &Disc) -> Outcome<Disc> {
        let centre = || a.centre.function(function);
        let (size, radius) = (a.centre.lower(), a.radius);
        match function {
            // Neither is larger anywhere than at the same real part.
            Function::Exp if radius > 0.0 => Disc::around_zero(a.range().function(function)),
            Function::Gamma => Disc::around_zero(a.range().function(function)),
            Function::Exp => {
                let centre = centre();
                Disc::new(centre.clone(), centre.upper() + exp_m1(radius))
            }
            Function::Digamma | Function::Trigamma => Err(Obstacle::Rough),
            Function::Ln => Disc::new(centre(), ln_1m(a.share())?),
            Function::Sin | Function::Cos if radius > 0.0 => Disc::new(centre(), exp_m1(radius)),
            Function::Sin | Function::Cos => {
                let other = if function == Function::Sin { Function::Cos } else { Function::Sin };
                // Up to 1, `sinh(r)` is below `1.18 r`, and `cosh(r) - 1` below `0.55 r²`.
                let slope = a.centre.function(other).upper();
                Disc::new(centre(), sum(slope + radius + 0.24, 2.0 * radius - 0.86))
            }
            Function::Atan => {
                // The slope is at most 1 over the square of the gap to the poles at `i` and `-i`.
                let distance = sum(2.0 * size, 0.0) / 2.0 - 1e-6;
                let gap = distance - ln_1m(radius - distance)?.exp2() / LN_2;
                Disc::new(centre(), radius - 2.0 * gap)
            }
            Function::Erfc => {
                // The slope is `1.13 e^(y² - x²)` at `x + yi`.
                let (nearest, reach) = (size.min(20.0).exp2(), radius.exp2());
                let exponent = reach.powi(2) - (nearest - reach).max(0.0).powi(2) * 0.999;
                Disc::new(centre(), radius + 0.2 + exponent * LOG2_E)
            }
        }
    }

    /// A disc is only asked about guards that the real numbers have already passed.
    fn signs(&self, _: &Disc) -> Outcome<Signs> {
        Ok([Ordering::Greater; 2])
    }
}
