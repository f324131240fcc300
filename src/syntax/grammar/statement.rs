//! The grammar of statements and blocks.

use chumsky::prelude::*;

use super::combinators::{
    Rule, ahead, ast, closer, expect, leaf, missing, name, statement_end, token, with_commas,
};
use super::expression::{for_clause, parameters};
use crate::base::Span;
use crate::syntax::ast::{Ast, Items, Node, NodeId};
use crate::syntax::mistakes::Expected;
use crate::syntax::token::{Kind, lex};

pub(super) fn block<'a>(expression: impl Rule<'a, NodeId>) -> impl Rule<'a, NodeId> {
    recursive(|block| {
        group((token(Kind::OpenBlock), statements(expression, block), closer()))
            .map_with(|(open, statements, close), built| {
                let block = Node::Block(ast(built).add_items(statements));
                ast(built).add(block, open.to(close))
            })
            .or(missing(Expected::Block))
    })
}

pub(super) fn statements<'a>(
    expression: impl Rule<'a, NodeId>,
    block: impl Rule<'a, NodeId>,
) -> impl Rule<'a, Vec<NodeId>> {
    let gap = token(Kind::Newline).or(token(Kind::Semicolon)).repeated();
    let keyword = ahead(|kind| kind == Kind::Fn || !kind.starts_operand())
        .ignore_then(keyword_statement(expression.clone(), block));
    let statement = ahead(|kind| kind != Kind::End && !kind.closes())
        .ignore_then(keyword.or(expression_statement(expression)));
    gap.clone()
        .ignore_then(statement.then_ignore(statement_end()).then_ignore(gap).repeated().collect())
        .boxed()
}

fn keyword_statement<'a>(
    expression: impl Rule<'a, NodeId>,
    block: impl Rule<'a, NodeId>,
) -> impl Rule<'a, NodeId> {
    let names = with_commas(name(Expected::Name));

    let head = token(Kind::Fn).then(ahead(|kind| kind != Kind::OpenParen));
    let definition =
        group((head, name(Expected::Name), parameters(expression.clone()), block.clone()))
            .map_with(|(_, name, parameters, body), built| {
                define(ast(built), name, parameters, body)
            });
    let while_loop = group((token(Kind::While), expression.clone(), block.clone())).map_with(
        |(start, condition, body), built| ast(built).add(Node::While { condition, body }, start),
    );
    let for_loop = for_clause(expression.clone()).then(block).map_with(
        |((start, names, sequence), body), built| {
            ast(built).add(Node::For { names, sequence, body }, start)
        },
    );
    let size = token(Kind::Assign).ignore_then(expression.clone()).or_not();
    let unit = group((token(Kind::DefineUnit), leaf(Kind::Unit, Node::Unit), size)).map_with(
        |(start, name, size), built| {
            let span = start.to(ast(built).span(size.unwrap_or(name)));
            ast(built).add(Node::DefineUnit { name, size }, span)
        },
    );
    let results = ahead(Kind::starts_operand).ignore_then(with_commas(expression)).or_not();
    let leave = token(Kind::Return).then(results).map_with(|(start, results), built| {
        let results = ast(built).add_items(results.unwrap_or_default());
        ast(built).add(Node::Return(results), start)
    });
    let outer = token(Kind::Outer).then(names).map_with(|(start, names), built| {
        let names = ast(built).add_items(names);
        ast(built).add(Node::Outer(names), start)
    });
    let import = token(Kind::Import)
        .ignore_then(
            leaf(Kind::String, Node::String)
                .or(missing(Expected::Token("a file's name in quotes"))),
        )
        .then(token(Kind::As).ignore_then(name(Expected::Name)).or_not())
        .map_with(|(path, alias), built| ast(built).join(Node::Import { path, alias }, path, path));
    choice((
        definition,
        while_loop,
        for_loop,
        leave,
        outer,
        import,
        unit,
        leaf(Kind::Break, Node::Break),
        leaf(Kind::Continue, Node::Continue),
    ))
    .boxed()
}

/// What follows the first expression of an assignment.
#[derive(Clone)]
enum Assignment {
    Plain { other_targets: Vec<NodeId>, values: Vec<NodeId> },
    Update { symbol: Span, value: NodeId },
}

/// An expression is parsed once, and becomes a target if `=` follows. Trying both readings in turn
/// would take time exponential in the nesting.
fn expression_statement<'a>(expression: impl Rule<'a, NodeId>) -> impl Rule<'a, NodeId> {
    let other_targets = token(Kind::Comma).ignore_then(expression.clone()).repeated().collect();
    let plain = group((
        other_targets,
        expect(Kind::Assign, Expected::Token("`=` after these names, or `[ ]` round a list")),
        with_commas(expression.clone()),
    ))
    .map(|(other_targets, (), values)| Assignment::Plain { other_targets, values });
    let update = token(Kind::Update)
        .then(expression.clone())
        .map(|(symbol, value)| Assignment::Update { symbol, value });
    let assignment = ahead(|kind| matches!(kind, Kind::Assign | Kind::Comma | Kind::Update))
        .ignore_then(update.or(plain).boxed());
    expression.then(assignment.or_not()).map_with(|(first, assignment), built| match assignment {
        None => first,
        Some(assignment) => assign(ast(built), first, assignment),
    })
}

fn assign(ast: &mut Ast, target: NodeId, assignment: Assignment) -> NodeId {
    match assignment {
        Assignment::Update { symbol, value } => {
            let operator = lex(ast.source.slice(symbol).trim_end_matches(['=', '＝']), 0)
                .find_map(|token| token.kind.binary())
                .expect("the lexer takes only an operator before the `=`");
            let operator = ast.with_share(operator, target, value);
            ast.join(Node::Update { target, operator, value }, target, value)
        }
        Assignment::Plain { other_targets, values } => {
            if let (Node::Call(name, parameters), [], &[body]) =
                (ast.node(target), &other_targets[..], &values[..])
                && ast.is_name(name)
            {
                return define(ast, name, parameters, body);
            }
            let targets = ast.add_bare_list(&[&[target], &other_targets[..]].concat());
            let values = ast.add_bare_list(&values);
            ast.join(Node::Assign { targets, values }, targets, values)
        }
    }
}

fn define(ast: &mut Ast, name: NodeId, parameters: Items, body: NodeId) -> NodeId {
    let function = ast.join(Node::Function { parameters, body }, name, body);
    ast.join(Node::Define { name, function }, name, function)
}
