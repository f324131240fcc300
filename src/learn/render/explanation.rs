//! Step tables and expression trees.

use serde_json::json;

use super::{Format, Table, tree};
use crate::base::Limit;
use crate::learn::classroom::problems::answer_in_words;
use crate::learn::notation::{Explanation, Row};
use crate::learn::{Language, say};

/// The table, with only the rows that `rows` gives.
pub(super) fn table(
    explanation: &Explanation,
    rows: impl Iterator<Item = usize>,
    language: Language,
) -> Table {
    let rows = rows.map(|row| explanation.cells(row, language)).collect();
    Table { header: explanation.header(language), rows, foot: Vec::new(), ends_in_prose: true }
}

/// After an error, this is the rows that came before it.
pub(crate) fn explanation(
    explanation: &Explanation,
    language: Language,
    format: Format,
    width: Option<usize>,
) -> Result<String, Limit> {
    if explanation.result.is_err() && explanation.rows.is_empty() {
        return Ok(String::new());
    }
    if format == Format::Json {
        return Ok(as_json(explanation));
    }
    let Some((outline, orders @ [_, infix, _])) = &explanation.tree else {
        let table = Table {
            foot: foot(explanation, language),
            ..table(explanation, 0..explanation.rows.len(), language)
        };
        return table.draw(explanation.method.name(), format, width);
    };
    let orders = traversals(orders, language);
    let text = || format!("{}\n\n{}\n", tree::top_down(outline), orders.join("\n"));
    match format {
        Format::Svg | Format::Latex => tree::picture(outline, &orders, infix, format),
        // No token has a backtick in it.
        Format::Markdown => Ok(format!("```text\n{}```\n", text())),
        _ => Ok(text()),
    }
}

pub(crate) fn foot(explanation: &Explanation, language: Language) -> Vec<String> {
    let Ok(result) = &explanation.result else { return Vec::new() };
    let depths: Vec<_> = explanation
        .depths()
        .map(|(column, depth)| format!("{} {depth}", column.title(language)))
        .collect();
    let depths = depths.join(&say!(language, ", ", "，"));
    let notation = explanation
        .notation
        .map(|it| say!(language, "read as {}; ", "按{}表达式读入；", it.in_words(language)));
    vec![
        say!(
            language,
            "{}greatest depth: {depths}",
            "{}最大深度：{depths}",
            notation.unwrap_or_default()
        ),
        say!(language, "result: {}", "结果：{}", answer_in_words(result, language)),
    ]
}

pub(crate) fn traversals(
    [prefix, infix, postfix]: &[String; 3],
    language: Language,
) -> [String; 3] {
    [
        say!(language, "pre-order  (prefix):  {prefix}", "先序遍历（前缀）：{prefix}"),
        say!(language, "in-order   (infix):   {infix}", "中序遍历（中缀）：{infix}"),
        say!(language, "post-order (postfix): {postfix}", "后序遍历（后缀）：{postfix}"),
    ]
}

fn as_json(explanation: &Explanation) -> String {
    let step = |row: &Row| {
        let mut object = json!({"token": row.token.as_deref().unwrap_or("end")});
        for (column, stack) in explanation.columns.iter().zip(&row.stacks) {
            object[column.title(Language::English)] = json!(stack);
        }
        (object["note"], object["actions"]) = (json!(row.note), json!(row.actions));
        object
    };
    let object = json!({
        "method": explanation.method.name(),
        "steps": explanation.rows.iter().map(step).collect::<Vec<_>>(),
        "result": explanation.result.as_ref().ok(),
        "notation": explanation.notation.map(|notation| notation.name()),
        "depth": explanation.depth,
    });
    let mut text = object.to_string();
    if let Some((outline, _)) = &explanation.tree {
        text.insert_str(
            text.len() - 1,
            &format!(",\"tree\":{}", tree::json(outline, |_| String::new())),
        );
    }
    text + "\n"
}
