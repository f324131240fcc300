//! How large a unit is, in base units.

use std::cell::RefCell;

use foldhash::HashMap;

use super::{Definition, Size, Term, Unit};
use crate::number::{Context, Number, NumberError};

/// A number times a power of π. The two are kept apart, so that degrees convert exactly.
pub(crate) type Scale = (Number, i64);
type Result<T> = std::result::Result<T, NumberError>;

thread_local! {
    /// The sizes in the tables are text, which is slow to read.
    static SIZES: RefCell<HashMap<*const Definition, Number>> = RefCell::default();
}

impl Definition {
    /// The factors of its size, each with its power.
    pub(super) fn parts(&self) -> impl Iterator<Item = (&'static str, i32)> {
        let powers = self.size.matches(['*', '/']).map(|sign| if sign == "*" { 1 } else { -1 });
        self.size.split(['*', '/']).zip([1].into_iter().chain(powers))
    }

    fn exact_size(&'static self) -> Result<Number> {
        if let Some(known) = SIZES.with_borrow(|all| all.get(&(self as *const _)).cloned()) {
            return Ok(known);
        }
        let (mut size, context) = (Number::Int(1), &Context::default());
        for (part, power) in self.parts() {
            let factor = match Number::parse(part, context)? {
                Some(number) => number,
                None => Term::known(part).scale(context)?.0,
            };
            size = size.multiply(&factor.power(&Number::Int(power.into()), context)?, context)?;
        }
        SIZES.with_borrow_mut(|all| all.insert(self, size.clone()));
        Ok(size)
    }
}

impl Term {
    pub fn scale(&self, context: &Context) -> Result<Scale> {
        let (mut size, pi) = match self.own_size() {
            Some(Size::Of(amount, unit)) => {
                let (size, pi) = unit.scale(context)?;
                (size.multiply(&amount, context)?, pi)
            }
            _ => (self.definition.exact_size()?, self.definition.pi.into()),
        };
        if let Some(prefix) = self.prefix {
            let [base, power] = [prefix.base.into(), prefix.power.into()].map(Number::Int);
            size = size.multiply(&base.power(&power, context)?, context)?;
        }
        let power = i64::from(self.power);
        Ok((if power == 1 { size } else { size.power(&Number::Int(power), context)? }, pi * power))
    }
}

impl Unit {
    pub fn scale(&self, context: &Context) -> Result<Scale> {
        self.0.iter().try_fold((Number::Int(1), 0), |(product, all_pi), term| {
            let (size, pi) = term.scale(context)?;
            Ok((product.multiply(&size, context)?, all_pi + pi))
        })
    }
}
