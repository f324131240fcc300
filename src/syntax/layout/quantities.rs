//! Finds units, conversions, `of` and percent signs. Each is only that where it could be nothing else.

use std::rc::Rc;

use super::Layout;
use super::brackets::Enclosure;
use crate::base::Span;
use crate::calendar::{extent, zones};
use crate::syntax::literal::has_radix_prefix;
use crate::syntax::mistakes;
use crate::syntax::token::{Kind, Token, lex};
use crate::syntax::unit::{self, Factor, Joint, Place, Scanner};
use crate::units::{Target, Term, Unit, spellings, table};

impl Layout {
    /// Takes a word after an operand, if it starts a unit or is the likes of `to`. Says whether it did.
    pub(super) fn take_unit_word(&mut self, token: Token, text: &str) -> bool {
        use Kind::*;
        let (previous, word) = (self.previous, &text[token.span.range()]);
        let is_glued = previous.touches(token);
        let is_on_same_line =
            !text[previous.span.range().end..token.span.range().start].contains('\n');
        let takes_unit = matches!(previous.kind, Number | Clock | CloseParen) && is_on_same_line;
        let kind = match (previous.kind, word) {
            (PercentSign, "of") => Star,
            (PercentSign, "off") => Off,
            (_, "to") if !is_glued => To,
            (_, "as") if !is_glued && let Some(end) = style_after_as(token, text) => {
                self.taken_end = end;
                To
            }
            (_, "mod") if !is_glued => Percent,
            (Number | Unit | GluedUnit, "x") if !is_glued && is_before_number(token, text) => Star,
            (Number, "percent") if !is_glued => PercentSign,
            _ if !is_glued && is_on_same_line && self.is_spaced_factor(token, text) => {
                self.operator(
                    Token {
                        kind: ImpliedTimes,
                        span: Span { end: token.span.start, ..token.span },
                    },
                    true,
                );
                token.kind
            }
            (Number | CloseParen, "unix") if !is_glued => {
                self.output.targets.insert(token.span.start, Target::Date);
                Unit
            }
            (_, "in")
                if takes_unit
                    && unit::is_inch(text, token, self.brackets.level.newlines_matter) =>
            {
                return self.take_unit(token, Place::Apart, text);
            }
            (_, "in") => return self.take_converting_in(token, text),
            (Number, _) if has_radix_prefix(&text[previous.span.range()]) && is_glued => {
                return false;
            }
            (Number, "m") if self.is_minutes(token, text) => {
                self.push_named_unit(token, "min");
                return true;
            }
            (Number | Clock, _) if is_glued && token.kind == Name => {
                return self.take_glued_unit(token, text);
            }
            _ if !takes_unit || (is_glued && token.kind == Name) => return false,
            _ if self.take_unit(token, Place::Apart, text) || self.take_rate(text) => return true,
            _ if spellings::is_ambiguous(word) => {
                self.output.fail(mistakes::unknown_unit(token.span, word));
                Unit
            }
            _ => return false,
        };
        self.operator(Token { kind, ..token }, true);
        true
    }

    /// The `pi` of `2 pi`, or the call in `2 sqrt(3)` or `2pi sqrt(3)`.
    fn is_spaced_factor(&self, word: Token, text: &str) -> bool {
        let is_pi = |it: Token| matches!(&text[it.span.range()], "pi" | "π" | "tau");
        // In `[1 sqrt(2)]` a comma may be missing.
        let is_function = !self.brackets.level.has_items
            && mistakes::COMMON_FUNCTIONS.contains(&&text[word.span.range()])
            && text[word.span.range().end..].starts_with('(');
        let after_number = self.previous.kind == Kind::Number;
        (after_number && is_pi(word)) || (is_function && (after_number || is_pi(self.previous)))
    }

    pub(super) fn scan(&self, start: u32, place: Place, text: &str) -> Vec<Factor> {
        let mut scanner = Scanner::new(text, &self.names, start, place);
        scanner.ends_lines = self.brackets.level.newlines_matter;
        scanner.unit()
    }

    /// Whether an `m` is that of `3h 50m`.
    fn is_minutes(&self, word: Token, text: &str) -> bool {
        matches!(self.output.tokens[..], [.., Token { kind: Kind::ImpliedPlus, .. }, _])
            && self
                .output
                .factors
                .last()
                .is_some_and(|it| it.term.power == 1 && it.term.symbol() == "h")
            && matches!(
                self.scan(word.span.start, Place::Apart, text)[..],
                [Factor { has_power: false, .. }]
            )
    }

