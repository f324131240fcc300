//! The REPL, which lasts from one request to the next.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::platform::{self, Folder};
use super::protocol::{Assist, Assistance, Complete, Completions, Entered, Entry, Word};
use crate::builtins;
use crate::learn::calculator::Calculator;
use crate::learn::notation::Notation;
use crate::session::{Failure, Session};
use crate::tools::repl::{Completion, Home, Repl};
use crate::value::{Fault, Files};

const VARIABLES_SHOWN: usize = 100;

#[derive(Clone)]
struct Page {
    seed: u64,
    folder: Rc<RefCell<Folder>>,
}

impl Home for Page {
    fn new_session(&self) -> Session {
        let mut session = platform::new_session(self.seed);
        session.platform().files = Some(Box::new(self.folder.borrow().clone()));
        session
    }

    fn init_script(&self) -> Option<PathBuf> {
        None
    }

    fn precision(&self) -> Option<u32> {
        None
    }

    fn locate(&self, typed: &str) -> PathBuf {
        typed.trim_matches(['"', '\'']).into()
    }

    fn save(&self, path: &Path, text: &str) -> io::Result<Option<PathBuf>> {
        self.folder.borrow_mut().write(path, text.as_bytes()).map(|()| None)
    }
}

thread_local! {
    static CALCULATOR: RefCell<Option<(Repl, Page)>> = const { RefCell::new(None) };
}

/// The first request starts the REPL, with that request's seed.
fn with_repl<T>(seed: u64, work: impl FnOnce(&mut Repl, &Page) -> T) -> T {
    CALCULATOR.with_borrow_mut(|calculator| {
        let (repl, page) = calculator.get_or_insert_with(|| {
            let page = Page { seed, folder: Rc::default() };
            let (session, language) = (page.new_session(), Default::default());
            let calc = Calculator { session, notation: Notation::Infix, language };
            let mut repl = Repl::new(calc, Box::new(page.clone()));
            repl.begin().expect("there is no init.calc to fail");
            (repl, page)
        });
        work(repl, page)
    })
}

pub(super) fn enter(Entry { text, files, seed, steps }: Entry) -> Entered {
    with_repl(seed, |repl, page| {
        let session = &mut repl.calc.session;
        page.folder.replace(platform::connect(session, &text, page.folder.take().with(files)));
        session.set_budget(&Default::default(), steps);
        let outcome = repl.enter(&text);
        let fault =
            if let Err(Failure::Run(error)) = &outcome { Some(error.fault()) } else { None };
        match (&outcome, fault) {
            (_, Some(Fault::Exit(_))) => {
                repl.warn("there is nothing to leave here; `:reset` forgets the variables".into());
            }
            (Err(failure), _) => _ = repl.report(failure),
            (Ok(()), _) => repl.calc.report_warnings(),
        }
        let session = &repl.calc.session;
        let shown = session.variables().take(VARIABLES_SHOWN);
        Entered {
            cut: matches!(fault, Some(Fault::Stop(_) | Fault::Output(_))),
            notation: repl.calc.notation.name(),
            variables: shown
                .map(|(name, it)| (name.into(), it.preview(60, session.context())))
                .collect(),
            opened: page.folder.borrow().opened.take().into_iter().collect(),
        }
    })
}

pub(super) fn assist(Assist { text }: Assist) -> Assistance {
    with_repl(0, |repl, _| Assistance {
        unfinished: repl.is_unfinished(&text),
        signature: repl.signature(&text),
    })
}

/// The words that could replace the `typed` part at the end of the text.
pub(super) fn complete(Complete { text, files }: Complete) -> Completions {
    with_repl(0, |repl, _| {
        let (start, words) = match repl.complete(&text) {
            Completion::Words(start, words) => (start, words),
            Completion::Path(start, _) => {
                (start, files.into_keys().filter(|name| name.starts_with(&text[start..])).collect())
            }
        };
        let option = |label: String| {
            let builtin = builtins::find(&label).filter(|_| !text[..start].ends_with(':'));
            let (detail, info) = builtin.map(|it| (&it.signature[it.name.len()..], it.doc)).unzip();
            Word { label, detail, info }
        };
        let options =
            words.into_iter().filter(|word| !word.trim().is_empty()).map(option).collect();
        Completions { typed: text[start..].into(), options }
    })
}
