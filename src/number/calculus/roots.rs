//! Roots. Wherever the samples change sign, dip towards zero, turn sharply or run out, that stretch
//! is sampled again more closely, until it is plainly a crossing, plainly nothing, or a point.

use dashu_ratio::RBig;

use super::{SCAN, Sampler, size};
use crate::number::real::Real;
use crate::number::{Doubt, Number, NumberError, Result};

/// Places are added exactly, since they can be very close together.
const EXACT: usize = 1 << 24;
/// A closer look has 2^this many cells for each one before.
const ZOOM: i64 = 3;
/// A stretch around 0 is a point once it is this many bits small.
const TINY: f64 = -1100.0;
/// How many bits of a sample it takes to judge a shape.
const ROUGH: usize = 50;

struct Root {
    place: Real,
    exact: Option<Number>,
    /// It only touches zero, and is not proved to reach it.
    is_doubtful: bool,
}

/// Evenly spaced places.
struct Stretch {
    start: Real,
    step: Real,
    cells: usize,
    /// For each closer look that led here, the size of the largest sample.
    heights: Vec<f64>,
}

impl Stretch {
    fn place(&self, index: usize) -> Real {
        self.start.add(&self.step.multiply(&Real::from(index as i64), EXACT), EXACT)
    }
}

fn bend(ys: &[Option<f64>], index: usize) -> Option<f64> {
    Some(
        (ys.get(index.checked_sub(1)?).copied()?? + ys.get(index + 1).copied()??
            - 2.0 * ys[index]?)
            .abs(),
    )
}

/// Whether the cell after a sample holds one crossing, which is nearly straight.
fn crosses_plainly(ys: &[Option<f64>], cell: usize) -> bool {
    let (Some(a), Some(b)) = (ys[cell], ys[cell + 1]) else { return false };
    let is_straight = |index| bend(ys, index).is_some_and(|bend| bend < 0.2 * (b - a).abs());
    (a < 0.0) != (b < 0.0) && is_straight(cell) && is_straight(cell + 1)
}

/// Whether something may happen in the cell after a sample.
fn is_eventful(ys: &[Option<f64>], cell: usize) -> bool {
    let (Some(a), Some(b)) = (ys[cell], ys[cell + 1]) else {
        return ys[cell].is_some() != ys[cell + 1].is_some();
    };
    let near = |index: usize, offset| ys.get(index.wrapping_add_signed(offset)).copied().flatten();
    let dips = |index: usize, y: f64| {
        let sides = [near(index, -1), near(index, 1)].into_iter().flatten().map(f64::abs);
        sides.clone().all(|side| side >= y.abs())
            && y.abs() <= 2.0 * sides.map(|side| side - y.abs()).sum::<f64>()
    };
    // A root can hide beside a pole, which shows as one bend much sharper than those around it.
    let is_sharp = |index: usize, y: f64| {
        let others = [index.checked_sub(3), Some(index + 3)]
            .into_iter()
            .flatten()
            .filter(|&it| it < ys.len());
        let usual = others.filter_map(|other| bend(ys, other)).reduce(f64::max);
        bend(ys, index)
            .zip(usual)
            .is_some_and(|(bend, usual)| bend > 6.0 * usual && bend > 1e-9 * y.abs())
    };
    (a < 0.0) != (b < 0.0)
        || [(cell, a), (cell + 1, b)]
            .into_iter()
            .any(|(index, y)| dips(index, y) || is_sharp(index, y))
}

/// The runs of cells that pass a test, as their first and last samples.
fn runs(cells: usize, passes: impl Fn(usize) -> bool) -> Vec<(usize, usize)> {
    let mut runs = Vec::<(usize, usize)>::new();
    for cell in (0..cells).filter(|&cell| passes(cell)) {
        match runs.last_mut() {
            Some(run) if run.1 == cell => run.1 += 1,
            _ => runs.push((cell, cell + 1)),
        }
    }
    runs
}

