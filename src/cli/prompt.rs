//! The REPL on a terminal: reads entries, keeps the history, and reports errors.

use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use etcetera::BaseStrategy;
use rustyline::error::ReadlineError;

use super::arguments::Settings;
use super::editor::{self, Editor, EditorInput};
use super::history::History;
use super::{App, Exit, files, signals, system, usage};
use crate::base::Source;
use crate::learn::calculator::{Calculator, Outcome};
use crate::session::{Failure, Names, Session};
use crate::tools::repl::{Home, Repl};
use crate::value::Fault;

#[derive(Clone)]
struct Terminal {
    settings: Settings,
    editor: Rc<RefCell<Editor>>,
}

impl Home for Terminal {
    fn new_session(&self) -> Session {
        let mut session = system::session(self.settings);
        session.platform().input = Some(Box::new(EditorInput(Rc::clone(&self.editor))));
        session
    }

    fn init_script(&self) -> Option<PathBuf> {
        init_script()
    }

    fn precision(&self) -> Option<u32> {
        self.settings.precision
    }

    fn locate(&self, typed: &str) -> PathBuf {
        let name = typed.trim_matches(['"', '\'']);
        // Shells write a space as `\ `.
        files::expand_home(&if cfg!(unix) { name.replace("\\ ", " ") } else { name.to_owned() })
    }

    fn save(&self, path: &Path, text: &str) -> io::Result<Option<PathBuf>> {
        files::save_with_backup(path, text)
    }
}

pub(super) fn init_script() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    Some(folders.config_dir().join("stackcalc/init.calc")).filter(|path| path.exists())
}

/// Runs `scripts`, and then what is typed.
pub(super) fn run(
    app: &mut App,
    scripts: &[(Arc<Source>, Names)],
    arguments: Vec<String>,
) -> Result<(), Exit> {
    let broken = |error: ReadlineError| usage(format!("cannot use the terminal: {error}"), None);
    signals::restore_terminal_on_signals(editor::LEAVE).map_err(|error| broken(error.into()))?;
    let color = system::uses_color(app.settings.color, &io::stdin());
    let editor = Rc::new(RefCell::new(editor::new(color).map_err(broken)?));
    let terminal = Terminal { settings: app.settings, editor };
    let mut calc = Calculator { session: terminal.new_session(), ..app.calc };
    calc.session.set_arguments(arguments);
    let repl = Rc::new(RefCell::new(Repl::new(calc, Box::new(terminal.clone()))));
    let outcome = terminal.converse(&repl, scripts, broken);
    // The process is ending, and the session still has output to flush.
    std::mem::swap(&mut app.calc, &mut repl.borrow_mut().calc);
    outcome
}

impl Terminal {
    fn converse(
        &self,
        repl: &Rc<RefCell<Repl>>,
        scripts: &[(Arc<Source>, Names)],
        broken: impl Fn(ReadlineError) -> Exit,
    ) -> Result<(), Exit> {
        let greeting = concat!(
            "stackcalc ",
            env!("CARGO_PKG_VERSION"),
            ". Type :help for help, and Ctrl-D to leave.\n"
        );
        match io::stdout().is_terminal() {
            true => repl.borrow_mut().calc.write(greeting)?,
            false => repl.borrow_mut().calc.session.platform().write_error(greeting)?,
        }
        let history = History::open(&mut self.editor.borrow_mut());
        let mut history = history.map_err(|problem| repl.borrow_mut().warn(problem)).ok();
        self.attempt(repl, Repl::begin)?;
        for (source, _) in scripts {
            self.attempt(repl, |repl| repl.run(source))?;
        }
        loop {
            let line = editor::read_entry(&mut self.editor.borrow_mut(), repl);
            match line {
                Ok(line) if line.trim().is_empty() => {}
                Ok(line) => {
                    let is_new = self.editor.borrow_mut().add_history_entry(&line).unwrap_or(false);
                    if let Some(Err(problem)) =
                        history.as_ref().filter(|_| is_new).map(|it| it.append(&line))
                    {
                        repl.borrow_mut().warn(problem);
                        history = None;
                    }
                    self.attempt(repl, |repl| repl.enter(line.trim()))?;
                }
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Eof) => return Ok(()),
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    repl.borrow_mut().warn("that was not UTF-8 text".to_owned())
                }
                Err(error) => return Err(broken(error)),
            }
        }
    }

    /// Reports any error but those that end the REPL.
    fn attempt(
        &self,
        repl: &RefCell<Repl>,
        work: impl FnOnce(&mut Repl) -> Outcome,
    ) -> Result<(), Exit> {
        let repl = &mut *repl.borrow_mut();
        repl.calc.session.set_budget(&signals::INTERRUPT, self.settings.max_steps);
        let outcome = work(repl);
        let platform = repl.calc.session.platform();
        if system::MID_LINE.load(SeqCst)
            || (signals::is_interrupted() && io::stdout().is_terminal())
        {
            platform.write("\n")?;
        }
        platform.flush()?;
        match outcome {
            Err(Failure::Run(error))
                if matches!(error.fault(), Fault::Exit(_) | Fault::Output(_)) =>
            {
                return Err(error.into());
            }
            Err(failure) => repl.report(&failure)?,
            Ok(()) => repl.calc.report_warnings(),
        }
        signals::INTERRUPT.store(false, SeqCst);
        Ok(())
    }
}
