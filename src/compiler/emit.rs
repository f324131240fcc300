//! Appends instructions to a chunk, keeping count of the stack's depth and resolving labels.

use crate::base::Span;
use crate::bytecode::{CallSite, Chunk, Constant, Literal, Op};
use crate::number::Number;

/// A place in the code. Until [`Emitter::finish`], a jump holds its label's number.
#[derive(Clone, Copy)]
pub(crate) struct Label(u32);

pub(crate) struct Emitter {
    pub chunk: Chunk,
    /// How many values the operand stack holds after the last instruction.
    pub depth: u32,
    labels: Vec<u32>,
}

/// Appends to a table, and returns the new entry's index.
pub(crate) fn append<T>(table: &mut Vec<T>, entry: T) -> u32 {
    table.push(entry);
    table.len() as u32 - 1
}

impl Emitter {
    pub fn new(chunk: Chunk) -> Self {
        Self { chunk, depth: 0, labels: Vec::new() }
    }

    #[inline]
    pub fn emit(&mut self, op: Op, span: Span) {
        let (pops, pushes) = op.stack_effect(&self.chunk);
        // After an error the code may not balance, but it is never run.
        self.set_depth(self.depth.saturating_sub(pops) + pushes);
        self.chunk.code.push(op);
        self.chunk.spans.push(span);
    }

    #[inline]
    pub fn set_depth(&mut self, depth: u32) {
        self.depth = depth;
        self.chunk.max_depth = self.chunk.max_depth.max(depth as usize);
    }

    pub fn push_number(&mut self, number: Number, span: Span) {
        match number {
            Number::Int(n) if let Ok(small) = i32::try_from(n) => {
                self.emit(Op::Push(Literal::Int(small)), span)
            }
            _ => self.push_constant(Constant::Number(number), span),
        }
    }

    pub fn push_constant(&mut self, constant: Constant, span: Span) {
        let index = append(&mut self.chunk.constants, constant);
        self.emit(Op::Push(Literal::Constant(index)), span);
    }

    pub fn call(&mut self, site: CallSite, span: Span) {
        let index = append(&mut self.chunk.calls, site);
        self.emit(Op::Call(index), span);
    }

    pub fn begin_statement(&mut self) {
        self.chunk.statements.push(self.offset());
    }

    pub fn last_span(&self) -> Span {
        self.chunk.spans.last().copied().unwrap_or_default()
    }

    pub(super) fn offset(&self) -> u32 {
        self.chunk.code.len() as u32
    }

    pub fn label(&mut self) -> Label {
        Label(append(&mut self.labels, 0))
    }

    /// Puts a label before the next instruction.
    pub fn place(&mut self, label: Label) {
        self.labels[label.0 as usize] = self.offset();
    }

    pub fn jump(&mut self, kind: fn(u32) -> Op, label: Label, span: Span) {
        self.emit(kind(label.0), span);
    }

    pub fn finish(mut self) -> Chunk {
        let chunk = &mut self.chunk;
        if !self.labels.is_empty() {
            for target in chunk.code.iter_mut().filter_map(Op::target_mut) {
                *target = self.labels[*target as usize];
            }
            chunk.has_loop = chunk.code.iter().any(|op| matches!(op, Op::Loop(_)));
        }
        self.chunk
    }
}
