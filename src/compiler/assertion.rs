//! `assert(a == b)`, which keeps both sides so that it can show them if the comparison fails.

use super::Compiler;
use crate::bytecode::{CallSite, Literal, Op, Variable};
use crate::syntax::{Node, NodeId};

impl Compiler<'_> {
    /// Compiles a call if it is such an assertion, and says whether it was.
    pub(super) fn assertion(&mut self, node: NodeId, callee: NodeId, arguments: &[NodeId]) -> bool {
        let ast = self.ast;
        let (Some(assert @ Variable::Global(global)), &[condition, ref message @ ..]) =
            (self.variable(callee), arguments)
        else {
            return false;
        };
        if ast.text(callee) != "assert" || !self.file.printers.contains(&global) {
            return false;
        }
        let (first, links) = self.links(ast.unbracketed(condition));
        let is_plain = message.len() < 2
            && !message.iter().any(|&it| matches!(ast.node(it), Node::Option(..)));
        if links.is_empty() || !is_plain {
            return false;
        }

        let (fails, end, span) = (self.code.label(), self.code.label(), ast.span(condition));
        self.expression(first);
        for (index, &(operator, right)) in links.iter().enumerate() {
            if index > 0 {
                [Op::Swap, Op::Pop(1)].into_iter().for_each(|op| self.emit(op, condition));
            }
            self.expression(right);
            [Op::Pick(1), Op::Pick(1), Op::Binary(operator)]
                .into_iter()
                .for_each(|op| self.emit(op, condition));
            self.code.jump(Op::JumpIfFalse, fails, span);
        }
        self.code.jump(Op::Jump, end, span);

        self.code.place(fails);
        self.emit(Op::Push(Literal::Bool(false)), condition);
        message.iter().for_each(|&it| self.expression(it));
        let count = arguments.len() as u32;
        [Op::Pick(count + 1); 2].into_iter().for_each(|op| self.emit(op, condition));
        let options = vec!["left".into(), "right".into()];
        self.code.call(
            CallSite { callee: Some((assert, global)), arguments: count + 2, options },
            ast.span(node),
        );
        self.emit(Op::Pop(1), node);

        self.code.place(end);
        [Op::Pop(2), Op::Push(Literal::Nil)].into_iter().for_each(|op| self.emit(op, node));
        true
    }
}
