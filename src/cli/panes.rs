//! Draws the stepper's panes. They fit 80 by 24, and grow with the terminal.

use std::collections::BTreeSet;

use console::{Alignment, Color, Style, pad_str};
use crossterm::event::KeyCode;
use unicode_width::UnicodeWidthStr;

use crate::base::{abbreviate, printable};
use crate::learn::debug::stepper::Snapshot;
use crate::learn::render::table::wrapped;

const KEYS: [&[(&str, &str)]; 2] = [
    &[
        ("→", "instruction"),
        ("s", "line, into"),
        ("n", "over"),
        ("o", "out"),
        ("c", "continue"),
        ("↑↓ b", "breakpoint"),
    ],
    &[
        ("←", "back one"),
        ("p", "back a line"),
        ("r", "back to breakpoint"),
        ("0", "restart"),
        ("q", "quit"),
    ],
];

pub(super) struct View {
    pub snapshot: Snapshot,
    pub breakpoints: BTreeSet<usize>,
    pub is_running: bool,
    /// What has been typed so far, while the program waits for input.
    pub answer: String,
    /// The line on which `b` sets a breakpoint.
    cursor: usize,
    color: bool,
}

/// The first of `height` rows that have `focus` near their middle.
fn first_visible(focus: usize, total: usize, height: usize) -> usize {
    focus.saturating_sub(height / 2).min(total.saturating_sub(height))
}

/// Exactly so many columns of a line, whose styles take none.
fn fitted(line: &str, width: usize) -> String {
    let cut = console::truncate_str(line, width, "");
    pad_str(&cut, width, Alignment::Left, None).into_owned()
}

fn styled(text: &str, style: fn(Style) -> Style) -> String {
    style(Style::new().force_styling(true)).apply_to(printable(text)).to_string()
}

impl View {
    pub fn new(snapshot: Snapshot, breakpoints: BTreeSet<usize>, color: bool) -> Self {
        Self {
            cursor: snapshot.source.line_number(snapshot.span.start),
            snapshot,
            breakpoints,
            is_running: false,
            answer: String::new(),
            color,
        }
    }

    fn line_count(&self) -> usize {
        self.snapshot.source.text.lines().count().max(1)
    }

    /// Handles a key that moves the cursor or changes a breakpoint.
    pub fn edit(&mut self, key: KeyCode) {
        let distance = match key {
            KeyCode::Up | KeyCode::Char('k') => -1,
            KeyCode::Down | KeyCode::Char('j') => 1,
            KeyCode::PageUp => -10,
            KeyCode::PageDown => 10,
            KeyCode::Char('b')
                if self.snapshot.is_main_source && !self.breakpoints.remove(&self.cursor) =>
            {
                self.breakpoints.insert(self.cursor);
                0
            }
            _ => 0,
        };
        self.cursor = self.cursor.saturating_add_signed(distance).clamp(1, self.line_count());
    }

    fn tinted(&self, text: &str, color: Color) -> String {
        Style::new()
            .force_styling(self.color)
            .fg(color)
            .bold()
            .apply_to(printable(text))
            .to_string()
    }

    /// A box with a title, of this size inside.
    fn pane(&self, title: &str, lines: &[String], width: usize, height: usize) -> Vec<String> {
        let border = |text: &str| styled(text, Style::dim);
        let title = self.tinted(&format!(" {title} "), Color::Cyan) + &border(&"─".repeat(width));
        let top = [border("┌"), fitted(&title, width), border("┐")].concat();
        let row = |row| {
            [border("│"), fitted(lines.get(row).map_or("", String::as_str), width), border("│")]
                .concat()
        };
        let bottom = border(&format!("└{}┘", "─".repeat(width)));
        [top].into_iter().chain((0..height).map(row)).chain([bottom]).collect()
    }

