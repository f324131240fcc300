//! How far a written unit such as `W/(m²·K)` or `miles per hour` goes, and what it says.
//!
//! After its first name, a unit could be arithmetic: `100 m/sec` divides by `sec` if that is a variable.
//! The parser cannot know, so it *guesses* a unit, and the session parses again if a guess was wrong.
//! Everyday names that are joined by `*` or `/` are never guesses, so `m = 70 kg` cannot spoil `5 kg*m/s`.

use std::rc::Rc;

use super::Names;
use super::literal::superscript_digits;
use super::token::{Kind, Token, lex};
use crate::base::Span;
use crate::calendar::zones;
use crate::units::{Target, Term, Unit, table};

/// The most tokens in a unit.
const LONGEST: usize = 40;

/// One name of a unit.
#[derive(Clone)]
pub(crate) struct Factor {
    pub name: Span,
    /// With the power as it is written.
    pub term: Term,
    pub has_power: bool,
    pub divides: bool,
    pub joint: Joint,
    pub is_guess: bool,
    /// Where the unit ends, if this is its last factor.
    pub end: u32,
}

impl Factor {
    pub(super) fn alone(name: Span, term: Term) -> Self {
        let (has_power, divides, is_guess) = Default::default();
        Self { name, term, has_power, divides, joint: Joint::Sure, is_guess, end: name.end }
    }
}

/// What stands before a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Joint {
    /// Nothing, or something that could be no operator: `per`, or a `$` further back.
    Sure,
    /// `*` or `/`
    Sign,
    Space,
    /// `-`, a `/` with spaces, or whatever else is more often an operator.
    Doubtful,
}

/// Where a unit stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Apart,
    /// After `to`.
    Target,
    /// After `in`, which could look for an item, or glued to a number that could multiply it.
    Doubtful,
    /// Glued, and with only what would group in the same way if its names were variables.
    Product,
}

/// The unit that some factors make.
pub(crate) fn meaning(factors: &[Factor]) -> Unit {
    let is_alone = matches!(factors, [Factor { term: Term { power: 1, .. }, divides: false, .. }]);
    // In `J/°C`, a degree is a step and no temperature.
    let term = |factor: &Factor| {
        let term = if is_alone { factor.term.clone() } else { factor.term.step() };
        term.raised(if factor.divides { -1 } else { 1 })
    };
    Unit(factors.iter().map(term).collect())
}

/// The unit that a whole text is.
pub(crate) fn read(text: &str, names: &Names) -> Option<Unit> {
    let factors = Scanner::new(text, names, 0, Place::Apart).unit();
    (factors.last()?.end as usize == text.len() && !is_ambiguous(&factors))
        .then(|| meaning(&factors))
}

/// What a whole text stands for after `to`.
pub(crate) fn read_target(text: &str, names: &Names) -> Option<Target> {
    let parts: Option<Vec<_>> = text.split(' ').map(|it| read(it, names).map(Rc::new)).collect();
    match parts.as_deref() {
        Some(all @ [first, _, ..]) if all.iter().all(|it| it.dimension() == first.dimension()) => {
            Some(Target::Split(all.into()))
        }
        _ => read(text, names)
            .map(|it| Target::Unit(it.into()))
            .or(Target::named(text))
            .or_else(|| zones::named(text, "").ok().map(Target::Zone)),
    }
}

/// Whether a `*` follows a `/`, as in `J/kg*K`.
pub(crate) fn is_ambiguous(factors: &[Factor]) -> bool {
    factors.windows(2).any(|pair| pair[0].divides && !pair[1].divides)
}

