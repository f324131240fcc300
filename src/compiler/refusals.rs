//! Trees that could be given a meaning, but probably not the one that was meant.

use super::Compiler;
use super::names::Suspicion;
use crate::bytecode::{Op, Variable};
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::operator::{Binary, Unary};
use crate::source::Span;
use crate::syntax::ast::{Node, NodeId};
use crate::syntax::literal::has_radix_prefix;

impl Compiler<'_, '_> {
    fn refuse(&mut self, span: Span, message: &str, help: impl Into<String>) {
        self.report(Diagnostic::new(span, message).help(help));
    }

    /// `6/2(1+2)`: some take the implied product first, and some do not.
    pub(super) fn check_implied_product(&mut self, left: NodeId, right: NodeId) {
        if self.text(right) == "i" && !self.unit.scope.has("i") && self.is_taken("i") {
            self.unit.usage.note_variable_for("i", "the square root of -1");
        }
        let mut edge = left;
        let operand = loop {
            edge = match self.ast.node(edge) {
                Node::Binary(Binary::Multiply, _, last) | Node::ImpliedProduct(_, last) => last,
                Node::Binary(_, _, operand) | Node::Unary(Unary::SquareRoot, operand) => {
                    break operand;
                }
                Node::Unary(_, last) => last,
                _ => return,
            };
        };
        self.refuse_implied_product(
            self.ast.span(edge).start,
            self.ast.span(operand).start,
            self.ast.span(right),
        );
    }

    /// The operator's part runs from `start` to `middle`, where the first factor is.
    pub(super) fn refuse_implied_product(&mut self, start: u32, middle: u32, right: Span) {
        let part = |start, end| abbreviate(self.unit.source.slice(Span { start, end }), 30);
        let operator = part(start, middle);
        let first = part(middle, right.start);
        let second = part(right.start, right.end);
        // The product may go on, as in `4/3πr³`.
        let rest = &self.unit.source.text[right.end as usize..];
        let more = if rest.starts_with(|it: char| it.is_alphabetic() || "(√".contains(it)) {
            "…"
        } else {
            ""
        };
        let help = match operator.strip_suffix('^') {
            Some(name @ ("sin" | "cos" | "tan" | "ln")) if !first.starts_with('-') => {
                format!("write `{name}{second}^{first}`")
            }
            _ => format!(
                "write `({operator}{first})*{second}{more}` or `{operator}({first}*{second}{more})`"
            ),
        };
        self.refuse(
            Span { start, end: right.end },
            "this is ambiguous: the implied multiplication could come first or last",
            help,
        );
    }

    /// `1/2 cup`
    pub(super) fn refuse_unit_after_operator(&mut self, span: Span, amount: NodeId, unit: NodeId) {
        let before = abbreviate(
            self.unit.source.slice(Span { end: self.ast.span(amount).start, ..span }),
            30,
        );
        let (amount, unit) = (abbreviate(self.text(amount), 30), self.text(unit));
        let help = format!("write `({before}{amount}) {unit}` or `{before}({amount} {unit})`");
        self.refuse(
            span,
            "this is ambiguous: the unit could belong to the whole, or to the last number",
            help,
        );
    }

    /// `J/kg*K`
    pub(super) fn refuse_unit_after_slash(&mut self, unit: NodeId) {
        let help = "write `J/(kg*K)` with brackets, or `J*K/kg` with the `/` last";
        self.refuse(
            self.ast.span(unit),
            "this is ambiguous: the `/` could take one unit or several",
            help,
        );
    }

    /// `2 m^x`
    pub(super) fn refuse_unit_to_power(&mut self, quantity: NodeId) {
        let text = abbreviate(self.text(quantity), 30);
        let help =
            format!("a unit's power is a small whole number; for all of it, write `({text})^…`");
        self.refuse(
            self.ast.span(quantity),
            "this is ambiguous: the power could belong to the unit, or to the whole",
            help,
        );
    }

    /// `80 + vat`, or with `is_share`, `vat + 2%`.
    pub(super) fn warn_of_percent_variable(
        &mut self,
        node: NodeId,
        [a, sign, b]: [&str; 3],
        is_share: bool,
    ) {
        let (name, help) = match is_share {
            true => (
                a,
                format!("this is `{a} * (1 {sign} {b})`; for points, write `{a} {sign} 1 * {b}`"),
            ),
            false => (b, format!("for a share, write `{a} * (1 {sign} {b})`")),
        };
        let message = format!("`{name}` was given a percentage, but a variable is only its number");
        self.warn(Diagnostic::new(self.ast.span(node), message).help(help));
    }

