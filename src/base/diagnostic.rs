//! Errors and warnings as data. `report` shows them.

use std::sync::Arc;

use super::{Source, Span};

/// How many are reported at a time.
pub(crate) const MOST_ERRORS: usize = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Severity {
    #[default]
    Error,
    Warning,
    /// A result that could not be checked.
    Note,
}

impl Severity {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Error => "Error",
            Self::Warning => "Warning",
            Self::Note => "note",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub source: Option<Arc<Source>>,
    pub span: Span,
    /// A few words under the span.
    pub label: Option<String>,
    pub help: Option<String>,
    /// The call stack, innermost first, a line each.
    pub calls: Vec<String>,
}

impl Diagnostic {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { message: message.into(), span, ..Self::default() }
    }

    /// Fails with the first errors of a source, if it has any.
    pub fn gather(mut errors: Vec<Self>, source: &Arc<Source>) -> Result<(), Vec<Self>> {
        errors.sort_by_key(|error| error.span.start);
        errors.dedup_by(|a, b| (a.span.start, &a.message) == (b.span.start, &b.message));
        let first = errors.into_iter().take(MOST_ERRORS).map(|error| error.within(source));
        let first: Vec<_> = first.collect();
        if first.is_empty() { Ok(()) } else { Err(first) }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    pub fn warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn within(self, source: &Arc<Source>) -> Self {
        Self { source: Some(Arc::clone(source)), ..self }
    }
}
