//! Step tables and expression trees.

use serde_json::json;

use super::Format;
use super::table::{escape_markdown, markdown_table, text_table};
use crate::notation::{Explanation, Row};

pub(crate) fn explanation(
    explanation: &Explanation,
    format: Format,
    width: Option<usize>,
) -> String {
    let Explanation { method, columns, steps, drawing, result } = explanation;
    let header = [&["token"], *columns, &["why"]].concat();
    let cells = |step: &Row| {
        [step.token.clone()]
            .into_iter()
            .chain(step.stacks.iter().map(|stack| stack.join(" ")))
            .chain([step.note.clone()])
            .collect()
    };
    let rows: Vec<Vec<_>> = steps.iter().map(cells).collect();
    match (format, drawing) {
        (Format::Text, Some(drawing)) => format!("{drawing}\n"),
        (Format::Text, None) => format!("{}result: {result}\n", text_table(&header, &rows, width)),
        // No token has a backtick in it.
        (Format::Markdown, Some(drawing)) => format!("```text\n{drawing}\n```\n"),
        (Format::Markdown, None) => {
            format!("{}\nResult: {}\n", markdown_table(&header, &rows), escape_markdown(result))
        }
        (Format::Json, _) => {
            let step = |step: &Row| {
                let mut object = json!({"token": step.token});
                columns
                    .iter()
                    .zip(&step.stacks)
                    .for_each(|(column, stack)| object[column] = json!(stack));
                object["note"] = json!(step.note);
                object
            };
            let method = method.name();
            let steps: Vec<_> = steps.iter().map(step).collect();
            format!("{}\n", json!({"method": method, "steps": steps, "result": result}))
        }
    }
}
