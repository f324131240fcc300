//! Integrals. The interval is mapped to `t` from 0 to 1, and the piece with the worst error is cut
//! until the whole has settled. A piece with no value at an end is judged by the piece beside it.

use std::collections::BTreeMap;

use super::rule::Rule;
use super::{EXACT, Sampler, between, checked, size};
use crate::number::analysis::Analysis;
use crate::number::calculus::{End, spend, work_done};
use crate::number::real::Real;
use crate::number::{Number, NumberError, Result};

/// There are 2^this many pieces to begin with, unless the function is slow.
const FIRST_LEVEL: i64 = 4;
const UNSETTLED: NumberError = NumberError::Unsettled(
    "no value was found for the integral, which may diverge: the samples do not settle",
);

struct Piece {
    ends: [Real; 2],
    sum: Real,
    /// The end at which the function has no value. The piece then has no sum.
    hole: Option<usize>,
}

struct Integration<'a, 'b> {
    sampler: &'b mut Sampler<'a>,
    start: &'b Number,
    end: &'b End,
    bits: usize,
    rule: Rule,
    /// By the size of the error, and then by age.
    pieces: BTreeMap<(i64, u64), Piece>,
    /// The size of the largest sum.
    bulk: f64,
}

impl Integration<'_, '_> {
    /// The function times `dx/dt`, apart from a constant factor.
    fn at(&mut self, t: &Real) -> Result<Option<Real>> {
        let (start, end, bits, context) = (self.start, self.end, self.bits, self.sampler.context);
        if let (End::Infinity(_), true) = (end, t.is_zero()) {
            return Ok(None);
        }
        let y = self.sampler.call(|context| {
            let (start, t) =
                (context.formula(start.clone()), context.formula(checked(t, context)?));
            match end {
                End::At(end) => start.clone() + (context.formula(end.clone()) - start) * t,
                End::Infinity(sign) => start + (context.int(1) / t - 1) * *sign,
            }
            .value
        })?;
        let y = y.map(|y| y.approximation(bits, context)).transpose()?;
        let stretched = |y: Real| y.divide(&t.multiply(t, bits + 8), bits + 8);
        Ok(if let End::Infinity(_) = end { y.map(stretched) } else { y })
    }

    fn keep(&mut self, piece: Piece, error: f64) {
        self.pieces.insert((error.ceil() as i64, work_done()), piece);
        spend(1_000);
    }

    /// Gives the size of the most that the piece may hold.
    fn add(&mut self, ends: [Real; 2]) -> Result<f64> {
        let [low, high] = &ends;
        let (middle, half) = (between(low, high), high.subtract(low, EXACT).scale(-1));
        let mut values = Vec::new();
        for index in 0..self.rule.nodes.len() {
            let place = middle.add(&half.multiply(&self.rule.nodes[index], EXACT), EXACT);
            let Some(value) = self.at(&place)? else {
                for (hole, ends) in [(1, [low.clone(), place.clone()]), (0, [place, high.clone()])]
                {
                    if ends[0].compare(&ends[1]).is_lt() {
                        self.keep(
                            Piece { ends, sum: Real::from(0), hole: Some(hole) },
                            f64::INFINITY,
                        );
                    }
                }
                return Ok(f64::INFINITY);
            };
            values.push(value);
        }
        let (sum, error) = self.rule.apply(&values);
        let most = values.iter().map(size).fold(f64::NEG_INFINITY, f64::max) + size(&half);
        let (sum, error) = (sum.multiply(&half, self.bits + 32), error + size(&half));
        if error < size(&sum) - 8.0 {
            self.bulk = self.bulk.max(size(&sum));
        }
        // What is below the samples' own rounding is no error that cutting could mend.
        let held = if self.sampler.is_plain { self.sampler.bits() } else { self.bits };
        let is_noise = error < most - held as f64 + 3.0;
        self.keep(
            Piece { ends, sum, hole: None },
            if is_noise { f64::NEG_INFINITY } else { error },
        );
        Ok(most)
    }

    fn cut(&mut self, Piece { ends, hole, .. }: Piece) -> Result<()> {
        let middle = between(&ends[0], &ends[1]);
        let narrowest = if hole.is_some() { 24 } else { 4 } * self.bits;
        if size(&ends[1].subtract(&ends[0], 64)) < -(narrowest as f64) {
            return Err(UNSETTLED);
        }
        let [low, high] = ends;
        let mut halves = [[low, middle.clone()], [middle, high]];
        halves.rotate_left(hole.unwrap_or(0));
        let [near, far] = halves;
        let beside = self.add(far)?;
        match hole {
            Some(_) => self.keep(Piece { ends: near, sum: Real::from(0), hole }, beside + 5.0),
            None => drop(self.add(near)?),
        }
        Ok(())
    }

    /// The integral over `t`, and the size of what is uncertain in it.
    fn settle(mut self) -> Result<(Real, f64)> {
        let before = work_done();
        self.at(&Real::from_f64(0.3))?;
        let level = if work_done() - before > 3 * super::SAMPLE_WORK { 0 } else { FIRST_LEVEL };
        for index in 0..1 << level {
            self.add([index, index + 1].map(|it| Real::from(it).scale(-level)))?;
        }
        loop {
            let allowed = self.bulk - self.sampler.bits() as f64;
            match self.pieces.last_entry().filter(|worst| worst.key().0 > allowed as i64) {
                Some(worst) => {
                    let piece = worst.remove();
                    self.cut(piece)?
                }
                None => {
                    let sums = self.pieces.values().map(|it| &it.sum);
                    let sum = sums.fold(Real::from(0), |sum, it| sum.add(it, 4 * self.bits));
                    return Ok((sum, allowed + (self.pieces.len() as f64).log2()));
                }
            }
        }
    }
}

impl Sampler<'_> {
    fn integral_from(&mut self, start: &Number, end: &End) -> Result<(Real, f64)> {
        let (context, bits) = (self.context, self.bits() + 4);
        let factor = match end {
            End::At(end) => end.subtract(start, context)?.approximation(bits + 8, context)?,
            End::Infinity(sign) => Real::from(*sign),
        };
        let rule = Rule::new(Analysis::new(bits, &context.budget))?;
        let (pieces, bulk) = (BTreeMap::new(), f64::NEG_INFINITY);
        let (sum, noise) =
            Integration { sampler: self, start, end, bits, rule, pieces, bulk }.settle()?;
        Ok((sum.multiply(&factor, 4 * bits), noise + size(&factor)))
    }

    pub fn integral(&mut self, ends: [End; 2]) -> Result {
        // Each part has a sign, a start that is a number, and an end.
        let parts = match ends {
            [End::At(start), end] => vec![(1, start, end)],
            [end, End::At(start)] => vec![(-1, start, end)],
            [from, to] => vec![(-1, Number::Int(0), from), (1, Number::Int(0), to)],
        };
        let (mut sum, mut noise) = (Real::from(0), f64::NEG_INFINITY);
        for (sign, start, end) in parts {
            let (part, part_noise) = self.integral_from(&start, &end)?;
            (sum, noise) = (sum.add(&part.times_sign(sign), EXACT), noise.max(part_noise));
        }
        if size(&sum) <= noise { Ok(Number::Int(0)) } else { self.answer(&sum) }
    }
}
