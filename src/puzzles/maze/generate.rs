//! Random mazes with one route between any two rooms.

use crate::base::{Budget, Stop};

/// Which cells are walls, row by row, in a grid of `2 × rows + 1` by `2 × columns + 1`.
///
/// A backtracker walks from room to room, and knocks through to each that it has not yet seen.
pub(crate) fn generate(
    rows: usize,
    columns: usize,
    random: &mut fastrand::Rng,
    budget: &Budget,
) -> Result<Vec<bool>, Stop> {
    let height = 2 * rows + 1;
    let width = 2 * columns + 1;
    let mut is_wall = vec![true; height * width];
    let mut trail = vec![width + 1];
    is_wall[width + 1] = false;
    while let Some(&room) = trail.last() {
        budget.step()?;
        let (row, column) = (room / width, room % width);
        let neighbours = [
            (row + 2 < height).then(|| room + 2 * width),
            (column + 2 < width).then(|| room + 2),
            (row > 1).then(|| room - 2 * width),
            (column > 1).then(|| room - 2),
        ];
        let mut unseen = neighbours.into_iter().flatten().filter(|&next| is_wall[next]);
        let choices = unseen.clone().count().max(1) as u32;
        match unseen.nth(random.u32(..choices) as usize) {
            Some(next) => {
                (is_wall[next], is_wall[room.midpoint(next)]) = (false, false);
                trail.push(next);
            }
            None => _ = trail.pop(),
        }
    }
    Ok(is_wall)
}
