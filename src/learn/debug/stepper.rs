//! The stepper: give it a command, and it gives back a snapshot.
//!
//! Going forwards resumes the VM. Going back runs the program again from the start, which takes no
//! memory for the instructions on the way. The journal, a fixed seed and a clock that counts
//! instructions make each run the same.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::io::Write;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::journal::Journal;
use super::listing::{Namer, Row, heading, labels, shown_length};
use super::stack::{StackReader, WholeStack};
use crate::base::{Source, Span, Stop, grouped};
use crate::calendar::Moment;
use crate::session::{Failure, Script, Session};
use crate::value::{Fault, Files, Result, Value};
use crate::vm::{FrameView, Observer, Vm};

const FRAMES_SHOWN: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Instruction,
    /// To the next line, into any call.
    Line,
    Over,
    Out,
    Continue,
    BackInstruction,
    BackLine,
    BackToBreakpoint,
    /// To when so many instructions have run.
    To(u64),
    /// Answers the snapshot's question with a line and its `\n`, or with nothing for the end of input.
    Answer(String),
}

/// The state before an instruction runs, as text.
#[derive(Clone)]
pub(crate) struct Snapshot<E = ()> {
    /// How many instructions have run.
    pub time: u64,
    pub source: Arc<Source>,
    pub is_main_source: bool,
    pub span: Span,
    pub function: String,
    pub code: Vec<Row>,
    pub offset: usize,
    pub stack: WholeStack,
    /// The innermost calls, each with its locals.
    pub frames: Vec<(String, Vec<String>)>,
    pub depth: usize,
    pub globals: Vec<String>,
    pub output: String,
    /// The prompt, if the program is waiting for a line of input.
    pub question: Option<String>,
    /// How the program ends, if it goes no further than this.
    pub ending: Option<String>,
    #[cfg_attr(not(feature = "page"), expect(dead_code))]
    pub extra: E,
}

/// What a front end gathers for itself during a run. Each snapshot has a copy.
pub(crate) trait Extra: Clone + Default + 'static {
    /// The run ends after so many instructions.
    const HORIZON: u64 = u64::MAX;

    fn entered(&mut self, _vm: &Vm, _time: u64) {}
    fn leaving(&mut self, _vm: &Vm, _result: Option<&Value>) {}
    fn paused(&mut self, _vm: &Vm) {}
}

impl Extra for () {}

/// All that a run could find different the next time.
pub(crate) struct Circumstances {
    pub files: Box<dyn Files>,
    /// Lines of input, each as in [`Command::Answer`]. After them, the program asks.
    pub typed: Vec<String>,
    pub seed: u64,
    pub now: Moment,
}

impl Circumstances {
    pub fn at_present(files: Box<dyn Files>) -> Self {
        let now = Moment::now();
        Self { files, typed: Vec::new(), seed: fastrand::u64(..), now }
    }
}

#[derive(Clone, Copy)]
enum Goal {
    Time(u64),
    /// The start of a line in a call at most this deep.
    LineWithin(usize),
    ShallowerThan(usize),
    Breakpoint,
}

type Prepare = dyn Fn(&mut Session) -> std::result::Result<Script, Failure>;

pub(crate) struct Stepper<E = ()> {
    prepare: Box<Prepare>,
    journal: Journal,
    seed: u64,
    now: Moment,
    watch: Rc<RefCell<Watch<E>>>,
    /// The run that has paused, if it can go on.
    session: Option<Session>,
    /// Where the program was going when it asked for input, and from when.
    errand: (Goal, u64),
}

/// The VM's observer.
struct Watch<E> {
    goal: Goal,
    /// When the command was given. Any goal but a time lies after this.
    origin: u64,
    breakpoints: BTreeSet<usize>,
    /// The time at which the program stops with an error, and the error.
    failure: Option<(u64, String)>,
    run: Run<E>,
    snapshot: Option<Snapshot<E>>,
}

/// What has happened since the program last started.
#[derive(Default)]
struct Run<E> {
    main: Option<Arc<Source>>,
    time: Rc<Cell<u64>>,
    /// The depth, line and offset of the last instruction.
    previous: (usize, usize, usize),
    line_started_at: u64,
    /// The last time at which each line of the main source was started.
    line_starts: Vec<u64>,
    extra: E,
}

