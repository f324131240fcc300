//! Powers and functions of a series: by Taylor's theorem near a finite value, and by their own
//! rules where the operand grows.

use std::cmp::Ordering::{Greater, Less};

use dashu_ratio::RBig;

use super::{Edge, Order, Series};
use crate::number::Number;
use crate::number::calculus::arithmetic::{Arithmetic, Pass, Point, Range, Ranges};
use crate::number::calculus::tape::{Function, Id, SPARE};
use crate::number::calculus::{Obstacle, Outcome};
use crate::number::checked::Operation;

/// A short fraction between zero and a point that has no radius.
fn towards_zero(point: &Point) -> RBig {
    let shrunk = point.clone() * Point::of(&Number::Ratio(128, 127), 0);
    let short = shrunk.ball().middle.round(10);
    short.scale(short.top().clamp(-4000, 40) - short.top()).to_fraction()
}

impl Edge<'_> {
    /// A function of the spare variable at `centre + small`, where `small` dies away.
    fn taylor(&self, mut node: Id, centre: &Number, small: &Series) -> Outcome<Series> {
        let (tape, exact) = (self.curve.tape(), self.exact());
        let alone = self.curve.inner(node, SPARE, Vec::new());
        let mut at_centre = Pass::new(&alone, exact.clone(), centre.clone())?;
        let (mut sum, mut power) = (Series::default(), self.constant(&Number::Int(1))?);
        for count in 1..=self.length as i64 {
            let term = self.multiply(&self.constant(&at_centre.value(node)?)?, &power)?;
            (sum, power) = (self.add(&sum, &term)?, self.multiply(&power, small)?);
            node = tape.divide(tape.slope(node, SPARE)?, tape.int(count));
        }
        let between = Range::of(centre, self.bits) + self.range(small);
        let last = Pass::new(&alone, Ranges(self.bits), between)?.value(node)?;
        self.add(&sum, &self.multiply(&self.within(&last)?, &power)?)
    }

    /// A series as its first term times 1 plus something that dies away, and never reaches -1.
    fn relative(&self, a: &Series) -> Outcome<Series> {
        let (order, factor) = &a.terms[0];
        let later = Series { terms: a.terms[1..].to_vec(), rest: a.rest.clone() };
        let inverse = Series::term(-order, self.exact().power(factor, &Number::Int(-1))?);
        let small = self.multiply(&later, &inverse)?;
        Range::from(-1).is_below(&self.range(&small)).then_some(small).ok_or(Obstacle::Rough)
    }

    pub(super) fn raised(&self, a: &Series, exponent: &Number) -> Outcome<Series> {
        let Some(times) = exponent.fraction() else {
            let logarithm = self.multiply(&self.constant(exponent)?, &self.ln(a)?)?;
            return self.exp(&logarithm);
        };
        let tape = self.curve.tape();
        match (a.terms.first(), exponent) {
            (Some(_), &Number::Int(count @ 2..=16)) => {
                (1..count).try_fold(a.clone(), |product, _| self.multiply(&product, a))
            }
            (Some((order, factor)), _) if let Ok(small) = self.relative(a) => {
                let first =
                    Series::term(order.times(&times), self.exact().power(factor, exponent)?);
                let node = tape.power(tape.variable(SPARE), exponent);
                self.multiply(&first, &self.taylor(node, &Number::Int(1), &small)?)
            }
            _ => {
                let (order, factor) = self.leading(a);
                Ok(Series::bounded(order.times(&times), factor.power(exponent)))
            }
        }
    }

    fn ln(&self, a: &Series) -> Outcome<Series> {
        let (order, factor) = self.leading(a);
        let of_factor = match a.terms.first() {
            Some((_, first)) => {
                let node = self.spare(Function::Ln);
                let small = self.taylor(node, &Number::Int(1), &self.relative(a)?)?;
                self.add(&self.constant(&self.exact().function(Function::Ln, first)?)?, &small)?
            }
            None => self.within(&factor.function(Function::Ln))?,
        };
        if order != Order::CONSTANT && !Range::from(3).is_below(&self.start) {
            return Err(Obstacle::Rough);
        }
        let terms = vec![(Order::of_power(1), order.rate), (Order::of_logs(1), order.power)];
        let terms = terms.into_iter().map(|(order, factor)| (order, factor.into())).collect();
        // `ln(ln(w))` is between 0 and the root of `ln(w)`.
        let slowest = Range::from(0).hull(Range::of(&order.logs.into(), self.bits));
        let root = Order::of_logs(RBig::ONE / RBig::from(2));
        self.add(&of_factor, &self.gather(terms, vec![(root, slowest)])?)
    }

    /// Terms in `w` and `ln(w)` become an order. What grows faster, or in any other way, is bounded on one side.
    fn exp(&self, a: &Series) -> Outcome<Series> {
        let (mut order, mut rest) = (Order::CONSTANT, a.clone());
        rest.terms.retain(|(its, factor)| {
            match factor.fraction().filter(|_| a.order() <= Some(&Order::of_power(1))) {
                Some(rate) if *its == Order::of_power(1) => order.rate = rate.into_owned(),
                Some(power) if *its == Order::of_logs(1) => order.power = power.into_owned(),
                _ => return true,
            }
            false
        });
        if rest.order() <= Some(&Order::CONSTANT) {
            return Ok(self.of_bounded(Function::Exp, &rest)?.shifted(&order));
        }
        let has_logs = Range::from(3).is_below(&self.start);
        for scale in [Order::of_power(1), Order::of_logs(1)].iter().take(1 + usize::from(has_logs))
        {
            let ratio = self.range(&rest.shifted(&-scale));
            let (least, factor) = match (ratio.signs(), ratio.low, ratio.high) {
                ([_, Less], _, Some(high)) if high.lower() > -4000.0 => {
                    (high, Range::of_ints(0, 1))
                }
                ([Greater, _], Some(low), _) if low.lower() > -4000.0 => {
                    (low, Range::from_least(1))
                }
                _ => continue,
            };
            let times = towards_zero(&least);
            let bound =
                Order { rate: &scale.power * &times, ..Order::of_power(&scale.logs * times) };
            return Ok(Series::bounded(&order + &bound, factor));
        }
        Ok(self.within(&self.range(&rest).function(Function::Exp))?.shifted(&order))
    }

    fn spare(&self, function: Function) -> Id {
        let tape = self.curve.tape();
        tape.function(function, tape.variable(SPARE))
    }

    fn of_bounded(&self, function: Function, a: &Series) -> Outcome<Series> {
        let mut small = a.clone();
        let centre = match a.terms.first() {
            Some((order, _)) if *order == Order::CONSTANT => small.terms.remove(0).1,
            _ => Number::Int(0),
        };
        match small.order() < Some(&Order::CONSTANT)
            && matches!(function.operation(), Some(Operation::Function(_)))
        {
            true => self.taylor(self.spare(function), &centre, &small),
            false => self.within(&self.range(a).function(function)),
        }
    }

    pub(super) fn through(&self, function: Function, a: &Series) -> Outcome<Series> {
        let tape = self.curve.tape();
        let times =
            |factor: Id, it: &Series| self.multiply(&self.constant(&tape.exponent(factor))?, it);
        let grows = a.order() > Some(&Order::CONSTANT);
        match (function, self.signs(a)?) {
            (Function::Ln, _) => self.ln(a),
            (Function::Exp, _) => self.exp(a),
            // Towards its pole, it is `Γ(a + 1) / a`.
            (Function::Gamma, _) if a.order() < Some(&Order::CONSTANT) => {
                let next =
                    self.of_bounded(function, &self.add(a, &self.constant(&Number::Int(1))?)?)?;
                self.multiply(&next, &self.raised(a, &Number::Int(-1))?)
            }
            (Function::Atan, [Greater, sign] | [sign, Less]) if grows => {
                let quarter = tape.times(tape.pi()?, Number::Ratio(2, sign as i64));
                let rest = self.of_bounded(function, &self.raised(a, &Number::Int(-1))?)?;
                self.add(&self.constant(&tape.exponent(quarter))?, &times(tape.int(-1), &rest)?)
            }
            // It is within `e^(-a²)` of 0 or of 2.
            (Function::Erfc, [Greater, sign] | [sign, Less]) if grows => {
                let bell = self.exp(&times(tape.int(-1), &self.multiply(a, a)?)?)?;
                let share = self.within(&Range::from(0).hull(Range::from(sign as i64)))?;
                self.add(
                    &self.constant(&Number::Int(1 - sign as i64))?,
                    &self.multiply(&share, &bell)?,
                )
            }
            _ => self.of_bounded(function, a),
        }
    }
}
