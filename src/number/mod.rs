//! Numbers: exact integers and fractions, and floats of any precision.
//!
//! Start with [`Number`], then `arithmetic`. The functions of analysis are in three layers:
//! `functions` and `power` decide between an exact answer, the hardware and `analysis`, which
//! works on the binary floats of `real` and sums its series in `series`. All of that gives plain
//! floats; `checked` wraps it, so that what is shown of them is right.
//!
//! `checked` and the operations form a circle: an operation records a recipe, which is worked out again
//! by that operation.
//!
//! # Invariants
//!
//! - A number has one representation: the smallest that holds it. A whole fraction is an integer.
//! - A float is finite. One that is too large or too small for a double is a [`Big::Float`].
//! - A method that takes no [`Context`] cannot refine a checked float. It either has `stored` in its
//!   name, or is never given one.
//! - dashu checks nothing, so divisors and result sizes are checked before it is called.

mod analysis;
mod arithmetic;
mod bits;
mod calculus;
mod checked;
mod combinatorics;
mod compare;
mod decimal;
mod erf;
mod error;
mod format;
mod formula;
mod functions;
mod gamma;
mod gcd;
mod integers;
mod parse;
mod power;
mod primes;
mod real;
mod rounding;
mod series;
mod style;

use std::borrow::Cow;
use std::cell::Cell;
use std::f64::consts::LOG2_10;
use std::rc::Rc;

use dashu_int::ops::{BitTest, EstimatedLog2};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::base::{Budget, Limit, limits, memory};
pub(crate) use calculus::{End, Problem, Traced, Verdict, spend as spend_on_proof};
pub use checked::Checking;
pub(crate) use checked::{Checked, Checks, Doubt, Interval, Note, Notes};
pub(crate) use error::NumberError;
pub(crate) use format::Format;
pub(crate) use formula::Formula;
pub(crate) use functions::{Constant, Elementary};
pub(crate) use parse::parse_short_decimal;
pub(crate) use primes::primes_up_to;
use real::Real;
pub(crate) use rounding::Rounding;
pub(crate) use style::Style;

/// Any number. The common ones are held inline, so making them allocates nothing.
#[derive(Clone, Debug)]
pub(crate) enum Number {
    Int(i64),
    /// A denominator above 1 and a numerator, in lowest terms. The order keeps it to 16 bytes.
    Ratio(u32, i64),
    Float(f64),
    Big(Rc<Big>),
    Checked(Rc<Checked>),
}

