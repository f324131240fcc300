//! A diagnostic as text, with its line of source. This is the only user of ariadne.

use std::fmt::Write;

use ariadne::{Color, Config, Label, Report, ReportKind};

use super::{Diagnostic, Severity, Source, Span, abbreviate, last_characters, printable};

/// How many characters of a long line are shown on each side of a span, and of the span's own ends.
const MARGIN: usize = 50;

impl Diagnostic {
    pub fn render(&self, color: bool) -> String {
        let mut text = self.source.as_ref().map_or_else(
            || self.render_without_source(),
            |source| self.render_excerpt(source, color),
        );
        if !self.calls.is_empty() {
            text.push_str("Call stack, innermost first:\n");
            for call in &self.calls {
                let _ = writeln!(text, "  {}", printable(call));
            }
        }
        text
    }

    /// `note: line 3: …`, and a line end.
    pub fn in_one_line(&self) -> String {
        let line = self.source.as_ref().map(|source| source.line_number(self.span.start));
        let place = line.map(|line| format!("line {line}: ")).unwrap_or_default();
        format!("{}: {place}{}\n", self.severity.heading(), printable(&self.message))
    }

    fn render_without_source(&self) -> String {
        let help = self
            .help
            .as_ref()
            .map(|help| format!("Help: {}\n", printable(help)))
            .unwrap_or_default();
        format!("{}: {}\n{help}", self.severity.heading(), printable(&self.message))
    }

    fn render_excerpt(&self, source: &Source, color: bool) -> String {
        // ariadne would count the column in the excerpt, so the true place replaces this mark.
        const PLACE: &str = "\u{1}";
        let (line, column) = source.position(self.span.start);
        let (excerpt, underline) = excerpt(source, self.span);
        let (kind, tint) = match self.severity {
            Severity::Error => (ReportKind::Error, Color::Red),
            Severity::Warning => (ReportKind::Warning, Color::Yellow),
            Severity::Note => (ReportKind::Advice, Color::Cyan),
        };
        let label = Label::new((PLACE, underline.clone()))
            .with_message(printable(self.label.as_deref().unwrap_or("here")));
        // The configuration goes first, or the label keeps its colour when colour is off.
        let mut report = Report::build(kind, (PLACE, underline))
            .with_config(Config::default().with_color(color))
            .with_message(self.message.lines().map(printable).collect::<Vec<_>>().join("\n"))
            .with_label(label.with_color(tint));
        if let Some(help) = &self.help {
            report.set_help(printable(help));
        }
        let mut bytes = Vec::new();
        let _ = report.finish().write((PLACE, ariadne::Source::from(excerpt)), &mut bytes);
        // ariadne colours a custom heading even when colour is off, so we rename one of its own.
        let mut text =
            String::from_utf8_lossy(&bytes).replacen(&kind.to_string(), self.severity.heading(), 1);
        if let Some(start) = text.find(PLACE) {
            let length = text[start..].find(' ').unwrap_or(PLACE.len());
            text.replace_range(
                start..start + length,
                &format!("{}:{line}:{column}", printable(&source.name)),
            );
        }
        renumber(&text, self.message.lines().count().max(1), line)
    }
}

/// Gives the excerpt its true line number. ariadne would call it line 1 whatever it is told.
fn renumber(report: &str, message_lines: usize, number: usize) -> String {
    let extra = number.ilog10() as usize;
    let last = report.lines().count() - 1;
    let widen = |(index, row): (usize, &str)| match index.checked_sub(message_lines) {
        None => row.to_owned(),
        Some(2) => row.replacen(" 1 │", &format!(" {number} │"), 1),
        _ if index == last => row.replacen('─', &"─".repeat(extra + 1), 1),
        _ => " ".repeat(extra) + row,
    };
    report.lines().enumerate().map(|row| widen(row).trim_end().to_owned() + "\n").collect()
}

/// The line on which a span starts, cut down if it is long, and the span's characters in it.
pub(crate) fn excerpt(source: &Source, span: Span) -> (String, std::ops::Range<usize>) {
    let line = source.line_span(source.line_number(span.start));
    let end = span.end.min(line.end);
    let part = |start, end| source.slice(Span { start, end });
    let before = last_characters(part(line.start, span.start), 2 * MARGIN);
    let inside = part(span.start, end);
    let inside = match inside.char_indices().nth(2 * MARGIN) {
        Some(_) => abbreviate(inside, MARGIN) + &last_characters(inside, MARGIN)['…'.len_utf8()..],
        None if inside.is_empty() => " ".to_owned(),
        None => inside.to_owned(),
    };
    let start = before.chars().count();
    let underline = start..start + inside.chars().count();
    (printable(&[before, inside, abbreviate(part(end, line.end), MARGIN)].concat()), underline)
}
