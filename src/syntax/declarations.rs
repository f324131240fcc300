//! Finds `unit` and `import` statements before a file is parsed, since its units decide how it parses.

use super::literal::{string_content, unescape};
use super::token::{Kind, Token, lex};

pub(crate) enum Declaration<'a> {
    Unit(&'a str),
    Import(String),
}

/// If a statement starts with this token and is `unit NAME` or `unit NAME = …`, the name.
pub(super) fn declared_unit(first: Token, text: &str) -> Option<Token> {
    use Kind::*;
    (&text[first.span.range()] == "unit").then_some(())?;
    let mut rest = lex(text, first.span.range().end);
    let name = rest.next().filter(|it| matches!(it.kind, Name | Currency))?;
    rest.next()
        .is_none_or(|it| matches!(it.kind, Assign | Newline | Semicolon | Comment | CloseBrace))
        .then_some(name)
}

pub(crate) fn declarations(text: &str) -> impl Iterator<Item = Declaration<'_>> {
    let has_any = text.contains("unit") || text.contains("import");
    let mut previous = Kind::Newline;
    lex(if has_any { text } else { "" }, 0).filter_map(move |token| {
        match (std::mem::replace(&mut previous, token.kind), token.kind) {
            (Kind::Import, Kind::String) => {
                let content = string_content(text, token.span);
                let is_raw = text[token.span.range()].starts_with('r');
                let path = if is_raw {
                    text[content.range()].into()
                } else {
                    unescape(text, content, false).ok()?
                };
                Some(Declaration::Import(path))
            }
            (Kind::Newline | Kind::Semicolon | Kind::OpenBrace, Kind::Name) => {
                Some(Declaration::Unit(&text[declared_unit(token, text)?.span.range()]))
            }
            _ => None,
        }
    })
}