impl<E: Extra> Stepper<E> {
    /// Steps through what `prepare` compiles in a new session. It is called again for each replay.
    pub fn new(circumstances: Circumstances, prepare: Box<Prepare>) -> Self {
        let Circumstances { files, typed, seed, now } = circumstances;
        let watch = Watch {
            goal: Goal::Time(0),
            origin: 0,
            breakpoints: BTreeSet::new(),
            failure: None,
            run: Run::default(),
            snapshot: None,
        };
        Self {
            prepare,
            journal: Journal::new(files, typed),
            seed,
            now,
            watch: Rc::new(RefCell::new(watch)),
            session: None,
            errand: (Goal::Time(0), 0),
        }
    }

    /// `breakpoints` are lines of the main source. Raising the session's interrupt flag cuts a long
    /// command short.
    pub fn send(
        &mut self,
        command: Command,
        breakpoints: &BTreeSet<usize>,
    ) -> std::result::Result<Snapshot<E>, Failure> {
        let mut watch = self.watch.borrow_mut();
        let (now, depth, has_ended) = watch
            .snapshot
            .as_ref()
            .map_or((0, 1, false), |it| (it.time, it.depth, it.ending.is_some()));
        watch.origin = now;
        watch.breakpoints.clone_from(breakpoints);
        watch.goal = match command {
            Command::To(time) => Goal::Time(time),
            Command::BackInstruction => Goal::Time(now.saturating_sub(1)),
            Command::BackLine => Goal::Time(watch.run.line_started_at),
            Command::BackToBreakpoint => {
                let starts = breakpoints.iter().filter_map(|&line| watch.run.line_starts.get(line));
                Goal::Time(starts.copied().max().unwrap_or(0))
            }
            _ if has_ended => Goal::Time(now),
            Command::Instruction => Goal::Time(now + 1),
            Command::Line => Goal::LineWithin(usize::MAX),
            Command::Over => Goal::LineWithin(depth),
            Command::Out => Goal::ShallowerThan(depth),
            Command::Continue => Goal::Breakpoint,
            Command::Answer(line) => {
                self.journal.answer(line);
                watch.origin = self.errand.1;
                self.errand.0
            }
        };
        if matches!(watch.goal, Goal::Time(wanted) if wanted < now) {
            self.session = None;
        }
        drop(watch);
        self.travel()
    }

    fn travel(&mut self) -> std::result::Result<Snapshot<E>, Failure> {
        let mut question = None;
        loop {
            let mut session = self.session.take().map_or_else(|| self.start(), Ok)?;
            let outcome = session.resume();
            let mut watch = self.watch.borrow_mut();
            let error = match outcome {
                Ok(can_go_on) => {
                    self.session = can_go_on.then_some(session);
                    let (question, output) = question.unzip();
                    let output = output.unwrap_or_else(|| self.journal.output());
                    let snapshot =
                        watch.snapshot.clone().expect("only the observer ends a run well");
                    return Ok(Snapshot { question, output, ..snapshot });
                }
                Err(error) => error,
            };
            // An instruction failed, was interrupted, or needs input: go back to just before it.
            session.context().budget.interrupt_flag().store(false, Relaxed);
            let last = watch.run.time.get().saturating_sub(1);
            match error.fault() {
                Fault::Stop(Stop::Interrupted) => {
                    question = self.journal.take_question();
                    self.errand = (watch.goal, watch.origin);
                }
                Fault::Exit(_) => watch.failure = Some((last, error.fault().to_string())),
                fault => watch.failure = Some((last, format!("error: {fault}"))),
            }
            watch.goal = Goal::Time(last);
        }
    }

    fn start(&self) -> std::result::Result<Session, Failure> {
        let mut session = Session::default();
        let time = Rc::new(Cell::new(0));
        let (journal, platform, clock) = (&self.journal, session.platform(), Rc::clone(&time));
        journal.rewind();
        (platform.output, platform.errors) = (Box::new(journal.clone()), Box::new(journal.clone()));
        platform.input = Some(Box::new(journal.clone()));
        platform.files = Some(Box::new(journal.clone()));
        platform.random = fastrand::Rng::with_seed(self.seed);
        let now = self.now.clone();
        platform.now = Box::new(move || Ok(now.clone()));
        platform.clock = Box::new(move || Duration::from_micros(clock.get()));
        let mut pane = journal.clone();
        platform.reporter = Box::new(move |note| _ = pane.write_all(note.in_one_line().as_bytes()));
        let script = (self.prepare)(&mut session)?;
        let main = Some(Arc::clone(&script.prototype.chunk.source));
        self.watch.borrow_mut().run = Run { main, time, ..Run::default() };
        session.set_observer(Some(Box::new(Rc::clone(&self.watch))));
        session.start(&script)?;
        Ok(session)
    }
}

