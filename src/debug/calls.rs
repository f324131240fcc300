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
use crate::diagnostic::printable;

/// Deeper calls are indented no further.
pub(super) const DEEPEST_INDENT: usize = 24;

pub(super) struct CallTree {
    format: Format,
    /// How many open calls are shown, and how many more inside them are past the limit.
    depth: usize,
    hidden: usize,
    /// The latest call, held back in case its result can go on the same row.
    held: Option<String>,
}

impl CallTree {
    pub fn new(format: Format) -> Self {
        Self { format, depth: 0, hidden: 0, held: None }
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
        self.held.take().map(|call| self.row(self.depth - 1, "├─", &call)).unwrap_or_default()
    }

    /// Takes the function's name and arguments, or `None` for a call that is not to be shown.
    pub fn enter(&mut self, call: Option<(String, Vec<String>)>) -> String {
        let earlier = self.release();
        let Some((function, arguments)) = call else {
            self.hidden += 1;
            return earlier;
        };
        self.depth += 1;
        if self.format == Format::Json {
            return format!(
                "{}\n",
                json!({"call": function, "arguments": arguments, "depth": self.depth})
            );
        }
        self.held = Some(format!("{function}({})", arguments.join(", ")));
        earlier
    }

    /// `result` gives `None` for a call that failed.
    pub fn leave(&mut self, result: impl FnOnce() -> Option<String>) -> String {
        if self.hidden > 0 {
            self.hidden -= 1;
            return String::new();
        }
        self.depth -= 1;
        if self.format == Format::Json {
            return format!("{}\n", json!({"return": result(), "depth": self.depth + 1}));
        }
        let outcome = result().map_or("failed".to_owned(), |value| format!("= {value}"));
        match self.held.take() {
            Some(call) => self.row(self.depth, "├─", &format!("{call} {outcome}")),
            None => self.row(self.depth + 1, "└─", &outcome),
        }
    }

    pub fn printed(&mut self, text: &str) -> String {
        self.release()
            + &text
                .lines()
                .map(|line| self.row(self.depth, "│ ", &format!("output: {line}")))
                .collect::<String>()
    }
}
