//! A `%` that could be a percent sign or a remainder, or could belong to two things.

use super::Statement;
use crate::base::{Diagnostic, abbreviate};
use crate::syntax::token::Kind;

const PERCENT_OR_REMAINDER: &str = "this is ambiguous: `%` could be a percent sign, or a remainder";

impl Statement<'_> {
    /// `250 * 19 % - 5` and `5% (30/365)`, which are spaced as percentages are.
    pub(super) fn remainder(&self, sign: usize) -> Option<Diagnostic> {
        let is_doubtful = self.kind_before(sign) == Kind::Number
            && self.spelling(sign) != "mod"
            && !self.is_glued(sign)
            && match self.kind(sign + 1) {
                Kind::Minus => !self.is_glued(sign + 1),
                next => next == Kind::OpenParen && self.is_glued(sign - 1),
            };
        is_doubtful.then(|| {
            let number = abbreviate(self.spelling(sign - 1), 20);
            let times = if self.kind(sign + 1) == Kind::Minus { "" } else { " *" };
            Diagnostic::new(
                self.tokens[sign - 1].span.to(self.tokens[sign].span),
                PERCENT_OR_REMAINDER,
            )
            .help(format!(
                "write `{number}%{times}` for the percentage, or `{number} mod` for the remainder"
            ))
        })
    }

    pub(super) fn percent_sign(&self, percent: usize) -> Option<Diagnostic> {
        if matches!(self.kind_before(percent), Kind::Unit) && self.spelling(percent - 1) == "as" {
            let span = self.tokens[percent - 1].span.to(self.tokens[percent].span);
            let error = Diagnostic::new(span, "`as` is attoseconds, which make no percentage");
            return Some(
                error.help("for one number as a percentage of another, write `50 / 200 to %`"),
            );
        }
        self.fraction_of_percent(percent).or_else(|| self.percent_before_sign(percent))
    }

    /// `3/4%`
    fn fraction_of_percent(&self, percent: usize) -> Option<Diagnostic> {
        let first = percent.checked_sub(3).filter(|&it| self.kind(it + 1) == Kind::Slash)?;
        let [above, below] = [first, first + 2].map(|it| self.spelling(it).parse::<u8>().ok());
        let (above, below) = above.zip(below).filter(|it| it.0 < it.1)?;
        (self.is_glued(first) && self.is_glued(first + 1)).then(|| {
            Diagnostic::new(
                self.tokens[first].span.to(self.tokens[percent].span),
                "this is ambiguous: the `%` could belong to the fraction, or to the last number",
            )
            .help(format!("write `({above}/{below})%` or `{above}/({below}%)`"))
        })
    }

    /// `x%-3`
    fn percent_before_sign(&self, percent: usize) -> Option<Diagnostic> {
        let is_sign = matches!(self.kind(percent + 1), Kind::Plus | Kind::Minus);
        (is_sign && self.is_glued(percent + 1) && self.kind(percent + 3) != Kind::PercentSign)
            .then_some(())?;
        let sign = self.spelling(percent + 1);
        self.refuse_pair(
            percent,
            PERCENT_OR_REMAINDER,
            &format!("write `a % {sign}b` for the remainder, or `a% {sign} b` for the percentage"),
        )
    }
}