impl<E: Extra> Observer for Rc<RefCell<Watch<E>>> {
    fn entered(&mut self, vm: &Vm) {
        let run = &mut self.borrow_mut().run;
        run.extra.entered(vm, run.time.get());
    }

    fn leaving(&mut self, vm: &Vm, result: Option<&Value>) {
        self.borrow_mut().run.extra.leaving(vm, result);
    }

    /// After a pause this is called again for the same instruction, so a pause changes nothing.
    fn before(&mut self, vm: &Vm) -> Result<()> {
        let watch = &mut *self.borrow_mut();
        let (frame, depth, run) = (vm.current_frame(), vm.depth(), &mut watch.run);
        let (time, line) = (run.time.get(), frame.chunk.line_of(frame.offset));
        let is_hidden = frame.offset >= shown_length(frame.chunk);
        if is_hidden && depth > 1 {
            run.previous = (depth, line, frame.offset);
            return Ok(());
        }
        let (last_depth, last_line, last_offset) = run.previous;
        let returned = depth < last_depth;
        let starts_line =
            depth > last_depth || (!returned && (line != last_line || frame.offset <= last_offset));
        let is_main = run.main.as_ref().is_some_and(|main| Arc::ptr_eq(&frame.chunk.source, main));
        let failure = watch.failure.as_ref().filter(|(at, _)| *at == time);
        let ending = (failure.map(|it| it.1.clone()))
            .or_else(|| is_hidden.then(|| "the program has finished".to_owned()))
            .or_else(|| {
                (time >= E::HORIZON).then(|| {
                    format!(
                        "the stepper goes no further than {} instructions",
                        grouped(time as usize)
                    )
                })
            });
        let has_arrived = match watch.goal {
            Goal::Time(wanted) => time >= wanted,
            _ if time <= watch.origin => false,
            _ if starts_line && is_main && watch.breakpoints.contains(&line) => true,
            Goal::LineWithin(most) => (starts_line && depth <= most) || (returned && depth < most),
            Goal::ShallowerThan(than) => depth < than,
            Goal::Breakpoint => false,
        };
        let interrupt = vm.context.budget.interrupt_flag();
        if has_arrived
            || ending.is_some()
            || (interrupt.load(Relaxed) && interrupt.swap(false, Relaxed))
        {
            run.extra.paused(vm);
            watch.snapshot = Some(snapshot(vm, time, is_main, ending, run.extra.clone()));
            return Err(Fault::Paused.into());
        }
        if starts_line {
            run.line_started_at = time;
        }
        if starts_line && is_main {
            run.line_starts.resize(run.line_starts.len().max(line + 1), 0);
            run.line_starts[line] = time;
        }
        run.previous = (depth, line, frame.offset);
        run.time.set(time + 1);
        Ok(())
    }
}

fn snapshot<E>(
    vm: &Vm,
    time: u64,
    is_main_source: bool,
    ending: Option<String>,
    extra: E,
) -> Snapshot<E> {
    let frame = vm.current_frame();
    let binding =
        |name: &str, value: &Value| format!("{name} = {}", value.preview(120, &vm.context));
    let describe = |frame: FrameView<'_>| {
        (
            format!("{}, line {}", frame.name(), frame.chunk.line_of(frame.offset)),
            frame.locals().map(|(name, value)| binding(name, &value)).collect(),
        )
    };
    let mut globals: Vec<_> = vm.global_values().collect();
    globals.sort_by_key(|(_, value)| value.is_function());
    Snapshot {
        time,
        source: Arc::clone(&frame.chunk.source),
        is_main_source,
        span: frame.chunk.spans[frame.offset],
        function: if frame.chunk.is_import {
            frame.name().to_string()
        } else {
            heading(frame.chunk)
        },
        code: Namer::new(frame.chunk, &vm.globals, &labels(frame.chunk)).rows(),
        offset: frame.offset,
        stack: StackReader::default().read(vm, FRAMES_SHOWN, 120),
        frames: vm.frames().take(FRAMES_SHOWN).map(describe).collect(),
        depth: vm.depth(),
        globals: globals.into_iter().map(|(name, value)| binding(name, value)).collect(),
        output: String::new(),
        question: None,
        ending,
        extra,
    }
}
