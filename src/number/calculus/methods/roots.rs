//! Roots. A piece is settled once it is shown to hold none, or just one, and each cut is tested itself.

use std::cmp::Ordering::Equal;

use super::zeros::{Search, Zero};
use crate::base::{Limit, limits};
use crate::number::calculus::arithmetic::{Point, QUICK, Range};
use crate::number::calculus::curve::{Curve, Leaf, common};
use crate::number::calculus::piece::{End, MOST_BITS, Piece};
use crate::number::calculus::{Obstacle, OrRough, Outcome, Verdict};
use crate::number::{Context, Number, NumberError};

/// A piece whose ends share so many bits is not cut again.
pub(super) const DEEPEST: f64 = 170.0;
/// So many roots are a crowd. Its search may take longer, and spends no time on forms such as `3π`.
const CROWD: usize = 200;

#[derive(Default)]
pub(in crate::number::calculus) struct Roots {
    pub all: Vec<Number>,
    /// A place at which there may be more or fewer.
    pub doubt: Option<f64>,
}

/// What is still to be looked at, or has been found.
enum Task {
    Piece(Piece),
    /// With the bits that it takes.
    Place(Number, usize),
    Zero(Zero),
    /// A piece that is too narrow to cut, and whether the function comes close to zero in it.
    Sliver(Range, bool),
}

impl Task {
    /// How far it is above a place.
    fn offset_from(&self, x: &Range, bits: usize) -> Range {
        let range = match self {
            Self::Piece(piece) => piece.range.clone(),
            Self::Place(place, _) => Range::of(place, bits),
            Self::Zero(Zero { range, .. }) | Self::Sliver(range, _) => range.clone(),
        };
        range - x.clone()
    }
}

