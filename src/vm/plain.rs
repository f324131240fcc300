//! The stack machine. An instruction takes its inputs from the top of the stack, and leaves its
//! result there.

use std::rc::Rc;

use super::{Echo, Flow, Vm, is_behind};
use crate::base::Binary;
use crate::bytecode::{Chunk, Globals, Op, Variable};
use crate::number::{Constant, Context};
use crate::value::{Map, Prototype, Quantity, Range, Result, Value, operators, print};

impl Vm {
    /// Runs the current frame until it calls or returns.
    pub(super) fn run_plain(&mut self) -> Result<()> {
        let function = Rc::clone(&self.frame.prototype);
        loop {
            let offset = self.frame.ip as usize;
            if function.chunk.statements.get(self.frame.statements as usize) == Some(&self.frame.ip)
            {
                self.frame.statements += 1;
                self.context.checks.renew();
            }
            self.frame.ip += 1;
            if self.observer.is_some() {
                self.observe(|observer, vm| observer.before(vm))?;
            }
            match self.execute(&function, function.chunk.code[offset], offset)? {
                Flow::Next => {}
                Flow::Jump(target) => self.frame.ip = target,
                Flow::Switch => return Ok(()),
            }
        }
    }

    /// Runs one instruction, and whatever that leaves to be done.
    #[inline(always)]
    pub(super) fn execute(&mut self, function: &Prototype, op: Op, offset: usize) -> Result<Flow> {
        #[cfg(test)]
        super::tests::PLAIN_INSTRUCTIONS.with(|count| count.update(|it| it + 1));
        let flow = match op {
            // An observer must see each value as it is until it is replaced.
            Op::Binary(Binary::Add)
                if self.stack[self.top - 2].owns_heap()
                    && self.observer.as_ref().is_none_or(|it| !it.reads_values()) =>
            {
                self.append(function, offset).map(|()| Flow::Next)
            }
            _ => self.perform(function, op),
        };
        match flow {
            // The frame has changed, so an error could not be given this place.
            Ok(Flow::Switch) => flow,
            _ if is_behind(&self.context) => self.catch_up(&function.chunk, offset).and(flow),
            _ => flow,
        }
    }

    /// Runs an instruction that neither jumps nor starts a call.
    #[cold]
    pub(super) fn perform_alone(&mut self, function: &Prototype, op: Op) -> Result<()> {
        self.perform(function, op).map(drop)
    }

    fn perform(&mut self, function: &Prototype, op: Op) -> Result<Flow> {
        match op {
            Op::Push(literal) => self.push(function.literal(literal)),

            Op::Load(variable) => self.push(self.read(variable)?),
            Op::Store(variable) => {
                let value = self.pop();
                self.has_changed |= !matches!(variable, Variable::Local(_));
                self.replace(variable, value).discard();
            }
            Op::Given(parameter) => {
                self.push((!matches!(self.peek(parameter), Value::Unset)).into())
            }
            Op::Pop(count) => self.pop_to(self.top - count as usize),
            Op::Pick(distance) => self.push(self.stack[self.top - 1 - distance as usize].clone()),
            Op::Swap => self.stack.swap(self.top - 1, self.top - 2),
            Op::Print => self.print(function)?,

            Op::Binary(operator) => {
                let right = self.pop();
                operators::update(operator, &mut self.stack[self.top - 1], &right, &self.context)?;
                right.discard();
            }
            Op::IsProduct(site) => {
                self.push(self.is_product(&function.chunk.glued[site as usize])?.into())
            }
            Op::DefineUnit(unit) => {
                Quantity::define(&function.chunk.units[unit as usize], &self.pop(), &self.context)?;
                self.has_changed = true;
            }

            Op::Jump(target) => return Ok(Flow::Jump(target)),
            Op::JumpIfFalse(target) => {
                return Ok(if self.pop().truth()? { Flow::Next } else { Flow::Jump(target) });
            }
            Op::JumpIfTrue(target) => {
                return Ok(if self.pop().truth()? { Flow::Jump(target) } else { Flow::Next });
            }
            Op::Loop(target) => {
                self.context.budget.step()?;
                return Ok(Flow::Jump(target));
            }
            Op::Iterate => {
                self.pop().start_loop(&self.context)?.into_iter().for_each(|part| self.push(part))
            }
            Op::Next(target) => {
                match Value::next_in_loop(&mut self.stack[self.top - 3..self.top], &self.context)? {
                    Some(item) => self.push(item),
                    None => return Ok(Flow::Jump(target)),
                }
            }
            // An error finds its handler in the chunk's table.
            Op::Try(_) => {}

            Op::Call(site) => return self.call_site(&function.chunk.calls[site as usize]),
            Op::Return => return self.return_to_caller(),
            Op::Closure(child) => {
                let locals = &self.stack[self.frame.base as usize..];
                self.push(function.close_child(child as usize, locals));
            }
            Op::Import(import) => {
                match self.modules[function.chunk.imports[import as usize].module].take() {
                    Some(module) => {
                        let module = self.refreshed(&module);
                        self.outer_answers.push(self.stack[Globals::ANS as usize].clone());
                        return self.enter(module, &[], self.top, self.top).map(|()| Flow::Switch);
                    }
                    None => self.push(Value::Nil),
                }
            }

            Op::Extend(count) => self.apply(count + 1, |inputs, context| {
                extend(inputs[0].clone(), &inputs[1..], context)
            })?,
            Op::Unpack(count) => self
                .pop()
                .unpack(count as usize, &self.context)?
                .into_iter()
                .for_each(|item| self.push(item)),
            Op::SetIndex => {
                let index = self.pop();
                let container = self.pop();
                let value = self.pop();
                container.set_index(&index, value, &self.context)?;
                self.has_changed = true;
            }
            Op::UpdateIndex => {
                let value = self.pop();
                let index = self.pop();
                let container = self.pop();
                container.set_index(&index, value, &self.context)?;
                self.has_changed = true;
            }
            _ => {
                let (count, _) = op.stack_effect(&function.chunk);
                self.apply(count, |inputs, context| compute(op, inputs, &function.chunk, context))?
            }
        }
        Ok(Flow::Next)
    }

