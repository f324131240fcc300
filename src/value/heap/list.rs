//! Lists.
//!
//! A list that is filled or grown with only `true` and `false`, such as a sieve, is packed into bytes.
//! It is unpacked when it is given anything else, or asked for a slice of values. Unpacking cannot
//! fail, so the memory for it is counted from the start.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::ops::RangeInclusive;
use std::rc::Rc;

use super::release::release_all;
use super::{growth, reserve};
use crate::base::{Limit, limits, memory};
use crate::value::moves::hand_over;
use crate::value::{Result, Value};

/// A growing list is packed only at such a length, so no long one goes back and forth.
const PACKED_AT: RangeInclusive<usize> = 16..=64;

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
        const TRUE: &Value = &Value::Bool(true);
        const FALSE: &Value = &Value::Bool(false);
        match self.values.get(index) {
            None => Some(if *self.flags.as_ref()?.get(index)? { TRUE } else { FALSE }),
            found => found,
        }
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

    fn pack_if_worthwhile(&mut self) {
        let is_true = |value: &Value| matches!(value, Value::Bool(true));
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
            slots.values.extend(flags.into_iter().map(Value::Bool));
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

    /// Lets go of the items of a short list, and says whether it is fit for [`Self::refill`].
    #[inline(always)]
    pub fn empty_for_reuse(&mut self) -> bool {
        let Slots { values, flags } = self.slots.get_mut();
        let is_fit = values.capacity() <= 4 && flags.is_none() && !self.is_suspect.get();
        if is_fit {
            values.iter_mut().for_each(Value::release);
        }
        is_fit
    }

    /// Takes these items in place of its own, if there is room.
    #[inline(always)]
    pub fn refill(&mut self, items: &mut [Value]) -> bool {
        let values = &mut self.slots.get_mut().values;
        let has_room = (items.len()..=items.len() + 1).contains(&values.capacity());
        if has_room {
            values.resize_with(items.len(), Value::default);
            values.iter_mut().zip(items).for_each(|(place, item)| hand_over(place, item));
        }
        has_room
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.slots.borrow().len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        self.slots.borrow().get(index).cloned()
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
            Value::Bool(truth) if slots.set_flag(index, truth).is_some() => {}
            _ => slots.unpacked()[index] = item,
        }
    }

    pub fn insert(self: &Rc<Self>, index: usize, item: Value) -> Result<()> {
        self.make_room(1)?;
        self.will_hold(&item);
        self.slots.borrow_mut().values.insert(index, item);
        Ok(())
    }

    pub fn push(self: &Rc<Self>, item: Value) -> Result<()> {
        if let Value::Bool(truth) = item {
            let mut slots = self.slots.borrow_mut();
            slots.pack_if_worthwhile();
            if let Some(flags) = &mut slots.flags {
                Limit::Items.check(flags.len() + 1, limits::ITEMS)?;
                if flags.len() == flags.capacity() {
                    flags.reserve_exact(growth(flags.len(), 1, size_of::<Value>())?);
                    memory::add((flags.capacity() - flags.len()) * size_of::<Value>());
                }
                flags.push(truth);
                return Ok(());
            }
        }
        self.insert(self.len(), item)
    }

    pub fn extend(
        self: &Rc<Self>,
        more: impl AsRef<[Value]> + IntoIterator<Item = Value>,
    ) -> Result<()> {
        self.make_room(more.as_ref().len())?;
        more.as_ref().iter().for_each(|item| self.will_hold(item));
        self.slots.borrow_mut().values.extend(more);
        Ok(())
    }

    #[inline]
    pub fn pop(&self) -> Option<Value> {
        let mut slots = self.slots.borrow_mut();
        slots.values.pop().or_else(|| slots.flags.as_mut()?.pop().map(Value::Bool))
    }

    /// Pops the last item if it is an int, which needs no dropping.
    #[inline(always)]
    pub fn pop_int(&self) -> Option<i64> {
        let values = &mut self.slots()?.values;
        let Value::Int(n) = *values.last()? else { return None };
        std::mem::forget(values.pop());
        Some(n)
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
        if slots.values.iter().any(Value::owns_heap) {
            release_all(slots.values.iter_mut());
        }
        // Nothing is left to drop, so this saves another pass.
        slots.values.drain(..).for_each(std::mem::forget);
    }
}
