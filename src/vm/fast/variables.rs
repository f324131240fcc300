//! Instructions that copy a value from one place to another.

use std::mem::{replace, take};
use std::rc::Rc;

use super::cursor::{Cursor, Outcome};
use crate::value::{SharedCell, Value};

#[inline(always)]
pub(super) fn assigned(value: &Value) -> Option<Value> {
    if let Value::Unset = value { None } else { Some(value.share()) }
}

#[inline(always)]
pub(super) fn take_a(cursor: &mut Cursor<'_, '_>) -> Value {
    take(cursor.slot_mut(cursor.this.a))
}

/// The closure's `n`th cell, or the one in slot `b`.
#[inline(always)]
pub(super) fn cell<'c>(cursor: &'c Cursor<'_, '_>) -> Option<&'c Rc<SharedCell>> {
    cursor.machine.closure.cell(cursor.this.n, cursor.b())
}

#[inline(always)]
pub(super) fn swap(cursor: Cursor<'_, '_>) -> Outcome {
    let a = usize::from(cursor.this.a);
    cursor.stack.swap(a, a + 1);
    cursor.next()
}

#[inline(always)]
pub(super) fn store_global(cursor: Cursor<'_, '_>) -> Outcome {
    let global = cursor.machine.below.get_mut(cursor.this.n as usize)?;
    let old = replace(global, cursor.stack[usize::from(cursor.this.a)].share());
    cursor.discard(old)
}

#[inline(always)]
pub(super) fn store_shared(cursor: Cursor<'_, '_>) -> Outcome {
    if !cell(&cursor)?.is_ready_for(cursor.a()) {
        return cursor.call_out(|cursor| {
            cell(&cursor)?.will_hold(cursor.a());
            let again = cursor.position() as u32;
            cursor.resume_at(again)
        });
    }
    let old = replace(&mut *cell(&cursor)?.slot()?, cursor.a().share());
    cursor.discard(old)
}
