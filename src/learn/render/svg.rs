//! Tables and trees as SVG. The font is fixed-width, so a text's size is known without measuring.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::Table;
use super::table::wrapped;
use super::tree::Placement;
pub(super) use crate::base::escape_xml as escape;
use crate::learn::Outline;

/// The width of a column of text, and the height of a line.
const CELL: f64 = 9.7;
const LINE: f64 = 22.0;
const MARGIN: f64 = 12.0;
const PROSE_WIDTH: usize = 46;

fn document(width: f64, height: f64, title: &str, body: &str) -> String {
    let (width, height) = ((width + 2.0 * MARGIN).ceil(), (height + 2.0 * MARGIN).ceil());
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"-{MARGIN} -{MARGIN} {width} {height}\" role=\"img\" xml:space=\"preserve\" font-size=\"16\" \
         font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\" fill=\"#1f2933\">\n<title>{}</title>\n\
         <rect x=\"-{MARGIN}\" y=\"-{MARGIN}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{body}</svg>\n",
        escape(title)
    )
}

fn text(out: &mut String, x: f64, y: f64, attributes: &str, words: &str) {
    if !words.is_empty() {
        let _ =
            writeln!(out, "<text x=\"{x:.1}\" y=\"{y:.1}\"{attributes}>{}</text>", escape(words));
    }
}

/// Writes lines under a drawing that is `top` high, and gives the size of the whole.
fn add_foot(out: &mut String, foot: &[String], (width, top): (f64, f64)) -> (f64, f64) {
    for (index, line) in foot.iter().enumerate() {
        text(out, 0.0, top + (index as f64 + 1.1) * LINE, "", line);
    }
    let widest = foot.iter().map(|line| line.width() as f64 * CELL).fold(width, f64::max);
    (widest, top + foot.len() as f64 * LINE + if foot.is_empty() { 0.0 } else { 8.0 })
}

pub(super) fn table(table: &Table, title: &str) -> String {
    let lines_of = |row: &Vec<String>| -> Vec<Vec<String>> {
        let is_prose = |index: usize| table.ends_in_prose && index + 1 == row.len();
        let lines = |(index, cell): (usize, &String)| {
            if is_prose(index) { wrapped(cell, PROSE_WIDTH) } else { vec![cell.clone()] }
        };
        row.iter().enumerate().map(lines).collect()
    };
    let rows: Vec<_> = [&table.header].into_iter().chain(&table.rows).map(lines_of).collect();
    let column_width = |index: usize| {
        let widest = rows.iter().flat_map(|row| &row[index]).map(|line| line.width()).max();
        (widest.unwrap_or(0) + 2) as f64 * CELL
    };
    let widths: Vec<_> = (0..table.header.len()).map(column_width).collect();
    let (width, mut top, mut body) = (widths.iter().sum::<f64>(), 0.0, String::new());
    for (index, row) in rows.iter().enumerate() {
        let height = row.iter().map(Vec::len).max().unwrap_or(1) as f64 * LINE + 8.0;
        let fill = if index == 0 { "#dbe7f5" } else { ["#f3f6fa", "#fff"][index % 2] };
        let _ = writeln!(
            body,
            "<rect y=\"{top}\" width=\"{width:.1}\" height=\"{height}\" fill=\"{fill}\" stroke=\"#b8c4d2\"/>"
        );
        let mut left = 0.0;
        for (lines, column) in row.iter().zip(&widths) {
            for (number, line) in lines.iter().enumerate() {
                let weight = if index == 0 { " font-weight=\"bold\"" } else { "" };
                text(&mut body, left + CELL, top + 20.0 + number as f64 * LINE, weight, line);
            }
            let _ = writeln!(body, "<path d=\"M{left:.1} {top}v{height}\" stroke=\"#b8c4d2\"/>");
            left += column;
        }
        top += height;
    }
    let (width, height) = add_foot(&mut body, &table.foot, (width, top));
    document(width, height, title, &body)
}

pub(super) fn tree(outline: &Outline, foot: &[String], title: &str) -> String {
    const LEVEL: f64 = 64.0;
    const HALF: f64 = 16.0;
    let placement = Placement::of(outline);
    let centre = |index: usize| {
        (placement.centres[index] * CELL, outline.branches[index].depth as f64 * LEVEL + HALF)
    };
    let (mut lines, mut boxes) = (String::new(), String::new());
    for (index, branch) in outline.branches.iter().enumerate() {
        let (x, y) = centre(index);
        for (to_x, to_y) in branch.children.iter().map(|&child| centre(child)) {
            let _ = write!(lines, "M{x:.1} {y}L{to_x:.1} {}", to_y - HALF);
        }
        let half_width = HALF.max((branch.label.width() as f64 / 2.0 + 0.9) * CELL);
        let fill = if branch.children.is_empty() { "#fff" } else { "#dbe7f5" };
        let _ = writeln!(
            boxes,
            "<rect x=\"{:.1}\" y=\"{}\" width=\"{:.1}\" height=\"{}\" rx=\"{HALF}\" fill=\"{fill}\" stroke=\"#48627f\" stroke-width=\"1.5\"/>",
            x - half_width,
            y - HALF,
            2.0 * half_width,
            2.0 * HALF
        );
        text(&mut boxes, x, y + 5.5, " text-anchor=\"middle\"", &branch.label);
    }
    let mut body = format!(
        "<path d=\"{lines}\" stroke=\"#48627f\" stroke-width=\"1.5\" fill=\"none\"/>\n{boxes}"
    );
    let drawing =
        (placement.width * CELL, outline.height().saturating_sub(1) as f64 * LEVEL + 2.0 * HALF);
    let (width, height) = add_foot(&mut body, foot, drawing);
    document(width, height, title, &body)
}
