//! An observer that stops a function before it does anything but calculate, so that a run leaves no mark.

use foldhash::HashMap;

use super::{Observer, Vm};
use crate::base::limits;
use crate::bytecode::{Op, Variable};
use crate::number::{NumberError, spend_on_proof};
use crate::value::{Builtin, Result, Value};

#[derive(Default)]
pub(super) struct Purity {
    instructions: usize,
    /// The containers that the run has made, which it may change. Holding them keeps their addresses apart.
    own: HashMap<*const (), Value>,
}

fn allow(is_allowed: bool) -> Result<()> {
    if is_allowed { Ok(()) } else { Err(NumberError::Untraceable.into()) }
}

impl Purity {
    fn owns(&self, container: Option<&Value>) -> bool {
        container.and_then(Value::address).is_some_and(|it| self.own.contains_key(&it))
    }
}

impl Observer for Purity {
    fn before(&mut self, vm: &Vm) -> Result<()> {
        let frame = vm.current_frame();
        let from_top = |distance| frame.operands.iter().rev().nth(distance);
        if let Some(top) = from_top(0).filter(|top| top.is_unshared()) {
            self.own.extend(top.address().map(|address| (address, top.clone())));
        }
        self.instructions += 1;
        spend_on_proof(40);
        allow(self.instructions <= limits::TRACED_INSTRUCTIONS)?;
        allow(match frame.chunk.code[frame.offset] {
            Op::Store(Variable::Shared(slot)) => {
                frame.chunk.shared.iter().any(|it| it.slot == slot && it.captured_from.is_none())
            }
            Op::SetIndex => self.owns(from_top(1)),
            Op::UpdateIndex => self.owns(from_top(2)),
            // A `try` would give a value where the tape says that there is none.
            Op::Store(Variable::Global(_)) | Op::Try(_) | Op::Import(_) => false,
            _ => true,
        })
    }

    fn calling(&mut self, builtin: Option<&Builtin>, arguments: &[Value]) -> Result<()> {
        let is_pure =
            |it: &Builtin| !it.reaches_out && (!it.changes || self.owns(arguments.first()));
        allow(builtin.is_some_and(is_pure))
    }
}
