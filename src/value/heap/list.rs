//! Lists.
//!
//! A list that is filled or grown with only `true` and `false`, such as a sieve, is packed into bytes.
//! It is unpacked when it is given anything else, or asked for a slice of values. Unpacking cannot
//! fail, so the memory for it is counted from the start.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::ops::RangeInclusive;
use std::rc::Rc;

use super::release::{forget_all, release_part};
use super::{growth, reserve, spares};
use crate::base::{Limit, limits, memory};
use crate::number::Context;
use crate::value::{Result, Truth, Value};

/// A growing list is packed only at such a length, so no long one goes back and forth.
const PACKED_AT: RangeInclusive<usize> = 16..=64;

spares::spares_of!(List);

pub(crate) struct List {
    slots: RefCell<Slots>,
    pub(super) is_suspect: Cell<bool>,
}

/// A list's items. If there are `flags`, there is no room for `values`.
pub(crate) struct Slots {
    values: Vec<Value>,
    #[expect(clippy::box_collection, reason = "most lists have none, and a box is smaller")]
    flags: Option<Box<Vec<bool>>>,
}

impl Slots {
    fn bytes(&self) -> usize {
        let places = self.values.capacity() + self.flags.as_ref().map_or(0, |it| it.capacity());
        memory::boxed::<List>() + places * size_of::<Value>()
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.flags.as_ref().map_or(self.values.len(), |flags| flags.len())
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<&Value> {
        const TRUE: &Value = &Value::Bool(Truth::True);
        const FALSE: &Value = &Value::Bool(Truth::False);
        match self.values.get(index) {
            None => Some(if *self.flags.as_ref()?.get(index)? { TRUE } else { FALSE }),
            found => found,
        }
    }

    #[inline(always)]
    pub fn shared(&self, index: usize) -> Option<Value> {
        Some(self.get(index)?.share())
    }

    /// The items, unless they are packed.
    #[inline(always)]
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// This and the next three give `None` if the list is not stored in their way.
    #[inline(always)]
    pub fn value_mut(&mut self, index: usize) -> Option<&mut Value> {
        self.values.get_mut(index)
    }

    #[inline(always)]
    pub fn set_flag(&mut self, index: usize, truth: bool) -> Option<()> {
        *self.flags.as_mut()?.get_mut(index)? = truth;
        Some(())
    }

    /// A new last item, holding `nil`, if there is room for it already and fewer than `most`.
    #[inline(always)]
    pub fn spare_value(&mut self, most: usize) -> Option<&mut Value> {
        let values = &mut self.values;
        (values.len() < values.capacity() && values.len() < most)
            .then(|| values.push_mut(Value::Nil))
    }

    #[inline(always)]
    pub fn push_flag(&mut self, truth: bool, most: usize) -> Option<()> {
        let flags = self.flags.as_mut()?;
        (flags.len() < flags.capacity() && flags.len() < most).then(|| flags.push(truth))
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Value> {
        self.values.pop().or_else(|| self.flags.as_mut()?.pop().map(Value::bool))
    }

    fn pack_if_worthwhile(&mut self) {
        let is_true = |value: &Value| matches!(value, Value::Bool(Truth::True));
        if PACKED_AT.contains(&self.values.len())
            && self.values.len() == self.values.capacity()
            && self.values.iter().all(|value| matches!(value, Value::Bool(_)))
        {
            let values = std::mem::take(&mut self.values);
            self.flags = Some(Box::new(values.iter().map(is_true).collect()));
        }
    }

    #[inline(always)]
    fn unpacked(&mut self) -> &mut Vec<Value> {
        #[cold]
        fn unpack(slots: &mut Slots) {
            let flags = slots.flags.take().unwrap_or_default();
            slots.values = Vec::with_capacity(flags.capacity());
            slots.values.extend(flags.into_iter().map(Value::bool));
        }
        if self.flags.is_some() {
            unpack(self);
        }
        &mut self.values
    }
}

impl List {
    #[inline]
    pub fn new(values: Vec<Value>) -> Rc<Self> {
        Self::with(Slots { values, flags: None })
    }

    pub fn of_flags(flags: Vec<bool>) -> Rc<Self> {
        Self::with(Slots { values: Vec::new(), flags: Some(Box::new(flags)) })
    }

    #[inline(always)]
    fn with(slots: Slots) -> Rc<Self> {
        memory::add(slots.bytes());
        Rc::new(Self { slots: RefCell::new(slots), is_suspect: Cell::new(false) })
    }

    /// A list of some items, made from a spare if there is one.
    #[inline(always)]
    pub fn of(items: impl ExactSizeIterator<Item = Value>) -> Rc<Self> {
        let list = Self::with_room(items.len());
        let mut slots = list.slots.borrow_mut();
        for item in items {
            slots.values.push(item);
        }
        drop(slots);
        list
    }

    #[inline(always)]
    fn with_room(room: usize) -> Rc<Self> {
        #[inline(never)]
        fn any_with_room(room: usize) -> Rc<List> {
            // An empty list is likely to grow.
            let larger = || take_spare(16).or_else(|| take_spare(8)).or_else(|| take_spare(4));
            (room == 0)
                .then(larger)
                .flatten()
                .unwrap_or_else(|| List::new(Vec::with_capacity(room)))
        }
        take_spare(room).unwrap_or_else(|| any_with_room(room))
    }

    /// Drops a reference. If it was the last to a short list, that becomes a spare.
    #[inline(never)]
    pub(super) fn recycle(mut shared: Rc<Self>) {
        if let Some(list) = Rc::get_mut(&mut shared)
            && let Slots { values, flags: None } = list.slots.get_mut()
            && let room @ ..spares::SIZES = values.capacity()
            && !list.is_suspect.get()
        {
            empty(values);
            keep_spare(room, shared);
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.slots.borrow().len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        self.slots.borrow().shared(index)
    }

    /// Unpacks the list for good, if it is packed. [`Self::get`] does not.
    #[inline]
    pub fn items(&self) -> Ref<'_, [Value]> {
        if self.slots.borrow().flags.is_some() {
            self.slots.borrow_mut().unpacked();
        }
        Ref::map(self.slots.borrow(), |slots| &slots.values[..])
    }

    #[inline]
    pub fn items_mut(&self) -> RefMut<'_, [Value]> {
        RefMut::map(self.slots.borrow_mut(), |slots| &mut slots.unpacked()[..])
    }

    /// The items that are not packed; `None` if they are being changed.
    pub(super) fn try_values(&self) -> Option<Ref<'_, [Value]>> {
        Some(Ref::map(self.slots.try_borrow().ok()?, |slots| &slots.values[..]))
    }