/// Whether an `in` is an inch, which it is unless an operand follows.
pub(super) fn is_inch(text: &str, word: Token, ends_lines: bool) -> bool {
    use Kind::*;
    let mut rest = lex(text, word.span.range().end)
        .filter(|it| ends_lines || !matches!(it.kind, Newline | Comment));
    let Some(next) = rest.next() else { return true };
    let mut kinds = rest.map(|token| token.kind);
    match next.kind {
        // In `5 cm in in`, the first converts.
        In => kinds.next().is_some_and(|it| matches!(it, Name | In | Degree)),
        Name => {
            matches!(
                &text[next.span.range()],
                "to" | "as" | "by" | "per" | "mod" | "squared" | "cubed"
            ) && kinds.next().is_some_and(|it| matches!(it, Name | Number | In | Degree))
        }
        // Of all that starts with a sign, only a range has items.
        Plus | Minus => {
            let mut depth = 0;
            let is_same_operand = |kind: &Kind| {
                depth += i32::from(kind.opens()) - i32::from(kind.closes());
                depth > 0 || (depth == 0 && !matches!(kind, Newline | Semicolon | Comma | In))
            };
            !kinds.take_while(is_same_operand).any(|it| matches!(it, Through | Until))
        }
        Not => kinds.next() == Some(In),
        Degree => false,
        Percent => kinds.next().is_some_and(Kind::starts_operand),
        kind => !kind.starts_operand() && !matches!(kind, FormatString | Currency),
    }
}

