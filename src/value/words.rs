//! Floats, bools and small fractions, each as one 64-bit integer.
//!
//! If every variant of an enum holds one integer or pointer of the same size, the compiler keeps the
//! enum in two registers. Otherwise it is copied through memory, and the processor waits for that.

use std::rc::Rc;

use super::Value;
use crate::base::Charge;
use crate::number::Number;

/// The bits of an `f64`.
#[derive(Clone, Copy)]
pub(crate) struct Double(u64);

impl Double {
    #[inline(always)]
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u64)]
pub(crate) enum Truth {
    False,
    True,
}

impl Truth {
    #[inline(always)]
    pub fn get(self) -> bool {
        self == Self::True
    }
}

/// A numerator of 40 bits above a denominator of 24.
#[derive(Clone, Copy)]
pub(crate) struct SmallRatio(i64);

impl SmallRatio {
    #[inline(always)]
    pub fn numerator(self) -> i64 {
        self.0 >> 24
    }

    #[inline(always)]
    pub fn denominator(self) -> u32 {
        self.0 as u32 & 0xff_ffff
    }
}

/// A [`Number::Ratio`] that is too long for a word.
pub(crate) struct WideRatio {
    pub denominator: u32,
    pub numerator: i64,
    _charge: Charge,
}

impl Value {
    #[inline(always)]
    pub fn float(x: f64) -> Self {
        Self::Float(Double(x.to_bits()))
    }

    #[inline(always)]
    pub const fn bool(truth: bool) -> Self {
        Self::Bool(if truth { Truth::True } else { Truth::False })
    }

    #[inline]
    fn ratio(denominator: u32, numerator: i64) -> Self {
        let small = SmallRatio(numerator << 24 | i64::from(denominator));
        if (small.denominator(), small.numerator()) == (denominator, numerator) {
            return Self::Ratio(small);
        }
        let _charge = Charge::of::<WideRatio>();
        Self::WideRatio(Rc::new(WideRatio { denominator, numerator, _charge }))
    }
}

impl From<Number> for Value {
    #[inline]
    fn from(number: Number) -> Self {
        match number {
            Number::Int(n) => Self::Int(n),
            Number::Float(x) => Self::float(x),
            Number::Ratio(d, n) => Self::ratio(d, n),
            Number::Big(big) => Self::Big(big),
            Number::Checked(checked) => Self::Checked(checked),
        }
    }
}
