//! Maps that keep their order of insertion.
//!
//! indexmap would do, but it takes linear time to remove a key and keep the order, and it hashes
//! even for a record of three fields.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use hashbrown::HashTable;

use super::release::release_all;
use super::{Text, Value};
use crate::error::{Result, RuntimeError};
use crate::limits::{self, Limit};
use crate::number::Context;

/// Up to this many entries are searched in order, with no table.
const SMALL: usize = 8;

#[derive(Clone)]
struct Entry {
    /// [`Value::Unset`] once the entry is removed.
    key: Value,
    value: Value,
    hash: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Map {
    entries: Vec<Entry>,
    /// Indexes into `entries`; empty while the map is small.
    table: HashTable<u32>,
    removed: usize,
    /// A `memo`'s cache also takes floats and `nil` in its keys.
    is_cache: bool,
}

/// The table takes its bucket from the low bits and its tag from the high ones.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline]
fn hash_int(n: i64) -> u32 {
    foldhash::fast::FixedState::default().hash_one(n) as u32
}

impl Map {
    pub fn cache() -> Self {
        let mut map = Self::default();
        map.is_cache = true;
        map
    }

    pub fn len(&self) -> usize {
        self.entries.len() - self.removed
    }

    /// The first entry at or after a position, and the position after it.
    pub fn entry_from(&self, position: usize) -> Option<(&Value, &Value, usize)> {
        let (entry, next) = self
            .entries
            .get(position..)?
            .iter()
            .zip(position + 1..)
            .find(|(entry, _)| !matches!(entry.key, Value::Unset))?;
        Some((&entry.key, &entry.value, next))
    }

    /// Keys and values, in order. A list that is a key is copied, so that it cannot be changed.
    pub fn iter(&self) -> impl Iterator<Item = (Value, &Value)> {
        self.entries
            .iter()
            .filter(|entry| !matches!(entry.key, Value::Unset))
            .map(|entry| (copy_key(&entry.key, 0), &entry.value))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.entries.iter_mut().map(|entry| &mut entry.value)
    }

    /// The value of a field, if it is among the first few and has this very string as its key.
    #[inline(always)]
    pub fn field(&mut self, name: &Rc<Text>) -> Option<&mut Value> {
        let entry = self
            .entries
            .iter_mut()
            .take(SMALL)
            .find(|entry| matches!(&entry.key, Value::String(key) if Rc::ptr_eq(key, name)))?;
        Some(&mut entry.value)
    }

    /// The value of a key that is an int or a string, which need no checking.
    #[inline(always)]
    pub fn simple_entry(&mut self, key: &Value) -> Option<&mut Value> {
        let position = match key {
            Value::Int(n) => {
                self.search(hash_int(*n), |key| matches!(key, Value::Int(other) if other == n))
            }
            Value::String(text) => self.search(
                text.hash(),
                |key| matches!(key, Value::String(other) if other.is_equal(text)),
            ),
            _ => None,
        };
        Some(&mut self.entries[position?].value)
    }

    #[inline(always)]
    fn search(&self, hash: u32, is_key: impl Fn(&Value) -> bool) -> Option<usize> {
        let is_match = |entry: &Entry| entry.hash == hash && is_key(&entry.key);
        if self.entries.len() <= SMALL {
            return self.entries.iter().position(is_match);
        }
        self.table
            .iter_hash(widen(hash))
            .map(|&index| index as usize)
            .find(|&index| is_match(&self.entries[index]))
    }

    /// Checks a key, and gives its hash and position. One that holds a range also comes back with
    /// the list that the range stands for.
    #[inline]
    fn find(&self, key: &Value, context: &Context) -> Result<(Option<Value>, u32, Option<usize>)> {
        let state = foldhash::fast::FixedState::default();
        let (listed, hash) = match key {
            Value::Int(n) => (None, hash_int(*n)),
            Value::String(text) => (None, text.hash()),
            _ => {
                let mut walk = KeyWalk {
                    hasher: state.build_hasher(),
                    is_cache: self.is_cache,
                    has_range: false,
                    size: 0,
                    context,
                };
                walk.visit(key, 0)?;
                (
                    if walk.has_range { Some(list_ranges(key, context, 0)?) } else { None },
                    walk.hasher.finish() as u32,
                )
            }
        };
        let position =
            self.search(hash, |other| same_key(other, listed.as_ref().unwrap_or(key), 0));
        Ok((listed, hash, position))
    }

    #[inline]
    pub fn get(&self, key: &Value, context: &Context) -> Result<Option<&Value>> {
        Ok(self.find(key, context)?.2.map(|position| &self.entries[position].value))
    }

