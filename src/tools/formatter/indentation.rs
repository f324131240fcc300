//! The lines of a file, and how far each is indented.

use super::spacing::Spacing;
use crate::base::Span;
use crate::syntax::token::{Kind, Token, lex};

/// A line as it will be. One that has a string of several lines holds all of them.
#[derive(Default)]
pub(super) struct Line {
    pub tokens: Vec<Token>,
    pub comment: Option<Span>,
    pub level: usize,
}

pub(super) fn lines(text: &str) -> Vec<Line> {
    let (mut lines, mut line) = (Vec::new(), Line::default());
    for token in lex(text, 0) {
        match token.kind {
            Kind::Newline => lines.push(std::mem::take(&mut line)),
            Kind::Comment => line.comment = Some(token.span),
            _ => line.tokens.push(token),
        }
    }
    lines.push(line);
    lines
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.tokens.is_empty() && self.comment.is_none()
    }

    pub fn has_trailing_comment(&self) -> bool {
        !self.tokens.is_empty() && self.comment.is_some()
    }
}

/// A bracket that is open, or the file itself.
#[derive(Clone, Copy)]
struct Open {
    /// The level of the line that closes it. What it holds is one deeper.
    level: usize,
    holds_statements: bool,
    /// The level of the first line of the statement or the item that is being read, if it has a line.
    item_level: Option<usize>,
}

pub(super) fn indent(lines: &mut [Line], spacing: &Spacing<'_>) {
    let (mut outer, mut last) = (Vec::new(), None::<Token>);
    let mut open = Open { level: 0, holds_statements: true, item_level: None };
    // A comment that has a line of its own waits for the code under it.
    let mut first_comment = 0;
    for index in 0..lines.len() {
        let Some(&first) = lines[index].tokens.first() else { continue };
        let inside = open.level + usize::from(!outer.is_empty());
        let goes_on = |it: Token| match it.kind {
            Kind::Comma => open.holds_statements,
            Kind::Percent => false,
            Kind::Caret | Kind::Through | Kind::Until => true,
            _ => spacing.is_operator(it),
        };
        let is_chained = first.kind == Kind::Dot;
        let continues = is_chained || (open.holds_statements && last.is_some_and(goes_on));
        let mut level = match open.item_level {
            _ if first.kind.closes() => open.level,
            Some(level) if continues => level + 1,
            _ => *open.item_level.insert(inside),
        };
        lines[first_comment..index].iter_mut().for_each(|it| it.level = level.max(inside));
        (lines[index].level, first_comment) = (level, index + 1);
        let mut has_header = false;
        for &token in &lines[index].tokens {
            has_header |= matches!(token.kind, Kind::If | Kind::Try | Kind::Fn | Kind::Arrow);
            if token.kind.opens() {
                let is_block = spacing.opens_block(token);
                // The block of a long `if` is indented from the line that has the `if`.
                let ends_long_header = is_block && continues && !is_chained && !has_header;
                let level = open.item_level.filter(|_| ends_long_header).unwrap_or(level);
                outer.push(std::mem::replace(
                    &mut open,
                    Open { level, holds_statements: is_block, item_level: None },
                ));
            } else if token.kind.closes() {
                level = level.min(open.level);
                open = outer.pop().unwrap_or(open);
            }
            last = Some(token);
        }
    }
    lines[first_comment..].iter_mut().for_each(|it| it.level = 0);
}
