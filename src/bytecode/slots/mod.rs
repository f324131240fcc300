//! Slot code: the same program as a chunk, in instructions that name their operands.
//!
//! The optimizer in `vm/fast` makes it, and the fast loop runs it.

mod instruction;

use std::ops::Range;

pub(crate) use instruction::{CallKind, Form, Instruction, OPCODES, Opcode, Place, Shortcut};

use super::{Literal, Op};

/// How many slots an instruction can name. A `u8` index into so many needs no bounds check.
pub(crate) const WINDOW: usize = 256;

pub(crate) struct FastCode<I = Instruction> {
    /// One for each plan, and a last that never runs, so that each has one after it.
    pub instructions: Vec<I>,
    pub plans: Vec<Plan>,
    /// For each `catch`, its offset in the plain code and in this. In order.
    pub handlers: Vec<(u32, u32)>,
    /// The globals that top-level code has as its first slots, which makes them as fast as locals.
    pub windowed: Range<usize>,
    /// Whether a local may be read before it is assigned, or a cell must be in its slot.
    pub needs_prologue: bool,
    /// The [`shadow_bit`]s of the builtins that this code takes to be unshadowed.
    pub assumes: u64,
}

impl FastCode {
    /// The same code, with what `link` makes of each instruction and the run that starts at it.
    pub fn link<I>(self, link: impl Fn(Instruction, Option<u16>) -> I) -> FastCode<I> {
        let Self { instructions, plans, handlers, windowed, needs_prologue, assumes } = self;
        let runs = plans.iter().map(|plan| plan.run).chain([None]);
        let instructions = instructions.into_iter().zip(runs).map(|it| link(it.0, it.1)).collect();
        FastCode { instructions, plans, handlers, windowed, needs_prologue, assumes }
    }
}

/// Globals share 64 bits. A clash only costs speed.
pub(crate) fn shadow_bit(global: u32) -> u64 {
    1 << (global % 64)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Slot(u8),
    Literal(Literal),
    /// A global outside the window, which has a value.
    Global(u32),
}

/// A plain instruction, with where its inputs are and where its result goes.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// `None` for a plan that only copies its operand or, with none, starts a statement.
    pub op: Option<Op>,
    pub offset: u32,
    /// The plain instructions that the plan stands for.
    pub covers: Range<u32>,
    pub operands: Vec<Operand>,
    /// For the sum in `xs[i] += …`, the container and the key, which lie under the inputs.
    pub updated: Option<[Operand; 2]>,
    /// The slot where the first input would lie on the stack.
    pub first: u8,
    /// The slot for the result, which is `first` unless a `STORE` follows.
    pub to: u8,
    /// For a comparison that a jump follows, the answer on which it jumps.
    pub jump_if: Option<bool>,
    pub target: Option<u32>,
    /// The number of the [`Run`] that starts here.
    pub run: Option<u16>,
}
