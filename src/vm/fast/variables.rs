//! Instructions that copy a value from one place to another.

use super::cursor::{Cursor, Outcome};
use crate::value::Value;
use crate::value::moves::{in_parts, store_over_plain, transfer};

#[inline(always)]
pub(super) fn copy(cursor: Cursor<'_, '_>) -> Outcome {
    in_parts!(cursor.a() => |make, part| cursor.put(make, part))
}

#[inline(always)]
pub(super) fn take(cursor: Cursor<'_, '_>) -> Outcome {
    if !cursor.a().owns_heap() {
        return copy(cursor);
    }
    cursor.call_out(|mut cursor| {
        let value = std::mem::take(cursor.slot_mut(cursor.this.a));
        cursor.finish(Ok(value))
    })
}

#[inline(always)]
pub(super) fn swap(cursor: Cursor<'_, '_>) -> Outcome {
    let a = usize::from(cursor.this.a);
    cursor.stack.swap(a, a + 1);
    cursor.next()
}

#[inline(always)]
pub(super) fn load_constant(cursor: Cursor<'_, '_>) -> Outcome {
    in_parts!(cursor.constant()? => |make, part| cursor.put(make, part))
}

#[inline(always)]
pub(super) fn load(cursor: Cursor<'_, '_>) -> Outcome {
    let value = cursor.place().filter(|value| !matches!(value, Value::Unset))?;
    in_parts!(value => |make, part| cursor.put(make, part))
}

#[inline(always)]
pub(super) fn load_shared(cursor: Cursor<'_, '_>) -> Outcome {
    let value = cursor.shared().filter(|value| !matches!(**value, Value::Unset))?;
    in_parts!(&value, value => |make, part| cursor.put(make, part))
}

/// Copies a value over another. If that takes a call, it is left to a detour, where `is_detour`.
#[inline(always)]
pub(super) fn overwrite(place: &mut Value, source: &Value, is_detour: bool) -> bool {
    if is_detour {
        transfer(place, source);
    } else if place.owns_heap() {
        return false;
    } else {
        in_parts!(source => |make, part| store_over_plain(place, make, part));
    }
    true
}

/// Runs a store, first in the way that needs no call and then in the way that always works.
#[inline(always)]
pub(super) fn store_by(
    mut cursor: Cursor<'_, '_>,
    store: impl Fn(&mut Cursor<'_, '_>, bool) -> Option<bool>,
    then: impl FnOnce(Cursor<'_, '_>) -> Outcome,
) -> Outcome {
    if store(&mut cursor, false)? {
        return then(cursor);
    }
    cursor.detour(move |mut cursor| {
        store(&mut cursor, true)?;
        then(cursor)
    })
}

#[inline(always)]
pub(super) fn store_global(cursor: Cursor<'_, '_>) -> Outcome {
    store_by(
        cursor,
        #[inline(always)]
        |cursor, is_detour| {
            let global = cursor.machine.below.get_mut(cursor.this.n as usize)?;
            Some(overwrite(global, &cursor.stack[usize::from(cursor.this.a)], is_detour))
        },
        #[inline(always)]
        |cursor| cursor.next(),
    )
}

#[inline(always)]
pub(super) fn store_shared(cursor: Cursor<'_, '_>) -> Outcome {
    store_by(
        cursor,
        #[inline(always)]
        |cursor, is_detour| {
            let cell = cursor.machine.closure.cell(cursor.this.n, cursor.b())?;
            if is_detour {
                cell.will_hold(cursor.a());
            }
            Some(
                cell.is_ready_for(cursor.a())
                    && overwrite(&mut *cell.slot()?, cursor.a(), is_detour),
            )
        },
        #[inline(always)]
        |cursor| cursor.next(),
    )
}
