//! Runs each transcript in tests/cases as a test of its own. A blank line ends a case.
//!
//! `> code` is a line of a script, `$ command` is a line of bash, `! words` must be in the error of a
//! run that fails, `##` is a remark, and any other line is standard output.

#![expect(dead_code, reason = "the other tests use the rest of the shared helpers")]

#[cfg(unix)]
#[path = "all/command/shell.rs"]
mod shell;
#[path = "all/support.rs"]
mod support;

use libtest_mimic::{Arguments, Trial};

fn main() -> std::process::ExitCode {
    let mut trials = Vec::new();
    #[cfg(unix)]
    for path in support::files("tests/cases", "cases") {
        let mut line = 1;
        for case in std::fs::read_to_string(&path).unwrap().split("\n\n").map(String::from) {
            let name = format!("{}:{line}", path.file_name().unwrap().display());
            line += case.lines().count() + 1;
            trials.push(Trial::test(name, move || {
                check(&case);
                Ok(())
            }));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

#[cfg(unix)]
fn check(case: &str) {
    use shell::{Shell, text};

    let marked = |mark| case.lines().filter_map(|line| line.strip_prefix(mark)).collect::<Vec<_>>();
    let shell = Shell::new();
    let script = marked("> ").join("\n");
    let commands = marked("$ ").join("\n");
    let errors = marked("! ");
    shell.write("case.calc", &script);
    let output = shell.run(if commands.is_empty() { "stackcalc case.calc" } else { &commands });
    let expected: Vec<_> = case
        .lines()
        .filter(|line| !["> ", "$ ", "! ", "##"].iter().any(|mark| line.starts_with(mark)))
        .collect();
    // The words must be the error's own, and not those of the source that it quotes.
    let stderr = support::without_source(text(&output.stderr)).to_lowercase();
    assert_eq!(
        (text(&output.stdout).lines().collect(), output.status.code()),
        (expected, Some((!errors.is_empty()).into())),
        "{case}\n{stderr}"
    );
    assert!(errors.iter().all(|words| stderr.contains(&words.to_lowercase())), "{case}\n{stderr}");
    assert!(
        script.is_empty() || support::run_within(None, &script).0 == text(&output.stdout),
        "{case}"
    );
}
