//! The grammar of expressions. Precedence comes from the table in `base/operator.rs`.

use chumsky::prelude::*;

use super::combinators::{
    Cursor, Rule, ahead, ast, bracketed, closer, expect, leaf, missing, name, peek, token,
    with_commas,
};
use crate::base::{Binary, Precedence, Span, Unary};
use crate::syntax::ast::{Ast, Items, Node, NodeId};
use crate::syntax::mistakes::Expected;
use crate::syntax::token::{Kind, Token};

pub(super) fn expression<'a>(
    expression: impl Rule<'a, NodeId>,
    block: impl Rule<'a, NodeId>,
) -> impl Rule<'a, NodeId> {
    let rules =
        Rules { operand: operand(expression.clone(), block), suffix: suffix(expression).or_not() };
    custom(move |cursor| rules.climb(cursor, 0))
}

#[derive(Clone)]
struct Rules<O, S> {
    operand: O,
    suffix: S,
}

impl<'a, O: Rule<'a, NodeId>, S: Rule<'a, Option<(Suffix, Span)>>> Rules<O, S> {
    /// Reads an operand, and then each operator whose precedence is at least `least`. An operator's right
    /// side is read in the same way with a higher `least`, so in `1 + 2 * 3` the `+` gets all of `2 * 3`.
    fn climb(&self, cursor: &mut Cursor<'a, '_>, least: u8) -> Result<NodeId, EmptyErr> {
        let first = peek(cursor);
        let mut left = match first.kind.prefix() {
            Some(operator) => {
                cursor.skip();
                let operand = self.climb(cursor, operator.precedence() as u8)?;
                let ast = &mut cursor.state().ast;
                ast.add(Node::Unary(operator, operand), first.span.to(ast.span(operand)))
            }
            None => cursor.parse(&self.operand)?,
        };
        loop {
            let Token { kind, span } = peek(cursor);
            // The `c` of `(a + b)c` has a `*` before it that is not written.
            let is_factor =
                cursor.state().product_at == Some(span.start) && kind.can_be_multiplied();
            let operator = if is_factor { Kind::ImpliedTimes } else { kind };
            left = match operator.infix_precedence() {
                Some(precedence) if precedence as u8 >= least => {
                    if !is_factor {
                        cursor.skip();
                    }
                    let right = self.climb(
                        cursor,
                        precedence as u8 + u8::from(!precedence.groups_right_to_left()),
                    )?;
                    combine(&mut cursor.state().ast, left, operator, right)
                }
                None if kind == Kind::To && Precedence::Conversion as u8 >= least => {
                    cursor.skip();
                    let unit =
                        cursor.parse(leaf(Kind::Unit, Node::Unit).or(missing(Expected::Unit)))?;
                    cursor.state().ast.join(Node::Convert(left, unit), left, unit)
                }
                None if starts_suffix(kind)
                    && let Some((suffix, span)) = cursor.parse(&self.suffix)? =>
                {
                    attach(&mut cursor.state().ast, left, suffix, span)
                }
                _ => return Ok(left),
            };
        }
    }
}

#[inline]
fn combine(ast: &mut Ast, a: NodeId, operator: Kind, b: NodeId) -> NodeId {
    let node = match (operator, operator.binary()) {
        (Kind::ImpliedTimes, _) => Node::ImpliedProduct(a, b),
        (_, Some(operator)) => Node::Binary(ast.with_share(operator, a, b), a, b),
        (Kind::Off, _) => Node::Off(a, b),
        (Kind::And, _) => Node::And(a, b),
        (Kind::Or, _) => Node::Or(a, b),
        (Kind::By, _) => Node::Stepped(a, b),
        (Kind::Arrow, _) => {
            // What stood before the arrow was parsed as an expression; now it is the parameters.
            let parameters =
                if let Node::Group(items) = ast.node(a) { items } else { ast.add_items([a]) };
            Node::Function { parameters, body: b }
        }
        _ => Node::Range { start: a, end: b, inclusive: operator == Kind::Through },
    };
    ast.join(node, a, b)
}

