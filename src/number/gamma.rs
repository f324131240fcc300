//! The gamma function on [`Real`]s, by Stirling's series.

use dashu_int::UBig;

use super::Result;
use super::analysis::Analysis;
use super::real::Real;
use crate::base::Limit;

/// `x` is not zero or a negative integer.
pub(super) fn gamma(analysis: Analysis<'_>, x: &Real) -> Result<Real> {
    if x.top() > 50 {
        return Err(Limit::FloatExponent.into());
    }
    let (bits, one) = (analysis.bits, Real::from(1));
    if x.sign() < 0 {
        // Γ(x) Γ(1 - x) = π / sin(πx). The sine is taken of the distance to the nearest pole.
        let pole = x.subtract(&one.scale(-1), 128).to_fixed(0);
        let sign = if pole.trailing_zeros() == Some(0) { -1 } else { 1 };
        let pi = analysis.pi()?;
        let (sin, _) =
            analysis.sin_cos(&x.subtract(&Real::new(pole, 0), bits).multiply(&pi, bits))?;
        let reflected = gamma(analysis, &one.subtract(x, bits + 64))?;
        return Ok(pi.divide(&sin.multiply(&reflected, bits), bits).times_sign(sign));
    }
    // The series is only accurate for a large argument, so climb by Γ(x + 1) = x Γ(x).
    let (mut x, mut divisor) = (x.clone(), one.clone());
    let large = Real::from(bits as i64 / 2);
    while x.compare(&large).is_lt() {
        analysis.budget.step()?;
        divisor = divisor.multiply(&x, bits);
        x = x.add(&one, bits + 64);
    }
    // The logarithm has up to 56 bits before its point.
    Ok(analysis.exp(&ln_gamma(analysis.finer(64), &x)?)?.divide(&divisor, bits))
}

/// `(x - 1/2) ln x - x + ln(2π)/2 + Σ B(2k) / (2k (2k - 1) x^(2k - 1))`.
fn ln_gamma(analysis: Analysis<'_>, x: &Real) -> Result<Real> {
    let bits = analysis.bits;
    let mut sum =
        x.subtract(&Real::from_f64(0.5), bits).multiply(&analysis.ln(x)?, bits).subtract(x, bits);
    sum = sum.add(&analysis.ln(&analysis.pi()?.scale(1))?.scale(-1), bits);
    let square = x.multiply(x, bits);
    let mut power = x.clone();
    // With x at least half the precision, each term is 8 bits or more below the last, on average.
    for (k, tangent) in (1_usize..).zip(tangent_numbers(bits / 8 + 2)) {
        // |B(2k)| / 2k = T(k) / (4^k (4^k - 1))
        let below = (((UBig::ONE << (2 * k)) - 1_u8) << (2 * k)) * (2 * k - 1);
        let term = Real::new(tangent.into(), 0)
            .divide(&Real::new(below.into(), 0).multiply(&power, bits), bits);
        sum = sum.add(&term.times_sign(if k % 2 == 1 { 1 } else { -1 }), bits);
        power = power.multiply(&square, bits);
    }
    Ok(sum)
}

/// 1, 2, 16, 272, …: the odd derivatives of the tangent at zero.
fn tangent_numbers(count: usize) -> Vec<UBig> {
    let mut numbers = vec![UBig::ONE; count];
    for k in 1..count {
        numbers[k] = &numbers[k - 1] * k;
    }
    for k in 1..count {
        for j in k..count {
            numbers[j] = &numbers[j - 1] * (j - k) + &numbers[j] * (j - k + 2);
        }
    }
    numbers
}
