//! Compiles any text, and runs it on both loops under a step budget. They must agree.

#![no_main]

fn outcome(code: &str, optimize: bool) -> String {
    let mut calc = stackcalc::Interpreter::new();
    calc.set_optimize(optimize);
    calc.eval("seed(1)").expect("seeding cannot fail");
    calc.set_max_steps(Some(3_000));
    calc.eval(code).map_or_else(|error| error.render(false), |value| format!("{value:?}"))
}

libfuzzer_sys::fuzz_target!(|code: &str| {
    let (fast, plain) = (outcome(code, true), outcome(code, false));
    assert!(fast == plain || code.contains("clock"), "the loops disagree:\n{fast}\n{plain}");
});
