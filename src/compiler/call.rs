//! Calls. A named function is its instruction's operand, so `max(1, 2)` is the RPN `1 2 max`.

use super::Compiler;
use crate::bytecode::{CallSite, Variable};
use crate::syntax::{Node, NodeId};

impl Compiler<'_> {
    /// The receiver of `x.f()`, or a function that has no name, is on the stack already.
    pub(super) fn call(&mut self, node: NodeId, callee: NodeId, arguments: &[NodeId]) {
        if self.assertion(node, callee, arguments) {
            return;
        }
        let mut options = Vec::new();
        for &argument in arguments {
            if let Node::Option(name, value) = self.ast.node(argument) {
                options.push(self.ast.text(name).into());
                self.expression(value);
            } else {
                self.expression(argument);
            }
        }
        let (name, has_receiver) = self.file.called_name(callee);
        let callee = self.variable(name).map(|variable| match variable {
            Variable::Global(global) => (variable, global),
            local => (local, self.file.namesakes[&name]),
        });
        let arguments = arguments.len() as u32 + u32::from(has_receiver);
        self.code.call(CallSite { callee, arguments, options }, self.ast.span(node));
    }
}
