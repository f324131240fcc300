//! Bounds the native stack that the fast loop uses.
//!
//! Where the compiler makes no jump of a call, as on wasm32 or i686, each instruction leaves a frame
//! behind until its chain ends. So a chain goes only so far ahead, a loop ends it every so many passes,
//! and a script's calls nest only so deep before the VM takes them over.

/// How far ahead of its start the VM lets a chain go.
pub(super) const REACH: usize = BOUNDS.0;
/// The most instructions in a function that is called without the VM.
pub(in crate::vm) const LONGEST_CALLEE: usize = BOUNDS.1;
/// How many instructions loops may add to a chain.
const REPEATED: usize = BOUNDS.2;
/// The bytes of stack that calls may take.
const STACK: usize = BOUNDS.3;
const BOUNDS: (usize, usize, usize, usize) = cfg_select! {
    // Small enough for the tests to meet them.
    debug_assertions => (8, 64, 64, 4 << 10),
    // A browser's stack is small, and only the part that holds each call's variables can be measured.
    target_family = "wasm" => (128, 64, 0, 256),
    _ => (256, 1024, 4096, 64 << 10),
};

/// More script calls than can be in progress without the VM: each takes over 32 bytes of stack.
pub(super) const MOST_CALLS: usize = STACK / 32 + 2;

/// An address in the caller's native frame, which this makes over 32 bytes long.
#[inline(always)]
pub(super) fn here() -> usize {
    let marker = std::mem::MaybeUninit::<[u8; 33]>::uninit();
    (&raw const marker).expose_provenance()
}

/// The address past which no call is made from here. The native stack grows downwards.
#[inline(always)]
pub(super) fn floor() -> usize {
    here().saturating_sub(STACK)
}

/// For a function whose longest loop has so many instructions.
pub(super) fn pause_mask(longest_loop: usize) -> u8 {
    let passes = (REPEATED / longest_loop).clamp(1, 256);
    ((1 << passes.ilog2()) - 1) as u8
}
