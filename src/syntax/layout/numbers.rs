//! Numbers that the lexer has cut into several tokens: `2 1/2`, `1:30`, `9:15 am`, `4 July 2026` and `$1,250`.

use super::Layout;
use crate::base::{Span, plain_spelling};
use crate::calendar::extent;
use crate::syntax::literal::{MONEY_SUFFIXES, MULTIPLIERS, VULGAR_FRACTIONS};
use crate::syntax::mistakes;
use crate::syntax::token::{Kind, Token, lex, number_length};
use crate::syntax::unit::{Factor, Place, Scanner};
use crate::units::table;

/// Rulers and recipes give these in fractions.
const CUSTOMARY: &[&str] = &[
    "inch", "in", "ft", "yd", "mi", "acre", "cup", "tbsp", "tsp", "floz", "pint", "qt", "gal",
    "oz", "lb", "hp", "h",
];

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The length of the likes of `3/8` at the start of a text, or 0.
fn proper_fraction(text: &str) -> usize {
    if let Some((sign, _)) = VULGAR_FRACTIONS.iter().find(|it| text.starts_with(it.0)) {
        return sign.len_utf8();
    }
    let (above, rest) = text.split_at(digits(text));
    let below = rest.strip_prefix('/').map_or("", |rest| &rest[..number_length(rest)]);
    match (above.parse::<u8>(), below.parse::<u8>()) {
        (Ok(a), Ok(b)) if 0 < a && a < b && b <= 64 => above.len() + 1 + below.len(),
        _ => 0,
    }
}

/// The length of the likes of `million` at the start of a text, or 0.
fn multiplier(text: &str) -> usize {
    let word = text.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or("");
    if MULTIPLIERS.iter().any(|it| it.0 == word) { word.len() } else { 0 }
}

/// The likes of `6 1/2"` after a token, if that is less than a foot.
fn inches_after(token: Token, text: &str) -> Option<Span> {
    let first = lex(text, token.span.range().end).next().filter(|it| it.kind == Kind::Number)?;
    let (start, whole) = (first.span.range().start, first.span.range().end);
    let end = (start + proper_fraction(&text[start..]))
        .max(whole + extent::spaced(&text[whole..], proper_fraction));
    let unit = lex(text, first.span.range().start).find(|it| it.span.range().start >= end)?;
    let is_inch = unit.kind == Kind::Mark && text[end..].starts_with(['"', '″'])
        || matches!(&text[unit.span.range()], "in" | "inch" | "inches");
    let size: String = text[start..whole].chars().map(plain_spelling).collect();
    let is_a_foot = !text[whole..].starts_with('/') && size.parse().is_ok_and(|it: f64| it >= 12.0);
    (is_inch && !is_a_foot).then_some(first.span.to(unit.span))
}

/// The length of the likes of `10^8` or `10⁻³` at the start of a text, or 0.
fn power_of_ten(text: &str) -> usize {
    let Some(rest) = text.strip_prefix("10") else { return 0 };
    let exponent = rest.strip_prefix('^').map(|it| it.strip_prefix('-').unwrap_or(it));
    match (exponent, lex(rest, 0).next()) {
        (Some(exponent), _) if digits(exponent) > 0 => {
            text.len() - exponent.len() + digits(exponent)
        }
        (_, Some(Token { kind: Kind::Superscript, span })) if span.start == 0 => {
            2 + span.range().end
        }
        _ => 0,
    }
}

impl Layout {
    /// Leaves out the hyphen of `5'-11"`, as drawings write it. Says whether it is one.
    pub(super) fn take_hyphen(&mut self, hyphen: Token, text: &str) -> bool {
        let [.., feet, mark] = self.output.tokens[..] else { return false };
        let Some(inches) = text[mark.span.range()]
            .ends_with(['\'', '′'])
            .then(|| inches_after(hyphen, text))
            .flatten()
        else {
            return false;
        };
        if !mark.touches(hyphen) || hyphen.span.end < inches.start {
            self.output.fail(mistakes::feet_and_inches(feet.span.to(mark.span), inches, text));
        }
        true
    }

