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
        // The variable that is about to be overwritten may let go early.
        let variable = match (holders(&self.stack[left]), next) {
            (1, _) => None,
            (2, Op::Store(variable)) if self.holds(variable, &self.stack[left]) => Some(variable),
            _ => return Ok(false),
        };
        let more = self.pop();
        let items =
            if let Value::List(_) = more { more.to_vec(&self.context)? } else { Vec::new() };
        variable.map(|variable| self.replace(variable, Value::Nil));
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
}
