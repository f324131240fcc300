//! Compiled code: the instructions, and the tables that they refer to.
//!
//! Instructions are in postfix order, so operands come before their operator:
//!
//! ```text
//! 1 + 6 / 3    becomes    PUSH 1, PUSH 6, PUSH 3, DIV, ADD
//! ```
//!
//! [`crate::compiler`] writes this code and [`crate::vm`] runs it. Start with [`Op`], then read
//! [`Chunk`].
//!
//! `op` and `chunk` form a circle: a chunk holds instructions, whose operands index its tables.
//!
//! # Invariants
//!
//! - Each instruction has one span, stored at the same index.
//! - The operand stack has the same depth whenever an instruction is reached.
//! - Only [`Op::Loop`] jumps backwards.
//! - A chunk holds [`Constant`]s and never run-time values.

mod chunk;
mod globals;
mod op;
pub(crate) mod slots;

pub(crate) use chunk::{CallSite, Chunk, Constant, GluedUnit, Handler, Import, Shared};
pub(crate) use globals::{Globals, Namespace, Notation};
pub(crate) use op::{Literal, Negative, Op, Variable};
pub(crate) use slots::Shortcut;
