//! The tape: a function as a graph of a few smooth operations, in which equal nodes are shared.
//!
//! ```text
//! x => 3 / sqrt(x)     0: x    1: positive(0)    2: 1^(-1/2)    3: 3    4: 3 × 2
//! ```
//!
//! The tape has no branches and checks no domain: `tracer` does both, with guards. So a rule that
//! simplifies a node need only hold where the function has a value.

mod algebra;
mod antiderivative;

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};

use super::{Obstacle, Outcome, spend};
use crate::base::Budget;
use crate::number::checked::Operation;
use crate::number::{Checking, Context, Elementary, Number, NumberError, Result};

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Id(u32);

/// The function's own variable is 0. Inner integrals and slopes have the next ones.
pub(super) type Variable = u8;

/// The variable of the functions whose series are worked out.
pub(super) const SPARE: Variable = 7;

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub(super) enum Function {
    Exp,
    Ln,
    Sin,
    Cos,
    Atan,
    Erfc,
    Gamma,
    /// The slope of `ln(gamma(x))`, and the slope of that, which is only known roughly.
    Digamma,
    Trigamma,
}

#[derive(Clone, Copy, Hash, PartialEq, Eq)]
pub(super) enum Node {
    /// An index into the constants.
    Constant(u32),
    Variable(Variable),
    Add(Id, Id),
    Multiply(Id, Id),
    /// The exponent is a constant. Unless it is whole, the base is positive.
    Power(Id, Id),
    Function(Function, Id),
    /// Its operand, which a guard has shown to be positive.
    Positive(Id),
    /// It is 1 where its operand is positive all the way from 0 to 1, and unknown elsewhere. So it
    /// makes a guard of what an inner integral needs.
    Throughout(Id, Variable),
    /// From 0 to 1.
    Integral(Id, Variable),
}

pub(super) struct Tape {
    /// Each node comes after its operands, and has a bit for each variable that it depends on.
    nodes: RefCell<Vec<(Node, u8)>>,
    ids: RefCell<HashMap<Node, Id>>,
    constants: RefCell<Vec<Number>>,
    /// By fingerprint.
    constant_ids: RefCell<HashMap<u64, Id>>,
    slopes: RefCell<HashMap<(Id, Variable), Id>>,
    antiderivatives: RefCell<HashMap<(Id, Variable), Option<Id>>>,
    /// A proof has no use for a note, so this is strict.
    context: Context,
}

impl Function {
    pub fn operation(self) -> Option<Operation> {
        Some(Operation::Function(match self {
            Self::Exp => Elementary::Exp,
            Self::Ln => Elementary::Ln,
            Self::Sin => Elementary::Sin,
            Self::Cos => Elementary::Cos,
            Self::Atan => Elementary::Atan,
            Self::Erfc => Elementary::Erfc,
            Self::Gamma => return Some(Operation::Gamma),
            Self::Digamma | Self::Trigamma => return None,
        }))
    }
}

impl Node {
    pub fn operands(self) -> impl Iterator<Item = Id> {
        let both = match self {
            Self::Constant(_) | Self::Variable(_) => [None, None],
            Self::Add(a, b) | Self::Multiply(a, b) => [Some(a), Some(b)],
            Self::Power(a, _)
            | Self::Function(_, a)
            | Self::Positive(a)
            | Self::Integral(a, _)
            | Self::Throughout(a, _) => [Some(a), None],
        };
        both.into_iter().flatten()
    }
}

impl Tape {
    pub fn new(user: &Context) -> Self {
        let mut context = user.unlimited();
        context.budget = Budget::new(user.budget.interrupt_flag().clone(), None);
        context.checks.notes.checking.set(Checking::Strict);
        Self {
            nodes: RefCell::default(),
            ids: RefCell::default(),
            constants: RefCell::default(),
            constant_ids: RefCell::default(),
            slopes: RefCell::default(),
            antiderivatives: RefCell::default(),
            context,
        }
    }

