//! Translates stack bytecode into the slot-addressed code that the fast loop runs.
//!
//! The stack's depth at each instruction is known, so stack position `p` is simply slot
//! `locals + p`, and an operator can name its operands and its destination:
//!
//! ```text
//! LOAD n, PUSH 1, ADD, STORE n    becomes    n = n + 1
//! ```
//!
//! `translate` makes plans, which say that much, and `inline` puts small functions in place of their calls.
//! `select` picks an instruction for each plan, which handles the common case only. For any other case the
//! VM runs the plan's plain instruction, so the two loops cannot disagree. Then `fuse` and `runs` let one
//! instruction do the work of several.
//!
//! # Invariants
//!
//! - An instruction changes nothing unless it succeeds.
//! - At a jump and at its target, every stack entry that either path may change is in its own slot.
//! - An operand is never an unassigned variable: a load that might be one is a plan of its own.

mod fuse;
mod inline;
mod runs;
mod select;
mod stack;
mod translate;

pub(crate) use inline::definitions;
pub(crate) use runs::{Link, Run};
pub(crate) use translate::translate;

use crate::bytecode::{CallSite, Shortcut};
use crate::value::Value;

/// What the translator may ask about the globals.
pub(crate) trait Environment {
    fn global_count(&self) -> usize;
    /// A global that has a value keeps one.
    fn has_value(&self, global: u32) -> bool;
    /// What a global holds now or, if it has no value, the constant that it is sure to stand for.
    fn value(&self, global: u32) -> Option<Value>;

    fn is_builtin(&self, global: u32) -> bool;
    /// How to run a call that is sure to reach a builtin, with the right number of arguments.
    fn sure_builtin(&self, site: &CallSite) -> Option<Shortcut>;
}