    /// Replaces the top `count` values with what `operation` makes of them.
    #[inline]
    fn apply(
        &mut self,
        count: u32,
        operation: impl FnOnce(&[Value], &Context) -> Result<Value>,
    ) -> Result<()> {
        let first = self.top - count as usize;
        let result = operation(&self.stack[first..self.top], &self.context)?;
        self.pop_to(first);
        self.push(result);
        Ok(())
    }

    fn print(&mut self, function: &Prototype) -> Result<()> {
        self.last_value = self.pop();
        let (value, context) = (&self.last_value, &*self.context);
        if let Value::Nil = value {
            return Ok(());
        }
        // Nothing is shown once Ctrl-C has been pressed.
        context.budget.spend(0)?;
        (self.stack[Globals::ANS as usize], self.has_changed) = (value.clone(), true);
        match self.echo {
            _ if function.chunk.is_import => Ok(()),
            Echo::Silent => Ok(()),
            _ if let Some(format) = &self.platform.display
                && let Some(text) = value.displayed(format, context)? =>
            {
                self.platform.write(&(text + "\n"))
            }
            Echo::Describe(describe) if let Some(text) = describe(value, context)? => {
                self.platform.write(&(text + "\n"))
            }
            _ => print(&mut self.platform, std::slice::from_ref(value), ["", "\n"], context),
        }
    }
}

/// The result of an instruction that [only computes](Op::only_computes).
pub(super) fn compute(op: Op, inputs: &[Value], chunk: &Chunk, context: &Context) -> Result<Value> {
    match op {
        Op::Pi => Ok(Constant::Pi.value(context)?.into()),
        Op::Unary(operator) => operators::unary(operator, &inputs[0], context),
        Op::Unit(unit) => Quantity::attach(&inputs[0], &chunk.units[unit as usize], context),
        Op::Convert(target) => inputs[0].convert(&chunk.targets[target as usize], context),
        Op::List(_) => Ok(inputs.to_vec().into()),
        Op::Map(_) => extend(Map::default().into(), inputs, context),
        Op::Range(inclusive) | Op::RangeBy(inclusive) => {
            Range::value(&inputs[0], &inputs[1], inputs.get(2), inclusive, context)
        }
        Op::Index => inputs[0].index(&inputs[1], context),
        Op::Slice(ends) => inputs[0].slice_between(&inputs[1], ends, context),
        Op::IndexFrom(start) => inputs[0].index_from(&inputs[1], start, context),
        Op::Format(format) => {
            Ok(inputs[0].format(&chunk.formats[format as usize], context)?.into())
        }
        Op::Join(_) => {
            Value::written(|text| inputs.iter().try_for_each(|piece| piece.write(text, context)))
        }
        _ => unreachable!("`perform` has the rest"),
    }
}

/// Adds items to a list, or keys and values to a map.
fn extend(collection: Value, items: &[Value], context: &Context) -> Result<Value> {
    match &collection {
        Value::Map(map) if items.len().is_multiple_of(2) => items
            .chunks(2)
            .try_for_each(|entry| map.borrow_mut().insert(&entry[0], entry[1].clone(), context))?,
        Value::List(list) => items.iter().try_for_each(|item| list.push(item.clone()))?,
        other => return Err(other.is_not("a list, or a map and pairs of keys and values")),
    }
    Ok(collection)
}
