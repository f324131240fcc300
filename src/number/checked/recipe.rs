//! A checked float and its recipe. Recipes share their operands, so together they form a graph.

use std::cell::{Cell, OnceCell, RefCell};
use std::hash::{BuildHasher, Hasher};
use std::mem;
use std::rc::Rc;

use foldhash::HashSet;

use super::enclose::Enclosure;
use super::estimate::Estimate;
use super::known::Refiner;
use super::proof::Facts;
use super::{Operation, UNUSED};
use crate::base::Charge;
use crate::number::{Context, Number, Result};

/// The work of visiting one recipe.
pub(super) const VISIT_WORK: u64 = 100;

#[derive(Clone)]
pub(super) struct Recipe {
    pub(super) operation: Operation,
    pub(super) operands: [Number; 2],
}

pub(crate) struct Checked {
    pub(super) recipe: Recipe,
    /// The plain float that rounding at each operation gives.
    pub(in crate::number) stored: Number,
    pub(super) estimate: Cell<Estimate>,
    /// The narrowest ball so far.
    pub(super) enclosure: RefCell<Option<Box<(Enclosure, Charge)>>>,
    /// The true value, once it is proved to be rational.
    pub(super) exact: OnceCell<Number>,
    pub(super) facts: OnceCell<Box<Facts>>,
    /// A hash of the recipe, and so of all those under it.
    pub(super) fingerprint: u64,
    /// At least how many recipes this one keeps alive.
    pub(super) size: Cell<usize>,
    /// The last statement whose budget has counted it.
    counted_in: Cell<u32>,
    pub(super) refiner: Option<Box<Refiner>>,
    /// How many roots and integrals it rests on, one inside another.
    pub(super) nesting: u8,
    _charge: Charge,
}

impl Number {
    /// A hash of an exact number, or of a checked float's recipe.
    pub(in crate::number) fn fingerprint(&self) -> u64 {
        if let Self::Checked(checked) = self {
            return checked.fingerprint;
        }
        let mut hasher = foldhash::fast::FixedState::default().build_hasher();
        self.hash_exact(&mut hasher);
        hasher.finish()
    }

    pub(in crate::number) fn nesting(&self) -> u8 {
        if let Self::Checked(checked) = self { checked.nesting } else { 0 }
    }
}

impl Recipe {
    pub fn new(operation: Operation, a: &Number, b: &Number) -> Self {
        // One order for both, so that `a + b` and `b + a` are the same recipe.
        let commutes = matches!(operation, Operation::Add | Operation::Multiply);
        let (a, b) = if commutes && a.fingerprint() > b.fingerprint() { (b, a) } else { (a, b) };
        Self { operation, operands: [a.clone(), b.clone()] }
    }

    /// The recipe of a value that has turned out to be rational.
    pub(super) fn exactly(value: i64) -> Self {
        Self::new(Operation::Same, &Number::Int(value), &UNUSED)
    }

    pub(super) fn fingerprint(&self) -> u64 {
        let parts = (self.operation, self.operands.each_ref().map(Number::fingerprint));
        foldhash::quality::FixedState::default().hash_one(parts)
    }

    pub(super) fn checked_operands(&self) -> impl Iterator<Item = &Rc<Checked>> {
        self.operands.iter().filter_map(|operand| match operand {
            Number::Checked(checked) => Some(checked),
            _ => None,
        })
    }

    /// Makes a checked float, as far as the budget goes.
    pub fn record(self, stored: Number, context: &Context) -> Result {
        let checks = &context.checks;
        if checks.is_stopped() {
            return Ok(stored);
        }
        if let Some(known) = checks.recall(self.fingerprint())
            && known.recipe.operation == self.operation
            && known.stored.is_twin_of(&stored)
            && known.recipe.operands.iter().zip(&self.operands).all(|(a, b)| a.is_twin_of(b))
        {
            return Ok(Number::Checked(known));
        }
        if let Some(late) =
            self.operation.late_result(&self.operands[0], &self.operands[1], &stored, checks)
        {
            return Ok(late);
        }
        let checked = self.with_stored(stored);
        checked.trust_stored_digits();
        if !checks.count_recipe() || !checked.fits(context) {
            return checked.without_recipe(context);
        }
        let checked = Rc::new(checked);
        checks.remember(&checked);
        Ok(Number::Checked(checked))
    }

