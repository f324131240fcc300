//! Colours an entry by the real lexer's tokens.

use crate::builtins;
use crate::syntax::token::{KEYWORDS, Kind, Token, lex};

/// The bracket at the cursor, or just before it, and its partner.
fn matching_pair(tokens: &[Token], cursor: usize) -> Option<[usize; 2]> {
    let mut open = Vec::new();
    let mut pairs = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.kind.opens() {
            open.push(index);
        } else if token.kind.closes() {
            pairs.extend(open.pop().map(|opener| [opener, index]));
        }
    }
    let with = |touches: &dyn Fn(std::ops::Range<usize>) -> bool| {
        pairs
            .iter()
            .copied()
            .find(|pair| pair.iter().any(|&index| touches(tokens[index].span.range())))
    };
    with(&|bracket| bracket.start == cursor).or_else(|| with(&|bracket| bracket.end == cursor))
}

pub(super) fn highlight(line: &str, cursor: usize) -> String {
    let tokens: Vec<_> = lex(line, 0).collect();
    let pair = matching_pair(&tokens, cursor);
    let mut out = String::new();
    let mut written = 0;
    for (index, token) in tokens.iter().enumerate() {
        let text = &line[token.span.range()];
        let code = match token.kind {
            _ if pair.is_some_and(|pair| pair.contains(&index)) => "1;4",
            _ if line.starts_with(':') && index < 2 => "1",
            _ if KEYWORDS.contains(&text) => "35",
            Kind::Number | Kind::Superscript | Kind::Pi => "36",
            Kind::String | Kind::FormatString => "32",
            Kind::Invalid if text.contains(['"', '\'']) => "32",
            Kind::Invalid if !line.starts_with(':') => "31",
            Kind::Comment => "2",
            Kind::Name if builtins::find(text).is_some() => "34",
            _ => continue,
        };
        out.extend([&line[written..token.span.range().start], "\x1b[", code, "m", text, "\x1b[0m"]);
        written = token.span.range().end;
    }
    out + &line[written..]
}
