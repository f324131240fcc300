//! Picks the instruction for a plan.

use std::ops::Range;

use super::Operand::{self, Global, Slot};
use super::{
    CallKind, Environment, Form, Instruction, Opcode as O, Place, Plan, Shortcut as S, WINDOW,
    shadow_bit,
};
use crate::base::{Binary, Unary};
use crate::bytecode::{CallSite, Chunk, Constant, Literal, Op, Variable};
use crate::number::{Number, fits_double};

pub(super) struct Selector<'a> {
    pub chunk: &'a Chunk,
    pub environment: &'a dyn Environment,
    pub windowed: Range<usize>,
    pub assumes: u64,
}

fn place(operand: Operand) -> Option<Place> {
    match operand {
        Slot(slot) => Some(slot.into()),
        Global(global) => Some(global + WINDOW as u32),
        Operand::Literal(_) => None,
    }
}

fn slot(operand: Operand) -> Option<u8> {
    if let Slot(slot) = operand { Some(slot) } else { None }
}

impl Selector<'_> {
    /// `None` if no instruction takes the operands in the forms that they have.
    pub fn select(&mut self, plan: &Plan) -> Option<Instruction> {
        let (to, first) = (plan.to, plan.first);
        let it = Instruction { to, ..Instruction::default() };
        let Some(op) = plan.op else { return copy(plan, it) };
        Some(match (op, &plan.operands[..]) {
            (_, &[a, b]) if let Some(operator) = op.operator() => match plan.jump_if {
                Some(true) => self.branch(operator, a, b, it)?,
                Some(false) => self.branch(operator.opposite()?, a, b, it)?,
                None => self.calculate(operator, a, b, it)?,
            },
            (Op::Unary(Unary::Negate), &[Slot(a)]) => Instruction { a, ..it }.with(O::Negate),
            (Op::Unary(Unary::SquareRoot), &[Slot(a)]) => Instruction { a, ..it }.with(O::Sqrt),
            (Op::Load(Variable::Shared(cell)), _) => {
                Instruction { b: cell as u8, n: self.capture(cell), ..it }.with(O::LoadShared)
            }
            (Op::Load(variable), _) => {
                Instruction { place: self.place_of(variable)?, ..it }.with(O::Load)
            }
            (Op::Store(Variable::Shared(cell)), &[Slot(a)]) => {
                Instruction { a, b: cell as u8, n: self.capture(cell), ..it }.with(O::StoreShared)
            }
            (Op::Store(Variable::Global(global)), &[Slot(a)]) => {
                Instruction { a, n: global.into(), ..it }.with(O::StoreGlobal)
            }
            (Op::Given(Variable::Local(slot)), _) if plan.jump_if.is_some() => {
                Instruction { a: slot as u8, ..it }.with(O::JumpIfGiven)
            }
            (Op::Swap, _) => in_a_row(plan, it)?.with(O::Swap),
            (Op::Extend(1), &[list, Slot(b)])
                if matches!(self.chunk.code[plan.offset as usize + 1], Op::Pop(1..)) =>
            {
                Instruction { place: place(list)?, b, ..it }.with(O::Append)
            }
            (Op::Jump(_), _) => it.with(O::Jump),
            (Op::Loop(_), _) => it.with(O::Loop),
            (Op::JumpIfTrue(_), &[Slot(a)]) => Instruction { a, ..it }.with(O::JumpIf(true)),
            (Op::JumpIfFalse(_), &[Slot(a)]) => Instruction { a, ..it }.with(O::JumpIf(false)),
            (Op::Iterate, &[Slot(a)]) => Instruction { a, ..it }.with(O::StartList),
            (Op::Next(_), _) => Instruction { a: first - 3, ..it }.with(O::Next),
            (Op::Range(inclusive) | Op::RangeBy(inclusive), _)
                if self.chunk.code[plan.offset as usize + 1] == Op::Iterate =>
            {
                in_a_row(plan, it)?.with(O::StartCount(inclusive))
            }
            (Op::Index, &[container, key]) => {
                let it = Instruction { place: place(container)?, ..it };
                match (key, self.field(key)) {
                    (_, Some(n)) => Instruction { n, ..it }.with(O::Field),
                    (Slot(a), _) => Instruction { a, ..it }.with(O::Index),
                    _ => Instruction { n: self.int(key)?, ..it }.with(O::IndexInt),
                }
            }
            (Op::SetIndex, &[Slot(b), container, key])
            | (Op::UpdateIndex, &[container, key, Slot(b)]) => {
                let it = Instruction { b, place: place(container)?, ..it };
                match self.field(key) {
                    Some(n) => Instruction { n, ..it }.with(O::SetField),
                    None => Instruction { a: slot(key)?, ..it }.with(O::SetIndex),
                }
            }
            (Op::List(_), _) => in_a_row(plan, it)?.with(O::List),
            (Op::Unpack(count), &[Slot(a)]) => {
                Instruction { a, b: count as u8, ..it }.with(O::Unpack)
            }
            (Op::Call(site), _) => self.call(&self.chunk.calls[site as usize], plan, it)?,
            (Op::Closure(child), _) => Instruction { n: child.into(), ..it }.with(O::Closure),
            (Op::Return, &[Slot(a)]) if !self.chunk.is_top_level => {
                let frame_size = self.chunk.locals.len() + self.chunk.max_depth;
                Instruction { a, b: frame_size as u8, ..it }.with(O::Return)
            }
            _ => return None,
        })
    }

    /// The slot of a variable that has one, and is not in a cell.
    pub fn slot_of(&self, variable: Variable) -> Option<u8> {
        match variable {
            Variable::Local(slot) => Some(slot as u8),
            Variable::Global(global) if self.windowed.contains(&(global as usize)) => {
                Some((global as usize - self.windowed.start) as u8)
            }
            _ => None,
        }
    }

    fn place_of(&self, variable: Variable) -> Option<Place> {
        match variable {
            Variable::Global(global) => place(self.slot_of(variable).map_or(Global(global), Slot)),
            Variable::Local(slot) => Some(slot),
            Variable::Shared(_) => None,
        }
    }

    /// Which of a closure's cells a slot stands for; -1 if the call makes that cell itself.
    fn capture(&self, slot: u32) -> i64 {
        let mut captured = self.chunk.shared.iter().filter(|it| it.captured_from.is_some());
        captured.position(|it| it.slot == slot).map_or(-1, |index| index as i64)
    }

    fn constant(&self, operand: Operand) -> Option<(i64, &Constant)> {
        let Operand::Literal(Literal::Constant(index)) = operand else { return None };
        Some((index.into(), &self.chunk.constants[index as usize]))
    }

    /// The index of a constant that is a field's name.
    fn field(&self, key: Operand) -> Option<i64> {
        if let (index, Constant::Field(_)) = self.constant(key)? { Some(index) } else { None }
    }

    /// An int constant that is also exact as a double, so that it can meet either.
    fn int(&self, operand: Operand) -> Option<i64> {
        match (operand, self.constant(operand)) {
            (Operand::Literal(Literal::Int(n)), _) => Some(n.into()),
            (_, Some((_, &Constant::Number(Number::Int(n))))) if fits_double(n) => Some(n),
            _ => None,
        }
    }

    /// The bits of the double that a decimal constant becomes on meeting a float.
    fn double(&self, operand: Operand) -> Option<i64> {
        match self.constant(operand)? {
            (_, Constant::Number(number)) if !number.is_integer() => {
                Some(number.stored_f64()?.to_bits().cast_signed())
            }
            _ => None,
        }
    }

    /// Fills in the operands of an operator.
    fn pair(&self, left: Operand, right: Operand, it: Instruction) -> Option<(Form, Instruction)> {
        let (form, a, n) = match (left, right) {
            (Slot(a), Slot(b)) => return Some((Form::Slots, Instruction { a, b, ..it })),
            (Slot(a), _) if let Some(n) = self.int(right) => (Form::SlotInt, a, n),
            (_, Slot(a)) if let Some(n) = self.int(left) => (Form::IntSlot, a, n),
            (Slot(a), _) => (Form::SlotDouble, a, self.double(right)?),
            (_, Slot(a)) => (Form::DoubleSlot, a, self.double(left)?),
            _ => return None,
        };
        Some((form, Instruction { a, n, ..it }))
    }

    fn calculate(
        &self,
        operator: Binary,
        left: Operand,
        right: Operand,
        it: Instruction,
    ) -> Option<Instruction> {
        let (form, it) = self.pair(left, right, it)?;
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
            // A decimal's rounding would show in a power.
            Binary::Power if matches!(form, Form::SlotDouble | Form::DoubleSlot) => return None,
            Binary::In | Binary::NotIn | Binary::AddShare | Binary::SubtractShare => return None,
            _ => (operator, form, it),
        };
        Some(it.with(O::Calculate(operator, form)))
    }

    /// Jumps if a comparison holds.
    fn branch(
        &self,
        operator: Binary,
        left: Operand,
        right: Operand,
        it: Instruction,
    ) -> Option<Instruction> {
        let is_equality = matches!(operator, Binary::Equal | Binary::NotEqual);
        let when = matches!(operator, Binary::Equal | Binary::In);
        Some(match (left, right, self.constant(right)) {
            _ if matches!(operator, Binary::In | Binary::NotIn) => {
                Instruction { a: slot(left)?, place: place(right)?, ..it }.with(O::JumpIfIn(when))
            }
            (Slot(a), Operand::Literal(Literal::Nil), _) if is_equality => {
                Instruction { a, ..it }.with(O::JumpIfNil(when))
            }
            (Slot(a), _, Some((n, Constant::String(_)))) if is_equality => {
                Instruction { a, n, ..it }.with(O::JumpIfText(when))
            }
            _ => {
                let (form, it) = self.pair(left, right, it)?;
                it.with(O::JumpIfHolds(operator, form))
            }
        })
    }

    fn call_function(&self, site: &CallSite, it: Instruction) -> Option<Instruction> {
        let call = if site.options.is_empty() { O::Call } else { O::CallNamed };
        let kind =
            if self.chunk.is_top_level { CallKind::FromTopLevel } else { CallKind::Ordinary };
        Some(match site.callee {
            Some((Variable::Shared(cell), _)) => {
                Instruction { place: cell, n: self.capture(cell), ..it }
                    .with(call(CallKind::Shared))
            }
            Some((variable, _)) => {
                Instruction { place: self.place_of(variable)?, ..it }.with(call(kind))
            }
            None => {
                Instruction { place: it.a.into(), a: it.a + 1, b: it.b - 1, ..it }.with(call(kind))
            }
        })
    }

    fn call(&mut self, site: &CallSite, plan: &Plan, it: Instruction) -> Option<Instruction> {
        let Some(shortcut) = self.environment.sure_builtin(site) else {
            return self.call_function(site, in_a_row(plan, it)?);
        };
        let global = site.callee?.1;
        self.assumes |= shadow_bit(global);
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
            (S::Min | S::Max, &[x, y, ref third @ ..]) => {
                let (a, b, n) = (slot(x)?, slot(y)?, slot(*third.first().unwrap_or(&y))?.into());
                let opcode = if shortcut == S::Min { O::Min } else { O::Max };
                return Some(Instruction { a, b, n, ..it }.with(opcode(!third.is_empty())));
            }
            _ => {
                let it = Instruction { n: global.into(), ..in_a_row(plan, it)? };
                return Some(it.with(O::CallBuiltin));
            }
        };
        Some(Instruction { place, a, b, ..it }.with(opcode))
    }
}

