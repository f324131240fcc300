//! Mazes.

use std::path::Path;

use super::solved_maze::SolvedMaze;
use crate::base::{Limit, limits, unify_line_ends};
use crate::puzzles::maze::{
    self, Builder, Direction, End, Legend, Maze, MazeError, Method, Position,
};
use crate::value::{Args, Builtin, Host, Result, RuntimeError, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("maze(grid?, method:, order:, start:, goal:, wall:, open:)", solve_given)
        .doc("Solves a maze: rows of 0 and 1, or text, or with neither the classroom's.")
        .example("maze().steps", "9"),
    Builtin::hosted("read_maze(path, method:, order:, start:, goal:, wall:, open:)", solve_file)
        .doc("Solves the maze in a file.")
        .example("write_file(\"m.txt\", \"S.#\\n#.G\"); read_maze(\"m.txt\").steps", "3"),
    Builtin::hosted("random_maze(rows, cols)", random_maze)
        .doc("A grid of 0 and 1 with one route between any two of its rooms. It follows `seed`.")
        .example("maze(random_maze(5, 8)).found", "true"),
];

fn refusal(error: MazeError) -> RuntimeError {
    RuntimeError::new(error.message).help(error.help)
}

/// A `[row, col]`.
pub(super) fn square(value: &Value, args: Args<'_>) -> Result<(i64, i64)> {
    let pair = value.unpack(2, args.context).map_err(|_| {
        RuntimeError::new(format!(
            "expected a place as [row, col], found {}",
            value.preview(40, args.context)
        ))
    })?;
    Ok((pair[0].integer()?, pair[1].integer()?))
}

fn legend(args: Args<'_>) -> Result<Legend> {
    let end = |value: &Value| match value {
        Value::String(_) | Value::Int(_) => value.to_text(args.context).map(End::Marked),
        _ => square(value, args).map(|(row, column)| End::At { row, column }),
    };
    let characters = |name| match args.option(name) {
        Some(digit @ Value::Int(_)) => digit.to_text(args.context),
        other => other.map_or(Ok(String::new()), |value| Ok(value.text()?.to_string())),
    };
    Ok(Legend {
        start: args.option("start").map(end).transpose()?,
        goal: args.option("goal").map(end).transpose()?,
        wall: characters("wall")?,
        open: characters("open")?,
    })
}

fn solve(maze: Maze, args: Args<'_>) -> Result<Value> {
    let method = match args
        .option("method")
        .map(Value::text)
        .transpose()?
        .map(|name| name.to_lowercase())
        .as_deref()
    {
        None | Some("dfs") => Method::DepthFirst,
        Some("bfs") => Method::BreadthFirst,
        Some(_) => {
            return Err(RuntimeError::new(
                "the method must be \"dfs\" (backtracking) or \"bfs\" (a shortest path)",
            ));
        }
    };
    let order = args
        .option("order")
        .map(Value::text)
        .transpose()?
        .map_or(Some(Direction::DEFAULT_ORDER), |letters| Direction::order(letters));
    let order = order.ok_or_else(|| {
        RuntimeError::new("the order must have each of D, R, U and L once")
            .hint("they are down, right, up and left, as in \"DRUL\"")
    })?;
    Ok(SolvedMaze::value(maze.solve(method, order, &args.context.budget, |_| {})?))
}

fn solve_given(args: Args<'_>) -> Result<Value> {
    let legend = legend(args)?;
    let maze = match args.get(0) {
        None => maze::classroom(&legend).map_err(refusal)?,
        Some(Value::String(text)) => {
            maze::read(&unify_line_ends(text), &legend).map_err(|error| {
                let is_a_path = !text.contains('\n')
                    && text.contains('.')
                    && text.chars().filter(|character| character.is_alphabetic()).count() > 3;
                if is_a_path {
                    refusal(error).hint("to solve the maze in a file, write `read_maze(path)`")
                } else {
                    refusal(error)
                }
            })?
        }
        Some(Value::List(rows)) => from_rows(&rows.items(), &legend, args)?,
        Some(other) => return Err(other.is_not("a list of rows, or text")),
    };
    solve(maze, args)
}

fn from_rows(rows: &[Value], legend: &Legend, args: Args<'_>) -> Result<Maze> {
    let columns = rows.iter().try_fold(0, |widest, row| {
        row.length().map(|length| length.max(widest)).ok_or_else(|| row.is_not("a row of cells"))
    })?;
    let mut builder = Builder::new(rows.len(), columns, legend).map_err(refusal)?;
    let mut text = String::new();
    for (row, cells) in rows.iter().enumerate() {
        for (column, cell) in cells.items(args.context)?.enumerate() {
            text.clear();
            cell?.write(&mut text, args.context)?;
            builder.put(Position { row, column }, &text).map_err(refusal)?;
        }
    }
    builder.finish().map_err(refusal)
}

fn solve_file(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let path = args.text(0)?;
    let text = host.platform().read_file(Path::new(path), limits::STRING_BYTES, Limit::String)?;
    let maze = maze::read(&text, &legend(args)?).map_err(|error| {
        refusal(MazeError { message: format!("{path}: {}", error.message), ..error })
    })?;
    drop(text);
    solve(maze, args)
}

fn random_maze(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let rows = args[0].count()?;
    let columns = args[1].count()?;
    if rows == 0 || columns == 0 {
        return Err(RuntimeError::new("a maze needs at least 1 row and 1 column of rooms"));
    }
    let side = |rooms: usize| rooms.saturating_mul(2).saturating_add(1);
    Limit::MazeCells.check(side(rows).saturating_mul(side(columns)), limits::MAZE_CELLS)?;
    crate::value::claim_items(side(rows) * side(columns))?;
    let walls = maze::generate(rows, columns, &mut host.platform().random, &args.context.budget)?;
    Ok(walls
        .chunks(side(columns))
        .map(|row| row.iter().map(|&is_wall| usize::from(is_wall)).collect::<Value>())
        .collect())
}