    fn take_unit(&mut self, first: Token, place: Place, text: &str) -> bool {
        let mut factors = self.scan(first.span.start, place, text);
        // In `5 ft inch` a number is missing.
        factors.truncate(if is_split(&factors) { 1 } else { factors.len() });
        self.push_unit(Kind::Unit, first.span.start, factors)
    }

    pub(super) fn push_unit(&mut self, kind: Kind, start: u32, factors: Vec<Factor>) -> bool {
        let Some(last) = factors.last() else { return false };
        self.push_whole(Token { kind, span: Span { start, end: last.end } });
        self.output.guesses.extend(factors.iter().filter(|it| it.is_guess).map(|it| it.name));
        self.output.factors.extend(factors);
        true
    }

    /// `5km` may be a product whenever it runs. For `5sec` and `5km per h`, the parser guesses.
    fn take_glued_unit(&mut self, token: Token, text: &str) -> bool {
        if self.names.units.terms(&text[token.span.range()], false).is_none() {
            return false;
        }
        let [whole, product] =
            [Place::Doubtful, Place::Product].map(|it| self.scan(token.span.start, it, text));
        // No product has a `°` before a name.
        let has_degree = product.iter().any(|it| text[it.name.range()].contains('°'));
        match whole.last().map(|it| it.end) > product.last().map(|it| it.end)
            && !is_everyday(&whole, text)
        {
            true => self.push_unit(Kind::Unit, token.span.start, whole),
            false if has_degree || self.previous.kind == Kind::Clock => {
                self.push_unit(Kind::Unit, token.span.start, product)
            }
            false => self.push_unit(Kind::GluedUnit, token.span.start, product),
        }
    }

    /// Takes the `/s` of `5000/s`, or `per day`, after the last token.
    pub(super) fn take_rate(&mut self, text: &str) -> bool {
        let number = self.previous.span;
        let factors =
            Scanner::new(text, &self.names, number.start, Place::Apart).after_number(None);
        // `10/m` is more often a variable that has been forgotten.
        let is_rate = |first: &Factor| {
            !first.is_guess
                || [table::TIME, table::TEMPERATURE, table::AMOUNT]
                    .contains(&first.term.definition.dimension)
        };
        matches!(self.previous.kind, Kind::Number | Kind::PercentSign)
            && factors.first().is_some_and(is_rate)
            && self.push_unit(Kind::Unit, number.end, factors)
    }

    /// Takes an `in` and its target, if it converts.
    fn take_converting_in(&mut self, word: Token, text: &str) -> bool {
        let Some(next) = lex(text, word.span.range().end).next() else { return false };
        let is_of_loop = self.brackets.level.enclosure == Enclosure::Header(Kind::For);
        let is_variable = self.names.variables.contains(&next.span.start);
        let after = || lex(text, next.span.range().end).next().map(|it| it.kind);
        let is_operand =
            || matches!(after(), Some(Kind::OpenParen | Kind::OpenBracket | Kind::Dot));
        if is_of_loop
            || is_variable
            || !matches!(
                next.kind,
                Kind::Name | Kind::In | Kind::Degree | Kind::Currency | Kind::Percent
            )
        {
            return false;
        }
        let name = &text[next.span.range()];
        let zone =
            if self.previous.kind == Kind::Date { extent::zone_or_city } else { extent::zone };
        let is_word = zone(&text[next.span.range().start..]) > 0 || Target::named(name).is_some();
        if (is_word && !is_operand())
            || !self.scan(next.span.start, Place::Doubtful, text).is_empty()
        {
            self.output.guesses.push(next.span);
            self.operator(Token { kind: Kind::To, ..word }, true);
        }
        self.previous.kind == Kind::To
    }

