//! What every stage shares: source text, diagnostics, the table of operators, and limits.

mod diagnostic;
pub(crate) mod limits;
pub(crate) mod memory;
mod operator;
mod report;
mod source;
pub(crate) mod spreadsheet;
mod text_reader;
mod wording;

pub(crate) use diagnostic::{Diagnostic, MOST_ERRORS, Severity};
pub(crate) use limits::{Budget, Limit, Stop};
pub(crate) use memory::{Ceiling, Charge, Shortage};
pub(crate) use operator::*;
#[cfg(feature = "page")]
pub(crate) use report::excerpt;
pub(crate) use source::{Columns, Source, Span, unify_line_ends};
pub(crate) use text_reader::TextReader;
pub(crate) use wording::*;
