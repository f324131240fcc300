//! Gauss's rule, with a bound on its error.
//!
//! Let a function take a disc of `R` half-widths around a piece's middle into a disc of radius `M`,
//! and let `ρ = R + √(R² - 1)`. Then `n` points give the integral to within the half-width times
//! `64/15 × M × ρ^(2 - 2n) / (ρ² - 1)`: Trefethen, *Approximation Theory and Approximation Practice*, 19.3.

use std::cell::RefCell;
use std::f64::consts::PI;
use std::rc::Rc;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use foldhash::HashMap;

use crate::number::calculus::arithmetic::{Disc, Discs, Pass, Point, QUICK};
use crate::number::calculus::curve::Curve;
use crate::number::calculus::piece::{MOST_BITS, Piece};
use crate::number::calculus::tape::Id;
use crate::number::calculus::{Obstacle, OrRough, Outcome};
use crate::number::checked::{Ball, NOTHING, Size};
use crate::number::real::Real;

const ORDERS: [usize; 15] = [2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512];

/// The positive places of a rule from -1 to 1, and their weights.
type Rule = Rc<[(Point, Point)]>;

/// The Legendre polynomials of degrees `n` and `n - 1`, in fixed point. They lose under `n²` units.
fn legendre(n: usize, x: &IBig, scale: usize) -> (IBig, IBig) {
    (1..n).fold((x.clone(), IBig::ONE << scale), |(last, before), k| {
        ((((x * &last) >> scale) * (2 * k + 1) - before * k) / (k + 1), last)
    })
}

/// Newton's method, until its step shows that a root is nearer than the bits can tell.
fn place_and_weight(n: usize, index: usize, bits: usize) -> (Point, Point) {
    let (mut scale, finest) = (64, bits + 128);
    let guess = (PI * (index as f64 + 0.75) / (n as f64 + 0.5)).cos();
    let mut x = Real::from_f64(guess).to_fixed(scale);
    loop {
        let (value, before) = legendre(n, &x, scale);
        let gap = (IBig::ONE << scale) - ((&x * &x) >> scale);
        let slope = (before - ((&x * &value) >> scale)) * n;
        let step = value * &gap / &slope;
        if scale == finest && step.bit_len() < 48 {
            let weight = (gap << (2 * scale + 1)) / (&slope * &slope);
            let point = |fixed| {
                let ball = Ball::rounded(Real::from_fixed(fixed, scale), NOTHING, bits + 16);
                Point::new(ball, bits)
            };
            return (point(x), point(weight));
        }
        let finer = if step.bit_len() < scale / 2 { finest.min(2 * scale - 32) } else { scale };
        (x, scale) = ((x - step) << (finer - scale), finer);
    }
}

fn rule(curve: &Curve<'_>, n: usize, bits: usize) -> Outcome<Rule> {
    thread_local!(static RULES: RefCell<HashMap<(usize, usize), Rule>> = RefCell::default());
    let bits = if bits <= QUICK { QUICK } else { bits.next_multiple_of(64) };
    if let Some(rule) = RULES.with_borrow(|rules| rules.get(&(n, bits)).cloned()) {
        return Ok(rule);
    }
    // Whether a rule is known already must not change how many steps a script takes.
    let place = |index| curve.check_interrupt().map(|()| place_and_weight(n, index, bits));
    let rule: Rule = (0..n / 2).map(place).collect::<Outcome<_>>()?;
    RULES.with_borrow_mut(|rules| rules.insert((n, bits), Rc::clone(&rule)));
    Ok(rule)
}

impl Curve<'_> {
    /// The fewest points that are within a tolerance, and the size of their error.
    fn gauss_order(
        &self,
        id: Id,
        piece: &Piece,
        tolerance: Size,
        goal: usize,
    ) -> Outcome<(usize, Size)> {
        let (middle, half) = piece.middle_and_half(piece.bits)?;
        let mut best = None;
        for reach in [1.5_f64, 2.5, 6.0, 24.0] {
            let disc = Disc::new(middle.clone(), half.upper() + reach.log2())?;
            let image = Pass::new(self, Discs(piece.bits), disc)?.value(id);
            let Some(image) = image.or_rough()? else { break };
            let rho = reach + (reach * reach - 1.0).sqrt();
            let factor = half.upper() + image.radius + (4.3 / (rho * rho - 1.0)).log2();
            let error = |n: usize| (n, factor - (2 * n - 2) as f64 * rho.log2());
            let mut orders = ORDERS.into_iter().take_while(|&n| n <= 48.max(goal / 2)).map(error);
            match orders.find(|it| it.1 <= tolerance) {
                Some(found) if best.is_none_or(|(n, _)| found.0 < n) => best = Some(found),
                None if best.is_none() && image.radius < tolerance + 4.0 * goal as f64 => {}
                _ => break,
            }
        }
        best.ok_or(Obstacle::Rough)
    }

    /// The integral of a node over a piece, starting with so many bits, and whether it came within
    /// the tolerance. It does not if the function's constants are not known well enough.
    pub(super) fn gauss(
        &self,
        id: Id,
        piece: &Piece,
        tolerance: Size,
        goal: usize,
    ) -> Outcome<(Point, bool)> {
        let (n, error) = self.gauss_order(id, piece, tolerance, goal)?;
        let (mut bits, mut last_noise) = (piece.bits.max(goal + super::GUARD), f64::INFINITY);
        loop {
            let (middle, half) = piece.middle_and_half(bits)?;
            let mut sum = Point::from(0);
            for (place, weight) in rule(self, n, bits)?.iter() {
                let offset = half.clone() * place.clone();
                let left = self.at(middle.clone() - offset.clone(), bits)?.value(id)?;
                let right = self.at(middle.clone() + offset, bits)?.value(id)?;
                sum = sum + weight.clone() * (left + right);
            }
            let sum = sum * half;
            let (noise, allowed) = (sum.radius(), tolerance + 2.0);
            if noise <= allowed || noise > last_noise - 8.0 || bits > MOST_BITS + goal {
                return Ok((sum + Point::up_to(error), noise <= allowed));
            }
            (bits, last_noise) = (bits + (noise - tolerance).min(bits as f64) as usize + 32, noise);
        }
    }
}

#[test]
fn a_rule_is_exact_for_polynomials_below_twice_its_order() {
    for (n, bits) in [(2, QUICK), (24, QUICK), (48, 320), (192, 1024)] {
        let power = crate::number::Number::Int(2 * n as i64 - 2);
        let terms = (0..n / 2).map(|index| place_and_weight(n, index, bits));
        let sum = terms.fold(Point::from(0), |sum, (x, weight)| sum + weight * x.power(&power));
        let miss = sum * Point::from(2 * n as i64 - 1) - Point::from(1);
        assert!(miss.sign().is_none() && miss.upper() < 16.0 - bits as f64, "{n}: {miss:?}");
    }
}
