//! Expressions: each leaves one value on the stack.

use super::Compiler;
use super::statement::Use;
use crate::base::{Binary, Unary};
use crate::bytecode::{Literal, Negative, Op};
use crate::resolver::Glued;
use crate::syntax::{Node, NodeId};

/// A long list or map is built this many values at a time, which keeps the stack shallow enough
/// for the fast loop.
const BATCH: usize = 64;

impl Compiler<'_> {
    /// Chains such as `1+2+…` and `a.f().g()…` lean left without limit, so this walks down the first
    /// operands in a loop, and recurses only into the others.
    pub(super) fn expression(&mut self, mut node: NodeId) {
        let already_waiting = self.waiting.len();
        while let Some(operand) = self.first_operand(node) {
            self.waiting.push(node);
            node = operand;
        }
        self.start(node);
        while self.waiting.len() > already_waiting
            && let Some(node) = self.waiting.pop()
        {
            self.finish(node);
        }
    }

    /// The operand that is computed first, for a node whose code simply follows that operand's.
    #[inline]
    fn first_operand(&self, node: NodeId) -> Option<NodeId> {
        match self.ast.node(node) {
            Node::Binary(..) if self.is_chain(node) => None,
            Node::Field(..) if self.variable(node).is_some() => None,
            // In `-40 °F` the sign belongs to the number.
            Node::Unary(Unary::Negate, operand)
                if let Node::Quantity { .. } = self.ast.node(operand) =>
            {
                None
            }
            Node::Quantity { amount, .. } if let Node::Clock = self.ast.node(amount) => None,
            Node::Quantity { amount: first, .. }
            | Node::Off(first, _)
            | Node::Convert(first, _)
            | Node::Percent(first)
            | Node::Angle(first, _) => Some(first),
            Node::Binary(_, first, _) | Node::ImpliedProduct(first, _) | Node::Unary(_, first) => {
                Some(first)
            }
            Node::Index(first, _) | Node::IndexFrom(first, _) | Node::Field(first, _) => {
                Some(first)
            }
            Node::Range { start, .. } => Some(start),
            Node::Stepped(range, _) => self.first_operand(range),
            Node::Group(items) if let &[inner] = self.ast.items(items) => Some(inner),
            Node::Call(callee, _) => match self.ast.node(callee) {
                _ if self.variable(callee).is_some() => None,
                Node::Field(receiver, _) => Some(receiver),
                _ => Some(callee),
            },
            _ => None,
        }
    }

    /// Compiles the rest of a node whose first operand is on the stack.
    #[inline]
    fn finish(&mut self, node: NodeId) {
        let op = match self.ast.node(node) {
            // With variables, `a * 2m` is `(a * 2) * m`.
            Node::Binary(Binary::Multiply, _, right)
                if let Node::Quantity { amount, unit, .. } = self.ast.node(right)
                    && let Some(Glued::Product(variables)) = self.file.glued.get(&right) =>
            {
                self.expression(amount);
                self.emit(Op::Binary(Binary::Multiply), node);
                return self.product(node, unit, variables);
            }
            Node::Binary(operator, _, right) => {
                self.expression(right);
                Op::Binary(operator)
            }
            Node::Quantity { unit, .. } => return self.quantity(node, unit),
            Node::Convert(_, unit) => return self.convert(node, unit),
            Node::Off(_, whole) => {
                self.expression(whole);
                self.emit(Op::Swap, node);
                Op::Binary(Binary::SubtractShare)
            }
            Node::Angle(_, minutes) => return self.minutes(node, minutes),
            Node::Percent(_) => Op::Unary(Unary::Percent),
            Node::ImpliedProduct(_, right) => {
                self.expression(right);
                Op::Binary(Binary::Multiply)
            }
            Node::Unary(operator, _) => Op::Unary(operator),
            Node::Index(..) | Node::Field(..) => {
                self.key(node);
                self.slice_or_index(node)
            }
            Node::IndexFrom(_, start) => {
                self.expression(start);
                Op::IndexFrom(self.meaning_of_negative(start))
            }
            Node::Range { end, inclusive, .. } => {
                self.expression(end);
                Op::Range(inclusive)
            }
            Node::Stepped(range, step)
                if let Node::Range { end, inclusive, .. } = self.ast.node(range) =>
            {
                self.expression(end);
                self.expression(step);
                Op::RangeBy(inclusive)
            }
            Node::Call(callee, arguments) => {
                return self.call(node, callee, self.ast.items(arguments));
            }
            _ => return,
        };
        self.emit(op, node);
    }

    fn slice_or_index(&self, access: NodeId) -> Op {
        let Node::Index(_, mut range) = self.ast.node(access) else { return Op::Index };
        if let Node::Stepped(unstepped, _) = self.ast.node(self.ast.unbracketed(range)) {
            range = unstepped;
        }
        let Node::Range { start, end, .. } = self.ast.node(self.ast.unbracketed(range)) else {
            return Op::Index;
        };
        let ends = [start, end].map(|end| self.meaning_of_negative(end));
        if ends == [Negative::FromBack; 2] { Op::Index } else { Op::Slice(ends) }
    }

    /// An end with a subtraction in it is negative only by accident, unless it starts with a sign.
    fn meaning_of_negative(&self, mut end: NodeId) -> Negative {
        let mut subtracts = false;
        while let Node::Binary(operator, left, _) = self.ast.node(self.ast.unbracketed(end)) {
            (end, subtracts) = (left, subtracts || operator.written() == Binary::Subtract);
        }
        let is_signed =
            matches!(self.ast.node(self.ast.unbracketed(end)), Node::Unary(Unary::Negate, _));
        if subtracts && !is_signed { Negative::BeforeStart } else { Negative::FromBack }
    }

    /// Pushes the `i` of `a[i]`, or the name in `a.name`.
    pub(super) fn key(&mut self, access: NodeId) {
        match self.ast.node(access) {
            Node::Index(_, index) => self.expression(index),
            Node::Field(_, name) => self.literal(name),
            _ => unreachable!("only an index and a field have a key"),
        }
    }

    /// Compiles a node that has no first operand.
    fn start(&mut self, node: NodeId) {
        let ast = self.ast;
        match ast.node(node) {
            Node::Number | Node::Superscript | Node::Date | Node::String | Node::Text => {
                self.literal(node)
            }
            _ if let Some(variable) = self.variable(node) => self.emit(Op::Load(variable), node),
            Node::Clock => self.duration(node),
            Node::Quantity { amount, .. } => {
                self.literal(amount);
                self.finish(node);
            }
            Node::Unary(Unary::Negate, quantity)
                if let Node::Quantity { amount, .. } = ast.node(quantity)
                    && let Node::Clock = ast.node(amount) =>
            {
                self.start(quantity);
                self.emit(Op::Unary(Unary::Negate), node);
            }
            Node::Bool(truth) => self.emit(Op::Push(Literal::Bool(truth)), node),
            Node::Start => self.emit(Op::Push(Literal::Int(0)), node),
            Node::Comprehension(parts) => self.comprehension(node, parts),
            Node::Nil => self.emit(Op::Push(Literal::Nil), node),
            Node::Pi => self.emit(Op::Pi, node),
            Node::Unary(Unary::Negate, quantity)
                if let Node::Quantity { amount, .. } = ast.node(quantity) =>
            {
                self.expression(amount);
                self.emit(Op::Unary(Unary::Negate), node);
                self.finish(quantity);
            }
            Node::Call(callee, arguments) => self.call(node, callee, self.ast.items(arguments)),
            Node::Binary(..) | Node::And(..) | Node::Or(..) => self.truth_value(node),
            Node::List(items) => self.collection(node, ast.items(items), false),
            Node::Map(items) => self.collection(node, ast.items(items), true),
            Node::Format(pieces) => {
                ast.items(pieces).iter().for_each(|&piece| self.expression(piece));
                self.emit(Op::Join(ast.items(pieces).len() as u32), node);
            }
            Node::Hole { value, format } => {
                self.expression(value);
                format.into_iter().for_each(|format| self.format(node, format));
            }
            Node::Function { .. } => self.function(node, None),
            Node::Block(_) | Node::If(_) | Node::Try { .. } => self.statement(node, Use::Value),
            _ => unreachable!("the checks let nothing else stand for a value"),
        }
    }

    pub(super) fn collection(&mut self, node: NodeId, items: &[NodeId], is_map: bool) {
        let mut batches = items.chunks(BATCH);
        let first = batches.next().unwrap_or_default();
        self.batch(first, is_map);
        self.emit(
            if is_map { Op::Map(first.len() as u32 / 2) } else { Op::List(first.len() as u32) },
            node,
        );
        for batch in batches {
            self.batch(batch, is_map);
            self.emit(Op::Extend(batch.len() as u32), node);
        }
    }

    fn batch(&mut self, items: &[NodeId], is_map: bool) {
        for (index, &item) in items.iter().enumerate() {
            match self.ast.node(item) {
                Node::Name if is_map && index % 2 == 0 => self.literal(item),
                _ => self.expression(item),
            }
        }
    }
}
