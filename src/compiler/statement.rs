//! Statements, blocks and control flow.

use super::Compiler;
use super::emit::{Label, append};
use crate::base::Span;
use crate::bytecode::{Handler, Literal, Op};
use crate::syntax::{Node, NodeId};

/// What becomes of a statement's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    /// It stays on the stack. A statement that has none leaves `nil`.
    Value,
    Effect,
}

#[derive(Clone, Copy)]
pub(super) struct Loop {
    start: Label,
    end: Label,
    /// The stack's depth at both labels.
    depth: u32,
}

impl Compiler<'_> {
    pub(super) fn top_level_statement(&mut self, node: NodeId) {
        self.code.begin_statement();
        if self.file.has_result(node) {
            self.expression(node);
            self.emit(Op::Print, node);
        } else {
            self.statement(node, Use::Effect);
        }
    }

    pub(super) fn statement(&mut self, node: NodeId, wanted: Use) {
        let (ast, span) = (self.ast, self.ast.span(node));
        match ast.node(node) {
            Node::Block(statements)
                if let Some((&last, earlier)) = ast.items(statements).split_last() =>
            {
                earlier.iter().for_each(|&statement| self.statement(statement, Use::Effect));
                return self.statement(last, wanted);
            }
            Node::Block(_) | Node::Outer(_) => {}
            Node::If(parts) => return self.conditional(node, ast.items(parts), wanted),
            Node::Try { body, name, handler } => {
                return self.attempt(span, body, name, handler, wanted);
            }
            Node::Assign { targets, values } => self.assignment(ast.list(targets), values),
            Node::Update { target, operator, value } => self.update(node, target, operator, value),
            Node::Define { name, function } => {
                self.function(function, Some(name));
                self.store(name);
            }
            Node::While { condition, body } => {
                self.repeat(self.closing_span(body), |compiler, end| {
                    compiler.branch(condition, false, end);
                    compiler.statement(body, Use::Effect);
                })
            }
            Node::For { names, sequence, body } => {
                self.expression(sequence);
                self.for_each(names, sequence, self.closing_span(body), |it| {
                    it.statement(body, Use::Effect)
                });
            }
            Node::Break | Node::Continue => self.leave_pass(node),
            Node::Return(results) => self.leave_function(node, ast.items(results)),
            Node::DefineUnit { name, size } => {
                match size {
                    Some(size) => self.expression(size),
                    None => self.emit(Op::Push(Literal::Nil), node),
                }
                self.apply_unit(Op::DefineUnit, name, node);
            }
            Node::Import { path, .. } => {
                let all = &self.file.imports;
                let import = &all[all.partition_point(|it| it.span.start < ast.span(path).start)];
                let index = append(&mut self.code.chunk.imports, import.clone());
                self.emit(Op::Import(index), node);
                self.emit(Op::Pop(1), node);
            }
            _ => {
                self.expression(node);
                if wanted == Use::Effect {
                    self.emit(Op::Pop(1), node);
                }
                return;
            }
        }
        if wanted == Use::Value {
            let last = self.code.last_span();
            let span = if self.code.offset() == 0 { span } else { last };
            self.code.emit(Op::Push(Literal::Nil), span);
        }
    }

    fn conditional(&mut self, node: NodeId, parts: &[NodeId], wanted: Use) {
        let end = self.code.label();
        let depth = self.code.depth;
        let (branches, otherwise) = parts.as_chunks::<2>();
        for (index, &[condition, body]) in branches.iter().enumerate() {
            let next = self.code.label();
            self.branch(condition, false, next);
            self.statement(body, wanted);
            if index + 1 < branches.len() || !otherwise.is_empty() || wanted == Use::Value {
                let span = self.code.last_span();
                self.code.jump(Op::Jump, end, span);
            }
            self.code.depth = depth;
            self.code.place(next);
        }
        match otherwise {
            &[body] => self.statement(body, wanted),
            _ if wanted == Use::Value => self.emit(Op::Push(Literal::Nil), node),
            _ => {}
        }
        self.code.place(end);
    }

    fn attempt(&mut self, span: Span, body: NodeId, name: NodeId, handler: NodeId, wanted: Use) {
        let emitter = &mut self.code;
        let catch = emitter.label();
        let end = emitter.label();
        let depth = emitter.depth;
        emitter.jump(Op::Try, catch, span);
        let start = emitter.offset();
        self.statement(body, wanted);
        let emitter = &mut self.code;
        emitter.jump(Op::Jump, end, emitter.last_span());
        emitter.place(catch);
        let target = emitter.offset();
        emitter.chunk.handlers.push(Handler { covers: start..target, target, depth });
        emitter.set_depth(depth + 1);
        self.store(name);
        self.statement(handler, wanted);
        self.code.place(end);
    }

    /// Compiles a loop that closes at a place. A pass ends the loop by jumping to the given label.
    fn repeat(&mut self, closing: Span, pass: impl FnOnce(&mut Self, Label)) {
        let emitter = &mut self.code;
        let start = emitter.label();
        let end = emitter.label();
        let depth = emitter.depth;
        emitter.place(start);
        self.loops.push(Loop { start, end, depth });
        pass(self, end);
        self.loops.pop();
        self.code.jump(Op::Loop, start, closing);
        self.code.place(end);
    }

    /// Loops over a sequence whose value is on the stack.
    pub(super) fn for_each(
        &mut self,
        names: NodeId,
        sequence: NodeId,
        closing: Span,
        body: impl FnOnce(&mut Self),
    ) {
        self.emit(Op::Iterate, sequence);
        self.repeat(closing, |compiler, end| {
            let span = compiler.ast.span(names);
            let targets = compiler.ast.list(names);
            compiler.code.jump(Op::Next, end, span);
            if targets.len() > 1 {
                compiler.emit(Op::Unpack(targets.len() as u32), names);
            }
            compiler.store_all(targets);
            body(compiler);
        });
        self.code.emit(Op::Pop(3), closing);
    }

    fn leave_pass(&mut self, node: NodeId) {
        let span = self.ast.span(node);
        let inner = *self.loops.last().expect("the checks have found a loop");
        let is_break = matches!(self.ast.node(node), Node::Break);
        let emitter = &mut self.code;
        // The statement may stand in the middle of an expression, with operands waiting.
        let depth = emitter.depth;
        if depth > inner.depth {
            emitter.emit(Op::Pop(depth - inner.depth), span);
        }
        if is_break {
            emitter.jump(Op::Jump, inner.end, span)
        } else {
            emitter.jump(Op::Loop, inner.start, span)
        }
        emitter.depth = depth;
    }

    fn leave_function(&mut self, node: NodeId, results: &[NodeId]) {
        match results {
            [] => self.emit(Op::Push(Literal::Nil), node),
            &[result] => self.expression(result),
            _ => self.collection(node, results, false),
        }
        self.emit(Op::Return, node);
    }
}
