//! The eight rotations and reflections of a board.

use super::{Board, bits};
use crate::base::{Budget, Stop};

/// Weights are in thirds, because a solution may stand for 8/3 others.
pub(super) const WEIGHT_UNIT: u64 = 3;

/// Narrower boards whose counts, each times its weight, add up to the count for the whole board.
///
/// Every solution has a queen on each edge. Turning and flipping it brings the one nearest to a
/// corner to the left of the top row, so only such solutions are searched, and each stands for
/// eight. If `k` edge queens are equally near, the family is met `k` times, and each stands for 8/k.
pub(super) fn cases(size: usize) -> Vec<(Board, u64)> {
    let (last, mut cases) = (size - 1, Vec::new());
    // A corner queen leaves one reflection, which swaps the queens of the second row and column.
    for column in 2..size {
        let mut board = Board::new(size);
        board.place(0, 0);
        board.place(1, column);
        (0..=column).for_each(|row| board.forbid(row, 1));
        cases.push((board, 8 * WEIGHT_UNIT));
    }
    for near in 1..size / 2 {
        let far = last - near;
        let mut board = Board::new(size);
        board.place(0, near);
        for nearer in (0..near).chain(far + 1..size) {
            [(nearer, 0), (nearer, last), (last, nearer)]
                .into_iter()
                .for_each(|(row, column)| board.forbid(row, column));
        }
        board.deadline = Some((far, 1 | 1 << last));
        // The top queen attacks the other squares that are as near to a corner.
        let ties = [(far, 0), (near, last), (last, far)];
        for chosen in 0..8_u32 {
            let mut board = board.clone();
            for (index, (row, column)) in ties.into_iter().enumerate() {
                if chosen >> index & 1 == 1 {
                    board.place(row, column)
                } else {
                    board.forbid(row, column)
                }
            }
            cases.push((board, 8 * WEIGHT_UNIT / u64::from(1 + chosen.count_ones())));
        }
    }
    cases
}

fn quarter_turn(solution: &[usize]) -> Vec<usize> {
    let mut turned = vec![0; solution.len()];
    for (row, &column) in solution.iter().enumerate() {
        turned[column] = solution.len() - 1 - row;
    }
    turned
}

/// Whether no rotation or reflection of a solution comes before it in lexicographic order.
pub(crate) fn is_first_of_family(solution: &[usize]) -> bool {
    let turns = std::iter::successors(Some(solution.to_vec()), |turned| Some(quarter_turn(turned)));
    turns.take(4).all(|turned| *solution <= *turned && solution.iter().le(turned.iter().rev()))
}

/// The number of families, by Burnside's lemma: the average, over the eight symmetries, of the
/// solutions that each leaves unchanged. Past one queen, no reflection leaves any.
pub(crate) fn count_unique(size: usize, total: u64, budget: &Budget) -> Result<u64, Stop> {
    if size <= 1 {
        return Ok(1);
    }
    let mut board = Board::new(size);
    if size % 2 == 1 {
        board.place(size / 2, size / 2);
    }
    Ok((total + unchanged_by_turns(&board, 0, budget)?) / 8)
}

/// Fills the board with pairs of queens that a half turn swaps. A solution counts once for that
/// turn, and twice more if the quarter turns leave it unchanged too.
fn unchanged_by_turns(board: &Board, row: usize, budget: &Budget) -> Result<u64, Stop> {
    budget.step()?;
    if board.allowed.contains(&0) {
        return Ok(0);
    }
    if row == board.size() / 2 {
        let solution: Vec<_> =
            board.allowed.iter().map(|bit| bit.trailing_zeros() as usize).collect();
        return Ok(if quarter_turn(&solution) == solution { 3 } else { 1 });
    }
    let last = board.size() - 1;
    let with_pair = |bit: u32| {
        let mut board = board.clone();
        let column = bit.trailing_zeros() as usize;
        board.place(row, column);
        board.place(last - row, last - column);
        unchanged_by_turns(&board, row + 1, budget)
    };
    bits(board.allowed[row]).map(with_pair).sum()
}
