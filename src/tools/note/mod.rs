//! A calculation that can be handed in: each formula, its numbers and its result.
//!
//! `working` runs a script and makes a list of [`Item`]s, whose formulas come from `formula`.
//! `writing` lays those out in a [`Format`]. `notebook` does the same for the code in a Markdown file,
//! and `notepad` gives the page a result for each line.

mod capture;
mod formula;
pub(crate) mod notebook;
#[cfg(feature = "page")]
pub(crate) mod notepad;
mod numbers;
mod prose;
#[cfg(feature = "cli")]
mod sketch;
mod typeset;
pub(crate) mod working;
pub(crate) mod writing;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Format {
    #[default]
    Text,
    Markdown,
    /// One file, for a browser or a printer
    Html,
    /// A whole document
    Latex,
}

pub(crate) enum Item {
    /// Markdown.
    Prose(String),
    /// A blank line between two calculations.
    Gap,
    Line(Line),
    Code(String),
    Printed(String),
    Table {
        header: Vec<String>,
        rows: Vec<Vec<String>>,
    },
    Picture {
        svg: String,
        text: String,
    },
    /// A note on unchecked digits, or the error that stopped the script.
    Remark(String),
}

#[derive(Default)]
pub(crate) struct Line {
    /// Each with the sign that comes before it: `=`, `≈` or `:`.
    parts: Vec<(&'static str, Math)>,
    verdict: Option<Verdict>,
    description: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Check(bool),
    /// The condition of an `if`.
    Condition(bool),
}

/// A formula, with every bracket that it needs as text.
#[derive(Clone, PartialEq)]
enum Math {
    /// A number, a quantity or a date.
    Value(String),
    Name(String),
    /// What has no mathematical form, such as a string.
    Code(String),
    /// With the spaces round it.
    Sign(String),
    Row(Vec<Math>),
    Bracket(Box<Math>),
    Fraction(Box<[Math; 2]>),
    Power(Box<[Math; 2]>),
    Call(String, Vec<Math>),
}

/// As it would be typed.
impl std::fmt::Display for Math {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Value(text) | Self::Name(text) | Self::Code(text) | Self::Sign(text) => {
                f.write_str(text)
            }
            Self::Row(all) => all.iter().try_for_each(|it| it.fmt(f)),
            Self::Bracket(inner) => write!(f, "({inner})"),
            Self::Fraction(parts) => write!(f, "{} / {}", parts[0], parts[1]),
            Self::Power(parts) => write!(f, "{}^{}", parts[0], parts[1]),
            Self::Call(name, all) => {
                write!(f, "{name}({})", Vec::from_iter(all.iter().map(Self::to_string)).join(", "))
            }
        }
    }
}
