//! The bytecode and its runs, as data: listings, the events of a trace, and the stepper's snapshots.
//!
//! [`crate::learn::render`] and the front ends draw these. Nothing here waits for the user.

pub(crate) mod assembly;
mod journal;
pub(crate) mod listing;
pub(crate) mod optimized;
pub(crate) mod stack;
pub(crate) mod stages;
pub(crate) mod stepper;
pub(crate) mod trace;
