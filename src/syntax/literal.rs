//! What the text of a literal stands for.

use super::mistakes;
use crate::base::{Diagnostic, Span, plain_spelling};

#[rustfmt::skip]
pub(crate) const VULGAR_FRACTIONS: &[(char, &str)] = &[
    ('½', "1/2"), ('⅓', "1/3"), ('⅔', "2/3"), ('¼', "1/4"), ('¾', "3/4"), ('⅛', "1/8"), ('⅜', "3/8"),
    ('⅝', "5/8"), ('⅞', "7/8"),
];

/// Each word, and its size.
pub(crate) const MULTIPLIERS: &[(&str, i64)] = &[
    ("thousand", 1000),
    ("million", 1_000_000),
    ("billion", 1_000_000_000),
    ("trillion", 1_000_000_000_000),
];

pub(crate) const MONEY_SUFFIXES: &[(&str, i64)] =
    &[("k", 1000), ("K", 1000), ("M", 1_000_000), ("bn", 1_000_000_000)];

/// The exponent of a number that is written `10^8` or `10⁻³`.
pub(crate) fn exponent_of_ten(number: &str) -> Option<String> {
    let rest = number.strip_prefix("10")?;
    rest.strip_prefix('^')
        .map(String::from)
        .or(Some(superscript_digits(rest)).filter(|it| !it.is_empty()))
}

/// The parts whose sum is a number such as `2½`, `1,250k`, `10^8` or `3 million`, and what scales it.
pub(crate) fn number_parts(text: &str) -> (String, i64) {
    if let Some(exponent) = exponent_of_ten(text) {
        return (format!("1e{exponent}"), 1);
    }
    let word = MULTIPLIERS
        .iter()
        .chain(MONEY_SUFFIXES)
        .find_map(|it| Some((text.strip_suffix(it.0)?, it.1)));
    let (digits, scale) = word.unwrap_or((text, 1));
    let plain = |text: String, &(sign, fraction): &(char, &str)| {
        text.replace(sign, &format!(" {fraction}"))
    };
    (VULGAR_FRACTIONS.iter().fold(digits.replace(',', ""), plain), scale)
}

/// Whether a number starts with `0x`, `0b` or `0o`.
pub(crate) fn has_radix_prefix(number: &str) -> bool {
    number.chars().nth(1).is_some_and(|second| "xXbBoO".contains(plain_spelling(second)))
}

/// The digit or sign that a superscript stands for.
pub(crate) fn lowered(raised: char) -> Option<char> {
    let mut pairs = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻".chars().zip("0123456789+-".chars());
    pairs.find(|pair| pair.0 == raised).map(|pair| pair.1)
}

/// `⁻³` as `-3`.
pub(crate) fn superscript_digits(text: &str) -> String {
    text.chars().filter_map(lowered).collect()
}

/// The part of a whole string token that is between its quotes.
pub(crate) fn string_content(text: &str, span: Span) -> Span {
    let literal = &text[span.range()];
    let quoted = literal.strip_prefix(['f', 'r']).unwrap_or(literal);
    let quotes = if quoted.starts_with("\"\"\"") { 3 } else { 1 };
    Span { start: span.end - quoted.len() as u32 + quotes, end: span.end - quotes }
}

/// Resolves the escapes in a string's content and, in an f-string, its doubled braces.
pub(crate) fn unescape(text: &str, span: Span, is_format: bool) -> Result<String, Diagnostic> {
    let mut rest = &text[span.range()];
    let mut result = String::new();
    while let Some(index) =
        rest.find(|character| character == '\\' || (is_format && "{}".contains(character)))
    {
        result.push_str(&rest[..index]);
        rest = &rest[index..];
        let Some((character, length)) = escape(rest) else {
            let start = span.range().end - rest.len();
            return Err(mistakes::unknown_escape(start, rest));
        };
        result.push(character);
        rest = &rest[length..];
    }
    Ok(result + rest)
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    let character = match *text.as_bytes().get(1)? {
        b'n' => '\n',
        b't' => '\t',
        b'r' => '\r',
        b'f' => '\u{c}',
        b'u' => {
            let (code, _) = text
                .strip_prefix("\\u{")?
                .split_once('}')
                .filter(|(code, _)| !code.starts_with('+'))?;
            return Some((char::from_u32(u32::from_str_radix(code, 16).ok()?)?, code.len() + 4));
        }
        same @ (b'\\' | b'"' | b'\'') => char::from(same),
        brace @ (b'{' | b'}') if !text.starts_with('\\') => char::from(brace),
        _ => return None,
    };
    Some((character, 2))
}
