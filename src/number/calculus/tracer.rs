//! Calls a function with a traced number, which records on the tape what is done to it.
//!
//! A question about a traced number's sign is a *guard*. The function is run again for each answer
//! that is needed, so its runs form a tree, with a node of the tape at each leaf. Comparisons, `abs`,
//! rounding and the check of a divisor are all guards, so each leaf is smooth where it applies.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering::{self, Equal, Greater};
use std::rc::Rc;

use foldhash::HashMap;

use super::tape::{Function, Id, Node, SPARE, Tape, Variable};
use super::{Call, Obstacle, Outcome, spend};
use crate::base::Limit;
use crate::number::{Big, Context, Kind, Number, NumberError, Result};

const MOST_GUARDS: usize = 2_000;
const MOST_NODES: usize = 200_000;

/// A number that stands for a node.
pub(crate) struct Traced {
    pub(super) tracer: Rc<Tracer>,
    id: Id,
}

#[derive(Clone, Copy, Hash, PartialEq, Eq)]
pub(super) struct Guard {
    pub test: Id,
    /// Whether each branch is right everywhere, so that the answer only picks the better formula.
    pub is_preference: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Branch {
    /// The index is that of the first of three branches, for less than, equal to and more than zero.
    Guard(Guard, usize),
    Value(Id),
    NoValue,
    Untraceable,
    Unexplored,
}

/// An integral or a slope inside the function that is being traced.
struct Inner {
    /// Where a slope is taken.
    place: Option<Id>,
    /// What must be positive all through an integral.
    needs: Vec<Id>,
}

#[derive(Default)]
struct Run {
    /// Those that lead to the branch that is being explored, and those that have been guessed since.
    answers: HashMap<Guard, Ordering>,
    guessed: Vec<Guard>,
    /// A guard at which the run has stopped, for want of an answer.
    stopped_at: Option<Guard>,
    inner: Vec<Inner>,
}

pub(super) struct Tracer {
    pub tape: Tape,
    /// Each branch, and the index of the guard that it comes after.
    tree: RefCell<Vec<(Branch, usize)>>,
    run: RefCell<Run>,
    /// Whether this run has read a traced number in a way that the tape does not show.
    is_spoiled: Cell<bool>,
    /// Whether a plain float has had a part.
    pub is_plain: Cell<bool>,
    /// An earlier tracer, whose numbers this function uses.
    pub outer: RefCell<Option<Rc<Self>>>,
    serial: u64,
}

/// How a guard is met, if its answer is not yet known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    /// The run stops.
    Comparison,
    /// The run goes on as if the operand were positive, which it usually is.
    Domain {
        has_value_at_zero: bool,
    },
    Preference,
}

impl std::fmt::Debug for Traced {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.id.fmt(f)
    }
}

impl Traced {
    /// Abandons the run, since something has asked for digits that are not there.
    pub fn spoil(&self) {
        self.tracer.is_spoiled.set(true);
    }
}

impl Tracer {
    pub fn new(context: &Context) -> Rc<Self> {
        Rc::new(Self {
            tape: Tape::new(context),
            tree: RefCell::new(vec![(Branch::Unexplored, 0)]),
            run: RefCell::default(),
            is_spoiled: Cell::new(false),
            is_plain: Cell::new(false),
            outer: RefCell::default(),
            serial: crate::number::checked::next_serial(),
        })
    }

    pub fn branch(&self, index: usize) -> Branch {
        self.tree.borrow()[index].0
    }

