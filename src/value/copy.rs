//! Deep copies of lists, maps and stacks.

use std::rc::Rc;

use super::compare::CycleWatch;
use super::{List, Stack, Value};
use crate::error::Result;
use crate::limits::{self, Limit};
use crate::number::Context;

impl Value {
    /// How many items a deep copy would hold. Refuses a cycle, and more than the limit.
    pub fn nested_items(&self, context: &Context) -> Result<usize> {
        let mut path = vec![(self.clone(), 0)];
        let mut watch = CycleWatch::default();
        let mut total = self.address().and(self.length()).unwrap_or(0);
        while let Some((container, position)) = path.last_mut() {
            if let Some(inner) = container.next_container(position) {
                let length = inner.length().unwrap_or(0);
                total += length;
                context.budget.spend(length + 1)?;
                Limit::Items.check(total, limits::ITEMS)?;
                watch.enter(&inner, path.len(), "copy")?;
                path.push((inner, 0));
            } else if let Some((finished, _)) = path.pop() {
                watch.leave(&finished, path.len());
            }
        }
        Ok(total)
    }

    /// The first list, map or stack among the items from a position on. Moves the position past it.
    fn next_container(&self, position: &mut usize) -> Option<Self> {
        loop {
            let (item, next) = match self {
                Self::Map(map) => map
                    .borrow()
                    .entry_from(*position)
                    .map(|(_, value, next)| (value.clone(), next))?,
                _ => (self.list_or_stack()?.get(*position)?, *position + 1),
            };
            *position = next;
            if item.address().is_some() {
                return Some(item);
            }
        }
    }

    /// Copies a value that [`Self::nested_items`] has accepted.
    pub fn deep_copy(&self) -> Self {
        let copy = self.shallow_copy();
        let mut unfinished: Vec<_> = copy.address().map(|_| copy.clone()).into_iter().collect();
        while let Some(container) = unfinished.pop() {
            let detach = |item: &mut Self| {
                if item.address().is_some() {
                    *item = item.shallow_copy();
                    unfinished.push(item.clone());
                }
            };
            match (&container, container.list_or_stack()) {
                (Self::Map(map), _) => map.borrow_mut().values_mut().for_each(detach),
                (_, Some(list)) => list.items.borrow_mut().iter_mut().for_each(detach),
                _ => {}
            }
        }
        copy
    }

    fn shallow_copy(&self) -> Self {
        match self {
            Self::List(list) => list.items.borrow().clone().into(),
            Self::Map(map) => map.borrow().clone().into(),
            Self::Stack(stack) => Self::Stack(Rc::new(Stack {
                list: List::new(stack.list.items.borrow().clone()),
                capacity: stack.capacity,
            })),
            _ => self.clone(),
        }
    }
}
