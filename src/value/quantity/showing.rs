//! A quantity as text: `3 days`, `$4.50/h`, `1:30` and `5 ft 11 inch`.

use std::rc::Rc;

use super::{Origin, Quantity};
use crate::base::Binary;
use crate::number::{Context, Number, Style};
use crate::units::{Role, Term, Unit, table};
use crate::value::operators::binary;
use crate::value::{Result, Value};

/// How it prints. A sum keeps the form of its left side.
#[derive(Clone)]
pub(super) enum Form {
    Plain,
    Styled(Style),
    Split(Rc<[Rc<Unit>]>),
}

impl Quantity {
    pub fn labelled(&self, number: &str) -> String {
        let unit = self.unit.to_string();
        let number = if number.contains(' ') { &format!("({number})") } else { number };
        if let Some(first @ Term { power: 1, own: Some(own), .. }) = self.unit.0.first()
            && own.is_sign()
            && !number.starts_with('(')
        {
            let digits = number.trim_start_matches(['-', '+']);
            let (sign, rest) = unit.split_at(first.symbol().len());
            return [&number[..number.len() - digits.len()], sign, digits, rest].concat();
        }
        let is_word = matches!(self.unit.role(), Role::Word | Role::Calendar);
        match &*unit {
            _ if !is_word || matches!(number, "1" | "-1") || unit.ends_with('s') => {
                format!("{number} {unit}")
            }
            "century" => format!("{number} centuries"),
            _ => format!("{number} {unit}s"),
        }
    }

    pub(super) fn text(&self, context: &Context) -> Result<String> {
        match (&self.form, self.amount.as_number()) {
            (Form::Split(units), Some(amount)) => return self.split(&amount, units, context),
            (Form::Styled(Style::Clock(colons)), Some(amount))
                if self.unit.0[0].symbol() == "h" =>
            {
                let minutes = amount.multiply(&Number::Int(60), context)?;
                let style = Style::Clock(if minutes.is_integer() { *colons } else { 2 });
                let text = style.show(&amount, context)?;
                return Ok(if self.unit.only().is_some() { text } else { self.labelled(&text) });
            }
            (Form::Styled(style), Some(amount)) if let Ok(text) = style.show(&amount, context) => {
                return Ok(self.labelled(&text));
            }
            _ => {}
        }
        Ok(self.with_cents(self.amount.to_text(context)?))
    }

    pub fn is_money(&self) -> bool {
        self.unit.0.first().is_some_and(|it| it.is_money() && it.power == 1)
    }

    /// Labels a number, which as money has at least two places.
    pub fn with_cents(&self, mut number: String) -> String {
        if self.is_money() && !number.contains(char::is_alphabetic) {
            number += match number.split_once('.').map(|it| it.1.len()) {
                None => ".00",
                Some(1) => "0",
                _ => "",
            };
        }
        self.labelled(&number)
    }

    fn split(&self, amount: &Number, units: &[Rc<Unit>], context: &Context) -> Result<String> {
        let is_negative = amount.sign(context)? < 0;
        let mut rest =
            self.with(if is_negative { amount.negate(context)? } else { amount.clone() }.into());
        let mut parts = Vec::new();
        for (index, unit) in units.iter().enumerate() {
            rest = rest.converted(unit, context)?;
            let (all, is_last) = (rest.amount.number()?, index + 1 == units.len());
            let (whole, left) = all.floor_divide(&Number::Int(1), context)?;
            let part = if is_last { all } else { whole };
            if part.sign(context)? != 0 || (is_last && parts.is_empty()) {
                parts.push(rest.labelled(&part.to_text(context)?));
            }
            rest.amount = left.into();
        }
        Ok([if is_negative { "-" } else { "" }, &parts.join(" ")].concat())
    }

    /// Whether the likes of `0:20` or `1/3 cup` shows all of an amount whose decimals have no end.
    pub fn is_exact_in_its_form(&self, context: &Context) -> bool {
        let last_part = match &self.form {
            Form::Styled(Style::Fraction) => {
                return self.amount.as_number().is_some_and(|it| it.is_exact());
            }
            Form::Styled(Style::Clock(_)) => {
                binary(Binary::Multiply, &self.amount, &Value::Int(3600), context)
            }
            Form::Split(units) => {
                self.converted(&units[units.len() - 1], context).map(|it| it.amount)
            }
            _ => return false,
        };
        last_part.and_then(|it| it.number()).is_ok_and(|it| it.is_shown_exactly(context))
    }

    pub fn has_own_form(&self) -> bool {
        !matches!(self.form, Form::Plain)
    }
}

impl Value {
    /// A quantity whose unit was worked out, with the prefix that makes it easy to read: `2.55 mA`.
    pub fn with_readable_prefix(&self, context: &Context) -> Result<Self> {
        let readable = |quantity: &Quantity| {
            let term = quantity.unit.only().filter(|_| quantity.origin != Origin::Given)?;
            let named = Unit::named_for(&quantity.unit.dimension())?;
            named.0[0].has_name_of(term).then_some(())?;
            let size = quantity.amount.as_number()?.stored_f64().filter(|&it| it != 0.0)?.abs();
            let power = ((size.log10() + 1e-9) / 3.0).floor() as i64 * 3;
            let power = power + term.prefix.map_or(0, |it| i64::from(it.power));
            // Nobody speaks of kiloseconds or megametres.
            let most = match term.definition.symbols[0] {
                "s" | "F" | "H" | "C" => 0,
                "m" | "g" => 3,
                _ => 12,
            };
            (power >= -12 && power <= most + 3).then_some(())?;
            let prefix = table::PREFIXES
                .iter()
                .find(|it| (it.base, it.power.into()) == (10, power.min(most)));
            Some(Rc::new(Unit(vec![Term { prefix, ..term.clone() }])))
        };
        match self.downcast::<Quantity>().and_then(|it| Some((it, readable(it)?))) {
            Some((quantity, unit)) => Ok(quantity.converted(&unit, context)?.value()),
            None => Ok(self.clone()),
        }
    }
}
