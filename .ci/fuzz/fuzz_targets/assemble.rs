//! Assembles any text, and runs what the verifier accepts on both loops. They must agree.

#![no_main]

fn outcome(code: &str, optimize: bool) -> Result<String, String> {
    let mut calc = stackcalc::Interpreter::new();
    calc.set_optimize(optimize);
    calc.set_output(std::io::sink());
    calc.eval("seed(1)").expect("seeding cannot fail");
    calc.set_max_steps(Some(3_000));
    calc.run_script("fuzz.stack", code).map_err(|error| error.render(false))?;
    Ok(format!("{:?}", calc.get("ans")))
}

libfuzzer_sys::fuzz_target!(|code: &str| {
    let (plain, fast) = (outcome(code, false), outcome(code, true));
    if !code.contains("clock") {
        assert_eq!(fast, plain);
    }
});
