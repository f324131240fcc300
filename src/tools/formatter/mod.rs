//! `stackcalc fmt`: spaces, indentation and blank lines. It changes nothing but the white space
//! between tokens, and checks that the result has the same tree.

mod indentation;
mod spacing;

use std::collections::BTreeSet;
use std::sync::Arc;

use unicode_width::UnicodeWidthStr;

use crate::base::{Diagnostic, Source, Span};
use crate::session::Session;
use crate::syntax::{Ast, NodeId};
use indentation::Line;
use spacing::Spacing;

pub(crate) fn format(
    session: &mut Session,
    source: &Arc<Source>,
) -> Result<String, Vec<Diagnostic>> {
    let ast = session.parse(source)?;
    let (spacing, mut lines) = (Spacing::new(&ast), indentation::lines(&source.text));
    indentation::indent(&mut lines, &spacing);
    // Where a space would change the meaning, as it may beside a unit, a line keeps its own.
    let mut kept = BTreeSet::new();
    loop {
        let draft = source.part(1, write(&lines, &spacing, &kept, false));
        let changed = match session.parse(&draft) {
            Ok(other) => differences(&ast, &other),
            Err(errors) => errors.iter().map(|error| error.span).collect(),
        };
        if changed.is_empty() {
            return Ok(write(&lines, &spacing, &kept, true));
        }
        let known = kept.len();
        kept.extend(
            changed.iter().flat_map(|it| draft.line_number(it.start)..=draft.line_number(it.end)),
        );
        if kept.len() == known {
            let line = source.line_span(draft.line_number(changed[0].start));
            return Err(vec![
                Diagnostic::new(line, "formatting would change what this line means")
                    .within(source),
            ]);
        }
    }
}

/// A draft has every blank line, so that its lines have the same numbers as the source's.
fn write(lines: &[Line], spacing: &Spacing<'_>, kept: &BTreeSet<usize>, is_final: bool) -> String {
    let source = &spacing.ast.source;
    let code = |line: &Line| {
        let mut code = "    ".repeat(if line.is_blank() { 0 } else { line.level });
        for (index, &token) in line.tokens.iter().enumerate() {
            if let Some(&before) = line.tokens[..index].last() {
                let is_kept =
                    !kept.is_empty() && kept.contains(&source.line_number(token.span.start));
                code.push_str(spacing.between(before, token, is_kept));
            }
            code.push_str(source.slice(token.span));
        }
        code
    };
    let width = |code: &str| code.rsplit('\n').next().unwrap_or_default().width();
    let mut text = String::new();
    let lines = if is_final { without_spare_blanks(lines) } else { lines.iter().collect() };
    for run in lines.chunk_by(|a, b| a.has_trailing_comment() && b.has_trailing_comment()) {
        // The comments of neighbouring lines stand in one column.
        let codes: Vec<_> = run.iter().map(|line| code(line)).collect();
        let column = codes.iter().map(|it| width(it) + 2).max().unwrap_or(0);
        for (line, code) in run.iter().zip(codes) {
            let gap = if line.has_trailing_comment() { column - width(&code) } else { 0 };
            let comment = line.comment.map_or("", |it| source.slice(it).trim_end());
            text.extend([&code, &" ".repeat(gap), comment, "\n"]);
        }
    }
    text
}

/// A gap is one blank line, and there is none at the ends of a file or just inside brackets.
fn without_spare_blanks(lines: &[Line]) -> Vec<&Line> {
    let is_kept = |&(index, line): &(usize, &Line)| {
        let opens = |it: &Line| it.tokens.last().is_some_and(|it| it.kind.opens());
        let closes = |it: &Line| it.tokens.first().is_some_and(|it| it.kind.closes());
        !line.is_blank()
            || (lines.get(index + 1).is_some_and(|next| !next.is_blank() && !closes(next))
                && lines[..index].iter().rfind(|it| !it.is_blank()).is_some_and(|it| !opens(it)))
    };
    lines.iter().enumerate().filter(is_kept).map(|it| it.1).collect()
}

/// The places in the second tree where it is not the same as the first.
fn differences(first: &Ast, second: &Ast) -> Vec<Span> {
    if first.statements.len() != second.statements.len() {
        return vec![second.source.whole()];
    }
    let children = |ast: &Ast, node: NodeId| {
        let mut all = Vec::new();
        ast.each_child(node, |child| all.push(child));
        all
    };
    let mut waiting: Vec<_> =
        first.statements.iter().copied().zip(second.statements.iter().copied()).collect();
    let mut found = Vec::new();
    while let Some((a, b)) = waiting.pop() {
        let (ours, theirs) = (children(first, a), children(second, b));
        let is_alike = first.node(a).is_like(second.node(b)) && ours.len() == theirs.len();
        // Only a leaf's text counts, and an empty pair of brackets is no leaf.
        let is_leaf = ours.is_empty() && first.node(a).is_leaf();
        if !is_alike || (is_leaf && first.text(a) != second.text(b)) {
            found.push(second.extent(b));
        } else {
            waiting.extend(ours.into_iter().zip(theirs));
        }
    }
    found
}
