//! Instructions on machine ints and doubles.

use std::cmp::Ordering;
use std::hint::cold_path;

use super::cursor::{Cursor, Outcome};
use crate::base::{Binary, Precedence};
use crate::bytecode::slots::{Form, OPCODES, Opcode};
use crate::number::{DOUBLE_DIGITS, Interval, Rounding, fits_double};
use crate::value::Value::{self, Checked, Float, Int, Ratio};

/// An operator's instruction, which is the opcode of this number.
#[inline(always)]
pub(super) fn calculate<const NUMBER: usize>(cursor: Cursor<'_, '_>) -> Outcome {
    let Opcode::Calculate(operator, form) = (const { OPCODES[NUMBER] }) else { return None };
    if operator.precedence() == Precedence::Comparison {
        return compare(
            cursor,
            operator,
            form,
            #[inline(always)]
            |cursor, holds| cursor.put(Value::bool(holds)),
        );
    }
    match alike(&cursor, form) {
        Some(Pair::Ints(a, b)) => cursor.put(Int(on_ints(operator, a, b)?)),
        Some(Pair::Doubles(a, b)) if operator != Binary::Modulo => {
            cursor.put(Value::float(on_doubles(operator, a, b)?))
        }
        _ if let (Binary::Add, Form::Slots, Value::String(_)) = (operator, form, cursor.a()) => {
            cursor.call_out(join)
        }
        // A fraction's rounding would show in a power.
        _ if !matches!(operator.precedence(), Precedence::Sum | Precedence::Product) => None,
        _ => cursor.detour(|cursor| {
            let Opcode::Calculate(operator, form) = (const { OPCODES[NUMBER] }) else {
                return None;
            };
            let result = match (operator, unlike(&cursor, form)?) {
                // A quotient of such a size has all its digits.
                (Binary::Modulo, (a, b)) if a > 0.0 && (1e-12..1e12).contains(&(a / b)) => a % b,
                (_, (a, b)) => on_doubles(operator, a, b)?,
            };
            cursor.put(Value::float(result))
        }),
    }
}

#[inline(always)]
fn join(cursor: Cursor<'_, '_>) -> Outcome {
    match (cursor.a(), cursor.b()) {
        (Value::String(a), Value::String(b)) if a.is_short_with(b) => {
            let joined = a.joined(b);
            cursor.finish(Ok(joined))
        }
        _ => super::fallback::apply_in_place(cursor),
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
        None if let (Form::Slots, Binary::Equal | Binary::NotEqual) = (form, operator)
            && let Some(is_equal) = is_plainly_equal(cursor.a(), cursor.b()) =>
        {
            then(cursor, is_equal == (operator == Binary::Equal))
        }
        None => cursor.detour(move |cursor| {
            let holds = match (form, cursor.a(), cursor.b()) {
                (Form::Slots, a, b) => operator.accepts(order_of_unlike(a, b)?),
                (_, Checked(a), _) => operator
                    .accepts(a.interval().order(Interval::around(constant(&cursor, form), 0.0))?),
                _ => return None,
            };
            then(cursor, holds)
        }),
    }
}

#[inline(always)]
fn is_plainly_equal(a: &Value, b: &Value) -> Option<bool> {
    match (a, b) {
        (Value::String(a), Value::String(b)) => a.is_plainly_equal(b),
        (Value::Bool(a), Value::Bool(b)) => Some(a == b),
        _ => None,
    }
}

/// The order of two values that are not both ints or both floats, if it is plain.
#[inline(never)]
fn order_of_unlike(a: &Value, b: &Value) -> Option<Ordering> {
    let interval = |value: &Value| match value {
        Checked(checked) => Some(checked.interval()),
        _ => as_double(value).map(|x| Interval::around(x, 0.0)),
    };
    match (a, b) {
        (Int(_) | Float(_), Value::Object(_)) => Some(0.cmp(&b.infinite_sign()?)),
        // An int compares with a float exactly, so a long one must not be rounded.
        (&Int(n), _) | (_, &Int(n)) if !fits_double(n) => None,
        (Float(_), _) | (_, Float(_)) => as_double(a)?.partial_cmp(&as_double(b)?),
        (Checked(_), _) | (_, Checked(_)) => interval(a)?.order(interval(b)?),
        _ => a.simple_order(b),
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
        (Form::Slots, Float(a)) if let Float(b) = cursor.b() => Pair::Doubles(a.get(), b.get()),
        (Form::SlotInt, &Int(a)) => Pair::Ints(a, n),
        (Form::IntSlot, &Int(a)) => Pair::Ints(n, a),
        (Form::SlotInt | Form::SlotDouble, Float(a)) => {
            Pair::Doubles(a.get(), constant(cursor, form))
        }
        (Form::IntSlot | Form::DoubleSlot, Float(a)) => {
            Pair::Doubles(constant(cursor, form), a.get())
        }
        _ => {
            cold_path();
            return None;
        }
    })
}

