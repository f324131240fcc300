//! Runs code in this process.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::PathBuf;
use std::rc::Rc;

use proptest::test_runner::{Config, RngSeed};
use stackcalc::{Error, Interpreter};

#[derive(Clone, Default)]
pub struct Captured(Rc<RefCell<Vec<u8>>>);

impl Captured {
    pub fn text(&self) -> String {
        String::from_utf8(self.0.borrow().clone()).unwrap()
    }
}

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[track_caller]
pub fn run_within(steps: Option<u64>, code: &str) -> (String, Option<Error>) {
    let (output, error, _) = run_noting(steps, code);
    (output, error)
}

/// What a script prints, its error, and its notes. The plain loop and the fast one must agree.
#[track_caller]
pub fn run_noting(steps: Option<u64>, code: &str) -> (String, Option<Error>, Vec<String>) {
    let [plain, fast] = [false, true].map(|optimize| {
        let mut calc = Interpreter::new();
        let output = Captured::default();
        calc.set_optimize(optimize);
        calc.set_max_steps(steps);
        calc.set_output(output.clone());
        let error = calc.run_script("test.calc", code).err();
        (output.text(), error, Vec::from_iter(calc.notes().iter().map(|note| note.render(false))))
    });
    let report = |error: &Option<Error>| error.as_ref().map(|error| error.render(false));
    assert_eq!(
        (&plain.0, report(&plain.1), &plain.2),
        (&fast.0, report(&fast.1), &fast.2),
        "the loops disagree on:\n{code}"
    );
    fast
}

#[track_caller]
pub fn output(code: &str) -> String {
    let (output, error) = run_within(None, code);
    assert!(error.is_none(), "{}", error.unwrap().render(false));
    output.trim_end().to_owned()
}

#[track_caller]
pub fn report(code: &str) -> String {
    let (output, error) = run_within(None, code);
    error.unwrap_or_else(|| panic!("`{code}` should fail, but printed {output}")).render(false)
}

/// Checks that each piece of code fails, with the words given in its report.
#[track_caller]
pub fn assert_refused(table: &[(&str, &str)]) {
    for (code, words) in table {
        let report = report(code);
        // The words must be the error's own, and not those of the source that it quotes.
        assert!(without_source(&report).contains(words), "the report lacks `{words}`:\n{report}");
    }
}

pub fn without_source(report: &str) -> String {
    let is_quoted =
        |line: &&str| line.split_once(" │").is_some_and(|it| it.0.trim().parse::<u32>().is_ok());
    report.lines().filter(|line| !is_quoted(line)).collect::<Vec<_>>().join("\n")
}

/// The project's files that are in a folder and have an extension.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries =
        std::fs::read_dir(PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let found: Vec<_> = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|it| it == extension))
        .collect();
    assert!(!found.is_empty(), "{folder} has no .{extension} files");
    found
}

/// `PROPTEST_CASES` asks for more.
pub fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |count| count.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}
