//! Complex functions in terms of real ones. Each gives the principal value; on a branch cut, that
//! is the one that is met by going round the branch point anticlockwise.

use crate::base::{Limit, limits};
use crate::number::Elementary::*;
use crate::number::{Constant, Elementary, Formula, Number, NumberError, Result, Rounding};

#[derive(Clone)]
pub(super) struct Point<'a> {
    pub re: Formula<'a>,
    pub im: Formula<'a>,
}

impl<'a> Point<'a> {
    fn real(re: Formula<'a>) -> Self {
        Self { im: re.context.int(0), re }
    }

    fn parts(&self) -> (Formula<'a>, Formula<'a>) {
        (self.re.clone(), self.im.clone())
    }

    fn polar(size: Formula<'a>, angle: &Formula<'a>) -> Self {
        Self { re: size.clone() * angle.through(Cos), im: size * angle.through(Sin) }
    }

    pub fn times(&self, other: &Self) -> Self {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        Self { re: a.clone() * c.clone() - b.clone() * d.clone(), im: a * d + b * c }
    }

    pub fn over(&self, other: &Self) -> Self {
        let (c, d) = other.parts();
        let (above, below) = match d.value {
            Ok(Number::Int(0)) => (self.clone(), c),
            _ => (self.times(&Self { re: c, im: -d }), other.norm()),
        };
        Self { re: above.re / below.clone(), im: above.im / below }
    }

