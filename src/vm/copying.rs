//! Moving values without stalling the processor.
//!
//! A value is written as a tag and a payload. Reading all 16 bytes back at once must wait for both
//! writes to land, which costs more than a whole instruction. So values are copied part by part.

/// Overwrites a value. The new one is put together only after the old one is released, or it would
/// wait in memory.
macro_rules! store {
    ($place:expr, $kind:ident($part:expr)) => {{
        let part = $part;
        let place: &mut Value = &mut $place;
        place.release();
        std::mem::forget(std::mem::replace(place, Value::$kind(part)));
    }};
}

/// Copies a value. Any `$borrow` is dropped between reading it and writing it.
///
/// Two matches of three cases become plain branches. One of six would be a jump through a table,
/// which is slower.
macro_rules! transfer {
    ($place:expr, $source:expr $(, $borrow:ident)*) => {
        match *$source {
            Value::Int(n) => { $(drop($borrow);)* store!($place, Int(n)) }
            Value::Float(x) => { $(drop($borrow);)* store!($place, Float(x)) }
            Value::Bool(truth) => { $(drop($borrow);)* store!($place, Bool(truth)) }
            ref other => {
                std::hint::cold_path();
                match std::hint::black_box(other) {
                    Value::List(it) => { let it = Rc::clone(it); $(drop($borrow);)* store!($place, List(it)) }
                    Value::Map(it) => { let it = Rc::clone(it); $(drop($borrow);)* store!($place, Map(it)) }
                    Value::String(it) => { let it = Rc::clone(it); $(drop($borrow);)* store!($place, String(it)) }
                    rare => { let value = $crate::vm::copying::clone_rare(rare); $(drop($borrow);)* $place.set(value) }
                }
            }
        }
    };
}

#[inline(never)]
pub(super) fn clone_rare(value: &crate::value::Value) -> crate::value::Value {
    value.clone()
}

pub(super) use {store, transfer};
