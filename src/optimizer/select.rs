//! Picks the instruction for a step, and fuses pairs of them.

use std::ops::Range;

use super::Operand::{Global, Slot};
use super::{Environment, Instruction, Operand, Place, Step, WINDOW, shadow_bit};
use crate::bytecode::{CallSite, Chunk, Constant, Literal, Op, Variable};
use crate::number::Rounding;
use crate::operator::{Binary, Unary};

pub(super) struct Selector<'a> {
    pub chunk: &'a Chunk,
    pub environment: &'a dyn Environment,
    pub windowed: Range<usize>,
    pub doubles: Vec<f64>,
    pub assumes: u64,
}

fn place(operand: Operand) -> Option<Place> {
    match operand {
        Slot(slot) => Some(slot.into()),
        Global(global) => Some(global + WINDOW as u32),
        Operand::Literal(_) => None,
    }
}

fn int(operand: Operand) -> Option<i32> {
    if let Operand::Literal(Literal::Int(n)) = operand { Some(n) } else { None }
}

fn slot(operand: Operand) -> Option<u8> {
    if let Slot(slot) = operand { Some(slot) } else { None }
}

impl Selector<'_> {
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
            Variable::Local(slot) | Variable::Shared(slot) => Some(slot),
        }
    }

    /// `None` if no instruction takes the operands in the forms that they have.
    pub fn select(&mut self, step: &Step) -> Option<Instruction> {
        use Instruction as I;
        let (to, first, target) = (step.to, step.first, step.target.unwrap_or(0));
        let are_in_place =
            (first..).zip(&step.operands).all(|(own, &operand)| operand == Slot(own));
        let Some(op) = step.op else {
            return Some(match step.operands[0] {
                Slot(a) if are_in_place => I::Take { to, a },
                Slot(a) => I::Copy { to, a },
                global @ Global(_) => I::Load { to, place: place(global)? },
                Operand::Literal(Literal::Int(n)) => I::LoadInt { to, n },
                Operand::Literal(Literal::Bool(truth)) => I::LoadBool { to, truth },
                Operand::Literal(Literal::Nil) => I::LoadNil { to },
                Operand::Literal(Literal::Constant(index)) => I::LoadConstant { to, index },
            });
        };
        Some(match (op, &step.operands[..]) {
            (Op::Binary(operator), &[a, b]) if let Some(when) = step.jump_if => {
                branch(if when { operator } else { operator.opposite()? }, a, b, target)?
            }
            (Op::Binary(operator), &[a, b]) => self.binary(operator, to, a, b)?,
            (Op::Unary(Unary::Negate), &[Slot(a)]) => I::Negate { to, a },
            (Op::Unary(Unary::SquareRoot), &[Slot(a)]) => I::Sqrt { to, a },
            (Op::Load(Variable::Shared(cell)), _) => I::LoadShared { to, cell: cell as u8 },
            (Op::Load(variable), _) => I::Load { to, place: self.place_of(variable)? },
            (Op::Store(Variable::Shared(cell)), &[Slot(a)]) => {
                I::StoreShared { a, cell: cell as u8 }
            }
            (Op::Store(Variable::Global(global)), &[Slot(a)]) => I::StoreGlobal { a, global },
            (Op::Jump(_), _) => I::Jump { target },
            (Op::Loop(_), _) => I::Loop { target },
            (Op::JumpIfTrue(_) | Op::JumpIfFalse(_), &[Slot(a)]) => {
                I::JumpIf { a, when: matches!(op, Op::JumpIfTrue(_)), target }
            }
            (Op::Iterate, &[Slot(a)]) => I::StartList { state: first, a },
            (Op::Next(_), _) => I::Next { to, state: first - 3, target },
            (Op::Range(inclusive) | Op::RangeBy(inclusive), _)
                if are_in_place && self.chunk.code[step.offset as usize + 1] == Op::Iterate =>
            {
                I::StartCount { state: first, has_step: matches!(op, Op::RangeBy(_)), inclusive }
            }
            (Op::Index, &[container, key]) => match (key, self.field(key)) {
                (_, Some(name)) => I::Field { to, name, place: place(container)? },
                (Slot(index), _) => I::Index { to, index, place: place(container)? },
                _ => I::IndexInt { to, n: int(key)?.try_into().ok()?, place: place(container)? },
            },
            (Op::SetIndex, &[Slot(a), container, key])
            | (Op::UpdateIndex, &[container, key, Slot(a)]) => match self.field(key) {
                Some(name) => I::SetField { a, name, place: place(container)? },
                None => I::SetIndex { a, index: slot(key)?, place: place(container)? },
            },
            (Op::List(count), _) if are_in_place => I::List { to, first, count: count as u8 },
            (Op::Unpack(count), &[Slot(a)]) => I::Unpack { first, a, count: count as u8 },
            (Op::Call(site), _) => {
                self.call(&self.chunk.calls[site as usize], step, are_in_place)?
            }
            (Op::Return, &[Slot(a)]) if !self.chunk.is_top_level => I::Return { a },
            _ => return None,
        })
    }

    fn constant(&self, operand: Operand) -> Option<(u32, &Constant)> {
        if let Operand::Literal(Literal::Constant(index)) = operand {
            Some((index, &self.chunk.constants[index as usize]))
        } else {
            None
        }
    }

    fn field(&self, key: Operand) -> Option<u16> {
        self.constant(key)
            .filter(|(_, constant)| matches!(constant, Constant::Field(_)))?
            .0
            .try_into()
            .ok()
    }

    /// Keeps a constant's double, times a sign, and returns its index.
    fn double(&mut self, operand: Operand, sign: f64) -> Option<u16> {
        let Constant::Number(number) = self.constant(operand)?.1 else { return None };
        let (double, index) = (number.to_f64()?, self.doubles.len().try_into().ok()?);
        self.doubles.push(sign * double);
        Some(index)
    }

    fn binary(
        &mut self,
        operator: Binary,
        to: u8,
        left: Operand,
        right: Operand,
    ) -> Option<Instruction> {
        use {Binary as B, Instruction as I};
        let is_power_of_two = |n: i32| n > 0 && n.count_ones() == 1;
        Some(match (operator, left, right) {
            (B::Add, Slot(a), Slot(b)) => I::Add { to, a, b },
            (B::Subtract, Slot(a), Slot(b)) => I::Subtract { to, a, b },
            (B::Multiply, Slot(a), Slot(b)) => I::Multiply { to, a, b },
            (B::Divide, Slot(a), Slot(b)) => I::Divide { to, a, b },
            (B::FloorDivide, Slot(a), Slot(b)) => I::FloorDivide { to, a, b },
            (B::Modulo, Slot(a), Slot(b)) => I::Modulo { to, a, b },
            (B::BitAnd | B::BitOr | B::BitXor | B::ShiftLeft | B::ShiftRight, Slot(a), Slot(b)) => {
                I::Bitwise { to, a, b, operator }
            }
            (
                B::Equal | B::NotEqual | B::Less | B::LessEqual | B::Greater | B::GreaterEqual,
                Slot(a),
                Slot(b),
            ) => I::Compare { to, a, b, operator },
            (_, Slot(a), _) if let Some(n) = int(right) => match operator {
                B::Add => I::AddInt { to, a, n },
                B::Subtract => I::AddInt { to, a, n: n.checked_neg()? },
                B::Multiply => I::MultiplyInt { to, a, n },
                B::Divide => I::DivideByInt { to, a, n },
                B::Power if n == 2 => I::Multiply { to, a, b: a },
                B::FloorDivide if is_power_of_two(n) => {
                    I::ShiftRight { to, a, bits: n.ilog2() as u8 }
                }
                B::FloorDivide if n > 0 => I::FloorDivideInt { to, a, n },
                B::Modulo if is_power_of_two(n) => I::Mask { to, a, n: n - 1 },
                B::Modulo if n > 0 => I::ModuloInt { to, a, n },
                B::ShiftRight if (0..64).contains(&n) => I::ShiftRight { to, a, bits: n as u8 },
                B::BitAnd => I::Mask { to, a, n },
                _ => return None,
            },
            _ if self.is_long_int(left) || self.is_long_int(right) => return None,
            (B::Add | B::Multiply, Operand::Literal(_), Slot(_)) => {
                return self.binary(operator, to, right, left);
            }
            (B::Subtract, _, Slot(a)) if let Some(n) = int(left) => I::SubtractFromInt { to, a, n },
            (B::Subtract, _, Slot(a)) => {
                I::SubtractFromDouble { to, a, k: self.double(left, 1.0)? }
            }
            (B::Add, Slot(a), _) => I::AddDouble { to, a, k: self.double(right, 1.0)? },
            (B::Subtract, Slot(a), _) => I::AddDouble { to, a, k: self.double(right, -1.0)? },
            (B::Multiply, Slot(a), _) => I::MultiplyDouble { to, a, k: self.double(right, 1.0)? },
            (B::Divide, Slot(a), _) => I::DivideByDouble { to, a, k: self.double(right, 1.0)? },
            _ => return None,
        })
    }

    /// An int too long for an instruction is likely to meet another int, so it goes in a slot.
    fn is_long_int(&self, operand: Operand) -> bool {
        matches!(self.constant(operand), Some((_, Constant::Number(number))) if number.is_integer())
    }

    fn call(&mut self, site: &CallSite, step: &Step, are_in_place: bool) -> Option<Instruction> {
        use Instruction as I;
        let (to, first, count) = (step.to, step.first, site.arguments as u8);
        let Some(name) = self.environment.sure_builtin(site) else {
            let (first, place) = match site.callee {
                Some((variable, _)) => (first, self.place_of(variable)?),
                None => (first + 1, first.into()),
            };
            return (are_in_place && site.options.is_empty()).then_some(I::Call {
                to,
                first,
                count,
                place,
            });
        };
        let global = site.callee?.1;
        self.assumes |= shadow_bit(global);
        Some(match (name, &step.operands[..]) {
            ("len", &[container]) => I::Length { to, place: place(container)? },
            ("push", &[container, item]) => {
                I::Push { to, a: slot(item)?, place: place(container)? }
            }
            ("pop", &[container]) => I::Pop { to, place: place(container)? },
            ("get", &[map, key, default]) => {
                I::Get { to, key: slot(key)?, default: slot(default)?, place: place(map)? }
            }
            ("abs", &[Slot(a)]) => I::Abs { to, a },
            ("sqrt", &[Slot(a)]) => I::Sqrt { to, a },
            ("float", &[Slot(a)]) => I::Float { to, a },
            ("floor", &[Slot(a)]) => I::Round { to, a, mode: Rounding::Floor },
            ("round", &[Slot(a)]) => I::Round { to, a, mode: Rounding::Nearest },
            ("int" | "trunc", &[Slot(a)]) => I::Round { to, a, mode: Rounding::Truncate },
            ("min" | "max", &[Slot(a), Slot(b)]) => I::Extreme { to, a, b, is_max: name == "max" },
            _ if are_in_place => I::CallBuiltin { to, first, count, global },
            _ => return None,
        })
    }
}

