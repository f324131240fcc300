//! The stepper: runs a program an instruction at a time, forwards or backwards.
//!
//! Going back is running again from the start, to an earlier step. That takes no memory for the
//! steps themselves. The journal, a fixed seed and a clock that counts steps make each run the same.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::journal::Journal;
use super::listing::{Namer, Row, heading, labels, shown_length};
use crate::error::{Fault, Result};
use crate::limits::Stop;
use crate::number::NumberError;
use crate::session::{Failure, Script, Session};
use crate::source::{Source, Span};
use crate::value::{Files, Value};
use crate::vm::{Observer, Vm};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    Restart,
    Quit,
}

/// The state before an instruction runs, as text.
pub(crate) struct Snapshot {
    pub step: u64,
    pub source: Arc<Source>,
    pub is_main_source: bool,
    pub span: Span,
    pub function: String,
    pub code: Vec<Row>,
    pub offset: usize,
    /// Bottom first.
    pub stack: Vec<String>,
    /// The innermost calls, each with its locals.
    pub frames: Vec<(String, Vec<String>)>,
    pub depth: usize,
    pub globals: Vec<String>,
    pub output: String,
    /// How the program ends, if it goes no further than this.
    pub ending: Option<String>,
}

pub(crate) trait Screen {
    /// Shows a snapshot, lets the user change the lines that have breakpoints, and waits.
    fn pause(&mut self, snapshot: Snapshot, breakpoints: &mut BTreeSet<usize>) -> Command;
    /// Asks for a line, with its `\n`; empty for the end of the input.
    fn ask(&mut self, prompt: &str, output_so_far: String) -> io::Result<String>;
}

#[derive(Clone, Copy)]
enum Goal {
    Step(u64),
    /// The start of a line in a call at most this deep.
    LineWithin(usize),
    ShallowerThan(usize),
    Breakpoint,
}

/// What lasts from one run to the next.
struct Stepper {
    screen: Rc<RefCell<dyn Screen>>,
    journal: Journal,
    breakpoints: BTreeSet<usize>,
    /// `None` once the user has quit.
    goal: Option<Goal>,
    /// The step at which the program stops with an error, and the error.
    failure: Option<(u64, String)>,
}

/// One run from the start.
struct Run {
    stepper: Rc<RefCell<Stepper>>,
    main: Arc<Source>,
    step: Rc<Cell<u64>>,
    /// The depth, line and offset of the last instruction.
    previous: (usize, usize, usize),
    line_started_at: u64,
    /// The last step at which each line of the main source was started.
    line_starts: Vec<u64>,
}

/// Steps through what `prepare` compiles in a new session. It is called again for each replay.
pub(crate) fn debug(
    screen: Rc<RefCell<dyn Screen>>,
    files: Box<dyn Files>,
    prepare: impl Fn(&mut Session) -> std::result::Result<Script, Failure>,
) -> std::result::Result<(), Failure> {
    let asker = Rc::clone(&screen);
    let journal =
        Journal::new(files, Box::new(move |prompt, output| asker.borrow_mut().ask(prompt, output)));
    let seed = fastrand::u64(..);
    let stepper = Rc::new(RefCell::new(Stepper {
        screen,
        journal: journal.clone(),
        breakpoints: BTreeSet::new(),
        goal: Some(Goal::Step(0)),
        failure: None,
    }));
    while stepper.borrow().goal.is_some() {
        let mut session = Session::default();
        let step = Rc::new(Cell::new(0));
        let world = &mut session.vm.world;
        let clock = Rc::clone(&step);
        journal.rewind();
        (world.output, world.errors) = (Box::new(journal.clone()), Box::new(journal.clone()));
        world.note_color = Some(false);
        world.input = Some(Box::new(journal.clone()));
        world.files = Some(Box::new(journal.clone()));
        (world.random, world.clock) =
            (fastrand::Rng::with_seed(seed), Box::new(move || Duration::from_micros(clock.get())));
        let script = prepare(&mut session)?;
        let main = Arc::clone(&script.function.chunk.source);
        session.vm.observer = Some(Box::new(Run {
            stepper: Rc::clone(&stepper),
            main,
            step: Rc::clone(&step),
            previous: (0, 0, 0),
            line_started_at: 0,
            line_starts: Vec::new(),
        }));
        let outcome = session.run(&script);
        // A run that the observer did not stop has failed or been interrupted: go back to just before.
        if let (Err(error), Some(last)) = (outcome, step.get().checked_sub(1)) {
            let mut stepper = stepper.borrow_mut();
            stepper.goal = Some(Goal::Step(last));
            stepper.failure = match error.fault() {
                Fault::Number(NumberError::Stop(Stop::Interrupted)) => stepper.failure.take(),
                Fault::Exit(_) => Some((last, error.fault().to_string())),
                fault => Some((last, format!("error: {fault}"))),
            };
        }
        session.vm.context.budget.interrupt_flag().store(false, Relaxed);
    }
    Ok(())
}

