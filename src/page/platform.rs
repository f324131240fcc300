//! What the page grants a script: an output of bounded size, and files that are only in memory.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::json;

use super::places::Places;
use super::request::{Browser, Request};
use crate::base::Ceiling;
use crate::session::Session;
use crate::value::Files;

pub(super) const MEMORY: Ceiling = Ceiling::Bytes(256 << 20);

/// How much one run may show. A byte costs 1; a line, a write or a picture costs more to draw.
const ROOM: usize = 1_000_000;
const LINE_COST: usize = 25;
const PICTURE_COST: usize = 5_000;

/// Sends what a run prints to the page.
#[derive(Clone)]
pub(super) struct Output {
    browser: Browser,
    stream: &'static str,
    room: Rc<Cell<usize>>,
}

impl Output {
    fn pay(&self, cost: usize) -> io::Result<()> {
        let advice = "it is past the page's limit of 1 MB, 40,000 lines or 200 pictures";
        let left = self.room.get().checked_sub(cost).ok_or_else(|| io::Error::other(advice))?;
        self.room.set(left);
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(bytes);
        self.pay(bytes.len().max(LINE_COST * text.lines().count()))?;
        self.browser.tell(&json!({"kind": self.stream, "text": text}));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The page's scripts by name, and whatever has been written since.
#[derive(Clone, Default)]
pub(super) struct Folder {
    files: Rc<RefCell<BTreeMap<PathBuf, Rc<[u8]>>>>,
    /// The names of those that have been read.
    pub opened: Rc<RefCell<BTreeSet<String>>>,
    /// Is told of each file that is written, to offer it as a download.
    output: Option<Output>,
}

impl Folder {
    pub fn of(request: &Request) -> Self {
        let folder = Self::default();
        folder.add(request);
        folder
    }

    pub fn add(&self, request: &Request) {
        let files = request.fields["files"].as_object().into_iter().flatten();
        let file = |(name, text): (&String, &serde_json::Value)| {
            Some((name.into(), text.as_str()?.as_bytes().into()))
        };
        self.files.borrow_mut().extend(files.filter_map(file));
    }
}

impl Files for Folder {
    fn open(&mut self, path: &Path) -> io::Result<Box<dyn Read>> {
        let path = self.identify(path);
        let advice = "the page has no such file; it has its scripts, and what they have written";
        let bytes = self.files.borrow().get(&path).cloned();
        self.opened.borrow_mut().insert(path.to_string_lossy().into_owned());
        Ok(Box::new(io::Cursor::new(bytes.ok_or_else(|| io::Error::other(advice))?)))
    }

    fn write(&mut self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let path = self.identify(path);
        if let Some(output) = &self.output {
            output.pay(PICTURE_COST.max(contents.len() / 64))?;
            let (name, text) = (path.to_string_lossy(), String::from_utf8_lossy(contents));
            output.browser.tell(&json!({"kind": "file", "name": name, "text": text}));
        }
        self.files.borrow_mut().insert(path, contents.into());
        Ok(())
    }
}

pub(super) fn new_session(browser: Browser, seed: u64) -> Session {
    let mut session = Session::default();
    session.set_max_memory(MEMORY);
    let (platform, start) = (session.platform(), browser.since_1970());
    platform.random = fastrand::Rng::with_seed(seed);
    platform.clock = Box::new(move || browser.since_1970().saturating_sub(start));
    platform.now = Box::new(move || Ok(browser.now()));
    session
}

/// Readies a session to run the request's text, and gives the folder as that run sees it.
pub(super) fn connect(session: &mut Session, request: &Request, folder: &Folder) -> Folder {
    let (platform, browser) = (session.platform(), request.browser);
    let output = Output { browser, stream: "output", room: Rc::new(Cell::new(ROOM)) };
    let folder = Folder { output: Some(output.clone()), ..folder.clone() };
    platform.output = Box::new(output.clone());
    platform.errors = Box::new(Output { stream: "errors", ..output.clone() });
    platform.files = Some(Box::new(folder.clone()));
    platform.gallery = Some(Box::new(move |svg, text| {
        output.pay(PICTURE_COST.max(svg.len() / 8))?;
        browser.tell(&json!({"kind": "picture", "svg": svg, "text": text}));
        Ok(())
    }));
    let text = request.text("text").to_owned();
    platform.reporter = Box::new(move |diagnostic| {
        browser
            .tell(&json!({"kind": "problem", "problem": Places::new(&text).problem(diagnostic)}));
    });
    folder
}
