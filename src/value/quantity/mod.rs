//! Quantities: a number and a unit. Start with [`Quantity::converted`], then `arithmetic`.

mod arithmetic;
mod functions;

use std::cmp::Ordering;
use std::rc::Rc;

use super::operators::{binary, unary};
use super::{Args, Builtin, Object, Value};
use crate::error::{Result, RuntimeError};
use crate::number::{Constant, Context, Format, Number};
use crate::operator::{Binary, Unary};
use crate::units::{Role, Term, Unit, table};

#[derive(Clone)]
pub(crate) struct Quantity {
    pub amount: Value,
    pub unit: Rc<Unit>,
    /// Set for a difference of temperatures, which its unit may not show.
    is_difference: bool,
    /// Set for a sum of months and days, which no calendar can follow.
    pub mixes_calendar: bool,
}

fn literal(text: &str, context: &Context) -> Result<Number> {
    Ok(Number::parse(text, context)?.expect("the table's numbers are well formed"))
}

/// How many of one unit make another of the same dimension.
fn ratio(from: &Unit, to: &Unit, context: &Context) -> Result<Value> {
    let (mut ratio, mut pi) = (Number::Int(1), 0);
    let inverses = to.0.iter().map(|term| Term { power: -term.power, ..*term });
    for term in from.0.iter().copied().chain(inverses) {
        let mut size = literal(term.definition.size, context)?;
        if let Some(prefix) = term.prefix {
            let scale = Number::Int(prefix.base.into())
                .power(&Number::Int(prefix.power.into()), context)?;
            size = size.multiply(&scale, context)?;
        }
        ratio = ratio.multiply(&size.power(&Number::Int(term.power.into()), context)?, context)?;
        pi += i64::from(term.definition.pi) * i64::from(term.power);
    }
    if pi != 0 {
        ratio = ratio
            .multiply(&Constant::Pi.value(context)?.power(&Number::Int(pi), context)?, context)?;
    }
    Ok(ratio.into())
}

fn needs_kelvin(doing: &str) -> RuntimeError {
    RuntimeError::new(format!("cannot {doing}: °C and °F are points on a scale, not amounts"))
        .hint("convert `to K` first; a difference is written `5 Δ°C`, `5 delta_celsius` or `5 K`")
}

impl Quantity {
    pub fn new(amount: Value, unit: Rc<Unit>) -> Self {
        Self { amount, is_difference: unit.role() == Role::Difference, unit, mixes_calendar: false }
    }

    /// A quantity, or a number as one that has no unit.
    pub fn of(value: &Value) -> Option<Self> {
        let plain = || value.is_numeric().then(|| Self::new(value.clone(), Rc::default()));
        value.downcast::<Self>().cloned().or_else(plain)
    }

    fn with(&self, amount: Value) -> Self {
        Self { amount, ..self.clone() }
    }

    pub fn value(self) -> Value {
        if self.unit.0.is_empty() { self.amount } else { Value::object(self) }
    }

    /// `UNIT`
    pub fn attach(amount: &Value, unit: &Rc<Unit>) -> Result<Value> {
        match amount.downcast::<Self>() {
            Some(other) => Err(RuntimeError::new(format!("this is in {} already", other.unit))
                .help(format!("write `to {unit}` to convert it, or `* 1 {unit}` to multiply"))),
            None if amount.is_numeric() => Ok(Self::new(amount.clone(), Rc::clone(unit)).value()),
            None => Err(amount.is_not("a number")),
        }
    }

    /// `TO`
    pub fn convert(value: &Value, unit: &Rc<Unit>, context: &Context) -> Result<Value> {
        let quantity = Self::of(value).ok_or_else(|| value.is_not("a quantity"))?;
        if quantity.unit.dimension() != unit.dimension() {
            let (from, to) = (quantity.unit.kind(), unit.kind());
            let help = match &*unit.to_string() {
                letter @ ("C" | "F") => {
                    Some(format!("a temperature is in `°{letter}` or `deg{letter}`"))
                }
                _ if quantity.unit.0.is_empty() => {
                    Some(format!("to give a number a unit, write `(…) {unit}`"))
                }
                _ => None,
            };
            return Err(RuntimeError::new(format!("cannot convert {from} to {to}")).help(help));
        }
        Ok(Self { mixes_calendar: false, ..quantity.converted(unit, context)? }.value())
    }