    fn norm(&self) -> Formula<'a> {
        self.re.square() + self.im.square()
    }

    pub fn size(&self) -> Formula<'a> {
        self.norm().sqrt()
    }

    fn angle(&self) -> Formula<'a> {
        self.im.with(&self.re, Number::atan2)
    }

    fn plus(&self, n: i64) -> Self {
        Self { re: self.re.clone() + n, im: self.im.clone() }
    }

    /// Times `i`, or `-i`.
    fn turned(&self, way: i64) -> Self {
        Self { re: self.im.clone() * -way, im: self.re.clone() * way }
    }

    pub fn sqrt(&self) -> Result<Self> {
        let ((x, y), side) = (self.parts(), self.im.sign()?);
        let is_left = x.sign()? < 0;
        let distance = x.map(Number::abs);
        let larger =
            if side == 0 { distance.sqrt() } else { ((self.size() + distance) / 2).sqrt() };
        let smaller = if side == 0 { y.context.int(0) } else { y / (larger.clone() * 2) };
        Ok(match (is_left, side) {
            (false, _) => Self { re: larger, im: smaller },
            (true, -1) => Self { re: -smaller, im: -larger },
            (true, _) => Self { re: smaller, im: larger },
        })
    }

    fn whole_power(&self, count: i64) -> Self {
        let (one, size) = (Self::real(self.re.context.int(1)), count.unsigned_abs());
        let result =
            (0..u64::BITS - size.leading_zeros()).rev().fold(one.clone(), |result, bit| {
                let square = result.times(&result);
                if size >> bit & 1 == 1 { square.times(self) } else { square }
            });
        if count < 0 { one.over(&result) } else { result }
    }

    /// The root, if it is exact. Times the number's denominator, such a root has whole parts.
    fn exact_root(&self, degree: i64) -> Option<Self> {
        let context = self.re.context;
        let below = |part: &Formula<'a>| Some(context.formula(part.value.clone().ok()?.parts()?.1));
        let scale = below(&self.re)?.with(&below(&self.im)?, Number::lcm);
        let near = self.real_power(&(context.int(1) / degree));
        // Just off a half, so that rounding meets no tie.
        let snapped = |part: Formula<'a>| {
            let nudged = part * scale.clone() + context.int(1) / 1009;
            nudged.map(|it, context| it.round(Rounding::Nearest, 0, context)) / scale.clone()
        };
        let root = Self { re: snapped(near.re), im: snapped(near.im) };
        let again = root.whole_power(degree);
        let is_zero = |difference: Formula<'a>| matches!(difference.value, Ok(Number::Int(0)));
        (is_zero(again.re - self.re.clone()) && is_zero(again.im - self.im.clone())).then_some(root)
    }

    fn real_power(&self, exponent: &Formula<'a>) -> Self {
        Self::polar(
            self.norm().with(&(exponent.clone() / 2), Number::power),
            &(self.angle() * exponent.clone()),
        )
    }

    /// Refuses an exact whole power that would be too long, before any of the work.
    fn judge_power(&self, count: i64) -> Result<()> {
        let norm = self.norm().value?;
        if norm.is_integer() && norm.stored_sign() > 0 {
            let bits = norm.stored_f64().map_or((norm.size_in_digits() * 3) as f64, f64::log2);
            let total = bits / 2.0 * count.unsigned_abs() as f64;
            Limit::Integer.check(total as usize, limits::INTEGER_BITS as usize)?;
        }
        Ok(())
    }

    pub fn power(&self, exponent: &Self) -> Result<Self> {
        let is_real = exponent.im.sign()? == 0;
        match exponent.re.value.clone()? {
            Number::Int(count) if is_real => {
                self.judge_power(count).map(|()| self.whole_power(count))
            }
            _ if self.re.sign()? == 0 && self.im.sign()? == 0 => match exponent.re.sign()? {
                1 => Ok(self.clone()),
                0 if is_real => Ok(self.whole_power(0)),
                _ => Err(NumberError::Domain("0 has no power whose real part is not positive")),
            },
            Number::Ratio(2, count) if is_real => {
                self.sqrt()?.power(&Self::real(self.re.context.int(count)))
            }
            Number::Ratio(degree @ ..100, count)
                if is_real && let Some(root) = self.exact_root(degree.into()) =>
            {
                root.power(&Self::real(self.re.context.int(count)))
            }
            _ if is_real => Ok(self.real_power(&exponent.re)),
            _ => self.through(Ln)?.times(exponent).through(Exp),
        }
    }

    /// `asin` or `acos`, by the ellipse through the point whose foci are -1 and 1.
    fn inverse_circular(&self, function: Elementary) -> Result<Self> {
        let (x, context) = (self.re.clone(), self.re.context);
        let (cosine, radius, side) = match self.im.sign()? {
            0 if (x.map(Number::abs) - 1).sign()? <= 0 => {
                return Ok(Self::real(x.through(function)));
            }
            0 => (context.int(x.sign()?), x.map(Number::abs), -x.sign()?),
            side => {
                let radius = (self.plus(1).size() + self.plus(-1).size()) / 2;
                (x / radius.clone(), radius, side)
            }
        };
        let side = if function == Asin { side } else { -side };
        Ok(Self { re: cosine.through(function), im: radius.through(Acosh) * side })
    }

    pub fn through(&self, function: Elementary) -> Result<Self> {
        let ((x, y), context) = (self.parts(), self.re.context);
        let sideways = |function| Ok(self.turned(1).through(function)?.turned(-1));
        Ok(match function {
            Exp => Self::polar(x.through(Exp), &y),
            Ln if x.sign()? == 0 && y.sign()? == 0 => {
                return Err(NumberError::Domain("0 has no logarithm"));
            }
            Ln if y.sign()? == 0 && x.sign()? > 0 => Self::real(x.through(Ln)),
            Ln if y.sign()? == 0 => {
                Self { re: (-x).through(Ln), im: context.formula(Constant::Pi.value(context)?) }
            }
            Ln => Self { re: self.norm().through(Ln) / 2, im: self.angle() },
            Sin => {
                Self { re: x.through(Sin) * y.through(Cosh), im: x.through(Cos) * y.through(Sinh) }
            }
            Cos => {
                Self { re: x.through(Cos) * y.through(Cosh), im: -x.through(Sin) * y.through(Sinh) }
            }
            Tan => {
                let below = (x.through(Cos).square() + y.through(Sinh).square()) * 2;
                Self { re: (x * 2).through(Sin) / below.clone(), im: (y * 2).through(Sinh) / below }
            }
            Asin | Acos => self.inverse_circular(function)?,
            Acosh => {
                let angle = self.inverse_circular(Acos)?;
                angle.turned(if angle.im.sign()? > 0 { -1 } else { 1 })
            }
            Atanh => {
                let (after, before) = (self.plus(1), Self { re: -x, im: -y }.plus(1));
                if after.norm().sign()? == 0 || before.norm().sign()? == 0 {
                    return Err(NumberError::Domain(
                        "`atanh` is undefined at 1 and -1, and `atan` at i and -i",
                    ));
                }
                let re = ((self.re.clone() * 4) / before.norm() + 1).through(Ln) / 4;
                Self { re, im: (after.angle() - before.angle()) / 2 }
            }
            Cosh => self.turned(1).through(Cos)?,
            Sinh => return sideways(Sin),
            Tanh => return sideways(Tan),
            Asinh => return sideways(Asin),
            Atan => return sideways(Atanh),
            Erf | Erfc if y.sign()? == 0 => Self::real(x.through(function)),
            Erf | Erfc => return Err(NumberError::Domain("`erf` and `erfc` need a real number")),
        })
    }
}
