//! Integrals. Each piece gets a ball that holds its integral, and the widest is cut until none matters.

use std::cmp::Ordering::Less;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{FIRST_GOAL, GUARD};
use crate::number::calculus::arithmetic::{Arithmetic, Edge, Exact, Limit, Pass, Point, Range};
use crate::number::calculus::curve::{Curve, Leaf, common};
use crate::number::calculus::piece::{End, Piece};
use crate::number::calculus::tape::Id;
use crate::number::calculus::{Obstacle, OrRough, Outcome, Verdict, work_done};
use crate::number::checked::{NOTHING, Size};
use crate::number::{Context, Number};

enum Area {
    Exact(Number),
    /// It could be narrowed by cutting the piece.
    Open(Point),
    Final(Point),
}

/// A piece, its area, and the branch that applies all through it if one does.
type Part = (Piece, Point, Option<Id>);

struct Integration<'a> {
    curve: &'a Curve<'a>,
    /// How many bits of `bulk` the errors must stay below.
    goal: usize,
    /// The size of the largest piece, which is at most that of the integral of `|f|`.
    bulk: Size,
    /// By the size of the error, and then the oldest first.
    open: BTreeMap<(i64, Reverse<usize>), Part>,
    /// Those of the pieces that are not open.
    branches: BTreeSet<Option<Id>>,
    made: usize,
    exact: Number,
    /// The sum of the final balls, if there has been one.
    inexact: Option<Point>,
}

impl Curve<'_> {
    /// The first end is the lower.
    pub fn integral(&self, ends: [End; 2], context: &Context) -> Outcome<Number> {
        let before = work_done();
        match Integration::run(self, ends.clone(), FIRST_GOAL)? {
            Area::Exact(number) => Ok(number),
            area => {
                let again = move |curve: &Curve<'_>, goal| {
                    Ok(Integration::run(curve, ends.clone(), goal)?.point(goal + GUARD))
                };
                self.answer(area.point(0), work_done() - before, again, context)
            }
        }
    }

    /// For a pass that has so many bits.
    pub fn integral_from_0_to_1(&self, bits: usize) -> Outcome<Point> {
        let (ends, goal) = ([0, 1].map(|it| End::At(Number::Int(it))), bits.saturating_sub(GUARD));
        match Integration::run(self, ends, goal.max(FIRST_GOAL)) {
            Err(Obstacle::Verdict(_)) => Err(Obstacle::Rough),
            area => Ok(area?.point(bits)),
        }
    }
}

fn narrower(a: Point, b: Point) -> Point {
    if b.radius() < a.radius() { b } else { a }
}

fn are_opposite(ends: &[End; 2], curve: &Curve<'_>) -> bool {
    let exact = Exact(curve.tape());
    match ends {
        [End::At(a), End::At(b)] => {
            exact.add(a, b).and_then(|sum| exact.signs(&sum)).is_ok_and(|signs| signs[0].is_eq())
        }
        _ => ends.iter().all(|end| end.number().is_none()),
    }
}

impl Area {
    fn point(&self, bits: usize) -> Point {
        match self {
            Self::Exact(number) => Point::of(number, bits),
            Self::Open(point) | Self::Final(point) => point.clone(),
        }
    }
}

impl<'a> Integration<'a> {
    fn run(curve: &'a Curve<'a>, ends: [End; 2], goal: usize) -> Outcome<Area> {
        let (open, branches, exact) = (BTreeMap::new(), BTreeSet::new(), Number::Int(0));
        let mut it =
            Self { curve, goal, bulk: NOTHING, open, branches, made: 0, exact, inexact: None };
        it.add(Piece::new(ends.clone(), 0, 0))?;
        while let Some(worst) = it.open.last_entry()
            && worst.get().1.radius() > it.bulk - goal as f64
        {
            let (piece, ..) = worst.remove();
            let halves = piece.cut(3.0 * goal as f64, curve.tape()).ok_or(Obstacle::Rough);
            let added = halves.and_then(|cut| cut.1.into_iter().try_for_each(|half| it.add(half)));
            added.map_err(|obstacle| obstacle.near(piece.place()))?;
        }
        // Now that it is known to converge, the two halves of an odd function cancel.
        it.branches.extend(it.open.values().map(|piece| piece.2));
        if let (1, Some(&Some(id))) = (it.branches.len(), it.branches.first())
            && curve.tape().is_odd(id, curve.variable)
            && are_opposite(&ends, curve)
        {
            return Ok(Area::Exact(Number::Int(0)));
        }
        let balls = it.open.into_values().map(|it| it.1).chain(it.inexact);
        let exact = || Point::of(&it.exact, goal + GUARD);
        Ok(match balls.map(|it| it.with_bits(goal + GUARD)).reduce(|sum, ball| sum + ball) {
            Some(sum) => Area::Final(sum + exact()),
            None => Area::Exact(it.exact),
        })
    }

