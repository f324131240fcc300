//! The two backtracking puzzles, as plain algorithms that know nothing of the language.

pub(crate) mod maze;
pub(crate) mod queens;

/// Wraps text in a terminal colour, given as its SGR code.
fn paint(out: &mut String, text: &str, code: &str, color: bool) {
    if color && !code.is_empty() {
        out.extend(["\x1b[", code, "m", text, "\x1b[0m"])
    } else {
        out.push_str(text)
    }
}

/// An SVG file whose drawing is `columns` by `rows` units, shown about 600 pixels across.
fn svg_document(columns: usize, rows: usize, title: &str, drawing: &str) -> String {
    let unit = (600 / columns.max(rows).max(1)).clamp(2, 60);
    let (width, height) = (columns * unit, rows * unit);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {columns} {rows}\" \
         width=\"{width}\" height=\"{height}\" \
         role=\"img\">\n<title>{title}</title>\n{drawing}</svg>\n"
    )
}
