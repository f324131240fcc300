//! Deep copies of lists, maps and collections.

use super::compare::CycleWatch;
use super::{Result, Value, claim_items};
use crate::number::Context;

impl Value {
    /// How many items a deep copy would hold. Refuses a cycle, and more than the limits allow.
    pub fn nested_items(&self, context: &Context) -> Result<usize> {
        let mut path = Vec::new();
        let mut watch = CycleWatch::default();
        let mut total = 0;
        let mut next = Some(self.clone());
        loop {
            if let Some(inner) = next.filter(|inner| inner.address().is_some()) {
                let length = inner.length().unwrap_or(0);
                total += length;
                context.budget.spend(if path.is_empty() { 0 } else { length + 1 })?;
                claim_items(total)?;
                watch.enter(&inner, path.len(), "copy")?;
                let items = inner.contents(context)?;
                path.push((inner, items, 0));
            }
            let Some((_, items, position)) = path.last_mut() else { return Ok(total) };
            next = items.next_child(position);
            if next.is_none()
                && let Some((finished, ..)) = path.pop()
            {
                watch.leave(&finished, path.len());
            }
        }
    }

    /// Copies a value that [`Self::nested_items`] has accepted.
    pub fn deep_copy(&self, context: &Context) -> Result<Self> {
        let copy = self.shallow_copy();
        let mut unfinished: Vec<_> = copy.address().map(|_| copy.clone()).into_iter().collect();
        while let Some(container) = unfinished.pop() {
            context.budget.spend(0)?;
            // A copy holds only newer copies, so it closes no cycle.
            let detach = |item: &mut Self| {
                if item.address().is_some() {
                    *item = item.shallow_copy();
                    unfinished.push(item.clone());
                }
            };
            match &container {
                Self::Map(map) => map.borrow_mut().values_mut().for_each(detach),
                Self::List(list) => list.items_mut().iter_mut().for_each(detach),
                other => unfinished
                    .extend(other.as_object().into_iter().flat_map(|it| it.children()).cloned()),
            }
        }
        Ok(copy)
    }

    fn shallow_copy(&self) -> Self {
        match self {
            Self::List(list) => Self::from(&*list.items()),
            Self::Map(map) => map.borrow().clone().into(),
            _ => self.as_object().and_then(|it| it.shallow_copy()).unwrap_or_else(|| self.clone()),
        }
    }
}