fn operand<'a>(
    expression: impl Rule<'a, NodeId>,
    block: impl Rule<'a, NodeId>,
) -> impl Rule<'a, NodeId> {
    let simple = select! {
        Token { kind: Kind::Number, span } => (Node::Number, span),
        Token { kind: Kind::Name, span } => (Node::Name, span),
        Token { kind: Kind::String, span } => (Node::String, span),
        Token { kind: Kind::True, span } => (Node::Bool(true), span),
        Token { kind: Kind::False, span } => (Node::Bool(false), span),
        Token { kind: Kind::Nil, span } => (Node::Nil, span),
        Token { kind: Kind::Pi, span } => (Node::Pi, span),
        Token { kind: Kind::Date, span } => (Node::Date, span),
        Token { kind: Kind::Clock, span } => (Node::Clock, span),
        Token { kind: Kind::FromStart, span } => (Node::Start, span),
    };
    let entry = expression
        .clone()
        .then_ignore(expect(Kind::Colon, Expected::MapColon))
        .then(expression.clone());
    let sequence = choice((
        bracketed(Kind::OpenParen, with_default(expression.clone()).or(expression.clone()))
            .map_with(|(items, span): (Vec<_>, Span), built| {
                if matches!(items[..], [only] if is_arithmetic(ast(built), only)) {
                    built.state().product_at = Some(span.end);
                }
                (Node::Group(ast(built).add_items(items)), span)
            }),
        list(expression.clone()),
        bracketed(Kind::OpenBrace, entry).map_with(|(entries, span), built| {
            (Node::Map(ast(built).add_items(entries.into_iter().flat_map(<[_; 2]>::from))), span)
        }),
    ));
    let compound = choice((
        sequence,
        format_string(expression.clone()),
        anonymous_function(expression.clone(), block.clone()),
        conditional(expression, block.clone()),
        attempt(block.clone()),
    ))
    .boxed();
    simple
        .or(compound)
        .map_with(|(node, span), built| ast(built).add(node, span))
        // `layout` lets a block stand here after `=>`.
        .or(ahead(|kind| kind == Kind::OpenBlock).ignore_then(block))
        .or(missing(Expected::Value))
}

/// A list or a comprehension. What follows the first item shows which.
fn list<'a>(expression: impl Rule<'a, NodeId>) -> impl Rule<'a, (Node, Span)> {
    let each = for_clause(expression.clone()).map_with(|(start, names, sequence), built| {
        let span = start.to(ast(built).span(sequence));
        ast(built).add(Node::Each { names, sequence }, span)
    });
    let clause = each.or(token(Kind::If).ignore_then(expression.clone()));
    let clauses =
        ahead(|kind| kind == Kind::For).ignore_then(clause.repeated().collect::<Vec<_>>());
    let item = ahead(|kind| !kind.closes()).ignore_then(expression);
    let others = token(Kind::Comma).ignore_then(item.clone()).repeated().collect::<Vec<_>>();
    let rest = (clauses.map(|clauses| (true, clauses)))
        .or(others.then_ignore(token(Kind::Comma).or_not()).map(|items| (false, items)));
    group((token(Kind::OpenBracket), item.then(rest).or_not(), closer()))
        .map_with(|(open, inside, close), built| {
            let (first, rest) = inside.unzip();
            let (has_clauses, rest) = rest.unwrap_or_default();
            let parts = ast(built).add_items(first.into_iter().chain(rest));
            (
                if has_clauses { Node::Comprehension(parts) } else { Node::List(parts) },
                open.to(close),
            )
        })
        .boxed()
}

/// `for names in sequence`: the keyword's place, the names as a list, and the sequence.
pub(super) fn for_clause<'a>(
    expression: impl Rule<'a, NodeId>,
) -> impl Rule<'a, (Span, NodeId, NodeId)> {
    let pattern = recursive(|pattern| {
        bracketed(Kind::OpenBracket, pattern)
            .map_with(|(items, span), built| {
                let list = Node::List(ast(built).add_items(items));
                ast(built).add(list, span)
            })
            .or(name(Expected::Name))
    });
    group((
        token(Kind::For),
        with_commas(pattern),
        expect(Kind::In, Expected::Token("`in`")),
        expression,
    ))
    .map_with(|(start, names, (), sequence), built| {
        (start, ast(built).add_bare_list(&names), sequence)
    })
    .boxed()
}

