//! The tests that use stackcalc from outside: through its public API, or as a command.

mod architecture;
mod assembly;
mod digits;
mod embedding;
mod errors;
mod inlining;
mod language;
mod limits;
mod long_loops;
mod maths;
mod mazes;
mod numbers;
mod properties;
mod protocol;
mod queens;
mod support;
mod text;
mod units;

#[cfg(all(unix, feature = "cli"))]
mod command {
    mod docs;
    mod files;
    mod formatter;
    mod notes;
    mod process;
    mod scripts;
    mod server;
    mod shell;
    mod terminal;
    mod tools;
}
