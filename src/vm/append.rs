//! Makes `s += t` take linear time in a loop, by growing a string or list that nothing else holds.

use std::rc::Rc;

use super::Vm;
use crate::bytecode::Op;
use crate::error::Result;
use crate::limits;
use crate::value::Value;

fn holders(value: &Value) -> usize {
    match value {
        Value::String(text) => Rc::strong_count(text),
        Value::List(list) => Rc::strong_count(list),
        _ => 0,
    }
}

fn is_the_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::String(a), Value::String(b)) => Rc::ptr_eq(a, b),
        (Value::List(a), Value::List(b)) => Rc::ptr_eq(a, b),
        _ => false,
    }
}

impl Vm {
    /// Does the `ADD` of the top two values in place, if that can be done unseen. `next` is the
    /// instruction after it.
    #[inline]
    pub(super) fn append_in_place(&mut self, next: Op) -> Result<bool> {
        let (left, right) = (self.top - 2, self.top - 1);
        let fits = match (&self.stack[left], &self.stack[right]) {
            (Value::String(a), Value::String(b)) => a.len() + b.len() <= limits::STRING_BYTES,
            (Value::List(a), Value::List(b)) => a.len() + b.len() <= limits::ITEMS,
            _ => false,
        };
        if !fits || self.observer.is_some() {
            return Ok(false);
        }
        if holders(&self.stack[left]) > 2 {
            // The fast loop leaves spent operands where they lie.
            let end = self.frame.end();
            self.stack[self.top..end].iter_mut().for_each(Value::release);
        }
        // The variable or item that is about to be overwritten may let go early.
        let is_shared = holders(&self.stack[left]) > 1;
        let is_replaced = match next {
            Op::Store(variable) => is_the_same(&self.peek(variable), &self.stack[left]),
            Op::UpdateIndex => {
                self.updated_item(left).is_some_and(|it| is_the_same(&it, &self.stack[left]))
            }
            _ => false,
        };
        if holders(&self.stack[left]) > 1 + usize::from(is_replaced) {
            return Ok(false);
        }
        let more = self.pop();
        let items =
            if let Value::List(_) = more { more.to_vec(&self.context)? } else { Vec::new() };
        match next {
            _ if !is_shared => {}
            Op::Store(variable) => _ = self.replace(variable, Value::Nil),
            _ => {
                self.stack[left - 2].set_index(&self.stack[left - 1], Value::Nil, &self.context)?
            }
        }
        match (&mut self.stack[left], more) {
            (Value::String(text), Value::String(more)) => {
                Rc::get_mut(text).expect("nothing else holds it").append(&more)
            }
            (list, _) => {
                list.list_or_stack().expect("it is a list").items.borrow_mut().extend(items)
            }
        }
        Ok(true)
    }

    /// The item of `xs[i] += …`, whose container and key lie under the operand at `left`.
    fn updated_item(&self, left: usize) -> Option<Value> {
        let [
            container @ (Value::List(_) | Value::Map(_)),
            key @ (Value::Int(_) | Value::String(_)),
        ] = &self.stack[left - 2..left]
        else {
            return None;
        };
        container.index(key, &self.context).ok()
    }
}