/// Jumps if a comparison holds.
fn branch(operator: Binary, left: Operand, right: Operand, target: u32) -> Option<Instruction> {
    use {Binary as B, Instruction as I};
    let when = operator == B::Equal;
    Some(match (operator, left, right) {
        (B::In | B::NotIn, ..) => {
            I::JumpIfIn { a: slot(left)?, b: slot(right)?, when: operator == B::In, target }
        }
        (B::Equal | B::NotEqual, Slot(a), Slot(b)) => I::JumpIfEqual { a, b, when, target },
        (B::Equal | B::NotEqual, Slot(a), Operand::Literal(Literal::Nil)) => {
            I::JumpIfNil { a, when, target }
        }
        (B::Less, Slot(a), Slot(b)) | (B::Greater, Slot(b), Slot(a)) => {
            I::JumpIfLess { a, b, target }
        }
        (B::LessEqual, Slot(a), Slot(b)) | (B::GreaterEqual, Slot(b), Slot(a)) => {
            I::JumpIfLessEqual { a, b, target }
        }
        _ => {
            let is_mirrored = int(left).is_some();
            let (a, n) =
                if is_mirrored { (slot(right)?, int(left)?) } else { (slot(left)?, int(right)?) };
            let n = n.try_into().ok()?;
            match (operator, is_mirrored) {
                (B::Equal, _) => I::JumpIfEqualInt { a, n, target },
                (B::Less, false) | (B::Greater, true) => I::JumpIfLessInt { a, n, target },
                (B::LessEqual, false) | (B::GreaterEqual, true) => {
                    I::JumpIfLessEqualInt { a, n, target }
                }
                (B::Greater, false) | (B::Less, true) => I::JumpIfGreaterInt { a, n, target },
                (B::GreaterEqual, false) | (B::LessEqual, true) => {
                    I::JumpIfGreaterEqualInt { a, n, target }
                }
                _ => I::JumpIfNotEqualInt { a, n, target },
            }
        }
    })
}

/// Lets an instruction do the work of a second too, and skip it. The second stays as it is, for
/// when the first misses.
pub(super) fn fuse_pairs(instructions: &mut [Instruction], steps: &[Step]) {
    use Instruction as I;
    for at in 0..instructions.len() {
        instructions[at] = match instructions[at..] {
            [I::Loop { target }, ..]
                if let I::Next { to, state, .. } = instructions[target as usize] =>
            {
                I::LoopNext { to, state, target }
            }
            [
                I::Index { to: held, index: row, place },
                I::Index { to, index: column, place: inner },
                ..,
            ] if held == steps[at].first
                && held == steps[at + 1].first
                && inner == Place::from(held)
                && column != held =>
            {
                I::IndexTwice { to, row, column, place }
            }
            [
                I::Mask { to, a, n },
                jump @ (I::JumpIfEqualInt { a: tested, n: 0, .. }
                | I::JumpIfNotEqualInt { a: tested, n: 0, .. }),
                ..,
            ] if to == steps[at].first && to == steps[at + 1].first && to == tested => {
                I::JumpIfMaskIsZero { a, when: matches!(jump, I::JumpIfEqualInt { .. }), n }
            }
            _ => continue,
        };
    }
}
