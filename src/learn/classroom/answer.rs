//! Reads an answer as students type it, with the question's own operands as the guide.
//!
//! ```text
//! for 12+3*4:    1234*+    12,3,4,×,+    12 3 4 * +    are all    12 3 4 * +
//! ```

use crate::base::{Binary, is_space, plain_spelling};
use crate::learn::notation::{Kind, Operator, SPELLINGS, Token};
use crate::number::{Context, Number, Rounding};
use crate::value::Value;

/// What a token means, however it is spelled.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Symbol {
    Operand(String),
    Operator(Operator),
    Open,
    Close,
    Other(String),
}

/// Every spelling that may stand in an answer to one question, longest first.
pub(super) struct Vocabulary {
    words: Vec<(String, Symbol)>,
    /// How the question spells each of its symbols.
    spellings: Vec<(Symbol, String)>,
    /// Letter case counts only if the question has both `a` and `A`.
    heeds_case: bool,
    has_long_names: bool,
}

fn is_separator(character: char) -> bool {
    is_space(character) || ",;、。#".contains(character)
}

/// `2.50` is `2.5`, and `.5` is `0.5`.
fn canonical_number(text: &str) -> String {
    let is_short = text.len() < 30 && text.contains('.') && !text.contains(['e', 'E']);
    let context = is_short.then(Context::default);
    let canonical = context.and_then(|it| Number::parse(text, &it).ok()??.to_exact_text(&it).ok());
    canonical.unwrap_or_else(|| text.to_owned())
}

impl Vocabulary {
    pub fn new(question: &[Token]) -> Self {
        let names = || question.iter().filter(|it| it.kind == Kind::Name).map(|it| &it.text);
        let mut vocabulary = Self {
            words: Vec::new(),
            spellings: Vec::new(),
            heeds_case: names().any(|a| names().any(|b| a != b && a.eq_ignore_ascii_case(b))),
            has_long_names: names().any(|name| name.chars().nth(1).is_some()),
        };
        for token in question.iter().filter(|token| token.kind != Kind::Comma) {
            let symbol = vocabulary.symbol(token);
            if let Symbol::Operand(canonical) = &symbol {
                let unsigned = canonical.trim_start_matches('-');
                vocabulary.learn(canonical, symbol.clone());
                vocabulary.learn(unsigned, Symbol::Operand(unsigned.to_owned()));
            }
            vocabulary.learn(&vocabulary.plain(&token.text), symbol.clone());
            vocabulary.spellings.push((symbol, token.text.clone()));
        }
        let others = [
            ("x", Operator::TIMES),
            ("**", Operator::Binary(Binary::Power)),
            ("~", Operator::Negate),
        ];
        for &(spelling, operator) in SPELLINGS.iter().chain(&others) {
            // `//` is two divisions, and `or` two operands, unless the question has that operator.
            let symbol = Symbol::Operator(operator);
            if spelling.chars().nth(1).is_none()
                || spelling == "neg"
                || vocabulary.spelling(&symbol).is_some()
            {
                vocabulary.learn(spelling, symbol);
            }
        }
        for (brackets, symbol) in [("([{", Symbol::Open), (")]}", Symbol::Close)] {
            brackets.chars().for_each(|it| vocabulary.learn(&it.to_string(), symbol.clone()));
        }
        vocabulary
            .words
            .sort_by_key(|(word, _)| std::cmp::Reverse(if word == "**" { 0 } else { word.len() }));
        vocabulary
    }

    fn learn(&mut self, spelling: &str, symbol: Symbol) {
        if self.words.iter().all(|(known, _)| known != spelling) {
            self.words.push((spelling.to_owned(), symbol));
        }
    }

    /// The text in plain characters, and in small letters unless case counts.
    pub fn plain(&self, text: &str) -> String {
        let text: String = text.chars().map(plain_spelling).collect();
        if self.heeds_case { text } else { text.to_lowercase() }
    }

    pub fn symbol(&self, token: &Token) -> Symbol {
        match token.kind {
            Kind::Number => Symbol::Operand(canonical_number(&self.plain(&token.text))),
            Kind::Name => Symbol::Operand(self.plain(&token.text)),
            Kind::Operator(operator) => Symbol::Operator(operator),
            Kind::Open => Symbol::Open,
            Kind::Close => Symbol::Close,
            Kind::Comma => Symbol::Other(",".to_owned()),
        }
    }

