//! Checked floats that have bounds, but no recipe.
//!
//! A root or an integral is worked out again by its [`Refiner`]. A result late in a long statement
//! has only the estimate that it was made with, which is still enough for most questions.

use std::cell::Cell;
use std::rc::Rc;

use super::ball::Ball;
use super::enclose::Enclosure;
use super::{Checked, Checks, Estimate, Operation, Recipe, UNUSED};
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

/// A recipe that is like no other, and its fingerprint.
#[inline(always)]
fn unique_recipe() -> (Recipe, u64) {
    let serial = next_serial();
    (Recipe { operation: Operation::Known, operands: [Number::Int(serial as i64), UNUSED] }, serial)
}

impl Estimate {
    /// Whether its size leaves room for all of its digits.
    fn is_in_range(self) -> bool {
        (1e-250..1e250).contains(&self.upper())
    }

    fn is_blurred(self) -> bool {
        self.radius > self.high.abs().max(1.0)
    }
}

/// Long loops spend their time here, so the common case of [`Checked::without_recipe`] makes no recipe first.
impl Operation {
    #[inline(always)]
    pub(super) fn late_result(
        self,
        a: &Number,
        b: &Number,
        stored: &Number,
        checks: &Checks,
    ) -> Option<Number> {
        let (false, &Number::Float(stored)) = (checks.has_recipes_left(), stored) else {
            return None;
        };
        // `Same` may stand for an exact number, which no estimate could prove.
        let estimate = (self != Self::Same)
            .then(|| self.estimate(a, b))
            .filter(|it| it.is_in_range() && !it.is_blurred())?;
        checks.estimates_left.set(checks.estimates_left.get().checked_sub(1)?);
        let (recipe, fingerprint) = unique_recipe();
        Some(Number::Checked(Rc::new(Checked::new(
            fingerprint,
            recipe,
            Number::Float(stored),
            estimate,
        ))))
    }

    /// What is made from a late result is not worth recalling. Nor need its operands be admitted, since
    /// at the edge of a domain there is no estimate; only a power's goes on past that.
    #[inline(always)]
    pub(super) fn on_late_result(
        self,
        a: &Number,
        b: &Number,
        context: &Context,
    ) -> Option<Number> {
        let is_late = |it: &Number| matches!(it, Number::Checked(it) if it.recipe.operation == Self::Known && it.refiner.is_none());
        let has_edges = self == Self::Power && !matches!(b, Number::Int(_));
        if context.checks.has_recipes_left() || has_edges || !(is_late(a) || is_late(b)) {
            return None;
        }
        let stored = self.unchecked(a.stored(), b.stored(), context).ok()?;
        self.late_result(a, b, &stored, &context.checks)
    }
}

impl Refiner {
    pub fn new(refine: Refine, bits: usize, work: u64) -> Self {
        Self { refine, bits, work, has_failed: Cell::new(false), _charge: Charge::new(2048) }
    }

    pub fn into_number(self, ball: Ball, nesting: u8, context: &Context) -> Result {
        let middle = ball.lower().map_or(Real::from(0), |_| ball.middle.clone());
        let stored = Number::from_real(&middle, context.digits_for(&[]))?;
        let mut checked = unique_recipe().0.with_stored(stored);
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
        let needs_ball = digits > DOUBLE_DIGITS || !estimate.is_in_range();
        let cost = if needs_ball { ESTIMATES_PER_BALL } else { 1 };
        let left = checks.estimates_left.get().checked_sub(cost);
        let is_blurred = match needs_ball {
            true => {
                let free = Budget::new(context.budget.interrupt_flag().clone(), None);
                let ball = self.ball_at(bits_for(digits).max(128), &free)?;
                ball.radius > 0.0 && ball.lower().is_none()
            }
            false => estimate.is_blurred(),
        };
        let Some(left) = left.filter(|_| !is_blurred) else {
            return checks.stop().map(|()| self.stored.clone());
        };
        checks.estimates_left.set(left);
        ((self.recipe, self.fingerprint), self.nesting) = (unique_recipe(), 0);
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
