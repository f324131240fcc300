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

/// Lets go of a part of a container that is being dropped. Parts go in the order in which they were
/// made, so that what is made next lies together in memory.
#[inline(always)]
pub(super) fn release_part(part: &mut Value) {
    if part.owns_heap() {
        let part = std::mem::take(part);
        if part.is_discarded_quickly() { part.discard() } else { free_part(part) }
    }
}

/// Empties a buffer whose items own nothing any more, which saves the pass that would drop them.
#[inline(always)]
pub(super) fn forget_all<T>(released: &mut Vec<T>) {
    while let Some(item) = released.pop() {
        std::mem::forget(item);
    }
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
