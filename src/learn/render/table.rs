//! Tables, and their text and Markdown.

use comfy_table::{ColumnConstraint, ContentArrangement};
use unicode_width::UnicodeWidthStr;

use super::{Format, latex, svg};
use crate::base::{Limit, limits, printable};

const NARROWEST_LAST_COLUMN: usize = 28;

pub(crate) struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Lines that go under it.
    pub foot: Vec<String>,
    /// Whether the last column is sentences, where the others are code.
    pub ends_in_prose: bool,
}

impl Table {
    pub fn new(header: &[impl ToString], rows: Vec<Vec<String>>) -> Self {
        Self {
            header: header.iter().map(ToString::to_string).collect(),
            rows,
            foot: Vec::new(),
            ends_in_prose: false,
        }
    }

    /// In any format but JSON, whose fields differ from table to table.
    pub fn draw(&self, title: &str, format: Format, width: Option<usize>) -> Result<String, Limit> {
        match format {
            Format::Text | Format::Json => Ok(self.text(width)),
            Format::Markdown => Ok(self.markdown()),
            _ if self.rows.len() > limits::DRAWING => Err(Limit::Drawing),
            Format::Svg => Ok(svg::table(self, title)),
            Format::Latex => Ok(latex::table(self)),
        }
    }

    pub fn text(&self, width: Option<usize>) -> String {
        text_table(&self.header, &self.rows, width)
            + &self.foot.iter().map(|line| printable(line) + "\n").collect::<String>()
    }

    pub fn markdown(&self) -> String {
        let paragraph = |line: &String| {
            let (first, rest) = line.split_at(line.chars().next().map_or(0, char::len_utf8));
            format!("\n{}{}\n", first.to_uppercase(), escape_markdown(rest))
        };
        markdown_table(&self.header, &self.rows)
            + &self.foot.iter().map(paragraph).collect::<String>()
    }
}

/// Breaks a text into lines, at spaces or between Chinese characters.
pub(crate) fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines = vec![String::new()];
    let is_wide = |it: char| unicode_width::UnicodeWidthChar::width(it) == Some(2);
    for piece in text.split_inclusive(|it| it == ' ' || is_wide(it)) {
        let is_full =
            |line: &String| !line.is_empty() && line.width() + piece.trim_end().width() + 2 > width;
        if lines.last().is_some_and(is_full)
            && !piece.starts_with(['，', '。', '：', '；', '？', '）'])
        {
            lines.push(String::new());
        }
        lines.last_mut().into_iter().for_each(|line| line.push_str(piece));
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}

/// Pads to a width in terminal columns.
pub(crate) fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// To fit a `width`, the cells wrap: those of the last column first.
fn text_table(header: &[String], rows: &[Vec<String>], width: Option<usize>) -> String {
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

pub(crate) fn markdown_table(header: &[impl AsRef<str>], rows: &[Vec<String>]) -> String {
    markdown_row(header)
        + &"|---".repeat(header.len())
        + "|\n"
        + &rows.iter().map(|row| markdown_row(row)).collect::<String>()
}
