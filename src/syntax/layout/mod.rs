//! The pass between the lexer and the parser, for what depends on lines and spacing.
//!
//! It keeps just the newlines that end a statement (`lines`), tells a block's `{` from a map's and
//! matches the `brackets`, caps the `nesting`, opens f-strings, and inserts the `*` of `2x`. A
//! top-level statement with an error here is dropped whole. It can stop at the end of a line and
//! resume, which is how the REPL and a pipe learn that a statement is finished.

mod brackets;
mod format_string;
mod lines;
mod nesting;
mod numbers;
mod quantities;

use brackets::{Brackets, Enclosure, could_be_map};
use lines::Lines;

use super::literal::has_radix_prefix;
use super::token::{Kind, Token, lex};
use super::unit::Factor;
use super::{Names, declarations, mistakes, refusals};
use crate::base::{Diagnostic, MOST_ERRORS, Span, limits};
use crate::calendar::extent;
use crate::units::{Target, is_currency_code};

/// Whether the text so far is a whole number of statements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    Finished,
    Unfinished,
    /// Finished, unless the next line starts with `else`.
    MayContinue,
}

/// Whole statements, for the parser.
#[derive(Default)]
pub(super) struct Output {
    pub tokens: Vec<Token>,
    pub comments: Vec<Span>,
    /// The names in each [`Kind::Unit`] and [`Kind::GluedUnit`].
    pub factors: Vec<Factor>,
    pub targets: foldhash::HashMap<u32, Target>,
    pub guesses: Vec<Span>,
    pub errors: Vec<Diagnostic>,
    pub deepest: usize,
    /// Where the last statement starts, and whether it has an error.
    statement_start: usize,
    is_broken: bool,
}

pub(crate) struct Layout {
    output: Output,
    names: Names,
    brackets: Brackets,
    lines: Lines,
    previous: Token,
    position: usize,
    /// Where the last unit or number ends. The lexer's tokens up to there are parts of it.
    taken_end: u32,
    /// How long the text was when it last ended inside a string of several lines.
    string_open_at: Option<usize>,
}

impl Layout {
    pub fn new(follows_expression: bool, names: Names) -> Self {
        Self {
            names,
            output: Output::default(),
            brackets: Brackets::new(),
            lines: Lines::new(follows_expression),
            previous: Token { kind: Kind::Newline, span: Span::default() },
            position: 0,
            taken_end: 0,
            string_open_at: None,
        }
    }

    /// Reads what has been added to `text`, which ends in a newline, since the last call.
    pub fn resume(&mut self, text: &str) -> Progress {
        // An open string is lexed again only when a line may close it.
        if let Some(seen) = self.string_open_at.take()
            && !text[seen..].contains("\"\"\"")
        {
            self.string_open_at = Some(text.len());
            return Progress::Unfinished;
        }
        for token in lex(text, self.position) {
            if token.kind == Kind::Invalid && mistakes::is_long_string(&text[token.span.range()]) {
                self.string_open_at = Some(text.len());
                return Progress::Unfinished;
            }
            self.feed(token, text);
            if !self.output.errors.is_empty() {
                return Progress::Finished;
            }
        }
        match (self.previous.kind, self.brackets.closed) {
            (last, _) if !self.brackets.are_closed() || lines::continues(last) => {
                Progress::Unfinished
            }
            (Kind::CloseBrace, Enclosure::Block(Kind::Try)) => Progress::Unfinished,
            (Kind::CloseBrace, Enclosure::Block(Kind::If)) => Progress::MayContinue,
            _ => Progress::Finished,
        }
    }

    /// Whether the last line read ended in an expression.
    pub fn follows_expression(&self) -> bool {
        self.lines.follows_expression
    }

    /// Reads the whole of a text.
    pub(super) fn finish(mut self, text: &str) -> Output {
        for token in lex(text, 0) {
            self.feed(token, text);
            if self.output.errors.len() >= MOST_ERRORS {
                break;
            }
        }
        if let Some(unclosed) = self.brackets.finish(text) {
            self.output.fail(unclosed);
        }
        let end = Span { start: self.previous.span.end, end: self.previous.span.end };
        self.output.end_statement();
        self.output.tokens.push(Token { kind: Kind::End, span: end });
        self.output
    }

