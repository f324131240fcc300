//! Calls. A named function is its instruction's operand, so `max(1, 2)` is the RPN `1 2 max`.

use std::rc::Rc;

use super::Compiler;
use super::mistakes::Mistake;
use super::names::Suspicion;
use crate::bytecode::{CallSite, Variable};
use crate::syntax::ast::{Items, Node, NodeId};

impl Compiler<'_, '_> {
    /// The `f` of `f(x)` or `x.f()`.
    pub(super) fn called_name(&self, callee: NodeId) -> Option<NodeId> {
        match self.ast.node(callee) {
            _ if self.is_variable(callee) => Some(callee),
            Node::Field(_, name) => Some(name),
            _ => None,
        }
    }

    /// The receiver of `x.f()`, or a function that has no name, is on the stack already.
    pub(super) fn call(&mut self, node: NodeId, callee: NodeId, arguments: Items) {
        let arguments = self.ast.items(arguments);
        let mut options: Vec<Rc<str>> = Vec::new();
        for &argument in arguments {
            let span = self.ast.span(argument);
            if let Node::Option(name, value) = self.ast.node(argument) {
                let name = self.text(name);
                // No builtin has more options than this, which keeps the search short.
                if options.iter().take(8).any(|earlier| **earlier == *name) {
                    self.mistake(span, Mistake::OptionTwice(name));
                }
                options.push(name.into());
                self.expression(value);
            } else {
                if !options.is_empty() {
                    self.mistake(span, Mistake::ArgumentAfterOption);
                }
                self.expression(argument);
            }
        }
        let has_receiver =
            matches!(self.ast.node(callee), Node::Field(..)) && !self.is_member(callee);
        let count = arguments.len() as u32 + u32::from(has_receiver);
        let callee = self.called_name(callee).map(|name| match self.variable_to_read(name) {
            variable @ Variable::Global(global) => (variable, global),
            local => (local, self.global(self.text(name))),
        });
        let span = self.ast.span(node);
        if let (Some((Variable::Global(global), _)), 1) = (callee, count)
            && self.unit.globals.plain_name(global) == "log"
        {
            self.unit.usage.suspect(Suspicion::LogWithoutBase, global, self.unit.source, span);
        }
        self.emitter().call(CallSite { callee, arguments: count, options }, span);
    }
}
