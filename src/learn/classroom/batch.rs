//! Marks a whole class, from a spreadsheet.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::problems::Topic;
use super::{Key, Mark, Question, Slip, Target};
use crate::base::spreadsheet::{self, Record};
use crate::learn::notation::Notation;
use crate::learn::{Language, notation, say};
use crate::number::Context;

/// How far down the header may be, under a title.
const TITLE_ROWS: usize = 20;

pub(crate) struct Class {
    pub separator: u8,
    /// The header and each row, with `correct`, `mistakes` and `note` added.
    pub rows: Vec<Vec<String>>,
    pub right: usize,
    pub wrong: usize,
    pub unmarked: usize,
    /// How many answers have each slip.
    pub slips: BTreeMap<Slip, usize>,
}

/// What holds for every row that does not say otherwise.
#[derive(Clone, Copy)]
pub(crate) struct Defaults {
    pub topic: Option<Topic>,
    pub step: Option<usize>,
    pub integer_division: bool,
    pub from: Option<Notation>,
    pub language: Language,
}

struct Columns {
    count: usize,
    question: usize,
    answer: usize,
    to: Option<usize>,
    from: Option<usize>,
    topic: Option<usize>,
    step: Option<usize>,
}

impl Columns {
    fn of(header: &[String]) -> Option<Self> {
        let find = |names: [&str; 2]| {
            header.iter().position(|cell| names.contains(&&*typed(cell).to_lowercase()))
        };
        Some(Self {
            count: header.iter().rposition(|cell| !cell.trim().is_empty())? + 1,
            question: find(["question", "题目"])?,
            answer: find(["answer", "答案"])?,
            to: find(["to", "目标"]),
            from: find(["from", "来源"]),
            topic: find(["topic", "题型"]),
            step: find(["step", "步骤"]),
        })
    }
}

/// A cell as it was typed. A `'` in front is how a spreadsheet is told that it is text.
fn typed(cell: &str) -> &str {
    let cell = cell.trim_matches(crate::base::is_space);
    let quoted = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    quoted.or(cell.strip_prefix('\'')).unwrap_or(cell)
}

/// The error says what the file lacks.
pub(crate) fn mark_class(
    text: &str,
    defaults: Defaults,
    context: &Context,
) -> Result<Class, String> {
    let (declared, text) = spreadsheet::declared_separator(text);
    let header_with = |separator| {
        let records = spreadsheet::records(text, separator, TITLE_ROWS);
        records
            .iter()
            .enumerate()
            .find_map(|(index, it)| Some((separator, index, Columns::of(&it.cells)?)))
    };
    let (separator, header, columns) = declared
        .into_iter()
        .chain(spreadsheet::SEPARATORS)
        .chain([b'|'])
        .find_map(header_with)
        .ok_or("no row near the top names the columns `question` and `answer`")?;
    if columns.to.or(columns.topic).is_none() && defaults.topic.is_none() {
        return Err(
            "nothing says what the questions ask for: give `--to` or `--topic`, or add a column `to` or `topic`".to_owned()
        );
    }
    let mut records = spreadsheet::records(text, separator, usize::MAX).split_off(header);
    let names = records[0].cells.iter().map(|cell| typed(cell).to_lowercase());
    if names.filter(|name| name == "question" || name == "answer").count() > 2 {
        return Err("two columns are named `question`, or `answer`; keep one of each".to_owned());
    }
    let filled = |record: &Record| {
        record.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    };
    let width = records.iter().map(filled).max().unwrap_or(0);
    let mut class = Class {
        separator,
        rows: Vec::new(),
        right: 0,
        wrong: 0,
        unmarked: 0,
        slips: BTreeMap::new(),
    };
    let mut marker = Marker { columns, defaults, context, exercises: HashMap::default() };
    for (index, record) in records.iter_mut().enumerate() {
        context.budget.step().map_err(|stop| stop.to_string())?;
        let results = match index {
            0 => ["correct", "mistakes", "note"].map(String::from),
            _ => class.count(marker.mark(record), defaults.language),
        };
        record.cells.resize(width, String::new());
        class.rows.push(
            record.cells.iter().chain(&results).map(|cell| spreadsheet::guarded(cell)).collect(),
        );
    }
    Ok(class)
}

impl Class {
    fn count(&mut self, outcome: Result<Mark, String>, language: Language) -> [String; 3] {
        let mark = match outcome {
            Ok(mark) => mark,
            Err(note) => {
                self.unmarked += 1;
                return [String::new(), String::new(), note];
            }
        };
        *(if mark.is_correct() { &mut self.right } else { &mut self.wrong }) += 1;
        mark.mistakes.iter().for_each(|&slip| *self.slips.entry(slip).or_default() += 1);
        let names: Vec<_> = mark.mistakes.iter().map(|slip| slip.name()).collect();
        let note = if mark.is_correct() { String::new() } else { mark.note(language) };
        [mark.is_correct().to_string(), names.join(" "), note]
    }

