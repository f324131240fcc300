//! Places in a text as a browser counts them, in UTF-16, and the things that have places.

use super::protocol::{self, Outcome, Problem};
use crate::base::{Diagnostic, Severity, Span, excerpt};

pub(super) struct Places<'a> {
    text: &'a str,
    /// For each byte and for the end, how many units of UTF-16 come before it.
    units: Vec<u32>,
}

impl<'a> Places<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut units, mut count) = (Vec::with_capacity(text.len() + 1), 0);
        for character in text.chars() {
            units.extend(std::iter::repeat_n(count, character.len_utf8()));
            count += character.len_utf16() as u32;
        }
        units.push(count);
        Self { text, units }
    }

    pub fn of(&self, span: Span) -> protocol::Span {
        [span.start, span.end].map(|byte| self.units[(byte as usize).min(self.text.len())]).into()
    }

    pub fn problem(&self, diagnostic: &Diagnostic) -> Problem {
        let Diagnostic { severity, message, source, span, help, calls, .. } = diagnostic.clone();
        // The page has no options to give.
        let help = help.filter(|it| !it.contains("`--"));
        let severity = match severity {
            Severity::Error => protocol::Severity::Error,
            Severity::Warning => protocol::Severity::Warning,
            Severity::Note => protocol::Severity::Note,
        };
        let excerpt = source.as_ref().map(|source| {
            let (line, underline) = excerpt(source, span);
            let part = |skipped, count| line.chars().skip(skipped).take(count).collect();
            [
                part(0, underline.start),
                part(underline.start, underline.len()),
                part(underline.end, line.len()),
            ]
        });
        let (file, line) =
            source.as_ref().map(|it| (it.name.clone(), it.line_number(span.start))).unzip();
        let span = source.filter(|it| it.text == self.text).map(|_| self.of(span));
        Problem { severity, message, help, calls, excerpt, file, line, span }
    }

    pub fn refusal<T>(&self, diagnostics: &[Diagnostic]) -> Outcome<T> {
        Outcome::Refused { problems: diagnostics.iter().map(|it| self.problem(it)).collect() }
    }
}

pub(super) fn refusal<T>(message: String) -> Outcome<T> {
    Places::new("").refusal(&[Diagnostic::new(Span::default(), message)])
}
