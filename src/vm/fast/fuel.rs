//! Bounds the native stack that a chain of instructions uses.
//!
//! Where the compiler makes no jump of a call, as on wasm32 or i686, each instruction leaves a frame
//! behind. So a chain goes only so far ahead, and its loops and calls burn fuel. When that runs out, it
//! measures how much stack it has really used, and gets more only if that is little.

use super::turn::Surroundings;

/// How far ahead of its start a chain may go, and how many instructions one tank of fuel buys.
pub(super) const REACH: usize = BOUNDS.0;
pub(super) const FUEL: i64 = BOUNDS.1;
/// The bytes of stack past which there is no more fuel.
const STACK: usize = BOUNDS.2;
const BOUNDS: (usize, i64, usize) = match (cfg!(unoptimized), cfg!(debug_assertions)) {
    // No call becomes a jump, and each has a large frame.
    (true, _) => (2, 0, 0),
    // Small enough for the tests to meet them.
    (_, true) => (8, 128, 4 << 10),
    // A browser's stack is small, and cannot be measured.
    _ if cfg!(target_family = "wasm") => (128, 256, 0),
    _ => (256, 1024, 64 << 10),
};

/// More script calls than one chain can have in progress: each takes over 32 bytes of stack.
pub(super) const MOST_CALLS: usize = STACK / 32 + FUEL as usize;

/// The address of a local variable, which is about where the native stack ends.
#[inline(always)]
pub(super) fn stack_position() -> usize {
    let marker = 0_u8;
    (&raw const marker).expose_provenance()
}

impl Surroundings<'_> {
    /// A full tank, or none if the chain must pause.
    #[inline(never)]
    pub fn more_fuel(&self) -> i64 {
        let is_shallow = self
            .refuels_from
            .is_some_and(|start| (0..STACK).contains(&start.abs_diff(stack_position())));
        if is_shallow && !self.context.budget.needs_attention() { FUEL } else { 0 }
    }
}