/// `n = 2`. A check refuses it anywhere but among parameters.
fn with_default<'a>(expression: impl Rule<'a, NodeId>) -> impl Rule<'a, NodeId> {
    group((token(Kind::Name), token(Kind::Assign), expression)).map_with(
        |(name, _, value), built| {
            let ast = ast(built);
            let name = ast.add(Node::Name, name);
            ast.join(Node::Default(name, value), name, value)
        },
    )
}

pub(super) fn parameters<'a>(expression: impl Rule<'a, NodeId>) -> impl Rule<'a, Items> {
    bracketed(Kind::OpenParen, with_default(expression).or(name(Expected::Parameter)))
        .map(|(names, _)| names)
        .or(missing(Expected::Token("`(`")).to(Vec::new()))
        .map_with(|names, built| ast(built).add_items(names))
}

fn anonymous_function<'a>(
    expression: impl Rule<'a, NodeId>,
    block: impl Rule<'a, NodeId>,
) -> impl Rule<'a, (Node, Span)> {
    group((token(Kind::Fn), parameters(expression), block))
        .map_with(|(start, parameters, body), built| {
            (Node::Function { parameters, body }, start.to(ast(built).span(body)))
        })
        .boxed()
}

/// `(a + b)(c)` is a product, where `(f)(c)` is a call.
fn is_arithmetic(ast: &Ast, mut node: NodeId) -> bool {
    loop {
        node = match ast.node(ast.unbracketed(node)) {
            Node::Binary(operator, ..) => return operator.precedence() >= Precedence::Sum,
            Node::Unary(operator, _) => return operator != Unary::Not,
            Node::ImpliedProduct(..)
            | Node::Off(..)
            | Node::Quantity { .. }
            | Node::Percent(_)
            | Node::Angle(..) => return true,
            Node::Index(first, _)
            | Node::IndexFrom(first, _)
            | Node::Field(first, _)
            | Node::Call(first, _) => first,
            _ => return false,
        };
    }
}

fn format_string<'a>(expression: impl Rule<'a, NodeId>) -> impl Rule<'a, (Node, Span)> {
    let hole = group((
        token(Kind::OpenHole),
        expression,
        leaf(Kind::FormatSpec, Node::Symbol).or_not(),
        closer(),
    ))
    .map_with(|(open, value, format, close), built| {
        ast(built).add(Node::Hole { value, format }, open.to(close))
    });
    let pieces = leaf(Kind::FormatText, Node::Text).or(hole).repeated().collect::<Vec<_>>();
    group((token(Kind::FormatStart), pieces, token(Kind::FormatEnd)))
        .map_with(|(start, pieces, end), built| {
            (Node::Format(ast(built).add_items(pieces)), start.to(end))
        })
        .boxed()
}

fn conditional<'a>(
    expression: impl Rule<'a, NodeId>,
    block: impl Rule<'a, NodeId>,
) -> impl Rule<'a, (Node, Span)> {
    let branches = expression
        .then(block.clone())
        .separated_by(token(Kind::Else).then(token(Kind::If)))
        .collect::<Vec<_>>();
    group((token(Kind::If), branches, token(Kind::Else).ignore_then(block).or_not()))
        .map_with(|(start, branches, otherwise), built| {
            let ast = ast(built);
            let parts =
                ast.add_items(branches.into_iter().flat_map(<[_; 2]>::from).chain(otherwise));
            (
                Node::If(parts),
                ast.items(parts).last().map_or(start, |&last| start.to(ast.span(last))),
            )
        })
        .boxed()
}

fn attempt<'a>(block: impl Rule<'a, NodeId>) -> impl Rule<'a, (Node, Span)> {
    let catch = expect(Kind::Catch, Expected::Token("`catch`"))
        .ignore_then(name(Expected::Token("a name for the error's message")));
    group((token(Kind::Try), block.clone(), catch, block))
        .map_with(|(start, body, name, handler), built| {
            (Node::Try { body, name, handler }, start.to(ast(built).span(handler)))
        })
        .boxed()
}

