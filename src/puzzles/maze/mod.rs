//! Mazes: from text or cells, through a search, to a picture.
//!
//! `layout` finds the cells in a file, `build` gives them meaning, `search` finds the path, and
//! `picture` and `svg` draw it. A cell is one byte throughout.

mod build;
mod generate;
mod layout;
mod picture;
mod search;
mod svg;

use std::fmt;

pub(crate) use build::{Builder, End, Legend, classroom};
pub(crate) use generate::generate;
pub(crate) use layout::read;
pub(crate) use search::{Direction, Method, Solved};

use crate::base::Limit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub row: usize,
    pub column: usize,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.row, self.column)
    }
}

/// What a search made of a cell. The numbers are those of a maze's `grid`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    Untried = 0,
    Wall = 1,
    Path = 2,
    Abandoned = 3,
}

/// A cell's byte: its [`Cell`], the direction from which the search entered it, and a goal flag.
const STATE_BITS: u8 = 0b11;
const DIRECTION_SHIFT: u8 = 2;
const GOAL_BIT: u8 = 0b1_0000;

/// A maze that is ready to search.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Maze {
    columns: usize,
    cells: Vec<u8>,
    start: usize,
    /// The first goal, or the one that was reached.
    goal: usize,
}

impl Maze {
    fn position(&self, index: usize) -> Position {
        Position { row: index / self.columns, column: index % self.columns }
    }

    fn state(&self, index: usize) -> Cell {
        [Cell::Untried, Cell::Wall, Cell::Path, Cell::Abandoned]
            [usize::from(self.cells[index] & STATE_BITS)]
    }

    fn set_state(&mut self, index: usize, state: Cell) {
        self.cells[index] = self.cells[index] & !STATE_BITS | state as u8;
    }
}

/// Why a maze cannot be read: the place, and what settles it.
#[derive(Debug)]
pub(crate) struct MazeError {
    pub message: String,
    pub help: Option<String>,
}

impl MazeError {
    fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: Some(help.into()) }
    }
}

impl From<Limit> for MazeError {
    fn from(limit: Limit) -> Self {
        Self { message: limit.to_string(), help: None }
    }
}