    pub fn symbols<'a>(&self, tokens: impl IntoIterator<Item = &'a Token>) -> Vec<Symbol> {
        tokens.into_iter().map(|token| self.symbol(token)).collect()
    }

    fn spelling(&self, symbol: &Symbol) -> Option<&str> {
        self.spellings.iter().find(|(known, _)| known == symbol).map(|(_, text)| text.as_str())
    }

    /// A symbol as the question spells it, if it does.
    pub fn spell(&self, symbol: &Symbol) -> String {
        let usual = match symbol {
            Symbol::Operand(text) | Symbol::Other(text) => text,
            Symbol::Open => return "(".to_owned(),
            Symbol::Close => return ")".to_owned(),
            Symbol::Operator(operator) => {
                SPELLINGS.iter().find(|it| it.1 == *operator).map_or("?", |it| it.0)
            }
        };
        self.spelling(symbol).unwrap_or(usual).to_owned()
    }

    /// The symbols of a plain answer. Where it can be cut in several ways, it follows `guide`.
    pub fn read<'a>(
        &'a self,
        mut rest: &'a str,
        guide: &'a [Symbol],
    ) -> impl Iterator<Item = Symbol> {
        let mut guide = guide.iter();
        std::iter::from_fn(move || {
            rest = rest.trim_start_matches(is_separator);
            let mut fits = self
                .words
                .iter()
                .filter(|(word, _)| rest.starts_with(word) && self.may_end(rest, word.len()));
            let wanted = guide.next();
            let (length, symbol) =
                match fits.clone().find(|(_, symbol)| Some(symbol) == wanted).or(fits.next()) {
                    Some((word, symbol)) => (word.len(), symbol.clone()),
                    None => self.unknown(rest)?,
                };
            rest = &rest[length..];
            Some(symbol)
        })
    }

    /// Whether a token may end at a byte. Inside a number or a long name, the rest of it must be
    /// made of the question's operands too.
    fn may_end(&self, text: &str, end: usize) -> bool {
        let is_figure = |it: char| it.is_ascii_digit() || it == '.';
        let is_letter = |it: char| self.has_long_names && it.is_alphabetic();
        let run = |belongs: &dyn Fn(char) -> bool| {
            let rest = &text[end..];
            text[..end]
                .ends_with(belongs)
                .then(|| &rest[..rest.find(|it| !belongs(it)).unwrap_or(rest.len())])
        };
        let Some(run) = run(&is_figure).or_else(|| run(&is_letter)).filter(|run| !run.is_empty())
        else {
            return true;
        };
        let mut is_reached = vec![false; run.len() + 1];
        is_reached[0] = true;
        for start in 0..run.len() {
            for (word, _) in self
                .words
                .iter()
                .filter(|(word, _)| run.as_bytes()[start..].starts_with(word.as_bytes()))
            {
                is_reached[start + word.len()] |= is_reached[start];
            }
        }
        is_reached[run.len()]
    }

    /// A token that the question does not have, and its length.
    fn unknown(&self, text: &str) -> Option<(usize, Symbol)> {
        let first = text.chars().next()?;
        let run =
            |belongs: fn(char) -> bool| &text[..text.find(|it| !belongs(it)).unwrap_or(text.len())];
        let (token, symbol): (_, fn(String) -> Symbol) = match first {
            '0'..='9' | '.' => {
                let number = run(|it| it.is_ascii_digit() || it == '.');
                return Some((number.len(), Symbol::Operand(canonical_number(number))));
            }
            _ if !first.is_alphabetic() => (&text[..first.len_utf8()], Symbol::Other),
            _ if self.has_long_names => (run(char::is_alphanumeric), Symbol::Operand),
            _ => (&text[..first.len_utf8()], Symbol::Operand),
        };
        Some((token.len(), symbol(token.to_owned())))
    }
}

/// Whether a typed answer is this value: exactly, or rightly rounded to two places or more, and not to 0.
pub(super) fn is_value(answer: &str, value: &Value, context: &Context) -> bool {
    let text: String = answer.chars().map(plain_spelling).collect();
    let text = text.trim_matches(|it| is_space(it) || "=≈()。".contains(it));
    let Some(value) = value.as_number() else {
        return value.to_text(context).is_ok_and(|truth| truth.eq_ignore_ascii_case(text));
    };
    let is_it = |text: &str| {
        let number = Number::parse(text, context).ok()??;
        let places = text
            .split_once('.')
            .map_or(0, |(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count());
        let rounded = value.round(Rounding::Nearest, places as i64, context).ok();
        // Rounding must leave a significant digit.
        let rounded = rounded.filter(|it| places >= 2 && !it.is_zero());
        Some(
            number.compare(&value, context).ok()?.is_eq()
                || rounded?.compare_stored(&number).is_eq(),
        )
    };
    let mixed = |(whole, part): (&str, &str)| {
        let (above, below) = part.split_once('/')?;
        let [size, above, below] = [whole.trim_start_matches('-'), above, below]
            .map(|it| it.trim().parse::<u32>().ok().map(u64::from));
        Some(format!(
            "{}{}/{}",
            if whole.starts_with('-') { "-" } else { "" },
            size? * below? + above?,
            below?
        ))
    };
    let is_grouped = |mark: char| {
        text.split(mark)
            .skip(1)
            .all(|group| group.split('.').next().is_some_and(|it| it.len() == 3))
    };
    let readings = [
        Some(text.replacen("- ", "-", 1)),
        is_grouped(',').then(|| text.replace(',', "")),
        is_grouped(' ').then(|| text.replace(' ', "")),
        Some(text.replace(',', ".")),
        text.split_once(' ').and_then(mixed),
    ];
    // An exponent could ask for millions of digits.
    let is_modest = text.split_once(['e', 'E']).is_none_or(|(_, exponent)| exponent.len() <= 5);
    is_modest && readings.iter().flatten().any(|reading| is_it(reading) == Some(true))
}
