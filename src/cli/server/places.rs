//! Places as an editor names them: by URI, line, and UTF-16 unit.

use std::path::{Path, PathBuf};

use lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::base::{Source, Span};

pub(super) fn path(uri: &Uri) -> PathBuf {
    let path = percent_decode_str(uri.path().as_str()).decode_utf8_lossy();
    // On Windows a path starts with its drive, and not with the `/` before that.
    if cfg!(windows) { path.trim_start_matches('/') } else { &path }.into()
}

pub(super) fn uri(path: &Path) -> Option<Uri> {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let path = path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)).parse().ok()
}

/// A position past the end of its line, or of the text, stands for that end.
pub(super) fn offset(source: &Source, Position { line, character }: Position) -> u32 {
    let end = source.whole().end;
    if line as usize >= source.line_number(end) {
        return end;
    }
    let (line, mut units) = (source.line_span(line as usize + 1), 0);
    let found = source.slice(line).char_indices().find(|(_, it)| {
        units += it.len_utf16() as u32;
        units > character
    });
    found.map_or(line.end, |(at, _)| line.start + at as u32)
}

pub(super) fn range(source: &Source, span: Span) -> Range {
    let position = |offset| {
        let line = source.line_number(offset);
        let before = source.slice(Span { end: offset, ..source.line_span(line) });
        Position::new(line as u32 - 1, before.encode_utf16().count() as u32)
    };
    Range::new(position(span.start), position(span.end))
}
