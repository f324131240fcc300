//! Assignments: `x = …`, `a, b = …`, `xs[i] = …` and `x += …`.

use super::Compiler;
use super::mistakes::Mistake;
use crate::bytecode::Op;
use crate::syntax::ast::{Node, NodeId};
use crate::syntax::token::lex;

impl Compiler<'_, '_> {
    pub(super) fn assignment(&mut self, targets: &[NodeId], list: NodeId) {
        let values = self.ast.list(list);
        values.iter().for_each(|&value| self.expression(value));
        if values.len() == 1 && targets.len() > 1 {
            self.emit(Op::Unpack(targets.len() as u32), list);
        } else if values.len() != targets.len() {
            self.mistake(
                self.ast.span(list),
                Mistake::CountsDiffer { names: targets.len(), values: values.len() },
            );
        }
        self.store_all(targets);
        targets.iter().zip(values).for_each(|(&target, &value)| self.note_bits(target, value));
        // A function may have no use for some of what it unpacks.
        if values.len() == targets.len() && !self.unit.enclosing.is_empty() {
            let names = targets.iter().filter(|&&it| matches!(self.ast.node(it), Node::Name));
            self.unit.scope.assigned.extend(names.map(|&name| self.ast.span(name)));
        }
    }

    /// Pops a value into each target, as if from left to right.
    pub(super) fn store_all(&mut self, targets: &[NodeId]) {
        let is_new_name = |index: usize| {
            matches!(self.ast.node(targets[index]), Node::Name)
                && targets[..index]
                    .iter()
                    .all(|&earlier| self.text(earlier) != self.text(targets[index]))
        };
        if targets.len() == 1 || (targets.len() <= 16 && (0..targets.len()).all(is_new_name)) {
            // The order cannot matter, so the values are taken as they come.
            return targets.iter().rev().for_each(|&target| self.store_target(target));
        }
        for (distance, &target) in (0..targets.len() as u32).rev().zip(targets) {
            self.emit(Op::Pick(distance), target);
            self.store_target(target);
        }
        self.emit(Op::Pop(targets.len() as u32), targets[0]);
    }

    fn store_target(&mut self, target: NodeId) {
        match self.ast.node(target) {
            _ if self.is_variable(target) => self.store(target),
            Node::List(items) if let parts @ [_, ..] = self.ast.items(items) => {
                self.emit(Op::Unpack(parts.len() as u32), target);
                self.store_all(parts);
            }
            Node::Index(container, _) | Node::Field(container, _) => {
                self.expression(container);
                self.key(target);
                self.emit(Op::SetIndex, target);
            }
            _ => self.mistake(self.ast.span(target), Mistake::NotATarget),
        }
    }

    pub(super) fn update(&mut self, node: NodeId, target: NodeId, symbol: NodeId, value: NodeId) {
        let before_equals = self.text(symbol).trim_end_matches(['=', '＝']);
        let operator = lex(before_equals, 0)
            .find_map(|token| token.kind.binary())
            .expect("the lexer takes only an operator before the `=`");
        self.check_operands(operator, target, value);
        match self.ast.node(target) {
            _ if self.is_variable(target) => self.expression(target),
            Node::Index(container, _) | Node::Field(container, _) => {
                self.expression(container);
                self.key(target);
                [Op::Pick(1), Op::Pick(1), Op::Index]
                    .into_iter()
                    .for_each(|op| self.emit(op, target));
            }
            _ => return self.mistake(self.ast.span(target), Mistake::NotATarget),
        }
        let operator = self.with_shares(operator, target, value);
        self.expression(value);
        self.emit(Op::Binary(operator), node);
        if self.is_variable(target) {
            self.store(target)
        } else {
            self.emit(Op::UpdateIndex, target)
        }
    }
}
