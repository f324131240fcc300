//! The bytecode listing: one row for each instruction, under the line of source that it came from.

use std::fmt::Write;

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::Format;
use super::table::{escape_markdown, markdown_table, padded};
use crate::bytecode::{Chunk, Constant, Globals, Literal, Op, Variable};
use crate::diagnostic::{abbreviate, printable};
use crate::number::Context;
use crate::value::Value;

/// Names the operands of one chunk's instructions.
pub(crate) struct Namer<'a> {
    pub chunk: &'a Chunk,
    pub globals: &'a Globals,
    /// The offsets that are jumped to, in order; the first is `L1`.
    labels: &'a [u32],
}

pub(crate) struct Row {
    pub offset: usize,
    pub label: Option<String>,
    pub op: &'static str,
    pub operand: Option<String>,
    /// The stack's depth afterwards; `None` for code that cannot be reached.
    pub depth: Option<u32>,
    pub line: usize,
}

pub(crate) fn labels(chunk: &Chunk) -> Vec<u32> {
    let mut targets: Vec<_> = chunk.code.iter().filter_map(|op| op.target()).collect();
    targets.sort_unstable();
    targets.dedup();
    targets
}

/// A top level ends by returning `nil`, which is no part of the lesson.
pub(crate) fn shown_length(chunk: &Chunk) -> usize {
    chunk.code.len() - if chunk.is_top_level { 2 } else { 0 }
}

/// A chunk and all the functions inside it, each before its own.
pub(crate) fn with_functions(main: &Chunk) -> Vec<&Chunk> {
    let mut all = Vec::new();
    let mut waiting = vec![main];
    while let Some(chunk) = waiting.pop() {
        all.push(chunk);
        waiting.extend(chunk.children.iter().rev().map(|child| &**child));
    }
    all
}

pub(crate) fn heading(chunk: &Chunk) -> String {
    if chunk.is_top_level {
        chunk.name.to_string()
    } else {
        format!("{}({})", chunk.name, chunk.locals[..chunk.parameters].join(", "))
    }
}

impl<'a> Namer<'a> {
    pub fn new(chunk: &'a Chunk, globals: &'a Globals, labels: &'a [u32]) -> Self {
        Self { chunk, globals, labels }
    }

    fn label(&self, offset: u32) -> Option<String> {
        self.labels.binary_search(&offset).ok().map(|index| format!("L{}", index + 1))
    }

