//! A set: the keys of a map.

use std::cell::RefCell;

use crate::base::Binary;
use crate::number::Context;
use crate::value::{Host, Map, Object, Result, RuntimeError, Value, claim_items};

pub(in crate::builtins) struct Set(Value);

fn explained(error: RuntimeError) -> RuntimeError {
    if error.is_catchable() { error.hint("a set holds what a map's key can be") } else { error }
}

impl Set {
    pub fn value(items: impl Iterator<Item = Result<Value>>, context: &Context) -> Result<Value> {
        let set = Self(Map::record([].into_iter()));
        for item in items {
            item.and_then(|item| set.add(&item, context).map(|()| item.discard()))?;
        }
        Ok(Value::object(set))
    }

    pub fn members(&self) -> &RefCell<Map> {
        self.0.map().expect("it is a map")
    }

    fn add(&self, item: &Value, context: &Context) -> Result<()> {
        self.members().borrow_mut().insert(item, Value::Nil, context).map_err(explained)
    }

    fn has(&self, item: &Value, context: &Context) -> Result<bool> {
        Ok(self.members().borrow().get(item, context).map_err(explained)?.is_some())
    }

    /// The items that are, or are not, in another set too.
    fn those(&self, are_in: bool, other: &Self, context: &Context) -> Result<Vec<Value>> {
        let mut kept = Vec::new();
        for (item, _) in self.members().borrow().iter() {
            context.budget.step()?;
            if other.has(&item, context)? == are_in {
                kept.push(item);
            }
        }
        Ok(kept)
    }

    fn union(&self, other: &Self, context: &Context) -> Result<Value> {
        let (ours, theirs) = (self.members().borrow(), other.members().borrow());
        context.budget.spend(ours.len() + theirs.len())?;
        claim_items(ours.len())?;
        let all = Self(ours.clone().into());
        theirs.iter().try_for_each(|(item, _)| all.add(&item, context))?;
        Ok(Value::object(all))
    }

    fn is_within(&self, other: &Self, context: &Context) -> Result<bool> {
        Ok(self.length() <= other.length() && self.those(false, other, context)?.is_empty())
    }

    fn combine(&self, operator: Binary, other: &Self, context: &Context) -> Result<Option<Value>> {
        let differ = self.length() != other.length();
        let (first, second) = match operator {
            Binary::LessEqual => return Ok(Some(self.is_within(other, context)?.into())),
            Binary::Less => return Ok(Some((differ && self.is_within(other, context)?).into())),
            Binary::GreaterEqual => return other.combine(Binary::LessEqual, self, context),
            Binary::Greater => return other.combine(Binary::Less, self, context),
            Binary::BitAnd => (self.those(true, other, context)?, Vec::new()),
            Binary::Subtract => (self.those(false, other, context)?, Vec::new()),
            Binary::BitOr => return self.union(other, context).map(Some),
            Binary::BitXor => {
                (self.those(false, other, context)?, other.those(false, self, context)?)
            }
            _ => return Ok(None),
        };
        Self::value(first.into_iter().chain(second).map(Ok), context).map(Some)
    }
}

impl Object for Set {
    fn type_name(&self) -> &'static str {
        "set"
    }

    fn length(&self) -> Option<usize> {
        Some(self.members().borrow().len())
    }

    fn contents(&self, _: &Context) -> Result<Value> {
        let members = self.members().borrow();
        claim_items(members.len()).map(|()| members.iter().map(|(item, _)| item).collect())
    }

    fn as_keys(&self) -> Option<&Value> {
        Some(&self.0)
    }

    fn equals(&self, other: &Value, context: &Context) -> Option<Result<bool>> {
        let other = other.downcast::<Self>().filter(|other| other.length() == self.length());
        Some(other.map_or(Ok(false), |other| self.is_within(other, context)))
    }

    fn operate(
        &self,
        operator: Binary,
        a: &Value,
        b: &Value,
        context: &Context,
    ) -> Option<Result<Value>> {
        let right = b.downcast::<Self>()?;
        if let Binary::In | Binary::NotIn = operator {
            return Some(right.has(a, context).map(|has| (has == (operator == Binary::In)).into()));
        }
        a.downcast::<Self>()?.combine(operator, right, context).transpose()
    }

    fn push(&self, item: Value, _: &mut dyn Host, context: &Context) -> Option<Result<()>> {
        Some(self.add(&item, context))
    }

    fn top(&self, removes: bool, context: &Context) -> Option<Result<Option<Value>>> {
        let mut members = self.members().borrow_mut();
        Some(match members.newest_key() {
            Some(item) if removes => members.remove(&item, context).map(|_| Some(item)),
            newest => Ok(newest),
        })
    }

    fn shallow_copy(&self) -> Option<Value> {
        Some(Value::object(Self(self.members().borrow().clone().into())))
    }

    fn children(&self) -> Vec<&Value> {
        vec![&self.0]
    }
}
