//! Lets a method for plain numbers work on quantities, by taking one unit off and putting it back.

use std::rc::Rc;

use super::Quantity;
use crate::base::Binary;
use crate::number::{Context, Number};
use crate::units::Unit;
use crate::value::operators::binary;
use crate::value::{Result, Value};

/// The unit of the first value that it has met, apart from a bare 0.
#[derive(Clone, Default)]
pub(crate) struct Measure(Option<Quantity>);

impl Measure {
    /// A quantity's amount in this unit. What is no number or quantity is left as it is.
    pub fn amount(&mut self, value: &Value, context: &Context) -> Result<Value> {
        let Some(quantity) = Quantity::of(value).filter(|it| !it.is_bare_zero()) else {
            return Ok(value.clone());
        };
        let first = self.0.get_or_insert_with(|| quantity.with(Value::Int(1)));
        match first.unit.0.is_empty() && quantity.unit.0.is_empty() {
            true => Ok(quantity.amount),
            false => Ok(first.aligned(&quantity, "combine", context)?.1.amount),
        }
    }

    /// Empty for plain numbers.
    pub fn label(&self) -> String {
        self.0.as_ref().map_or_else(String::new, |it| it.unit.to_string())
    }

    pub fn value(&self, amount: Number) -> Value {
        self.0
            .as_ref()
            .map_or_else(|| amount.clone().into(), |it| it.with(amount.clone().into()).value())
    }

    /// As a difference, which for a temperature has a unit of its own.
    pub fn step(&self, amount: Number) -> Value {
        let terms = self.0.iter().flat_map(|it| it.unit.0.iter().map(|term| term.step()));
        Quantity::new(amount.into(), Rc::new(Unit(terms.collect()))).value()
    }

    /// Multiplies or divides a value by one step.
    pub fn combine(&self, operator: Binary, value: Value, context: &Context) -> Result<Value> {
        match self.step(Number::Int(1)) {
            Value::Int(1) => Ok(value),
            step => binary(operator, &value, &step, context),
        }
    }
}