/// The operands of arithmetic as doubles, if its result is to be a plain float.
#[inline(always)]
fn unlike(cursor: &Cursor<'_, '_>, form: Form) -> Option<(f64, f64)> {
    match (form, cursor.a(), cursor.b()) {
        (Form::Slots, Float(a), b) => Some((a.get(), as_double(b)?)),
        (Form::Slots, a, Float(b)) => Some((as_double(a)?, b.get())),
        (Form::Slots, a, b) => {
            as_plain(cursor, a).or(as_plain(cursor, b)).and(as_double(a).zip(as_double(b)))
        }
        (Form::SlotInt | Form::SlotDouble, ..) => Some((plain_a(cursor)?, constant(cursor, form))),
        (Form::IntSlot | Form::DoubleSlot, ..) => Some((constant(cursor, form), plain_a(cursor)?)),
    }
}

/// A plain float or, once checking has stopped, a checked one.
#[inline(always)]
fn as_plain(cursor: &Cursor<'_, '_>, value: &Value) -> Option<f64> {
    match value {
        Float(x) => Some(x.get()),
        Checked(checked) if cursor.context().checks.is_stopped() => checked.stored_double(),
        _ => None,
    }
}

#[inline(always)]
pub(super) fn plain_a(cursor: &Cursor<'_, '_>) -> Option<f64> {
    as_plain(cursor, cursor.a())
}

/// A value as the double that it becomes on meeting a float.
#[inline(always)]
pub(super) fn as_double(value: &Value) -> Option<f64> {
    // Tests one after another are quicker than the jump through a table that one `match` would become.
    match value {
        _ if !value.owns_heap() => match *value {
            Int(n) => Some(n as f64),
            Ratio(it) => Some(it.numerator() as f64 / f64::from(it.denominator())),
            Float(x) => Some(x.get()),
            _ => None,
        },
        Checked(checked) => checked.stored_double(),
        Value::WideRatio(it) if fits_double(it.numerator) => {
            Some(it.numerator as f64 / f64::from(it.denominator))
        }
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
        // A sum that is too small to be normal is exact, so only infinity is wrong, and 0 times that is NaN.
        Binary::Add => return Some(a + b).filter(|sum| !(sum * 0.0).is_nan()),
        Binary::Subtract => return Some(a - b).filter(|sum| !(sum * 0.0).is_nan()),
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
    cursor: &Cursor<'_, '_>,
    on_int: fn(i64) -> Option<i64>,
    on_double: fn(f64) -> f64,
) -> Option<Value> {
    if let Int(n) = *cursor.a() {
        on_int(n).map(Int)
    } else {
        Some(Value::float(on_double(plain_a(cursor)?)))
    }
}

#[inline(always)]
pub(super) fn to_float(cursor: &Cursor<'_, '_>) -> Option<Value> {
    as_double(cursor.a())
        .filter(|_| cursor.context().precision() <= DOUBLE_DIGITS)
        .map(Value::float)
}

#[inline(always)]
pub(super) fn round(value: &Value, mode: Rounding) -> Option<i64> {
    match value {
        Int(n) => Some(*n),
        Float(x) => mode.of_double(x.get()),
        Ratio(it) => Some(mode.of_quotient(it.numerator(), it.denominator().into())),
        Checked(checked) => checked.interval().round(mode),
        _ => None,
    }
}

/// For any but ints, this only divides, and leaves the rounding to the next instruction.
#[inline(always)]
pub(super) fn divide_and_round(cursor: Cursor<'_, '_>, form: Form, mode: Rounding) -> Outcome {
    match alike(&cursor, form) {
        Some(Pair::Ints(a, b @ 1..)) if cursor.can_advance(1) => {
            cursor.advance(1)?.put(Int(mode.of_quotient(a, b)))
        }
        _ => {
            let (a, b) = unlike(&cursor, form)?;
            cursor.put(Value::float(on_doubles(Binary::Divide, a, b)?))
        }
    }
}

/// The first operand for which the comparison holds with the others.
#[inline(always)]
pub(super) fn extreme(cursor: Cursor<'_, '_>, comparison: Binary, has_third: bool) -> Outcome {
    fn best<T: PartialOrd + Copy>(comparison: Binary, all: [T; 3]) -> T {
        all[1..]
            .iter()
            .fold(all[0], |best, &it| if holds(comparison, best, it) { best } else { it })
    }
    let third = if has_third { cursor.slot(cursor.this.n as u8) } else { cursor.b() };
    match (cursor.a(), cursor.b(), third) {
        (&Int(a), &Int(b), &Int(c)) => cursor.put(Int(best(comparison, [a, b, c]))),
        (&Float(a), &Float(b), &Float(c)) => {
            cursor.put(Value::float(best(comparison, [a.get(), b.get(), c.get()])))
        }
        _ if has_third => None,
        _ => cursor.detour(move |cursor| {
            let is_first = comparison.accepts(order_of_unlike(cursor.a(), cursor.b())?);
            let best = if is_first { cursor.a() } else { cursor.b() }.share();
            cursor.put(best)
        }),
    }
}
