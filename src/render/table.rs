//! Tables, as aligned text or as Markdown.

use comfy_table::{ColumnConstraint, ContentArrangement};
use unicode_width::UnicodeWidthStr;

use crate::diagnostic::printable;

const NARROWEST_LAST_COLUMN: usize = 28;

/// Pads to a width in terminal columns.
pub(crate) fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// To fit a `width`, the cells wrap: those of the last column first.
pub(crate) fn text_table(header: &[&str], rows: &[Vec<String>], width: Option<usize>) -> String {
    let mut table = comfy_table::Table::new();
    table
        .load_style(comfy_table::presets::UTF8_FULL_CONDENSED)
        .set_header(header)
        .add_rows(rows.iter().map(|row| row.iter().map(|cell| printable(cell))));
    if let Some(width) = width {
        let widths = table.column_max_content_widths();
        let others = widths.iter().rev().skip(1).map(|&it| usize::from(it) + 3).sum::<usize>();
        table
            .set_content_arrangement(ContentArrangement::Dynamic)
            .set_width(width.try_into().unwrap_or(u16::MAX));
        if others + NARROWEST_LAST_COLUMN <= width {
            table.set_constraints(vec![ColumnConstraint::ContentWidth; widths.len() - 1]);
        }
    }
    table.to_string().replace('┆', "│") + "\n"
}

/// Text that Markdown shows as it is.
pub(crate) fn escape_markdown(text: &str) -> String {
    printable(text)
        .chars()
        .flat_map(|character| {
            r"\`*_[]<>|&~$#".contains(character).then_some('\\').into_iter().chain([character])
        })
        .collect()
}

pub(crate) fn markdown_row(cells: &[impl AsRef<str>]) -> String {
    cells.iter().map(|cell| format!("| {} ", escape_markdown(cell.as_ref()))).collect::<String>()
        + "|\n"
}

pub(crate) fn markdown_table(header: &[&str], rows: &[Vec<String>]) -> String {
    markdown_row(header)
        + &"|---".repeat(header.len())
        + "|\n"
        + &rows.iter().map(|row| markdown_row(row)).collect::<String>()
}
