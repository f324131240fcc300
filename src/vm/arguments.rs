//! Calls whose arguments are not simply one for each parameter.

use std::rc::Rc;

use super::Vm;
use crate::base::did_you_mean;
use crate::bytecode::Chunk;
use crate::value::{Fault, Result, RuntimeError, Value};

impl Value {
    /// The fewest arguments with which a function can be called.
    #[inline]
    pub(super) fn least_arguments(&self) -> usize {
        match self {
            Self::Closure(closure) => closure.prototype.chunk.required_parameters(),
            Self::Builtin(builtin) => builtin.least,
            Self::Memo(memo) => memo.function.least_arguments(),
            _ => 0,
        }
    }
}

impl Vm {
    /// Puts each argument in its parameter's slot. The last have these `names`. A parameter that is
    /// left to its default has no value.
    #[cold]
    pub(super) fn arrange_arguments(
        &mut self,
        chunk: &Chunk,
        first: usize,
        names: &[Rc<str>],
    ) -> Result<()> {
        let (function, parameters) = (&chunk.name, &chunk.locals[..chunk.parameters]);
        let (given, least) = (self.top - first, chunk.required_parameters());
        if given - names.len() > parameters.len() || (names.is_empty() && given < least) {
            let (function, most) = (function.to_string(), parameters.len());
            return Err(Fault::ArgumentCount { function, least, most, given }.into());
        }
        let (unnamed, named) = self.stack[first..self.top].split_at(given - names.len());
        let mut slots = unnamed.to_vec();
        slots.resize(parameters.len(), Value::Unset);
        for (name, value) in names.iter().zip(named) {
            let Some(slot) = parameters.iter().position(|parameter| parameter == name) else {
                let usage = format!("it is called as `{function}({})`", parameters.join(", "));
                let help = did_you_mean(name, parameters.iter().map(|it| &**it)).unwrap_or(usage);
                let message = format!("`{function}` has no parameter or option `{name}`");
                return Err(RuntimeError::new(message).help(help));
            };
            if !matches!(std::mem::replace(&mut slots[slot], value.clone()), Value::Unset) {
                return Err(RuntimeError::new(format!("`{function}` is given `{name}` twice")));
            }
        }
        if let Some(slot) = slots[..least].iter().position(|slot| matches!(slot, Value::Unset)) {
            let name = &parameters[slot];
            return Err(RuntimeError::new(format!("`{function}` is given no value for `{name}`")));
        }
        self.reserve(first + slots.len())?;
        self.pop_to(first);
        slots.into_iter().for_each(|value| self.push(value));
        Ok(())
    }
}
