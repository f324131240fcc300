//! The tokens of textbook expressions. Each keeps its spelling.

use crate::builtins;
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::number::{Context, Number};
use crate::operator::{Binary, Precedence, is_space, plain_spelling};
use crate::source::Span;
use crate::syntax::literal::{lowered, superscript_digits};
use crate::syntax::token::{self as language, number_length};
use crate::value::Builtin;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Binary(Binary),
    Assign,
    Negate,
    Factorial,
    Function(Function),
}

/// A builtin that textbooks' expressions may use.
#[derive(Clone, Copy)]
pub(super) struct Function(pub &'static Builtin);

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.0.name == other.0.name
    }
}

impl Eq for Function {}

impl std::fmt::Debug for Function {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0.name)
    }
}

fn functions() -> impl Iterator<Item = &'static Builtin> {
    builtins::all().filter(|builtin| builtin.textbook_operands > 0)
}

fn function_named(name: &str) -> Option<Operator> {
    functions().find(|builtin| builtin.name == name).map(Function).map(Operator::Function)
}

pub(super) fn function_names() -> String {
    functions().map(|builtin| builtin.name).collect::<Vec<_>>().join(" ")
}

impl Operator {
    pub const TIMES: Self = Self::Binary(Binary::Multiply);

    pub fn operands(self) -> usize {
        match self {
            Self::Binary(_) | Self::Assign => 2,
            Self::Negate | Self::Factorial => 1,
            Self::Function(function) => function.0.textbook_operands,
        }
    }

    pub fn precedence(self) -> Precedence {
        match self {
            Self::Binary(operator) => operator.precedence(),
            Self::Assign => Precedence::Arrow,
            Self::Negate => Precedence::Prefix,
            Self::Factorial | Self::Function(_) => Precedence::Postfix,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Number,
    Name,
    Operator(Operator),
    Open,
    Close,
    Comma,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub text: String,
    pub span: Span,
}

impl Token {
    pub fn new(kind: Kind, text: &str, start: usize, length: usize) -> Self {
        Self {
            kind,
            text: text[start..start + length].to_owned(),
            span: Span::new(start..start + length),
        }
    }

    pub fn operator(&self) -> Option<Operator> {
        if let Kind::Operator(operator) = self.kind { Some(operator) } else { None }
    }

    /// An implied multiplication takes up no text.
    pub fn is_implied(&self) -> bool {
        self.span.start == self.span.end
    }

    pub fn is_times_sign(&self) -> bool {
        matches!(self.text.as_str(), "x" | "X")
    }

    pub fn quoted(&self) -> String {
        format!("`{}`", abbreviate(&self.text, 30))
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.span, message)
    }

    pub fn number(&self, context: &Context) -> Result<Number, Diagnostic> {
        let parsed =
            Number::parse(&self.text, context).map_err(|error| self.error(error.to_string()))?;
        parsed.ok_or_else(|| self.error(format!("{} is not a valid number", self.quoted())))
    }
}

fn starts_with_number(text: &str) -> bool {
    let mut characters = text.chars().map(plain_spelling);
    matches!(
        (characters.next(), characters.next()),
        (Some('0'..='9'), _) | (Some('.'), Some('0'..='9'))
    )
}

/// The plain spelling of the superscripts that a text starts with, and their length in bytes.
pub(super) fn superscript(text: &str) -> Option<(String, usize)> {
    let ends = |raised| matches!(lowered(raised), None | Some('+'));
    let length = text.find(ends).unwrap_or(text.len());
    (length > 0).then(|| (superscript_digits(&text[..length]), length))
}

pub(super) fn starts_with_negative_number(text: &str) -> bool {
    text.strip_prefix(|sign| plain_spelling(sign) == '-').is_some_and(starts_with_number)
}

/// The first token at or after `start`. `takes_sign` says whether a `-` at an offset belongs to the
/// number that it is glued to.
pub(super) fn lex(
    text: &str,
    start: usize,
    takes_sign: impl Fn(usize) -> bool,
) -> Result<Option<Token>, Diagnostic> {
    let rest = text[start..].trim_start_matches(is_space);
    let start = text.len() - rest.len();
    let Some(first) = rest.chars().next().filter(|&first| first != '#') else { return Ok(None) };
    let sign =
        if starts_with_negative_number(rest) && takes_sign(start) { first.len_utf8() } else { 0 };
    if starts_with_number(&rest[sign..]) {
        return Ok(Some(Token::new(
            Kind::Number,
            text,
            start,
            sign + number_length(&rest[sign..]),
        )));
    }
    let binary = |operator| Kind::Operator(Operator::Binary(operator));
    let kind = match plain_spelling(first) {
        '+' => binary(Binary::Add),
        '-' => binary(Binary::Subtract),
        '*' => binary(Binary::Multiply),
        '/' => binary(Binary::Divide),
        '%' => binary(Binary::Modulo),
        '^' | '$' | '↑' => binary(Binary::Power),
        '!' => Kind::Operator(Operator::Factorial),
        '=' => Kind::Operator(Operator::Assign),
        '(' | '[' | '{' => Kind::Open,
        ')' | ']' | '}' => Kind::Close,
        ',' => Kind::Comma,
        'π' => Kind::Name,
        '√' => function_named("sqrt").map_or(Kind::Name, Kind::Operator),
        _ if first.is_alphabetic() || first == '_' => {
            let word = language::lex(text, start)
                .next()
                .filter(|word| word.kind != language::Kind::FormatString);
            let length = word.map_or(first.len_utf8(), |word| word.span.range().len());
            let function = function_named(&rest[..length]);
            let operator = function.or((&rest[..length] == "neg").then_some(Operator::Negate));
            return Ok(Some(Token::new(
                operator.map_or(Kind::Name, Kind::Operator),
                text,
                start,
                length,
            )));
        }
        _ => {
            let error = Diagnostic::new(
                Span::new(start..start + first.len_utf8()),
                format!("unexpected character `{first}`"),
            );
            return Err(error.help(format!(
                "the operators are + - * / % ^ $ ! and =, and the functions are {}",
                function_names()
            )));
        }
    };
    Ok(Some(Token::new(kind, text, start, first.len_utf8())))
}

pub(super) fn lex_all(
    text: &str,
    span: Span,
    takes_sign: impl Fn(usize) -> bool,
) -> Result<Vec<Token>, Diagnostic> {
    let text = &text[..span.range().end];
    let mut tokens = Vec::<Token>::new();
    while let Some(token) =
        lex(text, tokens.last().map_or(span.start, |last| last.span.end) as usize, &takes_sign)?
    {
        tokens.push(token);
    }
    Ok(tokens)
}
