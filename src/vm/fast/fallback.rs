//! What the fast loop does when an instruction misses: it runs the step's plain instruction.

use std::rc::Rc;

use crate::bytecode::{Literal, Op};
use crate::error::Result;
use crate::operator::Binary;
use crate::optimizer::{Operand, Step};
use crate::value::{Function, Value, operators};
use crate::vm::{Exit, Flow, Vm};

impl Vm {
    /// Runs the step before the frame's `ip`.
    #[inline(never)]
    pub(super) fn run_step(&mut self) -> Result<()> {
        let function = Rc::clone(&self.frame.function);
        let Some(Some(code)) = function.fast.get() else {
            unreachable!("a fast frame has fast code")
        };
        let step = &code.steps[self.frame.ip as usize - 1];
        let window = self.frame.base as usize - code.windowed.len();
        let (first, to) = (window + usize::from(step.first), window + usize::from(step.to));
        let op = step.op.expect("a copy never misses");
        let result = match self.apply_where_they_lie(&function, op, step, window)? {
            Some(result) => result,
            None => {
                self.push_operands(&function, step, window);
                match self.execute(&function, op, step.offset as usize)? {
                    Flow::Next if to == first && step.jump_if.is_none() => return Ok(()),
                    Flow::Next => self.pop(),
                    Flow::Jump(_) => {
                        self.frame.ip = step.target.unwrap_or(self.frame.ip);
                        return Ok(());
                    }
                    Flow::Switch => {
                        if op != Op::Return {
                            self.frame.result = to as u32;
                            self.allow_exit(Exit::Direct);
                        }
                        return Ok(());
                    }
                }
            }
        };
        match (step.jump_if, step.target) {
            (Some(when), Some(target)) if result.truth()? == when => self.frame.ip = target,
            (Some(_), _) => {}
            _ => self.stack[to].set(result),
        }
        Ok(())
    }

    #[inline(always)]
    fn operand<'a>(
        &'a self,
        function: &'a Function,
        operand: Operand,
        window: usize,
        spare: &'a mut Value,
    ) -> &'a Value {
        match operand {
            Operand::Slot(slot) => &self.stack[window + usize::from(slot)],
            Operand::Global(global) => &self.stack[global as usize],
            Operand::Literal(Literal::Constant(index)) => &function.constants[index as usize],
            Operand::Literal(literal) => {
                spare.set(function.literal(literal));
                spare
            }
        }
    }

    /// Fractions, big numbers and maps come this way at every use, so their operands are not copied.
    #[inline(always)]
    fn apply_where_they_lie(
        &self,
        function: &Function,
        op: Op,
        step: &Step,
        window: usize,
    ) -> Result<Option<Value>> {
        let &[a, b] = &step.operands[..] else { return Ok(None) };
        let (mut spare_a, mut spare_b) = (Value::Nil, Value::Nil);
        let (a, b) = (
            self.operand(function, a, window, &mut spare_a),
            self.operand(function, b, window, &mut spare_b),
        );
        match (op, a) {
            // These may grow in place.
            (Op::Binary(Binary::Add), Value::String(_) | Value::List(_)) => Ok(None),
            (Op::Binary(operator), _) => operators::binary(operator, a, b, &self.context).map(Some),
            (Op::Index, _) => a.index(b, &self.context).map(Some),
            _ => Ok(None),
        }
    }

    /// Makes the stack what it would be on the plain loop.
    fn push_operands(&mut self, function: &Function, step: &Step, window: usize) {
        self.top = window + usize::from(step.first);
        for (own, &operand) in (step.first..).zip(&step.operands) {
            if operand == Operand::Slot(own) {
                self.top += 1;
            } else {
                self.push(self.operand(function, operand, window, &mut Value::Nil).clone());
            }
        }
    }
}
