//! Below each limit there is an answer, and past it an error. These run on a test thread's small stack.

use crate::support::{assert_refused, output, report, run_within};

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), middle.to_owned(), close.repeat(depth)].concat()
}

#[test]
fn nesting_works_to_the_limit_and_is_refused_past_it() {
    let shapes = [
        ("(", "1", ")"),
        ("abs(", "1", ")"),
        ("if true { ", "1", " }"),
        ("- ", "1", ""),
        ("1^", "1", ""),
        ("1 + 0 * (", "1", ")"),
        ("try { ", "1", " } catch m { 0 }"),
    ];
    for (open, middle, close) in shapes {
        assert_eq!(output(&nested(open, middle, close, 1000)), "1", "{open}");
        assert!(report(&nested(open, middle, close, 1001)).contains("limit"), "{open}");
    }
    assert_eq!(
        output(&format!("f = {}; f{}", nested("x => ", "x", "", 1000), "(7)".repeat(1000))),
        "7"
    );
}

#[test]
fn a_mistake_deep_inside_takes_no_exponential_time() {
    assert!(report(&nested("1 + 2 * (", "*", ")", 500)).contains("expected a value"));
    assert!(report(&"if true {\n".repeat(200)).contains("unclosed"));
}

#[test]
fn flat_chains_have_no_limit() {
    let count = 100_000;
    assert_eq!(output(&vec!["1"; count].join("+")), "100000");
    assert_eq!(output(&vec!["true"; count].join(" and ")), "true");
    assert_eq!(output(&format!("(-1){}", ".abs()".repeat(count))), "1");
    assert_eq!(output(&format!("len([{}])", vec!["1"; count].join(", "))), "100000");
    assert_eq!(
        output(&format!("if false {{ 0 }}{} else {{ 1 }}", " else if false { 0 }".repeat(count))),
        "1"
    );
}

#[test]
fn a_frame_too_large_for_the_fast_loop_still_runs() {
    let assignments: String = (0..600).map(|index| format!("v{index} = {index}\n")).collect();
    assert_eq!(
        output(&format!("fn f() {{\n{assignments}v1 + v599 }}\nfor i in 1..2 {{ print(f()) }}")),
        "600\n600"
    );
    assert_eq!(
        output(&format!("{assignments}for i in 1..3 {{ v1 += v599; v599 += v2 }}\nv1")),
        "1804"
    );
}

#[test]
fn globals_may_fill_the_fast_loops_window() {
    let assignments: String = (0..260).map(|n| format!("v{n} = {n}\n")).collect();
    for (body, printed) in [("print(i, v259)", "1 259"), ("print(f'{i}{i}{i}{i}')", "1111")] {
        assert_eq!(output(&format!("{assignments}for i in 1..1 {{ {body} }}")), printed);
    }
}

#[test]
fn an_exact_range_is_measured_without_a_fraction() {
    let items = |range| output(&format!("exact_limit(5); for i in {range} {{ write(i, ' ') }}"));
    assert_eq!(items("0..<2000000001 by 2000000000"), "0 2000000000");
    assert_eq!(items("0..1999999999 by 2000000000"), "0");
    assert!(run_within(Some(2), "for i in 0..<3 by 2 { }").1.is_none());
}

#[test]
fn deep_values_are_compared_copied_printed_and_freed() {
    assert_eq!(
        output("a = []; for i in 1..100_000 { a = [{k: a}] }; a == copy(a); len(str(a))"),
        "true\n900002"
    );
    assert_eq!(
        output("wrap(g) = () => g; f = nil; for i in 1..100_000 { f = wrap(f) }; f = 1; f"),
        "1"
    );
}

#[test]
fn recursion_reaches_its_limits() {
    assert_eq!(
        output("f(n) = if n == 1 { 1 } else { 1 + f(n - 1) }; f(200_000); f = memo(f); f(200_000)"),
        "200000\n200000"
    );
    assert_eq!(output("f(n) = if n == 0 { 0 } else { 1 + map([n - 1], f)[0] }; f(1000)"), "1000");
    assert_refused(&[
        ("f(n) = if n == 1 { 1 } else { f(n - 1) }; f(200_001)", "stack overflow"),
        ("f(n) = map([n], f); f(1)", "limit of 1,000"),
    ]);
}

#[test]
fn sizes_are_judged_before_the_work() {
    let too_large = [
        "10^50_000_000",
        "2^2^64",
        "perm(10^9, 10^8)",
        "choose(10^12, 10^11)",
        "precision(1_000_001)",
        "precision(1001); gamma(0.5)",
        "exp(1e16)",
        "sin(1e10001)",
        "sin(exp(10^5))",
        "factor(1 << 160_000_000)",
        "{(1..10^9): 1}",
        "primes(10^10)",
        "permutations(1..12)",
        "combinations(1..60, 30)",
        "map(1..10^9, abs)",
        "round(1/3, 10^9)",
        "f'{1:9999999999}'",
        "random_maze(5000, 5000)",
        "queens_list(20)",
        "(3 + 4i)^(2^62)",
        "gcd(1..10^30)",
        "variance(1..10^30)",
        "count(1..10^15, is_prime)",
        "set(1..10^10)",
        "join(1..10^10)",
        "queens_one(10^8)",
        "k = []; for i in 1..2000 { k = [k] }; {(k): 1}",
    ];
    assert_refused(&too_large.map(|code| (code, "limit")));
}

#[test]
fn the_budget_stops_every_kind_of_long_work_and_cannot_be_caught() {
    let endless = [
        "while true { }",
        "variance(1..10^10)",
        "queens(27)",
        "a = 3; b = 7; for i in 1..19 { a *= a; b *= b }; gcd(a, b)",
        "factor((2^89 - 1) * (2^107 - 1))",
        "precision(10^6); exp(1/3)",
        "a = [1]; for i in 1..60 { a = [a, a] }; a == a",
    ];
    for code in endless {
        let (_, error) = run_within(Some(5_000), &format!("try {{ {code} }} catch m {{ }}"));
        assert_eq!(
            error.map(|error| error.kind()),
            Some(stackcalc::ErrorKind::OutOfSteps),
            "{code}"
        );
    }
}
