//! Quantities: a number and a unit. Start with [`Quantity::converted`], then `arithmetic`.

mod angles;
mod arithmetic;
mod functions;
mod measure;

use std::cmp::Ordering;
use std::rc::Rc;

pub(crate) use measure::Measure;

use super::operators::{binary, unary};
use super::{Object, Result, RuntimeError, Value};
use crate::base::{Binary, Unary};
use crate::number::{Constant, Context, Format, Number};
use crate::units::{Role, Term, Unit, table};

#[derive(Clone)]
pub(crate) struct Quantity {
    pub amount: Value,
    pub unit: Rc<Unit>,
    /// Set for a difference of temperatures, which its unit may not show.
    is_difference: bool,
    /// Set for a sum of months and days, which no calendar can follow.
    pub mixes_calendar: bool,
    origin: Origin,
}

/// How a quantity came about. Kelvins and inverse minutes that are worked out have two meanings.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// With a unit that was written after it, or after `to`.
    Given,
    /// From a subtraction, or a product of quantities.
    WorkedOut,
    /// From a product in which turns were taken for radians.
    Turns,
}

fn literal(text: &str, context: &Context) -> Result<Number> {
    Ok(Number::parse(text, context)?.expect("the table's numbers are well formed"))
}

/// How many of one unit make another of the same dimension. So many of its turns are `counted` as 1.
fn ratio(from: &Unit, to: &Unit, counted: i32, context: &Context) -> Result<Value> {
    let mut pi = -i64::from(counted);
    let mut ratio = Number::Int(2).power(&Number::Int(pi), context)?;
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

fn rise_or_point(scale: &Unit) -> RuntimeError {
    let step = Unit(scale.0.iter().map(|term| term.step()).collect());
    RuntimeError::new(
        "this is ambiguous: kelvins that are worked out may be a rise, or a temperature",
    )
    .help(format!("write `to {step}` for a rise, or `to K to {scale}` for a temperature"))
}

impl Quantity {
    pub fn new(amount: Value, unit: Rc<Unit>) -> Self {
        let is_difference = unit.role() == Role::Difference;
        Self { amount, unit, is_difference, mixes_calendar: false, origin: Origin::Given }
    }

    /// Refuses a point on a scale that is colder than anything can be.
    fn possible(self, context: &Context) -> Result<Self> {
        if let (Some(zero), Some(amount)) = (self.zero(), self.amount.as_number())
            && amount.compare(&literal(zero, context)?.negate_stored(), context)?.is_lt()
        {
            let shown = self.labelled(&self.amount.preview(30, context));
            let step = self.unit.0[0].step().symbol();
            return Err(RuntimeError::new(format!("{shown} is below absolute zero"))
                .help(format!("a fall in temperature is written in `{step}`")));
        }
        Ok(self)
    }

    /// A quantity, or a number as one that has no unit.
    pub fn of(value: &Value) -> Option<Self> {
        let plain = || value.is_numeric().then(|| Self::new(value.unmarked(), Rc::default()));
        value.downcast::<Self>().cloned().or_else(plain)
    }

    fn with(&self, amount: Value) -> Self {
        Self { amount, ..self.clone() }
    }

    pub fn value(self) -> Value {
        if self.unit.0.is_empty() { self.amount } else { Value::object(self) }
    }

    /// `UNIT`
    pub fn attach(amount: &Value, unit: &Rc<Unit>, context: &Context) -> Result<Value> {
        match amount.downcast::<Self>() {
            Some(other) => Err(RuntimeError::new(format!("this is in {} already", other.unit))
                .help(format!("write `to {unit}` to convert it, or `* 1 {unit}` to multiply"))),
            None if amount.is_numeric() => {
                Ok(Self::new(amount.unmarked(), Rc::clone(unit)).possible(context)?.value())
            }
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
        let converted = quantity.converted(unit, context)?.possible(context)?;
        Ok(Self { mixes_calendar: false, origin: Origin::Given, ..converted }.value())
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
        let counted = angles::counted_turns(&self.unit, unit, self.origin)?;
        if matches!(unit.role(), Role::Point { .. }) && self.may_be_rise() {
            return Err(rise_or_point(unit));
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
        let scaled = match ratio(&self.unit, unit, counted, context)? {
            Value::Int(1) => absolute,
            ratio => binary(Binary::Multiply, &absolute, &ratio, context)?,
        };
        result.amount = shifted(Binary::Subtract, scaled, result.zero())?;
        Ok(result)
    }

    fn may_be_rise(&self) -> bool {
        self.origin != Origin::Given && !self.is_difference && self.zero().is_none()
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
        } else if self.may_be_rise() && other.zero().is_some() {
            return Err(rise_or_point(&other.unit));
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
        let is_alike = |other: &Self| {
            let is_point_and_rise = |a: &Self, b: &Self| a.zero().is_some() && b.is_difference;
            (other.is_bare_zero() || self.unit.dimension() == other.unit.dimension())
                && !(is_point_and_rise(self, other) || is_point_and_rise(other, self))
        };
        let Some(other) = Self::of(other).filter(is_alike) else { return Some(Ok(false)) };
        Some(
            self.aligned(&other, "compare", context)
                .and_then(|(a, b)| a.amount.equals(&b.amount, context)),
        )
    }

    fn landmark(&self, context: &Context) -> Option<Value> {
        let base = Rc::new(Unit::in_base_units(self.unit.dimension()));
        // A turn may equal a cycle or 2π radians, so those are not told apart.
        (!self.unit.has(Role::Turns)).then(|| Some(self.converted(&base, context).ok()?.amount))?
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

    fn children(&self) -> Vec<&Value> {
        vec![&self.amount]
    }
}