pub(super) struct Scanner<'a> {
    text: &'a str,
    names: &'a Names,
    place: Place,
    tokens: Vec<Token>,
    position: usize,
    factors: Vec<Factor>,
    /// Whether what has been read could be nothing but a unit.
    is_sure: bool,
    /// Whether a newline would end the statement.
    pub ends_lines: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, names: &'a Names, start: u32, place: Place) -> Self {
        use Kind::*;
        let mut tokens = Vec::new();
        for token in lex(text, start as usize).take(LONGEST) {
            tokens.push(token);
            if matches!(
                token.kind,
                Newline | Comma | Plus | Semicolon | Assign | OpenBrace | Comment
            ) {
                break;
            }
        }
        Self {
            text,
            names,
            place,
            tokens,
            position: 0,
            factors: Vec::new(),
            is_sure: false,
            ends_lines: true,
        }
    }

    /// The factors of the unit that starts here; none if no unit does.
    pub fn unit(mut self) -> Vec<Factor> {
        let joint = if self.place == Place::Doubtful { Joint::Doubtful } else { Joint::Sure };
        if self.factor(joint, false).is_some() { self.rest() } else { Vec::new() }
    }

    /// The `/s` of `5000/s`, or the `/h` of `$45/h`. The first token is the number.
    pub fn after_number(mut self, currency: Option<Factor>) -> Vec<Factor> {
        (self.position, self.is_sure) = (1, currency.is_some());
        self.factors.extend(currency);
        if self.kind(0) == Kind::Slash || self.spelling(0) == "per" {
            self.rest()
        } else {
            self.factors
        }
    }

    fn rest(mut self) -> Vec<Factor> {
        let mut kept = self.factors.len();
        while self.joined_factor().is_some() {
            kept = self.factors.len();
        }
        self.factors.truncate(kept);
        self.factors
    }

    fn kind(&self, ahead: usize) -> Kind {
        self.tokens.get(self.position + ahead).map_or(Kind::End, |token| token.kind)
    }

    /// Whether a token touches the one before it.
    fn is_glued(&self, ahead: usize) -> bool {
        let pair = self.tokens.get((self.position + ahead).wrapping_sub(1)..);
        matches!(pair, Some([before, token, ..]) if before.touches(*token))
    }

    fn glued_kind(&self, ahead: usize) -> Kind {
        if self.is_glued(ahead) { self.kind(ahead) } else { Kind::End }
    }

    fn spelling(&self, ahead: usize) -> &'a str {
        self.tokens.get(self.position + ahead).map_or("", |token| &self.text[token.span.range()])
    }

    fn end(&self) -> u32 {
        self.tokens[self.position - 1].span.end
    }

    /// Reads what joins the next name on, and that name.
    fn joined_factor(&mut self) -> Option<()> {
        use Kind::*;
        let is_below = self.factors.last().is_some_and(|last| last.divides);
        let (operator, spaces) = (self.kind(0), [0, 1].map(|ahead| !self.is_glued(ahead)));
        let (joint, divides, length) = match (operator, spaces) {
            // `mPa.s`
            (Dot, [false, false]) if self.place != Place::Product => (Joint::Space, is_below, 1),
            (Slash, [false, false]) if self.factors.is_empty() => (Joint::Doubtful, true, 1),
            (Slash | Star, [false, false]) => (Joint::Sign, operator == Slash, 1),
            _ if self.place == Place::Product => return None,
            (Name, [true, _]) if self.spelling(0) == "per" => (Joint::Sure, true, 1),
            // A single letter is more often a variable that has been forgotten.
            (Slash, [true, true]) if self.spelling(1).len() > 1 && !self.factors.is_empty() => {
                (Joint::Doubtful, true, 1)
            }
            (Minus, [false, false]) => (Joint::Doubtful, is_below, 1),
            // `to feet and inches`
            (And, _) if self.place == Place::Target && self.is_split_by(self.spelling(1)) => {
                (Joint::Space, false, 1)
            }
            // `W/m²K`
            (Name | Degree, [false, _]) if self.tokens[self.position - 1].kind == Superscript => {
                (Joint::Space, is_below, 0)
            }
            (Name | Degree | In, [true, _]) if self.spelling(0) != "as" => {
                (Joint::Space, is_below, 0)
            }
            _ => return None,
        };
        self.position += length;
        if (joint, divides, self.kind(0)) == (Joint::Sign, true, OpenParen) {
            return self.bracket().filter(|()| self.place != Place::Product);
        }
        self.factor(joint, divides)?;
        let [.., before, last] = &mut self.factors[..] else { return Some(()) };
        let kinds = [&*before, last].map(|it| it.term.definition.dimension);
        if operator == Minus && before.term.dimension() == last.term.dimension() {
            return None;
        } else if joint == Joint::Space && is_below && kinds[1] != table::TEMPERATURE {
            // `kJ/kg K` is well known, but `m/s kg` has two readings.
            last.divides = false;
        } else if (operator == Minus || joint == Joint::Space)
            && kinds.contains(&table::LENGTH)
            && !is_below
        {
            // In `ft-lb`, a torque, the pound is a force.
            for term in [&mut before.term, &mut last.term] {
                if let weight @ ("lb" | "oz") = &*term.symbol() {
                    *term = Term::known(&format!("{weight}f")).raised(term.power);
                }
            }
        }
        Some(())
    }

    /// Whether a word measures what the last name does.
    fn is_split_by(&self, word: &str) -> bool {
        let pair = self.factors.last().zip(Term::named(word));
        pair.is_some_and(|(last, term)| last.term.dimension() == term.dimension())
    }

    /// The `(m*K)` or `(kg K)` after a `/`.
    fn bracket(&mut self) -> Option<()> {
        self.position += 1;
        self.factor(Joint::Sign, true)?;
        while self.glued_kind(0) != Kind::CloseParen {
            let joint = match self.glued_kind(0) {
                Kind::Star if self.is_glued(1) => Joint::Sign,
                Kind::Minus if self.is_glued(1) => Joint::Doubtful,
                _ => Joint::Sure,
            };
            self.position += usize::from(joint != Joint::Sure);
            self.is_sure |= joint == Joint::Sure;
            self.factor(joint, true)?;
        }
        self.position += 1;
        self.factors.last_mut()?.end = self.end();
        Some(())
    }

    /// The one number that can be in a unit, as in `L/100km`.
    fn is_hundred_km(&self) -> bool {
        let is_volume = |it: &Factor| {
            it.term.definition.dimension == table::VOLUME
                || it.term.definition.dimension == table::ENERGY
        };
        [self.spelling(0), self.spelling(1)] == ["100", "km"]
            && matches!(&self.factors[..], [only] if is_volume(only))
    }

    /// How many tokens make the word that is so far ahead.
    fn word_length(&self, ahead: usize) -> Option<usize> {
        use Kind::*;
        match [self.kind(ahead), self.glued_kind(ahead + 1), self.glued_kind(ahead + 2)] {
            [Name, Degree, Name] => Some(3),
            [Degree, Name, _] => Some(2),
            [Number, ..] if ahead == 0 && self.is_hundred_km() => Some(2),
            // That is a call.
            [Name, OpenParen, _] => None,
            [Name | In | Currency | Degree, ..] => Some(1),
            _ => None,
        }
    }

    /// The terms of the longest phrase, such as `US fl oz`, that comes next, and how many tokens it has.
    fn phrase(&self, divides: bool) -> Option<(Vec<Term>, usize, String)> {
        let (mut name, mut length, mut found) = (String::new(), 0, None);
        for _ in 0..if self.place == Place::Product { 1 } else { 3 } {
            let Some(more) = self.word_length(length) else { break };
            name.extend((length..length + more).map(|ahead| self.spelling(ahead)));
            length += more;

            found = self
                .names
                .units
                .terms(&name, divides)
                .map(|it| (it, length, name.clone()))
                .or(found);
            // `light-years`
            length += usize::from(found.is_none() && self.glued_kind(length) == Kind::Minus);
            name.push('_');
        }
        found
    }

    fn factor(&mut self, joint: Joint, divides: bool) -> Option<()> {
        let (start, may_be_loose) = (self.position, self.place != Place::Product);
        let mut power = match self.spelling(0) {
            "sq" | "square" if may_be_loose && self.word_length(1).is_some() => 2,
            "cu" | "cubic" if may_be_loose && self.word_length(1).is_some() => 3,
            _ => 1,
        };
        self.position += usize::from(power > 1);
        if joint == Joint::Space && self.kind(0) == Kind::In {
            let is_torque = [table::FORCE, table::MASS]
                .contains(&self.factors.last()?.term.definition.dimension);
            let is_split = self.factors.last()?.term.definition.dimension == table::LENGTH;
            ((is_torque || is_split)
                && is_inch(self.text, self.tokens[self.position], self.ends_lines))
            .then_some(())?;
        }
        let (mut terms, length, word) = self.phrase(divides)?;
        let is_everyday = power == 1 && Term::everyday(&word).is_some();
        let is_a_name = power == 1 && length == 1 && self.kind(0) == Kind::Name;
        self.position += length;
        let name = self.tokens[start].span.to(self.tokens[self.position - 1].span);
        let written = self.power();
        power *= written.unwrap_or(1);

        let is_guess = is_a_name
            && match joint {
                Joint::Doubtful => true,
                Joint::Sign => !self.is_sure && (!is_everyday || self.place == Place::Doubtful),
                _ => false,
            };
        let is_variable = is_guess && self.names.variables.contains(&name.start);
        let is_operand = (is_guess || !may_be_loose) && self.is_before_suffix();
        (!is_variable && !is_operand && (may_be_loose || is_everyday)).then_some(())?;
        self.is_sure |= !is_guess
            && (!is_everyday || joint == Joint::Space || (joint == Joint::Sure && start > 0));
        terms.last_mut()?.power *= power;
        let (has_power, end) = (written.is_some(), self.end());
        let factor = |term| Factor { name, term, has_power, divides, joint, is_guess, end };
        self.factors.extend(terms.into_iter().map(factor));
        Some(())
    }

    fn power(&mut self) -> Option<i32> {
        use Kind::*;
        let (written, length) = match [0, 1, 2].map(|ahead| self.glued_kind(ahead)) {
            [Superscript, ..] => (superscript_digits(self.spelling(0)), 1),
            [Caret, Number, _] => (self.spelling(1).to_owned(), 2),
            [Caret, Minus, Number] => (format!("-{}", self.spelling(2)), 3),
            _ if self.spelling(0) == "squared" => ("2".to_owned(), 1),
            _ if self.spelling(0) == "cubed" => ("3".to_owned(), 1),
            _ => return None,
        };
        let power = written.parse::<i8>().ok().filter(|&power| power != 0)?;
        self.position += length;
        Some(power.into())
    }

    /// Whether what comes next would bind to the last name, if that were a variable.
    fn is_before_suffix(&self) -> bool {
        use Kind::*;
        let is_unit = self.kind(0) == Degree && self.glued_kind(1) == Name;
        !is_unit
            && matches!(
                self.kind(0),
                Caret | Superscript | OpenParen | OpenBracket | Dot | Bang | Degree | Minutes
            )
    }
}
