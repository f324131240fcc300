//! What the fast loop does when an instruction misses: it runs the plan's plain instruction.
//!
//! Leaving for the VM makes frames of all the calls in progress, which is slow. So whatever needs no
//! VM is done in place, and the chain goes on.

use std::rc::Rc;

use super::cursor::{Cursor, Outcome};
use crate::base::Binary;
use crate::bytecode::slots::{Opcode, Operand, Plan};
use crate::bytecode::{Literal, Op, Variable};
use crate::value::fast_code::Reason;
use crate::value::moves::transfer;
use crate::value::{Args, Map, Prototype, Result, Value, operators};
use crate::vm::append::{Unfinished, is_long};
use crate::vm::plain::compute;
use crate::vm::{Flow, Vm};

/// Fractions, big numbers and records come this way at every use, so they read their operands where they lie.
pub(super) fn apply_in_place(cursor: Cursor<'_, '_>) -> Outcome {
    let function = &*cursor.machine.closure.prototype;
    let context = cursor.context();
    let plan = &function.translation.expect().plans[cursor.position()];
    let mut spare_a = Value::Nil;
    let mut spare_b = Value::Nil;
    let read = |operand, spare| read(operand, function, cursor.stack, cursor.machine.below, spare);
    let result = match (plan.op?, &plan.operands[..]) {
        (op, &[a, b]) if let Some(operator) = op.operator() => {
            match (operator, read(a, &mut spare_a)) {
                (Binary::Add, Value::String(_) | Value::List(_)) => return grow(cursor),
                (Binary::Add, a @ Value::Object(_)) if a.downcast::<Unfinished>().is_some() => {
                    return None;
                }
                (_, a) => operators::binary(operator, a, read(b, &mut spare_b), context),
            }
        }
        (Op::Index, &[a, b]) => read(a, &mut spare_a).index(read(b, &mut spare_b), context),

        (Op::Join(_), pieces) => Value::written(|text| {
            pieces.iter().try_for_each(|&piece| {
                self::read(piece, function, cursor.stack, cursor.machine.below, &mut spare_a)
                    .write(text, context)
            })
        }),
        (Op::Map(_), operands) => make_map(&cursor, operands),
        _ => return apply_to_copies(cursor),
    };
    match (result, plan.jump_if.zip(plan.target)) {
        (Ok(Value::Bool(truth)), Some((when, target))) if truth == when => cursor.resume_at(target),
        (Ok(_), Some(_)) => cursor.pause(Reason::Resume),
        (result, _) => cursor.finish_in(plan.to, result),
    }
}

/// For a plan that has up to three operands.
#[inline(never)]
fn apply_to_copies(cursor: Cursor<'_, '_>) -> Outcome {
    if let Opcode::Call(_)
    | Opcode::CallNamed(_)
    | Opcode::Recurse(_)
    | Opcode::CallBuiltin
    | Opcode::StartRows = cursor.this.opcode
    {
        return None;
    }
    let (function, context) = (&*cursor.machine.closure.prototype, cursor.context());
    let (chunk, builtins) = (&function.chunk, cursor.machine.surroundings.builtins);
    let (plan, mut values) =
        (&function.translation.expect().plans[cursor.position()], <[Value; 3]>::default());
    for (value, &operand) in values.get_mut(..plan.operands.len())?.iter_mut().zip(&plan.operands) {
        transfer(
            value,
            read(operand, function, cursor.stack, cursor.machine.below, &mut Value::Nil),
        );
    }
    let result = match (plan.op?, &values[..plan.operands.len()]) {
        (op, inputs) if op.only_computes() => compute(op, inputs, chunk, context),
        // Any other instruction for a call is a builtin's own.
        (Op::Call(site), inputs) if !matches!(cursor.this.opcode, Opcode::Plain | Opcode::Push) => {
            builtins[chunk.calls[site as usize].callee?.1 as usize]?.run(Args::new(
                inputs,
                &[],
                context,
            ))
        }
        (Op::Load(Variable::Global(global)), _) if matches!(cursor.place(), Some(Value::Unset)) => {
            builtins[global as usize]?.value(context)?
        }
        (Op::SetIndex, [value, container, key]) | (Op::UpdateIndex, [container, key, value]) => {
            container.set_index(key, value.clone(), context).map(|()| Value::Nil)
        }
        (Op::Iterate, [sequence]) => sequence.start_loop(context).map(|[first, rest @ ..]| {
            cursor.stack[usize::from(plan.to) + 1..]
                .iter_mut()
                .zip(rest)
                .for_each(|(slot, it)| slot.set(it));
            first
        }),
        _ => return None,
    };
    cursor.finish_in(plan.to, result)
}