    #[inline]
    pub(super) fn take_number(&mut self, mut token: Token, text: &str) {
        // Most numbers are followed by none of these, and one test says so.
        if let [b':' | b'/' | b'^' | b'k' | b'a' | b'p' | b'A' | b'P' | 0x80.., ..]
        | [b' ', b'1'..=b'9' | b'A'.., ..] = text.as_bytes()[token.span.range().end..]
        {
            token = self.whole_number(token, text);
        }
        if matches!((self.previous.kind, token.kind), (Kind::Unit | Kind::GluedUnit, Kind::Number))
            && self.continues_quantity(token, text)
        {
            self.push(Token {
                kind: Kind::ImpliedPlus,
                span: Span { end: token.span.start, ..token.span },
            });
        }
        self.push_whole(token);
    }

    fn whole_number(&mut self, first: Token, text: &str) -> Token {
        let (rest, length) = (&text[first.span.range().start..], first.span.range().len());
        let with = |kind, length: usize| Token {
            kind,
            span: Span { end: first.span.start + length as u32, ..first.span },
        };
        let [time, clock, fraction] =
            [extent::time_of_day, extent::clock, proper_fraction].map(|it| it(rest));
        let mixed = extent::spaced(&rest[length..], proper_fraction);
        if clock > 0 && !self.brackets.has_free_colon() {
            first
        } else if time > 0 && (clock > 0 || self.is_hour(first, time, text)) {
            with(Kind::Date, time + extent::spaced(&rest[time..], extent::zone))
        } else if clock > 0
            && let zone @ 1.. = extent::spaced(&rest[clock..], extent::zone)
        {
            with(Kind::Date, clock + zone)
        } else if let date @ 1.. = extent::named_date(rest) {
            with(Kind::Date, date)
        } else if let word @ 1.. = extent::spaced(&rest[length..], multiplier) {
            with(Kind::Number, length + word)
        } else if clock > 0 {
            with(Kind::Clock, clock)
        } else if mixed > 0 && digits(rest) == length {
            with(Kind::Number, length + mixed)
        } else if let power @ 1.. = power_of_ten(rest)
            && !matches!(self.previous.kind, Kind::Caret | Kind::Root)
            && self.is_before_unit(with(Kind::Number, power), text)
        {
            with(Kind::Number, power)
        } else if rest[length..].starts_with('k')
            && !self.names.variables.contains(&first.span.end)
            && self.is_before_unit(with(Kind::Number, length + 1), text)
        {
            self.output.guesses.push(Span { start: first.span.end, end: first.span.end + 1 });
            with(Kind::Number, length + 1)
        } else if fraction > 0 && self.is_before_customary(with(Kind::Number, fraction), text) {
            with(Kind::Number, fraction)
        } else {
            first
        }
    }

    /// Whether the likes of `5 pm` is a time. By itself it is five picometres, and `5am` may be a product.
    fn is_hour(&mut self, number: Token, length: usize, text: &str) -> bool {
        let end = number.span.range().start + length;
        let half = Span::new(end - 2..end);
        let is_time = |at: usize| {
            let found = text.get(at..).map_or("", |rest| &rest[..extent::time_of_day(rest)]);
            !found.is_empty() && (found.contains(':') || !found.ends_with("pm"))
        };
        let is_in_statement = |at: &usize| !matches!(text.as_bytes().get(*at), Some(b'\n' | b';'));
        let before = (0..end).rev().take(24).take_while(is_in_statement);
        let mut near = before.chain((end..end + 8).take_while(is_in_statement));
        let is_moved = || match lex(text, end).take(2).collect::<Vec<_>>()[..] {
            [Token { kind: Kind::Plus | Kind::Minus, .. }, Token { kind: Kind::Number, span }] => {
                let unit = self.scan(span.end, Place::Apart, text);
                extent::clock(&text[span.range().start..]) > 0
                    || unit.first().is_some_and(|it| it.term.dimension() == table::TIME)
            }
            _ => extent::spaced(&text[end..], extent::zone) > 0,
        };
        // `11pm - 5pm`
        let is_in_span = || {
            let later = text[end..].trim_start_matches(' ').strip_prefix('-');
            let is_hour = |it: &str| {
                extent::time_of_day(it) > 0 && matches!(it[..digits(it)].parse(), Ok(1..=12))
            };
            (is_hour(&text[number.span.range().start..])
                && later.is_some_and(|it| is_hour(it.trim_start_matches(' '))))
                || matches!(
                    self.output.tokens[..],
                    [.., Token { kind: Kind::Date, .. }, Token { kind: Kind::Minus, .. }]
                )
        };
        let is_hour = !self.names.variables.contains(&half.start)
            && (near.any(is_time) || is_moved() || is_in_span());
        self.output.guesses.extend((is_hour && number.span.end == half.start).then_some(half));
        is_hour
    }

