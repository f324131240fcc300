//! Random small functions, called in every way, which the fast loop puts in place of their calls.

use proptest::prelude::*;
use proptest::sample::select;
use stackcalc::ErrorKind;

use crate::support::{run_within, seeded};

/// `X` is one of the function's operands.
const STATEMENTS: &[&str] = &[
    "x = X + X",
    "y = X * X",
    "y += X",
    "z = X",
    "w = X - 1; y = w",
    "x, y = y, x",
    "if X > X { return X }",
    "if z == 2 { y = X } else { x = X }",
    "if X == X or X < 2 { w = 5; x = w }",
    "for j in 0..<3 { if j == X { break }; y += j }",
    "w = 0; while w < 2 { w += 1; if X > 4 { continue }; x = X }",
    "g = X",
    "g += 1",
    "push(xs, X)",
    "xs = xs + [X]",
    "s += 'ab'",
    "x = [X, X]; x, y = x",
    "y = sum([n * X for n in 1..2])",
    "if X > 6 { print(x) }",
    "if X == 3 { w = 1 }; y = w",
];
const OPERANDS: &[&str] =
    &["x", "x", "y", "y", "z", "g", "1", "3", "0.5", "len(xs)", "inner(x)", "inner(g, k: y)"];
const RESULTS: &[&str] = &[
    "X",
    "X + X",
    "X // X",
    "if X < X { X } else { X + 1 }",
    "X < X and X > 0",
    "[X, X]",
    "inner(X)",
    "x + [1]",
];

/// `X` is one of the caller's operands.
const CALLS: &[&str] = &[
    "a = f(X)",
    "a = f(a, a, a)",
    "b += f(X, X)",
    "g = g + f(g, z: X)",
    "print(a, g, f(X, z: X, y: X), g)",
    "a, b = f(z: X, x: X)",
    "f(f(X), f(b))",
    "xs[0] += f(X)",
    "ys = f(ys); print(len(ys))",
    "zs = f(ys); print(len(ys), len(zs))",
    "if f(X) == X { b = 1 }",
    "a = f(X, w: 1)",
];
const ARGUMENTS: &[&str] =
    &["a", "b", "g", "i", "2", "i + 1", "a * 2", "float(i)", "xs[0]", "2^62"];
const UPSETS: &[&str] = &[
    "",
    "",
    "f = (z, x = 0, y = 0) => z",
    "f = memo(f)",
    "inner = (k, n = 1) => k - n",
    "inner = abs",
    "a = 'text'",
    "xs = heap([1], key: n => bump())",
];

fn filled(shapes: &'static [&str], operands: &'static [&str]) -> impl Strategy<Value = String> {
    (select(shapes), prop::collection::vec(select(operands), 4)).prop_map(|(shape, operands)| {
        operands.iter().fold(shape.to_owned(), |code, operand| code.replacen('X', operand, 1))
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn both_loops_agree(
        body in prop::collection::vec(filled(STATEMENTS, OPERANDS), 0..4),
        result in filled(RESULTS, OPERANDS),
        default in select(&["2", "x", "g + 1", "if x > 2 { 1 } else { 2 }"][..]),
        calls in prop::collection::vec(filled(CALLS, ARGUMENTS), 1..4),
        upset in select(UPSETS),
        (in_function, catches) in any::<(bool, bool)>(),
        steps in prop::option::weighted(0.2, 0..150_u64),
    ) {
        let caught = |call: &String| format!("try {{ {call} }} catch why {{ print(why); a, b = 1, 2 }}");
        let calls: Vec<_> = if catches { calls.iter().map(caught).collect() } else { calls };
        let work = format!(
            "a, b, ys = 3, 4, list(1..20)
            for i in 1..4 {{\nif i == 3 {{ {upset} }}\n{}\n}}
            print(a, b, g, xs, ys, len(s))",
            calls.join("\n")
        );
        let work = if in_function { format!("fn main() {{ outer g, xs, f, inner\n{work} }}\nmain()") } else { work };
        let (_, error) = run_within(steps, &format!(
            "g, xs, s = 1, list(1..20), repeat('s', 300)
            fn bump() {{ outer g; g += 1; g }}
            inner(n, k = 2) = if n > k {{ n // k }} else {{ 6 / (n - 4) }}
            fn f(x, y = {default}, z = 2) {{ outer g, xs, s\n{}\n{result} }}\n{work}",
            body.join("\n")
        ));
        if let Some(error) = error.filter(|it| it.kind() == ErrorKind::Compile) {
            prop_assert!(error.render(false).contains("which nothing reads"), "{}", error.render(false));
        }
    }
}
