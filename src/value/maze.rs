//! A solved maze as a value, and its fields.

use std::cell::OnceCell;
use std::rc::Rc;

use super::Value;
use crate::diagnostic::did_you_mean;
use crate::error::{Result, RuntimeError};
use crate::puzzles::maze::{Position, Solved};

pub(crate) struct MazeValue {
    pub solved: Solved,
    // Lists take far more memory than the maze itself, so each is made when first asked for.
    path: OnceCell<Value>,
    visited: OnceCell<Value>,
    grid: OnceCell<Value>,
}

const FIELDS: [&str; 7] = ["found", "start", "goal", "path", "steps", "visited", "grid"];

impl MazeValue {
    pub fn value(solved: Solved) -> Value {
        Value::Maze(Rc::new(Self {
            solved,
            path: OnceCell::new(),
            visited: OnceCell::new(),
            grid: OnceCell::new(),
        }))
    }

    pub fn field(&self, name: &str) -> Result<Value> {
        let solved = &self.solved;
        let pair = |Position { row, column }| Value::from_iter([row, column]);
        let row = |row| {
            (0..solved.columns())
                .map(|column| solved.cell(Position { row, column }) as usize)
                .collect::<Value>()
        };
        Ok(match name {
            "found" => solved.steps.is_some().into(),
            "start" => pair(solved.start()),
            "goal" => pair(solved.goal()),
            "steps" => solved.steps.into(),
            "path" => {
                self.path.get_or_init(|| solved.path().into_iter().map(pair).collect()).clone()
            }
            "visited" => self.visited.get_or_init(|| solved.visited().map(pair).collect()).clone(),
            "grid" => self.grid.get_or_init(|| (0..solved.rows()).map(row).collect()).clone(),
            _ => {
                let help = did_you_mean(name, FIELDS)
                    .unwrap_or_else(|| format!("its fields are {}", FIELDS.join(", ")));
                return Err(RuntimeError::new(format!("a maze has no field `{name}`")).help(help));
            }
        })
    }
}
