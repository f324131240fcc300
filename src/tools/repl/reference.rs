//! Help on builtins and instructions, from their declarations. The reference pages come from here too.

use crate::builtins;
use crate::bytecode::Op;
use crate::checks::globals::suggest;
use crate::learn::notation::{Method, STACK_WORDS};
use crate::units::{Definition, Term, Unit, Vocabulary, definitions};
use crate::value::Value;

const KEYWORDS: &[(&str, &str)] = &[
    (
        "if else",
        "if x > 0 { \"up\" } else if x < 0 { \"down\" } else { \"flat\" }\n  Chooses a block. It \
         is an expression too.",
    ),
    (
        "for in by comprehension",
        "for i in 1..9 by 2 { print(i) }\n  Loops over a range, list, string, map or stack. `x in \
         xs` tests for an item.\n  `[x^2 for x in xs if x > 0]` builds a list.",
    ),
    (
        "while break continue",
        "while n > 1 { n //= 2 }\n  Loops while a condition holds. `break` leaves a loop, and \
         `continue` starts its next pass.",
    ),
    (
        "fn return outer",
        "fn area(r) { pi * r^2 }     or     area(r) = pi * r^2\n  Defines a function, whose value \
         is its last expression unless it says `return`.\n  A name that it assigns is local, \
         unless it says `outer name` first.\n  A parameter may have a default, `f(x, n = 2)`, \
         and be given by name, `f(3, n: 4)`.",
    ),
    (
        "try catch",
        "try { 1 / x } catch message { print(message) }\n  Runs the second block if the first has \
         an error.",
    ),
    (
        "import as",
        "import \"finance.calc\"     or     import \"finance.calc\" as money\n  Runs a file once. \
         It shares the global variables; with `as` it has its own, such as `money.rate`.",
    ),
    (
        "format",
        "f\"{1234.5:>10,.2}\" is \"  1,234.50\"\n  An f-string's format is \
         [<^>][+][0][width][,][.places][f|e|g|n|%|x|X|b|o].",
    ),
    (
        "to -> →",
        "100 km / 2 h to m/s     70 kg in pounds     5025 s to h min s     255 to hex\n  Converts to a unit, to several, to a time zone, or to hex, binary, octal, decimal, fraction, % or unix.\n  `:help units` lists the units.",
    ),
    (
        "unit money $",
        "unit EUR = 1.08 USD     unit widget     unit pallet = 48 widget\n  Gives a rate, or makes a unit. Money is written $45/h, 20 EUR or EUR 20; no rates are fetched.",
    ),
    (
        "times zones :",
        "1:30 + 2:45     9:15 am + 3 h     2026-07-10 14:30 Europe/London to Asia/Tokyo\n  A duration, a time of day, and a date in a time zone.",
    ),
    ("mod", "7 mod 3\n  The remainder, as `%` gives it."),
    (
        "of off percent",
        "19% of 250 is 47.5, 30% off 150 is 105, and 80 + 19% is 95.2\n  `%` is a hundredth where no operand follows it. After `+` or `-` it is a share of the left side.",
    ),
    ("°", "sin(30°)\n  Turns degrees into radians. `degrees(x)` turns them back."),
    (
        "& | << >> ~",
        "12 & 10 is 8, 12 | 10 is 14, 1 << 4 is 16, and ~5 is -6\n  Work on the bits of ints. `&` \
         and `|` also combine sets.",
    ),
    (
        "= += -= *= /= |= &= <<= >>=",
        "x = 1; x += 2; a, [b, c] = 1, [2, 3]\n  Assigns. A list unpacks into a pattern of names.",
    ),
    (
        "and or not true false",
        "x > 0 and not (y == 1 or y == 2)\n  Combine conditions, which must be `true` or `false`.",
    ),
    ("xor", "12 xor 10\n  The bits that are set in just one of two ints. `^` is a power."),
    (
        "+ - * / // % ^ !",
        "7 / 2 is 3.5, 7 // 2 is 3, 7 % 2 is 1, 7^2 is 49, and 4! is 24\n  `//` rounds down, and \
         the remainder `%` takes the divisor's sign.",
    ),
    (
        ".. ..<",
        "1..5, 0..<n, 10..0 by -2\n  A range. `..` includes its end, and `..<` does not. The slices `xs[..2]` and `xs[2..]` leave out an end.",
    ),
    (
        "=> lambda",
        "map(xs, x => x^2)\n  A function with no name. With a block it is `x => { … }` or `fn(x) { … }`.",
    ),
    (
        "note unchecked",
        "x = float(0.4)\n  Digits and comparisons are checked; a note says where they could not be.\n  \
         What starts from `float` is approximate: it is marked (unchecked), and gets no note.",
    ),
    ("nil", "nil\n  No value. It is not printed at the top level."),
    ("ans", "ans * 2\n  The last result. A line that starts with * / ^ or % continues from it."),
];

pub(crate) fn wrapped(title: &str, words: impl Iterator<Item = &'static str>) -> String {
    let mut lines = vec![format!("{title}:")];
    for word in words {
        match lines.last_mut().filter(|line| line.len() + word.len() < 79) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!("    {word}")),
        }
    }
    lines.join("\n") + "\n"
}

