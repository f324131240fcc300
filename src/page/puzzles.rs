//! The searches of the two puzzles, move by move: a number is pushed, and `null` is a pop.

use serde_json::{Value as Json, json};

use super::request::Request;
use crate::base::Budget;
use crate::puzzles::maze::{Direction, Legend, Method};
use crate::puzzles::queens::Board;
use crate::puzzles::{maze, queens};

const UNLIMITED: &str = "nothing limits or interrupts this budget";

/// A cell's number counts along the rows.
pub(super) fn maze(request: &Request) -> Json {
    let method =
        if request.text("method") == "bfs" { Method::BreadthFirst } else { Method::DepthFirst };
    let maze = match maze::read(request.text("text"), &Legend::default()) {
        Ok(maze) => maze,
        Err(error) => return json!({"error": error.message}),
    };
    let mut moves = Vec::new();
    let solved =
        maze.solve(method, Direction::DEFAULT_ORDER, &Budget::default(), |it| moves.push(it));
    let solved = solved.expect(UNLIMITED);
    let path: Vec<_> =
        solved.path().iter().map(|it| it.row * solved.columns() + it.column).collect();
    json!({"moves": moves, "path": path})
}

/// Which cells are walls.
pub(super) fn random_maze(request: &Request) -> Json {
    let [rows, columns] =
        ["rows", "columns"].map(|it| request.number(it).unwrap_or(1).clamp(1, 50) as usize);
    let mut random = fastrand::Rng::with_seed(request.seed());
    json!(maze::generate(rows, columns, &mut random, &Budget::default()).expect(UNLIMITED))
}

/// The whole search. A queen's number is its column.
pub(super) fn queens(request: &Request) -> Json {
    let size = request.number("size").unwrap_or(8).clamp(1, 8) as usize;
    let (mut moves, mut depth) = (Vec::new(), 0);
    let watch = |placed: &[usize]| {
        if let Some((&column, earlier)) = placed.split_last() {
            moves.extend((earlier.len()..depth).map(|_| None).chain([Some(column)]));
            depth = placed.len();
        }
        true
    };
    queens::search(&Board::new(size), &Budget::default(), watch).expect(UNLIMITED);
    moves.extend((0..depth).map(|_| None));
    json!({"moves": moves})
}
