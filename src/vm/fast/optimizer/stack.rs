//! The translator's stack, which holds operands in place of values.
//!
//! A load pushes the variable's slot and emits nothing. It is *spilled*, or copied to the stack's own
//! slot, only if something could change the variable first, or the code is about to jump.

use std::rc::Rc;

use foldhash::HashMap;

use super::Environment;
use crate::bytecode::slots::WINDOW;
use crate::bytecode::{Op, Variable};
use crate::value::fast_code::{FastCode, Operand, Plan};
use crate::value::{Prototype, Value};

/// Which slots are sure to have a value.
#[derive(Clone, Copy, Default)]
pub(super) struct Assigned([u64; WINDOW / 64]);

impl Assigned {
    pub fn set(&mut self, slot: u8, is_assigned: bool) {
        let word = &mut self.0[usize::from(slot / 64)];
        *word = *word & !(1 << (slot % 64)) | u64::from(is_assigned) << (slot % 64);
    }

    pub fn contains(self, slot: u8) -> bool {
        self.0[usize::from(slot / 64)] >> (slot % 64) & 1 == 1
    }
}

pub(super) struct Translator<'a> {
    pub environment: &'a dyn Environment,
    pub code: FastCode,
    pub body: Body,
    pub is_top_level: bool,
    /// The slot of the bottom of the stack.
    pub bottom: u8,
    pub stack: Vec<Operand>,
    pub assigned: Assigned,
    /// For each label ahead, the stack there, and what is assigned on every jump to it so far.
    pub waiting: HashMap<u32, (Vec<Operand>, Assigned)>,
    /// Where each label has ended up.
    pub labels: HashMap<u32, u32>,
    pub label_count: u32,
    /// The functions that the code defines, and how many more plain instructions may be inlined.
    pub definitions: HashMap<Variable, Rc<Prototype>>,
    pub room: usize,
}

/// The function that is being read: the code's own, or one that is inlined.
pub(super) struct Body {
    pub function: Rc<Prototype>,
    /// The plan of the call, if it is inlined. Its locals are then the entries of the stack in `locals`.
    pub call: Option<u32>,
    pub locals: std::ops::Range<usize>,
    /// An offset plus this is a label.
    pub first_label: u32,
    /// The instruction being translated, and the first that no plan has covered yet.
    pub offset: u32,
    pub uncovered: u32,
    /// Where each loop starts and ends, and the end of the last to start so far.
    pub loops: HashMap<u32, u32>,
    pub loop_end: u32,
    pub has_branched: bool,
}

impl Body {
    pub fn new(function: &Rc<Prototype>) -> Self {
        let code = (0..).zip(&function.chunk.code);
        let loops =
            code.filter_map(
                |(end, op)| if let Op::Loop(start) = *op { Some((start, end)) } else { None },
            );
        let (call, locals, first_label, offset, uncovered, loop_end, has_branched) =
            Default::default();
        let (function, loops) = (Rc::clone(function), loops.collect());
        Self {
            function,
            call,
            locals,
            first_label,
            offset,
            uncovered,
            loops,
            loop_end,
            has_branched,
        }
    }
}

impl Translator<'_> {
    pub fn own_slot(&self, position: usize) -> Operand {
        Operand::Slot(self.bottom + position as u8)
    }

    /// The slot of a variable that has one, and is not in a cell.
    pub fn slot_of(&self, variable: Variable) -> Option<u8> {
        let windowed = &self.code.windowed;
        match variable {
            Variable::Local(slot) if self.body.call.is_none() => Some(slot as u8),
            Variable::Local(slot) => Some(self.bottom + self.body.locals.start as u8 + slot as u8),
            Variable::Global(it) if windowed.contains(&(it as usize)) => {
                Some((it as usize - windowed.start) as u8)
            }
            _ => None,
        }
    }

    pub fn constant(&mut self, value: Value) -> Operand {
        self.code.constants.push(value);
        Operand::Constant(self.code.constants.len() as u32 - 1)
    }

    pub fn value_of(&self, operand: Operand) -> Option<&Value> {
        if let Operand::Constant(index) = operand {
            Some(&self.code.constants[index as usize])
        } else {
            None
        }
    }

    /// Notes that a variable's slot now holds its value.
    pub fn assign(&mut self, slot: u8) {
        self.assigned.set(slot, true);
        if let Some(position) =
            slot.checked_sub(self.bottom).filter(|&it| self.body.locals.contains(&it.into()))
        {
            self.stack[usize::from(position)] = Operand::Slot(slot);
        }
    }

    pub fn is_global(&self, operand: Operand) -> bool {
        match operand {
            Operand::Slot(slot) => self.is_top_level && slot < self.bottom,
            other => matches!(other, Operand::Global(_)),
        }
    }

    /// Spills each chosen operand of this body that is below a position.
    pub fn spill_where(&mut self, below: usize, is_chosen: impl Fn(&Self, Operand) -> bool) {
        for position in self.body.locals.end..below {
            if is_chosen(self, self.stack[position]) {
                self.spill(position);
            }
        }
    }

    /// Readies the stack for a jump or a label. An inlined local that is never assigned again stays as it is.
    pub fn settle(&mut self, below: usize) {
        if !std::mem::replace(&mut self.body.has_branched, true) {
            let later = &Rc::clone(&self.body.function.chunk).code[self.body.offset as usize..];
            for (slot, position) in (0..).zip(self.body.locals.clone()) {
                if later.contains(&Op::Store(Variable::Local(slot))) {
                    self.spill(position);
                }
            }
        }
        self.spill_where(below, |_, _| true);
    }

    pub fn spill(&mut self, position: usize) {
        self.copy(position, self.bottom + position as u8, self.body.uncovered);
        self.stack[position] = self.own_slot(position);
    }

    pub fn copy(&mut self, position: usize, to: u8, covered_until: u32) {
        if self.stack[position] != Operand::Slot(to) {
            let (operands, first) = (vec![self.stack[position]], self.bottom + position as u8);
            self.emit_simple(Plan { operands, first, to, ..Plan::default() }, covered_until);
        }
    }

    /// Emits a plan that cannot miss.
    pub fn emit_simple(&mut self, mut plan: Plan, covered_until: u32) {
        plan.offset = self.body.offset;
        (plan.opcode, plan.instruction) = self.select(&plan).expect("it takes any operand");
        self.emit(plan, covered_until);
    }

    pub fn emit(&mut self, plan: Plan, covered_until: u32) {
        let covers = std::mem::replace(&mut self.body.uncovered, covered_until)..covered_until;
        self.code.plans.push(Plan { covers, within: self.body.call, ..plan });
    }

    pub fn note_jump(&mut self, label: u32, stack: Vec<Operand>) {
        let (_, common) = self.waiting.entry(label).or_insert((stack, self.assigned));
        common.0.iter_mut().zip(self.assigned.0).for_each(|(ours, theirs)| *ours &= theirs);
    }
}
