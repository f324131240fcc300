//! What an editor asks about a place in a script. Nothing here runs the script.

use std::sync::Arc;

use super::repl::reference;
use crate::base::{Source, Span, abbreviate};
use crate::bytecode::Variable;
use crate::session::Session;
use crate::syntax::token::{Kind, lex};
use crate::syntax::{Node, Role, Visit};

/// Where the name at a place is first given a value, which may be in an imported file.
pub(crate) fn definition(
    session: &mut Session,
    source: &Arc<Source>,
    offset: u32,
) -> Option<(Arc<Source>, Span)> {
    let program = session.survey(source).ok()?;
    let (file, ast) = (&program.main, &program.main.ast);
    let mut visits = Vec::new();
    for &statement in &ast.statements {
        ast.walk(statement, &mut Vec::new(), |visit| visits.push(visit));
    }
    // The `total` of `lib.total` has no variable of its own, and nor has the `f` of `x.f()` a visit.
    let (name, variable, function) =
        visits.iter().find_map(|&Visit { node, function, .. }| {
            let name = if let Node::Field(_, name) = ast.node(node) { name } else { node };
            let span = ast.span(name);
            (span.start..=span.end).contains(&offset).then_some(())?;
            Some((ast.text(name), file.variable(node).or(file.variable(name))?, function))
        })?;
    if let Variable::Global(global) = variable {
        return program
            .usage
            .of(global)
            .iter()
            .find_map(|it| Some((Arc::clone(&it.source), it.written?)));
    }
    let owner = file.owner(function, name);
    let is_binding = |it: &&Visit| {
        matches!(it.role, Role::Target(_) | Role::Parameter)
            && it.function == owner
            && ast.text(it.node) == name
    };
    visits.iter().find(is_binding).map(|it| (Arc::clone(source), ast.span(it.node)))
}

/// The word at a place, with the line that defines it and the comment over that, or else its help.
pub(crate) fn describe(
    session: &mut Session,
    source: &Arc<Source>,
    offset: u32,
) -> Option<(Span, String)> {
    let near = lex(&source.text, 0).take_while(|it| it.span.start <= offset);
    let token = near.last().filter(|it| offset < it.span.end)?;
    let word = source.slice(token.span);
    if let Some((file, name)) =
        definition(session, source, offset).filter(|_| token.kind == Kind::Name)
    {
        let line = |number| file.slice(file.line_span(number)).trim();
        let last = file.line_number(name.start);
        let first =
            (1..last).rev().take_while(|&it| line(it).starts_with('#')).last().unwrap_or(last);
        let lines: Vec<_> = (first..=last).map(|it| abbreviate(line(it), 200)).collect();
        return Some((token.span, lines.join("\n")));
    }
    let is_unit = || session.unit(word).is_some();
    let is_known = reference::topics().any(|it| it == word) || is_unit();
    Some((token.span, reference::help(word).ok().filter(|_| is_known)?))
}

/// The names in a text that may be half typed, but for the one at a place.
pub(crate) fn names(source: &Source, offset: u32) -> impl Iterator<Item = &str> {
    let names = lex(&source.text, 0).filter(move |it| {
        it.kind == Kind::Name && !(it.span.start..=it.span.end).contains(&offset)
    });
    names.map(|it| source.slice(it.span))
}
