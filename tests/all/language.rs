//! Runs each script in tests/language on both loops, against the expectations in its comments.

use crate::support::{files, run_within};

#[test]
fn scripts_do_what_their_comments_expect() {
    for path in files("tests/language", "calc") {
        let text = std::fs::read_to_string(&path).unwrap();
        let mut expected = Vec::new();
        for (number, line) in (1..).zip(text.lines()) {
            if let Some((_, output)) = line.split_once("# expect: ") {
                expected.push(output.to_owned());
            } else if let Some((_, message)) = line.split_once("# error: ") {
                expected.push(format!("line {number}: {message}"));
            }
        }
        assert!(!expected.is_empty(), "{} expects nothing", path.display());
        let (output, error) = run_within(None, &text);
        let error = error.map(|error| format!("line {}: {error}", error.location().unwrap().line));
        let actual: Vec<_> = output.lines().map(String::from).chain(error).collect();
        let first_difference =
            actual.iter().zip(&expected).find(|(actual, expected)| actual != expected);
        assert_eq!(
            (first_difference, actual.len()),
            (None, expected.len()),
            "in {}: {:?}",
            path.display(),
            actual.last()
        );
    }
}
