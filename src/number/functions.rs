//! Constants and the functions of one argument: their domains, their exact values, and the choice
//! between the hardware and [`Analysis`].

use std::borrow::Cow;
use std::f64::consts;

use dashu_int::ops::BitTest;

use super::analysis::Analysis;
use super::checked::{Operation, UNUSED};
use super::real::Real;
use super::{Context, DOUBLE_DIGITS, Number, NumberError, Result, bits_for, fits_double, gamma};
use crate::base::{Limit, limits};

pub(super) const TAN_POLE: NumberError =
    NumberError::Domain("`tan` is undefined at odd multiples of π/2");
pub(super) const GAMMA_POLE: NumberError =
    NumberError::Domain("`gamma` is undefined at zero and the negative integers");
pub(super) const ORIGIN: NumberError =
    NumberError::Domain("`atan2` is undefined at the origin, where both arguments are zero");

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub(crate) enum Constant {
    Pi,
    Tau,
    E,
    Phi,
}

impl Constant {
    pub(super) fn unchecked(self, digits: u32, context: &Context) -> Result {
        if digits == DOUBLE_DIGITS {
            return Ok(Number::Float(match self {
                Self::Pi => consts::PI,
                Self::Tau => consts::TAU,
                Self::E => consts::E,
                Self::Phi => consts::GOLDEN_RATIO,
            }));
        }
        Number::from_real(&self.real(Analysis::new(bits_for(digits), &context.budget))?, digits)
    }

    pub(super) fn real(self, analysis: Analysis<'_>) -> Result<Real> {
        Ok(match self {
            Self::Pi => analysis.pi()?,
            Self::Tau => analysis.pi()?.scale(1),
            Self::E => analysis.exp(&Real::from(1))?,
            Self::Phi => {
                Real::from(5).sqrt(analysis.bits).add(&Real::from(1), analysis.bits).scale(-1)
            }
        })
    }
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub(crate) enum Elementary {
    Exp,
    Ln,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Erf,
    Erfc,
}

/// A hardware result plus the effect of its argument's rounding, if that effect is small enough to
/// be a straight line and the result is within a double's range.
#[inline(always)]
pub(super) fn corrected(result: f64, correction: f64) -> Option<Number> {
    (result.is_normal() && correction.abs() <= 1e-10 * result.abs())
        .then_some(Number::Float(result + correction))
}

impl Elementary {
    pub fn of(self, x: &Number, context: &Context) -> Result {
        Operation::Function(self).apply(x, &UNUSED, context)
    }

    pub(super) fn unchecked(self, x: &Number, context: &Context) -> Result {
        self.check_domain(x)?;
        if matches!(self, Self::Sin | Self::Cos | Self::Tan) {
            x.require_angle()?;
        }
        if let Some(exact) = self.exact_value(x) {
            return Ok(Number::Int(exact));
        }
        let digits = context.digits_for(&[x]);
        if digits == DOUBLE_DIGITS
            && let Some(result) = self.on_hardware(x)
        {
            return Ok(result);
        }
        let bits = bits_for(digits);
        let analysis = Analysis::new(bits, &context.budget);
        Number::from_real(&self.real(analysis, &x.argument(bits), x.float_digits())?, digits)
    }

    /// `float_digits` is for an argument that is a plain float.
    pub(super) fn real(
        self,
        analysis: Analysis<'_>,
        x: &Real,
        float_digits: Option<u32>,
    ) -> Result<Real> {
        match self {
            Self::Exp => analysis.exp(x),
            Self::Ln => analysis.ln(x),
            Self::Sin | Self::Cos | Self::Tan => self.circular(analysis, x, float_digits),
            Self::Asin => analysis.atan2(x, &analysis.other_side(x)),
            Self::Acos => analysis.atan2(&analysis.other_side(x), x),
            Self::Atan => analysis.atan2(x, &Real::from(1)),
            Self::Sinh => analysis.sinh(x),
            Self::Cosh => analysis.cosh(x),
            Self::Tanh => analysis.tanh(x),
            Self::Asinh => analysis.asinh(x),
            Self::Acosh => analysis.acosh(x),
            Self::Atanh => analysis.atanh(x),
            Self::Erf => analysis.erf(x),
            Self::Erfc => analysis.erfc(x),
        }
    }

