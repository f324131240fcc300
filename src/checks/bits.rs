//! `^` is a power, but among bits people write it for `xor`. Such a `^` is refused, and `**` never is.

use super::Checker;
use crate::base::{Binary, Precedence, Unary, is_space};
use crate::bytecode::Notation;
use crate::syntax::literal::has_radix_prefix;
use crate::syntax::{Node, NodeId};

fn works_on_bits(operator: Binary) -> bool {
    (Precedence::BitOr..=Precedence::Shift).contains(&operator.precedence())
}

impl Checker<'_> {
    /// Whether a node is written as a pattern of bits: `0xff`, `1 << n` or `~mask`.
    pub(super) fn is_bits(&self, node: NodeId) -> bool {
        let node = self.ast.unbracketed(node);
        match self.ast.node(node) {
            Node::Number => has_radix_prefix(self.ast.text(node)),
            Node::Binary(operator, ..) => works_on_bits(operator),
            Node::Unary(operator, _) => operator == Unary::BitNot,
            _ => false,
        }
    }

    fn is_decimal(&self, node: NodeId) -> bool {
        matches!(self.ast.node(node), Node::Number) && !self.is_bits(node)
    }

    fn caret(&self, base: NodeId, exponent: NodeId) -> &str {
        Some(self.ast.between(base, exponent)).filter(|it| it.contains(['^', '＾'])).unwrap_or("")
    }

    fn refuse_caret(&mut self, left: NodeId, right: NodeId) {
        let [a, b] = [left, right].map(|side| self.operand_text(side));
        let start =
            if self.ast.between(left, right).contains('=') { format!("{a} = {a}") } else { a };
        self.error(
            self.ast.span(left).to(self.ast.span(right)),
            "this is ambiguous: `^` is a power, but among bits it often means `xor`",
            format!("write `{start} xor {b}`, or `{start} ** {b}` for the power"),
        );
    }

    #[inline]
    pub(super) fn carets(&mut self, operator: Binary, left: NodeId, right: NodeId) {
        if operator == Binary::Power && self.may_mean_xor(left, right) {
            self.refuse_caret(left, right);
        }
        // `x ^ x >> 1`
        for side in [left, right].into_iter().filter(|_| works_on_bits(operator)) {
            if let Node::Binary(Binary::Power, base, exponent) =
                self.ast.node(self.ast.unbracketed(side))
                && self.caret(base, exponent).contains(is_space)
                && !(self.is_decimal(base) || self.is_decimal(exponent))
            {
                self.refuse_caret(base, exponent);
            }
        }
    }

    fn may_mean_xor(&self, base: NodeId, exponent: NodeId) -> bool {
        let caret = self.caret(base, exponent);
        // Nobody writes `x^2` for `xor`, but `x ^ 2` and `x ^= 2` may be either.
        let is_tight = caret.chars().count() == 1;
        if caret.is_empty() || (is_tight && self.is_decimal(exponent)) {
            false
        } else if self.is_decimal(base) {
            matches!(self.ast.node(exponent), Node::Number) && self.is_bits(exponent)
        } else {
            let is_bits = |side| {
                self.is_bits(side) || (!is_tight && self.notation(side) == Some(Notation::Bits))
            };
            is_bits(base)
                || is_bits(exponent)
                || (caret.contains('=') && self.ast.text(exponent) == "1")
        }
    }
}
