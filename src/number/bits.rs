//! Integers as two's complement bit strings of unlimited width.

use dashu_int::ops::{BitTest, UnsignedAbs};

use super::{Number, NumberError, Result, check_size};
use crate::base::Binary;

impl Number {
    pub(super) fn bitwise(&self, operator: Binary, other: &Self) -> Result {
        let (a, b) = (self.integer()?, other.integer()?);
        let (a, b) = (&*a, &*b);
        let distance = || match other.is_negative() {
            true => Err(NumberError::Domain("cannot shift by a negative number of bits")),
            false => Ok(usize::try_from(b).unwrap_or(usize::MAX)),
        };
        Ok(Self::from(match operator {
            Binary::BitAnd => a & b,
            Binary::BitOr => a | b,
            Binary::BitXor => a ^ b,
            Binary::ShiftLeft if a.is_zero() => distance().map(|_| a.clone())?,
            Binary::ShiftLeft => {
                check_size(a.bit_len() as f64 - 1.0 + distance()? as f64)?;
                a << distance()?
            }
            _ => a >> distance()?.min(a.bit_len() + 1),
        }))
    }

    /// The ones in the magnitude.
    pub fn bit_count(&self) -> Result<usize> {
        Ok((&*self.integer()?).unsigned_abs().count_ones())
    }

    /// The bits in the magnitude.
    pub fn bit_length(&self) -> Result<usize> {
        Ok((&*self.integer()?).unsigned_abs().bit_len())
    }
}
