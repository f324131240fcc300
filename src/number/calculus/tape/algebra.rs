//! Nodes that are made from other nodes: slopes, substitutions, factors and coefficients.

use foldhash::{HashMap, HashSet};

use super::{Function, Id, Node, Tape, Variable};
use crate::number::calculus::{Obstacle, Outcome};
use crate::number::{Constant, Number};

/// The highest degree of a polynomial that is multiplied out.
const DEGREE: usize = 64;

impl Tape {
    pub fn slope(&self, top: Id, variable: Variable) -> Outcome<Id> {
        let known = |id| match self.depends(id, variable) {
            true => self.slopes.borrow().get(&(id, variable)).copied(),
            false => Some(self.int(0)),
        };
        if let Some(slope) = known(top) {
            return Ok(slope);
        }
        for id in self.dependents(top, variable).into_iter().filter(|&id| known(id).is_none()) {
            let of = |operand| known(operand).expect("an operand comes first");
            let slope = match self.node(id) {
                Node::Constant(_) | Node::Variable(_) => self.int(1),
                Node::Add(a, b) => self.add(of(a), of(b)),
                Node::Multiply(a, b) => self.add(self.multiply(of(a), b), self.multiply(a, of(b))),
                Node::Power(a, exponent) => {
                    let lower = self.as_constant(self.add(exponent, self.int(-1)));
                    let lower = self.power(a, &lower.ok_or(Obstacle::Rough)?);
                    self.multiply(of(a), self.multiply(exponent, lower))
                }
                Node::Function(function, a) => self.multiply(of(a), self.slope_at(function, a)?),
                Node::Positive(a) => of(a),
                Node::Throughout(..) => self.int(0),
                Node::Integral(body, inner) => self.integral(of(body), inner),
            };
            self.slopes.borrow_mut().insert((id, variable), slope);
        }
        known(top).ok_or(Obstacle::Rough)
    }

    fn slope_at(&self, function: Function, a: Id) -> Outcome<Id> {
        let square = || self.multiply(a, a);
        Ok(match function {
            Function::Exp => self.function(Function::Exp, a),
            Function::Ln => self.divide(self.int(1), a),
            Function::Sin => self.function(Function::Cos, a),
            Function::Cos => self.negate(self.function(Function::Sin, a)),
            Function::Atan => self.divide(self.int(1), self.add(self.int(1), square())),
            Function::Erfc => {
                let height = self.divide(self.int(-2), self.power(self.pi()?, &Number::HALF));
                self.multiply(height, self.function(Function::Exp, self.negate(square())))
            }
            Function::Gamma => {
                self.multiply(self.function(function, a), self.function(Function::Digamma, a))
            }
            Function::Digamma => self.function(Function::Trigamma, a),
            Function::Trigamma => return Err(Obstacle::Rough),
        })
    }

    pub fn pi(&self) -> Outcome<Id> {
        Ok(self.constant(&self.exactly(|context| Constant::Pi.value(context))?))
    }

    pub fn substitute(&self, top: Id, variable: Variable, value: Id) -> Id {
        let mut made = HashMap::<Id, Id>::default();
        for id in self.dependents(top, variable) {
            let of = |operand| made.get(&operand).copied().unwrap_or(operand);
            let new = match self.node(id) {
                Node::Constant(_) | Node::Variable(_) => value,
                Node::Add(a, b) => self.add(of(a), of(b)),
                Node::Multiply(a, b) => self.multiply(of(a), of(b)),
                Node::Power(a, exponent) => self.power(of(a), &self.exponent(exponent)),
                Node::Function(function, a) => self.function(function, of(a)),
                Node::Positive(a) => self.positive(of(a)),
                Node::Throughout(test, inner) => self.throughout(of(test), inner),
                Node::Integral(body, inner) => self.integral(of(body), inner),
            };
            made.insert(id, new);
        }
        made.get(&top).copied().unwrap_or(top)
    }

