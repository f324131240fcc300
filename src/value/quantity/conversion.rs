//! `to`, and the conversions that are more than a change of scale.

use std::rc::Rc;

use super::{Form, Origin, Quantity};
use crate::base::Binary;
use crate::calendar::Moment;
use crate::number::{Context, Number, Style};
use crate::units::{Role, Target, Term, Unit, table};
use crate::value::operators::binary;
use crate::value::{Result, RuntimeError, Value, date};

fn unit(name: &str) -> Rc<Unit> {
    Rc::new(Unit::of(&[(name, 1)]))
}

/// Beside a temperature, the coulomb and the farad are degrees.
fn as_temperature(written: &Rc<Unit>) -> Option<Rc<Unit>> {
    match &*written.only()?.symbol() {
        letter @ ("C" | "F") => Some(unit(&format!("°{letter}"))),
        _ => (written.dimension() == table::TEMPERATURE).then(|| Rc::clone(written)),
    }
}

/// A speed and a pace say the same, as do `mpg` and `L/100km`.
fn are_inverses(a: &Unit, b: &Unit) -> bool {
    let has_volume = |unit: &Unit| {
        unit.0.iter().flat_map(Term::spelled_out).any(|it| it.definition.dimension == table::VOLUME)
    };
    a.dimension() == b.inverse().dimension()
        && match a.dimension().physical() {
            Some([1, 0, -1, 0, 0, 0, 0, 0, 0] | [-1, 0, 1, 0, 0, 0, 0, 0, 0]) => true,
            Some([2 | -2, 0, 0, 0, 0, 0, 0, 0, 0]) => has_volume(a) && has_volume(b),
            _ => false,
        }
}

fn power_or_amplitude(power: &str, amplitude: &str) -> RuntimeError {
    RuntimeError::new("this is ambiguous: decibels may compare powers, or amplitudes")
        .quoting(&format!("write `{power}` for a power, or `{amplitude}` for an amplitude"))
}

impl Value {
    /// `TO`
    pub fn convert(&self, target: &Target, context: &Context) -> Result<Self> {
        let quantity = || Quantity::of(self).ok_or_else(|| self.is_not("a quantity"));
        match target {
            Target::Unit(unit) => Ok(quantity()?.beside(unit).convert(unit, context)?.value()),
            Target::Split(units) => {
                let whole = quantity()?.beside(&units[0]).convert(&units[0], context)?;
                Ok(Quantity { form: Form::Split(Rc::clone(units)), ..whole }.value())
            }
            Target::Style(style) => quantity()?.styled(*style, context),
            Target::Date => date::from_unix(self, context),
            Target::Zone(_) | Target::Unix => self
                .downcast::<Moment>()
                .ok_or_else(|| self.is_not("a date"))?
                .convert(target, context),
        }
    }
}

impl Quantity {
    fn styled(self, style: Style, context: &Context) -> Result<Value> {
        let is_plain = self.unit.0.is_empty() || style == Style::Percent;
        let this = if is_plain { self.convert(&Rc::default(), context)? } else { self };
        let number = this.amount.number()?;
        style.show(&number, context)?;
        Ok(match is_plain {
            true => Value::styled(number, style),
            false => Self { form: Form::Styled(style), ..this }.value(),
        })
    }

    pub(super) fn convert(&self, to: &Rc<Unit>, context: &Context) -> Result<Self> {
        super::own::check_defined(to)?;
        let is_point = |unit: &Unit| matches!(unit.role(), Role::Point { .. });
        let (have, want) = (self.unit.dimension(), to.dimension());
        let like = match () {
            _ if have == want && (have != table::LEVEL || is_point(&self.unit) == is_point(to)) => {
                self.clone()
            }
            _ if let (Some(from), Some(to)) = (as_temperature(&self.unit), as_temperature(to))
                && (self.origin == Origin::Given || have == table::TEMPERATURE) =>
            {
                return Self { unit: from, ..self.clone() }
                    .possible(context)?
                    .convert(&to, context);
            }
            _ if are_inverses(&self.unit, to) => {
                let amount = binary(Binary::Divide, &Value::Int(1), &self.amount, context)?;
                Self::new(amount, Rc::new(self.unit.inverse()))
            }
            _ if have == table::POWER && want == table::LEVEL && is_point(to) => {
                let watts = self.converted(&unit("W"), context)?.amount.number()?;
                let level = context.formula(watts).with(&context.int(10), Number::log) * 10;
                Self::new(level.value?.into(), unit("dBW"))
            }
            _ if want == table::POWER && have == table::LEVEL && is_point(&self.unit) => {
                self.as_power(context)?
            }
            _ => return Err(self.cannot_convert(to)),
        };
        let converted = like.converted(to, context)?.possible(context)?;
        Ok(Self { mixes_calendar: false, origin: Origin::Given, form: Form::Plain, ..converted })
    }

    /// A level in `dBm` or `dBW` as watts; any other quantity itself.
    pub(super) fn as_power(&self, context: &Context) -> Result<Self> {
        if self.zero().is_none() || self.unit.dimension() != table::LEVEL {
            return Ok(self.clone());
        }
        let bels = context.formula(self.converted(&unit("dBW"), context)?.amount.number()?) / 10;
        Ok(Self::new(Number::Int(10).power(&bels.value?, context)?.into(), unit("W")))
    }

    fn cannot_convert(&self, to: &Unit) -> RuntimeError {
        let from = &*self.unit;
        let error = RuntimeError::new(format!("cannot convert {} to {}", from.kind(), to.kind()));
        let is_gain = |unit: &Unit| unit.to_string() == "dB";
        let is_ratio =
            |a: &Unit, powers| Unit([&a.0[..], &to.inverse().0].concat()).dimension() == powers;
        match () {
            _ if is_gain(from) && to.0.is_empty() => {
                power_or_amplitude("10^((‹operand›) / 10 dB)", "10^((‹operand›) / 20 dB)")
            }
            _ if is_gain(to) && from.0.is_empty() => {
                power_or_amplitude("(10log10(‹operand›)) dB", "(20log10(‹operand›)) dB")
            }
            _ if let Some(help) = super::own::missing_rate(from, to) => error.help(help),
            _ if from.0.is_empty() => error.quoting(&format!("to give a number a unit, write `(‹operand›) {to}`")),
            _ if as_temperature(&self.unit).is_some() && matches!(&*to.to_string(), "C" | "F") => {
                error.hint("a temperature is in °C or °F, which are also typed degC and degF")
            }
            _ if from.to_string() == "oz" && to.dimension() == table::VOLUME => {
                error.hint("a fluid ounce is written `fl oz`")
            }
            _ if is_ratio(from, table::of(-1, 0, 2, 0)) => error.quoting(&format!(
                "a pound or a kilogram is a mass; for its weight, write `(‹operand›) * standard_gravity to {to}`"
            )),
            _ if is_ratio(from, table::of(1, 0, -2, 0)) => error.quoting(&format!(
                "for the mass that has this weight, write `(‹operand›) / standard_gravity to {to}`"
            )),
            _ => error,
        }
    }
}
