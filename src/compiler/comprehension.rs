//! `[x^2 for x in xs if x > 0]`. It is a function that is called at once with `xs`, so that its
//! variables are its own. The list that it builds waits on the stack, under its loops.

use super::Compiler;
use crate::bytecode::{CallSite, Op, Variable};
use crate::syntax::{Items, Node, NodeId};

impl Compiler<'_> {
    pub(super) fn comprehension(&mut self, node: NodeId, parts: Items) {
        let (ast, span) = (self.ast, self.ast.span(node));
        let child = self.child(node, "comprehension", 1, |compiler| {
            compiler.emit(Op::List(0), node);
            compiler.clauses(&ast.items(parts)[1..], ast.items(parts)[0]);
            compiler.emit(Op::Return, node);
        });
        self.emit(Op::Closure(child), node);
        self.expression(ast.first_sequence(parts));
        self.code.call(CallSite { callee: None, arguments: 1, options: Vec::new() }, span);
    }

    /// Each clause holds those after it, and the last holds the item.
    fn clauses(&mut self, clauses: &[NodeId], item: NodeId) {
        let above_list = self.code.depth - 1;
        let Some((&clause, later)) = clauses.split_first() else {
            self.emit(Op::Pick(above_list), item);
            self.expression(item);
            self.emit(Op::Extend(1), item);
            return self.emit(Op::Pop(1), item);
        };
        if let Node::Each { names, sequence } = self.ast.node(clause) {
            match above_list {
                0 => self.emit(Op::Load(Variable::Local(0)), sequence),
                _ => self.expression(sequence),
            }
            let span = self.ast.span(clause);
            self.for_each(names, sequence, span, |compiler| compiler.clauses(later, item));
        } else {
            let skip = self.code.label();
            self.branch(clause, false, skip);
            self.clauses(later, item);
            self.code.place(skip);
        }
    }
}
