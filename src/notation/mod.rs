//! Expressions as textbooks write them: infix, prefix and postfix.
//!
//! `infix` and `polish` read text into [`Token`]s, `yard` is the shunting-yard algorithm, and `tree`
//! writes any notation back. `steps` makes the tables and `lower` makes bytecode. Precedence comes
//! from [`crate::operator`] and arithmetic from [`crate::number`], as they do for the language.

mod evaluate;
mod infix;
mod lower;
mod polish;
mod steps;
#[cfg(test)]
mod tests;
mod token;
mod tree;
mod yard;

pub(crate) use lower::{lower_lines, lower_on_stack};
pub(crate) use steps::{Explanation, Method, Row, explain};
use token::{Kind, Operator, Token};
pub(crate) use tree::Tree;

use crate::diagnostic::Diagnostic;
use crate::source::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Notation {
    #[default]
    Infix,
    Prefix,
    Postfix,
}

impl Notation {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Infix, Self::Prefix, Self::Postfix]
            .into_iter()
            .find(|it| it.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Infix => "infix",
            Self::Prefix => "prefix",
            Self::Postfix => "postfix",
        }
    }
}

/// An expression that has been read and found whole.
pub(crate) struct Expression {
    pub notation: Notation,
    /// In the order written.
    tokens: Vec<Token>,
    pub tree: Tree,
}

/// Reads a part of `text` in a known notation.
pub(crate) fn read(text: &str, span: Span, notation: Notation) -> Result<Expression, Diagnostic> {
    let tokens = if notation == Notation::Infix {
        infix::read(text, span)?
    } else {
        polish::read(text, span, notation)?
    };
    let tree = match notation {
        Notation::Infix => Tree::build(yard::to_postfix(&tokens)?.into_iter(), false),
        Notation::Postfix => Tree::build(tokens.iter(), false),
        Notation::Prefix => Tree::build(tokens.iter().rev(), true),
    }?;
    Ok(Expression { notation, tokens, tree })
}

/// Reads `text` in the notation given or, with none, in the one that fits. `except` is not tried.
pub(crate) fn detect(
    text: &str,
    given: Option<Notation>,
    except: Option<Notation>,
) -> Result<Expression, Diagnostic> {
    let span = Span::new(0..text.len());
    if let Some(notation) = given {
        return read(text, span, notation);
    }
    let candidates = [Notation::Infix, Notation::Postfix, Notation::Prefix]
        .into_iter()
        .filter(|&notation| Some(notation) != except);
    let mut fits = candidates.clone().filter_map(|notation| read(text, span, notation).ok());
    let Some(first) = fits.next() else {
        let likely = Some(likely_notation(text))
            .filter(|&likely| Some(likely) != except)
            .or(candidates.clone().next())
            .unwrap_or_default();
        return read(text, span, likely).map_err(|error| {
            match except.filter(|&except| read(text, span, except).is_ok()) {
                Some(already) => error
                    .help(format!("this is {0} already; `--from {0}` reads it so", already.name())),
                None => error.label(format!("here, reading it as {}", likely.name())),
            }
        });
    };
    // `-2^10` and `x1+x2` fit prefix too, but nobody means that.
    let start = text.trim_start();
    let is_plainly_infix = first.notation == Notation::Infix
        && (token::starts_with_negative_number(start)
            || matches!(start.as_bytes(), [b'x' | b'X', b'0'..=b'9', ..]));
    match fits.find(|other| {
        !is_plainly_infix
            && other.tree.write(Notation::Postfix) != first.tree.write(Notation::Postfix)
    }) {
        Some(other) => {
            let reading = |it: &Expression| {
                format!(
                    "`--from {}` reads it as `{}`",
                    it.notation.name(),
                    crate::diagnostic::abbreviate(&it.tree.write(Notation::Infix), 60)
                )
            };
            Err(Diagnostic::new(span, "this is ambiguous: it fits two notations").help(format!(
                "{}, and {}",
                reading(&first),
                reading(&other)
            )))
        }
        None => Ok(first),
    }
}

/// Which notation a broken expression was meant to be in.
fn likely_notation(text: &str) -> Notation {
    let tokens = token::lex_all(text, Span::new(0..text.len()), |_| false).unwrap_or_default();
    let is_binary = |token: Option<&Token>| {
        token.is_some_and(|token| matches!(token.kind, Kind::Operator(Operator::Binary(_))))
    };
    let is_operand = |token: &Token| token.operator().is_none();
    let is_out_of_turn = tokens.windows(2).any(|pair| is_operand(&pair[0]) == is_operand(&pair[1]))
        || tokens.len() == 2;
    match () {
        () if !is_out_of_turn
            || tokens.iter().any(|token| matches!(token.kind, Kind::Open | Kind::Close)) =>
        {
            Notation::Infix
        }
        () if is_binary(tokens.first()) => Notation::Prefix,
        () if is_binary(tokens.last()) || tokens.iter().take(2).all(is_operand) => {
            Notation::Postfix
        }
        () => Notation::Infix,
    }
}
