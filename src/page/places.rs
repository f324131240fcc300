//! Places in a text as a browser counts them, in UTF-16, and the things that have places.

use serde_json::{Value as Json, json};

use crate::base::{Diagnostic, Span, excerpt};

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

    pub fn of(&self, span: Span) -> [u32; 2] {
        [span.start, span.end].map(|byte| self.units[(byte as usize).min(self.text.len())])
    }

    /// A diagnostic has a `span` if it is about this text, and otherwise an `excerpt` of its own.
    pub fn problem(&self, diagnostic: &Diagnostic) -> Json {
        let Diagnostic { severity, message, source, span, help, calls, .. } = diagnostic;
        let severity = severity.heading().to_lowercase();
        let mut problem =
            json!({"severity": severity, "message": message, "help": help, "calls": calls});
        if let Some(source) = source {
            let (line, underline) = excerpt(source, *span);
            let part = |skipped, count| line.chars().skip(skipped).take(count).collect::<String>();
            let (start, end) = (underline.start, underline.end);
            problem["excerpt"] =
                json!([part(0, start), part(start, end - start), part(end, line.len())]);
            problem["file"] = json!(source.name);
            problem["line"] = json!(source.line_number(span.start));
            if source.text == self.text {
                problem["span"] = json!(self.of(*span));
            }
        }
        problem
    }

    pub fn problems(&self, diagnostics: &[Diagnostic]) -> Json {
        diagnostics.iter().map(|it| self.problem(it)).collect()
    }
}
