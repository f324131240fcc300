//! Frees nested values without recursing as deep as they nest.

use std::cell::{Cell, RefCell};

use crate::value::Value;

/// How deep freeing recurses before it sets values aside for later.
const DEEPEST: u32 = 100;

thread_local! {
    static DEPTH: Cell<u32> = const { Cell::new(0) };
    static ANY_POSTPONED: Cell<bool> = const { Cell::new(false) };
    static POSTPONED: RefCell<Vec<Value>> = const { RefCell::new(Vec::new()) };
}

/// Discards a part of a container that is being dropped.
#[inline(always)]
pub(super) fn discard_part(part: Value) {
    if part.owns_heap() && !part.is_discarded_quickly() { free_part(part) } else { part.discard() }
}

#[inline(never)]
fn free_part(part: Value) {
    let depth = DEPTH.get();
    if depth >= DEEPEST {
        ANY_POSTPONED.set(true);
        // This fails only while the thread is ending, and then the value is dropped in place.
        let _ = POSTPONED.try_with(|postponed| postponed.borrow_mut().push(part));
        return;
    }
    DEPTH.set(depth + 1);
    part.discard();
    if depth == 0 && ANY_POSTPONED.get() {
        while let Ok(Some(value)) = POSTPONED.try_with(|postponed| postponed.borrow_mut().pop()) {
            drop(value);
        }
        ANY_POSTPONED.set(false);
    }
    DEPTH.set(depth);
}
