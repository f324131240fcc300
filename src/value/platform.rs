//! Everything outside the VM that a script can reach. The embedder grants each part.

use std::io::{self, BufRead, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, Instant};

use super::{Fault, Result, RuntimeError, io_reason};
use crate::base::{Diagnostic, Limit, Stop, TextReader, limits, memory};
use crate::calendar::Moment;

/// The files that `import`, `read_file`, `write_file`, `read_maze` and `save_picture` may use.
///
/// ```
/// use std::{io, path::Path};
///
/// struct Library;
///
/// impl stackcalc::Files for Library {
///     fn open(&mut self, path: &Path) -> io::Result<Box<dyn io::Read>> {
///         match path.to_str() {
///             Some("tax.calc") => Ok(Box::new("vat(x) = x * 0.2".as_bytes())),
///             _ => Err(io::ErrorKind::NotFound.into()),
///         }
///     }
/// }
///
/// let mut calc = stackcalc::Interpreter::new();
/// calc.set_files(Library);
/// assert_eq!(calc.eval("import 'tax.calc'; vat(50)")?.to_string(), "10");
/// # Ok::<(), stackcalc::Error>(())
/// ```
pub trait Files {
    /// Opens a file for reading.
    fn open(&mut self, path: &Path) -> io::Result<Box<dyn Read>>;

    /// Creates or replaces a file. By default this is refused.
    fn write(&mut self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let _ = (path, contents);
        Err(io::ErrorKind::PermissionDenied.into())
    }

    /// The one name of a file that several paths lead to, so that it is imported once. By default
    /// this is the path with `.` and `..` resolved.
    fn identify(&mut self, path: &Path) -> PathBuf {
        path.components().fold(PathBuf::new(), |mut clean, part| {
            match part {
                Component::CurDir => {}
                Component::ParentDir if clean.file_name().is_some() => _ = clean.pop(),
                _ => clean.push(part),
            }
            clean
        })
    }
}

/// Where `input` gets its lines.
pub(crate) trait Input {
    /// The next line with its `\n`, if it has one; empty at the end.
    fn read_line(&mut self, prompt: &str) -> io::Result<String>;

    /// Whether a line can be had without waiting.
    fn is_ready(&self) -> bool {
        false
    }

    /// Whether `read_line` shows the prompt itself.
    fn shows_prompt(&self) -> bool {
        false
    }
}

pub(crate) struct ReaderInput<R>(pub TextReader<R>);

impl<R: Read> Input for ReaderInput<R> {
    fn read_line(&mut self, _: &str) -> io::Result<String> {
        let mut line = String::new();
        // A line with no end is read in pieces, so that the limit on memory is checked between them.
        while !line.ends_with('\n') && line.len() <= limits::STRING_BYTES {
            memory::claim(line.len()).map_err(io::Error::other)?;
            let text = self.0.fill_text()?;
            let length = text.find('\n').map_or(text.len(), |end| end + 1);
            if length == 0 {
                break;
            }
            line.push_str(&text[..length]);
            self.0.consume(length);
        }
        Ok(line)
    }

    fn is_ready(&self) -> bool {
        self.0.has_line()
    }
}

/// What only a terminal can do.
pub(crate) trait Terminal {
    /// Columns and rows, if the output goes to the terminal.
    fn size(&self) -> Option<(usize, usize)>;
    /// Replaces the last frame of an animation, and waits. An empty frame ends the animation.
    fn show_frame(&mut self, frame: &str, pause: Duration) -> io::Result<()>;
    /// Shows how far a long job has come; `None` when it is over.
    fn show_progress(&mut self, done_and_total: Option<(usize, usize)>);
}

type Gallery = dyn FnMut(&str, &str) -> io::Result<()>;

pub(crate) struct Platform {
    pub output: Box<dyn Write>,
    pub errors: Box<dyn Write>,
    pub input: Option<Box<dyn Input>>,
    pub files: Option<Box<dyn Files>>,
    pub terminal: Option<Box<dyn Terminal>>,
    /// Takes each picture in place of the output: its SVG, and the text that it stands for.
    pub gallery: Option<Box<Gallery>>,
    /// Whether pictures in the output are coloured.
    pub color: bool,
    /// Shows a note, a warning or an error.
    pub reporter: Box<dyn FnMut(&Diagnostic)>,
    pub random: fastrand::Rng,
    pub clock: Box<dyn Fn() -> Duration>,
    /// The local date and time.
    pub now: Box<dyn Fn() -> Result<Moment>>,
    /// The format of the numbers that bare expressions print.
    pub display: Option<crate::number::Format>,
    /// Reused by `write_with`, to spare an allocation for each line.
    line: String,
}

