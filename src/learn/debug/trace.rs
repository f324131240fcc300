//! The tracer: an event for each instruction with the stack after it, or for each call and return.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::listing::{Namer, labels, shown_length};
use super::stack::{StackReader, WholeStack};
use crate::bytecode::Chunk;
use crate::session::{Script, Session};
use crate::value::{Fault, Result, Value};
use crate::vm::{Observer, Vm};

pub(crate) const DEFAULT_LIMIT: usize = 10_000;

#[derive(Clone, Copy)]
pub(crate) struct Options {
    pub calls: bool,
    /// The most instructions, or calls, that make an event.
    pub limit: usize,
    /// Whether the events are for a person, who wants short values, the callers' operands too, and
    /// a very deep recursion folded away.
    pub is_for_reading: bool,
}

/// For a person, calls that are nested deeper than this are only counted.
const FOLD_DEPTH: usize = 40;
const FRAMES_SHOWN: usize = 12;

pub(crate) struct Instruction {
    pub function: Rc<str>,
    /// How many calls are in progress, counting the top level.
    pub depth: usize,
    pub offset: usize,
    pub op: &'static str,
    pub operand: Option<String>,
    pub line: usize,
    /// Afterwards; `None` if the instruction ended the program.
    pub stack: Option<WholeStack>,
}

pub(crate) enum Event {
    Instruction(Instruction),
    /// `is_repeat` says that the function has had these arguments before.
    Call {
        function: Rc<str>,
        arguments: Vec<String>,
        is_repeat: bool,
    },
    /// `None` if the call failed.
    Return(Option<String>),
    /// So many calls, inside the current one, made no events.
    Folded(usize),
    Output(String),
    End {
        calls: usize,
        deepest: usize,
    },
}

/// Is given each event as it happens, and the program's own output to write to.
pub(crate) type Sink = Box<dyn FnMut(Event, &mut dyn Write) -> io::Result<()>>;

struct Tracer {
    options: Options,
    sink: Sink,
    out: Box<dyn Write>,
    rows: usize,
    /// An instruction that has started. Its event waits for the stack that it leaves.
    running: Option<Instruction>,
    /// What the program has printed since the last event.
    printed: Vec<u8>,
    labels: HashMap<*const Chunk, Vec<u32>>,
    stacks: StackReader,
    calls: Calls,
    failure: Option<io::Error>,
}

#[derive(Default)]
struct Calls {
    count: usize,
    depth: usize,
    deepest: usize,
    /// How many of the open calls made no event, and how many have made none since the last that did.
    hidden: usize,
    folded: usize,
    seen: HashSet<(Rc<str>, Vec<String>)>,
}

/// The tracer is both the VM's observer and its output.
#[derive(Clone)]
struct Handle(Rc<RefCell<Tracer>>);

/// Runs a script. Says too whether the limit cut the trace short.
pub(crate) fn trace(
    session: &mut Session,
    script: &Script,
    options: Options,
    sink: Sink,
) -> (Result<()>, bool) {
    let handle = Handle(Rc::new(RefCell::new(Tracer {
        options,
        sink,
        out: std::mem::replace(&mut session.platform().output, Box::new(io::sink())),
        rows: 0,
        running: None,
        printed: Vec::new(),
        labels: HashMap::default(),
        stacks: StackReader::default(),
        calls: Calls::default(),
        failure: None,
    })));
    session.platform().output = Box::new(handle.clone());
    session.set_observer(Some(Box::new(handle.clone())));
    let terminal = session.platform().terminal.take();
    let outcome = session.run(script);
    let mut tracer = handle.0.borrow_mut();
    tracer.finish_instruction(None);
    let end = Event::End { calls: tracer.calls.count, deepest: tracer.calls.deepest };
    tracer.emit(end);
    session.set_observer(None);
    let platform = session.platform();
    platform.output = std::mem::replace(&mut tracer.out, Box::new(io::sink()));
    platform.terminal = terminal;
    (outcome.and(tracer.check()), tracer.rows > options.limit)
}

impl Tracer {
    fn emit(&mut self, event: Event) {
        self.failure = self.failure.take().or_else(|| (self.sink)(event, &mut self.out).err());
    }

