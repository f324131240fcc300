//! What the fast loop does when an instruction misses: it runs the plan's plain instruction.

use std::rc::Rc;

use super::cursor::{Cursor, Outcome};
use crate::base::Binary;
use crate::bytecode::slots::{Operand, Plan};
use crate::bytecode::{Literal, Op};
use crate::value::fast_code::Reason;
use crate::value::moves::transfer;
use crate::value::{Map, Prototype, Result, Value, operators};
use crate::vm::{Flow, Vm};

/// Fractions, big numbers and records come this way at every use. So their operations run without
/// the VM, and read the operands where they lie.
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
                // These may grow in place.
                (Binary::Add, Value::String(_) | Value::List(_) | Value::Object(_)) => return None,
                (_, a) => operators::binary(operator, a, read(b, &mut spare_b), context),
            }
        }
        (Op::Index, &[a, b]) => read(a, &mut spare_a).index(read(b, &mut spare_b), context),
        (Op::Unary(operator), &[a]) => operators::unary(operator, read(a, &mut spare_a), context),
        (Op::Join(_), pieces) => Value::written(|text| {
            pieces.iter().try_for_each(|&piece| {
                self::read(piece, function, cursor.stack, cursor.machine.below, &mut spare_a)
                    .write(text, context)
            })
        }),
        (Op::Map(_), operands) => make_map(&cursor, operands),
        _ => return None,
    };
    match (result, plan.jump_if.zip(plan.target)) {
        (Ok(Value::Bool(truth)), Some((when, target))) if truth == when => cursor.resume_at(target),
        (Ok(_), Some(_)) => cursor.pause(Reason::Resume),
        (result, _) => cursor.finish_in(plan.to, result),
    }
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
