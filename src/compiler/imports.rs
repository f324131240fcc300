//! Imports. A file that is imported `as lib` has globals of its own, whose full names are like
//! `lib.total`. So `lib.total` is one variable to the VM, and costs no more than any other.

use super::Compiler;
use super::emit::append;
use super::mistakes::Mistake;
use super::names::Suspicion;
use crate::bytecode::{Import, Op, Variable};
use crate::syntax::ast::{Node, NodeId};

impl Compiler<'_, '_> {
    pub(super) fn import(&mut self, node: NodeId, path: NodeId, alias: Option<NodeId>) {
        let (span, path) = (self.ast.span(path), self.string_value(path));
        let mut namespace = self.unit.namespace;
        if let Some(alias) = alias {
            let file = (self.unit.identify)(&self.unit.source.folder().join(&path));
            let alias = self.text(alias);
            namespace = self.unit.globals.bind_alias(namespace, alias, file);
        }
        let import = Import { path, span, namespace, module: 0 };
        let index = append(&mut self.emitter().chunk.imports, import);
        self.emit(Op::Import(index), node);
        self.emit(Op::Pop(1), node);
    }

    /// Whether a node is the `lib.total` of a file that is imported `as lib`.
    #[inline]
    pub(super) fn is_member(&self, node: NodeId) -> bool {
        matches!(self.ast.node(node), Node::Field(file, _) if self.is_alias(file))
    }

    #[inline]
    fn is_alias(&self, node: NodeId) -> bool {
        let unit = &*self.unit;
        unit.globals.has_aliases()
            && matches!(self.ast.node(node), Node::Name)
            && unit.globals.alias(unit.namespace, self.text(node)).is_some()
            && !unit.enclosing.iter().chain([&unit.scope]).any(|it| it.has(self.text(node)))
    }

    /// Whether a node is a name, or a member of an imported file.
    #[inline]
    pub(super) fn is_variable(&self, node: NodeId) -> bool {
        matches!(self.ast.node(node), Node::Name) || self.is_member(node)
    }

    /// The variable that such a node means.
    pub(super) fn variable(&mut self, node: NodeId) -> Variable {
        let Node::Field(file, name) = self.ast.node(node) else {
            if self.is_alias(node) {
                self.mistake(self.ast.span(node), Mistake::AliasAlone(self.text(node)));
            }
            return self.resolve(self.text(node));
        };
        let (file, name) = (self.text(file), self.text(name));
        let unit = &mut *self.unit;
        let namespace = unit.globals.alias(unit.namespace, file).expect("it is a member");
        let global = unit.globals.number_in(namespace, name);
        unit.usage.suspect(Suspicion::Member, global, unit.source, self.ast.span(node));
        Variable::Global(global)
    }
}
