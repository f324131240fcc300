//! Program text, and positions in it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A stretch of a [`Source`], in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The script size limit keeps every offset within a `u32`.
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A script, a REPL entry or a piece of a stream. Its lines always end in `\n` alone.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    /// The file that it came from, whose name need not be UTF-8.
    path: Option<PathBuf>,
    pub text: String,
    /// The number of the first line, which is past 1 for a later piece of a stream.
    pub first_line: usize,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(name: &str, text: impl Into<String>) -> Arc<Self> {
        Self::starting_at(1, name, text.into())
    }

    pub fn from_file(path: &Path, text: String) -> Arc<Self> {
        let mut source = Self::new(&path.to_string_lossy(), text);
        Arc::get_mut(&mut source).expect("it is new").path = Some(path.to_owned());
        source
    }

    /// Some lines of this file, as a source of their own.
    pub fn part(&self, first_line: usize, text: String) -> Arc<Self> {
        Arc::new(Self {
            name: self.name.clone(),
            path: self.path.clone(),
            text,
            first_line,
            line_starts: OnceLock::new(),
        })
    }

    pub fn path(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new(&self.name))
    }

    pub fn is_assembly(&self) -> bool {
        self.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("stack"))
    }

    /// The folder from which its imports are found.
    pub fn folder(&self) -> &Path {
        self.path().parent().unwrap_or(Path::new(""))
    }

    pub fn whole(&self) -> Span {
        Span::new(0..self.text.len())
    }

    pub fn starting_at(first_line: usize, name: &str, mut text: String) -> Arc<Self> {
        if text.contains('\r') {
            text = unify_line_ends(&text);
        }
        Arc::new(Self {
            name: name.to_owned(),
            path: None,
            text,
            first_line,
            line_starts: OnceLock::new(),
        })
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let later = self.text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
            std::iter::once(0).chain(later).collect()
        })
    }

    /// The number of the line that holds a byte.
    pub fn line_number(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) - 1 + self.first_line
    }

    /// A line, without its line end.
    pub fn line_span(&self, number: usize) -> Span {
        let starts = self.line_starts();
        let index = number - self.first_line;
        let end = starts.get(index + 1).map_or(self.text.len() as u32, |next| next - 1);
        Span { start: starts[index], end }
    }

    /// The line and the column, in characters, both counted from 1.
    pub fn position(&self, offset: u32) -> (usize, usize) {
        let line = self.line_number(offset);
        let before = Span { start: self.line_span(line).start, end: offset };
        (line, self.slice(before).chars().count() + 1)
    }
}

/// Finds many positions in a source. Counting from the start of a long line each time would be slow.
pub(crate) struct Columns<'a> {
    source: &'a Source,
    /// The bytes that continue a character.
    continuations: Vec<u32>,
}

impl<'a> Columns<'a> {
    pub fn new(source: &'a Source) -> Self {
        let continuations =
            (0..source.text.len() as u32).filter(|&at| !source.text.is_char_boundary(at as usize));
        Self { source, continuations: continuations.collect() }
    }

    /// As [`Source::position`] gives it.
    pub fn position(&self, offset: u32) -> (usize, usize) {
        let characters =
            |offset: u32| offset as usize - self.continuations.partition_point(|&at| at < offset);
        let line = self.source.line_number(offset);
        (line, characters(offset) - characters(self.source.line_span(line).start) + 1)
    }
}

pub(crate) fn unify_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