    /// Where the domain ends.
    pub(super) fn edges(self) -> &'static [i64] {
        match self {
            Self::Ln => &[0],
            Self::Asin | Self::Acos | Self::Atanh => &[-1, 1],
            Self::Acosh => &[1],
            _ => &[],
        }
    }

    /// The value for a double, if it is an ordinary one: inside the domain, and far from any limit.
    #[inline(always)]
    pub fn of_double(self, x: f64) -> Option<f64> {
        match self.on_hardware(&Number::Float(x))? {
            Number::Float(y) if x != 0.0 && x.abs() < 1e15 => Some(y),
            _ => None,
        }
    }

    pub(super) fn check_domain(self, x: &Number) -> Result<()> {
        let against_one = || x.abs_stored().compare_stored(&Number::Int(1));
        Err(NumberError::Domain(match self {
            Self::Ln if x.stored_sign() <= 0 => "only a positive number has a logarithm",
            Self::Asin if against_one().is_gt() => "`asin` needs a number between -1 and 1",
            Self::Acos if against_one().is_gt() => "`acos` needs a number between -1 and 1",
            Self::Atanh if against_one().is_ge() => {
                "`atanh` needs a number strictly between -1 and 1"
            }
            Self::Acosh if x.is_negative() || against_one().is_lt() => {
                "`acosh` needs a number that is at least 1"
            }
            _ => return Ok(()),
        }))
    }

    /// Each of these functions is rational at just one rational point.
    fn exact_value(self, x: &Number) -> Option<i64> {
        let (point, value) = match self {
            Self::Exp | Self::Cos | Self::Cosh | Self::Erfc => (0, 1),
            Self::Ln | Self::Acos | Self::Acosh => (1, 0),
            _ => (0, 0),
        };
        matches!(*x, Number::Int(n) if n == point).then_some(value)
    }

    #[inline(always)]
    fn on_hardware(self, argument: &Number) -> Option<Number> {
        let (x, error) = argument.double_and_error()?;
        let y = match self {
            Self::Exp => x.exp(),
            Self::Ln => x.ln(),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Tan => x.tan(),
            Self::Asin => x.asin(),
            Self::Acos => x.acos(),
            Self::Atan => x.atan(),
            // The hardware's hyperbolic functions can be two units out, too far for exact arguments.
            _ if argument.is_exact() => return None,
            Self::Sinh => x.sinh(),
            Self::Cosh => x.cosh(),
            Self::Tanh => x.tanh(),
            Self::Asinh if x.abs() > 1e-3 => x.asinh(),
            Self::Acosh if x > 2.0 => x.acosh(),
            Self::Asinh | Self::Acosh | Self::Atanh | Self::Erf | Self::Erfc => return None,
        };
        let is_circular = matches!(self, Self::Sin | Self::Cos | Self::Tan);
        if is_circular && x.abs() > 1.0 && !(1e-9..1e9).contains(&y.abs()) {
            // Close enough to a multiple of π/2 that it may count as one.
            return None;
        }
        if x == 0.0 {
            return Some(Number::Float(y));
        }
        let slope = || match self {
            Self::Exp => y,
            Self::Ln => 1.0 / x,
            Self::Sin => x.cos(),
            Self::Cos => -x.sin(),
            Self::Tan => 1.0 + y * y,
            Self::Asin => 1.0 / (1.0 - x * x).sqrt(),
            Self::Acos => -1.0 / (1.0 - x * x).sqrt(),
            _ => 1.0 / (1.0 + x * x),
        };
        if error.abs() > 1e-10 {
            None
        } else {
            corrected(y, if error == 0.0 { 0.0 } else { error * slope() })
        }
    }

    fn circular(self, analysis: Analysis<'_>, x: &Real, float_digits: Option<u32>) -> Result<Real> {
        let (mut sin, mut cos) = analysis.sin_cos(x)?;
        if let Some(digits) = float_digits
            && x.top() > 0
            && x.abs().compare(&Real::from(1_000_000)).is_lt()
        {
            // Next to a multiple of π/2, the smaller of the two is the distance to it.
            let four_units = Real::from(4).scale(x.top() - bits_for(digits) as i64);
            for value in [&mut sin, &mut cos]
                .into_iter()
                .filter(|value| value.abs().compare(&four_units).is_le())
            {
                *value = Real::from(0);
            }
        }
        match self {
            Self::Sin => Ok(sin),
            Self::Cos => Ok(cos),
            _ if cos.is_zero() => Err(TAN_POLE),
            _ => Ok(sin.divide(&cos, analysis.bits)),
        }
    }
}

