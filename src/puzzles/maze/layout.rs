//! Finds the grid in a file as people save it, and cuts it into cells.

use super::build::{Builder, Dialect, Legend, whole_part};
use super::{Maze, MazeError, Position};
use crate::base::spreadsheet;

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

/// How a line divides into cells.
#[derive(Clone, Copy)]
enum Cut {
    /// Every `stride`th character after the indent is a cell, up to `width` characters.
    Characters {
        indent: usize,
        stride: usize,
        width: usize,
    },
    Words,
    /// Fields from `first` up to `end` are cells. An empty one is open if nothing else means open.
    Fields {
        separator: char,
        first: usize,
        end: usize,
        empty_is_open: bool,
    },
}

const SEPARATORS: [char; 3] = [',', ';', '\t'];

pub(crate) fn read(text: &str, legend: &Legend) -> Result<Maze, MazeError> {
    let text = spreadsheet::declared_separator(spreadsheet::unfenced(text)).1;
    let all: Vec<_> = (1..).zip(text.lines()).map(|(number, text)| Line { number, text }).collect();
    let mut lines = trim_blank(&all);
    let mut dialect = Dialect::Common;
    let mut doubt = None;
    if let Some(end) = moving_ai_header(lines) {
        (lines, dialect, doubt) = (
            trim_blank(&lines[end..]),
            Dialect::MovingAi,
            Some("a Moving AI map marks neither".to_owned()),
        );
    }
    let has_trees = lines.iter().filter(|line| line.text.contains(['T', 't'])).nth(2).is_some();
    let middle = lines.get(lines.len() / 2).map_or("", |line| line.text);
    let mut is_skipped = |line: &Line<'_>| {
        let is_skipped = !opens_list(line.text)
            && is_title(line.text, legend, has_trees)
            && !is_spoiled_row(line.text, middle);
        if is_skipped && may_place_an_end(line.text) {
            doubt = Some(format!("line {} may give them", line.number));
        }
        is_skipped
    };
    while let [first, rest @ ..] = lines
        && !rest.is_empty()
        && is_skipped(first)
    {
        lines = trim_blank(rest);
    }
    while let [rest @ .., last] = lines
        && !rest.is_empty()
        && !last.text.contains([']', '}'])
        && is_skipped(last)
    {
        lines = trim_blank(rest);
    }
    let (grid, numbers) = split_off_numbers(lines, legend);
    let rows = if grid.first().is_some_and(|line| opens_list(line.text)) {
        bracketed_rows(grid)
    } else {
        without_blank_lines(grid)?
    };
    let cut = Cut::of(&rows, legend);
    let columns = rows.iter().map(|row| cut.cells(row.text).count()).max().unwrap_or(0);
    let is_size = |line: &Line<'_>| {
        numbers_in(line.text)
            .is_some_and(|sizes| sizes == [rows.len(), columns] || sizes == [columns, rows.len()])
    };
    let others = &numbers[usize::from(numbers.first().is_some_and(is_size))..];
    doubt = doubt.or(others
        .first()
        .map(|line| format!("line {} holds only numbers, which may give them", line.number)));
    let has = |characters: &[char]| rows.iter().any(|row| row.text.contains(characters));
    if dialect == Dialect::Common && has(&['%']) && has(&['P', 'p']) {
        dialect = Dialect::PacMan;
    }
    let mut builder = Builder::new(rows.len(), columns, legend)?;
    (builder.dialect, builder.lines, builder.doubt) =
        (dialect, rows.iter().map(|row| row.number).collect(), doubt);
    for (row, line) in rows.iter().enumerate() {
        cut.cells(line.text)
            .enumerate()
            .try_for_each(|(column, cell)| builder.put(Position { row, column }, cell))?;
    }
    builder.finish()
}

/// A spreadsheet's empty row is a line of separators.
fn is_blank(line: &Line<'_>) -> bool {
    line.text.chars().all(|character| {
        character.is_whitespace()
            || SEPARATORS.contains(&character)
            || matches!(character, '"' | '\u{1a}')
    })
}

fn trim_blank<'a, 'b>(lines: &'b [Line<'a>]) -> &'b [Line<'a>] {
    let lines = &lines[lines.iter().take_while(|line| is_blank(line)).count()..];
    &lines[..lines.len() - lines.iter().rev().take_while(|line| is_blank(line)).count()]
}

/// An empty line in a spreadsheet's file, or after every row, is spacing. Any other could be a row of
/// wall or a second maze.
fn without_blank_lines<'a>(lines: &[Line<'a>]) -> Result<Vec<Line<'a>>, MazeError> {
    // Where some cells are empty, a row of empty cells may be part of the maze.
    let is_full_row = |line: &Line<'_>| {
        line.text.contains(SEPARATORS)
            && line.text.split(SEPARATORS).all(|cell| !cell.trim().is_empty())
    };
    let filled = lines.iter().copied().filter(|line| !is_blank(line));
    if filled.clone().all(|line| is_full_row(&line)) {
        return Ok(filled.collect());
    }
    let is_double_spaced =
        lines.len() > 3 && lines.iter().skip(1).step_by(2).all(|line| line.text.is_empty());
    match lines.iter().find(|line| line.text.is_empty()) {
        Some(line) if !is_double_spaced => Err(MazeError::new(
            format!("line {} is empty, in the middle of the maze", line.number),
            "remove the line, or keep one maze to a file",
        )),
        _ => Ok(lines.iter().copied().filter(|line| !line.text.is_empty()).collect()),
    }
}

