//! The fast loop's shortcuts, on loops whose values change type, overflow and alias part-way.

use proptest::prelude::*;
use proptest::sample::select;
use stackcalc::ErrorKind;

use crate::support::{output, run_within, seeded};

const OPERANDS: &[&str] = &[
    "a",
    "b",
    "a",
    "b",
    "i",
    "g",
    "3",
    "7",
    "0.5",
    "p.x",
    "q.y",
    "xs[0]",
    "xs[i % 3]",
    "ys[i % 2]",
    "grid[i % 2][1]",
    "len(xs)",
    "get(counts, k, 0)",
    "tick()",
    "down(i % 4)",
    "abs(b)",
    "mix(a, by: i)",
    "(if 0 <= b - 1 < 9 { 1 } else { inf })",
];

/// `X` is an operand and `@` an operator.
const WORK: &[&str] = &[
    "a = X @ X",
    "b = (X @ X) @ X",
    "a = X @ (X @ X)",
    "b += X @ X",
    "g = X @ X",
    "p.x = X @ X",
    "p.y -= X @ X",
    "xs[i % 3] = X @ X",
    "grid[1][i % 2] += X",
    "if X @ X < X { a += 1 } else { b -= 1 }",
    "if (X @ X) @ X == 0 { continue }",
    "counts[k] = get(counts, k, 0) + 1",
    "counts[k] = get(counts, k, X) + b",
    "push(flags, X < X)",
    "flags[i % 20] = true",
    "if flags[i % 20] { flags[i % 7] = false; a += len(flags) }",
    "for flag in flags { if flag == true { b += 1; break } }",
    "a = reduce(xs, a, (sum, x) => x @ X)",
    "b = sum(map([[X, X], xs], (x, y) => x @ y))",
    "b = sum([x @ X for x in xs for y in 0..x % 2 if y < X])",
    "a = float(X) % X + float(X)^0.5",
    "counts[[i % 3, X]] = get(counts, [i % 3, X], 0) + 1",
    "a, b = xs[i % 2..X % 4]",
    "b = len(xs[X % 5 - 1..]) + len('aé中d'[i % 3..<X % 6] + str(a))",
    "if [X, i % 2] in [counts, grid, 'text', set([[3, 1]])][i % 4] { b = counts[[3, i % 2]] }",
    "for c in str(X) + 'é' * (i % 2) { k = c }",
];

const UPSETS: &[&str] = &[
    "a = float(1.5)",
    "b = 1/3",
    "a = 9223372036854775800",
    "b = -9223372036854775807",
    "g = 2^70",
    "b = float(1e300)",
    "a = sqrt(2)",
    "b = 0",
    "a = 's'",
    "b = nil",
    "xs[1] = [b]",
    "ys = xs",
    "q = p",
    "p = {y: 1, x: float(2)}",
    "remove(p, 'x'); p.x = 4",
    "grid[0] = grid[1]",
    "grid[1] = flags",
    "xs = flags",
    "flags[3] = 5",
    "pop(flags)",
    "c = sort(flags, key: str)",
    "k = 'key'",
    "k = [i]",
    "counts[k] = 9223372036854775800",
    "counts[k] = 0.5",
    "counts = p",
    "down = x => x / 2",
    "old = down; down = x => if x > 1 { old(x) } else { 0.5 }",
    "abs = x => 1",
    "mix = (by, x = 1) => x - by",
    "mix = (x, by) => x - by",
];