    /// Whether a space and a unit follow, as in `10^8 m/s` and `4.7k ohm`. `in` and `as` may be operators.
    fn is_before_unit(&self, number: Token, text: &str) -> bool {
        let end = number.span.range().end;
        text[end..].starts_with(' ')
            && lex(text, end)
                .next()
                .is_some_and(|it| !matches!(&text[it.span.range()], "in" | "as"))
            && !self.scan(number.span.end, Place::Apart, text).is_empty()
    }

    fn is_before_customary(&self, fraction: Token, text: &str) -> bool {
        let after = &text[fraction.span.range().end..];
        let is_operand = self.previous.touches(fraction)
            && matches!(self.previous.kind, Kind::Slash | Kind::Caret | Kind::Root);
        let is_customary = || match &self.scan(fraction.span.end, Place::Apart, text)[..] {
            [only] => only.term.power == 1 && CUSTOMARY.contains(&&*only.term.symbol()),
            _ => false,
        };
        // `1/2 in xs` looks for an item.
        let word = lex(text, fraction.span.range().end).next().filter(|it| it.kind == Kind::In);
        let is_inch = word.map(|word| {
            crate::syntax::unit::is_inch(text, word, self.brackets.level.newlines_matter)
        });
        !is_operand
            && self.previous.kind != Kind::Caret
            && (after.starts_with(['"', '″'])
                || is_inch.unwrap_or_else(|| after.starts_with(' ') && is_customary()))
    }

    /// Takes `$45/h` or `EUR 20` as a number and then a unit. Says whether it did.
    pub(super) fn take_money(&mut self, sign: Token, text: &str) -> bool {
        let Some(mut number @ Token { kind: Kind::Number, .. }) =
            lex(text, sign.span.range().end).next()
        else {
            return false;
        };
        let Some(term) = self.names.units.own(&text[sign.span.range()]) else { return false };
        let mut last = number;
        while let Some(group) = text[last.span.range().end..].strip_prefix(',')
            && digits(group) == 3
            && digits(&text[last.span.range()]) == last.span.range().len()
            && last.span.range().len() <= 3
        {
            let start = last.span.range().end + 1;
            last.span = Span::new(start..start + number_length(group));
        }
        number.span.end = last.span.end;
        if last.span != number.span && self.brackets.level.has_items {
            self.output.fail(mistakes::comma_in_amount(sign.span.to(number.span), text));
        }
        // `$65k` and `$3 million`
        if let Some(word) = lex(text, last.span.range().end).next().filter(|it| {
            MONEY_SUFFIXES.iter().any(|suffix| suffix.0 == &text[it.span.range()])
                || multiplier(&text[it.span.range()]) > 0
        }) {
            (last, number.span.end) = (word, word.span.end);
        }
        let currency = Factor { end: number.span.end, ..Factor::alone(sign.span, term) };
        let factors = Scanner::new(text, &self.names, last.span.start, Place::Apart)
            .after_number(Some(currency));
        self.push(number);
        self.push_unit(Kind::Unit, sign.span.start, factors)
    }
}
