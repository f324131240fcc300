//! Works out a recipe's ball at a chosen number of bits, and says what that costs.
//!
//! A function is applied to the middle of its operand's ball. The operand's radius, times the most
//! that the function's slope can be, is then the result's.

use super::ball::{Ball, NOTHING, Size, sum};
use super::recipe::VISIT_WORK;
use super::{Checked, Operation};
use crate::base::{Budget, Charge, limits};
use crate::number::analysis::Analysis;
use crate::number::real::Real;
use crate::number::{DOUBLE_DIGITS, Elementary, Number, NumberError, Result, bits_for, gamma};

/// Beyond this, Stirling's series takes too long to wait for.
const GAMMA_BITS: usize = 8192;

#[derive(Clone)]
pub(super) struct Enclosure {
    pub ball: Ball,
    /// The precision that it was worked out at.
    pub bits: usize,
    /// The smallest number that has been added or subtracted on the way, and may have cancelled.
    pub least: Size,
}

impl Enclosure {
    fn of(operand: &Number, bits: usize) -> Self {
        let exact = match operand {
            Number::Checked(checked) => match checked.exact.get() {
                Some(exact) => exact,
                None => return checked.enclosure_at(bits),
            },
            exact => exact,
        };
        Self { ball: Ball::of(exact, bits), bits, least: 0.0 }
    }
}

impl Checked {
    pub(super) fn is_enclosed_at(&self, bits: usize) -> bool {
        self.exact.get().is_some()
            || self.enclosure.borrow().as_ref().is_some_and(|known| known.0.bits >= bits)
    }

    /// The ball that has been worked out, with no more bits than are wanted.
    pub(super) fn enclosure_at(&self, bits: usize) -> Enclosure {
        let known = self.enclosure.borrow();
        let known = &known.as_ref().expect("an operand is worked out before its recipe").0;
        Enclosure { ball: known.ball.shortened(bits + 64), ..*known }
    }

    /// At a high precision, a function of an exact number has its ball in its stored value already.
    pub(super) fn trust_stored_digits(&self) {
        use Operation::{Constant, Function, Sqrt};
        if let Some(digits) = self.stored.float_digits().filter(|&digits| digits > DOUBLE_DIGITS)
            && matches!(self.recipe.operation, Constant(_) | Function(_) | Sqrt)
            && self.recipe.operands[0].is_exact()
        {
            let bits = bits_for(digits) - 2;
            self.keep(Enclosure { ball: Ball::of(&self.stored, bits), bits, least: 0.0 });
        }
    }

    pub(super) fn keep(&self, enclosure: Enclosure) {
        let estimate = enclosure.ball.estimate();
        if estimate.radius < self.estimate.get().radius {
            self.estimate.set(estimate);
        }
        let charge = Charge::new(size_of::<Enclosure>() + enclosure.ball.middle.length() / 8);
        self.enclosure.replace(Some(Box::new((enclosure, charge))));
    }

    /// Works out the ball, from those of the operands.
    pub(super) fn enclose(&self, bits: usize, budget: &Budget) -> Result<()> {
        let operation = self.recipe.operation;
        if operation == Operation::Known {
            return self.refine(bits, budget);
        }
        // A long exact number can lie very close to a function's zero or pole, so it keeps its bits.
        let [a, b] = self.recipe.operands.each_ref().map(|operand| {
            let extra = if operation.is_arithmetic() { 0 } else { 7 * operand.size_in_digits() };
            Enclosure::of(operand, bits + extra.min(2 * limits::ANGLE_EXPONENT as usize))
        });
        let mut least = a.least.min(b.least);
        if matches!(operation, Operation::Add | Operation::Subtract) {
            least = [a.ball.lower(), b.ball.lower()].into_iter().flatten().fold(least, f64::min);
        }
        let ball = operation.on_balls(&a.ball, &b.ball, &self.recipe.operands[1], bits, budget)?;
        self.keep(Enclosure { ball, bits, least });
        Ok(())
    }

    /// The ball at so many bits, whatever that costs.
    pub(super) fn ball_at(&self, bits: usize, budget: &Budget) -> Result<Ball> {
        let round = self.unfinished(|checked| checked.is_enclosed_at(bits));
        round.into_iter().try_for_each(|checked| checked.enclose(bits, budget))?;
        Ok(self.exact.get().map_or_else(|| self.enclosure_at(bits).ball, |it| Ball::of(it, bits)))
    }

