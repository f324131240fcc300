//! Bytecode listings.

use std::fmt::Write;

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::table::{escape_markdown, padded};
use super::{Format, Table};
use crate::base::{Limit, abbreviate, printable};
use crate::learn::debug::listing::{Listing, Row};
use crate::learn::debug::optimized::{FastRow, Optimized};

pub(crate) fn listings(
    all: impl Iterator<Item = Listing>,
    format: Format,
) -> Result<String, Limit> {
    optimized(all.map(|listing| Optimized::Plain { listing, reason: "" }), format)
}

pub(crate) fn optimized(
    all: impl Iterator<Item = Optimized>,
    format: Format,
) -> Result<String, Limit> {
    if matches!(format, Format::Svg | Format::Latex) {
        return in_one_table(all).draw("bytecode", format, None);
    }
    let one = |optimized| match optimized {
        Optimized::Fast { name, heading, rows } => fast(&name, &heading, &rows, format),
        Optimized::Plain { listing, reason } if reason.is_empty() || format == Format::Json => {
            plain(&listing, format)
        }
        Optimized::Plain { listing, reason } => {
            format!("{}\nThis is left as it is, since {reason}.\n", plain(&listing, format))
        }
    };
    let functions: Vec<_> = all.map(one).collect();
    Ok(match format {
        Format::Json => ["{\"functions\":[", &functions.join(","), "]}\n"].concat(),
        _ => functions.join("\n"),
    })
}

/// A picture is one table, with each function's name beside its first row.
fn in_one_table(all: impl Iterator<Item = Optimized>) -> Table {
    let mut rows = Vec::new();
    for function in all {
        let (mut heading, cells): (_, Vec<_>) = match function {
            Optimized::Fast { heading, rows, .. } => (
                heading,
                rows.into_iter().map(|row| (None, row.op, row.formula, row.depth)).collect(),
            ),
            Optimized::Plain { listing: Listing { heading, rows, .. }, .. } => (
                heading,
                rows.into_iter()
                    .map(|row| (row.label.clone(), row.op.to_owned(), operand(&row), row.depth))
                    .collect(),
            ),
        };
        for (offset, (label, op, operand, depth)) in cells.into_iter().enumerate() {
            let place = label.map_or(offset.to_string(), |label| format!("{offset} {label}:"));
            rows.push(vec![
                std::mem::take(&mut heading),
                place,
                op,
                operand,
                depth.map(|it| it.to_string()).unwrap_or_default(),
            ]);
        }
    }
    Table::new(&["function", "offset", "op", "operand", "depth"], rows)
}

fn operand(row: &Row) -> String {
    let slot = row.slot.as_ref().map(|slot| format!(" ({slot})")).unwrap_or_default();
    printable(&abbreviate(row.operand.as_deref().unwrap_or(""), 40)) + &slot
}

/// The constants and the captures, a line each.
fn tables(listing: &Listing) -> Vec<String> {
    let named =
        listing.tables.iter().flat_map(|tables| ["constant", "captured"].into_iter().zip(tables));
    named
        .flat_map(|(name, all)| {
            all.iter()
                .enumerate()
                .map(move |(index, it)| format!("{name} {index}: {}", printable(it)))
        })
        .collect()
}

/// A row at a time, since a tree of JSON values takes ten times the memory of its text.
fn json_function(name: &str, more: &str, rows: impl Iterator<Item = serde_json::Value>) -> String {
    let mut out = format!("{{\"name\":{},{more}\"code\":[", json!(name));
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
            if row.slot.is_some() { operand(row) } else { row.operand.clone().unwrap_or_default() },
            row.depth.map(|depth| depth.to_string()).unwrap_or_default(),
        ]
    };
    let object = |Row { op, operand, depth, line, label, slot, .. }: &Row| {
        let mut object =
            json!({"op": op, "operand": operand, "depth": depth, "line": line, "label": label});
        if listing.tables.is_some() {
            object["slot"] = json!(slot);
        }
        object
    };
    match format {
        Format::Json => {
            let fields = |[constants, captures]: &[Vec<String>; 2]| {
                format!("\"constants\":{},\"captures\":{},", json!(constants), json!(captures))
            };
            json_function(
                &listing.name,
                &listing.tables.as_ref().map(fields).unwrap_or_default(),
                listing.rows.iter().map(object),
            )
        }
        Format::Markdown => {
            let table = Table::new(
                &["line", "label", "offset", "op", "operand", "depth"],
                listing.rows.iter().map(cells).collect(),
            );
            format!(
                "### {}\n\n{}",
                escape_markdown(&listing.heading),
                Table { foot: tables(listing), ..table }.markdown()
            )
        }
        _ => text(listing),
    }
}

fn text(listing: &Listing) -> String {
    let Listing { heading, source, rows, lines, end_label, .. } = listing;
    let mut out = format!("{heading}\n");
    out.extend(tables(listing).iter().map(|line| format!("    │ {line}\n")));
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
        Format::Json => json_function(name, "", rows.iter().map(object)),
        Format::Markdown => format!(
            "### {}\n\n{}",
            escape_markdown(heading),
            Table::new(&header, cells()).markdown()
        ),
        _ => format!("{heading}\n{}", Table::new(&header, cells()).text(None)),
    }
}
