//! Rows of cells, from and to text as spreadsheets save it. This is the only user of the csv crate.

use std::borrow::Cow;

use super::is_space;

/// The separators that are tried when none is named.
pub(crate) const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];

/// Starts a row of empty cells that is meant, and is no gap.
const EMPTY_ROW: &str = "\"\"";

pub(crate) struct Record {
    pub line: usize,
    pub cells: Vec<String>,
    /// Whether a quote opens in it and is never closed. The row is then cut off at the end of its line.
    pub is_unclosed: bool,
}

impl Record {
    /// Whether an empty line stands between this row and the next.
    pub fn is_apart_from(&self, next: &Self) -> bool {
        next.line > self.line + 1 + self.cells.concat().matches('\n').count()
    }
}

pub(crate) fn is_marked_empty(line: &str, separator: u8) -> bool {
    line.trim_end().trim_end_matches(char::from(separator)) == EMPTY_ROW
}

/// What is inside a Markdown fence, from the end of the fence's line on, so that lines keep their numbers.
pub(crate) fn unfenced(text: &str) -> &str {
    let inside = text.strip_prefix("```").and_then(|rest| Some(&rest[rest.find('\n')?..]));
    inside.map_or(text, |inside| inside.trim_end().strip_suffix("```").unwrap_or(inside))
}

/// The separator that a first line of `sep=;` names, and the text from that line's end on.
pub(crate) fn declared_separator(text: &str) -> (Option<u8>, &str) {
    let line = text.split('\n').next().unwrap_or_default();
    match line.trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, ..] if separator.is_ascii() => {
            (Some(*separator), &text[line.len()..])
        }
        _ => (None, text),
    }
}

/// Gives each row that is not empty to `take`, until it returns `false` or fails.
pub(crate) fn read<E>(
    text: &str,
    separator: u8,
    mut take: impl FnMut(usize, &csv::StringRecord, bool) -> Result<bool, E>,
) -> Result<(), E> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    let text = without_spaces_before_quotes(text, separator);
    let (mut record, mut rest, mut line) = (csv::StringRecord::new(), &*text, 1);
    'restart: loop {
        let (mut reader, mut end) = (builder.from_reader(rest.as_bytes()), 0);
        while reader.read_record(&mut record).expect("text in memory can always be read") {
            let start = std::mem::replace(&mut end, reader.position().byte() as usize);
            let raw = rest[start..end].trim_start_matches('\n');
            line += end - start - raw.len();
            let unclosed = raw.contains('"').then(|| unclosed_line(raw, separator)).flatten();
            if let Some(first) = unclosed {
                record = first.split(char::from(separator)).collect();
            }
            let is_empty = !is_marked_empty(raw, separator)
                && record.iter().all(|cell| cell.chars().all(|it| is_space(it) || it == '\u{1a}'));
            if !is_empty && !take(line, &record, unclosed.is_some())? {
                return Ok(());
            }
            if let Some(first) = unclosed {
                rest = &rest[end - raw.len() + first.len()..];
                continue 'restart;
            }
            line += raw.bytes().filter(|&byte| byte == b'\n').count();
        }
        return Ok(());
    }
}

/// People type `1, "x, y"`, but the csv crate sees a quote only at the very start of a cell.
fn without_spaces_before_quotes(text: &str, separator: u8) -> Cow<'_, str> {
    if separator == b' ' || !text.contains(" \"") {
        return text.into();
    }
    let (mut out, mut rest, ends) = (String::new(), text, [char::from(separator), '\n']);
    while !rest.is_empty() {
        let (cell, mut taken) = (rest.trim_start_matches(' '), 0);
        if let Some(length) = quoted_length(cell) {
            let after = cell[length..].trim_start_matches(|it| is_space(it) && !ends.contains(&it));
            let is_whole =
                !cell[..length].contains('\n') && (after.is_empty() || after.starts_with(ends));
            if is_whole || cell.len() == rest.len() {
                (rest, taken) = (cell, length);
            }
        }
        let end = rest[taken..].find(ends).map_or(rest.len(), |at| taken + at + 1);
        out.push_str(&rest[..end]);
        rest = &rest[end..];
    }
    out.into()
}

/// The length of the quotation that starts a text, if it is closed. Inside it, a quote is doubled.
fn quoted_length(text: &str) -> Option<usize> {
    let mut rest = text.strip_prefix('"')?.split_once('"')?.1;
    while let Some(more) = rest.strip_prefix('"') {
        rest = more.split_once('"')?.1;
    }
    Some(text.len() - rest.len())
}

/// The first line of a row in which a quoted cell does not end where a cell should. The csv crate
/// would let such a cell swallow the rows after it.
fn unclosed_line(raw: &str, separator: u8) -> Option<&str> {
    let (mut rest, separator) = (raw, char::from(separator));
    loop {
        if rest.starts_with('"') {
            let is_closed = |&length: &usize| {
                let (cell, after) = rest.split_at(length);
                !cell.contains('\n') || after.is_empty() || after.starts_with([separator, '\n'])
            };
            let Some(length) = quoted_length(rest).filter(is_closed) else {
                return raw.split('\n').next();
            };
            rest = &rest[length..];
        }
        rest = rest.split_once(separator)?.1;
    }
}

/// All the rows that are not empty, up to `most`.
pub(crate) fn records(text: &str, separator: u8, most: usize) -> Vec<Record> {
    let mut all = Vec::new();
    let Ok(()) = read::<std::convert::Infallible>(text, separator, |line, cells, is_unclosed| {
        all.push(Record { line, cells: cells.iter().map(String::from).collect(), is_unclosed });
        Ok(all.len() < most)
    });
    all
}

/// Whether a spreadsheet would run a text as a formula, but for any `'` before it. A number is none.
fn needs_guard(text: &str) -> bool {
    let is_number = text.strip_prefix('-').is_some_and(|rest| {
        rest.starts_with(|it: char| it.is_ascii_digit()) && rest.parse::<f64>().is_ok()
    });
    let text = text.trim_start_matches('\'');
    let is_formula = text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    is_formula && !is_number
}

/// Puts a `'` before text that a spreadsheet would run.
pub(crate) fn guarded(text: &str) -> String {
    if needs_guard(text) { format!("'{text}") } else { text.to_owned() }
}

pub(crate) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text)
}

/// A cell that holds any usual separator is quoted, since a spreadsheet may split at another than ours.
pub(crate) fn write(rows: impl IntoIterator<Item = Vec<String>>, separator: u8) -> String {
    let separator = char::from(separator);
    let quoted = |cell: String, must: bool| match must
        || cell.contains([separator, ',', ';', '\t', '|', '"', '\n', '\r'])
    {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell,
    };
    let rows: Vec<_> = rows.into_iter().collect();
    let has_gap = rows.iter().any(|row| row.iter().all(String::is_empty));
    let line = |(index, row): (usize, Vec<String>)| {
        let mark = if row.iter().all(String::is_empty) { EMPTY_ROW } else { "" };
        let is_lone_header =
            index == 0 && matches!(&row[..], [only] if only.contains(' ') || has_gap);
        let cells: Vec<_> = row.into_iter().map(|cell| quoted(cell, is_lone_header)).collect();
        [mark, &cells.join(&separator.to_string()), "\n"].concat()
    };
    rows.into_iter().enumerate().map(line).collect()
}
