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

/// Releases the contents of a container that is being dropped.
#[inline]
pub(super) fn release_all<'a>(contents: impl Iterator<Item = &'a mut Value>) {
    let depth = DEPTH.get();
    if depth >= DEEPEST {
        ANY_POSTPONED.set(true);
        // This fails only while the thread is ending, and then the values are dropped in place.
        let _ = POSTPONED.try_with(|postponed| {
            postponed
                .borrow_mut()
                .extend(contents.filter(|value| value.owns_heap()).map(std::mem::take))
        });
        return;
    }
    DEPTH.set(depth + 1);
    contents.for_each(Value::release);
    if depth == 0 && ANY_POSTPONED.get() {
        while let Ok(Some(value)) = POSTPONED.try_with(|postponed| postponed.borrow_mut().pop()) {
            drop(value);
        }
        ANY_POSTPONED.set(false);
    }
    DEPTH.set(depth);
}
