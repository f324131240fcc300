//! Tools for working with scripts. None of them touches a terminal.

#[cfg(feature = "cli")]
pub(crate) mod formatter;
#[cfg(feature = "cli")]
pub(crate) mod navigation;
pub(crate) mod note;
pub(crate) mod repl;
pub(crate) mod rpn;
#[cfg(feature = "cli")]
pub(crate) mod testing;
