//! `+ - * / // %`. Each tries machine words first, then doubles, then big numbers.

use std::f64::consts::LOG2_10;

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, Sign};
use dashu_ratio::RBig;

use super::checked::{Operation, UNUSED};
use super::gcd::{SHORT_BITS, gcd};
use super::real::Real;
use super::{
    Big, Context, DOUBLE_DIGITS, Kind, Number, NumberError, Result, Rounding, bits_for, check_size,
};
use crate::base::limits::LONG_WORK_BITS;
use crate::base::{Binary, Unary};

/// A fraction in machine words: a numerator and a positive denominator, in lowest terms.
type Small = (i64, u32);

impl Number {
    /// Applies an arithmetic or bitwise operator.
    #[inline]
    pub fn apply(&self, operator: Binary, other: &Self, context: &Context) -> Result {
        match operator {
            Binary::Add => self.add(other, context),
            Binary::Subtract => self.subtract(other, context),
            Binary::Multiply => self.multiply(other, context),
            Binary::Divide => self.divide(other, context),
            Binary::FloorDivide => Ok(self.floor_divide(other, context)?.0),
            Binary::Modulo => Ok(self.floor_divide(other, context)?.1),
            Binary::Power => self.power(other, context),
            _ => self.bitwise(operator, other),
        }
    }

    pub fn apply_unary(&self, operator: Unary, context: &Context) -> Result {
        match operator {
            Unary::Negate => self.negate(context),
            Unary::Plus => Ok(self.clone()),
            Unary::BitNot => Ok((!&*self.integer()?).into()),
            Unary::SquareRoot => self.sqrt(context),
            Unary::Factorial => self.factorial(context),
            Unary::Degrees => self.radians(context),
            Unary::Percent => self.divide(&Self::Int(100), context),
            Unary::Not => Err(NumberError::Domain("`not` needs `true` or `false`")),
        }
    }

    pub fn negate(&self, context: &Context) -> Result {
        Operation::Negate.apply(self, &UNUSED, context)
    }

    pub fn abs(&self, context: &Context) -> Result {
        Operation::Abs.apply(self, &UNUSED, context)
    }

    pub fn negate_stored(&self) -> Self {
        match self {
            Self::Int(n) => n.checked_neg().map_or_else(|| (-i128::from(*n)).into(), Self::Int),
            Self::Ratio(d, n) if *n != i64::MIN => Self::Ratio(*d, -n),
            Self::Float(x) => Self::Float(-x),
            Self::Checked(checked) => checked.stored.negate_stored(),
            Self::Ratio(..) | Self::Big(_) => match self.big() {
                Some(Big::Float { value, digits }) => {
                    Big::Float { value: value.negate(), digits: *digits }.share()
                }
                Some(Big::Traced(_)) => Self::Int(-self.stored_sign()),
                _ => (-self.exact_fraction().into_owned()).into(),
            },
        }
    }

    pub fn abs_stored(&self) -> Self {
        if self.stored_sign() < 0 { self.negate_stored() } else { self.stored().clone() }
    }

    pub fn add(&self, other: &Self, context: &Context) -> Result {
        self.in_words(other, context, add_small)
            .map_or_else(|| Operation::Add.apply(self, other, context), Ok)
    }

    pub fn subtract(&self, other: &Self, context: &Context) -> Result {
        let difference =
            self.in_words(other, context, |a, (n, d)| add_small(a, (n.checked_neg()?, d)));
        difference.map_or_else(|| Operation::Subtract.apply(self, other, context), Ok)
    }

    pub fn multiply(&self, other: &Self, context: &Context) -> Result {
        self.in_words(other, context, multiply_small)
            .map_or_else(|| Operation::Multiply.apply(self, other, context), Ok)
    }

    pub fn divide(&self, other: &Self, context: &Context) -> Result {
        let quotient = self.in_words(other, context, |a, (n, d)| {
            let below = u32::try_from(n.unsigned_abs()).ok().filter(|&below| below > 0)?;
            multiply_small(a, (i64::from(d) * n.signum(), below))
        });
        quotient.map_or_else(|| Operation::Divide.apply(self, other, context), Ok)
    }

