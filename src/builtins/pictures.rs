//! Pictures and animations of the puzzles.

use std::path::Path;
use std::time::Duration;

use super::queens::size;
use super::solved_maze::SolvedMaze;
use crate::base::{Limit, limits};
use crate::puzzles::queens::{self, Board};
use crate::value::{Args, Builtin, Fault, Host, Result, RuntimeError, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("board(solution)", |args| {
        solution(args).map(|columns| queens::board(&columns, columns.len(), false).into())
    })
    .doc("A picture of a solution, as a string.")
    .example("board([0])", "┌───┐\n│ Q │\n└───┘"),
    Builtin::hosted("animate_queens(n?)", animate_queens)
        .acts()
        .doc("Replays the backtracking that reaches the first solution, then prints it.")
        .example("animate_queens(3)", "there is no solution for 3 queens"),
    Builtin::hosted("animate(m)", animate)
        .acts()
        .doc("Replays a maze's search on a terminal, then prints the maze.")
        .example("animate(maze(\"S.G\"))", "S━━━G\nstart [0, 0], goal [0, 2], 2 steps"),
    Builtin::hosted("save_picture(x, path)", save_picture)
        .acts()
        .doc("Writes a plot, a maze or a queens solution as an SVG file.")
        .example("save_picture(maze(), \"maze.svg\")", ""),
];

/// The first argument, as columns on a board.
fn solution(args: Args<'_>) -> Result<Vec<usize>> {
    let (Value::List(_) | Value::Range(_), Some(size)) = (&args[0], args[0].length()) else {
        return Err(args[0]
            .is_not("a solution, which is a list of columns")
            .hint("`queens_one(8)` gives one"));
    };
    Limit::Picture.check(size, limits::PICTURE_SIDE)?;
    args.items(0)?.convert(|column| match column.integer()? {
        column if (0..size as i64).contains(&column) => Ok(column as usize),
        column => Err(RuntimeError::new(format!("column {column} is outside a board of {size}"))
            .hint("columns count from 0")),
    })
}

fn save_picture(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let svg = match &args[0] {
        Value::Object(object) if let Some(svg) = object.svg() => svg,
        Value::List(rows) if matches!(rows.get(0), Some(Value::List(_))) => {
            return Err(args[0]
                .is_not("a solved maze")
                .hint("write `save_picture(maze(grid), path)`"));
        }
        Value::List(_) | Value::Range(_) => queens::board_svg(&solution(args)?),
        other => return Err(other.is_not("a plot, a maze or a queens solution")),
    };
    let path = args.text(1)?;
    if Path::new(path).extension().is_some_and(|extension| {
        ["png", "jpg", "jpeg", "gif", "pdf"]
            .iter()
            .any(|other| extension.eq_ignore_ascii_case(other))
    }) {
        return Err(RuntimeError::new("a picture is saved as SVG, but this name says otherwise")
            .hint("end the name with `.svg`"));
    }
    host.platform().write_file(path, &svg).map(|()| Value::Nil)
}

fn animate(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let Some(maze) = args[0].downcast::<SolvedMaze>() else {
        return Err(args[0].is_not("a solved maze").hint("write `animate(maze(…))`"));
    };
    let solved = &maze.solved;
    play(
        host,
        args,
        (2 * solved.columns(), solved.rows() + 1),
        solved.visited().len(),
        |state, color| solved.after(state + 1).picture(color),
    )?;
    crate::value::print(host.platform(), args.values, ["", "\n"], args.context).map(|()| Value::Nil)
}

fn animate_queens(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let size = size(args)?;
    let mut last = Vec::new();
    let mut moves = 0_usize;
    // A long search keeps fewer and fewer of its moves.
    let (mut kept, mut stride) = (Vec::new(), 1);
    queens::search(&Board::new(size), &args.context.budget, |placed| {
        if moves.is_multiple_of(stride) {
            kept.push((moves, placed.to_vec()));
        }
        if kept.len() > 2000 {
            stride *= 2;
            kept.retain(|(number, _)| number % stride == 0);
        }
        moves += 1;
        placed.clone_into(&mut last);
        placed.len() < size
    })?;
    play(host, args, (3 * size + 2, size + 3), kept.len(), |state, color| {
        format!("{}\nmove {}", queens::board(&kept[state].1, size, color), kept[state].0)
    })?;
    let platform = host.platform();
    let picture = if last.len() == size {
        queens::board(&last, size, platform.color)
    } else {
        format!("there is no solution for {size} queens")
    };
    crate::value::print(platform, &[picture.into()], ["", "\n"], args.context).map(|()| Value::Nil)
}

/// Shows `count` states of a search, if a picture of this size fits on a terminal. A long search
/// skips states, so that no animation takes much more than ten seconds.
fn play(
    host: &mut dyn Host,
    args: Args<'_>,
    (width, height): (usize, usize),
    count: usize,
    mut draw: impl FnMut(usize, bool) -> String,
) -> Result<()> {
    let platform = host.platform();
    platform.flush()?;
    let Some(terminal) = platform.terminal.as_mut().filter(|terminal| {
        terminal.size().is_some_and(|(columns, rows)| width <= columns && height < rows)
    }) else {
        return Ok(());
    };
    let stride = count.div_ceil(400).max(1);
    let pause = Duration::from_millis((10_000 * stride / count.max(1)).clamp(25, 150) as u64);
    let shown = (0..count).step_by(stride).try_for_each(|state| {
        args.context.budget.step()?;
        Ok(terminal.show_frame(&draw(state, platform.color), pause).map_err(Fault::Output)?)
    });
    terminal.show_frame("", Duration::ZERO).map_err(Fault::Output)?;
    shown
}
