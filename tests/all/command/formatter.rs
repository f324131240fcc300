//! Formatting twice changes nothing, and formatting never changes the bytecode.

use proptest::prelude::*;
use proptest::sample::select;

use super::shell::{Shell, text};
use crate::properties::{PIECES, any_statements};
use crate::support::{files, seeded};

fn check(shell: &Shell, code: &str) {
    shell.write("it.calc", code);
    let before = shell.run("stackcalc bytecode --format stack it.calc");
    let formatting = shell.run("stackcalc fmt it.calc");
    if !formatting.status.success() {
        assert!(!before.status.success(), "{code}\n{}", text(&formatting.stderr));
        return assert_eq!(shell.read("it.calc"), code);
    }
    let after =
        shell.run("stackcalc fmt --check it.calc && stackcalc bytecode --format stack it.calc");
    assert_eq!(text(&after.stdout), text(&before.stdout), "{code}");
}

#[test]
fn every_script_is_formatted_and_survives_losing_its_layout() {
    let shell = Shell::new();
    shell.output(concat!(
        "cd ",
        env!("CARGO_MANIFEST_DIR"),
        " && stackcalc fmt --check scripts tests benches"
    ));
    shell.output("cp scripts/*.calc .");
    for path in [files("scripts", "calc"), files("tests/language", "calc")].concat() {
        let script = std::fs::read_to_string(path).unwrap();
        check(
            &shell,
            &script
                .replace("\n    ", "\n")
                .replace(" = ", "=")
                .replace(" * ", "*")
                .replace(" / ", "/"),
        );
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_text_is_formatted_or_left_alone(
        code in any_statements(),
        pieces in prop::collection::vec(select(PIECES), 0..8),
        gap in select(&["", "  ", "\t"][..]),
    ) {
        let shell = Shell::new();
        let squeezed = ["+", "*", "/", "%", ",", "<", "=", "{"].iter().fold(code, |code, it| code.replace(&format!("{it} "), &format!("{it}{gap}")));
        check(&shell, &format!("for pass in 1..2 {{\n{squeezed}\n}}"));
        check(&shell, &pieces.concat());
    }
}
