//! What the lexer and the parser make of a program.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, abbreviate};
use crate::outline::Outline;
use crate::source::{Source, Span};
use crate::syntax;
use crate::syntax::ast::{Ast, Node, NodeId};
use crate::syntax::token::{KEYWORDS, Kind, lex};

/// Each token's sort, and where it is.
pub(crate) fn tokens(source: &Source) -> impl Iterator<Item = (&'static str, Span)> {
    lex(&source.text, 0).map(|token| {
        let sort = match token.kind {
            _ if KEYWORDS.contains(&source.slice(token.span)) => "keyword",
            Kind::Number | Kind::Superscript | Kind::Pi => "number",
            Kind::Date => "date",
            Kind::Name => "name",
            Kind::String => "string",
            Kind::FormatString => "f-string",
            Kind::Comment => "comment",
            Kind::Newline => "newline",
            Kind::Invalid => "invalid",
            Kind::Comma | Kind::Semicolon | Kind::Colon | Kind::Dot => "punctuation",
            kind if kind.opens() || kind.closes() => "bracket",
            _ => "operator",
        };
        (sort, token.span)
    })
}

/// The syntax tree, with a root for each statement.
pub(crate) fn tree(source: &Arc<Source>) -> Result<Outline, Vec<Diagnostic>> {
    let mut outline = Outline::default();
    let errors = syntax::parse(&source.text, false, |ast, statements| {
        let mut waiting: Vec<_> = statements.iter().rev().map(|&node| (node, 0)).collect();
        while let Some((node, depth)) = waiting.pop() {
            let (label, children) = describe(ast, node, source);
            outline.add(depth, label, Some(ast.span(node)));
            waiting.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
        }
    });
    if !errors.is_empty() {
        return Err(errors.into_iter().map(|error| error.within(source)).collect());
    }
    // The parser gives a `while` only the span of its keyword, which is where its errors point.
    for index in (0..outline.branches.len()).rev() {
        let branches = &outline.branches;
        let spans =
            branches[index].children.iter().chain([&index]).filter_map(|&it| branches[it].span);
        outline.branches[index].span = spans.reduce(Span::to);
    }
    Ok(outline)
}

fn describe(ast: &Ast, node: NodeId, source: &Source) -> (String, Vec<NodeId>) {
    let text = |node| abbreviate(source.slice(ast.span(node)), 40);
    let all = |items| ast.items(items).to_vec();
    let (label, children) = match ast.node(node) {
        Node::Number
        | Node::Date
        | Node::Superscript
        | Node::String
        | Node::Bool(_)
        | Node::Nil
        | Node::Pi
        | Node::Name
        | Node::Symbol
        | Node::Missing
        | Node::Break
        | Node::Continue => return (text(node), Vec::new()),
        Node::Text => return (format!("{:?}", text(node)), Vec::new()),
        Node::Update { target, operator, value } => return (text(operator), vec![target, value]),
        Node::Function(index) => {
            let function = ast.function(index);
            ("function", [&function.parameters[..], &[function.body]].concat())
        }
        Node::Group(items) => ("( )", all(items)),
        Node::List(items) => ("list", all(items)),
        Node::Map(items) => ("map", all(items)),
        Node::Format(items) => ("f-string", all(items)),
        Node::Hole { value, format } => ("{ }", [value].into_iter().chain(format).collect()),
        Node::Unary(operator, operand) => (operator.symbol(), vec![operand]),
        Node::Binary(operator, a, b) => (operator.symbol(), vec![a, b]),
        Node::ImpliedProduct(a, b) => ("*", vec![a, b]),
        Node::Quantity { amount, unit, is_glued } => {
            (if is_glued { "* or unit" } else { "unit" }, vec![amount, unit])
        }
        Node::Convert(value, unit) => ("to", vec![value, unit]),
        Node::Percent(value) => ("percent", vec![value]),
        Node::Angle(degrees, minutes) => ("angle", vec![degrees, minutes]),
        Node::And(a, b) => ("and", vec![a, b]),
        Node::Or(a, b) => ("or", vec![a, b]),
        Node::Range { start, end, inclusive } => {
            (if inclusive { ".." } else { "..<" }, vec![start, end])
        }
        Node::Stepped(range, step) => ("by", vec![range, step]),
        Node::Call(callee, arguments) => ("call", [&[callee], ast.items(arguments)].concat()),
        Node::Option(name, value) => ("option", vec![name, value]),
        Node::Index(container, index) => ("index", vec![container, index]),
        Node::IndexFrom(container, start) => ("index from", vec![container, start]),
        Node::Field(container, name) => ("field", vec![container, name]),
        Node::Block(items) => ("block", all(items)),
        Node::If(items) => ("if", all(items)),
        Node::Try { body, name, handler } => ("try", vec![body, name, handler]),
        Node::Assign { targets, values } => {
            ("=", [targets, values].map(|side| alone(ast, side)).into())
        }
        Node::Define { name, function } => ("define", vec![name, function]),
        Node::While { condition, body } => ("while", vec![condition, body]),
        Node::For { names, sequence, body } => ("for", vec![alone(ast, names), sequence, body]),
        Node::Return(items) => ("return", all(items)),
        Node::Outer(items) => ("outer", all(items)),
        Node::Import { path, alias } => ("import", [path].into_iter().chain(alias).collect()),
        Node::Default(name, value) => ("default", vec![name, value]),
    };
    (label.to_owned(), children)
}

/// The one item of a list that has no brackets, or else the list.
fn alone(ast: &Ast, list: NodeId) -> NodeId {
    if let &[only] = ast.list(list) { only } else { list }
}