    /// The items as they are stored; `None` if they are in use.
    #[inline(always)]
    pub fn slots(&self) -> Option<RefMut<'_, Slots>> {
        self.slots.try_borrow_mut().ok()
    }

    /// Whether the list can be given this value with no call to [`Value::will_hold`].
    #[inline(always)]
    pub fn is_ready_for(&self, item: &Value) -> bool {
        !item.may_hold_others() || self.is_suspect.get()
    }

    pub fn set(self: &Rc<Self>, index: usize, item: Value) {
        self.will_hold(&item);
        let mut slots = self.slots.borrow_mut();
        match item {
            Value::Bool(truth) if slots.set_flag(index, truth.get()).is_some() => {}
            _ => slots.unpacked()[index].set(item),
        }
    }

    pub fn insert(self: &Rc<Self>, index: usize, item: Value) -> Result<()> {
        self.make_room(1)?;
        self.will_hold(&item);
        self.slots.borrow_mut().values.insert(index, item);
        Ok(())
    }

    pub fn push(self: &Rc<Self>, item: Value) -> Result<()> {
        self.will_hold(&item);
        self.push_unwatched(item)
    }

    /// For an item that cannot close a cycle, or of which [`Value::will_hold`] has been told.
    pub fn push_unwatched(&self, item: Value) -> Result<()> {
        if let Value::Bool(truth) = item {
            let mut slots = self.slots.borrow_mut();
            slots.pack_if_worthwhile();
            if let Some(flags) = &mut slots.flags {
                Limit::Items.check(flags.len() + 1, limits::ITEMS)?;
                if flags.len() == flags.capacity() {
                    flags.reserve_exact(growth(flags.len(), 1, size_of::<Value>())?);
                    memory::add((flags.capacity() - flags.len()) * size_of::<Value>());
                }
                flags.push(truth.get());
                return Ok(());
            }
        }
        if let Some(place) = self.slots.borrow_mut().spare_value(limits::ITEMS) {
            place.set(item);
            return Ok(());
        }
        self.make_room(1)?;
        self.slots.borrow_mut().values.push(item);
        Ok(())
    }

    /// Adds the items of a list or a range, each of which costs a step.
    pub fn extend_from(self: &Rc<Self>, more: &Value, context: &Context) -> Result<()> {
        let Value::List(more) = more else {
            Limit::Items
                .check(self.len().saturating_add(more.length().unwrap_or(0)), limits::ITEMS)?;
            return self.extend(more.to_vec(context)?);
        };
        context.budget.spend(more.len())?;
        self.make_room(more.len())?;
        for item in (0..more.len()).filter_map(|index| more.get(index)) {
            self.will_hold(&item);
            self.slots.borrow_mut().values.push(item);
        }
        Ok(())
    }

    /// The caller checks the limit on items, since several of these may make up one of a container's.
    pub fn extend(
        self: &Rc<Self>,
        more: impl AsRef<[Value]> + IntoIterator<Item = Value>,
    ) -> Result<()> {
        reserve(self.slots.borrow_mut().unpacked(), more.as_ref().len())?;
        more.as_ref().iter().for_each(|item| self.will_hold(item));
        self.slots.borrow_mut().values.extend(more);
        Ok(())
    }

    #[inline(always)]
    pub fn pop(&self) -> Option<Value> {
        self.slots.borrow_mut().pop()
    }

    pub fn remove(&self, index: usize) -> Value {
        self.slots.borrow_mut().unpacked().remove(index)
    }

    fn make_room(&self, extra: usize) -> Result<()> {
        Limit::Items.check(self.len() + extra, limits::ITEMS)?;
        reserve(self.slots.borrow_mut().unpacked(), extra)
    }

    #[inline]
    pub fn will_hold(self: &Rc<Self>, item: &Value) {
        if !self.is_ready_for(item) {
            Value::List(Rc::clone(self)).will_hold(item);
        }
    }
}

impl Drop for List {
    #[inline]
    fn drop(&mut self) {
        let slots = self.slots.get_mut();
        memory::remove(slots.bytes());
        empty(&mut slots.values);
    }
}

#[inline(always)]
fn empty(values: &mut Vec<Value>) {
    values.iter_mut().for_each(release_part);
    forget_all(values);
}
