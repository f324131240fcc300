//! Draws the stepper's panes. They fit 80 by 24, and grow with the terminal.

use std::collections::BTreeSet;

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint::*, Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Paragraph, Wrap};
use unicode_width::UnicodeWidthStr;

use crate::base::{abbreviate, printable};
use crate::learn::debug::stepper::Snapshot;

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

fn inner_height(area: Rect) -> usize {
    area.height.saturating_sub(2).into()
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

    fn tint(&self, color: Color) -> Style {
        if self.color { Style::new().fg(color) } else { Style::new() }
    }

    fn pane(&self, frame: &mut Frame<'_>, area: Rect, title: &str, lines: Vec<Line<'_>>) {
        let block = Block::bordered()
            .border_style(self.tint(Color::DarkGray))
            .title(Span::styled(format!(" {} ", printable(title)), self.tint(Color::Cyan).bold()));
        frame.render_widget(Paragraph::new(lines).block(block), area);
    }

    pub fn draw(&self, frame: &mut Frame<'_>) {
        let snapshot = &self.snapshot;
        let status = match (&snapshot.ending, self.is_running) {
            _ if snapshot.question.is_some() => {
                "waiting for input: Enter sends the line, and Ctrl-D ends the input".to_owned()
            }
            (Some(ending), _) => format!("step {}: {}", snapshot.time, printable(ending)),
            (_, true) => "running; Ctrl-C pauses, and q quits".to_owned(),
            _ => format!("step {}", snapshot.time),
        };
        let status_height =
            (status.width() / usize::from(frame.area().width.max(1)) + 1).min(3) as u16;
        let [top, middle, bottom, status_area, keys] =
            Layout::vertical([Fill(9), Fill(7), Fill(5), Length(status_height), Length(2)])
                .areas(frame.area());
        let [source, code] = Layout::horizontal([Fill(5), Fill(3)]).areas(top);
        let [stack, frames, globals] =
            Layout::horizontal([Fill(3), Fill(3), Fill(3)]).areas(middle);
        self.pane(frame, source, &snapshot.source.name, self.source_lines(source));
        self.pane(frame, code, &snapshot.function, self.code_lines(inner_height(code)));
        self.pane(frame, stack, "stack, top first", self.stack_lines(inner_height(stack)));
        let call = |(name, locals): &(String, Vec<String>)| {
            Line::from(vec![
                Span::from(format!("{name}  ")).bold(),
                printable(&locals.join(", ")).into(),
            ])
        };
        // The innermost call has a line for each few locals, since those are the ones being watched.
        let innermost = snapshot.frames.iter().take(1).flat_map(|(name, locals)| {
            [Line::from(name.clone()).bold()]
                .into_iter()
                .chain(packed(locals, frames.width.saturating_sub(3).into()))
        });
        self.pane(
            frame,
            frames,
            &format!("calls ({})", snapshot.depth),
            innermost.chain(snapshot.frames.iter().skip(1).map(call)).collect(),
        );
        self.pane(
            frame,
            globals,
            "globals",
            packed(&snapshot.globals, globals.width.saturating_sub(3).into()),
        );
        let output = snapshot.question.as_ref().map_or_else(
            || snapshot.output.clone(),
            |question| format!("{}{question}{}█", snapshot.output, self.answer),
        );
        let lines: Vec<_> = output.lines().map(|line| Line::from(printable(line))).collect();
        self.pane(
            frame,
            bottom,
            if snapshot.question.is_some() { "input" } else { "output" },
            lines[lines.len().saturating_sub(inner_height(bottom))..].to_vec(),
        );
        frame.render_widget(
            Paragraph::new(status).wrap(Wrap { trim: true }).style(self.tint(Color::Yellow).bold()),
            status_area,
        );
        let key = |(key, action): &(&'static str, &str)| {
            [Span::styled(*key, self.tint(Color::Cyan).bold()), format!(" {action}   ").into()]
        };
        frame.render_widget(
            Paragraph::new(KEYS.map(|row| row.iter().flat_map(key).collect::<Line<'_>>()).to_vec()),
            keys,
        );
    }

    /// The operands of the call that is running, and under them those that its callers have waiting.
    fn stack_lines(&self, height: usize) -> Vec<Line<'_>> {
        let mut lines = Vec::new();
        for (index, frame) in self.snapshot.stack.frames.iter().rev().enumerate() {
            let owner = if index == 0 { String::new() } else { format!("  in {}", frame.function) };
            let line =
                |text: &String| Line::from(vec![printable(text).into(), printable(&owner).dim()]);
            lines.extend(frame.operands.iter().rev().map(line));
        }
        if lines.len() > height || self.snapshot.stack.left_out > 0 {
            lines.truncate(height.saturating_sub(1));
            lines.push(Line::from("… and more below").dim());
        }
        lines
    }

    fn source_lines(&self, area: Rect) -> Vec<Line<'_>> {
        let source = &self.snapshot.source;
        let span = self.snapshot.span;
        let height = inner_height(area);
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
            let room = usize::from(area.width).saturating_sub(20);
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
            let gutter = [
                Span::styled(breakpoint, self.tint(Color::Red)),
                Span::styled(format!("{number:>3}{mark}"), self.tint(Color::Yellow)),
            ];
            gutter
                .into_iter()
                .chain([before.into(), part(start, end).reversed(), part(end, whole.end).into()])
                .collect()
        };
        (first_visible(self.cursor - 1, self.line_count(), height) + 1..=self.line_count())
            .take(height)
            .map(line)
            .collect()
    }

    fn code_lines(&self, height: usize) -> Vec<Line<'_>> {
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
            if is_next { Line::from(text).reversed() } else { Line::from(text) }
        };
        code[first_visible(*offset, code.len(), height)..].iter().take(height).map(line).collect()
    }
}

/// Puts as many items on each line as fit.
fn packed(items: &[String], width: usize) -> Vec<Line<'static>> {
    let mut lines = Vec::<String>::new();
    for item in items {
        match lines.last_mut().filter(|line| line.width() + item.width() + 1 < width) {
            Some(line) => line.extend([", ", item]),
            None => lines.push(item.clone()),
        }
    }
    lines.iter().map(|line| Line::from(format!(" {}", printable(line)))).collect()
}

#[cfg(test)]
#[path = "panes_tests.rs"]
mod tests;
