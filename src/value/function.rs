//! Functions as values, and compiled code made ready to run.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use foldhash::HashMap;

use super::release::release_all;
use super::{Map, Value};
use crate::bytecode::{Chunk, Constant, Literal};
use crate::error::Result;
use crate::number::Context;
use crate::optimizer::FastCode;

/// A chunk, with its constants made into values.
pub(crate) struct Function {
    pub chunk: Rc<Chunk>,
    pub constants: Vec<Value>,
    pub children: Vec<Rc<Function>>,
    /// Translated at the first call; `None` if the optimizer declined.
    pub fast: OnceCell<Option<FastCode>>,
    /// The stamp of the VM that last found the translation fit to run, plus the count of parameters.
    /// So a call checks both with one comparison.
    pub cleared_for: Cell<u64>,
    /// The VM whose globals the code's numbers refer to.
    pub owner: u64,
}

/// Loads code for one VM.
pub(crate) struct Loader {
    pub owner: u64,
    /// The one string for each field name, so that a map can find it by address.
    fields: HashMap<Rc<str>, Value>,
}

impl Default for Loader {
    fn default() -> Self {
        Self { owner: new_stamp(), fields: HashMap::default() }
    }
}

/// A number that has not been given out before, nor have the 255 after it.
pub(crate) fn new_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(256);
    NEXT.fetch_add(256, Relaxed)
}

impl Function {
    pub fn load(chunk: Rc<Chunk>, loader: &mut Loader, depth: usize) -> Rc<Self> {
        let load_constant = |constant: &Constant| match constant {
            Constant::Number(number) => number.clone().into(),
            Constant::String(text) => Value::from(&**text),
            Constant::Field(name) => {
                loader.fields.entry(Rc::clone(name)).or_insert_with(|| Value::from(&**name)).clone()
            }
        };
        let constants = chunk.constants.iter().map(load_constant).collect();
        let children = crate::limits::recurse(depth, || {
            chunk
                .children
                .iter()
                .map(|child| Self::load(Rc::clone(child), loader, depth + 1))
                .collect()
        });
        Rc::new(Self {
            chunk,
            constants,
            children,
            fast: OnceCell::new(),
            cleared_for: Cell::new(0),
            owner: loader.owner,
        })
    }

    /// The fast code of a function that is known to have some.
    #[inline(always)]
    pub fn translation(&self) -> &FastCode {
        self.fast.get().and_then(Option::as_ref).expect("a fast frame has fast code")
    }

    /// A closure of a function that is written inside this one, whose call has these `locals`.
    pub fn close_child(&self, child: usize, locals: &[Value]) -> Value {
        let function = Rc::clone(&self.children[child]);
        let captured = function.chunk.shared.iter().filter_map(|shared| shared.captured_from);
        let cell = |slot: u32| match &locals[slot as usize] {
            Value::Cell(cell) => Rc::clone(cell),
            _ => unreachable!("a captured variable lives in a cell"),
        };
        let cells = captured.map(cell).collect();
        Value::Closure(Rc::new(Closure { function, cells }))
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

pub(crate) struct Closure {
    pub function: Rc<Function>,
    /// The captured variables, in the order of the chunk's `shared`.
    pub cells: Vec<Rc<SharedCell>>,
}

impl Closure {
    /// The captured variable at an index or, if there is none, the one whose cell is in a slot.
    #[inline(always)]
    pub fn cell<'a>(&'a self, index: i64, slot: &'a Value) -> Option<&'a SharedCell> {
        match (self.cells.get(index as usize), slot) {
            (Some(cell), _) | (None, Value::Cell(cell)) => Some(cell),
            _ => None,
        }
    }
}

/// A variable that closures share.
pub(crate) struct SharedCell(pub RefCell<Value>);

impl Drop for SharedCell {
    fn drop(&mut self) {
        release_all(std::iter::once(self.0.get_mut()));
    }
}

/// A function that remembers its results.
pub(crate) struct Memo {
    pub function: Value,
    pub results: RefCell<Map>,
}

/// A function that the embedder wrote in Rust.
pub(crate) struct Native {
    pub name: String,
    pub body: Box<NativeBody>,
}

type NativeBody = dyn Fn(&[Value], &Context) -> Result<Value>;
