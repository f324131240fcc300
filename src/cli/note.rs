//! `stackcalc note`

use super::arguments::{NoteArguments, Settings};
use super::{App, Exit, read_saved, read_script, system, usage, write_back};
use crate::base::{MOST_ERRORS, Stop};
use crate::session::{Failure, Names, Session};
use crate::tools::note::notebook::Notebook;
use crate::tools::note::{Format, working, writing};
use crate::value::RuntimeError;

fn session_for(arguments: &NoteArguments, settings: Settings) -> Session {
    let mut session = system::session(settings);
    session.platform().display = arguments.display.clone();
    session.set_arguments(arguments.args.iter().cloned());
    session
}

impl App {
    pub(super) fn note(&mut self, arguments: &NoteArguments) -> Result<(), Exit> {
        let settings = self.settings;
        let fresh = || session_for(arguments, settings);
        self.calc.session = session_for(arguments, settings);
        let (path, format) = (&arguments.file, arguments.format);
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        if !["md", "markdown", "mdown", "mkd"].iter().any(|it| ending == *it) {
            if arguments.update || arguments.check || arguments.separate {
                return Err(usage(
                    "`--update`, `--check` and `--separate` are for a Markdown file, whose name ends in .md",
                    None,
                ));
            }
            let source = read_script(path)?;
            if source.is_assembly() {
                return Err(usage(
                    format!("{} is assembly, which has no formulas to show", source.name),
                    None,
                ));
            }
            let worked = working::work(&mut self.calc.session, &source, Names::All);
            if !worked.items.is_empty() {
                self.calc.write(&writing::note(&worked, &source.name, format))?;
            }
            self.has_failed |= worked.failed_checks > 0;
            return worked.failure.map_or(Ok(()), |failure| Err(failure.into()));
        }
        let saved = read_saved(path)?;
        let (mut notebook, session) = (Notebook::new(path, &saved.text), &mut self.calc.session);
        let fresh = arguments.separate.then_some(&fresh as &dyn Fn() -> _);
        if let Format::Html | Format::Latex = format {
            let (document, failed_checks) = notebook.render(session, fresh, format)?;
            self.has_failed |= failed_checks > 0;
            return Ok(self.calc.write(&document)?);
        }
        notebook.run(session, fresh)?;
        if super::signals::is_interrupted() {
            Err(RuntimeError::from(Stop::Interrupted).into())
        } else if arguments.update {
            write_back(path, &saved, &notebook.text())
        } else if !arguments.check {
            self.print_as(&saved, &notebook.text())
        } else if notebook.stale.is_empty() {
            Ok(())
        } else {
            Err(Failure::Compile(notebook.stale.into_iter().take(MOST_ERRORS).collect()).into())
        }
    }
}
