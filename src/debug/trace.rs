//! The tracer: a row for each instruction with the stack after it, or the tree of calls.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use foldhash::HashMap;
use serde_json::json;

use super::Format;
use super::calls::{CallTree, DEEPEST_INDENT};
use super::listing::{Namer, labels, shown_length};
use super::table::{markdown_row, markdown_table, padded};
use crate::bytecode::Chunk;
use crate::diagnostic::{abbreviate, printable};
use crate::error::{Fault, Result};
use crate::session::{Script, Session};
use crate::value::Value;
use crate::vm::{Observer, Vm};

pub(crate) const DEFAULT_LIMIT: usize = 10_000;

#[derive(Clone, Copy)]
pub(crate) struct Options {
    pub calls: bool,
    pub limit: usize,
    pub format: Format,
}

/// An instruction that has started. Its row waits for the stack that it leaves.
struct Row {
    function: Rc<str>,
    depth: usize,
    offset: usize,
    op: &'static str,
    operand: Option<String>,
    line: usize,
}

struct Tracer {
    options: Options,
    out: Box<dyn Write>,
    rows: usize,
    running: Option<Row>,
    calls: CallTree,
    /// What the program has printed since the last row.
    printed: Vec<u8>,
    labels: HashMap<*const Chunk, Vec<u32>>,
    failure: Option<io::Error>,
}

/// The tracer is both the VM's observer and its output.
#[derive(Clone)]
struct Handle(Rc<RefCell<Tracer>>);

/// Runs a script, and writes its trace where its output would go.
pub(crate) fn trace(session: &mut Session, script: &Script, options: Options) -> Result<()> {
    let out = std::mem::replace(&mut session.vm.world.output, Box::new(io::sink()));
    let tracer = Tracer {
        options,
        out,
        rows: 0,
        running: None,
        calls: CallTree::new(options.format),
        printed: Vec::new(),
        labels: HashMap::default(),
        failure: None,
    };
    let handle = Handle(Rc::new(RefCell::new(tracer)));
    handle.0.borrow_mut().write_header();
    session.vm.world.output = Box::new(handle.clone());
    session.vm.observer = Some(Box::new(handle.clone()));
    let terminal = session.vm.world.terminal.take();
    let outcome = session.run(script);
    let mut tracer = handle.0.borrow_mut();
    tracer.finish_row(None);
    (session.vm.world.output, session.vm.observer) =
        (std::mem::replace(&mut tracer.out, Box::new(io::sink())), None);
    session.vm.world.terminal = terminal;
    if tracer.rows > options.limit {
        session.vm.world.write_error(&format!(
            "The trace stops after {} rows; `--limit` shows more.\n",
            options.limit
        ))?;
    }
    outcome.and(tracer.check())
}

impl Tracer {
    fn write(&mut self, text: &str) {
        self.failure = self.failure.take().or_else(|| self.out.write_all(text.as_bytes()).err());
    }

    fn check(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), |error| Err(Fault::Output(error).into()))
    }

    fn write_header(&mut self) {
        match (self.options.calls, self.options.format) {
            (false, Format::Text) => {
                self.write(&format!("line  {}  stack afterwards\n", padded("instruction", 32)))
            }
            (false, Format::Markdown) => self.write(&markdown_table(
                &["function", "line", "offset", "op", "operand", "stack"],
                &[],
            )),
            _ => {}
        }
    }

    /// Counts a row, and says whether it is within the limit.
    fn admits_row(&mut self) -> bool {
        self.rows += 1;
        self.rows <= self.options.limit
    }

    /// `stack` is `None` if the instruction ended the program.
    fn finish_row(&mut self, stack: Option<Vec<String>>) {
        if let Some(Row { function, depth, offset, op, operand, line }) = self.running.take() {
            let shown = operand.as_deref().unwrap_or("");
            let items = stack.as_ref().map_or("(stopped)".to_owned(), |stack| stack.join("  "));
            self.write(&match self.options.format {
                Format::Text => {
                    let indent = "│ ".repeat((depth - 1).min(DEEPEST_INDENT));
                    let instruction =
                        padded(&format!("{indent}{op} {}", abbreviate(shown, 20)), 32);
                    printable(format!("{line:>4}  {instruction}  {items}").trim_end()) + "\n"
                }
                Format::Markdown => markdown_row(&[
                    &*function,
                    &line.to_string(),
                    &offset.to_string(),
                    op,
                    shown,
                    &items,
                ]),
                Format::Json => {
                    let row = json!({
                        "function": &*function,
                        "offset": offset,
                        "op": op,
                        "operand": operand,
                        "line": line,
                        "stack": stack.unwrap_or_default(),
                    });
                    format!("{row}\n")
                }
            });
        }
        self.write_printed();
    }

    fn write_printed(&mut self) {
        if self.printed.is_empty() {
            return;
        }
        let text = String::from_utf8_lossy(&std::mem::take(&mut self.printed)).into_owned();
        let rows: String = match (self.options.format, self.options.calls) {
            (Format::Json, _) => format!("{}\n", json!({"output": text})),
            (_, true) => self.calls.printed(&text),
            (Format::Text, _) => {
                text.lines().map(|line| format!("      output: {}\n", printable(line))).collect()
            }
            (Format::Markdown, _) => {
                text.lines().map(|line| markdown_row(&["", "", "", "output", line, ""])).collect()
            }
        };
        self.write(&rows);
    }
}

impl Observer for Handle {
    fn before(&mut self, vm: &Vm) -> Result<()> {
        let tracer = &mut *self.0.borrow_mut();
        let frame = vm.current_frame();
        let width = if tracer.options.format == Format::Json { 1000 } else { 30 };
        let stack = tracer.running.is_some().then(|| {
            frame.operands.iter().map(|value| value.preview(width, &vm.context)).collect()
        });
        tracer.finish_row(stack);
        if !tracer.options.calls && frame.offset < shown_length(frame.chunk) && tracer.admits_row()
        {
            let chunk = frame.chunk;
            let op = frame.chunk.code[frame.offset];
            let operand = Namer::new(
                chunk,
                &vm.globals,
                tracer.labels.entry(chunk).or_insert_with(|| labels(chunk)),
            )
            .operand(op);
            tracer.running = Some(Row {
                function: Rc::clone(&chunk.name),
                depth: vm.depth(),
                offset: frame.offset,
                op: op.mnemonic(),
                operand,
                line: chunk.line_of(frame.offset),
            });
        }
        tracer.check()
    }

    fn entered(&mut self, vm: &Vm) {
        let tracer = &mut *self.0.borrow_mut();
        let frame = vm.current_frame();
        if tracer.options.calls && !frame.chunk.is_top_level {
            let arguments = || {
                frame
                    .locals()
                    .take(frame.chunk.parameters)
                    .map(|(_, value)| value.preview(40, &vm.context))
                    .collect()
            };
            let call = tracer.admits_row().then(|| (frame.chunk.name.to_string(), arguments()));
            let rows = tracer.calls.enter(call);
            tracer.write(&rows);
        }
    }

    fn leaving(&mut self, vm: &Vm, result: Option<&Value>) {
        let tracer = &mut *self.0.borrow_mut();
        if tracer.options.calls && !vm.current_frame().chunk.is_top_level {
            let rows = tracer.calls.leave(|| result.map(|value| value.preview(60, &vm.context)));
            tracer.write(&rows);
        }
    }
}

impl Write for Handle {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().printed.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut tracer = self.0.borrow_mut();
        tracer.write_printed();
        tracer.out.flush()
    }
}
