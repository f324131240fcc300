//! The fast loop, which runs what [`crate::optimizer`] makes.
//!
//! `dispatch` is the loop. Each instruction there handles its common case, with the help of
//! `numbers` and `heap`. On any other it *misses*, having changed nothing, and `fallback` runs the plain
//! instruction that it stands for. So errors, big numbers and budgets are handled in one place.

mod dispatch;
mod fallback;
mod heap;
mod numbers;
