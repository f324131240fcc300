//! The wording for trees that parse, but have no meaning.

use super::Compiler;
use crate::diagnostic::{Diagnostic, abbreviate, plural};
use crate::number::NumberError;
use crate::source::Span;

pub(super) enum Mistake<'a> {
    InvalidNumber(&'a str),
    NoSuchDate(&'a str),
    UnworkableNumber(NumberError),
    UnknownFormat(&'a str),
    StepWithoutRange,
    NotOneValue,
    OptionTwice(&'a str),
    ArgumentAfterOption,
    ParameterNotAName,
    ParameterTwice(&'a str),
    ParameterAfterDefault,
    AssignmentInBrackets,
    AliasAlone(&'a str),
    OuterAfterLocal(&'a str),
    OuterAtTopLevel,
    ReturnAtTopLevel,
    ImportInBlock,
    /// `break` or `continue`.
    OutsideLoop(&'a str),
    CountsDiffer {
        names: usize,
        values: usize,
    },
    NotATarget,
    MinutesPastSixty,
}

impl Compiler<'_, '_> {
    #[cold]
    pub(super) fn mistake(&mut self, span: Span, mistake: Mistake<'_>) {
        let (message, help) = mistake.words();
        let help = (!help.is_empty()).then(|| help.to_owned());
        self.report(Diagnostic { help, ..Diagnostic::new(span, message) });
    }
}

impl Mistake<'_> {
    /// What is wrong, and the fix.
    fn words(self) -> (String, &'static str) {
        match self {
            Self::InvalidNumber(text) => (
                format!("`{}` is not a valid number", abbreviate(text, 30)),
                "numbers look like `42`, `1_000`, `3.14`, `6.02e23`, `0xff`, `0b101` or `0o17`",
            ),
            Self::NoSuchDate(text) => (
                format!("`{text}` is written as a date, but there is no such day"),
                "a date is a year, a month and a day; to subtract, put spaces round each `-`",
            ),
            Self::UnworkableNumber(error) => (error.to_string(), ""),
            Self::UnknownFormat(format) => ("unknown format".into(), format_help(format)),
            Self::StepWithoutRange => ("`by` must follow a range".into(), "write `1..9 by 2`"),
            Self::NotOneValue => (
                "round brackets hold exactly one value".into(),
                "a list is written `[a, b]`; a number has no commas, and its decimal point is `.`",
            ),
            Self::OptionTwice(name) => {
                (format!("the option `{name}` is given twice"), "remove one of them")
            }
            Self::ArgumentAfterOption => {
                ("an argument follows an option".into(), "put the options last")
            }
            Self::ParameterNotAName => (
                "a parameter must be a name".into(),
                "write `f(x) = …` or `x => …` to define a function, or `==` to compare",
            ),
            Self::ParameterTwice(name) => {
                (format!("there are two parameters named `{name}`"), "rename one of them")
            }
            Self::ParameterAfterDefault => (
                "a parameter with no default follows one that has one".into(),
                "put those with defaults last",
            ),
            Self::AssignmentInBrackets => (
                "expected a comma or a closing bracket, found `=`".into(),
                "write `==` to compare; an assignment is a statement, and an option is written \
                 `name: value`",
            ),
            Self::AliasAlone(name) => (
                format!("`{name}` names an imported file, and is no variable"),
                "follow it with `.` and one of the file's names",
            ),
            Self::OuterAfterLocal(name) => (
                format!("`{name}` is already local to this function"),
                "`outer` must come before any assignment to the name, and cannot name a parameter",
            ),
            Self::OuterAtTopLevel => (
                "`outer` works only inside a function".into(),
                "at the top level every name is global already",
            ),
            Self::ReturnAtTopLevel => {
                ("`return` works only inside a function".into(), "use `exit()` to end the script")
            }
            Self::ImportInBlock => {
                ("`import` works only at the top level".into(), "move it out of this block")
            }
            Self::OutsideLoop(keyword) => (
                format!("`{keyword}` works only inside a loop"),
                "use `return` to leave a function, or `exit()` to end the script",
            ),
            Self::CountsDiffer { names, values } => (
                format!(
                    "the left side has {}, but the right side has {values} values",
                    plural(names, "name")
                ),
                "give each name one value, or put `[ ]` round the values to make a list",
            ),
            Self::MinutesPastSixty => ("an angle's minutes and seconds are below 60".into(), ""),
            Self::NotATarget => (
                "only a name, an item `xs[i]` or a field `m.name` can be assigned to".into(),
                "write `==` to compare; unpack a list with `a, b = pair`",
            ),
        }
    }
}

fn format_help(format: &str) -> &'static str {
    match format.chars().last() {
        Some('d' | 's') => "leave out the letter: ints and strings need none",
        _ if format.contains('{') => "a format is fixed; to pad by a variable, use `repeat`",
        _ => crate::number::Format::GRAMMAR,
    }
}
