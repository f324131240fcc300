//! Expressions as textbooks write them: infix, prefix and postfix.
//!
//! `reading` turns text into [`Token`]s, by way of `infix` or `polish`. `yard` is the shunting-yard
//! algorithm, and `tree` writes any notation back. `steps` and `drills` make the tables, and `lower` makes
//! bytecode. Precedence and arithmetic are the language's own.
//!
//! There are two circles: the readers report to `reading`, which picks among them, and `steps` gets its
//! rows from `drills` and `reasons`.

mod drills;
mod evaluate;
mod infix;
mod lower;
mod polish;
mod reading;
mod reasons;
mod steps;
#[cfg(test)]
mod tests;
mod token;
mod tree;
mod yard;

pub(crate) use evaluate::{Arithmetic, Entry, Evaluator};
pub(crate) use lower::{STACK_WORDS, lower_lines, lower_on_stack};
pub(crate) use reading::{Broken, Expression, detect, read, without_sentinels};
pub(crate) use steps::{Explanation, Method, Request, Row, explain};
pub(crate) use token::{Kind, Operator, SPELLINGS, Token};
pub(crate) use tree::Tree;
pub(crate) use yard::{Rule, Yard};

use super::{Language, say};

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Notation {
    #[default]
    Infix,
    Prefix,
    Postfix,
    /// Assembly, which is for code that runs, and not for expressions.
    #[cfg_attr(feature = "cli", value(skip))]
    Stack,
}

impl Notation {
    pub const ALL: [Self; 3] = [Self::Infix, Self::Postfix, Self::Prefix];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Infix => "infix",
            Self::Prefix => "prefix",
            Self::Postfix => "postfix",
            Self::Stack => "stack",
        }
    }

    pub fn in_words(self, language: Language) -> String {
        match self {
            Self::Infix => say!(language, "infix", "中缀"),
            Self::Prefix => say!(language, "prefix", "前缀"),
            Self::Postfix | Self::Stack => say!(language, "postfix", "后缀"),
        }
    }
}
