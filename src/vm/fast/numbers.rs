//! Instructions on machine ints and doubles.

use std::cmp::Ordering;
use std::hint::cold_path;

use super::cursor::{Cursor, Outcome};
use crate::base::{Binary, Precedence};
use crate::bytecode::slots::{Form, Opcode};
use crate::number::{DOUBLE_DIGITS, Elementary, Interval, Rounding, fits_double};
use crate::value::Value::{self, Bool, Checked, Float, Int, Ratio};

#[inline(always)]
pub(super) fn calculate(cursor: Cursor<'_, '_>, operator: Binary, form: Form) -> Outcome {
    if operator.precedence() == Precedence::Comparison {
        return compare(
            cursor,
            operator,
            form,
            #[inline(always)]
            |cursor, holds| cursor.put(Bool, holds),
        );
    }
    match alike(&cursor, form) {
        Some(Pair::Ints(a, b)) => cursor.put(Int, on_ints(operator, a, b)?),
        Some(Pair::Doubles(a, b)) => cursor.put(Float, on_doubles(operator, a, b)?),
        // A fraction's rounding would show in a power.
        None if operator == Binary::Power => None,
        // A checked constant among plain floats, as in `g * sin(angle)`, is worth an arm of its own.
        None if let (Form::Slots, Checked(a), &Float(b)) = (form, cursor.a(), cursor.b()) => {
            let result = on_doubles(operator, a.stored_double()?, b)?;
            cursor.put(Float, result)
        }
        None if let (Form::Slots, &Float(a), Checked(b)) = (form, cursor.a(), cursor.b()) => {
            let result = on_doubles(operator, a, b.stored_double()?)?;
            cursor.put(Float, result)
        }
        // So is a decimal, as in `speed * dt`.
        None if let (Form::Slots, &Float(a), &Ratio(d, n)) = (form, cursor.a(), cursor.b())
            && fits_double(n) =>
        {
            cursor.put(Float, on_doubles(operator, a, n as f64 / f64::from(d))?)
        }
        None if form != Form::Slots && !matches!(cursor.a(), Checked(_)) => None,
        None => cursor.detour(move |cursor| {
            let (a, b) = unlike(&cursor, form)?;
            cursor.put(Float, on_doubles(operator, a, b)?)
        }),
    }
}

/// Goes on with whether a comparison holds.
#[inline(always)]
pub(super) fn compare(
    cursor: Cursor<'_, '_>,
    operator: Binary,
    form: Form,
    then: impl FnOnce(Cursor<'_, '_>, bool) -> Outcome,
) -> Outcome {
    match compare_alike(&cursor, operator, form) {
        Some(holds) => then(cursor, holds),
        None => cursor.detour(move |cursor| {
            let holds = match (cursor.a(), cursor.b(), operator) {
                _ if let Some(order) = checked_order(&cursor, form) => operator.accepts(order),
                _ if form != Form::Slots => return None,
                (Value::String(a), Value::String(b), Binary::Equal) => a.is_equal(b),
                (Value::String(a), Value::String(b), Binary::NotEqual) => !a.is_equal(b),
                // An int compares with a float exactly, so a long one must not be rounded.
                (&Int(n), ..) | (_, &Int(n), _) if !fits_double(n) => return None,
                (a, b, _) => mixed(a, b).map(|(a, b)| holds(operator, a, b))?,
            };
            then(cursor, holds)
        }),
    }
}

/// The order of a checked float and a number that is not plain, if they are well apart.
#[inline(always)]
fn checked_order(cursor: &Cursor<'_, '_>, form: Form) -> Option<Ordering> {
    let interval = |value: &Value| match value {
        Checked(checked) => Some(checked.interval()),
        Float(_) => None,
        _ => as_double(value).map(|x| Interval::around(x, 0.0)),
    };
    let constant = Interval::around(constant(cursor, form), 0.0);
    match (form, cursor.a(), cursor.b()) {
        (Form::Slots, a @ Checked(_), b) | (Form::Slots, a, b @ Checked(_)) => {
            interval(a)?.order(interval(b)?)
        }
        (Form::SlotInt | Form::SlotDouble, Checked(a), _) => a.interval().order(constant),
        (Form::IntSlot | Form::DoubleSlot, Checked(a), _) => constant.order(a.interval()),
        _ => None,
    }
}

#[inline(always)]
pub(super) fn constant(cursor: &Cursor<'_, '_>, form: Form) -> f64 {
    match form {
        Form::SlotDouble | Form::DoubleSlot => f64::from_bits(cursor.this.n.cast_unsigned()),
        _ => cursor.this.n as f64,
    }
}

