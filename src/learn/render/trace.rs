//! A trace's events, written as they happen.

use serde_json::json;

use super::calls::{CallTree, DEEPEST_INDENT, count_of_calls, totals};
use super::table::{markdown_row, markdown_table, padded};
use super::{Format, Table, tree};
use crate::base::{Limit, abbreviate, grouped, printable};
use crate::learn::Outline;
use crate::learn::debug::stack::{Waiting, WholeStack};
use crate::learn::debug::trace::{Event, Instruction, Sink};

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
    if matches!(format, Format::Svg | Format::Latex) {
        return picture_sink(calls, format);
    }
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

/// A picture is drawn when the run has ended.
fn picture_sink(calls: bool, format: Format) -> Sink {
    let (mut outline, mut open) = (Outline::default(), Vec::new());
    let mut table = Table::new(&["line", "instruction", "stack afterwards"], Vec::new());
    Box::new(move |event, out| {
        match event {
            Event::Instruction(Instruction { op, operand, line, stack, .. }) => {
                let instruction = format!("{op} {}", abbreviate(&operand.unwrap_or_default(), 20));
                table.rows.push(vec![
                    line.to_string(),
                    instruction,
                    stack.as_ref().map_or("(stopped)".to_owned(), in_one_line),
                ]);
            }
            Event::Call { function, arguments, .. } => {
                open.push(outline.add(
                    open.len(),
                    format!("{function}({})", arguments.join(", ")),
                    None,
                ));
            }
            Event::Return(result) if let Some(call) = open.pop() => {
                outline.branches[call].label +=
                    &result.map_or(" failed".to_owned(), |it| format!(" = {it}"));
            }
            Event::Folded(count) => {
                _ = outline.add(open.len(), format!("… {}", count_of_calls(count)), None)
            }
            Event::Output(text) => {
                table
                    .rows
                    .extend(text.lines().map(|line| {
                        vec![String::new(), "output".to_owned(), abbreviate(line, 60)]
                    }));
            }
            Event::Return(_) => {}
            Event::End { calls: count, deepest } => {
                let picture: Result<_, Limit> = match calls {
                    true => tree::picture(&outline, &[totals(count, deepest)], "calls", format),
                    false => table.draw("trace", format, None),
                };
                let too_large =
                    |limit| std::io::Error::other(format!("{limit}; `--limit` cuts the trace"));
                return out.write_all(picture.map_err(too_large)?.as_bytes());
            }
        }
        Ok(())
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
        Format::Markdown | Format::Svg | Format::Latex => markdown_row(&[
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
