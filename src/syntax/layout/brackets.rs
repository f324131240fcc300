//! Which brackets are open, and what each one is for.

use super::nesting::Nesting;
use crate::base::{Diagnostic, Span};
use crate::syntax::mistakes;
use crate::syntax::token::{Kind, Token, lex};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Enclosure {
    Script,
    /// From a keyword such as `if` to its block's `{`.
    Header(Kind),
    Block(Kind),
    /// Any other bracket, with the token that closes it.
    Bracket(Kind),
}

/// One open bracket, and what has been seen directly inside it.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub enclosure: Enclosure,
    opener: Span,
    pub newlines_matter: bool,
    pub nesting: Nesting,
    /// After a range, `by` is a keyword.
    pub has_range: bool,
    /// Whether a comma here may separate items.
    pub has_items: bool,
    /// Whether a colon here would be a map's, or be meant for a slice.
    pub awaits_colon: bool,
}

pub(super) struct Brackets {
    pub level: Level,
    outer: Vec<Level>,
    /// What the last closing bracket closed.
    pub closed: Enclosure,
}

/// Whether the braces that open here are empty, or have a `:` before anything that only a block has.
pub(super) fn could_be_map(text: &str, brace: Token) -> bool {
    let (mut depth, mut is_empty) = (0, true);
    for Token { kind, .. } in lex(text, brace.span.range().end) {
        match kind {
            Kind::Newline | Kind::Comment => continue,
            _ if depth > 0 => {}
            Kind::Colon => return true,
            Kind::Assign | Kind::Update | Kind::Semicolon | Kind::Arrow | Kind::Return => {
                return false;
            }
            _ if kind.closes() => return is_empty,
            _ => {}
        }
        depth += i32::from(kind.opens()) - i32::from(kind.closes());
        is_empty = false;
    }
    true
}

impl Level {
    fn closer(&self) -> Option<Kind> {
        match self.enclosure {
            Enclosure::Script | Enclosure::Header(_) => None,
            Enclosure::Block(_) => Some(Kind::CloseBrace),
            Enclosure::Bracket(closer) => Some(closer),
        }
    }
}

impl Brackets {
    pub fn new() -> Self {
        let level = Level {
            enclosure: Enclosure::Script,
            opener: Span::default(),
            newlines_matter: true,
            nesting: Nesting::default(),
            has_range: false,
            has_items: false,
            awaits_colon: false,
        };
        Self { level, outer: Vec::new(), closed: Enclosure::Script }
    }

    pub fn are_closed(&self) -> bool {
        self.outer.is_empty()
    }

    pub fn is_in_header(&self) -> bool {
        matches!(self.level.enclosure, Enclosure::Header(_))
    }

    /// Whether the next `:` or `}` would belong to the f-string hole at this nesting.
    pub fn is_directly_in_hole(&self) -> bool {
        let mut levels = std::iter::once(&self.level).chain(self.outer.iter().rev());
        levels.find_map(Level::closer) == Some(Kind::CloseHole)
    }

    /// Whether a `:` can be part of a time.
    pub fn has_free_colon(&self) -> bool {
        !self.level.awaits_colon && !self.is_directly_in_hole()
    }

    pub fn enter(&mut self, enclosure: Enclosure, opener: Span) {
        let newlines_matter = match enclosure {
            Enclosure::Header(_) => self.level.newlines_matter,
            _ => matches!(enclosure, Enclosure::Block(_)),
        };
        let nesting = self.level.nesting.inside();
        let (has_range, has_items, awaits_colon) = Default::default();
        let inner = Level {
            enclosure,
            opener,
            newlines_matter,
            nesting,
            has_range,
            has_items,
            awaits_colon,
        };
        self.outer.push(std::mem::replace(&mut self.level, inner));
    }

    pub fn leave(&mut self) {
        if let Some(outer) = self.outer.pop() {
            self.closed = std::mem::replace(&mut self.level, outer).enclosure;
        }
    }

    /// A header with no block is the parser's to report.
    pub fn leave_headers(&mut self) {
        while self.is_in_header() {
            self.leave();
        }
    }

    /// Leaves the bracket that a token closes or, after an error, the likeliest one.
    #[inline]
    pub fn close(&mut self, token: Token, text: &str) -> Result<(), Box<Diagnostic>> {
        self.leave_headers();
        if self.level.closer() == Some(token.kind) {
            self.leave();
            return Ok(());
        }
        let Level { opener, enclosure, .. } = self.level;
        // If an outer bracket takes this closer, the inner one lacks its own.
        if let Some(depth) = self.outer.iter().rposition(|level| level.closer() == Some(token.kind))
        {
            (depth..=self.outer.len()).for_each(|_| self.leave());
            return Err(mistakes::unclosed(text, opener).into());
        }
        let error = mistakes::unmatched(text, token.span, self.level.closer().map(|_| opener));
        if !matches!(enclosure, Enclosure::Block(_)) {
            self.leave();
        }
        Err(error.into())
    }

    /// The error for a bracket that is still open at the end of the text.
    pub fn finish(&mut self, text: &str) -> Option<Diagnostic> {
        self.leave_headers();
        (!self.are_closed()).then(|| mistakes::unclosed(text, self.level.opener))
    }
}
