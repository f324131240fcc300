//! Integrals. The interval is mapped to `t` from 0 to 1, and the piece with the worst error is
//! halved until the whole has settled. Next to a point where the function has no value, the
//! variable is instead how many times the distance to that point has been halved.

use std::collections::BTreeMap;

use super::rule::{Rule, interpolant};
use super::{PLAIN_BITS, SCAN, Sampler, checked, size};
use crate::number::analysis::Analysis;
use crate::number::real::Real;
use crate::number::{Number, NumberError, Result};

/// Places are added exactly, since they can be very close together.
const EXACT: usize = 1 << 24;
/// How many times the distance to a singular point may be halved.
const HALVINGS: i64 = 4096;
const DIVERGES: NumberError =
    NumberError::Unsettled("the integral diverges, or settles too slowly to be worked out");
const UNDEFINED: NumberError = NumberError::Unsettled(
    "the integral has no value, since the function has none on part of the interval",
);

#[derive(Clone)]
pub(crate) enum End {
    At(Number),
    /// With its sign.
    Infinity(i64),
}

/// The way in to a point where the function has no value: `t = point + reach × e^-s`.
#[derive(Clone)]
struct Approach {
    point: Real,
    reach: Real,
}

struct Piece {
    /// In `t`, or in the `s` of the approach.
    ends: [Real; 2],
    approach: Option<Approach>,
    sum: Real,
    /// The sizes of the error, and of the integral that the function's magnitude would have.
    error: f64,
    bulk: f64,
    /// Its samples, until they have been compared with the scan.
    unconfirmed: Option<Vec<Real>>,
}

struct Integration<'a, 'b> {
    sampler: &'b mut Sampler<'a>,
    start: &'b Number,
    end: &'b End,
    scan: &'b [Option<f64>],
    bits: usize,
    analysis: Analysis<'b>,
    rule: Rule,
    /// By the size of the error, and then by age.
    pieces: BTreeMap<(i64, usize), Piece>,
    made: usize,
    sum: Real,
    bulk: f64,
}