    #[inline]
    fn feed(&mut self, token: Token, text: &str) {
        self.position = token.span.end as usize;
        if token.span.start < self.taken_end {
            return;
        }
        if token.kind == Kind::Newline {
            return self.lines.end(token.span, self.previous.kind, &self.brackets);
        }
        self.lines.is_blank = false;
        if token.kind == Kind::Comment {
            return self.output.comments.push(token.span);
        }
        if let Some(newline) = self.lines.settle(token.kind, &self.brackets) {
            self.take(newline, text);
        }
        if std::mem::take(&mut self.lines.follows_expression)
            && self.previous.kind == Kind::Newline
            && let Some(refusal) =
                refusals::false_continuation(token, text, !self.brackets.are_closed())
        {
            self.output.fail(refusal);
        }
        self.take(token, text);
    }

    #[inline]
    fn take(&mut self, token: Token, text: &str) {
        let after_operand = self.previous.kind.ends_operand();
        match token.kind {
            Kind::Number => self.take_number(token, text),
            Kind::Name | Kind::Degree | Kind::In | Kind::Currency | Kind::Percent
                if self.previous.kind == Kind::To =>
            {
                self.take_target(token, text)
            }
            Kind::Name | Kind::Currency if !after_operand && self.take_first_word(token, text) => {}
            Kind::Mark => self.take_mark(token, text),
            Kind::Minus if self.previous.kind == Kind::Unit && self.take_hyphen(token, text) => {}
            Kind::Slash
                if matches!(self.previous.kind, Kind::Number | Kind::PercentSign)
                    && self.previous.touches(token)
                    && text[token.span.range().end..]
                        .starts_with(|it: char| it.is_alphabetic() || it == '°')
                    && self.take_rate(text) => {}
            Kind::Percent if after_operand && self.is_percent_sign(token, text) => {
                self.push(Token { kind: Kind::PercentSign, ..token })
            }
            Kind::Name
                if after_operand
                    && self.brackets.level.has_range
                    && &text[token.span.range()] == "by" =>
            {
                self.operator(Token { kind: Kind::By, ..token }, true)
            }
            Kind::Name
                if let [.., Token { kind: Kind::Import, .. }, _] = self.output.tokens[..]
                    && &text[token.span.range()] == "as" =>
            {
                self.push(Token { kind: Kind::As, ..token })
            }
            Kind::Name | Kind::Degree | Kind::In | Kind::Currency | Kind::Pi
                if after_operand && self.take_unit_word(token, text) => {}
            kind if after_operand && kind.can_be_multiplied() && self.multiplies(token, text) => {
                let span = Span { end: token.span.start, ..token.span };
                self.operator(Token { kind: Kind::ImpliedTimes, span }, true);
                self.take_structure(token, false, text);
            }
            _ => self.take_structure(token, after_operand, text),
        }
    }

    /// Takes a word that starts an amount of money, a date or a `unit` statement. Says whether it did.
    #[inline]
    fn take_first_word(&mut self, token: Token, text: &str) -> bool {
        if token.kind == Kind::Currency || is_currency_code(&text[token.span.range()]) {
            return self.take_money(token, text);
        }
        if text[token.span.range()].starts_with(|it: char| it.is_ascii_uppercase())
            && let length @ 1.. = extent::named_date(&text[token.span.range().start..])
        {
            self.push_whole(Token {
                kind: Kind::Date,
                span: Span { end: token.span.start + length as u32, ..token.span },
            });
            return true;
        }
        let starts_statement =
            self.previous.kind.separates_statements() || self.previous.kind == Kind::OpenBlock;
        let Some(name) =
            starts_statement.then(|| declarations::declared_unit(token, text)).flatten()
        else {
            return false;
        };
        self.push(Token { kind: Kind::DefineUnit, ..token });
        self.push_named_unit(name, &text[name.span.range()]);
        true
    }

    /// `'` is feet, and `"` is inches.
    fn take_mark(&mut self, token: Token, text: &str) {
        self.push_named_unit(
            token,
            if "'′".contains(&text[token.span.range()]) { "ft" } else { "inch" },
        );
    }

    fn push_named_unit(&mut self, Token { span, .. }: Token, name: &str) {
        let term = self.names.units.terms(name, false).into_iter().flatten().next();
        self.output.factors.extend(term.map(|term| Factor::alone(span, term)));
        self.push_whole(Token { kind: Kind::Unit, span });
    }

    /// Pushes a token that may stand for several of the lexer's.
    #[inline]
    fn push_whole(&mut self, token: Token) {
        self.taken_end = token.span.end;
        self.push(token);
    }

    /// Whether the last token is a number that is glued to this one. `(a + b)c` is the grammar's.
    fn multiplies(&self, token: Token, text: &str) -> bool {
        self.previous.touches(token)
            && match self.previous.kind {
                Kind::Number => !has_radix_prefix(&text[self.previous.span.range()]),
                kind => kind == Kind::Pi,
            }
    }