    #[inline]
    pub(super) fn small(&self) -> Option<Small> {
        match *self {
            Self::Int(n) => Some((n, 1)),
            Self::Ratio(d, n) => Some((n, d)),
            _ => None,
        }
    }

    /// The result, if it and both operands fit in machine words.
    #[inline]
    fn in_words(
        &self,
        other: &Self,
        context: &Context,
        operation: impl Fn(Small, Small) -> Option<Small>,
    ) -> Option<Self> {
        match operation(self.small()?, other.small()?)? {
            (n, 1) => Some(Self::Int(n)),
            // A `u32` has up to ten digits, so a lower limit needs the careful path.
            (n, d) => (context.exact_limit.get() >= 10).then_some(Self::Ratio(d, n)),
        }
    }

    /// `+ - * /` for exact numbers and plain floats.
    pub(super) fn combine(&self, operator: Binary, other: &Self, context: &Context) -> Result {
        if operator == Binary::Divide && other.is_zero() {
            return Err(NumberError::DivisionByZero);
        }
        if !self.is_exact() || !other.is_exact() {
            return self.combine_floats(operator, other, context.digits_for(&[self, other]));
        }
        if let (Ok(a), Ok(b), false) = (self.integer(), other.integer(), operator == Binary::Divide)
        {
            let result = match operator {
                Binary::Add => &*a + &*b,
                Binary::Subtract => &*a - &*b,
                _ => {
                    check_size((a.bit_len() + b.bit_len()) as f64 - 2.0)?;
                    interruptibly(&a, &b, |a, b| a * b, context)?
                }
            };
            check_size(result.bit_len() as f64 - 1.0)?;
            return Ok(result.into());
        }
        let (a, b) = (self.exact_fraction(), other.exact_fraction());
        context.settle(match operator {
            Binary::Add => &*a + &*b,
            Binary::Subtract => &*a - &*b,
            Binary::Multiply => {
                let size = |x: &RBig| {
                    x.numerator().bit_len() as f64 - x.denominator().bit_len() as f64 - 1.0
                };
                check_size(size(&a) + size(&b)).map(|()| &*a * &*b)?
            }
            _ if b.numerator().bit_len() > SHORT_BITS => return divide_by_long(&a, &b, context),
            _ => divide_fractions(&a, &b),
        })
    }

    fn combine_floats(&self, operator: Binary, other: &Self, digits: u32) -> Result {
        if digits == DOUBLE_DIGITS
            && let (Some(a), Some(b)) = (self.stored_f64(), other.stored_f64())
        {
            let (result, is_exact_if_small) = match operator {
                Binary::Add => (a + b, (a + b).is_finite()),
                Binary::Subtract => (a - b, (a - b).is_finite()),
                Binary::Multiply => (a * b, a == 0.0 || b == 0.0),
                _ => (a / b, a == 0.0),
            };
            if result.is_normal() || is_exact_if_small {
                return Ok(Self::Float(result));
            }
        }
        let bits = bits_for(digits);
        let (a, b) = (self.real(bits).round(bits), other.real(bits).round(bits));
        let result = match operator {
            Binary::Add => a.add(&b, bits),
            Binary::Subtract => a.subtract(&b, bits),
            Binary::Multiply => a.multiply(&b, bits),
            _ => a.divide(&b, bits),
        };
        Self::from_real(&result, digits)
    }

