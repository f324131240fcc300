//! Roots and least values. Evenly spaced samples are joined by the bottom of each dip and the last
//! place before each gap, and then each change of sign is narrowed.

use dashu_ratio::RBig;

use super::{EXACT, Sampler, between, size};
use crate::number::calculus::End;
use crate::number::real::Real;
use crate::number::{Number, NumberError, Result};

/// How many bits of a sample it takes to judge a shape.
const ROUGH: usize = 50;
/// There are 2^this many samples between two ends, and in each window around a guess.
const LEVEL: i64 = 11;
const WINDOW_LEVEL: i64 = 6;

/// A place, and the function's value there.
type Sample = (Real, Real);

impl Sampler<'_> {
    fn is_point(&self, a: &Real, b: &Real) -> bool {
        size(&a.subtract(b, 64)) < (size(a).max(size(b)) - self.bits() as f64).max(-400.0)
    }

    fn places(&self, ends: &[End; 2]) -> Result<[Real; 2]> {
        let place = |end: &End| {
            let unproved = "no proof was found, and without one both ends must be finite";
            end.number()
                .ok_or(NumberError::Unsettled(unproved))?
                .approximation(2 * self.bits(), self.context)
        };
        Ok([place(&ends[0])?, place(&ends[1])?])
    }

    /// The runs of samples between the places where the function has no value.
    fn scan(
        &mut self,
        [low, high]: &[Real; 2],
        level: i64,
        bits: usize,
    ) -> Result<Vec<Vec<Sample>>> {
        let step = high.subtract(low, EXACT).scale(-level);
        let (mut runs, mut gap) = (vec![Vec::<Sample>::new()], None::<Real>);
        for index in 0..=if step.is_zero() { 0 } else { 1 << level } {
            let x = low.add(&step.multiply(&Real::from(index), EXACT), EXACT);
            let run = runs.last_mut().expect("there is one");
            match (self.sample(&x, bits)?, run.last().cloned()) {
                (Some(y), _) => {
                    let first =
                        gap.take().map(|gap| self.last_before(&gap, (x.clone(), y.clone())));
                    run.extend(first.transpose()?.into_iter().chain([(x, y)]));
                }
                (None, last) => {
                    run.extend(last.map(|last| self.last_before(&x, last)).transpose()?);
                    runs.push(Vec::new());
                    gap = Some(x);
                }
            }
        }
        Ok(runs)
    }

    /// The sample that is nearest to a place where there is no value.
    fn last_before(&mut self, gap: &Real, mut last: Sample) -> Result<Sample> {
        let mut gap = gap.clone();
        for _ in 0..self.bits() + 16 {
            let x = between(&gap, &last.0);
            match self.sample(&x, ROUGH)? {
                Some(y) => last = (x, y),
                None => gap = x,
            }
        }
        Ok(last)
    }

    /// The bottom of a dip in the function times a sign. The middle sample of three is the lowest.
    fn bottom(&mut self, dip: &[Sample], sign: i64, stops_at_zero: bool) -> Result<Sample> {
        let (mut ends, mut best) = ([dip[0].0.clone(), dip[2].0.clone()], dip[1].clone());
        while !self.is_point(&ends[0], &ends[1]) && (!stops_at_zero || best.1.sign() == sign) {
            let room = |side: usize| size(&ends[side].subtract(&best.0, 64));
            let wider = usize::from(room(1) > room(0));
            let x = between(&ends[wider], &best.0);
            let bits = if stops_at_zero { ROUGH } else { 2 * self.bits() + 16 };
            match self.sample(&x, bits)? {
                Some(y) if y.subtract(&best.1, 8).sign() == -sign => {
                    ends[1 - wider] = std::mem::replace(&mut best, (x, y)).0
                }
                _ => ends[wider] = x,
            }
        }
        Ok(best)
    }

    /// Halves a change of sign. `None` for a pole or a jump.
    fn crossing(&mut self, mut ends: [Sample; 2]) -> Result<Option<Real>> {
        let height = |ends: &[Sample; 2]| size(&ends[0].1).max(size(&ends[1].1));
        let first = height(&ends);
        while !self.is_point(&ends[0].0, &ends[1].0) {
            let spans_zero = ends[0].0.sign() * ends[1].0.sign() < 0;
            let x = if spans_zero { Real::from(0) } else { between(&ends[0].0, &ends[1].0) };
            match self.sample(&x, 8)? {
                Some(y) if y.is_zero() => return Ok(Some(x)),
                Some(y) => ends[usize::from(y.sign() != ends[0].1.sign())] = (x, y.clone()),
                None => return Ok(None),
            }
        }
        Ok((height(&ends) < first - 8.0).then(|| between(&ends[0].0, &ends[1].0)))
    }

    fn roots_between(&mut self, ends: &[Real; 2], level: i64) -> Result<Vec<Real>> {
        let mut roots = Vec::new();
        for mut run in self.scan(ends, level, ROUGH)? {
            if !self.is_plain && run.windows(4).any(|four| four.iter().all(|it| it.1.is_zero())) {
                let flat =
                    "the function seems to be zero all along a stretch, so it has no one root";
                return Err(NumberError::Unsettled(flat));
            }
            let mut bottoms = Vec::new();
            for dip in run.windows(3) {
                let [before, here, after] = [0, 1, 2].map(|it| size(&dip[it].1));
                let sign = dip[1].1.sign();
                let is_dip = here < before && here <= after && here < before.max(after) - 0.5;
                if is_dip && dip.iter().all(|it| it.1.sign() == sign) {
                    let (x, y) = self.bottom(dip, sign, true)?;
                    let touches = y.sign() == sign && size(&y) < before.max(after) - 32.0;
                    bottoms.push((x, if touches { Real::from(0) } else { y }));
                }
            }
            run.extend(bottoms);
            run.sort_by(|a, b| a.0.compare(&b.0));
            run.dedup_by(|a, b| a.0.compare(&b.0).is_eq());
            for (index, here) in run.iter().enumerate() {
                match run.get(index + 1) {
                    _ if here.1.is_zero() => roots.push(here.0.clone()),
                    Some(next) if here.1.sign() == -next.1.sign() => {
                        roots.extend(self.crossing([here.clone(), next.clone()])?)
                    }
                    _ => {}
                }
            }
        }
        Ok(roots)
    }

    /// A simple fraction, if the place is one and the function is zero there.
    fn root(&mut self, place: &Real) -> Result {
        if place.top() < -390 || place.is_zero() {
            return Ok(Number::Int(0));
        }
        let margin = Real::from(4).scale(place.top() - self.bits() as i64);
        let [low, high] = [place.subtract(&margin, EXACT), place.add(&margin, EXACT)];
        let simplest = Number::from(RBig::simplest_in(low.to_fraction(), high.to_fraction()));
        let value =
            if simplest.small().is_some() { self.call(|_| Ok(simplest.clone()))? } else { None };
        match value.filter(|it| !it.is_plain()) {
            Some(value) if value.is_proved_zero(self.context)? => Ok(simplest),
            _ => self.answer(place),
        }
    }

    pub fn all_roots(&mut self, ends: &[End; 2]) -> Result<Vec<Number>> {
        let roots = self.roots_between(&self.places(ends)?, LEVEL)?;
        roots.iter().map(|place| self.root(place)).collect()
    }

    /// Looks in ever wider windows around the guess.
    pub fn root_near(&mut self, guess: &Number) -> Result {
        let middle = guess.approximation(ROUGH, self.context)?.round(ROUGH);
        let distance = |root: &Real| size(&root.subtract(&middle, 64));
        let first = middle.top() - 2;
        for reach in (first..first.max(0) + 66).step_by(2).map(|power| Real::from(1).scale(power)) {
            let window = [middle.subtract(&reach, EXACT), middle.add(&reach, EXACT)];
            let roots = self.roots_between(&window, WINDOW_LEVEL)?;
            if let Some(nearest) = roots.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                return self.root(nearest);
            }
        }
        Err(NumberError::Unsettled("no real root was found"))
    }

    pub fn lowest_place(&mut self, ends: &[End; 2]) -> Result {
        let places = self.places(ends)?;
        let runs = self.scan(&places, LEVEL, ROUGH)?;
        let all = runs.iter().flat_map(|run| (0..run.len()).map(move |index| (run, index)));
        let lowest = all.reduce(|a, b| if b.0[b.1].1.compare(&a.0[a.1].1).is_lt() { b } else { a });
        let (run, index) =
            lowest.ok_or(NumberError::Unsettled("no value of the function was found"))?;
        let mut dip = [index.saturating_sub(1), index, (index + 1).min(run.len() - 1)]
            .map(|it| run[it].clone());
        dip[1].1 = self.sample(&dip[1].0, 2 * self.bits() + 16)?.unwrap_or(dip[1].1.clone());
        let (place, _) = self.bottom(&dip, 1, false)?;
        match (0..2).find(|&side| places[side].compare(&place).is_eq()).map(|side| &ends[side]) {
            Some(End::At(end)) => Ok(end.clone()),
            _ => self.answer(&place),
        }
    }
}
