//! Arithmetic on machine ints and doubles. `None` means that it is not so simple.

use std::cmp::Ordering;
use std::hint::cold_path;

use crate::number::fits_double;
use crate::operator::Binary;
use crate::value::Value;

/// A value as the double that it becomes on meeting a float.
#[inline(always)]
pub(super) fn as_double(value: &Value) -> Option<f64> {
    match *value {
        Value::Float(x) => Some(x),
        Value::Int(n) => Some(n as f64),
        Value::Ratio(d, n) if fits_double(n) => Some(n as f64 / f64::from(d)),
        _ => None,
    }
}

/// Two values as doubles, if at least one is a float.
#[inline(always)]
pub(super) fn mixed(a: &Value, b: &Value) -> Option<(f64, f64)> {
    match (a, b) {
        (&Value::Float(a), &Value::Float(b)) => Some((a, b)),
        (&Value::Float(a), b) => Some((a, as_double(b)?)),
        (a, &Value::Float(b)) => Some((as_double(a)?, b)),
        _ => None,
    }
}

/// Whether a double kept all of its bits: it is not zero, subnormal, infinite or NaN.
#[inline(always)]
fn is_normal(x: f64) -> bool {
    ((x.to_bits() >> 52) as u32 + 1) & 0x7fe != 0
}

#[inline(always)]
pub(super) fn add(a: f64, b: f64) -> Option<f64> {
    // A sum that is too small to be normal is exact.
    Some(a + b).filter(|sum| sum.abs() <= f64::MAX)
}

#[inline(always)]
pub(super) fn subtract(a: f64, b: f64) -> Option<f64> {
    add(a, -b)
}

#[inline(always)]
pub(super) fn multiply(a: f64, b: f64) -> Option<f64> {
    if is_normal(a * b) {
        return Some(a * b);
    }
    cold_path();
    (a == 0.0 || b == 0.0).then_some(0.0)
}

#[inline(always)]
pub(super) fn divide(a: f64, b: f64) -> Option<f64> {
    if is_normal(a / b) {
        return Some(a / b);
    }
    cold_path();
    (a == 0.0 && b != 0.0).then_some(0.0)
}

#[inline(always)]
pub(super) fn divide_evenly(a: i64, b: i64) -> Option<i64> {
    // `checked_rem` also rejects `i64::MIN / -1`, which is one more than an `i64` holds.
    (a.checked_rem(b)? == 0).then(|| a / b)
}

/// For a positive divisor, Euclid's division is the floored one.
#[inline(always)]
pub(super) fn floor_divide(a: i64, b: i64) -> Option<i64> {
    (b > 0).then(|| a.div_euclid(b))
}

#[inline(always)]
pub(super) fn modulo(a: i64, b: i64) -> Option<i64> {
    (b > 0).then(|| a.rem_euclid(b))
}

#[inline(always)]
pub(super) fn bitwise(operator: Binary, a: i64, b: i64) -> Option<i64> {
    match operator {
        Binary::BitAnd => Some(a & b),
        Binary::BitOr => Some(a | b),
        Binary::BitXor => Some(a ^ b),
        _ if !(0..64).contains(&b) => None,
        Binary::ShiftLeft => Some(a << b).filter(|shifted| shifted >> b == a),
        _ => Some(a >> b),
    }
}

/// Two values as doubles that compare as the values do. A long int would be rounded.
#[inline(always)]
pub(super) fn comparable(a: &Value, b: &Value) -> Option<(f64, f64)> {
    match (a, b) {
        (&Value::Float(a), &Value::Float(b)) => Some((a, b)),
        (&Value::Int(n), _) | (_, &Value::Int(n)) if !fits_double(n) => None,
        _ => {
            cold_path();
            mixed(a, b)
        }
    }
}

#[inline(always)]
pub(super) fn order(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        _ => comparable(a, b).and_then(|(a, b)| a.partial_cmp(&b)),
    }
}