impl Observer for Run {
    fn before(&mut self, vm: &Vm) -> Result<()> {
        let frame = vm.current_frame();
        let depth = vm.depth();
        let step = self.step.get();
        let line = frame.chunk.line_of(frame.offset);
        let is_hidden = frame.offset >= shown_length(frame.chunk);
        let (last_depth, last_line, last_offset) =
            std::mem::replace(&mut self.previous, (depth, line, frame.offset));
        if is_hidden && depth > 1 {
            return Ok(());
        }
        let returned = depth < last_depth;
        let starts_line =
            depth > last_depth || (!returned && (line != last_line || frame.offset <= last_offset));
        let is_main = Arc::ptr_eq(&frame.chunk.source, &self.main);
        let stepper = Rc::clone(&self.stepper);
        let stepper = &mut *stepper.borrow_mut();
        let failure = stepper
            .failure
            .as_ref()
            .filter(|(at, _)| *at == step)
            .map(|(_, message)| message.clone());
        let ending = failure.or_else(|| is_hidden.then(|| "the program has finished".to_owned()));
        let has_arrived = match stepper.goal {
            Some(Goal::Step(wanted)) => step >= wanted,
            _ if starts_line && is_main && stepper.breakpoints.contains(&line) => true,
            Some(Goal::LineWithin(most)) => {
                (starts_line && depth <= most) || (returned && (depth < most))
            }
            Some(Goal::ShallowerThan(than)) => depth < than,
            _ => false,
        };
        if has_arrived
            || ending.is_some()
            || vm.context.budget.interrupt_flag().swap(false, Relaxed)
        {
            stepper.goal = self.pause(stepper, vm, ending);
            if stepper.goal.is_none_or(|goal| matches!(goal, Goal::Step(wanted) if wanted <= step))
            {
                // Leaving the count at zero tells `debug` that the stop was ours.
                self.step.set(0);
                return Err(Fault::Exit(0).into());
            }
        }
        if starts_line {
            self.line_started_at = step;
        }
        if starts_line && is_main {
            self.line_starts.resize(self.line_starts.len().max(line + 1), 0);
            self.line_starts[line] = step;
        }
        self.step.set(step + 1);
        Ok(())
    }
}

impl Run {
    fn pause(&self, stepper: &mut Stepper, vm: &Vm, ending: Option<String>) -> Option<Goal> {
        let step = self.step.get();
        loop {
            let snapshot = self.snapshot(vm, stepper.journal.output(), ending.clone());
            return Some(
                match stepper.screen.borrow_mut().pause(snapshot, &mut stepper.breakpoints) {
                    Command::Quit => return None,
                    Command::Restart => Goal::Step(0),
                    Command::BackInstruction => Goal::Step(step.saturating_sub(1)),
                    Command::BackLine => Goal::Step(self.line_started_at),
                    Command::BackToBreakpoint => Goal::Step(
                        stepper
                            .breakpoints
                            .iter()
                            .filter_map(|&line| self.line_starts.get(line).copied())
                            .max()
                            .unwrap_or(0),
                    ),
                    _ if ending.is_some() => continue,
                    Command::Instruction => Goal::Step(step + 1),
                    Command::Line => Goal::LineWithin(usize::MAX),
                    Command::Over => Goal::LineWithin(vm.depth()),
                    Command::Out => Goal::ShallowerThan(vm.depth()),
                    Command::Continue => Goal::Breakpoint,
                },
            );
        }
    }

    fn snapshot(&self, vm: &Vm, output: String, ending: Option<String>) -> Snapshot {
        let (frame, show) = (vm.current_frame(), |value: &Value| value.preview(120, &vm.context));
        let binding = |name: &str, value: &Value| format!("{name} = {}", show(value));
        let describe = |frame: crate::vm::FrameView<'_>| {
            (
                format!("{}, line {}", frame.chunk.name, frame.chunk.line_of(frame.offset)),
                frame.locals().map(|(name, value)| binding(name, &value)).collect(),
            )
        };
        let mut globals: Vec<_> = vm.global_values().collect();
        globals.sort_by_key(|(_, value)| value.is_function());
        Snapshot {
            step: self.step.get(),
            source: Arc::clone(&frame.chunk.source),
            is_main_source: Arc::ptr_eq(&frame.chunk.source, &self.main),
            span: frame.chunk.spans[frame.offset],
            function: heading(frame.chunk),
            code: Namer::new(frame.chunk, &vm.globals, &labels(frame.chunk)).rows(),
            offset: frame.offset,
            stack: frame.operands.iter().map(show).collect(),
            frames: vm.frames().take(200).map(describe).collect(),
            depth: vm.depth(),
            globals: globals.into_iter().map(|(name, value)| binding(name, value)).collect(),
            output,
            ending,
        }
    }
}
