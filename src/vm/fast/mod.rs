//! The fast loop, which runs what [`crate::bytecode::slots`] makes.
//!
//! Each instruction is a small function that ends by calling the next one's. Read `dispatch` for the
//! list of them, then [`cursor::Cursor`] for how they pass control on. `frames` starts such a chain, and
//! `calls` makes the calls between chains.
//!
//! An instruction handles its common case. On any other it *misses*, having changed nothing, and
//! `fallback` runs the plain instruction that it stands for. So errors, big numbers and budgets are
//! handled in one place.
//!
//! `cursor` and `fallback` form a circle, since a miss leaves the chain and then joins it again.
//!
//! # Invariants
//!
//! - A chain is quick when its calls are compiled to jumps, but is right either way: `bounds` ends it
//!   before it can exhaust the native stack.
//! - A list is borrowed mutably even to read it, which is the cheaper test. One in use is a miss.
//! - No script runs inside a chain. A builtin that calls back is a miss.

mod bounds;
mod callbacks;
mod calls;
mod cursor;
mod dispatch;
mod fallback;
mod frames;
mod jumps;
mod lists;
mod maps;
mod numbers;
pub(crate) mod optimizer;
mod runs;
mod variables;

pub(super) use bounds::LONGEST_CALLEE;
pub(super) use dispatch::link;
