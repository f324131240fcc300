//! Statements that do nothing, and calls that need to know which builtin they reach.

use super::Checker;
use crate::base::Binary;
use crate::builtins;
use crate::bytecode::Variable;
use crate::syntax::{Node, NodeId, Role, Visit};
use crate::value::Builtin;

impl Checker<'_> {
    #[inline]
    pub(super) fn effects(&mut self, Visit { node, role, function, in_try, .. }: Visit) {
        if role == Role::Effect && !in_try {
            self.dropped_value(node);
        }
        match (self.ast.node(node), function) {
            (Node::Assign { targets, values }, Some(function)) => {
                self.unread_locals(targets, values, function)
            }
            (Node::Call(callee, arguments), _) => {
                let (name, has_receiver) = self.file.called_name(callee);
                if self.ast.text(name) == "log"
                    && self.ast.items(arguments).len() + usize::from(has_receiver) == 1
                    && self.builtin(name).is_some()
                {
                    let help = "write `ln(x)`, `log10(x)` or `log(x, base)`";
                    self.error(self.ast.span(node), "`log` with no base is ambiguous", help);
                }
            }
            _ => {}
        }
    }

    /// The builtin that a name is sure to mean.
    fn builtin(&self, name: NodeId) -> Option<&'static Builtin> {
        let Variable::Global(global) = self.file.variable(name)? else { return None };
        (!self.usage.is_assigned(global, self.globals))
            .then(|| builtins::find(self.ast.text(name)))?
    }

    fn dropped_value(&mut self, node: NodeId) {
        let (ast, span) = (self.ast, self.ast.span(node));
        let help = match ast.node(ast.unbracketed(node)) {
            Node::Call(callee, arguments) => {
                // A `key:` is a function, which may do anything.
                let is_key = |&it: &NodeId| matches!(ast.node(it), Node::Option(name, _) if ast.text(name) == "key");
                if let Some(Builtin { name, only_returns: true, .. }) =
                    self.builtin(self.file.called_name(callee).0)
                    && !ast.items(arguments).iter().any(is_key)
                {
                    self.error(
                        span,
                        format!(
                            "this has no effect: `{name}` only returns a value, which goes nowhere"
                        ),
                        format!("`print` the value, or assign it: `x = {name}(x)`"),
                    );
                }
                return;
            }
            Node::Binary(Binary::Equal, ..) => "write `=` to assign, or `assert(…)` to check",
            Node::Binary(..)
            | Node::ImpliedProduct(..)
            | Node::Unary(..)
            | Node::Quantity { .. }
            | Node::Convert(..)
            | Node::Off(..)
            | Node::Percent(_) => "inside a block, `print` the value, assign it or `return` it",
            _ => return,
        };
        self.error(span, "this has no effect: its value goes nowhere", help);
    }

    /// `count = 5` in a function that never reads `count`, where there is one outside. A function may
    /// have no use for some of what it unpacks.
    fn unread_locals(&mut self, targets: NodeId, values: NodeId, function: NodeId) {
        let (ast, scope) = (self.ast, &self.file.scopes[&function]);
        for (&target, _) in ast.list(targets).iter().zip(ast.list(values)) {
            let name = ast.text(target);
            if ast.list(targets).len() == ast.list(values).len()
                && scope.own(name).is_some_and(|local| !local.is_read)
                && !name.starts_with('_')
                && self.is_variable(name, scope.enclosing)
                && self.unread.insert((function, name))
            {
                self.error(
                    ast.span(target),
                    format!("this has no effect: it makes a new `{name}`, which nothing reads"),
                    format!(
                        "a name that a function assigns is local to it; to change the `{name}` \
                         outside, write `outer {name}` first"
                    ),
                );
            }
        }
    }
}
