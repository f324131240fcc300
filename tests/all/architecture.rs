//! Holds the source to the rules in ARCHITECTURE.md.

use std::collections::HashMap;
use std::path::Path;

const ARCHITECTURE: &str = include_str!("../../ARCHITECTURE.md");

/// Each file's path under src, and its text without its tests or comments.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut all, mut waiting) = (Vec::new(), vec![root.clone()]);
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == "rs") && !is_test(&path) {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            let code = code.filter(|line| !line.trim_start().starts_with("//")).collect();
            all.push((
                path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/"),
                code,
            ));
        }
    }
    all
}

fn is_test(path: &Path) -> bool {
    path.to_string_lossy().ends_with("tests.rs")
}

/// For each row of a section's table, what is in backticks in one column.
fn column(heading: &str, index: usize) -> Vec<Vec<&'static str>> {
    let section = ARCHITECTURE.split_once(heading).unwrap().1.split("\n## ").next().unwrap();
    let cells = section.lines().filter_map(|line| line.strip_prefix('|')?.split('|').nth(index));
    cells.map(|cell| cell.split('`').skip(1).step_by(2).collect()).collect()
}

#[test]
fn a_module_imports_only_from_the_rows_above_it() {
    let rows = column("## Layers", 0).into_iter().enumerate();
    let layers: HashMap<_, _> =
        rows.flat_map(|(row, names)| names.into_iter().map(move |it| (it, row))).collect();
    for (path, code) in sources() {
        let module = path.split(['/', '.']).next().unwrap();
        let Some(&own) = layers.get(module) else {
            assert!(["lib", "main"].contains(&module), "the table of layers lacks `{module}`");
            continue;
        };
        for rest in code.split("crate::").skip(1) {
            let used = rest.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap();
            assert!(used == module || layers[used] < own, "{path} imports `{used}`");
        }
    }
}

#[test]
fn the_languages_diagnostics_are_worded_only_in_their_homes() {
    let homes = column("**A diagnostic**", 1).concat();
    for (path, code) in sources() {
        let is_in_a_stage = path.starts_with("syntax/") || path.starts_with("compiler/");
        let is_home = homes.contains(&&*format!("src/{path}"));
        assert!(!is_in_a_stage || is_home || !code.contains("Diagnostic::new"), "{path}");
    }
}

#[test]
fn only_the_command_touches_files_the_terminal_or_the_process() {
    for (path, code) in
        sources().iter().filter(|(path, _)| !path.starts_with("cli/") && path != "main.rs")
    {
        for forbidden in
            ["std::fs", "std::env", "std::process", "io::stdout", "io::stderr", "io::stdin"]
        {
            assert!(!code.contains(forbidden), "{path} uses {forbidden}");
        }
    }
}
