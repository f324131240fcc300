//! Queens against the published counts (OEIS A000170 and A002562) and a naive solver.

use crate::support::{assert_refused, output};

/// All solutions, and how many placements were tested.
fn naive(size: usize, placed: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) -> usize {
    if placed.len() == size {
        found.push(placed.clone());
        return 0;
    }
    let mut checks = size;
    for column in 0..size {
        if placed
            .iter()
            .rev()
            .zip(1..)
            .all(|(&other, distance)| other != column && other.abs_diff(column) != distance)
        {
            placed.push(column);
            checks += naive(size, placed, found);
            placed.pop();
        }
    }
    checks
}

#[test]
fn counts_are_the_published_ones() {
    assert_eq!(
        output("map(13..14, queens); map(13..14, n => queens(n, unique: true))"),
        "[73712, 365596]\n[9233, 45752]"
    );
    assert_eq!(output("sum(map(0..<13, c => queens(13, placed: [[5, c]])))"), "73712");
    assert_eq!(output("map(4..9, n => len(queens_list(n, unique: true)))"), "[1, 2, 1, 6, 12, 46]");
}

#[test]
fn lists_checks_and_placed_queens_agree_with_a_naive_solver() {
    for size in 0..=8 {
        let mut solutions = Vec::new();
        let checks = naive(size, &mut Vec::new(), &mut solutions);
        assert_eq!(
            output(&format!("queens_list({size}); queens_checks({size})")),
            format!("{solutions:?}\n{checks}")
        );
        for (row, column) in (0..size * size).map(|square| (square / size, square % size)) {
            let through = solutions.iter().filter(|solution| solution[row] == column).count();
            assert_eq!(
                output(&format!("queens({size}, placed: [[{row}, {column}]])")),
                through.to_string()
            );
        }
    }
}

#[test]
fn bad_arguments_are_named() {
    assert_refused(&[
        ("queens(-1)", "negative"),
        ("queens(4, placed: [[4, 0]])", "outside"),
        ("queens(4, placed: [0, 1])", "list of places"),
        ("board([0, 2])", "outside"),
    ]);
}
