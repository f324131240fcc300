//! Runs of tokens that could be given a meaning, but probably not the one that was meant.
//!
//! The refusals that need the tree, such as `6/2(1+2)`, are in `checks`.

mod grouping;
mod percent;

use grouping::Commas;

use super::dates::{Numbered, YEARS};
use super::token::{Kind, Token};
use crate::base::{Diagnostic, MOST_ERRORS, Span, abbreviate, is_space};

/// A line that starts with `+ ` or `- `, after a line that ends in an expression. In a block, where
/// no stray value would be printed, so is a sign that is indented under the line before.
pub(super) fn false_continuation(token: Token, text: &str, in_block: bool) -> Option<Diagnostic> {
    if !matches!(token.kind, Kind::Plus | Kind::Minus) {
        return None;
    }
    let is_spaced = text[token.span.range().end..].starts_with(is_space);
    (is_spaced || (in_block && is_indented_further(&text[..token.span.range().start]))).then(|| {
        let sign = &text[token.span.range()];
        let fix = if is_spaced { "leave out the space after it" } else { "indent it no further" };
        Diagnostic::new(
            token.span,
            "this line reads as a continuation of the one before, but is a new statement",
        )
        .help(format!("to continue, end the line before with `{sign}`; for a sign, {fix}"))
    })
}

/// Whether a text ends in a deeper indent than its last whole line has, with no block opened there.
fn is_indented_further(text: &str) -> bool {
    let mut lines = text.rsplit('\n');
    let (indent, before) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    let code = before.trim_start_matches(is_space);
    let earlier_indent = &before[..before.len() - code.len()];
    indent.len() > earlier_indent.len()
        && indent.starts_with(earlier_indent)
        && !code.starts_with('#')
        && code.matches('{').count() <= code.matches('}').count()
}

struct Statement<'a> {
    tokens: &'a [Token],
    text: &'a str,
}

/// Checks each top-level statement, and takes out those that are refused, so that the parser does not
/// report them again.
pub(super) fn remove_refused(tokens: &mut Vec<Token>, text: &str, errors: &mut Vec<Diagnostic>) {
    let (mut depth, mut start, mut kept) = (0, 0, 0);
    let end = tokens.pop();
    for index in 0..tokens.len() {
        let kind = tokens[index].kind;
        depth += i32::from(kind.opens()) - i32::from(kind.closes());
        if (depth == 0 && kind.separates_statements()) || index + 1 == tokens.len() {
            let (statement, mut found) = (start..index + 1, Vec::new());
            check(&tokens[statement.clone()], text, &mut found);
            if found.is_empty() {
                tokens.copy_within(statement.clone(), kept);
                kept += statement.len();
            }
            errors.append(&mut found);
            start = index + 1;
        }
        if errors.len() >= MOST_ERRORS {
            break;
        }
    }
    tokens.truncate(kept);
    tokens.extend(end);
}

fn check(tokens: &[Token], text: &str, errors: &mut Vec<Diagnostic>) {
    let statement = Statement { tokens, text };
    let mut commas = Commas::default();
    let mut outer = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let refusal = match token.kind {
            Kind::Plus | Kind::Minus | Kind::Ampersand | Kind::Bar | Kind::Bang
                if statement.is_doubled(index) =>
            {
                statement.doubled(index)
            }
            Kind::Bang => statement.bang(index),
            Kind::Plus if statement.kind(index + 1) == Kind::Minus => {
                statement.plus_or_minus(index)
            }
            Kind::PercentSign => statement.percent_sign(index),
            Kind::Percent => statement.remainder(index),
            Kind::Number | Kind::Through => statement.glued(index),
            Kind::Slash => statement.fraction_of_million(index),
            Kind::Comma => statement.comma(index, &mut commas),
            kind if kind.opens() => {
                let in_brackets = !matches!(kind, Kind::OpenBlock | Kind::OpenHole);
                outer.push(std::mem::replace(
                    &mut commas,
                    Commas { in_brackets, ..Commas::default() },
                ));
                None
            }
            kind if kind.closes() => {
                let inner = std::mem::replace(&mut commas, outer.pop().unwrap_or_default());
                inner
                    .before_three_digits
                    .filter(|_| inner.any_spaced)
                    .map(|comma| statement.comma_in_number(comma))
            }
            _ => None,
        };
        // One refusal for each line is enough.
        if let Some(refusal) = refusal
            && errors.last().is_none_or(|last| {
                text.get(last.span.range().start..refusal.span.range().start)
                    .is_some_and(|between| between.contains('\n'))
            })
        {
            errors.push(refusal);
            if errors.len() >= MOST_ERRORS {
                return;
            }
        }
    }
}