    /// A checked float that no budget counts, for a question that is asked at once.
    pub(super) fn with_stored(self, stored: Number) -> Checked {
        let [a, b] = &self.operands;
        let is_rational = self.operation == Operation::Same && a.is_exact();
        let exact = if is_rational { OnceCell::from(a.clone()) } else { OnceCell::new() };
        let (estimate, nesting) = (self.operation.estimate(a, b), a.nesting().max(b.nesting()));
        let mut checked = Checked::new(self.fingerprint(), self, stored, estimate);
        (checked.exact, checked.nesting) = (exact, nesting);
        checked
    }
}

impl Checked {
    #[inline(always)]
    pub(super) fn new(
        fingerprint: u64,
        recipe: Recipe,
        stored: Number,
        estimate: Estimate,
    ) -> Self {
        Self {
            recipe,
            stored,
            estimate: Cell::new(estimate),
            enclosure: RefCell::new(None),
            exact: OnceCell::new(),
            facts: OnceCell::new(),
            fingerprint,
            size: Cell::new(1),
            counted_in: Cell::new(0),
            refiner: None,
            nesting: 0,
            _charge: Charge::of::<Self>(),
        }
    }

    /// Works out the size of a new recipe, and says whether it is within the limit. Without that
    /// limit, a pipe that adds to a total would keep every line's recipe.
    fn fits(&self, context: &Context) -> bool {
        let checks = &context.checks;
        let statement = checks.statement.get();
        self.counted_in.set(statement);
        let mut as_tree = 1;
        for operand in self.recipe.checked_operands() {
            as_tree += operand.size.get();
            if operand.counted_in.replace(statement) != statement {
                checks.inherited.update(|total| total + operand.size.get());
            }
        }
        self.size.set(as_tree.min(checks.recipes_made.get() + checks.inherited.get()));
        let most = checks.recipes_allowed.get();
        if self.size.get() <= most {
            return true;
        }
        // Both of those figures count a shared recipe more than once. The margin keeps this rare.
        self.size.set(self.unfinished(|_| false).len());
        self.size.get() < most / 4 * 3 && checks.spend(self.size.get() as u64 * VISIT_WORK)
    }

    /// This recipe and those under it, each after its operands, as far down as they are not done.
    pub(super) fn unfinished(&self, is_done: impl Fn(&Self) -> bool) -> Vec<&Self> {
        let mut order = Vec::new();
        let mut seen = HashSet::<*const Self>::default();
        let mut waiting = vec![(self, false)];
        while let Some((checked, has_operands)) = waiting.pop() {
            if has_operands {
                order.push(checked);
            } else if !is_done(checked) && seen.insert(checked) {
                waiting.push((checked, true));
                waiting.extend(checked.recipe.checked_operands().map(|it| (&**it, false)));
            }
        }
        order
    }

    /// The stored value, if it is a double.
    #[inline(always)]
    pub fn stored_double(&self) -> Option<f64> {
        if let Number::Float(x) = self.stored { Some(x) } else { None }
    }
}

/// Whether two recipes do the same to the same numbers, all the way down.
pub(super) fn identical(a: &Checked, b: &Checked) -> bool {
    let mut seen = HashSet::<(*const Checked, *const Checked)>::default();
    let mut waiting = vec![(a, b)];
    while let Some((a, b)) = waiting.pop() {
        if (a.fingerprint, a.recipe.operation) != (b.fingerprint, b.recipe.operation) {
            return false;
        }
        if std::ptr::eq(a, b) || !seen.insert((a, b)) {
            continue;
        }
        for pair in a.recipe.operands.iter().zip(&b.recipe.operands) {
            match pair {
                (Number::Checked(a), Number::Checked(b)) => waiting.push((a, b)),
                (a, b) if a.is_twin_of(b) => {}
                _ => return false,
            }
        }
    }
    true
}

/// A long chain of recipes is taken apart in a loop, or dropping it would overflow the stack.
impl Drop for Checked {
    fn drop(&mut self) {
        if self.recipe.operation == Operation::Known {
            return;
        }
        let mut orphans = Vec::new();
        let mut detach = |checked: &mut Self| {
            // Facts refer to recipes further down, which must not be freed from here.
            checked.facts.take();
            let operands = mem::replace(&mut checked.recipe.operands, [UNUSED, UNUSED]);
            orphans.extend(operands.into_iter().filter_map(|operand| match operand {
                Number::Checked(operand) => Rc::into_inner(operand),
                _ => None,
            }));
            orphans.pop()
        };
        let mut next = detach(self);
        while let Some(mut orphan) = next {
            next = detach(&mut orphan);
        }
    }
}

impl std::fmt::Debug for Checked {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} ≈ {:?}", self.recipe.operation, self.stored)
    }
}
