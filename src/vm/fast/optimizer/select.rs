//! Picks the instruction for a plan.

use std::rc::Rc;

use super::stack::Translator;
use crate::base::{Binary, Unary};
use crate::bytecode::slots::{Form, Instruction, Opcode as O, WINDOW, shadow_bit};
use crate::bytecode::{CallSite, Op, Shortcut as S, Variable};
use crate::number::fits_double;
use crate::value::fast_code::Operand::{self, Constant, Global, Slot};
use crate::value::fast_code::Plan;
use crate::value::{Map, Value};

type Choice = Option<(O, Instruction)>;

fn place(operand: Operand) -> Option<u32> {
    match operand {
        Slot(slot) => Some(slot.into()),
        Global(global) => Some(global + WINDOW as u32),
        Constant(_) => None,
    }
}

fn slot(operand: Operand) -> Option<u8> {
    if let Slot(slot) = operand { Some(slot) } else { None }
}

/// Names the `b` operands from `a` up, if each lies in its own slot of the stack.
fn in_a_row(plan: &Plan, it: Instruction) -> Option<Instruction> {
    let are_in_place = (plan.first..=u8::MAX).zip(&plan.operands).all(|(own, &it)| it == Slot(own));
    let row = Instruction { a: plan.first, b: plan.operands.len() as u8, ..it };
    (are_in_place || plan.callee.is_some()).then_some(row)
}

