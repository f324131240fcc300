//! Compiled code as a value's part, and the embedder's functions.

use std::rc::Rc;

use super::machine::Translation;
use super::{Closure, Value};
use crate::bytecode::{Chunk, Literal};
use crate::error::Result;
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
}

impl Prototype {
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
            Literal::Bool(truth) => Value::Bool(truth),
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
