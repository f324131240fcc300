//! What the lexer and the parser make of a program.

use crate::base::{Source, Span, abbreviate};
use crate::learn::Outline;
use crate::syntax::token::{KEYWORDS, Kind, lex};
use crate::syntax::{Ast, Node, NodeId};

/// Each token's sort, and where it is.
pub(crate) fn tokens(source: &Source) -> impl Iterator<Item = (&'static str, Span)> {
    lex(&source.text, 0).map(|token| {
        let sort = match token.kind {
            _ if KEYWORDS.contains(&source.slice(token.span)) => "keyword",
            Kind::Number | Kind::Superscript | Kind::Pi => "number",
            Kind::Date => "date",
            Kind::Currency | Kind::Mark => "unit",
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
pub(crate) fn tree(ast: &Ast) -> Outline {
    let mut outline = Outline::default();
    let mut waiting: Vec<_> = ast.statements.iter().rev().map(|&node| (node, 0)).collect();
    while let Some((node, depth)) = waiting.pop() {
        outline.add(depth, label(ast, node), Some(ast.span(node)));
        let first = waiting.len();
        ast.each_child(node, |child| match ast.list(child) {
            // The one item of a list that has no brackets stands for the list.
            &[only] if ast.span(only) == ast.span(child) => waiting.push((only, depth + 1)),
            _ => waiting.push((child, depth + 1)),
        });
        waiting[first..].reverse();
    }
    // The parser gives a `while` only the span of its keyword, which is where its errors point.
    for index in (0..outline.branches.len()).rev() {
        let branches = &outline.branches;
        let spans =
            branches[index].children.iter().chain([&index]).filter_map(|&it| branches[it].span);
        outline.branches[index].span = spans.reduce(Span::to);
    }
    outline
}

fn label(ast: &Ast, node: NodeId) -> String {
    let text = || abbreviate(ast.text(node), 40);
    let label = match ast.node(node) {
        Node::Text => &format!("{:?}", text()),
        Node::Update { operator, .. } => &format!("{}=", operator.written().symbol()),
        Node::Function { .. } => "function",
        Node::Group(_) => "( )",
        Node::List(_) => "list",
        Node::Map(_) => "map",
        Node::Format(_) => "f-string",
        Node::Hole { .. } => "{ }",
        Node::Unary(operator, _) => operator.symbol(),
        Node::Binary(operator, ..) => operator.written().symbol(),
        Node::ImpliedProduct(..) => "*",
        Node::Quantity { is_glued: true, .. } => "* or unit",
        Node::Quantity { .. } => "unit",
        Node::Convert(..) => "to",
        Node::Percent(_) => "percent",
        Node::Off(..) => "off",
        Node::DefineUnit { .. } => "define unit",
        Node::Angle(..) => "angle",
        Node::And(..) => "and",
        Node::Or(..) => "or",
        Node::Range { inclusive: true, .. } => "..",
        Node::Range { .. } => "..<",
        Node::Stepped(..) => "by",
        Node::Call(..) => "call",
        Node::Option(..) => "option",
        Node::Index(..) => "index",
        Node::IndexFrom(..) => "index from",
        Node::Field(..) => "field",
        Node::Block(_) => "block",
        Node::If(_) => "if",
        Node::Try { .. } => "try",
        Node::Assign { .. } => "=",
        Node::Define { .. } => "define",
        Node::While { .. } => "while",
        Node::For { .. } | Node::Each { .. } => "for",
        Node::Comprehension(_) => "comprehension",
        Node::Start => "0",
        Node::Return(_) => "return",
        Node::Outer(_) => "outer",
        Node::Import { .. } => "import",
        Node::Default(..) => "default",
        _ => &text(),
    };
    label.to_owned()
}
