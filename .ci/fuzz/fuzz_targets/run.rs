//! Compiles any text, and runs it on both loops under a step budget. They must agree.

#![no_main]

fn outcome(code: &str, optimize: bool, steps: Option<u64>) -> Result<String, String> {
    let mut calc = stackcalc::Interpreter::new();
    calc.set_optimize(optimize);
    calc.eval("seed(1)").expect("seeding cannot fail");
    calc.set_max_steps(steps);
    let value = calc.eval(code).map_err(|error| error.render(false))?;
    let notes: Vec<_> = calc.notes().iter().map(ToString::to_string).collect();
    Ok(format!("{value:?} {notes:?}"))
}

libfuzzer_sys::fuzz_target!(|code: &str| {
    let plain = outcome(code, false, Some(3_000));
    let fast = outcome(code, true, Some(3_000));
    if code.contains("clock") {
        return;
    }
    assert_eq!(fast, plain);
    // A budget keeps loops and calls off their quickest paths, so code that ends runs again without.
    if !plain.as_ref().is_err_and(|report| report.contains("step budget")) {
        assert_eq!(outcome(code, true, None), plain);
    }
});
