//! Units. In `5km` the name may be a variable instead, and a variable always comes first.

use std::rc::Rc;

use super::Compiler;
use super::emit::append;
use super::mistakes::Mistake;
use super::names::Suspicion;
use crate::bytecode::{GluedUnit, Literal, Op, Variable};
use crate::number::Number;
use crate::operator::{Binary, Unary, is_space};
use crate::source::Span;
use crate::syntax::ast::{Node, NodeId};
use crate::syntax::token::{Kind, lex};
use crate::syntax::unit::{self, Factor};
use crate::units::{Term, Unit};

impl Compiler<'_, '_> {
    fn factors(&self, unit: NodeId) -> Vec<Factor> {
        let span = self.ast.span(unit);
        unit::scan(&self.unit.source.text[..span.range().end], span.range().start, false)
    }

    /// Emits `UNIT` or `TO`.
    pub(super) fn apply_unit(&mut self, op: fn(u32) -> Op, unit: NodeId, node: NodeId) {
        let factors = self.factors(unit);
        if factors.windows(2).any(|pair| pair[0].divides && !pair[1].divides) {
            self.refuse_unit_after_slash(unit);
        }
        let is_alone = matches!(factors[..], [Factor { term: Term { power: 1, .. }, .. }]);
        // In `J/°C`, a degree is a step and no temperature.
        let term = |factor: &Factor| Term {
            power: if factor.divides { -factor.term.power } else { factor.term.power },
            ..if is_alone { factor.term } else { factor.term.step() }
        };
        let unit = Rc::new(Unit(factors.iter().map(term).collect()));
        let index = append(&mut self.emitter().chunk.units, unit);
        self.emit(op(index), node);
    }

    /// Refuses a name of a unit, now if it is a local variable, or later if it is a global one.
    fn suspect_variable(&mut self, name: Span, place: Span, suspicion: Suspicion) {
        match self.resolve(self.unit.source.slice(name)) {
            Variable::Global(global) => {
                self.unit.usage.suspect(suspicion, global, self.unit.source, place)
            }
            _ => self.report(suspicion.unit_or_variable(
                self.unit.source,
                place,
                self.unit.source.slice(name),
            )),
        }
    }

    /// The rest of `5 km`, whose number is on the stack.
    pub(super) fn quantity(&mut self, node: NodeId, unit: NodeId) {
        let (factors, span) = (self.factors(unit), self.ast.span(node));
        let next = lex(&self.unit.source.text, span.range().end).next();
        let last = factors[factors.len() - 1];
        if next.filter(|it| it.kind == Kind::Caret).is_some_and(|caret| {
            caret.span.start == span.end
                || !self.unit.source.text[caret.span.range().end..].starts_with(is_space)
        }) {
            self.refuse_unit_to_power(node);
        } else if factors.len() > 1 || last.has_power {
            self.suspect_variable(last.name, span, Suspicion::UnitBesideOperator);
        }
        self.apply_unit(Op::Unit, unit, node);
    }

    /// Checks an operand of `*`, `/` or `^`, such as the `(2 g)` of `v^2 / (2 g)`.
    pub(super) fn check_factor(&mut self, mut operand: NodeId) {
        while let Node::Unary(Unary::Negate, inner) = self.ast.node(self.ast.unbracketed(operand)) {
            operand = inner;
        }
        let operand = self.ast.unbracketed(operand);
        if let Node::Quantity { unit, is_glued: false, .. } = self.ast.node(operand)
            && let [only @ Factor { has_power: false, .. }] = self.factors(unit)[..]
        {
            self.suspect_variable(only.name, self.ast.span(operand), Suspicion::UnitBesideOperator);
        }
    }

    /// Whether a name is known by now to be a variable.
    pub(super) fn is_taken(&mut self, name: &str) -> bool {
        match self.resolve(name) {
            Variable::Global(global) => self.unit.usage.is_assigned(global, self.unit.globals),
            _ => true,
        }
    }

    /// The unit of `5km`, if it is known by now to be a product of variables.
    pub(super) fn glued_variables(&mut self, node: NodeId) -> Option<(NodeId, NodeId)> {
        let Node::Quantity { amount, unit, is_glued: true } = self.ast.node(node) else {
            return None;
        };
        let names = self.factors(unit).into_iter().map(|it| self.unit.source.slice(it.name));
        names
            .collect::<Vec<_>>()
            .into_iter()
            .any(|name| self.is_taken(name))
            .then_some((amount, unit))
    }