impl Statement<'_> {
    fn kind(&self, index: usize) -> Kind {
        self.tokens.get(index).map_or(Kind::End, |token| token.kind)
    }

    fn kind_before(&self, index: usize) -> Kind {
        self.kind(index.wrapping_sub(1))
    }

    fn spelling(&self, index: usize) -> &str {
        &self.text[self.tokens[index].span.range()]
    }

    /// Whether the token at `index` and the next have no space between them.
    #[inline]
    fn is_glued(&self, index: usize) -> bool {
        matches!(self.tokens.get(index..), Some([first, second, ..]) if first.touches(*second))
    }

    #[inline]
    fn is_doubled(&self, index: usize) -> bool {
        self.kind(index + 1) == self.kind(index) && self.is_glued(index)
    }

    fn refuse_pair(&self, index: usize, message: &str, help: &str) -> Option<Diagnostic> {
        Some(
            Diagnostic::new(self.tokens[index].span.to(self.tokens[index + 1].span), message)
                .help(help),
        )
    }

    fn doubled(&self, index: usize) -> Option<Diagnostic> {
        let after_operand = self.kind_before(index).ends_operand();
        let is_increment = match after_operand {
            true => {
                self.is_glued(index - 1)
                    && !(self.is_glued(index + 1) && self.kind(index + 2).starts_operand())
            }
            false => self.kind(index + 2) == Kind::Name,
        };
        match self.kind(index) {
            Kind::Ampersand => {
                self.refuse_pair(index, "`&&` is not an operator here", "write `and`")
            }
            Kind::Bar => self.refuse_pair(index, "`||` is not an operator here", "write `or`"),
            Kind::Bang if after_operand => self.refuse_pair(
                index,
                "`!!` is ambiguous: it may mean a double factorial",
                "write `(n!)!` for the factorial of a factorial, or `product(n..1 by -2)` for the \
                 double factorial",
            ),
            Kind::Bang => self.bang(index),
            Kind::Plus if is_increment => self.refuse_pair(
                index,
                "there is no `++` operator",
                "write `i += 1`, as a statement of its own",
            ),
            Kind::Minus if is_increment => self.refuse_pair(
                index,
                "there is no `--` operator",
                "write `i -= 1`, as a statement of its own, or `-(-i)` to negate twice",
            ),
            _ => None,
        }
    }

    fn bang(&self, index: usize) -> Option<Diagnostic> {
        let is_prefix = !self.kind_before(index).ends_operand();
        is_prefix.then(|| {
            Diagnostic::new(
                self.tokens[index].span,
                "`!` is the factorial, and goes after a number",
            )
            .help("write `not` for the opposite of a condition")
        })
    }

    /// Checks what is glued to a number or to `..`.
    #[inline]
    fn glued(&self, index: usize) -> Option<Diagnostic> {
        use Kind::*;
        match (self.kind(index), self.kind(index + 1)) {
            (Through, Number | Dot)
                if self.is_glued(index) && self.spelling(index + 1).starts_with(['.', '．']) =>
            {
                self.refuse_pair(
                    index,
                    "`...` is ambiguous: the third dot may belong to a number",
                    "a range has two dots: write `1..5`, or `1..0.5`",
                )
            }
            (Number, ImpliedTimes)
                if matches!(self.spelling(index + 2), "e" | "E")
                    && !matches!(self.kind(index + 3), Caret | Superscript) =>
            {
                let number = abbreviate(self.spelling(index), 20);
                let span = self.tokens[index].span.to(self.tokens[index + 2].span);
                let help = format!(
                    "finish the exponent, as in `{number}e3`, or write `{number} * {}`",
                    self.spelling(index + 2)
                );
                Some(
                    Diagnostic::new(
                        span,
                        "this is ambiguous: it looks like a number with an unfinished exponent",
                    )
                    .help(help),
                )
            }
            (Number, Minus | Slash) if self.kind(index + 3) == self.kind(index + 1) => {
                self.date(index)
            }
            (Number, Unit) if self.spelling(index + 1).starts_with('€') => self.euros(index),
            (Number, And | Or | Xor | In | Not | NotIn | If | Else | By)
                if self.is_glued(index) =>
            {
                let help = format!("put a space before `{}`", self.spelling(index + 1));
                self.refuse_pair(
                    index,
                    "a number runs into a keyword: a space or an operator is missing",
                    &help,
                )
            }
            _ => None,
        }
    }

    /// `25/12/2024`, or `1850-12-25`.
    fn date(&self, first: usize) -> Option<Diagnostic> {
        let start = self.tokens[first].span.range().start;
        let written = Numbered::at(&self.text[start..])?;
        let spelled = |date: &jiff::civil::Date| match YEARS.contains(&date.year()) {
            true => format!("`{date}`"),
            false => format!("`date(\"{date}\")`"),
        };
        let dates: Vec<_> = written.likely_dates().iter().map(spelled).collect();
        let arithmetic = written.parts.join(&format!(" {} ", written.mark));
        (!dates.is_empty()).then(|| {
            let span = Span::new(start..start + written.len());
            Diagnostic::new(span, "this is ambiguous: it could be a date, or arithmetic")
                .help(format!("write {} for the date, or `{arithmetic}`", dates.join(" or ")))
        })
    }

    /// `1/2 million`
    fn fraction_of_million(&self, slash: usize) -> Option<Diagnostic> {
        (self.kind(slash + 1) == Kind::Number && self.is_glued(slash)).then_some(())?;
        let (below, word) = self.spelling(slash + 1).rsplit_once(' ')?;
        let before = &self.text[..self.tokens[slash].span.range().start];
        (word.ends_with(char::is_alphabetic) && before.ends_with(|it: char| it.is_ascii_digit())).then(|| {
            let [below, word] = [below, word].map(|it| abbreviate(it, 20));
            Diagnostic::new(
                self.tokens[slash + 1].span,
                format!("this is ambiguous: `{word}` could belong to the fraction, or to the last number"),
            )
            .help(format!("write `{below} * 1 {word}` or `({below} {word})`"))
        })
    }

    /// `10 +- 0.1`
    fn plus_or_minus(&self, plus: usize) -> Option<Diagnostic> {
        let is_spaced = !self.is_glued(plus.checked_sub(1)?) || !self.is_glued(plus + 1);
        (self.is_glued(plus) && is_spaced && self.kind_before(plus).ends_operand()).then_some(())?;
        self.refuse_pair(
            plus,
            "`+-` is ambiguous: it could mean \"plus or minus\"",
            "write `[a - b, a + b]` for both values, or `a + (-b)` to add a negative number",
        )
    }
}
