//! Compiles any text, and runs it on both loops under a step budget. They must agree.

#![no_main]

fn outcome(code: &str, optimize: bool) -> Result<String, String> {
    let mut calc = stackcalc::Interpreter::new();
    calc.set_optimize(optimize);
    calc.eval("seed(1)").expect("seeding cannot fail");
    calc.set_max_steps(Some(3_000));
    let value = calc.eval(code).map_err(|error| error.render(false))?;
    let notes: Vec<_> = calc.notes().iter().map(ToString::to_string).collect();
    Ok(format!("{value:?} {notes:?}"))
}

libfuzzer_sys::fuzz_target!(|code: &str| {
    let plain = outcome(code, false);
    let fast = outcome(code, true);
    if code.contains("clock") {
        return;
    }
    assert_eq!(fast, plain);
});
