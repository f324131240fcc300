//! A stack.

use std::rc::Rc;

use crate::base::limits;
use crate::number::Context;
use crate::value::{Host, List, Object, Result, RuntimeError, Value};

/// A list that opens only at one end.
pub(super) struct Stack {
    /// A list, bottom first.
    items: Value,
    capacity: Option<usize>,
}

impl Stack {
    pub fn value(items: Vec<Value>, capacity: Option<usize>) -> Value {
        Value::object(Self { items: items.into(), capacity })
    }

    fn list(&self) -> &Rc<List> {
        self.items.backing_list().expect("it is a list")
    }

    pub fn is_full(&self) -> bool {
        self.capacity == Some(self.list().len())
    }
}

impl Object for Stack {
    fn type_name(&self) -> &'static str {
        "stack"
    }

    fn length(&self) -> Option<usize> {
        Some(self.list().len())
    }

    fn contents(&self, _: &Context) -> Result<Value> {
        Ok(self.items.clone())
    }

    fn sequence(&self, _: &Context) -> Result<Value> {
        Ok(self.list().items().iter().rev().cloned().collect())
    }

    fn index(&self, index: &Value, _: &Context) -> Option<Result<Value>> {
        let error = RuntimeError::new("expected something to index, found a stack")
            .hint("a stack shows only its top: use `peek`, or `list(s)` for all of it");
        index.text().is_err().then_some(Err(error))
    }

    fn push(&self, item: Value, _: &mut dyn Host, _: &Context) -> Option<Result<()>> {
        if self.is_full() {
            let message = format!("the stack is full: its capacity is {}", self.list().len());
            return Some(Err(RuntimeError::new(message).hint("check `is_full` before pushing")));
        }
        Some(self.list().push(item))
    }

    fn backing_list(&self) -> Option<(&Rc<List>, usize)> {
        Some((self.list(), self.capacity.unwrap_or(usize::MAX).min(limits::ITEMS)))
    }

    fn shallow_copy(&self) -> Option<Value> {
        Some(Self::value(self.list().items().to_vec(), self.capacity))
    }

    fn children(&self) -> Vec<&Value> {
        vec![&self.items]
    }
}
