//! `^` is a power, but among bits people write it for `xor`. Such a `^` is refused, and `**` never is.

use super::Compiler;
use crate::operator::{Binary, Precedence, Unary, is_space};
use crate::source::Span;
use crate::syntax::ast::{Node, NodeId};
use crate::syntax::literal::has_radix_prefix;

fn works_on_bits(operator: Binary) -> bool {
    (Precedence::BitOr..=Precedence::Shift).contains(&operator.precedence())
}

impl Compiler<'_, '_> {
    /// Whether a node is written as a pattern of bits: `0xff`, `1 << n` or `~mask`.
    fn is_bits(&self, node: NodeId) -> bool {
        let node = self.ast.unbracketed(node);
        match self.ast.node(node) {
            Node::Number => has_radix_prefix(self.text(node)),
            Node::Binary(operator, ..) => works_on_bits(operator),
            Node::Unary(operator, _) => operator == Unary::BitNot,
            _ => false,
        }
    }

    fn is_decimal(&self, node: NodeId) -> bool {
        matches!(self.ast.node(node), Node::Number) && !self.is_bits(node)
    }

    /// Notes whether a variable has just been given a pattern of bits.
    #[inline]
    pub(super) fn note_bits(&mut self, target: NodeId, value: NodeId) {
        let (is_bits, name) = (self.is_bits(value), self.text(target));
        if is_bits {
            self.unit.scope.bit_patterns.insert(name.into());
        } else if !self.unit.scope.bit_patterns.is_empty() {
            self.unit.scope.bit_patterns.remove(name);
        }
    }

    fn holds_bits(&self, node: NodeId) -> bool {
        let (unit, name) = (&self.unit, self.text(node));
        let scopes = unit.enclosing.iter().chain([&unit.scope]).rev();
        let owner = scopes
            .clone()
            .find(|scope| scope.has(name))
            .or(unit.enclosing.first())
            .or(Some(&unit.scope));
        owner.is_some_and(|scope| scope.bit_patterns.contains(name))
    }

    fn caret(&self, base: NodeId, exponent: NodeId) -> &str {
        let between = Span { start: self.ast.span(base).end, end: self.ast.span(exponent).start };
        Some(self.unit.source.slice(between)).filter(|it| it.contains(['^', '＾'])).unwrap_or("")
    }

    #[inline]
    pub(super) fn check_carets(&mut self, operator: Binary, left: NodeId, right: NodeId) {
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
            let is_bits = |side| self.is_bits(side) || (!is_tight && self.holds_bits(side));
            is_bits(base)
                || is_bits(exponent)
                || (caret.contains('=') && self.text(exponent) == "1")
        }
    }
}
