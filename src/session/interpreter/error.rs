//! Errors as the embedder sees them.

use std::fmt;
use std::ops::Range;

use crate::base::{Diagnostic, Span, Stop};
use crate::number::{Note, NumberError};
use crate::session::Failure;
use crate::value::Fault;

/// Why code was refused or failed. It displays as its message; [`render`](Self::render) gives the
/// whole report.
///
/// ```
/// let error = stackcalc::Interpreter::new().eval("8 / 2 + 12 / 0").unwrap_err();
/// assert_eq!(error.message(), "division by zero");
/// assert_eq!(error.location().unwrap().span, 8..14);
/// ```
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    /// Never empty.
    reports: Vec<Diagnostic>,
}

/// What sort of [`Error`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The code was refused, and none of it ran.
    Compile,
    /// Something failed while the code ran.
    Runtime,
    /// An [`Interrupter`](crate::Interrupter) stopped the run.
    Interrupted,
    /// The run used up its steps.
    OutOfSteps,
    /// The script called `exit` with this status.
    Exit(u8),
    /// A digit or a decision could not be checked; see [`Checking`](crate::Checking).
    Unchecked,
    /// The run would have passed its limit on memory, or the system's.
    OutOfMemory,
}

/// Where an [`Error`] is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The name of the script or imported file.
    pub name: String,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// In bytes, with each line end counted as one.
    pub span: Range<usize>,
}

impl Error {
    /// An error for a registered function to return.
    pub fn new(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Runtime, reports: vec![Diagnostic::new(Span::default(), message)] }
    }

    pub(super) fn from_failure(failure: Failure) -> Self {
        let kind = match &failure {
            Failure::Compile(_) => ErrorKind::Compile,
            Failure::Run(error) => match *error.fault() {
                Fault::Stop(Stop::Interrupted) => ErrorKind::Interrupted,
                Fault::Stop(Stop::OutOfSteps) => ErrorKind::OutOfSteps,
                Fault::Stop(Stop::OutOfMemory(_)) => ErrorKind::OutOfMemory,
                Fault::Number(NumberError::Unchecked(_)) => ErrorKind::Unchecked,
                Fault::Exit(status) => ErrorKind::Exit(status),
                _ => ErrorKind::Runtime,
            },
        };
        Self { kind, reports: failure.diagnostics() }
    }

    pub(super) fn from_note(note: &Note) -> Self {
        Self { kind: ErrorKind::Unchecked, reports: vec![note.to_diagnostic()] }
    }

    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The cause, in plain words.
    pub fn message(&self) -> &str {
        &self.reports[0].message
    }

    /// The fix, if there is a likely one.
    pub fn help(&self) -> Option<&str> {
        self.reports[0].help.as_deref()
    }

    /// Where the error is, if it is in code.
    pub fn location(&self) -> Option<Location> {
        let Diagnostic { source, span, .. } = &self.reports[0];
        let (name, (line, column)) =
            source.as_ref().map(|source| (source.name.clone(), source.position(span.start)))?;
        Some(Location { name, line, column, span: span.range() })
    }

    /// The other errors that were found in the same code.
    pub fn others(&self) -> Vec<Self> {
        self.reports[1..]
            .iter()
            .map(|report| Self { kind: self.kind, reports: vec![report.clone()] })
            .collect()
    }

    /// The report that the command line would print, with ANSI colours or without.
    pub fn render(&self, color: bool) -> String {
        self.reports.iter().map(|report| report.render(color)).collect()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}