/// How many lines the header of a Moving AI map takes.
fn moving_ai_header(lines: &[Line<'_>]) -> Option<usize> {
    let starts_with = |line: &Line<'_>, word: &str| {
        line.text.split_whitespace().next().is_some_and(|first| first.eq_ignore_ascii_case(word))
    };
    let start = lines.iter().take(4).position(|line| starts_with(line, "type"))?;
    Some(start + 1 + lines[start..].iter().take(8).position(|line| starts_with(line, "map"))?)
}

/// Whether a line is something like `start: 1 1`.
fn may_place_an_end(text: &str) -> bool {
    let text = text.to_lowercase();
    let mut words = text.split(|character: char| !character.is_alphabetic());
    let numbers =
        text.split(|character: char| !character.is_ascii_digit()).filter(|it| !it.is_empty());
    words.any(|word| matches!(word, "start" | "goal" | "end" | "exit" | "finish"))
        && numbers.count() >= 2
}

/// A title or a caption has a word in it. A row with one or two strange letters is a row with a
/// mistake. A word such as "Test" could be a row only if the walls are trees, written `T`.
fn is_title(text: &str, legend: &Legend, has_trees: bool) -> bool {
    let is_word = |word: &str| {
        let mut letters: Vec<_> = word.chars().take(64).flat_map(char::to_uppercase).collect();
        letters.sort_unstable();
        letters.dedup();
        let strange = letters.iter().filter(|&&letter| !legend.knows(letter)).count();
        let is_a_run = word.chars().count() > 3 * letters.len();
        !is_a_run
            && (letters.len() >= 4
                || (letters.len() == 3
                    && (strange > 0 || (letters.contains(&'T') && !has_trees && word.len() == 4)))
                || (strange > 1 && !word.is_ascii()))
    };
    text.split(|character: char| !character.is_alphabetic())
        .any(|word| word.len() > 1 && is_word(word))
}

/// A row such as `#DIV/0!,0,1,0` has a word in it, but is as wide as another row, and mostly cells.
fn is_spoiled_row(text: &str, other_row: &str) -> bool {
    let width = text.split(SEPARATORS).count();
    let cells = text.split(SEPARATORS).filter(|it| matches!(unquoted(it), "0" | "1")).count();
    2 * cells > width && width == other_row.split(SEPARATORS).count() && !may_place_an_end(text)
}

/// The numbers on a line that holds a few, and nothing else.
fn numbers_in(text: &str) -> Option<Vec<usize>> {
    let parts =
        text.split([' ', ',', ';', '\t', 'x', 'X', '×', '"']).filter(|part| !part.is_empty());
    let numbers: Vec<_> = parts
        .take(9)
        .map(|part| part.parse().ok().filter(|_| part.len() <= 6 && !part.starts_with('+')))
        .collect::<Option<_>>()?;
    (1..=8).contains(&numbers.len()).then_some(numbers)
}

/// Splits off the lines of numbers above and below the grid. A row of a grid may be numbers too, but
/// then it looks like the longest line.
fn split_off_numbers<'a, 'b>(
    mut lines: &'b [Line<'a>],
    legend: &Legend,
) -> (&'b [Line<'a>], Vec<Line<'a>>) {
    let cells = |line: &Line<'_>| {
        line.text
            .chars()
            .filter(|&character| {
                character != ' ' && character != '"' && !SEPARATORS.contains(&character)
            })
            .count()
    };
    let Some(model) = lines.iter().max_by_key(|line| cells(line)).copied() else {
        return (lines, Vec::new());
    };
    let model_parts =
        model.text.split([' ', ',', ';', '\t']).filter(|part| !part.is_empty()).count();
    let model_is_digits =
        model.text.contains(['0', '1']) && !model.text.contains(['#', '%', '*', '[']);
    let is_apart = |line: &Line<'_>| {
        let Some(numbers) = numbers_in(line.text) else { return false };
        let has_strange_digit =
            line.text.chars().any(|digit| digit.is_ascii_digit() && !legend.knows(digit));
        match (model_is_digits, model_parts > 1) {
            (false, _) => true,
            (true, true) => {
                (numbers.len() < model_parts && (numbers.len() <= 2 || has_strange_digit))
                    || (numbers.len() == 2 && has_strange_digit)
            }
            (true, false) => {
                numbers.len() > 1 || (cells(line) < cells(&model) && has_strange_digit)
            }
        }
    };
    let mut numbers = Vec::new();
    while let [first, rest @ ..] = lines
        && !rest.is_empty()
        && is_apart(first)
    {
        numbers.push(*first);
        lines = trim_blank(rest);
    }
    while let [rest @ .., last] = lines
        && !rest.is_empty()
        && is_apart(last)
    {
        numbers.push(*last);
        lines = trim_blank(rest);
    }
    (lines, numbers)
}

