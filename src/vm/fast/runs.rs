//! Runs of instructions, which hand their results on in registers; see [`Run`].
//!
//! All of this is inlined into a function for each run. Each link is passed as a `const`, so that the
//! compiler copies only the arm that it needs. Otherwise the build takes a minute longer.

use std::hint::cold_path;
use std::mem::ManuallyDrop;

use super::cursor::{Cursor, Outcome};
use super::numbers::{Pair, as_double, constant, holds, on_doubles, on_ints};
use super::{calls, lists, maps};
use crate::base::{Binary, Precedence};
use crate::bytecode::slots::{Form, Opcode};
use crate::value::Value;
use crate::value::moves::store_over_plain;
use crate::vm::optimizer::{Link, Run};

/// A value that fits a register.
#[derive(Clone, Copy)]
enum Held {
    Int(i64),
    Float(f64),
    Bool(bool),
    Nil,
}

impl Held {
    #[inline(always)]
    fn of(value: &Value) -> Option<Self> {
        // Tests one after another are quicker than the jump through a table that a `match` would become.
        if let Value::Int(n) = *value {
            return Some(Self::Int(n));
        }
        match *value {
            Value::Float(x) => Some(Self::Float(x)),
            Value::Bool(truth) => Some(Self::Bool(truth)),
            _ => None,
        }
    }

    /// Overwrites a value, unless that needs freeing.
    #[inline(always)]
    fn store_in(self, place: &mut Value) -> Option<()> {
        (!place.owns_heap()).then_some(())?;
        match self {
            Self::Int(n) => store_over_plain(place, Value::Int, n),
            Self::Float(x) => store_over_plain(place, Value::Float, x),
            Self::Bool(truth) => store_over_plain(place, Value::Bool, truth),
            Self::Nil => store_over_plain(place, nil, ()),
        }
        Some(())
    }
}

#[inline(always)]
pub(super) fn perform<const NUMBER: usize>(cursor: Cursor<'_, '_>) -> Outcome {
    if const { NUMBER >= Run::COUNT } {
        return None;
    }
    cursor.can_advance(const { Run::numbered(NUMBER).width() - 1 }).then_some(())?;
    let mut held = begin(const { Run::numbered(NUMBER).first }, &cursor)?;
    let mut cursor = cursor.advance(const { Run::numbered(NUMBER).first.opcode.width() })?;
    if const { Run::numbered(NUMBER).middle.is_some() } {
        held = pass_through(const { Run::numbered(NUMBER).second() }, held, &cursor)?;
        cursor = cursor.advance(1)?;
    }
    finish(const { Run::numbered(NUMBER).last }, held, cursor)
}

