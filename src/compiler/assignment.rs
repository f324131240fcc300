//! Assignments: `x = …`, `a, b = …`, `xs[i] = …` and `x += …`.

use super::Compiler;
use crate::base::Binary;
use crate::bytecode::Op;
use crate::syntax::{Node, NodeId};

impl Compiler<'_> {
    pub(super) fn assignment(&mut self, targets: &[NodeId], list: NodeId) {
        let values = self.ast.list(list);
        values.iter().for_each(|&value| self.expression(value));
        if values.len() == 1 && targets.len() > 1 {
            self.emit(Op::Unpack(targets.len() as u32), list);
        }
        self.store_all(targets);
    }

    /// Pops a value into each target, as if from left to right.
    pub(super) fn store_all(&mut self, targets: &[NodeId]) {
        let is_new_name = |index: usize| {
            self.ast.is_name(targets[index])
                && targets[..index]
                    .iter()
                    .all(|&earlier| self.ast.text(earlier) != self.ast.text(targets[index]))
        };
        if targets.len() == 1 || (targets.len() <= 16 && (0..targets.len()).all(is_new_name)) {
            // The order cannot matter, so the values are taken as they come.
            return targets.iter().rev().for_each(|&target| self.store(target));
        }
        for (distance, &target) in (0..targets.len() as u32).rev().zip(targets) {
            self.emit(Op::Pick(distance), target);
            self.store(target);
        }
        self.emit(Op::Pop(targets.len() as u32), targets[0]);
    }

    pub(super) fn store(&mut self, target: NodeId) {
        if let Some(variable) = self.variable(target) {
            self.emit(Op::Store(variable), target);
        } else if let parts @ [_, ..] = self.ast.list(target) {
            self.emit(Op::Unpack(parts.len() as u32), target);
            self.store_all(parts);
        } else {
            self.container_and_key(target);
            self.emit(Op::SetIndex, target);
        }
    }

    pub(super) fn update(&mut self, node: NodeId, target: NodeId, operator: Binary, value: NodeId) {
        let variable = self.variable(target);
        if let Some(variable) = variable {
            self.emit(Op::Load(variable), target);
        } else {
            self.container_and_key(target);
            [Op::Pick(1), Op::Pick(1), Op::Index].into_iter().for_each(|op| self.emit(op, target));
        }
        self.expression(value);
        self.emit(Op::Binary(operator), node);
        self.emit(variable.map_or(Op::UpdateIndex, Op::Store), target);
    }

    fn container_and_key(&mut self, target: NodeId) {
        if let Node::Index(container, _) | Node::Field(container, _) = self.ast.node(target) {
            self.expression(container);
            self.key(target);
        }
    }
}
