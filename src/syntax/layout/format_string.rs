//! Opens an f-string into tokens: its text, and the code in each `{…}` hole.

use super::Layout;
use crate::base::Span;
use crate::syntax::literal::string_content;
use crate::syntax::mistakes;
use crate::syntax::token::{Kind, Token, lex};

fn token(kind: Kind, start: usize, end: usize) -> Token {
    Token { kind, span: Span::new(start..end) }
}

impl Layout {
    pub(super) fn format_string(&mut self, span: Span, text: &str) {
        let content = string_content(text, span).range();
        let inside = &text[..content.end];
        self.push(token(Kind::FormatStart, span.range().start, content.start));
        let mut piece_start = content.start;
        let mut position = content.start;
        while position < content.end {
            position += match &inside.as_bytes()[position..] {
                [b'\\', b'u', b'{', rest @ ..] => {
                    4 + rest.iter().take_while(|byte| byte.is_ascii_hexdigit()).count()
                }
                [b'\\', ..] | [b'{', b'{', ..] | [b'}', b'}', ..] => 2,
                [b'}', ..] => {
                    self.output.fail(mistakes::lone_brace(position, false));
                    1
                }
                [b'{', ..] => {
                    self.push_text(piece_start, position);
                    piece_start = self.hole(position, inside);
                    piece_start - position
                }
                _ => 1,
            };
        }
        self.push_text(piece_start, content.end);
        // Feeding the last token also moves the layout past the string.
        self.feed(token(Kind::FormatEnd, content.end, span.range().end), text);
    }

    fn push_text(&mut self, start: usize, end: usize) {
        if start < end {
            self.push(token(Kind::FormatText, start, end));
        }
    }

    /// Reads the hole that opens at `start`, and returns where it ends.
    fn hole(&mut self, start: usize, text: &str) -> usize {
        self.take(token(Kind::OpenHole, start, start + 1), text);
        let mut close = None;
        for next in lex(text, start + 1) {
            let after = next.span.range().end;
            match next.kind {
                Kind::CloseBrace if self.brackets.is_directly_in_hole() => {
                    close = Some(next.span.range())
                }
                Kind::Colon if self.brackets.is_directly_in_hole() => {
                    // A brace inside a format is refused with the format.
                    let mut depth = 1;
                    let Some(length) = text[after..].find(|character| {
                        depth += i32::from(character == '{') - i32::from(character == '}');
                        depth == 0
                    }) else {
                        break;
                    };
                    self.push(token(Kind::FormatSpec, after, after + length));
                    close = Some(after + length..after + length + 1);
                }
                _ => self.feed(next, text),
            }
            if close.is_some() {
                break;
            }
        }
        let close = close.unwrap_or_else(|| {
            self.output.fail(mistakes::lone_brace(start, true));
            text.len()..text.len()
        });
        self.feed(token(Kind::CloseHole, close.start, close.end), text);
        close.end
    }
}