impl Translator<'_> {
    /// `None` if no instruction takes the operands in the forms that they have.
    pub(super) fn select(&mut self, plan: &Plan) -> Choice {
        let (chunk, it) = (
            Rc::clone(&self.body.function.chunk),
            Instruction { to: plan.to, ..Instruction::default() },
        );
        let Some(op) = plan.op else { return self.select_copy(plan, it) };
        let next = chunk.code.get(plan.offset as usize + 1);
        Some(match (op, &plan.operands[..]) {
            (Op::Binary(operator), &[a, b]) => match plan.jump_if {
                Some(true) => self.branch(operator, a, b, it)?,
                Some(false) => self.branch(operator.opposite()?, a, b, it)?,
                None => self.calculate(operator, a, b, it)?,
            },
            (Op::Unary(Unary::Negate), &[Slot(a)]) => (O::Negate, Instruction { a, ..it }),
            (Op::Unary(Unary::Not), &[Slot(a)]) => (O::Not, Instruction { a, ..it }),
            (Op::Unary(Unary::SquareRoot), &[Slot(a)]) => (O::Sqrt, Instruction { a, ..it }),
            (Op::Load(Variable::Shared(cell)), _) => {
                (O::LoadShared, Instruction { b: cell as u8, n: self.capture(cell), ..it })
            }
            (Op::Load(variable), _) => {
                (O::Load, Instruction { place: self.place_of(variable)?, ..it })
            }
            (Op::Store(Variable::Shared(cell)), &[Slot(a)]) => {
                (O::StoreShared, Instruction { a, b: cell as u8, n: self.capture(cell), ..it })
            }
            (Op::Store(Variable::Global(global)), &[Slot(a)]) => {
                (O::StoreGlobal, Instruction { a, n: global.into(), ..it })
            }
            (Op::Given(Variable::Local(slot)), _) if plan.jump_if.is_some() => {
                (O::JumpIfGiven, Instruction { a: slot as u8, ..it })
            }
            (Op::Swap, _) => (O::Swap, in_a_row(plan, it)?),
            (Op::Extend(1), &[list, Slot(b)]) if matches!(next, Some(Op::Pop(1..))) => {
                (O::Append, Instruction { place: place(list)?, b, ..it })
            }
            (Op::Jump(_), _) => (O::Jump, it),
            (Op::Loop(_), _) => (O::Loop, it),
            (Op::JumpIfTrue(_), &[Slot(a)]) => (O::JumpIf(true), Instruction { a, ..it }),
            (Op::JumpIfFalse(_), &[Slot(a)]) => (O::JumpIf(false), Instruction { a, ..it }),
            (Op::Iterate, &[Slot(a)]) => (O::StartList, Instruction { a, ..it }),
            (Op::Next(_), _) => (O::Next, Instruction { a: plan.first - 3, ..it }),
            (Op::Range(inclusive) | Op::RangeBy(inclusive), _) if next == Some(&Op::Iterate) => {
                (O::StartCount(inclusive), in_a_row(plan, it)?)
            }
            (Op::Range(inclusive), &[start, end]) if let Some(Op::Index | Op::Slice(_)) = next => {
                (O::Slice(inclusive), Instruction { a: slot(start)?, b: slot(end)?, ..it })
            }
            (Op::IndexFrom(_), &[whole, Slot(a)]) => {
                (O::SliceFrom, Instruction { place: place(whole)?, a, ..it })
            }
            (Op::Index | Op::Slice(_), &[container, key]) => {
                let it = Instruction { place: place(container)?, ..it };
                match key {
                    Slot(a) => (O::Index, Instruction { a, ..it }),
                    _ if let Some(n) = self.int(key) => (O::IndexInt, Instruction { n, ..it }),
                    _ => (O::Field, self.field(key, it)?),
                }
            }
            (Op::SetIndex, &[Slot(b), container, key])
            | (Op::UpdateIndex, &[container, key, Slot(b)]) => {
                let it = Instruction { b, place: place(container)?, ..it };
                if let Slot(a) = key {
                    (O::SetIndex, Instruction { a, ..it })
                } else {
                    (O::SetField, self.field(key, it)?)
                }
            }
            (Op::List(_), _) => (O::List, in_a_row(plan, it)?),
            (Op::Map(_), operands) if self.is_record(operands) => (O::Record, it),
            (Op::Unpack(count @ 1..=8), &[Slot(a)]) => {
                let n = i64::from_le_bytes(std::array::from_fn(|index| {
                    plan.to.wrapping_add(index as u8)
                }));
                (O::Unpack, Instruction { a, b: count as u8, n, ..it })
            }
            (Op::Call(site), _) => self.call(&chunk.calls[site as usize], plan, it)?,
            (Op::Closure(child), _) => (O::Closure, Instruction { n: child.into(), ..it }),
            (Op::Return, &[Slot(a)]) if !self.is_top_level => (O::Return, Instruction { a, ..it }),
            _ => return None,
        })
    }

    fn select_copy(&self, plan: &Plan, it: Instruction) -> Choice {
        let Some(&operand) = plan.operands.first() else { return Some((O::Statement, it)) };
        Some(match (operand, self.value_of(operand)) {
            (Slot(a), _) => {
                (if a == plan.first { O::Take } else { O::Copy }, Instruction { a, ..it })
            }
            (Global(_), _) => (O::Load, Instruction { place: place(operand)?, ..it }),
            (_, Some(&Value::Int(n))) => (O::LoadInt, Instruction { n, ..it }),
            (_, Some(Value::Bool(truth))) => {
                (O::LoadBool, Instruction { n: truth.get().into(), ..it })
            }
            (Constant(index), _) => (O::LoadConstant, Instruction { n: index.into(), ..it }),
        })
    }

    fn place_of(&self, variable: Variable) -> Option<u32> {
        match (self.slot_of(variable), variable) {
            (None, Variable::Global(global)) => place(Global(global)),
            (slot, _) => slot.map(u32::from),
        }
    }

    /// Which of a closure's cells a slot stands for; -1 if the call makes that cell itself.
    fn capture(&self, slot: u32) -> i64 {
        let mut captured =
            self.body.function.chunk.shared.iter().filter(|it| it.captured_from.is_some());
        captured.position(|it| it.slot == slot).map_or(-1, |index| index as i64)
    }

    /// The code holds this string, so no other can come to have its address.
    fn field(&self, key: Operand, it: Instruction) -> Option<Instruction> {
        let (Constant(target), Value::String(name)) = (key, self.value_of(key)?) else {
            return None;
        };
        Some(Instruction { target, n: Rc::as_ptr(name).addr() as i64, ..it })
    }

    fn is_record(&self, operands: &[Operand]) -> bool {
        let names: Vec<_> = operands
            .iter()
            .step_by(2)
            .map_while(|&key| Some(&**self.value_of(key)?.text().ok()?))
            .collect();
        let is_new = |index| !names[..index].contains(&names[index]);
        2 * names.len() == operands.len()
            && names.len() <= Map::MOST_FIELDS
            && (0..names.len()).all(is_new)
    }

    /// An int constant that is also exact as a double, so that it can meet either.
    fn int(&self, operand: Operand) -> Option<i64> {
        if let &Value::Int(n) = self.value_of(operand)? {
            fits_double(n).then_some(n)
        } else {
            None
        }
    }

    /// The bits of the double that a decimal constant becomes on meeting a float.
    fn double(&self, operand: Operand) -> Option<i64> {
        let decimal =
            self.value_of(operand).filter(|it| !matches!(it, Value::Marked(_)))?.as_number();
        Some(decimal.filter(|it| !it.is_integer())?.stored_f64()?.to_bits().cast_signed())
    }

    /// Fills in the operands of an operator. A constant goes on the right, if it can.
    fn pair(
        &self,
        operator: Binary,
        left: Operand,
        right: Operand,
        it: Instruction,
    ) -> Option<(Binary, Form, Instruction)> {
        let (form, a, n) = match (left, right) {
            (Slot(a), Slot(b)) => return Some((operator, Form::Slots, Instruction { a, b, ..it })),
            (Slot(a), _) if let Some(n) = self.int(right) => (Form::SlotInt, a, n),
            (Slot(a), _) => (Form::SlotDouble, a, self.double(right)?),
            (_, Slot(_)) if let Some(mirrored) = operator.mirrored() => {
                return self.pair(mirrored, right, left, it);
            }
            (_, Slot(a)) if let Some(n) = self.int(left) => (Form::IntSlot, a, n),
            (_, Slot(a)) => (Form::DoubleSlot, a, self.double(left)?),
            _ => return None,
        };
        Some((operator, form, Instruction { a, n, ..it }))
    }

    fn calculate(
        &self,
        operator: Binary,
        left: Operand,
        right: Operand,
        it: Instruction,
    ) -> Choice {
        let (operator, form, it) = self.pair(operator, left, right, it)?;
        let by_power_of_two = form == Form::SlotInt && it.n > 0 && it.n.count_ones() == 1;
        let (operator, form, it) = match operator {
            Binary::FloorDivide if by_power_of_two => {
                (Binary::ShiftRight, form, Instruction { n: it.n.ilog2().into(), ..it })
            }
            Binary::Modulo if by_power_of_two => {
                (Binary::BitAnd, form, Instruction { n: it.n - 1, ..it })
            }
            Binary::Power if by_power_of_two && it.n == 2 => {
                (Binary::Multiply, Form::Slots, Instruction { b: it.a, ..it })
            }
            // A decimal's rounding would show in a power, so it must have none, as 0.5 has.
            Binary::Power
                if form == Form::SlotDouble
                    && !matches!(self.value_of(right), Some(Value::Ratio(it)) if it.denominator().is_power_of_two()) =>
            {
                return None;
            }
            _ => (operator, form, it),
        };
        O::Calculate(operator, form).number().and(Some((O::Calculate(operator, form), it)))
    }

    /// Jumps if a comparison holds.
    fn branch(&self, operator: Binary, left: Operand, right: Operand, it: Instruction) -> Choice {
        let when = matches!(operator, Binary::Equal | Binary::In);
        Some(match (operator, left, right, self.value_of(right)) {
            (Binary::In | Binary::NotIn, ..) => {
                (O::JumpIfIn(when), Instruction { a: slot(left)?, place: place(right)?, ..it })
            }
            (Binary::Equal | Binary::NotEqual, Slot(a), _, Some(Value::Nil)) => {
                (O::JumpIfNil(when), Instruction { a, ..it })
            }
            (Binary::Equal | Binary::NotEqual, Slot(a), Constant(n), Some(Value::String(_))) => {
                (O::JumpIfText(when), Instruction { a, n: n.into(), ..it })
            }
            _ => self
                .pair(operator, left, right, it)
                .map(|(operator, form, it)| (O::JumpIfHolds(operator, form), it))?,
        })
    }

    fn call_function(&self, site: &CallSite, plan: &Plan, it: Instruction) -> Choice {
        let it = Instruction { n: -1, has_names: !site.options.is_empty(), ..it };
        Some(match (site.callee, &plan.callee) {
            (Some((Variable::Shared(cell), _)), _) => {
                (O::Call, Instruction { place: cell, n: self.capture(cell), ..it })
            }
            (Some((variable, _)), None) => {
                (O::Call, Instruction { place: self.place_of(variable)?, ..it })
            }
            (Some((variable, _)), Some(callee)) => (
                O::Inline,
                Instruction {
                    place: self.place_of(variable)?,
                    n: Rc::as_ptr(callee).addr() as i64,
                    ..it
                },
            ),
            (None, _) => {
                (O::Call, Instruction { place: it.a.into(), a: it.a + 1, b: it.b - 1, ..it })
            }
        })
    }

    fn call(&mut self, site: &CallSite, plan: &Plan, it: Instruction) -> Choice {
        let Some(shortcut) = self.environment.sure_builtin(site) else {
            return self.call_function(site, plan, in_a_row(plan, it)?);
        };
        let global = site.callee?.1;
        self.code.assumes |= shadow_bit(global);
        let (opcode, place, a, b) = match (shortcut, &plan.operands[..]) {
            (S::Length, &[container]) => (O::Length, place(container)?, 0, 0),
            (S::IsEmpty, &[container]) => (O::IsEmpty, place(container)?, 0, 0),
            (S::Push, &[container, item]) => (O::Push, place(container)?, 0, slot(item)?),
            (S::Pop, &[container]) => (O::Pop, place(container)?, 0, 0),
            (S::Peek, &[container]) => (O::Peek, place(container)?, 0, 0),
            (S::Get, &[map, key, default]) => (O::Get, place(map)?, slot(key)?, slot(default)?),
            (S::Abs, &[x]) => (O::Abs, 0, slot(x)?, 0),
            (S::Sqrt, &[x]) => (O::Sqrt, 0, slot(x)?, 0),
            (S::Apply(function), &[x]) => (O::Apply(function), 0, slot(x)?, 0),
            (S::Float, &[x]) => (O::Float, 0, slot(x)?, 0),
            (S::Round(mode), &[x]) => (O::Round(mode), 0, slot(x)?, 0),
            (S::Min | S::Max, &[x, y, ref third @ ..]) if third.len() < 2 => {
                let (a, b, n) = (slot(x)?, slot(y)?, slot(*third.first().unwrap_or(&y))?.into());
                let opcode = if shortcut == S::Min { O::Min } else { O::Max };
                return Some((opcode(!third.is_empty()), Instruction { a, b, n, ..it }));
            }
            (_, &[Slot(a)]) if a != plan.first => {
                return Some((
                    O::CallBuiltin(false),
                    Instruction { a, b: 1, n: global.into(), ..it },
                ));
            }
            _ => {
                return Some((
                    O::CallBuiltin(true),
                    Instruction { n: global.into(), ..in_a_row(plan, it)? },
                ));
            }
        };
        Some((opcode, Instruction { place, a, b, ..it }))
    }
}
