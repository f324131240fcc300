//! What each cell's text means, and where the start and the goal are.

use super::{Cell, GOAL_BIT, Maze, MazeError, Position};
use crate::base::{Limit, abbreviate, limits};

/// How an option names an end.
#[derive(Clone)]
pub(crate) enum End {
    At { row: i64, column: i64 },
    Marked(String),
}

/// The options that say how to read a maze.
#[derive(Clone, Default)]
pub(crate) struct Legend {
    pub start: Option<End>,
    pub goal: Option<End>,
    pub wall: String,
    pub open: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Common,
    PacMan,
    MovingAi,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Wall,
    Open,
    Start,
    Goal,
}

/// The digits of a whole number that was saved as a float: `1.0`, `1.` or `1.000e+00`.
pub(super) fn whole_part(text: &str) -> Option<&str> {
    let (whole, rest) = text.split_at(text.find(['.', 'e', 'E'])?);
    let exponent = rest.strip_prefix('.').map_or(rest, |zeros| zeros.trim_start_matches('0'));
    (whole.parse::<i32>().is_ok() && matches!(exponent, "" | "e+00" | "E+00")).then_some(whole)
}

impl Legend {
    fn meaning(&self, text: &str, dialect: Dialect) -> Option<Meaning> {
        let upper = text.to_uppercase();
        let marks = |end: &Option<End>| matches!(end, Some(End::Marked(mark)) if mark.to_uppercase() == upper);
        let is_among = |set: &str| {
            !upper.is_empty()
                && (set.to_uppercase() == upper
                    || (upper.chars().count() == 1 && set.to_uppercase().contains(&upper)))
        };
        // A letter marks an end only if no option has placed that end.
        let unless_given =
            |end: &Option<End>, meaning| if end.is_some() { Meaning::Open } else { meaning };
        Some(match (upper.as_str(), dialect) {
            _ if marks(&self.start) => Meaning::Start,
            _ if marks(&self.goal) => Meaning::Goal,
            _ if is_among(&self.wall) => Meaning::Wall,
            _ if is_among(&self.open) => Meaning::Open,
            (".", Dialect::PacMan) => unless_given(&self.goal, Meaning::Goal),
            ("G" | "O", Dialect::PacMan)
            | ("G" | "S", Dialect::MovingAi)
            | ("0" | "." | " " | "\u{a0}", _) => Meaning::Open,
            ("O" | "W", Dialect::MovingAi)
            | ("1" | "#" | "%" | "*" | "@" | "+" | "-" | "|" | "█" | "T", _) => Meaning::Wall,
            ("S" | "A" | "P", _) => unless_given(&self.start, Meaning::Start),
            ("E" | "G" | "B" | "F", _) => unless_given(&self.goal, Meaning::Goal),
            (number, _) => return self.meaning(whole_part(number)?, dialect),
        })
    }

    pub(super) fn knows(&self, character: char) -> bool {
        self.meaning(character.encode_utf8(&mut [0; 4]), Dialect::Common).is_some()
    }
}

/// Collects a maze's cells. Any that is not given is a wall.
pub(crate) struct Builder<'a> {
    legend: &'a Legend,
    pub(super) dialect: Dialect,
    /// The meanings already worked out, for cells of one character.
    known: Vec<(char, Meaning)>,
    maze: Maze,
    start: Option<usize>,
    goal: Option<(usize, String)>,
    /// The line of the file that each row is on; empty for a grid.
    pub(super) lines: Vec<usize>,
    /// Something in the file that may place the ends, so that they must not be guessed.
    pub(super) doubt: Option<String>,
}

/// The classroom maze: 8 rows of 7, walled all round, with two walls inside.
pub(crate) fn classroom(legend: &Legend) -> Result<Maze, MazeError> {
    let end = |given: &Option<End>, row, column| given.clone().or(Some(End::At { row, column }));
    let legend =
        Legend { start: end(&legend.start, 1, 1), goal: end(&legend.goal, 6, 5), ..legend.clone() };
    let mut builder = Builder::new(8, 7, &legend)?;
    for (row, column) in (0..8).flat_map(|row| (0..7).map(move |column| (row, column))) {
        let is_wall = matches!((row, column), (0 | 7, _) | (_, 0 | 6) | (3, 1 | 2));
        builder.put(Position { row, column }, if is_wall { "1" } else { "0" })?;
    }
    builder.finish()
}

impl<'a> Builder<'a> {
    pub fn new(rows: usize, columns: usize, legend: &'a Legend) -> Result<Self, MazeError> {
        let size = rows.saturating_mul(columns);
        Limit::MazeCells.check(size, limits::MAZE_CELLS)?;
        if size == 0 {
            return Err(MazeError::new(
                "the maze is empty",
                "a maze is rows of cells, such as `#` for a wall and `.` for open",
            ));
        }
        let maze = Maze { columns, cells: vec![Cell::Wall as u8; size], start: 0, goal: 0 };
        Ok(Self {
            legend,
            dialect: Dialect::Common,
            known: Vec::new(),
            maze,
            start: None,
            goal: None,
            lines: Vec::new(),
            doubt: None,
        })
    }

    fn place(&self, index: usize) -> String {
        let position = self.maze.position(index);
        self.lines
            .get(position.row)
            .map_or_else(|| position.to_string(), |line| format!("{position} (line {line})"))
    }

    #[inline]
    fn meaning(&mut self, text: &str) -> Option<Meaning> {
        let single = text.chars().next().filter(|first| first.len_utf8() == text.len());
        if let Some(&(_, meaning)) =
            self.known.iter().find(|(character, _)| Some(*character) == single)
        {
            return Some(meaning);
        }
        let meaning = self.legend.meaning(text, self.dialect)?;
        self.known.extend(single.map(|character| (character, meaning)));
        Some(meaning)
    }

