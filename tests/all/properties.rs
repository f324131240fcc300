//! Seeded property tests.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use num_rational::BigRational;
use num_traits::{Signed, Zero};
use proptest::prelude::*;
use proptest::sample::select;

use crate::numbers::agrees;
use crate::support::{output, run_within, seeded};

/// An expression, and its value by num-rational; `None` if it divides by zero.
fn exact_expression() -> impl Strategy<Value = (String, Option<BigRational>)> {
    let numerator = prop_oneof![
        -20..20_i64,
        any::<i32>().prop_map(i64::from),
        any::<i64>(),
        select(&[i64::MIN, i64::MAX, 1 << 32][..])
    ];
    let leaf = (numerator, select(&[0_u32, 0, 1, 2, 9, 12][..])).prop_map(|(n, places)| {
        (format!("({n}e-{places})"), Some(BigRational::new(n.into(), 10_i64.pow(places).into())))
    });
    leaf.prop_recursive(4, 16, 2, |inner| {
        (inner.clone(), select(&["+", "-", "*", "/", "//", "%", "min", "square"][..]), inner)
            .prop_map(|((left, a), operator, (right, b))| {
                let value = a.zip(b).and_then(|(a, b)| match operator {
                    "+" => Some(a + b),
                    "-" => Some(a - b),
                    "*" => Some(a * b),
                    "min" => Some(a.min(b)),
                    "square" => Some(&a * &a - b.abs()),
                    _ if b.is_zero() => None,
                    "/" => Some(a / b),
                    "//" => Some((a / b).floor()),
                    _ => Some(&a - (&a / &b).floor() * b),
                });
                let text = match operator {
                    "min" => format!("min({left}, {right})"),
                    "square" => format!("({left}^2 - abs({right}))"),
                    _ => format!("({left} {operator} {right})"),
                };
                (text, value)
            })
    })
}

/// Mostly numeric, with now and then a value or an operator that fails.
fn any_expression() -> BoxedStrategy<String> {
    let leaves = &[
        "a",
        "b",
        "c",
        "a",
        "b",
        "i",
        "g",
        "0",
        "1",
        "2",
        "3",
        "7",
        "-1",
        "40000",
        "0.5",
        "float(1.5)",
        "sqrt(2)",
        "(sin(1)^2 + cos(1)^2)",
        "float(1e308)",
        "9223372036854775807",
        "xs[0]",
        "xs[-1]",
        "m.k",
        "len(xs)",
        "e",
        "late",
        "h()",
        "inf",
        "10%",
        "complex(1, 2)",
        "(3 km / 2 ft)",
        "(2g)",
        "(4h / 1 min)",
    ];
    let leaf =
        prop_oneof![30 => select(&leaves[..]), 1 => select(&["nil", "'s'", "xs", "true"][..])]
            .prop_map(String::from);
    let shapes = &[
        "(A + B)",
        "(A + B)",
        "(A - B)",
        "(A * B)",
        "(A / B)",
        "(A // B)",
        "(A % B)",
        "(A & B)",
        "(A >> B)",
        "(A)^2",
        "(A)^3",
        "2^(A % 70)",
        "(A)^(float(B) % 3)",
        "(0.5 - A)",
        "(7 // A)",
        "sin(float(A))",
        "ln(float(A))",
        "sqrt(A)",
        "cos(A)",
        "ceil(A)",
        "peek(xs)",
        "get(m, A, B)",
        "(if A % 2 == 0 { 1 } else if 0.5 < B { 2 } else { 3 })",
        "(if s == '' or A in m { 1 } else { 2 })",
        "(-(A))",
        "abs(A)",
        "floor(A)",
        "round(A)",
        "sqrt(float(A))",
        "max(A, B)",
        "min(A, B)",
        "xs[A % 2]",
        "grid[A % 2][B % 2]",
        "twice(A)",
        "(x => x + A)(B)",
        "[A, B][1]",
        "((x, y = x + A) => y)(B)",
        "(fn(x, y = 1) { x - y })(y: A, x: B)",
        "pop(heap([A, B], key: x => -x))",
        "pop(queue([A, B]))",
        "get(xs, A, B)",
        "(if A < B { A } else { B })",
        "(if A == B or not A >= 2 { 1 } else { B })",
        "(if 0 <= A < B { 1 } else { 2 })",
        "(try { A } catch why { len(why) })",
        "(A + if B > 1 { a = 5; 1 } else { 2 })",
        "sum(map([A], x => x * B))",
    ];
    leaf.prop_recursive(3, 8, 2, |inner| {
        (select(&shapes[..]), inner.clone(), inner)
            .prop_map(|(shape, a, b)| fill_in(shape, &[&a, &b]))
    })
    .boxed()
}

/// Replaces the capitals A, B and so on.
fn fill_in(shape: &str, parts: &[&str]) -> String {
    shape
        .chars()
        .map(|letter| {
            if letter.is_ascii_uppercase() {
                parts[letter as usize - 'A' as usize].to_owned()
            } else {
                letter.to_string()
            }
        })
        .collect()
}

