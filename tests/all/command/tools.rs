//! The learning tools' layouts, and their JSON.

use serde_json::{Value, json};

use super::shell::{Shell, text};

fn transcript(commands: &[&str]) -> String {
    let shell = Shell::new();
    commands
        .iter()
        .map(|command| format!("$ {command}\n{}\n", shell.output(&format!("stackcalc {command}"))))
        .collect()
}

fn rows(command: &str) -> Vec<Value> {
    Shell::new()
        .output(&format!("stackcalc {command} --format json"))
        .lines()
        .map(|row| serde_json::from_str(row).unwrap())
        .collect()
}

#[test]
fn step_tables() {
    insta::assert_snapshot!(transcript(&[
        "explain '半径^-b^c * max(2x, 3!)'",
        "explain --method two-stack '1-2*3+4'",
        "explain --method to-prefix '(A-B/C)*D-E'",
        "explain 'AB+C*'",
        "explain '- / 7 3 1' --format markdown",
        "explain --method tree -- '-a*(b+sqrt(c))'",
    ]));
}

#[test]
fn listings_and_traces() {
    insta::assert_snapshot!(transcript(&[
        "bytecode -e 'fn f(n) { while n > 0 { n -= 1 } }'",
        "bytecode --optimized -e 'f(xs, i) = if i % 2 == 0 { xs[i] + 1 } else { f(xs, i - 1) }'",
        "trace -e 'double(x) = 2x; print(double(4))'",
        "trace -e '\"a|*b\"' --format markdown",
        "trace --calls -e 'f(n) = if n == 0 { 1/0 } else { print(n); try { f(n - 1) } catch m { 7 \
         } }; f(2)'",
    ]));
}

#[test]
fn json_has_the_promised_fields() {
    let code = &rows("bytecode -e '1+2'")[0]["functions"][0]["code"];
    assert_eq!(
        [&code[1]["op"], &code[1]["operand"], &code[1]["depth"], &code[1]["line"]],
        [&json!("PUSH"), &json!("2"), &json!(2), &json!(1)]
    );
    let trace = rows(r#"trace -e '"\"" + "\n"'"#);
    assert_eq!(
        trace[2],
        json!({"function": "main", "offset": 2, "op": "ADD", "operand": null, "line": 1, "stack": [r#""\"\n""#]})
    );
    assert_eq!(trace[4], json!({"output": "\"\n\n"}));
    let table = &rows("explain --method two-stack --integer-division '7/2*2'")[0];
    assert_eq!(
        [
            &table["method"],
            &table["result"],
            &table["steps"][3]["numbers"],
            &table["steps"][5]["token"]
        ],
        [&json!("two-stack"), &json!("6"), &json!(["3"]), &json!("end")]
    );
}

#[test]
fn a_trace_stops_at_its_limit_and_the_program_goes_on() {
    let output = Shell::new().run("stackcalc trace --limit 3 -e 'for i in 1..100 { }; i'");
    assert!(
        text(&output.stdout).lines().count() == 5
            && text(&output.stdout).ends_with("output: 100\n")
    );
    assert!(text(&output.stderr).contains("--limit"));
}

#[test]
fn pasted_powers_and_roots_convert() {
    let convert = |words: &str| Shell::new().output(&format!("stackcalc convert {words}"));
    assert_eq!(convert("--to postfix '√(x²+y⁻¹)'"), "x 2 ^ y -1 ^ + √\n");
    assert_eq!(convert("--to postfix '-2²'"), "2 2 ^ neg\n");
    assert_eq!(convert("--to infix 'a b **'"), "a ** b\n");
    assert_eq!(convert("--to infix 'abc**'"), "a * (b * c)\n");
}

#[test]
fn integer_division_gives_the_remainder_of_c() {
    assert_eq!(rows("explain --integer-division '-7 2 %'")[0]["result"], "-1");
    assert_eq!(rows("explain --integer-division '7 -2 %'")[0]["result"], "1");
}
