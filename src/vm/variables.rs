//! Reading and writing variables, and the table of globals.

use super::Vm;
use super::loader::new_stamp;
use super::optimizer::Environment;
use crate::bytecode::slots::shadow_bit;
use crate::bytecode::{CallSite, GluedUnit, Shortcut, Variable};
use crate::value::{Body, Builtin, Result, RuntimeError, Value};

impl Vm {
    /// Gives a slot to each global that has been named since the last run.
    pub(crate) fn make_room_for_globals(&mut self) {
        let known = self.builtins.len();
        let names = self.globals.names();
        let new = (known..names.len()).map(|global| self.globals.plain_name(global as u32));
        self.builtins.extend(new.map(self.find_builtin));
        self.top = names.len();
        if self.stack.len() < names.len() {
            self.stack.resize(names.len(), Value::Nil);
        }
        self.stack[known..names.len()].fill(Value::Unset);
    }

    /// Records that accepted code, or the embedder, assigns a global.
    pub fn mark_assigned(&mut self, global: u32) {
        if !self.globals.is_assigned(global)
            && self.builtins.get(global as usize).is_some_and(Option::is_some)
        {
            self.shadowed |= self.assumed & shadow_bit(global);
            self.stamp = new_stamp();
        }
        self.globals.mark_assigned(global);
    }

    /// Gives the global's number.
    pub fn set_global(&mut self, name: &str, value: Value) -> u32 {
        let global = self.globals.number(name);
        self.make_room_for_globals();
        self.mark_assigned(global);
        self.replace_global(global, value);
        global
    }

    pub fn replace_global(&mut self, global: u32, value: Value) -> Value {
        std::mem::replace(&mut self.stack[global as usize], value)
    }

    pub fn global(&self, name: &str) -> Option<&Value> {
        self.global_value(self.globals.find(name)?)
    }

    fn global_value(&self, global: u32) -> Option<&Value> {
        self.stack[..self.builtins.len()]
            .get(global as usize)
            .filter(|value| !matches!(value, Value::Unset))
    }

    /// The globals that have values, oldest first.
    pub fn global_values(&self) -> impl Iterator<Item = (&str, &Value)> {
        (0..)
            .zip(self.globals.names())
            .filter_map(|(global, name)| Some((&**name, self.global_value(global)?)))
    }

    #[inline]
    fn slot_of(&self, variable: Variable) -> usize {
        match variable {
            Variable::Global(global) => global as usize,
            Variable::Local(slot) | Variable::Shared(slot) => (self.frame.base + slot) as usize,
        }
    }

    /// What a variable holds, which may be [`Value::Unset`].
    #[inline]
    pub(super) fn peek(&self, variable: Variable) -> Value {
        match &self.stack[self.slot_of(variable)] {
            Value::Cell(cell) => cell.get(),
            value => value.share(),
        }
    }

    #[inline]
    pub(super) fn read(&self, variable: Variable) -> Result<Value> {
        match self.peek(variable) {
            Value::Unset => self.read_unassigned(variable),
            value => Ok(value),
        }
    }

    /// A global that shadows a builtin is the builtin until it is assigned.
    pub(super) fn read_unassigned(&self, variable: Variable) -> Result<Value> {
        let (name, help) = match variable {
            Variable::Global(global) if let Some(builtin) = self.builtins[global as usize] => {
                return builtin.value(&self.context).unwrap_or_else(|| Ok(self.arguments.clone()));
            }
            Variable::Global(global) if !self.globals.is_assigned(global) => {
                let name = self.globals.name(global);
                let locals = self.frame.prototype.chunk.locals.iter().map(|local| &**local);
                let help = crate::base::did_you_mean(
                    name,
                    locals.chain(self.global_values().map(|(name, _)| name)),
                );
                return Err(RuntimeError::new(format!("`{name}` is not defined")).help(help));
            }
            Variable::Global(global) => (
                self.globals.name(global),
                "assign it before this runs; a function is defined above the code that calls it"
                    .to_owned(),
            ),
            Variable::Local(slot) | Variable::Shared(slot) => {
                let name = self.frame.prototype.chunk.locals[slot as usize].trim_end_matches('′');
                if (slot as usize) < self.frame.prototype.chunk.parameters {
                    return Err(RuntimeError::new(format!("`{name}` has no value yet"))
                        .hint("a default can use only the parameters before its own"));
                }
                (
                    name,
                    format!(
                        "a name that a function assigns is local to it; to use the `{name}` \
                         outside, write `outer {name}` first"
                    ),
                )
            }
        };
        Err(RuntimeError::new(format!("`{name}` has no value yet")).help(help))
    }

    /// Whether the `5km` at a place in the code is a product. A place keeps its first meaning.
    pub(super) fn is_product(&self, glued: &GluedUnit) -> Result<bool> {
        let Some(&global) = glued.names.iter().find(|&&it| self.has_value(it)) else {
            glued.was_unit.set(true);
            return Ok(false);
        };
        if glued.was_unit.get() {
            let name = self.globals.plain_name(global);
            return Err(RuntimeError::new(format!(
                "this is ambiguous: `{name}` was a unit when this last ran, and is now a variable"
            ))
            .help(format!("put a space before `{name}` for the unit, or `*` for the variable")));
        }
        Ok(true)
    }

    fn unshadowed(&self, global: u32) -> Option<&'static Builtin> {
        let is_shadowed =
            self.globals.is_assigned(global) || self.shadowed & shadow_bit(global) != 0;
        self.builtins[global as usize].filter(|_| !is_shadowed)
    }

    /// Assigns a variable, and returns what it held.
    #[inline]
    pub(super) fn replace(&mut self, variable: Variable, value: Value) -> Value {
        let slot = self.slot_of(variable);
        match (variable, &mut self.stack[slot]) {
            (Variable::Shared(_), Value::Cell(cell)) => cell.replace(value),
            (_, slot) => std::mem::replace(slot, value),
        }
    }
}

impl Environment for Vm {
    fn global_count(&self) -> usize {
        self.builtins.len()
    }

    fn has_value(&self, global: u32) -> bool {
        self.global_value(global).is_some()
    }

    fn is_builtin(&self, global: u32) -> bool {
        self.builtins[global as usize].is_some()
    }

    fn value(&self, global: u32) -> Option<Value> {
        match self.unshadowed(global) {
            Some(builtin) if builtin.shortcut == Some(Shortcut::Constant) => {
                builtin.value(&self.context)?.ok()
            }
            _ => self.global_value(global).cloned(),
        }
    }

    fn sure_builtin(&self, site: &CallSite) -> Option<Shortcut> {
        let (Variable::Global(global), _) = site.callee? else { return None };
        let builtin = self.unshadowed(global).filter(|it| it.is_function())?;
        let fits = (builtin.least..=builtin.most).contains(&(site.arguments as usize));
        let plain = matches!(builtin.body, Body::Plain(_)).then_some(Shortcut::Call);
        builtin.shortcut.or(plain).filter(|_| fits && site.options.is_empty())
    }
}
