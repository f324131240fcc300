//! Looks at each instruction beside its neighbours, and lets it do their work and skip them. Those stay
//! as they are, for when the first misses.

use crate::base::Binary;
use crate::bytecode::slots::{Form, Instruction, Opcode as O};
use crate::value::fast_code::{Operand, Plan};

/// A function that needs no prologue `restarts_with` so many arguments.
pub(super) fn fuse(plans: &mut [Plan], restarts_with: Option<u8>) {
    for at in (0..plans.len()).rev() {
        // A jump to a jump goes straight on. After a call, the place tells a stack trace where it was made.
        if let Some(target) = plans[at].target {
            let leads_on = |next: &&Plan| {
                next.opcode == O::Jump && target as usize > at && plans[at].callee.is_none()
            };
            let target = plans
                .get(target as usize)
                .filter(leads_on)
                .and_then(|next| next.target)
                .unwrap_or(target);
            (plans[at].target, plans[at].instruction.target) = (Some(target), target);
        }
    }
    for at in 0..plans.len() {
        if let Some(fused) = fused(plans, at, restarts_with) {
            (plans[at].opcode, plans[at].instruction) = fused;
        }
    }
}

/// The slot of a plan's result, if nothing after the next plan reads it. Then it need not be stored.
pub(super) fn spent_by_next(plans: &[Plan], at: usize) -> Option<u8> {
    let (plan, next) = (&plans[at], plans.get(at + 1)?);
    (plan.to == plan.first && plan.to >= next.first).then_some(plan.to)
}

fn fused(plans: &[Plan], at: usize, restarts_with: Option<u8>) -> Option<(O, Instruction)> {
    let (mut first, opcode) = (plans[at].instruction.clone(), plans[at].opcode);
    let (next, second) =
        plans.get(at + 1).map(|it| (it.opcode, it.instruction.clone())).unwrap_or_default();
    let starts_loop = next == O::StartList && [second.a, second.to] == [first.to; 2];
    let held = spent_by_next(plans, at);
    Some(match (opcode, next) {
        (O::Call, _) => {
            let may_recurse = Some(first.b) == restarts_with && !first.has_names;
            (
                if may_recurse { O::CallOrRecurse } else { opcode },
                Instruction { target: at as u32 + 1, ..first },
            )
        }
        (O::CallBuiltin(_), _) if starts_loop && held.is_some() => (O::StartRows, first),
        (O::Slice(_), O::Index)
            if held == Some(second.a) && second.place != u32::from(second.a) =>
        {
            (opcode, Instruction { place: second.place, ..first })
        }
        (O::Slice(_), _) => (O::Plain, first),
        // If the search misses, `fallback` builds the list. Only copies may come between a key and
        // its use, since the plain loop never takes over after one.
        (O::List, _) if first.to == plans[at].first => {
            let key = Operand::Slot(first.to);
            let user = plans[at + 1..].iter().find(|it| {
                (it.op.is_some() && it.opcode != O::LoadShared) || it.operands.contains(&key)
            })?;
            let is_search = matches!(user.opcode, O::Index | O::Get | O::SetIndex | O::JumpIfIn(_));
            let is_only_key = user.instruction.a == first.to
                && user.operands.iter().filter(|&&it| it == key).count() == 1;
            (is_search && is_only_key && user.first <= first.to).then_some((O::Key, first))?
        }
        (O::StartCount(_), _) if !starts_loop => (O::Plain, first),
        (O::Loop, _) => {
            let (before, [head, ..]) = plans.split_at(first.target as usize) else { return None };
            let both = Instruction {
                place: head.instruction.target,
                target: first.target,
                ..head.instruction.clone()
            };
            match head.opcode {
                O::Next => (
                    O::LoopNext(matches!(before, [.., Plan { opcode: O::StartCount(_), .. }, _])),
                    both,
                ),
                O::JumpIfHolds(operator, form) => (O::LoopUnless(operator, form), both),
                _ => return None,
            }
        }
        // Items go straight to the variables that take them off the stack.
        (O::Unpack, _) => {
            let (mut slots, takers) = (first.n.to_le_bytes(), &plans[at + 1..]);
            first.target = at as u32 + 1;
            for (slot, taker) in slots[..first.b.into()].iter_mut().rev().zip(takers) {
                if (taker.opcode, taker.instruction.a) != (O::Take, *slot)
                    || taker.to >= plans[at].first
                {
                    break;
                }
                (*slot, first.target) = (taker.to, first.target + 1);
            }
            (opcode, Instruction { n: i64::from_le_bytes(slots), ..first })
        }
        (O::Get, O::Calculate(Binary::Add, form @ (Form::Slots | Form::SlotInt))) => {
            let (held, sum, store) =
                (held?, spent_by_next(plans, at + 1)?, &plans[at + 2].instruction);
            let adds_to_it = second.a == held && (form == Form::SlotInt || second.b != held);
            let is_same_entry = (store.place, store.a) == (first.place, first.a)
                && ![held, sum].iter().any(|&it| it == first.a || u32::from(it) == first.place);
            let stores_sum = plans[at + 2].opcode == O::SetIndex && store.b == sum;
            (adds_to_it && is_same_entry && stores_sum).then_some((O::AddToEntry(form), first))?
        }
        (O::Calculate(Binary::Divide, form @ (Form::Slots | Form::SlotInt)), O::Round(mode))
            if held? == second.a =>
        {
            (O::DivideAndRound(form, mode), first)
        }
        (O::Index, O::Index) if second.place == u32::from(held?) && second.a != held? => {
            (O::IndexTwice, Instruction { b: second.a, ..first })
        }
        _ => return None,
    })
}
