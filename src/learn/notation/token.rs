//! The tokens of textbook expressions. Each keeps its spelling.

use crate::base::{Binary, Diagnostic, Precedence, Span, abbreviate, is_space, plain_spelling};
use crate::builtins;
use crate::number::{Context, Number};
use crate::syntax::literal::{lowered, superscript_digits};
use crate::syntax::token::{self as language, number_length};
use crate::value::Builtin;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Binary(Binary),
    Assign,
    And,
    Or,
    Not,
    Negate,
    Factorial,
    Function(Function),
}

/// Which operators there are. The second is tried only where the first cannot read an expression,
/// so `mod + 1` has a name in it, and `abc//` has two divisions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Arithmetic,
    Logic,
}

/// How the operators are spelled, the usual way first. All after [`ARITHMETIC`] are [`Dialect::Logic`]'s.
#[rustfmt::skip]
pub(crate) const SPELLINGS: &[(&str, Operator)] = {
    use {Binary::*, Operator::Binary as B};
    &[
        ("+", B(Add)), ("-", B(Subtract)), ("*", B(Multiply)), ("/", B(Divide)), ("%", B(Modulo)),
        ("^", B(Power)), ("$", B(Power)), ("↑", B(Power)),
        ("!", Operator::Factorial), ("=", Operator::Assign), ("neg", Operator::Negate),
        ("//", B(FloorDivide)), ("div", B(FloorDivide)), ("mod", B(Modulo)),
        ("<", B(Less)), ("<=", B(LessEqual)), ("≤", B(LessEqual)), ("==", B(Equal)),
        (">", B(Greater)), (">=", B(GreaterEqual)), ("≥", B(GreaterEqual)),
        ("!=", B(NotEqual)), ("≠", B(NotEqual)),
        ("and", Operator::And), ("&&", Operator::And), ("or", Operator::Or), ("||", Operator::Or),
        ("not", Operator::Not),
    ]
};
const ARITHMETIC: usize = 11;

impl Dialect {
    fn spellings(self) -> &'static [(&'static str, Operator)] {
        if self == Self::Logic { SPELLINGS } else { &SPELLINGS[..ARITHMETIC] }
    }

    /// The longest operator in signs that a text starts with, and its length in bytes.
    fn sign_at(self, text: &str) -> Option<(usize, Operator)> {
        let length = |spelling: &str| {
            let mut characters = text.chars();
            spelling.chars().try_fold(0, |length, wanted| {
                let next = characters
                    .next()
                    .filter(|&next| plain_spelling(next) == wanted && !next.is_alphabetic())?;
                Some(length + next.len_utf8())
            })
        };
        self.spellings()
            .iter()
            .filter_map(|&(spelling, it)| Some((length(spelling)?, it)))
            .max_by_key(|found| found.0)
    }

    fn word(self, word: &str) -> Option<Operator> {
        let is_it = |spelling: &str| {
            spelling == word || (spelling != "neg" && spelling.eq_ignore_ascii_case(word))
        };
        function_named(word).or(self.spellings().iter().find(|it| is_it(it.0)).map(|it| it.1))
    }
}

/// A builtin that textbooks' expressions may use, or any name that a comma shows to be a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Function {
    /// Stands for its name, which is its token's text.
    name: u64,
    operands: usize,
}

impl Operator {
    pub(super) fn function(name: &str, operands: usize) -> Self {
        let name = std::hash::BuildHasher::hash_one(&foldhash::fast::FixedState::default(), name);
        Self::Function(Function { name, operands })
    }
}

fn functions() -> impl Iterator<Item = &'static Builtin> {
    builtins::all().filter(|builtin| builtin.textbook_operands > 0)
}

fn function_named(name: &str) -> Option<Operator> {
    functions()
        .find(|builtin| builtin.name == name)
        .map(|it| Operator::function(name, it.textbook_operands))
}

pub(super) fn function_names() -> String {
    functions().map(|builtin| builtin.name).collect::<Vec<_>>().join(" ")
}

impl Operator {
    pub const TIMES: Self = Self::Binary(Binary::Multiply);

    pub fn operands(self) -> usize {
        match self {
            Self::Binary(_) | Self::Assign | Self::And | Self::Or => 2,
            Self::Not | Self::Negate | Self::Factorial => 1,
            Self::Function(function) => function.operands,
        }
    }

    pub fn precedence(self) -> Precedence {
        match self {
            Self::Binary(operator) => operator.precedence(),
            Self::Assign => Precedence::Arrow,
            Self::And => Precedence::And,
            Self::Or => Precedence::Or,
            Self::Not => Precedence::Not,
            Self::Negate => Precedence::Prefix,
            Self::Factorial | Self::Function(_) => Precedence::Postfix,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Number,
    Name,
    Operator(Operator),
    Open,
    Close,
    Comma,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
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

    /// The name of the function that it stands for.
    pub fn function_name(&self) -> &str {
        if self.text == "√" { "sqrt" } else { &self.text }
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
    dialect: Dialect,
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
    if let Some((length, operator)) = dialect.sign_at(rest) {
        return Ok(Some(Token::new(Kind::Operator(operator), text, start, length)));
    }
    let kind = match plain_spelling(first) {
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
            let operator = dialect.word(&rest[..length]);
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
                "the operators are + - * / // % ^ $ ! = < <= > >= == != && || and or not mod div, and the functions are {}",
                function_names()
            )));
        }
    };
    Ok(Some(Token::new(kind, text, start, first.len_utf8())))
}

pub(super) fn lex_all(
    text: &str,
    span: Span,
    dialect: Dialect,
    takes_sign: impl Fn(usize) -> bool,
) -> Result<Vec<Token>, Diagnostic> {
    let text = &text[..span.range().end];
    let mut tokens = Vec::<Token>::new();
    while let Some(token) = lex(
        text,
        tokens.last().map_or(span.start, |last| last.span.end) as usize,
        dialect,
        &takes_sign,
    )? {
        tokens.push(token);
    }
    Ok(tokens)
}
