//! `60°` is a plain number of radians, so nothing at run time can tell that it was written in degrees.

use super::Checker;
use crate::base::{Binary, Precedence, Unary, abbreviate};
use crate::bytecode::Notation;
use crate::syntax::{Node, NodeId};
use crate::units::ANGLE_TOLERANCE;

/// Formulas in radians have `1 + t`, `t + 0.01` and `t < 6.28`, but hardly `t + 5` or `90 - t`.
fn looks_like_radians(number: f64) -> bool {
    number <= 3.0 || (number < 6.3 && number.fract() != 0.0)
}

impl Checker<'_> {
    /// The last term of a sum, without its sign.
    fn last_term(&self, mut node: NodeId) -> NodeId {
        loop {
            node = self.ast.unbracketed(node);
            match self.ast.node(node) {
                Node::Unary(Unary::Negate, last)
                | Node::Binary(Binary::Add | Binary::Subtract, _, last) => node = last,
                _ => return node,
            }
        }
    }

    /// Whether a node is written with `°`, or is a sum or a multiple that ends in one.
    fn has_degree_sign(&self, mut node: NodeId) -> bool {
        loop {
            node = match self.ast.node(self.last_term(node)) {
                Node::Unary(Unary::Degrees, _) | Node::Angle(..) => return true,
                // Any other factor may be a radius.
                Node::Binary(Binary::Multiply, count, last)
                    if self.ast.text(count).parse::<u8>().is_ok() =>
                {
                    last
                }
                _ => return false,
            };
        }
    }

    /// Whether a node is `60°`, a variable that was given such a value, or a sum that ends in either.
    /// A multiple does not count, since `arc = 5 * a` is a length.
    pub(super) fn holds_degrees(&self, node: NodeId) -> bool {
        let last = self.last_term(node);
        matches!(self.ast.node(last), Node::Unary(Unary::Degrees, _) | Node::Angle(..))
            || self.notation(last) == Some(Notation::Degrees)
    }

    /// `180 - 60°` and `100° > 90`. In a comparison, a tiny number is a tolerance.
    pub(super) fn degrees_and_number(&mut self, operator: Binary, left: NodeId, right: NodeId) {
        let least =
            if operator.precedence() == Precedence::Comparison { ANGLE_TOLERANCE } else { 0.0 };
        let is_alike = matches!(operator.precedence(), Precedence::Sum | Precedence::Comparison);
        for (number, angle) in [(left, right), (right, left)] {
            let number = if let Node::Unary(Unary::Negate, it) = self.ast.node(number) {
                it
            } else {
                number
            };
            if let Node::Number = self.ast.node(number)
                && (is_alike || operator == Binary::Modulo)
                && let has_sign = self.has_degree_sign(angle)
                && (has_sign || self.holds_degrees(angle))
                && let size =
                    self.ast.text(number).replace('_', "").parse().unwrap_or(f64::INFINITY)
                && size > least
                && (has_sign || !looks_like_radians(size))
            {
                let text = abbreviate(self.ast.text(number), 30);
                self.error(
                    self.ast.span(number),
                    "this is ambiguous: beside an angle in degrees, a number could be degrees or radians",
                    format!("write `{text}°` or `{text} rad`"),
                );
            }
        }
    }

    /// `radians(30°)`
    pub(super) fn radians_of_degrees(&mut self, callee: NodeId, arguments: &[NodeId]) {
        if let &[angle] = arguments
            && self.ast.text(callee) == "radians"
            && (self.has_degree_sign(angle) || self.holds_degrees(angle))
            && !self.is_variable("radians", self.function)
        {
            let span = self.ast.span(angle);
            self.error(span, "`°` has turned this into radians already", "leave out `radians`");
        }
    }

    /// `72° to C`
    pub(super) fn degrees_to_scale(&mut self, value: NodeId, unit: NodeId) {
        let ast = self.ast;
        if let Node::Unary(Unary::Degrees, amount) = ast.node(value)
            && let scale @ ("C" | "F") = ast.text(unit).trim_start_matches('°')
        {
            let other = if scale == "C" { "F" } else { "C" };
            let help = format!("write `{} °{other}`", abbreviate(ast.text(amount), 30));
            self.error(ast.span(value), "`°` by itself is an angle, and no temperature", help);
        }
    }
}
