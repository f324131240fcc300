//! The parser's state, and the small parsers from which the grammar is built.
//!
//! Those that expect something never fail. They note a [`Mistake`] and let parsing go on, which is
//! how one run reports an error in every statement.

use chumsky::input::{InputRef, MapExtra};
use chumsky::inspector::Inspector;
use chumsky::prelude::*;

use crate::base::Span;
use crate::syntax::ast::{Ast, Node, NodeId};
use crate::syntax::mistakes::{Expected, Mistake};
use crate::syntax::token::{Kind, Token};

pub(super) type Extra = extra::Full<EmptyErr, State, ()>;
pub(super) type Built<'a, 'b> = MapExtra<'a, 'b, &'a [Token], Extra>;
pub(super) type Cursor<'a, 'b> = InputRef<'a, 'b, &'a [Token], Extra>;

/// A parser of tokens.
pub(super) trait Rule<'a, Output>:
    Parser<'a, &'a [Token], Output, Extra> + Clone + 'a
{
}
impl<'a, Output, P: Parser<'a, &'a [Token], Output, Extra> + Clone + 'a> Rule<'a, Output> for P {}

pub(super) struct State {
    pub ast: Ast,
    pub mistakes: Vec<Mistake>,
    /// Set from a mistake to the end of its statement, where more would only be its echoes.
    pub is_recovering: bool,
    /// Where the last bracketed arithmetic ended. It multiplies what starts just there.
    pub product_at: Option<u32>,
}

impl<'a> Inspector<'a, &'a [Token]> for State {
    type Checkpoint = ();
    fn on_token(&mut self, _: &Token) {}
    fn on_save<'b>(&self, _: &chumsky::input::Cursor<'a, 'b, &'a [Token]>) {}
    fn on_rewind<'b>(&mut self, _: &chumsky::input::Checkpoint<'a, 'b, &'a [Token], ()>) {}
}

/// The tree under construction.
pub(super) fn ast<'a>(built: &'a mut Built<'_, '_>) -> &'a mut Ast {
    &mut built.state().ast
}

pub(super) fn token<'a>(kind: Kind) -> impl Rule<'a, Span> {
    select! { Token { kind: found, span } if found == kind => span }
}

/// A token that becomes a node.
pub(super) fn leaf<'a>(kind: Kind, node: Node) -> impl Rule<'a, NodeId> {
    token(kind).map_with(move |span, built| ast(built).add(node, span))
}

/// Succeeds, taking nothing, if the next token passes a test.
pub(super) fn ahead<'a>(test: impl Fn(Kind) -> bool + Clone + 'a) -> impl Rule<'a, ()> {
    custom(
        move |cursor: &mut Cursor<'a, '_>| {
            if test(peek(cursor).kind) { Ok(()) } else { Err(EmptyErr::default()) }
        },
    )
}

#[inline]
pub(super) fn peek(cursor: &mut Cursor<'_, '_>) -> Token {
    cursor.peek().unwrap_or(Token { kind: Kind::End, span: Span::default() })
}

fn note(cursor: &mut Cursor<'_, '_>, expected: Expected) -> Span {
    let found = peek(cursor);
    let state = cursor.state();
    if !std::mem::replace(&mut state.is_recovering, true) {
        state.mistakes.push(Mistake { expected, found });
    }
    found.span
}

/// Notes a mistake, and gives a node to stand for what is missing.
pub(super) fn missing<'a>(expected: Expected) -> impl Rule<'a, NodeId> {
    custom(move |cursor: &mut Cursor<'a, '_>| {
        let span = note(cursor, expected);
        Ok(cursor.state().ast.add(Node::Missing, span))
    })
}

pub(super) fn expect<'a>(kind: Kind, expected: Expected) -> impl Rule<'a, ()> {
    token(kind).ignored().or(missing(expected).ignored())
}

pub(super) fn name<'a>(expected: Expected) -> impl Rule<'a, NodeId> {
    leaf(Kind::Name, Node::Name).or(missing(expected))
}

/// Notes a mistake unless the next token is a stop, then skips to one. A bracket is skipped whole.
fn skip_to(
    cursor: &mut Cursor<'_, '_>,
    expected: Expected,
    is_stop: impl Fn(Kind) -> bool,
) -> Span {
    let mut depth = 0;
    loop {
        let Token { kind, span } = peek(cursor);
        if kind == Kind::End || (depth == 0 && is_stop(kind)) {
            return span;
        }
        note(cursor, expected);
        depth += i32::from(kind.opens()) - i32::from(kind.closes());
        cursor.skip();
    }
}

/// The bracket that closes the one we are in. `layout` has made sure that there is one.
pub(super) fn closer<'a>() -> impl Rule<'a, Span> {
    custom(|cursor: &mut Cursor<'a, '_>| {
        let span = skip_to(cursor, Expected::Closer, Kind::closes);
        cursor.skip();
        Ok(span)
    })
}

pub(super) fn statement_end<'a>() -> impl Rule<'a, ()> {
    custom(|cursor: &mut Cursor<'a, '_>| {
        skip_to(cursor, Expected::StatementEnd, |kind| {
            kind.separates_statements() || kind.closes()
        });
        cursor.state().is_recovering = false;
        Ok(())
    })
}

/// Items with commas between, in brackets, with the span of the whole.
pub(super) fn bracketed<'a, T: 'a>(
    opener: Kind,
    item: impl Rule<'a, T>,
) -> impl Rule<'a, (Vec<T>, Span)> {
    let items = ahead(|kind| !kind.closes())
        .ignore_then(item)
        .separated_by(token(Kind::Comma))
        .allow_trailing()
        .collect();
    group((token(opener), items, closer())).map(|(open, items, close)| (items, open.to(close)))
}

pub(super) fn with_commas<'a>(item: impl Rule<'a, NodeId>) -> impl Rule<'a, Vec<NodeId>> {
    item.separated_by(token(Kind::Comma)).collect()
}
