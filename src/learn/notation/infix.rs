//! Reads infix: decides what each `-` and `x` is, inserts implied products, and checks that
//! operands, operators and brackets are in order.

use super::token::{Dialect, Kind, Operator, Token, function_names, lex, superscript};
use super::{Broken, Notation};
use crate::base::{Binary, Diagnostic, Span, is_space, plain_spelling, plural};

struct Bracket {
    opener: Token,
    function: Option<Token>,
    commas: usize,
    has_operator: bool,
}

struct Reader<'a> {
    text: &'a str,
    dialect: Dialect,
    tokens: Vec<Token>,
    brackets: Vec<Bracket>,
    wants_operand: bool,
    /// Whether the last token multiplies an operand that is glued to it.
    multiplies: bool,
    /// How many commas each bracket has, by where it opens.
    commas: foldhash::HashMap<usize, usize>,
    /// How many brackets were open at each `!` whose operand has not ended.
    negations: Vec<usize>,
}

fn count_commas(text: &str, span: Span) -> foldhash::HashMap<usize, usize> {
    let (mut open, mut counts) = (Vec::new(), foldhash::HashMap::default());
    for (at, character) in text[span.range()].char_indices() {
        match (plain_spelling(character), open.last()) {
            ('(' | '[' | '{', _) => open.push(span.range().start + at),
            (')' | ']' | '}', _) => _ = open.pop(),
            (',', Some(&bracket)) => *counts.entry(bracket).or_default() += 1,
            _ => {}
        }
    }
    counts
}

pub(super) fn read(text: &str, span: Span, dialect: Dialect) -> Result<Vec<Token>, Box<Broken>> {
    let mut reader = Reader {
        text: &text[..span.range().end],
        dialect,
        tokens: Vec::new(),
        brackets: Vec::new(),
        wants_operand: true,
        multiplies: false,
        commas: count_commas(text, span),
        negations: Vec::new(),
    };
    match read_all(&mut reader, span) {
        Ok(()) => Ok(reader.tokens),
        Err(error) => Err(Broken::new(Notation::Infix, reader.tokens, error)),
    }
}

fn read_all(reader: &mut Reader<'_>, span: Span) -> Result<(), Diagnostic> {
    while let Some(token) = reader.next(span.start)? {
        if reader.wants_operand {
            reader.operand(token)?
        } else {
            reader.operator(token)?
        }
        reader.raised_power()?;
    }
    match (reader.brackets.pop(), reader.tokens.last()) {
        (Some(bracket), _) => Err(bracket
            .opener
            .error(format!("unmatched {}: it is never closed", bracket.opener.quoted()))),
        (_, None) => Err(Diagnostic::new(span, "the expression is empty")),
        (_, Some(last)) if reader.wants_operand => {
            Err(last.error(format!("too few operands: nothing follows {}", last.quoted())))
        }
        _ => Ok(()),
    }
}

fn is_doubled_star(text: &str) -> bool {
    text.starts_with("**") || text.starts_with("＊＊")
}

/// Whether a text starts with a power or a factorial, which bind tighter than a sign.
fn takes_left_operand(text: &str) -> bool {
    let text = text.trim_start_matches(is_space);
    is_doubled_star(text)
        || superscript(text).is_some()
        || text.starts_with(|next| "^$↑!".contains(plain_spelling(next)))
}

