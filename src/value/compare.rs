//! Equality and order, which go by contents.

use std::cmp::Ordering;
use std::rc::Rc;

use foldhash::HashSet;

use super::{Result, RuntimeError, Value};
use crate::base::with_article;
use crate::number::{Context, Number};

#[derive(Clone, Copy, PartialEq)]
enum Question {
    /// Any answer but `Equal` only means "unequal".
    Equality,
    Order,
}

/// Two containers whose items are being compared.
struct Pair {
    /// The first container. `a` and `b` are the two, or lists of their contents.
    container: Value,
    a: Value,
    b: Value,
    position: usize,
}

/// Finds a container inside itself. A cycle goes on for ever, so it is enough to record one
/// container in every sixteen on the way down.
#[derive(Default)]
pub(super) struct CycleWatch(Option<HashSet<*const ()>>);

impl CycleWatch {
    pub fn enter(&mut self, container: &Value, depth: usize, doing: &str) -> Result<()> {
        match container.address() {
            Some(address)
                if depth % 16 == 15 && !self.0.get_or_insert_default().insert(address) =>
            {
                Err(RuntimeError::new(format!(
                    "cannot {doing} {} that holds itself",
                    with_article(container.type_name())
                )))
            }
            _ => Ok(()),
        }
    }

    pub fn leave(&mut self, container: &Value, depth: usize) {
        if let (Some(addresses), Some(address), 15) = (&mut self.0, container.address(), depth % 16)
        {
            addresses.remove(&address);
        }
    }
}

impl Value {
    #[inline]
    pub fn equals(&self, other: &Self, context: &Context) -> Result<bool> {
        Ok(self.compare(other, Question::Equality, context)?.is_eq())
    }

    #[inline]
    pub fn order(&self, other: &Self, context: &Context) -> Result<Ordering> {
        self.compare(other, Question::Order, context)
    }

