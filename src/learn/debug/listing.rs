//! The bytecode listing: one row for each instruction, under the line of source that it came from.

use std::rc::Rc;
use std::sync::Arc;

use crate::base::Source;
use crate::bytecode::{Chunk, Constant, Globals, Literal, Negative, Op, Variable};
use crate::number::Context;
use crate::value::Value;

/// Names the operands of one chunk's instructions.
pub(crate) struct Namer<'a> {
    pub chunk: &'a Chunk,
    pub globals: &'a Globals,
    /// The offsets that are jumped to, in order; the first is `L1`.
    labels: &'a [u32],
}

/// One function's code.
pub(crate) struct Listing {
    pub name: Rc<str>,
    /// The name with the parameters.
    pub heading: String,
    pub source: Arc<Source>,
    pub rows: Vec<Row>,
    /// For each run of rows from one line, the RPN that it spells, if it is all arithmetic and calls.
    pub lines: Vec<Option<String>>,
    /// The label, if any, just past the last row.
    pub end_label: Option<String>,
    /// With `--slots`, the constants and the captured variables, by number.
    pub tables: Option<[Vec<String>; 2]>,
}

/// A script's top level, and then its functions.
pub(crate) fn listings(
    main: &Chunk,
    globals: &Globals,
    shows_slots: bool,
) -> impl Iterator<Item = Listing> {
    with_functions(main).into_iter().map(move |chunk| {
        let labels = labels(chunk);
        let namer = Namer::new(chunk, globals, &labels);
        if shows_slots { namer.with_slots() } else { namer.listing() }
    })
}

#[derive(Clone)]
pub(crate) struct Row {
    pub offset: usize,
    pub label: Option<String>,
    pub op: &'static str,
    pub operand: Option<String>,
    /// The stack's depth afterwards; `None` for code that cannot be reached.
    pub depth: Option<u32>,
    /// With `--slots`, where the operand lives, such as `local 0`.
    pub slot: Option<String>,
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

    pub fn label(&self, offset: u32) -> Option<String> {
        let (number, names) =
            (self.labels.binary_search(&offset).ok()? + 1, &self.chunk.label_names);
        Some(match names.binary_search_by_key(&offset, |it| it.0) {
            Ok(index) => names[index].1.to_string(),
            Err(_) if names.is_empty() => format!("L{number}"),
            Err(_) => format!("L.{number}"),
        })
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
                Constant::Date(date) => date.to_string(),
                Constant::Styled(number, style) => style.show(number, &context).unwrap_or_default(),
                Constant::String(text) | Constant::Field(text) => {
                    Value::from(&**text).preview(100, &context)
                }
            },
        }
    }

    pub fn operand(&self, op: Op) -> Option<String> {
        Some(match op {
            Op::Push(literal) => self.literal(literal),
            Op::Load(variable) | Op::Given(variable) | Op::Store(variable) => {
                self.variable(variable).to_owned()
            }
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
            Op::Unit(unit) | Op::DefineUnit(unit) => self.chunk.units[unit as usize].to_string(),
            Op::Convert(target) => self.chunk.targets[target as usize].to_string(),
            Op::IsProduct(site) => self.chunk.glued[site as usize].text.to_string(),
            Op::Slice([Negative::FromBack, _]) => "end".to_owned(),
            Op::Slice([_, Negative::FromBack]) | Op::IndexFrom(Negative::BeforeStart) => {
                "start".to_owned()
            }
            Op::Slice(_) => "both".to_owned(),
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
                slot: None,
                line: chunk.line_of(offset),
            }
        };
        chunk.code[..shown_length(chunk)].iter().enumerate().map(row).collect()
    }

    /// How RPN writes an instruction, if it is arithmetic, a call or a store.
    pub fn word(&self, row: &Row) -> Option<String> {
        match self.chunk.code[row.offset] {
            Op::Push(_) | Op::Load(_) | Op::Unit(_) => row.operand.clone(),
            Op::Convert(target) => {
                Some(format!("to:{}", self.chunk.targets[target as usize]).replace(' ', ":"))
            }
            Op::Pi => Some("π".to_owned()),
            op if let Some(operator) = op.operator() => Some(operator.symbol().to_owned()),
            Op::Unary(operator) => Some(operator.symbol().to_owned()),
            Op::Call(site) => self.chunk.calls[site as usize]
                .callee
                .map(|(variable, _)| self.variable(variable).to_owned()),
            Op::Store(variable) => Some(format!("→{}", self.variable(variable))),
            _ => None,
        }
    }

    fn rpn(&self, rows: &[Row]) -> Option<String> {
        let tokens = rows.iter().filter(|row| {
            !matches!(self.chunk.code[row.offset], Op::Print | Op::Pop(1) | Op::Return)
        });
        tokens
            .map(|row| self.word(row))
            .collect::<Option<Vec<_>>>()
            .filter(|tokens| tokens.len() > 1)
            .map(|tokens| tokens.join(" "))
    }

    pub fn listing(&self) -> Listing {
        let rows = self.rows();
        Listing {
            name: Rc::clone(&self.chunk.name),
            heading: heading(self.chunk),
            source: Arc::clone(&self.chunk.source),
            lines: rows.chunk_by(|a, b| a.line == b.line).map(|run| self.rpn(run)).collect(),
            end_label: self.label(rows.len() as u32),
            rows,
            tables: None,
        }
    }

    /// The listing, with where each variable and constant lives.
    fn with_slots(&self) -> Listing {
        let (mut listing, chunk) = (self.listing(), self.chunk);
        let captures: Vec<_> =
            chunk.shared.iter().filter_map(|it| Some((it.slot, it.captured_from?))).collect();
        let home = |variable| match variable {
            Variable::Global(global) => format!("global {global}"),
            Variable::Local(slot) => format!("local {slot}"),
            Variable::Shared(slot) => match captures.iter().position(|capture| capture.0 == slot) {
                Some(index) => format!("captured {index}"),
                None => format!("local {slot}, in a cell"),
            },
        };
        for row in &mut listing.rows {
            row.slot = match chunk.code[row.offset] {
                Op::Push(Literal::Constant(index)) => Some(format!("constant {index}")),
                Op::Call(site) => {
                    chunk.calls[site as usize].callee.map(|(variable, _)| home(variable))
                }
                mut op => op.variable_mut().map(|variable| home(*variable)),
            };
        }
        let constants =
            (0..chunk.constants.len() as u32).map(|index| self.literal(Literal::Constant(index)));
        let capture = |&(slot, from): &(u32, u32)| {
            format!("{}, from slot {from} of the function outside", chunk.locals[slot as usize])
        };
        Listing {
            tables: Some([constants.collect(), captures.iter().map(capture).collect()]),
            ..listing
        }
    }
}