fn scan_point(index: usize) -> f64 {
    (index as f64 + 0.5) / SCAN as f64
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
        let Some(y) = y.map(|y| y.approximation(bits, context)).transpose()? else {
            return Ok(None);
        };
        Ok(Some(if let End::Infinity(_) = end {
            y.divide(&t.multiply(t, bits + 8), bits + 8)
        } else {
            y
        }))
    }

    fn on_approach(&mut self, Approach { point, reach }: &Approach, s: &Real) -> Result<Real> {
        let offset = reach.multiply(&self.analysis.exp(&s.negate())?, self.analysis.bits);
        let y = self.at(&point.add(&offset, EXACT))?.ok_or(UNDEFINED)?;
        Ok(y.multiply(&offset.abs(), self.analysis.bits))
    }

    fn keep(&mut self, piece: Piece) {
        self.made += 1;
        self.sum = self.sum.add(&piece.sum, 4 * self.bits);
        self.pieces.insert((piece.error.ceil() as i64, self.made), piece);
    }

    fn add(&mut self, ends: [Real; 2], approach: Option<Approach>) -> Result<()> {
        let [low, high] = &ends;
        let (middle, half) = (low.add(high, EXACT).scale(-1), high.subtract(low, EXACT).scale(-1));
        if size(&half) < -8.0 * self.bits as f64 {
            return Err(DIVERGES);
        }
        let mut values = Vec::new();
        for index in 0..self.rule.nodes.len() {
            let place = middle.add(&half.multiply(&self.rule.nodes[index], EXACT), EXACT);
            values.push(match &approach {
                Some(approach) => self.on_approach(approach, &place)?,
                None if let Some(value) = self.at(&place)? => value,
                None => return self.add_around(&place, ends),
            });
        }
        let (sum, error) = self.rule.apply(&values);
        let bulk = values.iter().map(size).fold(f64::NEG_INFINITY, f64::max) + size(&half);
        // A sliver that holds as much as any piece is at a pole.
        if size(&half) < -(self.bits as f64) && bulk > self.bulk - 12.0 {
            return Err(DIVERGES);
        }
        let unconfirmed = approach.is_none().then_some(values);
        let (sum, error) = (sum.multiply(&half, self.analysis.bits), error + size(&half));
        self.bulk = self.bulk.max(bulk);
        self.keep(Piece { ends, approach, sum, error, bulk, unconfirmed });
        Ok(())
    }

    /// Covers a piece in which the function has no value at one point.
    fn add_around(&mut self, point: &Real, ends: [Real; 2]) -> Result<()> {
        for end in ends {
            let distance = end.subtract(point, EXACT);
            if distance.is_zero() {
                continue;
            }
            let reach = Real::from(distance.sign())
                .scale((distance.top() - 2).min(-i64::from(SCAN.ilog2())));
            self.add_approach(Approach { point: point.clone(), reach: reach.clone() })?;
            let near = point.add(&reach, EXACT);
            self.add(if reach.sign() > 0 { [near, end] } else { [end, near] }, None)?;
        }
        Ok(())
    }

    /// Goes in until what is left is negligible.
    fn add_approach(&mut self, approach: Approach) -> Result<()> {
        let (mut from, mut to, mut largest) = (0, 2, self.bulk);
        while to <= HALVINGS {
            self.add([from, to].map(Real::from), Some(approach.clone()))?;
            let left = size(&self.on_approach(&approach, &Real::from(to))?) + (to as f64).log2();
            largest = largest.max(size(&self.on_approach(&approach, &Real::from(from))?));
            if left <= largest - self.bits as f64 - 8.0 {
                return Ok(());
            }
            (from, to) = (to, 2 * to);
        }
        Err(DIVERGES)
    }

    /// The size of what the scan has seen in a piece, and its own samples have not.
    fn surprise(&mut self, ends: &[Real; 2], values: &[Real]) -> Result<f64> {
        let [low, high] = ends.each_ref().map(|end| end.to_f64().unwrap_or(0.0));
        let doubles: Vec<_> = values.iter().map(|value| value.to_f64().unwrap_or(0.0)).collect();
        let noise = 1e-12 * doubles.iter().fold(0.0, |most: f64, y| most.max(y.abs())) + 1e-290;
        let curve = interpolant(&doubles);
        let miss = |index: usize, y: Option<f64>| {
            let expected = curve((2.0 * scan_point(index) - low - high) / (high - low));
            y.map_or(f64::MAX, |y| (y - expected).abs())
        };
        let first = (low * SCAN as f64).round() as usize;
        let inside = (first..SCAN).take_while(|&index| scan_point(index) < high);
        let misses =
            inside.map(|index| (miss(index, self.scan[index]), index)).filter(|it| it.0 > noise);
        let Some((_, worst)) = misses.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return Ok(f64::NEG_INFINITY);
        };
        // The scan's doubles may just be noisy.
        let y = self.at(&Real::from_f64(scan_point(worst)))?.map(|y| y.to_f64().unwrap_or(0.0));
        Ok(Some(miss(worst, y))
            .filter(|&miss| miss > noise)
            .map_or(f64::NEG_INFINITY, |miss| (miss * (high - low)).log2()))
    }

    /// Compares each new piece with the scan. Says whether there was any.
    fn confirm(&mut self) -> Result<bool> {
        let new: Vec<_> =
            self.pieces.extract_if(.., |_, piece| piece.unconfirmed.is_some()).collect();
        let any = !new.is_empty();
        for (_, mut piece) in new {
            self.sum = self.sum.subtract(&piece.sum, 4 * self.bits);
            let values = piece.unconfirmed.take().unwrap_or_default();
            piece.error = piece.error.max(self.surprise(&piece.ends, &values)?);
            self.keep(piece);
        }
        Ok(any)
    }

    /// The integral over `t`, and the size of what the samples' own rounding hides.
    fn settle(mut self) -> Result<(Real, f64)> {
        self.add([0, 1].map(Real::from), None)?;
        let mut checked_at = 0;
        loop {
            // A wide piece overstates the bulk of a narrow peak, so that is taken again at times.
            if self.made > checked_at + checked_at / 8 {
                self.bulk =
                    self.pieces.values().map(|it| it.bulk).fold(f64::NEG_INFINITY, f64::max);
                checked_at = self.made;
            }
            let held = if self.sampler.is_plain { PLAIN_BITS } else { self.bits };
            let crowd = (self.pieces.len() as f64).log2();
            let noise = self.bulk - held as f64 + 2.0;
            let allowed = noise.max(size(&self.sum) - self.sampler.bits() as f64 - crowd);
            let is_rough =
                self.pieces.last_key_value().is_some_and(|worst| worst.1.error > allowed);
            match is_rough.then(|| self.pieces.pop_last()).flatten() {
                Some((_, Piece { ends: [low, high], approach, sum, .. })) => {
                    self.sum = self.sum.subtract(&sum, 4 * self.bits);
                    let middle = low.add(&high, EXACT).scale(-1);
                    self.add([low, middle.clone()], approach.clone())?;
                    self.add([middle, high], approach)?;
                }
                None if self.confirm()? || checked_at != self.made => checked_at = 0,
                None => {
                    let sum = self
                        .pieces
                        .values()
                        .fold(Real::from(0), |sum, it| sum.add(&it.sum, 4 * self.bits));
                    return Ok((sum, noise + crowd));
                }
            }
        }
    }
}

