//! Puts the code of a small function in place of a call, with its defaults and named arguments settled.
//!
//! ```text
//! scale(x, by = 2) = x * by             if `scale` is another function now, call it → 2
//! total = scale(n)            becomes   total = n * 2
//! ```
//!
//! As on the plain loop, the arguments on the stack become the function's first locals, so one that is
//! never assigned need not be copied. If inlined code needs the VM, `fallback` makes the call's frame
//! after all. So errors show it, and only a function that makes no real call itself can be inlined.

use std::mem::replace;
use std::rc::Rc;

use foldhash::HashMap;

use super::stack::{Body, Translator};
use crate::bytecode::slots::Opcode::{
    CallBuiltin, Jump, List, Plain, Record, Release, Slice, SliceFrom,
};
use crate::bytecode::slots::{Instruction, WINDOW};
use crate::bytecode::{CallSite, Op, Variable};
use crate::value::fast_code::{Operand, Plan};
use crate::value::{Prototype, Value};

/// The most plain instructions in one inlined function, and in all that are tried for one caller.
const LONGEST: usize = 120;
pub(super) const ROOM: usize = 2_000;

/// The functions that some code assigns straight to variables.
pub(crate) fn definitions(function: &Prototype) -> HashMap<Variable, Rc<Prototype>> {
    let definition = |pair: &[Op]| match *pair {
        [Op::Closure(child), Op::Store(variable)] => {
            Some((variable, Rc::clone(&function.children[child as usize])))
        }
        _ => None,
    };
    function.chunk.code.windows(2).filter_map(definition).collect()
}

