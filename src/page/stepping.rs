//! The stepper. Each request says where it starts from, so a new worker can take over at any time.

use std::cell::RefCell;

use super::places::Places;
use super::platform::{self, Folder};
use super::protocol::{self, Call, Frame, Outcome, Step};
use super::script::instruction;
use super::sentence::sentence;
use crate::base::{Diagnostic, Source};
use crate::learn::debug::listing::shown_length;
use crate::learn::debug::stepper::{Circumstances, Command, Extra, Snapshot, Stepper};
use crate::session::{Failure, Names};
use crate::value::Value;
use crate::vm::Vm;

const MOST_CALLS: usize = 300;
/// How many instructions are listed on each side of the current one.
const CODE_SHOWN: usize = 150;
const GLOBALS_SHOWN: usize = 100;

/// The tree of calls so far, and what the next instruction will do.
#[derive(Clone, Default)]
struct Scene {
    calls: Vec<Call>,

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
            // A call that is over makes room or, in a deep recursion, the outermost does.
            let old = self.calls.iter().position(|it| it.outcome.is_some()).unwrap_or(0);
            self.calls.remove(old);
            self.unlisted += 1;
        }
        let given = frame.locals().take(frame.chunk.parameters);
        let arguments: Vec<_> = given.map(|(_, value)| value.preview(24, &vm.context)).collect();
        let label = format!("{}({})", frame.chunk.name, arguments.join(", "));

        self.calls.push(Call { label, depth: vm.depth(), started: time, outcome: None });
    }

    fn leaving(&mut self, vm: &Vm, result: Option<&Value>) {
        if let Some(call) = self
            .calls
            .iter_mut()
            .rfind(|it| it.outcome.is_none())
            .filter(|it| it.depth == vm.depth())
        {
            let outcome = result.map(|value| format!("= {}", value.preview(24, &vm.context)));
            call.outcome = outcome.or(Some("failed".to_owned()));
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
    run: u64,
    stepper: Stepper<Scene>,
    time: Option<u64>,
}

thread_local! {
    static PAUSED: RefCell<Option<Paused>> = const { RefCell::new(None) };
}

fn new_stepper(Step { script, typed, seed, .. }: Step) -> Stepper<Scene> {
    let source = Source::from_file(script.name.as_ref(), script.text);
    let files = Box::new(Folder::default().with(script.files));
    Stepper::new(
        Circumstances { files, typed, seed, now: platform::now() },
        Box::new(move |session| {
            session.set_max_memory(platform::MEMORY);
            session.compile(&source, Names::All, false)
        }),
    )
}

fn travel(request: &Step, paused: &mut Paused) -> Result<Snapshot<Scene>, Failure> {
    use protocol::Command as Asked;
    let (time, breakpoints) = (request.time, request.breakpoints.iter().copied().collect());
    let command = match request.command {
        Asked::To => Command::To(time),
        Asked::Instruction => Command::Instruction,
        Asked::Line => Command::Line,
        Asked::Over => Command::Over,
        Asked::Out => Command::Out,
        Asked::Continue => Command::Continue,
        Asked::BackInstruction => Command::BackInstruction,
        Asked::BackLine => Command::BackLine,
        Asked::BackToBreakpoint => Command::BackToBreakpoint,
    };
    if paused.time != Some(time) && command != Command::To(time) {
        paused.stepper.send(Command::To(time), &breakpoints)?;
    }
    paused.stepper.send(command, &breakpoints).inspect(|it| paused.time = Some(it.time))
}

pub(super) fn step(request: Step) -> Outcome<protocol::Snapshot> {
    let (run, places) = (request.run, Places::new(&request.script.text));
    let known = PAUSED.take().filter(|paused| paused.run == run);
    let mut paused =
        known.unwrap_or_else(|| Paused { run, stepper: new_stepper(request.clone()), time: None });
    let outcome = travel(&request, &mut paused);
    PAUSED.set(Some(paused));
    match outcome {
        Ok(snapshot) => Outcome::Done(describe(snapshot, &places)),
        Err(failure) => places.refusal(&failure.diagnostics()),
    }
}

fn describe(snapshot: Snapshot<Scene>, places: &Places<'_>) -> protocol::Snapshot {
    let Snapshot { stack, frames, code, offset, extra, .. } = snapshot;
    let frames = stack.frames.into_iter().zip(frames.into_iter().rev()).map(|(it, (_, locals))| {
        Frame { name: it.function.to_string(), operands: it.operands, locals }
    });
    let shown = code.into_iter().take(offset + CODE_SHOWN).skip(offset.saturating_sub(CODE_SHOWN));
    protocol::Snapshot {
        time: snapshot.time,
        place: places.problem(&Diagnostic::new(snapshot.span, "").within(&snapshot.source)),
        function: snapshot.function,
        code: shown.map(instruction).collect(),
        offset,
        frames: frames.collect(),
        frames_left_out: stack.left_out,
        globals: snapshot.globals.into_iter().take(GLOBALS_SHOWN).collect(),
        calls: extra.calls,
        calls_left_out: extra.unlisted,
        sentence: extra.sentence,
        pops: extra.pops,
        output: snapshot.output,
        question: snapshot.question,
        ending: snapshot.ending,
    }
}