/// What can follow an operand.
#[derive(Clone)]
enum Suffix {
    Operator(Unary),
    Superscript,
    Call(Vec<NodeId>),
    Index {
        index: NodeId,
        to_end: bool,
    },
    Field(NodeId),
    Unit {
        is_glued: bool,
    },
    /// The `3 inch` of `5 ft 3 inch`: its number, and whether the unit is glued.
    SmallerPart(Span, bool),
    Percent,
    Minutes,
}

fn suffix<'a>(expression: impl Rule<'a, NodeId>) -> impl Rule<'a, (Suffix, Span)> {
    let option = group((token(Kind::Name), token(Kind::Colon), expression.clone())).map_with(
        |(name, _, value), built| {
            let ast = ast(built);
            let name = ast.add(Node::Name, name);
            ast.join(Node::Option(name, value), name, value)
        },
    );
    let unit = select! {
        Token { kind: Kind::Unit, span } => (false, span),
        Token { kind: Kind::GluedUnit, span } => (true, span),
    };
    choice((
        bracketed(
            Kind::OpenParen,
            choice((option, with_default(expression.clone()), expression.clone())),
        )
        .map(|(arguments, span)| (Suffix::Call(arguments), span)),
        group((token(Kind::OpenBracket), expression, token(Kind::ToEnd).or_not(), closer())).map(
            |(_, index, to_end, close)| (Suffix::Index { index, to_end: to_end.is_some() }, close),
        ),
        token(Kind::Dot)
            .ignore_then(name(Expected::Name))
            .map_with(|name, built| (Suffix::Field(name), ast(built).span(name))),
        token(Kind::Bang).map(|span| (Suffix::Operator(Unary::Factorial), span)),
        token(Kind::Degree).map(|span| (Suffix::Operator(Unary::Degrees), span)),
        token(Kind::Superscript).map(|span| (Suffix::Superscript, span)),
        unit.map(|(is_glued, span)| (Suffix::Unit { is_glued }, span)),
        group((token(Kind::ImpliedPlus), token(Kind::Number), unit))
            .map(|(_, number, (is_glued, span))| (Suffix::SmallerPart(number, is_glued), span)),
        token(Kind::PercentSign).map(|span| (Suffix::Percent, span)),
        token(Kind::Minutes).map(|span| (Suffix::Minutes, span)),
    ))
    .boxed()
}

fn starts_suffix(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        OpenParen
            | OpenBracket
            | Dot
            | Bang
            | Degree
            | Superscript
            | Unit
            | GluedUnit
            | ImpliedPlus
            | PercentSign
            | Minutes
    )
}

fn attach(ast: &mut Ast, operand: NodeId, suffix: Suffix, span: Span) -> NodeId {
    let node = match suffix {
        Suffix::Operator(operator) => Node::Unary(operator, operand),
        Suffix::Superscript => {
            Node::Binary(Binary::Power, operand, ast.add(Node::Superscript, span))
        }
        Suffix::Unit { .. } if ast.has_target(span) => {
            Node::Convert(operand, ast.add(Node::Unit, span))
        }
        Suffix::Unit { is_glued } => {
            Node::Quantity { amount: operand, unit: ast.add(Node::Unit, span), is_glued }
        }
        Suffix::SmallerPart(number, is_glued) => {
            let number = ast.add(Node::Number, number);
            Node::Binary(Binary::Add, operand, attach(ast, number, Suffix::Unit { is_glued }, span))
        }
        Suffix::Percent => Node::Percent(operand),
        Suffix::Minutes => Node::Angle(operand, ast.add(Node::Symbol, span)),
        Suffix::Call(arguments) => Node::Call(operand, ast.add_items(arguments)),
        Suffix::Index { index, to_end: false } => Node::Index(operand, index),
        Suffix::Index { index, to_end: true } => Node::IndexFrom(operand, index),
        Suffix::Field(name) => Node::Field(operand, name),
    };
    ast.add(node, ast.span(operand).to(span))
}