    fn add(&mut self, piece: Piece) -> Outcome<()> {
        let (area, branch) = self.area(&piece)?;
        let point = area.point(0);
        self.bulk = self.bulk.max(point.lower());
        if !matches!(area, Area::Open(_)) {
            self.branches.insert(branch);
        }
        match area {
            Area::Exact(number) => {
                self.exact = Exact(self.curve.tape()).add(&self.exact, &number)?
            }
            Area::Final(_) => self.inexact = Some(self.inexact.take().unwrap_or(0.into()) + point),
            Area::Open(_) => {
                self.made += 1;
                self.open
                    .insert((point.radius() as i64, Reverse(self.made)), (piece, point, branch));
            }
        }
        Ok(())
    }

    /// The area, and the branch that applies all through the piece if one does.
    fn area(&self, piece: &Piece) -> Outcome<(Area, Option<Id>)> {
        let curve = self.curve;
        let mut ranges = curve.over(piece)?;
        let leaves = curve.leaves(&mut ranges).or_rough()?.unwrap_or_default();
        let height = |leaf: &Leaf| leaf.value.map(|id| ranges.value(id)).transpose();
        let heights = leaves.iter().map(height).collect::<Outcome<Option<Vec<_>>>>().or_rough()?;
        let height = heights.flatten().and_then(|all| all.into_iter().reduce(Range::hull));
        let mut best = match (&height, piece.middle_and_half(piece.bits)) {
            (Some(height), Ok((_, half))) => height.point() * half * Point::from(2),
            _ => Point::unknown(),
        };
        let mut branch = Some(&leaves).filter(|it| !it.is_empty()).and_then(|it| common(it));
        if branch != Some(None) && (branch.is_none() || height.is_none() || !piece.is_finite()) {
            for side in 0..2 {
                let Some((inside, area)) = self.towards_an_end(piece, side)? else { continue };
                best = narrower(best, area);
                branch = branch.or(inside);
            }
        }
        let Some(id) = branch else {
            if leaves.is_empty() && piece.cuts % 4 == 3 {
                curve.check_prospects(None, piece).or_rough()?;
            }
            let across = self.across_a_border(&leaves, piece).or_rough()?;
            return Ok((Area::Open(narrower(best, across.unwrap_or_else(Point::unknown))), None));
        };
        let id = id.ok_or(Verdict::NoValueOnPart(piece.place_inside()))?;
        if let Some(number) = self.exact_area(id, piece).or_rough()? {
            return Ok((Area::Exact(number), Some(id)));
        }
        let is_fine = best.radius() <= self.bulk.max(best.lower()) - self.goal as f64 - 2.0;
        let smooth = if is_fine { None } else { self.smooth_area(id, piece).or_rough()? };
        if smooth.is_none() && !is_fine && piece.cuts % 4 == 3 {
            curve.check_prospects(Some(id), piece).or_rough()?;
        }
        Ok((smooth.unwrap_or(Area::Open(best)), Some(id)))
    }

    fn exact_area(&self, id: Id, piece: &Piece) -> Outcome<Number> {
        let (curve, tape) = (self.curve, self.curve.tape());
        if tape.is_zero(id) {
            return Ok(Number::Int(0));
        }
        let [End::At(low), End::At(high)] = &piece.ends else { return Err(Obstacle::Rough) };
        let closed = curve.outer.is_empty().then(|| tape.antiderivative(id, curve.variable));
        let at = |end| curve.exactly_at(end)?.value(closed.flatten().ok_or(Obstacle::Rough)?);
        let (low, high) = (at(low)?, at(high)?);
        tape.exactly(|context| high.subtract(&low, context))
    }

    fn smooth_area(&self, id: Id, piece: &Piece) -> Outcome<Area> {
        let (middle, half) = piece.middle_and_half(piece.bits)?;
        let largest = self.curve.over(piece)?.value(id)?.upper();
        // Three places, since the function may be zero at one.
        let mut typical = NOTHING;
        for place in [-5, 1, 6] {
            let x = middle.clone() + half.clone() * Point::of(&Number::Ratio(7, place), 0);
            if typical + half.upper() < self.bulk || self.bulk == NOTHING {
                typical = typical.max(self.curve.at(x, piece.bits)?.value(id)?.lower());
            }
        }
        let size = self.bulk.max(typical.min(largest) + half.upper());
        let size = if size == NOTHING { largest + half.upper() - self.goal as f64 } else { size };
        match self.curve.gauss(id, piece, size - self.goal as f64 - 5.0, self.goal)? {
            (area, true) => Ok(Area::Open(area)),
            (area, false) => Ok(Area::Final(area)),
        }
    }

