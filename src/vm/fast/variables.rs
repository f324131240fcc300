//! Instructions that copy a value from one place to another.

use super::turn::{Outcome, Turn};
use crate::value::Value;
use crate::value::copying::{in_parts, store_over_plain, transfer};

#[inline(always)]
pub(super) fn copy(turn: Turn<'_, '_>) -> Outcome {
    in_parts!(turn.a() => |make, part| turn.put(make, part))
}

#[inline(always)]
pub(super) fn take(turn: Turn<'_, '_>) -> Outcome {
    if !turn.a().owns_heap() {
        return copy(turn);
    }
    turn.call_out(|mut turn| {
        let value = std::mem::take(turn.slot_mut(turn.this.a));
        turn.finish(Ok(value))
    })
}

#[inline(always)]
pub(super) fn load_constant(turn: Turn<'_, '_>) -> Outcome {
    in_parts!(turn.constant()? => |make, part| turn.put(make, part))
}

#[inline(always)]
pub(super) fn load(turn: Turn<'_, '_>) -> Outcome {
    let value = turn.place().filter(|value| !matches!(value, Value::Unset))?;
    in_parts!(value => |make, part| turn.put(make, part))
}

#[inline(always)]
pub(super) fn load_shared(turn: Turn<'_, '_>) -> Outcome {
    let value = turn.shared().filter(|value| !matches!(**value, Value::Unset))?;
    in_parts!(&value, value => |make, part| turn.put(make, part))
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
    mut turn: Turn<'_, '_>,
    store: impl Fn(&mut Turn<'_, '_>, bool) -> Option<bool>,
    then: impl FnOnce(Turn<'_, '_>) -> Outcome,
) -> Outcome {
    if store(&mut turn, false)? {
        return then(turn);
    }
    turn.detour(move |mut turn| {
        store(&mut turn, true)?;
        then(turn)
    })
}

#[inline(always)]
pub(super) fn store_global(turn: Turn<'_, '_>) -> Outcome {
    store_by(
        turn,
        #[inline(always)]
        |turn, is_detour| {
            let global = turn.machine.below.get_mut(turn.this.n as usize)?;
            Some(overwrite(global, &turn.stack[usize::from(turn.this.a)], is_detour))
        },
        #[inline(always)]
        |turn| turn.next(),
    )
}

#[inline(always)]
pub(super) fn store_shared(turn: Turn<'_, '_>) -> Outcome {
    store_by(
        turn,
        #[inline(always)]
        |turn, is_detour| {
            let cell = turn.machine.closure.cell(turn.this.n, turn.b())?;
            if is_detour {
                cell.will_hold(turn.a());
            }
            Some(cell.is_ready_for(turn.a()) && overwrite(&mut *cell.slot()?, turn.a(), is_detour))
        },
        #[inline(always)]
        |turn| turn.next(),
    )
}