impl Sampler<'_> {
    fn is_point(&self, low: &Real, high: &Real, times: usize) -> bool {
        let width = size(&high.subtract(low, 64));
        width < TINY.max(size(low).max(size(high)) - (times * self.bits()) as f64)
    }

    /// Whether the function is exactly 0 at a number; `None` if it has no value there.
    fn vanishes_at(&mut self, x: &Number) -> Result<Option<bool>> {
        let y = self.call(|_| Ok(x.clone()))?;
        y.map(|y| y.is_proved_zero(self.context)).transpose()
    }

    /// The root in a stretch that is a point, and in which the function comes to nothing.
    fn root_within(&mut self, low: &Real, high: &Real, crosses: bool) -> Result<Option<Root>> {
        let width = high.subtract(low, 64);
        let margin = if width.is_zero() {
            Real::from(1).scale(low.top() - 2 * self.bits() as i64)
        } else {
            width
        };
        let [from, to] = [low.subtract(&margin, EXACT), high.add(&margin, EXACT)];
        let simplest = if from.sign() <= 0 && to.sign() >= 0 {
            RBig::ZERO
        } else {
            RBig::simplest_in(from.to_fraction(), to.to_fraction())
        };
        let is_simple = 2.0 * crate::number::log2(simplest.denominator()) + size(&margin) < -16.0;
        let (simplest, place) = (Number::from(simplest), low.add(high, EXACT).scale(-1));
        match if is_simple { self.vanishes_at(&simplest)? } else { Some(false) } {
            None => Ok(None),
            Some(true) => Ok(Some(Root {
                place: simplest.real(4 * self.bits()).into_owned(),
                exact: Some(simplest),
                is_doubtful: false,
            })),
            Some(false)
                if is_simple
                    && !crosses
                    && !self
                        .sample(&simplest.real(16 * self.bits()), ROUGH)?
                        .is_some_and(|y| size(&y) < -8.0 * self.bits() as f64) =>
            {
                Ok(None)
            }
            Some(false) if from.sign() <= 0 && to.sign() >= 0 => {
                Err(NumberError::Unsettled("a root is too close to 0 for its digits to be found"))
            }
            Some(false) => Ok(Some(Root { place, exact: None, is_doubtful: !crosses })),
        }
    }

    /// Narrows a change of sign. A straight line picks one of 2^`bold` parts, and each success
    /// doubles `bold`. `None` for a pole or a jump.
    fn narrow(&mut self, mut ends: [(Real, Real); 2]) -> Result<Option<Root>> {
        let height = |ends: &[(Real, Real); 2]| size(&ends[0].1).max(size(&ends[1].1));
        // A stretch around 0 would never be narrow beside its own size.
        if ends[0].0.sign() <= 0
            && ends[1].0.sign() >= 0
            && self.vanishes_at(&Number::Int(0))? == Some(true)
        {
            return Ok(Some(Root {
                place: Real::from(0),
                exact: Some(Number::Int(0)),
                is_doubtful: false,
            }));
        }
        let (first_height, mut bold) = (height(&ends), 2);
        while !self.is_point(&ends[0].0, &ends[1].0, 1) {
            let [(low, a), (high, b)] = ends.clone();
            if let Some((zero, _)) = ends.iter().find(|end| end.1.is_zero()) {
                return self.root_within(zero, zero, true);
            }
            let part = high.subtract(&low, EXACT).scale(-bold);
            let index = Real::new(
                a.divide(&a.subtract(&b, bold as usize + 8), bold as usize + 8)
                    .to_fixed(bold as usize),
                0,
            );
            let guess = low.add(&part.multiply(&index, EXACT), EXACT);
            for x in [guess.add(&part, EXACT), guess, low.add(&high, EXACT).scale(-1)] {
                if x.compare(&ends[0].0).is_gt() && x.compare(&ends[1].0).is_lt() {
                    let Some(y) = self.sample(&x, 2 * bold as usize + 16)? else { return Ok(None) };
                    let side = usize::from(y.sign() != a.sign());
                    ends[side] = (x, y);
                }
            }
            let has_hit = ends[1].0.subtract(&ends[0].0, EXACT).compare(&part).is_le();
            bold = if has_hit { (2 * bold).min(self.bits() as i64 / 2) } else { (bold / 2).max(2) };
        }
        if height(&ends) > first_height - 8.0 {
            return Ok(None);
        }
        self.root_within(&ends[0].0, &ends[1].0, true)
    }

    fn look_closer(
        &mut self,
        stretch: &Stretch,
        waiting: &mut Vec<Stretch>,
        roots: &mut Vec<Root>,
    ) -> Result<()> {
        let values = (0..=stretch.cells)
            .map(|index| self.sample(&stretch.place(index), ROUGH))
            .collect::<Result<Vec<_>>>()?;
        let is_zero = |y: &Option<Real>| y.as_ref().is_some_and(Real::is_zero);
        if !self.is_plain
            && stretch.heights.len() < 2
            && values.windows(4).any(|four| four.iter().all(is_zero))
        {
            return Err(NumberError::Unsettled(
                "the function is 0 all along a stretch, so its roots cannot be listed",
            ));
        }
        let height = values.iter().flatten().map(size).fold(f64::NEG_INFINITY, f64::max);
        let scaled = |y: &Real| {
            y.scale(-(height.max(-1e18) as i64)).to_f64().unwrap_or(y.sign() as f64 * 1e-300)
        };
        let ys: Vec<_> = values.iter().map(|y| y.as_ref().map(scaled)).collect();
        let (low, high) = (stretch.place(0), stretch.place(stretch.cells));
        let crosses =
            ys.iter().flatten().any(|&y| y < 0.0) && ys.iter().flatten().any(|&y| y > 0.0);
        let shrinks =
            stretch.heights.iter().rev().nth(6).is_some_and(|&earlier| height < earlier - 1.0);
        let is_at_zero =
            low.sign() <= 0 && high.sign() >= 0 && stretch.heights.len() > self.bits() / 2;
        if self.is_point(&low, &high, if crosses || !shrinks { 1 } else { 2 })
            || (is_at_zero && self.vanishes_at(&Number::Int(0))? == Some(true))
        {
            let touches = ys.iter().flatten().any(|y| y.abs() < 0.5);
            if (shrinks && (crosses || touches)) || values.iter().any(is_zero) {
                roots.extend(self.root_within(&low, &high, crosses)?);
            }
            return Ok(());
        }
        let is_near_crossing = |cell: usize| {
            (cell.saturating_sub(1)..stretch.cells.min(cell + 2)).any(|it| crosses_plainly(&ys, it))
        };
        for cell in (0..stretch.cells).filter(|&cell| crosses_plainly(&ys, cell)) {
            let end =
                |index: usize| (stretch.place(index), values[index].clone().expect("it crosses"));
            roots.extend(self.narrow([end(cell), end(cell + 1)])?);
        }
        let heights =
            [&stretch.heights[stretch.heights.len().saturating_sub(4 * self.bits())..], &[height]]
                .concat();
        waiting.extend(
            runs(stretch.cells, |cell| is_eventful(&ys, cell) && !is_near_crossing(cell))
                .into_iter()
                .map(|run| stretch.closer(run, heights.clone())),
        );
        Ok(())
    }

    fn roots_between(&mut self, low: Real, high: &Real, cells: usize) -> Result<Vec<Root>> {
        let step = high.subtract(&low, EXACT).scale(-i64::from(cells.ilog2()));
        let too_far = NumberError::Unsettled(
            "the search for a root is too large or too small for it to scan",
        );
        let (from, width) = low.to_f64().zip(step.to_f64()).ok_or(too_far)?;
        let ys = (0..=cells)
            .map(|index| self.glance(from + width * index as f64))
            .collect::<Result<Vec<_>>>()?;
        let whole = Stretch { start: low, step, cells, heights: Vec::new() };
        let is_near_event = |cell: usize| {
            (cell.saturating_sub(1)..cells.min(cell + 2)).any(|it| is_eventful(&ys, it))
        };
        let mut waiting: Vec<_> = runs(cells, is_near_event)
            .into_iter()
            .map(|run| whole.closer(run, Vec::new()))
            .collect();
        let mut roots = Vec::new();
        while let Some(stretch) = waiting.pop() {
            self.look_closer(&stretch, &mut waiting, &mut roots)?;
        }
        Ok(roots)
    }

    fn announce(&self, root: Root) -> Result {
        if root.is_doubtful {
            self.context.checks.notes.raise(Doubt::Tie { places: (2 * self.digits()).into() })?;
        }
        root.exact.map_or_else(|| self.answer(&root.place, ""), Ok)
    }

    pub fn all_roots(&mut self, a: &Number, b: &Number) -> Result<Vec<Number>> {
        let (context, bits) = (self.context, 4 * self.bits());
        let (a, b) = if a.compare(b, context)?.is_gt() { (b, a) } else { (a, b) };
        let [low, high] = [a.approximation(bits, context)?, b.approximation(bits, context)?];
        let mut roots = Vec::new();
        for (end, place) in [(a, &low), (b, &high)] {
            if self.vanishes_at(end)? == Some(true) {
                roots.push(Root {
                    place: place.clone(),
                    exact: Some(end.clone()),
                    is_doubtful: false,
                });
            }
        }
        if low.compare(&high).is_lt() {
            roots.extend(self.roots_between(low, &high, SCAN)?);
        }
        roots.sort_by(|a, b| a.place.compare(&b.place));
        let alike = self.bits() as f64 - 6.0;
        roots.dedup_by(|later, kept| {
            let is_same = size(&later.place.subtract(&kept.place, 64)) <= size(&kept.place) - alike;
            if is_same && kept.exact.is_none() && !later.is_doubtful {
                std::mem::swap(later, kept);
            }
            is_same
        });
        roots.into_iter().map(|root| self.announce(root)).collect()
    }

    /// The one root between two numbers at which the function's signs differ, times `sign`.
    pub fn crossing(&mut self, a: &Number, b: &Number, sign: i64) -> Result<Option<Number>> {
        let mut end = |x: &Number| {
            let x = x.real(ROUGH).into_owned();
            Result::Ok(self.sample(&x, ROUGH)?.map(|y| (x, y)))
        };
        let Some((a, b)) = end(a)?.zip(end(b)?) else { return Ok(None) };
        self.narrow([a, b])?.map(|root| self.answer(&root.place.times_sign(sign), "")).transpose()
    }

    /// Looks in ever wider windows around the guess.
    pub fn root_near(&mut self, guess: &Number) -> Result<Option<Number>> {
        if self.vanishes_at(guess)? == Some(true) {
            return Ok(Some(guess.clone()));
        }
        let middle = guess.approximation(ROUGH, self.context)?.round(ROUGH);
        let distance = |root: &Root| size(&root.place.subtract(&middle, 64));
        let first = middle.top() - 2;
        for reach in (first..first.max(0) + 66).step_by(2).map(|power| Real::from(1).scale(power)) {
            let roots = self.roots_between(
                middle.subtract(&reach, EXACT),
                &middle.add(&reach, EXACT),
                256,
            )?;
            if let Some(nearest) =
                roots.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
            {
                return self.announce(nearest).map(Some);
            }
        }
        Ok(None)
    }
}

impl Stretch {
    fn closer(&self, (first, last): (usize, usize), heights: Vec<f64>) -> Self {
        Self {
            start: self.place(first),
            step: self.step.scale(-ZOOM),
            cells: (last - first) << ZOOM,
            heights,
        }
    }
}
