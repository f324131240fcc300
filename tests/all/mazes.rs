//! Mazes as people save them, and the searches against a plain flood fill.

use proptest::prelude::*;
use stackcalc::Interpreter;

use crate::support::{output, seeded};

const ROWS: [&str; 5] = ["#######", "#S..#.#", "#.#.#.#", "#.#..G#", "#######"];

fn solve(text: &str, options: &str) -> String {
    let mut calc = Interpreter::new();
    calc.set("text", text);
    calc.eval(&format!("m = maze(text, method: 'bfs', {options}); [m.start, m.goal, m.steps]"))
        .map_or_else(|error| error.render(false), |value| value.to_string())
}

fn laid_out(separator: &str, row: impl Fn(String) -> String) -> String {
    ROWS.map(|text| row(text.chars().map(String::from).collect::<Vec<_>>().join(separator)))
        .join("\n")
}

#[test]
fn the_way_a_maze_is_saved_changes_nothing() {
    let plain = ROWS.join("\n");
    let layouts = [
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        plain.replace('\n', "\n\n"),
        plain.to_lowercase(),
        plain.replace('.', " ").replace('#', "█"),
        plain.replace('#', "%").replace('.', " ").replace('S', "P").replace('G', "."),
        format!("\nMy first maze\n\n7 5\n{plain}\n\n"),
        format!("Test 1\n{plain}\nS = start, G = goal"),
        laid_out("", |row| format!("    {row}  ")),
        laid_out(" ", |row| row),
        laid_out(" ", |row| row.replace('.', " ")),
        laid_out("\t", |row| row),
        laid_out(";", |row| row + ";"),
        laid_out(",", |row| row.replace('.', "")),
        laid_out("\",\"", |row| format!("\"{row}\"")),
        format!("5 7\n{}", laid_out(" ", |row| row.replace('#', "1").replace('.', "0"))),
        format!("maze = [\n{}\n]", laid_out("', '", |row| format!("  ['{row}'],"))),
        format!("[{}]", laid_out("", |row| format!("\"{row}\","))),
    ];
    for text in layouts {
        assert_eq!(solve(&text, ""), "[[1, 1], [3, 5], 6]", "{text}");
    }
}

#[test]
fn unmarked_ends_are_gaps_or_else_the_first_and_last_open_cells() {
    assert_eq!(solve("1011\n1000\n1111", ""), "[[0, 1], [1, 3], 3]");
    assert_eq!(solve("#S##\n#..#\n##.#", ""), "[[0, 1], [2, 2], 3]");
    assert_eq!(solve("1111\n1001\n1101\n1111", ""), "[[1, 1], [2, 2], 2]");
    assert_eq!(solve("0100\n0111\n0000", "wall: '0', open: '1'"), "[[0, 1], [1, 3], 3]");
}

#[test]
fn cells_saved_as_floats_are_one_cell_each() {
    for tail in [".", ".0", ".00", "E+00", ".000000000000000000e+00"] {
        for separator in [" ", ","] {
            let row = |cells: [u8; 3]| cells.map(|cell| format!("{cell}{tail}")).join(separator);
            let (top, bottom) = (row([0, 1, 0]), row([0, 0, 0]));
            for text in [format!("{top}\n{bottom}"), format!("[[{top}]\n [{bottom}]]")] {
                assert_eq!(solve(&text, ""), "[[0, 0], [1, 2], 3]", "{text}");
            }
        }
    }
    assert!(solve("0.0 0.5 0.0\n0.0 0.0 0.0", "").contains("`0.5` at [0, 1]"));
    assert_eq!(solve("0.0 -1.0 0.0\n0.0 0.0 0.0", "wall: '-1'"), "[[0, 0], [1, 2], 3]");
}

