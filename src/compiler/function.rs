//! Functions. Each has a chunk of its own, from which `CLOSURE` makes a value.

use std::mem::replace;
use std::rc::Rc;

use super::Compiler;
use super::emit::{Emitter, append};
use crate::base::Span;
use crate::bytecode::{Chunk, Op};
use crate::syntax::{Node, NodeId};

impl Compiler<'_> {
    pub(super) fn function(&mut self, function: NodeId, name: Option<NodeId>) {
        let ast = self.ast;
        let Node::Function { parameters, body } = ast.node(function) else { unreachable!() };
        let (title, parameters) =
            (name.map_or("lambda", |name| ast.text(name)), ast.items(parameters));
        let child = self.child(function, title, parameters.len(), |compiler| {
            parameters.iter().for_each(|&parameter| compiler.default(parameter));
            compiler.expression(body);
            compiler.code.emit(Op::Return, compiler.closing_span(body));
        });
        self.emit(Op::Closure(child), name.unwrap_or(function));
    }

    /// Compiles the code of a node that has a scope into a chunk of its own, and gives that chunk's index.
    pub(super) fn child(
        &mut self,
        node: NodeId,
        name: &str,
        parameters: usize,
        code: impl FnOnce(&mut Self),
    ) -> u32 {
        let scope = &self.file.scopes[&node];
        let chunk = Chunk {
            definition: self.ast.span(node),
            parameters,
            locals: scope.locals.iter().map(|local| Rc::clone(&local.name)).collect(),
            shared: scope.locals.iter().filter_map(|local| local.shared).collect(),
            ..Chunk::new(name, false, &self.ast.source)
        };
        let outer_code = replace(&mut self.code, Emitter::new(chunk));
        let outer_scope = self.scope.replace(scope);
        code(self);
        self.scope = outer_scope;
        let chunk = replace(&mut self.code, outer_code).finish();
        append(&mut self.code.chunk.children, Rc::new(chunk))
    }

    /// Each call starts by working out the defaults of the parameters that it was not given.
    fn default(&mut self, parameter: NodeId) {
        if let Node::Default(name, value) = self.ast.node(parameter)
            && let Some(variable) = self.variable(name)
        {
            let given = self.code.label();
            self.emit(Op::Given(variable), name);
            self.code.jump(Op::JumpIfTrue, given, self.ast.span(name));
            self.expression(value);
            self.store(name);
            self.code.place(given);
            self.code.chunk.defaults += 1;
        }
    }

    /// The `}` of a block, or the whole of any other node.
    pub(super) fn closing_span(&self, node: NodeId) -> Span {
        let span = self.ast.span(node);
        match (self.ast.node(node), self.ast.text(node).chars().next_back()) {
            (Node::Block(_), Some(brace)) => {
                Span { start: span.end - brace.len_utf8() as u32, ..span }
            }
            _ => span,
        }
    }
}