    /// Does arithmetic on exact and checked numbers, whose every decision is proved.
    pub fn exactly<T>(&self, work: impl FnOnce(&Context) -> Result<T>) -> Outcome<T> {
        let before = self.context.checks.renew_briefly();
        let result = work(&self.context);
        spend(500 + before - self.context.checks.work_left());
        result.map_err(|error| match error {
            NumberError::Stop(_) => Obstacle::Error(error),
            _ => Obstacle::Rough,
        })
    }

    /// It hears Ctrl-C, and has no limit.
    pub fn budget(&self) -> &Budget {
        &self.context.budget
    }

    pub fn len(&self) -> usize {
        self.nodes.borrow().len()
    }

    pub fn node(&self, id: Id) -> Node {
        self.nodes.borrow()[id.0 as usize].0
    }

    pub fn depends(&self, id: Id, variable: Variable) -> bool {
        self.nodes.borrow()[id.0 as usize].1 >> variable & 1 == 1
    }

    pub fn as_constant(&self, id: Id) -> Option<Number> {
        let Node::Constant(index) = self.node(id) else { return None };
        Some(self.constants.borrow()[index as usize].clone())
    }

    pub fn exponent(&self, id: Id) -> Number {
        self.as_constant(id).expect("an exponent is a constant")
    }

    pub fn is_zero(&self, id: Id) -> bool {
        matches!(self.as_constant(id), Some(Number::Int(0)))
    }

    /// The deepest nesting of answers among its constants.
    pub fn nesting(&self) -> u8 {
        self.constants.borrow().iter().map(Number::nesting).max().unwrap_or(0)
    }

    /// The nodes under one, and itself, that depend on a variable. Each comes after its operands.
    fn dependents(&self, top: Id, variable: Variable) -> Vec<Id> {
        let (mut seen, mut waiting) = (HashSet::default(), vec![top]);
        while let Some(id) = waiting.pop() {
            if self.depends(id, variable) && seen.insert(id) {
                waiting.extend(self.node(id).operands());
            }
        }
        let mut all: Vec<_> = seen.into_iter().collect();
        all.sort_unstable();
        spend(200 * all.len() as u64);
        all
    }

    fn record(&self, node: Node) -> Id {
        *self.ids.borrow_mut().entry(node).or_insert_with(|| {
            let mut nodes = self.nodes.borrow_mut();
            let inherited = node.operands().fold(0, |all, id| all | nodes[id.0 as usize].1);
            let variables = match node {
                Node::Variable(variable) => 1 << variable,
                Node::Integral(_, variable) | Node::Throughout(_, variable) => {
                    inherited & !(1 << variable)
                }
                _ => inherited,
            };
            nodes.push((node, variables));
            Id(nodes.len() as u32 - 1)
        })
    }

    /// The number is exact or checked.
    pub fn constant(&self, number: &Number) -> Id {
        let known = self.constant_ids.borrow().get(&number.fingerprint()).copied();
        if let Some(id) = known.filter(|&id| self.exponent(id).is_twin_of(number)) {
            return id;
        }
        if !number.is_exact()
            && self.exactly(|context| number.sign(context)).is_ok_and(|it| it == 0)
        {
            return self.int(0);
        }
        let index = self.constants.borrow().len() as u32;
        self.constants.borrow_mut().push(number.clone());
        let id = self.record(Node::Constant(index));
        self.constant_ids.borrow_mut().insert(number.fingerprint(), id);
        id
    }

    pub fn int(&self, n: i64) -> Id {
        self.constant(&Number::Int(n))
    }

    pub fn variable(&self, variable: Variable) -> Id {
        self.record(Node::Variable(variable))
    }

    /// The result of an operation on two constants, if they are that, and it has one.
    fn folded(&self, operation: Operation, a: Id, b: Id) -> Option<Id> {
        let (a, b) = (self.as_constant(a)?, self.as_constant(b)?);
        Some(self.constant(&self.exactly(|context| operation.apply(&a, &b, context)).ok()?))
    }

    /// A node as a constant times something else.
    fn with_factor(&self, id: Id) -> (Id, Id) {
        match self.node(id) {
            Node::Constant(_) => (id, self.int(1)),
            Node::Multiply(factor, rest) if self.as_constant(factor).is_some() => (factor, rest),
            _ => (self.int(1), id),
        }
    }

