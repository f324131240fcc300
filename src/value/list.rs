//! Lists, and stacks, which are lists that only open at one end.

use std::cell::RefCell;
use std::rc::Rc;

use super::Value;
use super::release::release_all;
use crate::error::{Result, RuntimeError};
use crate::limits::{self, Limit};

pub(crate) struct List {
    pub items: RefCell<Vec<Value>>,
}

impl List {
    #[inline]
    pub fn new(items: Vec<Value>) -> Self {
        Self { items: RefCell::new(items) }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items.borrow().len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        self.items.borrow().get(index).cloned()
    }

    pub fn insert(&self, index: usize, item: Value) -> Result<()> {
        Limit::Items.check(self.len() + 1, limits::ITEMS)?;
        self.items.borrow_mut().insert(index, item);
        Ok(())
    }
}

impl Drop for List {
    fn drop(&mut self) {
        let items = self.items.get_mut();
        release_all(items.iter_mut());
        // Nothing is left to drop, so this saves a second pass.
        items.drain(..).for_each(std::mem::forget);
    }
}

pub(crate) struct Stack {
    /// Bottom first.
    pub list: List,
    pub capacity: Option<usize>,
}

impl Stack {
    pub fn value(capacity: Option<usize>) -> Value {
        Value::Stack(Rc::new(Self { list: List::new(Vec::new()), capacity }))
    }

    pub fn is_full(&self) -> bool {
        self.capacity == Some(self.list.len())
    }
}

impl Value {
    /// The items of a list or a stack.
    #[inline]
    pub fn list_or_stack(&self) -> Option<&List> {
        match self {
            Self::List(list) => Some(list),
            Self::Stack(stack) => Some(&stack.list),
            _ => None,
        }
    }

    pub fn push(&self, item: Self) -> Result<()> {
        if let Self::Stack(stack) = self
            && stack.is_full()
        {
            return Err(RuntimeError::new(format!(
                "the stack is full: its capacity is {}",
                stack.list.len()
            ))
            .hint("check `is_full` before pushing"));
        }
        let list = self.list_or_stack().ok_or_else(|| self.is_not("a list or a stack"))?;
        list.insert(list.len(), item)
    }

    /// The top item, which `take` finds or removes.
    pub fn top(&self, take: impl FnOnce(&mut Vec<Self>) -> Option<Self>) -> Result<Self> {
        let list = self.list_or_stack().ok_or_else(|| self.is_not("a list or a stack"))?;
        take(&mut list.items.borrow_mut()).ok_or_else(|| {
            RuntimeError::new(format!("the {} is empty", self.type_name()))
                .hint("check `is_empty` first")
        })
    }
}