    fn take_structure(&mut self, mut token: Token, after_operand: bool, text: &str) {
        use Kind::*;
        match token.kind {
            Invalid | Currency => self.output.fail(mistakes::invalid(text, token.span)),
            FormatString => return self.format_string(token.span, text),
            OpenParen => {
                self.enter(Enclosure::Bracket(CloseParen), token);
                self.brackets.level.has_items = after_operand;
            }
            OpenBracket => {
                self.enter(Enclosure::Bracket(CloseBracket), token);
                (self.brackets.level.has_items, self.brackets.level.awaits_colon) =
                    (true, after_operand);
            }
            OpenHole => self.enter(Enclosure::Bracket(CloseHole), token),
            OpenBrace => match self.brackets.level.enclosure {
                Enclosure::Header(keyword) if after_operand || self.previous.kind == keyword => {
                    self.brackets.leave();
                    self.enter(Enclosure::Block(keyword), token);
                    token.kind = OpenBlock;
                }
                _ if self.previous.kind == Arrow
                    && !self.output.is_broken
                    && !could_be_map(text, token) =>
                {
                    self.enter(Enclosure::Block(Arrow), token);
                    token.kind = OpenBlock;
                }
                _ => {
                    self.enter(Enclosure::Bracket(CloseBrace), token);
                    (self.brackets.level.has_items, self.brackets.level.awaits_colon) =
                        (true, true);
                }
            },
            CloseParen | CloseBracket | CloseBrace | CloseHole => {
                if let Err(error) = self.brackets.close(token, text) {
                    self.output.fail(*error);
                }
                if let (Some(last @ Token { kind: Through, .. }), CloseBracket) =
                    (self.output.tokens.last_mut(), token.kind)
                {
                    last.kind = ToEnd;
                }
            }
            If | Else | While | For | Fn | Try | Catch => {
                if (self.brackets.level.enclosure, token.kind) == (Enclosure::Header(Else), If) {
                    self.brackets.leave();
                }
                self.enter(Enclosure::Header(token.kind), token);
            }
            Newline | Semicolon => {
                self.brackets.leave_headers();
                self.brackets.level.nesting.end_expression();
                self.brackets.level.has_range = false;
                self.push(token);
                return if self.brackets.are_closed() {
                    self.output.end_statement()
                };
            }
            Comma | Colon | Assign | Update => {
                let level = &mut self.brackets.level;
                level.nesting.end_expression();
                level.awaits_colon =
                    token.kind == Comma && level.enclosure == Enclosure::Bracket(CloseBrace);
            }
            Through | Until
                if self.previous.kind == OpenBracket && self.brackets.level.awaits_colon =>
            {
                self.push(Token {
                    kind: FromStart,
                    span: Span { end: token.span.start, ..token.span },
                });
                return self.operator(token, true);
            }
            In if self.previous.kind == Not => {
                self.output.tokens.pop();
                let span = self.previous.span.to(token.span);
                return self.operator(Token { kind: NotIn, span }, true);
            }
            _ => return self.operator(token, after_operand),
        }
        self.push(token);
    }

    #[inline]
    fn operator(&mut self, token: Token, after_operand: bool) {
        let level = &mut self.brackets.level;
        level.has_range |= matches!(token.kind, Kind::Through | Kind::Until);
        level.nesting.take(token.kind, after_operand);
        self.output.reach(level.nesting.depth(), token.span);
        self.push(token);
    }

    fn enter(&mut self, enclosure: Enclosure, opener: Token) {
        self.brackets.enter(enclosure, opener.span);
        self.output.reach(self.brackets.level.nesting.depth(), opener.span);
    }

    #[inline]
    fn push(&mut self, token: Token) {
        self.output.tokens.push(token);
        self.previous = token;
    }
}

impl Output {
    #[inline]
    fn reach(&mut self, depth: usize, span: Span) {
        if depth <= limits::NESTING {
            self.deepest = self.deepest.max(depth);
        } else if !self.is_broken {
            self.fail(mistakes::too_deep(span));
        }
    }

    #[cold]
    fn fail(&mut self, error: Diagnostic) {
        self.errors.push(error);
        self.is_broken = true;
    }

    fn end_statement(&mut self) {
        if std::mem::take(&mut self.is_broken) {
            self.tokens.truncate(self.statement_start);
        }
        self.statement_start = self.tokens.len();
    }
}
