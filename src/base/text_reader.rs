//! The reader that turns saved bytes into text.

use std::io::{self, BufRead, Read};

use super::unify_line_ends;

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
