//! Trees that could be given a meaning, but probably not the one that was meant.

use foldhash::HashSet;

use super::Compiler;
use super::names::Suspicion;
use super::scope::Scope;
use crate::bytecode::{Op, Variable};
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::operator::{Binary, Unary};
use crate::source::Span;
use crate::syntax::ast::{Node, NodeId};

impl Compiler<'_, '_> {
    fn refuse(&mut self, span: Span, message: &str, help: impl Into<String>) {
        self.report(Diagnostic::new(span, message).help(help));
    }

    /// `6/2(1+2)`: some take the implied product first, and some do not.
    pub(super) fn check_implied_product(&mut self, left: NodeId, right: NodeId) {
        if self.text(right) == "i" && !self.unit.scope.has("i") && self.is_taken("i") {
            self.unit.usage.note_variable_for("i", "the square root of -1");
        }
        self.check_factor(right);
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

    /// A node's text, in brackets if a product would take only a part of it.
    pub(super) fn operand_text(&self, node: NodeId) -> String {
        let text = abbreviate(self.text(node), 30);
        if let Node::Binary(..) = self.ast.node(node) { format!("({text})") } else { text }
    }

    /// `80 + 19% + 5%`
    pub(super) fn refuse_second_share(&mut self, left: NodeId, operator: Binary, last: NodeId) {
        let Node::Binary(earlier, whole, share) = self.ast.node(left) else { return };
        let [whole, share, rest] = [whole, share, last].map(|it| self.operand_text(it));
        let [a, b] = [earlier, operator].map(Binary::symbol);
        let inner = if a == b { "+" } else { "-" };
        self.refuse(
            self.ast.span(left).to(self.ast.span(last)),
            "this is ambiguous: the percentages could add up, or compound",
            format!(
                "write `{whole} * (1 {a} ({share} {inner} 1 * {rest}))` to add them up, or \
                 `({whole} {a} {share}) {b} {rest}` to compound them"
            )
            .replace(if share.ends_with('%') { " 1 * " } else { " " }, " "),
        );
    }

    /// `reg ^ (1 << 2)`
    pub(super) fn refuse_caret(&mut self, left: NodeId, right: NodeId) {
        let [a, b] = [left, right].map(|side| self.operand_text(side));
        let between = Span { start: self.ast.span(left).end, end: self.ast.span(right).start };
        let is_update = self.unit.source.slice(between).contains('=');
        let start = if is_update { format!("{a} = {a}") } else { a };
        self.refuse(
            self.ast.span(left).to(self.ast.span(right)),
            "this is ambiguous: `^` is a power, but among bits it often means `xor`",
            format!("write `{start} xor {b}`, or `{start} ** {b}` for the power"),
        );
    }

    /// `count = 5` in a function that never reads `count`, where there is one outside.
    pub(super) fn check_unread_locals(&mut self, scope: &Scope) {
        let chunk = &scope.emitter.chunk;
        let loaded = chunk.code.iter().filter_map(|op| match op {
            Op::Load(Variable::Local(slot)) => Some(*slot),
            _ => None,
        });
        let called = chunk.calls.iter().filter_map(|site| match site.callee? {
            (Variable::Local(slot), _) => Some(slot),
            _ => None,
        });
        let shared = chunk.shared.iter().map(|it| it.slot);
        let slots = loaded.chain(called).chain(shared).chain(0..chunk.parameters as u32);
        let mut seen: HashSet<&str> = slots.map(|slot| &*chunk.locals[slot as usize]).collect();
        for &span in &scope.assigned {
            let name = self.unit.source.slice(span);
            if name.starts_with('_') || !scope.has(name) || !seen.insert(name) {
                continue;
            }
            if self.unit.enclosing.iter().chain([&self.unit.scope]).any(|it| it.has(name)) {
                self.report(super::names::unread_local(span, name));
            } else {
                let global = self.global(name);
                self.unit.usage.suspect(Suspicion::UnreadLocal, global, self.unit.source, span);
            }
        }
    }

    #[inline]
    pub(super) fn check_operands(&mut self, operator: Binary, left: NodeId, right: NodeId) {
        let span = || self.ast.span(left).to(self.ast.span(right));
        self.check_carets(operator, left, right);
        if matches!(
            operator,
            Binary::Multiply | Binary::Divide | Binary::FloorDivide | Binary::Power
        ) {
            [left, right].into_iter().for_each(|operand| self.check_factor(operand));
        }
        match (operator, self.ast.node(left), self.ast.node(right)) {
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
