//! `[x^2 for x in xs if x > 0]`. The list that it builds waits on the stack, under its loops.
//!
//! Its variables are its own. Inside a function they usually have slots in that function's frame.
//! Otherwise it is a function itself, which is called at once with `xs`.

use super::Compiler;
use crate::bytecode::{CallSite, Literal, Op, Variable};
use crate::syntax::{Items, Node, NodeId};

impl Compiler<'_> {
    pub(super) fn comprehension(&mut self, node: NodeId, parts: Items) {
        let (ast, span) = (self.ast, self.ast.span(node));
        let (item, clauses) = (ast.items(parts)[0], &ast.items(parts)[1..]);
        if let Some((_, slots)) = &self.file.scopes[&node].host {
            self.emit(Op::List(0), node);
            self.clauses(clauses, item, self.code.depth, false);
            // Its variables let go of the last items, as they would at the end of a call.
            for &slot in slots {
                self.emit(Op::Push(Literal::Nil), node);
                self.emit(Op::Store(self.access(Variable::Local(slot))), node);
            }
            return;
        }
        let child = self.child(node, "comprehension", 1, |compiler| {
            compiler.emit(Op::List(0), node);
            compiler.clauses(clauses, item, 1, true);
            compiler.emit(Op::Return, node);
        });
        self.emit(Op::Closure(child), node);
        self.expression(ast.first_sequence(parts));
        self.code.call(CallSite { callee: None, arguments: 1, options: Vec::new() }, span);
    }

    /// Each clause holds those after it, and the last holds the item. The list is at a `depth` of the stack.
    fn clauses(&mut self, clauses: &[NodeId], item: NodeId, depth: u32, is_given_sequence: bool) {
        let Some((&clause, later)) = clauses.split_first() else {
            self.emit(Op::Pick(self.code.depth - depth), item);
            self.expression(item);
            self.emit(Op::Extend(1), item);
            return self.emit(Op::Pop(1), item);
        };
        if let Node::Each { names, sequence } = self.ast.node(clause) {
            match is_given_sequence {
                true => self.emit(Op::Load(Variable::Local(0)), sequence),
                false => self.expression(sequence),
            }
            let span = self.ast.span(clause);
            self.for_each(names, sequence, span, |compiler| {
                compiler.clauses(later, item, depth, false)
            });
        } else {
            let skip = self.code.label();
            self.branch(clause, false, skip);
            self.clauses(later, item, depth, false);
            self.code.place(skip);
        }
    }
}
