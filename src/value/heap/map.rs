//! Maps that keep their order of insertion.
//!
//! indexmap would do, but it takes linear time to remove a key and keep the order, and it hashes
//! even for a record of three fields.

use std::cell::{Cell, OnceCell, RefCell};
use std::ptr;
use std::rc::Rc;

use super::key_history::{KeyHistory, KeyLoop};
use super::release::{forget_all, release_part};
use super::table::Table;
use super::{Text, reserve, spares};
use crate::base::{Limit, limits, memory};
use crate::number::Context;
use crate::value::key::{Point, copy_key, hash_int, hash_key, same_key};
use crate::value::{Result, Value};

/// Up to this many entries are searched in order, with no table.
const SMALL: usize = 8;

#[derive(Clone)]
struct Entry {
    /// [`Value::Unset`] once the entry is removed.
    key: Value,
    value: Value,
}

impl Entry {
    fn is_present(&self) -> bool {
        !matches!(self.key, Value::Unset)
    }
}

spares::spares_of!(RefCell<Map>);

pub(crate) struct Map {
    entries: Vec<Entry>,
    table: Table,
    /// Made for the first loop over a large map.
    history: OnceCell<Rc<KeyHistory>>,
    removed: u32,
    /// Where a key was last found.
    latest: Cell<u32>,
    /// A `memo`'s cache also takes floats and `nil` in its keys.
    is_cache: bool,
    pub(super) is_suspect: Cell<bool>,
}

fn bytes(entries: &Vec<Entry>) -> usize {
    memory::boxed::<RefCell<Map>>() + entries.capacity() * size_of::<Entry>()
}

impl Default for Map {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl Clone for Map {
    fn clone(&self) -> Self {
        let mut copy = Self::with_capacity(self.entries.len());
        copy.entries.extend_from_slice(&self.entries);
        (copy.table, copy.removed, copy.is_cache) =
            (self.table.clone(), self.removed, self.is_cache);
        copy
    }
}

impl Map {
    #[inline]
    pub fn with_capacity(entries: usize) -> Self {
        let entries = Vec::with_capacity(entries);
        memory::add(bytes(&entries));
        Self {
            entries,
            table: Table::default(),
            history: OnceCell::new(),
            removed: 0,
            latest: Cell::new(0),
            is_cache: false,
            is_suspect: Cell::new(false),
        }
    }

    /// A record: at most [`Self::MOST_FIELDS`] keys, which are different strings, and their values.
    #[inline(always)]
    pub fn record(fields: impl ExactSizeIterator<Item = (Value, Value)>) -> Value {
        let room = fields.len();
        // An empty map is likely to grow.
        let spare = take_spare(room)
            .or_else(|| (room == 0).then(|| take_spare(SMALL).or_else(|| take_spare(4)))?);
        let map = spare.unwrap_or_else(|| Rc::new(RefCell::new(Self::with_capacity(room))));
        let mut filled = map.borrow_mut();
        for (key, value) in fields {
            filled.entries.push(Entry { key, value });
        }
        drop(filled);
        Value::Map(map)
    }

    pub const MOST_FIELDS: usize = SMALL;

    /// Drops a reference. If it was the last to a small map, which has no table or history, that becomes a spare.
    #[inline(never)]
    pub(super) fn recycle(mut shared: Rc<RefCell<Self>>) {
        if let Some(map) = Rc::get_mut(&mut shared).map(RefCell::get_mut)
            && let room @ ..=SMALL = map.entries.capacity()
            && !(map.is_cache || map.is_suspect.get())
        {
            map.empty();
            keep_spare(room, shared);
        }
    }

    #[inline(always)]
    fn empty(&mut self) {
        for Entry { key, value } in &mut self.entries {
            key.release();
            release_part(value);
        }
        forget_all(&mut self.entries);
        self.removed = 0;
    }

    /// Whether the map can be given this value with no call to [`Value::will_hold`].
    #[inline(always)]
    pub fn is_ready_for(&self, value: &Value) -> bool {
        !value.may_hold_others() || self.is_suspect.get()
    }

