//! Follows every path through a chunk, as the verifiers of the JVM and of WebAssembly do.
//!
//! It runs nothing. It only keeps count of the stack, so each instruction is visited once. What it learns
//! on the way, such as the stack's greatest depth, goes into the chunk.

use std::collections::BinaryHeap;

use crate::base::{Diagnostic, Limit, Span, abbreviate, limits, plural};
use crate::bytecode::{Chunk, Handler, Op};

type Result<T = ()> = std::result::Result<T, Diagnostic>;

/// What is known of the stack before an instruction.
#[derive(Clone, Copy, Default)]
struct Stack {
    depth: u32,
    /// The `ITERATE` whose three values are the highest on the stack.
    iteration: Option<usize>,
    /// The instruction by which it was first reached.
    from: Option<usize>,
}

struct Verifier<'a> {
    chunk: &'a Chunk,
    stacks: Vec<Option<Stack>>,
    waiting: Vec<usize>,
}

pub(super) fn verify(chunk: &mut Chunk) -> Result {
    let mut verifier =
        Verifier { chunk, stacks: vec![None; chunk.code.len() + 1], waiting: Vec::new() };
    verifier.reach(0, Stack::default())?;
    while let Some(offset) = verifier.waiting.pop() {
        verifier.visit(offset)?;
    }
    let handlers = verifier.handlers()?;
    let depths: Vec<_> = verifier.stacks.iter().map(|it| it.map(|it| it.depth)).collect();
    chunk.max_depth = depths.iter().flatten().copied().max().unwrap_or(0) as usize;
    chunk.handlers = handlers;
    chunk.has_loop = chunk.code.iter().any(|op| matches!(op, Op::Loop(_)));
    chunk.has_side_entry = has_side_entry(chunk);
    if chunk.is_top_level {
        chunk.statements = statements(chunk, &depths);
    }
    Ok(())
}

