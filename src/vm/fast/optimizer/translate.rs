//! One pass over the plain code, which makes a plan for each instruction that does any work.
//!
//! Its methods give `None` for code that cannot be inlined.

use std::rc::Rc;

use super::inline::{ROOM, definitions};
use super::stack::{Body, Translator};
use super::{Environment, fuse, runs};
use crate::base::{Binary, Unary};
use crate::bytecode::slots::{WINDOW, shadow_bit};
use crate::bytecode::{Op, Shortcut, Variable};
use crate::value::fast_code::{FastCode, Operand, Plan};
use crate::value::{Prototype, Value};

/// Declines a chunk whose frame would not fit the window, or whose loops do not start at their tops.
pub(crate) fn translate(
    function: &Rc<Prototype>,
    environment: &dyn Environment,
) -> Option<FastCode> {
    let (chunk, is_top_level) = (&function.chunk, function.chunk.is_top_level);
    let size = Some(chunk.locals.len() + chunk.max_depth)
        .filter(|&it| it < WINDOW && !chunk.has_side_entry)?;
    // The newest globals are the ones that the newest code is likely to use. Inlined code needs slots too.
    let globals = if is_top_level { environment.global_count() } else { 0 };
    let windowed = globals.saturating_sub((WINDOW - 1 - size).saturating_sub(24))..globals;
    // Only a function with functions inside it makes cells, or passes them on.
    let needs_prologue = !(chunk.shared.is_empty() || chunk.children.is_empty());
    let (stack, assigned, waiting, labels) = Default::default();
    let mut translator = Translator {
        bottom: (chunk.locals.len() + windowed.len()) as u8,
        code: FastCode {
            windowed: windowed.clone(),
            size,
            parameters: chunk.parameters as u8,
            needs_prologue,
            ..FastCode::default()
        },
        body: Body::new(function),
        label_count: chunk.code.len() as u32,
        definitions: definitions(function),
        room: ROOM,
        environment,
        is_top_level,
        stack,
        assigned,
        waiting,
        labels,
    };
    let has_value = windowed.map(|global| environment.has_value(global as u32));
    let has_value = has_value.chain((0..chunk.required_parameters()).map(|_| true));
    (0..).zip(has_value).for_each(|(slot, it)| translator.assigned.set(slot, it));
    translator.run()?;
    let Translator { mut code, labels, .. } = translator;
    for plan in &mut code.plans {
        // A loop that is a whole statement goes round without starting the statement again.
        let is_restart = |label| {
            matches!(plan.op, Some(Op::Loop(_))) && chunk.statements.binary_search(&label).is_ok()
        };
        plan.target = plan.target.map(|label| labels[&label] + u32::from(is_restart(label)));
    }
    let handlers = chunk.handlers.iter().map(|handler| handler.target);
    code.handlers = handlers.filter_map(|target| Some((target, *labels.get(&target)?))).collect();
    fuse::fuse(&mut code.plans, (!code.needs_prologue && !is_top_level).then_some(code.parameters));
    runs::find_runs(&mut code.plans);
    Some(code)
}

