//! What may be a map's key, and how keys are hashed, compared and copied.

use std::hash::{BuildHasher, Hash, Hasher};

use super::{List, Range, Result, RuntimeError, Value, claim_items};
use crate::base::{Limit, limits};
use crate::number::{Context, Number};

/// An int is its own hash, as far as it fits, so that neighbouring keys lie together in memory.
#[inline(always)]
pub(in crate::value) fn hash_int(n: i64) -> u32 {
    n as u32 ^ (((n >> 32) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

/// A short list of small ints, in one word: its length in four bits, and its items sharing the rest.
/// As a key it takes no memory of its own, and is compared in one step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Point(u64);

impl Point {
    const BITS: [u32; 16] = [0, 60, 30, 20, 15, 12, 10, 8, 7, 6, 6, 5, 5, 4, 4, 4];

    #[inline(always)]
    pub fn of(items: &[Value]) -> Option<Self> {
        let bits = *Self::BITS.get(items.len()).filter(|&&bits| bits > 0)?;
        let mut word = 0;
        for item in items {
            let n = match item {
                Value::Int(n) => *n,
                Value::Marked(marked) if let Number::Int(n) = marked.number => n,
                _ => return None,
            };
            // Half of the range is for negative numbers.
            let field = n.cast_unsigned().wrapping_add(1 << (bits - 1));
            word = (field >> bits == 0).then_some(word << bits | field)?;
        }
        Some(Self(word | (items.len() as u64) << 60))
    }

    #[inline(always)]
    pub(in crate::value) fn of_key(key: &Value) -> Option<Self> {
        match key {
            Value::Point(point) => Some(*point),
            Value::List(list) => Self::of(list.slots()?.values()),
            _ => None,
        }
    }

    /// Points that differ a little in their last item lie together in memory.
    #[inline(always)]
    pub(in crate::value) fn hash(self) -> u32 {
        let product = u128::from(self.0 >> 2) * 0x9e37_79b9_7f4a_7c15;
        ((product >> 64) as u32 ^ (product >> 32) as u32) ^ (self.0 as u32 & 3)
    }

    pub fn to_list(self) -> Value {
        let length = (self.0 >> 60) as u32;
        let bits = Self::BITS[length as usize];
        let field = |place: u32| (self.0 >> (place * bits) & ((1 << bits) - 1)).cast_signed();
        let items = (0..length).rev().map(|place| Value::Int(field(place) - (1 << (bits - 1))));
        Value::List(List::of(items))
    }
}

/// Checks a key and gives its hash. One that a map keeps in another form, as it does a range, also comes
/// back in that form. A `memo`'s cache takes floats and `nil` too.
#[inline]
pub(in crate::value) fn hash_key(
    key: &Value,
    is_cache: bool,
    context: &Context,
) -> Result<(u32, Option<Value>)> {
    match key {
        Value::Int(n) => return Ok((hash_int(*n), None)),
        Value::String(text) => return Ok((text.hash(), None)),
        Value::Point(point) => return Ok((point.hash(), None)),
        Value::List(list) if let Some(point) = Point::of(&list.items()) => {
            return Ok((point.hash(), Some(Value::Point(point))));
        }
        Value::Marked(_) => {
            let plain = key.unmarked();
            return Ok((hash_key(&plain, is_cache, context)?.0, Some(plain)));
        }
        _ => {}
    }
    let hasher = foldhash::fast::FixedState::default().build_hasher();
    let mut walk = KeyWalk { hasher, is_cache, has_range: false, size: 0, context };
    walk.visit(key, 0)?;
    if walk.has_range {
        let listed = list_ranges(key, context, 0)?;
        let (hash, point) = hash_key(&listed, is_cache, context)?;
        return Ok((hash, point.or(Some(listed))));
    }
    Ok((walk.hasher.finish() as u32, None))
}

struct KeyWalk<'a, H> {
    hasher: H,
    is_cache: bool,
    has_range: bool,
    size: usize,
    context: &'a Context,
}

impl<H: Hasher> KeyWalk<'_, H> {
    #[inline(always)]
    fn visit(&mut self, key: &Value, depth: usize) -> Result<()> {
        self.size += 1;
        Limit::Items.check(self.size, limits::ITEMS)?;
        let Value::Int(n) = *key else { return self.visit_other(key, depth) };
        self.hasher.write_i64(n);
        Ok(())
    }

    fn visit_other(&mut self, key: &Value, depth: usize) -> Result<()> {
        match (key, key.as_number()) {
            (Value::Marked(_), _) => self.visit(&key.unmarked(), depth)?,
            (_, Some(number)) if number.is_exact() => number.hash_exact(&mut self.hasher),
            (_, Some(float)) if self.is_cache => {
                float.stored_f64().map(f64::to_bits).hash(&mut self.hasher)
            }
            (_, Some(_)) => {
                return Err(RuntimeError::new(
                    "a float cannot be a map's key, since it is approximate",
                )
                .hint("`round` it first"));
            }
            (Value::String(text), _) => text.hash().hash(&mut self.hasher),
            (Value::Object(object), _) if let Some(key) = object.key() => {
                key.hash(&mut self.hasher)
            }
            (Value::Bool(truth), _) => truth.hash(&mut self.hasher),
            (Value::Nil | Value::Unset, _) if self.is_cache => {}
            // A function can tell a range from the list that it equals.
            (Value::Range(range), _) if self.is_cache => {
                range_parts(range).iter().try_for_each(|part| self.visit(part, depth))?
            }
            (Value::List(_) | Value::Range(_), _) => {
                claim_items(key.length().unwrap_or(0))?;
                Limit::KeyNesting.check(depth, limits::NESTING)?;
                self.has_range |= matches!(key, Value::Range(_));
                self.hasher.write_u8(b'[');
                limits::recurse_lightly(depth, || match key {
                    Value::List(list) => {
                        self.context.budget.spend(list.len())?;
                        list.items().iter().try_for_each(|item| self.visit(item, depth + 1))
                    }
                    _ => {
                        key.items(self.context)?.try_for_each(|item| self.visit(&item?, depth + 1))
                    }
                })?;
            }
            _ if self.is_cache => {
                return Err(key.is_not(
                    "arguments that `memo` can remember: numbers, strings, bools, nil or lists of \
                     those",
                ));
            }
            _ => {
                return Err(key.is_not(
                    "a map's key: a string, an exact number, a bool, a date or a list of those",
                ));
            }
        }
        Ok(())
    }
}

#[inline(always)]
pub(in crate::value) fn same_key(a: &Value, b: &Value, depth: usize) -> bool {
    if let (Value::Int(a), Value::Int(b)) = (a, b) { a == b } else { same_other_key(a, b, depth) }
}

fn same_other_key(a: &Value, b: &Value, depth: usize) -> bool {
    match (a, b) {
        (Value::String(a), Value::String(b)) => a.is_equal(b),
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Point(a), Value::Point(b)) => a == b,
        (Value::Object(a), Value::Object(b)) => {
            (a.type_name(), a.key()) == (b.type_name(), b.key())
        }
        (Value::Nil, Value::Nil) => true,
        (Value::Unset, Value::Unset) => depth > 0,
        (Value::Range(a), Value::Range(b)) => {
            range_parts(a).iter().zip(&range_parts(b)).all(|(a, b)| same_key(a, b, depth))
        }
        (Value::List(a), Value::List(b)) => {
            let (a, b) = (a.items(), b.items());
            a.len() == b.len()
                && limits::recurse_lightly(depth, || {
                    a.iter().zip(b.iter()).all(|(a, b)| same_key(a, b, depth + 1))
                })
        }
        _ => a.as_number().zip(b.as_number()).is_some_and(|(a, b)| a.is_twin_of(&b)),
    }
}

fn range_parts(range: &Range) -> [Value; 6] {
    let [start, end, step] = [&range.start, &range.end, &range.step].map(|it| it.clone().into());
    [
        start,
        end,
        step,
        range.inclusive.into(),
        range.has_written_step.into(),
        Value::Int(range.infinite_end.unwrap_or(0)),
    ]
}

pub(in crate::value) fn copy_key(key: &Value, depth: usize) -> Value {
    match key {
        Value::List(list) => limits::recurse_lightly(depth, || {
            Value::List(List::of(list.items().iter().map(|item| copy_key(item, depth + 1))))
        }),
        Value::Point(point) => point.to_list(),
        _ => key.clone(),
    }
}

fn list_ranges(key: &Value, context: &Context, depth: usize) -> Result<Value> {
    match key {
        Value::List(_) | Value::Range(_) => limits::recurse_lightly(depth, || {
            key.to_vec(context)?.iter().map(|item| list_ranges(item, context, depth + 1)).collect()
        }),
        _ => Ok(key.clone()),
    }
}
