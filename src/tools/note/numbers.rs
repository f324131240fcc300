//! How a note shows a value. Rounding is for show only.

use crate::number::{Context, Format, Number};
use crate::value::{Quantity, Result, Value};

pub(super) const DIGITS: usize = 6;
/// A longer list or text is cut short.
const LONGEST: usize = 120;

pub(super) struct Shown {
    pub text: String,
    /// What the text stands for, if that is not quite the value.
    pub rounded: Option<Value>,
}

/// A value to so many significant digits, or in the format that `display` has set.
pub(super) fn show(
    value: &Value,
    digits: usize,
    display: Option<&Format>,
    context: &Context,
) -> Result<Shown> {
    let value = &value.with_readable_prefix(context)?;
    let quantity = value.downcast::<Quantity>();
    let has_form = value.style().is_some() || quantity.is_some_and(Quantity::has_own_form);
    let Some(number) = quantity.map_or(value, |it| &it.amount).as_number().filter(|_| !has_form)
    else {
        return show_other(value, digits, display, context);
    };
    let is_money = quantity.is_some_and(Quantity::is_money)
        && number.stored_f64().is_some_and(|it| (1.0..1e15).contains(&it.abs()));
    let usual = || match number.is_integer() && number.size_in_digits() <= 15 {
        true => Format::default(),
        false if is_money && quantity.is_some_and(|it| it.unit.only().is_some()) => {
            Format::places(2 + digits - DIGITS)
        }
        false => Format::significant(digits),
    };
    // A format such as `x` does not suit every number.
    let chosen = display.and_then(|format| format.without_width().number(&number, context).ok());
    let text = chosen.clone().map_or_else(|| usual().number(&number, context), Ok)?;
    let plain = text
        .replace([',', '+', '%', '-'], "")
        .replace('e', if text.contains("e-") { "e-" } else { "e" });
    let size = context.formula(Number::parse(&plain, context)?.unwrap_or(number.clone()));
    let read = (size * if text.starts_with('-') { -1 } else { 1 }
        / if text.ends_with('%') { 100 } else { 1 })
    .value?;
    // Finding out whether a float is exactly what it shows could take long, and would change nothing.
    let is_exact = number.is_exact() && read.compare_stored(&number).is_eq();
    Ok(match quantity {
        Some(quantity) => Shown {
            text: if chosen.is_some() {
                quantity.labelled(&text)
            } else {
                quantity.with_cents(text)
            },
            rounded: (!is_exact).then(|| quantity.with(read.into()).value()),
        },
        None => Shown { text, rounded: (!is_exact).then(|| read.into()) },
    })
}

fn show_other(
    value: &Value,
    digits: usize,
    display: Option<&Format>,
    context: &Context,
) -> Result<Shown> {
    let rough = |text| Ok(Shown { text, rounded: Some(value.clone()) });
    match value {
        Value::List(list)
            if list.len() <= LONGEST / 4
                && list.items().iter().all(|it| Quantity::of(it).is_some()) =>
        {
            let all = list
                .items()
                .iter()
                .map(|it| show(it, digits, display, context))
                .collect::<Result<Vec<_>>>()?;
            let text = format!("[{}]", Vec::from_iter(all.iter().map(|it| &*it.text)).join(", "));
            let items = all
                .iter()
                .zip(list.items().to_vec())
                .map(|(shown, item)| shown.rounded.clone().unwrap_or(item));
            Ok(Shown {
                text,
                rounded: all.iter().any(|it| it.rounded.is_some()).then(|| items.collect()),
            })
        }
        _ if value.as_number().is_none()
            && Quantity::of(value).is_some_and(|it| !it.has_own_form()) =>
        {
            let text = value.format(display.unwrap_or(&Format::significant(digits)), context)?;
            if text == value.to_text(context)? {
                Ok(Shown { text, rounded: None })
            } else {
                rough(text)
            }
        }
        _ => value
            .try_whole(LONGEST, context)
            .map_or_else(rough, |text| Ok(Shown { text, rounded: None })),
    }
}
