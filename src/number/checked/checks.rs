//! What checking may cost, and the notes that say where it fell short.

use std::cell::{Cell, RefCell};
use std::mem::discriminant;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::Checked;
use crate::base::limits::{CHECKED_OUTPUTS, CHECKING_WORK, ESTIMATES, RECIPES};
use crate::base::{Source, Span};
use crate::number::{NumberError, Result};

/// What each number that is printed gives back to the budget.
const RECIPES_PER_OUTPUT: usize = 50;
const WORK_PER_OUTPUT: u64 = 200_000;
/// How many of a statement's recipes are remembered, so that making one again is free.
const REMEMBERED: usize = 1024;

/// How far floats are checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Checking {
    /// Each digit and decision is right, or there is a note.
    #[default]
    Notes,
    /// What would get a note is an error, which `try` does not catch.
    Strict,
    /// Every float is plain, as if from `float`, and there are no notes.
    Off,
}

/// What could not be checked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Doubt {
    Tie {
        places: u64,
    },
    TooLong,
    /// An answer is from samples, since the function does what a tape cannot record.
    Untraceable,
    /// An answer is from samples, since no proof was found, perhaps because of one place.
    Sampled(Option<f64>),
    /// The roots are proved, except near a place.
    Unsettled(f64),
}

#[derive(Clone, Debug)]
pub(crate) struct Note {
    pub doubt: Doubt,
    pub place: Option<(Arc<Source>, Span)>,
}

/// The notes of one run, at most one of each kind. Arithmetic raises them, and the VM adds where.
#[derive(Debug, Default)]
pub(crate) struct Notes {
    pub checking: Cell<Checking>,
    all: RefCell<Vec<Note>>,
    /// How many of the last have not been taken.
    fresh: Cell<usize>,
}

impl Notes {
    pub(in crate::number) fn raise(&self, doubt: Doubt) -> Result<()> {
        let mut all = self.all.borrow_mut();
        let is_new = all.iter().all(|note| discriminant(&note.doubt) != discriminant(&doubt));
        match self.checking.get() {
            Checking::Strict => return Err(NumberError::Unchecked(doubt)),
            Checking::Notes if is_new => {
                all.push(Note { doubt, place: None });
                self.fresh.update(|count| count + 1);
            }
            Checking::Notes | Checking::Off => {}
        }
        Ok(())
    }

    #[inline(always)]
    pub fn has_fresh(&self) -> bool {
        self.fresh.get() > 0
    }

    /// Gives a place to the notes that have none.
    #[cold]
    pub fn place(&self, source: &Arc<Source>, span: Span) {
        for note in self.all.borrow_mut().iter_mut() {
            note.place.get_or_insert_with(|| (Arc::clone(source), span));
        }
    }

    pub fn take_fresh(&self) -> Vec<Note> {
        let all = self.all.borrow();
        all[all.len() - self.fresh.take()..].to_vec()
    }

    pub fn all(&self) -> Vec<Note> {
        self.all.borrow().clone()
    }

    pub fn clear(&self) {
        self.all.borrow_mut().clear();
        self.fresh.set(0);
    }
}

/// The budget of the top-level statement that is running.
#[derive(Debug)]
pub(crate) struct Checks {
    pub notes: Rc<Notes>,
    /// Once checking has stopped, every result is plain.
    is_stopped: Cell<bool>,
    /// Counts the statements, to tell this one's recipes from older ones.
    pub(super) statement: Cell<u32>,
    pub(super) recipes_made: Cell<usize>,
    pub(super) recipes_allowed: Cell<usize>,
    /// The total size of the older recipes that this statement has used.
    pub(super) inherited: Cell<usize>,
    /// One unit is about a nanosecond.
    work_left: Cell<u64>,
    /// All the work on balls so far, including that for digits which were asked for.
    pub(in crate::number) total_work: Cell<u64>,
    outputs_left: Cell<usize>,
    /// How many more results may be estimated, once no more recipes may be kept.
    pub(super) estimates_left: Cell<usize>,
    /// By fingerprint. So `2pi` in a long loop of plain floats spends nothing, and gets no note.
    recent: RefCell<HashMap<u64, Rc<Checked>>>,
}

