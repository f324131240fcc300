//! Backtracking and breadth-first search.
//!
//! Each cell records the direction from which it was entered. That trail is the backtracker's stack
//! and the way back from the goal, so neither search needs recursion or a second grid.

use super::{Cell, DIRECTION_SHIFT, GOAL_BIT, Maze, Position};
use crate::base::{Budget, Stop};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Down,
    Right,
    Up,
    Left,
}

impl Direction {
    pub const DEFAULT_ORDER: [Self; 4] = [Self::Down, Self::Right, Self::Up, Self::Left];

    /// Reads the letters D, R, U and L, each once.
    pub fn order(letters: &str) -> Option<[Self; 4]> {
        let order: Vec<_> = letters
            .to_uppercase()
            .chars()
            .map(|letter| "DRUL".find(letter).map(|index| Self::DEFAULT_ORDER[index]))
            .collect::<Option<_>>()?;
        order.try_into().ok().filter(|order: &[Self; 4]| {
            Self::DEFAULT_ORDER.iter().all(|direction| order.contains(direction))
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    DepthFirst,
    BreadthFirst,
}

/// A maze, and how far a search has come in it.
#[derive(PartialEq, Eq)]
pub(crate) struct Solved {
    pub(super) maze: Maze,
    /// The cells in the order tried. Breadth-first search also uses it as its queue.
    visited: Vec<u32>,
    /// Where the path ends: at the goal or, in a frame of an animation, where the search stands.
    pub(super) head: Option<usize>,
    pub steps: Option<usize>,
}

impl Maze {
    /// `watch` sees each cell that joins the stack or the queue, and `None` as each leaves it.
    pub fn solve(
        mut self,
        method: Method,
        order: [Direction; 4],
        budget: &Budget,
        mut watch: impl FnMut(Option<usize>),
    ) -> Result<Solved, Stop> {
        let mut visited = vec![self.start as u32];
        let mut queued = 0;
        let mut here = self.start;
        self.set_state(here, Cell::Abandoned);
        watch(Some(here));
        let head = loop {
            budget.step()?;
            if self.cells[here] & GOAL_BIT != 0 {
                break Some(here);
            }
            if let Some(next) = self.enter_neighbour(here, order) {
                visited.push(next as u32);
                watch(Some(next));
                if method == Method::DepthFirst || self.cells[next] & GOAL_BIT != 0 {
                    here = next;
                }
                continue;
            }
            queued += 1;
            watch(None);
            match if method == Method::DepthFirst {
                self.came_from(here)
            } else {
                visited.get(queued).map(|&index| index as usize)
            } {
                Some(other) => here = other,
                None => break None,
            }
        };
        self.goal = head.unwrap_or(self.goal);
        Ok(Solved::new(self, visited, head))
    }

    /// Marks the first untried neighbour as tried, and returns it.
    fn enter_neighbour(&mut self, here: usize, order: [Direction; 4]) -> Option<usize> {
        let column = here % self.columns;
        let neighbour = |direction| match direction {
            Direction::Down => Some(here + self.columns).filter(|&below| below < self.cells.len()),
            Direction::Right => (column + 1 < self.columns).then_some(here + 1),
            Direction::Up => here.checked_sub(self.columns),
            Direction::Left => (column > 0).then(|| here - 1),
        };
        let (direction, next) = order
            .into_iter()
            .filter_map(|direction| Some((direction, neighbour(direction)?)))
            .find(|&(_, next)| self.state(next) == Cell::Untried)?;
        self.cells[next] |= (direction as u8) << DIRECTION_SHIFT | Cell::Abandoned as u8;
        Some(next)
    }

    /// The cell from which the search entered a tried one.
    pub(super) fn came_from(&self, index: usize) -> Option<usize> {
        (index != self.start).then(|| {
            match Direction::DEFAULT_ORDER[usize::from(self.cells[index] >> DIRECTION_SHIFT & 3)] {
                Direction::Down => index - self.columns,
                Direction::Right => index - 1,
                Direction::Up => index + self.columns,
                Direction::Left => index + 1,
            }
        })
    }
}

impl Solved {
    fn new(mut maze: Maze, visited: Vec<u32>, head: Option<usize>) -> Self {
        let (mut next, mut cells) = (head, 0_usize);
        while let Some(index) = next {
            maze.set_state(index, Cell::Path);
            (next, cells) = (maze.came_from(index), cells + 1);
        }
        Self { maze, visited, head, steps: cells.checked_sub(1) }
    }

    /// The search as it stood when it had tried `count` cells.
    pub fn after(&self, count: usize) -> Self {
        let mut maze = self.maze.clone();
        for (order, &index) in self.visited.iter().enumerate() {
            maze.set_state(
                index as usize,
                if order < count { Cell::Abandoned } else { Cell::Untried },
            );
        }
        let visited = self.visited[..count].to_vec();
        let head = visited.last().map(|&index| index as usize);
        Self::new(maze, visited, head)
    }

    pub fn rows(&self) -> usize {
        self.maze.cells.len() / self.maze.columns
    }

    pub fn columns(&self) -> usize {
        self.maze.columns
    }

    pub fn cell(&self, position: Position) -> Cell {
        self.maze.state(position.row * self.maze.columns + position.column)
    }

    pub fn start(&self) -> Position {
        self.maze.position(self.maze.start)
    }

    pub fn goal(&self) -> Position {
        self.maze.position(self.maze.goal)
    }

    pub fn path(&self) -> Vec<Position> {
        let mut path: Vec<_> =
            std::iter::successors(self.head, |&index| self.maze.came_from(index))
                .map(|index| self.maze.position(index))
                .collect();
        path.reverse();
        path
    }

    pub fn visited(&self) -> impl ExactSizeIterator<Item = Position> {
        self.visited.iter().map(|&index| self.maze.position(index as usize))
    }
}
