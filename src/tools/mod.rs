//! Tools for working with scripts. None of them touches a terminal.

pub(crate) mod repl;