pub fn any_statements() -> impl Strategy<Value = String> {
    let simple = &[
        "a = A",
        "b = A",
        "c += A",
        "a, b = b, A",
        "b, c = [A, B]",
        "xs[0], xs[1] = xs[1], A",
        "xs[A % 2] += B",
        "m.k = A",
        "[a, [b, xs[0]]] = [A, [B, a]]",
        "c |= A",
        "m.k -= A",
        "grid[0][1] = A",
        "grid[i % 2][i % 2] = a",
        "xs[i % 2] = 7",
        "m[A] = true",
        "m.w = s; m.w += 'x'; t = m.w; m.w += 'y'",
        "push(xs, A)",
        "xs += [A]",
        "c = pop(xs)",
        "print(A, A < B)",
        "s += f\"{A}\"",
        "t = s",
        "a = floor(A / B) + round(a / -2) + ceil(B / 3) + trunc(-7 / (i + 2)) + round(A / 2)",
        "b = min(A, B, c) + max(a, A, i) + xs[-1]",
        "c = pad(A) + pad(1, z: B) + pad(z: 1, x: A, y: B)",
        "c = pad(y: A)",
        "pad = (x, z = 5, y = 0) => x - z",
        "m.l = get(m, 'l', list(1..20)) + [A]; t = if A > 2 { m.l } else { t }",
        "ys = xs; xs = xs + [A]; print(ys); s = s + 'y'",
        "for j, v in enumerate(xs) { xs[0] = v + j }; for row in zip(xs, [A, B]) { print(row) }",
        "for k, v, w in items(m) { a = v }",
        "q = set([[a, 1]]); push(q, [1, 1]); print([A, 1] in q, pop(q), len(q)); [a, b] = [[b], a]; [a] = a",
        "xs = [a + i for i in [A] + take(xs, 2) if i != 7 for j in 0..0] + xs[..1]",
        "c = (i => { late = i + a; late })(A)",
        "assert(A <= B < 10^9)",
        "late = A",
        "e = A",
        "if A > B { continue }",
        "c = 1 + if A > B { break } else { 2 }",
    ];
    let simple = (select(&simple[..]), any_expression(), any_expression())
        .prop_map(|(shape, a, b)| fill_in(shape, &[&a, &b]));
    let compound = &[
        "B\nC",
        "B\nC",
        "if A > 1 { B } else { C }",
        "for i in 0..2 { B }\nC",
        "for i in [2, len(xs), a] { B }",
        "n = 0; while n < 2 { n += 1; a = A }\nB",
        "for i in 5..A % 3 by -2 { B }",
        "try { B } catch why { print(why); C }",
        "try { B } catch why { print(why) }\nC",
    ];
    simple.prop_recursive(4, 12, 2, |inner| {
        (select(&compound[..]), any_expression(), inner.clone(), inner)
            .prop_map(|(shape, a, b, c)| fill_in(shape, &[&a, &b, &c]))
    })
}

