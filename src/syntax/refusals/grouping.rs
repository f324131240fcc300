//! Commas and points that could group a number's digits.

use super::Statement;
use crate::base::{Diagnostic, abbreviate, plain_spelling};
use crate::syntax::token::Kind;

/// The commas of one bracket, or of a statement outside every bracket.
#[derive(Default)]
pub(super) struct Commas {
    pub in_brackets: bool,
    pub any_spaced: bool,
    pub before_three_digits: Option<usize>,
}

impl Statement<'_> {
    fn is_between_digits(&self, comma: usize) -> bool {
        let is_digit = |character| plain_spelling(character).is_ascii_digit();
        (self.kind_before(comma), self.kind(comma), self.kind(comma + 1))
            == (Kind::Number, Kind::Comma, Kind::Number)
            && self.is_glued(comma - 1)
            && self.is_glued(comma)
            && self.spelling(comma - 1).ends_with(is_digit)
            && self.spelling(comma + 1).starts_with(is_digit)
    }

    fn digits_after(&self, comma: usize) -> usize {
        self.spelling(comma + 1)
            .chars()
            .map(plain_spelling)
            .take_while(char::is_ascii_digit)
            .count()
    }

    pub(super) fn comma(&self, index: usize, commas: &mut Commas) -> Option<Diagnostic> {
        commas.any_spaced |= !self.is_glued(index);
        if !self.is_between_digits(index) {
            return None;
        }
        let is_thousands = self.digits_after(index) == 3;
        if !commas.in_brackets
            || (is_thousands && self.spelling(index + 1).starts_with(['0', '０']))
        {
            return Some(self.comma_in_number(index));
        }
        commas.before_three_digits = commas.before_three_digits.or(is_thousands.then_some(index));
        None
    }

    pub(super) fn comma_in_number(&self, mut comma: usize) -> Diagnostic {
        while comma > 2 && self.is_between_digits(comma - 2) && self.digits_after(comma - 2) == 3 {
            comma -= 2;
        }
        let last = (comma..)
            .step_by(2)
            .take(10)
            .take_while(|&index| self.is_between_digits(index))
            .last()
            .unwrap_or(comma);
        let span = self.tokens[comma - 1].span.to(self.tokens[last + 1].span);
        let with =
            |separator| abbreviate(&self.text[span.range()], 40).replace([',', '，'], separator);
        let fix = match (
            self.digits_after(comma) == 3 || last > comma,
            last == comma && !with("").contains('.'),
        ) {
            // In `1.234,56` the point groups digits.
            _ if last == comma && self.spelling(comma - 1).contains('.') => {
                format!("`{}` for a decimal", with(":").replace('.', "").replace(':', "."))
            }
            (true, true) => {
                format!("`{}` to group digits, `{}` for a decimal", with("_"), with("."))
            }
            (false, true) => format!("`{}` for a decimal", with(".")),
            _ => format!("`{}` to group digits", with("_")),
        };
        Diagnostic::new(span, "a comma between digits is ambiguous")
            .help(format!("write {fix}, or `{}` for separate values", with(", ")))
    }

    /// `€1.200`. A price with three places does not end in 0.
    pub(super) fn euros(&self, number: usize) -> Option<Diagnostic> {
        let (whole, places) = self.spelling(number).split_once('.')?;
        let is_group = places.len() == 3 && places.ends_with('0') && places.parse::<u16>().is_ok();
        (is_group && whole.len() <= 3 && whole.starts_with(|it| matches!(it, '1'..='9'))).then(
            || {
                Diagnostic::new(
                    self.tokens[number].span,
                    "this is ambiguous: the point could group digits",
                )
                .help(format!(
                    "write `{whole}_{places}` to group digits, or `{whole}.{}` for a decimal",
                    &places[..2]
                ))
            },
        )
    }
}