impl Translator<'_> {
    /// Emits a call and its function's code, or nothing if that turns out to be unfit.
    pub(super) fn inline(
        &mut self,
        site: &CallSite,
        call: &Plan,
        covered_until: u32,
    ) -> Option<()> {
        let callee = self.likely_callee(site.callee?.0)?;
        let (chunk, kept) = (&callee.chunk, usize::from(call.first - self.bottom));
        let slots = chunk.slots_of_arguments(site.arguments as usize, &site.options)?;
        let end = usize::from(call.first) + chunk.locals.len() + chunk.max_depth;
        // Top-level code outside a loop runs only once.
        let is_repeated =
            !self.body.function.chunk.is_top_level || self.body.offset < self.body.loop_end;
        let is_small = chunk.code.len() <= LONGEST && end < WINDOW;
        (is_repeated && is_small && chunk.shared.is_empty() && !chunk.has_side_entry)
            .then_some(())?;
        self.room = self.room.checked_sub(chunk.code.len())?;

        let before = (self.code.plans.len(), self.stack.clone(), self.body.uncovered);
        let assigned = self.assigned;
        let outcome = self.emit_inlined(
            &callee,
            &slots[..site.arguments as usize],
            call,
            covered_until,
            kept,
        );
        self.assigned = assigned;
        match outcome {
            Some(()) => self.code.size = self.code.size.max(end - self.code.windowed.len()),
            None => {
                self.code.plans.truncate(before.0);
                (_, self.stack, self.body.uncovered) = before;
            }
        }
        outcome
    }

    /// No function is inlined inside itself.
    fn likely_callee(&self, variable: Variable) -> Option<Rc<Prototype>> {
        let callee = match (variable, self.definitions.get(&variable)) {
            (Variable::Local(_), Some(defined)) if self.body.call.is_none() => Rc::clone(defined),
            (Variable::Global(_), Some(defined)) => Rc::clone(defined),
            (Variable::Global(global), None)
                if let Value::Closure(it) = self.environment.value(global)? =>
            {
                Rc::clone(&it.prototype)
            }
            _ => return None,
        };
        let calls =
            std::iter::successors(self.body.call, |&call| self.code.plans[call as usize].within);
        let is_ours = callee.owner == self.body.function.owner;
        (is_ours && calls.count() < 3 && !Rc::ptr_eq(&callee, &self.body.function))
            .then_some(callee)
    }

    fn emit_inlined(
        &mut self,
        callee: &Rc<Prototype>,
        slots: &[u8],
        call: &Plan,
        covered_until: u32,
        kept: usize,
    ) -> Option<()> {
        let chunk = &callee.chunk;
        let is_own_function = |site: &CallSite| self.environment.sure_builtin(site).is_none();
        let changes_globals = chunk.calls.iter().any(is_own_function)
            || chunk.code.iter().any(|op| matches!(op, Op::Store(Variable::Global(_))));
        for position in kept..self.stack.len() {
            let argument = self.stack[position];
            if matches!(argument, Operand::Slot(it) if it >= call.first)
                || (changes_globals && self.is_global(argument))
            {
                self.spill(position);
            }
        }
        let (first_label, at) = (self.label_count, self.code.plans.len() as u32);
        let end = first_label + chunk.code.len() as u32;
        self.label_count = end + 1;
        let (under, operands) = (self.stack[..kept].to_vec(), self.stack[kept..].to_vec());
        let mut guard = Plan {
            under,
            operands,
            target: Some(end),
            callee: Some(Rc::clone(callee)),
            ..call.clone()
        };
        (guard.opcode, guard.instruction) = self.select(&guard)?;
        self.emit(guard, covered_until);

        self.place_arguments(callee, slots, kept)?;
        let body = Body {
            call: Some(at),
            locals: kept..self.stack.len(),
            first_label,
            ..Body::new(callee)
        };
        let outer = replace(&mut self.body, body);
        let outcome = self.run();
        self.body = outer;
        self.code.plans.pop_if(|last| last.opcode == Jump && last.target == Some(end));
        self.labels.insert(end, self.code.plans.len() as u32);
        // What it has built and kept in a variable ends with it. Other locals hold what is held elsewhere too.
        let builds = |plan: &Plan| {
            matches!(plan.opcode, Plain | CallBuiltin(_) | List | Record | Slice(_) | SliceFrom)
        };
        if chunk.code.iter().any(|op| matches!(op, Op::Store(Variable::Local(_))))
            && self.code.plans[at as usize..].iter().any(builds)
        {
            let a = call.first + u8::from(call.to == call.first);
            let instruction = Instruction {
                a,
                b: call.first + chunk.locals.len() as u8 - a,
                ..Instruction::default()
            };
            self.emit(
                Plan { offset: call.offset, opcode: Release, instruction, ..Plan::default() },
                covered_until,
            );
        }
        outcome
    }

    /// Turns the arguments into the function's locals.
    fn place_arguments(&mut self, callee: &Prototype, slots: &[u8], kept: usize) -> Option<()> {
        let own = |slot: usize| self.own_slot(kept + slot);
        let mut locals: Vec<_> = (0..callee.chunk.locals.len()).map(own).collect();
        locals[..callee.chunk.parameters].fill(self.constant(Value::Unset));
        for (position, &slot) in
            slots.iter().enumerate().rev().map(|(index, slot)| (kept + index, slot))
        {
            locals[usize::from(slot)] = self.stack[position];
            // One that has been worked out moves up, to a slot that is free by now.
            if self.stack[position] == self.own_slot(position) {
                (kept + usize::from(slot) >= position).then_some(())?;
                self.copy(position, self.bottom + kept as u8 + slot, self.body.uncovered);
                locals[usize::from(slot)] = self.own_slot(kept + usize::from(slot));
            }
        }
        (0..locals.len() as u8).for_each(|slot| {
            self.assigned.set(self.bottom + kept as u8 + slot, slots.contains(&slot))
        });
        self.stack.splice(kept.., locals);
        Some(())
    }

    pub(super) fn is_given(&self, parameter: Variable) -> Option<bool> {
        let (Variable::Local(index), slot) = (parameter, self.slot_of(parameter)?) else {
            return None;
        };
        match self.value_of(self.stack[self.body.locals.start + index as usize]) {
            Some(Value::Unset) => Some(false),
            _ => self.assigned.contains(slot).then_some(true),
        }
    }

    /// A `RETURN`.
    pub(super) fn return_from_inlined(&mut self) -> Option<bool> {
        let call = &self.code.plans[self.body.call? as usize];
        let (to, target, end) = (call.to, call.target, self.body.offset + 1);
        self.copy(self.stack.len() - 1, to, end);
        self.emit_simple(Plan { op: Some(Op::Jump(0)), target, ..Plan::default() }, end);
        Some(false)
    }
}
