//! Bytecode listings.

use std::fmt::Write;

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::Format;
use super::table::{escape_markdown, markdown_table, padded, text_table};
use crate::debug::listing::{Listing, Row};
use crate::debug::optimized::{FastRow, Optimized};
use crate::diagnostic::{abbreviate, printable};

pub(crate) fn listings(all: impl Iterator<Item = Listing>, format: Format) -> String {
    assemble(all.map(|listing| plain(&listing, format)), format)
}

pub(crate) fn optimized(all: impl Iterator<Item = Optimized>, format: Format) -> String {
    let one = |optimized| match (optimized, format) {
        (Optimized::Fast { name, heading, rows }, _) => fast(&name, &heading, &rows, format),
        (Optimized::Plain { listing, .. }, Format::Json) => plain(&listing, format),
        (Optimized::Plain { listing, reason }, _) => {
            format!("{}\nThis is left as it is, since {reason}.\n", plain(&listing, format))
        }
    };
    assemble(all.map(one), format)
}

/// Puts the listings of a script's functions together.
fn assemble(functions: impl Iterator<Item = String>, format: Format) -> String {
    let functions: Vec<_> = functions.collect();
    match format {
        Format::Json => ["{\"functions\":[", &functions.join(","), "]}\n"].concat(),
        _ => functions.join("\n"),
    }
}

/// A row at a time, since a tree of JSON values takes ten times the memory of its text.
fn json_function(name: &str, rows: impl Iterator<Item = serde_json::Value>) -> String {
    let mut out = format!("{{\"name\":{},\"code\":[", json!(name));
    for (index, row) in rows.enumerate() {
        let _ = write!(out, "{}{row}", if index == 0 { "" } else { "," });
    }
    out + "]}"
}

fn plain(listing: &Listing, format: Format) -> String {
    let cells = |row: &Row| {
        vec![
            row.line.to_string(),
            row.label.clone().unwrap_or_default(),
            row.offset.to_string(),
            row.op.to_owned(),
            row.operand.clone().unwrap_or_default(),
            row.depth.map(|depth| depth.to_string()).unwrap_or_default(),
        ]
    };
    let object = |Row { op, operand, depth, line, label, .. }: &Row| json!({"op": op, "operand": operand, "depth": depth, "line": line, "label": label});
    match format {
        Format::Text => text(listing),
        Format::Json => json_function(&listing.name, listing.rows.iter().map(object)),
        Format::Markdown => {
            let header = ["line", "label", "offset", "op", "operand", "depth"];
            let table =
                markdown_table(&header, &listing.rows.iter().map(cells).collect::<Vec<_>>());
            format!("### {}\n\n{table}", escape_markdown(&listing.heading))
        }
    }
}

fn text(listing: &Listing) -> String {
    let Listing { heading, source, rows, lines, end_label, .. } = listing;
    let mut out = format!("{heading}\n");
    let operand = |row: &Row| printable(&abbreviate(row.operand.as_deref().unwrap_or(""), 40));
    let op_width = rows.iter().map(|row| row.op.len()).fold(6, usize::max);
    let operand_width = rows.iter().map(|row| operand(row).width()).fold(6, usize::max);
    for (run, rpn) in rows.chunk_by(|a, b| a.line == b.line).zip(lines) {
        let line = source.slice(source.line_span(run[0].line)).trim();
        let _ = writeln!(out, "{:>3} │ {}", run[0].line, printable(&abbreviate(line, 200)));
        if let Some(rpn) = rpn {
            let _ = writeln!(out, "    │ RPN: {}", printable(rpn));
        }
        for row in run {
            let label = row.label.as_ref().map(|label| format!("{label}:")).unwrap_or_default();
            let depth = row.depth.map_or("never runs".to_owned(), |depth| format!("depth {depth}"));
            let operand = padded(&operand(row), operand_width);
            let _ = writeln!(
                out,
                "{label:<4}{:>3}  {:<op_width$} {operand} {depth}",
                row.offset, row.op
            );
        }
    }
    out + &end_label.as_ref().map(|label| format!("{label}: the end\n")).unwrap_or_default()
}

fn fast(name: &str, heading: &str, rows: &[FastRow], format: Format) -> String {
    let header = ["", "instruction", "does", "stands for"];
    let cells = |(index, row): (usize, &FastRow)| {
        vec![index.to_string(), row.op.clone(), row.formula.clone(), row.plain.clone()]
    };
    let cells = || rows.iter().enumerate().map(cells).collect::<Vec<_>>();
    let object = |FastRow { op, formula, depth, line, plain }: &FastRow| json!({"op": op, "operand": formula, "depth": depth, "line": line, "plain": plain});
    match format {
        Format::Text => format!("{heading}\n{}", text_table(&header, &cells(), None)),
        Format::Markdown => {
            format!("### {}\n\n{}", escape_markdown(heading), markdown_table(&header, &cells()))
        }
        Format::Json => json_function(name, rows.iter().map(object)),
    }
}
