//! The n-queens puzzle.

use super::mazes::square;
use crate::base::{Limit, limits};
use crate::puzzles::queens::{self, Board};
use crate::value::{Args, Builtin, Host, Result, RuntimeError, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::hosted("queens(n?, unique:, placed:)", count)
        .doc(
            "How many ways n queens can stand on an n by n board with none attacking another. n \
             is 8 if left out.",
        )
        .example("queens(8)", "92"),
    Builtin::plain("queens_list(n?, limit:, unique:, placed:)", list)
        .doc("The solutions in order. Each gives the column of the queen in every row.")
        .example("queens_list(4)", "[[1, 3, 0, 2], [2, 0, 3, 1]]"),
    Builtin::plain("queens_one(n)", one)
        .doc("Some solution, even for millions of queens; `nil` for 2 and 3.")
        .example("queens_one(4)", "[1, 3, 0, 2]"),
    Builtin::plain("queens_checks(n?)", |args| {
        Ok(queens::checks(size(args)?, &args.context.budget)?.into())
    })
    .doc("How many placements the textbook's search tests for conflict.")
    .example("queens_checks(8)", "15720"),
];

pub(super) fn size(args: Args<'_>) -> Result<usize> {
    let size = args.get(0).map_or(Ok(8), Value::count)?;
    Limit::Queens.check(size, limits::QUEENS).map_err(|limit| {
        RuntimeError::from(limit).hint("`queens_one(n)` gives one solution for a larger board")
    })?;
    Ok(size)
}

/// The board with its placed queens, and whether only unique solutions are wanted.
fn problem(args: Args<'_>) -> Result<(Board, bool)> {
    let mut board = Board::new(size(args)?);
    let unique = args.option("unique").map_or(Ok(false), Value::truth)?;
    for queen in
        args.option("placed").map_or(Ok(Vec::new()), |placed| placed.to_vec(args.context))?
    {
        let (row, column) = square(&queen, args)
            .map_err(|error| error.hint("`placed` is a list of places: `[[0, 3]]`"))?;
        if ![row, column].iter().all(|index| (0..board.size() as i64).contains(index)) {
            return Err(RuntimeError::new(format!(
                "the queen at [{row}, {column}] is outside the board"
            ))
            .hint("rows and columns count from 0"));
        }
        if unique {
            return Err(RuntimeError::new("`unique` and `placed` cannot be used together")
                .hint("turning the board moves the placed queens"));
        }
        board.place(row as usize, column as usize);
    }
    Ok((board, unique))
}

fn count(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let ((board, unique), budget) = (problem(args)?, &args.context.budget);
    let mut show = |progress| {
        host.platform().terminal.as_mut().map(|terminal| terminal.show_progress(progress))
    };
    let total = queens::count(&board, budget, &mut |done, jobs| _ = show(Some((done, jobs))));
    show(None);
    Ok(Value::Int(
        if unique { queens::count_unique(board.size(), total?, budget)? } else { total? } as i64,
    ))
}

fn list(args: Args<'_>) -> Result<Value> {
    let (board, unique) = problem(args)?;
    let wanted = args.option("limit").map_or(Ok(usize::MAX), Value::count)?;
    let most = limits::ITEMS / (board.size() + 1);
    let too_many = || {
        RuntimeError::from(Limit::Items)
            .hint("ask for fewer with `limit:`, or count them with `queens(n)`")
    };
    // These are the first sizes with too many solutions; there is no need to find them to know.
    if wanted > most
        && args.option("placed").is_none()
        && board.size() >= if unique { 17 } else { 16 }
    {
        return Err(too_many());
    }
    let mut solutions = Vec::new();
    queens::search(&board, &args.context.budget, |placed| {
        if placed.len() == board.size()
            && wanted > 0
            && (!unique || queens::is_first_of_family(placed))
        {
            solutions.push(placed.iter().copied().collect());
        }
        solutions.len() < wanted.min(most + 1)
    })?;
    if solutions.len() > most { Err(too_many()) } else { Ok(solutions.into()) }
}

fn one(args: Args<'_>) -> Result<Value> {
    let size = args[0].count()?;
    Limit::QueensOne.check(size, limits::QUEENS_ONE)?;
    args.context.budget.spend(size)?;
    Ok(queens::one_solution(size).map(Value::from_iter).into())
}
