//! The pass between the lexer and the parser, for all that depends on spacing and brackets.
//!
//! It keeps just the newlines that end a statement, tells a block's `{` from a map's, inserts the
//! `*` of `2x`, and checks that brackets match and nesting is within the limit. A top-level
//! statement with such an error is dropped whole. It can stop at the end of a line and resume, which
//! is how the REPL and a pipe learn that a statement is finished.

use super::token::{Kind, Token, lex};
use super::{mistakes, refusals};
use crate::diagnostic::Diagnostic;
use crate::limits::{self, Limit};
use crate::operator::Precedence;
use crate::source::Span;

/// About how many tokens the parser is given at a time.
const BATCH: usize = 4096;

/// Whether the text so far is a whole number of statements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    Finished,
    Unfinished,
    /// Finished, unless the next line starts with `else`.
    MayContinue,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Enclosure {
    Script,
    /// From a keyword such as `if` to its block's `{`.
    Header(Kind),
    Block(Kind),
    /// A `(` that groups, as against one that calls.
    Group,
    /// Any other bracket, with the token that closes it.
    Bracket(Kind),
}

/// One open bracket, and what has been seen directly inside it.
#[derive(Clone, Copy)]
struct Level {
    enclosure: Enclosure,
    opener: Span,
    newlines_matter: bool,
    /// How deep the parser is when it enters.
    depth: usize,
    /// The `=>`, the `not`, and the other prefix operators and `^`, that still wait for an operand.
    chains: [usize; 3],
    loosest: Option<Precedence>,
    has_range: bool,
}

pub(crate) struct Scanner {
    pub(super) tokens: Vec<Token>,
    pub(super) errors: Vec<Diagnostic>,
    pub(super) deepest: usize,
    position: usize,
    level: Level,
    outer_levels: Vec<Level>,
    previous: Token,
    /// What the last closing bracket closed.
    closed: Level,
    /// A newline that ends the statement unless the next token says otherwise.
    pending_newline: Option<Span>,
    follows_expression: bool,
    line_is_blank: bool,
    statement_start: usize,
    statement_is_broken: bool,
    /// How long the text was when it last ended inside a string of several lines.
    string_open_at: Option<usize>,
}

impl Scanner {
    pub fn new(follows_expression: bool) -> Self {
        let level = Level {
            enclosure: Enclosure::Script,
            opener: Span::default(),
            newlines_matter: true,
            depth: 0,
            chains: [0; 3],
            loosest: None,
            has_range: false,
        };
        Self {
            tokens: Vec::new(),
            errors: Vec::new(),
            deepest: 0,
            position: 0,
            level,
            outer_levels: Vec::new(),
            previous: Token { kind: Kind::Newline, span: Span::default() },
            closed: level,
            pending_newline: None,
            follows_expression,
            line_is_blank: true,
            statement_start: 0,
            statement_is_broken: false,
            string_open_at: None,
        }
    }

