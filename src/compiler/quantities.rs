//! Units. In `5km` the name may be a variable instead, and the resolver has said which.

use std::rc::Rc;

use super::Compiler;
use super::emit::append;
use crate::base::{Binary, Span};
use crate::bytecode::{GluedUnit, Literal, Op, Variable};
use crate::resolver::Glued;
use crate::syntax::{NodeId, unit};
use crate::units::Unit;

impl Compiler<'_> {
    /// Emits `UNIT` or `DEFINE_UNIT`.
    pub(super) fn apply_unit(&mut self, op: fn(u32) -> Op, unit: NodeId, node: NodeId) {
        let unit = Rc::new(unit::meaning(self.ast.factors(unit)));
        let index = append(&mut self.code.chunk.units, unit);
        self.emit(op(index), node);
    }

    pub(super) fn convert(&mut self, node: NodeId, target: NodeId) {
        let index = append(&mut self.code.chunk.targets, self.ast.target(target));
        self.emit(Op::Convert(index), node);
    }

    /// `1:30`, which is in hours unless a unit follows.
    pub(super) fn duration(&mut self, node: NodeId) {
        self.literal(node);
        let index = append(&mut self.code.chunk.units, Rc::new(Unit::of(&[("h", 1)])));
        self.emit(Op::Unit(index), node);
    }

    /// The rest of `5 km` or `5km`, whose number is on the stack.
    pub(super) fn quantity(&mut self, node: NodeId, unit: NodeId) {
        let variables = match self.file.glued.get(&node) {
            None | Some(Glued::Unit) => return self.apply_unit(Op::Unit, unit, node),
            Some(Glued::Product(variables)) => return self.product(node, unit, variables),
            Some(Glued::Either(variables)) => variables,
        };
        let (product, end, span) = (self.code.label(), self.code.label(), self.ast.span(node));
        let global =
            |it: &Variable| if let Variable::Global(global) = *it { Some(global) } else { None };
        let names = variables.iter().filter_map(global).collect();
        let glued = GluedUnit { text: self.ast.text(unit).into(), names, was_unit: false.into() };
        let site = append(&mut self.code.chunk.glued, glued);
        self.emit(Op::IsProduct(site), node);
        self.code.jump(Op::JumpIfTrue, product, span);
        // `2m/s*t` is refused as a unit, but is a good product.
        if !unit::is_ambiguous(self.ast.factors(unit)) {
            self.apply_unit(Op::Unit, unit, node);
            self.code.jump(Op::Jump, end, span);
        }
        self.code.place(product);
        self.product(node, unit, variables);
        self.code.place(end);
    }

    /// Multiplies and divides the number on the stack by the variables that a unit's names are.
    pub(super) fn product(&mut self, node: NodeId, unit: NodeId, variables: &[Variable]) {
        for (factor, &variable) in self.ast.factors(unit).iter().zip(variables) {
            let span = Span { end: factor.end, ..self.ast.span(node) };
            self.code.emit(Op::Load(self.access(variable)), factor.name);
            if factor.has_power {
                self.code.emit(Op::Push(Literal::Int(factor.term.power)), span);
                self.code.emit(Op::Binary(Binary::Power), span);
            }
            let operator = if factor.divides { Binary::Divide } else { Binary::Multiply };
            self.code.emit(Op::Binary(operator), span);
        }
    }
}
