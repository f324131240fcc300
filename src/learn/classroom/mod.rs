//! Marks answers, names the mistake, and writes exercises. All of it returns data.
//!
//! Start with `mark`. It reads an `answer` as students type it, and looks for it among the results of
//! the algorithm run again with each classic slip built in (`slips`). `batch` marks a whole class.
//! `problems` makes exercises, for a worksheet or for `practice`, and `key` marks one of any topic.

mod answer;
pub(crate) mod batch;
mod calls;
mod instructions;
mod key;
mod mark;
pub(crate) mod practice;
pub(crate) mod problems;
mod slips;
#[cfg(test)]
mod tests;

pub(crate) use key::{Key, Question};
pub(crate) use mark::{Exercise, Mark, Target};
pub(crate) use slips::Slip;