    /// Takes what follows `to`.
    pub(super) fn take_target(&mut self, token: Token, text: &str) {
        let (start, word) = (token.span.start, &text[token.span.range()]);
        let factors = self.scan(start, Place::Target, text);
        let zone = &text[token.span.range().start..];
        let city = &zone[..extent::zone_or_city(zone)];
        let is_of_date = matches!(self.output.tokens[..], [.., Token { kind: Kind::Date, .. }, _]);
        let is_city = factors.is_empty()
            && !city.is_empty()
            && Target::named(word).is_none()
            && (is_of_date || !zones::of_city(city).is_empty());
        let zone = if is_city { city } else { &zone[..extent::zone(zone)] };
        let (target, length) = match Target::named(word) {
            _ if !factors.is_empty() && !zone.contains('/') => {
                if is_split(&factors) {
                    let units = factors.iter().map(|it| Rc::new(Unit(vec![it.term.clone()])));
                    self.output.targets.insert(start, Target::Split(units.collect()));
                }
                self.push_unit(Kind::Unit, start, factors);
                return;
            }
            Some(target) => (Ok(target), word.len()),
            None if zone.is_empty() => (Err(mistakes::unknown_unit(token.span, word)), word.len()),
            None => {
                let span = Span { start, end: start + zone.len() as u32 };
                (zones::named(zone, "").map(Target::Zone).map_err(|it| it.at(span)), zone.len())
            }
        };
        match target {
            Ok(target) => _ = self.output.targets.insert(start, target),
            Err(error) => self.output.fail(error),
        }
        self.push_whole(Token {
            kind: Kind::Unit,
            span: Span { start, end: start + length as u32 },
        });
    }

    /// Whether a number is the `3` of `5 ft 3 inch`.
    pub(super) fn continues_quantity(&self, number: Token, text: &str) -> bool {
        let [.., before, _] = self.output.tokens[..] else { return false };
        let is_marked = text[number.span.range().end..].starts_with(['"', '″']);
        let next = lex(text, number.span.range().end).next();
        before.kind != Kind::To
            && next.is_none_or(|it| {
                it.kind != Kind::In || unit::is_inch(text, it, self.brackets.level.newlines_matter)
            })
            && (is_marked || !self.scan(number.span.end, Place::Apart, text).is_empty())
    }

    /// Whether a `%` is a hundredth, which it is unless an operand follows.
    pub(super) fn is_percent_sign(&self, sign: Token, text: &str) -> bool {
        let ends_lines = self.brackets.level.newlines_matter;
        let mut rest = lex(text, sign.span.range().end)
            .filter(|it| ends_lines || !matches!(it.kind, Kind::Newline | Kind::Comment));
        let Some(next) = rest.next() else { return true };
        match next.kind {
            // In `x % +3` the plus is a sign.
            Kind::Plus => {
                self.previous.touches(sign) || !rest.next().is_some_and(|it| next.touches(it))
            }
            Kind::Minus => self.previous.touches(sign),
            Kind::OpenBrace => self.brackets.is_in_header(),
            Kind::FormatString | Kind::Currency => false,
            Kind::Not => rest.next().is_some_and(|after| after.kind == Kind::In),
            Kind::Name if matches!(&text[next.span.range()], "of" | "off" | "to" | "as") => {
                rest.next().is_some_and(|after| {
                    matches!(
                        after.kind,
                        Kind::Currency | Kind::Number | Kind::Name | Kind::Pi | Kind::Root
                    ) || (after.kind == Kind::OpenParen && !next.touches(after))
                        || (after.kind == Kind::Percent && self.previous.touches(sign))
                })
            }
            kind => !kind.starts_operand(),
        }
    }
}

/// Whether some factors are the likes of `h min s`: of one kind, and with only spaces between.
fn is_split(factors: &[Factor]) -> bool {
    let follows = |[a, b]: &[Factor; 2]| {
        b.joint == Joint::Space
            && a.term.dimension() == b.term.dimension()
            && [a, b].iter().all(|it| it.term.power == 1)
    };
    factors.len() > 1 && factors.array_windows().all(follows)
}

/// Whether they are everyday names, joined by signs. A glued unit of those takes no bracket: `2m/(s*t)`.
fn is_everyday(factors: &[Factor], text: &str) -> bool {
    factors
        .iter()
        .all(|it| it.joint != Joint::Space && Term::everyday(&text[it.name.range()]).is_some())
        && factors.iter().skip(1).all(|it| it.joint == Joint::Sign)
}

/// Where the `as` or `as a` ends, if the likes of `%` or `fraction` is all that follows it.
fn style_after_as(word: Token, text: &str) -> Option<u32> {
    let mut rest = lex(text, word.span.range().end).peekable();
    let end = rest.next_if(|it| &text[it.span.range()] == "a").unwrap_or(word).span.end;
    let is_style =
        matches!(Target::named(&text[rest.next()?.span.range()]), Some(Target::Style(_)));
    (is_style && rest.next().is_none_or(|it| !it.kind.starts_operand())).then_some(end)
}

/// The `x` of `4 m x 3 m`.
fn is_before_number(word: Token, text: &str) -> bool {
    lex(text, word.span.range().end)
        .next()
        .is_some_and(|it| matches!(it.kind, Kind::Number | Kind::Currency))
}