    /// About how many nanoseconds [`Self::enclose`] takes.
    pub(super) fn work(&self, bits: usize) -> f64 {
        self.recipe.operation.work(bits, &self.recipe.operands[1])
    }
}

impl Number {
    /// It is unknown if Ctrl-C has been pressed, which the next step will hear.
    pub(in crate::number) fn ball(&self, bits: usize) -> Ball {
        let Self::Checked(checked) = self else { return Ball::of(self, bits) };
        checked.ball_at(bits, &Budget::default()).unwrap_or_else(|_| Ball::unknown())
    }
}

impl Operation {
    /// `second` is the second operand itself, for a power.
    pub fn on_balls(
        self,
        a: &Ball,
        b: &Ball,
        second: &Number,
        bits: usize,
        budget: &Budget,
    ) -> Result<Ball> {
        match (BallArithmetic { bits, analysis: Analysis::new(bits, budget) })
            .apply(self, a, b, second)
        {
            Ok(Some(ball)) => Ok(ball),
            // With too few bits, the middle of a ball may be past a limit that the value is not.
            Ok(None) | Err(NumberError::Limit(_)) => Ok(Ball::unknown()),
            Err(error) => Err(error),
        }
    }

    pub fn is_arithmetic(self) -> bool {
        use Operation::*;
        matches!(self, Same | Known | Negate | Abs | Add | Subtract | Multiply | Divide)
    }

    /// About how many nanoseconds [`Self::on_balls`] takes.
    pub fn work(self, bits: usize, second: &Number) -> f64 {
        let (words, function) = (bits as f64 / 64.0, function_work(bits));
        let product = 400.0 + 6.0 * words * words.sqrt();
        VISIT_WORK as f64
            + match (self, second) {
                (Operation::Multiply, _) => product,
                (Operation::Divide | Operation::Sqrt, _) => 2.0 * product,
                (operation, _) if operation.is_arithmetic() => 400.0 + 5.0 * words,
                (Operation::Power, Number::Int(count)) => {
                    product * f64::from(2 + count.unsigned_abs().max(1).ilog2())
                }
                (Operation::Power | Operation::Log, _) => 2.0 * function,
                (Operation::Gamma | Operation::Function(Elementary::Erf | Elementary::Erfc), _) => {
                    function * (3.0 + words)
                }
                _ => function,
            }
    }
}

/// The work of one function such as `sin`.
pub(super) fn function_work(bits: usize) -> f64 {
    let words = bits as f64 / 64.0;
    10_000.0 + 2_500.0 * words + 350.0 * words * words.sqrt()
}

/// Applies operations to balls. `None` means that a ball is too wide, or too near a pole, to say.
struct BallArithmetic<'a> {
    bits: usize,
    analysis: Analysis<'a>,
}