/// The help on a name or, if there is none, perhaps a suggestion.
pub(crate) fn help(name: &str) -> Result<String, Option<String>> {
    let name = name.trim_end_matches(['(', ')']);
    if let Some(builtin) = builtins::find(name) {
        let (code, output) = builtin.example;
        return Ok(format!(
            "{}\n  {}\n  > {code}\n{}",
            builtin.signature,
            builtin.doc,
            output.lines().flat_map(|line| ["  ", line, "\n"]).collect::<String>()
        ));
    }
    if let Some((word, text)) = STACK_WORDS.iter().find(|word| word.0 == name) {
        return Ok(format!("{word}    in postfix: {text}\n"));
    }
    let keyword = KEYWORDS.iter().find(|(words, _)| words.split(' ').any(|word| word == name));
    match (name, keyword, Op::reference().find(|op| op.mnemonic.eq_ignore_ascii_case(name))) {
        (_, Some((_, text)), _) => Ok(format!("{text}\n")),
        (_, _, Some(op)) => Ok(format!("{}    stack: {}\n  {}\n", op.mnemonic, op.effect, op.text)),
        ("builtins", ..) => Ok(builtins::TOPICS
            .iter()
            .map(|(title, builtins)| wrapped(title, builtins.iter().map(|builtin| builtin.name)))
            .collect()),
        ("methods", ..) => Ok(wrapped("Methods of :explain", Method::NAMES.iter().map(|it| it.1))
            + "  as in  :explain two-stack 1-2*3   or   :explain pop-order 1 2 3 -> 3 1 2\n"),
        ("units", ..) => Ok(wrapped("Units", definitions().map(|unit| unit.symbols[0]))
            + "  as in  5 km + 300 m to mi   or   :help psi\n"),
        _ if let Some([term]) = Vocabulary::default().terms(name, false).as_deref()
            && term.own.is_none()
            && term.power == 1 =>
        {
            Ok(format!("{}\n  {}\n", term.symbol(), unit_help(term)))
        }
        ("instructions", ..) => Ok(wrapped("Instructions", Op::reference().map(|op| op.mnemonic))),
        _ if let Some(found) = search(name) => Ok(found),
        // An instruction's name is offered only for one in capitals.
        _ => Err(suggest(name, topics().filter(|topic| is_capitals(topic) == is_capitals(name)))),
    }
}

/// A unit's size in base units, as it is defined.
fn size_of(unit: &Definition) -> String {
    let pi = ["/ π ", "", "× π "][(unit.pi + 1) as usize];
    let has_units = unit.size.contains(|it: char| it.is_alphabetic() && it != 'e');
    let base = Unit::in_base_units(&Term::known(unit.symbols[0]).dimension());
    format!("{} {pi}{}", unit.size, if has_units { Unit::default() } else { base })
        .trim_end()
        .to_owned()
}

fn unit_help(term: &Term) -> String {
    let (word, kind) = (term.word().unwrap_or(term.symbol()), Unit(vec![term.clone()]).kind());
    let prefix = term.prefix.map(|it| format!("{}^{} × ", it.base, it.power)).unwrap_or_default();
    format!("{word}, {kind}: {prefix}{}", size_of(term.definition))
}

/// The builtins of the topic that has this word in its title, or else those whose help has it.
fn search(word: &str) -> Option<String> {
    let word = word.to_lowercase();
    let mentions = |text: &str| {
        word.len() > 2
            && format!(" {}", text.to_lowercase().replace(['_', '`'], " "))
                .contains(&format!(" {word}"))
    };
    let titled = builtins::TOPICS.iter().filter(|(title, _)| mentions(title));
    let mut found: Vec<_> = titled.flat_map(|(_, builtins)| *builtins).collect();
    if found.is_empty() {
        found.extend(builtins::all().filter(|it| mentions(it.name) || mentions(it.doc)));
    }
    (!found.is_empty())
        .then(|| found.iter().map(|it| format!("{}\n  {}\n", it.signature, it.doc)).collect())
}

/// A function as the user wrote it.
pub(super) fn source_of(function: &Value) -> Option<String> {
    let chunk = match function {
        Value::Closure(closure) => &closure.prototype.chunk,
        Value::Memo(memo) => return source_of(&memo.function),
        _ => return None,
    };
    let before = &chunk.source.text[..chunk.definition.start as usize];
    let keyword = if before.trim_end_matches([' ', '\t']).ends_with("fn") { "fn " } else { "" };
    Some(format!("{keyword}{}\n", chunk.source.slice(chunk.definition)))
}

fn is_capitals(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}

