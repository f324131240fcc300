//! stackcalc is a calculator that is also a small scripting language, and that shows how it works.
//!
//! ```
//! let mut calc = stackcalc::Interpreter::new();
//! assert_eq!(calc.eval("0.1 + 0.2 == 0.3")?.to_string(), "true");
//! assert_eq!(calc.eval("2^100")?.to_string(), "1267650600228229401496703205376");
//! # Ok::<(), stackcalc::Error>(())
//! ```
//!
//! To embed it, start with [`Interpreter`]. `default-features = false` leaves out the command line
//! and its terminal crates.
//!
//! To read it, follow the text: `syntax` makes a tree, `resolver` says what its names mean,
//! `compiler` makes `bytecode`, and `vm` runs that on `value`s. ARCHITECTURE.md is the map.

// The command uses all of the library, the page uses most, and an embedder less.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
mod embedding_manual {}

mod assembly;
mod base;
mod builtins;
mod bytecode;
mod calendar;
mod checks;
#[cfg(feature = "cli")]
mod cli;
mod compiler;
mod learn;
mod number;
#[cfg(feature = "page")]
mod page;
mod puzzles;
mod resolver;
mod session;
mod syntax;
mod tools;
mod units;
mod value;
mod vm;

#[cfg(feature = "cli")]
pub use cli::run_command_line;
pub use number::Checking;
#[cfg(feature = "page")]
#[doc(hidden)]
pub use page::serve_page;
pub use session::interpreter::{
    Error, ErrorKind, Interpreter, Interrupter, Location, Program, Value,
};
pub use value::Files;
