//! What the page grants a script: an output of bounded size, and files that are only in memory.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use jiff::tz::Offset;

use super::places::Places;
use super::protocol::{self, Report};
use crate::base::Ceiling;
use crate::calendar::Moment;
use crate::session::Session;
use crate::value::Files;

pub(super) const MEMORY: Ceiling = Ceiling::Bytes(256 << 20);

/// How much one run may show. A byte costs 1; a line, a write or a picture costs more to draw.
const ROOM: usize = 1_000_000;
const LINE_COST: usize = 25;
const PICTURE_COST: usize = 5_000;

/// All that the library can ask of the browser: to take a report, the time, and its offset from UTC.
type Browser = (fn(&str), fn() -> f64, fn() -> f64);

thread_local! {
    pub(super) static BROWSER: Cell<Browser> = const { Cell::new((|_| {}, || 0.0, || 0.0)) };
}

pub(super) fn tell(report: &Report) {
    BROWSER.get().0(&serde_json::to_string(report).unwrap_or_default());
}

fn since_1970() -> Duration {
    Duration::try_from_secs_f64(BROWSER.get().1() / 1000.0).unwrap_or_default()
}

pub(super) fn now() -> Moment {
    let offset = Offset::from_seconds(BROWSER.get().2() as i32).unwrap_or(Offset::UTC);
    let civil = jiff::civil::date(1970, 1, 1).at(0, 0, 0, 0).saturating_add(since_1970());
    Moment::local(offset.to_timestamp(civil).unwrap_or_default(), offset.to_time_zone())
}

/// Sends what a run prints to the page.
#[derive(Clone)]
struct Output {
    is_errors: bool,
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
        let text = String::from_utf8_lossy(bytes).into_owned();
        self.pay(bytes.len().max(LINE_COST * text.lines().count()))?;
        tell(&if self.is_errors { Report::Errors { text } } else { Report::Output { text } });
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
    pub fn with(self, files: protocol::Files) -> Self {
        let file = |(name, text): (String, String)| (name.into(), text.into_bytes().into());
        self.files.borrow_mut().extend(files.into_iter().map(file));
        self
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
            tell(&Report::File { name: name.into(), text: text.into() });
        }
        self.files.borrow_mut().insert(path, contents.into());
        Ok(())
    }
}

pub(super) fn new_session(seed: u64) -> Session {
    let mut session = Session::default();
    session.set_max_memory(MEMORY);
    let (platform, start) = (session.platform(), since_1970());
    platform.random = fastrand::Rng::with_seed(seed);
    platform.clock = Box::new(move || since_1970().saturating_sub(start));
    platform.now = Box::new(|| Ok(now()));
    session
}

/// Readies a session to run a text, and gives the folder as that run sees it.
pub(super) fn connect(session: &mut Session, text: &str, folder: Folder) -> Folder {
    let (platform, text) = (session.platform(), text.to_owned());
    let output = Output { is_errors: false, room: Rc::new(Cell::new(ROOM)) };
    let folder = Folder { output: Some(output.clone()), ..folder };
    platform.output = Box::new(output.clone());
    platform.errors = Box::new(Output { is_errors: true, ..output.clone() });
    platform.files = Some(Box::new(folder.clone()));
    platform.gallery = Some(Box::new(move |svg, text| {
        output.pay(PICTURE_COST.max(svg.len() / 8))?;
        tell(&Report::Picture { svg: svg.into(), text: text.into() });
        Ok(())
    }));
    platform.reporter =
        Box::new(move |it| tell(&Report::Problem { problem: Places::new(&text).problem(it) }));
    folder
}
