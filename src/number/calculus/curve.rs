//! The function that a method studies: which of its branches apply where, and what work is left.

use std::cell::Cell;
use std::cmp::Ordering;
use std::rc::Rc;

use super::arithmetic::{Arithmetic, Disc, Discs, Edge, Exact, Pass, Point, Points, Range, Ranges};
use super::piece::Piece;
use super::tape::{Id, Tape, Variable};
use super::tracer::{Branch, Guard, Tracer};
use super::{Call, Obstacle, OrRough, Outcome, spend, work_done};
use crate::base::Budget;
use crate::number::Number;
use crate::number::checked::NOTHING;

/// The most branches that one pass follows.
const MOST_LEAVES: usize = 48;

#[derive(Clone)]
pub(super) struct Curve<'a> {
    pub tracer: &'a Rc<Tracer>,
    /// Missing once the answer has been given, since the script may then have changed the function.
    call: Option<Call<'a>>,
    budget: &'a Budget,
    /// The work done at which the proof is given up.
    deadline: &'a Cell<u64>,
    /// The body of an inner function, which has no guards.
    body: Option<Id>,
    pub variable: Variable,
    /// The values of the outer functions' variables.
    pub outer: Vec<(Variable, Range)>,
}

/// A branch that the function may take.
pub(super) struct Leaf {
    /// `None` where the function has no value.
    pub value: Option<Id>,
    /// The guards on the way that could have gone otherwise, and their answers.
    pub open: Vec<(Id, Ordering)>,
}

/// The value of all of some leaves, if they agree.
pub(super) fn common(leaves: &[Leaf]) -> Option<Option<Id>> {
    leaves.iter().all(|leaf| leaf.value == leaves[0].value).then(|| leaves[0].value)
}

impl<'a> Curve<'a> {
    pub fn new(
        tracer: &'a Rc<Tracer>,
        call: Option<Call<'a>>,
        budget: &'a Budget,
        deadline: &'a Cell<u64>,
    ) -> Self {
        Self { tracer, call, budget, deadline, body: None, variable: 0, outer: Vec::new() }
    }

    pub fn inner(&self, body: Id, variable: Variable, outer: Vec<(Variable, Range)>) -> Self {
        Self { body: Some(body), variable, outer, ..*self }
    }

