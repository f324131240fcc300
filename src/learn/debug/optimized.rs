//! The listing of what the fast loop runs, beside the plain instructions that each row stands for.

use std::rc::Rc;

use foldhash::HashMap;

use super::listing::{Listing, Namer, heading, labels};
use crate::bytecode::slots::Opcode;
use crate::bytecode::{CallSite, Op, Shortcut, Variable};
use crate::number::Context;
use crate::value::fast_code::{FastCode, Operand, Plan};
use crate::value::{Closure, Prototype, Value};
use crate::vm::optimizer::{Environment, Run};
use crate::vm::{Vm, optimizer};

/// A function is translated at its first call, by when the globals that it uses are likely to be set,
/// and the script's functions defined.
struct AtFirstCall<'a>(&'a Vm, HashMap<Variable, Rc<Prototype>>);

impl Environment for AtFirstCall<'_> {
    fn value(&self, global: u32) -> Option<Value> {
        let closure = |it| Value::Closure(Rc::new(Closure::new(Rc::clone(it), Box::default())));
        self.1.get(&Variable::Global(global)).map(closure).or_else(|| self.0.value(global))
    }

    fn global_count(&self) -> usize {
        self.0.global_count()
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

pub(crate) fn listings(main: &Rc<Prototype>, vm: &Vm) -> impl Iterator<Item = Optimized> {
    let (later, mut waiting) = (AtFirstCall(vm, optimizer::definitions(main)), vec![main]);
    let functions = std::iter::from_fn(move || {
        waiting.pop().inspect(|it| waiting.extend(it.children.iter().rev()))
    });
    functions.map(move |function| {
        let chunk = &function.chunk;
        let labels = labels(chunk);
        let namer = Namer::new(chunk, &vm.globals, &labels);
        let plain = |reason| Optimized::Plain { listing: namer.listing(), reason };
        let code = match chunk.is_top_level {
            true if !chunk.has_loop => return plain("each instruction runs only once"),
            true => optimizer::translate(function, vm),
            false => optimizer::translate(function, &later),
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
    let variables = match namer.chunk.is_top_level {
        true => &namer.globals.names()[code.windowed.clone()],
        false => &namer.chunk.locals[..],
    };
    let row = |plan: &Plan, namer: &Namer<'_>, depths: &[Option<u32>]| {
        let spell = |offset: u32| {
            let op = namer.chunk.code[offset as usize];
            format!("{} {}", op.mnemonic(), namer.operand(op).unwrap_or_default())
                .trim_end()
                .to_owned()
        };
        FastRow {
            op: match plan.run.map(|number| Run::numbered(number.into())) {
                Some(run) => format!("{} +{}", plan.opcode, run.width() - 1),
                None => plan.opcode.to_string(),
            },
            formula: describe(namer, variables, code, plan),
            plain: plan.covers.clone().map(spell).collect::<Vec<_>>().join(", "),
            depth: depths[plan.covers.end as usize],
            line: namer.chunk.line_of(plan.offset as usize),
        }
    };
    let depths = namer.chunk.depths();
    let in_its_function = |plan| match code.call_round(plan).and_then(|call| call.callee.as_ref()) {
        Some(inlined) => {
            let chunk = &inlined.chunk;
            row(plan, &Namer::new(chunk, namer.globals, &labels(chunk)), &chunk.depths())
        }
        None => row(plan, namer, &depths),
    };
    code.plans.iter().map(in_its_function).collect()
}

/// A plan as a formula. `s0`, `s1` and so on are the places of the operand stack.
fn describe(namer: &Namer<'_>, variables: &[Rc<str>], code: &FastCode, plan: &Plan) -> String {
    let slot = |slot: u8| {
        variables.get(usize::from(slot)).map_or_else(
            || format!("s{}", usize::from(slot) - variables.len()),
            ToString::to_string,
        )
    };
    let name = |operand: &Operand| match *operand {
        Operand::Slot(index) => slot(index),
        Operand::Constant(index) => {
            code.constants[index as usize].preview(100, &Context::default())
        }
        Operand::Global(global) => namer.globals.name(global).to_owned(),
    };
    let operands: Vec<_> = plan.operands.iter().map(name).collect();
    let formula = match plan.op {
        None if plan.opcode == Opcode::Release => return "free the call's variables".to_owned(),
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