    /// Scans what has been added to `text`, which ends in a newline, since the last call.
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
            if !self.errors.is_empty() {
                break;
            }
        }
        match (self.previous.kind, self.closed.enclosure) {
            _ if !self.errors.is_empty() => Progress::Finished,
            _ if !self.outer_levels.is_empty() || self.continues_line() => Progress::Unfinished,
            (Kind::CloseBrace, Enclosure::Block(Kind::Try)) => Progress::Unfinished,
            (Kind::CloseBrace, Enclosure::Block(Kind::If)) => Progress::MayContinue,
            _ => Progress::Finished,
        }
    }

    /// Whether the last line scanned ended in an expression.
    pub fn follows_expression(&self) -> bool {
        self.follows_expression
    }

    /// Replaces `tokens` with the next run of whole statements. Says whether it is the last.
    pub(super) fn scan_batch(&mut self, text: &str) -> bool {
        self.tokens.clear();
        (self.statement_start, self.deepest) = (0, 0);
        for token in lex(text, self.position) {
            if self.tokens.len() >= BATCH && self.can_pause_before(token, text) {
                self.tokens.push(Token { kind: Kind::End, span: self.previous.span });
                return false;
            }
            self.feed(token, text);
            if self.errors.len() >= limits::SYNTAX_ERRORS {
                break;
            }
        }
        self.leave_headers();
        if self.level.enclosure != Enclosure::Script {
            self.fail(mistakes::unclosed(text, self.level.opener));
        }
        let end = Span { start: self.previous.span.end, end: self.previous.span.end };
        self.end_statement(text);
        self.tokens.push(Token { kind: Kind::End, span: end });
        true
    }

    fn can_pause_before(&mut self, token: Token, text: &str) -> bool {
        if !matches!(token.kind, Kind::Newline | Kind::Comment) {
            self.settle_newline(token, text);
        }
        self.statement_start == self.tokens.len()
            && self.outer_levels.is_empty()
            && !self.statement_is_broken
    }

    #[inline]
    pub(super) fn feed(&mut self, token: Token, text: &str) {
        self.position = token.span.end as usize;
        if token.kind == Kind::Newline {
            return self.newline(token.span);
        }
        self.line_is_blank = false;
        if token.kind == Kind::Comment {
            return;
        }
        self.settle_newline(token, text);
        if std::mem::take(&mut self.follows_expression)
            && self.previous.kind == Kind::Newline
            && let Some(refusal) =
                refusals::false_continuation(token, text, !self.outer_levels.is_empty())
        {
            self.fail(refusal);
        }
        self.take(token, text);
    }

    fn newline(&mut self, span: Span) {
        if self.level.newlines_matter
            && self.pending_newline.is_none()
            && !self.previous.kind.separates_statements()
            && !self.continues_line()
        {
            self.pending_newline = Some(span);
            let ends_a_statement_block = self.previous.kind == Kind::CloseBrace
                && matches!(
                    self.closed.enclosure,
                    Enclosure::Block(Kind::While | Kind::For | Kind::Fn)
                );
            self.follows_expression = self.previous.kind.ends_operand() && !ends_a_statement_block;
        }
        self.follows_expression &= !self.line_is_blank;
        self.line_is_blank = true;
    }

    fn continues_line(&self) -> bool {
        let kind = self.previous.kind;
        matches!(kind, Kind::Assign | Kind::Update | Kind::Comma)
            || (kind != Kind::Percent && kind.infix_precedence().is_some())
    }

    #[inline]
    fn settle_newline(&mut self, next: Token, text: &str) {
        let Some(span) = self.pending_newline.take() else { return };
        let opens_block =
            next.kind == Kind::OpenBrace && matches!(self.level.enclosure, Enclosure::Header(_));
        if !opens_block && !matches!(next.kind, Kind::Else | Kind::Catch) {
            self.take(Token { kind: Kind::Newline, span }, text);
        }
    }

    #[inline]
    pub(super) fn take(&mut self, token: Token, text: &str) {
        let after_operand = self.previous.kind.ends_operand();
        match token.kind {
            Kind::Number => self.push(token),
            Kind::Name
                if after_operand && self.level.has_range && &text[token.span.range()] == "by" =>
            {
                self.operator(Token { kind: Kind::By, ..token }, true)
            }
            Kind::Name | Kind::Pi | Kind::Root | Kind::OpenParen
                if after_operand && self.multiplies(token, text) =>
            {
                self.operator(
                    Token {
                        kind: Kind::ImpliedTimes,
                        span: Span { end: token.span.start, ..token.span },
                    },
                    true,
                );
                self.take_structure(token, false, text);
            }
            _ => self.take_structure(token, after_operand, text),
        }
    }

    /// Whether the last token and this one make an implied product.
    fn multiplies(&self, token: Token, text: &str) -> bool {
        self.previous.touches(token)
            && match self.previous.kind {
                Kind::Number => {
                    !super::literal::has_radix_prefix(&text[self.previous.span.range()])
                }
                Kind::Pi => true,
                Kind::CloseParen => {
                    self.closed.enclosure == Enclosure::Group
                        && self.closed.loosest >= Some(Precedence::Sum)
                }
                _ => false,
            }
    }

    fn take_structure(&mut self, mut token: Token, after_operand: bool, text: &str) {
        match token.kind {
            Kind::Invalid => self.fail(mistakes::invalid(text, token.span)),
            Kind::FormatString => return self.format_string(token.span, text),
            Kind::OpenParen if after_operand => {
                self.enter(Enclosure::Bracket(Kind::CloseParen), token.span)
            }
            Kind::OpenParen => self.enter(Enclosure::Group, token.span),
            Kind::OpenBracket => self.enter(Enclosure::Bracket(Kind::CloseBracket), token.span),
            Kind::OpenHole => self.enter(Enclosure::Bracket(Kind::CloseHole), token.span),
            Kind::OpenBrace => match self.level.enclosure {
                Enclosure::Header(keyword) if after_operand || self.previous.kind == keyword => {
                    self.leave();
                    self.enter(Enclosure::Block(keyword), token.span);
                    token.kind = Kind::OpenBlock;
                }
                _ => self.enter(Enclosure::Bracket(Kind::CloseBrace), token.span),
            },
            Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace | Kind::CloseHole => {
                self.close(token, text)
            }
            Kind::If
            | Kind::Else
            | Kind::While
            | Kind::For
            | Kind::Fn
            | Kind::Try
            | Kind::Catch => {
                if (self.level.enclosure, token.kind) == (Enclosure::Header(Kind::Else), Kind::If) {
                    self.leave();
                }
                self.level.loosest = Some(Precedence::Arrow);
                self.enter(Enclosure::Header(token.kind), token.span);
            }
            Kind::Newline | Kind::Semicolon => {
                self.leave_headers();
                (self.level.chains, self.level.has_range) = ([0; 3], false);
                self.push(token);
                return if self.outer_levels.is_empty() {
                    self.end_statement(text)
                };
            }
            Kind::Comma | Kind::Colon | Kind::Assign | Kind::Update => {
                (self.level.chains, self.level.loosest) = ([0; 3], Some(Precedence::Arrow))
            }
            Kind::In if self.previous.kind == Kind::Not => {
                self.tokens.pop();
                return self.operator(
                    Token { kind: Kind::NotIn, span: self.previous.span.to(token.span) },
                    true,
                );
            }
            _ => return self.operator(token, after_operand),
        }
        self.push(token);
    }

    /// Notes what an operator does to the parser's depth, and to the shape of the bracket it is in.
    #[inline]
    fn operator(&mut self, token: Token, after_operand: bool) {
        let precedence = match token.kind {
            Kind::Not => Some(Precedence::Not),
            Kind::Plus | Kind::Minus | Kind::Tilde | Kind::Root if !after_operand => {
                Some(Precedence::Prefix)
            }
            Kind::Bang | Kind::Degree | Kind::Superscript => Some(Precedence::Postfix),
            kind => kind.infix_precedence(),
        };
        if let Some(precedence) = precedence {
            let [arrows, nots, tight] = &mut self.level.chains;
            match precedence {
                Precedence::Arrow => *arrows += 1,
                Precedence::Not => *nots += 1,
                Precedence::Prefix | Precedence::Power => *tight += 1,
                Precedence::Postfix => {}
                Precedence::And | Precedence::Or => (*nots, *tight) = (0, 0),
                // A `not` binds more loosely than this operator, so whatever it is inside stays open.
                _ if *nots > 0 => *nots += std::mem::take(tight),
                _ => *tight = 0,
            }
            self.level.loosest =
                Some(self.level.loosest.map_or(precedence, |loosest| loosest.min(precedence)));
            self.level.has_range |= precedence == Precedence::Range;
            self.check_depth(token.span);
        }
        self.push(token);
    }

    fn depth(&self) -> usize {
        self.level.depth + self.level.chains.iter().sum::<usize>()
    }

    #[inline]
    fn check_depth(&mut self, span: Span) {
        if self.depth() <= limits::NESTING {
            self.deepest = self.deepest.max(self.depth());
        } else if !self.statement_is_broken {
            self.fail(
                Diagnostic::new(span, Limit::Nesting.to_string())
                    .help("give some of the inner parts names of their own"),
            );
        }
    }

    fn enter(&mut self, enclosure: Enclosure, opener: Span) {
        let newlines_matter = match enclosure {
            Enclosure::Header(_) => self.level.newlines_matter,
            _ => matches!(enclosure, Enclosure::Block(_)),
        };
        let inner = Level {
            enclosure,
            opener,
            newlines_matter,
            depth: self.depth() + 1,
            chains: [0; 3],
            loosest: None,
            has_range: false,
        };
        self.outer_levels.push(std::mem::replace(&mut self.level, inner));
        self.check_depth(opener);
    }

    fn leave(&mut self) {
        if let Some(outer) = self.outer_levels.pop() {
            self.closed = std::mem::replace(&mut self.level, outer);
        }
    }

    /// A header with no block is the parser's to report.
    fn leave_headers(&mut self) {
        while matches!(self.level.enclosure, Enclosure::Header(_)) {
            self.leave();
        }
    }

    fn close(&mut self, token: Token, text: &str) {
        self.leave_headers();
        if self.level.closer() != Some(token.kind) {
            // If an outer bracket takes this closer, the inner one lacks its own.
            if self.outer_levels.iter().any(|level| level.closer() == Some(token.kind)) {
                self.fail(mistakes::unclosed(text, self.level.opener));
                while self.level.closer() != Some(token.kind) {
                    self.leave();
                }
            } else {
                self.fail(mistakes::unmatched(
                    text,
                    token.span,
                    self.level.closer().map(|_| self.level.opener),
                ));
                if matches!(self.level.enclosure, Enclosure::Block(_)) {
                    return;
                }
            }
        }
        if let (Some(last @ Token { kind: Kind::Through, .. }), Kind::CloseBracket) =
            (self.tokens.last_mut(), token.kind)
        {
            last.kind = Kind::ToEnd;
        }
        self.leave();
        // `((a + b))` is as arithmetic as `(a + b)`.
        if self.closed.enclosure == Enclosure::Group && self.closed.loosest >= Some(Precedence::Sum)
        {
            self.level.loosest.get_or_insert(Precedence::Postfix);
        }
    }

    /// Whether the next `:` or `}` would belong to the f-string hole at this nesting.
    pub(super) fn is_directly_in_hole(&self) -> bool {
        let mut levels = std::iter::once(&self.level).chain(self.outer_levels.iter().rev());
        levels.find_map(Level::closer) == Some(Kind::CloseHole)
    }

    #[inline]
    pub(super) fn push(&mut self, token: Token) {
        self.tokens.push(token);
        self.previous = token;
    }

    #[cold]
    pub(super) fn fail(&mut self, error: Diagnostic) {
        self.errors.push(error);
        self.statement_is_broken = true;
    }

    fn end_statement(&mut self, text: &str) {
        let earlier = self.errors.len();
        if !self.statement_is_broken {
            refusals::check(&self.tokens[self.statement_start..], text, &mut self.errors);
        }
        if std::mem::take(&mut self.statement_is_broken) || self.errors.len() > earlier {
            self.tokens.truncate(self.statement_start);
        }
        self.statement_start = self.tokens.len();
    }
}

impl Level {
    fn closer(&self) -> Option<Kind> {
        match self.enclosure {
            Enclosure::Script | Enclosure::Header(_) => None,
            Enclosure::Block(_) => Some(Kind::CloseBrace),
            Enclosure::Group => Some(Kind::CloseParen),
            Enclosure::Bracket(closer) => Some(closer),
        }
    }
}
