//! Trees as text and as JSON, and where each branch goes in a picture.

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::calls::DEEPEST_INDENT;
use super::{Format, latex, svg};
use crate::base::{Limit, limits, printable};
use crate::learn::{Branch, Outline};

/// A picture of a tree, in SVG or else in LaTeX.
pub(super) fn picture(
    outline: &Outline,
    foot: &[String],
    title: &str,
    format: Format,
) -> Result<String, Limit> {
    Limit::Drawing.check(outline.branches.len(), limits::DRAWING)?;
    Ok(if format == Format::Svg {
        svg::tree(outline, foot, title)
    } else {
        latex::tree(outline, foot)
    })
}

/// The middle of each branch and the width of the whole, in columns of text.
pub(crate) struct Placement {
    pub centres: Vec<f64>,
    pub width: f64,
}

impl Placement {
    pub fn of(outline: &Outline) -> Self {
        let branches = &outline.branches;
        let own = |index: usize| branches[index].label.width().max(2) as f64 + 3.0;
        let (mut widths, mut below) = (vec![0.0; branches.len()], vec![0.0; branches.len()]);
        for index in (0..branches.len()).rev() {
            below[index] = branches[index].children.iter().map(|&child| widths[child]).sum();
            widths[index] = own(index).max(below[index]);
        }
        let (mut lefts, mut width) = (vec![0.0; branches.len()], 0.0);
        for (index, branch) in branches.iter().enumerate() {
            if branch.depth == 0 {
                (lefts[index], width) = (width, width + widths[index]);
            }
            let mut left = lefts[index] + (widths[index] - below[index]) / 2.0;
            for &child in &branch.children {
                (lefts[child], left) = (left, left + widths[child]);
            }
        }
        let mut centres = vec![0.0; branches.len()];
        for (index, Branch { children, .. }) in branches.iter().enumerate().rev() {
            let over_children = children
                .first()
                .zip(children.last())
                .map(|(&a, &b)| f64::midpoint(centres[a], centres[b]));
            let least = lefts[index] + own(index) / 2.0;
            centres[index] =
                over_children.unwrap_or(least).clamp(least, least + widths[index] - own(index));
        }
        Self { centres, width }
    }
}

/// A row for each branch, under its parent. `describe` gives the rest of the row.
pub(super) fn indented(outline: &Outline, describe: impl Fn(String, &Branch) -> String) -> String {
    let mut is_last = vec![true; outline.branches.len()];
    let siblings = outline.branches.iter().filter_map(|branch| branch.children.split_last());
    siblings.flat_map(|(_, earlier)| earlier).for_each(|&child| is_last[child] = false);
    let (mut out, mut rails) = (String::new(), Vec::<&str>::new());
    for (branch, is_last) in outline.branches.iter().zip(is_last) {
        rails.truncate(branch.depth.saturating_sub(1));
        let mut indent = rails[..rails.len().min(DEEPEST_INDENT)].concat();
        if rails.len() > DEEPEST_INDENT {
            indent += &format!("… depth {} ", branch.depth);
        }
        if branch.depth > 0 {
            indent += if is_last { "└─ " } else { "├─ " };
            rails.push(if is_last { "   " } else { "│  " });
        }
        out += &describe(indent + &printable(&branch.label), branch);
    }
    out
}

/// The roots, with commas between: `{"token", "children"}`, and any fields that `more` writes. It is
/// written in a loop, since a long sum is a very deep tree.
pub(super) fn json(outline: &Outline, more: impl Fn(&Branch) -> String) -> String {
    let (mut out, mut open) = (String::new(), 0);
    for branch in &outline.branches {
        out += &"]}".repeat(open - branch.depth);
        out += if open > branch.depth { "," } else { "" };
        out += &format!("{{\"token\":{},{}\"children\":[", json!(branch.label), more(branch));
        open = branch.depth + 1;
    }
    out + &"]}".repeat(open)
}

/// Draws an expression with its root at the top. Each node has columns of its own, in infix order.
pub(super) fn top_down(outline: &Outline) -> String {
    let nodes = &outline.branches;
    let label = |index: usize| nodes[index].label.as_str();
    let mut widths = vec![0; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        let own = label(index).width() + 1;
        widths[index] = match node.children[..] {
            [only] => widths[only].max(own),
            _ => own + node.children.iter().map(|&child| widths[child]).sum::<usize>(),
        };
    }
    // Where a node's label starts, if its subtree starts at `left`.
    let start = |(mut index, left): (usize, usize)| loop {
        match nodes[index].children[..] {
            [first, _] => break left + widths[first],
            [only] => index = only,
            _ => break left,
        }
    };
    let mut lines = Vec::new();
    let mut level = vec![(0, 0)];
    let put = |line: &mut String, column: usize, text: &str| {
        line.extend([&" ".repeat(column.saturating_sub(line.width())), text])
    };
    while !level.is_empty() {
        let mut labels = String::new();
        let mut branches = String::new();
        let mut next = Vec::new();
        for (index, left) in level {
            let column = start((index, left));
            put(&mut labels, column, label(index));
            match nodes[index].children[..] {
                [only] => {
                    put(&mut branches, column, "│");
                    next.push((only, left));
                }
                [first, second] => {
                    let pair = [(first, left), (second, column + label(index).width() + 1)];
                    let [from, to] = pair.map(start);
                    put(
                        &mut branches,
                        from,
                        &format!(
                            "┌{}┴{}┐",
                            "─".repeat(column - from - 1),
                            "─".repeat(to - column - 1)
                        ),
                    );
                    next.extend(pair);
                }
                _ => {}
            }
        }
        lines.extend([labels, branches]);
        level = next;
    }
    lines.join("\n").trim_end().to_owned()
}
