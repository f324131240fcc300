//! What the fast loop does when an instruction misses: it runs the plan's plain instruction.
//!
//! Leaving for the VM makes frames of all the calls in progress, which is slow. So whatever needs no
//! VM is done in place, and the chain goes on.

use std::mem;
use std::rc::Rc;

use super::cursor::{Cursor, Outcome};
use crate::base::Binary;
use crate::bytecode::slots::Opcode;
use crate::bytecode::{Op, Variable};
use crate::value::fast_code::{FastCode, Operand, Plan, Reason};
use crate::value::{Args, Result, Value, operators};
use crate::vm::append::{Unfinished, is_long};
use crate::vm::plain::compute;
use crate::vm::{Flow, Frame, Vm};

#[inline(always)]
pub(super) fn read<'v>(cursor: &'v Cursor<'_, '_>, operand: Operand) -> &'v Value {
    match operand {
        Operand::Slot(slot) => cursor.slot(slot),
        Operand::Global(global) => &cursor.machine.below[global as usize],
        Operand::Constant(index) => &cursor.machine.code.constants[index as usize],
    }
}

/// Fractions, big numbers and strings come this way at every use, so they read their operands where they lie.
pub(super) fn apply_in_place(mut cursor: Cursor<'_, '_>) -> Outcome {
    // A key that `Opcode::Key` left unbuilt is needed after all. Only a search is ever given one.
    if let Value::Point(point) = *cursor.a() {
        *cursor.slot_mut(cursor.this.a) = point.to_list();
    }
    let (plan, context) = (cursor.plan(), cursor.context());
    let read = |operand| read(&cursor, operand);
    let result = match (plan.op?, &plan.operands[..]) {
        (Op::Binary(operator), &[a, b]) => match (operator, read(a)) {
            (Binary::Add, a @ (Value::String(_) | Value::List(_)))
                if a.holders() == 1 || is_long(a) =>
            {
                return grow(cursor);
            }
            (Binary::Add, a @ Value::Object(_)) if a.downcast::<Unfinished>().is_some() => {
                return None;
            }
            (_, a) => operators::binary(operator, a, read(b), context),
        },
        (Op::Index, &[a, b]) => read(a).index(read(b), context),
        (Op::SetIndex, &[value, container, key]) | (Op::UpdateIndex, &[container, key, value]) => {
            read(container).set_index(read(key), read(value).share(), context).map(|()| Value::Nil)
        }
        (Op::Join(_), pieces) => {
            Value::written(|text| pieces.iter().try_for_each(|&it| read(it).write(text, context)))
        }
        // The VM makes any other call that comes here.
        (Op::Call(_), _)
            if matches!(plan.opcode, Opcode::Call | Opcode::CallOrRecurse | Opcode::Inline)
                && !matches!(cursor.place(), Some(Value::Memo(_))) =>
        {
            return None;
        }
        _ => return apply_to_copies(cursor),
    };
    match (result, plan.jump_if.zip(plan.target)) {
        (Ok(truth), Some((when, target))) if truth.truth().ok() == Some(when) => {
            cursor.resume_at(target)
        }
        (Ok(_), Some(_)) => cursor.pause(Reason::Resume),
        (result, _) => cursor.finish(result),
    }
}

/// For a plan that has up to three operands.
#[inline(never)]
fn apply_to_copies(cursor: Cursor<'_, '_>) -> Outcome {
    use Opcode::*;
    let (plan, context, builtins) =
        (cursor.plan(), cursor.context(), cursor.machine.surroundings.builtins);
    let chunk = &cursor.machine.code.origin(plan, &cursor.machine.closure.prototype).chunk;
    let mut values = mem::ManuallyDrop::new(<[Value; 3]>::default());
    let inputs = values.get_mut(..plan.operands.len())?;
    inputs
        .iter_mut()
        .zip(&plan.operands)
        .for_each(|(it, &operand)| it.set(read(&cursor, operand).share()));
    let result = match (plan.op?, plan.opcode) {
        (op, _) if op.only_computes() => Some(compute(op, inputs, chunk, context)),
        (_, Call | CallOrRecurse)
            if let Some(Value::Memo(memo)) = cursor.place()
                && !cursor.this.has_names
                && cursor.this.n < 0
                && usize::from(cursor.this.b) == inputs.len() =>
        {
            memo.known(inputs, context).transpose()
        }
        (_, Plain | Push | Call | CallOrRecurse | Inline) if let Op::Call(_) = plan.op? => None,
        (Op::Call(site), _) => chunk.calls[site as usize].callee.and_then(|(_, global)| {
            Some(builtins[global as usize]?.run(Args::new(inputs, &[], context)))
        }),
        (Op::Load(Variable::Global(global)), _) => {
            builtins[global as usize].and_then(|it| it.value(context))
        }
        (Op::Iterate, _) => Some(inputs[0].start_loop(context).map(|[first, rest @ ..]| {
            let above = cursor.stack[usize::from(plan.to) + 1..].iter_mut();
            above.zip(rest).for_each(|(slot, it)| slot.set(it));
            first
        })),
        _ => None,
    };
    inputs.iter_mut().for_each(Value::release);
    cursor.finish(result?)
}

