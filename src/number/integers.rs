//! Divisibility and modular arithmetic.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::modular::Reduced;
use dashu_int::ops::{BitTest, SquareRoot, UnsignedAbs};

use super::arithmetic::common_factor;
use super::gcd::gcd;
use super::{Context, Number, NumberError, Result};
use crate::base::{Budget, Limit, limits};

impl Number {
    pub fn gcd(&self, other: &Self, context: &Context) -> Result {
        if let (Self::Int(a), Self::Int(b)) = (self, other)
            && let Ok(b @ 1..) = u32::try_from(*b)
        {
            return Ok(Self::Int(common_factor(*a, b).into()));
        }
        let (a, b) = ((&*self.integer()?).unsigned_abs(), (&*other.integer()?).unsigned_abs());
        Ok(gcd(a, b, 0, &context.budget)?.unwrap_or_default().into())
    }

    pub fn lcm(&self, other: &Self, context: &Context) -> Result {
        let common = self.gcd(other, context)?;
        if common.is_zero() {
            Ok(common)
        } else {
            Ok(self.floor_divide(&common, context)?.0.multiply(other, context)?.abs_stored())
        }
    }

    pub fn isqrt(&self, context: &Context) -> Result {
        let n = self.natural("a negative number has no real square root")?;
        let root = context.budget.await_work(n.bit_len(), || {
            let n = n.clone();
            move || n.sqrt()
        });
        Ok(root?.into())
    }

    /// `self^exponent % modulus`. A negative exponent takes the modular inverse.
    pub fn powmod(&self, exponent: &Self, modulus: &Self, context: &Context) -> Result {
        let base = self.integer()?;
        let count = (&*exponent.integer()?).unsigned_abs();
        let size = (&*modulus.integer()?).unsigned_abs();
        if size.is_zero() {
            return Err(NumberError::DivisionByZero);
        }
        if size.is_one() {
            return Ok(Self::Int(0));
        }
        let ring = ConstDivisor::new(size);
        let mut base = ring.reduce(base.into_owned());
        if exponent.is_negative() {
            base = base.inv().ok_or(NumberError::Domain(
                "the base has no inverse, since it shares a factor with the modulus",
            ))?;
        }
        let residue = Self::from(modular_power(&base, &count, &context.budget)?.residue());
        Ok(residue.floor_divide(modulus, context)?.1)
    }

    /// An integer from zero to this one, each as likely as the others.
    pub fn random_up_to(&self, random: &mut fastrand::Rng) -> Result {
        let most = (&*self.integer()?).unsigned_abs();
        let mut bytes = vec![0; most.bit_len().div_ceil(8)];
        loop {
            random.fill(&mut bytes);
            let candidate = UBig::from_le_bytes(&bytes) >> (8 * bytes.len() - most.bit_len());
            if candidate <= most {
                return Ok(candidate.into());
            }
        }
    }

    /// The positive divisors, in order.
    pub fn divisors(&self, context: &Context) -> Result<Vec<Self>> {
        let factors = self.factors(context)?;
        let powers = || factors.chunk_by(|a, b| a.compare_stored(b).is_eq());
        Limit::Items.check(
            powers().fold(1, |count, power| count.saturating_mul(power.len() + 1)),
            limits::ITEMS,
        )?;
        let mut divisors = vec![Self::Int(1)];
        for power in powers() {
            // Each run of new divisors is the run before it, times the prime.
            for index in 0..divisors.len() * power.len() {
                context.budget.step()?;
                divisors.push(divisors[index].multiply(&power[0], context)?);
            }
        }
        divisors.sort_by(Self::compare_stored);
        Ok(divisors)
    }
}

pub(super) fn modular_power<'a>(
    base: &Reduced<'a>,
    exponent: &UBig,
    budget: &Budget,
) -> Result<Reduced<'a>> {
    // dashu's own loop is quicker, but cannot be interrupted.
    let words = base.modulus().bit_len() / 64 + 1;
    if exponent.bit_len().saturating_mul(words * words) < 1 << 26 {
        budget.spend(exponent.bit_len())?;
        return Ok(base.pow(exponent));
    }
    let mut result = base.pow(&UBig::ZERO);
    for bit in (0..exponent.bit_len()).rev() {
        budget.step()?;
        result = if exponent.bit(bit) { result.sqr() * base } else { result.sqr() };
    }
    Ok(result)
}
