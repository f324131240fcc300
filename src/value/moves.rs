//! Moving values without stalling the processor.
//!
//! A value is written as a tag and a payload. Reading all 16 bytes back at once must wait for both
//! writes to land, which costs more than a whole instruction. So values are copied part by part.

use super::Value;

/// Copies a value's payload to `$part`, names its variant `$make`, and evaluates `$then`. Any
/// `$borrow` is dropped first.
///
/// Ints, floats and bools are told apart by branches, which are quicker than the jump through a table.
macro_rules! in_parts {
    ($source:expr $(, $borrow:ident)* => |$make:ident, $part:ident| $then:expr) => {{
        macro_rules! then {
            ($variant:expr, $payload:expr) => {{
                let ($make, $part) = ($variant, $payload);
                $(drop($borrow);)*
                $then
            }};
        }
        use std::rc::Rc;
        let source: &Value = $source;
        match (source.is_common(), source) {
            (true, &Value::Int(n)) => then!(Value::Int, n),
            (true, &Value::Float(x)) => then!(Value::Float, x),
            (true, &Value::Bool(truth)) => then!(Value::Bool, truth),
            (true, _) | (_, Value::Int(_) | Value::Float(_) | Value::Bool(_)) => unreachable!(),
            // As a double, the denominator needs no integer register; none is left for it.
            (_, &Value::Ratio(d, n)) => then!(|(d, n)| Value::Ratio(d as u32, n), (f64::from(d), n)),
            (_, Value::Nil) => then!(|()| Value::Nil, ()),
            (_, Value::Unset) => then!(|()| Value::Unset, ()),
            (_, &Value::Builtin(it)) => then!(Value::Builtin, it),
            (_, Value::Big(it)) => then!(Value::Big, Rc::clone(it)),
            (_, Value::Checked(it)) => then!(Value::Checked, Rc::clone(it)),
            (_, Value::Marked(it)) => then!(Value::Marked, Rc::clone(it)),
            (_, Value::String(it)) => then!(Value::String, Rc::clone(it)),
            (_, Value::List(it)) => then!(Value::List, Rc::clone(it)),
            (_, Value::Map(it)) => then!(Value::Map, Rc::clone(it)),
            (_, Value::Range(it)) => then!(Value::Range, Rc::clone(it)),
            (_, Value::Closure(it)) => then!(Value::Closure, Rc::clone(it)),
            (_, Value::Memo(it)) => then!(Value::Memo, Rc::clone(it)),
            (_, Value::Native(it)) => then!(Value::Native, Rc::clone(it)),
            (_, Value::Object(it)) => then!(Value::Object, Rc::clone(it)),
            (_, Value::Cell(it)) => then!(Value::Cell, Rc::clone(it)),
        }
    }};
}

pub(crate) use in_parts;

/// Overwrites a value. The new one is put together only after the old one is released, or it would
/// wait in memory.
#[inline(always)]
pub(crate) fn store<T>(place: &mut Value, make: impl FnOnce(T) -> Value, part: T) {
    place.release();
    store_over_plain(place, make, part);
}

/// Overwrites a value that owns no heap.
#[inline(always)]
pub(crate) fn store_over_plain<T>(place: &mut Value, make: impl FnOnce(T) -> Value, part: T) {
    std::mem::forget(std::mem::replace(place, make(part)));
}

#[inline(always)]
pub(crate) fn transfer(place: &mut Value, source: &Value) {
    #[inline(never)]
    fn transfer_any(place: &mut Value, source: &Value) {
        in_parts!(source => |make, part| store(place, make, part));
    }
    match *source {
        Value::Int(n) => store(place, Value::Int, n),
        Value::Float(x) => store(place, Value::Float, x),
        Value::Bool(truth) => store(place, Value::Bool, truth),
        _ => transfer_any(place, source),
    }
}

/// Moves a value that is not needed again where it was.
#[inline(always)]
pub(crate) fn hand_over(place: &mut Value, source: &mut Value) {
    if source.owns_heap() { place.set(std::mem::take(source)) } else { transfer(place, source) }
}
