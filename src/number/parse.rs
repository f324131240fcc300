//! Numbers from text: the language's literals, and what `number` reads.

use std::borrow::Cow;
use std::f64::consts::LOG2_10;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::arithmetic::common_factor;
use super::power::integer_power;
use super::{Context, Number, Result, check_size};
use crate::base::{is_space, plain_spelling};

fn in_ascii(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.chars().map(plain_spelling).collect() }
}

/// The digits without their separators, if each `_` stands between two of them.
fn digits_of(text: &str, radix: u32) -> Option<Cow<'_, str>> {
    let is_group =
        |group: &str| !group.is_empty() && group.chars().all(|digit| digit.is_digit(radix));
    (text.is_empty() || text.split('_').all(is_group))
        .then(|| if text.contains('_') { text.replace('_', "").into() } else { text.into() })
}

/// Whether the text is negative, and the text without its sign.
fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

/// The radix that a `0x`, `0b` or `0o` names, and the digits after it.
fn split_prefix(text: &str) -> Option<(u32, &str)> {
    let radix = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'b' | b'B', ..] => 2,
        [b'0', b'o' | b'O', ..] => 8,
        _ => return None,
    };
    Some((radix, &text[2..]))
}

impl Number {
    /// Reads a signed literal or `a/b`, with any space around it. `None` if it is neither.
    pub fn parse(text: &str, context: &Context) -> Result<Option<Self>> {
        if let Ok(small) = text.parse() {
            return Ok(Some(Self::Int(small)));
        }
        let signed = |text: &str| -> Result<Option<Self>> {
            let (negative, literal) = split_sign(text.trim_matches(is_space));
            Ok(Self::parse_literal(literal, context)?
                .map(|number| if negative { number.negate_stored() } else { number }))
        };
        let text = in_ascii(text);
        let Some((above, below)) = text.split_once('/') else { return signed(&text) };
        // `01/2024` and `1/05` are dates.
        let is_padded = |text: &str| matches!(text.trim().as_bytes(), [b'0', b'0'..=b'9', ..]);
        if is_padded(above) || is_padded(below) {
            return Ok(None);
        }
        signed(above)?
            .zip(signed(below)?)
            .map(|(above, below)| above.divide(&below, context))
            .transpose()
    }

    /// Whether text is a number, however large. This does none of the arithmetic.
    pub fn is_well_formed(text: &str) -> bool {
        let context = Context {
            budget: crate::base::Budget::new(Default::default(), Some(0)),
            ..Context::default()
        };
        !matches!(Self::parse(text, &context), Ok(None))
    }

    /// Reads a signed integer in a radix from 2 to 36, with or without that radix's prefix.
    pub fn parse_radix(text: &str, radix: u32, context: &Context) -> Result<Option<Self>> {
        let text = in_ascii(text);
        let (negative, text) = split_sign(text.trim_matches(is_space));
        let digits = split_prefix(text)
            .filter(|&(named, _)| named == radix)
            .map_or(text, |(_, digits)| digits);
        Ok(parse_digits(digits, radix, context)?
            .map(Self::from)
            .map(|number| if negative { number.negate_stored() } else { number }))
    }

    fn parse_literal(text: &str, context: &Context) -> Result<Option<Self>> {
        if let Some((radix, digits)) = split_prefix(text) {
            return Ok(parse_digits(digits, radix, context)?.map(Self::from));
        }
        if let Some(small) = parse_short_decimal(text) {
            return Ok(Some(small));
        }
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, places) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let (negative, exponent) = split_sign(exponent);
        let (Some(whole), Some(places), Some(exponent)) =
            (digits_of(whole, 10), digits_of(places, 10), parse_digits(exponent, 10, context)?)
        else {
            return Ok(None);
        };
        let Some(units) = parse_digits(&format!("{whole}{places}"), 10, context)? else {
            return Ok(None);
        };
        if units.is_zero() {
            return Ok(Some(Self::Int(0)));
        }
        let exponent = u32::try_from(exponent).map_or(i64::from(u32::MAX), i64::from);
        let exponent = if negative { -exponent } else { exponent } - places.len() as i64;
        check_size(super::log2(&units) + exponent as f64 * LOG2_10)?;
        let scale = integer_power(&UBig::from(10_u8), exponent.unsigned_abs(), &context.budget)?;
        Ok(Some(if exponent >= 0 {
            (units * scale).into()
        } else {
            RBig::from_parts(units.into(), scale).into()
        }))
    }
}

/// Reads the likes of `19.99` in machine words.
pub(crate) fn parse_short_decimal(text: &str) -> Option<Number> {
    let point =
        (2..=18).contains(&text.len()).then(|| text.bytes().position(|it| it == b'.'))??;
    let (whole, places) = (&text[..point], &text[point + 1..]);
    let mut digits = whole.bytes().chain(places.bytes());
    let units = digits.try_fold(0, |units, digit| {
        digit.is_ascii_digit().then(|| units * 10 + i64::from(digit - b'0'))
    })?;
    let scale = 10_u32.checked_pow(places.len() as u32)?;
    let common = common_factor(units, scale);
    let numerator = units / i64::from(common);
    Some(if common == scale {
        Number::Int(numerator)
    } else {
        Number::Ratio(scale / common, numerator)
    })
}

fn parse_digits(text: &str, radix: u32, context: &Context) -> Result<Option<UBig>> {
    let Some(digits) = digits_of(text, radix) else { return Ok(None) };
    check_size((digits.trim_start_matches('0').len() as f64 - 1.0) * f64::from(radix).log2())?;
    Ok(context.budget.await_work(4 * digits.len(), || {
        let digits = digits.to_string();
        move || UBig::from_str_radix(&digits, radix).ok()
    })?)
}
