//! The searches of the two puzzles, move by move.

use super::places::refusal;
use super::protocol::{Maze, Outcome, Queens, RandomMaze, Search};
use crate::base::Budget;
use crate::puzzles::maze::{Direction, Legend, Method};
use crate::puzzles::queens::Board;
use crate::puzzles::{maze, queens};

const UNLIMITED: &str = "nothing limits or interrupts this budget";

/// A cell's number counts along the rows.
pub(super) fn maze(Maze { text, method }: Maze) -> Outcome<Search> {
    let method = if method == "bfs" { Method::BreadthFirst } else { Method::DepthFirst };
    let maze = match maze::read(&text, &Legend::default()) {
        Ok(maze) => maze,
        Err(error) => return refusal(error.message),
    };
    let mut moves = Vec::new();
    let solved =
        maze.solve(method, Direction::DEFAULT_ORDER, &Budget::default(), |it| moves.push(it));
    let solved = solved.expect(UNLIMITED);
    let path: Vec<_> =
        solved.path().iter().map(|it| it.row * solved.columns() + it.column).collect();
    Outcome::Done(Search { moves, path })
}

/// Which cells are walls.
pub(super) fn random_maze(RandomMaze { rows, columns, seed }: RandomMaze) -> Vec<bool> {
    let (rows, columns, random) =
        (rows.clamp(1, 50), columns.clamp(1, 50), &mut fastrand::Rng::with_seed(seed));
    maze::generate(rows, columns, random, &Budget::default()).expect(UNLIMITED)
}

/// The whole search. A queen's number is its column.
pub(super) fn queens(Queens { size }: Queens) -> Search {
    let (mut moves, mut depth) = (Vec::new(), 0);
    let watch = |placed: &[usize]| {
        if let Some((&column, earlier)) = placed.split_last() {
            moves.extend((earlier.len()..depth).map(|_| None).chain([Some(column)]));
            depth = placed.len();
        }
        true
    };
    queens::search(&Board::new(size.clamp(1, 8)), &Budget::default(), watch).expect(UNLIMITED);
    moves.extend((0..depth).map(|_| None));
    Search { moves, path: Vec::new() }
}
