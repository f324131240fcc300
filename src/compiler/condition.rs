//! `and`, `or`, `not` and chains of comparisons, which all become jumps.

use super::Compiler;
use super::emit::Label;
use crate::base::{Binary, Unary};
use crate::bytecode::{Literal, Op};
use crate::syntax::{Node, NodeId};

impl Compiler<'_> {
    /// Compiles a condition that jumps to `label` if it comes out as `when`, and leaves no value.
    pub(super) fn branch(&mut self, condition: NodeId, when: bool, label: Label) {
        let node = self.ast.unbracketed(condition);
        let span = self.ast.span(node);
        match self.ast.node(node) {
            Node::Unary(Unary::Not, operand) => self.branch(operand, !when, label),
            Node::And(..) => self.short_circuit(node, false, when, label),
            Node::Or(..) => self.short_circuit(node, true, when, label),
            _ if self.is_chain(node) && !when => self.chain(node, label),
            _ if self.is_chain(node) => {
                let fails = self.code.label();
                self.chain(node, fails);
                self.code.jump(Op::Jump, label, span);
                self.code.place(fails);
            }
            _ => {
                self.expression(node);
                self.code.jump(if when { Op::JumpIfTrue } else { Op::JumpIfFalse }, label, span);
            }
        }
    }

    /// Compiles a condition whose value is wanted.
    pub(super) fn truth_value(&mut self, node: NodeId) {
        let fails = self.code.label();
        let end = self.code.label();
        let span = self.ast.span(node);
        self.branch(node, false, fails);
        let emitter = &mut self.code;
        emitter.emit(Op::Push(Literal::Bool(true)), span);
        emitter.jump(Op::Jump, end, span);
        emitter.depth -= 1;
        emitter.place(fails);
        emitter.emit(Op::Push(Literal::Bool(false)), span);
        emitter.place(end);
    }

    /// A run of `and`, or of `or`. The first operand that is `decisive` settles it.
    fn short_circuit(&mut self, mut node: NodeId, decisive: bool, when: bool, label: Label) {
        let mut later = Vec::new();
        while let (Node::And(left, right), false) | (Node::Or(left, right), true) =
            (self.ast.node(node), decisive)
        {
            later.push(right);
            node = left;
        }
        let skip = self.code.label();
        while let Some(next) = later.pop() {
            self.branch(node, decisive, if decisive == when { label } else { skip });
            node = next;
        }
        self.branch(node, when, label);
        self.code.place(skip);
    }

    #[inline]
    pub(super) fn is_chain(&self, node: NodeId) -> bool {
        self.ast.comparison(node).is_some_and(|(_, left, _)| self.ast.comparison(left).is_some())
    }

    /// The first operand of `a < b <= c`, and then each operator with the operand on its right.
    pub(super) fn links(&self, node: NodeId) -> (NodeId, Vec<(Binary, NodeId)>) {
        let (mut first, mut links) = (node, Vec::new());
        while let Some((operator, left, right)) = self.ast.comparison(first) {
            links.push((operator, right));
            first = left;
        }
        links.reverse();
        (first, links)
    }

    /// Compiles the likes of `0 <= i < n`, jumping to `fails` at the first link that is false.
    fn chain(&mut self, node: NodeId, fails: Label) {
        let (mut first, links) = self.links(node);
        let mut cleanup = None;
        // A number in front can wait for the operand that is kept, and then the two need no swap.
        let is_late = matches!(self.ast.node(first), Node::Number) && !self.ast.is_name(links[0].1);
        if !is_late {
            self.expression(first);
        }
        for (index, &(operator, right)) in links.iter().enumerate() {
            let span = self.ast.span(first).to(self.ast.span(right));
            let is_middle = index + 1 < links.len();
            // A middle operand serves two links. A name can be read again; anything else is kept.
            let is_kept = is_middle && !self.ast.is_name(right);
            self.expression(right);
            if is_late && index == 0 {
                self.expression(first);
            } else if is_kept {
                self.code.emit(Op::Swap, span);
            }
            let emitter = &mut self.code;
            if is_kept {
                emitter.emit(Op::Pick(1), span);
            }
            emitter.emit(Op::Binary(operator), span);
            let target =
                if is_kept { *cleanup.get_or_insert_with(|| emitter.label()) } else { fails };
            emitter.jump(Op::JumpIfFalse, target, span);
            if is_middle && !is_kept {
                self.expression(right);
            }
            first = right;
        }
        if let Some(cleanup) = cleanup {
            let span = self.ast.span(node);
            let emitter = &mut self.code;
            let holds = emitter.label();
            emitter.jump(Op::Jump, holds, span);
            emitter.place(cleanup);
            emitter.depth += 1;
            emitter.emit(Op::Pop(1), span);
            emitter.jump(Op::Jump, fails, span);
            emitter.place(holds);
        }
    }
}