pub const PIECES: &[&str] = &[
    "1", "2.5", "1e", "0x", "x", "f", "(", ")", "[", "]", "{", "}", "+", "-", "*", "/", "%", "^",
    "!", ",", ";", ":", ".", "..", "=", "=>", "+=", "<", " ", "\n", "\"", "'", "f\"", "f'{",
    "\"\"\"", "\\", "#", " if ", " else ", " for ", " in ", " not ", " fn ", " while ", " try ",
    " catch ", " return ", " outer ", " by ", " and ", " import ", " as ", " to ", " of ", "m",
    " km", "°", "C", "r\"", "|=", "π", "√", "²", "（", "é",
];

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn containers_agree_with_the_standard_library(changes in prop::collection::vec((0..5_u8, 0..12_i64), 0..80)) {
        let (mut queue, mut heap, mut set) = (VecDeque::new(), BinaryHeap::new(), Vec::new());
        let mut code = "q, h, s = queue(), heap(key: n => n // 2), set()\n".to_owned();
        let mut expected = String::new();
        for (time, (change, n)) in changes.into_iter().enumerate() {
            match change {
                0 | 1 if !set.is_empty() => {
                    let oldest = if change == 0 { queue.pop_front() } else { queue.pop_back() };
                    let Reverse((_, _, least)) = heap.pop().unwrap();
                    code += ["print(pop(q), pop(h), pop(s))\n", "print(pop_back(q), pop(h), pop(s))\n"][usize::from(change)];
                    expected += &format!("{} {least} {}\n", oldest.unwrap(), set.pop().unwrap());
                }
                _ => {
                    if change == 2 { queue.push_front(n) } else { queue.push_back(n) }
                    heap.push(Reverse((n / 2, time, n)));
                    set.extend(Some(n).filter(|n| !set.contains(n)));
                    let verb = if change == 2 { "push_front" } else { "push" };
                    code += &format!("{verb}(q, {n}); push(h, {n}); push(s, {n})\n");
                }
            }
        }
        expected += &format!("queue{queue:?} set{set:?}");
        prop_assert_eq!(output(&(code + "print(q, s)")), expected);
    }

    #[test]
    fn exact_arithmetic_agrees_with_num_rational((code, value) in exact_expression()) {
        let shown = output(&format!(
            "for once in 1..1 {{ print(try {{ as_fraction({code}) }} catch why {{ why }}) }}"
        ));
        prop_assert_eq!(
            shown,
            value.map_or("division by zero".to_owned(), |value| value.to_string())
        );
    }

    #[test]
    fn a_map_keeps_the_order_and_contents_of_a_list_of_pairs(
        changes in prop::collection::vec((0..40_i64, 0..3_usize, prop::bool::weighted(0.6)), 0..120),
    ) {
        let mut pairs: Vec<(String, usize)> = Vec::new();
        let mut code = "m = {}\nfor once in 1..1 {\n".to_owned();
        for (turn, (n, kind, is_set)) in changes.into_iter().enumerate() {
            let key = [(n << 32).to_string(), format!("\"k{n}\""), format!("[{n}]")][kind].clone();
            match (is_set, pairs.iter().position(|pair| pair.0 == key)) {
                (true, Some(at)) => pairs[at].1 = turn,
                (true, None) => pairs.push((key.clone(), turn)),
                (false, _) => pairs.retain(|pair| pair.0 != key),
            }
            code += &if is_set {
                format!("m[{key}] = {turn}\n")
            } else {
                format!("if {key} in m {{ remove(m, {key}) }}\n")
            };
        }
        let shown: Vec<_> = pairs.iter().map(|(key, value)| format!("{key}: {value}")).collect();
        prop_assert_eq!(output(&(code + "}\nm")), format!("{{{}}}", shown.join(", ")));
    }

    #[test]
    fn a_printed_number_reads_back_the_same(
        units: i64,
        exponent in -40..40,
        double in prop::num::f64::NORMAL,
    ) {
        prop_assert_eq!(output(&format!("x = {units}e{exponent}; number(str(x)) == x")), "true");
        let shown = output(&format!("float({double:e})"));
        prop_assert_eq!(shown.parse::<f64>(), format!("{double:.14e}").parse());
        prop_assert_eq!(output(&format!("float({shown})")), shown);
    }

    #[test]
    fn a_result_agrees_with_itself_at_twice_the_precision(
        shape in select(&[
            "exp(A)", "ln(A)", "sin(A)", "cos(A)", "tan(A)", "atan(A)", "sinh(A)", "tanh(A)",
            "asinh(A)", "acos(1/(1 + A))", "gamma(A)", "sqrt(A)", "A^1.7", "log(3, 1 + A)",
        ][..]),
        (above, below, digits) in (1..100_000, 7..100_000, select(&[5_usize, 15, 15, 16, 60][..])),
    ) {
        let code = fill_in(shape, &[&format!("({above}/{below})")]);
        let [shown, finer] =
            [digits, 2 * digits].map(|digits| output(&format!("precision({digits}); {code}")));
        prop_assert!(agrees(&shown, &finer, digits), "{code}: {shown} against {finer}");
    }

    #[test]
    fn both_loops_agree_on_random_programs(
        body in any_statements(),
        in_function: bool,
        shadows: bool,
        is_spent in prop::bool::weighted(0.2),
        steps in prop_oneof![4 => Just(None), 1 => (0..40_u64).prop_map(Some)],
    ) {
        let spend = if is_spent { "if pass == 2 { w = sum(map(1..7000, sqrt)) }" } else { "" };
        let work = format!(
            "a, b, c, i, s, t = 3, 4, float(2), 0, '', ''
            xs, m, grid = [1, 2, 3], {{k: 5}}, [[1, 2], [3, 4]]
            for pass in 1..3 {{\n{spend}\n{body}\n}}
            print(a, b, c, s, t, xs, m, grid)
            if false {{ late = 0 }}"
        );
        let work = if in_function { format!("fn main() {{\n{work}\n}}\nmain()") } else { work };
        let shadow = if shadows { "abs(x) = 1; len = 4" } else { "" };
        let (_, error) = run_within(
            steps,
            &format!("g = 1; twice(x) = 2x; fn h() {{ outer g; g += 1; g }}; pad(x, y = 2, z = x) = x * y + z\n{shadow}\n{work}"),
        );
        prop_assert!(
            error.as_ref().is_none_or(|error| error.kind() != stackcalc::ErrorKind::Compile
                || ["which nothing reads", "among bits"].iter().any(|it| error.render(false).contains(it))),
            "{}",
            error.unwrap().render(false)
        );
    }

    #[test]
    fn any_text_gets_an_answer_or_an_error_with_a_place(
        pieces in prop::collection::vec(select(PIECES), 0..14),
        noise in ".{0,12}",
    ) {
        for text in [pieces.concat(), noise] {
            let (_, error) = run_within(Some(1_000), &text);
            prop_assert!(
                error.is_none_or(|error| error.kind() == stackcalc::ErrorKind::OutOfSteps
                    || error.location().is_some_and(|place| place.span.end <= text.len()))
            );
        }
    }
}