#[inline(always)]
pub(super) fn compare_alike(cursor: &Cursor<'_, '_>, operator: Binary, form: Form) -> Option<bool> {
    Some(match alike(cursor, form)? {
        Pair::Ints(a, b) => holds(operator, a, b),
        Pair::Doubles(a, b) => holds(operator, a, b),
    })
}

#[inline(always)]
pub(super) fn holds<T: PartialOrd>(operator: Binary, a: T, b: T) -> bool {
    match operator {
        Binary::Equal => a == b,
        Binary::NotEqual => a != b,
        Binary::Less => a < b,
        Binary::LessEqual => a <= b,
        Binary::Greater => a > b,
        _ => a >= b,
    }
}

pub(super) enum Pair {
    Ints(i64, i64),
    Doubles(f64, f64),
}

/// The operands, if they are two ints, two floats, or a float and a constant.
#[inline(always)]
fn alike(cursor: &Cursor<'_, '_>, form: Form) -> Option<Pair> {
    let n = cursor.this.n;
    Some(match (form, cursor.a()) {
        (Form::Slots, &Int(a)) if let Int(b) = *cursor.b() => Pair::Ints(a, b),
        (Form::Slots, &Float(a)) if let Float(b) = *cursor.b() => Pair::Doubles(a, b),
        (Form::SlotInt, &Int(a)) => Pair::Ints(a, n),
        (Form::IntSlot, &Int(a)) => Pair::Ints(n, a),
        (Form::SlotInt | Form::SlotDouble, &Float(a)) => Pair::Doubles(a, constant(cursor, form)),
        (Form::IntSlot | Form::DoubleSlot, &Float(a)) => Pair::Doubles(constant(cursor, form), a),
        _ => {
            cold_path();
            return None;
        }
    })
}

/// The operands of arithmetic as doubles, if its result is to be a plain float.
#[inline(always)]
fn unlike(cursor: &Cursor<'_, '_>, form: Form) -> Option<(f64, f64)> {
    let (a, b) = (cursor.a(), cursor.b());
    match form {
        Form::Slots if let Some(pair) = mixed(a, b) => Some(pair),
        Form::Slots => {
            as_plain(cursor, a).or(as_plain(cursor, b)).and(as_double(a).zip(as_double(b)))
        }
        Form::SlotInt | Form::SlotDouble => Some((as_plain(cursor, a)?, constant(cursor, form))),
        Form::IntSlot | Form::DoubleSlot => Some((constant(cursor, form), as_plain(cursor, a)?)),
    }
}

/// A plain float or, once checking has stopped, a checked one.
#[inline(always)]
fn as_plain(cursor: &Cursor<'_, '_>, value: &Value) -> Option<f64> {
    match value {
        Float(x) => Some(*x),
        Checked(checked) if cursor.context().checks.is_stopped() => checked.stored_double(),
        _ => None,
    }
}

/// Two values as doubles, if one is a plain float.
#[inline(always)]
fn mixed(a: &Value, b: &Value) -> Option<(f64, f64)> {
    match (a, b) {
        (&Float(a), b) => Some((a, as_double(b)?)),
        (a, &Float(b)) => Some((as_double(a)?, b)),
        _ => None,
    }
}

/// A value as the double that it becomes on meeting a float.
#[inline(always)]
pub(super) fn as_double(value: &Value) -> Option<f64> {
    // Tests one after another are quicker than the jump through a table that a `match` would become.
    if value.is_common() {
        return if let Int(n) = *value {
            Some(n as f64)
        } else if let Float(x) = *value {
            Some(x)
        } else {
            None
        };
    }
    match *value {
        Ratio(d, n) if fits_double(n) => Some(n as f64 / f64::from(d)),
        Checked(ref checked) => checked.stored_double(),
        _ => None,
    }
}

#[inline(always)]
pub(super) fn on_ints(operator: Binary, a: i64, b: i64) -> Option<i64> {
    match operator {
        Binary::Add => a.checked_add(b),
        Binary::Subtract => a.checked_sub(b),
        Binary::Multiply => a.checked_mul(b),
        // `checked_rem` also rejects `i64::MIN / -1`, which is one more than an `i64` holds.
        Binary::Divide => (a.checked_rem(b)? == 0).then(|| a / b),
        // For a positive divisor, Euclid's division is the floored one.
        Binary::FloorDivide => (b > 0).then(|| a.div_euclid(b)),
        Binary::Modulo => (b > 0).then(|| a.rem_euclid(b)),
        Binary::Power => a.checked_pow(b.try_into().ok()?),
        Binary::BitAnd => Some(a & b),
        Binary::BitOr => Some(a | b),
        Binary::BitXor => Some(a ^ b),
        _ if !(0..64).contains(&b) => None,
        Binary::ShiftLeft => Some(a << b).filter(|shifted| shifted >> b == a),
        _ => Some(a >> b),
    }
}

