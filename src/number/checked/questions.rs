//! The questions that arithmetic asks of a checked float: its sign, its order, and its digits.

use std::cmp::Ordering;
use std::f64::consts::{LOG2_10, LOG10_2};
use std::rc::Rc;

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;

use super::ball::Ball;
use super::decide::{Decision, Reading};
use super::estimate::Estimate;
use super::{Checked, Operation, Recipe};
use crate::base::limits;
use crate::number::real::Real;
use crate::number::{Context, Number, Result, Rounding, bits_for, power_of_ten};

fn around_zero<T>() -> Reading<T> {
    Reading::Straddles(Number::Int(0), 0.0)
}

/// The order of two numbers, each exact or checked. `None` if checking has stopped.
pub(in crate::number) fn compare(
    a: &Number,
    b: &Number,
    context: &Context,
) -> Result<Option<Ordering>> {
    if let Some(order) = (Estimate::of(a) - Estimate::of(b)).sign() {
        return Ok(Some(order));
    }
    match (a.proved(), b.proved()) {
        (Number::Checked(a), Number::Checked(b)) if Rc::ptr_eq(a, b) => Ok(Some(Ordering::Equal)),
        (a, b) if a.is_exact() && b.is_exact() => Ok(Some(a.compare_stored(b))),
        // Asking the number itself lets it remember a proof.
        (Number::Checked(a), b) if b.is_exact() => a.compare_with(b, context),
        (a, Number::Checked(b)) if a.is_exact() => {
            Ok(b.compare_with(a, context)?.map(Ordering::reverse))
        }
        (a, b) => Recipe::new(Operation::Subtract, a, b).sign(context),
    }
}

impl Number {
    /// The exact number that a checked float is known to equal, or else the number itself.
    pub(in crate::number) fn proved(&self) -> &Self {
        match self {
            Self::Checked(checked) => checked.exact.get().unwrap_or(self),
            _ => self,
        }
    }
}

impl Number {
    /// The value to so many bits, with no note. One that cannot be told from 0 with several times
    /// as many is given as 0.
    pub(in crate::number) fn approximation(&self, count: usize, context: &Context) -> Result<Real> {
        Ok(self.approximate(count, context)?.0)
    }

    pub(in crate::number) fn is_proved_zero(&self, context: &Context) -> Result<bool> {
        self.approximate(8, context).map(|(value, is_sure)| is_sure && value.is_zero())
    }

    fn approximate(&self, count: usize, context: &Context) -> Result<(Real, bool)> {
        let Self::Checked(checked) = self else {
            return Ok((self.real(count + 8).round(count + 8), true));
        };
        let decision = checked.decide(count, context, |ball, bits| match ball.lower() {
            Some(least) if ball.radius < least - count as f64 => {
                Reading::Clear((ball.middle.clone(), true))
            }
            None if bits >= 1024.max(4 * count) && ball.radius < -(bits as f64) / 2.0 => {
                Reading::Clear((Real::from(0), false))
            }
            None => around_zero(),
            Some(_) => Reading::Blurred,
        })?;
        Ok(match decision {
            Decision::Made(answer) => answer,
            Decision::Equals(exact) => (exact.real(count + 8).into_owned(), true),
            Decision::GaveUp => (checked.stored.real(count).into_owned(), false),
        })
    }
}

impl Recipe {
    /// A float that is made only to be asked about. Its stored value gives only its precision.
    fn on_trial(&self) -> Checked {
        let floats = self.operands.iter().filter(|operand| !operand.is_exact());
        let finest = floats.max_by_key(|operand| operand.float_digits());
        self.clone().with_stored(finest.map_or(Number::Float(0.0), |it| it.stored().clone()))
    }

    pub(super) fn sign(&self, context: &Context) -> Result<Option<Ordering>> {
        self.on_trial().compare_with(&Number::Int(0), context)
    }

    /// The plain float of so many digits that is nearest to the true value.
    pub(super) fn refined(&self, digits: u32, context: &Context) -> Result<Option<Number>> {
        let nearest = self.on_trial().nearest(bits_for(digits), context)?;
        nearest.map(|real| Number::from_real(&real, digits)).transpose()
    }
}

impl Checked {
    fn compare_with(&self, exact: &Number, context: &Context) -> Result<Option<Ordering>> {
        let decision = self.decide(0, context, |ball, bits| {
            let difference = ball.subtract(&Ball::of(exact, bits), bits);
            match difference.lower() {
                Some(_) => Reading::Clear(difference.middle.sign().cmp(&0)),
                None => Reading::Straddles(exact.clone(), 0.0),
            }
        })?;
        Ok(match decision {
            Decision::Made(order) => Some(order),
            Decision::Equals(value) => Some(value.compare_stored(exact)),
            Decision::GaveUp => None,
        })
    }

