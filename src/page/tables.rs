//! A step table, and how much of the expression's tree each of its rows has finished.

use serde_json::{Value as Json, json};

use super::places::Places;
use super::request::Request;
use crate::base::Source;
use crate::learn::notation::{Explanation, Method};
use crate::learn::render::explanation::{foot, traversals};
use crate::learn::render::tree::Placement;
use crate::learn::{Language, Outline, notation};
use crate::number::Context;

pub(super) fn explain(request: &Request) -> Json {
    let source = Source::new("<expression>", notation::without_sentinels(request.text("text")));
    let (language, context) = (request.language(), &Context::default());
    let explain = |method, from| {
        let request = notation::Request { method, from, language, ..Default::default() };
        notation::explain(&source.text, request, context)
    };
    let method = Method::NAMES.iter().find(|it| it.1 == request.text("method")).map(|it| it.0);
    // A tree has no steps of its own, so it grows by those of the notation's usual method.
    let wants_tree = method == Some(Method::Tree);
    let explanation = explain(method.filter(|_| !wants_tree), None);
    let failure = explanation.result.as_ref().err();
    let problems: Vec<_> = failure
        .into_iter()
        .chain(&explanation.warnings)
        .map(|it| it.clone().within(&source))
        .collect();
    let mut reply = table(&explanation, language);
    reply["problems"] = Places::new(request.text("text")).problems(&problems);
    reply["method"] = json!(explanation.method.name());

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
        reply["tree"] = tree(&outline, is_backwards);
        reply["tree"]["finished"] = json!(finished);
        if wants_tree {
            reply["foot"] = json!(traversals(&orders, language));
        }
        reply["backwards"] = json!(is_backwards);
    }
    reply
}

pub(super) fn table(explanation: &Explanation, language: Language) -> Json {
    let row = |(index, row): (usize, &notation::Row)| json!({"cells": explanation.cells(index, language), "stacks": row.stacks, "token": row.token});
    let columns: Vec<_> =
        explanation.columns.iter().map(|it| it.title(Language::English)).collect();
    json!({
        "header": explanation.header(language),
        "columns": columns,
        "rows": explanation.rows.iter().enumerate().map(row).collect::<Json>(),
        "foot": if explanation.rows.is_empty() { Vec::new() } else { foot(explanation, language) },
    })
}

fn tree(outline: &Outline, is_backwards: bool) -> Json {
    let (branches, placement) = (&outline.branches, Placement::of(outline));
    let mut sizes = vec![1; branches.len()];
    for (index, branch) in branches.iter().enumerate().rev() {
        sizes[index] += branch.children.iter().map(|&child| sizes[child]).sum::<usize>();
    }
    let branch = |(index, branch): (usize, &crate::learn::Branch)| {
        // The branches are in pre-order. Post-order has those under one first, and not those above.
        let post_order = index + sizes[index] - 1 - branch.depth;
        json!({
            "label": branch.label,
            "depth": branch.depth,
            "children": branch.children,
            "centre": placement.centres[index],
            "turn": if is_backwards { branches.len() - 1 - index } else { post_order },
        })
    };
    json!({"width": placement.width, "branches": branches.iter().enumerate().map(branch).collect::<Json>()})
}
