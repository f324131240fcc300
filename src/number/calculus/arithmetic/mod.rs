//! The arithmetics in which a tape is evaluated, and one [`Pass`] over a tape in any of them.
//!
//! | arithmetic | a value is | it shows |
//! |---|---|---|
//! | [`Exact`] | an exact or checked number | that something is zero at a place |
//! | [`Points`] | a ball | the value at a place |
//! | [`Ranges`] | two ends | what the values on a piece are between |
//! | [`Discs`] | a disc of complex numbers | how smooth a function is |
//! | [`Edge`] | a short series | what happens towards an end, where there may be no value |
//!
//! `point` and `range` form a circle: a range's ends are points, and a wide ball is worked on as a range.

mod disc;
mod edge;
mod point;
mod range;

use std::cmp::Ordering;

use foldhash::HashMap;

pub(super) use disc::{Disc, Discs};
pub(super) use edge::{Edge, Limit};
pub(super) use point::{Point, Points, QUICK};
pub(super) use range::{Range, Ranges};

use super::curve::Curve;
use super::tape::{Function, Id, Node, Tape, Variable};
use super::{Obstacle, Outcome, spend};
use crate::number::Number;
use crate::number::checked::{Operation, UNUSED};

/// The least and the greatest sign that a value may have.
pub(super) type Signs = [Ordering; 2];

/// Each result holds the true one. An arithmetic that cannot see to that says [`Obstacle::Rough`].
pub(super) trait Arithmetic: Clone {
    type Value: Clone;

    fn constant(&self, number: &Number) -> Outcome<Self::Value>;
    /// Some number in a range, which does not depend on the variable.
    fn within(&self, range: &Range) -> Outcome<Self::Value>;
    fn add(&self, a: &Self::Value, b: &Self::Value) -> Outcome<Self::Value>;
    fn multiply(&self, a: &Self::Value, b: &Self::Value) -> Outcome<Self::Value>;
    fn power(&self, a: &Self::Value, exponent: &Number) -> Outcome<Self::Value>;
    fn function(&self, function: Function, a: &Self::Value) -> Outcome<Self::Value>;
    fn signs(&self, a: &Self::Value) -> Outcome<Signs>;

    /// The same value, which is known to be positive.
    fn positive(&self, a: &Self::Value) -> Self::Value {
        a.clone()
    }

    /// An inner integral from 0 to 1.
    fn integral(pass: &Pass<'_, Self>, body: Id, variable: Variable) -> Outcome<Self::Value> {
        pass.over_strip(&|strip| strip.value(body), variable, 0, 0)
    }
}

pub(super) struct Pass<'a, A: Arithmetic> {
    pub arithmetic: A,
    pub curve: &'a Curve<'a>,
    pub variables: Vec<(Variable, A::Value)>,
    values: HashMap<Id, A::Value>,
}

impl<'a, A: Arithmetic> Pass<'a, A> {
    /// A pass in which the curve's variable is `x`.
    pub fn new(curve: &'a Curve<'a>, arithmetic: A, x: A::Value) -> Outcome<Self> {
        curve.step()?;
        let outer =
            curve.outer.iter().map(|(variable, it)| Ok((*variable, arithmetic.within(it)?)));
        let variables = outer.chain([Ok((curve.variable, x))]).collect::<Outcome<_>>()?;
        Ok(Self { arithmetic, curve, variables, values: HashMap::default() })
    }

    /// Another pass, with one more variable.
    pub fn with(&self, variable: Variable, value: A::Value) -> Self {
        let variables = [&self.variables[..], &[(variable, value)]].concat();
        Self { arithmetic: self.arithmetic.clone(), variables, values: HashMap::default(), ..*self }
    }

    pub fn value(&mut self, top: Id) -> Outcome<A::Value> {
        let mut waiting = vec![top];
        while let Some(&id) = waiting.last() {
            let node = self.curve.tape().node(id);
            let is_missing = |id: &Id| !self.values.contains_key(id);
            match node.operands().find(is_missing) {
                Some(operand) if !matches!(node, Node::Integral(..) | Node::Throughout(..)) => {
                    waiting.push(operand)
                }
                _ if is_missing(&id) => {
                    spend(100);
                    self.curve.check_work()?;
                    let value = self.evaluate(id, node)?;
                    self.values.insert(id, value);
                }
                _ => drop(waiting.pop()),
            }
        }
        Ok(self.values[&top].clone())
    }

    pub fn signs(&mut self, id: Id) -> Outcome<Signs> {
        let value = self.value(id)?;
        self.arithmetic.signs(&value)
    }

