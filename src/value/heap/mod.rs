//! The values that own memory. Only this module makes or grows them, so it can count their bytes.
//!
//! A value is freed when its last `Rc` goes. That misses cycles, which `cycles` finds.
//!
//! # Invariants
//!
//! - Each type adds its bytes to [`crate::base::memory`] when it is made or grows, and removes them when
//!   it is dropped.
//! - Before a container is given a value to hold, [`Value::will_hold`] is called, unless nothing but one
//!   variable holds the container.
//!
//! [`Value::will_hold`]: super::Value::will_hold

mod closure;
mod cycles;
mod key_history;
mod list;
mod map;
mod release;
mod sharing;
mod spares;
mod table;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use closure::{Closure, Memo, SharedCell};
pub(crate) use cycles::FinalCollection;
pub(crate) use key_history::KeyLoop;
pub(crate) use list::List;
pub(crate) use map::Map;
pub(crate) use text::{Interner, Text};

use super::Result;
use crate::base::{Limit, limits, memory};

/// Checks that a list of so many items may be made.
#[inline]
pub(crate) fn claim_items(count: usize) -> Result<()> {
    Limit::Items.check(count, limits::ITEMS)?;
    Ok(memory::claim(count * size_of::<super::Value>())?)
}

/// Checks that a string of so many bytes may be made.
#[inline]
pub(crate) fn claim_text(bytes: usize) -> Result<()> {
    Limit::String.check(bytes, limits::STRING_BYTES)?;
    Ok(memory::claim(bytes)?)
}

/// How many places of `size` bytes to add to a full buffer that needs `extra` more. Doubling keeps
/// growth linear; near the limit, an eighth will do.
#[cold]
fn growth(length: usize, extra: usize, size: usize) -> Result<usize> {
    let claim = |places: usize| memory::claim(places * size).map(|()| places);
    Ok(claim(extra.max(length).max(4)).or_else(|_| claim(extra.max(length / 8)))?)
}

/// Makes room in a buffer for `extra` more, and counts it.
#[inline]
fn reserve<T>(buffer: &mut Vec<T>, extra: usize) -> Result<()> {
    let before = buffer.capacity();
    if before - buffer.len() < extra {
        buffer.reserve_exact(growth(buffer.len(), extra, size_of::<T>())?);
        memory::add((buffer.capacity() - before) * size_of::<T>());
    }
    Ok(())
}
