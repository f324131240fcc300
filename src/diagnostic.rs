//! Errors and warnings as data, and their rendering. This is the only user of ariadne.

use std::fmt::Write;
use std::sync::Arc;

use ariadne::{Color, Config, Label, Report, ReportKind};

use crate::source::{Source, Span};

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

/// How many characters of a long line are shown on each side of a span, and of the span's own ends.
const MARGIN: usize = 50;

impl Diagnostic {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { message: message.into(), span, ..Self::default() }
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

pub(crate) fn last_characters(text: &str, count: usize) -> String {
    text.char_indices().nth_back(count).map_or_else(
        || text.to_owned(),
        |(cut, last)| format!("…{}", &text[cut + last.len_utf8()..]),
    )
}

/// The first `count` characters, and `…` if there are more.
pub(crate) fn abbreviate(text: &str, count: usize) -> String {
    text.char_indices()
        .nth(count)
        .map_or_else(|| text.to_owned(), |(cut, _)| format!("{}…", &text[..cut]))
}

/// Swaps each character that would move a terminal's cursor for one that stands for it.
pub(crate) fn printable(text: &str) -> String {
    let stand_in = |character: char| match character {
        '\t' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => ' ',
        '\0'..='\u{1f}' => char::from_u32(0x2400 + u32::from(character)).unwrap_or('�'),
        '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '�',
        _ => character,
    };
    text.chars().map(stand_in).collect()
}

/// "did you mean …?", if a candidate is close enough to be a slip of the hand.
pub(crate) fn did_you_mean<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let lower = name.to_lowercase();
    let length = name.chars().count();
    let most = if length < 3 { 0 } else { (length / 3).min(3) };
    let near = candidates.into_iter().filter(|candidate| {
        *candidate != name && length <= 64 && candidate.chars().count().abs_diff(length) <= most
    });
    let (distance, best) = near
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .min()?;
    (distance <= most).then(|| format!("did you mean `{best}`?"))
}

/// Text that XML and HTML show as it is.
pub(crate) fn escape_xml(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// "1 item", "2 items".
pub(crate) fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "1,250".
pub(crate) fn grouped(count: usize) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}
