//! How the REPL shows a result: it says what is approximate, and shortens what is huge.

use crate::base::{abbreviate, grouped, last_characters};
use crate::number::{Context, Number};
use crate::value::{Quantity, Result, Value};

/// A longer value is shortened.
const LONGEST: usize = 2_000;
const SEE_ALL: &str = "print(ans) shows all";

/// `None` for a value that is shown as `print` shows it.
pub(super) fn describe(value: &Value, context: &Context) -> Result<Option<String>> {
    if let Some(number) = value.as_number().filter(|_| value.style().is_none()) {
        return describe_number(&number, context).map(Some);
    }
    let value = &value.with_readable_prefix(context)?;
    Ok(match (value, value.length()) {
        (Value::String(text), Some(length)) if length > 5 * LONGEST => {
            Some(format!("{}\n({} characters; {SEE_ALL})", abbreviate(text, 400), grouped(length)))
        }
        (Value::Object(object), _) if let Some((summary, size)) = object.summary() => {
            Some(format!("{summary}\n({size}; {SEE_ALL})"))
        }
        (Value::Object(_), None) if let Some(quantity) = value.downcast::<Quantity>() => {
            let is_rounded =
                is_approximate(value, context) && !quantity.is_exact_in_its_form(context);
            Some(format!("{}{}", if is_rounded { "≈ " } else { "" }, value.to_text(context)?))
        }
        (Value::Object(_), None) if is_approximate(value, context) => {
            Some(format!("≈ {}", value.to_text(context)?))
        }
        (_, Some(length))
            if value.address().is_some() && value.try_whole(LONGEST, context).is_err() =>
        {
            let items = if length == 1 { "item" } else { "items" };
            Some(format!(
                "{}\n({} {items}; {SEE_ALL})",
                value.preview(400, context),
                grouped(length)
            ))
        }
        _ => None,
    })
}

/// Whether a number, or one that is part of an object, is rounded when it is shown.
fn is_approximate(value: &Value, context: &Context) -> bool {
    match value.as_object() {
        Some(object) => object.children().into_iter().any(|part| is_approximate(part, context)),
        None => value.as_number().is_some_and(|number| !number.is_shown_exactly(context)),
    }
}

/// An exact number whose digits are more noise than news.
fn shortened(number: &Number, text: &str, context: &Context) -> Result<Option<String>> {
    let places = text.split_once('.').map_or(0, |(_, rest)| {
        rest.trim_start_matches('0').bytes().take_while(u8::is_ascii_digit).count()
    });
    let is_round = number.is_integer() && text.len() > 15 && text.ends_with("000000000");
    if context.chosen_precision.get().is_some() || !(is_round || places > 20) {
        return Ok(None);
    }
    let float = number.storing(number.to_float(context)?, context)?.to_text(context)?;
    Ok(Some(match is_round {
        true if text.trim_matches(['-', '0']).len() <= 15 => format!("{text} = {float}"),
        true => format!("{text} ≈ {float}"),
        false => format!("≈ {float}"),
    }))
}

pub(super) fn in_one_line(value: &Value, context: &Context) -> Result<String> {
    value
        .as_number()
        .filter(|number| number.size_in_digits() <= 200 && value.style().is_none())
        .map_or_else(|| Ok(value.preview(200, context)), |number| describe_number(&number, context))
}

fn describe_number(number: &Number, context: &Context) -> Result<String> {
    if number.is_integer() && number.size_in_digits() > LONGEST {
        let ends = |digits: i64| {
            Number::Int(10)
                .power(&Number::Int(digits), context)
                .and_then(|unit| number.abs_stored().floor_divide(&unit, context))
        };
        // Only the ends are written out: all of 50,000,000 digits would take a minute.
        let dropped = number.size_in_digits() - 60;
        let first = ends(dropped as i64)?.0.to_text(context)?;
        let last = format!("{:0>30}", ends(30)?.1.to_text(context)?);
        let sign = if number.is_negative() { "-" } else { "" };
        return Ok(format!(
            "{sign}{}{last}\n({} digits; {SEE_ALL})",
            abbreviate(&first, 30),
            grouped(dropped + first.len())
        ));
    }
    let mut text = number.to_text(context)?;
    if text.len() > 5 * LONGEST {
        text = format!(
            "{}{}\n({} characters; {SEE_ALL})",
            abbreviate(&text, 60),
            &last_characters(&text, 30)['…'.len_utf8()..],
            grouped(text.len())
        );
    }
    Ok(match number.is_exact() {
        _ if number.is_shown_exactly(context) => shortened(number, &text, context)?.unwrap_or(text),
        true if number.size_in_digits() <= 5 => {
            format!("{} ≈ {text}", number.to_fraction_text(context)?)
        }
        true if number.size_in_digits() <= 40 => format!("≈ {text}"),
        true => format!("≈ {text} (held exactly, as a long fraction)"),
        false if let Some(form) = number.exact_form(context)? => format!("{form} ≈ {text}"),
        false if number.is_plain() => format!("≈ {text} (unchecked)"),
        false => format!("≈ {text}"),
    })
}