/// How far a number can be trusted.
#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    Exact,
    /// A float that knows how it was made, and so can find more of its digits.
    Checked(&'a Rc<Checked>),
    /// A float that is only its bits.
    Plain,
    /// The argument of a function that `calculus` is tracing, or something made from it.
    Traced(&'a Traced),
}

const _: () = assert!(size_of::<Number>() == 16);

#[derive(Debug)]
pub(crate) enum Big {
    Int(IBig),
    Fraction(RBig),
    Float { value: Real, digits: u32 },
    Traced(Traced),
}

impl Big {
    /// The one way to make a number of it, so that its memory is counted.
    fn share(self) -> Number {
        memory::add(self.bytes());
        Number::Big(Rc::new(self))
    }

    fn bytes(&self) -> usize {
        let bits = match self {
            Self::Int(n) => 64 * n.as_sign_words().1.len(),
            Self::Fraction(x) => {
                64 * (x.numerator().as_sign_words().1.len() + x.denominator().as_words().len())
            }
            Self::Float { value, .. } => value.length(),
            Self::Traced(_) => 0,
        };
        memory::boxed::<Self>() + bits / 8
    }
}

impl Drop for Big {
    fn drop(&mut self) {
        memory::remove(self.bytes());
    }
}

/// The decimal digits that a double holds, and the default precision.
pub(crate) const DOUBLE_DIGITS: u32 = 15;

/// The bits that a float of so many digits works with.
fn bits_for(digits: u32) -> usize {
    if digits <= DOUBLE_DIGITS { 53 } else { (f64::from(digits + 20) * LOG2_10) as usize + 2 }
}

pub(crate) type Result<T = Number> = std::result::Result<T, NumberError>;

/// The settings that arithmetic follows, and the budget that can stop it.
#[derive(Debug)]
pub(crate) struct Context {
    /// `None` until the user sets one.
    pub chosen_precision: Cell<Option<u32>>,
    /// The most digits that a result's denominator may have.
    pub exact_limit: Cell<u32>,
    pub budget: Budget,
    pub checks: Checks,
}

impl Default for Context {
    fn default() -> Self {
        Self {
            chosen_precision: Cell::new(None),
            exact_limit: Cell::new(1_000),
            budget: Budget::default(),
            checks: Checks::default(),
        }
    }
}

impl Context {
    /// The significant digits that are shown.
    pub fn precision(&self) -> u32 {
        self.chosen_precision.get().unwrap_or(DOUBLE_DIGITS)
    }

    fn bits_shown(&self) -> usize {
        (f64::from(self.digits_for(&[])) * LOG2_10) as usize
    }

    pub fn set_precision(&self, digits: usize) -> Result<()> {
        if digits == 0 {
            return Err(NumberError::Domain("the precision must be at least 1 digit"));
        }
        Limit::Precision.check(digits, limits::PRECISION as usize)?;
        self.chosen_precision.set(Some(digits as u32));
        Ok(())
    }

    /// The same settings, with nothing to stop the work, and notes of its own.
    pub fn unlimited(&self) -> Self {
        Self {
            chosen_precision: self.chosen_precision.clone(),
            exact_limit: self.exact_limit.clone(),
            ..Self::default()
        }
    }

    /// The digits of a float made from these operands: the fewest that one of them holds.
    fn digits_for(&self, operands: &[&Number]) -> u32 {
        let floats = operands.iter().filter(|operand| !operand.is_traced());
        let held = floats.filter_map(|operand| operand.float_digits()).min();
        held.unwrap_or(self.precision().max(DOUBLE_DIGITS))
    }

    /// Makes a result of a fraction, or of a float if the denominator has grown too long.
    fn settle(&self, fraction: RBig) -> Result {
        check_size(fraction.numerator().bit_len() as f64 - 1.0)?;
        let limit = self.exact_limit.get() as usize;
        let bits = fraction.denominator().bit_len() as f64;
        let bound = limit as f64 * LOG2_10;
        let too_long =
            bits > bound && (bits > bound + 1.0 || *fraction.denominator() >= power_of_ten(limit));
        let exact = Number::from(fraction);
        if too_long { exact.to_float(self) } else { Ok(exact) }
    }
}

/// Refuses an integer whose base-2 logarithm would be `bits`, if it is too long or will not fit.
fn check_size(bits: f64) -> Result<()> {
    if bits >= limits::INTEGER_BITS {
        Err(Limit::Integer.into())
    } else {
        Ok(memory::claim(bits as usize / 8)?)
    }
}

fn power_of_ten(exponent: usize) -> UBig {
    UBig::from(10_u8).pow(exponent)
}

/// The base-2 logarithm of a positive integer, to a double's accuracy.
fn log2(integer: &UBig) -> f64 {
    let shift = integer.bit_len().saturating_sub(64);
    (integer >> shift).to_f64().value().log2() + shift as f64
}

impl Number {
    const HALF: Self = Self::Ratio(2, 1);

    pub fn type_name(&self) -> &'static str {
        match self {
            _ if self.is_integer() => "int",
            _ if self.is_exact() => "fraction",
            _ => "float",
        }
    }

    #[inline]
    fn big(&self) -> Option<&Big> {
        if let Self::Big(big) = self { Some(big) } else { None }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Int(_)) || matches!(self.big(), Some(Big::Int(_)))
    }

    #[inline]
    pub fn kind(&self) -> Kind<'_> {
        match self {
            Self::Int(_) | Self::Ratio(..) => Kind::Exact,
            Self::Float(_) => Kind::Plain,
            Self::Big(big) => match **big {
                Big::Int(_) | Big::Fraction(_) => Kind::Exact,
                Big::Float { .. } => Kind::Plain,
                Big::Traced(ref traced) => Kind::Traced(traced),
            },
            Self::Checked(checked) => Kind::Checked(checked),
        }
    }

    pub fn is_exact(&self) -> bool {
        matches!(self.kind(), Kind::Exact)
    }

    pub fn is_plain(&self) -> bool {
        matches!(self.kind(), Kind::Plain)
    }

    #[inline]
    pub fn is_traced(&self) -> bool {
        matches!(self.big(), Some(Big::Traced(_)))
    }

    /// If the number is being traced, that cannot go on: something has looked at how it is held.
    pub fn spoil_trace(&self) {
        if let Some(Big::Traced(traced)) = self.big() {
            traced.spoil();
        }
    }

    /// The plain float that a checked one holds; any other number itself.
    #[inline]
    pub fn stored(&self) -> &Self {
        if let Self::Checked(checked) = self { &checked.stored } else { self }
    }

    pub fn is_zero(&self) -> bool {
        debug_assert!(!matches!(self, Self::Checked(_)), "a checked float needs `sign`");
        self.stored_sign() == 0
    }

    pub fn is_negative(&self) -> bool {
        debug_assert!(!matches!(self, Self::Checked(_)), "a checked float needs `sign`");
        self.stored_sign() < 0
    }

    /// -1, 0 or 1.
    pub fn stored_sign(&self) -> i64 {
        match self {
            Self::Int(n) | Self::Ratio(_, n) => n.signum(),
            Self::Float(x) => i64::from(*x > 0.0) - i64::from(*x < 0.0),
            Self::Big(big) => match &**big {
                Big::Int(n) => n.cmp(&IBig::ZERO) as i64,
                Big::Fraction(x) => x.numerator().cmp(&IBig::ZERO) as i64,
                Big::Float { value, .. } => value.sign(),
                Big::Traced(_) => self.real(0).sign(),
            },
            Self::Checked(checked) => checked.stored.stored_sign(),
        }
    }

    /// The decimal digits that a float was made with; `None` for an exact number.
    pub fn float_digits(&self) -> Option<u32> {
        match (self.stored(), self.stored().big()) {
            (Self::Float(_), _) | (_, Some(Big::Traced(_))) => Some(DOUBLE_DIGITS),
            (_, Some(Big::Float { digits, .. })) => Some(*digits),
            _ => None,
        }
    }

    fn integer(&self) -> Result<Cow<'_, IBig>> {
        match (self, self.big()) {
            (Self::Int(n), _) => Ok(Cow::Owned(IBig::from(*n))),
            (_, Some(Big::Int(n))) => Ok(Cow::Borrowed(n)),
            _ => Err(NumberError::NotInteger { found: self.type_name() }),
        }
    }

    /// An exact number as a fraction; `None` for a float.
    fn fraction(&self) -> Option<Cow<'_, RBig>> {
        Some(Cow::Owned(match (self, self.big()) {
            (Self::Ratio(d, n), _) => RBig::from_parts(IBig::from(*n), UBig::from(*d)),
            (_, Some(Big::Fraction(x))) => return Some(Cow::Borrowed(x)),
            _ => RBig::from(self.integer().ok()?.into_owned()),
        }))
    }

    fn exact_fraction(&self) -> Cow<'_, RBig> {
        self.fraction().expect("the number is exact")
    }

    /// The numerator and denominator of an exact number.
    pub fn parts(&self) -> Option<(Self, Self)> {
        let (numerator, denominator) = self.fraction()?.into_owned().into_parts();
        Some((numerator.into(), denominator.into()))
    }

    /// The stored value as a binary float: exactly, unless it is a fraction, which is rounded to `bits`.
    fn real(&self, bits: usize) -> Cow<'_, Real> {
        Cow::Owned(match self {
            Self::Int(n) => Real::from(*n),
            Self::Float(x) => Real::from_f64(*x),
            Self::Ratio(d, n) => Real::from(*n).divide(&Real::from(i64::from(*d)), bits),
            Self::Big(big) => match &**big {
                Big::Int(n) => Real::new(n.clone(), 0),
                Big::Fraction(x) => Real::new(x.numerator().clone(), 0)
                    .divide(&Real::new(x.denominator().clone().into(), 0), bits),
                Big::Float { value, .. } => return Cow::Borrowed(value),
                // Every use of a number's digits comes through here.
                Big::Traced(traced) => {
                    traced.spoil();
                    Real::from(1)
                }
            },
            Self::Checked(checked) => return checked.stored.real(bits),
        })
    }

    /// The nearest double, if the number is within a double's range.
    pub fn to_f64(&self, context: &Context) -> Result<Option<f64>> {
        Ok(match self {
            Self::Checked(checked) if let Some(real) = checked.nearest(53, context)? => {
                real.to_f64()
            }
            _ => self.stored_f64(),
        })
    }

    #[inline]
    pub fn stored_f64(&self) -> Option<f64> {
        match *self.stored() {
            Self::Int(n) => Some(n as f64),
            // Adding zero turns a negative zero into a plain one.
            Self::Float(x) => Some(x + 0.0),
            Self::Ratio(d, n) if fits_double(n) => Some(n as f64 / f64::from(d)),
            _ => self.real(53).round(53).to_f64(),
        }
    }

    /// A plain float of the current precision; one that is a float already keeps its own.
    pub fn to_float(&self, context: &Context) -> Result {
        if let Some(Big::Traced(traced)) = self.big() {
            traced.make_plain();
            return Ok(self.clone());
        }
        let digits = context.digits_for(&[self]);
        match self.stored_f64() {
            Some(double) if digits == DOUBLE_DIGITS => Ok(Self::Float(double)),
            _ => Self::from_real(&self.real(bits_for(digits)), digits),
        }
    }

    /// A plain float as the fraction that it is, unless that is too long; any other number itself.
    fn unrounded(&self) -> Option<Self> {
        match self.is_plain() {
            true => Some(self.real(0))
                .filter(|it| it.top().abs() < 1 << 16)
                .map(|it| it.to_fraction().into()),
            false => Some(self.clone()),
        }
    }

    fn from_real(value: &Real, digits: u32) -> Result {
        let value = value.round(bits_for(digits));
        if value.top().abs() > limits::FLOAT_EXPONENT {
            return Err(Limit::FloatExponent.into());
        }
        let double = if digits == DOUBLE_DIGITS { value.to_f64() } else { None };
        Ok(double.map_or_else(|| Big::Float { value, digits }.share(), Self::Float))
    }

    /// Roughly how many decimal digits an exact number takes to write.
    pub fn size_in_digits(&self) -> usize {
        let bits = self
            .fraction()
            .map_or(0.0, |x| x.numerator().log2_est().max(0.0) + x.denominator().log2_est());
        (f64::from(bits) / LOG2_10) as usize + 1
    }
}

/// Whether an integer converts to a double without rounding.
#[inline]
pub(crate) fn fits_double(n: i64) -> bool {
    n.unsigned_abs() <= 1 << 53
}

impl From<IBig> for Number {
    fn from(n: IBig) -> Self {
        i64::try_from(&n).map_or_else(|_| Big::Int(n).share(), Self::Int)
    }
}

impl From<UBig> for Number {
    fn from(n: UBig) -> Self {
        IBig::from(n).into()
    }
}

impl From<i128> for Number {
    fn from(n: i128) -> Self {
        IBig::from(n).into()
    }
}

impl From<RBig> for Number {
    fn from(x: RBig) -> Self {
        if x.is_int() {
            return x.into_parts().0.into();
        }
        match (u32::try_from(x.denominator()), i64::try_from(x.numerator())) {
            (Ok(d), Ok(n)) => Self::Ratio(d, n),
            _ => Big::Fraction(x).share(),
        }
    }
}