impl Translator<'_> {
    pub(super) fn run(&mut self) -> Option<()> {
        let (chunk, mut is_reached) = (Rc::clone(&self.body.function.chunk), true);
        while let Some(&op) = chunk.code.get(self.body.offset as usize) {
            let (offset, label) = (self.body.offset, self.body.first_label + self.body.offset);
            if is_reached && self.is_label(offset) {
                self.settle(self.stack.len());
                self.note_jump(label, self.stack.clone());
            }
            if let Some(state) = self.waiting.remove(&label) {
                ((self.stack, self.assigned), is_reached, self.body.uncovered) =
                    (state, true, offset);
                self.labels.insert(label, self.code.plans.len() as u32);
                self.body.loop_end =
                    self.body.loop_end.max(*self.body.loops.get(&offset).unwrap_or(&0));
            }
            if is_reached && chunk.statements.binary_search(&offset).is_ok() {
                self.emit_simple(Plan::default(), self.body.uncovered);
            }
            is_reached = is_reached && self.instruction(op)?;
            self.body.offset += 1;
        }
        Some(())
    }

    fn is_label(&self, offset: u32) -> bool {
        self.waiting.contains_key(&(self.body.first_label + offset))
            || self.body.loops.contains_key(&offset)
    }

    /// Says whether the next instruction is reached from this one.
    fn instruction(&mut self, op: Op) -> Option<bool> {
        let (function, depth, offset) =
            (Rc::clone(&self.body.function), self.stack.len(), self.body.offset);
        let (top, is_inlined) =
            (self.stack.last().and_then(|&it| self.value_of(it)), self.body.call.is_some());
        match (op, top) {
            (Op::Push(literal), _) => self.push_constant(function.literal(literal)),
            (Op::Pick(distance), _) => self.stack.push(self.stack[depth - 1 - distance as usize]),
            (Op::Pop(count), _) => self.stack.truncate(depth - count as usize),
            (Op::Load(variable), _) => self.load(variable)?,
            (Op::Store(variable), _) if let Some(slot) = self.slot_of(variable) => {
                self.store(variable, slot)
            }
            (Op::Unary(Unary::Negate), Some(&Value::Int(n @ 0..))) => {
                self.stack[depth - 1] = self.constant(Value::Int(-n))
            }
            (Op::IsProduct(site), _)
                if let glued = &function.chunk.glued[site as usize]
                    && !glued.was_unit.get()
                    && glued.names.iter().any(|&it| self.environment.has_value(it)) =>
            {
                self.push_constant(true.into())
            }
            (Op::Given(parameter), _) if is_inlined => {
                self.is_given(parameter).map(|it| self.push_constant(it.into()))?
            }
            (Op::Return, _) if is_inlined => return self.return_from_inlined(),
            (Op::Closure(_) | Op::Try(_) | Op::IsProduct(_) | Op::Print | Op::DefineUnit(_), _)
                if is_inlined =>
            {
                return None;
            }
            (Op::Try(handler), _) => {
                self.settle(depth);
                self.note_jump(handler, [&self.stack[..], &[self.own_slot(depth)]].concat());
            }
            (Op::JumpIfFalse(target) | Op::JumpIfTrue(target), Some(Value::Bool(truth))) => {
                let jumps = truth.get() == matches!(op, Op::JumpIfTrue(_));
                self.stack.pop();
                return if jumps { self.instruction(Op::Jump(target)) } else { Some(true) };
            }
            // What no other jump leads into is left out.
            (Op::Jump(target), _)
                if !(offset + 1..target)
                    .any(|it| self.waiting.contains_key(&(self.body.first_label + it))) =>
            {
                self.body.offset = target - 1
            }
            // A jump to the end of a pass, or of the call, may as well end it.
            (Op::Jump(target), _)
                if let end @ (Op::Loop(_) | Op::Return) = function.chunk.code[target as usize] =>
            {
                let (plans, start) = (self.code.plans.len(), self.body.uncovered);
                (self.body.offset, self.body.uncovered) = (target, target);
                self.instruction(end)?;
                self.body.offset = offset;
                self.code.plans[plans].covers = start..offset + 1;
                return Some(false);
            }
            _ => return self.plan(op).map(|()| op.falls_through()),
        }
        Some(true)
    }

    fn push_constant(&mut self, value: Value) {
        let constant = self.constant(value);
        self.stack.push(constant);
    }

    fn load(&mut self, variable: Variable) -> Option<()> {
        let environment = self.environment;
        match (self.slot_of(variable), variable) {
            (Some(slot), Variable::Local(index)) if self.body.call.is_some() => self
                .assigned
                .contains(slot)
                .then(|| self.stack.push(self.stack[self.body.locals.start + index as usize]))?,
            (Some(slot), _) if self.assigned.contains(slot) => self.stack.push(Operand::Slot(slot)),
            (None, Variable::Global(global)) if environment.has_value(global) => {
                self.stack.push(Operand::Global(global))
            }
            (_, Variable::Global(global))
                if !environment.has_value(global)
                    && let Some(value) = environment.value(global) =>
            {
                self.code.assumes |= shadow_bit(global);
                self.push_constant(value);
            }
            (slot, _) => {
                self.code.needs_prologue |= slot.is_some();
                self.plan(Op::Load(variable))?;
                // A load that succeeds proves that there is a value, unless a builtin stood in.
                let is_proof =
                    !matches!(variable, Variable::Global(it) if environment.is_builtin(it));
                slot.filter(|_| is_proof).inspect(|&slot| self.assigned.set(slot, true));
            }
        }
        Some(())
    }

    fn store(&mut self, variable: Variable, slot: u8) {
        let top = self.stack.len() - 1;
        self.spill_where(top, |_, entry| entry == Operand::Slot(slot));
        // Until an inlined function branches, a constant can stand in for its local, as a default does.
        if let (Variable::Local(index), Operand::Constant(_), Some(_), false) =
            (variable, self.stack[top], self.body.call, self.body.has_branched)
        {
            self.stack[self.body.locals.start + index as usize] = self.stack[top];
            self.assigned.set(slot, true);
        } else {
            self.copy(top, slot, self.body.offset + 1);
            self.assign(slot);
        }
        self.stack.pop();
    }

    fn plan(&mut self, op: Op) -> Option<()> {
        let (chunk, offset) = (Rc::clone(&self.body.function.chunk), self.body.offset);
        let (pops, pushes) = op.stack_effect(&chunk);
        let kept = self.stack.len() - pops as usize;
        let first = self.bottom + kept as u8;
        let mut plan =
            Plan { op: Some(op), offset, first, to: first, target: op.target(), ..Plan::default() };
        let next = chunk.code.get(offset as usize + 1).copied().unwrap_or(Op::Return);
        let absorbs_next = pushes == 1 && self.absorb(next, &mut plan);
        plan.target = plan.target.map(|target| self.body.first_label + target);

        let site = if let Op::Call(site) = op { Some(&chunk.calls[site as usize]) } else { None };
        let builtin = site.and_then(|site| self.environment.sure_builtin(site));
        let is_sum = op == Op::Binary(Binary::Add);
        let changes_globals = match (op, next) {
            // A push onto a heap calls its `key`.
            (Op::Call(_), _) => matches!(builtin, None | Some(Shortcut::Push)),
            // A sum may grow, in place, the variable that it is about to be stored in.
            (_, Op::Store(variable)) if is_sum => self.slot_of(variable).is_none(),
            _ => matches!(op, Op::Store(_) | Op::Print | Op::Import(_)),
        };
        if plan.target.is_some() {
            self.settle(kept);
        }
        // It also looks past a jump or a label for that place.
        let ends_block = is_sum && (matches!(next, Op::Jump(_)) || self.is_label(offset + 1));
        self.spill_where(kept, |this, entry| {
            ends_block
                || entry == Operand::Slot(plan.to)
                || (changes_globals && this.is_global(entry))
        });
        if let Some((Variable::Local(slot), _)) = site.and_then(|site| site.callee) {
            self.code.needs_prologue |=
                self.body.call.is_none() && !self.assigned.contains(slot as u8);
        }

        let (to, target, end) = (plan.to, plan.target, offset + 1 + u32::from(absorbs_next));
        let calls_function = site.filter(|_| builtin.is_none());
        if calls_function.and_then(|site| self.inline(site, &plan, end)).is_none() {
            (calls_function.is_none() || self.body.call.is_none()).then_some(())?;
            self.select_with_spills(&mut plan, kept);
            self.emit(plan, end);
        }
        self.stack.truncate(kept);
        if let Some(label) = target.filter(|_| !matches!(op, Op::Loop(_))) {
            let otherwise = self.assigned;
            if let Op::Given(Variable::Local(slot)) = op {
                self.assigned.set(slot as u8, true);
            }
            self.note_jump(label, self.stack.clone());
            self.assigned = otherwise;
        }
        if !absorbs_next {
            self.stack.extend((to..).take(pushes as usize).map(Operand::Slot));
        } else if let Op::Store(_) = next {
            self.assign(to);
        }
        self.body.offset = end - 1;
        Some(())
    }

    /// Sends a plan's result straight to the store, jump or inlined return that takes it, unless a label
    /// stands between. Says whether the next instruction then has nothing left to do.
    fn absorb(&self, next: Op, plan: &mut Plan) -> bool {
        let is_comparison =
            matches!(plan.op, Some(Op::Binary(operator)) if operator.opposite().is_some());
        let code = &self.body.function.chunk.code;
        match next {
            // The result of an inlined call goes straight to where the call's would.
            _ if let Some(call) = self.body.call
                && matches!(next, Op::Return | Op::Jump(_))
                && next.target().is_none_or(|target| code[target as usize] == Op::Return)
                && !self.is_label(plan.offset + 1) =>
            {
                plan.to = self.code.plans[call as usize].to;
                return false;
            }
            _ if self.is_label(plan.offset + 1) => return false,
            Op::Store(variable) if let Some(slot) = self.slot_of(variable) => plan.to = slot,
            Op::JumpIfTrue(target)
                if is_comparison || matches!(plan.op, Some(Op::Given(Variable::Local(_)))) =>
            {
                (plan.jump_if, plan.target) = (Some(true), Some(target))
            }
            Op::JumpIfFalse(target) if is_comparison => {
                (plan.jump_if, plan.target) = (Some(false), Some(target))
            }
            _ => return false,
        }
        true
    }

    /// Finds an instruction, putting as few of the operands in slots as it takes.
    fn select_with_spills(&mut self, plan: &mut Plan, kept: usize) {
        let original = self.stack[kept..].to_vec();
        let unslotted = (0..original.len()).filter(|&it| !matches!(original[it], Operand::Slot(_)));
        let mut candidates = unslotted.chain(0..original.len());
        (plan.under, plan.operands) = (self.stack[..kept].to_vec(), original.clone());
        (plan.opcode, plan.instruction) = loop {
            match (self.select(plan), candidates.next()) {
                (Some(choice), _) => break choice,
                (None, Some(index)) => plan.operands[index] = self.own_slot(kept + index),
                (None, None) => {
                    plan.operands.clone_from(&original);
                    break Default::default();
                }
            }
        };
        plan.instruction.to = plan.to;
        (0..original.len())
            .filter(|&it| plan.operands[it] != original[it])
            .for_each(|it| self.spill(kept + it));
    }
}
