//! A trace's events, written as they happen.

use serde_json::json;

use super::Format;
use super::calls::{CallTree, DEEPEST_INDENT};
use super::table::{markdown_row, markdown_table, padded};
use crate::debug::stack::{Waiting, WholeStack};
use crate::debug::trace::{Event, Instruction, Sink};
use crate::diagnostic::{abbreviate, grouped, printable};

/// What comes before the first event.
pub(crate) fn header(calls: bool, format: Format) -> String {
    match (calls, format) {
        (false, Format::Text) => format!("line  {}  stack afterwards\n", padded("instruction", 32)),
        (false, Format::Markdown) => {
            markdown_table(&["function", "line", "offset", "op", "operand", "stack"], &[])
        }
        _ => String::new(),
    }
}

pub(crate) fn sink(calls: bool, format: Format) -> Sink {
    let mut tree = CallTree::new(format);
    Box::new(move |event, out| {
        let text = match (event, format) {
            (Event::Output(text), Format::Json) => format!("{}\n", json!({"output": text})),
            (event, _) if calls => tree.draw(event),
            (Event::Instruction(instruction), _) => row(&instruction, format),
            (Event::Output(text), Format::Text) => {
                text.lines().map(|line| format!("      output: {}\n", printable(line))).collect()
            }
            (Event::Output(text), _) => {
                text.lines().map(|line| markdown_row(&["", "", "", "output", line, ""])).collect()
            }
            _ => String::new(),
        };
        out.write_all(text.as_bytes())
    })
}

/// `f: 74 │ f: 73 │ 72  1`: each caller that has operands waiting, and then the call that is running.
fn in_one_line(stack: &WholeStack) -> String {
    let Some((running, callers)) = stack.frames.split_last() else { return String::new() };
    let cut = (stack.left_out > 0).then(|| format!("… {} more calls", grouped(stack.left_out)));
    let caller = |Waiting { function, operands }: &Waiting| {
        (!operands.is_empty()).then(|| format!("{function}: {}", operands.join("  ")))
    };
    let parts = cut.into_iter().chain(callers.iter().filter_map(caller));
    parts.chain([running.operands.join("  ")]).collect::<Vec<_>>().join(" │ ")
}

fn row(instruction: &Instruction, format: Format) -> String {
    let Instruction { function, depth, offset, op, operand, line, stack } = instruction;
    let shown = operand.as_deref().unwrap_or("");
    let items = || stack.as_ref().map_or("(stopped)".to_owned(), in_one_line);
    match format {
        Format::Text => {
            let indent = "│ ".repeat((depth - 1).min(DEEPEST_INDENT));
            let instruction = padded(&format!("{indent}{op} {}", abbreviate(shown, 20)), 32);
            printable(format!("{line:>4}  {instruction}  {}", items()).trim_end()) + "\n"
        }
        Format::Markdown => markdown_row(&[
            &**function,
            &line.to_string(),
            &offset.to_string(),
            op,
            shown,
            &items(),
        ]),
        Format::Json => {
            let stack = stack.as_ref().and_then(|stack| stack.frames.last());
            let row = json!({
                "function": &**function,
                "offset": offset,
                "op": op,
                "operand": operand,
                "line": line,
                "stack": stack.map_or(&[][..], |frame| &frame.operands),
            });
            format!("{row}\n")
        }
    }
}
