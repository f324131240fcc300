//! The expression tree. Its three traversals are the three notations.

use unicode_width::UnicodeWidthStr;

use super::Notation;
use super::token::{Kind, Operator, Token, starts_with_negative_number};
use crate::diagnostic::Diagnostic;
use crate::operator::Precedence;

pub(super) struct Node {
    pub token: Token,
    pub children: Vec<usize>,
}

/// Children come before their parents, so the root is last.
pub(crate) struct Tree {
    pub(super) nodes: Vec<Node>,
}

/// What is left to write. A stack of these takes the place of recursion.
enum Piece<'a> {
    Subtree(usize),
    Text(&'a str),
}

impl Tree {
    /// Builds from balanced postfix, or from prefix read backwards.
    pub(super) fn build<'a>(
        tokens: impl Iterator<Item = &'a Token>,
        backwards: bool,
    ) -> Result<Self, Diagnostic> {
        let mut nodes = Vec::<Node>::new();
        let mut stack = Vec::<usize>::new();
        for token in tokens {
            let mut children =
                stack.split_off(stack.len() - token.operator().map_or(0, Operator::operands));
            if backwards {
                children.reverse();
            }
            if token.operator() == Some(Operator::Assign)
                && (nodes[children[0]].token.kind != Kind::Name
                    || nodes[children[0]].token.text == "π")
            {
                return Err(token.error("only a name can be on the left of `=`"));
            }
            // Checking a number's form needs none of its digits, of which there may be millions.
            if token.kind == Kind::Number && !crate::number::Number::is_well_formed(&token.text) {
                return Err(token.error(format!("{} is not a valid number", token.quoted())));
            }
            stack.push(nodes.len());
            nodes.push(Node { token: token.clone(), children });
        }
        Ok(Self { nodes })
    }

    pub(super) fn root(&self) -> usize {
        self.nodes.len() - 1
    }

    /// The nodes in prefix order, or else in postfix order.
    pub(super) fn traverse(&self, notation: Notation) -> Vec<usize> {
        let mut order = Vec::new();
        let mut waiting = vec![self.root()];
        while let Some(index) = waiting.pop() {
            order.push(index);
            let children = self.nodes[index].children.iter();
            if notation == Notation::Prefix {
                waiting.extend(children.rev())
            } else {
                waiting.extend(children)
            }
        }
        if notation != Notation::Prefix {
            order.reverse();
        }
        order
    }

    pub fn write(&self, notation: Notation) -> String {
        if notation != Notation::Infix {
            return self
                .traverse(notation)
                .iter()
                .map(|&index| self.nodes[index].token.text.as_str())
                .collect::<Vec<_>>()
                .join(" ");
        }
        let mut text = String::new();
        let mut waiting = vec![Piece::Subtree(self.root())];
        while let Some(piece) = waiting.pop() {
            match piece {
                Piece::Text(part) => text.push_str(part),
                Piece::Subtree(index) => {
                    waiting.extend(self.infix_pieces(&self.nodes[index]).into_iter().rev())
                }
            }
        }
        text
    }

    fn infix_pieces<'a>(&'a self, node: &'a Node) -> Vec<Piece<'a>> {
        use Piece::Text;
        let (symbol, Some(operator)) = (Text(&node.token.text), node.token.operator()) else {
            return vec![Text(&node.token.text)];
        };
        let operand = |side: usize| match (
            Self::needs_brackets(operator, side, &self.nodes[node.children[side]].token),
            Piece::Subtree(node.children[side]),
        ) {
            (true, subtree) => vec![Text("("), subtree, Text(")")],
            (false, subtree) => vec![subtree],
        };
        let parts = match (operator, node.children.len()) {
            (Operator::Negate, _) => vec![vec![Text("-")], operand(0)],
            (Operator::Factorial, _) => vec![operand(0), vec![symbol]],
            (Operator::Function(_), 1) => {
                vec![vec![symbol, Text("(")], operand(0), vec![Text(")")]]
            }
            (Operator::Function(_), _) => vec![
                vec![symbol, Text("(")],
                operand(0),
                vec![Text(", ")],
                operand(1),
                vec![Text(")")],
            ],
            _ => vec![operand(0), vec![Text(" "), symbol, Text(" ")], operand(1)],
        };
        parts.into_iter().flatten().collect()
    }

    /// Whether leaving out the brackets round an operand would give another tree.
    fn needs_brackets(parent: Operator, side: usize, child: &Token) -> bool {
        let inner = match child.operator() {
            Some(Operator::Function(_)) => return false,
            Some(operator) => operator.precedence(),
            None if starts_with_negative_number(&child.text) => Precedence::Prefix,
            // `-2` would be read as one number.
            None => return parent == Operator::Negate && child.kind == Kind::Number,
        };
        match (parent, side) {
            (Operator::Function(_), _) => false,
            // The language refuses `--a` and `a!!`.
            (Operator::Negate | Operator::Factorial, _) => inner <= parent.precedence(),
            (_, 1) if inner == Precedence::Prefix => false,
            _ => {
                inner < parent.precedence()
                    || (inner == parent.precedence() && inner.groups_right_to_left() == (side == 0))
            }
        }
    }

    /// Draws the tree with its root at the top. Each node has columns of its own, in infix order.
    pub(super) fn draw(&self) -> String {
        let label = |index: usize| self.nodes[index].token.text.as_str();
        let mut widths = Vec::<usize>::new();
        for (index, node) in self.nodes.iter().enumerate() {
            let own = label(index).width() + 1;
            widths.push(match node.children[..] {
                [only] => widths[only].max(own),
                _ => own + node.children.iter().map(|&child| widths[child]).sum::<usize>(),
            });
        }
        // Where a node's label starts, if its subtree starts at `left`.
        let start = |(mut index, left): (usize, usize)| loop {
            match self.nodes[index].children[..] {
                [first, _] => break left + widths[first],
                [only] => index = only,
                _ => break left,
            }
        };
        let mut lines = Vec::new();
        let mut level = vec![(self.root(), 0)];
        let put = |line: &mut String, column: usize, text: &str| {
            line.extend([&" ".repeat(column.saturating_sub(line.width())), text])
        };
        while !level.is_empty() {
            let mut labels = String::new();
            let mut branches = String::new();
            let mut next = Vec::new();
            for (index, left) in level {
                let column = start((index, left));
                put(&mut labels, column, label(index));
                match self.nodes[index].children[..] {
                    [only] => {
                        put(&mut branches, column, "│");
                        next.push((only, left));
                    }
                    [first, second] => {
                        let pair = [(first, left), (second, column + label(index).width() + 1)];
                        let [from, to] = pair.map(start);
                        put(
                            &mut branches,
                            from,
                            &format!(
                                "┌{}┴{}┐",
                                "─".repeat(column - from - 1),
                                "─".repeat(to - column - 1)
                            ),
                        );
                        next.extend(pair);
                    }
                    _ => {}
                }
            }
            lines.extend([labels, branches]);
            level = next;
        }
        lines.join("\n").trim_end().to_owned()
    }
}