/// A sum of strings or lists. One that is long must grow in place, and if it is not plain here that it
/// can, the VM looks further; see `append`.
#[inline(never)]
fn grow(mut cursor: Cursor<'_, '_>) -> Outcome {
    let (plan, context) = (cursor.plan(), cursor.context());
    let (sum, more) = (Operand::Slot(plan.to), read(&cursor, plan.operands[1]).share());
    // Spent operands lie above the stack's top, and one of them may be this value.
    for slot in plan.first..plan.first.saturating_add(4) {
        if !plan.operands.contains(&Operand::Slot(slot)) {
            cursor.slot_mut(slot).release();
        }
    }
    let (left, next) =
        (read(&cursor, plan.operands[0]), &cursor.machine.code.plans[cursor.position() + 1]);
    let result = match (plan.operands[0], left, &more, next.op, &next.operands[..]) {
        (Operand::Slot(slot), ..)
            if [plan.to, plan.first].contains(&slot) && left.holders() == 1 =>
        {
            let outcome = operators::update(Binary::Add, cursor.slot_mut(slot), &more, context);
            Some(outcome.map(|()| mem::take(cursor.slot_mut(slot))))
        }
        // In `m[k] = m[k] + [x]`, the list's only other holder is the entry that takes the sum.
        (own, Value::List(list), Value::List(_), Some(Op::SetIndex), &[stored, map, key])
        | (own, Value::List(list), Value::List(_), Some(Op::UpdateIndex), &[map, key, stored])
            if [own, stored, Operand::Slot(plan.first)] == [sum; 3]
                && left.holders() == 2
                && let Value::Map(map) = read(&cursor, map)
                && map.borrow_mut().latest(read(&cursor, key)).is_some_and(|it| it.is(left)) =>
        {
            Some(list.extend_from(&more, context).map(|()| left.share()))
        }
        _ => (!is_long(left)).then(|| operators::binary(Binary::Add, left, &more, context)),
    };
    more.discard();
    cursor.finish(result?)
}

impl Vm {
    /// Runs the plan before the frame's `ip` on the plain loop's stack. If it `has_failed`, this only
    /// makes the frames that the error must pass through.
    #[inline(never)]
    pub(super) fn run_plan(&mut self, has_failed: bool) -> Result<()> {
        let function = Rc::clone(&self.frame.prototype);
        let code = function.translation.get().expect("a fast frame has fast code");
        let plan = &code.plans[self.frame.ip as usize - 1];
        let window = self.frame.base as usize - code.windowed.len();
        self.make_inlined_frames(code, plan, window);
        if has_failed {
            self.frame.ip += u32::from(!self.frame.is_fast);
            return Ok(());
        }
        self.push_operands(code, plan, window);
        if !self.frame.is_fast {
            return Ok(());
        }
        if plan.callee.is_some() {
            self.frame.ip = plan.instruction.target;
        }
        let (to, op) = (window + usize::from(plan.to), plan.op.expect("a copy never misses"));
        match self.execute(&function, op, plan.offset as usize)? {
            Flow::Next if plan.to == plan.first => {}
            Flow::Next => {
                let result = self.pop();
                self.stack[to].set(result);
            }
            Flow::Jump(_) => self.frame.ip = plan.target.unwrap_or(self.frame.ip),
            Flow::Switch if op == Op::Return => {}
            Flow::Switch => self.frame.result = to as u32,
        }
        Ok(())
    }

    /// Gives a frame to each inlined call that a plan is part of. The plain loop then finishes those.
    fn make_inlined_frames(&mut self, code: &FastCode, plan: &Plan, window: usize) {
        let Some(call @ Plan { callee: Some(callee), .. }) = code.call_round(plan) else { return };
        self.make_inlined_frames(code, call, window);
        let (after, result) = match self.frame.is_fast {
            true => (call.instruction.target, call.to),
            false => (call.offset + 1, call.first),
        };
        self.frame.ip = after;
        let [base, result] = [call.first, result].map(|slot| window as u32 + u32::from(slot));
        let (prototype, ip) = (Rc::clone(callee), plan.offset);
        let frame = Frame { prototype, ip, base, result, statements: 0, is_fast: false };
        self.callers.push(mem::replace(&mut self.frame, frame));
    }

    /// Makes the stack what it would be on the plain loop.
    fn push_operands(&mut self, code: &FastCode, plan: &Plan, window: usize) {
        // Only a sum, which looks for the place that it grows, reads what lies under its operands.
        let is_whole = plan.within.is_some() || plan.op == Some(Op::Binary(Binary::Add));
        let under = if is_whole { &plan.under[..] } else { &[] };
        self.top = window + usize::from(plan.first) - under.len();
        for &operand in under.iter().chain(&plan.operands) {
            let value = match operand {
                Operand::Slot(slot) if window + usize::from(slot) == self.top => {
                    self.top += 1;
                    continue;
                }
                Operand::Slot(slot) => &self.stack[window + usize::from(slot)],
                Operand::Global(global) => &self.stack[global as usize],
                Operand::Constant(index) => &code.constants[index as usize],
            };
            self.push(value.share());
        }
    }
}