impl Reader<'_> {
    fn after(&self, token: &Token) -> &str {
        &self.text[token.span.range().end..]
    }

    fn next(&self, start: u32) -> Result<Option<Token>, Diagnostic> {
        let position = self.tokens.last().map_or(start, |last| last.span.end) as usize;
        let Some(token) = lex(self.text, position, self.dialect, |_| self.wants_operand)? else {
            return Ok(None);
        };
        Ok(Some(match token.kind {
            // In `-2^10` the sign is not the number's.
            Kind::Number if takes_left_operand(self.after(&token)) => {
                lex(self.text, position, self.dialect, |_| false)?.unwrap_or(token)
            }
            Kind::Operator(Operator::TIMES)
                if is_doubled_star(&self.text[token.span.range().start..]) =>
            {
                Token::new(
                    Kind::Operator(Operator::Binary(Binary::Power)),
                    self.text,
                    token.span.range().start,
                    2 * token.text.len(),
                )
            }
            Kind::Name if let Some(commas) = self.commas.get(&token.span.range().end) => {
                Token { kind: Kind::Operator(Operator::function(&token.text, commas + 1)), ..token }
            }
            Kind::Name if !self.wants_operand && self.is_times_sign(&token, position) => {
                Token::new(Kind::Operator(Operator::TIMES), self.text, token.span.range().start, 1)
            }
            _ => token,
        }))
    }

    /// Reads the `²` of `x²` as `^ 2`.
    fn raised_power(&mut self) -> Result<(), Diagnostic> {
        let start = self.tokens.last().map_or(0, |last| last.span.range().end);
        let Some((text, length)) = superscript(&self.text[start..]).filter(|_| !self.wants_operand)
        else {
            return Ok(());
        };
        let span = Span::new(start..start + length);
        let exponent = Token { kind: Kind::Number, text, span };
        if exponent.text.parse::<i64>().is_err() || takes_left_operand(&self.text[start + length..])
        {
            return Err(exponent
                .error("this power is unclear")
                .help("write it with `^` and brackets"));
        }
        let kind = Kind::Operator(Operator::Binary(Binary::Power));
        self.operator(Token { kind, text: "^".to_owned(), span })?;
        self.operand(exponent)?;
        self.multiplies = false;
        Ok(())
    }

    /// Whether a name that follows an operand starts with the `x` of `3 x 4` or `(3+4)x5`.
    fn is_times_sign(&self, name: &Token, previous_end: usize) -> bool {
        let Some(rest) = self.text[name.span.range().start..].strip_prefix(['x', 'X']) else {
            return false;
        };
        let is_spaced = name.span.range().start > previous_end && rest.starts_with(is_space);
        let follows_figure =
            self.tokens.last().is_some_and(|last| matches!(last.kind, Kind::Number | Kind::Close));
        is_spaced
            || (follows_figure
                && rest
                    .trim_start_matches(is_space)
                    .starts_with(|next| matches!(plain_spelling(next), '0'..='9' | '.')))
    }

    fn operand(&mut self, mut token: Token) -> Result<(), Diagnostic> {
        let function = self
            .tokens
            .last()
            .filter(|last| matches!(last.operator(), Some(Operator::Function(_))))
            .cloned();
        match (token.kind, function) {
            (Kind::Open, function) => self.brackets.push(Bracket {
                opener: token.clone(),
                function,
                commas: 0,
                has_operator: false,
            }),
            (_, Some(function)) => {
                return Err(function.error(format!(
                    "in infix, {} needs brackets round its operand",
                    function.quoted()
                )));
            }
            (Kind::Number | Kind::Name, _) => {
                (self.wants_operand, self.multiplies) =
                    (false, token.kind == Kind::Number || token.text == "π")
            }
            (Kind::Operator(Operator::Binary(Binary::Subtract)), _) => {
                (token.kind, token.text) = (Kind::Operator(Operator::Negate), "neg".to_owned());
                self.note_operator();
            }
            (Kind::Operator(Operator::Function(_) | Operator::Not), _) => {}
            (Kind::Operator(Operator::Factorial), _) if self.dialect == Dialect::Logic => {
                (token.kind, token.text) = (Kind::Operator(Operator::Not), "not".to_owned());
                self.negations.push(self.brackets.len());
            }
            (Kind::Operator(Operator::Negate), _) => {
                return Err(token.error("in infix, negation is written `-`"));
            }
            (Kind::Close, _) if self.brackets.is_empty() => {
                return Err(token.error(format!("unmatched {}: nothing is open", token.quoted())));
            }
            _ => {
                return Err(token
                    .error(format!("too few operands: one is missing before {}", token.quoted())));
            }
        }
        self.tokens.push(token);
        Ok(())
    }

    fn note_operator(&mut self) {
        if let Some(bracket) = self.brackets.last_mut() {
            bracket.has_operator = true;
        }
    }

    fn operator(&mut self, token: Token) -> Result<(), Diagnostic> {
        while self.negations.pop_if(|depth| *depth >= self.brackets.len()).is_some() {
            // C takes `!a < b` for `(!a) < b`, and textbooks take `not a < b` the other way.
            if let Some(Operator::Binary(_) | Operator::Factorial) = token.operator() {
                return Err(token
                    .error("this is ambiguous: the `!` could apply before this operator, or after")
                    .help("write `(!a) < b` or `!(a < b)`"));
            }
        }
        let last = &self.tokens[self.tokens.len() - 1];
        let is_glued = last.span.end == token.span.start;
        match token.kind {
            Kind::Operator(Operator::Factorial) if last.kind == token.kind && is_glued => {
                return Err(token
                    .error("`!!` is ambiguous: it may mean a double factorial")
                    .help("write `(n!)!`"));
            }
            Kind::Operator(
                operator @ (Operator::Binary(_)
                | Operator::Assign
                | Operator::And
                | Operator::Or
                | Operator::Factorial),
            ) => {
                (self.wants_operand, self.multiplies) = (operator != Operator::Factorial, false);
                self.note_operator();
            }
            Kind::Comma => {
                match self.brackets.last_mut().filter(|bracket| bracket.function.is_some()) {
                    Some(bracket) => {
                        (bracket.commas, self.wants_operand) = (bracket.commas + 1, true)
                    }
                    None => {
                        return Err(token.error(
                            "in infix, a comma goes only between the operands of a function",
                        ));
                    }
                }
            }
            Kind::Close => self.close(&token)?,
            Kind::Name | Kind::Open | Kind::Operator(Operator::Function(_))
                if self.multiplies && is_glued =>
            {
                self.operator(Token {
                    kind: Kind::Operator(Operator::TIMES),
                    text: "*".to_owned(),
                    span: Span { end: token.span.start, ..token.span },
                })?;
                return self.operand(token);
            }
            _ => {
                let mut help = "write `*` to multiply".to_owned();
                if last.is_times_sign() {
                    help += "; `x` is times only with a space on each side, or before a number";
                } else if (last.kind, token.kind) == (Kind::Name, Kind::Open) {
                    help += &format!(
                        "; the only functions of one operand are among {}",
                        function_names()
                    );
                }
                let message =
                    format!("{} is left over: an operator is missing before it", token.quoted());
                return Err(token.error(message).help(help));
            }
        }
        self.tokens.push(token);
        Ok(())
    }

    fn close(&mut self, closer: &Token) -> Result<(), Diagnostic> {
        let shape = |token: &Token| {
            token
                .text
                .chars()
                .map(plain_spelling)
                .find_map(|bracket| "()[]{}".find(bracket))
                .map(|index| index / 2)
        };
        let bracket = self.brackets.pop().ok_or_else(|| {
            closer.error(format!("unmatched {}: nothing is open", closer.quoted()))
        })?;
        if shape(&bracket.opener) != shape(closer) {
            return Err(closer.error(format!(
                "unmatched {}: the bracket that is open is {}",
                closer.quoted(),
                bracket.opener.quoted()
            )));
        }
        self.multiplies = bracket.function.is_none() && bracket.has_operator;
        if self.multiplies {
            self.note_operator();
        }
        match bracket
            .function
            .as_ref()
            .and_then(|function| Some((function, function.operator()?.operands())))
        {
            Some((function, wanted)) if wanted != bracket.commas + 1 => {
                let fault = if wanted > bracket.commas {
                    "too few operands"
                } else {
                    "an operand is left over"
                };
                Err(function.error(format!(
                    "{fault}: {} takes {}",
                    function.quoted(),
                    plural(wanted, "operand")
                )))
            }
            _ => Ok(()),
        }
    }
}