    /// `self // other` and `self % other`.
    pub fn floor_divide(&self, other: &Self, context: &Context) -> Result<(Self, Self)> {
        match (self.kind(), other.kind()) {
            (Kind::Exact, Kind::Exact) => self.floor_divide_stored(other, context),
            (Kind::Traced(_), _) | (_, Kind::Traced(_)) => {
                let quotient = self.divide(other, context)?.round(Rounding::Floor, 0, context)?;
                Ok((quotient.clone(), self.subtract(&quotient.multiply(other, context)?, context)?))
            }
            (Kind::Checked(_), Kind::Exact | Kind::Checked(_))
            | (Kind::Exact, Kind::Checked(_))
                if !context.checks.is_stopped() =>
            {
                self.floor_divide_checked(other, context)
            }
            _ => self.stored().floor_divide_stored(other.stored(), context),
        }
    }

    fn floor_divide_checked(&self, other: &Self, context: &Context) -> Result<(Self, Self)> {
        let stored = self.stored().floor_divide_stored(other.stored(), context);
        let quotient = self.divide(other, context)?.round(Rounding::Floor, 0, context)?;
        let rest = self.subtract(&quotient.multiply(other, context)?, context)?;
        match stored {
            _ if context.checks.is_stopped() => stored,
            Ok((_, stored)) => Ok((quotient, rest.storing(stored, context)?)),
            Err(_) => Ok((quotient, rest.with_true_digits(context)?)),
        }
    }

    fn floor_divide_stored(&self, other: &Self, context: &Context) -> Result<(Self, Self)> {
        if other.is_zero() {
            return Err(NumberError::DivisionByZero);
        }
        if let (Self::Int(a), Self::Int(b)) = (self, other)
            && let (Some(quotient), Some(remainder)) = (a.checked_div(*b), a.checked_rem(*b))
        {
            let wrong_sign = remainder != 0 && (remainder < 0) != (*b < 0);
            return Ok(if wrong_sign {
                (Self::Int(quotient - 1), Self::Int(remainder + b))
            } else {
                (Self::Int(quotient), Self::Int(remainder))
            });
        }
        if let (Ok(a), Ok(b)) = (self.integer(), other.integer()) {
            let (quotient, remainder) = interruptibly(&a, &b, floor_divide_integers, context)?;
            return Ok((quotient.into(), remainder.into()));
        }
        let (Some(a), Some(b)) = (self.fraction(), other.fraction()) else {
            return self.floor_divide_floats(other, context);
        };
        let (quotient, remainder) = floor_divide_integers(
            &(a.numerator() * b.denominator()),
            &(b.numerator() * a.denominator()),
        );
        let rest = RBig::from_parts(remainder, a.denominator() * b.denominator());
        Ok(match context.settle(rest.clone())? {
            exact if exact.is_exact() => (quotient.into(), exact),
            float => (quotient.into(), Self::from(rest).storing(float, context)?),
        })
    }

    fn floor_divide_floats(&self, other: &Self, context: &Context) -> Result<(Self, Self)> {
        // Refuses a quotient with more digits than the floats hold.
        let rough = self.divide(other, context)?;
        rough.round(Rounding::Floor, 0, context)?;
        let digits = context.digits_for(&[self, other]);
        if let (DOUBLE_DIGITS, Some(a), Some(b)) = (digits, self.stored_f64(), other.stored_f64()) {
            let rest = a % b;
            let quotient = ((a - rest) / b).round() as i64;
            let wrong_sign = rest != 0.0 && (rest < 0.0) != (b < 0.0);
            return Ok((
                Self::Int(quotient - i64::from(wrong_sign)),
                Self::Float(if wrong_sign { rest + b } else { rest }),
            ));
        }
        let bits = bits_for(digits);
        let (a, b) = (self.real(bits).round(bits), other.real(bits).round(bits));
        let mut quotient = a.divide(&b, 3 * bits).to_fixed(0);
        let mut rest = a.subtract(&b.multiply(&Real::new(quotient.clone(), 0), 3 * bits), bits);
        if rest.sign() * b.sign() < 0 {
            (quotient, rest) = (quotient - 1_u8, rest.add(&b, bits));
        }
        Ok((quotient.into(), Self::from_real(&rest, digits)?))
    }
}

