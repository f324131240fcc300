//! Hot code must stay on the fast loop. That is tested by counting, since a clock would be unsteady.

use std::cell::Cell;

use crate::Interpreter;

thread_local! {
    pub(super) static PLAIN_INSTRUCTIONS: Cell<usize> = const { Cell::new(0) };
}

const PASSES: usize = 20_000;

const SETUP: &str = "
    twice(x) = 2x
    down(n) = if n == 0 { 0 } else { down(n - 1) }
    fn counter() { n = 0; fn next() { outer n; n += 1 }; next }
    next, total, x, p = counter(), 0, float(1), {x: 1, y: 2}
    xs, flags, counts = [1, 2, 3], [], {}
    scale(n, by = 2, plus = 0) = n * by + plus
    seen, waiting = set(), heap()
";

const BODIES: &[&str] = &[
    "total += twice(i)",
    "total += down(1) + xs[i % 3]",
    "next()",
    "x = sqrt(x * 1.5 + 0.25) + sin(x)",
    "p.x += p.y",
    "counts[i % 50] = get(counts, i % 50, 0) + 1",
    "push(flags, false); flags[i // 2] = not flags[0]; if flags[-1] { total += len(flags) }",
    "total += len(f'{i}!')",
    "a, b = [i, i]",
    "total += scale(i) + scale(i, plus: 1)",
    "total += floor(i / 3) + min(i, 5, 9) + min(xs) + xs[-1] + min(inf, i)",
    "text += 'ab'; t = text[0..<2] + f'{i:3}'",
    "k = i % 9; index[k] = get(index, k, []) + [i]",
    "if [i, 1] not in seen { push(seen, [i, 1]) }; push(waiting, i); pop(waiting)",
    "for k, v in zip(xs, 'abc') { total += k }; for c in 'ab' { t = c }",
    "total += sum([n * i for n in xs])",
    "index[[i % 9, 2]] = xs[1..] + xs[..<i % 3]; t = get(index, [i, 2], 'a' + 'b')",
    "index[[i % 9, 1]] = {x: i % 2 == 0, y: not i > 5}; x = x % 7 + x^0.5",
];

fn plain_instructions(code: &str, steps: Option<u64>) -> usize {
    let mut calc = Interpreter::new();
    calc.set_max_steps(steps);
    PLAIN_INSTRUCTIONS.set(0);
    calc.eval(code).unwrap_or_else(|error| panic!("{}", error.render(false)));
    PLAIN_INSTRUCTIONS.get()
}

#[test]
fn hot_loops_stay_fast_with_a_step_budget_and_with_many_globals() {
    let globals: String = (0..300).map(|n| format!("g{n} = {n}\n")).collect();
    for body in BODIES {
        let hot = format!("text, index = '', {{}}; for i in 1..{PASSES} {{ {body} }}");
        for (code, steps) in [
            (format!("{SETUP}{hot}"), None),
            (format!("{SETUP}{hot}"), Some(1_000_000)),
            (format!("{SETUP}{globals}{hot}"), None),
            (format!("fn main() {{ {SETUP}{hot} }}\nmain()"), Some(1_000_000)),
        ] {
            let count = plain_instructions(&code, steps);
            assert!(count < PASSES / 20, "{count} plain instructions, with {steps:?}, in:\n{code}");
        }
    }
}

#[test]
fn a_builtin_calls_back_without_the_plain_loop() {
    let code = format!("sort(1..{PASSES}, key: x => -x).map(x => x + 1).filter(x => x > 5).len()");
    assert!((1..100).contains(&plain_instructions(&code, Some(10_000_000))));
}
