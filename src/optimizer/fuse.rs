//! Lets an instruction do the work of a second too, and skip it. The second stays as it is, for
//! when the first misses.

use super::{Form, Instruction, Opcode as O, Place, Plan};
use crate::operator::Binary;

pub(super) fn fuse_pairs(instructions: &mut [Instruction], plans: &[Plan]) {
    for at in 0..plans.len() {
        if let Some(fused) = fuse(instructions, plans, at) {
            instructions[at] = fused;
        }
    }
}

fn fuse(instructions: &[Instruction], plans: &[Plan], at: usize) -> Option<Instruction> {
    let first = instructions[at].clone();
    let second = &instructions[at + 1];
    if first.opcode() == O::Loop {
        let head = &instructions[first.target as usize];
        let length = (at + 1 - first.target as usize).try_into().unwrap_or(u16::MAX);
        let both = Instruction { place: head.target, target: first.target, length, ..head.clone() };
        return Some(match head.opcode() {
            O::Next => both.with(O::LoopNext),
            O::JumpIfHolds(operator, form) => both.with(O::LoopUnless(operator, form)),
            _ => Instruction { length, ..first },
        });
    }
    // The first's result is never stored, so it must be one that the second uses up.
    let held = first.to;
    if held != plans[at].first || held < plans.get(at + 1)?.first {
        return None;
    }
    let goes_into_it = second.place == Place::from(held) && second.a != held;
    let is_only_stored = second.b == held && second.place != Place::from(held) && second.a != held;
    Some(match (first.opcode(), second.opcode()) {
        (O::Index, O::Index) if goes_into_it => {
            Instruction { to: second.to, b: second.a, ..first }.with(O::IndexTwice)
        }
        (load @ (O::LoadInt | O::LoadBool), O::SetIndex) if is_only_stored => {
            let fused = if load == O::LoadInt { O::SetIndexToInt } else { O::SetIndexToBool };
            Instruction { a: second.a, place: second.place, ..first }.with(fused)
        }
        (O::Index, O::SetIndex) if goes_into_it && second.b != held => first.with(O::SetIndexTwice),
        (
            O::Calculate(Binary::BitAnd, Form::SlotInt),
            O::JumpIfHolds(test @ (Binary::Equal | Binary::NotEqual), Form::SlotInt),
        ) if second.a == held && second.n == 0 => Instruction { target: second.target, ..first }
            .with(O::JumpIfMaskIsZero(test == Binary::Equal)),
        _ => return None,
    })
}
