//! Makes `s += t`, `m[k] = m[k] + [x]` and their like take linear time in a loop.
//!
//! `+` grows its left operand in place if nothing else holds it. So a sum of something long looks
//! ahead in the code for the place that it is about to overwrite, and has that place let go first.

use std::mem;

use super::Vm;
use crate::base::Binary;
use crate::bytecode::{Op, Variable};
use crate::number::Context;
use crate::value::fast_code::SPAN;
use crate::value::{Body, Object, Prototype, Result, Value, operators};

/// The `s + a` of `s = s + a + b`. It cannot grow `s` yet, since `b` may read `s` or fail. Only the
/// next `ADD` sees this.
pub(super) struct Unfinished {
    head: Value,
    tail: Value,
}

impl Object for Unfinished {
    fn type_name(&self) -> &'static str {
        self.head.type_name()
    }

    fn write(&self, out: &mut String, context: &Context) -> Result<()> {
        out.extend([&self.head.preview(1000, context), " + ", &self.tail.preview(1000, context)]);
        Ok(())
    }
}

/// What takes a sum off the stack.
enum Fate {
    Variable(Variable),
    /// A container and a key.
    Item(Value, Value),
    /// Another `ADD`, as its left operand.
    AddedTo,
    Unknown,
}

/// Copying anything shorter is quicker than looking ahead.
pub(super) fn is_long(value: &Value) -> bool {
    match value {
        Value::String(text) => text.len() >= 256,
        Value::List(list) => list.len() >= 16,
        _ => false,
    }
}

fn are_joinable(a: &Value, b: &Value) -> bool {
    matches!((a, b), (Value::String(_), Value::String(_)) | (Value::List(_), Value::List(_)))
}

impl Vm {
    /// The `ADD` at an offset, whose left operand is no small number.
    pub(super) fn append(&mut self, function: &Prototype, offset: usize) -> Result<()> {
        let (mut right, left) = (self.pop(), self.top - 1);
        let add = |a: &Value, b: &Value| operators::binary(Binary::Add, a, b, &self.context);
        if let Some(Unfinished { head, tail }) = self.stack[left].downcast() {
            (self.stack[left], right) = match are_joinable(tail, &right) {
                true => (head.clone(), add(tail, &right)?),
                false => (add(head, tail)?, right),
            };
        }
        let is_worthwhile = is_long(&self.stack[left]) && are_joinable(&self.stack[left], &right);
        let holder = match if is_worthwhile { self.fate(function, offset) } else { Fate::Unknown } {
            Fate::AddedTo => {
                let head = mem::take(&mut self.stack[left]);
                self.stack[left] = Value::object(Unfinished { head, tail: right });
                return Ok(());
            }
            fate => Some(fate).filter(|fate| self.holds_top(fate)),
        };
        if let Some(holder) = &holder {
            self.put_in(holder, Value::Nil)?;
            // The fast loop leaves spent operands above the top, and one of them may be this value.
            if self.stack[left].holders() > 1 {
                self.stack[self.top..].iter_mut().take(SPAN).for_each(Value::release);
            }
        }
        let outcome = operators::update(Binary::Add, &mut self.stack[left], &right, &self.context);
        // After a failure this is the old value, and otherwise the one that is stored next.
        if let Some(holder) = &holder {
            self.put_in(holder, self.stack[left].clone())?;
        }
        outcome
    }

    /// What will become of the value on top of the stack, which the instruction at an offset makes.
    fn fate(&mut self, function: &Prototype, offset: usize) -> Fate {
        let (code, Some(taker)) = (&function.chunk.code, function.taker_of(offset)) else {
            return Fate::Unknown;
        };
        let between = &code[offset + 1..taker.offset];
        let is_harmless = between.iter().all(|&op| self.is_harmless(function, op));
        match (code[taker.offset], taker.values_above) {
            (Op::Binary(Binary::Add), 1)
                if is_harmless || self.stack[self.top - 1].text().is_ok() =>
            {
                Fate::AddedTo
            }
            (Op::SetIndex, 2) if is_harmless => self.rehearse(function, between),
            _ if taker.is_delayed => Fate::Unknown,
            (Op::Store(variable), 0) => Fate::Variable(variable),
            (Op::UpdateIndex, 0) => {
                Fate::Item(self.stack[self.top - 3].clone(), self.stack[self.top - 2].clone())
            }
            // A call's own variables end with it.
            (Op::Return, 0) => {
                let locals = &self.stack[self.frame.base as usize..self.frame.operands()];
                let slot = locals.iter().position(|local| local.is(&self.stack[self.top - 1]));
                slot.map_or(Fate::Unknown, |slot| Fate::Variable(Variable::Local(slot as u32)))
            }
            _ => Fate::Unknown,
        }
    }

    /// Whether an instruction does nothing but work out a value.
    fn is_harmless(&self, function: &Prototype, op: Op) -> bool {
        use Op::*;
        let Call(site) = op else {
            return op.only_computes() || matches!(op, Binary(_) | Push(_) | Load(_));
        };
        function.chunk.calls[site as usize].callee.is_some_and(|(variable, global)| {
            !self.peek(variable).is_function()
                && self.builtins[global as usize]
                    .is_some_and(|it| it.only_returns && matches!(it.body, Body::Plain(_)))
        })
    }

    /// Runs the harmless code that pushes a container and a key, and takes them off again.
    fn rehearse(&mut self, function: &Prototype, code: &[Op]) -> Fate {
        let top = self.top;
        let fate = match code.iter().try_for_each(|&op| self.perform_alone(function, op)) {
            Ok(()) => Fate::Item(self.stack[top].clone(), self.stack[top + 1].clone()),
            Err(_) => Fate::Unknown,
        };
        self.pop_to(top);
        fate
    }

    fn holds_top(&self, fate: &Fate) -> bool {
        let held = match fate {
            Fate::Variable(variable) => Some(self.peek(*variable)),
            Fate::Item(Value::Map(map), key) => {
                map.borrow().get(key, &self.context).ok().flatten().cloned()
            }
            Fate::Item(list @ Value::List(_), key @ Value::Int(_)) => {
                list.index(key, &self.context).ok()
            }
            _ => None,
        };
        held.is_some_and(|it| it.is(&self.stack[self.top - 1]))
    }

    fn put_in(&mut self, place: &Fate, value: Value) -> Result<()> {
        match place {
            Fate::Variable(variable) => _ = self.replace(*variable, value),
            Fate::Item(container, key) => container.set_index(key, value, &self.context)?,
            Fate::AddedTo | Fate::Unknown => {}
        }
        Ok(())
    }
}
