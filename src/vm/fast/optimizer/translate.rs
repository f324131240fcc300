//! One pass over the plain code, with a stack of operands in place of the stack of values.
//!
//! A load pushes the variable's slot and emits nothing. It is copied to the stack's own slot only
//! if something could change the variable first, or the code is about to jump.

use foldhash::{HashMap, HashSet};

use super::fuse::fuse_pairs;
use super::runs::find_runs;
use super::select::Selector;
use super::{Environment, FastCode, Instruction, Opcode, Operand, Plan, WINDOW};
use crate::base::{Binary, Unary};
use crate::bytecode::{Chunk, Literal, Op, Variable};

/// Which slots are sure to have a value.
#[derive(Clone, Copy, Default)]
struct Assigned([u64; WINDOW / 64]);

impl Assigned {
    fn insert(&mut self, slot: u8) {
        self.0[usize::from(slot / 64)] |= 1 << (slot % 64);
    }

    fn contains(self, slot: u8) -> bool {
        self.0[usize::from(slot / 64)] >> (slot % 64) & 1 == 1
    }

    fn keep_common(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(ours, theirs)| *ours &= theirs);
    }
}

struct Translator<'a> {
    chunk: &'a Chunk,
    selector: Selector<'a>,
    /// The slot of the bottom of the operand stack.
    bottom: u8,
    stack: Vec<Operand>,
    assigned: Assigned,
    /// What is assigned on every jump so far to each label ahead.
    assigned_at: HashMap<u32, Assigned>,
    targets: HashSet<u32>,
    /// The instruction being translated, and the first that no plan has covered yet.
    offset: u32,
    uncovered: u32,
    reads_unassigned: bool,
    instructions: Vec<Instruction>,
    plans: Vec<Plan>,
}

/// Declines a chunk whose frame would not fit the window, or whose loops do not start at their tops.
pub(crate) fn translate(chunk: &Chunk, environment: &dyn Environment) -> Option<FastCode> {
    (!chunk.has_side_entry).then_some(())?;
    let spare = (WINDOW - 1).checked_sub(chunk.locals.len() + chunk.max_depth)?;
    // The newest globals are the ones that the newest code is likely to use.
    let globals = if chunk.is_top_level { environment.global_count() } else { 0 };
    let windowed = globals.saturating_sub(spare)..globals;
    let mut assigned = Assigned::default();
    let with_value = windowed
        .clone()
        .filter(|&global| environment.has_value(global as u32))
        .map(|global| global - windowed.start);
    with_value.chain(0..chunk.required_parameters()).for_each(|slot| assigned.insert(slot as u8));
    let mut translator = Translator {
        chunk,
        bottom: (chunk.locals.len() + windowed.len()) as u8,
        selector: Selector { chunk, environment, windowed, assumes: 0 },
        stack: Vec::new(),
        assigned,
        assigned_at: HashMap::default(),
        targets: chunk.code.iter().filter_map(|op| op.target()).collect(),
        offset: 0,
        uncovered: 0,
        reads_unassigned: false,
        instructions: Vec::new(),
        plans: Vec::new(),
    };
    let labels = translator.run();
    let Translator {
        selector: Selector { windowed, assumes, .. },
        mut instructions,
        mut plans,
        reads_unassigned,
        ..
    } = translator;
    for (instruction, plan) in instructions.iter_mut().zip(&mut plans) {
        // A loop that is a whole statement goes round without starting the statement again.
        let is_restart = |target| {
            matches!(plan.op, Some(Op::Loop(_))) && chunk.statements.binary_search(&target).is_ok()
        };
        plan.target = plan.target.map(|target| labels[&target] + u32::from(is_restart(target)));
        instruction.target = plan.target.unwrap_or(0);
    }
    instructions.push(Instruction::default());
    fuse_pairs(&mut instructions, &plans);
    find_runs(&mut instructions, &mut plans);
    let handlers = chunk
        .handlers
        .iter()
        .filter_map(|handler| Some((handler.target, *labels.get(&handler.target)?)))
        .collect();
    // Only a function with functions inside it makes cells, or passes them on.
    let needs_prologue =
        reads_unassigned || !(chunk.shared.is_empty() || chunk.children.is_empty());
    if !needs_prologue && !chunk.is_top_level {
        mark_recursion(chunk, environment, &mut instructions, &plans);
    }
    Some(FastCode { instructions, plans, handlers, windowed, needs_prologue, assumes })
}

fn mark_recursion(
    chunk: &Chunk,
    environment: &dyn Environment,
    instructions: &mut [Instruction],
    plans: &[Plan],
) {
    for (instruction, plan) in instructions.iter_mut().zip(plans) {
        if let (Opcode::Call(kind), Some(Op::Call(site))) = (instruction.opcode, plan.op)
            && let Some((_, global)) = chunk.calls[site as usize].callee
            && environment.name(global) == &*chunk.name
            && usize::from(instruction.b) == chunk.parameters
        {
            instruction.opcode = Opcode::Recurse(kind);
        }
    }
}

