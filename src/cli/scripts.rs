//! `stackcalc test` and `stackcalc fmt`, which work on the scripts in files and folders.

use std::path::{Path, PathBuf};

use super::{
    App, Exit, INTERRUPTED, read_saved, read_script, signals, stream, system, usage, write_back,
};
use crate::base::{Source, printable};
use crate::session::Failure;
use crate::tools::{formatter, testing};
use crate::value::RuntimeError;

/// The given files, and the `.calc` files under the given folders, leaving out what is hidden.
fn scripts(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Exit> {
    let (here, mut found) = ([PathBuf::from(".")], Vec::new());
    for path in if paths.is_empty() { &here } else { paths } {
        if !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        let is_seen = |it: &walkdir::DirEntry| {
            it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in
            walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_seen)
        {
            let path = entry.map_err(|error| usage(error.to_string(), None))?.into_path();
            if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("calc")) && path.is_file()
            {
                found.push(path.strip_prefix(".").unwrap_or(&path).to_owned());
            }
        }
    }
    Ok(found)
}

impl App {
    pub(super) fn test(&mut self, paths: &[PathBuf]) -> Result<(), Exit> {
        let (mut passed, mut failed) = (0, 0);
        for path in scripts(paths)? {
            let source = read_script(&path)?;
            if !source.text.contains(testing::PREFIX) {
                continue;
            }
            let names =
                testing::find(system::session(self.settings), &source).unwrap_or_else(|failure| {
                    self.report(&failure.into());
                    failed += 1;
                    Vec::new()
                });
            for name in names {
                let (outcome, printed) =
                    testing::run(system::session(self.settings), &source, name);
                let verdict = if outcome.is_ok() { "ok  " } else { "FAIL" };
                self.calc.write(&format!(
                    "{verdict} {}: {}\n",
                    printable(&source.name),
                    source.slice(name)
                ))?;
                match outcome {
                    Ok(()) => passed += 1,
                    Err(failure) => {
                        failed += 1;
                        self.calc.write(&String::from_iter(
                            printed.lines().flat_map(|it| ["     ", it, "\n"]),
                        ))?;
                        self.report(&failure.into());
                    }
                }
                self.calc.session.platform().flush()?;
                if signals::is_interrupted() {
                    return Err(Exit::Status(INTERRUPTED));
                }
            }
        }
        if passed + failed == 0 {
            let help = "a test is a function whose name starts with `test_`, in a .calc file";
            return Err(RuntimeError::new("there are no tests here").hint(help).into());
        }
        self.has_failed |= failed > 0;
        Ok(self.calc.write(&format!("{passed} passed, {failed} failed\n"))?)
    }

    pub(super) fn format(&mut self, paths: &[PathBuf], only_checks: bool) -> Result<(), Exit> {
        let mut status = 0;
        for path in scripts(paths)? {
            status = status.max(
                self.format_file(&path, only_checks).err().map_or(0, |exit| self.report(&exit)),
            );
        }
        if status == 0 { Ok(()) } else { Err(Exit::Status(status)) }
    }

    fn format_file(&mut self, path: &Path, only_checks: bool) -> Result<(), Exit> {
        let saved = read_saved(path)?;
        let source = Source::from_file(
            if path == "-" { Path::new(stream::NAME) } else { path },
            saved.text.clone(),
        );
        if source.is_assembly() {
            return Err(usage(
                format!("`{}` is assembly, and `fmt` is for scripts", source.name),
                None,
            ));
        }
        let text = formatter::format(&mut system::session(self.settings), &source)
            .map_err(Failure::Compile)?;
        let text = if saved.text.contains("\r\n") { text.replace('\n', "\r\n") } else { text };
        match (only_checks, path == "-") {
            (true, _) if text == saved.text => Ok(()),
            (true, _) => {
                self.has_failed = true;
                Ok(self.calc.write(&format!("{} is not formatted\n", printable(&source.name)))?)
            }
            (false, true) => self.print_as(&saved, &text),
            (false, false) => write_back(path, &saved, &text),
        }
    }
}
