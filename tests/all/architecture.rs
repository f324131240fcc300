//! Holds the source to the rules in ARCHITECTURE.md.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const ARCHITECTURE: &str = include_str!("../../ARCHITECTURE.md");

/// Each file's path under src, and its text without its tests or comments.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(ROOT).join("src");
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

/// The words of each path that follows a prefix, such as `a`, `B` and `c` for `super::{a::B, c}`.
fn words_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let path = |rest: &'a str| match rest.starts_with('{') {
        true => rest.split(';').next().unwrap(),
        false => rest.split(|it| !is_word(it)).next().unwrap(),
    };
    let words = code.split(prefix).skip(1).flat_map(|rest| path(rest).split(|it| !is_word(it)));
    words.filter(|word| !["", "self"].contains(word)).collect()
}

#[test]
fn the_files_of_a_folder_import_one_another_in_a_circle_only_for_a_reason() {
    let all = sources();
    for (header, index) in all.iter().filter(|(path, _)| path.ends_with("/mod.rs")) {
        let folder = header.strip_suffix("mod.rs").unwrap();
        let mut parts = BTreeMap::<_, Vec<&str>>::new();
        for (path, code) in all.iter().filter(|(path, _)| path != header) {
            let Some(inner) = path.strip_prefix(folder) else { continue };
            let depth = inner.trim_end_matches("/mod.rs").split('/').count();
            let from_root = format!("crate::{}", folder.replace('/', "::"));
            let used = [words_after(code, &"super::".repeat(depth)), words_after(code, &from_root)];
            parts.entry(inner.split(['/', '.']).next().unwrap()).or_default().extend(used.concat());
        }
        // A name that `mod.rs` passes on counts as its file's.
        let offers = |part: &str, word: &&str| {
            part == *word || words_after(index, &format!("use {part}::")).contains(word)
        };
        let imports = |part: &str, other: &str| {
            part != other && parts[part].iter().any(|word| offers(other, word))
        };
        // Files that import none of the rest, or that none imports, are in no circle.
        let mut left: Vec<_> = parts.keys().copied().collect();
        while let Some(free) = left.iter().position(|part| {
            !left.iter().any(|it| imports(part, it)) || !left.iter().any(|it| imports(it, part))
        }) {
            left.remove(free);
        }
        let text = std::fs::read_to_string(format!("{ROOT}/src/{header}")).unwrap();
        let is_explained = text.lines().any(|it| it.starts_with("//!") && it.contains("circle"));
        assert_eq!(!left.is_empty(), is_explained, "the circle in {folder}: {left:?}");
    }
}

#[test]
fn the_paths_that_it_names_exist() {
    let is_path = |it: &&str| ["src/", "tests/", "web/src/"].iter().any(|top| it.starts_with(top));
    for path in ARCHITECTURE.split('`').filter(is_path) {
        assert!(Path::new(ROOT).join(path).exists(), "{path}");
    }
}

#[test]
fn the_languages_diagnostics_are_worded_only_in_their_homes() {
    let homes = column("**A diagnostic**", 1).concat();
    for (path, code) in sources() {
        let is_in_a_stage = path.starts_with("syntax/") || path.starts_with("compiler/");
        let is_home = homes.iter().any(|home| format!("src/{path}").starts_with(home));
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
