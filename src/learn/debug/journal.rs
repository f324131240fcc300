//! What the program has read and written, so that a replay does neither again.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::base::limits;
use crate::value::Files;
use crate::value::platform::Input;

/// How much of the output's end is kept, in bytes.
const OUTPUT_KEPT: usize = 1 << 16;

/// What a read or a write gave. An `io::Error` cannot be cloned, so its parts are kept.
type Outcome = Result<Rc<[u8]>, (io::ErrorKind, String)>;

struct Record {
    files: Box<dyn Files>,
    /// The prompt of an `input` that has no answer yet, and the output at that moment.
    question: Option<(String, String)>,
    /// The lines of input that were given beforehand, and have not been read.
    typed: VecDeque<String>,
    /// The outcome of each read and write, in order, and how many this run has used.
    events: Vec<Outcome>,
    replayed: usize,
    output: VecDeque<u8>,
}

/// Serves as the program's files, input and output.
#[derive(Clone)]
pub(super) struct Journal(Rc<RefCell<Record>>);

impl Journal {
    pub fn new(files: Box<dyn Files>, typed: Vec<String>) -> Self {
        Self(Rc::new(RefCell::new(Record {
            files,
            question: None,
            typed: typed.into(),
            events: Vec::new(),
            replayed: 0,
            output: VecDeque::new(),
        })))
    }

    pub fn rewind(&self) {
        let mut record = self.0.borrow_mut();
        record.replayed = 0;
        record.output.clear();
    }

    pub fn take_question(&self) -> Option<(String, String)> {
        self.0.borrow_mut().question.take()
    }

    /// Answers the last question. An empty line is the end of the input.
    pub fn answer(&self, line: String) {
        self.0.borrow_mut().events.push(Ok(line.as_bytes().into()));
    }

    pub fn output(&self) -> String {
        String::from_utf8_lossy(self.0.borrow_mut().output.make_contiguous()).into_owned()
    }

    /// Does something the first time that a run gets this far, and repeats its outcome ever after.
    fn once(&self, act: impl FnOnce(&mut Record) -> io::Result<Vec<u8>>) -> io::Result<Rc<[u8]>> {
        let record = &mut *self.0.borrow_mut();
        if record.replayed == record.events.len() {
            let outcome = match act(record) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => return Err(error),
                outcome => outcome.map(Rc::from).map_err(|error| (error.kind(), error.to_string())),
            };
            record.events.push(outcome);
        }
        record.replayed += 1;
        record.events[record.replayed - 1]
            .clone()
            .map_err(|(kind, message)| io::Error::new(kind, message))
    }
}

impl Files for Journal {
    fn open(&mut self, path: &Path) -> io::Result<Box<dyn Read>> {
        let bytes = self.once(|record| {
            let mut bytes = Vec::new();
            record
                .files
                .open(path)?
                .take(limits::STRING_BYTES as u64 + 1)
                .read_to_end(&mut bytes)
                .map(|_| bytes)
        })?;
        Ok(Box::new(io::Cursor::new(bytes)))
    }

    fn write(&mut self, path: &Path, contents: &[u8]) -> io::Result<()> {
        self.once(|record| record.files.write(path, contents).map(|()| Vec::new())).map(drop)
    }

    fn identify(&mut self, path: &Path) -> PathBuf {
        self.0.borrow_mut().files.identify(path)
    }
}

impl Input for Journal {
    fn read_line(&mut self, prompt: &str) -> io::Result<String> {
        // Waiting here would hold up the VM, so the run stops, and is replayed with the answer.
        let ask = |record: &mut Record| {
            if let Some(line) = record.typed.pop_front() {
                return Ok(line.into());
            }
            let output = String::from_utf8_lossy(record.output.make_contiguous()).into_owned();
            record.question = Some((prompt.to_owned(), output));
            Err(io::ErrorKind::Interrupted.into())
        };
        let line = String::from_utf8_lossy(&self.once(ask)?).into_owned();
        // The output pane shows the exchange, as a terminal would.
        self.write_all([prompt, &line].concat().as_bytes()).map(|()| line)
    }

    fn shows_prompt(&self) -> bool {
        true
    }
}

impl Write for Journal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let output = &mut self.0.borrow_mut().output;
        output.extend(&bytes[bytes.len().saturating_sub(OUTPUT_KEPT)..]);
        output.drain(..output.len().saturating_sub(OUTPUT_KEPT));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
