//! The mark for one answer.

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::explanation;
use super::table::{padded, wrapped};
use crate::base::printable;
use crate::learn::classroom::{Exercise, Key, Mark};
use crate::learn::{Language, say};
use crate::number::Context;

pub(crate) fn json(key: &Key, mark: &Mark, language: Language) -> String {
    let object = json!({
        "correct": mark.is_correct(),
        "expected": key.expected(),
        "position": mark.position,
        "mistakes": mark.mistakes.iter().map(|slip| slip.name()).collect::<Vec<_>>(),
        "note": mark.note(language),
    });
    format!("{object}\n")
}

pub(crate) fn any_text(
    key: &Key,
    mark: &Mark,
    language: Language,
    width: Option<usize>,
    context: &Context,
) -> String {
    match key {
        Key::Exercise(exercise) => text(exercise, mark, language, width, context),
        _ if mark.is_correct() => format!("{}\n", mark.fault),
        _ => {
            let lines = [say!(language, "Wrong. {}", "错误。{}", mark.fault)]
                .into_iter()
                .chain(mark.meaning.clone());
            lines.map(|line| printable(&line) + "\n").collect()
        }
    }
}

pub(crate) fn text(
    exercise: &Exercise,
    mark: &Mark,
    language: Language,
    width: Option<usize>,
    context: &Context,
) -> String {
    let Some(position) = mark.position else { return format!("{}\n", mark.fault) };
    let paragraph =
        |text: &str| wrapped(&printable(text), width.unwrap_or(80).min(100)).join("\n") + "\n";
    let label = |text: String| format!("  {}", padded(&text, 10));
    let before: usize = mark.tokens.iter().take(position - 1).map(|token| token.width() + 1).sum();
    let pointer = "^".repeat(mark.tokens.get(position - 1).map_or(1, |token| token.width().max(1)));
    let mut out = paragraph(&say!(language, "Wrong. {}", "错误。{}", mark.fault));
    out += &format!(
        "\n{}{}\n{}{}\n{}{}{pointer}\n",
        label(say!(language, "right", "正确答案")),
        printable(&exercise.expected),
        label(say!(language, "yours", "你的答案")),
        printable(&mark.tokens.join(" ")),
        label(String::new()),
        " ".repeat(before),
    );
    if let Some(meaning) = &mark.meaning {
        out += &format!("\n{}", paragraph(meaning));
    }
    let table = exercise.table(language, context);
    let (heading, rows) = match exercise.wrong_turn(mark, &table, context) {
        Some(row) => (
            say!(language, "It leaves the path at step {}:", "从第 {} 步开始出错：", row + 1),
            row.saturating_sub(1)..row + 1,
        ),
        None => (say!(language, "The steps are:", "正确的步骤是："), 0..table.rows.len()),
    };
    out += &format!("\n{heading}\n{}", explanation::table(&table, rows, language).text(width));
    out.extend(mark.doubt(language).map(|doubt| format!("\n{}", paragraph(&doubt))));
    for slip in &mark.mistakes {
        out += &format!(
            "\n{}",
            paragraph(&say!(
                language,
                "Mistake ({}): {}",
                "错因（{}）：{}",
                slip.name(),
                slip.lesson(language)
            ))
        );
    }
    out
}