    /// Whether a node is zero nowhere.
    pub fn excludes_zero(&mut self, id: Id) -> Outcome<bool> {
        self.signs(id).map(|[least, most]| least.is_gt() || most.is_lt())
    }

    fn evaluate(&self, id: Id, node: Node) -> Outcome<A::Value> {
        let (arithmetic, tape, of) = (&self.arithmetic, self.curve.tape(), |id| &self.values[&id]);
        match node {
            Node::Constant(_) => arithmetic.constant(&tape.exponent(id)),
            Node::Variable(variable) => {
                let found = self.variables.iter().rfind(|it| it.0 == variable);
                found.map(|it| it.1.clone()).ok_or(Obstacle::Rough)
            }
            Node::Add(a, b) => arithmetic.add(of(a), of(b)),
            Node::Multiply(a, b) => arithmetic.multiply(of(a), of(b)),
            Node::Power(a, exponent) => arithmetic.power(of(a), &tape.exponent(exponent)),
            Node::Function(function, a) => arithmetic.function(function, of(a)),
            Node::Positive(a) => Ok(arithmetic.positive(of(a))),
            Node::Throughout(test, variable) => {
                let one = |strip: &mut Self| match strip.signs(test)?[0] {
                    Ordering::Greater => arithmetic.constant(&Number::Int(1)),
                    _ => Err(Obstacle::Rough),
                };
                self.over_strip(&one, variable, 0, 0)
            }
            Node::Integral(body, variable) => A::integral(self, body, variable),
        }
    }

    /// Bounds an inner integral over one of the `2^level` strips between 0 and 1.
    fn over_strip(
        &self,
        height: &dyn Fn(&mut Self) -> Outcome<A::Value>,
        variable: Variable,
        level: u32,
        index: i64,
    ) -> Outcome<A::Value> {
        let arithmetic = &self.arithmetic;
        if level >= 3 {
            let width = Number::Ratio(1 << level, 1);
            let [start, end] = [index, index + 1].map(|it| Point::from(it) * Point::of(&width, 0));
            let share = arithmetic.within(&Range::between(&start, &end))?;
            match height(&mut self.with(variable, share)) {
                Err(Obstacle::Rough) if level < 10 => {}
                height => return arithmetic.multiply(&height?, &arithmetic.constant(&width)?),
            }
        }
        let half = |index| self.over_strip(height, variable, level + 1, index);
        arithmetic.add(&half(2 * index)?, &half(2 * index + 1)?)
    }
}

#[derive(Clone)]
pub(super) struct Exact<'a>(pub &'a Tape);

impl Exact<'_> {
    fn apply(&self, operation: Operation, a: &Number, b: &Number) -> Outcome<Number> {
        self.0.exactly(|context| operation.apply(a, b, context))
    }
}

impl Arithmetic for Exact<'_> {
    type Value = Number;

    fn constant(&self, number: &Number) -> Outcome<Number> {
        Ok(number.clone())
    }

    fn within(&self, _: &Range) -> Outcome<Number> {
        Err(Obstacle::Rough)
    }

    fn add(&self, a: &Number, b: &Number) -> Outcome<Number> {
        match (a, b) {
            (Number::Int(0), other) | (other, Number::Int(0)) => Ok(other.clone()),
            _ => self.0.exactly(|context| a.add(b, context)),
        }
    }

    fn multiply(&self, a: &Number, b: &Number) -> Outcome<Number> {
        let [a, b] = [a, b].map(Number::clone);
        self.0.exactly(|context| (context.formula(a) * context.formula(b)).value)
    }

    fn power(&self, a: &Number, exponent: &Number) -> Outcome<Number> {
        // Its digits would take long to write out, and a ball does as well.
        let is_huge = a.size_in_digits() as f64 * exponent.stored_f64().unwrap_or(1e9).abs() > 1e5;
        match a {
            Number::Int(-1..=1) => self.apply(Operation::Power, a, exponent),
            _ if is_huge => Err(Obstacle::Rough),
            _ => self.apply(Operation::Power, a, exponent),
        }
    }

    fn function(&self, function: Function, a: &Number) -> Outcome<Number> {
        if function == Function::Gamma && a.stored_f64().is_none_or(|it| it > 1e4) {
            return Err(Obstacle::Rough);
        }
        self.apply(function.operation().ok_or(Obstacle::Rough)?, a, &UNUSED)
    }

    fn signs(&self, a: &Number) -> Outcome<Signs> {
        Ok([self.0.exactly(|context| a.sign(context))?.cmp(&0); 2])
    }
}
