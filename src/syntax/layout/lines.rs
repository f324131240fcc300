//! Which newlines end a statement.

use super::brackets::{Brackets, Enclosure};
use crate::base::Span;
use crate::syntax::token::{Kind, Token};

pub(super) struct Lines {
    /// A newline that ends the statement unless the next token says otherwise.
    pending: Option<Span>,
    /// Whether the last line ended in an expression, with no blank line since.
    pub follows_expression: bool,
    pub is_blank: bool,
}

/// Whether a line that ends in this token goes on.
pub(super) fn continues(last: Kind) -> bool {
    matches!(last, Kind::Assign | Kind::Update | Kind::Comma)
        || (last != Kind::Percent && last.infix_precedence().is_some())
}

impl Lines {
    pub fn new(follows_expression: bool) -> Self {
        Self { pending: None, follows_expression, is_blank: true }
    }

    pub fn end(&mut self, newline: Span, last: Kind, brackets: &Brackets) {
        if brackets.level.newlines_matter
            && self.pending.is_none()
            && !last.separates_statements()
            && !continues(last)
        {
            self.pending = Some(newline);
            let ends_a_statement_block = last == Kind::CloseBrace
                && matches!(brackets.closed, Enclosure::Block(Kind::While | Kind::For | Kind::Fn));
            self.follows_expression = last.ends_operand() && !ends_a_statement_block;
        }
        self.follows_expression &= !self.is_blank;
        self.is_blank = true;
    }

    /// The newline that is waiting, if with this next token it does end the statement.
    #[inline]
    pub fn settle(&mut self, next: Kind, brackets: &Brackets) -> Option<Token> {
        let span = self.pending.take()?;
        let opens_block = next == Kind::OpenBrace && brackets.is_in_header();
        (!opens_block && !matches!(next, Kind::Else | Kind::Catch | Kind::Dot))
            .then_some(Token { kind: Kind::Newline, span })
    }
}
