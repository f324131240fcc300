//! Compiled code as a value's part, and the embedder's functions.

use std::cell::OnceCell;
use std::rc::Rc;

use super::fast_code::Translation;
use super::{Closure, Result, Value};
use crate::bytecode::{Chunk, Literal, Op};
use crate::number::Context;

/// A chunk, with its constants made into values. A closure is one of these and what it captures.
pub(crate) struct Prototype {
    pub chunk: Rc<Chunk>,
    pub constants: Vec<Value>,
    pub children: Vec<Rc<Prototype>>,
    /// The fast loop's own business.
    pub translation: Translation,
    /// The VM whose globals the code's numbers refer to.
    pub owner: u64,
    /// [`Chunk::depths`], once they have been needed.
    pub depths: OnceCell<Vec<Option<u32>>>,
}

/// The instruction that takes a value off the stack.
pub(crate) struct Taker {
    pub offset: usize,
    pub values_above: u32,
    /// Whether anything but a jump runs before it.
    pub is_delayed: bool,
}

impl Prototype {
    /// What takes the result of the instruction at an offset, if that is the same on every path.
    pub fn taker_of(&self, offset: usize) -> Option<Taker> {
        let (chunk, depths) = (&self.chunk, self.depths.get_or_init(|| self.chunk.depths()));
        let mut start = offset + 1;
        while let Op::Jump(target) = chunk.code[start] {
            start = target as usize;
        }
        let (level, mut furthest) = (depths[start]?, 0);
        for (offset, &op) in chunk.code.iter().enumerate().skip(start) {
            let values_above = depths[offset]?.checked_sub(level)?;
            let reach = if let Op::Pick(far) = op { far + 1 } else { op.stack_effect(chunk).0 };
            if reach > values_above {
                let is_delayed = offset > start;
                return (furthest <= offset).then_some(Taker { offset, values_above, is_delayed });
            }
            (!matches!(op, Op::Loop(_) | Op::Next(_))).then_some(())?;
            furthest = furthest.max(op.target().unwrap_or(0) as usize);
        }
        None
    }

    /// A closure of a function that is written inside this one, whose call has these `locals`.
    pub fn close_child(&self, child: usize, locals: &[Value]) -> Value {
        let prototype = Rc::clone(&self.children[child]);
        let captured = prototype.chunk.shared.iter().filter_map(|shared| shared.captured_from);
        let cell = |slot: u32| match &locals[slot as usize] {
            Value::Cell(cell) => Rc::clone(cell),
            _ => unreachable!("a captured variable lives in a cell"),
        };
        let mut cells = Vec::with_capacity(captured.clone().count());
        cells.extend(captured.map(cell));
        Value::Closure(Rc::new(Closure::new(prototype, cells.into())))
    }

    #[inline]
    pub fn literal(&self, literal: Literal) -> Value {
        match literal {
            Literal::Nil => Value::Nil,
            Literal::Bool(truth) => Value::bool(truth),
            Literal::Int(n) => Value::Int(n.into()),
            Literal::Constant(index) => self.constants[index as usize].clone(),
        }
    }
}

/// A function that the embedder wrote in Rust.
pub(crate) struct Native {
    pub name: String,
    pub body: Box<NativeBody>,
}

type NativeBody = dyn Fn(&[Value], &Context) -> Result<Value>;