fn copy(plan: &Plan, it: Instruction) -> Option<Instruction> {
    let Some(&operand) = plan.operands.first() else { return Some(it.with(O::Statement)) };
    let (opcode, n) = match operand {
        Slot(a) if a == plan.first => return Some(Instruction { a, ..it }.with(O::Take)),
        Slot(a) => return Some(Instruction { a, ..it }.with(O::Copy)),
        global @ Global(_) => {
            return Some(Instruction { place: place(global)?, ..it }.with(O::Load));
        }
        Operand::Literal(Literal::Int(n)) => (O::LoadInt, n.into()),
        Operand::Literal(Literal::Bool(truth)) => (O::LoadBool, truth.into()),
        Operand::Literal(Literal::Nil) => (O::LoadNil, 0),
        Operand::Literal(Literal::Constant(index)) => (O::LoadConstant, index.into()),
    };
    Some(Instruction { n, ..it }.with(opcode))
}

/// Names the `b` operands from `a` up, if each lies in its own slot of the stack.
fn in_a_row(plan: &Plan, it: Instruction) -> Option<Instruction> {
    let are_in_place = (plan.first..=u8::MAX).zip(&plan.operands).all(|(own, &it)| it == Slot(own));
    are_in_place.then_some(Instruction { a: plan.first, b: plan.operands.len() as u8, ..it })
}