    pub fn insert(&mut self, key: &Value, value: Value, context: &Context) -> Result<()> {
        let (listed, hash, position) = self.find(key, context)?;
        if let Some(position) = position {
            self.entries[position].value.set(value);
            return Ok(());
        }
        Limit::Items.check(self.len() + 1, limits::ITEMS)?;
        self.entries.push(Entry { key: listed.unwrap_or_else(|| copy_key(key, 0)), value, hash });
        match self.entries.len() {
            ..=SMALL => {}
            length if length == SMALL + 1 => self.rebuild(),
            length => self.index(length - 1),
        }
        Ok(())
    }

    pub fn remove(&mut self, key: &Value, context: &Context) -> Result<bool> {
        let (_, hash, Some(position)) = self.find(key, context)? else { return Ok(false) };
        if let Ok(found) = self.table.find_entry(widen(hash), |&index| index as usize == position) {
            found.remove();
        }
        self.entries[position] = Entry { key: Value::Unset, value: Value::Nil, hash };
        self.removed += 1;
        if self.removed > self.len() {
            self.rebuild();
        }
        Ok(true)
    }

    fn index(&mut self, position: usize) {
        let hash_of = |&index: &u32| widen(self.entries[index as usize].hash);
        self.table.insert_unique(hash_of(&(position as u32)), position as u32, hash_of);
    }

    /// Closes the gaps that removals left, and makes the table anew.
    fn rebuild(&mut self) {
        self.entries.retain(|entry| !matches!(entry.key, Value::Unset));
        (self.removed, self.table) = (0, HashTable::new());
        if self.entries.len() > SMALL {
            (0..self.entries.len()).for_each(|position| self.index(position));
        }
    }
}

impl Drop for Map {
    fn drop(&mut self) {
        release_all(self.values_mut());
    }
}

struct KeyWalk<'a, H> {
    hasher: H,
    is_cache: bool,
    has_range: bool,
    size: usize,
    context: &'a Context,
}

impl<H: Hasher> KeyWalk<'_, H> {
    fn visit(&mut self, key: &Value, depth: usize) -> Result<()> {
        self.size += 1;
        Limit::Items.check(self.size, limits::ITEMS)?;
        match (key, key.as_number()) {
            (_, Some(number)) if number.is_exact() => number.hash_exact(&mut self.hasher),
            (_, Some(float)) if self.is_cache => float.to_f64().map(f64::to_bits).hash(&mut self.hasher),
            (_, Some(_)) => return Err(RuntimeError::new("a float cannot be a map's key, since it is approximate").hint("`round` it first")),
            (Value::String(text), _) => text.hash().hash(&mut self.hasher),
            (Value::Bool(truth), _) => truth.hash(&mut self.hasher),
            (Value::Nil, _) if self.is_cache => {}
            (Value::List(_) | Value::Range(_), _) => {
                Limit::KeyNesting.check(depth, limits::NESTING)?;
                self.has_range |= matches!(key, Value::Range(_));
                self.hasher.write_u8(b'[');
                limits::recurse(depth, || key.items(self.context)?.try_for_each(|item| self.visit(&item?, depth + 1)))?;
            }
            _ if self.is_cache => return Err(key.is_not("arguments that `memo` can remember: numbers, strings, bools, nil or lists of those")),
            _ => return Err(key.is_not("a map's key: a string, an exact number, a bool or a list of those")),
        }
        Ok(())
    }
}

#[inline]
fn same_key(a: &Value, b: &Value, depth: usize) -> bool {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::String(a), Value::String(b)) => a.is_equal(b),
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Nil, Value::Nil) => true,
        (Value::List(a), Value::List(b)) => {
            let (a, b) = (a.items.borrow(), b.items.borrow());
            a.len() == b.len()
                && limits::recurse(depth, || {
                    a.iter().zip(b.iter()).all(|(a, b)| same_key(a, b, depth + 1))
                })
        }
        _ => a
            .as_number()
            .zip(b.as_number())
            .is_some_and(|(a, b)| a.float_digits() == b.float_digits() && a.compare(&b).is_eq()),
    }
}

fn copy_key(key: &Value, depth: usize) -> Value {
    match key {
        Value::List(list) => limits::recurse(depth, || {
            list.items.borrow().iter().map(|item| copy_key(item, depth + 1)).collect()
        }),
        _ => key.clone(),
    }
}

fn list_ranges(key: &Value, context: &Context, depth: usize) -> Result<Value> {
    match key {
        Value::List(_) | Value::Range(_) => limits::recurse(depth, || {
            key.to_vec(context)?.iter().map(|item| list_ranges(item, context, depth + 1)).collect()
        }),
        _ => Ok(key.clone()),
    }
}
