//! The listing of what the fast loop runs, beside the plain instructions that each row stands for.

use std::rc::Rc;

use super::listing::{Listing, Namer, heading, labels, with_functions};
use crate::bytecode::slots::{FastCode, Operand, Plan};
use crate::bytecode::{CallSite, Chunk, Op, Shortcut, slots};
use crate::vm::optimizer::{Environment, Run};
use crate::vm::{Vm, optimizer};

/// A function is translated at its first call, by when the globals that it uses are likely to be set.
struct AtFirstCall<'a>(&'a Vm);

impl Environment for AtFirstCall<'_> {
    fn global_count(&self) -> usize {
        self.0.global_count()
    }

    fn name(&self, global: u32) -> &str {
        self.0.name(global)
    }

    fn has_value(&self, global: u32) -> bool {
        self.0.globals.is_assigned(global)
    }

    fn is_builtin(&self, global: u32) -> bool {
        self.0.is_builtin(global)
    }

    fn sure_builtin(&self, site: &CallSite) -> Option<Shortcut> {
        self.0.sure_builtin(site)
    }
}

pub(crate) enum Optimized {
    Fast { name: Rc<str>, heading: String, rows: Vec<FastRow> },
    Plain { listing: Listing, reason: &'static str },
}

pub(crate) struct FastRow {
    pub op: String,
    pub formula: String,
    /// The plain instructions that it stands for, and the stack's depth after them.
    pub plain: String,
    pub depth: Option<u32>,
    pub line: usize,
}

pub(crate) fn listings(main: &Chunk, vm: &Vm) -> impl Iterator<Item = Optimized> {
    with_functions(main).into_iter().map(|chunk| {
        let labels = labels(chunk);
        let namer = Namer::new(chunk, &vm.globals, &labels);
        let plain = |reason| Optimized::Plain { listing: namer.listing(), reason };
        let code = match chunk.is_top_level {
            true if !chunk.has_loop => return plain("each instruction runs only once"),
            true => optimizer::translate(chunk, vm),
            false => optimizer::translate(chunk, &AtFirstCall(vm)),
        };
        let Some(code) = code else { return plain("its frame is too large") };
        Optimized::Fast {
            name: Rc::clone(&chunk.name),
            heading: heading(chunk),
            rows: rows(&namer, &code),
        }
    })
}

fn rows(namer: &Namer<'_>, code: &FastCode) -> Vec<FastRow> {
    let (chunk, depths) = (namer.chunk, namer.chunk.depths());
    let spell = |offset: u32| {
        let op = chunk.code[offset as usize];
        format!("{} {}", op.mnemonic(), namer.operand(op).unwrap_or_default()).trim_end().to_owned()
    };
    let row = |(plan, instruction): (&Plan, &slots::Instruction)| FastRow {
        op: match plan.run.map(|number| Run::numbered(number.into())) {
            Some(run) => format!("{} +{}", instruction.opcode, run.width() - 1),
            None => instruction.opcode.to_string(),
        },
        formula: describe(namer, code, plan),
        plain: plan.covers.clone().map(spell).collect::<Vec<_>>().join(", "),
        depth: depths[plan.covers.end as usize],
        line: chunk.line_of(plan.offset as usize),
    };
    code.plans.iter().zip(&code.instructions).map(row).collect()
}

/// A plan as a formula. `s0`, `s1` and so on are the places of the operand stack.
fn describe(namer: &Namer<'_>, code: &FastCode, plan: &Plan) -> String {
    let variables = if namer.chunk.is_top_level {
        &namer.globals.names()[code.windowed.clone()]
    } else {
        &namer.chunk.locals[..]
    };
    let slot = |slot: u8| {
        variables.get(usize::from(slot)).map_or_else(
            || format!("s{}", usize::from(slot) - variables.len()),
            ToString::to_string,
        )
    };
    let name = |operand: &Operand| match *operand {
        Operand::Slot(index) => slot(index),
        Operand::Literal(literal) => namer.literal(literal),
        Operand::Global(global) => namer.globals.name(global).to_owned(),
    };
    let operands: Vec<_> = plan.operands.iter().map(name).collect();
    let formula = match plan.op {
        None if operands.is_empty() => return "new checking budget".to_owned(),
        None => operands.concat(),
        Some(op) if let Some(operator) = op.operator() => {
            operands.join(&format!(" {} ", operator.symbol()))
        }
        Some(Op::Index) => format!("{}[{}]", operands[0], operands[1]),
        Some(op) => [op.mnemonic().to_lowercase()]
            .into_iter()
            .chain(namer.operand(op).filter(|_| op.target().is_none()))
            .chain(operands)
            .collect::<Vec<_>>()
            .join(" "),
    };
    let has_result = plan.op.is_none_or(|op| op.stack_effect(namer.chunk).1 == 1);
    let target = plan.target.map(|target| format!(" → {target}")).unwrap_or_default();
    match plan.jump_if {
        Some(when) => format!("{} {formula}{target}", if when { "if" } else { "unless" }),
        None if has_result => format!("{} = {formula}{target}", slot(plan.to)),
        None => formula + &target,
    }
}
