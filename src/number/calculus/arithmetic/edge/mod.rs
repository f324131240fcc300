//! Short series that hold all the way to an end of a piece, where the function may have no value.
//!
//! The variable is `w`, which goes to infinity: `x` is an end `± 1/w`, or else `±w`.
//!
//! ```text
//! sin(x) / x^1.5  near 0     w^0.5 - 1/6 w^-1.5 + [0, 0.009] w^-3.5
//! ```
//!
//! The first terms are exact, so that they can cancel. A range stands for all the rest.

mod functions;
mod order;

use std::cell::Cell;
use std::cmp::Ordering;

use order::Order;

use super::{Arithmetic, Exact, Pass, Point, Range, Signs};
use crate::number::Number;
use crate::number::calculus::curve::Curve;
use crate::number::calculus::piece::{End, Piece};
use crate::number::calculus::tape::{Function, Id};
use crate::number::calculus::{Obstacle, Outcome, spend};

/// The terms are not zero, and fall in order. The rest has a lower order still, but if its range
/// is infinite, it may outgrow them all.
#[derive(Clone, Default)]
pub(in crate::number::calculus) struct Series {
    terms: Vec<(Order, Number)>,
    rest: Option<(Order, Range)>,
}

pub(in crate::number::calculus) enum Limit {
    Finite(Number),
    Infinite(Ordering),
}

#[derive(Clone)]
pub(in crate::number::calculus) struct Edge<'a> {
    curve: &'a Curve<'a>,
    /// The least `w`, at the other end of the piece.
    start: Range,
    is_infinite: bool,
    bits: usize,
    /// How many exact terms are kept.
    length: usize,
    /// Whether all the exact terms of a sum have cancelled, so that more of them may help.
    pub has_cancelled: Cell<bool>,
}

impl Series {
    fn term(order: Order, factor: Number) -> Self {
        Self { terms: vec![(order, factor)], rest: None }
    }

    fn bounded(order: Order, factor: Range) -> Self {
        Self { terms: Vec::new(), rest: Some((order, factor)) }
    }

    /// `None` for zero.
    fn order(&self) -> Option<&Order> {
        self.terms.first().map(|term| &term.0).or(self.rest.as_ref().map(|rest| &rest.0))
    }

    /// Multiplies it by an order.
    fn shifted(&self, by: &Order) -> Self {
        Self {
            terms: self.terms.iter().map(|(order, it)| (order + by, it.clone())).collect(),
            rest: self.rest.as_ref().map(|(order, it)| (order + by, it.clone())),
        }
    }

    /// Multiplies it by `w`.
    pub fn times_w(&self) -> Self {
        self.shifted(&Order::of_power(1))
    }
}

