//! Series summed by binary splitting, in fixed point: an integer with `scale` bits after the point.
//!
//! Each series takes a short argument, `piece / 2^shift`. `analysis` cuts a long argument into
//! pieces that double in length and so need half as many terms each: the bit-burst method.

use std::cell::RefCell;
use std::thread::LocalKey;

use dashu_int::ops::{BitTest, SquareRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::Result;
use crate::base::Budget;

/// Term `k` of a series is `weight(k)` times the product of `above(j) / (below(j) × 2^shift)` for
/// `j` from 1 to `k`.
struct Term {
    above: IBig,
    below: IBig,
    weight: u64,
}

/// A run of terms: the products of their `above` and `below`, and their sum times the latter.
struct Run {
    above: IBig,
    below: IBig,
    sum: IBig,
}

struct Series<'a> {
    term: &'a dyn Fn(u64) -> Term,
    shift: usize,
    count: u64,
    budget: &'a Budget,
}

impl Series<'_> {
    /// The sum of terms 1 to `count`.
    fn sum(&self, scale: usize) -> Result<IBig> {
        let Run { below, sum, .. } = self.run(1, self.count + 1)?;
        // The division needs no more bits than the answer has.
        let excess = below.bit_len().saturating_sub(scale + 64);
        let up = scale;
        let down = self.shift * self.count as usize + excess;
        let sum = if up >= down { sum << (up - down) } else { sum >> (down - up) };
        Ok(sum / (below >> excess))
    }

    fn run(&self, first: u64, end: u64) -> Result<Run> {
        if end - first == 1 {
            let Term { above, below, weight } = (self.term)(first);
            return Ok(Run { sum: &above * weight, above, below });
        }
        let middle = first.midpoint(end);
        let left = self.run(first, middle)?;
        let right = self.run(middle, end)?;
        self.budget.step()?;
        let sum = ((left.sum * &right.below) << (self.shift * (end - middle) as usize))
            + &left.above * right.sum;
        // Nothing follows the last term, so its product would go unused.
        let above = if end > self.count { IBig::ZERO } else { left.above * right.above };
        Ok(Run { above, below: left.below * right.below, sum })
    }
}

/// The `n` from which `x^n / n!` is too small to matter.
fn taylor_terms(piece: &IBig, shift: usize, scale: usize) -> u64 {
    let log_x = super::log2(&piece.unsigned_abs()) - shift as f64;
    let (mut count, mut log_term) = (0, 0.0);
    while log_term > -(scale as f64) {
        count += 1;
        log_term += log_x - (count as f64).log2();
    }
    count
}

pub(super) fn one(scale: usize) -> IBig {
    IBig::ONE << scale
}

/// Cancels the twos that a nonzero piece shares with its denominator.
fn lowest_terms(piece: &IBig, shift: usize) -> (IBig, usize) {
    let twos = piece.trailing_zeros().unwrap_or(0).min(shift);
    (piece >> twos, shift - twos)
}

pub(super) fn exp(piece: &IBig, shift: usize, scale: usize, budget: &Budget) -> Result<IBig> {
    let (piece, shift) = lowest_terms(piece, shift);
    let term = |k| Term { above: piece.clone(), below: IBig::from(k), weight: 1 };
    let count = taylor_terms(&piece, shift, scale);
    Ok(one(scale) + Series { term: &term, shift, count, budget }.sum(scale)?)
}

/// The sine and cosine of an angle within a quarter turn of zero.
pub(super) fn sin_cos(
    piece: &IBig,
    shift: usize,
    scale: usize,
    budget: &Budget,
) -> Result<(IBig, IBig)> {
    let (piece, shift) = lowest_terms(piece, shift);
    let square = -(&piece * &piece);
    let term =
        |k: u64| Term { above: square.clone(), below: IBig::from(2 * k * (2 * k + 1)), weight: 1 };
    let count = taylor_terms(&piece, shift, scale) / 2 + 1;
    let sin = ((one(scale)
        + Series { term: &term, shift: 2 * shift, count, budget }.sum(scale)?)
        * piece)
        >> shift;
    let cos = ((UBig::ONE << (2 * scale)) - sin.sqr()).sqrt();
    Ok((sin, cos.into()))
}

/// A constant at the largest scale yet asked for.
type Cache = RefCell<(usize, IBig)>;

fn cached(
    cache: &'static LocalKey<Cache>,
    scale: usize,
    compute: impl Fn(usize) -> Result<IBig>,
) -> Result<IBig> {
    if cache.with_borrow(|(held, _)| *held < scale + 32) {
        // The spare bits serve the slightly larger request that often comes next.
        let held = scale + 256;
        cache.set((held, compute(held)?));
    }
    Ok(cache.with_borrow(|(held, value)| value >> (held - scale)))
}

/// π, by the Chudnovsky series, which gains 47 bits a term.
pub(super) fn pi(scale: usize, budget: &Budget) -> Result<IBig> {
    thread_local!(static PI: Cache = const { RefCell::new((0, IBig::ZERO)) });
    cached(&PI, scale, |scale| {
        let term = |k: u64| Term {
            above: -(IBig::from((6 * k - 5) * (2 * k - 1)) * (6 * k - 1)),
            below: IBig::from(u128::from(k).pow(3)) * 10_939_058_860_032_000_u64,
            weight: 13_591_409 + 545_140_134 * k,
        };
        // Whether a constant is cached must not change how many steps a script takes.
        let budget = &Budget::new(budget.interrupt_flag().clone(), None);
        let sum = one(scale) * 13_591_409
            + Series { term: &term, shift: 0, count: scale as u64 / 47 + 2, budget }.sum(scale)?;
        let root = IBig::from((UBig::from(10_005_u32) << (2 * scale)).sqrt());
        Ok(((root * 426_880) << scale) / sum)
    })
}

/// ln 2 = 18 atanh(1/26) - 2 atanh(1/4801) + 8 atanh(1/8749).
pub(super) fn ln_2(scale: usize, budget: &Budget) -> Result<IBig> {
    thread_local!(static LN_2: Cache = const { RefCell::new((0, IBig::ZERO)) });
    cached(&LN_2, scale, |scale| {
        let budget = &Budget::new(budget.interrupt_flag().clone(), None);
        let atanh_of_inverse = |m: u64| -> Result<IBig> {
            let term = |k: u64| Term {
                above: IBig::from(2 * k - 1),
                below: IBig::from((2 * k + 1) * m * m),
                weight: 1,
            };
            let count = (scale as f64 / (2.0 * (m as f64).log2())) as u64 + 2;
            Ok((one(scale) + Series { term: &term, shift: 0, count, budget }.sum(scale)?) / m)
        };
        Ok(atanh_of_inverse(26)? * 18 - atanh_of_inverse(4801)? * 2 + atanh_of_inverse(8749)? * 8)
    })
}
