//! Factorials, permutations and combinations, by product trees.

use std::f64::consts::{LOG2_E, TAU};

use dashu_int::UBig;

use super::{Context, Number, NumberError, Result, check_size, log2, primes_up_to};
use crate::base::{Budget, Limit};

impl Number {
    pub fn factorial(&self, context: &Context) -> Result {
        if self.is_exact() && !self.is_integer() {
            return Err(NumberError::Domain(
                "a factorial needs an integer; for a fraction, write `gamma(x + 1)`",
            ));
        }
        let n = self.natural("a negative number has no factorial")?;
        let n = u64::try_from(n).map_err(|_| Limit::Integer)?;
        if n <= 20 {
            return Ok(Self::Int((1..=n as i64).product()));
        }
        check_size(log2_factorial(n as f64))?;
        from_prime_powers(n, |prime| times_in_factorial(prime, n), &context.budget).map(Self::from)
    }

    /// The ordered ways to pick `count` things from this many.
    pub fn permutations(&self, count: &Self, context: &Context) -> Result {
        let (n, k) = (self.natural(NEGATIVE_COUNT)?, count.natural(NEGATIVE_COUNT)?);
        if k > n {
            return Ok(Self::Int(0));
        }
        let k = u64::try_from(k).map_err(|_| Limit::Integer)?;
        check_size(log2_falling(&n, k))?;
        product(0, k, &|index| &n - index, &context.budget).map(Self::from)
    }

    /// The unordered ways to pick `count` things from this many.
    pub fn combinations(&self, count: &Self, context: &Context) -> Result {
        let (n, k) = (self.natural(NEGATIVE_COUNT)?, count.natural(NEGATIVE_COUNT)?);
        if k > n {
            return Ok(Self::Int(0));
        }
        let k = u64::try_from((&n - &k).min(k)).map_err(|_| Limit::Integer)?;
        check_size(log2_falling(&n, k) - log2_factorial(k as f64))?;
        let budget = &context.budget;
        match u64::try_from(&n) {
            // For a large share of n, the quotient's two sides would be far longer than the answer.
            Ok(n) if k > 100 && k > n / 16 => {
                let times = |prime| {
                    times_in_factorial(prime, n)
                        - times_in_factorial(prime, k)
                        - times_in_factorial(prime, n - k)
                };
                from_prime_powers(n, times, budget).map(Self::from)
            }
            _ => Ok((product(0, k, &|index| &n - index, budget)?
                / product(0, k, &|index| UBig::from(index + 1), budget)?)
            .into()),
        }
    }

    /// An integer that is not negative.
    pub(super) fn natural(&self, complaint: &'static str) -> Result<UBig> {
        UBig::try_from(self.integer()?.into_owned()).map_err(|_| NumberError::Domain(complaint))
    }
}

const NEGATIVE_COUNT: &str = "a count of things cannot be negative";

/// Stirling's estimate, which is never too high.
fn log2_factorial(n: f64) -> f64 {
    if n < 1.0 { 0.0 } else { n * (n.log2() - LOG2_E) + (TAU * n).log2() / 2.0 }
}

/// Estimates the size of `n (n - 1) … (n - k + 1)`.
fn log2_falling(n: &UBig, k: u64) -> f64 {
    match u64::try_from(n) {
        Ok(n) if n < 1 << 40 => log2_factorial(n as f64) - log2_factorial((n - k) as f64),
        _ => log2(n) * k as f64,
    }
}

/// Legendre's formula.
fn times_in_factorial(prime: u64, n: u64) -> u64 {
    std::iter::successors(Some(n / prime), |&count| (count > 0).then_some(count / prime)).sum()
}

/// Multiplies the primes up to `n`, each raised to its own power. Taking the powers a bit at a time
/// turns most of the work into squaring.
fn from_prime_powers(n: u64, power: impl Fn(u64) -> u64, budget: &Budget) -> Result<UBig> {
    let odd_primes: Vec<_> =
        primes_up_to(n, budget)?.skip(1).map(|prime| (prime, power(prime))).collect();
    let mut result = UBig::ONE;
    for bit in (0..=n.ilog2()).rev() {
        let factors: Vec<_> = odd_primes
            .iter()
            .filter(|(_, power)| power >> bit & 1 == 1)
            .map(|&(prime, _)| prime)
            .collect();
        result = result.sqr()
            * product(0, factors.len() as u64, &|index| factors[index as usize].into(), budget)?;
    }
    Ok(result << power(2) as usize)
}

/// Multiplies in a balanced tree, so that the big multiplications have operands of like size.
fn product(first: u64, end: u64, factor: &dyn Fn(u64) -> UBig, budget: &Budget) -> Result<UBig> {
    budget.step()?;
    if end - first <= 8 {
        return Ok((first..end).map(factor).product());
    }
    let middle = first.midpoint(end);
    Ok(product(first, middle, factor, budget)? * product(middle, end, factor, budget)?)
}
