//! Says what the next instruction will do, with the values that it will do it to.

use crate::base::plural;
use crate::bytecode::Op;
use crate::learn::debug::listing::{Namer, labels};
use crate::value::Value;
use crate::vm::Vm;

/// Code and values are between backticks.
pub(super) fn sentence(vm: &Vm) -> String {
    let frame = vm.current_frame();
    let (chunk, labels) = (frame.chunk, labels(frame.chunk));
    let (op, namer) = (chunk.code[frame.offset], Namer::new(chunk, &vm.globals, &labels));
    let operand = namer.operand(op).unwrap_or_default();
    let inputs =
        &frame.operands[frame.operands.len().saturating_sub(op.stack_effect(chunk).0 as usize)..];
    let show = |value: &Value| {
        // A fraction is shown as one, and what has to be rounded is marked.
        let number = value.as_number().filter(|it| !it.is_shown_exactly(&vm.context.unlimited()));
        match number
            .as_ref()
            .filter(|it| it.size_in_digits() <= 12)
            .map(|it| it.to_fraction_text(&vm.context))
        {
            Some(Ok(fraction)) => fraction,
            _ => [
                if number.is_some() { "≈" } else { "" },
                &value.preview(30, &vm.context).replace('`', "'"),
            ]
            .concat(),
        }
    };
    let shown: Vec<_> = inputs.iter().take(8).map(show).collect();
    let input = |index: usize| shown.get(index).map_or("", String::as_str);
    let (a, b, c) = (input(0), input(1), input(2));
    match op {
        Op::Push(_) => format!("Push `{}` onto the stack.", operand.replace('`', "'")),
        Op::Pi => "Push `π` onto the stack.".into(),
        Op::Load(_) => format!("Push the value of `{operand}`."),
        Op::Store(_) => format!("Pop `{a}`, and store it in `{operand}`."),
        Op::Given(_) => format!("Push whether `{operand}` has been given a value."),
        Op::Pop(1) => format!("Pop `{a}`, which is not needed."),
        Op::Pop(count) => format!("Pop {count} values that are no longer needed."),
        Op::Pick(0) => "Push a copy of the top value.".into(),
        Op::Pick(distance) => format!("Push a copy of the value that is {distance} below the top."),
        Op::Swap => format!("Exchange `{a}` and `{b}`."),
        Op::Print if a == "nil" => "Pop `nil`, which is not printed.".into(),
        Op::Print => format!("Pop `{a}`, and print it."),
        Op::IsProduct(_) => {
            format!("Push whether `{operand}` names a variable, and so is no unit.")
        }
        Op::Binary(_) => {
            let symbol = op.operator().map_or("", |it| it.symbol()).replace('_', " ");
            let [left, right] = [a, b].map(|it| {
                let is_compound = it.contains(['-', '/', ' ']) && !it.starts_with(['"', '[', '{']);
                if is_compound { format!("({it})") } else { it.to_owned() }
            });
            format!("Pop `{b}` and `{a}`, and push the result of `{left} {symbol} {right}`.")
        }
        Op::Unary(operator) => {
            format!("Pop `{a}`, apply `{}`, and push the result.", operator.symbol())
        }
        Op::Unit(_) => format!("Give `{a}` the unit `{operand}`."),
        Op::DefineUnit(_) if a == "nil" => format!("Make `{operand}` a dimension of its own."),
        Op::DefineUnit(_) => format!("Make `{operand}` a unit, whose size is `{a}`."),
        Op::Convert(_) => format!("Convert `{a}` to `{operand}`."),
        Op::Jump(_) => format!("Jump forward to `{operand}`."),
        Op::JumpIfFalse(_) | Op::JumpIfTrue(_) => {
            let jumps = (a == "true") == matches!(op, Op::JumpIfTrue(_));
            let then =
                if jumps { format!("jump to `{operand}`") } else { "carry straight on".into() };
            format!("Pop the condition. It is `{a}`, so {then}.")
        }
        Op::Loop(_) => format!("Go back to `{operand}`, the start of the loop."),
        Op::Iterate => {
            format!("Pop `{a}`, and start a loop over it. Its state stays on the stack.")
        }
        Op::Next(_) => {
            format!("Push the loop's next item or, if there is none, jump to `{operand}`.")
        }
        Op::Try(_) => format!("Start a `try` block. An error inside it goes to `{operand}`."),
        Op::Call(site) => {
            let (name, arguments) = match chunk.calls[site as usize].callee {
                Some((variable, _)) => (namer.variable(variable), &shown[..]),
                None => (a, &shown[1..]),
            };
            let more = if inputs.len() > shown.len() { ", …" } else { "" };
            format!(
                "Call `{name}({}{more})`. Its result will be left on the stack.",
                arguments.join(", ")
            )
        }
        Op::Return => {
            format!("End this call of `{}`, and hand `{a}` back to the caller.", chunk.name)
        }
        Op::Closure(_) => {
            format!("Make the function `{operand}`, and push it. It does not run yet.")
        }
        Op::Import(_) => format!("Run the file `{operand}`, unless it has run already."),
        Op::List(count) => {
            format!("Pop {}, and push a list of them.", plural(count as usize, "value"))
        }
        Op::Map(count) => format!(
            "Pop {} with its value, and push a map.",
            if count == 1 { "a key" } else { "each key" }
        ),
        Op::Extend(count) => format!("Add {count} more values to what is being built."),
        Op::Range(_) => format!("Pop `{b}` and `{a}`, and push the range `{a}{operand}{b}`."),
        Op::RangeBy(_) => format!("Pop three values, and push the range `{a}{operand}{b} by {c}`."),
        Op::Unpack(count) => format!("Pop `{a}`, and push its {count} items."),
        Op::Index => format!("Pop `{b}` and `{a}`, and push the item at `{b}`."),
        Op::Slice(_) => format!("Pop `{b}` and `{a}`, and push the part at `{b}`."),
        Op::IndexFrom(_) => format!("Pop `{b}` and `{a}`, and push the part from `{b}` on."),
        Op::SetIndex => format!("Store `{a}` at `{c}` in `{b}`."),
        Op::UpdateIndex => format!("Store `{c}` at `{b}` in `{a}`."),
        Op::Format(_) => format!("Turn `{a}` into text, in the format `{operand}`."),
        Op::Join(count) => {
            format!("Pop {}, and push them as one string.", plural(count as usize, "piece"))
        }
    }
}
