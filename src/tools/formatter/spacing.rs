//! The space between two tokens of a line.

use foldhash::HashSet;

use crate::base::Unary;
use crate::syntax::token::{KEYWORDS, Kind, Token};
use crate::syntax::{Ast, Node};

/// What the tree says of the tokens.
pub(super) struct Spacing<'a> {
    pub ast: &'a Ast,
    /// For each byte, whether the space before it carries meaning, as inside `$1,250` or `km/h`.
    is_inner: Vec<bool>,
    /// Where a token starts that joins the one before, such as the `(` of a call.
    suffixes: HashSet<u32>,
    /// Where a sign starts that joins the token after it.
    signs: HashSet<u32>,
    /// Where each block starts and ends.
    blocks: HashSet<u32>,
    block_ends: HashSet<u32>,
    percent_ends: HashSet<u32>,
    /// For each byte, whether it is part of a literal or a unit.
    is_in_word: Vec<bool>,
}

impl<'a> Spacing<'a> {
    pub fn new(ast: &'a Ast) -> Self {
        let (suffixes, signs, blocks, block_ends, percent_ends) = Default::default();
        let none = vec![false; ast.source.text.len() + 1];
        let mut spacing = Self {
            ast,
            is_inner: none.clone(),
            is_in_word: none,
            suffixes,
            signs,
            blocks,
            block_ends,
            percent_ends,
        };
        let mut waiting = ast.statements.clone();
        while let Some(id) = waiting.pop() {
            let (node, span) = (ast.node(id), ast.span(id));
            match node {
                Node::Number | Node::Date | Node::Clock | Node::Unit if span.start < span.end => {
                    spacing.is_inner[span.range()][1..].fill(true);
                    spacing.is_in_word[span.range()].fill(true);
                }
                Node::Unary(Unary::Negate | Unary::Plus | Unary::BitNot | Unary::SquareRoot, _) => {
                    _ = spacing.signs.insert(span.start)
                }
                Node::Call(first, _)
                | Node::Index(first, _)
                | Node::IndexFrom(first, _)
                | Node::Define { name: first, .. } => {
                    spacing.suffixes.insert(ast.span(first).end);
                }
                Node::Percent(_) => _ = spacing.percent_ends.insert(span.end),
                Node::Block(_) => {
                    spacing.blocks.insert(span.start);
                    spacing.block_ends.insert(span.end);
                }
                _ => {}
            }
            // `1/50 Hz` is refused as ambiguous, and spaces would pick one of its meanings.
            if let Some(quantity) = ast.quantity_after_operator(id) {
                let start = match node {
                    Node::Binary(_, left, _) if let Node::Quantity { .. } = ast.node(left) => None,
                    Node::Binary(_, left, _) => Some(ast.span(left).end),
                    _ => Some(span.start + 1),
                };
                start.inspect(|&it| {
                    spacing.is_inner[it as usize..=ast.span(quantity).start as usize].fill(true)
                });
            }
            ast.each_child(id, |child| waiting.push(child));
        }
        spacing
    }

    pub fn opens_block(&self, token: Token) -> bool {
        token.kind == Kind::OpenBrace && self.blocks.contains(&token.span.start)
    }

    /// Whether a token stands between two operands, with a space on each side.
    pub fn is_operator(&self, token: Token) -> bool {
        use Kind::*;
        match token.kind {
            _ if self.is_in_word[token.span.range().start] => false,
            Caret | Through | Until => false,
            Plus | Minus => !self.signs.contains(&token.span.start),
            Percent => !self.percent_ends.contains(&token.span.end),
            Assign | Update | To => true,
            kind => kind.infix_precedence().is_some(),
        }
    }

    /// `is_kept` asks for the author's own.
    pub fn between(&self, a: Token, b: Token, is_kept: bool) -> &'a str {
        use Kind::*;
        let text = &self.ast.source.text;
        let written = &text[a.span.range().end..b.span.range().start];
        let is_keyword = |it: Token| {
            KEYWORDS.contains(&&text[it.span.range()])
                && !it.kind.ends_operand()
                && !self.is_in_word[it.span.range().start]
        };
        let has_space = match (a.kind, b.kind) {
            _ if is_kept || self.is_inner[b.span.range().start] => return written,
            (OpenParen | OpenBracket, _)
            | (_, CloseParen | CloseBracket | Comma | Semicolon | Colon) => false,
            (OpenBrace, CloseBrace) | (Fn, OpenParen) => false,
            (OpenBrace, _) => self.opens_block(a),
            (_, CloseBrace) => self.block_ends.contains(&b.span.end),
            (Comma | Semicolon | Colon, _) => true,
            _ if self.is_operator(a) || self.is_operator(b) || self.opens_block(b) => true,
            (Plus | Minus | Tilde | Root, _)
                if self.signs.contains(&a.span.start) && a.kind != b.kind =>
            {
                false
            }
            (_, OpenParen | OpenBracket) if self.suffixes.contains(&a.span.end) => false,
            (Dot, _) => false,
            (_, Dot) if a.kind != Number => false,
            _ if is_keyword(a) || (is_keyword(b) && a.kind.ends_operand()) => true,
            _ => !written.is_empty(),
        };
        if has_space { " " } else { "" }
    }
}