/// Whether a line starts a bracketed list, perhaps after `name =`.
fn opens_list(text: &str) -> bool {
    text.split_once('=').map_or(text, |(_, value)| value).trim_start().starts_with(['[', '{'])
}

/// The rows of a bracketed list: its innermost brackets, or its strings if each is a whole row.
fn bracketed_rows<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let quoted = |line: &Line<'a>| {
        line.text
            .split(['"', '\''])
            .skip(1)
            .step_by(2)
            .map(|text| Line { text, ..*line })
            .collect::<Vec<_>>()
    };
    let strings: Vec<_> = lines.iter().flat_map(quoted).collect();
    if strings.iter().any(|string| string.text.chars().count() > 1) {
        return strings;
    }
    let (mut rows, mut is_open) = (Vec::new(), false);
    for line in lines {
        for piece in line.text.split_inclusive(['[', '{', ']', '}']) {
            match piece.strip_suffix([']', '}']) {
                Some(text) if std::mem::take(&mut is_open) => rows.push(Line { text, ..*line }),
                _ if piece.ends_with(['[', '{']) => is_open = true,
                // Unfinished rows are left as they are, so that their brackets are refused as cells.
                _ if is_open && !piece.trim().is_empty() => return lines.to_vec(),
                _ => {}
            }
        }
    }
    rows
}

fn unquoted(field: &str) -> &str {
    field.trim().trim_matches(['"', '\'']).trim()
}

impl Cut {
    fn of(rows: &[Line<'_>], legend: &Legend) -> Self {
        let texts = || rows.iter().map(|row| row.text);
        let names_open = !legend.open.trim().is_empty()
            || texts()
                .any(|text| text.contains('0') || (text.contains('.') && !text.contains('%')));
        let is_used = |&separator: &char| {
            // One in a row or two of many is a stray character.
            let rows_with_it = texts().filter(|text| text.trim().contains(separator)).count();
            !legend.knows(separator) && 3 * rows_with_it > rows.len()
        };
        if let Some(separator) = SEPARATORS.into_iter().find(is_used) {
            let filled = |text| {
                (0..)
                    .zip(str::split(text, separator))
                    .filter(|(_, field)| !unquoted(field).is_empty())
                    .map(|(index, _)| index)
            };
            let first = texts().filter_map(|text| filled(text).next()).min();
            let last = texts().filter_map(|text| filled(text).last()).max();
            return Self::Fields {
                separator,
                first: first.unwrap_or(0),
                end: last.map_or(0, |last| last + 1),
                empty_is_open: !names_open,
            };
        }
        let is_cell = |word: &str| whole_part(word).unwrap_or(word).chars().count() == 1;
        let is_in_words = |text: &&str| text.split_whitespace().nth(1).is_some();
        let are_all =
            |test: &dyn Fn(&str) -> bool| texts().all(|text| text.split_whitespace().all(test));
        // Numbers with spaces between are cells, whatever their length.
        let is_numeric = || {
            2 * texts().filter(is_in_words).count() > rows.len()
                && are_all(&|word| is_cell(word) || word.parse::<f64>().is_ok())
                && !are_all(&|word| whole_part(word).unwrap_or(word) != "0")
        };
        if names_open
            && texts().any(|text| is_in_words(&text))
            && (are_all(&is_cell) || is_numeric())
        {
            return Self::Words;
        }
        let filled = || texts().filter(|text| !text.trim().is_empty());
        let indent = filled()
            .map(|text| text.chars().take_while(|character| character.is_whitespace()).count())
            .min()
            .unwrap_or(0);
        let width =
            filled().map(|text| text.trim_end().chars().count() - indent).max().unwrap_or(0);
        // Spaces may be separators only if that leaves something to be open.
        let is_open_cell = |text: &str| {
            text.trim_end().chars().skip(indent).step_by(2).any(|it| it == ' ' || it == '.')
        };
        let is_spaced = rows.len() > 1
            && (names_open || texts().any(is_open_cell))
            && texts()
                .all(|text| text.chars().skip(indent + 1).step_by(2).all(char::is_whitespace));
        Self::Characters { indent, stride: 1 + usize::from(is_spaced), width }
    }

    fn cells<'a>(self, text: &'a str) -> Box<dyn Iterator<Item = &'a str> + 'a> {
        match self {
            Self::Characters { indent, stride, width } => {
                Box::new(text.matches(|_| true).skip(indent).take(width).step_by(stride))
            }
            Self::Words => Box::new(text.split_whitespace()),
            Self::Fields { separator, first, end, empty_is_open } => {
                let text =
                    if empty_is_open { text } else { text.trim_end_matches([separator, ' ']) };
                Box::new(
                    text.split(separator)
                        .map(unquoted)
                        .take(end)
                        .skip(first)
                        .map(move |cell| if cell.is_empty() && empty_is_open { " " } else { cell }),
                )
            }
        }
    }
}