/// Multiplies or divides. Two long operands take seconds, and Ctrl-C must not wait for that.
fn interruptibly<T: Send + 'static>(
    a: &IBig,
    b: &IBig,
    operation: fn(&IBig, &IBig) -> T,
    context: &Context,
) -> Result<T> {
    let bits = a.bit_len() + b.bit_len();
    if bits < LONG_WORK_BITS || a.bit_len().min(b.bit_len()) < 1 << 16 {
        return Ok(operation(a, b));
    }
    Ok(context.budget.await_work(bits, || {
        let (a, b) = (a.clone(), b.clone());
        move || operation(&a, &b)
    })?)
}

/// dashu's division truncates; ours floors.
fn floor_divide_integers(a: &IBig, b: &IBig) -> (IBig, IBig) {
    let (quotient, remainder) = a.div_rem(b);
    let wrong_sign = !remainder.is_zero()
        && (remainder.sign() == Sign::Negative) != (b.sign() == Sign::Negative);
    if wrong_sign { (quotient - 1_u8, remainder + b) } else { (quotient, remainder) }
}

fn divide_fractions(a: &RBig, b: &RBig) -> RBig {
    // A division that comes out even is far quicker than the greatest common divisor.
    if a.is_int() && b.is_int() {
        let (quotient, remainder) = a.numerator().div_rem(b.numerator());
        return RBig::from(quotient) + RBig::from_parts_signed(remainder, b.numerator().clone());
    }
    a / b
}

/// Unless nearly all of a long divisor cancels, the quotient is a float, and that shows early.
fn divide_by_long(a: &RBig, b: &RBig, context: &Context) -> Result {
    let above = a.numerator() * b.denominator() * b.numerator().sign();
    let below = b.numerator().unsigned_abs() * a.denominator();
    let longest = (f64::from(context.exact_limit.get()) * LOG2_10) as usize + 4;
    let least_bits = below.bit_len().saturating_sub(longest);
    match gcd((&above).unsigned_abs(), below.clone(), least_bits, &context.budget)? {
        Some(common) => context.settle(RBig::from_parts(above / &common, below / common)),
        None => {
            let digits = context.digits_for(&[]);
            let quotient =
                Real::new(above, 0).divide(&Real::new(below.into(), 0), bits_for(digits));
            Number::from_real(&quotient, digits)
        }
    }
}

/// The greatest common divisor of any numerator and a denominator, by Stein's method.
#[inline]
pub(super) fn common_factor(numerator: i64, denominator: u32) -> u32 {
    if denominator == 1 {
        return 1;
    }
    let (mut a, mut b) = ((numerator.unsigned_abs() % u64::from(denominator)) as u32, denominator);
    if a == 0 {
        return b;
    }
    let twos = (a | b).trailing_zeros();
    b >>= b.trailing_zeros();
    while a != 0 {
        a >>= a.trailing_zeros();
        (a, b) = (a.abs_diff(b), a.min(b));
    }
    b << twos
}

#[inline]
fn add_small((a, a_below): Small, (b, b_below): Small) -> Option<Small> {
    // Adding a whole number leaves nothing to cancel.
    if a_below == 1 || b_below == 1 {
        let sum = a.checked_mul(b_below.into())?.checked_add(b.checked_mul(a_below.into())?)?;
        return Some((sum, a_below * b_below));
    }
    let shared = common_factor(a_below.into(), b_below);
    let a_only = a_below / shared;
    let b_only = b_below / shared;
    let sum = a.checked_mul(b_only.into())?.checked_add(b.checked_mul(a_only.into())?)?;
    // Only a factor that the denominators share can cancel.
    let common = common_factor(sum, shared);
    Some((sum / i64::from(common), a_only.checked_mul(b_below / common)?))
}

#[inline]
fn multiply_small((a, a_below): Small, (b, b_below): Small) -> Option<Small> {
    let first = common_factor(a, b_below);
    let second = common_factor(b, a_below);
    Some((
        (a / i64::from(first)).checked_mul(b / i64::from(second))?,
        (a_below / second).checked_mul(b_below / first)?,
    ))
}
