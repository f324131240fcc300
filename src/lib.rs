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
//! To read it, follow the text: `syntax` makes a tree, `compiler` makes `bytecode`, and `vm` runs
//! that on `value`s. ARCHITECTURE.md is the map.

// Much of the core is there for the learning tools, which only a front end reaches.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
mod embedding_manual {}

mod builtins;
mod bytecode;
#[cfg(feature = "learn")]
mod classroom;
#[cfg(feature = "cli")]
mod cli;
mod compiler;
#[cfg(feature = "learn")]
mod debug;
mod diagnostic;
mod error;
mod interpreter;
#[cfg(feature = "learn")]
mod language;
mod limits;
mod memory;
#[cfg(feature = "learn")]
mod notation;
mod number;
mod operator;
mod optimizer;
#[cfg(feature = "learn")]
mod outline;
#[cfg(feature = "page")]
mod page;
mod puzzles;
#[cfg(feature = "learn")]
mod render;
#[cfg(feature = "learn")]
mod repl;
mod session;
mod sheet;
mod source;
mod syntax;
mod units;
mod value;
mod vm;
#[cfg(feature = "learn")]
mod workbench;
mod world;

#[cfg(feature = "cli")]
pub use cli::run_command_line;
pub use interpreter::{Error, ErrorKind, Interpreter, Interrupter, Location, Program, Value};
pub use number::Checking;
#[cfg(feature = "page")]
#[doc(hidden)]
pub use page::serve_page;
pub use world::Files;
