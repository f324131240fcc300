//! Program text, positions in it, and the reader that turns saved bytes into text.

use std::io::{self, BufRead, Read};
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

    pub fn path(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new(&self.name))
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

/// Reads UTF-8, or UTF-16 with a byte-order mark, and yields UTF-8 with `\n` line ends.
///
/// It drives the decoder itself because ready-made readers wait for three bytes to look for the
/// mark, which would hang a co-process whose first line is `1`.
pub(crate) struct TextReader<R> {
    bytes: R,
    decoder: encoding_rs::Decoder,
    text: String,
    consumed: usize,
    after_return: bool,
    state: ReaderState,
}

#[derive(PartialEq)]
enum ReaderState {
    Reading,
    Ended,
    Malformed,
}

impl<R: Read> TextReader<R> {
    pub fn new(bytes: R) -> Self {
        let decoder = encoding_rs::UTF_8.new_decoder();
        let state = ReaderState::Reading;
        Self { bytes, decoder, text: String::new(), consumed: 0, after_return: false, state }
    }

    /// Whether a whole line can be had without waiting for the other end.
    pub fn has_line(&self) -> bool {
        self.text.as_bytes()[self.consumed..].contains(&b'\n')
    }

    /// The next piece of text; empty at the end.
    pub fn fill_text(&mut self) -> io::Result<&str> {
        self.fill_buf()?;
        Ok(&self.text[self.consumed..])
    }

    fn decode_more(&mut self) -> io::Result<()> {
        let mut buffer = [0; 8192];
        let count = self.bytes.read(&mut buffer)?;
        self.consumed = 0;
        self.text.clear();
        self.text.reserve(3 * count + 16);
        let (result, _) = self.decoder.decode_to_string_without_replacement(
            &buffer[..count],
            &mut self.text,
            count == 0,
        );
        if result != encoding_rs::DecoderResult::InputEmpty {
            self.state = ReaderState::Malformed;
        } else if count == 0 {
            self.state = ReaderState::Ended;
        }
        if !self.text.is_empty() {
            // A CRLF may be split between two reads.
            self.consumed = usize::from(self.after_return && self.text.starts_with('\n'));
            self.after_return = self.text.ends_with('\r');
        }
        if self.text.contains('\r') {
            self.text = unify_line_ends(&self.text);
        }
        Ok(())
    }
}

impl<R: Read> BufRead for TextReader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.text.len() && self.state != ReaderState::Ended {
            if self.state == ReaderState::Malformed {
                let advice = "it is not UTF-8 text; save it as UTF-8";
                return Err(io::Error::new(io::ErrorKind::InvalidData, advice));
            }
            self.decode_more()?;
        }
        Ok(&self.text.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed += amount;
    }
}

impl<R: Read> Read for TextReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
