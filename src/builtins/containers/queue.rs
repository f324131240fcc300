//! A queue: a ring in a list, so that both ends take constant time.

use std::cell::Cell;
use std::rc::Rc;

use crate::base::{Limit, limits};
use crate::number::Context;
use crate::value::{Host, List, Object, Result, Value, claim_items};

pub(super) struct Queue {
    /// A list. The items start at `oldest` and wrap round; the other places hold `nil`.
    ring: Value,
    oldest: Cell<usize>,
    length: Cell<usize>,
}

impl Queue {
    pub fn value(items: Vec<Value>) -> Value {
        let length = Cell::new(items.len());
        Value::object(Self { ring: items.into(), oldest: Cell::new(0), length })
    }

    fn ring(&self) -> &Rc<List> {
        self.ring.backing_list().expect("it is a list")
    }

    fn place(&self, index: usize) -> usize {
        let place = self.oldest.get() + index;
        place.checked_sub(self.ring().len()).unwrap_or(place)
    }

    fn items(&self) -> Vec<Value> {
        (0..self.length.get()).filter_map(|index| self.ring().get(self.place(index))).collect()
    }

    /// Counts one more item, and makes a place for it.
    fn grow(&self) -> Result<()> {
        let length = self.length.get();
        if length == self.ring().len() {
            Limit::Items.check(length + 1, limits::ITEMS)?;
            let more = length.max(4).min(limits::ITEMS - length);
            claim_items(more)?;
            self.ring().items_mut().rotate_left(self.oldest.take());
            self.ring().extend(vec![Value::Nil; more])?;
        }
        self.length.set(length + 1);
        Ok(())
    }

    fn take(&self, index: usize) -> Value {
        let place = self.place(index);
        self.length.update(|length| length - 1);
        std::mem::take(&mut self.ring().items_mut()[place])
    }

    pub fn push_front(&self, item: Value) -> Result<()> {
        self.grow()?;
        self.oldest.set(self.place(self.ring().len() - 1));
        self.ring().set(self.oldest.get(), item);
        Ok(())
    }

    pub fn pop_back(&self) -> Option<Value> {
        Some(self.take(self.length.get().checked_sub(1)?))
    }
}

impl Object for Queue {
    fn type_name(&self) -> &'static str {
        "queue"
    }

    fn length(&self) -> Option<usize> {
        Some(self.length.get())
    }

    fn contents(&self, _: &Context) -> Result<Value> {
        claim_items(self.length.get()).map(|()| self.items().into())
    }

    fn index(&self, index: &Value, context: &Context) -> Option<Result<Value>> {
        let item = |index| self.ring().get(self.place(index)).into();
        let found = || Value::position_in("queue", self.length.get(), index, context).map(item);
        index.text().is_err().then(found)
    }

    fn push(&self, item: Value, _: &mut dyn Host, _: &Context) -> Option<Result<()>> {
        Some(self.grow().map(|()| self.ring().set(self.place(self.length.get() - 1), item)))
    }

    fn top(&self, removes: bool, _: &Context) -> Option<Result<Option<Value>>> {
        Some(Ok(match self.length.get() {
            0 => None,
            _ if removes => {
                let item = self.take(0);
                self.oldest.set(self.place(1));
                Some(item)
            }
            _ => self.ring().get(self.oldest.get()),
        }))
    }

    fn shallow_copy(&self) -> Option<Value> {
        Some(Self::value(self.items()))
    }

    fn children(&self) -> Vec<&Value> {
        vec![&self.ring]
    }
}