impl<'a> Edge<'a> {
    /// A pass towards the first or the second end of a piece, whose other end is finite.
    pub fn pass(
        curve: &'a Curve<'a>,
        piece: &Piece,
        side: usize,
        length: usize,
    ) -> Outcome<Pass<'a, Self>> {
        let (End::At(other), bits) = (&piece.ends[1 - side], piece.bits) else {
            return Err(Obstacle::Rough);
        };
        let (other, inwards) = (Point::of(other, bits), 1 - 2 * side as i64);
        let (start, x) = match &piece.ends[side] {
            End::Infinity(sign) => {
                (other * Point::from(*sign), vec![(Order::of_power(1), Number::Int(*sign))])
            }
            End::At(end) => (
                Point::from(inwards) / (other - Point::of(end, bits)),
                vec![(Order::CONSTANT, end.clone()), (Order::of_power(-1), Number::Int(inwards))],
            ),
        };
        if start.sign() != Some(Ordering::Greater) {
            return Err(Obstacle::Rough);
        }
        let (start, is_infinite) = (Range::around(&start), x.len() == 1);
        let edge =
            Self { curve, start, is_infinite, bits, length, has_cancelled: Cell::new(false) };
        let x = edge.gather(x, Vec::new())?;
        Pass::new(curve, edge, x)
    }

    /// A pass in which a node stands in for the variable. It dies away from a value that has a sign,
    /// while the variable is anywhere in a piece.
    pub fn pass_to_border(
        curve: &'a Curve<'a>,
        piece: &Piece,
        (test, sign): (Id, Ordering),
        value: &Point,
    ) -> Outcome<Pass<'a, Self>> {
        let (start, bits) =
            (Range::around(&(Point::from(sign as i64) / value.clone())), piece.bits);
        let edge = Self {
            curve,
            start,
            is_infinite: false,
            bits,
            length: 3,
            has_cancelled: Cell::new(false),
        };
        let mut pass =
            Pass::new(curve, edge, Series::bounded(Order::CONSTANT, piece.range.clone()))?;
        pass.values.insert(test, Series::term(Order::of_power(-1), Number::Int(sign as i64)));
        Ok(pass)
    }

    fn exact(&self) -> Exact<'a> {
        Exact(self.curve.tape())
    }

    /// Adds up terms and bounds, and keeps the first few exact.
    fn gather(
        &self,
        mut all: Vec<(Order, Number)>,
        mut bounds: Vec<(Order, Range)>,
    ) -> Outcome<Series> {
        spend(400 * (all.len() + bounds.len()) as u64);
        all.sort_by(|a, b| b.0.cmp(&a.0));
        bounds.retain(|bound| bound.1.signs() != [Ordering::Equal; 2]);
        let (mut terms, mut floor) = (Vec::new(), bounds.iter().map(|it| &it.0).max().cloned());
        for alike in all.chunk_by(|a, b| a.0 == b.0) {
            let (order, mut others) = (alike[0].0.clone(), alike[1..].iter());
            let sum =
                others.try_fold(alike[0].1.clone(), |sum, it| self.exact().add(&sum, &it.1))?;
            let is_kept = terms.len() < self.length && floor.as_ref().is_none_or(|it| order > *it);
            match is_kept.then(|| self.exact().signs(&sum)) {
                Some(Ok([Ordering::Equal, _])) => {}
                Some(Ok(_)) => terms.push((order, sum)),
                Some(Err(Obstacle::Rough)) | None => {
                    floor = floor.max(Some(order.clone()));
                    bounds.push((order, Range::of(&sum, self.bits)));
                }
                Some(Err(other)) => return Err(other),
            }
        }
        let rest = floor.map(|floor| {
            let sum = self.at_order(&floor, bounds);
            (floor, sum)
        });
        if terms.is_empty() && !all.is_empty() && rest.is_some() {
            self.has_cancelled.set(true);
        }
        Ok(Series { terms, rest })
    }

    /// The sum of some bounds, over an order that none of them outgrows.
    fn at_order(&self, top: &Order, bounds: Vec<(Order, Range)>) -> Range {
        let below = -top;
        let part = |(order, factor): (Order, Range)| match order == *top {
            true => factor,
            false => factor * (&order + &below).values(&self.start, self.bits),
        };
        bounds.into_iter().map(part).fold(Range::from(0), |sum, part| sum + part)
    }

    fn bounds(&self, a: &Series) -> Vec<(Order, Range)> {
        let terms = a.terms.iter().map(|(order, it)| (order.clone(), Range::of(it, self.bits)));
        terms.chain(a.rest.clone()).collect()
    }

    /// All of a series as one range times its order.
    fn leading(&self, a: &Series) -> (Order, Range) {
        let order = a.order().cloned().unwrap_or_default();
        let factor = self.at_order(&order, self.bounds(a));
        (order, factor)
    }

    pub fn range(&self, a: &Series) -> Range {
        let (order, factor) = self.leading(a);
        factor * order.values(&self.start, self.bits)
    }

    pub fn limit(&self, a: &Series) -> Outcome<Limit> {
        let is_bounded = a.rest.as_ref().is_none_or(|rest| rest.1.upper() < f64::INFINITY);
        match (a.order().map(|order| order.cmp(&Order::CONSTANT)), a.terms.first()) {
            (None | Some(Ordering::Less), _) if is_bounded => Ok(Limit::Finite(Number::Int(0))),
            (Some(Ordering::Equal), Some(term)) if is_bounded => Ok(Limit::Finite(term.1.clone())),
            (Some(Ordering::Greater), _) if let Some(sign) = self.final_sign(a) => {
                Ok(Limit::Infinite(sign))
            }
            _ => Err(Obstacle::Rough),
        }
    }

    /// The sign close to the end, if the series keeps its order there.
    fn final_sign(&self, a: &Series) -> Option<Ordering> {
        let (_, first) = self.bounds(a).into_iter().next()?;
        let sign = first.excludes_zero().then(|| first.signs()[0])?;
        // A rest that has no bound on the other side may outgrow the first term.
        let opposite =
            |rest: &Range| if sign.is_gt() { rest.low.is_some() } else { rest.high.is_some() };
        a.rest.as_ref().is_none_or(|rest| opposite(&rest.1)).then_some(sign)
    }

    /// The integral over the piece; `None` if it diverges. With `is_partial`, over any part of it.
    pub fn area(&self, a: &Series, is_partial: bool) -> Outcome<Option<Range>> {
        let a = if self.is_infinite { a.clone() } else { a.shifted(&Order::of_power(-2)) };
        let mut sum = Range::from(0);
        for (order, factor) in self.bounds(&a) {
            let Some(size) = order.integral(&self.start, self.bits) else {
                let diverges = !is_partial && self.final_sign(&a).is_some();
                return if diverges { Ok(None) } else { Err(Obstacle::Rough) };
            };
            sum = sum + size * if is_partial { factor.hull(Range::from(0)) } else { factor };
        }
        Ok(Some(sum))
    }
}

impl Arithmetic for Edge<'_> {
    type Value = Series;

    fn constant(&self, number: &Number) -> Outcome<Series> {
        self.gather(vec![(Order::CONSTANT, number.clone())], Vec::new())
    }

    fn within(&self, range: &Range) -> Outcome<Series> {
        Ok(Series::bounded(Order::CONSTANT, range.clone()))
    }

    fn add(&self, a: &Series, b: &Series) -> Outcome<Series> {
        let rests = a.rest.iter().chain(&b.rest).cloned().collect();
        self.gather([&a.terms[..], &b.terms].concat(), rests)
    }

    fn multiply(&self, a: &Series, b: &Series) -> Outcome<Series> {
        let mut terms = Vec::new();
        for (x, y) in a.terms.iter().flat_map(|x| b.terms.iter().map(move |y| (x, y))) {
            terms.push((&x.0 + &y.0, self.exact().multiply(&x.1, &y.1)?));
        }
        let times = |rest: &Option<(Order, Range)>, other: &Series| {
            let (rest, (order, factor)) =
                (rest.as_ref()?, other.order().map(|_| self.leading(other))?);
            Some((&rest.0 + &order, rest.1.clone() * factor))
        };
        let a_terms = Series { terms: a.terms.clone(), rest: None };
        self.gather(terms, times(&a.rest, b).into_iter().chain(times(&b.rest, &a_terms)).collect())
    }

    fn power(&self, a: &Series, exponent: &Number) -> Outcome<Series> {
        self.raised(a, exponent)
    }

    fn function(&self, function: Function, a: &Series) -> Outcome<Series> {
        self.through(function, a)
    }

    fn signs(&self, a: &Series) -> Outcome<Signs> {
        Ok(self.leading(a).1.signs())
    }
}