    pub fn put(&mut self, position: Position, text: &str) -> Result<(), MazeError> {
        let index = position.row * self.maze.columns + position.column;
        let shown = || abbreviate(text, 20);
        let Some(meaning) = self.meaning(text) else {
            if text.is_empty() {
                return Err(MazeError::new(
                    format!("the cell at {} is empty", self.place(index)),
                    "fill it in, as the other cells are",
                ));
            }
            let help = format!(
                "say what it is: `wall: \"{0}\"`, `open: \"{0}\"`, `start: \"{0}\"` or `goal: \
                 \"{0}\"`",
                shown()
            );
            return Err(MazeError::new(
                format!("unknown character `{}` at {}", shown(), self.place(index)),
                help,
            ));
        };
        match (meaning, self.start, &self.goal) {
            (Meaning::Start, Some(first), _) => {
                let message = format!(
                    "a second start, `{}`, at {}; the first is at {}",
                    shown(),
                    self.place(index),
                    self.place(first)
                );
                return Err(MazeError::new(
                    message,
                    format!("choose one, as in `start: {position}`"),
                ));
            }
            (Meaning::Goal, _, Some((first, letter)))
                if letter.to_uppercase() != text.to_uppercase() =>
            {
                let message = format!(
                    "two different goals: `{letter}` at {} and `{}` at {}",
                    self.place(*first),
                    shown(),
                    self.place(index)
                );
                return Err(MazeError::new(
                    message,
                    format!("choose one, as in `goal: \"{letter}\"`"),
                ));
            }
            (Meaning::Start, ..) => self.start = Some(index),
            (Meaning::Goal, _, None) => self.goal = Some((index, text.to_owned())),
            _ => {}
        }
        self.maze.cells[index] = match meaning {
            Meaning::Wall => Cell::Wall as u8,
            Meaning::Goal => GOAL_BIT,
            Meaning::Open | Meaning::Start => Cell::Untried as u8,
        };
        Ok(())
    }

    pub fn finish(mut self) -> Result<Maze, MazeError> {
        if let (Some(doubt), true) =
            (&self.doubt, self.legend.start.is_none() || self.legend.goal.is_none())
        {
            return Err(MazeError::new(
                format!("the start and the goal are in doubt: {doubt}"),
                "give both: `start: [row, col], goal: [row, col]`, counting from 0",
            ));
        }
        let start = self.given("start", self.legend.start.as_ref(), self.start)?;
        let goal =
            self.given("goal", self.legend.goal.as_ref(), self.goal.as_ref().map(|goal| goal.0))?;
        (self.maze.start, self.maze.goal) =
            start.zip(goal).map_or_else(|| self.guess_ends(start, goal), Ok)?;
        self.maze.cells[self.maze.goal] |= GOAL_BIT;
        Ok(self.maze)
    }

    /// Where an option or a mark puts an end.
    fn given(
        &self,
        name: &str,
        option: Option<&End>,
        marked: Option<usize>,
    ) -> Result<Option<usize>, MazeError> {
        let rows = self.maze.cells.len() / self.maze.columns;
        let columns = self.maze.columns;
        let help = format!("give an open cell as `{name}: [row, col]`, counting from 0");
        match option {
            Some(End::Marked(mark)) if marked.is_none() => Err(MazeError::new(
                format!("no cell is marked `{}` for the {name}", abbreviate(mark, 20)),
                help,
            )),
            Some(&End::At { row, column })
                if !(0..rows as i64).contains(&row) || !(0..columns as i64).contains(&column) =>
            {
                Err(MazeError::new(
                    format!(
                        "the {name} [{row}, {column}] is outside the maze of {rows} rows and \
                         {columns} columns, where all is wall"
                    ),
                    help,
                ))
            }
            Some(&End::At { row, column }) => match row as usize * columns + column as usize {
                index if self.maze.state(index) == Cell::Wall => Err(MazeError::new(
                    format!("the {name} {} is inside a wall", self.place(index)),
                    help,
                )),
                index => Ok(Some(index)),
            },
            _ => Ok(marked),
        }
    }

    fn guess_ends(
        &self,
        start: Option<usize>,
        goal: Option<usize>,
    ) -> Result<(usize, usize), MazeError> {
        let maze = &self.maze;
        let columns = self.maze.columns;
        let open = || (0..maze.cells.len()).filter(|&index| maze.state(index) != Cell::Wall);
        let is_on_edge = |index: usize| {
            index < columns || index + columns >= maze.cells.len() || (index + 1) % columns <= 1
        };
        let is_an_end = |index: usize| {
            Some(index) == start || Some(index) == goal || maze.cells[index] & GOAL_BIT != 0
        };
        let gaps: Vec<_> = open().filter(|&index| is_on_edge(index) && !is_an_end(index)).collect();
        let missing = match (start, goal, &gaps[..]) {
            (Some(start), None, &[goal])
            | (None, Some(goal), &[start])
            | (None, None, &[start, goal]) => return Ok((start, goal)),
            (None, None, _) => {
                let help = "if walls and open cells are the other way round, say so: `wall: \
                            \"0\", open: \"1\"`";
                return open().next().zip(open().next_back()).ok_or_else(|| {
                    MazeError::new("the maze is all wall, so it has no start", help)
                });
            }
            (None, ..) => "start",
            _ => "goal",
        };
        let message = format!(
            "the maze has no {missing}: nothing marks one, and the outer wall has {} gaps to \
             choose from",
            gaps.len()
        );
        Err(MazeError::new(
            message,
            format!(
                "give it as `{missing}: {}`",
                gaps.first().map_or("[row, col]".to_owned(), |&gap| maze.position(gap).to_string())
            ),
        ))
    }
}
