//! Reads an expression, and finds out which notation it is in.

use std::borrow::Cow;

use super::token::{self, Dialect, Kind, Operator, Token};
use super::{Notation, Tree, infix, polish, yard};
use crate::base::{Diagnostic, Span, abbreviate, is_space};

/// An expression that has been read and found whole.
pub(crate) struct Expression {
    pub notation: Notation,
    /// In the order written.
    pub tokens: Vec<Token>,
    pub tree: Tree,
}

/// An expression that has not.
#[derive(Debug)]
pub(crate) struct Broken {
    pub error: Diagnostic,
    /// What it was taken for, and the tokens that a scan gets through before the error.
    pub notation: Notation,
    pub tokens: Vec<Token>,
}

type Reading = Result<Expression, Box<Broken>>;

impl Broken {
    pub(super) fn new(notation: Notation, tokens: Vec<Token>, error: Diagnostic) -> Box<Self> {
        Box::new(Self { error, notation, tokens })
    }
}

/// Textbooks mark both ends of an expression with `#`. Spaces take their place, so no span moves.
pub(crate) fn without_sentinels(text: &str) -> Cow<'_, str> {
    let inside =
        text.trim().strip_prefix(['#', '＃']).and_then(|rest| rest.strip_suffix(['#', '＃']));
    match inside {
        Some(inside) if !inside.is_empty() && !inside.contains(['#', '＃']) => {
            text.replace(['#', '＃'], " ").into()
        }
        _ => text.into(),
    }
}

fn read_in(text: &str, span: Span, notation: Notation, dialect: Dialect) -> Reading {
    let tokens = match notation {
        Notation::Infix => infix::read(text, span, dialect)?,
        _ => polish::read(text, span, notation, dialect)?,
    };
    let tree = match notation {
        Notation::Infix => {
            yard::to_postfix(&tokens).and_then(|it| Tree::build(it.into_iter(), false))
        }
        Notation::Postfix | Notation::Stack => Tree::build(tokens.iter(), false),
        Notation::Prefix => Tree::build(tokens.iter().rev(), true),
    };
    match tree {
        Ok(tree) => Ok(Expression { notation, tokens, tree }),
        Err(error) => Err(Broken::new(notation, Vec::new(), error)),
    }
}

/// Reads a part of `text` in a known notation.
pub(crate) fn read(text: &str, span: Span, notation: Notation) -> Reading {
    read_in(text, span, notation, Dialect::Arithmetic).or_else(|broken| {
        let logic = read_in(text, span, notation, Dialect::Logic);
        if logic.is_ok() || likely_dialect(text, span) == Dialect::Logic {
            logic
        } else {
            Err(broken)
        }
    })
}

/// Reads `text` in the notation given or, with none, in the one that fits. `except` is not tried.
pub(crate) fn detect(text: &str, given: Option<Notation>, except: Option<Notation>) -> Reading {
    let span = Span::new(0..text.len());
    if let Some(notation) = given {
        return read(text, span, notation);
    }
    let candidates = Notation::ALL.into_iter().filter(|&notation| Some(notation) != except);
    for dialect in [Dialect::Arithmetic, Dialect::Logic] {
        let mut fits =
            candidates.clone().filter_map(|notation| read_in(text, span, notation, dialect).ok());
        if let Some(first) = fits.next() {
            return choose(first, fits, text);
        }
    }
    let likely = Some(likely_notation(text)).filter(|&likely| Some(likely) != except);
    let likely = likely.or(candidates.clone().next()).unwrap_or_default();
    read(text, span, likely).map_err(|broken| {
        match except.filter(|&except| read(text, span, except).is_ok()) {
            Some(already) => {
                let help = format!("this is {0} already; `--from {0}` reads it so", already.name());
                Broken::new(likely, Vec::new(), broken.error.help(help))
            }
            None => {
                let label = format!("here, reading it as {}", likely.name());
                Broken::new(likely, broken.tokens, broken.error.label(label))
            }
        }
    })
}

