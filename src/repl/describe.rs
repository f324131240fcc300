//! How the REPL shows a result: it says what is approximate, and shortens what is huge.

use crate::diagnostic::{abbreviate, grouped, last_characters};
use crate::error::Result;
use crate::number::{Context, Number};
use crate::value::Value;

/// A longer value is shortened.
const LONGEST: usize = 2_000;
const SEE_ALL: &str = "print(ans) shows all";

/// `None` for a value that is shown as `print` shows it.
pub(super) fn describe(value: &Value, context: &Context) -> Result<Option<String>> {
    if let Some(number) = value.as_number() {
        return describe_number(&number, context).map(Some);
    }
    Ok(match (value, value.length()) {
        (Value::String(text), Some(length)) if length > 5 * LONGEST => {
            Some(format!("{}\n({} characters; {SEE_ALL})", abbreviate(text, 400), grouped(length)))
        }
        (Value::Object(object), _) if let Some((summary, size)) = object.summary() => {
            Some(format!("{summary}\n({size}; {SEE_ALL})"))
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

pub(super) fn in_one_line(value: &Value, context: &Context) -> Result<String> {
    value
        .as_number()
        .filter(|number| number.size_in_digits() <= 200)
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
        _ if number.is_shown_exactly(context) => text,
        true if number.size_in_digits() <= 40 => {
            format!("{} ≈ {text}", number.to_fraction_text(context)?)
        }
        true => format!("≈ {text} (held exactly, as a long fraction)"),
        false if number.is_plain() => format!("≈ {text} (unchecked)"),
        false => format!("≈ {text}"),
    })
}
