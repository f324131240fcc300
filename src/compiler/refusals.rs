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
        let start = self.ast.span(edge).start;
        let middle = self.ast.span(operand).start;
        let right = self.ast.span(right);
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
            (Binary::Multiply, Node::List(_), _) | (Binary::Multiply, _, Node::List(_)) => {
                self.refuse(
                    span(),
                    "a list cannot be multiplied",
                    "write `fill(3, 0)` to repeat an item, or `( )` to group arithmetic",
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
            (Node::Binary(..) | Node::ImpliedProduct(..) | Node::Unary(..), _) => {
                "inside a block, `print` the value, assign it or `return` it"
            }
            _ => return,
        };
        self.refuse(span, "this has no effect: its value goes nowhere", help);
    }
}