    pub fn variable(&self, variable: Variable) -> &'a str {
        match variable {
            Variable::Global(global) => self.globals.name(global),
            Variable::Local(slot) | Variable::Shared(slot) => &self.chunk.locals[slot as usize],
        }
    }

    pub fn literal(&self, literal: Literal) -> String {
        let context = Context::default();
        match literal {
            Literal::Nil => "nil".to_owned(),
            Literal::Bool(truth) => truth.to_string(),
            Literal::Int(n) => n.to_string(),
            Literal::Constant(index) => match &self.chunk.constants[index as usize] {
                Constant::Number(number) => Value::from(number.clone()).preview(100, &context),
                Constant::String(text) | Constant::Field(text) => {
                    Value::from(&**text).preview(100, &context)
                }
            },
        }
    }

    pub fn operand(&self, op: Op) -> Option<String> {
        Some(match op {
            Op::Push(literal) => self.literal(literal),
            Op::Load(variable) | Op::Store(variable) => self.variable(variable).to_owned(),
            Op::Pop(count)
            | Op::Pick(count)
            | Op::List(count)
            | Op::Map(count)
            | Op::Extend(count)
            | Op::Unpack(count)
            | Op::Join(count) => count.to_string(),
            Op::Call(site) => {
                let site = &self.chunk.calls[site as usize];
                let options: String = site.options.iter().map(|name| format!(" {name}:")).collect();
                format!(
                    "{}/{}{options}",
                    site.callee.map_or("", |(variable, _)| self.variable(variable)),
                    site.arguments
                )
            }
            Op::Closure(child) => self.chunk.children[child as usize].name.to_string(),
            Op::Import(import) => format!("{:?}", self.chunk.imports[import as usize].path),
            Op::Range(inclusive) | Op::RangeBy(inclusive) => {
                if inclusive { ".." } else { "..<" }.to_owned()
            }
            Op::Format(format) => self.chunk.formats[format as usize].text.clone(),
            _ => return self.label(op.target()?),
        })
    }

    pub fn rows(&self) -> Vec<Row> {
        let chunk = self.chunk;
        let depths = self.chunk.depths();
        let row = |(offset, &op): (usize, &Op)| {
            let (pops, pushes) = op.stack_effect(chunk);
            let depth = depths[offset].map(|before| before - pops + pushes);
            Row {
                offset,
                label: self.label(offset as u32),
                op: op.mnemonic(),
                operand: self.operand(op),
                depth,
                line: chunk.line_of(offset),
            }
        };
        chunk.code[..shown_length(chunk)].iter().enumerate().map(row).collect()
    }

    /// The RPN that a run of instructions spells, if it is all arithmetic and calls.
    pub fn rpn(&self, rows: &[Row]) -> Option<String> {
        let token = |row: &Row| match self.chunk.code[row.offset] {
            Op::Push(_) | Op::Load(_) => row.operand.clone(),
            Op::Pi => Some("π".to_owned()),
            Op::Binary(operator) => Some(operator.symbol().to_owned()),
            Op::Unary(operator) => Some(operator.symbol().to_owned()),
            Op::Call(site) => self.chunk.calls[site as usize]
                .callee
                .map(|(variable, _)| self.variable(variable).to_owned()),
            Op::Store(variable) => Some(format!("→{}", self.variable(variable))),
            _ => None,
        };
        let tokens = rows.iter().filter(|row| {
            !matches!(self.chunk.code[row.offset], Op::Print | Op::Pop(1) | Op::Return)
        });
        tokens
            .map(token)
            .collect::<Option<Vec<_>>>()
            .filter(|tokens| tokens.len() > 1)
            .map(|tokens| tokens.join(" "))
    }

    fn text(&self) -> String {
        let rows = self.rows();
        let source = &self.chunk.source;
        let mut out = heading(self.chunk) + "\n";
        let operand = |row: &Row| printable(&abbreviate(row.operand.as_deref().unwrap_or(""), 40));
        let op_width = rows.iter().map(|row| row.op.len()).fold(6, usize::max);
        let operand_width = rows.iter().map(|row| operand(row).width()).fold(6, usize::max);
        for run in rows.chunk_by(|a, b| a.line == b.line) {
            let _ = writeln!(
                out,
                "{:>3} │ {}",
                run[0].line,
                printable(&abbreviate(source.slice(source.line_span(run[0].line)).trim(), 200))
            );
            if let Some(rpn) = self.rpn(run) {
                let _ = writeln!(out, "    │ RPN: {}", printable(&rpn));
            }
            for row in run {
                let label = row.label.as_ref().map(|label| format!("{label}:")).unwrap_or_default();
                let depth =
                    row.depth.map_or("never runs".to_owned(), |depth| format!("depth {depth}"));
                let _ = writeln!(
                    out,
                    "{label:<4}{:>3}  {:<op_width$} {} {depth}",
                    row.offset,
                    row.op,
                    padded(&operand(row), operand_width)
                );
            }
        }
        out + &self
            .label(rows.len() as u32)
            .map(|label| format!("{label}: the end\n"))
            .unwrap_or_default()
    }

    fn markdown(&self) -> String {
        let cells = |row: Row| {
            vec![
                row.line.to_string(),
                row.label.unwrap_or_default(),
                row.offset.to_string(),
                row.op.to_owned(),
                row.operand.unwrap_or_default(),
                row.depth.map(|depth| depth.to_string()).unwrap_or_default(),
            ]
        };
        let table = markdown_table(
            &["line", "label", "offset", "op", "operand", "depth"],
            &self.rows().into_iter().map(cells).collect::<Vec<_>>(),
        );
        format!("### {}\n\n{table}", escape_markdown(&heading(self.chunk)))
    }

    fn json(&self) -> String {
        let instruction = |row: &Row| {
            json!({
                "op": row.op,
                "operand": row.operand,
                "depth": row.depth,
                "line": row.line,
                "label": row.label,
            })
        };
        let code: Vec<_> = self.rows().iter().map(instruction).collect();
        json!({"name": &*self.chunk.name, "code": code}).to_string()
    }
}

/// Puts the listings of a script's functions together.
pub(super) fn assemble(functions: &[String], format: Format) -> String {
    if format == Format::Json {
        format!("{{\"functions\":[{}]}}\n", functions.join(","))
    } else {
        functions.join("\n")
    }
}

pub(super) fn list_chunk(chunk: &Chunk, globals: &Globals, format: Format) -> String {
    let labels = labels(chunk);
    let namer = Namer::new(chunk, globals, &labels);
    match format {
        Format::Text => namer.text(),
        Format::Markdown => namer.markdown(),
        Format::Json => namer.json(),
    }
}

pub(crate) fn listing(main: &Chunk, globals: &Globals, format: Format) -> String {
    assemble(
        &with_functions(main)
            .into_iter()
            .map(|chunk| list_chunk(chunk, globals, format))
            .collect::<Vec<_>>(),
        format,
    )
}