    pub fn add(&self, a: Id, b: Id) -> Id {
        let ((a_factor, a_rest), (b_factor, b_rest)) = (self.with_factor(a), self.with_factor(b));
        match () {
            () if self.is_zero(a) => b,
            () if self.is_zero(b) => a,
            () if a_rest == b_rest
                && let Some(factor) = self.folded(Operation::Add, a_factor, b_factor) =>
            {
                self.multiply(factor, a_rest)
            }
            () => self.record(Node::Add(a.min(b), a.max(b))),
        }
    }

    /// Constant factors are gathered in front.
    pub fn multiply(&self, a: Id, b: Id) -> Id {
        let ((a_factor, a_rest), (b_factor, b_rest)) = (self.with_factor(a), self.with_factor(b));
        let one = self.int(1);
        let factor = match (a_factor, b_factor) {
            (zero, _) | (_, zero) if self.is_zero(zero) => return zero,
            (unit, other) | (other, unit) if unit == one => Some(other),
            _ => self.folded(Operation::Multiply, a_factor, b_factor),
        };
        let Some(factor) = factor else { return self.record(Node::Multiply(a, b)) };
        let rest = match (a_rest, b_rest) {
            (unit, other) | (other, unit) if unit == one => other,
            _ if a_rest == b_rest => self.power(a_rest, &Number::Int(2)),
            _ => self.record(Node::Multiply(a_rest.min(b_rest), a_rest.max(b_rest))),
        };
        match (factor, rest) {
            (unit, other) | (other, unit) if unit == one => other,
            _ => self.record(Node::Multiply(factor, rest)),
        }
    }

    pub fn times(&self, a: Id, factor: Number) -> Id {
        self.multiply(self.constant(&factor), a)
    }

    pub fn negate(&self, a: Id) -> Id {
        self.times(a, Number::Int(-1))
    }

    pub fn subtract(&self, a: Id, b: Id) -> Id {
        if a == b { self.int(0) } else { self.add(a, self.negate(b)) }
    }

    /// The divisor is not zero.
    pub fn divide(&self, a: Id, b: Id) -> Id {
        self.multiply(a, self.power(b, &Number::Int(-1)))
    }

    pub fn power(&self, base: Id, exponent: &Number) -> Id {
        let constant = self.constant(exponent);
        match (self.node(base), exponent) {
            (_, Number::Int(0)) => self.int(1),
            (_, Number::Int(1)) => base,
            _ if let Some(result) = self.folded(Operation::Power, base, constant) => result,
            // A base that may be negative needs an exponent that is a small integer.
            (Node::Power(inner, first), Number::Int(_))
                if let Some(both) = self.folded(Operation::Multiply, first, constant)
                    && !matches!(
                        (self.exponent(first), self.exponent(both)),
                        (Number::Int(_), Number::Big(_))
                    ) =>
            {
                self.power(inner, &self.exponent(both))
            }
            _ => self.record(Node::Power(base, constant)),
        }
    }

    pub fn function(&self, function: Function, a: Id) -> Id {
        match (function, self.node(a)) {
            _ if let Some(result) =
                function.operation().and_then(|it| self.folded(it, a, self.int(0))) =>
            {
                result
            }
            (Function::Ln, Node::Function(Function::Exp, inner)) => inner,
            _ => self.record(Node::Function(function, a)),
        }
    }

    pub fn positive(&self, a: Id) -> Id {
        match self.node(a) {
            Node::Constant(_) | Node::Positive(_) | Node::Function(Function::Exp, _) => a,
            _ => self.record(Node::Positive(a)),
        }
    }

    pub fn throughout(&self, test: Id, variable: Variable) -> Id {
        self.record(Node::Throughout(test, variable))
    }

    /// From 0 to 1.
    pub fn integral(&self, body: Id, variable: Variable) -> Id {
        match self.polynomial_antiderivative(body, variable) {
            Some(closed) => self.substitute(closed, variable, self.int(1)),
            None => self.record(Node::Integral(body, variable)),
        }
    }
}
