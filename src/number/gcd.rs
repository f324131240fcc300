//! The greatest common divisor of long integers.
//!
//! dashu's takes quadratic time and cannot be interrupted. Euclid's quotients depend only on the
//! leading bits, so here they are found from those, recursively, and applied to the rest all at once.

use dashu_int::ops::{BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

use super::Result;
use crate::base::Budget;

/// Up to this many bits, dashu's is done in a few hundredths of a second.
pub(super) const SHORT_BITS: usize = 1 << 18;

/// The greatest common divisor; `None` as soon as it is known to have fewer than `least_bits`.
pub(super) fn gcd(a: UBig, b: UBig, least_bits: usize, budget: &Budget) -> Result<Option<UBig>> {
    let mut pair = Pair::new(a, b, false);
    while pair.smaller_bits() > SHORT_BITS.max(least_bits) {
        let target = (pair.larger_bits() / 2).max(least_bits);
        pair.divide(budget)?;
        pair.shrink_to(target, budget)?;
    }
    let [a, b] = pair.rows.map(|row| row.value.unsigned_abs());
    // dashu panics when both are zero.
    Ok(match b.bit_len() {
        0 => Some(a),
        bits if bits < least_bits => None,
        _ => Some(a.gcd(b)),
    })
}

/// A number, and how it is made from the two that the work began with.
struct Row {
    value: IBig,
    weights: [IBig; 2],
}

/// Two numbers, the larger first. Every change can be undone, so their common divisors stay the same.
struct Pair {
    rows: [Row; 2],
}

impl Pair {
    /// Weights that are not wanted are zero, which costs nothing to keep up.
    fn new(a: UBig, b: UBig, wants_weights: bool) -> Self {
        let one = || IBig::from(u8::from(wants_weights));
        let first = Row { value: a.into(), weights: [one(), IBig::ZERO] };
        Self::ordered([first, Row { value: b.into(), weights: [IBig::ZERO, one()] }])
    }

    fn ordered(rows: [Row; 2]) -> Self {
        let mut rows = rows.map(|row| match row.value.sign() {
            Sign::Positive => row,
            Sign::Negative => Row { value: -row.value, weights: row.weights.map(|it| -it) },
        });
        if rows[0].value < rows[1].value {
            rows.swap(0, 1);
        }
        Self { rows }
    }

    fn larger_bits(&self) -> usize {
        self.rows[0].value.bit_len()
    }

    fn smaller_bits(&self) -> usize {
        self.rows[1].value.bit_len()
    }

    /// One of Euclid's steps.
    fn divide(&mut self, budget: &Budget) -> Result<()> {
        budget.step()?;
        let [larger, smaller] = &mut self.rows;
        let (quotient, remainder) = (&larger.value).div_rem(&smaller.value);
        larger.value = remainder;
        for (weight, other) in larger.weights.iter_mut().zip(&smaller.weights) {
            *weight -= &quotient * other;
        }
        self.rows.swap(0, 1);
        Ok(())
    }

    /// Goes on until the smaller has at most `target` bits.
    fn shrink_to(&mut self, target: usize, budget: &Budget) -> Result<()> {
        while self.smaller_bits() > target {
            let length = self.larger_bits();
            // Twice as many leading bits as are to go will settle the quotients.
            let leading = (2 * (length - target)).min(length / 2);
            if leading > 128 {
                let [a, b] =
                    [0, 1].map(|row| (&self.rows[row].value >> (length - leading)).unsigned_abs());
                let mut heads = Self::new(a, b, true);
                heads.shrink_to(leading / 2 + 8, budget)?;
                *self = Self::ordered(heads.rows.map(|head| self.combine(&head.weights)));
            }
            if self.smaller_bits() > target {
                self.divide(budget)?;
            }
        }
        Ok(())
    }

    fn combine(&self, [p, q]: &[IBig; 2]) -> Row {
        let [a, b] = &self.rows;
        let weights = [0, 1].map(|index| p * &a.weights[index] + q * &b.weights[index]);
        Row { value: p * &a.value + q * &b.value, weights }
    }
}