    /// The position at which a loop over the keys starts, and the loop.
    pub fn start_loop(&self) -> Result<(usize, KeyLoop)> {
        if self.history.get().is_none() {
            let keys = self.entries.iter().map(|entry| &entry.key);
            let _ = self.history.set(Rc::new(KeyHistory::new(keys)?));
        }
        Ok(self.history.get().expect("it has just been made").start_loop())
    }

    pub(super) fn values_from(&self, position: usize) -> impl Iterator<Item = &Value> {
        self.entries.iter().skip(position).map(|entry| &entry.value)
    }

    pub fn cache() -> Self {
        let mut map = Self::default();
        map.is_cache = true;
        map
    }

    pub fn len(&self) -> usize {
        self.entries.len() - self.removed as usize
    }

    /// The first entry at or after a position, and the position after it.
    pub fn entry_from(&self, position: usize) -> Option<(Value, &Value, usize)> {
        let mut rest = self.entries.get(position..)?.iter().zip(position + 1..);
        rest.find(|(entry, _)| entry.is_present())
            .map(|(it, next)| (copy_key(&it.key, 0), &it.value, next))
    }

    /// Keys and values, in order. A list that is a key is copied, so that it cannot be changed.
    pub fn iter(&self) -> impl Iterator<Item = (Value, &Value)> {
        let present = self.entries.iter().filter(|entry| entry.is_present());
        present.map(|entry| (copy_key(&entry.key, 0), &entry.value))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.entries.iter_mut().map(|entry| &mut entry.value)
    }

    #[inline(always)]
    pub fn value_at(&mut self, position: usize) -> &mut Value {
        &mut self.entries[position].value
    }

    /// The value at a position, if its key is the string at an address.
    #[inline(always)]
    pub fn field_at(&mut self, position: usize, address: usize) -> Option<&mut Value> {
        let Entry { key: Value::String(key), value } = self.entries.get_mut(position)? else {
            return None;
        };
        (Rc::as_ptr(key).addr() == address).then_some(value)
    }

    /// The value of an int or a string, if that is the key that was last found.
    #[inline(always)]
    pub fn latest(&mut self, key: &Value) -> Option<&mut Value> {
        let entry = self.entries.get_mut(self.latest.get() as usize)?;
        let is_same = match (&entry.key, key) {
            (Value::Int(a), Value::Int(b)) => a == b,
            (Value::String(a), Value::String(b)) => a.is_equal(b),
            _ => false,
        };
        is_same.then_some(&mut entry.value)
    }

    /// Searches for an int, a string or a point, which need no checking. `None` for any other key.
    #[inline(always)]
    pub fn position_of_simple(&self, key: &Value) -> Option<Option<usize>> {
        Some(match key {
            Value::Int(n) => {
                self.search(|| hash_int(*n), |key| matches!(key, Value::Int(it) if it == n))
            }
            Value::String(text) => {
                let hash = text.hash();
                let is_text =
                    |it: &Text| ptr::eq(it, &**text) || (it.hash() == hash && **it == ***text);
                self.search(|| hash, |key| matches!(key, Value::String(it) if is_text(it)))
            }
            Value::Point(_) | Value::List(_) => self.position_of_point(Point::of_key(key)?),
            _ => return None,
        })
    }

    #[inline(always)]
    fn position_of_point(&self, point: Point) -> Option<usize> {
        self.search(|| point.hash(), |key| matches!(key, Value::Point(it) if *it == point))
    }

    #[inline(always)]
    fn search(&self, hash: impl Fn() -> u32, is_key: impl Fn(&Value) -> bool) -> Option<usize> {
        let mut position = 0;
        if self.table.is_unused() {
            while !is_key(&self.entries.get(position)?.key) {
                position += 1;
            }
        } else {
            position = self.table.find(
                hash(),
                #[inline(always)]
                |position| is_key(&self.entries[position].key),
            )?;
        }
        self.latest.set(position as u32);
        Some(position)
    }

    #[inline]
    fn position(&self, key: &Value, context: &Context) -> Result<Option<usize>> {
        if let Some(position) = self.position_of_simple(key) {
            return Ok(position);
        }
        let (hash, listed) = hash_key(key, self.is_cache, context)?;
        Ok(self.search(|| hash, |other| same_key(other, listed.as_ref().unwrap_or(key), 0)))
    }

    #[inline]
    pub fn get(&self, key: &Value, context: &Context) -> Result<Option<&Value>> {
        Ok(self.position(key, context)?.map(|position| &self.entries[position].value))
    }

