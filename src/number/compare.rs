//! The order of numbers, and the hash of exact ones.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::{Context, DOUBLE_DIGITS, Kind, Number, Result, bits_for, checked, fits_double};

impl Number {
    /// The order of the true values or, if one number is a plain float, of the stored ones.
    #[inline]
    pub fn compare(&self, other: &Self, context: &Context) -> Result<Ordering> {
        let order = match (self.kind(), other.kind()) {
            (Kind::Traced(it), _) | (_, Kind::Traced(it)) => Some(it.compare(self, other)?),
            (Kind::Exact, Kind::Exact) | (Kind::Plain, _) | (_, Kind::Plain) => None,
            (Kind::Checked(_), _) | (_, Kind::Checked(_)) => {
                checked::compare(self, other, context)?
            }
        };
        Ok(order.unwrap_or_else(|| self.compare_stored(other)))
    }

    /// -1, 0 or 1.
    pub fn sign(&self, context: &Context) -> Result<i64> {
        match self.kind() {
            Kind::Checked(_) | Kind::Traced(_) => Ok(self.compare(&Self::Int(0), context)? as i64),
            _ => Ok(self.stored_sign()),
        }
    }

    /// A fraction is rounded to the float that it meets. Everything else compares exactly.
    pub fn compare_stored(&self, other: &Self) -> Ordering {
        if let (Some((a, a_below)), Some((b, b_below))) = (self.small(), other.small()) {
            return (i128::from(a) * i128::from(b_below))
                .cmp(&(i128::from(b) * i128::from(a_below)));
        }
        if let (Some(a), Some(b)) = (self.comparable_double(), other.comparable_double()) {
            return a.total_cmp(&b);
        }
        if let (Ok(a), Ok(b)) = (self.integer(), other.integer()) {
            return a.cmp(&b);
        }
        if let (Some(a), Some(b)) = (self.fraction(), other.fraction()) {
            return a.cmp(&b);
        }
        let bits = bits_for(self.float_digits().or(other.float_digits()).unwrap_or(DOUBLE_DIGITS));
        self.real(bits).compare(&other.real(bits))
    }

    fn comparable_double(&self) -> Option<f64> {
        match *self.stored() {
            Self::Float(_) | Self::Ratio(..) => self.stored_f64(),
            Self::Int(n) if fits_double(n) => self.stored_f64(),
            _ => None,
        }
    }

    /// Hashes an exact number. Each has one representation, so equal numbers hash alike.
    pub fn hash_exact(&self, hasher: &mut impl Hasher) {
        if let Some(parts) = self.small() {
            parts.hash(hasher);
        } else if let Some(fraction) = self.fraction() {
            (fraction.numerator(), fraction.denominator()).hash(hasher);
        }
    }
}
