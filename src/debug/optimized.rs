//! The listing of what the fast loop runs, beside the plain instructions that each step stands for.

use serde_json::json;

use super::Format;
use super::listing::{Namer, assemble, heading, labels, list_chunk, with_functions};
use super::table::{escape_markdown, markdown_table, text_table};
use crate::bytecode::{CallSite, Chunk, Op};
use crate::optimizer::{self, Environment, FastCode, Operand, Step};
use crate::vm::Vm;

/// A function is translated at its first call, by when the globals that it uses are likely to be set.
struct AtFirstCall<'a>(&'a Vm);

impl Environment for AtFirstCall<'_> {
    fn global_count(&self) -> usize {
        self.0.global_count()
    }

    fn has_value(&self, global: u32) -> bool {
        self.0.globals.is_assigned(global)
    }

    fn is_builtin(&self, global: u32) -> bool {
        self.0.is_builtin(global)
    }

    fn sure_builtin(&self, site: &CallSite) -> Option<&'static str> {
        self.0.sure_builtin(site)
    }
}

pub(crate) fn optimized_listing(main: &Chunk, vm: &mut Vm, format: Format) -> String {
    vm.make_room_for_globals();
    let list = |chunk: &Chunk| {
        let code = match chunk.is_top_level {
            true => chunk.has_loop.then(|| optimizer::translate(chunk, vm)).flatten(),
            false => optimizer::translate(chunk, &AtFirstCall(vm)),
        };
        let reason = if chunk.is_top_level && !chunk.has_loop {
            "each instruction runs only once"
        } else {
            "its frame is too large"
        };
        match (code, format) {
            (Some(code), _) => {
                list_fast(&Namer::new(chunk, &vm.globals, &labels(chunk)), &code, format)
            }
            (None, Format::Json) => list_chunk(chunk, &vm.globals, format),
            (None, _) => format!(
                "{}\nThis is left as it is, since {reason}.\n",
                list_chunk(chunk, &vm.globals, format)
            ),
        }
    };
    assemble(&with_functions(main).into_iter().map(list).collect::<Vec<_>>(), format)
}

fn list_fast(namer: &Namer<'_>, code: &FastCode, format: Format) -> String {
    let chunk = namer.chunk;
    let depths = namer.chunk.depths();
    let row = |(index, step): (usize, &Step)| {
        let name = code.instructions[index].opcode().to_string();
        let spell = |offset: u32| {
            Some(chunk.code[offset as usize]).map(|op| {
                format!("{} {}", op.mnemonic(), namer.operand(op).unwrap_or_default())
                    .trim_end()
                    .to_owned()
            })
        };
        vec![
            index.to_string(),
            name,
            describe(namer, code, step),
            step.covers.clone().filter_map(spell).collect::<Vec<_>>().join(", "),
        ]
    };
    let header = ["", "instruction", "does", "stands for"];
    let rows = code.steps.iter().enumerate().map(row).collect::<Vec<_>>();
    match format {
        Format::Text => format!("{}\n{}", heading(chunk), text_table(&header, &rows, None)),
        Format::Markdown => format!(
            "### {}\n\n{}",
            escape_markdown(&heading(chunk)),
            markdown_table(&header, &rows)
        ),
        Format::Json => {
            let instruction = |(row, step): (&Vec<String>, &Step)| {
                json!({
                    "op": row[1],
                    "operand": row[2],
                    "depth": depths[step.covers.end as usize],
                    "line": chunk.line_of(step.offset as usize),
                    "plain": row[3],
                })
            };
            let code: Vec<_> = rows.iter().zip(&code.steps).map(instruction).collect();
            json!({"name": &*chunk.name, "code": code}).to_string()
        }
    }
}

/// A step as a formula. `s0`, `s1` and so on are the places of the operand stack.
fn describe(namer: &Namer<'_>, code: &FastCode, step: &Step) -> String {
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
    let operands: Vec<_> = step.operands.iter().map(name).collect();
    let formula = match step.op {
        None if operands.is_empty() => return "new checking budget".to_owned(),
        None => operands.concat(),
        Some(Op::Binary(operator)) => operands.join(&format!(" {} ", operator.symbol())),
        Some(Op::Index) => format!("{}[{}]", operands[0], operands[1]),
        Some(op) => [op.mnemonic().to_lowercase()]
            .into_iter()
            .chain(namer.operand(op).filter(|_| op.target().is_none()))
            .chain(operands)
            .collect::<Vec<_>>()
            .join(" "),
    };
    let has_result = step.op.is_none_or(|op| op.stack_effect(namer.chunk).1 == 1);
    let target = step.target.map(|target| format!(" → {target}")).unwrap_or_default();
    match step.jump_if {
        Some(when) => format!("{} {formula}{target}", if when { "if" } else { "unless" }),
        None if has_result => format!("{} = {formula}{target}", slot(step.to)),
        None => formula + &target,
    }
}
