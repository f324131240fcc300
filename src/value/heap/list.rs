//! Lists.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::rc::Rc;

use super::release::release_all;
use super::reserve;
use crate::error::Result;
use crate::limits::{self, Limit};
use crate::memory;
use crate::value::Value;

pub(crate) struct List {
    items: RefCell<Vec<Value>>,
    pub(super) is_suspect: Cell<bool>,
}

fn bytes(items: &Vec<Value>) -> usize {
    memory::boxed::<List>() + items.capacity() * size_of::<Value>()
}

impl List {
    #[inline]
    pub fn new(items: Vec<Value>) -> Rc<Self> {
        memory::add(bytes(&items));
        Rc::new(Self { items: RefCell::new(items), is_suspect: Cell::new(false) })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items.borrow().len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        self.items.borrow().get(index).cloned()
    }

    #[inline]
    pub fn items(&self) -> Ref<'_, [Value]> {
        Ref::map(self.items.borrow(), Vec::as_slice)
    }

    pub(super) fn try_items(&self) -> Option<Ref<'_, Vec<Value>>> {
        self.items.try_borrow().ok()
    }

    /// The items, to read or to overwrite; `None` if they are in use.
    #[inline(always)]
    pub fn slots(&self) -> Option<RefMut<'_, [Value]>> {
        Some(RefMut::map(self.items.try_borrow_mut().ok()?, Vec::as_mut_slice))
    }

    /// Whether the list can be given this value with no call to [`Value::will_hold`].
    #[inline(always)]
    pub fn is_ready_for(&self, item: &Value) -> bool {
        !item.may_hold_others() || self.is_suspect.get()
    }

    pub fn set(self: &Rc<Self>, index: usize, item: Value) {
        self.will_hold(&item);
        self.items.borrow_mut()[index] = item;
    }

    pub fn insert(self: &Rc<Self>, index: usize, item: Value) -> Result<()> {
        self.make_room(1)?;
        self.will_hold(&item);
        self.items.borrow_mut().insert(index, item);
        Ok(())
    }

    pub fn push(self: &Rc<Self>, item: Value) -> Result<()> {
        self.insert(self.len(), item)
    }

    /// A new last item, holding `nil`, if there is room for it already and fewer than `most`.
    #[inline(always)]
    pub fn spare_slot(&self, most: usize) -> Option<RefMut<'_, Value>> {
        let items = self.items.try_borrow_mut().ok()?;
        (items.len() < most.min(items.capacity()))
            .then(|| RefMut::map(items, |items| items.push_mut(Value::Nil)))
    }

    pub fn extend(
        self: &Rc<Self>,
        more: impl AsRef<[Value]> + IntoIterator<Item = Value>,
    ) -> Result<()> {
        self.make_room(more.as_ref().len())?;
        more.as_ref().iter().for_each(|item| self.will_hold(item));
        self.items.borrow_mut().extend(more);
        Ok(())
    }

    #[inline]
    pub fn pop(&self) -> Option<Value> {
        self.items.borrow_mut().pop()
    }

    /// Pops the last item if it is an int, which needs no dropping.
    #[inline(always)]
    pub fn pop_int(&self) -> Option<i64> {
        let mut items = self.items.try_borrow_mut().ok()?;
        let Value::Int(n) = *items.last()? else { return None };
        std::mem::forget(items.pop());
        Some(n)
    }

    pub fn remove(&self, index: usize) -> Value {
        self.items.borrow_mut().remove(index)
    }

    fn make_room(&self, extra: usize) -> Result<()> {
        Limit::Items.check(self.len() + extra, limits::ITEMS)?;
        reserve(&mut self.items.borrow_mut(), extra)
    }

    #[inline]
    pub fn will_hold(self: &Rc<Self>, item: &Value) {
        if !self.is_ready_for(item) {
            Value::List(Rc::clone(self)).will_hold(item);
        }
    }
}

impl Drop for List {
    fn drop(&mut self) {
        let items = self.items.get_mut();
        memory::remove(bytes(items));
        release_all(items.iter_mut());
        // Nothing is left to drop, so this saves a second pass.
        items.drain(..).for_each(std::mem::forget);
    }
}
