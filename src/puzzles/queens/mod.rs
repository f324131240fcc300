//! The n-queens puzzle. A solution gives, for each row, the column of its queen.
//!
//! `search` is the textbook's backtracking, on bit masks. Counting goes faster: `symmetry` splits
//! the job so that each family of eight solutions is met about once, `lanes` searches many boards at
//! once in SIMD registers, and `count` spreads that over the cores.

mod count;
mod lanes;
mod picture;
mod search;
mod symmetry;

pub(crate) use count::count;
pub(crate) use picture::{board, board_svg, read_board};
pub(crate) use search::{checks, one_solution, search};
pub(crate) use symmetry::{count_unique, is_first_of_family};

/// The columns and diagonals that the queens so far attack, as seen from the next row.
#[derive(Clone, Copy, Default)]
struct Attacks {
    columns: u32,
    left: u32,
    right: u32,
}

impl Attacks {
    fn all(self) -> u32 {
        self.columns | self.left | self.right
    }

    /// The attacks on the row after one whose queen is at `bit`.
    fn after(self, bit: u32) -> Self {
        Self {
            columns: self.columns | bit,
            left: (self.left | bit) << 1,
            right: (self.right | bit) >> 1,
        }
    }
}

/// The set bits of a mask, lowest first.
fn bits(mask: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest & rest.wrapping_neg())
}

/// A board, and the squares on it where a queen may stand.
#[derive(Clone)]
pub(crate) struct Board {
    /// A mask of columns for each row.
    allowed: Vec<u32>,
    /// A row by which some columns must be taken, if the solution is to be finished.
    deadline: Option<(usize, u32)>,
}

impl Board {
    pub fn new(size: usize) -> Self {
        Self { allowed: vec![(1 << size) - 1; size], deadline: None }
    }

    pub fn size(&self) -> usize {
        self.allowed.len()
    }

    fn is_open(&self) -> bool {
        self.allowed.iter().all(|row| row.count_ones() as usize == self.size())
    }

    /// Requires a queen on a square, and so forbids all that it attacks.
    pub fn place(&mut self, row: usize, column: usize) {
        let bit = 1_u32 << column;
        for (other, allowed) in self.allowed.iter_mut().enumerate() {
            let distance = other.abs_diff(row);
            *allowed &=
                if distance == 0 { bit } else { !(bit | bit << distance | bit >> distance) };
        }
    }

    fn forbid(&mut self, row: usize, column: usize) {
        self.allowed[row] &= !(1 << column);
    }
}
