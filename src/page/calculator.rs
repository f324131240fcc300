//! The REPL, which lasts from one request to the next.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::platform::{self, Folder};
use super::request::{Browser, Request};
use crate::builtins;
use crate::learn::calculator::Calculator;
use crate::learn::notation::Notation;
use crate::session::{Failure, Session};
use crate::tools::repl::{Completion, Home, Repl};
use crate::value::{Fault, Files};

const VARIABLES_SHOWN: usize = 100;

#[derive(Clone)]
struct Page {
    browser: Browser,
    seed: u64,
    folder: Rc<RefCell<Folder>>,
}

impl Home for Page {
    fn new_session(&self) -> Session {
        let mut session = platform::new_session(self.browser, self.seed);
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
fn with_repl(request: &Request, work: impl FnOnce(&mut Repl, &Page) -> Json) -> Json {
    CALCULATOR.with_borrow_mut(|calculator| {
        let (repl, page) = calculator.get_or_insert_with(|| {
            let page =
                Page { browser: request.browser, seed: request.seed(), folder: Rc::default() };
            let (session, language) = (page.new_session(), request.language());
            let calc = Calculator { session, notation: Notation::Infix, language };
            let mut repl = Repl::new(calc, Box::new(page.clone()));
            repl.begin().expect("there is no init.calc to fail");
            (repl, page)
        });
        work(repl, page)
    })
}

/// An entry that was `cut` short by a limit is best undone, which the page sees to.
pub(super) fn enter(request: &Request) -> Json {
    with_repl(request, |repl, page| {
        page.folder.borrow().add(request);
        let session = &mut repl.calc.session;
        page.folder.replace_with(|folder| platform::connect(session, request, folder));
        session.set_budget(&Default::default(), request.number("steps"));
        let outcome = repl.enter(request.text("text"));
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
        let variables: Vec<_> =
            shown.map(|(name, it)| (name, it.preview(60, session.context()))).collect();
        json!({
            "cut": matches!(fault, Some(Fault::Stop(_) | Fault::Output(_))),
            "notation": repl.calc.notation.name(),
            "variables": variables,
            "opened": page.folder.borrow().opened.take(),
        })
    })
}

pub(super) fn assist(request: &Request) -> Json {
    with_repl(request, |repl, _| {
        let text = request.text("text");
        json!({"unfinished": repl.is_unfinished(text), "signature": repl.signature(text)})
    })
}

/// The words that could replace the `typed` part at the end of the text.
pub(super) fn complete(request: &Request) -> Json {
    with_repl(request, |repl, _| {
        let text = request.text("text");
        let (start, words) = match repl.complete(text) {
            Completion::Words(start, words) => (start, words),
            Completion::Path(start, _) => {
                let names =
                    request.fields["files"].as_object().into_iter().flat_map(|it| it.keys());
                (start, names.filter(|name| name.starts_with(&text[start..])).cloned().collect())
            }
        };
        let option = |word: &String| {
            let builtin = builtins::find(word).filter(|_| !text[..start].ends_with(':'));
            let detail = builtin.map(|it| &it.signature[it.name.len()..]);
            json!({"label": word, "detail": detail, "info": builtin.map(|it| it.doc)})
        };
        let options: Vec<_> =
            words.iter().filter(|word| !word.trim().is_empty()).map(option).collect();
        json!({"typed": &text[start..], "options": options})
    })
}
