//! Never a wrong digit: formulas against mpmath, proofs, notes and the budget.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};
use stackcalc::{Checking, ErrorKind, Interpreter};

use crate::numbers::decimal;
use crate::support::{output, run_noting};

/// A decimal rounded to so many digits, halves away from zero, and without trailing zeros.
fn rounded(text: &str, digits: usize) -> (BigInt, i64) {
    let (mut units, mut exponent) = decimal(text);
    let excess = units.abs().to_string().len().saturating_sub(digits) as u32;
    let unit = BigInt::from(10).pow(excess);
    units = (&units + units.signum() * (&unit / 2)) / unit;
    exponent += i64::from(excess);
    while !units.is_zero() && (&units % 10_u8).is_zero() {
        (units, exponent) = (units / 10, exponent + 1);
    }
    (units.clone(), if units.is_zero() { 0 } else { exponent })
}

#[test]
fn no_formula_is_silently_wrong() {
    let (mut wrong, mut noted) = (Vec::new(), Vec::new());
    for (index, row) in include_str!("../formulas.tsv").lines().skip(1).enumerate() {
        let [kind, code, truth] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let digits = [15, 15, 6, 15, 40][index % 5];
        let mut calc = Interpreter::new();
        let shown = calc.eval(&format!("precision({digits}); {code}")).expect(code).to_string();
        // An int is shown whole.
        let is_right = rounded(&shown, digits) == rounded(truth, digits);
        match calc.notes().is_empty() {
            true if !is_right => wrong.push(format!("{code} is {truth}, but gave {shown}")),
            false if kind == "ordinary" || !is_right => noted.push(code),
            _ => {}
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    println!("{noted:#?}");
    assert!(noted.len() <= 5, "{noted:#?}");
}

#[track_caller]
fn assert_noted(code: &str, shown: &str, notes: &[&str]) {
    let (output, error, given) = run_noting(None, code);
    assert!(error.is_none(), "{}", error.unwrap().render(false));
    assert_eq!(output.trim_end(), shown, "{code}");
    assert!(
        given.len() == notes.len() && given.iter().zip(notes).all(|(it, words)| it.contains(words)),
        "{code}: {given:?}"
    );
}

#[test]
fn what_people_type_is_proved() {
    for code in [
        "phi^2 == phi + 1",
        "(phi^30 - (1 - phi)^30) / sqrt(5) == 832040",
        "cbrt(2)^3 == 2",
        "sqrt(5 + 2sqrt(6)) == sqrt(2) + sqrt(3)",
        "sin(20°)^2 + cos(20°)^2 == 1",
        "cos(36°) == phi / 2",
        "tan(1) == sin(1) / cos(1)",
        "sin(1) * 2 == 2 * sin(1)",
        "(sin(1) + 1) - sin(1) == 1",
        "4atan(1) == pi",
        "degrees(atan2(-1, -sqrt(3))) == -150",
        "degrees(asin(sqrt(2) / 2)) == 45",
        "ln(e^3) == 3",
        "e^ln(5) == 5",
        "10^log10(7) == 7",
        "ln(6) == ln(2) + ln(3)",
        "ln(1.07^10) / ln(1.07) == 10",
        "log(sqrt(2), 2) == 0.5",
        "sinh(ln(2)) == 0.75",
        "sin(10^20000 * pi) == 0",
        "(1/3)^3000 * 3^3000 == 1",
        "(-2)^(sqrt(3)^2) == -8",
        "stdev(fill(3, sin(1))) == 0",
        "median(sqrt(2)^2, 1, 3) == 2",
        "same(sqrt(2)^2, 2)",
        "sqrt(2)^2 in 1..3",
        "2 in [sqrt(2)^2]",
        "tan(45°) // 1 == 1",
        "f'{sqrt(2)^2 / 16:.2}' == '0.13'",
        "f'{-sqrt(2)^2 * 1.25:.0e}' == '-3e0'",
        "floor(-pi * 1e-5000) == -1",
        "(0..pi by pi/4)[-1] - pi == 0",
    ] {
        assert_noted(code, "true", &[]);
    }
}

#[test]
fn a_true_zero_or_pole_is_an_error_whatever_the_stored_value() {
    for (code, words) in [
        ("1 / (sqrt(2)^2 - 2)", "division by zero"),
        ("5 % (sqrt(2)^2 - 2)", "division by zero"),
        ("(sqrt(2)^2 - 2)^-1", "division by zero"),
        ("ln(sqrt(2)^2 - 2)", "positive"),
        ("log(5, sqrt(2)^2 / 2)", "base"),
        ("atanh(tan(45°))", "strictly"),
        ("gamma(-sqrt(2)^2)", "undefined"),
        ("atan2(sqrt(2)^2 - 2, 0)", "origin"),
        ("root(2, sqrt(2)^2 - 2)", "degree zero"),
        ("1..5 by sqrt(2)^2 - 2", "step"),
    ] {
        let message = run_noting(None, code).1.expect(code).to_string();
        assert!(message.contains(words), "{code}: {message}");
    }
}

#[test]
fn a_stored_value_that_would_fail_is_refined() {
    // From mpmath.
    assert_eq!(output("1 / (sqrt(10^16 + 1) - 10^8)"), "200000000");
    assert_eq!(output("ln(1 - cos(1e-9))"), "-42.1396788544528");
    assert_eq!(output("sin(exp(100))"), "0.142198123658239");
    assert_eq!(output("float(sin(exp(100)))"), "0.142198123658239");
    assert_eq!(output("exp(50) % 1000"), "87.4533229334854");
}

#[test]
fn each_kind_of_note_comes_once() {
    let tie = "taken as equal, but not proved";
    assert_noted("count(1..300, k => sin(k)^2 + cos(k)^2 == 1)", "300", &[tie]);
    assert_noted("floor(sin(1)^2 + cos(1)^2); sin(2)^2 + cos(2)^2 - 1", "1\n0", &[tie]);
    let long = "x = sqrt(0.2); for k in 1..20_000 { x = 3.9x * (1 - x) }";
    assert_noted(&format!("{long}; {long}; 1 - cos(1e-8)"), "5e-17", &["too long"]);
}

#[test]
fn a_long_sum_has_a_note_only_where_its_bound_cannot_tell() {
    // From mpmath.
    let sum = "s = 0; for k in 1..20_000 { s += sqrt(k) }";
    assert_noted(&format!("{sum}; s"), "1885688.58625065", &[]);
    assert_noted(&format!("precision(40); {sum}; floor(s * 10^30) % 1000"), "547", &[]);
    assert_noted(&format!("{sum}; s + sin(1)^2 + cos(1)^2 - 1 - s < 1"), "true", &[]);
    assert_noted(&format!("{sum}; t = s; {sum}; s - t"), "0", &["too long"]);
}

#[test]
fn small_numbers_are_no_tie() {
    assert_noted("exp(10000) + 1 - exp(10000)", "1", &[]);
    assert_noted("u = 1e-40; 1 / (u * sin(1 + 1e-9) - u * sin(1)) > 1e49", "true", &[]);
    assert_noted("precision(1000); 1 + 1e-900 * sin(1) == 1", "false", &[]);
}

#[test]
fn plain_floats_get_no_note_even_among_checked_constants() {
    let code = "x = float(0); for k in 1..50_000 { x += x * 0 + 2pi * sqrt(2) }; round(x)";
    assert_noted(code, "444288", &[]);
    // Comparing makes no recipe.
    assert_noted("limit = sqrt(10^10 + 1); k = 0; while k < limit { k += 1 }; k", "100001", &[]);
}

#[test]
fn a_long_recipe_is_worked_out_and_freed_on_a_small_stack() {
    let work =
        || output("x = pi; for k in 1..11_000 { x = x + 1 }; x - 11_000 - 3.14159265358979323");
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(work);
    assert_eq!(thread.unwrap().join().unwrap(), "8.4626433832795e-18");
}

#[test]
fn embedders_get_the_switches_and_the_notes() {
    let mut calc = Interpreter::new();
    let tiny = calc.eval("sqrt(10^16 + 1) - 10^8").unwrap();
    assert_eq!(f64::try_from(&tiny).unwrap(), "4.999999999999999875e-9".parse::<f64>().unwrap());
    assert_eq!(format!("{tiny:.27}"), "0.000000004999999999999999875");
    let list = calc.eval("[sin(1)^2 + cos(1)^2 - 1]").unwrap();
    assert!(calc.notes().is_empty());
    assert_eq!((list.to_string().as_str(), calc.notes().len()), ("[0]", 1));
    calc.eval("1\nsin(1)^2 + cos(1)^2 - 1").unwrap();
    assert_eq!(calc.notes()[0].location().unwrap().line, 2);
    calc.set_checking(Checking::Strict);
    let error = calc.eval("try { sin(1)^2 + cos(1)^2 == 1 } catch why { 0 }").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unchecked);
    calc.set_checking(Checking::Off);
    assert_eq!(calc.eval("floor(100 * sin(30°))").unwrap().to_string(), "49");
}