    /// The branch inside a piece, if the series towards an end shows just one, and the area.
    fn towards_an_end(
        &self,
        piece: &Piece,
        side: usize,
    ) -> Outcome<Option<(Option<Option<Id>>, Point)>> {
        let curve = self.curve;
        if !curve.is_troubled(piece, side)? {
            return Ok(None);
        }
        let (piece, mut branch) = (&piece.with_bits(piece.bits.max(self.goal + GUARD)), None);
        let area = curve.towards(piece, (side, self.goal), |pass| {
            let leaves = curve.leaves(pass)?;
            branch = common(&leaves);
            let mut sum = Range::from(0);
            for leaf in &leaves[..if branch.is_some() { 1 } else { leaves.len() }] {
                let series = pass.value(leaf.value.ok_or(Obstacle::Rough)?)?;
                let area = pass.arithmetic.area(&series, branch.is_none())?;
                sum = sum + area.ok_or(Verdict::Diverges(piece.ends[side].roughly()))?;
            }
            Ok(sum.point())
        });
        let mut area = area.or_rough()?.unwrap_or_else(Point::unknown);
        if let Some(Some(id)) = branch
            && area.radius() > self.bulk - self.goal as f64
            && let Some(other) = self.area_of_waves(id, piece, side).or_rough()?
        {
            area = narrower(area, other);
        }
        Ok(Some((branch, area)))
    }

    /// For a piece with a border in it at no simple place. The guard's test is made the variable.
    fn across_a_border(&self, leaves: &[Leaf], piece: &Piece) -> Outcome<Point> {
        if leaves.is_empty() || leaves.iter().any(|it| it.open.len() != 1) || piece.depth() < 24.0 {
            return Err(Obstacle::Rough);
        }
        let (curve, test) = (self.curve, leaves[0].open[0].0);
        let slope = curve.over(piece)?.value(curve.slope_of(test)?)?;
        let stretch = slope.power(&Number::Int(2)).power(&Number::Ratio(2, -1));
        let at = |side: usize| {
            let end = piece.ends[side].number().ok_or(Obstacle::Rough)?;
            curve.at(Point::of(end, piece.bits), piece.bits)?.value(test)
        };
        let values = [at(0)?, at(1)?];
        if !slope.excludes_zero() || (values[0].clone() * values[1].clone()).sign() != Some(Less) {
            return Err(Obstacle::Rough);
        }
        let mut sum = Range::from(0);
        for value in &values {
            let leaf = leaves.iter().find(|it| Some(it.open[0].1) == value.sign());
            let leaf = leaf.ok_or(Obstacle::Rough)?;
            let mut pass = Edge::pass_to_border(curve, piece, leaf.open[0], value)?;
            let series = pass.value(leaf.value.ok_or(Verdict::NoValueOnPart(piece.place()))?)?;
            let edge = &pass.arithmetic;
            let area = edge.area(&edge.multiply(&series, &edge.within(&stretch)?)?, false)?;
            sum = sum + area.ok_or(Verdict::Diverges(piece.place()))?;
        }
        Ok(sum.point())
    }

    /// For a function that swings for ever towards an end, and dies away too slowly to be bounded.
    fn area_of_waves(&self, id: Id, piece: &Piece, side: usize) -> Outcome<Point> {
        let (curve, tape) = (self.curve, self.curve.tape());
        let pass = &mut Edge::pass(curve, piece, side, 1)?;
        let swings = |pass: &mut Pass<'_, Edge<'_>>, phase: Id| {
            let phase = pass.value(phase)?;
            Outcome::Ok(matches!(
                pass.arithmetic.limit(&phase).or_rough()?,
                Some(Limit::Infinite(_))
            ))
        };
        let phases = tape.phases(id, curve.variable);
        if phases.is_empty() || piece.cuts < 4 {
            return Err(Obstacle::Rough);
        }
        for phase in phases {
            if !swings(pass, phase)? || !pass.excludes_zero(curve.slope_of(phase)?)? {
                return Err(Obstacle::Rough);
            }
        }
        let (closed, rest) =
            tape.by_parts(id, curve.variable, self.goal / 5).ok_or(Obstacle::Rough)?;
        let (at_the_end, rest) = (pass.value(closed)?, pass.value(rest)?);
        let (Limit::Finite(at_the_end), Some(other)) =
            (pass.arithmetic.limit(&at_the_end)?, piece.ends[1 - side].number())
        else {
            return Err(Obstacle::Rough);
        };
        let rest = pass.arithmetic.area(&rest, false)?;
        let rest = rest.ok_or(Verdict::Diverges(piece.ends[side].roughly()))?;
        let at_the_other = curve.at(Point::of(other, piece.bits), piece.bits)?.value(closed)?;
        let rise = Point::of(&at_the_end, piece.bits) - at_the_other;
        Ok(rest.point() + if side == 1 { rise } else { -rise })
    }
}
