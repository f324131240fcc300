//! Quantities: a number and a unit. Start with [`Quantity::converted`], then `arithmetic`.

mod angles;
mod arithmetic;
mod conversion;
mod functions;
mod measure;
mod own;
mod showing;

use std::cmp::Ordering;
use std::rc::Rc;

pub(crate) use measure::Measure;
use showing::Form;

use super::operators::{binary, unary};
use super::{Object, Result, RuntimeError, Value};
use crate::base::{Binary, Unary};
use crate::number::{Constant, Context, Format, Number, Style};
use crate::units::{ANGLE_TOLERANCE, Role, Unit, table};

#[derive(Clone)]
pub(crate) struct Quantity {
    pub amount: Value,
    pub unit: Rc<Unit>,
    /// Set for a difference of temperatures, which its unit may not show.
    is_difference: bool,
    /// Set for a sum of months and days, which no calendar can follow.
    pub mixes_calendar: bool,
    /// For the time from a date to its anniversary, how many days and how many years that is.
    pub anniversary: Option<(i32, i16)>,
    origin: Origin,
    form: Form,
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
    if from.0 == to.0 && counted == 0 {
        return Ok(Value::Int(1));
    }
    let [(above, pi_above), (below, pi_below)] = [from.scale(context)?, to.scale(context)?];
    let pi = pi_above - pi_below - i64::from(counted);
    let mut ratio = above.divide(&below, context)?;
    if counted != 0 {
        ratio =
            ratio.divide(&Number::Int(2).power(&Number::Int(counted.into()), context)?, context)?;
    }
    if pi != 0 {
        ratio = ratio
            .multiply(&Constant::Pi.value(context)?.power(&Number::Int(pi), context)?, context)?;
    }
    Ok(ratio.into())
}

fn rise_or_point(scale: &Unit) -> RuntimeError {
    let step = scale.step();
    RuntimeError::new(
        "this is ambiguous: kelvins that are worked out may be a rise, or a temperature",
    )
    .quoting(&format!(
        "write `‹operand› to {step}` for a rise, or `‹operand› to K to {scale}` for a temperature"
    ))
}

impl Quantity {
    /// The error for treating a point on a scale, which one of the two is, as an amount.
    fn not_amounts(&self, other: &Self, doing: &str) -> RuntimeError {
        let (scales, help) = match [self, other]
            .iter()
            .any(|it| it.unit.dimension() == table::LEVEL)
        {
            true => ("dBm and dBW", "convert `to mW` first; a gain is written `3 dB`"),
            false => (
                "°C and °F",
                "convert `to K` first; a difference is written `5 Δ°C`, `5 delta_celsius` or `5 K`",
            ),
        };
        RuntimeError::new(format!("cannot {doing}: {scales} are points on a scale, not amounts"))
            .hint(help)
    }

    pub fn new(amount: Value, unit: Rc<Unit>) -> Self {
        let is_difference = unit.role() == Role::Difference;
        Self {
            amount,
            unit,
            is_difference,
            mixes_calendar: false,
            anniversary: None,
            origin: Origin::Given,
            form: Form::Plain,
        }
    }

