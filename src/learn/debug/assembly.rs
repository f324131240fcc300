//! Compiled code as assembly, which runs with the same output.

use std::fmt::{Result, Write};

use super::listing::{Namer, labels, shown_length};
use crate::bytecode::{Chunk, Constant, Globals, Literal, Op, Variable};
use crate::number::{Context, Number};
use crate::value::Value;

pub(crate) fn assembly(main: &Chunk, globals: &Globals) -> String {
    let mut out = String::new();
    write_chunk(main, globals, 0, &mut out).expect("a string can always be written");
    out
}

/// A listing cuts a long constant short, and this does not.
fn in_full(chunk: &Chunk, offset: usize, index: u32) -> Option<String> {
    let (context, written) = (Context::default(), chunk.source.slice(chunk.spans[offset]));
    match &chunk.constants[index as usize] {
        Constant::Number(_) if Number::is_well_formed(written) => Some(written.to_owned()),
        Constant::Number(number) => number.to_exact_text(&context).ok(),
        Constant::String(text) | Constant::Field(text) => {
            Some(Value::from(&**text).preview(usize::MAX / 4, &context))
        }
        _ => None,
    }
}

fn write_chunk(chunk: &Chunk, globals: &Globals, level: usize, out: &mut String) -> Result {
    let labels = labels(chunk);
    let (namer, indent) = (Namer::new(chunk, globals, &labels), "    ".repeat(level.min(8)));
    let margin = indent.get(4..).unwrap_or("");
    let is_captured =
        |slot| chunk.shared.iter().any(|it| it.slot == slot && it.captured_from.is_some());
    let outer = chunk.code.iter().filter_map(|op| match *op {
        Op::Store(it @ Variable::Global(_)) if level > 0 => Some(namer.variable(it)),
        Op::Store(it @ Variable::Shared(slot)) if is_captured(slot) => Some(namer.variable(it)),
        _ => None,
    });
    std::collections::BTreeSet::from_iter(outer)
        .iter()
        .try_for_each(|name| writeln!(out, "{indent}outer {name}"))?;
    let mut is_stored = false;
    for (offset, &op) in chunk.code.iter().enumerate().take(shown_length(chunk) + 1) {
        namer
            .label(offset as u32)
            .iter()
            .try_for_each(|label| writeln!(out, "{margin}{label}:"))?;
        let operand = match op {
            _ if offset == shown_length(chunk) || std::mem::take(&mut is_stored) => continue,
            Op::Closure(child) => {
                let child = &chunk.children[child as usize];
                is_stored = matches!(chunk.code[offset + 1], Op::Store(it) if namer.variable(it) == &*child.name)
                    && namer.label(offset as u32 + 1).is_none();
                let parameter = |it: usize| {
                    [&*child.locals[it], if it < child.required_parameters() { "" } else { "?" }]
                        .concat()
                };
                let parameters = Vec::from_iter((0..child.parameters).map(parameter)).join(", ");
                writeln!(
                    out,
                    "{indent}{} {}({parameters})",
                    if is_stored { "fn" } else { "CLOSURE" },
                    child.name
                )?;
                crate::base::limits::recurse_lightly(level, || {
                    write_chunk(child, globals, level + 1, out)
                })?;
                writeln!(out, "{indent}end")?;
                continue;
            }
            Op::Push(Literal::Constant(index)) => {
                in_full(chunk, offset, index).or_else(|| namer.operand(op))
            }
            Op::Import(import) => {
                let import = &chunk.imports[import as usize];
                let alias = globals
                    .prefix(import.namespace)
                    .map(|it| format!(" as {it}"))
                    .unwrap_or_default();
                Some(
                    Value::from(&*import.path).preview(usize::MAX / 4, &Context::default())
                        + &alias,
                )
            }
            _ => namer.operand(op),
        };
        writeln!(
            out,
            "{indent}{}",
            format!("{} {}", op.mnemonic(), operand.unwrap_or_default()).trim_end()
        )?;
    }
    Ok(())
}
