//! What the fast loop does when an instruction misses: it runs the step's plain instruction.

use std::rc::Rc;

use super::turn::{Outcome, Reason, Turn};
use crate::bytecode::{Literal, Op};
use crate::error::Result;
use crate::operator::Binary;
use crate::optimizer::{Operand, Step};
use crate::value::{Function, Map, Value, operators};
use crate::vm::copying::transfer;
use crate::vm::{Flow, Vm};

/// Fractions, big numbers and records come this way at every use. So their operations run within
/// the chain, and read the operands where they lie.
pub(super) fn apply_in_place(turn: Turn<'_, '_>) -> Outcome {
    let function = &*turn.machine.closure.function;
    let context = turn.context();
    let step = &function.translation().steps[turn.position()];
    let mut spare_a = Value::Nil;
    let mut spare_b = Value::Nil;
    let read = |operand, spare| read(operand, function, turn.stack, turn.machine.below, spare);
    let result = match (step.op?, &step.operands[..]) {
        (Op::Binary(operator), &[a, b]) => match (operator, read(a, &mut spare_a)) {
            // These may grow in place.
            (Binary::Add, Value::String(_) | Value::List(_)) => return None,
            (_, a) => operators::binary(operator, a, read(b, &mut spare_b), context),
        },
        (Op::Index, &[a, b]) => read(a, &mut spare_a).index(read(b, &mut spare_b), context),
        (Op::Map(_), operands) => make_map(&turn, operands),
        _ => return None,
    };
    match (result, step.jump_if.zip(step.target)) {
        (Ok(Value::Bool(truth)), Some((when, target))) if truth == when => turn.resume_at(target),
        (Ok(_), Some(_)) => turn.pause(Reason::Resume),
        (result, _) => turn.finish_in(step.to, result),
    }
}

fn make_map(turn: &Turn<'_, '_>, operands: &[Operand]) -> Result<Value> {
    let function = &*turn.machine.closure.function;
    let globals = &*turn.machine.below;
    let mut spare_key = Value::Nil;
    let mut spare_value = Value::Nil;
    let mut map = Map::with_capacity(operands.len() / 2);
    for &[key, value] in operands.as_chunks().0 {
        let key = read(key, function, turn.stack, globals, &mut spare_key);
        let value = read(value, function, turn.stack, globals, &mut spare_value);
        transfer(map.entry(key, turn.context())?, value);
    }
    Ok(map.into())
}

#[inline(always)]
fn read<'v>(
    operand: Operand,
    function: &'v Function,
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
    /// Runs the step before the frame's `ip` on the plain loop's stack.
    #[inline(never)]
    pub(super) fn run_step(&mut self) -> Result<()> {
        let function = Rc::clone(&self.frame.function);
        let code = function.translation();
        let step = &code.steps[self.frame.ip as usize - 1];
        let window = self.frame.base as usize - code.windowed.len();
        let to = window + usize::from(step.to);
        let op = step.op.expect("a copy never misses");
        self.push_operands(&function, step, window);
        match self.execute(&function, op, step.offset as usize)? {
            Flow::Next if step.to == step.first => {}
            Flow::Next => {
                let result = self.pop();
                self.stack[to].set(result);
            }
            Flow::Jump(_) => self.frame.ip = step.target.unwrap_or(self.frame.ip),
            Flow::Switch if op == Op::Return => {}
            Flow::Switch => self.frame.result = to as u32,
        }
        Ok(())
    }

    /// Makes the stack what it would be on the plain loop.
    fn push_operands(&mut self, function: &Function, step: &Step, window: usize) {
        let under = step.updated.as_ref().map_or(&[][..], |operands| operands);
        let first = step.first - under.len() as u8;
        self.top = window + usize::from(first);
        for (own, &operand) in (first..=u8::MAX).zip(under.iter().chain(&step.operands)) {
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
