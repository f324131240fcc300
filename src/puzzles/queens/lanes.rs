//! Counts solutions with a board in each SIMD lane.
//!
//! Backtracking spends its time on branches that the processor cannot predict, so this has none.
//! Each row keeps a worklist of boards that still have a free square there. A sweep gives every board
//! its next queen, packs those with more to try back into the worklist, and packs the children that can
//! go on into the next row's worklist. The deepest full worklist goes first, so the worklists stay in the cache.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::{Attacks, Board};

/// How many boards a sweep takes.
const SWEEP: usize = 256;
/// A worklist that is not quite due, a sweep's children, and room to store a whole vector at the end.
const CAPACITY: usize = 2 * SWEEP + 32;

#[derive(Clone)]
struct Worklist {
    columns: [u32; CAPACITY],
    left: [u32; CAPACITY],
    right: [u32; CAPACITY],
    /// The squares of this row that are still to be tried.
    free: [u32; CAPACITY],
    length: usize,
}

pub(super) struct Counter {
    worklists: Vec<Worklist>,
    level: Level,
}

impl Counter {
    pub fn new(size: usize) -> Self {
        let worklist = Worklist {
            columns: [0; CAPACITY],
            left: [0; CAPACITY],
            right: [0; CAPACITY],
            free: [0; CAPACITY],
            length: 0,
        };
        Self { worklists: vec![worklist; size], level: Level::new() }
    }

    /// The ways to finish a board from `row` on. `proceed` hears how many queens have been placed
    /// since it last did, and can stop the count.
    pub fn count(
        &mut self,
        board: &Board,
        row: usize,
        attacks: Attacks,
        proceed: &mut dyn FnMut(usize) -> bool,
    ) -> Option<u64> {
        let Some(free) = board.allowed.get(row).map(|allowed| allowed & !attacks.all()) else {
            return Some(1);
        };
        if free == 0 || row + 1 == board.size() {
            return Some(free.count_ones().into());
        }
        let worklist = &mut self.worklists[row];
        (
            worklist.columns[0],
            worklist.left[0],
            worklist.right[0],
            worklist.free[0],
            worklist.length,
        ) = (attacks.columns, attacks.left, attacks.right, free, 1);
        dispatch!(self.level, simd => drain(simd, &mut self.worklists, board, row, proceed))
    }
}

#[inline(always)]
fn drain<S: Simd>(
    simd: S,
    worklists: &mut [Worklist],
    board: &Board,
    mut shallowest: usize,
    proceed: &mut dyn FnMut(usize) -> bool,
) -> Option<u64> {
    let mut row = shallowest;
    let mut solutions = 0;
    let mut placed = 0;
    while shallowest + 1 < board.size() {
        let length = worklists[row].length;
        if length >= SWEEP || (row == shallowest && length > 0) {
            let taken = board
                .deadline
                .filter(|&(deadline, _)| deadline == row)
                .map_or(0, |(_, columns)| columns);
            let (above, below) = worklists.split_at_mut(row + 1);
            sweep(simd, &mut above[row], &mut below[0], board.allowed[row + 1], taken);
            // A board that has a free square in the last row is a solution.
            if row + 2 == board.size() {
                solutions += std::mem::take(&mut below[0].length) as u64
            } else {
                row += 1
            }
            placed += length.min(SWEEP);
            if placed >= 1 << 18 && !proceed(std::mem::take(&mut placed)) {
                return None;
            }
        } else if row > shallowest {
            row -= 1;
        } else {
            shallowest += 1;
            row = shallowest;
        }
    }
    proceed(placed).then_some(solutions)
}

/// A child goes on if it has `taken` those columns and has a free square among the `allowed`.
#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    worklist: &mut Worklist,
    children: &mut Worklist,
    allowed: u32,
    taken: u32,
) {
    let (lanes, end) = (S::u32s::LEN, worklist.length);
    let start = end.saturating_sub(SWEEP);
    let zero = S::u32s::splat(simd, 0);
    let allowed = S::u32s::splat(simd, allowed);
    let taken = S::u32s::splat(simd, taken);
    // Lanes past the end get no queen, and so neither stay nor have children.
    zero.store_slice(&mut worklist.free[end..end + lanes]);
    let (mut kept, mut born) = (start, children.length);
    for at in (start..end).step_by(lanes) {
        let columns = S::u32s::from_slice(simd, &worklist.columns[at..at + lanes]);
        let left = S::u32s::from_slice(simd, &worklist.left[at..at + lanes]);
        let right = S::u32s::from_slice(simd, &worklist.right[at..at + lanes]);
        let free = S::u32s::from_slice(simd, &worklist.free[at..at + lanes]);
        let queen = free & (zero - free);
        let untried = free ^ queen;
        kept += pack::<S>(worklist, kept, [columns, left, right, untried], untried.simd_ne(zero));
        let columns = columns | queen;
        let left = (left | queen) << 1;
        let right = (right | queen) >> 1;
        let free = allowed & !(columns | left | right);
        born += pack::<S>(
            children,
            born,
            [columns, left, right, free],
            free.simd_ne(zero) & queen.simd_ne(zero) & (columns & taken).simd_eq(taken),
        );
    }
    (worklist.length, children.length) = (kept, born);
}

/// Stores the chosen lanes side by side, and says how many they were.
#[inline(always)]
fn pack<S: Simd>(
    worklist: &mut Worklist,
    at: usize,
    [columns, left, right, free]: [S::u32s; 4],
    chosen: S::mask32s,
) -> usize {
    let end = at + S::u32s::LEN;
    columns.compress(chosen).store_slice(&mut worklist.columns[at..end]);
    left.compress(chosen).store_slice(&mut worklist.left[at..end]);
    right.compress(chosen).store_slice(&mut worklist.right[at..end]);
    free.compress(chosen).store_slice(&mut worklist.free[at..end]);
    chosen.to_bitmask().count_ones() as usize
}
