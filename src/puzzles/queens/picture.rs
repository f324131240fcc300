//! A board, drawn in a terminal or as SVG.

use std::fmt::Write;

use crate::puzzles::{paint, svg_document};

/// A board of `size` rows, with queens on as many of the first rows as `columns` gives.
pub(crate) fn board(columns: &[usize], size: usize, color: bool) -> String {
    let edge = "───".repeat(size);
    let mut out = format!("┌{edge}┐\n");
    for row in 0..size {
        out.push('│');
        for column in 0..size {
            let is_dark = (row + column) % 2 == 1;
            let square = match (columns.get(row) == Some(&column), is_dark && !color) {
                (true, true) => "░Q░",
                (true, false) => " Q ",
                (false, true) => "░░░",
                (false, false) => "   ",
            };
            paint(
                &mut out,
                square,
                if is_dark { "1;38;5;16;48;5;137" } else { "1;38;5;16;48;5;223" },
                color,
            );
        }
        out.push_str("│\n");
    }
    out + &format!("└{edge}┘")
}

/// The solution that a text is the [`board`] of.
pub(crate) fn read_board(text: &str) -> Option<Vec<usize>> {
    let rows = text.strip_prefix('┌')?.lines().filter_map(|row| row.strip_prefix('│'));
    let column = |row: &str| Some(row.chars().position(|it| it == 'Q')? / 3);
    let columns: Vec<_> = rows.map(column).collect::<Option<_>>()?;
    // A board takes more bytes than it has squares, so this draws nothing larger than the text.
    let may_be_whole = (1..=text.len().isqrt()).contains(&columns.len());
    (may_be_whole && board(&columns, columns.len(), false) == text).then_some(columns)
}

pub(crate) fn board_svg(columns: &[usize]) -> String {
    let size = columns.len();
    // The crown is a shape, since a viewer may have no font with chess pieces.
    let mut drawing = format!(
        "<defs><pattern id=\"squares\" width=\"2\" height=\"2\" \
         patternUnits=\"userSpaceOnUse\"><path fill=\"#f0d9b5\" d=\"M0 0h2v2H0z\"/><path \
         fill=\"#b58863\" d=\"M1 0h1v1H1zM0 1h1v1H0z\"/></pattern>\n<g id=\"queen\" \
         transform=\"scale(.01)\" fill=\"#1f2430\"><path d=\"M27 70L16 32L37 54L38 24L50 51L62 \
         24L63 54L84 32L73 70zM26 74h48v9H26z\"/><circle cx=\"16\" cy=\"30\" r=\"5\"/><circle \
         cx=\"38\" cy=\"21\" r=\"5\"/><circle cx=\"62\" cy=\"21\" r=\"5\"/><circle cx=\"84\" \
         cy=\"30\" r=\"5\"/></g></defs>\n<rect width=\"{size}\" height=\"{size}\" \
         fill=\"url(#squares)\"/>\n"
    );
    for (row, column) in columns.iter().enumerate() {
        let _ = writeln!(drawing, "<use href=\"#queen\" x=\"{column}\" y=\"{row}\"/>");
    }
    svg_document(size, size, &format!("{size} queens"), &drawing)
}
