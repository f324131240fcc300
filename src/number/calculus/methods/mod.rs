//! The methods that prove an answer. Each cuts the line into pieces until every piece is settled.

mod extreme;
mod gauss;
mod integral;
mod roots;
mod slope;
mod zeros;

use std::cell::Cell;
use std::rc::Rc;

pub(super) use roots::Roots;

use super::arithmetic::{Point, QUICK};
use super::curve::Curve;
use super::{Obstacle, Outcome, work_done};
use crate::base::Budget;
use crate::number::checked::{Ball, Refiner};
use crate::number::{Context, Number};

/// The bits that every answer is first proved to. Pairs of doubles hold these, with some to spare.
const FIRST_GOAL: usize = 82;
/// The bits that an answer is worked out with, beyond those that it is to have.
const GUARD: usize = QUICK - FIRST_GOAL;

impl Curve<'_> {
    /// Makes a checked number of a ball, and of a way to find it again with more bits.
    fn answer(
        &self,
        mut first: Point,
        effort: u64,
        again: impl Fn(&Curve<'_>, usize) -> Outcome<Point> + 'static,
        context: &Context,
    ) -> Outcome<Number> {
        let wanted = context.bits_shown();
        let (mut bits, mut effort) = (FIRST_GOAL, effort.saturating_mul(10));
        let widest = first.radius();
        // The digits that are shown may take more bits, and so may one that has cancelled.
        while first.radius() > first.lower() - wanted as f64 - 4.0 {
            match bits >= 256.max(wanted + 32) {
                true if first.radius() < widest - 16.0 => break,
                true => return Err(Obstacle::Unproved(None)),
                false => {}
            }
            bits = if bits < wanted + 32 { wanted + 32 } else { 256 };
            let before = work_done();
            self.renew(bits);
            first = again(self, bits)?;
            effort = work_done() - before;
        }
        let tracer = Rc::clone(self.tracer);
        let refine = move |bits: usize, budget: &Budget| {
            let deadline = Cell::new(0);
            let curve = Curve::new(&tracer, None, budget, &deadline);
            curve.renew(bits);
            match again(&curve, bits) {
                Ok(point) => Ok(point.ball()),
                Err(Obstacle::Error(error)) => Err(error),
                Err(_) => Ok(Ball::unknown()),
            }
        };
        let refiner = Refiner::new(Box::new(refine), bits, effort);
        Ok(refiner.into_number(first.ball(), self.tape().nesting() + 1, context)?)
    }
}