/// A sum of strings or lists. One that is long must grow in place, and if it is not plain here that it
/// can, the VM looks further; see `append`.
#[inline(never)]
fn grow(mut cursor: Cursor<'_, '_>) -> Outcome {
    let (function, context) = (&*cursor.machine.closure.prototype, cursor.context());
    let plans = &function.translation.expect().plans[cursor.position()..];
    let plan = &plans[0];
    let more =
        read(plan.operands[1], function, cursor.stack, cursor.machine.below, &mut Value::Nil)
            .clone();
    // Spent operands lie above the stack's top, and one of them may be this value.
    for slot in plan.first..plan.first.saturating_add(6) {
        if !plan.operands.contains(&Operand::Slot(slot)) {
            cursor.slot_mut(slot).release();
        }
    }
    if let Operand::Slot(slot) = plan.operands[0]
        && [plan.to, plan.first].contains(&slot)
        && cursor.slot(slot).holders() == 1
    {
        let outcome = operators::update(Binary::Add, cursor.slot_mut(slot), &more, context);
        let sum = outcome.map(|()| std::mem::take(cursor.slot_mut(slot)));
        return cursor.finish_in(plan.to, sum);
    }
    let read = |operand, spare| read(operand, function, cursor.stack, cursor.machine.below, spare);
    let [spare_a, spare_b, spare_c] = &mut <[Value; 3]>::default();
    let left = read(plan.operands[0], spare_a);
    // In `m[k] = m[k] + [x]`, the list's only other holder is the entry that takes the sum.
    if let (Value::List(list), Value::List(_), 2) = (left, &more, left.holders())
        && plan.operands[0] == Operand::Slot(plan.first)
        && plan.to == plan.first
        && let (Some(Op::SetIndex), &[sum, container, key])
        | (Some(Op::UpdateIndex), &[container, key, sum]) = (plans[1].op, &plans[1].operands[..])
        && sum == Operand::Slot(plan.to)
        && let Value::Map(map) = read(container, spare_b)
        && let Ok(Some(true)) = map.try_borrow_mut().map(|mut map| {
            let position = map.position_of_simple(read(key, spare_c))??;
            Some(map.value_at(position).is(left))
        })
    {
        let sum = more.to_vec(context).and_then(|it| list.extend(it)).map(|()| left.clone());
        return cursor.finish_in(plan.to, sum);
    }
    let sum = (!is_long(left)).then(|| operators::binary(Binary::Add, left, &more, context))?;
    cursor.finish_in(plan.to, sum)
}

fn make_map(cursor: &Cursor<'_, '_>, operands: &[Operand]) -> Result<Value> {
    let function = &*cursor.machine.closure.prototype;
    let globals = &*cursor.machine.below;
    let mut spare_key = Value::Nil;
    let mut spare_value = Value::Nil;
    let mut map = Map::with_capacity(operands.len() / 2);
    for &[key, value] in operands.as_chunks().0 {
        let key = read(key, function, cursor.stack, globals, &mut spare_key);
        let value = read(value, function, cursor.stack, globals, &mut spare_value);
        transfer(map.entry(key, cursor.context())?, value);
    }
    Ok(map.into())
}

#[inline(always)]
fn read<'v>(
    operand: Operand,
    function: &'v Prototype,
    window: &'v [Value],
    globals: &'v [Value],
    spare: &'v mut Value,
) -> &'v Value {
    match operand {
        Operand::Slot(slot) => &window[usize::from(slot)],
        Operand::Global(global) => &globals[global as usize],
        Operand::Literal(Literal::Constant(index)) => &function.constants[index as usize],
        Operand::Literal(literal) => {
            spare.set(function.literal(literal));
            spare
        }
    }
}

impl Vm {
    /// Runs the plan before the frame's `ip` on the plain loop's stack.
    #[inline(never)]
    pub(super) fn run_plan(&mut self) -> Result<()> {
        let function = Rc::clone(&self.frame.prototype);
        let code = function.translation.expect();
        let plan = &code.plans[self.frame.ip as usize - 1];
        let window = self.frame.base as usize - code.windowed.len();
        let to = window + usize::from(plan.to);
        let op = plan.op.expect("a copy never misses");
        self.push_operands(&function, plan, window);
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

    /// Makes the stack what it would be on the plain loop.
    fn push_operands(&mut self, function: &Prototype, plan: &Plan, window: usize) {
        let under = plan.updated.as_ref().map_or(&[][..], |operands| operands);
        let first = plan.first - under.len() as u8;
        self.top = window + usize::from(first);
        for (own, &operand) in (first..=u8::MAX).zip(under.iter().chain(&plan.operands)) {
            if operand == Operand::Slot(own) {
                self.top += 1;
            } else {
                let window = &self.stack[window..];
                let globals = &self.stack;
                self.push(read(operand, function, window, globals, &mut Value::Nil).clone());
            }
        }
    }
}
