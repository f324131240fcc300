//! A step table, and how much of the expression's tree each of its rows has finished.

use super::places::Places;
use super::protocol::{Branch, Explain, Row, StepTable, Tree};
use crate::base::Source;
use crate::learn::notation::{Explanation, Method};
use crate::learn::render::explanation::{foot, traversals};
use crate::learn::render::tree::Placement;
use crate::learn::{Language, Outline, notation};
use crate::number::Context;

pub(super) fn explain(Explain { text, method, language }: Explain) -> StepTable {
    let source = Source::new("<expression>", notation::without_sentinels(&text));
    let (language, context) = (language.into(), &Context::default());
    let explain = |method, from| {
        let request = notation::Request { method, from, language, ..Default::default() };
        notation::explain(&source.text, request, context)
    };
    let method = Method::NAMES.iter().find(|it| it.1 == method).map(|it| it.0);
    // A tree has no steps of its own, so it grows by those of the notation's usual method.
    let wants_tree = method == Some(Method::Tree);
    let explanation = explain(method.filter(|_| !wants_tree), None);
    let failure = explanation.result.as_ref().err();
    let (mut reply, places) = (table(&explanation, language), Places::new(&text));
    let problems = failure.into_iter().chain(&explanation.warnings);
    reply.problems = problems.map(|it| places.problem(&it.clone().within(&source))).collect();

    let from = explanation.notation.filter(|_| failure.is_none());
    if let Some((outline, orders)) = from.and_then(|_| explain(Some(Method::Tree), from).tree) {
        let is_backwards = matches!(explanation.method, Method::Prefix | Method::ToPrefix);
        let outputs = |it: &Explanation| it.rows.iter().map(|row| row.stacks[0].len()).collect();
        // A branch is finished when it is written out or worked out, which is after all under it.
        let finished: Vec<usize> = match explanation.method {
            Method::ShuntingYard | Method::ToPrefix => outputs(&explanation),
            Method::TwoStack => outputs(&explain(Some(Method::ShuntingYard), from)),
            _ => (1..=explanation.rows.len()).collect(),
        };
        (reply.tree, reply.backwards) =
            (Some(tree(&outline, finished, is_backwards)), is_backwards);
        if wants_tree {
            reply.foot = traversals(&orders, language).into();
        }
    }
    reply
}

fn table(explanation: &Explanation, language: Language) -> StepTable {
    let rows = explanation.rows.iter().enumerate().map(|(index, row)| Row {
        cells: explanation.cells(index, language),
        stacks: row.stacks.clone(),
        token: row.token.clone(),
    });
    StepTable {
        method: explanation.method.name(),
        header: explanation.header(language),
        columns: explanation.columns.iter().map(|it| it.title(Language::English)).collect(),
        rows: rows.collect(),
        foot: if explanation.rows.is_empty() { Vec::new() } else { foot(explanation, language) },
        problems: Vec::new(),
        tree: None,
        backwards: false,
    }
}

fn tree(outline: &Outline, finished: Vec<usize>, is_backwards: bool) -> Tree {
    let (branches, placement) = (&outline.branches, Placement::of(outline));
    let mut sizes = vec![1; branches.len()];
    for (index, branch) in branches.iter().enumerate().rev() {
        sizes[index] += branch.children.iter().map(|&child| sizes[child]).sum::<usize>();
    }
    let branch = |(index, branch): (usize, &crate::learn::Branch)| {
        // The branches are in pre-order. Post-order has those under one first, and not those above.
        let post_order = index + sizes[index] - 1 - branch.depth;
        Branch {
            label: branch.label.clone(),
            depth: branch.depth,
            children: branch.children.clone(),
            centre: placement.centres[index],
            turn: if is_backwards { branches.len() - 1 - index } else { post_order },
        }
    };
    Tree {
        width: placement.width,
        branches: branches.iter().enumerate().map(branch).collect(),
        finished,
    }
}
