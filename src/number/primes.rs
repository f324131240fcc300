//! Primes: a sieve, the Baillie-PSW test, and factoring by Pollard's rho.

use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::{BitTest, Gcd};
use dashu_int::{IBig, UBig};

use super::integers::modular_power;
use super::power::exact_integer_root;
use super::{Context, Number, NumberError, Result};
use crate::base::{Budget, Limit, limits};

/// The 100,000,001st prime: a list that reached it would pass the limit on items.
const FIRST_UNLISTABLE_PRIME: u64 = 2_038_074_751;
const TRIAL_LIMIT: u64 = 256;

impl Number {
    pub fn is_prime(&self, context: &Context) -> Result<bool> {
        self.integer()?.as_ubig().map_or(Ok(false), |n| is_prime(n, &context.budget))
    }

    pub fn next_prime(&self, context: &Context) -> Result {
        let mut candidate = self.integer()?.as_ubig().cloned().unwrap_or_default() + 1_u8;
        while !is_prime(&candidate, &context.budget)? {
            candidate += 1_u8;
        }
        Ok(candidate.into())
    }

    /// The prime factors, in order, each as often as it divides.
    pub fn factors(&self, context: &Context) -> Result<Vec<Self>> {
        const NOT_POSITIVE: &str = "only a positive integer has prime factors";
        let mut rest = self.natural(NOT_POSITIVE)?;
        if rest.is_zero() {
            return Err(NumberError::Domain(NOT_POSITIVE));
        }
        let mut factors = Vec::new();
        // Testing a long number for primality costs more than many trial divisions.
        let trials = if rest.bit_len() > 256 { 1 << 20 } else { TRIAL_LIMIT };
        for divisor in trial_divisors(trials) {
            context.budget.step()?;
            if rest < UBig::from(divisor * divisor) {
                break;
            }
            if &rest % divisor == 0 {
                let count = rest.remove(&divisor.into()).unwrap_or(0);
                Limit::Items.check(factors.len() + count, limits::ITEMS)?;
                context.budget.spend(count)?;
                factors.extend(std::iter::repeat_n(UBig::from(divisor), count));
            }
        }
        let mut unsplit = vec![rest];
        while let Some(n) = unsplit.pop().filter(|n| !n.is_one()) {
            if is_prime(&n, &context.budget)? {
                factors.push(n);
            } else {
                let factor = find_factor(&n, &context.budget)?;
                unsplit.extend([n / &factor, factor]);
            }
        }
        factors.sort();
        Ok(factors.into_iter().map(Self::from).collect())
    }
}

/// The sieve of Eratosthenes, with a bit for each odd number.
pub(crate) fn primes_up_to(
    limit: u64,
    budget: &Budget,
) -> Result<impl Iterator<Item = u64> + use<>> {
    if limit >= FIRST_UNLISTABLE_PRIME {
        return Err(Limit::Items.into());
    }
    budget.spend(limit as usize)?;
    let mut crossed = vec![0_u64; limit as usize / 128 + 1];
    let is_crossed =
        |crossed: &[u64], odd: u64| crossed[odd as usize / 128] >> (odd / 2 % 64) & 1 == 1;
    for odd in (3..=limit.isqrt()).step_by(2) {
        if !is_crossed(&crossed, odd) {
            budget.step()?;
            for multiple in (odd * odd..=limit).step_by(2 * odd as usize) {
                crossed[multiple as usize / 128] |= 1 << (multiple / 2 % 64);
            }
        }
    }
    Ok((2..=limit.min(2))
        .chain((3..=limit).step_by(2).filter(move |&odd| !is_crossed(&crossed, odd))))
}

/// 2, 3, and the numbers next to a multiple of 6, which include every other prime.
fn trial_divisors(limit: u64) -> impl Iterator<Item = u64> {
    [2, 3].into_iter().chain((6..limit + 6).step_by(6).flat_map(|six| [six - 1, six + 1]))
}

/// Baillie-PSW: certain below 2^64, and no composite is known to pass it.
fn is_prime(n: &UBig, budget: &Budget) -> Result<bool> {
    budget.step()?;
    if let Ok(small) = u32::try_from(n)
        && u64::from(small) < TRIAL_LIMIT * TRIAL_LIMIT
    {
        let mut divisors = trial_divisors(TRIAL_LIMIT)
            .map(|divisor| divisor as u32)
            .take_while(|divisor| divisor * divisor <= small);
        return Ok(small > 1 && divisors.all(|divisor| small % divisor != 0));
    }
    if trial_divisors(TRIAL_LIMIT / 4).any(|divisor| n % divisor == 0) {
        return Ok(false);
    }
    let ring = ConstDivisor::new(n.clone());
    Ok(passes_miller_rabin(n, &ring, budget)? && passes_lucas(n, &ring, budget)?)
}