impl Default for Checks {
    fn default() -> Self {
        Self::new(Rc::default())
    }
}

impl Checks {
    pub fn new(notes: Rc<Notes>) -> Self {
        Self {
            is_stopped: Cell::new(notes.checking.get() == Checking::Off),
            notes,
            statement: Cell::new(0),
            recipes_made: Cell::new(0),
            recipes_allowed: Cell::new(RECIPES),
            inherited: Cell::new(0),
            work_left: Cell::new(CHECKING_WORK),
            total_work: Cell::new(0),
            outputs_left: Cell::new(CHECKED_OUTPUTS),
            estimates_left: Cell::new(ESTIMATES),
            recent: RefCell::default(),
        }
    }

    /// Starts the budget of a new statement.
    pub fn renew(&self) {
        self.is_stopped.set(self.notes.checking.get() == Checking::Off);
        self.statement.update(|count| count.wrapping_add(1));
        self.recipes_allowed.set(RECIPES);
        self.inherited.set(0);
        self.work_left.set(CHECKING_WORK);
        self.outputs_left.set(CHECKED_OUTPUTS);
        self.estimates_left.set(ESTIMATES);
        if self.recipes_made.replace(0) > 0 {
            self.recent.borrow_mut().clear();
        }
    }

    /// Starts a budget that has nothing to spare for a tie, and gives its work.
    pub(in crate::number) fn renew_briefly(&self) -> u64 {
        self.renew();
        self.work_left.set(CHECKING_WORK / 8);
        self.work_left.get()
    }

    #[inline(always)]
    pub fn is_stopped(&self) -> bool {
        self.is_stopped.get()
    }

    /// Tops the budget up for a number that is printed, so that a long table is checked to its end.
    #[inline]
    pub fn count_output(&self) {
        if let Some(left) = self.outputs_left.get().checked_sub(1) {
            self.outputs_left.set(left);
            let full = self.recipes_made.get() + RECIPES;
            self.recipes_allowed.update(|allowed| full.min(allowed + RECIPES_PER_OUTPUT));
            self.work_left.update(|work| CHECKING_WORK.min(work + WORK_PER_OUTPUT));
        }
    }

    pub(super) fn has_recipes_left(&self) -> bool {
        self.recipes_made.get() < self.recipes_allowed.get()
    }

    /// Says whether one more recipe may be kept, and counts it if so.
    pub(super) fn count_recipe(&self) -> bool {
        let is_allowed = self.has_recipes_left();
        self.recipes_made.update(|count| count + usize::from(is_allowed));
        is_allowed
    }

    /// Makes the rest of the statement plain, and says so.
    pub(super) fn stop(&self) -> Result<()> {
        if self.is_stopped.replace(true) { Ok(()) } else { self.notes.raise(Doubt::TooLong) }
    }

    pub(in crate::number) fn work_left(&self) -> u64 {
        self.work_left.get()
    }

    /// Takes work from the budget, if there is that much.
    pub(super) fn spend(&self, work: u64) -> bool {
        self.work_left.get().checked_sub(work).map(|left| self.work_left.set(left)).is_some()
    }

    /// Whether there is work to spare for a tie. Half is kept back, since ties come in crowds.
    pub(super) fn can_spare(&self, work: u64) -> bool {
        work < self.work_left.get() / 10 && self.work_left.get() > CHECKING_WORK / 2
    }

    pub(super) fn recall(&self, fingerprint: u64) -> Option<Rc<Checked>> {
        self.recent.borrow().get(&fingerprint).cloned()
    }

    pub(super) fn remember(&self, checked: &Rc<Checked>) {
        let mut recent = self.recent.borrow_mut();
        if recent.len() >= REMEMBERED {
            recent.clear();
        }
        recent.insert(checked.fingerprint, Rc::clone(checked));
    }
}
