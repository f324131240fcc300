//! Functions that hold values: closures with their cells, and memos.

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

use super::Map;
use super::release::release_part;
use crate::base::{Charge, memory};
use crate::number::Context;
use crate::value::{Prototype, Result, Value};

pub(crate) struct Closure {
    pub prototype: Rc<Prototype>,
    /// The captured variables, in the order of the chunk's `shared`.
    cells: Box<[Rc<SharedCell>]>,
}

impl Closure {
    #[inline]
    pub fn new(prototype: Rc<Prototype>, cells: Box<[Rc<SharedCell>]>) -> Self {
        memory::add(memory::boxed::<Self>() + size_of_val(&*cells));
        Self { prototype, cells }
    }

    #[inline(always)]
    pub fn cells(&self) -> &[Rc<SharedCell>] {
        &self.cells
    }

    /// The captured variable at an index or, if there is none, the one whose cell is in a slot.
    #[inline(always)]
    pub fn cell<'a>(&'a self, index: i64, slot: &'a Value) -> Option<&'a Rc<SharedCell>> {
        match (self.cells.get(index as usize), slot) {
            (Some(cell), _) | (None, Value::Cell(cell)) => Some(cell),
            _ => None,
        }
    }
}

impl Drop for Closure {
    #[inline]
    fn drop(&mut self) {
        memory::remove(memory::boxed::<Self>() + size_of_val(&*self.cells));
    }
}

/// A variable that closures share.
pub(crate) struct SharedCell {
    value: RefCell<Value>,
    pub(super) is_suspect: Cell<bool>,
}

impl SharedCell {
    #[inline]
    pub fn new(value: Value) -> Rc<Self> {
        memory::add(memory::boxed::<Self>());
        Rc::new(Self { value: RefCell::new(value), is_suspect: Cell::new(false) })
    }

    #[inline]
    pub fn get(&self) -> Value {
        self.value.borrow().clone()
    }

    /// The value, to read or to overwrite; `None` if it is in use.
    #[inline(always)]
    pub fn slot(&self) -> Option<RefMut<'_, Value>> {
        self.value.try_borrow_mut().ok()
    }

    /// Whether the cell can be given this value with no call to [`Value::will_hold`].
    #[inline(always)]
    pub fn is_ready_for(&self, value: &Value) -> bool {
        !value.may_hold_others() || self.is_suspect.get()
    }

    #[inline]
    pub fn will_hold(self: &Rc<Self>, value: &Value) {
        if !self.is_ready_for(value) {
            Value::Cell(Rc::clone(self)).will_hold(value);
        }
    }

    /// An inner function that calls itself and its own variable hold each other. If nothing else but
    /// this reference holds either, they need not wait for a collection.
    pub(in crate::value) fn prepare_to_drop(self: &Rc<Self>) {
        let (2, Some(mut value)) = (Rc::strong_count(self), self.slot()) else { return };
        if let Value::Closure(closure) = &*value
            && Rc::strong_count(closure) == 1
            && closure.cells.iter().any(|cell| Rc::ptr_eq(cell, self))
        {
            *value = Value::Nil;
        }
    }

    pub fn replace(self: &Rc<Self>, value: Value) -> Value {
        self.will_hold(&value);
        self.value.replace(value)
    }
}

impl Drop for SharedCell {
    fn drop(&mut self) {
        memory::remove(memory::boxed::<Self>());
        release_part(self.value.get_mut());
    }
}

/// A function that remembers its results.
pub(crate) struct Memo {
    pub function: Value,
    /// A map from arguments to results.
    pub results: Value,
    _charge: Charge,
}

impl Memo {
    pub fn of(function: Value) -> Value {
        let results = Map::cache().into();
        Value::Memo(Rc::new(Self { function, results, _charge: Charge::of::<Self>() }))
    }

    /// The key under which the result for some arguments is kept.
    #[inline]
    pub fn key(arguments: &[Value]) -> Value {
        match arguments {
            [simple @ (Value::Int(_) | Value::String(_))] => simple.share(),
            _ => arguments.into(),
        }
    }

    pub fn known(&self, arguments: &[Value], context: &Context) -> Result<Option<Value>> {
        let key = Self::key(arguments);
        let known = self.results.map()?.borrow().get(&key, context)?.map(Value::share);
        key.discard();
        Ok(known)
    }
}