    fn check(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), |error| Err(Fault::Output(error).into()))
    }

    /// Counts a row, and says whether it is within the limit.
    fn admits_row(&mut self) -> bool {
        self.rows += 1;
        self.rows <= self.options.limit
    }

    fn finish_instruction(&mut self, stack: Option<WholeStack>) {
        if let Some(running) = self.running.take() {
            self.emit(Event::Instruction(Instruction { stack, ..running }));
        }
        self.emit_printed();
    }

    fn emit_printed(&mut self) {
        if !self.printed.is_empty() {
            let text = String::from_utf8_lossy(&std::mem::take(&mut self.printed)).into_owned();
            self.emit(Event::Output(text));
        }
    }
}

impl Observer for Handle {
    fn before(&mut self, vm: &Vm) -> Result<()> {
        let tracer = &mut *self.0.borrow_mut();
        let frame = vm.current_frame();
        let stack = tracer.running.is_some().then(|| match tracer.options.is_for_reading {
            true => tracer.stacks.read(vm, FRAMES_SHOWN, 30),
            false => WholeStack::raw(&frame, 1000, &vm.context),
        });
        tracer.finish_instruction(stack);
        if !tracer.options.calls && frame.offset < shown_length(frame.chunk) && tracer.admits_row()
        {
            let (chunk, op) = (frame.chunk, frame.chunk.code[frame.offset]);
            let labels = tracer.labels.entry(chunk).or_insert_with(|| labels(chunk));
            tracer.running = Some(Instruction {
                function: Rc::clone(&chunk.name),
                depth: vm.depth(),
                offset: frame.offset,
                op: op.mnemonic(),
                operand: Namer::new(chunk, &vm.globals, labels).operand(op),
                line: chunk.line_of(frame.offset),
                stack: None,
            });
        }
        tracer.check()
    }

    fn reads_values(&self) -> bool {
        self.0.borrow().running.is_some()
    }

    fn entered(&mut self, vm: &Vm) {
        let tracer = &mut *self.0.borrow_mut();
        let frame = vm.current_frame();
        if !tracer.options.calls || frame.chunk.is_top_level {
            return;
        }
        let calls = &mut tracer.calls;
        (calls.count, calls.depth) = (calls.count + 1, calls.depth + 1);
        calls.deepest = calls.deepest.max(calls.depth);
        let is_too_deep = tracer.options.is_for_reading && calls.depth > FOLD_DEPTH;
        if is_too_deep || !tracer.admits_row() {
            tracer.calls.hidden += 1;
            tracer.calls.folded += 1;
            return;
        }
        let previews: Vec<_> = frame
            .locals()
            .take(frame.chunk.parameters)
            .map(|it| match it.1 {
                crate::value::Value::Unset => Ok("default".to_owned()),
                ref given => given.try_whole(40, &vm.context),
            })
            .collect();
        let are_whole = previews.iter().all(|preview| preview.is_ok());
        let arguments: Vec<_> =
            previews.into_iter().map(|it| it.unwrap_or_else(|part| part)).collect();
        let function = Rc::clone(&frame.chunk.name);
        let is_repeat =
            are_whole && !tracer.calls.seen.insert((Rc::clone(&function), arguments.clone()));
        tracer.emit(Event::Call { function, arguments, is_repeat });
    }

    fn leaving(&mut self, vm: &Vm, result: Option<&Value>) {
        let tracer = &mut *self.0.borrow_mut();
        if !tracer.options.calls || vm.current_frame().chunk.is_top_level {
            return;
        }
        tracer.calls.depth -= 1;
        if tracer.calls.hidden > 0 {
            tracer.calls.hidden -= 1;
            return;
        }
        if let folded @ 1.. = std::mem::take(&mut tracer.calls.folded) {
            tracer.emit(Event::Folded(folded));
        }
        tracer.emit(Event::Return(result.map(|value| value.preview(60, &vm.context))));
    }
}

impl Write for Handle {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().printed.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut tracer = self.0.borrow_mut();
        tracer.emit_printed();
        tracer.out.flush()
    }
}
