//! The one routine that answers questions about a checked float.

use super::ball::{Ball, Size};
use super::enclose::function_work;
use super::{Checked, Doubt};
use crate::base::Budget;
use crate::base::limits::{CHECKING_BITS, PROOF_WORK};
use crate::number::{Context, DOUBLE_DIGITS, Number, Result, bits_for};

const FIRST_BITS: usize = 128;
/// A tie needs a ball this much smaller than what has cancelled: 10^-30.
const TIE: Size = -100.0;

/// What one ball says to a question.
pub(super) enum Reading<T> {
    Clear(T),
    /// The answer depends on which side of this exact number the value lies. The size is that of
    /// the steps between such numbers.
    Straddles(Number, Size),
    Blurred,
}

pub(in crate::number) enum Decision<T> {
    Made(T),
    /// The answer is the one for this exact number, which the value equals or is taken to.
    Equals(Number),
    /// Checking has stopped, so the stored value must answer.
    GaveUp,
}

impl Checked {
    /// Puts a question to ever narrower balls. It takes about `needed` bits to answer, if nothing
    /// cancels. `ask` is given each ball with its precision.
    pub(super) fn decide<T>(
        &self,
        needed: usize,
        context: &Context,
        ask: impl Fn(&Ball, usize) -> Reading<T>,
    ) -> Result<Decision<T>> {
        if let Some(exact) = self.exact.get() {
            return Ok(Decision::Equals(exact.clone()));
        }
        match (needed < 100).then(|| ask(&self.estimate.get().into(), FIRST_BITS)) {
            Some(Reading::Clear(answer)) => return Ok(Decision::Made(answer)),
            // For a short recipe, algebra is quicker than a ball.
            Some(Reading::Straddles(..)) if self.size.get() < 20 => self.gather_facts(context)?,
            _ => {}
        }
        if let Some(exact) = self.exact.get() {
            return Ok(Decision::Equals(exact.clone()));
        }
        let checks = &context.checks;
        let digits = self.stored.float_digits().unwrap_or(DOUBLE_DIGITS);
        let mut bits = FIRST_BITS.max(needed + 32);
        let usual_bits = bits.max(bits_for(digits) - 32);
        let most_bits = CHECKING_BITS.max(4 * usual_bits);
        // At any precision, the budget buys about as many operations.
        let discount = match usual_bits {
            FIRST_BITS => 1.0,
            _ => 4.0 * function_work(usual_bits) / function_work(FIRST_BITS),
        };
        // Only digits that were asked for count against a budget of steps.
        let free = Budget::new(context.budget.interrupt_flag().clone(), None);
        let budget = if usual_bits > CHECKING_BITS { &context.budget } else { &free };
        let mut tie = None;
        while bits <= most_bits && !checks.is_stopped() {
            let round = self.unfinished(|checked| checked.is_enclosed_at(bits));
            let work: f64 = round.iter().map(|checked| checked.work(bits)).sum();
            // A root or an integral has a budget of its own.
            let proofs: f64 = round.iter().map(|checked| checked.work_to_refine(bits)).sum();
            let is_worthwhile = match tie {
                Some(_) => checks.can_spare((work + proofs) as u64),
                None => bits <= usual_bits.max(2 * FIRST_BITS) || proofs < PROOF_WORK as f64,
            };
            if !is_worthwhile || !checks.spend((work / discount) as u64) {
                break;
            }
            checks.total_work.update(|total| total.saturating_add(work as u64));
            for checked in round {
                budget.step()?;
                checked.enclose(bits, budget)?;
            }
            let enclosure = self.enclosure_at(bits);
            let reading = ask(&enclosure.ball, bits);
            if let Reading::Clear(answer) = reading {
                return Ok(Decision::Made(answer));
            }
            if enclosure.ball.is_zero() {
                self.settle(Number::Int(0));
            }
            self.gather_facts(context)?;
            tie = None;
            if let (Reading::Straddles(boundary, step), None) = (reading, self.exact.get()) {
                let edge = Ball::of(&boundary, bits);
                let distance = enclosure.ball.subtract(&edge, bits).upper();
                let least = enclosure.least.min(step).min(edge.lower().unwrap_or(0.0)).min(0.0);
                match self.least_distance_from(&boundary) {
                    Some(gap) if distance < gap => self.settle(boundary),
                    // A proof that is within reach is worth the whole budget.
                    Some(gap) if self.can_reach(distance - gap, bits, context) => {}
                    _ if bits >= usual_bits.max(2 * FIRST_BITS) && distance < least + TIE => {
                        tie = Some((boundary, distance))
                    }
                    _ => {}
                }
            }
            if let Some(exact) = self.exact.get() {
                return Ok(Decision::Equals(exact.clone()));
            }
            bits = if bits < usual_bits { usual_bits.min(2 * bits) } else { 2 * bits };
        }
        let Some((boundary, distance)) = tie else {
            return checks.stop().map(|()| Decision::GaveUp);
        };
        let places = (-distance * std::f64::consts::LOG10_2) as u64;
        checks.notes.raise(Doubt::Tie { places }).map(|()| Decision::Equals(boundary))
    }

    /// Whether the budget would pay for a ball that is narrower by so many bits.
    fn can_reach(&self, narrower: Size, bits: usize, context: &Context) -> bool {
        let wanted = (bits + CHECKING_BITS.min(narrower as usize)).next_power_of_two();
        let round = self.unfinished(|checked| checked.is_enclosed_at(wanted));
        let work: f64 = round.iter().map(|checked| checked.work(wanted)).sum();
        wanted <= CHECKING_BITS && 2.0 * work < context.checks.work_left() as f64
    }
}