    /// The order of two ints, two floats or two strings.
    #[inline(always)]
    pub fn simple_order(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Some(a.cmp(b)),
            (Self::Float(a), Self::Float(b)) => a.get().partial_cmp(&b.get()),
            (Self::String(a), Self::String(b)) => Some(a.order(b)),
            _ => None,
        }
    }

    #[inline(always)]
    fn compare(&self, other: &Self, question: Question, context: &Context) -> Result<Ordering> {
        self.simple_order(other).map_or_else(|| self.compare_any(other, question, context), Ok)
    }

    fn compare_any(&self, other: &Self, question: Question, context: &Context) -> Result<Ordering> {
        // Keys for sorting are often short lists.
        if let (Self::List(a), Self::List(b)) = (self, other)
            && let Some(answer) = order_of_short_lists(&a.items(), &b.items())
        {
            return Ok(answer);
        }
        self.compare_outside(other, question, context)?
            .map_or_else(|| self.compare_items(other, question, context), Ok)
    }

    /// The answer, unless it depends on the items of two containers.
    fn compare_outside(
        &self,
        other: &Self,
        question: Question,
        context: &Context,
    ) -> Result<Option<Ordering>> {
        if let (Some(a), Some(b)) = (self.as_number(), other.as_number()) {
            return Ok(Some(a.compare(&b, context)?));
        }
        if let Some(answer) = self.compare_object(other, question, context) {
            return answer.map(Some);
        }
        if let Some(answer) = other.compare_object(self, question, context) {
            return answer.map(|order| Some(order.reverse()));
        }
        let are_equal = match (self, other) {
            (Self::String(a), Self::String(b)) => return Ok(Some(str::cmp(a, b))),
            // Exact ranges that agree in two items agree in all that they share.
            (Self::Range(a), Self::Range(b))
                if a.len().min(b.len()) > 1
                    && [&a.start, &a.step, &b.start, &b.step]
                        .iter()
                        .all(|part| part.is_exact()) =>
            {
                return Ok(Some(
                    a.start
                        .compare_stored(&b.start)
                        .then(a.step.compare_stored(&b.step))
                        .then(a.is_endless().cmp(&b.is_endless()))
                        .then(a.length.compare_stored(&b.length)),
                ));
            }
            (Self::List(_) | Self::Range(_), Self::List(_) | Self::Range(_))
                if question == Question::Order =>
            {
                return Ok(None);
            }
            _ if question == Question::Order => {
                let message = format!(
                    "cannot compare {} with {}: they have no order",
                    with_article(self.type_name()),
                    with_article(other.type_name())
                );
                return Err(RuntimeError::new(message).hint(
                    "numbers, strings and lists can each be ordered among themselves; \
                     `number(text)` reads a number",
                ));
            }
            (Self::List(_) | Self::Range(_), Self::List(_) | Self::Range(_))
            | (Self::Map(_), Self::Map(_))
                if self.length() == other.length() =>
            {
                return Ok(None);
            }
            (Self::Object(a), Self::Object(b))
                if a.length().is_some()
                    && (a.type_name(), a.length()) == (b.type_name(), b.length()) =>
            {
                return Ok(None);
            }
            _ => self.is_same(other),
        };
        Ok(Some(if are_equal { Ordering::Equal } else { Ordering::Less }))
    }

    fn compare_object(
        &self,
        other: &Self,
        question: Question,
        context: &Context,
    ) -> Option<Result<Ordering>> {
        let as_order = |are_equal| if are_equal { Ordering::Equal } else { Ordering::Less };
        match question {
            Question::Equality => Some(self.as_object()?.equals(other, context)?.map(as_order)),
            Question::Order => self.as_object()?.order(other, context),
        }
    }

    /// Identity for what is shared by reference, and equality for the rest, apart from numbers.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Nil, Self::Nil) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::String(a), Self::String(b)) => ***a == ***b,
            (Self::Builtin(a), Self::Builtin(b)) => a.name == b.name,
            (Self::Closure(a), Self::Closure(b)) => Rc::ptr_eq(a, b),
            (Self::Memo(a), Self::Memo(b)) => Rc::ptr_eq(a, b),
            (Self::Native(a), Self::Native(b)) => Rc::ptr_eq(a, b),
            (Self::Range(a), Self::Range(b)) => Rc::ptr_eq(a, b),
            (Self::Object(a), Self::Object(b)) => Rc::ptr_eq(a, b),
            _ => self.address().is_some() && self.address() == other.address(),
        }
    }

    fn compare_items(
        &self,
        other: &Self,
        question: Question,
        context: &Context,
    ) -> Result<Ordering> {
        let mut pair = Pair::new(self.clone(), other, context)?;
        let mut outer = Vec::new();
        let mut watch = CycleWatch::default();
        loop {
            context.budget.step()?;
            let answer = match pair.next_items(context)? {
                Some((a, b)) => match a.compare_outside(&b, question, context)? {
                    Some(answer) => answer,
                    None => {
                        watch.enter(&a, outer.len(), "compare")?;
                        outer.push(std::mem::replace(&mut pair, Pair::new(a, &b, context)?));
                        continue;
                    }
                },
                None => {
                    let by_length = pair.a.length().cmp(&pair.b.length());
                    let Some(enclosing) = outer.pop() else { return Ok(by_length) };
                    watch.leave(&std::mem::replace(&mut pair, enclosing).container, outer.len());
                    by_length
                }
            };
            if answer.is_ne() {
                return Ok(answer);
            }
        }
    }
}

/// The order of two lists, if their first few items are simple and settle it.
#[inline(always)]
fn order_of_short_lists(a: &[Value], b: &[Value]) -> Option<Ordering> {
    for (index, (a, b)) in a.iter().zip(b).enumerate() {
        match a.simple_order(b).filter(|_| index < 16)? {
            Ordering::Equal => {}
            unequal => return Some(unequal),
        }
    }
    Some(a.len().cmp(&b.len()))
}

impl Pair {
    fn new(container: Value, other: &Value, context: &Context) -> Result<Self> {
        let (a, b) = (container.contents(context)?, other.contents(context)?);
        Ok(Self { container, a, b, position: 0 })
    }

    fn next_items(&mut self, context: &Context) -> Result<Option<(Value, Value)>> {
        if let (Value::Map(a), Value::Map(b)) = (&self.a, &self.b) {
            let a = a.borrow();
            let Some((key, value, next)) = a.entry_from(self.position) else { return Ok(None) };
            self.position = next;
            // Nothing equals `Unset`.
            return Ok(Some((
                value.clone(),
                b.borrow().get(&key, context)?.cloned().unwrap_or(Value::Unset),
            )));
        }
        let position = self.position;
        self.position += 1;
        let item = |sequence: &Value| match sequence {
            Value::Range(range) if position < range.len() => {
                range.item(&Number::Int(position as i64), context).map(|item| Some(item.into()))
            }
            _ => Ok(sequence.backing_list().and_then(|list| list.get(position))),
        };
        Ok(item(&self.a)?.zip(item(&self.b)?))
    }
}
