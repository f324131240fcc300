//! The learning tools. `notation`, `debug` and `classroom` make data, `render` shows it, and a
//! [`calculator::Calculator`] offers both to the command line and the REPL.

pub(crate) mod calculator;
pub(crate) mod classroom;
pub(crate) mod debug;
mod language;
pub(crate) mod notation;
mod outline;
pub(crate) mod render;

pub(crate) use language::{Language, say};
pub(crate) use outline::{Branch, Outline};
