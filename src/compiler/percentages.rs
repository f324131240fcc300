//! `80 + 19%`, which is `80 * (1 + 19/100)`. Only a percentage that is written as one is a share.

use super::Compiler;
use crate::operator::{Binary, Unary};
use crate::syntax::ast::{Node, NodeId};

impl Compiler<'_, '_> {
    /// Whether a node is a percentage, or a sum of them.
    fn is_percentage(&mut self, node: NodeId) -> bool {
        let mut first = node;
        let answer = loop {
            first = match self.ast.node(self.ast.unbracketed(first)) {
                // A long sum asks about each of its beginnings in turn.
                _ if let Some((known, answer)) = self.unit.last_sum
                    && known == self.ast.span(first) =>
                {
                    break answer;
                }
                Node::Percent(_) => break true,
                Node::Unary(Unary::Negate | Unary::Plus, operand) => operand,
                Node::Binary(Binary::Add | Binary::Subtract, left, right)
                    if self.is_percentage(right) =>
                {
                    left
                }
                _ => break false,
            };
        };
        if let Node::Binary(..) = self.ast.node(node) {
            self.unit.last_sum = Some((self.ast.span(node), answer));
        }
        answer
    }

    /// The operator that is run for `left operator right`, which differs if the right is a share.
    #[inline]
    pub(super) fn with_shares(&mut self, operator: Binary, left: NodeId, right: NodeId) -> Binary {
        let share = match operator {
            Binary::Add => Binary::AddShare,
            Binary::Subtract => Binary::SubtractShare,
            _ => return operator,
        };
        if !self.ast.has_percentages || !self.is_percentage(right) || self.is_percentage(left) {
            return operator;
        }
        // In `1 + rate + 2%` the term in the middle is a share too.
        if let Node::Binary(Binary::Add | Binary::Subtract, first, middle) = self.ast.node(left)
            && (self.is_percentage(middle)
                || (self.text(first) == "1" && self.text(middle).parse::<u64>().is_err()))
        {
            self.refuse_second_share(left, operator, right);
        }
        let (whole, part) = (self.operand_text(left), self.operand_text(right));
        self.unit.usage.remark(format!("read as {whole} * (1 {} {part})", operator.symbol()));
        share
    }
}