#[test]
fn a_maze_that_could_mean_two_things_is_refused_with_the_option_that_settles_it() {
    let doubtful = [
        ("S.?\n..G", "[0, 2] (line 1)", "wall: '?'"),
        ("S.S\n..G", "second start", "start: [0, 0]"),
        ("S.E\n..G", "two different goals", "goal: 'G'"),
        ("0 0 -1\n-1 0 0", "`-1` at [0, 2]", "wall: '-1'"),
        ("Start: 0 0\n000\n000", "line 1 may give them", "start: [0, 0], goal: [1, 2]"),
        ("S..\n...", "no goal", "goal: [1, 2]"),
        ("3 2\n0 0\n1 2\n0 0 0\n0 0 0", "line 2 holds only numbers", "start: [0, 0], goal: [1, 2]"),
        (
            "type octile\nheight 2\nwidth 3\nmap\n..T\nS.G",
            "Moving AI",
            "start: [0, 0], goal: [1, 2]",
        ),
    ];
    for (text, words, options) in doubtful {
        assert!(solve(text, "").contains(words), "{}", solve(text, ""));
        assert_eq!(solve(text, options), "[[0, 0], [1, 2], 3]", "{text}");
    }
}

#[test]
fn a_row_with_a_word_in_one_cell_is_no_title() {
    let rows = "0,0,1,0\n1,0,0,0";
    for word in ["inf", "#DIV/0!", "about 0"] {
        for text in [format!("{word},0,1,0\n{rows}"), format!("{rows}\n0,1,{word},0")] {
            assert!(solve(&text, "").contains(&format!("`{word}`")), "{text}");
        }
    }
    assert_eq!(solve(&format!("Level,1,,\n{rows}"), ""), "[[0, 0], [1, 3], 4]");
}

#[test]
fn a_space_separates_cells_only_if_something_else_is_open() {
    assert_eq!(solve("['S #', '# #', '# E']", ""), "[[0, 0], [2, 2], 4]");
    assert!(solve("0 1 0\n0 10\n0 0 0", "").contains("`10` at [1, 1]"));
    assert!(solve("#####\n#S.\t#\n#..G#\n#####", "").contains("at [1, 3]"));
}

#[test]
fn a_picture_shows_the_path_and_the_dead_ends() {
    assert_eq!(
        output("maze('S.#\\n..G\\n.##')"),
        "S   ██\n┗━━━G\n· ████\nstart [0, 0], goal [1, 2], 3 steps"
    );
}

#[test]
fn a_random_maze_is_a_tree() {
    // 12 rooms joined by 11 doors, all reachable, can have no loop.
    assert_eq!(
        output(
            "g = random_maze(3, 4); 7 * 9 - sum(g.map(sum)); g[0][0] = 0; len(maze(g, start: [1, \
             1], goal: [0, 0]).visited)"
        ),
        "23\n23"
    );
}

/// The fewest moves from the first cell to the last, by relaxing every cell until nothing changes.
fn flood(walls: &[Vec<bool>]) -> Option<usize> {
    let mut distance = vec![vec![None; 6]; 6];
    distance[0][0] = Some(0);
    for (row, column) in (0..36 * 36)
        .map(|turn: usize| (turn / 6 % 6, turn % 6))
        .filter(|&(row, column)| !walls[row][column])
    {
        let around = [
            (row + 1, column),
            (row, column + 1),
            (row.wrapping_sub(1), column),
            (row, column.wrapping_sub(1)),
        ];
        distance[row][column] = around
            .iter()
            .filter_map(|&(row, column)| Some((*distance.get(row)?.get(column)?)? + 1))
            .chain(distance[row][column])
            .min();
    }
    distance[5][5]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn searches_agree_with_a_flood_fill(
        mut walls in prop::collection::vec(prop::collection::vec(prop::bool::weighted(0.3), 6), 6),
        order in Just(vec!['D', 'R', 'U', 'L']).prop_shuffle(),
    ) {
        (walls[0][0], walls[5][5]) = (false, false);
        let grid = format!("{walls:?}").replace("true", "1").replace("false", "0");
        let order = String::from_iter(order);
        let code = format!("g = {grid}; m = maze(g, start: [0, 0], goal: [5, 5], order: '{order}'); print(maze(g, start: [0, 0], goal: [5, 5], method: 'bfs').steps, m.found)
            all(1..<len(m.path), i => abs(m.path[i][0] - m.path[i - 1][0]) + abs(m.path[i][1] - m.path[i - 1][1]) == 1 and g[m.path[i][0]][m.path[i][1]] == 0)");
        prop_assert_eq!(
            output(&code),
            flood(&walls)
                .map_or("nil false\ntrue".to_owned(), |steps| format!("{steps} true\ntrue"))
        );
    }
}
