//! Backtracking row by row, and a solution that needs no search.

use super::{Attacks, Board, bits};
use crate::base::{Budget, Stop};

/// Shows `proceed` every safe placement of the first rows, in lexicographic order, until it says no.
pub(crate) fn search(
    board: &Board,
    budget: &Budget,
    mut proceed: impl FnMut(&[usize]) -> bool,
) -> Result<(), Stop> {
    if board.allowed.contains(&0) {
        Ok(())
    } else {
        backtrack(board, Attacks::default(), &mut Vec::new(), budget, &mut proceed).map(drop)
    }
}

fn backtrack(
    board: &Board,
    attacks: Attacks,
    placed: &mut Vec<usize>,
    budget: &Budget,
    proceed: &mut impl FnMut(&[usize]) -> bool,
) -> Result<bool, Stop> {
    budget.step()?;
    if !proceed(placed) {
        return Ok(false);
    }
    for bit in bits(board.allowed.get(placed.len()).map_or(0, |allowed| allowed & !attacks.all())) {
        placed.push(bit.trailing_zeros() as usize);
        if !backtrack(board, attacks.after(bit), placed, budget, proceed)? {
            return Ok(false);
        }
        placed.pop();
    }
    Ok(true)
}

/// The textbook tests every column of the next row, for each safe placement of the rows above.
pub(crate) fn checks(size: usize, budget: &Budget) -> Result<usize, Stop> {
    let mut total = 0;
    search(&Board::new(size), budget, |placed| {
        total += if placed.len() < size { size } else { 0 };
        true
    })?;
    Ok(total)
}

/// A staircase of knight's moves: the odd columns, then the even ones. Two sizes in every six need
/// a few of them moved to keep the stairs off each other's diagonals.
pub(crate) fn one_solution(size: usize) -> Option<Vec<usize>> {
    let (mut odd, mut even): (Vec<_>, Vec<_>) = (0..size).partition(|column| column % 2 == 1);
    match size % 6 {
        _ if size == 2 || size == 3 => return None,
        2 => {
            even.swap(0, 1);
            even[2..].rotate_left(1);
        }
        3 => {
            odd.rotate_left(1);
            even.rotate_left(2);
        }
        _ => {}
    }
    odd.append(&mut even);
    Some(odd)
}
