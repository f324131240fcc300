//! The `unit` statement, and rates between currencies.

use std::rc::Rc;

use super::Quantity;
use crate::number::Context;
use crate::units::{Role, Size, Term, Unit};
use crate::value::{Result, RuntimeError, Value};

pub(super) fn check_defined(unit: &Unit) -> Result<()> {
    match unit.0.iter().find(|term| matches!(term.own_size(), Some(Size::Awaited))) {
        Some(term) => {
            Err(RuntimeError::new(format!("the unit `{}` has no size yet", term.symbol()))
                .hint("its `unit` statement must run first"))
        }
        None => Ok(()),
    }
}

/// A sign's code, or any other term itself.
fn code(term: &Term) -> Term {
    match (&term.own, term.own_size()) {
        (Some(own), Some(Size::Of(_, code))) if own.is_sign() => code.0[0].clone(),
        _ => term.clone(),
    }
}

/// How to give a rate, if that is what two units lack.
pub(super) fn missing_rate(a: &Unit, b: &Unit) -> Option<String> {
    let currency = |unit: &Unit| unit.dimension().own.into_iter().find(Term::is_money);
    let (a, b) = (currency(a)?.symbol(), currency(b)?.symbol());
    (a != b).then(|| {
        format!("no rates are fetched; give yours first, in the form `unit {b} = 1.25 {a}`")
    })
}

impl Quantity {
    /// `DEFINE_UNIT`. A size of `nil` makes a new dimension.
    pub fn define(unit: &Unit, size: &Value, context: &Context) -> Result<()> {
        let term = code(&unit.0[0]);
        let (name, own) = (term.symbol(), term.own.as_ref().expect("the checks allow no other"));
        let refuse = |reason: &str| Err(RuntimeError::new(format!("the unit `{name}` {reason}")));
        if let Value::Nil = size {
            *own.size.borrow_mut() = Size::Base;
            return Ok(());
        }
        let size = Self::of(size).ok_or_else(|| size.is_not("a quantity"))?;
        let rates = std::iter::successors(size.unit.only().cloned(), |it| match it.own_size() {
            Some(Size::Of(_, next)) => next.only().cloned(),
            _ => None,
        });
        let has_role =
            |term: &Term| matches!(term.role(), Role::Angle | Role::Turns | Role::Cycles);
        if size.amount.number()?.sign(context)? <= 0 || size.zero().is_some() {
            return refuse("needs a size that is an amount, and above zero");
        } else if own.is_money && !size.unit.only().is_some_and(Term::is_money) {
            return refuse("is a currency, so its size is an amount of another");
        } else if own.is_money && rates.into_iter().any(|it| it.has_name_of(&term)) {
            return refuse("would be defined by itself");
        } else if !own.is_money && matches!(term.own_size(), Some(Size::Base)) {
            return refuse("is a dimension of its own already");
        } else if size.unit.0.len() > 1 && size.unit.0.iter().any(has_role) {
            return refuse("cannot have an angle or a frequency as one of several parts");
        }
        // No size names a unit that may be given another, but for currencies. So none is circular.
        let plain = size.unit.0.iter().flat_map(|part| match part.own_size() {
            Some(Size::Of(_, inner)) if !part.is_money() => {
                inner.0.iter().map(|it| it.raised(part.power)).collect()
            }
            _ => vec![part.clone()],
        });
        let plain = Rc::new(Unit(plain.collect()));
        let plain = if plain.0.len() > 1 { super::arithmetic::tidied(&plain)? } else { plain };
        let amount = size.converted(&plain, context)?.amount.number()?;
        *own.size.borrow_mut() = Size::Of(amount, (*plain).clone());
        Ok(())
    }
}