impl Verifier<'_> {
    fn error(&self, offset: usize, message: String) -> Diagnostic {
        Diagnostic::new(self.chunk.spans[offset], message)
    }

    fn path(&self, stack: Stack) -> String {
        let way = stack.from.map_or("the start".to_owned(), |offset| {
            format!(
                "line {} (`{}`)",
                self.chunk.line_of(offset),
                abbreviate(self.chunk.source.slice(self.chunk.spans[offset]), 30)
            )
        });
        format!("from {way} it holds {}", plural(stack.depth as usize, "value"))
    }

    fn reach(&mut self, offset: usize, stack: Stack) -> Result {
        if offset == self.chunk.code.len() {
            let (end, name) = (self.chunk.definition.end, &self.chunk.name);
            return Err(Diagnostic::new(
                Span { start: end.saturating_sub(3), end },
                format!("`{name}` can run off its end"),
            )
            .help(format!(
                "every path must finish with `RETURN`, which takes the result from the stack; {}",
                self.path(stack)
            )));
        }
        let Some(known) = self.stacks[offset] else {
            self.stacks[offset] = Some(stack);
            self.waiting.push(offset);
            return Ok(());
        };
        if known.depth != stack.depth {
            return Err(self
                .error(
                    offset,
                    "this place is reached with two different depths of the stack".into(),
                )
                .help(format!(
                    "{}, but {}; each path must leave the same number",
                    self.path(known),
                    self.path(stack)
                )));
        } else if known.iteration != stack.iteration {
            return Err(self.error(
                offset,
                "this place is reached with the state of two different loops".into(),
            ));
        }
        Ok(())
    }

    /// The depth just above the three values of a loop.
    fn floor(&self, iteration: Option<usize>) -> u32 {
        iteration.and_then(|it| self.stacks[it]).map_or(0, |before| before.depth + 2)
    }

    fn visit(&mut self, offset: usize) -> Result {
        let (op, stack) =
            (self.chunk.code[offset], self.stacks[offset].expect("it has been reached"));
        let (pops, pushes) = op.stack_effect(self.chunk);
        let (needed, word) = (
            needs(op, self.chunk),
            self.chunk.source.slice(self.chunk.spans[offset]).split(' ').next().unwrap_or(""),
        );
        if needed > stack.depth {
            let holds = if stack.depth == 0 {
                "is empty".to_owned()
            } else {
                format!("holds only {}", stack.depth)
            };
            let more = match self.chunk.locals[..self.chunk.parameters].first() {
                Some(name) => format!(
                    "arguments are in variables, so they too need the likes of `LOAD {name}`"
                ),
                None => "`DUP` keeps a copy".to_owned(),
            };
            let message = format!(
                "`{word}` needs {}, but the stack {holds} here",
                plural(needed as usize, "value")
            );
            return Err(self.error(offset, message).help(format!("an instruction takes its inputs off the stack, so `PUSH` or `LOAD` them first; {more}")));
        } else if self.chunk.is_top_level && offset + 2 == self.chunk.code.len() && stack.depth > 0
        {
            let count = plural(stack.depth as usize, "value");
            return Err(self
                .error(
                    stack.from.unwrap_or(offset),
                    format!("the program ends with {count} left on the stack"),
                )
                .help("`PRINT` shows a value, `STORE` keeps it, and `POP` throws it away"));
        }
        let (lowest, mut iteration) = (stack.depth - needed, stack.iteration);
        while matches!(op, Op::Pop(_)) && iteration.is_some() && lowest + 3 <= self.floor(iteration)
        {
            iteration = iteration.and_then(|it| self.stacks[it]?.iteration);
        }
        match op {
            Op::Next(_) if iteration.is_none() || self.floor(iteration) != stack.depth => {
                return Err(self.error(
                    offset,
                    "`NEXT` needs the three values of an `ITERATE` on top of the stack".into(),
                ));
            }
            Op::Next(_) => {}
            // It may reach past them, as a comprehension does for its list.
            Op::Pick(_)
                if std::iter::successors(iteration, |&it| self.stacks[it]?.iteration)
                    .map(|it| self.floor(Some(it)))
                    .take_while(|&floor| floor > lowest)
                    .enumerate()
                    .all(|(loops, floor)| lowest + 3 < floor && loops < limits::NESTING) => {}
            _ if lowest < self.floor(iteration) => {
                return Err(self
                    .error(offset, format!("`{word}` reaches into the three values of a loop"))
                    .help("they are for `NEXT` alone, until `POP 3` ends the loop"));
            }
            _ => {}
        }
        let after = Stack { depth: stack.depth - pops + pushes, iteration, from: Some(offset) };
        Limit::StackSize
            .check(after.depth as usize, limits::ITEMS)
            .map_err(|limit| self.error(offset, limit.to_string()))?;
        if let Some(target) = op.target() {
            self.reach(
                target as usize,
                Stack { depth: stack.depth - pops + u32::from(matches!(op, Op::Try(_))), ..after },
            )?;
        }
        if op.falls_through() {
            self.reach(
                offset + 1,
                Stack {
                    iteration: if op == Op::Iterate { Some(offset) } else { iteration },
                    ..after
                },
            )?;
        }
        Ok(())
    }

    /// A `TRY` covers all from itself to its label. An error there goes on with the stack as it found it.
    fn handlers(&self) -> Result<Vec<Handler>> {
        let (code, mut open, mut closed) = (&self.chunk.code, Vec::<Handler>::new(), Vec::new());
        // For each instruction, what the innermost `TRY` round it covers.
        let mut covered = Vec::new();
        for (offset, &op) in code.iter().enumerate() {
            while let Some(handler) = open.pop_if(|it| it.target as usize == offset) {
                closed.push(handler);
            }
            covered.push(open.last().map(|it| it.covers.clone()));
            let Some(Stack { depth, .. }) = self.stacks[offset] else { continue };
            let can_fail = !matches!(op, Op::Pop(_) | Op::Jump(_) | Op::Loop(_));
            if can_fail
                && open.last().is_some_and(|it| depth - op.stack_effect(self.chunk).0 < it.depth)
            {
                return Err(self.error(
                    offset,
                    "this takes a value that was on the stack before its `TRY`".into(),
                ));
            } else if let Op::Try(target) = op {
                if open.last().is_some_and(|it| it.target < target) {
                    return Err(self
                        .error(offset, "a `TRY` inside another must have its label first".into()));
                }
                open.push(Handler { covers: offset as u32 + 1..target, target, depth });
            }
        }
        for (offset, op) in (0..).zip(code).filter(|it| self.stacks[it.0 as usize].is_some()) {
            if op
                .target()
                .and_then(|it| covered[it as usize].as_ref())
                .is_some_and(|it| !it.contains(&offset))
            {
                return Err(
                    self.error(offset as usize, "this jumps into the middle of a `TRY`".into())
                );
            }
        }
        Ok(closed)
    }
}

/// How many values must be on the stack.
fn needs(op: Op, chunk: &Chunk) -> u32 {
    if let Op::Pick(distance) = op { distance + 1 } else { op.stack_effect(chunk).0 }
}

/// Each jump's offset and target.
fn jumps(chunk: &Chunk) -> impl Iterator<Item = (usize, usize)> {
    chunk.code.iter().enumerate().filter_map(|(offset, op)| Some((offset, op.target()? as usize)))
}

/// Whether any jump lands inside a loop, from before its start.
fn has_side_entry(chunk: &Chunk) -> bool {
    let (mut earliest, mut loops) = (vec![usize::MAX; chunk.code.len()], BinaryHeap::new());
    jumps(chunk).for_each(|(offset, target)| earliest[target] = earliest[target].min(offset));
    (0..chunk.code.len()).rev().any(|offset| {
        if let Op::Loop(start) = chunk.code[offset] {
            loops.push(start as usize);
        }
        while loops.peek().is_some_and(|&start| start >= offset) {
            loops.pop();
        }
        loops.peek().is_some_and(|&start| earliest[offset] < start)
    })
}

/// A statement starts where the stack is empty, and no jump passes over.
fn statements(chunk: &Chunk, depths: &[Option<u32>]) -> Vec<u32> {
    let mut changes = vec![0; chunk.code.len() + 1];
    for (offset, target) in jumps(chunk) {
        changes[offset.min(target) + 1] += 1;
        changes[target.max(offset + 1)] -= 1;
    }
    let mut passing = 0;
    let starts = |&offset: &usize| {
        passing += changes[offset];
        passing == 0 && depths[offset] == Some(0)
    };
    (0..chunk.code.len() - 2).filter(starts).map(|it| it as u32).collect()
}
