//! The expression tree. Its three traversals are the three notations.

use super::Notation;
use super::token::{Kind, Operator, Token, starts_with_negative_number};
use crate::base::{Diagnostic, Precedence};
use crate::learn::Outline;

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

    /// The tokens in prefix order, or else in postfix order.
    pub fn tokens(&self, notation: Notation) -> impl DoubleEndedIterator<Item = &Token> {
        self.traverse(notation).into_iter().map(|index| &self.nodes[index].token)
    }

    /// The tree in which the operands of each operator have changed places.
    pub fn mirrored(&self) -> Self {
        let mirror = |Node { token, children }: &Node| {
            let mut children = children.clone();
            if token.operator() != Some(Operator::Assign) {
                children.reverse();
            }
            Node { token: token.clone(), children }
        };
        Self { nodes: self.nodes.iter().map(mirror).collect() }
    }

    pub fn write(&self, notation: Notation) -> String {
        if notation != Notation::Infix {
            return self
                .tokens(notation)
                .map(|token| token.text.as_str())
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
            (Operator::Not, _) => vec![vec![symbol, Text(" ")], operand(0)],
            (Operator::Factorial, _) => vec![operand(0), vec![symbol]],
            (Operator::Function(_), count) => {
                let operands =
                    (0..count).flat_map(|side| [vec![Text(", ")], operand(side)]).skip(1);
                [vec![symbol, Text("(")]]
                    .into_iter()
                    .chain(operands)
                    .chain([vec![Text(")")]])
                    .collect()
            }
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
            (Operator::Not, _) => inner < Precedence::Not,
            // In the language, `a < b < c` is a chain.
            _ if inner == Precedence::Comparison && parent.precedence() == inner => true,
            (_, 1) if inner == Precedence::Prefix => false,
            _ => {
                inner < parent.precedence()
                    || (inner == parent.precedence() && inner.groups_right_to_left() == (side == 0))
            }
        }
    }

    pub fn outline(&self) -> Outline {
        let (mut outline, mut waiting) = (Outline::default(), vec![(self.root(), 0)]);
        while let Some((index, depth)) = waiting.pop() {
            let Node { token, children } = &self.nodes[index];
            outline.add(depth, token.text.clone(), Some(token.span));
            waiting.extend(children.iter().rev().map(|&child| (child, depth + 1)));
        }
        outline
    }
}
