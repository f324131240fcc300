//! Finds units, `to`, `of` and percent signs. Each is only that where it could be nothing else.

use super::Layout;
use crate::base::Span;
use crate::syntax::literal::has_radix_prefix;
use crate::syntax::token::{Kind, Token, lex};
use crate::syntax::{mistakes, unit};
use crate::units::Term;

impl Layout {
    /// Takes a name or a `°` if it starts a unit, or is `to` or `of`. Says whether it did.
    pub(super) fn take_unit_word(&mut self, token: Token, text: &str) -> bool {
        use Kind::*;
        let (previous, word) = (self.previous, &text[token.span.range()]);
        let is_glued = previous.touches(token);
        match previous.kind {
            To => {
                if !self.take_unit(Unit, token, text) {
                    self.output.fail(mistakes::unknown_unit(token.span, word));
                }
                true
            }
            PercentSign if word == "of" => {
                self.operator(Token { kind: Star, ..token }, true);
                true
            }
            _ if word == "to" && !is_glued => {
                self.operator(Token { kind: To, ..token }, true);
                true
            }
            Number if has_radix_prefix(&text[previous.span.range()]) && is_glued => false,
            Number | CloseParen if token.kind == Degree => self.take_unit(Unit, token, text),
            Number if is_glued => {
                Term::named(word).is_some() && self.take_unit(GluedUnit, token, text)
            }
            Number | CloseParen if !is_glued => {
                !text[previous.span.range().end..token.span.range().start].contains('\n')
                    && self.take_unit(Unit, token, text)
            }
            _ => false,
        }
    }

    fn take_unit(&mut self, kind: Kind, first: Token, text: &str) -> bool {
        let factors = unit::scan(text, first.span.range().start, kind == Kind::GluedUnit);
        let Some(last) = factors.last() else { return false };
        // No product has a `°` before a name.
        let has_degree = factors.iter().any(|it| text[it.name.range()].contains('°'));
        let kind = if has_degree { Kind::Unit } else { kind };
        self.unit_end = last.end;
        self.push(Token { kind, span: Span { end: last.end, ..first.span } });
        self.output.factors.extend(factors);
        true
    }

    /// Whether a number is the `3` of `5 ft 3 inch`.
    pub(super) fn continues_quantity(&self, number: Token, text: &str) -> bool {
        let [.., before, _] = self.output.tokens[..] else { return false };
        before.kind != Kind::To && !unit::scan(text, number.span.range().end, false).is_empty()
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
            Kind::FormatString => false,
            Kind::Not => rest.next().is_some_and(|after| after.kind == Kind::In),
            Kind::Name if &text[next.span.range()] == "of" => rest.next().is_some_and(|after| {
                matches!(after.kind, Kind::Number | Kind::Name | Kind::Pi | Kind::Root)
                    || (after.kind == Kind::OpenParen && !next.touches(after))
            }),
            kind => !kind.starts_operand(),
        }
    }
}
