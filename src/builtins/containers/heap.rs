//! A binary heap: entry `i` comes out before entries `2i + 1` and `2i + 2`.
//!
//! A comparison can fail, so each change first finds its place, and only then moves anything.

use std::cell::Cell;
use std::cmp::Ordering;
use std::rc::Rc;

use crate::base::{Limit, limits};
use crate::builtins::sorting::merge_sort;
use crate::number::Context;
use crate::value::{Host, List, Object, Result, Value, claim_items};

type Entry = [Value; PARTS];
/// The key's first item, if it is a list. This settles most comparisons, with no wait for the key's memory.
const FIRST: usize = 0;
const KEY: usize = 1;
/// How many pushes came before, so that equal keys come out in order.
const AGE: usize = 2;
const ITEM: usize = 3;
const PARTS: usize = 4;

pub(super) struct Heap {
    /// A list of the entries' parts, one entry after another.
    parts: Value,
    /// A function, or `nil`.
    key: Value,
    pushes: Cell<i64>,
}

#[inline(always)]
fn order(a: &Entry, b: &Entry, context: &Context) -> Result<Ordering> {
    if let Some(unequal) = a[FIRST].simple_order(&b[FIRST]).filter(|order| order.is_ne()) {
        return Ok(unequal);
    }
    match a[KEY].order(&b[KEY], context)? {
        Ordering::Equal => a[AGE].order(&b[AGE], context),
        unequal => Ok(unequal),
    }
}

fn parent(index: usize) -> usize {
    (index - 1) / 2
}

impl Heap {
    pub fn value(key: Value) -> Value {
        Value::object(Self { parts: Vec::new().into(), key, pushes: Cell::new(0) })
    }

    fn parts(&self) -> &Rc<List> {
        self.parts.backing_list().expect("it is a list")
    }

    fn len(&self) -> usize {
        self.parts().len() / PARTS
    }

    fn read<T>(&self, work: impl FnOnce(&[Entry]) -> T) -> T {
        work(self.parts().items().as_chunks().0)
    }

    fn rearrange(&self, work: impl FnOnce(&mut [Entry])) {
        work(self.parts().items_mut().as_chunks_mut().0);
    }

    fn add(&self, item: Value, host: &mut dyn Host, context: &Context) -> Result<()> {
        let key = match &self.key {
            Value::Nil => item.clone(),
            function => host.call(function, std::slice::from_ref(&item))?,
        };
        // The script may change a list afterwards, which must not disturb the order.
        let (first, key) = match &key {
            Value::List(list) if !list.items().iter().any(Value::may_hold_others) => {
                (list.get(0).into(), Value::from(&*list.items()))
            }
            _ if key.address().is_none() => (Value::Nil, key),
            _ => (Value::Nil, key.nested_items(context).and_then(|_| key.deep_copy(context))?),
        };
        let entry = [first, key, Value::Int(self.pushes.replace(self.pushes.get() + 1)), item];
        let place = self.read(|entries| {
            let mut place = entries.len();
            while place > 0 && order(&entry, &entries[parent(place)], context)?.is_lt() {
                place = parent(place);
            }
            Result::Ok(place)
        })?;
        Limit::Items.check(self.len() + 1, limits::ITEMS)?;
        self.parts().extend(entry)?;
        self.rearrange(|entries| {
            let mut index = entries.len() - 1;
            while index > place {
                entries.swap(index, parent(index));
                index = parent(index);
            }
        });
        Ok(())
    }

    /// The last entry sinks from the top, and those on its way move up.
    fn take_least(&self, context: &Context) -> Result<Option<Value>> {
        let place = self.read(|entries| {
            let Some((last, rest)) = entries.split_last() else { return Ok(None) };
            let mut place = 0;
            while let Some(left) = rest.get(2 * place + 1) {
                let right = rest.get(2 * place + 2).map(|right| order(right, left, context));
                let child = 2 * place + 1 + usize::from(right.transpose()? == Some(Ordering::Less));
                if order(last, &rest[child], context)?.is_lt() {
                    break;
                }
                place = child;
            }
            Result::Ok(Some(place))
        })?;
        let Some(mut place) = place else { return Ok(None) };
        self.rearrange(|entries| {
            let last = entries.len() - 1;
            entries.swap(place, last);
            while place > 0 {
                place = parent(place);
                entries.swap(place, last);
            }
        });
        let [item, others @ ..] = std::array::from_fn::<_, PARTS, _>(|_| self.parts().pop());
        others.into_iter().flatten().for_each(Value::discard);
        Ok(item)
    }
}

impl Object for Heap {
    fn type_name(&self) -> &'static str {
        "heap"
    }

    fn length(&self) -> Option<usize> {
        Some(self.len())
    }

    fn contents(&self, context: &Context) -> Result<Value> {
        claim_items(self.len())?;
        self.read(|entries| {
            let sorted = merge_sort(entries.iter().collect(), &mut |a, b| {
                context.budget.spend(0)?;
                order(a, b, context)
            })?;
            Ok(sorted.into_iter().map(|entry| entry[ITEM].clone()).collect())
        })
    }

    fn push(&self, item: Value, host: &mut dyn Host, context: &Context) -> Option<Result<()>> {
        Some(self.add(item, host, context))
    }

    fn has_callback(&self) -> bool {
        self.key.is_function()
    }

    fn top(&self, removes: bool, context: &Context) -> Option<Result<Option<Value>>> {
        Some(if removes { self.take_least(context) } else { Ok(self.parts().get(ITEM)) })
    }

    fn shallow_copy(&self) -> Option<Value> {
        let parts = self.parts().items().to_vec().into();
        Some(Value::object(Self { parts, key: self.key.clone(), pushes: self.pushes.clone() }))
    }

    fn children(&self) -> Vec<&Value> {
        vec![&self.parts, &self.key]
    }
}