    /// Runs the function with the answers that lead to a branch, and puts what it finds there.
    pub fn explore(self: &Rc<Self>, index: usize, call: Call<'_>) -> Outcome<()> {
        let (mut answers, mut at) = (HashMap::default(), index);
        while let (1.., before) = (at, self.tree.borrow()[at].1)
            && let Branch::Guard(guard, first) = self.branch(before)
        {
            answers.insert(guard, (at - first).cmp(&1));
            at = before;
        }
        self.run.replace(Run { answers, ..Run::default() });
        self.is_spoiled.set(false);
        spend(5_000);
        let result = call(self.number(self.tape.variable(0)));
        let result = result.and_then(|value| value.map(|value| self.id(&value)).transpose());
        let run = self.run.take();
        let last = match result {
            // Samples would fare no better.
            Err(
                error @ (NumberError::Stop(_)
                | NumberError::NeedsDigits { .. }
                | NumberError::Limit(Limit::CallbackDepth)),
            ) => {
                return Err(error.into());
            }
            _ if self.outer.borrow().is_some() => return Err(Obstacle::Untraceable),
            _ if self.is_spoiled.get() => Branch::Untraceable,
            _ if run.stopped_at.is_some() => Branch::Unexplored,
            Ok(value) => value.map_or(Branch::NoValue, Branch::Value),
            Err(_) => Branch::Untraceable,
        };
        let mut tree = self.tree.borrow_mut();
        let mut at = index;
        for &guard in run.guessed.iter().chain(&run.stopped_at) {
            tree[at].0 = Branch::Guard(guard, tree.len());
            tree.extend([(Branch::Unexplored, at); 3]);
            at = tree.len() - 1;
        }
        tree[at].0 = last;
        Ok(())
    }

    pub fn number(self: &Rc<Self>, id: Id) -> Number {
        spend(300);
        let traced = || Big::Traced(Traced { tracer: Rc::clone(self), id }).share();
        self.tape.as_constant(id).unwrap_or_else(traced)
    }

    pub fn id(self: &Rc<Self>, number: &Number) -> Result<Id> {
        match number.kind() {
            _ if self.tape.len() > MOST_NODES => Err(NumberError::Untraceable),
            Kind::Traced(traced) if Rc::ptr_eq(self, &traced.tracer) => Ok(traced.id),
            Kind::Traced(Traced { tracer: other, .. }) => {
                let [outer, inner] =
                    if self.serial < other.serial { [self, other] } else { [other, self] };
                inner.outer.replace(Some(Rc::clone(outer)));
                Err(NumberError::Untraceable)
            }
            _ => Ok(self.tape.constant(&self.unrounded(number)?)),
        }
    }

    /// A plain float as the fraction that it is.
    pub fn unrounded(&self, number: &Number) -> Result {
        self.is_plain.set(self.is_plain.get() || number.is_plain());
        number.unrounded().ok_or(NumberError::Untraceable)
    }

    /// The sign of a node. `None` for one that varies along an inner integral.
    pub fn sign(&self, id: Id, question: Question) -> Result<Option<Ordering>> {
        let test = self.at_inner_places(id);
        if self.innermost_integral(test).is_some() {
            return Ok(None);
        }
        if question == Question::Preference {
            return self.guard(test, question).map(Some);
        }
        match self.sign_by_factors(test, question, 0)? {
            // On the border between two branches, neither need have the function's slope.
            Equal if test != id && question != (Question::Domain { has_value_at_zero: false }) => {
                Err(NumberError::Untraceable)
            }
            sign => Ok(Some(sign)),
        }
    }

    fn at_inner_places(&self, id: Id) -> Id {
        let run = self.run.borrow();
        let places = run.inner.iter().enumerate().rev();
        places.fold(id, |id, (index, inner)| {
            inner.place.map_or(id, |place| self.tape.substitute(id, index as Variable + 1, place))
        })
    }

    fn innermost_integral(&self, id: Id) -> Option<usize> {
        let count = self.run.borrow().inner.len();
        (0..count).rfind(|&index| self.tape.depends(id, index as Variable + 1))
    }

    /// Records that a node, which varies along an inner integral, must be positive all the way.
    pub fn require_positive(&self, id: Id) {
        let test = self.at_inner_places(id);
        if let Some(index) = self.innermost_integral(test) {
            self.run.borrow_mut().inner[index].needs.push(test);
        }
    }

