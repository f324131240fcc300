//! Loops over the keys of a large map, as they were when the loop began, without copying them.
//!
//! The map and its loops share one list of keys, which says when each key was removed. Otherwise
//! `for key in map { …; break }` would take as long as a whole pass.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::base::{Charge, memory};
use crate::number::Context;
use crate::value::key::copy_key;
use crate::value::{Object, Result, Value};

const NEVER: u32 = u32::MAX;

/// A key at each of the map's positions. When the map closes its gaps, it leaves this to its loops.
pub(super) struct KeyHistory {
    /// Each key, and how many removals had come before its own.
    keys: RefCell<Vec<(Value, u32)>>,
    removals: Cell<u32>,
    /// Every key before this position has been removed.
    first: Cell<usize>,
    charge: RefCell<Charge>,
}

impl KeyHistory {
    /// A key that is [`Value::Unset`] has been removed already.
    pub fn new<'a>(keys: impl ExactSizeIterator<Item = &'a Value>) -> Result<Self> {
        memory::claim(keys.len() * size_of::<(Value, u32)>())?;
        let removal = |key: &Value| if let Value::Unset = key { 0 } else { NEVER };
        let keys: Vec<_> = keys.map(|key| (key.clone(), removal(key))).collect();
        let charge = RefCell::new(Charge::new(size_of_val(&*keys)));
        Ok(Self { keys: RefCell::new(keys), removals: Cell::new(1), first: Cell::new(0), charge })
    }

    pub fn add(&self, key: &Value) {
        let mut keys = self.keys.borrow_mut();
        keys.push((key.clone(), NEVER));
        self.charge.replace(Charge::new(size_of_val(&**keys)));
    }

    pub fn remove(&self, position: usize) {
        let mut keys = self.keys.borrow_mut();
        keys[position].1 = self.removals.replace(self.removals.get() + 1);
        let gone = keys[self.first.get()..].iter().take_while(|key| key.1 != NEVER).count();
        self.first.update(|first| first + gone);
    }

    /// The position at which a loop starts, and the loop.
    pub fn start_loop(self: &Rc<Self>) -> (usize, KeyLoop) {
        let (end, removals) = (self.keys.borrow().len(), self.removals.get());
        (self.first.get(), KeyLoop { history: Rc::clone(self), end, removals })
    }
}

/// The state of such a loop. A script never sees it.
pub(crate) struct KeyLoop {
    history: Rc<KeyHistory>,
    end: usize,
    removals: u32,
}

impl KeyLoop {
    /// The first key at or after a position, and how far that is past the position.
    pub fn next(&self, position: usize) -> Option<(Value, usize)> {
        let keys = self.history.keys.borrow();
        let mut rest = keys[position..self.end].iter().zip(1..);
        rest.find(|(key, _)| key.1 >= self.removals).map(|(key, gap)| (copy_key(&key.0, 0), gap))
    }
}

impl Object for KeyLoop {
    fn type_name(&self) -> &'static str {
        "keys"
    }

    fn write(&self, out: &mut String, _: &Context) -> Result<()> {
        out.push_str("<keys>");
        Ok(())
    }
}