impl Number {
    /// The nearest double and what it leaves out, for a number held in machine words.
    pub(super) fn double_and_error(&self) -> Option<(f64, f64)> {
        match *self {
            Self::Float(x) => Some((x + 0.0, 0.0)),
            Self::Int(n) if fits_double(n) => Some((n as f64, 0.0)),
            Self::Ratio(d, n) if fits_double(n) => {
                let (n, d) = (n as f64, f64::from(d));
                Some((n / d, (-n / d).mul_add(d, n) / d))
            }
            _ => None,
        }
    }

    /// The number as the argument of a function that is wanted to `bits`.
    ///
    /// A fraction keeps more bits the longer it is, since a long one can lie very close to a zero
    /// or a pole, as `1 + 1e-20` does for `ln` and `355/113` for `sin`.
    pub(super) fn argument(&self, bits: usize) -> Cow<'_, Real> {
        let length = self.fraction().filter(|x| !x.is_int()).map_or(0, |x| {
            let below = x.denominator().bit_len();
            below + x.numerator().bit_len().min(below + limits::ANGLE_EXPONENT as usize)
        });
        self.real(bits + 128 + 2 * length)
    }

    /// A float that does not hold all the digits before its point could be any angle.
    fn require_angle(&self) -> Result<()> {
        match self {
            Self::Float(x) if x.abs() < 1e15 => Ok(()),
            _ if self.is_exact() => Ok(()),
            _ if self.real(0).top() > limits::ANGLE_EXPONENT => Err(Limit::Angle.into()),
            _ => self.require_places(0),
        }
    }

    pub fn atan2(&self, x: &Self, context: &Context) -> Result {
        Operation::Atan2.apply(self, x, context)
    }

    pub(super) fn unchecked_atan2(&self, x: &Self, context: &Context) -> Result {
        if self.is_zero() && x.is_zero() {
            return Err(ORIGIN);
        }
        if self.is_zero() && x.stored_sign() > 0 {
            return self.multiply(x, context);
        }
        let digits = context.digits_for(&[self, x]);
        if digits == DOUBLE_DIGITS
            && let (Some((y, 0.0)), Some((x, 0.0))) =
                (self.double_and_error(), x.double_and_error())
            && let Some(angle) = corrected(y.atan2(x), 0.0)
        {
            return Ok(angle);
        }
        let analysis = Analysis::new(bits_for(digits), &context.budget);
        Self::from_real(&analysis.atan2(&self.real(analysis.bits), &x.real(analysis.bits))?, digits)
    }

    pub fn gamma(&self, context: &Context) -> Result {
        Operation::Gamma.apply(self, &UNUSED, context)
    }

    pub(super) fn unchecked_gamma(&self, context: &Context) -> Result {
        let digits = context.digits_for(&[self]);
        let argument = self.argument(bits_for(digits));
        if self.stored_sign() <= 0 && argument.is_whole() {
            return Err(GAMMA_POLE);
        }
        if self.is_integer() {
            return self.subtract(&Self::Int(1), context)?.factorial(context);
        }
        Limit::GammaPrecision.check(digits as usize, limits::GAMMA_PRECISION as usize)?;
        Self::from_real(
            &gamma::gamma(Analysis::new(bits_for(digits), &context.budget), &argument)?,
            digits,
        )
    }

    pub fn radians(&self, context: &Context) -> Result {
        if let Self::Int(0) = self {
            Ok(self.clone())
        } else {
            self.divide(&Self::Int(180), context)?.multiply(&self.matching_pi(context)?, context)
        }
    }

    pub fn degrees(&self, context: &Context) -> Result {
        if let Self::Int(0) = self {
            Ok(self.clone())
        } else {
            self.divide(&self.matching_pi(context)?, context)?.multiply(&Self::Int(180), context)
        }
    }

    fn matching_pi(&self, context: &Context) -> Result {
        Constant::Pi.with_digits(context.digits_for(&[self]), context)
    }
}