fn work() -> impl Strategy<Value = String> {
    let operators = select(&["+", "+", "-", "*", "*", "/", "%", "//", "&"][..]);
    let parts = prop::collection::vec((select(OPERANDS), operators), 4);
    (select(WORK), parts).prop_map(|(shape, parts)| {
        parts.iter().fold(shape.to_owned(), |code, (operand, operator)| {
            code.replacen('X', operand, 1).replacen('@', operator, 1)
        })
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn both_loops_agree(
        work in prop::collection::vec(work(), 1..5),
        upsets in prop::collection::vec((1..300_u32, select(UPSETS)), 0..4),
        place in 0..3,
        steps in prop::option::weighted(0.2, 0..2_000_u64),
    ) {
        let work: String =
            work.iter().map(|line| format!("try {{ {line} }} catch why {{ failures += 1 }}\n")).collect();
        let upsets: String = upsets.iter().map(|(at, it)| format!("if i == {at} {{ {it} }}\n")).collect();
        let names = "a, b, g, k, p, q, xs, ys, grid, flags, counts, down, mix, failures";
        let setup = "a, b, g, k, failures = 1, 2, 3, 4, 0
            p, q, xs, ys, grid = {x: 1, y: 2}, {x: 3, y: 4}, [1, 2, 3], [4, 5], [[1, 2], [3, 4]]
            flags, counts = fill(20, false), {}
            fn tick() { outer g; g = g * 3 % 1000003; g }
            mix(x, plus = 1, by = plus) = if x > by { x - by } else { x * by + plus }
            down(n) = if n <= 0 { b } else { 1 + down(n - 1) }";
        // Squaring again and again would take all day.
        let trim = "fn trim(x) { if len(str(x)) > 60 { 5 } else { x } }";
        let passes = format!("for i in 1..300 {{\n{upsets}
            if i % 3 == 0 {{
                a, b, g, p.x, p.y = trim(a), trim(b), trim(g), trim(p.x), trim(p.y)
                for j in 0..2 {{ xs[j] = trim(xs[j]); grid[1][j % 2] = trim(grid[1][j % 2]) }}
            }}\n{work}}}");
        let code = match place {
            0 => format!("{setup}\n{passes}\nprint({names})"),
            1 => format!("{setup}\nfn run() {{ outer {names}\n{passes} }}\nrun(); print({names})"),
            _ => format!("fn main() {{ {setup}\n{passes}\nprint({names}) }}\nmain()"),
        };
        let (_, error) = run_within(steps, &format!("{trim}\n{code}"));
        if let Some(error) = error {
            prop_assert!(error.kind() != ErrorKind::Compile, "{}", error.render(false));
        }
    }

    #[test]
    fn a_list_of_flags_agrees_with_a_vector(
        start in 0..40_usize,
        changes in prop::collection::vec((0..40_u8, any::<usize>(), any::<bool>()), 0..150),
    ) {
        let mut flags = vec![false; start];
        let (mut code, mut expected) = (format!("xs = fill({start}, false)\n"), String::new());
        for (change, index, truth) in changes {
            let index = index.checked_rem(flags.len());
            code += &match (change, index) {
                (0, Some(index)) => {
                    flags.insert(index, truth);
                    format!("insert(xs, {index}, {truth})\n")
                }
                (1..5, Some(_)) => {
let last = flags.pop().unwrap();
                    expected += &format!("{last} {last}\n");
                    "print(peek(xs), pop(xs))\n".to_owned()
                }
                (5..15, Some(index)) => {
                    expected += &format!("{} {}\n", flags[index], flags.len());
                    flags[index] = truth;
                    format!("print(xs[{index}], len(xs)); xs[{index}] = {truth}\n")
                }
                _ => {
                    flags.push(truth);
                    format!("push(xs, {truth})\n")
                }
            };
        }
        let copy = "ys = []; for x in xs { push(ys, x) }; print(ys, xs == ys)";
        let shown = output(&format!("fn main() {{\n{code}{copy} }}\nmain()"));
        prop_assert_eq!(shown, format!("{expected}{flags:?} true"));
    }
}

#[test]
fn a_long_text_splits_into_words_that_do_not_share_their_growth() {
    let code = "words = split(repeat('ab cd ', 400)); words[0] += '!'; [words[0..3], tally(words)]";
    assert_eq!(output(code), r#"[["ab!", "cd", "ab", "cd"], {"ab!": 1, "cd": 400, "ab": 399}]"#);
    assert_eq!(output("split('a' + chr(11) + 'b')"), r#"["a", "b"]"#);
}
