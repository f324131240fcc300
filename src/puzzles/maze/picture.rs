//! A maze drawn in a terminal, two columns to a cell so that cells look square.

use super::{Cell, GOAL_BIT, Solved};
use crate::base::plural;
use crate::puzzles::paint;

impl Solved {
    /// One line on the outcome.
    pub fn summary(&self) -> String {
        let (start, goal) = (self.start(), self.goal());
        match (self.head, self.steps) {
            (Some(head), _) if head != self.maze.goal => {
                format!("trying {}", self.maze.position(head))
            }
            (_, Some(steps)) => format!("start {start}, goal {goal}, {}", plural(steps, "step")),
            _ => format!("no path from start {start} to goal {goal}"),
        }
    }

    pub fn picture(&self, color: bool) -> String {
        let mut out = String::new();
        for row_start in (0..self.maze.cells.len()).step_by(self.columns()) {
            let cells: Vec<_> =
                (row_start..row_start + self.columns()).map(|index| self.glyph(index)).collect();
            for run in cells.chunk_by(|a, b| a.1 == b.1) {
                paint(
                    &mut out,
                    &run.iter().map(|cell| cell.0).collect::<String>(),
                    run[0].1,
                    color,
                );
            }
            out.truncate(out.trim_end_matches(' ').len());
            out.push('\n');
        }
        out + &self.summary()
    }

    /// A cell's two characters, and their colour.
    fn glyph(&self, index: usize) -> (&'static str, &'static str) {
        let (maze, columns) = (&self.maze, self.columns());
        let is_on_path = |index| index < maze.cells.len() && maze.state(index) == Cell::Path;
        let joins = |other: usize| {
            is_on_path(index)
                && is_on_path(other)
                && (maze.came_from(other) == Some(index) || maze.came_from(index) == Some(other))
        };
        let right = columns > 1 && joins(index + 1);
        match maze.state(index) {
            _ if index == maze.start => (if right { "S━" } else { "S " }, "1;32"),
            _ if maze.cells[index] & GOAL_BIT != 0 => (if right { "G━" } else { "G " }, "1;33"),
            _ if Some(index) == self.head => (if right { "●━" } else { "● " }, "1;33"),
            Cell::Wall => ("██", "34"),
            Cell::Untried => ("  ", ""),
            Cell::Abandoned => ("· ", "31"),
            Cell::Path => {
                let line = match (joins(index.wrapping_sub(columns)), joins(index + columns), right)
                {
                    (true, true, _) => "┃ ",
                    (true, _, true) => "┗━",
                    (true, ..) => "┛ ",
                    (_, true, true) => "┏━",
                    (_, true, _) => "┓ ",
                    _ => "━━",
                };
                (line, "1;32")
            }
        }
    }
}
