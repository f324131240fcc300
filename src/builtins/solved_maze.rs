//! A solved maze as a value, and its fields.

use std::cell::OnceCell;

use crate::base::{did_you_mean, grouped};
use crate::number::Context;
use crate::puzzles::maze::{Position, Solved};
use crate::value::{Object, Result, RuntimeError, Value};

pub(super) struct SolvedMaze {
    pub solved: Solved,
    // Lists take far more memory than the maze itself, so each is made when first asked for.
    path: OnceCell<Value>,
    visited: OnceCell<Value>,
    grid: OnceCell<Value>,
}

const FIELDS: [&str; 7] = ["found", "start", "goal", "path", "steps", "visited", "grid"];

impl SolvedMaze {
    pub fn value(solved: Solved) -> Value {
        Value::object(Self {
            solved,
            path: OnceCell::new(),
            visited: OnceCell::new(),
            grid: OnceCell::new(),
        })
    }

    fn field(&self, name: &str) -> Result<Value> {
        let solved = &self.solved;
        // A place is a list of its own, which takes as much memory as eight items.
        crate::base::memory::claim(
            size_of::<Value>()
                * match name {
                    "path" if self.path.get().is_none() => 8 * solved.steps.unwrap_or(0),
                    "visited" if self.visited.get().is_none() => 8 * solved.visited().len(),
                    "grid" if self.grid.get().is_none() => solved.rows() * solved.columns(),
                    _ => 0,
                },
        )?;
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

impl Object for SolvedMaze {
    fn type_name(&self) -> &'static str {
        "maze"
    }

    fn write(&self, out: &mut String, _: &Context) -> Result<()> {
        out.extend(["<maze: ", &self.solved.summary(), ">"]);
        Ok(())
    }

    fn picture(&self, color: bool, _: &Context) -> Option<Result<String>> {
        Some(Ok(self.solved.picture(color)))
    }

    fn summary(&self) -> Option<(String, String)> {
        let (rows, columns) = (self.solved.rows(), self.solved.columns());
        let size = || format!("{} by {} cells", grouped(rows), grouped(columns));
        (rows.max(columns) > 200).then(|| (self.solved.summary(), size()))
    }

    fn svg(&self) -> Option<String> {
        Some(self.solved.svg())
    }

    fn equals(&self, other: &Value, _: &Context) -> Option<Result<bool>> {
        Some(Ok(self.solved == other.downcast::<Self>()?.solved))
    }

    fn index(&self, index: &Value, _: &Context) -> Option<Result<Value>> {
        Some(self.field(index.text().ok()?))
    }

    fn children(&self) -> Vec<&Value> {
        [&self.path, &self.visited, &self.grid].into_iter().filter_map(OnceCell::get).collect()
    }

    fn extra_bytes(&self) -> usize {
        self.solved.rows() * self.solved.columns() + 4 * self.solved.visited().len()
    }
}
