//! The place of a least value. It is at an end, at a zero of the slope, or on a guard's border, so
//! those are listed and compared. A piece is dropped once all of it is above a value already seen.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::collections::VecDeque;

use super::roots::DEEPEST;
use super::zeros::{Search, Zero};
use crate::number::calculus::arithmetic::{Limit, Pass, Range, Ranges};
use crate::number::calculus::curve::{Curve, Leaf, common};
use crate::number::calculus::piece::{End, Piece};
use crate::number::calculus::tape::Id;
use crate::number::calculus::{Obstacle, OrRough, Outcome, Verdict};
use crate::number::{Context, Doubt, Number};

/// The bits to which the values of close rivals are compared.
const CLOSELY: usize = 256;

#[derive(Clone)]
enum Place {
    End(End),
    Zero(Zero),
}

#[derive(Clone)]
struct Candidate {
    place: Place,
    /// The node that gives its value there.
    id: Id,
    /// Otherwise the function only comes ever closer to the value.
    is_reached: bool,
}

struct Descent<'a> {
    curve: &'a Curve<'a>,
    candidates: Vec<(Candidate, Range)>,
    /// The least value is not above all of this.
    best: Range,
}

impl Curve<'_> {
    /// The first end is the lower, unless they are equal. Of several places, it gives the first.
    pub fn lowest_place(
        &self,
        ends: [End; 2],
        is_point: bool,
        context: &Context,
    ) -> Outcome<Number> {
        let mut descent = Descent { curve: self, candidates: Vec::new(), best: Range::ALL };
        ends.iter().filter_map(End::number).try_for_each(|end| descent.consider_place(end, 0))?;
        let mut waiting: VecDeque<_> =
            (!is_point).then(|| Piece::new(ends, 0, 0)).into_iter().collect();
        while let Some(piece) = waiting.pop_front() {
            let near = |obstacle: Obstacle| obstacle.near(piece.place());
            if descent.settle(&piece).or_rough().map_err(near)?.is_none() {
                let (place, halves) =
                    piece.cut(DEEPEST, self.tape()).ok_or(near(Obstacle::Rough))?;
                descent.consider_place(&place, halves[0].bits).map_err(near)?;
                waiting.extend(halves);
            }
        }
        descent.choose(context)
    }
}

impl Place {
    fn exact(&self) -> Option<&Number> {
        match self {
            Self::End(end) => end.number(),
            Self::Zero(zero) => zero.exact.as_ref(),
        }
    }

    fn roughly(&self) -> f64 {
        match self {
            Self::End(end) => end.roughly(),
            Self::Zero(zero) => zero.range.point().roughly(),
        }
    }
}

