//! Tools for working with scripts. None of them touches a terminal.

pub(crate) mod note;
pub(crate) mod repl;
pub(crate) mod rpn;