    /// For the teacher: the totals, and the commonest mistakes first.
    pub fn summary(&self, language: Language) -> String {
        let Self { right, wrong, unmarked, .. } = self;
        let mut text = say!(
            language,
            "{right} right, {wrong} wrong, {unmarked} not marked.\n",
            "正确 {right}，错误 {wrong}，未批改 {unmarked}。\n"
        );
        let mut slips: Vec<_> = self.slips.iter().collect();
        slips.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        if !slips.is_empty() {
            text += &say!(language, "The commonest mistakes:\n", "最常见的错误：\n");
        }
        for (slip, count) in slips {
            text += &format!("{count:>6}  {}: {}\n", slip.name(), slip.lesson(language));
        }
        text
    }
}

struct Marker<'a> {
    columns: Columns,
    defaults: Defaults,
    context: &'a Context,
    /// A class answers the same few questions many times.
    exercises: HashMap<Question, Result<Key, String>>,
}

impl Marker<'_> {
    /// The error is a note on why the row cannot be marked.
    fn mark(&mut self, record: &Record) -> Result<Mark, String> {
        let (Columns { count, question, answer, to, from, topic, step }, language, line) =
            (&self.columns, self.defaults.language, record.line);
        let cell = |index: usize| record.cells.get(index).map_or("", |cell| typed(cell));
        if record.is_unclosed {
            return Err(say!(
                language,
                "Line {line} has a quote that is never closed.",
                "第 {line} 行的引号没有闭合。"
            ));
        }
        if (*count..record.cells.len()).any(|index| !cell(index).is_empty()) {
            return Err(say!(
                language,
                "Line {line} has more cells than the header. Put quotes round an answer that holds the separator.",
                "第 {line} 行的单元格比表头多。含有分隔符的答案要加引号。",
            ));
        }
        let answer = cell(*answer);
        if answer.starts_with('#') && answer.ends_with(['?', '!']) || answer.starts_with("Err:") {
            return Err(say!(
                language,
                "The spreadsheet took this answer for a formula. Format the column as text, and enter it again.",
                "电子表格把这个答案当成了公式。请把该列设为文本后重新输入。",
            ));
        }
        let word = |index: &Option<usize>| index.map(cell).filter(|word| !word.is_empty());
        let unknown = |word: &str| {
            say!(
                language,
                "`{word}` is not postfix, prefix, infix or value.",
                "`{word}` 不是 postfix、prefix、infix 或 value。"
            )
        };
        let to =
            word(to).map(|word| target_named(word).ok_or_else(|| unknown(word))).transpose()?;
        // A teacher's own column `topic` may hold anything, so it counts only where nothing else says.
        let named = word(topic).map(|word| {
            Topic::NAMES
                .iter()
                .find(|it| it.1.eq_ignore_ascii_case(&word.replace([' ', '_'], "-")))
                .map(|it| it.0)
                .ok_or(word)
        });
        let topic = match (to.map(Topic::from), named, self.defaults.topic) {
            (Some(topic), ..) | (_, Some(Ok(topic)), _) | (.., Some(topic)) => topic,
            (_, Some(Err(word)), _) => {
                return Err(say!(language, "`{word}` is not a topic.", "`{word}` 不是题型。"));
            }
            _ => {
                return Err(say!(
                    language,
                    "The cell `to` or `topic` is empty.",
                    "`to` 或 `topic` 单元格为空。"
                ));
            }
        };
        let step = word(step)
            .map_or(self.defaults.step, |it| it.trim_end_matches(".0").parse().ok())
            .filter(|_| topic == Topic::StackAtStep);
        let from = word(from)
            .map(|word| target_named(word).and_then(Target::notation).ok_or_else(|| unknown(word)))
            .transpose()?;
        let (from, context) = (from.or(self.defaults.from), self.context);
        context.checks.renew();
        let (text, integer_division) = (
            notation::without_sentinels(cell(*question)).into_owned(),
            self.defaults.integer_division,
        );
        let exercise = self
            .exercises
            .entry(Question { text, topic, step, from, integer_division })
            .or_insert_with_key(|question| {
                Key::new(question, context).map_err(|error| {
                    say!(
                        language,
                        "The question cannot be read: {}.",
                        "无法读取题目：{}。",
                        error.message
                    )
                })
            });
        let exercise = exercise.as_ref().map_err(String::clone)?;
        let mark = exercise.mark(answer, language, context);
        // A question that may have been misread is no ground for calling an answer wrong.
        match exercise.warnings(&notation::without_sentinels(cell(*question))).first() {
            Some(warning) if !mark.is_correct() => Err(say!(
                language,
                "The question is unclear: {}.",
                "题目有歧义：{}。",
                warning.message
            )),
            _ => Ok(mark),
        }
    }
}

fn target_named(word: &str) -> Option<Target> {
    let word = word.to_lowercase();
    Some(match word.trim_start_matches("to").trim_start_matches([' ', '-']) {
        "postfix" | "rpn" | "后缀" => Target::Postfix,
        "prefix" | "前缀" => Target::Prefix,
        "infix" | "中缀" => Target::Infix,
        "value" | "evaluate" | "值" => Target::Value,
        _ => return None,
    })
}