impl Sampler<'_> {
    fn scan_for_integral(&mut self, start: &Number, end: &End) -> Result<Vec<Option<f64>>> {
        let too_far = NumberError::Unsettled(
            "an end of the integral is too large or too small; use `inf` or 0",
        );
        let start = start.stored_f64().ok_or(too_far)?;
        let mut glance = |t: f64| match end {
            End::At(end) => self.glance(start * (1.0 - t) + end.stored_f64().ok_or(too_far)? * t),
            End::Infinity(sign) => {
                Ok(self.glance(start + *sign as f64 * (1.0 / t - 1.0))?.map(|y| y / (t * t)))
            }
        };
        (0..SCAN).map(|index| glance(scan_point(index))).collect()
    }

    /// The integral, and the size of its noise, with samples of so many bits.
    fn integrate_part(
        &mut self,
        start: &Number,
        end: &End,
        scan: &[Option<f64>],
        bits: usize,
    ) -> Result<(Real, f64)> {
        let context = self.context;
        let factor = match end {
            End::At(end) => end.subtract(start, context)?.approximation(bits + 8, context)?,
            End::Infinity(sign) => Real::from(*sign),
        };
        if factor.is_zero() {
            return Ok((factor, f64::NEG_INFINITY));
        }
        let analysis = Analysis::new(bits, &context.budget);
        let (rule, pieces) = (Rule::new(analysis)?, BTreeMap::new());
        let (sum, bulk) = (Real::from(0), f64::NEG_INFINITY);
        let (sum, noise) = Integration {
            sampler: self,
            start,
            end,
            scan,
            bits,
            analysis,
            rule,
            pieces,
            made: 0,
            sum,
            bulk,
        }
        .settle()?;
        Ok((sum.multiply(&factor, 4 * bits), noise + size(&factor)))
    }

    pub fn integrate(&mut self, from: End, to: End) -> Result {
        let zero = || Number::Int(0);
        // Each part has a sign, a start that is a number, and an end.
        let parts = match (from, to) {
            (End::At(start), end) => vec![(1, start, end)],
            (end, End::At(start)) => vec![(-1, start, end)],
            (from, to) => vec![(-1, zero(), from), (1, zero(), to)],
        };
        let scans = parts
            .iter()
            .map(|(_, start, end)| self.scan_for_integral(start, end))
            .collect::<Result<Vec<_>>>()?;
        let mut bits = self.bits() + 16;
        // If parts cancel, the rest needs more bits; if nothing is left then either, it is 0.
        for attempt in 0..3 {
            let (mut sum, mut noise) = (Real::from(0), f64::NEG_INFINITY);
            for ((sign, start, end), scan) in parts.iter().zip(&scans) {
                let (part, part_noise) = self.integrate_part(start, end, scan, bits)?;
                // A part is only worked out to the answer's bits, which is too few if another cancels it.
                let rough = if parts.len() > 1 {
                    size(&part) - self.bits() as f64 - 4.0
                } else {
                    f64::NEG_INFINITY
                };
                (sum, noise) =
                    (sum.add(&part.times_sign(*sign), 4 * bits), noise.max(part_noise).max(rough));
            }
            let clear = size(&sum) - noise;
            if sum.is_zero() || (clear < 4.0 && (attempt > 0 || self.is_plain)) {
                return Ok(zero());
            } else if self.is_plain || clear >= (self.bits() - self.extra_bits) as f64 {
                return self.answer(&sum, " (estimate)");
            }
            let more = self.bits() - self.extra_bits + 8 - clear.max(0.0) as usize;
            (bits, self.extra_bits) = (bits + more, self.extra_bits + more);
        }
        Err(DIVERGES)
    }
}