impl BallArithmetic<'_> {
    fn apply(
        &self,
        operation: Operation,
        a: &Ball,
        b: &Ball,
        second: &Number,
    ) -> Result<Option<Ball>> {
        let bits = self.bits;
        Ok(Some(match operation {
            Operation::Constant(constant) => {
                Ball::rounded(constant.real(self.analysis)?, NOTHING, bits)
            }
            Operation::Same | Operation::Known => a.clone(),
            Operation::Negate => a.negate(),
            Operation::Abs => a.abs(),
            Operation::Add => a.add(b, bits),
            Operation::Subtract => a.subtract(b, bits),
            Operation::Multiply => a.multiply(b, bits),
            Operation::Divide => a.divide(b, bits),
            Operation::Sqrt => a.sqrt(bits),
            Operation::Power => match *second {
                Number::Int(count) => a.power(count, bits),
                Number::Ratio(2, 1) => a.sqrt(bits),
                _ => {
                    return self.power(
                        a,
                        b,
                        a.middle.sign() < 0 && second.power_is_odd() == Some(true),
                    );
                }
            },
            Operation::Log => {
                let both = self.function(Elementary::Ln, a)?.zip(self.function(Elementary::Ln, b)?);
                return Ok(both.map(|(a, b)| a.divide(&b, bits)));
            }
            Operation::Atan2 => return self.atan2(a, b),
            Operation::Gamma => return self.gamma(a),
            Operation::Function(function) => return self.function(function, a),
        }))
    }

    fn power(&self, base: &Ball, exponent: &Ball, is_negative: bool) -> Result<Option<Ball>> {
        // Up to 52 bits of the product go into the result's exponent.
        let finer = Self { bits: self.bits + 52, analysis: self.analysis.finer(52) };
        let Some(ln) = finer.function(Elementary::Ln, &base.abs())? else { return Ok(None) };
        let size = self.function(Elementary::Exp, &ln.multiply(exponent, finer.bits))?;
        Ok(size.map(|size| if is_negative { size.negate() } else { size }))
    }

    fn function(&self, function: Elementary, x: &Ball) -> Result<Option<Ball>> {
        use Elementary::*;
        if function == Tan {
            let (sin, cos) = self.analysis.sin_cos(&x.middle)?;
            let [sin, cos] = [sin, cos].map(|value| Ball::rounded(value, x.radius, self.bits));
            return Ok(Some(sin.divide(&cos, self.bits)));
        }
        let positive = |ball: Ball| ball.lower().filter(|_| ball.middle.sign() > 0);
        let below_one = || positive(Ball::from(1).subtract(&x.abs(), 64));
        // The most that the slope can be, apart from a factor of the result's size.
        let slope = match function {
            _ if x.radius == NOTHING => Some(0.0),
            Exp | Sinh | Cosh => (x.radius < -4.0).then_some(0.1),
            Ln => positive(x.clone()).map(|least| -least),
            Sin | Cos | Tan | Tanh => (x.radius < 0.0).then_some(0.0),
            Asin | Acos => below_one().map(|gap| -gap / 2.0),
            Erf => Some(0.2),
            Erfc => Some(sum(x.upper(), 0.0))
                .filter(|size| size + x.radius < -8.0)
                .map(|size| size + 1.2),
            Atanh => below_one().map(|gap| -gap),
            Acosh => positive(x.subtract(&Ball::from(1), 64)).map(|gap| (-gap).min(-gap / 2.0)),
            Atan | Asinh => Some(x.lower().map_or(0.0, |least| (-least).min(0.0))),
        };
        let Some(slope) = slope else { return Ok(None) };
        let y = function.real(self.analysis, &x.middle, None)?;
        let growth = match function {
            Exp | Erfc => y.log2(),
            Sinh | Cosh => sum(y.log2(), 0.0),
            _ => 0.0,
        };
        Ok(Some(Ball::rounded(y, x.radius + slope + growth, self.bits)))
    }

    fn atan2(&self, y: &Ball, x: &Ball) -> Result<Option<Ball>> {
        let is_right = x.lower().is_some() && x.middle.sign() > 0;
        let is_off_the_cut = is_right || y.lower().is_some() || y.is_zero();
        let distance = y.lower().into_iter().chain(x.lower()).reduce(f64::max);
        let Some(distance) = distance.filter(|_| is_off_the_cut) else { return Ok(None) };
        let inherited = sum(x.upper() + y.radius, y.upper() + x.radius) - 2.0 * distance;
        Ok(Some(Ball::rounded(self.analysis.atan2(&y.middle, &x.middle)?, inherited, self.bits)))
    }

    /// The slope of `ln Γ` is at most `1/d + ln(|x| + 2) + 2`, at a distance `d` from any pole.
    fn gamma(&self, x: &Ball) -> Result<Option<Ball>> {
        if x.upper() > 50.0 || self.bits > GAMMA_BITS {
            return Ok(None);
        }
        let pole = x.middle.subtract(&Real::from_f64(0.5), 128).to_fixed(0).min(0.into());
        let from_pole = x.subtract(&Ball::point(Real::new(pole, 0)), 64);
        let drift = from_pole.lower().map(|distance| x.radius + sum(-distance, 6.0));
        let Some(drift) = drift.filter(|&drift| drift < -4.0) else { return Ok(None) };
        let y = gamma::gamma(self.analysis, &x.middle)?;
        let inherited = y.log2() + drift + 1.0;
        Ok(Some(Ball::rounded(y, inherited, self.bits)))
    }
}
