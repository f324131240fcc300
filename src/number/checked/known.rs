//! Checked floats that have bounds, but no recipe.
//!
//! A root or an integral is worked out again by its [`Refiner`]. A result late in a long statement
//! has only the estimate that it was made with, which is still enough for most questions.

use std::cell::Cell;
use std::rc::Rc;

use super::ball::Ball;
use super::enclose::Enclosure;
use super::{Checked, Operation, Recipe, UNUSED};
use crate::base::{Budget, Charge};
use crate::number::real::Real;
use crate::number::{Context, DOUBLE_DIGITS, Number, Result, bits_for};

/// An answer that rests on more answers than this, one inside another, is not refined.
const MOST_NESTING: u8 = 8;
/// A ball takes as long as so many estimates.
const ESTIMATES_PER_BALL: usize = 40;

type Refine = Box<dyn Fn(usize, &Budget) -> Result<Ball>>;

pub(in crate::number) struct Refiner {
    refine: Refine,
    /// The bits that it was first worked out to, and the work that this took.
    bits: usize,
    work: u64,
    has_failed: Cell<bool>,
    _charge: Charge,
}

/// A number that has not been given out before.
pub(in crate::number) fn next_serial() -> u64 {
    thread_local!(static LAST: Cell<u64> = const { Cell::new(0) });
    LAST.replace(LAST.get() + 1)
}

fn unique_recipe() -> Recipe {
    Recipe::new(Operation::Known, &Number::Int(next_serial() as i64), &UNUSED)
}

impl Refiner {
    pub fn new(refine: Refine, bits: usize, work: u64) -> Self {
        Self { refine, bits, work, has_failed: Cell::new(false), _charge: Charge::new(2048) }
    }

    pub fn into_number(self, ball: Ball, nesting: u8, context: &Context) -> Result {
        let middle = ball.lower().map_or(Real::from(0), |_| ball.middle.clone());
        let stored = Number::from_real(&middle, context.digits_for(&[]))?;
        let mut checked = unique_recipe().with_stored(stored);
        checked.keep(Enclosure { ball, bits: self.bits, least: 0.0 });
        if nesting <= MOST_NESTING && context.checks.count_recipe() {
            (checked.refiner, checked.nesting) = (Some(Box::new(self)), nesting);
        }
        Ok(Number::Checked(Rc::new(checked)))
    }
}

impl Checked {
    /// Keeps the bounds, and lets go of the operands. Checking stops if the bounds say nothing.
    pub(super) fn without_recipe(mut self, context: &Context) -> Result {
        let (checks, estimate) = (&context.checks, self.estimate.get());
        let digits = self.stored.float_digits().unwrap_or(DOUBLE_DIGITS);
        let needs_ball = digits > DOUBLE_DIGITS || !(1e-250..1e250).contains(&estimate.upper());
        let cost = if needs_ball { ESTIMATES_PER_BALL } else { 1 };
        let left = checks.estimates_left.get().checked_sub(cost);
        let is_blurred = match needs_ball {
            true => {
                let free = Budget::new(context.budget.interrupt_flag().clone(), None);
                let ball = self.ball_at(bits_for(digits).max(128), &free)?;
                ball.radius > 0.0 && ball.lower().is_none()
            }
            false => estimate.radius > estimate.high.abs().max(1.0),
        };
        let Some(left) = left.filter(|_| !is_blurred) else {
            return checks.stop().map(|()| self.stored.clone());
        };
        checks.estimates_left.set(left);
        self.recipe = unique_recipe();
        (self.fingerprint, self.nesting) = (self.recipe.fingerprint(), 0);
        self.size.set(1);
        Ok(Number::Checked(Rc::new(self)))
    }

    /// Keeps the narrowest ball that can be had.
    pub(super) fn refine(&self, bits: usize, budget: &Budget) -> Result<()> {
        let known = self.enclosure.borrow().as_ref().map(|known| known.0.ball.clone());
        let mut ball = known.unwrap_or_else(|| self.estimate.get().into());
        if let Some(refiner) = self.refiner.as_ref().filter(|it| !it.has_failed.get()) {
            match (refiner.refine)(bits, budget)? {
                narrower if narrower.radius < ball.radius => ball = narrower,
                _ => refiner.has_failed.set(true),
            }
        }
        self.keep(Enclosure { ball, bits, least: 0.0 });
        Ok(())
    }

    pub(super) fn work_to_refine(&self, bits: usize) -> f64 {
        let refiner = self.refiner.as_ref().filter(|it| !it.has_failed.get());
        refiner.map_or(0.0, |it| it.work as f64 * (bits as f64 / it.bits as f64).powf(2.5))
    }
}