    /// The whole screen.
    pub fn rows(&self, width: usize, height: usize) -> Vec<String> {
        let snapshot = &self.snapshot;
        let status = match (&snapshot.ending, self.is_running) {
            _ if snapshot.question.is_some() => {
                "waiting for input: Enter sends the line, and Ctrl-D ends the input".to_owned()
            }
            (Some(ending), _) => format!("step {}: {}", snapshot.time, printable(ending)),
            (_, true) => "running; Ctrl-C pauses, and q quits".to_owned(),
            _ => format!("step {}", snapshot.time),
        };
        let status: Vec<_> = wrapped(&status, width + 2).into_iter().take(3).collect();
        let room = height.saturating_sub(status.len() + KEYS.len() + 6);
        let (top, middle) = (room * 7 / 15, room / 3);
        let (wide, third) = (width.saturating_sub(4) * 12 / 19, width.saturating_sub(6) / 3);
        let (narrow, last) = (width.saturating_sub(wide + 4), width.saturating_sub(2 * third + 6));
        let (title, output) = match &snapshot.question {
            Some(question) => ("input", format!("{}{question}{}█", snapshot.output, self.answer)),
            None => ("output", snapshot.output.clone()),
        };
        let bottom = room - top - middle;
        let mut output: Vec<_> = output.lines().rev().take(bottom).map(printable).collect();
        output.reverse();
        let panes = [
            vec![
                self.pane(&snapshot.source.name, &self.source_lines(wide, top), wide, top),
                self.pane(&snapshot.function, &self.code_lines(top), narrow, top),
            ],
            vec![
                self.pane("stack, top first", &self.stack_lines(middle), third, middle),
                self.pane(
                    &format!("calls ({})", snapshot.depth),
                    &self.call_lines(third),
                    third,
                    middle,
                ),
                self.pane("globals", &packed(&snapshot.globals, last), last, middle),
            ],
            vec![self.pane(title, &output, width.saturating_sub(2), bottom)],
        ];
        let side_by_side = panes.iter().flat_map(|panes| {
            (0..panes[0].len()).map(|row| panes.iter().map(|pane| &*pane[row]).collect())
        });
        let key =
            |(key, action): &(&str, &str)| format!("{} {action}   ", self.tinted(key, Color::Cyan));
        let rows = side_by_side
            .chain(status.iter().map(|line| self.tinted(line, Color::Yellow)))
            .chain(KEYS.map(|row| row.iter().map(key).collect()));
        rows.take(height).map(|row| fitted(&row, width)).collect()
    }

    /// The innermost call has a line for each few locals, since those are the ones being watched.
    fn call_lines(&self, width: usize) -> Vec<String> {
        let lines = |(index, (name, locals)): (usize, &(String, Vec<String>))| match index {
            0 => [vec![styled(name, Style::bold)], packed(locals, width)].concat(),
            _ => vec![format!("{}  {}", styled(name, Style::bold), printable(&locals.join(", ")))],
        };
        self.snapshot.frames.iter().enumerate().flat_map(lines).collect()
    }

    /// The operands of the call that is running, and under them those that its callers have waiting.
    fn stack_lines(&self, height: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for (index, frame) in self.snapshot.stack.frames.iter().rev().enumerate() {
            let owner = if index == 0 { String::new() } else { format!("  in {}", frame.function) };
            let line = |text: &String| printable(text) + &styled(&owner, Style::dim);
            lines.extend(frame.operands.iter().rev().map(line));
        }
        if lines.len() > height || self.snapshot.stack.left_out > 0 {
            lines.truncate(height.saturating_sub(1));
            lines.push(styled("… and more below", Style::dim));
        }
        lines
    }

    fn source_lines(&self, width: usize, height: usize) -> Vec<String> {
        let source = &self.snapshot.source;
        let span = self.snapshot.span;
        let current = source.line_number(span.start);
        let line = |number: usize| {
            let whole = source.line_span(number);
            let (start, end) = if number == current {
                (span.start, span.end.min(whole.end))
            } else {
                (whole.end, whole.end)
            };
            let part = |start, end| {
                printable(&abbreviate(source.slice(crate::base::Span { start, end }), 500))
            };
            let mut before = part(whole.start, start);
            // Keeps the highlight in view on a long line.
            let room = width.saturating_sub(18);
            if number == current && before.width() > room {
                before = crate::base::last_characters(&before, room / 2);
            }
            let breakpoint = if self.snapshot.is_main_source && self.breakpoints.contains(&number) {
                "●"
            } else {
                " "
            };
            let mark = if number == current {
                "▶"
            } else if number == self.cursor {
                "›"
            } else {
                " "
            };
            let gutter = self.tinted(breakpoint, Color::Red)
                + &self.tinted(&format!("{number:>3}{mark}"), Color::Yellow);
            [gutter, before, styled(&part(start, end), Style::reverse), part(end, whole.end)]
                .concat()
        };
        (first_visible(self.cursor - 1, self.line_count(), height) + 1..=self.line_count())
            .take(height)
            .map(line)
            .collect()
    }

    fn code_lines(&self, height: usize) -> Vec<String> {
        let Snapshot { code, offset, .. } = &self.snapshot;
        let line = |row: &crate::learn::debug::listing::Row| {
            let label = row.label.as_deref().unwrap_or("");
            let is_next = row.offset == *offset;
            let text = format!(
                "{label:<3}{:>3}{}{} {}",
                row.offset,
                if is_next { "▶" } else { " " },
                row.op,
                printable(row.operand.as_deref().unwrap_or(""))
            );
            if is_next { styled(&text, Style::reverse) } else { text }
        };
        code[first_visible(*offset, code.len(), height)..].iter().take(height).map(line).collect()
    }
}

/// Puts as many items on each line as fit.
fn packed(items: &[String], width: usize) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for item in items {
        match lines.last_mut().filter(|line| line.width() + item.width() + 2 < width) {
            Some(line) => line.extend([", ", item]),
            None => lines.push(item.clone()),
        }
    }
    lines.iter().map(|line| format!(" {}", printable(line))).collect()
}

#[cfg(test)]
#[path = "panes_tests.rs"]
mod tests;
