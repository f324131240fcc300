//! Units that could group in two ways, or whose names are variables too.

use std::f64::consts::PI;

use super::Checker;
use crate::base::{Binary, Span, Unary, abbreviate, is_space};
use crate::number::Context;
use crate::resolver::Glued;
use crate::syntax::literal::exponent_of_ten;
use crate::syntax::token::{Kind, lex};
use crate::syntax::unit::{Factor, Joint, is_ambiguous, meaning};
use crate::syntax::{Node, NodeId};
use crate::units::{Role, Target, Term, Unit};

impl Checker<'_> {
    pub(super) fn quantity(&mut self, node: NodeId, unit: NodeId, is_glued: bool) {
        let (ast, span, factors) = (self.ast, self.ast.span(node), self.ast.factors(unit));
        if is_glued {
            return match self.file.glued[&node] {
                Glued::Unit => self.slashes(unit),
                Glued::Product(_) => factors.iter().for_each(|it| self.note_variable(it.name)),
                Glued::Either(_) => {}
            };
        }
        self.slashes(unit);
        let (text, last) = (&ast.source.text, &factors[factors.len() - 1]);
        let caret = lex(text, span.range().end).next().filter(|it| it.kind == Kind::Caret);
        if caret.is_some_and(|it| {
            it.span.start == span.end || !text[it.span.range().end..].starts_with(is_space)
        }) {
            let written = self.excerpt(span.start, span.end);
            self.error(
                span,
                "this is ambiguous: the power could belong to the unit, or to the whole",
                format!(
                    "a unit's power is a small whole number; for all of it, write `({written})^…`"
                ),
            );
        } else if last.has_power || (factors.len() > 1 && last.joint != Joint::Sure) {
            self.unit_or_variable(last.name, span, false);
        }
    }

    fn note_variable(&mut self, name: Span) {
        let name = self.ast.source.slice(name);
        if self.file.owner(self.function, name).is_none() {
            self.remark(format!("`{name}` here is your variable, and not the unit"), true);
        }
    }

    /// `J/kg*K`
    pub(super) fn slashes(&mut self, unit: NodeId) {
        let (factors, span) = (self.ast.factors(unit), self.ast.span(unit));
        if is_ambiguous(factors) {
            let slash = factors.iter().position(|it| it.divides).unwrap_or(0);
            let below = factors
                .iter()
                .enumerate()
                .map(|(index, it)| Factor { divides: index >= slash, ..it.clone() });
            let [all, one] = [&below.collect::<Vec<_>>()[..], factors].map(meaning);
            let message = "this is ambiguous: the `/` could take one unit or several";
            self.error(
                span,
                message,
                format!("write `{all}` with brackets, or `{one}` with the slash last"),
            );
        } else if factors.iter().any(|it| it.divides && self.ast.source.slice(it.name) == "mK") {
            self.remark("`mK` is millikelvins; for metres and kelvins, write `(m K)`".into(), true);
        }
    }

    /// `to ft inch`
    pub(super) fn split(&mut self, target: NodeId) {
        let Target::Split(units) = self.ast.target(target) else { return };
        let size = |unit: &Unit| {
            unit.scale(&Context::default())
                .ok()
                .and_then(|it| Some(it.0.stored_f64()? * PI.powi(it.1 as i32)))
        };
        if !units.is_sorted_by(|a, b| size(a) > size(b))
            || units.iter().any(|it| matches!(it.role(), Role::Point { .. }))
        {
            self.error(
                self.ast.span(target),
                "a value is split into amounts, from the largest unit to the smallest",
                "",
            );
        }
    }

    /// `5:30 min`
    pub(super) fn clock(&mut self, amount: NodeId, unit: NodeId) {
        let (text, first) = (self.ast.text(amount), self.ast.factors(unit)[0].term.symbol());
        if matches!(self.ast.node(amount), Node::Clock)
            && first != "h"
            && (first != "min" || text.matches(':').count() > 1)
        {
            let span = self.ast.span(amount).to(self.ast.span(unit));
            self.error(
                span,
                "a time is in hours, or with one colon it may be in minutes",
                format!("write `{text} h`"),
            );
        }
    }

    /// Checks an operand of `*`, `/` or `^`, such as the `(2 g)` of `v^2 / (2 g)`.
    pub(super) fn factor(&mut self, operand: NodeId) {
        let operand = self.ast.unbracketed(operand);
        match self.ast.node(operand) {
            Node::Unary(Unary::Negate, inner) => self.factor(inner),
            Node::Quantity { unit, is_glued: false, .. }
                if let &[Factor { has_power: false, name, .. }] = self.ast.factors(unit)
                    && self.ast.span(unit) == name =>
            {
                self.unit_or_variable(name, self.ast.span(operand), false);
            }
            _ => {}
        }
    }

    /// `d / 3 * 10^8 m/s`, which textbooks write for a division by all of it.
    pub(super) fn scientific_divisor(&mut self, operator: Binary, left: NodeId, right: NodeId) {
        let ast = self.ast;
        if let (Binary::Multiply, Node::Binary(Binary::Divide, _, first)) =
            (operator, ast.node(left))
            && let (Node::Number, Node::Quantity { amount, .. }) =
                (ast.node(first), ast.node(right))
            && let (Node::Number, Some(_)) = (ast.node(amount), exponent_of_ten(ast.text(amount)))
        {
            let [a, b] = [first, right].map(|it| abbreviate(ast.text(it), 30));
            self.error(
                ast.span(first).to(ast.span(right)),
                "this is ambiguous: the power of ten could be part of the divisor",
                format!("write `({a} * {b})` to divide by it, or `{a} * ({b})` to multiply"),
            );
        }
    }

    /// `1/2 cup` and `6 / 2m`
    pub(super) fn quantity_after_operator(&mut self, operation: NodeId, quantity: NodeId) {
        let (ast, span) = (self.ast, self.ast.span(operation));
        let Node::Quantity { amount, unit, is_glued } = ast.node(quantity) else { return };
        let middle = ast.span(quantity).start;
        let last_part = |it| match ast.node(ast.unbracketed(it)) {
            Node::Binary(Binary::Multiply | Binary::Add | Binary::Subtract, _, last) => last,
            _ => it,
        };
        let is_clear = match ast.node(operation) {
            Node::Binary(_, left, _) => {
                ast.between(left, quantity).contains(is_space)
                    || middle < ast.span(amount).start
                    || matches!(ast.node(last_part(left)), Node::Quantity { .. })
            }
            _ => self.excerpt(span.start, middle).contains(is_space),
        };
        if let Some(Glued::Product(_)) = self.file.glued.get(&quantity) {
            self.refuse_implied_product(span.start, middle, ast.factors(unit)[0].name);
        } else if !is_clear {
            let (before, unit) = (self.excerpt(span.start, middle), ast.text(unit));
            let amount = abbreviate(ast.text(amount), 30);
            let other = match ast.node(operation) {
                // An exponent can have no unit.
                Node::Binary(Binary::Power, ..) => String::new(),
                _ => format!(" or `{before}({amount} {unit})`"),
            };
            self.error(
                span,
                "this is ambiguous: the unit could belong to the whole, or to the last number",
                format!("write `({before}{amount}) {unit}`{other}"),
            );
        } else if is_glued {
            ast.factors(unit).iter().for_each(|it| self.unit_or_variable(it.name, span, true));
        }
    }

    /// Refuses a unit's name, such as the `m` of `0.5 m * v`, if it is a variable too.
    fn unit_or_variable(&mut self, name: Span, span: Span, is_glued: bool) {
        let name = self.ast.source.slice(name);
        if !self.is_variable(name, self.function) {
            return;
        }
        let written = abbreviate(self.ast.source.slice(span), 40);
        let (before, after) = written.rsplit_once(name).unwrap_or((&written, ""));
        let unit = match Term::named(name).and_then(|it| it.word()).filter(|word| word != name) {
            Some(word) => format!("write `{before}{word}{after}`"),
            None => "rename the variable".to_owned(),
        };
        let product = match before.strip_suffix(['*', '/']) {
            _ if is_glued => "use `*` and brackets".to_owned(),
            Some(first) => format!("write `({first}) {} {name}{after}`", &before[first.len()..]),
            None => format!("write `{}*{name}{after}`", before.trim_end()),
        };
        self.error(
            span,
            format!("this is ambiguous: `{name}` is both a unit and a variable"),
            format!("for the variable, {product}; for the unit, {unit}"),
        );
    }
}