    pub fn insert(&mut self, key: &Value, value: Value, context: &Context) -> Result<()> {
        self.entry(key, context).map(|place| place.set(value))
    }

    /// The place of a key's value, which holds `nil` if the key is new.
    #[inline(always)]
    pub fn entry(&mut self, key: &Value, context: &Context) -> Result<&mut Value> {
        match (self.position_of_simple(key), key) {
            (Some(Some(position)), _) => Ok(self.value_at(position)),
            (Some(None), &Value::Int(n)) => self.add(|| hash_int(n), || Value::Int(n), context),
            (Some(None), Value::String(text)) => {
                self.add(|| text.hash(), || Value::String(Rc::clone(text)), context)
            }
            (Some(None), _) if let Some(point) = Point::of_key(key) => {
                self.add(|| point.hash(), || Value::Point(point), context)
            }
            _ => self.entry_of_any_key(key, context),
        }
    }

    fn entry_of_any_key(&mut self, key: &Value, context: &Context) -> Result<&mut Value> {
        let (hash, listed) = hash_key(key, self.is_cache, context)?;
        match self.search(|| hash, |other| same_key(other, listed.as_ref().unwrap_or(key), 0)) {
            Some(position) => Ok(self.value_at(position)),
            None => self.add(|| hash, || listed.unwrap_or_else(|| copy_key(key, 0)), context),
        }
    }

    #[inline(always)]
    fn add(
        &mut self,
        hash: impl FnOnce() -> u32,
        key: impl FnOnce() -> Value,
        context: &Context,
    ) -> Result<&mut Value> {
        reserve(&mut self.entries, 1)?;
        if self.entries.len() >= SMALL {
            Limit::Items.check(self.len() + 1, limits::ITEMS)?;
            if self.table.is_full_at(self.entries.len()) {
                memory::claim(2 * self.table.bytes())?;
            }
            if self.table.is_unused() {
                self.start_table(context);
            }
            self.table.push(hash(), self.entries.len());
        }
        let entry = self.entries.push_mut(Entry { key: key(), value: Value::Nil });
        if let Some(history) = self.history.get() {
            history.add(&entry.key);
        }
        Ok(&mut entry.value)
    }

    #[cold]
    fn start_table(&mut self, context: &Context) {
        // These keys have been checked and paid for, so only a removed one fails to hash.
        let context = context.unlimited();
        for (position, entry) in self.entries.iter().enumerate() {
            let hash = hash_key(&entry.key, self.is_cache, &context).map_or(0, |(hash, _)| hash);
            self.table.push(hash, position);
        }
    }

    pub fn remove(&mut self, key: &Value, context: &Context) -> Result<bool> {
        let Some(position) = self.position(key, context)? else { return Ok(false) };
        self.entries[position] = Entry { key: Value::Unset, value: Value::Nil };
        self.removed += 1;
        if let Some(history) = self.history.get() {
            history.remove(position);
        }
        if self.removed as usize > self.len() {
            self.close_gaps();
        }
        Ok(true)
    }

    /// The key that was added last. A removed entry at the end notes where the gap under it starts,
    /// so that no gap is walked twice.
    pub fn newest_key(&mut self) -> Option<Value> {
        let mut end = self.entries.len();
        while let Some(gap) = self.entries[..end].last().filter(|entry| !entry.is_present()) {
            end = if let Value::Int(start) = gap.value { start as usize } else { end - 1 };
        }
        if let Some(gap) = self.entries[end..].last_mut() {
            gap.value = end.into();
        }
        Some(copy_key(&self.entries[..end].last()?.key, 0))
    }

    fn close_gaps(&mut self) {
        let table = std::mem::take(&mut self.table);
        if self.len() > SMALL {
            let hashes = table.hashes(self.entries.len()).into_iter().zip(&self.entries);
            for (position, (hash, _)) in hashes.filter(|(_, it)| it.is_present()).enumerate() {
                self.table.push(hash, position);
            }
        }
        self.entries.retain(Entry::is_present);
        self.removed = 0;
        self.history.take();
    }
}

impl Drop for Map {
    fn drop(&mut self) {
        memory::remove(bytes(&self.entries));
        self.empty();
    }
}
