//! Arithmetic that could be given a meaning, but probably not the one that was meant.

use super::Checker;
use crate::base::{Binary, Span, Unary, abbreviate};
use crate::bytecode::Variable;
use crate::syntax::{Node, NodeId, Role, Visit};

impl Checker<'_> {
    #[inline]
    pub(super) fn refusals(&mut self, Visit { node, role, .. }: Visit) {
        match (self.ast.node(node), role) {
            (
                Node::Binary(operator, left, right)
                | Node::Update { operator, target: left, value: right },
                _,
            ) => {
                self.operation(operator, left, right);
                self.chain(node);
                if let Node::Update { .. } = self.ast.node(node) {
                    self.note_update(operator, left);
                }
            }
            (Node::ImpliedProduct(left, right), _) => self.implied_product(left, right),
            (Node::Name, Role::Target(value)) => self.note_assignment(node, value),
            (Node::Quantity { amount, unit, is_glued }, _) => {
                self.quantity(node, unit, is_glued);
                self.clock(amount, unit);
            }
            (Node::Call(callee, arguments), _) => {
                self.radians_of_degrees(callee, self.ast.items(arguments));
                self.python_join(node, callee, self.ast.items(arguments));
            }
            (Node::Convert(value, unit), _) => {
                self.degrees_to_scale(value, unit);
                self.slashes(unit);
                self.split(unit);
            }
            _ => {}
        }
        if let Some(quantity) = self.ast.quantity_after_operator(node) {
            self.quantity_after_operator(node, quantity);
        }
    }

    fn operation(&mut self, operator: Binary, left: NodeId, right: NodeId) {
        use Binary::*;
        self.carets(operator, left, right);
        self.degrees_and_number(operator, left, right);
        self.scientific_divisor(operator, left, right);
        // A variable or a call may give a matrix, which can multiply a list.
        let is_literal = |side| matches!(self.ast.node(side), Node::List(_) | Node::Number);
        let is_list = |side| {
            matches!(self.ast.node(side), Node::List(_)) && is_literal(left) && is_literal(right)
        };
        match operator {
            Multiply if is_list(left) || is_list(right) => self.error(
                self.ast.span(left).to(self.ast.span(right)),
                "a list cannot be multiplied",
                "write `fill(3, 0)` to repeat an item, `map(xs, x => 2x)` to scale, `dot(a, b)` for \
                 vectors and matrices, or `( )` to group arithmetic",
            ),
            Multiply | Divide | FloorDivide | Power => [left, right].into_iter().for_each(|it| self.factor(it)),
            AddShare | SubtractShare => self.share(operator.written(), left, right),
            _ => {}
        }
    }

    /// `"-".join(xs)`, which here would join the characters of `"-"`.
    fn python_join(&mut self, call: NodeId, callee: NodeId, arguments: &[NodeId]) {
        let ast = self.ast;
        if let (Node::Field(separator, name), &[items]) = (ast.node(callee), arguments)
            && let (Node::String, "join") = (ast.node(separator), ast.text(name))
            && (!matches!(ast.node(items), Node::String)
                || !ast.text(separator).contains(char::is_alphanumeric))
            && !self.is_variable("join", self.function)
        {
            let [items, separator] = [items, separator].map(|it| abbreviate(ast.text(it), 40));
            let help = format!("write `join({items}, {separator})`");
            self.error(
                ast.span(call),
                "`join` takes the items first, and then the separator",
                help,
            );
        }
    }

    /// `a < b > c`
    fn chain(&mut self, node: NodeId) {
        let Some((last, left, _)) = self.ast.comparison(node) else { return };
        let Some((first, ..)) = self.ast.comparison(left) else { return };
        let direction = |operator| match operator {
            Binary::Less | Binary::LessEqual => Some(-1),
            Binary::Equal => Some(0),
            Binary::Greater | Binary::GreaterEqual => Some(1),
            _ => None,
        };
        if direction(first).is_none() || direction(first) != direction(last) {
            let help = "a chain is all `<` and `<=`, all `>` and `>=`, or all `==`; otherwise use \
                        `and`, or brackets";
            self.error(self.ast.span(node), "these comparisons do not make a chain", help);
        }
    }

    /// `6/2(1+2)`: some take the implied product first, and some do not.
    fn implied_product(&mut self, left: NodeId, right: NodeId) {
        let ast = self.ast;
        if let (Some(Variable::Global(i)), "i") = (self.file.variable(right), ast.text(right)) {
            let first_write = self.usage.of(i).iter().find_map(|it| it.written);
            if self.globals.is_assigned(i)
                || first_write.is_some_and(|it| it.end < ast.span(right).start)
            {
                self.remark(
                    "`i` here is your variable, and not the square root of -1".into(),
                    true,
                );
            }
        }
        self.factor(right);
        let mut edge = left;
        let operand = loop {
            edge = match ast.node(edge) {
                Node::Binary(Binary::Multiply, _, last) | Node::ImpliedProduct(_, last) => last,
                Node::Binary(_, _, operand) | Node::Unary(Unary::SquareRoot, operand) => {
                    break operand;
                }
                Node::Unary(_, last) => last,
                _ => return,
            };
        };
        self.refuse_implied_product(ast.span(edge).start, ast.span(operand).start, ast.span(right));
    }

    /// The operator's part runs from `start` to `middle`, where the first factor is.
    pub(super) fn refuse_implied_product(&mut self, start: u32, middle: u32, right: Span) {
        let operator = self.excerpt(start, middle);
        let first = self.excerpt(middle, right.start);
        let second = self.excerpt(right.start, right.end);
        // The product may go on, as in `4/3πr³`.
        let goes_on = |next: char| next.is_alphabetic() || "(√".contains(next);
        let more = if self.ast.source.text[right.end as usize..].starts_with(goes_on) {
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
        let message = "this is ambiguous: the implied multiplication could come first or last";
        self.error(Span { start, end: right.end }, message, help);
    }

    /// `80 + 19%` is `80 * (1 + 19%)`, but `80 + 19% + 5%` is refused.
    fn share(&mut self, operator: Binary, left: NodeId, last: NodeId) {
        let (ast, b) = (self.ast, operator.symbol());
        let [before, rest] = [left, last].map(|it| self.operand_text(it));
        self.remark(format!("read as {before} * (1 {b} {rest})"), false);
        // In `1 + rate + 2%` the term in the middle is a share too.
        if let Node::Binary(earlier, whole, share) = ast.node(left)
            && let Binary::Add | Binary::Subtract = earlier.written()
            && (ast.is_percentage(share)
                || (ast.text(whole) == "1" && ast.text(share).parse::<u64>().is_err()))
        {
            let [whole, share] = [whole, share].map(|it| self.operand_text(it));
            let a = earlier.written().symbol();
            let inner = if a == b { "+" } else { "-" };
            let one = if share.ends_with('%') { "" } else { "1 * " };
            self.error(
                ast.span(left).to(ast.span(last)),
                "this is ambiguous: the percentages could add up, or compound",
                format!(
                    "write `{whole} * (1 {a} ({share} {inner} {one}{rest}))` to add them up, or \
                     `({whole} {a} {share}) {b} {rest}` to compound them"
                ),
            );
        }
    }
}
