//! The order of numbers, and the hash of exact ones.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::{DOUBLE_DIGITS, Number, bits_for, fits_double};

impl Number {
    /// A fraction is rounded to the float that it meets. Everything else compares exactly.
    pub fn compare(&self, other: &Self) -> Ordering {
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
        match *self {
            Self::Float(_) | Self::Ratio(..) => self.to_f64(),
            Self::Int(n) if fits_double(n) => self.to_f64(),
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