    /// Asks about the factors of a product, which are simpler and often known.
    fn sign_by_factors(&self, id: Id, question: Question, depth: usize) -> Result<Ordering> {
        let of = |operand| self.sign_by_factors(operand, question, depth + 1);
        let guard = Guard { test: id, is_preference: false };
        match self.tape.node(id) {
            _ if let Some(&sign) = self.run.borrow().answers.get(&guard) => Ok(sign),
            _ if let Some(constant) = self.tape.as_constant(id) => {
                let sign = self.tape.exactly(|context| constant.sign(context));
                Ok(sign.map_err(|_| NumberError::Untraceable)?.cmp(&0))
            }
            Node::Positive(_) | Node::Function(Function::Exp | Function::Erfc, _) => Ok(Greater),
            Node::Add(a, b) if [a, b].iter().all(|&it| self.is_plainly_positive(it)) => Ok(Greater),
            Node::Multiply(a, b) if depth < 8 => Ok((of(a)? as i8 * of(b)? as i8).cmp(&0)),
            Node::Power(a, exponent) if depth < 8 => Ok(match self.tape.exponent(exponent) {
                Number::Int(count) if count % 2 == 0 => (of(a)? as i8).abs().cmp(&0),
                _ => of(a)?,
            }),
            _ => self.guard(id, question),
        }
    }

    fn is_plainly_positive(&self, id: Id) -> bool {
        match self.tape.node(id) {
            Node::Positive(_) | Node::Function(Function::Exp, _) => true,
            Node::Power(a, _) => matches!(self.tape.node(a), Node::Positive(_)),
            _ => self.tape.as_constant(id).is_some_and(|it| it.is_exact() && it.stored_sign() > 0),
        }
    }

    fn guard(&self, test: Id, question: Question) -> Result<Ordering> {
        let run = &mut *self.run.borrow_mut();
        let guard = Guard { test, is_preference: question == Question::Preference };
        if self.is_spoiled.get() || run.stopped_at.is_some() || run.answers.len() >= MOST_GUARDS {
            return Err(NumberError::Untraceable);
        }
        if let Some(&answer) = run.answers.get(&guard) {
            return Ok(answer);
        }
        if question == Question::Comparison {
            run.stopped_at = Some(guard);
            return Err(NumberError::Untraceable);
        }
        run.guessed.push(guard);
        run.answers.insert(guard, Greater);
        Ok(Greater)
    }

    /// Traces an inner function, at a place that is made from a variable of its own.
    fn inner(
        self: &Rc<Self>,
        place: Option<Id>,
        argument: impl FnOnce(Id) -> Id,
        call: Call<'_>,
    ) -> Result<(Option<Id>, Variable)> {
        let variable = self.run.borrow().inner.len() as Variable + 1;
        if variable == SPARE {
            return Err(NumberError::Untraceable);
        }
        self.run.borrow_mut().inner.push(Inner { place, needs: Vec::new() });
        let value = call(self.number(argument(self.tape.variable(variable))));
        let Inner { needs, .. } = self.run.borrow_mut().inner.pop().expect("it was pushed");
        for need in needs {
            let test = self.tape.throughout(need, variable);
            if self.sign(test, Question::Domain { has_value_at_zero: false })?.is_none() {
                self.require_positive(test);
            }
        }
        Ok((value?.map(|value| self.id(&value)).transpose()?, variable))
    }

    pub fn inner_integral(self: &Rc<Self>, call: Call<'_>, ends: [&Number; 2]) -> Result {
        let (tape, start) = (&self.tape, self.id(ends[0])?);
        let width = tape.subtract(self.id(ends[1])?, start);
        let place = |share| tape.add(start, tape.multiply(width, share));
        let (body, variable) = self.inner(None, place, call)?;
        let body = body.ok_or(NumberError::Untraceable)?;
        Ok(self.number(tape.multiply(width, tape.integral(body, variable))))
    }

    pub fn inner_slope(self: &Rc<Self>, call: Call<'_>, place: &Number) -> Result {
        let place = self.id(place)?;
        let (body, variable) = self.inner(Some(place), |variable| variable, call)?;
        let body = body.ok_or(NumberError::Domain("the function has no value here"))?;
        let slope = self.tape.slope(body, variable).map_err(|_| NumberError::Untraceable)?;
        Ok(self.number(self.tape.substitute(slope, variable, place)))
    }
}