/// Writes an even number as `odd × 2^twos`.
fn split_twos(even: UBig) -> (UBig, usize) {
    let twos = even.trailing_zeros().unwrap_or(0);
    (even >> twos, twos)
}

/// The strong test to base 2.
fn passes_miller_rabin(n: &UBig, ring: &ConstDivisor, budget: &Budget) -> Result<bool> {
    let ((odd, twos), one) = (split_twos(n - 1_u8), ring.reduce(1));
    let mut x = modular_power(&ring.reduce(2), &odd, budget)?;
    if x == one {
        return Ok(true);
    }
    for _ in 0..twos {
        budget.step()?;
        if x == -&one {
            return Ok(true);
        }
        x = x.sqr();
    }
    Ok(false)
}

/// The strong Lucas test, with Selfridge's parameters: P = 1 and Q = (1 - D) / 4.
fn passes_lucas(n: &UBig, ring: &ConstDivisor, budget: &Budget) -> Result<bool> {
    // No suitable D exists for a square.
    if exact_integer_root(n, &UBig::from(2_u8)).is_some() {
        return Ok(false);
    }
    let mut d: i64 = 5;
    loop {
        match jacobi(d, n) {
            -1 => break,
            0 => return Ok(false),
            _ => d = -(d + 2 * d.signum()),
        }
    }
    let ((odd, twos), q, zero) =
        (split_twos(n + 1_u8), ring.reduce(IBig::from((1 - d) / 4)), ring.reduce(0));
    // V(k), V(k + 1) and Q^k, as k takes on the bits of `odd` from the top.
    let mut v = ring.reduce(2);
    let mut next = ring.reduce(1);
    let mut q_power = ring.reduce(1);
    for bit in (0..odd.bit_len()).rev() {
        budget.step()?;
        let between = &v * &next - &q_power;
        (v, next, q_power) = if odd.bit(bit) {
            let q_next = &q_power * &q;
            (between, next.sqr() - q_next.clone().dbl(), q_power * q_next)
        } else {
            (v.sqr() - q_power.clone().dbl(), between, q_power.sqr())
        };
    }
    // D U(k) = 2 V(k + 1) - V(k)
    if next.dbl() == v {
        return Ok(true);
    }
    for _ in 0..twos {
        budget.step()?;
        if v == zero {
            return Ok(true);
        }
        (v, q_power) = (v.sqr() - q_power.clone().dbl(), q_power.sqr());
    }
    Ok(false)
}

/// The Jacobi symbol `(d / n)` for a `d` that is 1 modulo 4, which makes it `(n / |d|)`.
fn jacobi(d: i64, n: &UBig) -> i8 {
    let mut top = n % d.unsigned_abs();
    let mut bottom = d.unsigned_abs();
    let mut sign = 1;
    while top != 0 {
        let twos = top.trailing_zeros();
        top >>= twos;
        if (twos % 2 == 1 && matches!(bottom % 8, 3 | 5)) != (top % 4 == 3 && bottom % 4 == 3) {
            sign = -sign;
        }
        (top, bottom) = (bottom % top, top);
    }
    if bottom == 1 { sign } else { 0 }
}

/// A proper factor of an odd composite, by Brent's form of Pollard's rho.
fn find_factor(n: &UBig, budget: &Budget) -> Result<UBig> {
    // Rho would take as long for p² as for any product of two primes of that size.
    if let Some(root) =
        (2..n.bit_len().min(64)).find_map(|degree| exact_integer_root(n, &degree.into()))
    {
        return Ok(root);
    }
    let ring = ConstDivisor::new(n.clone());
    let mut increment = ring.reduce(0);
    // One gcd serves a batch of steps. If a batch catches every factor at once, try shorter ones.
    let mut batch: u64 = 128;
    loop {
        increment += ring.reduce(1);
        let mut hare = ring.reduce(2);
        let mut tortoise = ring.reduce(2);
        let mut product = ring.reduce(1);
        for step in 1_u64.. {
            hare = hare.sqr() + &increment;
            product *= &hare - &tortoise;
            if step.is_power_of_two() {
                tortoise = hare.clone();
            }
            if step % batch == 0 {
                budget.spend(batch as usize)?;
                match product.residue().gcd(n) {
                    common if common == *n => break,
                    common if !common.is_one() => return Ok(common),
                    _ => {}
                }
            }
        }
        batch = (batch / 8).max(1);
    }
}
