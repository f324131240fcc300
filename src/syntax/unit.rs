//! How far a written unit such as `W/(m²·K)` goes, and what it says.

use super::literal::superscript_digits;
use super::token::{Kind, Token, lex};
use crate::base::Span;
use crate::units::{Term, Unit};

/// The most tokens in a unit.
const LONGEST: usize = 40;

/// One name of a unit.
#[derive(Clone, Copy)]
pub(crate) struct Factor {
    pub name: Span,
    /// With the power as it is written.
    pub term: Term,
    pub has_power: bool,
    pub divides: bool,
    /// Where the unit ends, if this is its last factor.
    pub end: u32,
}

/// The unit that some factors make.
pub(crate) fn meaning(factors: &[Factor]) -> Unit {
    let is_alone = matches!(factors, [Factor { term: Term { power: 1, .. }, .. }]);
    // In `J/°C`, a degree is a step and no temperature.
    let term = |factor: &Factor| Term {
        power: if factor.divides { -factor.term.power } else { factor.term.power },
        ..if is_alone { factor.term } else { factor.term.step() }
    };
    Unit(factors.iter().map(term).collect())
}

/// Whether a `*` follows a `/`, as in `J/kg*K`.
pub(crate) fn is_ambiguous(factors: &[Factor]) -> bool {
    factors.windows(2).any(|pair| pair[0].divides && !pair[1].divides)
}

struct Scanner<'a> {
    text: &'a str,
    /// Tokens with no space between them, and then the one after.
    tokens: Vec<Token>,
    glued: usize,
    position: usize,
}

impl Scanner<'_> {
    fn peek(&self, ahead: usize) -> Kind {
        self.tokens[..self.glued].get(self.position + ahead).map_or(Kind::End, |token| token.kind)
    }

    fn spelling(&self, ahead: usize) -> &str {
        &self.text[self.tokens[self.position + ahead].span.range()]
    }

    fn end(&self) -> u32 {
        self.tokens[self.position - 1].span.end
    }

    fn factor(&mut self, divides: bool) -> Option<Factor> {
        use Kind::*;
        let length = match [0, 1, 2].map(|ahead| self.peek(ahead)) {
            [Name, Degree, Name] => 3,
            [Degree, Name, _] => 2,
            // That is a call.
            [Name, OpenParen, _] => return None,
            [Name, ..] => 1,
            _ => return None,
        };
        let name = self.tokens[self.position].span.to(self.tokens[self.position + length - 1].span);
        let term = Term::named(&self.text[name.range()])?;
        self.position += length;
        let (written, length) = match [0, 1, 2].map(|ahead| self.peek(ahead)) {
            [Superscript, ..] => (superscript_digits(self.spelling(0)), 1),
            [Caret, Number, _] => (self.spelling(1).to_owned(), 2),
            [Caret, Minus, Number] => (format!("-{}", self.spelling(2)), 3),
            _ => Default::default(),
        };
        let power = written.parse::<i8>().ok().filter(|&power| power != 0);
        self.position += power.map_or(0, |_| length);
        let term = Term { power: power.unwrap_or(1).into(), ..term };
        Some(Factor { name, term, has_power: power.is_some(), divides, end: self.end() })
    }

    /// The `(m*K)` after a `/`.
    fn bracket(&mut self) -> Option<Vec<Factor>> {
        let mut factors = Vec::new();
        loop {
            self.position += 1;
            factors.push(self.factor(true)?);
            if self.peek(0) != Kind::Star {
                break;
            }
        }
        (self.peek(0) == Kind::CloseParen).then(|| self.position += 1)?;
        factors.last_mut()?.end = self.end();
        Some(factors)
    }

    /// Whether what comes next would bind to the last name, if that were a variable.
    fn is_before_suffix(&self) -> bool {
        use Kind::*;
        let next = self.tokens.get(self.position).map(|token| token.kind);
        matches!(
            next,
            Some(Caret | Superscript | OpenParen | OpenBracket | Dot | Bang | Degree | Minutes)
        )
    }
}

/// The factors of the unit that starts at a byte; none if no unit does. One that `may_be_product`, as
/// in `5km`, takes only what would group in the same way if its names were variables.
pub(crate) fn scan(text: &str, start: usize, may_be_product: bool) -> Vec<Factor> {
    let mut tokens = Vec::<Token>::new();
    let mut glued = 0;
    for token in lex(text, start).take(LONGEST) {
        let touches = tokens.last().is_none_or(|last| last.touches(token));
        tokens.push(token);
        if !touches {
            break;
        }
        glued += 1;
        if matches!(token.kind, Kind::Newline | Kind::Comma | Kind::Plus | Kind::Semicolon) {
            break;
        }
    }
    let mut scanner = Scanner { text, tokens, glued, position: 0 };
    let mut factors = Vec::new();
    let mut next = scanner.factor(false).map(|first| vec![first]);
    while let Some(more) = next.filter(|_| !(may_be_product && scanner.is_before_suffix())) {
        factors.extend(more);
        let (operator, after) = (scanner.peek(0), scanner.peek(1));
        scanner.position += 1;
        next = match (operator, after) {
            (Kind::Slash, Kind::OpenParen) if !may_be_product => scanner.bracket(),
            (Kind::Star | Kind::Slash, _) => {
                scanner.factor(operator == Kind::Slash).map(|it| vec![it])
            }
            _ => None,
        };
    }
    factors
}