    /// How far its scale's zero is above absolute zero, if it is a point on a scale.
    fn zero(&self) -> Option<&'static str> {
        if let Role::Point { zero, .. } = self.unit.role() { Some(zero) } else { None }
    }

    /// The same quantity in another unit of its dimension.
    pub fn converted(&self, unit: &Rc<Unit>, context: &Context) -> Result<Self> {
        if Rc::ptr_eq(&self.unit, unit) {
            return Ok(self.clone());
        }
        let turns_to_cycles =
            |a: &Unit, b: &Unit| a.has(Role::Angle) && b.has(Role::Cycles) && !b.has(Role::Angle);
        if turns_to_cycles(&self.unit, unit) || turns_to_cycles(unit, &self.unit) {
            return Err(RuntimeError::new(
                "an angle per time and a frequency in Hz do not convert",
            )
            .hint("a cycle is a full turn: multiply or divide by `360 deg`"));
        }
        let mut result = Self { unit: Rc::clone(unit), ..self.clone() };
        result.is_difference |= unit.role() == Role::Difference;
        if result.is_difference && self.zero().is_some() {
            return Err(needs_kelvin("make a difference of one temperature"));
        } else if result.is_difference {
            result.unit = Rc::new(Unit(unit.0.iter().map(|term| term.step()).collect()));
        }
        let shifted = |operator, amount: Value, zero: Option<&str>| match zero {
            Some(zero) => binary(operator, &amount, &literal(zero, context)?.into(), context),
            None => Ok(amount),
        };
        let absolute = shifted(Binary::Add, self.amount.clone(), self.zero())?;
        let scaled = match ratio(&self.unit, unit, context)? {
            Value::Int(1) => absolute,
            ratio => binary(Binary::Multiply, &absolute, &ratio, context)?,
        };
        result.amount = shifted(Binary::Subtract, scaled, result.zero())?;
        Ok(result)
    }

    /// A bare 0 fits any unit.
    fn is_bare_zero(&self) -> bool {
        self.unit.0.is_empty() && matches!(self.amount, Value::Int(0) | Value::Float(0.0))
    }

    /// Both in one unit: the left one, unless that is a bare 0. `doing` is for the error.
    fn aligned(&self, other: &Self, doing: &str, context: &Context) -> Result<(Self, Self)> {
        if self.is_bare_zero() {
            return Ok((other.with(self.amount.clone()), other.clone()));
        } else if other.is_bare_zero() {
            return Ok((self.clone(), self.with(other.amount.clone())));
        } else if self.unit.dimension() != other.unit.dimension() {
            let (a, b) = (self.unit.kind(), other.unit.kind());
            let help = [self, other]
                .iter()
                .any(|it| it.unit.0.is_empty())
                .then(|| "give the number a unit".to_owned());
            return Err(RuntimeError::new(format!("cannot {doing} {a} and {b}")).help(help));
        } else if (self.zero().is_some() && other.is_difference)
            || (self.is_difference && other.zero().is_some())
        {
            return Err(needs_kelvin(&format!("{doing} a temperature and a difference")));
        }
        Ok((self.clone(), other.converted(&self.unit, context)?))
    }

    pub fn is_time(&self) -> bool {
        self.unit.dimension() == table::TIME
    }

    fn labelled(&self, number: &str) -> String {
        let is_plural = matches!(self.unit.role(), Role::Word | Role::Calendar)
            && !matches!(number, "1" | "-1");
        let plural = if is_plural { "s" } else { "" };
        match number.contains(' ') {
            true => format!("({number}) {}{plural}", self.unit),
            false => format!("{number} {}{plural}", self.unit),
        }
    }
}

impl Object for Quantity {
    fn type_name(&self) -> &'static str {
        "quantity"
    }

    fn write(&self, out: &mut String, context: &Context) -> Result<()> {
        out.push_str(&self.labelled(&self.amount.to_text(context)?));
        Ok(())
    }

    fn format(&self, format: &Format, context: &Context) -> Option<Result<String>> {
        Some(self.amount.format(&format.without_width(), context).map(|text| self.labelled(&text)))
    }

    fn equals(&self, other: &Value, context: &Context) -> Option<Result<bool>> {
        Some(match Self::of(other).map(|other| self.aligned(&other, "compare", context)) {
            Some(Ok((a, b))) => a.amount.equals(&b.amount, context),
            Some(Err(error)) if !error.is_catchable() => Err(error),
            _ => Ok(false),
        })
    }

    fn order(&self, other: &Value, context: &Context) -> Option<Result<Ordering>> {
        if let Some(sign) = other.infinite_sign() {
            return Some(Ok(0.cmp(&sign)));
        }
        let pair = self.aligned(&Self::of(other)?, "compare", context);
        Some(pair.and_then(|(a, b)| a.amount.order(&b.amount, context)))
    }

    fn operate(
        &self,
        operator: Binary,
        a: &Value,
        b: &Value,
        context: &Context,
    ) -> Option<Result<Value>> {
        Self::of(a)?.combine(operator, &Self::of(b)?, context).transpose()
    }

    fn operate_alone(&self, operator: Unary, context: &Context) -> Option<Result<Value>> {
        Some(match operator {
            Unary::Negate if self.zero().is_some() => Err(needs_kelvin("negate a temperature")),
            Unary::Negate | Unary::Plus => {
                unary(operator, &self.amount, context).map(|it| self.with(it).value())
            }
            Unary::SquareRoot => self.raised(&Value::Ratio(2, 1), context),
            _ => return None,
        })
    }

    fn serve(&self, builtin: &Builtin, args: Args<'_>) -> Option<Result<Value>> {
        Some(self.give_to(builtin, args))
    }

    fn children(&self) -> Vec<&Value> {
        vec![&self.amount]
    }
}
