//! Lets an instruction do the work of the next one or two, and skip them. Those stay as they are, for
//! when the first misses.

use super::{Form, Instruction, Opcode as O, Place, Plan};
use crate::base::Binary;

pub(super) fn fuse_pairs(instructions: &mut [Instruction], plans: &[Plan]) {
    for at in 0..plans.len() {
        if let Some(fused) = fuse(instructions, plans, at) {
            instructions[at] = fused;
        }
    }
}

/// The slot of a plan's result, if nothing after the next plan reads it. Then it need not be stored.
pub(super) fn spent_by_next(plans: &[Plan], at: usize) -> Option<u8> {
    let (plan, next) = (&plans[at], plans.get(at + 1)?);
    (plan.to == plan.first && plan.to >= next.first).then_some(plan.to)
}

fn fuse(instructions: &[Instruction], plans: &[Plan], at: usize) -> Option<Instruction> {
    let first = instructions[at].clone();
    let second = &instructions[at + 1];
    if let O::Call(_) | O::CallNamed(_) = first.opcode {
        return Some(Instruction { target: at as u32 + 1, ..first });
    }
    let starts_loop = second.opcode == O::StartList && [second.a, second.to] == [first.to; 2];
    match first.opcode {
        O::CallBuiltin if starts_loop => return Some(first.with(O::StartRows)),
        O::StartCount(_) if !starts_loop => return Some(first.with(O::Plain)),
        _ => {}
    }
    if first.opcode == O::Loop {
        let head = &instructions[first.target as usize];
        let both = Instruction { place: head.target, target: first.target, ..head.clone() };
        return match head.opcode {
            O::Next => Some(both.with(O::LoopNext)),
            O::JumpIfHolds(operator, form) => Some(both.with(O::LoopUnless(operator, form))),
            _ => None,
        };
    }
    if let (O::Get, O::Calculate(Binary::Add, form @ (Form::Slots | Form::SlotInt))) =
        (first.opcode, second.opcode)
    {
        let (held, sum) = (spent_by_next(plans, at)?, spent_by_next(plans, at + 1)?);
        let is_update = updates_one_entry(&instructions[at..], held, sum, form);
        return is_update.then(|| first.with(O::AddToEntry(form)));
    }
    if let (O::Calculate(Binary::Divide, form @ (Form::Slots | Form::SlotInt)), O::Round(_)) =
        (first.opcode, second.opcode)
    {
        return (spent_by_next(plans, at)? == second.a)
            .then(|| first.with(O::DivideAndRound(form)));
    }
    let held = spent_by_next(plans, at).filter(|&held| second.place == Place::from(held))?;
    let to = second.to;
    Some(match (first.opcode, second.opcode) {
        (O::LoadShared, O::Length) => Instruction { to, ..first }.with(O::LengthShared),
        _ if second.a == held => return None,
        (O::LoadShared, O::Index) => Instruction { to, a: second.a, ..first }.with(O::IndexShared),
        (O::Index, O::Index) => Instruction { to, b: second.a, ..first }.with(O::IndexTwice),
        (O::Index, O::SetIndex) if second.b != held => first.with(O::SetIndexTwice),
        _ => return None,
    })
}

/// Whether a `get` into the slot `held`, an addition into `sum` and a store are `m[k] = get(m, k, d) + n`.
fn updates_one_entry(code: &[Instruction], held: u8, sum: u8, form: Form) -> bool {
    let [get, add, store, ..] = code else { return false };
    let adds_to_it = add.a == held && (form == Form::SlotInt || add.b != held);
    let stores_sum = store.opcode == O::SetIndex && store.b == sum;
    let is_same_entry = (store.place, store.a) == (get.place, get.a)
        && ![held, sum].iter().any(|&it| it == get.a || Place::from(it) == get.place);
    adds_to_it && stores_sum && is_same_entry
}