    /// Refuses a point on a scale that is colder than anything can be.
    fn possible(self, context: &Context) -> Result<Self> {
        if let (Some(zero), Some(amount)) = (self.zero(), self.amount.as_number())
            && self.unit.dimension() == table::TEMPERATURE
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

    pub fn with(&self, amount: Value) -> Self {
        Self { amount, ..self.clone() }
    }

    /// Beside years, an anniversary is a whole number of them, though a year is otherwise 365.25 days.
    fn beside(self, other: &Unit) -> Self {
        match (self.anniversary, &self.amount) {
            (Some((days, years)), &Value::Int(amount))
                if amount.unsigned_abs() == u64::from(days.unsigned_abs())
                    && other.only().is_some()
                    && other.has(Role::Calendar)
                    && self.unit.to_string() == "day" =>
            {
                Self::new(
                    Value::Int(i64::from(years.abs()) * amount.signum()),
                    Rc::new(Unit::of(&[("year", 1)])),
                )
            }
            _ => self,
        }
    }

    pub fn value(self) -> Value {
        if self.unit.0.is_empty() { self.amount } else { Value::object(self) }
    }

    /// `UNIT`
    pub fn attach(amount: &Value, unit: &Rc<Unit>, context: &Context) -> Result<Value> {
        match amount.downcast::<Self>() {
            Some(other) => Err(RuntimeError::new(format!("this is in {} already", other.unit))
                .quoting(&format!("write `‹operand› to {unit}` to convert it, or `(‹operand›) * 1 {unit}` to multiply"))),
            None if amount.is_numeric() => {
                own::check_defined(unit)?;
                let clock = amount.style().filter(|it| matches!(it, Style::Clock(_)));
                let form = clock.map_or(Form::Plain, Form::Styled);
                let quantity = Self { form, ..Self::new(amount.unmarked(), Rc::clone(unit)) };
                Ok(quantity.possible(context)?.value())
            }
            None => Err(amount.is_not("a number")),
        }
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
        let mut result = Self { unit: Rc::clone(unit), form: Form::Plain, ..self.clone() };
        result.is_difference |= unit.role() == Role::Difference;
        if result.is_difference && self.zero().is_some() {
            return Err(self.not_amounts(self, "make a difference of one value"));
        } else if result.is_difference {
            result.unit = Rc::new(unit.step());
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
        self.unit.0.is_empty()
            && matches!(self.amount.as_number(), Some(Number::Int(0) | Number::Float(0.0)))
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
                .then(|| "give the number a unit".to_owned())
                .or_else(|| own::missing_rate(&self.unit, &other.unit));
            return Err(RuntimeError::new(format!("cannot {doing} {a} and {b}")).help(help));
        } else if (self.zero().is_some() && other.is_difference)
            || (self.is_difference && other.zero().is_some())
        {
            return Err(self.not_amounts(other, &format!("{doing} a point and a difference")));
        } else if self.may_be_rise() && other.zero().is_some() {
            return Err(rise_or_point(&other.unit).unquoted());
        }
        self.check_bare_angle(other, ANGLE_TOLERANCE, context)?;
        Ok((self.clone(), other.converted(&self.unit, context)?))
    }

    pub fn is_time(&self) -> bool {
        self.unit.dimension() == table::TIME
    }

    /// Both in one unit, for a comparison, in which a level is the power that it stands for.
    fn comparable(&self, other: &Self, context: &Context) -> Result<(Self, Self)> {
        if self.anniversary.is_some() != other.anniversary.is_some() {
            let [a, b] = [(self, other), (other, self)].map(|it| it.0.clone().beside(&it.1.unit));
            return a.aligned(&b, "compare", context);
        }
        match self.unit.dimension() == other.unit.dimension() || other.is_bare_zero() {
            true => self.aligned(other, "compare", context),
            false => self.as_power(context)?.aligned(&other.as_power(context)?, "compare", context),
        }
    }
}

impl Object for Quantity {
    fn type_name(&self) -> &'static str {
        "quantity"
    }

    fn write(&self, out: &mut String, context: &Context) -> Result<()> {
        out.push_str(&self.text(context)?);
        Ok(())
    }

    fn format(&self, format: &Format, context: &Context) -> Option<Result<String>> {
        if !format.is_numeric() {
            return Some(self.text(context));
        }
        Some(self.amount.format(&format.without_width(), context).map(|text| self.labelled(&text)))
    }

    fn equals(&self, other: &Value, context: &Context) -> Option<Result<bool>> {
        let is_alike = |other: &Self| {
            let is_point_and_rise = |a: &Self, b: &Self| a.zero().is_some() && b.is_difference;
            let dimension = |it: &Self| it.as_power(context).ok().map(|it| it.unit.dimension());
            // Two currencies may well be equal, so that is an error and not `false`.
            (other.is_bare_zero()
                || dimension(self) == dimension(other)
                || own::missing_rate(&self.unit, &other.unit).is_some())
                && !(is_point_and_rise(self, other) || is_point_and_rise(other, self))
        };
        let Some(other) = Self::of(other).filter(is_alike) else { return Some(Ok(false)) };
        Some(
            self.comparable(&other, context).and_then(|(a, b)| a.amount.equals(&b.amount, context)),
        )
    }

    fn landmark(&self, context: &Context) -> Option<Value> {
        let base = Rc::new(Unit::in_base_units(&self.unit.dimension()));
        // A turn may equal a cycle or 2π radians, so those are not told apart.
        (!self.unit.has(Role::Turns) && self.unit.dimension() != table::LEVEL)
            .then(|| Some(self.converted(&base, context).ok()?.amount))?
    }

    fn order(&self, other: &Value, context: &Context) -> Option<Result<Ordering>> {
        if let Some(sign) = other.infinite_sign() {
            return Some(Ok(0.cmp(&sign)));
        }
        let pair = self.comparable(&Self::of(other)?, context);
        Some(pair.and_then(|(a, b)| a.amount.order(&b.amount, context)))
    }

    fn operate(
        &self,
        operator: Binary,
        a: &Value,
        b: &Value,
        context: &Context,
    ) -> Option<Result<Value>> {
        let (a, b) = (Self::of(a)?, Self::of(b)?);
        let converts = matches!(operator, Binary::Divide | Binary::FloorDivide | Binary::Modulo);
        if converts { a.beside(&b.unit) } else { a }.combine(operator, &b, context).transpose()
    }

    fn operate_alone(&self, operator: Unary, context: &Context) -> Option<Result<Value>> {
        Some(match operator {
            Unary::Negate if self.zero().is_some() => Err(self.not_amounts(self, "negate this")),
            Unary::Negate | Unary::Plus => {
                unary(operator, &self.amount, context).map(|it| self.with(it).value())
            }
            Unary::SquareRoot => self.raised(&Number::Ratio(2, 1).into(), context),
            _ => return None,
        })
    }

    fn children(&self) -> Vec<&Value> {
        vec![&self.amount]
    }
}
