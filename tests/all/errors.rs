//! Each kind of error names its cause and its fix.

use crate::support::{assert_refused, output, report};

#[test]
fn ambiguous_forms_are_refused_with_the_fix() {
    assert_refused(&[
        ("6/2(1+2)", "`(6/2)*(1+2)` or `6/(2*(1+2))`"),
        ("x = 1; 7 % 2x", "ambiguous"),
        ("x = 1; √2x", "`(√2)*x` or `√(2*x)`"),
        ("2^0b11", "xor"),
        ("2e", "unfinished exponent"),
        ("x = 1; 2e-x", "unfinished exponent"),
        ("1,000,000", "`1_000_000`"),
        ("3,14", "`3.14`"),
        ("1...5", "two dots"),
        ("xs = [3]; 3in xs", "keyword"),
        ("x = 1\n  + 2", "continuation"),
        ("fn f(x) {\n  return x^2\n    -3*x\n}", "continuation"),
        ("2024-12-25 - 1024-01-01", "date"),
        ("max(1,200,000)", "`1_200_000`"),
        ("sin^2(1)", "`sin(1)^2`"),
        ("1 < 2 > 0", "chain"),
        ("for i in 1..3 { i^2 }", "no effect"),
        ("x = 1; while false { x == 2 }", "write `=`"),
    ]);
}

#[test]
fn their_near_misses_are_accepted() {
    assert_eq!(
        output("x = 2; 6/2*3x; 2--1; 7 % -3; [1,200]; 2e^0; (1/2)x"),
        "18\n3\n-2\n[1, 200]\n2\n1"
    );
    assert_eq!(output("x = 1\n\n- 2\n-3\n2000 - 10 - 15"), "-2\n-3\n1975");
    assert_eq!(output("fn f(x) { y = x\n  -y }\nfn g(x) {\n  y = x\n  -y\n}\nf(g(2))"), "2");
    assert_eq!(output("for i in 1..2 { try { 1/i; 0 } catch m { }; [i].map(print) }"), "1\n2");
}

#[test]
fn other_languages_spellings_get_ours() {
    assert_refused(&[
        ("true || false", "`or`"),
        ("!true", "`not`"),
        ("i = 1; i++", "`i += 1`"),
        ("i = 1; i--\ni", "`i -= 1`"),
        ("def f(x) { x }", "`fn name(x)"),
        ("let x = 1", "`name = value`"),
        ("[1, 2][0:1]", "`xs[1..<3]`"),
        ("True", "`true`"),
        ("xs = [0]; xs * 3", "`fill(3, 0)`"),
        ("$x", "currency"),
        ("1 3/2", "mixed number"),
        ("1 + 2 // add them", "`#`"),
        ("lambda x: x", "`x => x + 1`"),
        ("g = [[1]]; g[0, 0]", "`grid[row][col]`"),
        ("=1+2", "no `=`"),
        ("Math.sqrt(4)", "no prefix"),
        ("[1].length", "`.len()`"),
        ("stack().top()", "`peek`"),
        ("f'{5:3d}'", "leave out the letter"),
        ("w = 5; f'{5:{w}}'", "a format is fixed"),
        ("f'{42:<06}'", "no `0`"),
        ("print(1, end: '')", "`write`"),
        ("0.5!", "`gamma(x + 1)`"),
    ]);
}

#[test]
fn data_that_could_be_misread_is_refused() {
    assert_refused(&[
        ("numbers('1\u{202f}234.50')", "\"\\u{202f}\""),
        ("numbers('5 2\u{a0}000')", "\"\\u{a0}\""),
        ("numbers('1,2,3')", "if they separate values"),
        ("numbers('1.234,56')", "if `.` groups digits"),
        ("numbers('01/2024 300')", "not a number"),
    ]);
    assert_eq!(output("numbers(' 1\u{a0}2\u{a0}\u{a0}300\t0/5 007 ')"), "[1, 2, 300, 0, 7]");
}

#[test]
fn broken_syntax_is_named() {
    assert_refused(&[
        ("'abc", "unclosed string"),
        ("\"\\q\"", "unknown escape"),
        ("f'{1'", "unclosed `{`"),
        ("f'{1:z}'", "unknown format"),
        ("0xfg", "not a valid number"),
        ("(1]", "unmatched `]`"),
        ("break", "inside a loop"),
        ("return 1", "inside a function"),
        ("f(x, x) = 1", "two parameters"),
        ("1 = 2", "can be assigned"),
        ("a, b = 1, 2, 3", "3 values"),
        ("if true { import 'a' }", "top level"),
        ("fn f() { x = 1; outer x }", "already local"),
    ]);
}

#[test]
fn run_time_errors_are_named() {
    assert_refused(&[
        ("x = 2; x(3)", "write `*`"),
        ("{name: 1}.nmae", "did you mean `name`"),
        ("[1, 2][0..2]", "out of range"),
        ("[1][0.5]", "expected an integer"),
        ("'ab'[0] = 'c'", "never changes"),
        ("a, b = [1]", "cannot unpack"),
        ("m = {}; m[pi] = 1", "float cannot be"),
        ("m = {}; m[m] = 1", "a map's key"),
        ("1 < 'a'", "no order"),
        ("xs = []; push(xs, xs); xs == xs", "holds itself"),
        ("xs = []; push(xs, xs); copy(xs)", "holds itself"),
        ("number('1,5')", "comma"),
        ("1..2 by 0", "cannot be zero"),
        ("f(x) = x; f(y: 1)", "option"),
        ("x; x = 1", "no value yet"),
        ("(-8)^0.5", "even root"),
        ("read_file('a')", "no access"),
    ]);
}

#[test]
fn up_to_twenty_syntax_errors_are_reported_even_in_one_block() {
    assert_eq!(
        report(&format!("fn f() {{\n{}}}", "x = 1 + * 2\n".repeat(30))).matches("Error:").count(),
        20
    );
}

#[test]
fn a_report_sends_no_control_character_to_the_terminal() {
    let report = report("'\u{1b}[2J\u{c}\u{2028}' + 1");
    assert!(
        !report.contains(|character: char| character.is_control() && character != '\n'),
        "{report:?}"
    );
}

#[test]
fn reports_look_as_users_see_them() {
    let examples = [
        "8 / 2 + 12 / 0",
        "radius = 2\n\n\n\n\n\n\n\n\n\n\npi * raduis^2",
        "x = 1 + * 2\ny = (3",
        "半径 = 6/2(1+2)",
        "f(n) = if n == 0 { [][0] } else { f(n - 1) }\nmap([3], f)",
        "count = 0\nfn bump() { count += 1 }\nbump()",
        "round(float(phi)^100)",
    ];
    insta::assert_snapshot!(examples.map(report).join("\n"));
}