    pub fn tape(&self) -> &'a Tape {
        &self.tracer.tape
    }

    /// Allows the work for one answer of so many bits, from now on.
    pub fn renew(&self, bits: usize) {
        self.deadline.set(work_done().saturating_add(super::work_for(bits)));
    }

    /// Allows a little more work.
    pub fn extend(&self, work: u64) {
        self.deadline.update(|deadline| deadline.saturating_add(work));
    }

    pub fn check_work(&self) -> Outcome<()> {
        if work_done() > self.deadline.get() { Err(Obstacle::Unproved(None)) } else { Ok(()) }
    }

    /// Each pass is a step.
    pub fn step(&self) -> Outcome<()> {
        spend(300);
        self.budget.step().map_err(|stop| Obstacle::Error(stop.into()))?;
        self.check_interrupt()?;
        self.check_work()
    }

    pub fn check_interrupt(&self) -> Outcome<()> {
        self.tape().budget().spend(0).map_err(|stop| Obstacle::Error(stop.into()))
    }

    pub fn slope_of(&self, id: Id) -> Outcome<Id> {
        self.tape().slope(id, self.variable)
    }

    pub fn over(&self, piece: &Piece) -> Outcome<Pass<'_, Ranges>> {
        Pass::new(self, Ranges(piece.bits), piece.range.clone())
    }

    pub fn at(&self, x: Point, bits: usize) -> Outcome<Pass<'_, Points>> {
        Pass::new(self, Points(bits), x)
    }

    pub fn exactly_at(&self, x: &Number) -> Outcome<Pass<'_, Exact<'_>>> {
        Pass::new(self, Exact(self.tape()), x.clone())
    }

    /// The sign of a node at a place.
    pub fn sign_at(&self, id: Id, x: &Number, bits: usize) -> Outcome<Ordering> {
        let value = self.at(Point::of(x, bits), bits)?.value(id).or_rough()?;
        match value.and_then(|value| value.sign()) {
            Some(sign) => Ok(sign),
            None => Ok(self.exactly_at(x)?.signs(id)?[0]),
        }
    }

    /// Gives up if the guards, or a node, cannot be bounded even at one ordinary place in a piece, as
    /// happens all along when an inner integral has a singular end.
    pub fn check_prospects(&self, id: Option<Id>, piece: &Piece) -> Outcome<()> {
        let (middle, half) = piece.middle_and_half(piece.bits)?;
        let x = middle + half * Point::of(&Number::Ratio(1009, 137), 0);
        let mut ranges = Pass::new(self, Ranges(piece.bits), Range::around(&x))?;
        let Some(id) = id else {
            return self.leaves(&mut ranges).or_rough()?.map(drop).ok_or(Obstacle::Unproved(None));
        };
        let range = ranges.value(id).or_rough()?;
        let disc =
            Pass::new(self, Discs(piece.bits), Disc::new(x, NOTHING)?)?.value(id).or_rough()?;
        range.and(disc).map(drop).ok_or(Obstacle::Unproved(None))
    }

    /// Asks a question of the series towards one end of a piece, with enough terms for a goal of so many
    /// bits. It asks again with more, if those have cancelled and the question has no answer.
    pub fn towards<T>(
        &self,
        piece: &Piece,
        (side, goal): (usize, usize),
        mut ask: impl FnMut(&mut Pass<'_, Edge<'_>>) -> Outcome<T>,
    ) -> Outcome<T> {
        let length = (goal / 20).clamp(3, 14);
        let mut pass = Edge::pass(self, piece, side, length)?;
        match ask(&mut pass) {
            Err(Obstacle::Rough) if pass.arithmetic.has_cancelled.get() && length < 9 => {
                ask(&mut Edge::pass(self, piece, side, 9)?)
            }
            answer => answer,
        }
    }

    /// Every branch that the function may take for the values in a pass.
    pub fn leaves<A: Arithmetic>(&self, pass: &mut Pass<'_, A>) -> Outcome<Vec<Leaf>> {
        if let Some(body) = self.body {
            return Ok(vec![Leaf { value: Some(body), open: Vec::new() }]);
        }
        let (mut leaves, mut waiting) = (Vec::new(), vec![(0, Vec::new())]);
        while let Some((index, open)) = waiting.pop() {
            match self.tracer.branch(index) {
                _ if leaves.len() + waiting.len() > MOST_LEAVES => return Err(Obstacle::Rough),
                Branch::Value(id) => leaves.push(Leaf { value: Some(id), open }),
                Branch::NoValue => leaves.push(Leaf { value: None, open }),
                Branch::Untraceable if open.is_empty() => return Err(Obstacle::Untraceable),
                Branch::Untraceable => return Err(Obstacle::Rough),
                Branch::Unexplored => {
                    self.step()?;
                    self.tracer.explore(index, self.call.ok_or(Obstacle::Rough)?)?;
                    waiting.push((index, open));
                }
                Branch::Guard(Guard { test, is_preference: true }, first) => {
                    let is_negative = pass.signs(test)?[1].is_lt();
                    waiting.push((first + if is_negative { 0 } else { 2 }, open));
                }
                Branch::Guard(Guard { test, .. }, first) => {
                    let [least, most] = pass.signs(test)?;
                    for sign in least as i8..=most as i8 {
                        let answer = (least != most).then_some((test, sign.cmp(&0)));
                        let open = open.iter().copied().chain(answer).collect();
                        waiting.push((first + (sign + 1) as usize, open));
                    }
                }
            }
        }
        Ok(leaves)
    }

    /// The branch that the function takes at a place.
    pub fn branch_at(&self, x: &Number, bits: usize) -> Outcome<Option<Id>> {
        let quick = self.leaves(&mut self.at(Point::of(x, bits), bits)?).or_rough()?;
        match quick.as_deref().and_then(common) {
            Some(value) => Ok(value),
            None => Ok(self.leaves(&mut self.exactly_at(x)?)?[0].value),
        }
    }

    /// The one branch that the function takes inside a piece, though not at the end that is given
    /// with it. Where a guard changes at an end, only the series towards that end shows this.
    pub fn branch_inside(&self, piece: &Piece) -> Outcome<(Option<Id>, usize)> {
        for side in 0..2 {
            let branch =
                |pass: &mut Pass<'_, Edge<'_>>| common(&self.leaves(pass)?).ok_or(Obstacle::Rough);
            if self.is_troubled(piece, side)?
                && let Some(value) = self.towards(piece, (side, 0), branch).or_rough()?
            {
                return Ok((value, side));
            }
        }
        Err(Obstacle::Rough)
    }

    /// Whether an end is infinite, or a guard may change there.
    pub fn is_troubled(&self, piece: &Piece, side: usize) -> Outcome<bool> {
        let Some(end) = piece.ends[side].number() else { return Ok(true) };
        // A little way off, so that what is only just decided at the end counts too.
        let near = Point::of(end, piece.bits) + Point::up_to(piece.range.width().min(0.0) - 24.0);
        let mut pass = Pass::new(self, Ranges(piece.bits), Range::around(&near))?;
        Ok(match self.leaves(&mut pass).or_rough()?.as_deref().and_then(common) {
            Some(Some(id)) => pass.value(id).or_rough()?.is_none(),
            Some(None) => false,
            None => true,
        })
    }
}
