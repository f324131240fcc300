//! The code of one function, or of a script's top level.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::{Namespace, Op, Variable};
use crate::base::{Source, Span};
use crate::calendar::Moment;
use crate::number::{Format, Number, Style};
use crate::units::{Target, Unit};

#[derive(Debug)]
pub(crate) struct Chunk {
    pub name: Rc<str>,
    pub is_top_level: bool,
    /// An imported file prints no bare expressions, and has an `ans` of its own.
    pub is_import: bool,
    pub source: Arc<Source>,
    pub code: Vec<Op>,
    pub spans: Vec<Span>,
    /// The first `parameters` of the `locals`.
    pub parameters: usize,
    /// How many of those, at the end, have defaults.
    pub defaults: usize,
    /// Where a function is written.
    pub definition: Span,
    /// The name of each slot in a call's frame. The operand stack starts above them.
    pub locals: Vec<Rc<str>>,
    pub shared: Vec<Shared>,
    /// The most values that the operand stack ever holds.
    pub max_depth: usize,
    pub has_loop: bool,
    /// Whether a jump lands in the middle of a loop, as only assembly's can.
    pub has_side_entry: bool,
    /// Where each top-level statement starts. Each has its own budget for checking floats.
    pub statements: Vec<u32>,
    /// The names that assembly gave its labels, in order of their offsets.
    pub label_names: Vec<(u32, Rc<str>)>,
    pub constants: Vec<Constant>,
    pub calls: Vec<CallSite>,
    pub formats: Vec<Format>,
    pub units: Vec<Rc<Unit>>,
    pub targets: Vec<Target>,
    pub glued: Vec<GluedUnit>,
    /// In the order in which their blocks end, so an inner one comes before the one around it.
    pub handlers: Vec<Handler>,
    pub imports: Vec<Import>,
    pub children: Vec<Rc<Chunk>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Constant {
    Number(Number),
    /// `1:30`, as a number of hours or minutes.
    Styled(Number, Style),
    Date(Box<Moment>),
    String(Rc<str>),
    /// A string that was written as a field's name. Equal ones become one object when loaded.
    Field(Rc<str>),
}

/// The unit of a `5km`, whose names may be global variables by the time that it runs.
#[derive(Debug)]
pub(crate) struct GluedUnit {
    pub text: Rc<str>,
    pub names: Vec<u32>,
    pub was_unit: Cell<bool>,
}

/// A local that lives in a cell, so that closures can share it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shared {
    pub slot: u32,
    /// Its slot in the enclosing function; `None` if each call makes a new cell.
    pub captured_from: Option<u32>,
}

#[derive(Debug)]
pub(crate) struct CallSite {
    /// The variable that is called, and the global of the same name, through which a builtin is found.
    pub callee: Option<(Variable, u32)>,
    /// How many values are passed, options included.
    pub arguments: u32,
    /// The names of the last arguments.
    pub options: Vec<Rc<str>>,
}

impl CallSite {
    /// How many values the call takes from the stack.
    pub fn inputs(&self) -> u32 {
        self.arguments + u32::from(self.callee.is_none())
    }
}

/// A `try` block. It costs nothing until an error looks for it.
#[derive(Debug)]
pub(crate) struct Handler {
    pub covers: Range<u32>,
    pub target: u32,
    /// The operand stack's depth where the block starts.
    pub depth: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Import {
    pub path: String,
    pub span: Span,
    pub namespace: Namespace,
    /// Which of the interpreter's files the path turned out to name.
    pub module: usize,
}

impl Chunk {
    pub fn new(name: &str, is_top_level: bool, source: &Arc<Source>) -> Self {
        Self {
            name: name.into(),
            is_top_level,
            is_import: false,
            source: Arc::clone(source),
            code: Vec::new(),
            spans: Vec::new(),
            parameters: 0,
            defaults: 0,
            definition: Span::default(),
            locals: Vec::new(),
            shared: Vec::new(),
            max_depth: 0,
            has_loop: false,
            has_side_entry: false,
            statements: Vec::new(),
            label_names: Vec::new(),
            constants: Vec::new(),
            calls: Vec::new(),
            formats: Vec::new(),
            units: Vec::new(),
            targets: Vec::new(),
            glued: Vec::new(),
            handlers: Vec::new(),
            imports: Vec::new(),
            children: Vec::new(),
        }
    }

    pub fn required_parameters(&self) -> usize {
        self.parameters - self.defaults
    }

    /// The slot of each argument of a call, whose last have names; `None` if the call is wrong, or long.
    #[inline]
    pub fn slots_of_arguments(&self, count: usize, names: &[Rc<str>]) -> Option<[u8; 16]> {
        let mut slots = std::array::from_fn(|slot| slot as u8);
        (count..=slots.len()).contains(&self.parameters).then_some(())?;
        let unnamed = count - names.len();
        let mut given = (1_u32 << unnamed) - 1;
        for (slot, name) in slots[unnamed..].iter_mut().zip(names) {
            *slot = (unnamed..self.parameters).find(|&it| self.locals[it] == *name)? as u8;
            given |= 1 << *slot;
        }
        let has_required = given.trailing_ones() as usize >= self.required_parameters();
        (has_required && given.count_ones() as usize == count).then_some(slots)
    }

    /// The innermost `try` block around an instruction.
    pub fn handler_at(&self, offset: u32) -> Option<&Handler> {
        let first = self.handlers.partition_point(|handler| handler.covers.end <= offset);
        self.handlers[first..].iter().find(|handler| handler.covers.contains(&offset))
    }

    /// The operand stack's depth before each instruction; `None` for one that cannot be reached.
    pub fn depths(&self) -> Vec<Option<u32>> {
        let mut depths = vec![None; self.code.len() + 1];
        let mut waiting = vec![(0, 0)];
        while let Some((offset, before)) = waiting.pop() {
            let (None, Some(&op)) = (depths[offset].replace(before), self.code.get(offset)) else {
                continue;
            };
            let (pops, pushes) = op.stack_effect(self);
            let caught = u32::from(matches!(op, Op::Try(_)));
            waiting.extend(op.target().map(|target| (target as usize, before - pops + caught)));
            waiting.extend(op.falls_through().then(|| (offset + 1, before - pops + pushes)));
        }
        depths
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.source.line_number(self.spans[offset].start)
    }
}
