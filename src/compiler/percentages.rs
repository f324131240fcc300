//! `80 + 19%`, which is `80 * (1 + 19/100)`. Only a percentage that is written as one is a share.

use super::Compiler;
use crate::bytecode::{Literal, Op};
use crate::diagnostic::abbreviate;
use crate::operator::{Binary, Unary};
use crate::syntax::ast::{Node, NodeId};

impl Compiler<'_, '_> {
    /// Whether a node is a percentage, or a sum of them.
    #[inline]
    pub(super) fn is_percentage(&mut self, node: NodeId) -> bool {
        self.ast.has_percentages && self.is_sum_of_percentages(node)
    }

    fn is_sum_of_percentages(&mut self, node: NodeId) -> bool {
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
                    if self.is_sum_of_percentages(right) =>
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

    pub(super) fn involves_percentage(&mut self, node: NodeId) -> bool {
        self.is_percentage(node) || (self.may_name_percentages() && self.holds_percentage(node))
    }

    fn holds_percentage(&mut self, node: NodeId) -> bool {
        matches!(self.ast.node(node), Node::Name) && {
            let name = self.text(node);
            match self.unit.scope.has(name) {
                true => self.unit.scope.percentages.contains(name),
                false => self.unit.globals.percentages.contains(name),
            }
        }
    }

    /// Notes whether a variable has just been given a percentage.
    #[inline]
    pub(super) fn note_percentage(&mut self, target: NodeId, value: NodeId) {
        let (is_percentage, name) = (self.is_percentage(value), self.text(target));
        if is_percentage || self.may_name_percentages() {
            let unit = &mut *self.unit;
            let names = if unit.scope.has(name) {
                &mut unit.scope.percentages
            } else {
                &mut unit.globals.percentages
            };
            if is_percentage {
                names.insert(name.into())
            } else {
                names.remove(name)
            };
        }
    }

    #[inline]
    fn may_name_percentages(&self) -> bool {
        !(self.unit.globals.percentages.is_empty() && self.unit.scope.percentages.is_empty())
    }

    /// Compiles the rest of `left + right` or `left - right`, if the right is a share of the left,
    /// which is on the stack. Says whether it is.
    #[inline]
    pub(super) fn share(
        &mut self,
        node: NodeId,
        operator: Binary,
        left: NodeId,
        right: NodeId,
    ) -> bool {
        (self.ast.has_percentages || self.may_name_percentages())
            && matches!(operator, Binary::Add | Binary::Subtract)
            && self.possible_share(node, operator, left, right)
    }

    fn possible_share(
        &mut self,
        node: NodeId,
        operator: Binary,
        left: NodeId,
        right: NodeId,
    ) -> bool {
        let [a, b] = [left, right].map(|side| abbreviate(self.text(side), 30));
        let sign = operator.symbol();
        let is_share = self.is_percentage(right) && !self.is_percentage(left);
        let is_bare_variable = self.holds_percentage(right)
            && a != "1"
            && !self.is_percentage(left)
            && !self.holds_percentage(left);
        if is_bare_variable || (is_share && self.holds_percentage(left)) {
            self.warn_of_percent_variable(node, [&a, sign, &b], is_share);
        }
        if is_share {
            let whole =
                if let Node::Binary(..) = self.ast.node(left) { format!("({a})") } else { a };
            self.unit.usage.remark(format!("read as {whole} * (1 {sign} {b})"));
            self.emit(Op::Push(Literal::Int(1)), node);
            self.expression(right);
            self.emit(Op::Binary(operator), node);
            self.emit(Op::Binary(Binary::Multiply), node);
        }
        is_share
    }
}
