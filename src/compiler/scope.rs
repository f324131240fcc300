//! Functions, and which variable each name means: a local, a captured one, or a global.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::Compiler;
use super::emit::{Emitter, Label, append};
use super::mistakes::Mistake;
use crate::bytecode::{Chunk, Op, Shared, Variable};
use crate::source::Span;
use crate::syntax::ast::{Definition, Node, NodeId};

/// The state of one function, or of the top level, while it is compiled.
pub(super) struct Scope {
    pub emitter: Emitter,
    slots: HashMap<Rc<str>, u32>,
    shared_slots: HashSet<u32>,
    /// The function's own variables, for "did you mean".
    pub own_names: Option<Rc<[Rc<str>]>>,
    pub loops: Vec<Loop>,
    pub try_depth: usize,
    /// The variables that were last given the likes of `0xff` or `1 << n`.
    pub bit_patterns: HashSet<Rc<str>>,
    /// The names that stand before a plain `=`.
    pub assigned: Vec<Span>,
}

#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub start: Label,
    pub end: Label,
    /// The stack's depth at both labels.
    pub depth: u32,
}

impl Scope {
    pub fn new(emitter: Emitter) -> Self {
        Self {
            emitter,
            slots: HashMap::default(),
            shared_slots: HashSet::default(),
            own_names: None,
            loops: Vec::new(),
            try_depth: 0,
            bit_patterns: HashSet::default(),
            assigned: Vec::new(),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.slots.contains_key(name)
    }

    fn declare(&mut self, name: &str) -> u32 {
        let name = Rc::<str>::from(name);
        let slot = append(&mut self.emitter.chunk.locals, Rc::clone(&name));
        self.slots.insert(name, slot);
        slot
    }

    fn share(&mut self, slot: u32, captured_from: Option<u32>) {
        if self.shared_slots.insert(slot) {
            self.emitter.chunk.shared.push(Shared { slot, captured_from });
        }
    }
}

impl Compiler<'_, '_> {
    /// Compiles a function, and emits the instruction that makes a closure of it.
    pub(super) fn function(&mut self, name: &str, index: u32, node: NodeId, definition: Span) {
        let function = self.ast.function(index);
        let scope = Scope::new(Emitter::new(Chunk {
            definition,
            ..Chunk::new(name, false, self.unit.source)
        }));
        self.unit.enclosing.push(std::mem::replace(&mut self.unit.scope, scope));
        self.declare_variables(function);
        self.defaults(function);
        self.expression(function.body);
        let end = self.closing_span(function.body);
        self.emitter().emit(Op::Return, end);
        if let Some(outer) = self.unit.enclosing.pop() {
            let inner = std::mem::replace(&mut self.unit.scope, outer);
            self.check_unread_locals(&inner);
            let chunk = inner.emitter.finish();
            let child = append(&mut self.emitter().chunk.children, Rc::new(chunk));
            self.emit(Op::Closure(child), node);
        }
    }

    /// Each call starts by working out the defaults of the parameters that it was not given.
    fn defaults(&mut self, function: &Definition) {
        for &parameter in &function.parameters {
            if let Node::Default(name, value) = self.ast.node(parameter) {
                let (given, variable, span) =
                    (self.emitter().label(), self.variable(name), self.ast.span(name));
                self.emit(Op::Given(variable), name);
                self.emitter().jump(Op::JumpIfTrue, given, span);
                self.expression(value);
                self.store(name);
                self.emitter().place(given);
                self.emitter().chunk.defaults += 1;
            } else if self.emitter().chunk.defaults > 0 {
                self.mistake(self.ast.span(parameter), Mistake::ParameterAfterDefault);
            }
        }
    }

    fn declare_variables(&mut self, function: &Definition) {
        for &parameter in &function.parameters {
            let parameter = if let Node::Default(name, _) = self.ast.node(parameter) {
                name
            } else {
                parameter
            };
            let name = self.text(parameter);
            let span = self.ast.span(parameter);
            if !matches!(self.ast.node(parameter), Node::Name) {
                self.mistake(span, Mistake::ParameterNotAName);
            } else if self.unit.scope.slots.contains_key(name) {
                self.mistake(span, Mistake::ParameterTwice(name));
            }
            self.unit.scope.declare(name);
        }
        self.emitter().chunk.parameters = function.parameters.len();
        let mut outer_names = HashSet::default();
        for binding in &function.bindings {
            let name = self.unit.source.slice(binding.name);
            match (binding.is_outer, self.unit.scope.slots.contains_key(name)) {
                (true, true) => self.mistake(binding.name, Mistake::OuterAfterLocal(name)),
                (true, false) => _ = outer_names.insert(name),
                (false, false) if !outer_names.contains(name) => _ = self.unit.scope.declare(name),
                (false, _) => {}
            }
        }
        self.unit.scope.own_names = Some(self.emitter().chunk.locals.as_slice().into());
    }

    /// The `}` of a block, or the whole of any other node.
    pub(super) fn closing_span(&self, node: NodeId) -> Span {
        let span = self.ast.span(node);
        match (self.ast.node(node), self.text(node).chars().next_back()) {
            (Node::Block(_), Some(brace)) => {
                Span { start: span.end - brace.len_utf8() as u32, ..span }
            }
            _ => span,
        }
    }

    pub(super) fn global(&mut self, name: &str) -> u32 {
        self.unit.globals.number_in(self.unit.namespace, name)
    }

    pub(super) fn resolve(&mut self, name: &str) -> Variable {
        let unit = &mut *self.unit;
        if let Some(&slot) = unit.scope.slots.get(name) {
            return Variable::Local(slot);
        }
        let Some(owner) = unit.enclosing.iter().rposition(|scope| scope.slots.contains_key(name))
        else {
            return Variable::Global(self.global(name));
        };
        // Each function between the owner and this one hands the cell inward.
        let mut slot = unit.enclosing[owner].slots[name];
        unit.enclosing[owner].share(slot, None);
        for scope in unit.enclosing[owner + 1..].iter_mut().chain([&mut unit.scope]) {
            let inner = scope.declare(name);
            scope.share(inner, Some(slot));
            slot = inner;
        }
        Variable::Local(slot)
    }

    pub(super) fn variable_to_read(&mut self, name: NodeId) -> Variable {
        let variable = self.variable(name);
        if let (Variable::Global(global), false) = (variable, self.is_member(name)) {
            let unit = &mut *self.unit;
            unit.usage.read(
                global,
                unit.source,
                self.ast.span(name),
                unit.scope.own_names.as_ref(),
            );
        }
        variable
    }

    pub(super) fn store(&mut self, name: NodeId) {
        let variable = self.variable(name);
        if let (Variable::Global(global), false) = (variable, self.is_member(name)) {
            let is_function = matches!(self.emitter().chunk.code.last(), Some(Op::Closure(_)));
            self.unit.usage.write(global, self.unit.source, self.ast.span(name), is_function);
        }
        self.emit(Op::Store(variable), name);
    }
}