impl Descent<'_> {
    fn value(&self, Candidate { place, id, .. }: &Candidate, bits: usize) -> Outcome<Range> {
        let x = match place {
            Place::End(end) => end.number().map_or(Range::ALL, |it| Range::of(it, bits)),
            Place::Zero(zero) if bits == 0 => zero.range.clone(),
            Place::Zero(zero) => self.curve.narrowed(zero, bits)?,
        };
        Pass::new(self.curve, Ranges(bits), x)?.value(*id)
    }

    fn consider(&mut self, place: Place, id: Id, is_reached: bool) -> Outcome<()> {
        let candidate = Candidate { place, id, is_reached };
        let value = self.value(&candidate, 0)?;
        value.low.as_ref().ok_or(Obstacle::Rough)?;
        if !self.best.is_below(&value) {
            self.best = self.best.clone().meet(Range { low: None, high: value.high.clone() });
            self.candidates.push((candidate, value));
        }
        Ok(())
    }

    fn consider_place(&mut self, x: &Number, bits: usize) -> Outcome<()> {
        let branch = self.curve.branch_at(x, bits)?;
        branch.map_or(Ok(()), |id| self.consider(Place::End(End::At(x.clone())), id, true))
    }

    /// Lists the candidates inside a piece. It is rough if that must be cut first.
    fn settle(&mut self, piece: &Piece) -> Outcome<()> {
        let (curve, tape) = (self.curve, self.curve.tape());
        let mut search = Search::new(curve, piece)?;
        let leaves = curve.leaves(&mut search.ranges).or_rough()?;
        let mut is_above = leaves.is_some();
        for id in leaves.iter().flatten().filter_map(|leaf| leaf.value) {
            is_above &=
                search.ranges.value(id).or_rough()?.is_some_and(|it| self.best.is_below(&it));
        }
        let (branch, side) = match leaves.as_deref().and_then(common) {
            _ if is_above => return Ok(()),
            Some(branch) if piece.is_finite() => (branch, None),
            _ => match curve.branch_inside(piece).or_rough()? {
                Some((branch, side)) => (branch, Some(side)),
                None => return self.settle_border(&leaves.ok_or(Obstacle::Rough)?, &mut search),
            },
        };
        let Some(id) = branch else { return Ok(()) };
        if let Some(side) = side {
            let limit = curve.towards(piece, (side, 0), |pass| {
                let series = pass.value(id)?;
                pass.arithmetic.limit(&series)
            })?;
            let end = &piece.ends[side];
            match limit {
                Limit::Finite(limit) => {
                    self.consider(Place::End(end.clone()), tape.constant(&limit), false)?
                }
                Limit::Infinite(Less) => return Err(Verdict::NoExtreme(end.roughly()).into()),
                Limit::Infinite(_) => {}
            }
        }
        let slope = curve.slope_of(id)?;
        // Where it is level, the finite end at which the piece's own branch applies will do.
        match if tape.is_zero(slope) { None } else { search.zero(slope)? } {
            Some(zero) => self.consider(Place::Zero(zero), id, true),
            None => Ok(()),
        }
    }

    /// A piece with one guard's border in it, and no turning point on either side.
    fn settle_border(&mut self, leaves: &[Leaf], search: &mut Search<'_>) -> Outcome<()> {
        if leaves.iter().any(|leaf| leaf.open.len() != 1) {
            return Err(Obstacle::Rough);
        }
        let test = leaves[0].open[0].0;
        for Leaf { value, open } in leaves {
            let is_monotonic = match value.filter(|_| open[0].1 != Equal) {
                Some(id) => {
                    let slope = self.curve.slope_of(id)?;
                    let signs = search.ranges.signs(slope)?;
                    signs != [Less, Greater]
                }
                None => true,
            };
            is_monotonic.then_some(()).ok_or(Obstacle::Rough)?;
        }
        // A simple border is better made a cut.
        let zero =
            search.zero(test)?.filter(|it| it.exact.is_none() && search.has_plain_ends(test));
        let place = Place::Zero(zero.ok_or(Obstacle::Rough)?);
        for Leaf { value, open } in leaves {
            value.map(|id| self.consider(place.clone(), id, open[0].1 == Equal)).transpose()?;
        }
        Ok(())
    }

    fn choose(self, context: &Context) -> Outcome<Number> {
        let mut rivals = Vec::new();
        for (candidate, _) in self.candidates.iter().filter(|it| !self.best.is_below(&it.1)) {
            rivals.push((candidate, self.value(candidate, CLOSELY)?));
        }
        let highs = rivals.iter().map(|it| Range { low: None, high: it.1.high.clone() });
        let best = highs.fold(Range::ALL, Range::meet);
        rivals.retain(|rival| !best.is_below(&rival.1));
        rivals.sort_by(|a, b| a.0.place.roughly().total_cmp(&b.0.place.roughly()));
        let first = rivals.first().ok_or(Verdict::NoValueAnywhere)?.0;
        let is_vague = |value: &Range| value.width() > value.upper().clamp(0.0, 1e18) - 100.0;
        if rivals.len() > 1 && rivals.iter().any(|it| is_vague(&it.1)) {
            return Err(Obstacle::Unproved(Some(first.place.roughly())));
        }
        let reached = rivals.iter().map(|it| it.0).find(|it| it.is_reached);
        let chosen = reached.ok_or(Verdict::NoExtreme(first.place.roughly()))?;
        let is_same_place = |other: &Candidate| match (&chosen.place, &other.place) {
            (Place::Zero(a), Place::Zero(b)) => {
                !a.range.is_below(&b.range) && !b.range.is_below(&a.range)
            }
            (a, b) => a.exact().zip(b.exact()).is_some_and(|(a, b)| a.is_twin_of(b)),
        };
        for (rival, _) in rivals.iter().filter(|rival| !is_same_place(rival.0)) {
            if self.is_at_most(chosen, rival).or_rough()? != Some(true) {
                context.checks.notes.raise(Doubt::Tie { places: 70 })?;
                break;
            }
        }
        match chosen.place.clone() {
            Place::Zero(zero) => self.curve.number_of(zero, context),
            Place::End(end) => end.number().cloned().ok_or(Obstacle::Rough),
        }
    }

    fn is_at_most(&self, a: &Candidate, b: &Candidate) -> Outcome<bool> {
        let tape = self.curve.tape();
        let value = |it: &Candidate| match tape.as_constant(it.id) {
            Some(constant) => Ok(constant),
            None => self.curve.exactly_at(it.place.exact().ok_or(Obstacle::Rough)?)?.value(it.id),
        };
        let (a, b) = (value(a)?, value(b)?);
        Ok(tape.exactly(|context| a.compare(&b, context))?.is_le())
    }
}