impl Default for Platform {
    fn default() -> Self {
        // A browser has no `Instant`.
        let start = (!cfg!(target_family = "wasm")).then(Instant::now);
        Self {
            output: Box::new(io::sink()),
            errors: Box::new(io::sink()),
            input: None,
            files: None,
            terminal: None,
            gallery: None,
            color: false,
            reporter: Box::new(|_| {}),
            random: fastrand::Rng::new(),
            clock: Box::new(move || start.map_or(Duration::ZERO, |start| start.elapsed())),
            now: Box::new(|| Ok(Moment::now())),
            display: None,
            line: String::new(),
        }
    }
}

/// Reads all of a file as text, up to `most` bytes.
pub(crate) fn read_text(file: impl Read, most: usize, limit: Limit) -> io::Result<String> {
    let mut bytes = Vec::new();
    if let Err(error) = TextReader::new(Metered { reader: file, total: 0 })
        .take(most as u64 + 1)
        .read_to_end(&mut bytes)
    {
        let line = bytes.iter().filter(|&&byte| byte == b'\n').count() + 1;
        return Err(if error.kind() == io::ErrorKind::InvalidData {
            io::Error::new(error.kind(), format!("at line {line}, {error}"))
        } else {
            error
        });
    }
    limit
        .check(bytes.len(), most)
        .map_err(|limit| io::Error::new(io::ErrorKind::FileTooLarge, limit.to_string()))?;
    String::from_utf8(bytes).map_err(io::Error::other)
}

fn unreadable(what: &str, error: &io::Error) -> RuntimeError {
    match error.get_ref().and_then(|inner| inner.downcast_ref::<memory::Shortage>()) {
        Some(&shortage) => shortage.into(),
        None if error.kind() == io::ErrorKind::Interrupted => Stop::Interrupted.into(),
        None => RuntimeError::new(format!("cannot read {what}: {}", io_reason(error))),
    }
}

/// A reader that stops when what it has read would pass the limit on memory.
struct Metered<R> {
    reader: R,
    total: usize,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        memory::claim(self.total).map_err(io::Error::other)?;
        self.reader.read(buffer).inspect(|count| self.total += count)
    }
}

impl Platform {
    pub fn write(&mut self, text: &str) -> Result<()> {
        Ok(self.output.write_all(text.as_bytes()).map_err(Fault::Output)?)
    }

    pub fn flush(&mut self) -> Result<()> {
        Ok(self.output.flush().map_err(Fault::Output)?)
    }

    /// Writes what `compose` puts in a string, unless that fails.
    pub fn write_with(&mut self, compose: impl FnOnce(&mut String) -> Result<()>) -> Result<()> {
        let mut line = std::mem::take(&mut self.line);
        line.clear();
        compose(&mut line)?;
        self.write(&line)?;
        if line.capacity() <= 4096 {
            self.line = line;
        }
        Ok(())
    }

    /// Shows a diagnostic, after whatever has been printed.
    pub fn report(&mut self, diagnostic: &Diagnostic) {
        // A failure to write stays in the buffer, and comes out at the next write or at the end.
        let _ = self.flush();
        (self.reporter)(diagnostic);
    }

    /// Writes to standard error, after whatever has been printed.
    pub fn write_error(&mut self, text: &str) -> Result<()> {
        self.flush()?;
        match self.errors.write_all(text.as_bytes()).and_then(|()| self.errors.flush()) {
            // That nobody listens to the remarks is no reason to leave the work undone.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            outcome => Ok(outcome.map_err(Fault::Output)?),
        }
    }

    /// The next line with its `\n`; empty at the end. Output is flushed before any wait.
    pub fn read_line(&mut self, prompt: &str) -> Result<String> {
        let (is_ready, shows_prompt) = self
            .input
            .as_ref()
            .map_or((true, true), |input| (input.is_ready(), input.shows_prompt()));
        if !prompt.is_empty() && !shows_prompt {
            self.write_error(prompt)?;
        } else if !is_ready {
            self.flush()?;
        }
        let input = self
            .input
            .as_mut()
            .ok_or_else(|| RuntimeError::new("this script has no access to input"))?;
        let line = input.read_line(prompt).map_err(|error| unreadable("the input", &error))?;
        Limit::String.check(line.len(), limits::STRING_BYTES)?;
        Ok(line)
    }

    pub fn files(&mut self) -> Result<&mut dyn Files> {
        match &mut self.files {
            Some(files) => Ok(&mut **files),
            None => Err(RuntimeError::new("this script has no access to files")),
        }
    }

    pub fn read_file(&mut self, path: &Path, most: usize, limit: Limit) -> Result<String> {
        let text = self.files()?.open(path).and_then(|file| read_text(file, most, limit));
        text.map_err(|error| unreadable(&format!("`{}`", path.display()), &error))
    }

    pub fn write_file(&mut self, path: &str, contents: &str) -> Result<()> {
        // The file may be the output itself, as /dev/stdout is.
        self.flush()?;
        self.files()?.write(Path::new(path), contents.as_bytes()).map_err(|error| {
            RuntimeError::new(format!("cannot write `{path}`: {}", io_reason(&error)))
        })
    }
}
