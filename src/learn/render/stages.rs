//! A program's tokens and its syntax tree.

use serde_json::json;

use super::table::{escape_markdown, padded};
use super::{Format, Table, tree};
use crate::base::{Columns, Limit, Source, Span, abbreviate};
use crate::learn::{Branch, Outline};

/// `1:5-1:7`, from the first character to the last.
fn place(columns: &Columns<'_>, span: Span) -> String {
    let ((line, column), (last_line, after)) =
        (columns.position(span.start), columns.position(span.end));
    match after {
        1 => format!("{line}:{column}"),
        _ => format!("{line}:{column}-{last_line}:{}", after - 1),
    }
}

/// The fields of a span, each with a comma after it. `start` and `end` are bytes.
fn span_fields(columns: &Columns<'_>, span: Span) -> String {
    let (line, column) = columns.position(span.start);
    format!("\"line\":{line},\"column\":{column},\"start\":{},\"end\":{},", span.start, span.end)
}

pub(crate) fn tokens(
    tokens: impl Iterator<Item = (&'static str, Span)>,
    source: &Source,
    format: Format,
) -> Result<String, Limit> {
    let columns = Columns::new(source);
    if format == Format::Json {
        let object = |(kind, span)| {
            format!(
                "{{\"kind\":\"{kind}\",{}\"text\":{}}}",
                span_fields(&columns, span),
                json!(source.slice(span))
            )
        };
        return Ok(format!(
            "{{\"tokens\":[{}]}}\n",
            tokens.map(object).collect::<Vec<_>>().join(",")
        ));
    }
    let row = |(kind, span): (&str, Span)| {
        vec![place(&columns, span), kind.to_owned(), abbreviate(source.slice(span).trim_end(), 60)]
    };
    Table::new(&["span", "kind", "text"], tokens.map(row).collect()).draw("tokens", format, None)
}

pub(crate) fn tree(outline: &Outline, source: &Source, format: Format) -> Result<String, Limit> {
    let columns = Columns::new(source);
    let at = |branch: &Branch| branch.span.map(|span| place(&columns, span)).unwrap_or_default();
    Ok(match format {
        Format::Text => {
            tree::indented(outline, |row, branch| format!("{} {}\n", padded(&row, 39), at(branch)))
        }
        Format::Markdown => {
            let item = |branch: &Branch| {
                let indent = "  ".repeat(branch.depth.min(super::calls::DEEPEST_INDENT));
                format!(
                    "{indent}- {} ({})\n",
                    escape_markdown(&branch.label).replacen('-', "\\-", 1).replacen('+', "\\+", 1),
                    at(branch)
                )
            };
            outline.branches.iter().map(item).collect()
        }
        Format::Json => {
            let fields = |branch: &Branch| {
                branch.span.map(|span| span_fields(&columns, span)).unwrap_or_default()
            };
            format!("{{\"statements\":[{}]}}\n", tree::json(outline, fields))
        }
        Format::Svg | Format::Latex => tree::picture(outline, &[], "syntax tree", format)?,
    })
}
