//! Runs the examples in the manual.
//!
//! `stackcalc note --check` runs the `calc` blocks. In a
//! `console` block, each `$` line prints what follows it. A `repl` block is typed into a terminal.

use super::shell::{Shell, text};
use super::terminal::Terminal;
use crate::support::files;

#[test]
fn every_example_is_true() {
    let mut count = 0;
    for path in [files(".", "md"), files("docs", "md")].concat() {
        let page = std::fs::read_to_string(&path).unwrap();
        let checked =
            Shell::new().run(&format!("stackcalc note --check --separate '{}'", path.display()));
        assert!(checked.status.success(), "{}", text(&checked.stderr));
        for block in page.split("\n```").skip(1).step_by(2) {
            let (language, body) = block.split_once('\n').unwrap();
            match language {
                "calc" => {}
                "console" => check_commands(body),
                "repl" => check_repl(body),
                "stack" => check_assembly(body),
                _ => continue,
            }
            count += 1;
        }
    }
    assert!(count > 150, "only {count} examples were found");
}

/// Each entry of a transcript, with the lines that answer it.
fn exchanges<'a>(transcript: &'a str, prompt: &str) -> Vec<(&'a str, Vec<&'a str>)> {
    let mut all = Vec::<(_, Vec<_>)>::new();
    for line in transcript.lines() {
        match line.strip_prefix(prompt).or(line.strip_prefix("postfix> ")) {
            Some(entry) => all.push((entry, Vec::new())),
            None => all.last_mut().unwrap().1.push(line),
        }
    }
    all
}

fn check_commands(transcript: &str) {
    let shell = Shell::new();
    for (command, expected) in exchanges(transcript, "$ ") {
        assert_eq!(
            text(&shell.run(&format!("exec 2>&1; {command}")).stdout).trim_end(),
            expected.join("\n").trim_end(),
            "{command}"
        );
    }
}

fn check_assembly(code: &str) {
    let shell = Shell::new();
    shell.write("it.stack", code);
    let expected =
        code.lines().filter_map(|line| line.split_once("# → ")).flat_map(|it| [it.1, "\n"]);
    assert_eq!(shell.output("stackcalc it.stack"), String::from_iter(expected));
}

fn check_repl(transcript: &str) {
    let shell = Shell::new();
    let mut terminal = Terminal::repl(&shell);
    for (entry, expected) in exchanges(transcript, "> ") {
        assert_eq!(terminal.enter(entry), expected.join("\n"), "{entry}");
    }
}
