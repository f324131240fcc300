//! Draws calls as a tree, a row at a time:
//!
//! ```text
//! fact(2)
//! ├─ fact(1) = 1
//! └─ = 2
//! ```

use serde_json::json;

use super::Format;
use super::table::escape_markdown;
use crate::base::{grouped, printable};
use crate::learn::debug::trace::Event;

/// Deeper calls are indented no further.
pub(super) const DEEPEST_INDENT: usize = 24;

pub(super) struct CallTree {
    format: Format,
    /// How many calls are open.
    depth: usize,
    /// The latest call, held back in case its result can go on the same row, and whether it repeats one.
    held: Option<(String, bool)>,
}

impl CallTree {
    pub fn new(format: Format) -> Self {
        Self { format, depth: 0, held: None }
    }

    fn row(&self, depth: usize, branch: &str, text: &str) -> String {
        let depth = depth.min(DEEPEST_INDENT);
        match (self.format, depth) {
            (Format::Markdown, _) => format!("{}- {}\n", "  ".repeat(depth), escape_markdown(text)),
            (_, 0) => printable(text) + "\n",
            _ => format!("{}{branch} {}\n", "│  ".repeat(depth - 1), printable(text)),
        }
    }

    fn release(&mut self) -> String {
        self.held
            .take()
            .map(|(call, is_repeat)| self.call_row(self.depth - 1, call, is_repeat))
            .unwrap_or_default()
    }

    pub fn draw(&mut self, event: Event) -> String {
        match (event, self.format) {
            (Event::Call { function, arguments, .. }, Format::Json) => {
                self.depth += 1;
                format!(
                    "{}\n",
                    json!({"call": &*function, "arguments": arguments, "depth": self.depth})
                )
            }
            (Event::Return(result), Format::Json) => {
                self.depth -= 1;
                format!("{}\n", json!({"return": result, "depth": self.depth + 1}))
            }
            (Event::Call { function, arguments, is_repeat }, _) => {
                let earlier = self.release();
                self.depth += 1;
                self.held = Some((format!("{function}({})", arguments.join(", ")), is_repeat));
                earlier
            }
            (Event::Return(result), _) => {
                self.depth -= 1;
                let outcome = result.map_or("failed".to_owned(), |value| format!("= {value}"));
                match self.held.take() {
                    Some((call, is_repeat)) => {
                        self.call_row(self.depth, format!("{call} {outcome}"), is_repeat)
                    }
                    None => self.row(self.depth + 1, "└─", &outcome),
                }
            }
            (Event::Output(text), _) => {
                let earlier = self.release();
                earlier
                    + &text
                        .lines()
                        .map(|line| self.row(self.depth, "│ ", &format!("output: {line}")))
                        .collect::<String>()
            }
            (_, Format::Json) | (Event::Instruction(_), _) => String::new(),
            (Event::Folded(calls), _) => {
                self.release()
                    + &self.row(
                        self.depth,
                        "├─",
                        &format!("… {}, not shown", count_of_calls(calls)),
                    )
            }
            (Event::End { calls, deepest }, format) => {
                let gap = if format == Format::Markdown { "\n" } else { "" };
                format!("{gap}{}\n", totals(calls, deepest))
            }
        }
    }

    fn call_row(&self, depth: usize, text: String, is_repeat: bool) -> String {
        self.row(depth, "├─", &(text + if is_repeat { "  (again)" } else { "" }))
    }
}

pub(super) fn totals(calls: usize, deepest: usize) -> String {
    format!("{}, greatest depth {}", count_of_calls(calls), grouped(deepest))
}

pub(super) fn count_of_calls(count: usize) -> String {
    format!("{} call{}", grouped(count), if count == 1 { "" } else { "s" })
}
