//! Tokens to tree, with chumsky. `expression` and `statement` are the rules of grammar.md.

mod combinators;
mod expression;
mod statement;

use chumsky::prelude::*;
use combinators::{State, token};

use super::ast::Ast;
use super::mistakes::Mistake;
use super::token::{Kind, Token};

/// Adds to a tree the statements of some tokens, which end in [`Kind::End`].
pub(super) fn parse(tokens: &[Token], ast: Ast) -> (Ast, Vec<Mistake>) {
    let expression = recursive(|expression| {
        expression::expression(expression.clone(), statement::block(expression))
    });
    let script = statement::statements(expression.clone(), statement::block(expression))
        .then_ignore(token(Kind::End));
    let mut state = State { ast, mistakes: Vec::new(), is_recovering: false, product_at: None };
    let statements = script.parse_with_state(tokens, &mut state).into_output();
    state.ast.statements = statements.expect("the grammar notes mistakes and does not fail");
    (state.ast, state.mistakes)
}