#[inline(always)]
fn nil((): ()) -> Value {
    Value::Nil
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn begin(link: Link, cursor: &Cursor<'_, '_>) -> Option<Held> {
    match link.opcode {
        Opcode::LoadInt => Some(Held::Int(cursor.this.n)),
        Opcode::LoadBool => Some(Held::Bool(cursor.this.n != 0)),
        Opcode::LoadNil => Some(Held::Nil),
        Opcode::Load => Held::of(cursor.place()?),
        Opcode::LoadShared => Held::of(&*cursor.shared()?),
        Opcode::Field => Held::of(maps::field_as_before(cursor, &mut *maps::map(cursor)?)?),
        Opcode::Index => item(cursor.place()?, cursor.a(), Held::of),
        Opcode::IndexInt => {
            item(cursor.place()?, &ManuallyDrop::new(Value::Int(cursor.this.n)), Held::of)
        }
        Opcode::IndexShared => item(&*cursor.shared()?, cursor.a(), Held::of),
        Opcode::IndexTwice => item(
            cursor.place()?,
            cursor.a(),
            #[inline(always)]
            |row| item(row, cursor.b(), Held::of),
        ),
        Opcode::Length => lists::length(cursor.place()?).map(Held::Int),
        Opcode::LengthShared => lists::length(&*cursor.shared()?).map(Held::Int),
        Opcode::IsEmpty => lists::length(cursor.place()?).map(|length| Held::Bool(length == 0)),
        Opcode::Abs => match *cursor.a() {
            Value::Int(n) => n.checked_abs().map(Held::Int),
            Value::Float(x) => Some(Held::Float(x.abs())),
            _ => None,
        },
        Opcode::Calculate(operator, form) => {
            let held = match (cursor.a(), cursor.b()) {
                (&Value::Int(n), _) => Held::Int(n),
                (&Value::Float(x), _) => Held::Float(x),
                (a, Value::Float(_)) if form == Form::Slots && !is_comparison(operator) => {
                    cold_path();
                    Held::Float(as_double(a)?)
                }
                _ => return None,
            };
            calculate(link, held, cursor.b(), cursor)
        }
        _ => None,
    }
}

#[inline(always)]
fn item(list: &Value, index: &Value, read: impl FnOnce(&Value) -> Option<Held>) -> Option<Held> {
    let (Value::List(list), &Value::Int(index)) = (list, index) else { return None };
    read(list.slots()?.get(lists::position(index))?)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn pass_through(link: Link, held: Held, cursor: &Cursor<'_, '_>) -> Option<Held> {
    match (link.opcode, held) {
        (Opcode::Index, Held::Int(index)) => {
            item(cursor.place()?, &ManuallyDrop::new(Value::Int(index)), Held::of)
        }
        _ => calculate(link, held, cursor.slot(cursor.this.other), cursor),
    }
}

#[inline(always)]
fn is_comparison(operator: Binary) -> bool {
    operator.precedence() == Precedence::Comparison
}

#[inline(always)]
fn calculate(link: Link, held: Held, other: &Value, cursor: &Cursor<'_, '_>) -> Option<Held> {
    let Opcode::Calculate(operator, form) = link.opcode else { return None };
    let operands = match pair(held, form, other, cursor) {
        Some(operands) if is_comparison(operator) => {
            return Some(Held::Bool(compare(operator, operands)));
        }
        Some(operands) => operands,
        None if form != Form::Slots || is_comparison(operator) => return None,
        None => {
            cold_path();
            match (held, other) {
                (Held::Int(a), &Value::Float(b)) => Pair::Doubles(a as f64, b),
                (Held::Float(a), b) => Pair::Doubles(a, as_double(b)?),
                _ => return None,
            }
        }
    };
    match (operands, link.is_reversed) {
        (Pair::Ints(a, b), false) | (Pair::Ints(b, a), true) => {
            on_ints(operator, a, b).map(Held::Int)
        }
        (Pair::Doubles(a, b), false) | (Pair::Doubles(b, a), true) => {
            on_doubles(operator, a, b).map(Held::Float)
        }
    }
}

/// The held value and the other operand, if they are two ints, two floats, or a float and a constant.
#[inline(always)]
fn pair(held: Held, form: Form, other: &Value, cursor: &Cursor<'_, '_>) -> Option<Pair> {
    Some(match (held, form, other) {
        (Held::Int(a), Form::Slots, &Value::Int(b)) => Pair::Ints(a, b),
        (Held::Float(a), Form::Slots, &Value::Float(b)) => Pair::Doubles(a, b),
        (Held::Int(a), Form::SlotInt, _) => Pair::Ints(a, cursor.this.n),
        (Held::Float(a), Form::SlotInt | Form::SlotDouble, _) => {
            Pair::Doubles(a, constant(cursor, form))
        }
        _ => return None,
    })
}

#[inline(always)]
fn compare(operator: Binary, operands: Pair) -> bool {
    match operands {
        Pair::Ints(a, b) => holds(operator, a, b),
        Pair::Doubles(a, b) => holds(operator, a, b),
    }
}

/// Does with the held value what the run's last instruction would.
#[cfg_attr(not(debug_assertions), inline(always))]
fn finish(link: Link, held: Held, cursor: Cursor<'_, '_>) -> Outcome {
    match link.opcode {
        Opcode::JumpIfHolds(operator, form) => {
            let holds =
                compare(operator, pair(held, form, cursor.slot(cursor.this.other), &cursor)?);
            let jumps = holds == cursor.this.jumps_when;
            return cursor.jump_if(jumps);
        }
        Opcode::JumpIf(_) => {
            let Held::Bool(truth) = held else { return None };
            let jumps = truth == cursor.this.jumps_when;
            return cursor.jump_if(jumps);
        }
        Opcode::SetIndex => {
            let (Value::List(list), &Value::Int(index)) = (cursor.place()?, cursor.a()) else {
                return None;
            };
            let (mut items, index) = (list.slots()?, lists::position(index));
            match (items.value_mut(index), held) {
                (Some(item), _) => held.store_in(item)?,
                (None, Held::Bool(truth)) => items.set_flag(index, truth)?,
                (None, _) => return None,
            }
        }
        Opcode::SetField => {
            held.store_in(maps::field_as_before(&cursor, &mut *maps::map(&cursor)?)?)?
        }
        Opcode::StoreShared => held.store_in(&mut *cursor.shared()?)?,
        Opcode::StoreGlobal => {
            held.store_in(cursor.machine.below.get_mut(cursor.this.n as usize)?)?
        }
        Opcode::Push => {
            let (list, room) = lists::backing_list(cursor.place()?)?;
            let mut items = list.slots()?;
            match (items.spare_value(room), held) {
                (Some(item), _) => held.store_in(item)?,
                (None, Held::Bool(truth)) => items.push_flag(truth, room)?,
                (None, _) => return None,
            }
            drop(items);
            return cursor.put(nil, ());
        }
        Opcode::Return => {
            return match held {
                Held::Int(n) => calls::give(cursor, Value::Int, n),
                Held::Float(x) => calls::give(cursor, Value::Float, x),
                Held::Bool(truth) => calls::give(cursor, Value::Bool, truth),
                Held::Nil => calls::give(cursor, nil, ()),
            };
        }
        _ => {
            return match pass_through(link, held, &cursor)? {
                Held::Int(n) => cursor.put(Value::Int, n),
                Held::Float(x) => cursor.put(Value::Float, x),
                Held::Bool(truth) => cursor.put(Value::Bool, truth),
                Held::Nil => None,
            };
        }
    }
    cursor.next()
}