/// The first reading, unless another has a different tree.
fn choose(first: Expression, mut others: impl Iterator<Item = Expression>, text: &str) -> Reading {
    // `-2^10` and `x1+x2` fit prefix too, but nobody means that.
    let start = text.trim_start();
    let is_plainly_infix = first.notation == Notation::Infix
        && (token::starts_with_negative_number(start)
            || matches!(start.as_bytes(), [b'x' | b'X', b'0'..=b'9', ..]));
    let differs = |other: &Expression| {
        other.tree.write(Notation::Postfix) != first.tree.write(Notation::Postfix)
    };
    let Some(other) = others.find(|other| !is_plainly_infix && differs(other)) else {
        return Ok(first);
    };
    let reading = |it: &Expression| {
        format!(
            "`--from {}` reads it as `{}`",
            it.notation.name(),
            abbreviate(&it.tree.write(Notation::Infix), 60)
        )
    };
    let error =
        Diagnostic::new(Span::new(0..text.len()), "this is ambiguous: it fits two notations");
    let help = format!("{}, and {}", reading(&first), reading(&other));
    Err(Broken::new(first.notation, Vec::new(), error.help(help)))
}

/// Whether a broken expression has an operator that only [`Dialect::Logic`] explains.
fn likely_dialect(text: &str, span: Span) -> Dialect {
    let lex = |dialect| token::lex_all(text, span, dialect, |_| false);
    let is_word = |token: &Token| {
        token.operator().is_some()
            && token::SPELLINGS.iter().any(|it| it.0.eq_ignore_ascii_case(&token.text))
            && token.text.starts_with(char::is_alphabetic)
    };
    let has_logic = lex(Dialect::Arithmetic).is_err()
        || lex(Dialect::Logic).is_ok_and(|all| all.iter().any(is_word));
    if has_logic { Dialect::Logic } else { Dialect::Arithmetic }
}

/// Which notation a broken expression was meant to be in.
fn likely_notation(text: &str) -> Notation {
    let span = Span::new(0..text.len());
    let mut tokens =
        token::lex_all(text, span, likely_dialect(text, span), |_| false).unwrap_or_default();
    // `abc-d*` is nearly whole as single letters, where `rate*time+` is far from it.
    let imbalance = |tokens: &[Token]| {
        let gain = |token: &Token| 1 - token.operator().map_or(0, Operator::operands) as i64;
        (tokens.iter().map(gain).sum::<i64>() - 1).abs()
    };
    let letters = polish::split_all(&tokens, text, true);
    if !text.trim().contains(is_space) && imbalance(&letters) <= imbalance(&tokens) {
        tokens = letters;
    }
    let is_binary = |token: Option<&Token>| {
        token.and_then(Token::operator).is_some_and(|it| it.operands() == 2)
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

impl Expression {
    /// Where the text that it was read from may not mean what it seems to.
    pub fn warnings(&self, text: &str) -> Vec<Diagnostic> {
        let end = self.tokens.last().map_or(0, |last| last.span.range().end);
        let cut = text[end..]
            .strip_prefix('#')
            .filter(|rest| rest.starts_with(|it| !is_space(it)))
            .map(|_| {
                Diagnostic::new(
                    Span::new(end..text.len()),
                    "`#` starts a comment, so the rest is not read",
                )
                .help("a sentinel goes at both ends, as in `#1+2#`")
            });
        let glued = self.tokens.windows(2).filter_map(|pair| {
            let name = &pair[1].text;
            let is_letters =
                (2..=3).contains(&name.len()) && name.bytes().all(|it| it.is_ascii_alphabetic());
            let is_factor = pair[0].is_implied() && pair[1].kind == Kind::Name;
            (is_factor && is_letters && !["pi", "tau", "phi"].contains(&&**name)).then(|| {
                let product = name.chars().map(String::from).collect::<Vec<_>>().join("*");
                pair[1]
                    .error(format!("`{name}` is read as one name"))
                    .help(format!("for a product, write `{product}`"))
            })
        });
        cut.into_iter().chain(glued.take(3)).map(Diagnostic::warning).collect()
    }
}
