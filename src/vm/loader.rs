//! Makes compiled code ready to run in one VM.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use foldhash::HashMap;

use crate::base::limits;
use crate::bytecode::{Chunk, Constant};
use crate::value::{Prototype, Value};

pub(super) struct Loader {
    pub owner: u64,
    /// The one string for each field name, so that a map can find it by address.
    fields: HashMap<Rc<str>, Value>,
}

/// A number that has not been given out before, nor has the one after it.
pub(super) fn new_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(2);
    NEXT.fetch_add(2, Relaxed)
}

impl Loader {
    pub fn new() -> Self {
        Self { owner: new_stamp(), fields: HashMap::default() }
    }

    pub fn load(&mut self, chunk: Rc<Chunk>, depth: usize) -> Rc<Prototype> {
        let load_constant = |constant: &Constant| match constant {
            Constant::Number(number) => number.clone().into(),
            Constant::Styled(number, style) => Value::styled(number.clone(), *style),
            Constant::Date(moment) => Value::object((**moment).clone()),
            Constant::String(text) => Value::from(&**text),
            Constant::Field(name) => {
                self.fields.entry(Rc::clone(name)).or_insert_with(|| Value::from(&**name)).clone()
            }
        };
        let constants = chunk.constants.iter().map(load_constant).collect();
        let children = limits::recurse_lightly(depth, || {
            chunk.children.iter().map(|child| self.load(Rc::clone(child), depth + 1)).collect()
        });
        let (translation, depths) = Default::default();
        Rc::new(Prototype { chunk, constants, children, translation, owner: self.owner, depths })
    }
}