    fn warn(&mut self, warning: Diagnostic) {
        self.unit.usage.warn(warning.warning().within(self.unit.source));
    }

    /// `2024-12-25`
    #[cold]
    fn check_date(&mut self, span: Span) {
        let text = self.unit.source.slice(span);
        let parts: Option<Vec<u32>> = text.split('-').map(|part| part.parse().ok()).collect();
        if let Some([1900..=2199, 1..=12, 1..=31]) = parts.as_deref() {
            let help =
                format!("write `date(\"{text}\")`, or `{}` to subtract", text.replace('-', " - "));
            self.warn(
                Diagnostic::new(span, "this looks like a date, but is a subtraction").help(help),
            );
        }
    }

    #[inline]
    pub(super) fn check_operands(&mut self, operator: Binary, left: NodeId, right: NodeId) {
        let span = || self.ast.span(left).to(self.ast.span(right));
        match (operator, self.ast.node(left), self.ast.node(right)) {
            (Binary::Power, _, Node::Number) if has_radix_prefix(self.text(right)) => {
                self.refuse(
                    span(),
                    "this is ambiguous: `^` is a power, but next to such a number it often means \
                     `xor`",
                    "write `xor`, or write the exponent in decimal",
                );
            }
            (
                Binary::Divide | Binary::FloorDivide | Binary::Modulo | Binary::Power,
                _,
                Node::Quantity { .. } | Node::Unary(..),
            ) if !self
                .unit
                .source
                .slice(Span { start: self.ast.span(left).end, end: self.ast.span(right).start })
                .contains(['=', '＝']) =>
            {
                self.check_quantity_after(left, Some(left), right)
            }
            (Binary::Subtract, Node::Binary(Binary::Subtract, ..), Node::Number)
                if (8..=10).contains(&span().range().len()) =>
            {
                self.check_date(span())
            }
            (Binary::Multiply, Node::List(_), _) | (Binary::Multiply, _, Node::List(_)) => {
                self.refuse(
                    span(),
                    "a list cannot be multiplied",
                    "write `fill(3, 0)` to repeat an item, `map(xs, x => 2x)` to scale, `dot(a, b)` for \
                     vectors and matrices, or `( )` to group arithmetic",
                );
            }
            _ => {}
        }
    }

    pub(super) fn check_chain(
        &mut self,
        node: NodeId,
        mut operators: impl Iterator<Item = Binary>,
    ) {
        let direction = |operator| match operator {
            Binary::Less | Binary::LessEqual => Some(-1),
            Binary::Equal => Some(0),
            Binary::Greater | Binary::GreaterEqual => Some(1),
            _ => None,
        };
        let first = operators.next().and_then(direction);
        if first.is_none() || operators.any(|operator| direction(operator) != first) {
            let help = "a chain is all `<` and `<=`, all `>` and `>=`, or all `==`; otherwise use \
                        `and`, or brackets";
            self.refuse(self.ast.span(node), "these comparisons do not make a chain", help);
        }
    }

    /// Checks an expression, just compiled, whose value goes nowhere.
    pub(super) fn check_effect(&mut self, node: NodeId) {
        if self.unit.scope.try_depth > 0 {
            return;
        }
        let span = self.ast.span(node);
        let chunk = &self.unit.scope.emitter.chunk;
        let help = match (self.ast.node(self.ast.unbracketed(node)), chunk.code.last()) {
            (Node::Call(..), Some(&Op::Call(site))) => {
                let site = &chunk.calls[site as usize];
                if let (Some((Variable::Global(global), _)), true) =
                    (site.callee, site.options.iter().all(|name| **name != *"key"))
                {
                    self.unit.usage.suspect(
                        Suspicion::UnusedResult,
                        global,
                        self.unit.source,
                        span,
                    );
                }
                return;
            }
            (Node::Binary(Binary::Equal, ..), _) => "write `=` to assign",
            (
                Node::Binary(..)
                | Node::ImpliedProduct(..)
                | Node::Unary(..)
                | Node::Quantity { .. }
                | Node::Convert(..)
                | Node::Percent(_),
                _,
            ) => "inside a block, `print` the value, assign it or `return` it",
            _ => return,
        };
        self.refuse(span, "this has no effect: its value goes nowhere", help);
    }
}
