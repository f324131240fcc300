//! How deep the parser will have to go. It recurses, so that must be known before it starts.

use crate::base::Precedence;
use crate::syntax::token::Kind;

/// The brackets that are open, and the operators inside the last that still wait for an operand.
#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    outside: usize,
    arrows: usize,
    nots: usize,
    /// Signs and powers.
    tight: usize,
}

impl Nesting {
    pub fn depth(self) -> usize {
        self.outside + self.arrows + self.nots + self.tight
    }

    pub fn inside(self) -> Self {
        Self { outside: self.depth() + 1, ..Self::default() }
    }

    /// After a comma, say, no operator is waiting.
    pub fn end_expression(&mut self) {
        *self = Self { outside: self.outside, ..Self::default() };
    }

    /// Takes any token. One that is no operator changes nothing.
    #[inline]
    pub fn take(&mut self, kind: Kind, after_operand: bool) {
        match (kind, kind.infix_precedence()) {
            (Kind::Not, _) => self.nots += 1,
            (Kind::Plus | Kind::Minus, _) if !after_operand => self.tight += 1,
            (Kind::Tilde | Kind::Root, _) | (_, Some(Precedence::Power)) => self.tight += 1,
            (_, Some(Precedence::Arrow)) => self.arrows += 1,
            (_, Some(Precedence::And | Precedence::Or)) => (self.nots, self.tight) = (0, 0),
            // A `not` binds more loosely than this operator, so whatever it is inside stays open.
            (_, Some(_)) if self.nots > 0 => self.nots += std::mem::take(&mut self.tight),
            (_, Some(_)) => self.tight = 0,
            (_, None) => {}
        }
    }
}