#[inline(always)]
pub(super) fn on_doubles(operator: Binary, a: f64, b: f64) -> Option<f64> {
    let result = match operator {
        // A sum that is too small to be normal is exact.
        Binary::Add => return Some(a + b).filter(|sum| sum.abs() <= f64::MAX),
        Binary::Subtract => return Some(a - b).filter(|sum| sum.abs() <= f64::MAX),
        Binary::Multiply => a * b,
        Binary::Divide => a / b,
        Binary::Power => return Some(a.powf(b)).filter(|power| power.is_normal()),
        _ => return None,
    };
    // An exponent of all zeros or all ones means that bits were lost.
    if ((result.to_bits() >> 52) as u32 + 1) & 0x7fe != 0 {
        return Some(result);
    }
    cold_path();
    (result == 0.0 && (a == 0.0 || b == 0.0)).then_some(0.0)
}

#[inline(always)]
pub(super) fn of_one(
    cursor: Cursor<'_, '_>,
    on_int: impl Fn(i64) -> Option<i64>,
    on_double: impl Fn(f64) -> f64,
) -> Outcome {
    match *cursor.a() {
        Int(n) => cursor.put(Int, on_int(n)?),
        Float(x) => cursor.put(Float, on_double(x)),
        _ => {
            cold_path();
            let x = as_plain(&cursor, cursor.a())?;
            cursor.put(Float, on_double(x))
        }
    }
}

#[inline(always)]
pub(super) fn square_root(cursor: Cursor<'_, '_>) -> Outcome {
    let x = as_plain(&cursor, cursor.a()).filter(|&x| x >= 0.0)?;
    cursor.put(Float, x.sqrt())
}

#[inline(always)]
pub(super) fn apply(cursor: Cursor<'_, '_>, function: Elementary) -> Outcome {
    let y = function.of_double(as_plain(&cursor, cursor.a())?)?;
    cursor.put(Float, y)
}

#[inline(always)]
pub(super) fn to_float(cursor: Cursor<'_, '_>) -> Outcome {
    let x = as_double(cursor.a()).filter(|_| cursor.context().precision() <= DOUBLE_DIGITS)?;
    cursor.put(Float, x)
}

#[inline(always)]
pub(super) fn round(cursor: Cursor<'_, '_>, mode: Rounding) -> Outcome {
    match *cursor.a() {
        Int(n) => cursor.put(Int, n),
        Float(x) => cursor.put(Int, mode.of_double(x)?),
        Ratio(d, n) => cursor.put(Int, mode.of_quotient(n, d.into())),
        Checked(ref checked) => {
            let whole = checked.interval().round(mode)?;
            cursor.put(Int, whole)
        }
        _ => None,
    }
}

/// For any but ints, this only divides, and leaves the rounding to the next instruction.
#[inline(always)]
pub(super) fn divide_and_round(cursor: Cursor<'_, '_>, form: Form) -> Outcome {
    match (alike(&cursor, form), cursor.following().opcode) {
        (Some(Pair::Ints(a, b @ 1..)), Opcode::Round(mode)) if cursor.can_advance(1) => {
            cursor.advance(1)?.put(Int, mode.of_quotient(a, b))
        }
        _ => calculate(cursor, Binary::Divide, form),
    }
}

/// The first operand for which the comparison holds with the others.
#[inline(always)]
pub(super) fn extreme(cursor: Cursor<'_, '_>, comparison: Binary, has_third: bool) -> Outcome {
    fn of_three<T: PartialOrd + Copy>(comparison: Binary, all: [T; 3]) -> T {
        all[1..]
            .iter()
            .fold(all[0], |best, &it| if holds(comparison, best, it) { best } else { it })
    }
    if has_third {
        return match (cursor.a(), cursor.b(), cursor.slot(cursor.this.n as u8)) {
            (&Int(a), &Int(b), &Int(c)) => cursor.put(Int, of_three(comparison, [a, b, c])),
            (&Float(a), &Float(b), &Float(c)) => cursor.put(Float, of_three(comparison, [a, b, c])),
            _ => None,
        };
    }
    compare(
        cursor,
        comparison,
        Form::Slots,
        #[inline(always)]
        |cursor, holds| match *if holds { cursor.a() } else { cursor.b() } {
            Int(n) => cursor.put(Int, n),
            Float(x) => cursor.put(Float, x),
            _ => None,
        },
    )
}
