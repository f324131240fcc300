//! `ADD_TO`, which makes `s += t` and `s = s + a + b` take linear time in a loop.
//!
//! `+` grows its left operand in place if nothing else holds it. Here the variable that is about to
//! be overwritten lets go of it for that moment.

use std::mem;

use super::Vm;
use crate::bytecode::Destination;
use crate::error::Result;
use crate::number::Context;
use crate::operator::Binary;
use crate::value::{Object, Value, operators};

/// Copying a shorter string is quicker than putting it off.
const LONG: usize = 256;

/// The `s + a` of `s = s + a + b`. It cannot grow `s` yet, since `b` may read `s` or fail. Only the
/// next `ADD_TO` sees this.
struct Unfinished {
    head: Value,
    tail: Value,
}

impl Object for Unfinished {
    fn type_name(&self) -> &'static str {
        "string"
    }

    fn write(&self, out: &mut String, context: &Context) -> Result<()> {
        out.extend([&self.head.preview(1000, context), " + ", &self.tail.preview(1000, context)]);
        Ok(())
    }
}

impl Vm {
    pub(super) fn add_to(&mut self, destination: Destination) -> Result<()> {
        let mut right = self.pop();
        let left = self.top - 1;
        if let Some(Unfinished { head, tail }) = self.stack[left].downcast() {
            let head = head.clone();
            if let Value::String(_) = right {
                right = operators::binary(Binary::Add, tail, &right, &self.context)?;
            }
            self.stack[left] = head;
        }
        match (destination, &self.stack[left], &right) {
            (Destination::Later, Value::String(head), Value::String(_)) if head.len() >= LONG => {
                let head = mem::take(&mut self.stack[left]);
                self.stack[left] = Value::object(Unfinished { head, tail: right });
                return Ok(());
            }
            (_, Value::String(_) | Value::List(_), _) => {}
            _ => {
                return operators::update(
                    Binary::Add,
                    &mut self.stack[left],
                    &right,
                    &self.context,
                );
            }
        }
        // The fast loop leaves spent operands where they lie.
        let end = self.frame.end();
        self.stack[self.top..end].iter_mut().for_each(Value::release);
        let has_let_go = self.contents_of(destination).is_some_and(|it| it.is(&self.stack[left]));
        if has_let_go {
            self.put_in(destination, Value::Nil)?;
        }
        let outcome = operators::update(Binary::Add, &mut self.stack[left], &right, &self.context);
        // After a failure this is the old value, and otherwise the one that is stored next.
        if has_let_go {
            self.put_in(destination, self.stack[left].clone())?;
        }
        outcome
    }

    fn contents_of(&self, destination: Destination) -> Option<Value> {
        match (destination, &self.stack[..self.top]) {
            (Destination::Variable(variable), _) => Some(self.peek(variable)),
            (
                Destination::Item,
                [
                    ..,
                    container @ (Value::List(_) | Value::Map(_)),
                    key @ (Value::Int(_) | Value::String(_)),
                    _,
                ],
            ) => container.index(key, &self.context).ok(),
            _ => None,
        }
    }

    fn put_in(&mut self, destination: Destination, value: Value) -> Result<()> {
        if let Destination::Variable(variable) = destination {
            self.replace(variable, value);
            return Ok(());
        }
        self.stack[self.top - 3].set_index(&self.stack[self.top - 2], value, &self.context)
    }
}