impl Curve<'_> {
    /// In order. The first end is the lower, unless they are equal.
    pub fn all_roots(&self, ends: [End; 2], is_point: bool, context: &Context) -> Outcome<Roots> {
        let [first, last] = ends.each_ref().map(|end| Some(Task::Place(end.number()?.clone(), 0)));
        let others =
            (!is_point).then(|| last.into_iter().chain([Task::Piece(Piece::new(ends, 0, 0))]));
        let mut waiting: Vec<_> = others.into_iter().flatten().chain(first).collect();
        let (mut roots, mut last_sliver) = (Roots::default(), None::<Range>);
        while let Some(task) = waiting.pop() {
            if let Task::Sliver(range, is_root) = &task {
                // Neighbours are one root.
                let wider = Range::around(&(range.point() + Point::up_to(range.width() + 40.0)));
                if *is_root
                    && last_sliver.replace(range.clone()).is_some_and(|it| !it.is_below(&wider))
                {
                    continue;
                }
            }
            let count = roots.all.len();
            match self.perform(task, &mut roots, context) {
                // Samples would find only a few of them.
                Err(Obstacle::Unproved(_)) if count > CROWD => {
                    return Err(NumberError::Limit(Limit::Roots).into());
                }
                tasks => waiting.extend(tasks?.into_iter().rev()),
            }
            if count == CROWD && roots.all.len() > CROWD && roots.doubt.is_none() {
                self.extend(6 * limits::PROOF_WORK);
            }
        }
        Ok(roots)
    }

    /// Works outwards from the guess on both sides, until all that is left is further than a root.
    pub fn root_near(&self, guess: &Number, context: &Context) -> Outcome<Roots> {
        let size = Point::of(guess, 0).upper();
        let bits = if size < 40.0 { 0 } else { (size as usize).min(MOST_BITS) + 128 };
        let centre = Range::of(guess, bits);
        let line = Task::Piece(Piece::new([End::Infinity(-1), End::Infinity(1)], 0, 0));
        // Above the guess and below it, each with its distance, and the nearest last.
        let mut sides = [vec![(line, Range::from_least(0))], Vec::new()];
        let (mut roots, mut reach) = (Roots::default(), Range::ALL);
        let gap = |distance: &Range| Range::new(distance.low.clone(), distance.low.clone());
        loop {
            let [above, below] = sides.each_ref().map(|side| side.last().map(|it| gap(&it.1)));
            let side =
                usize::from(above.is_none_or(|far| below.is_some_and(|it| it.is_below(&far))));
            let is_in_reach =
                |task: &mut (Task, Range)| (gap(&task.1) - reach.clone()).signs()[0].is_lt();
            let Some((task, distance)) = sides[side].pop_if(is_in_reach) else { break };
            let count = roots.all.len();
            let tasks = self.perform(task, &mut roots, context)?;
            if roots.all.len() > count {
                reach = reach.meet(Range { low: None, ..distance });
            }
            let first_above = sides[0].len();
            for task in tasks {
                match task.offset_from(&centre, bits) {
                    offset if offset.signs()[1].is_le() => sides[1].push((task, -offset)),
                    offset => sides[0].insert(first_above, (task, offset.size())),
                }
            }
        }
        // Of two that are as near, the greater.
        let is_nearer = |a: &Number, b: &Number| {
            let sign = |context: &Context| {
                let [a, b, guess] = [a, b, guess].map(|it| context.formula(it.clone()));
                Ok(((a.clone() - b.clone()).sign()?, (a + b - guess * 2).sign().unwrap_or(0)))
            };
            self.tape().exactly(sign).is_ok_and(|(order, middle)| (order > 0) == (middle <= 0))
        };
        match roots.all.into_iter().reduce(|a, b| if is_nearer(&b, &a) { b } else { a }) {
            Some(nearest) => Ok(Roots { all: vec![nearest], ..roots }),
            None => {
                Err(roots.doubt.map_or(Verdict::NoRoot.into(), |it| Obstacle::Unproved(Some(it))))
            }
        }
    }

    /// Records what has been found, or gives the tasks that follow from one, from left to right.
    fn perform(&self, task: Task, roots: &mut Roots, context: &Context) -> Outcome<Vec<Task>> {
        match task {
            Task::Piece(piece) => {
                let is_crowded = roots.all.len() > CROWD;
                return self.examine(&piece, is_crowded).map_err(|it| it.near(piece.place()));
            }
            Task::Zero(zero) => roots.all.push(self.number_of(zero, context)?),
            Task::Place(place, bits) => match self.is_root(&place, bits) {
                Ok(is_root) => roots.all.extend(is_root.then_some(place)),
                Err(Obstacle::Rough) => return Ok(vec![self.sliver(Range::of(&place, 256))?]),
                Err(other) => return Err(other),
            },
            Task::Sliver(range, is_root) => {
                let middle = range.point();
                roots.doubt.get_or_insert(middle.roughly());
                if is_root && range.excludes_zero() {
                    let digits = context.digits_for(&[]).min(45);
                    roots.all.push(Number::from_real(&middle.ball().middle, digits)?);
                } else if is_root && range.width() == f64::NEG_INFINITY {
                    roots.all.push(Number::Int(0));
                }
            }
        }
        Ok(Vec::new())
    }

    fn is_root(&self, x: &Number, bits: usize) -> Outcome<bool> {
        for factor in self.branch_at(x, bits)?.into_iter().flat_map(|id| self.tape().factors(id)) {
            let sign = self.sign_at(factor, x, bits).or_else(|obstacle| match obstacle {
                Obstacle::Rough => self.sign_at(factor, x, bits + 1024),
                other => Err(other),
            });
            if sign? == Equal {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn sliver(&self, range: Range) -> Outcome<Task> {
        let piece =
            Piece { ends: [End::Infinity(-1), End::Infinity(1)], range, bits: 256, cuts: 0 };
        let mut pass = self.over(&piece)?;
        let mut is_root = false;
        for id in self.leaves(&mut pass)?.iter().filter_map(|leaf| leaf.value) {
            let values = pass.value(id)?;
            let is_small = values.upper() < piece.range.width().max(-400.0) / 8.0;
            is_root |= !values.excludes_zero() && is_small && piece.range.width() < 0.0;
        }
        // What is as close to zero some way off has no root that can be told from the rest.
        let aside = piece.range.point().middle() + Point::of(&Number::Ratio(1 << 20, 1), 256);
        let mut pass = self.at(aside, 256)?;
        if is_root
            && let Some(Some(id)) = common(&self.leaves(&mut pass)?)
            && !pass.excludes_zero(id)?
        {
            return Err(Obstacle::Rough);
        }
        Ok(Task::Sliver(piece.range, is_root))
    }

    fn examine(&self, piece: &Piece, is_crowded: bool) -> Outcome<Vec<Task>> {
        let mut search = Search::new(self, piece)?;
        search.tries_only_fractions = is_crowded;
        if let Some(zero) = self.root_inside(&mut search, piece).or_rough()? {
            return Ok(zero.map(Task::Zero).into_iter().collect());
        }
        let bits = if search.is_blurred { 2 * piece.bits.max(QUICK) } else { piece.bits };
        Ok(match piece.with_bits(bits.min(MOST_BITS)).cut(DEEPEST, self.tape()) {
            Some((place, [left, right])) => {
                let place = Task::Place(place, left.bits);
                vec![Task::Piece(left), place, Task::Piece(right)]
            }
            None if piece.is_finite() => vec![self.sliver(piece.range.clone())?],
            None => return Err(Obstacle::Rough),
        })
    }

    fn root_inside(&self, search: &mut Search<'_>, piece: &Piece) -> Outcome<Option<Zero>> {
        let tape = self.tape();
        let leaves = self.leaves(&mut search.ranges).or_rough()?;
        let branch = leaves.as_deref().and_then(common);
        if let (Some(leaves), None) = (leaves, branch)
            && let Some(found) = self.root_among(&leaves, search).or_rough()?
        {
            return Ok(found);
        }
        match branch.map_or_else(|| Outcome::Ok(self.branch_inside(piece)?.0), Ok)? {
            Some(id) if tape.is_zero(id) => Err(Verdict::Flat(piece.place_inside()).into()),
            Some(id) => search.zero(id),
            None => Ok(None),
        }
    }

    /// Where several branches meet, a root is found only at the border itself, as in `abs(f(x))`.
    fn root_among(&self, leaves: &[Leaf], search: &mut Search<'_>) -> Outcome<Option<Zero>> {
        let (tape, mut border) = (self.tape(), None);
        for Leaf { value, open } in leaves {
            match (*value, &open[..]) {
                (Some(id), &[(test, Equal)]) if tape.is_zero(id) && border.is_none() => {
                    border = Some(test)
                }
                (Some(id), _) => {
                    for factor in tape.factors(id) {
                        search
                            .ranges
                            .excludes_zero(factor)?
                            .then_some(())
                            .ok_or(Obstacle::Rough)?;
                    }
                }
                (None, _) => {}
            }
        }
        Ok(border.map(|test| search.zero(test)).transpose()?.flatten())
    }
}
