//! Runs the transcripts in tests/cases. A blank line ends a case.
//!
//! `> code` is a line of a script, `$ command` is a line of bash, `! words` must be in the error of a
//! run that fails, `##` is a remark, and any other line is standard output.

use super::shell::{Shell, text};
use crate::support::{files, run_within};

#[test]
fn transcripts_hold() {
    for path in files("tests/cases", "cases") {
        for case in std::fs::read_to_string(path).unwrap().split("\n\n") {
            let marked =
                |mark| case.lines().filter_map(|line| line.strip_prefix(mark)).collect::<Vec<_>>();
            let shell = Shell::new();
            let script = marked("> ").join("\n");
            let commands = marked("$ ").join("\n");
            let errors = marked("! ");
            shell.write("case.calc", &script);
            let output =
                shell.run(if commands.is_empty() { "stackcalc case.calc" } else { &commands });
            let expected: Vec<_> = case
                .lines()
                .filter(|line| !["> ", "$ ", "! ", "##"].iter().any(|mark| line.starts_with(mark)))
                .collect();
            let stderr = text(&output.stderr).to_lowercase();
            assert_eq!(
                (text(&output.stdout).lines().collect(), output.status.code()),
                (expected, Some((!errors.is_empty()).into())),
                "{case}\n{stderr}"
            );
            assert!(
                errors.iter().all(|words| stderr.contains(&words.to_lowercase())),
                "{case}\n{stderr}"
            );
            assert!(
                script.is_empty() || run_within(None, &script).0 == text(&output.stdout),
                "{case}"
            );
        }
    }
}