    /// The nodes of which one is zero wherever this one is.
    pub fn factors(&self, top: Id) -> Vec<Id> {
        let (mut factors, mut seen, mut waiting) = (Vec::new(), HashSet::default(), vec![top]);
        while let Some(id) = waiting.pop() {
            if !seen.insert(id) {
                continue;
            }
            super::spend(50);
            match self.node(id) {
                Node::Multiply(a, b) => waiting.extend([a, b]),
                Node::Power(a, exponent) if let Number::Int(1..) = self.exponent(exponent) => {
                    waiting.push(a)
                }
                Node::Function(Function::Atan, a) => waiting.push(a),
                Node::Power(..)
                | Node::Positive(_)
                | Node::Function(Function::Exp | Function::Erfc | Function::Gamma, _) => {}
                _ => factors.push(id),
            }
        }
        factors
    }

    /// Whether a node changes just its sign when the variable does.
    pub fn is_odd(&self, top: Id, variable: Variable) -> bool {
        // 1 for even, -1 for odd and 0 for neither.
        let mut parities = HashMap::<Id, i8>::default();
        for id in self.dependents(top, variable) {
            let of = |operand| parities.get(&operand).copied().unwrap_or(1);
            let parity = match self.node(id) {
                Node::Variable(_) => -1,
                Node::Add(a, b) => (of(a) + of(b)) / 2,
                Node::Multiply(a, b) => of(a) * of(b),
                Node::Power(a, exponent) if let Number::Int(count) = self.exponent(exponent) => {
                    of(a).pow(2 + (count % 2 != 0) as u32)
                }
                Node::Function(Function::Sin | Function::Atan, a) => of(a),
                Node::Function(Function::Cos, a) => of(a).abs(),
                other => i8::from(other.operands().all(|operand| of(operand) == 1)),
            };
            parities.insert(id, parity);
        }
        parities.get(&top) == Some(&-1)
    }

    /// From the constant term up, if the node is a polynomial in the variable.
    pub fn coefficients(&self, top: Id, variable: Variable) -> Option<Vec<Id>> {
        let dependents = self.dependents(top, variable);
        let is_algebra = |&id: &Id| match self.node(id) {
            Node::Power(_, exponent) => matches!(self.exponent(exponent), Number::Int(0..)),
            Node::Function(..) | Node::Throughout(..) | Node::Integral(..) => false,
            _ => true,
        };
        dependents.iter().all(is_algebra).then_some(())?;
        let mut made = HashMap::<Id, Vec<Id>>::default();
        for id in dependents {
            let of = |operand| made.get(&operand).cloned().unwrap_or_else(|| vec![operand]);
            let new = match self.node(id) {
                Node::Add(a, b) => self.sum_of_polynomials(of(a), &of(b)),
                Node::Multiply(a, b) => self.product_of_polynomials(&of(a), &of(b))?,
                Node::Power(a, exponent) => {
                    let Number::Int(count @ ..=64) = self.exponent(exponent) else { return None };
                    let times = |so_far: Vec<_>, _| self.product_of_polynomials(&so_far, &of(a));
                    (1..count).try_fold(of(a), times)?
                }
                Node::Positive(a) => of(a),
                _ => vec![self.int(0), self.int(1)],
            };
            made.insert(id, new);
        }
        Some(made.remove(&top).unwrap_or_else(|| vec![top]))
    }

    fn sum_of_polynomials(&self, mut sum: Vec<Id>, other: &[Id]) -> Vec<Id> {
        sum.resize(sum.len().max(other.len()), self.int(0));
        sum.iter_mut().zip(other).for_each(|(a, &b)| *a = self.add(*a, b));
        while sum.len() > 1 && sum.pop_if(|last| self.is_zero(*last)).is_some() {}
        sum
    }

    fn product_of_polynomials(&self, a: &[Id], b: &[Id]) -> Option<Vec<Id>> {
        let degree = Some(a.len() + b.len() - 2).filter(|&degree| degree <= DEGREE)?;
        let mut product = vec![self.int(0); degree + 1];
        for (shift, &a) in a.iter().enumerate() {
            for (sum, &b) in product[shift..].iter_mut().zip(b) {
                *sum = self.add(*sum, self.multiply(a, b));
            }
        }
        Some(product)
    }

    /// The node with these coefficients.
    pub(super) fn polynomial(&self, coefficients: &[Id], variable: Variable) -> Id {
        let term = |(power, &factor)| {
            self.multiply(factor, self.power(self.variable(variable), &Number::Int(power)))
        };
        (0..).zip(coefficients).map(term).fold(self.int(0), |sum, term| self.add(sum, term))
    }
}
