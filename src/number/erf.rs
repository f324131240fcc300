//! The error function and its complement, on [`Real`]s.

use super::Result;
use super::analysis::Analysis;
use super::real::Real;

impl Analysis<'_> {
    /// `e^(-x²) / √π`
    fn bell(self, square: &Real) -> Result<Real> {
        Ok(self.exp(&square.negate())?.divide(&self.pi()?.sqrt(self.bits), self.bits))
    }

    /// The sum of `1, r(1), r(1) r(2), …`, as far as its terms matter.
    fn sum_by_ratio(self, next: impl Fn(&Real, &Real) -> Real) -> Result<Real> {
        let (mut term, mut sum) = (Real::from(1), Real::from(1));
        for odd in (1..).step_by(2) {
            self.budget.spend(0)?;
            term = next(&term, &Real::from(odd));
            if term.is_zero() || term.top() < sum.top() - self.bits as i64 {
                break;
            }
            sum = sum.add(&term, self.bits);
        }
        Ok(sum)
    }

    /// Whether `e^(-x²)` is past the last bit.
    fn is_far_out(self, x: &Real) -> bool {
        x.log2() > 0.5 * (self.bits as f64).log2()
    }

    pub(super) fn erf(self, x: &Real) -> Result<Real> {
        if self.is_far_out(x) {
            return Ok(Real::from(x.sign()));
        }
        let (bits, square) = (self.bits, x.multiply(x, self.bits + 32));
        let two = Real::from(2);
        let sum = self.sum_by_ratio(|term, odd| {
            term.multiply(&square, bits).scale(1).divide(&odd.add(&two, 64), bits)
        })?;
        Ok(sum.multiply(x, bits).multiply(&self.bell(&square)?, bits).scale(1))
    }

    pub(super) fn erfc(self, x: &Real) -> Result<Real> {
        let (bits, square) = (self.bits, x.multiply(x, self.bits + 64));
        if x.sign() < 0 || !self.is_far_out(x) {
            // The subtraction cancels 1.44 x² bits.
            let lost = if x.sign() < 0 { 0.0 } else { 1.5 * square.to_f64().unwrap_or(0.0) };
            return Ok(Real::from(1).subtract(&self.finer(lost as usize).erf(x)?, bits));
        }
        // This series diverges in the end, but not before its terms are negligible.
        let sum = self.sum_by_ratio(|term, odd| {
            term.multiply(odd, bits).divide(&square, bits).scale(-1).negate()
        })?;
        Ok(sum.multiply(&self.bell(&square)?, bits).divide(x, bits))
    }
}
