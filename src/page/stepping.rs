//! The stepper. Each request says where it starts from, so a new worker can take over at any time.

use std::cell::RefCell;
use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::places::Places;
use super::platform::{self, Folder};
use super::request::Request;
use super::script::{instruction, source};
use super::sentence::sentence;
use crate::base::Diagnostic;
use crate::learn::debug::listing::shown_length;
use crate::learn::debug::stepper::{Circumstances, Command, Extra, Snapshot, Stepper};
use crate::session::{Failure, Names};
use crate::value::Value;
use crate::vm::Vm;

const MOST_CALLS: usize = 300;
/// How many instructions are listed on each side of the current one.
const CODE_SHOWN: usize = 150;
const GLOBALS_SHOWN: usize = 100;

#[derive(Clone)]
struct Call {
    label: String,
    depth: usize,
    started: u64,
    /// What it gave, once it has ended.
    outcome: Option<String>,
}

/// The tree of calls so far, and what the next instruction will do.
#[derive(Clone, Default)]
struct Scene {
    calls: Vec<Call>,
    /// The indexes of the calls in progress that are in the tree.
    open: Vec<usize>,
    unlisted: usize,
    sentence: String,
    pops: u32,
}

impl Extra for Scene {
    const HORIZON: u64 = 1_000_000;

    fn entered(&mut self, vm: &Vm, time: u64) {
        let frame = vm.current_frame();
        if frame.chunk.is_top_level {
            return;
        }
        if self.calls.len() == MOST_CALLS {
            self.unlisted += 1;
            return;
        }
        let given = frame.locals().take(frame.chunk.parameters);
        let arguments: Vec<_> = given.map(|(_, value)| value.preview(24, &vm.context)).collect();
        let label = format!("{}({})", frame.chunk.name, arguments.join(", "));
        self.open.push(self.calls.len());
        self.calls.push(Call { label, depth: vm.depth(), started: time, outcome: None });
    }

    fn leaving(&mut self, vm: &Vm, result: Option<&Value>) {
        if let Some(index) = self.open.pop_if(|index| self.calls[*index].depth == vm.depth()) {
            let outcome = result.map(|value| format!("= {}", value.preview(24, &vm.context)));
            self.calls[index].outcome = outcome.or(Some("failed".to_owned()));
        }
    }

    fn paused(&mut self, vm: &Vm) {
        let frame = vm.current_frame();
        let is_over = frame.offset >= shown_length(frame.chunk);
        let (pops, _) = frame.chunk.code[frame.offset].stack_effect(frame.chunk);
        (self.sentence, self.pops) =
            if is_over { Default::default() } else { (sentence(vm), pops) };
    }
}

/// The stepper for one `run`, and its time.
struct Paused {
    run: Option<u64>,
    stepper: Stepper<Scene>,
    time: Option<u64>,
}

thread_local! {
    static PAUSED: RefCell<Option<Paused>> = const { RefCell::new(None) };
}

fn new_stepper(request: &Request) -> Stepper<Scene> {
    let source = source(request);
    let circumstances = Circumstances {
        files: Box::new(Folder::of(request)),
        typed: request.texts("typed").map(str::to_owned).collect(),
        seed: request.seed(),
        now: request.browser.now(),
    };
    Stepper::new(
        circumstances,
        Box::new(move |session| {
            session.set_max_memory(platform::MEMORY);
            session.compile(&source, Names::All, false)
        }),
    )
}

fn travel(request: &Request, paused: &mut Paused) -> Result<Snapshot<Scene>, Failure> {
    let time = request.number("time").unwrap_or_default();
    let breakpoints: BTreeSet<_> = request.numbers("breakpoints").map(|it| it as usize).collect();
    let command = match request.text("command") {
        "instruction" => Command::Instruction,
        "line" => Command::Line,
        "over" => Command::Over,
        "out" => Command::Out,
        "continue" => Command::Continue,
        "backInstruction" => Command::BackInstruction,
        "backLine" => Command::BackLine,
        "backToBreakpoint" => Command::BackToBreakpoint,
        _ => Command::To(time),
    };
    if paused.time != Some(time) && command != Command::To(time) {
        paused.stepper.send(Command::To(time), &breakpoints)?;
    }
    paused.stepper.send(command, &breakpoints).inspect(|it| paused.time = Some(it.time))
}

pub(super) fn step(request: &Request) -> Json {
    let (run, places) = (request.number("run"), Places::new(request.text("text")));
    let known = PAUSED.take().filter(|paused| paused.run == run);
    let mut paused =
        known.unwrap_or_else(|| Paused { run, stepper: new_stepper(request), time: None });
    let outcome = travel(request, &mut paused);
    PAUSED.set(Some(paused));
    match outcome {
        Ok(snapshot) => describe(&snapshot, &places),
        Err(failure) => json!({"problems": places.problems(&failure.diagnostics())}),
    }
}

fn describe(snapshot: &Snapshot<Scene>, places: &Places<'_>) -> Json {
    let Snapshot { stack, frames, code, offset, extra, .. } = snapshot;
    let frame = |(waiting, (_, locals)): (
        &crate::learn::debug::stack::Waiting,
        &(String, Vec<String>),
    )| {
        json!({"name": &*waiting.function, "operands": waiting.operands, "locals": locals})
    };
    let call = |Call { label, depth, started, outcome }: &Call| json!({"label": label, "depth": depth, "started": started, "outcome": outcome});
    let shown = code.iter().take(offset + CODE_SHOWN).skip(offset.saturating_sub(CODE_SHOWN));
    let here = Diagnostic::new(snapshot.span, "").within(&snapshot.source);
    json!({
        "time": snapshot.time,
        "place": places.problem(&here),
        "function": snapshot.function,
        "code": shown.map(instruction).collect::<Json>(),
        "offset": offset,
        "frames": stack.frames.iter().zip(frames.iter().rev()).map(frame).collect::<Json>(),
        "framesLeftOut": stack.left_out,
        "globals": snapshot.globals.iter().take(GLOBALS_SHOWN).collect::<Vec<_>>(),
        "calls": extra.calls.iter().map(call).collect::<Json>(),
        "callsLeftOut": extra.unlisted,
        "sentence": extra.sentence,
        "pops": extra.pops,
        "output": snapshot.output,
        "question": snapshot.question,
        "ending": snapshot.ending,
    })
}
