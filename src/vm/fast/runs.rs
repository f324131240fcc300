//! Runs of instructions, which hand their results on in registers; see [`Run`].
//!
//! All of this is inlined into a function for each run. Each link is passed as a `const`, so that the
//! compiler copies only the arm that it needs. Otherwise the build takes a minute longer.

use std::hint::cold_path;
use std::mem::ManuallyDrop;

use super::cursor::{Cursor, Outcome, overwrite};
use super::lists::{self, item};
use super::numbers::{Pair, as_double, constant, holds, on_doubles, on_ints};
use super::variables::cell;
use super::{calls, maps};
use crate::base::{Binary, Precedence};
use crate::bytecode::slots::{Form, Opcode};
use crate::value::Value;
use crate::vm::optimizer::{Link, Run};

/// A value that fits a register.
#[derive(Clone, Copy)]
enum Held {
    Int(i64),
    Float(f64),
    Bool(bool),
}

impl Held {
    #[inline(always)]
    fn of(value: &Value) -> Option<Self> {
        // Tests one after another are quicker than the jump through a table that a `match` would become.
        if let Value::Int(n) = *value {
            return Some(Self::Int(n));
        }
        match *value {
            Value::Float(x) => Some(Self::Float(x.get())),
            Value::Bool(truth) => Some(Self::Bool(truth.get())),
            _ => None,
        }
    }

    #[inline(always)]
    fn value(self) -> Value {
        match self {
            Self::Int(n) => Value::Int(n),
            Self::Float(x) => Value::float(x),
            Self::Bool(truth) => Value::bool(truth),
        }
    }

    /// Overwrites a value, unless that needs freeing.
    #[inline(always)]
    fn store_in(self, place: &mut Value) -> Option<()> {
        (!place.owns_heap()).then(|| overwrite(place, self.value()))
    }
}

#[inline(always)]
pub(super) fn perform<const NUMBER: usize>(cursor: Cursor<'_, '_>) -> Outcome {
    if const { NUMBER >= Run::COUNT } {
        return None;
    }
    cursor.can_advance(const { Run::numbered(NUMBER).width() - 1 }).then_some(())?;
    let mut held = begin(const { Run::numbered(NUMBER).first }, &cursor)?;
    let mut cursor = cursor.advance(const { Run::numbered(NUMBER).first.width() })?;
    if const { Run::numbered(NUMBER).middle.is_some() } {
        held = pass_through(const { Run::numbered(NUMBER).second() }, held, &cursor)?;
        cursor = cursor.advance(1)?;
    }
    finish(const { Run::numbered(NUMBER).last }, held, cursor)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn begin(link: Link, cursor: &Cursor<'_, '_>) -> Option<Held> {
    match link.opcode {
        Opcode::LoadInt => Some(Held::Int(cursor.this.n)),
        Opcode::LoadBool => Some(Held::Bool(cursor.this.n != 0)),
        Opcode::Load => Held::of(cursor.place()?),
        Opcode::LoadShared => Held::of(&*cell(cursor)?.slot()?),
        Opcode::Field => Held::of(maps::field_as_before(cursor, &mut *maps::map(cursor)?)?),
        Opcode::Index => item(cursor.place()?, cursor.a(), Held::of),
        Opcode::IndexInt => {
            item(cursor.place()?, &ManuallyDrop::new(Value::Int(cursor.this.n)), Held::of)
        }
        Opcode::IndexTwice => lists::item_twice(cursor, Held::of),
        Opcode::Length => lists::length(cursor.place()?).map(Held::Int),
        Opcode::IsEmpty => lists::length(cursor.place()?).map(|length| Held::Bool(length == 0)),
        Opcode::Abs => match *cursor.a() {
            Value::Int(n) => n.checked_abs().map(Held::Int),
            Value::Float(x) => Some(Held::Float(x.get().abs())),
            _ => None,
        },
        Opcode::Calculate(operator, form) => {
            let held = match (cursor.a(), cursor.b()) {
                (&Value::Int(n), _) => Held::Int(n),
                (Value::Float(x), _) => Held::Float(x.get()),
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
                (Held::Int(a), &Value::Float(b)) => Pair::Doubles(a as f64, b.get()),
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
        (Held::Float(a), Form::Slots, &Value::Float(b)) => Pair::Doubles(a, b.get()),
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
            let (mut items, index) = (list.slots()?, usize::try_from(index.cast_unsigned()).ok()?);
            match (items.value_mut(index), held) {
                (Some(item), _) => held.store_in(item)?,
                (None, Held::Bool(truth)) => items.set_flag(index, truth)?,
                (None, _) => return None,
            }
        }
        Opcode::SetField => {
            held.store_in(maps::field_as_before(&cursor, &mut *maps::map(&cursor)?)?)?
        }
        Opcode::StoreShared => held.store_in(&mut *cell(&cursor)?.slot()?)?,
        Opcode::StoreGlobal => {
            held.store_in(cursor.machine.below.get_mut(cursor.this.n as usize)?)?
        }
        Opcode::Push => {
            lists::push_into_room(cursor.place()?, &ManuallyDrop::new(held.value()), |_| true)?;
            return cursor.put(Value::Nil);
        }
        Opcode::Return => return calls::give(held.value(), cursor),
        _ => {
            // Each type has a store and a jump of its own.
            return match pass_through(link, held, &cursor)? {
                Held::Int(n) => cursor.put(Value::Int(n)),
                other => cursor.put(other.value()),
            };
        }
    }
    cursor.next()
}