/// Everything that `help` knows.
pub(crate) fn topics<'a>() -> impl Iterator<Item = &'a str> {
    let names = builtins::all()
        .map(|builtin| builtin.name)
        .chain(KEYWORDS.iter().flat_map(|(words, _)| words.split(' ')));
    names
        .chain(Op::reference().map(|op| op.mnemonic))
        .chain(STACK_WORDS.map(|word| word.0))
        .chain(["builtins", "instructions", "methods", "units"])
        .map(|name: &'static str| -> &'a str { name })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::spellings::{AMBIGUOUS, SPELLINGS};

    /// All after the marker must be the generated text.
    fn check_page(page: &str, generated: &str) {
        const MARKER: &str = "<!-- The rest is generated: UPDATE_DOCS=1 cargo test reference -->\n";
        let path = format!("{}/docs/{page}", env!("CARGO_MANIFEST_DIR"));
        let text = std::fs::read_to_string(&path).unwrap();
        check_file(&path, &[text.split_once(MARKER).unwrap().0, MARKER, generated].concat());
    }

    /// Writes the file first if `UPDATE_DOCS` is set.
    fn check_file(path: &str, expected: &str) {
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(path, expected).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap() == expected,
            "{path} is out of date: UPDATE_DOCS=1 cargo test reference"
        );
    }

    #[test]
    fn the_builtin_reference_is_current() {
        let entry = |builtin: &crate::value::Builtin| {
            let output: String =
                builtin.example.1.lines().map(|line| format!("# → {line}\n")).collect();
            format!(
                "\n**`{}`** {}\n\n```calc\n{}\n{output}```\n",
                builtin.signature, builtin.doc, builtin.example.0
            )
        };
        check_page(
            "builtins.md",
            &builtins::TOPICS
                .iter()
                .map(|(title, all)| {
                    format!("\n## {title}\n") + &all.iter().map(entry).collect::<String>()
                })
                .collect::<String>(),
        );
    }

    #[test]
    fn the_unit_reference_is_current() {
        let row = |unit: &Definition| {
            let words = unit.words.iter().filter(|word| !unit.symbols.contains(word));
            let names: Vec<_> = unit.symbols.iter().chain(words).copied().collect();
            format!(
                "| `{}` | {} | {} |\n",
                names.join(" "),
                size_of(unit),
                match unit.prefixes {
                    crate::units::Prefixes::Only(symbols) => format!("`{symbols}`"),
                    sort => format!("{sort:?}").to_lowercase().replace("none", ""),
                }
            )
        };
        let rows: String = definitions().map(row).collect();
        let spelled: String =
            SPELLINGS.iter().map(|(names, usual)| format!("| `{usual}` | `{names}` |\n")).collect();
        let exact = |(names, fixes): &(&str, &[&str])| {
            format!("| `{names}` | {} |\n", crate::base::alternatives(fixes))
        };
        let tables = [
            format!("\n| names | size | prefixes |\n|---|---|---|\n{rows}"),
            format!("\n| unit | other spellings |\n|---|---|\n{spelled}"),
            format!(
                "\n| ambiguous names | write |\n|---|---|\n{}",
                String::from_iter(AMBIGUOUS.iter().map(exact))
            ),
        ];
        check_page("units.md", &tables.concat());
    }

    #[test]
    fn the_instruction_reference_is_current() {
        let rows: String = Op::reference()
            .map(|op| format!("| `{}` | {} | {} |\n", op.mnemonic, op.effect, op.text))
            .collect();
        check_page(
            "bytecode.md",
            &format!("\n| instruction | stack | what it does |\n|---|---|---|\n{rows}"),
        );
    }

    /// Each list of words in an editor's file stands between two marks, on one line.
    #[test]
    fn the_editors_reference_the_current_words() {
        let (constants, keywords): (Vec<_>, Vec<_>) = crate::syntax::token::KEYWORDS
            .iter()
            .partition(|it| ["true", "false", "nil"].contains(it));
        let names: Vec<_> = builtins::all().map(|it| it.name).collect();
        let vim = |group| (format!("syntax keyword calc{group} "), "\n");
        let textmate = |scope| (format!(r#""name": "{scope}.calc", "match": "\\b("#), ")");
        for (file, separator, marks) in [
            ("vim/syntax/calc.vim", " ", ["Constant", "Keyword", "Builtin"].map(vim)),
            (
                "vscode/calc.tmLanguage.json",
                "|",
                ["constant.language", "keyword.control", "support.function"].map(textmate),
            ),
        ] {
            let path = format!("{}/editors/{file}", env!("CARGO_MANIFEST_DIR"));
            let mut text = std::fs::read_to_string(&path).unwrap();
            for ((start, end), words) in marks.iter().zip([&constants, &keywords, &names]) {
                // To Vim, `contains` is an option; its file matches that name by a pattern.
                let words = Vec::from_iter(words.iter().copied().filter(|&it| {
                    separator == "|" || !["contains", "display", "fold", "extend"].contains(&it)
                }));
                let (before, rest) = text.split_once(start).unwrap();
                text = [before, start, &words.join(separator), &rest[rest.find(end).unwrap()..]]
                    .concat();
            }
            check_file(&path, &text);
        }
    }

    #[test]
    fn every_topic_and_keyword_has_help() {
        for name in topics().chain(crate::syntax::token::KEYWORDS.iter().copied()) {
            assert!(help(name).is_ok_and(|text| text.lines().count() >= 2), "{name}");
        }
    }
}