    /// The nearest binary float of so many bits.
    pub(in crate::number) fn nearest(
        &self,
        count: usize,
        context: &Context,
    ) -> Result<Option<Real>> {
        let decision = self.decide(count, context, |ball, bits| {
            if ball.lower().is_none() {
                return around_zero();
            }
            let shift = count as i64 - ball.middle.top();
            let scaled =
                Ball { middle: ball.middle.scale(shift), radius: ball.radius + shift as f64 };
            // Just under a power of two the steps are half as long, so the ball must be well clear.
            match scaled.round_ends(Rounding::Nearest, bits).filter(|_| scaled.radius < -8.0) {
                Some([low, high]) if low == high => Reading::Clear(Real::new(low, -shift)),
                Some([low, high]) if shift.unsigned_abs() < 1 << 20 => {
                    let halfway = Real::new(low + high, -shift - 1);
                    Reading::Straddles(halfway.to_fraction().into(), -shift as f64)
                }
                _ => Reading::Blurred,
            }
        })?;
        Ok(match decision {
            Decision::Made(real) => Some(real),
            Decision::Equals(exact) => Some(exact.real(count).round(count)),
            Decision::GaveUp => None,
        })
    }

    /// The value times `10^places`, rounded to an integer.
    pub(in crate::number) fn units(
        &self,
        places: i64,
        mode: Rounding,
        context: &Context,
    ) -> Result<Decision<IBig>> {
        if places == 0
            && let Some(whole) = self.interval().round(mode)
        {
            return Ok(Decision::Made(whole.into()));
        }
        let size = match self.estimate.get() {
            estimate if estimate.radius.is_finite() => {
                (estimate.high.abs() + estimate.radius).log2()
            }
            _ => self.stored.real(0).top() as f64,
        };
        let needed = (size + places as f64 * LOG2_10).max(0.0) as usize;
        if needed > bits_for(limits::PRECISION) {
            return Ok(Decision::GaveUp);
        }
        self.decide(needed, context, |ball, bits| read_units(ball, places, mode, bits))
    }

    /// The first `count` significant digits as an integer, and the decimal place of the last. The
    /// integer may be `10^count`, if the digits round up to that.
    pub(in crate::number) fn leading_digits(
        &self,
        count: usize,
        context: &Context,
    ) -> Result<Decision<(IBig, i64)>> {
        let needed = (count as f64 * LOG2_10) as usize;
        if needed > bits_for(limits::PRECISION) {
            return Ok(Decision::GaveUp);
        }
        self.decide(needed, context, |ball, bits| {
            let Some(least) = ball.lower() else { return around_zero() };
            // This may keep a digit too many, but never too few.
            let mut places =
                count as i64 - 1 - (least * LOG10_2 - least.abs() * 1e-15).floor() as i64;
            loop {
                let is_too_long = |units: &IBig| {
                    let size = units.unsigned_abs();
                    crate::number::log2(&size) > needed as f64 && size > power_of_ten(count)
                };
                match read_units(ball, places, Rounding::Nearest, bits) {
                    Reading::Clear(units) if is_too_long(&units) => places -= 1,
                    Reading::Clear(units) => return Reading::Clear((units, places)),
                    Reading::Straddles(edge, step) => return Reading::Straddles(edge, step),
                    Reading::Blurred => return Reading::Blurred,
                }
            }
        })
    }
}

fn read_units(ball: &Ball, places: i64, mode: Rounding, bits: usize) -> Reading<IBig> {
    let distance = places.unsigned_abs() as usize;
    let bits = bits + 32;
    let ten = match distance <= bits {
        true => Ball::point(Real::new(power_of_ten(distance).into(), 0)),
        false => Ball::from(10).power(places.abs(), bits),
    };
    let scaled = if places < 0 { ball.divide(&ten, bits) } else { ball.multiply(&ten, bits) };
    let Some([low, high]) = scaled.round_ends(mode, bits) else { return Reading::Blurred };
    if low == high {
        return Reading::Clear(low);
    }
    if distance > 2 * limits::PRECISION as usize {
        return Reading::Blurred;
    }
    let twice_the_edge = match mode {
        Rounding::Floor => high * 2_u8,
        Rounding::Ceiling => low * 2_u8,
        Rounding::Truncate => 2_u8 * if high > IBig::ZERO { high } else { low },
        Rounding::Nearest => low + high,
    };
    let edge = match places < 0 {
        true => RBig::from_parts(twice_the_edge * power_of_ten(distance), 2_u8.into()),
        false => RBig::from_parts(twice_the_edge, power_of_ten(distance) * 2_u8),
    };
    Reading::Straddles(edge.into(), -places as f64 * LOG2_10)
}