impl Translator<'_> {
    /// Returns where each label has ended up.
    fn run(&mut self) -> HashMap<u32, u32> {
        let depths = self.chunk.depths();
        let mut labels = HashMap::default();
        let mut falls_through = true;
        let mut statements = self.chunk.statements.iter().copied().peekable();
        while let Some(&op) = self.chunk.code.get(self.offset as usize) {
            let starts_statement = statements.next_if_eq(&self.offset).is_some();
            if let Some(depth) = depths[self.offset as usize] {
                if self.targets.contains(&self.offset) {
                    self.arrive_at_label(depth as usize, falls_through);
                    labels.insert(self.offset, self.instructions.len() as u32);
                }
                if starts_statement {
                    self.bookkeeping(Vec::new(), self.bottom, self.bottom, self.uncovered);
                }
                self.instruction(op);
                falls_through = op.falls_through();
            }
            self.offset += 1;
        }
        labels
    }

    fn arrive_at_label(&mut self, depth: usize, falls_through: bool) {
        if falls_through {
            self.spill_where(self.stack.len(), |_| true);
            self.note_jump(self.offset);
        }
        self.assigned = self.assigned_at.remove(&self.offset).unwrap_or_default();
        self.stack = (0..depth).map(|position| self.own_slot(position)).collect();
        self.uncovered = self.offset;
    }

    fn note_jump(&mut self, target: u32) {
        self.assigned_at.entry(target).or_insert(self.assigned).keep_common(self.assigned);
    }

    fn own_slot(&self, position: usize) -> Operand {
        Operand::Slot(self.bottom + position as u8)
    }

    fn instruction(&mut self, op: Op) {
        let depth = self.stack.len();
        match op {
            Op::Push(literal) => self.stack.push(Operand::Literal(literal)),
            Op::Pick(distance) => self.stack.push(self.stack[depth - 1 - distance as usize]),
            Op::Pop(count) => self.stack.truncate(depth - count as usize),
            Op::Load(variable) => self.load(variable),
            Op::Unary(Unary::Negate)
                if let Operand::Literal(Literal::Int(n @ 0..)) = &mut self.stack[depth - 1] =>
            {
                *n = -*n
            }
            Op::IsProduct(site)
                if let glued = &self.chunk.glued[site as usize]
                    && !glued.was_unit.get()
                    && glued.names.iter().any(|&it| self.selector.environment.has_value(it)) =>
            {
                self.stack.push(Operand::Literal(Literal::Bool(true)))
            }
            Op::Store(variable) if let Some(slot) = self.selector.slot_of(variable) => {
                self.spill_where(depth - 1, |entry| entry == Operand::Slot(slot));
                self.copy(depth - 1, slot, self.offset + 1);
                self.stack.pop();
                self.assigned.insert(slot);
            }
            Op::Try(handler) => {
                self.spill_where(depth, |_| true);
                self.note_jump(handler);
            }
            Op::JumpIfFalse(_)
                if self.stack[depth - 1] == Operand::Literal(Literal::Bool(true)) =>
            {
                self.stack.pop();
            }
            // A jump to a return may as well return.
            Op::Jump(target) if self.chunk.code[target as usize] == Op::Return => {
                self.note_jump(target);
                self.plan(Op::Return);
            }
            _ => self.plan(op),
        }
    }

    fn load(&mut self, variable: Variable) {
        let environment = self.selector.environment;
        match (self.selector.slot_of(variable), variable) {
            (Some(slot), _) if self.assigned.contains(slot) => self.stack.push(Operand::Slot(slot)),
            (None, Variable::Global(global)) if environment.has_value(global) => {
                self.stack.push(Operand::Global(global))
            }
            (slot, _) => {
                self.reads_unassigned |= slot.is_some();
                self.plan(Op::Load(variable));
                // A load that succeeds proves that there is a value, unless a builtin stood in.
                if let (Some(slot), false) = (
                    slot,
                    matches!(variable, Variable::Global(global) if environment.is_builtin(global)),
                ) {
                    self.assigned.insert(slot);
                }
            }
        }
    }

    /// Copies each chosen entry below a position to its own slot.
    fn spill_where(&mut self, below: usize, is_chosen: impl Fn(Operand) -> bool) {
        for position in 0..below {
            if is_chosen(self.stack[position]) {
                self.spill(position);
            }
        }
    }

    fn spill(&mut self, position: usize) {
        if self.stack[position] != self.own_slot(position) {
            self.copy(position, self.bottom + position as u8, self.uncovered);
            self.stack[position] = self.own_slot(position);
        }
    }

    fn copy(&mut self, position: usize, to: u8, covered_until: u32) {
        self.bookkeeping(
            vec![self.stack[position]],
            self.bottom + position as u8,
            to,
            covered_until,
        )
    }

    /// Emits a plan that stands for no plain instruction of its own.
    fn bookkeeping(&mut self, operands: Vec<Operand>, first: u8, to: u8, covered_until: u32) {
        let plan = Plan {
            op: None,
            offset: self.offset,
            covers: self.uncovered..covered_until,
            operands,
            updated: None,
            first,
            to,
            jump_if: None,
            target: None,
            run: None,
        };
        let instruction = self.selector.select(&plan).expect("every operand can be copied");
        self.emit(instruction, plan);
    }

    fn emit(&mut self, instruction: Instruction, plan: Plan) {
        self.uncovered = plan.covers.end;
        self.instructions.push(instruction);
        self.plans.push(plan);
    }

    fn plan(&mut self, op: Op) {
        let (pops, pushes) = op.stack_effect(self.chunk);
        let kept = self.stack.len() - pops as usize;
        let first = self.bottom + kept as u8;
        let mut plan = Plan {
            op: Some(op),
            offset: self.offset,
            covers: 0..0,
            operands: self.stack[kept..].to_vec(),
            updated: None,
            first,
            to: first,
            jump_if: None,
            target: op.target(),
            run: None,
        };
        let absorbs_next = pushes == 1 && self.absorb_next(&mut plan);
        if let Op::Call(site) = op
            && let Some((Variable::Local(slot), _)) = self.chunk.calls[site as usize].callee
        {
            self.reads_unassigned |= !self.assigned.contains(slot as u8);
        }
        let bottom = self.bottom;
        let is_top_level = self.chunk.is_top_level;
        let changes_globals = self.may_change_globals(op);
        // A sum looks past a jump or a label for the place that it grows.
        let ends_block = self.takes_sum(op).is_some_and(|next| {
            matches!(next, Op::Jump(_)) || self.targets.contains(&(self.offset + 1))
        });
        self.spill_where(kept, |entry| match entry {
            _ if plan.target.is_some() || ends_block => true,
            Operand::Slot(slot) => {
                slot == plan.to || (changes_globals && is_top_level && slot < bottom)
            }
            Operand::Global(_) => changes_globals,
            Operand::Literal(_) => false,
        });
        let instruction = self.select_with_spills(&mut plan, kept);
        if let Some(target) = plan.target.filter(|&target| target > self.offset) {
            let otherwise = self.assigned;
            if let Op::Given(Variable::Local(slot)) = op {
                self.assigned.insert(slot as u8);
            }
            self.note_jump(target);
            self.assigned = otherwise;
        }
        if self.takes_sum(op) == Some(Op::UpdateIndex) {
            plan.updated = self.stack[..kept].last_chunk().copied();
        }
        self.stack.truncate(kept);
        if absorbs_next {
            self.offset += 1;
        } else {
            self.stack.extend((first..).take(pushes as usize).map(Operand::Slot));
        }
        if plan.to != first {
            self.assigned.insert(plan.to);
        }
        plan.covers = self.uncovered..self.offset + 1;
        self.emit(instruction, plan);
    }

    /// Lets a plan do the store or the jump that takes its result, unless a label stands between.
    fn absorb_next(&self, plan: &mut Plan) -> bool {
        let is_comparison =
            matches!(plan.op, Some(Op::Binary(operator)) if operator.opposite().is_some());
        match self.chunk.code[self.offset as usize + 1] {
            _ if self.targets.contains(&(self.offset + 1)) => return false,
            Op::Store(variable) if let Some(slot) = self.selector.slot_of(variable) => {
                plan.to = slot
            }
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

    /// The next instruction, if this one is an `ADD`.
    fn takes_sum(&self, op: Op) -> Option<Op> {
        (op == Op::Binary(Binary::Add)).then(|| self.chunk.code[self.offset as usize + 1])
    }

    fn may_change_globals(&self, op: Op) -> bool {
        match op {
            Op::Call(site) => {
                // A push onto a heap calls its `key`.
                let builtin =
                    self.selector.environment.sure_builtin(&self.chunk.calls[site as usize]);
                matches!(builtin, None | Some(super::Shortcut::Push))
            }
            // A sum may grow, in place, the variable that it is about to be stored in.
            _ if let Some(Op::Store(variable)) = self.takes_sum(op) => {
                self.selector.slot_of(variable).is_none()
            }
            _ => matches!(op, Op::Store(_) | Op::Print | Op::Import(_)),
        }
    }

    /// Finds an instruction, putting as few of the operands in slots as it takes.
    fn select_with_spills(&mut self, plan: &mut Plan, kept: usize) -> Instruction {
        let original = plan.operands.clone();
        let unslotted =
            (0..original.len()).filter(|&index| !matches!(original[index], Operand::Slot(_)));
        let mut candidates = unslotted.chain(0..original.len());
        loop {
            if let Some(instruction) = self.selector.select(plan) {
                (0..original.len())
                    .filter(|&index| plan.operands[index] != original[index])
                    .for_each(|index| self.spill(kept + index));
                return instruction;
            }
            let Some(index) = candidates.next() else {
                plan.operands = original;
                return Instruction::default();
            };
            plan.operands[index] = self.own_slot(kept + index);
        }
    }
}