    /// Multiplies and divides the number on the stack by the variables that a unit's names are.
    pub(super) fn product_of_names(&mut self, node: NodeId, unit: NodeId, is_sure: bool) {
        for factor in self.factors(unit) {
            let (name, span) = (
                self.unit.source.slice(factor.name),
                Span { end: factor.end, ..self.ast.span(node) },
            );
            let variable = self.resolve(name);
            if let (Variable::Global(global), true) = (variable, is_sure) {
                self.unit.usage.read(
                    global,
                    self.unit.source,
                    factor.name,
                    self.unit.scope.own_names.as_ref(),
                );
                self.unit.usage.note_variable_for(name, "the unit");
            }
            let emitter = self.emitter();
            emitter.emit(Op::Load(variable), factor.name);
            if factor.has_power {
                emitter.emit(Op::Push(Literal::Int(factor.term.power)), span);
                emitter.emit(Op::Binary(Binary::Power), span);
            }
            emitter.emit(
                Op::Binary(if factor.divides { Binary::Divide } else { Binary::Multiply }),
                span,
            );
        }
    }

    /// The rest of `5km`, whose number is on the stack.
    pub(super) fn glued_quantity(&mut self, node: NodeId, unit: NodeId) {
        if self.glued_variables(node).is_some() {
            return self.product_of_names(node, unit, true);
        }
        let (unit_state, span) = (&*self.unit, self.ast.span(node));
        let chunk = &unit_state.scope.emitter.chunk;
        let runs_once_now = chunk.is_top_level
            && !chunk.is_import
            && !unit_state.runs_later
            && chunk.imports.is_empty()
            && unit_state.scope.loops.is_empty();
        if runs_once_now || self.unit.only_unit == Some(span) {
            return self.apply_unit(Op::Unit, unit, node);
        }
        // The variables may be given values before this runs, so the code asks then.
        let (product, end) = (self.emitter().label(), self.emitter().label());
        let factors = self.factors(unit);
        let names = factors.iter().map(|it| self.global(self.unit.source.slice(it.name))).collect();
        let glued = GluedUnit { text: self.text(unit).into(), names, was_unit: false.into() };
        let site = append(&mut self.emitter().chunk.glued, glued);
        self.emit(Op::IsProduct(site), node);
        self.emitter().jump(Op::JumpIfTrue, product, span);
        // `2m/s*t` is refused as a unit, but is a good product.
        if factors.windows(2).all(|pair| pair[1].divides || !pair[0].divides) {
            self.apply_unit(Op::Unit, unit, node);
            self.emitter().jump(Op::Jump, end, span);
        }
        self.emitter().place(product);
        self.product_of_names(node, unit, false);
        self.emitter().place(end);
    }

    /// Checks the likes of `1/2 cup` and `6 / 2m`, where an operator stands before a quantity.
    pub(super) fn check_quantity_after(
        &mut self,
        operator: NodeId,
        left: Option<NodeId>,
        mut right: NodeId,
    ) {
        while let Node::Unary(Unary::Negate | Unary::Plus, operand) = self.ast.node(right) {
            right = operand;
        }
        let Node::Quantity { amount, unit, is_glued } = self.ast.node(right) else { return };
        let span = self.ast.span(operator).to(self.ast.span(right));
        if is_glued && self.glued_variables(right).is_some() {
            return self.refuse_implied_product(
                span.start,
                self.ast.span(amount).start,
                self.factors(unit)[0].name,
            );
        }
        let start = left.map_or(span.start, |left| self.ast.span(left).end);
        let between = self.unit.source.slice(Span { start, end: self.ast.span(amount).start });
        let follows_unit =
            left.is_some_and(|left| matches!(self.ast.node(left), Node::Quantity { .. }));
        if !between.contains(is_space) && !follows_unit {
            return self.refuse_unit_after_operator(span, amount, unit);
        }
        if is_glued {
            self.unit.only_unit = Some(self.ast.span(right));
            self.factors(unit)
                .iter()
                .for_each(|it| self.suspect_variable(it.name, span, Suspicion::UnitAfterOperator));
        }
    }

    /// The `30'36"` of an angle, whose degrees are on the stack.
    pub(super) fn minutes(&mut self, node: NodeId, written: NodeId) {
        let (context, span) = (self.unit.context, self.ast.span(node));
        let parts =
            self.text(written).split(['°', '\'', '′', '"', '″']).filter(|part| !part.is_empty());
        for (part, per_degree) in parts.zip([60, 3600]) {
            let number = Number::parse(part, context).ok().flatten();
            match number.filter(|it| it.compare_stored(&Number::Int(60)).is_lt()) {
                Some(number) => self.emitter().push_number(number, span),
                None => self.mistake(span, Mistake::MinutesPastSixty),
            }
            let ops = [
                Op::Push(Literal::Int(per_degree)),
                Op::Binary(Binary::Divide),
                Op::Binary(Binary::Add),
            ];
            ops.into_iter().for_each(|op| self.emit(op, node));
        }
        self.emit(Op::Unary(Unary::Degrees), node);
    }
}
