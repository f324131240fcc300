//! Calls and returns. The arguments lie on the stack from slot `first` to the top.

use std::rc::Rc;

use super::fast::{self, LONGEST_CALLEE};
use super::{Flow, Frame, Vm, optimizer};
use crate::base::{Limit, limits};
use crate::bytecode::{CallSite, Chunk, Globals, Op, Variable};
use crate::value::fast_code::SPAN;
use crate::value::{
    Args, Body, Builtin, Fault, Memo, Prototype, Result, RuntimeError, SharedCell, Value,
    claim_items,
};

impl Frame {
    /// Where the operand stack starts.
    pub(super) fn operands(&self) -> usize {
        self.base as usize + self.prototype.chunk.locals.len()
    }

    /// The slot after the frame's last.
    pub(super) fn end(&self) -> usize {
        let plain_end = self.operands() + self.prototype.chunk.max_depth;
        self.fast_code().map_or(plain_end, |code| self.base as usize + code.size)
    }
}

/// Readies a call's locals: those after the parameters have no value, and shared ones get their cells.
#[inline(never)]
pub(super) fn prologue(chunk: &Chunk, captured: &[Rc<SharedCell>], locals: &mut [Value]) {
    locals[chunk.parameters..chunk.locals.len()]
        .iter_mut()
        .for_each(|local| local.set(Value::Unset));
    let mut captured = captured.iter();
    for shared in &chunk.shared {
        let local = &mut locals[shared.slot as usize];
        let cell = match shared.captured_from.and_then(|_| captured.next()) {
            Some(cell) => Rc::clone(cell),
            None => SharedCell::new(std::mem::take(local)),
        };
        local.set(Value::Cell(cell));
    }
}

impl Vm {
    pub(super) fn call_site(&mut self, site: &CallSite) -> Result<Flow> {
        let first = self.top - site.arguments as usize;
        let Some((variable, global)) = site.callee else {
            return self.call_value(
                &self.stack[first - 1].clone(),
                first,
                first - 1,
                &site.options,
            );
        };
        // A call skips a variable that holds no function, in favour of the builtin of that name.
        let callee = match (self.peek(variable), self.builtins[global as usize]) {
            (function, _) if function.is_function() => function,
            (_, Some(builtin)) if builtin.is_function() => Value::Builtin(builtin),
            _ => self.read(variable)?,
        };
        self.call_value(&callee, first, first, &site.options)
    }

    /// Starts a script's function, or runs any other and leaves its value in slot `result`.
    pub(super) fn call_value(
        &mut self,
        callee: &Value,
        first: usize,
        result: usize,
        options: &[Rc<str>],
    ) -> Result<Flow> {
        if let Some(observer) = &mut self.observer {
            match callee {
                Value::Builtin(it) => observer.calling(Some(it), &self.stack[first..self.top])?,
                Value::Native(_) => observer.calling(None, &[])?,
                _ => {}
            }
        }
        let value = match callee {
            Value::Builtin(builtin) => self.call_builtin(builtin, first, options)?,
            _ if !callee.is_function() => {
                return Err(Fault::NotCallable { found: callee.type_name() }.into());
            }
            Value::Memo(memo)
                if !options.is_empty()
                    && let Value::Closure(closure) = &memo.function =>
            {
                self.arrange_arguments(&closure.prototype.chunk, first, options)?;
                return self.call_memo(memo, first, result);
            }
            Value::Memo(_) | Value::Native(_) if let Some(option) = options.first() => {
                return Err(RuntimeError::new(format!("this function has no option `{option}`"))
                    .hint("pass the value in its place among the arguments"));
            }
            Value::Closure(closure) if closure.prototype.owner != self.loader.owner => {
                return Err(RuntimeError::new("this function belongs to another interpreter"));
            }
            Value::Closure(closure) => {
                let chunk = &closure.prototype.chunk;
                if self.top - first != chunk.parameters || !options.is_empty() {
                    self.arrange_arguments(chunk, first, options)?;
                }
                self.context.budget.step()?;
                return self
                    .enter(Rc::clone(&closure.prototype), closure.cells(), first, result)
                    .map(|()| Flow::Switch);
            }
            Value::Memo(memo) => return self.call_memo(memo, first, result),
            Value::Native(native) => (native.body)(&self.stack[first..self.top], &self.context)?,
            _ => unreachable!("every kind of function is handled"),
        };
        Ok(self.deliver(value, result))
    }

    fn deliver(&mut self, value: Value, result: usize) -> Flow {
        self.pop_to(result);
        self.push(value);
        Flow::Next
    }

    fn call_builtin(
        &mut self,
        builtin: &Builtin,
        first: usize,
        options: &[Rc<str>],
    ) -> Result<Value> {
        builtin.check(self.top - first - options.len(), options)?;
        self.has_changed |= builtin.changes;
        match builtin.body {
            Body::Plain(_) => {
                builtin.run(Args::new(&self.stack[first..self.top], options, &self.context))
            }
            Body::Hosted(body) => {
                // These reach the outside, so none may start once Ctrl-C has been pressed.
                self.context.budget.spend(0)?;
                // The body may call back into the VM, which needs the stack.
                let context = Rc::clone(&self.context);
                let call = |vm: &mut Self, arguments: &[Value]| {
                    body(vm, Args::new(arguments, options, &context))
                };
                match &self.stack[first..self.top] {
                    [a, b] => {
                        let pair = [a.share(), b.share()];
                        let result = call(self, &pair);
                        pair.into_iter().for_each(Value::discard);
                        result
                    }
                    others => {
                        let all = others.to_vec();
                        call(self, &all)
                    }
                }
            }
            Body::Constant(_) | Body::Made(_) | Body::Arguments => {
                unreachable!("these are read as values, and never called")
            }
        }
    }

    /// The VM remembers the result itself, so a memoised recursion is as deep as any other.
    fn call_memo(&mut self, memo: &Rc<Memo>, first: usize, result: usize) -> Result<Flow> {
        let arguments = &self.stack[first..self.top];
        if let Some(known) = memo.known(arguments, &self.context)? {
            return Ok(self.deliver(known, result));
        }
        let mut key = Memo::key(arguments);
        // The function may change a list that it was given.
        if arguments.iter().any(Value::may_hold_others) {
            key = key.deep_copy(&self.context)?;
        }
        let flow = self.call_value(&memo.function, first, result, &[])?;
        match flow {
            Flow::Switch => self.awaited.push((self.callers.len(), Rc::clone(memo), key)),
            _ => memo.results.set_index(&key, self.stack[result].clone(), &self.context)?,
        }
        Ok(flow)
    }

    #[inline]
    pub(super) fn reserve(&mut self, slots: usize) -> Result<()> {
        if slots > self.stack.len() {
            Limit::StackSize.check(slots, limits::ITEMS)?;
            let slots = slots.max(self.stack.len() * 3 / 2).min(limits::ITEMS);
            claim_items(slots)?;
            self.stack.reserve_exact(slots - self.stack.len());
            self.stack.resize(slots, Value::Nil);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn enter(
        &mut self,
        function: Rc<Prototype>,
        captured: &[Rc<SharedCell>],
        first: usize,
        result: usize,
    ) -> Result<()> {
        let chunk = &function.chunk;
        Limit::CallDepth.check(self.callers.len(), limits::CALL_DEPTH)?;
        let is_fast = self.runs_fast(&function);
        self.reserve(first + if is_fast { SPAN } else { chunk.locals.len() + chunk.max_depth })?;
        if chunk.locals.len() > chunk.parameters || !chunk.shared.is_empty() {
            prologue(chunk, captured, &mut self.stack[first..]);
        }
        self.top = first + chunk.locals.len();
        let (base, result) = (first as u32, result as u32);
        let frame = Frame { prototype: function, ip: 0, base, result, statements: 0, is_fast };
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        if self.observer.is_some() {
            self.notify(|observer, vm| observer.entered(vm));
        }
        Ok(())
    }

    #[inline]
    fn runs_fast(&mut self, function: &Rc<Prototype>) -> bool {
        // Code that runs once is not worth translating.
        // Unoptimised, the fast loop is no quicker, and its frames are huge.
        if cfg!(unoptimized)
            || !self.optimizes
            || self.observer.is_some()
            || (function.chunk.is_top_level && !function.chunk.has_loop)
        {
            return false;
        }
        let translate = || optimizer::translate(function, self).map(fast::link);
        let Some(code) = function.translation.code.get_or_init(translate) else { return false };
        self.assumed |= code.assumes;
        let holds = code.assumes & self.shadowed == 0;
        // One that is too long gets a stamp that no VM has, so only the VM starts it.
        let stamp = self.stamp + u64::from(code.instructions.len() > LONGEST_CALLEE);
        if holds && function.translation.cleared_for.replace(stamp) != stamp {
            let mut all =
                code.plans.iter().filter_map(|plan| plan.callee.as_ref()).chain([function]);
            self.has_changed = self.has_changed || all.any(|it| self.may_change_things(&it.chunk));
        }
        holds
    }

    fn may_change_things(&self, chunk: &Chunk) -> bool {
        let calls_changer = |site: &CallSite| {
            site.callee.is_some_and(|(_, global)| {
                self.builtins[global as usize].is_some_and(|it| it.changes)
            })
        };
        let stores = |op: &Op| {
            matches!(
                op,
                Op::Store(Variable::Global(_) | Variable::Shared(_))
                    | Op::SetIndex
                    | Op::UpdateIndex
            )
        };
        chunk.code.iter().any(stores) || chunk.calls.iter().any(calls_changer)
    }

    pub(super) fn return_to_caller(&mut self) -> Result<Flow> {
        let value = self.pop();
        let result = self.frame.result as usize;
        let waiting = self.awaited.pop_if(|(depth, ..)| *depth == self.callers.len());
        self.leave(Some(&value));
        if let Some((_, memo, key)) = waiting {
            memo.results.set_index(&key, value.clone(), &self.context)?;
        }
        self.top = result;
        self.push(value);
        Ok(Flow::Switch)
    }

    /// Gives the importer its `ans` back, unless the imported file assigns that by name.
    #[cold]
    fn restore_answer(&mut self) {
        let assigns =
            self.frame.prototype.chunk.code.contains(&Op::Store(Variable::Global(Globals::ANS)));
        // Fast code counts on a global that has a value keeping one.
        if let Some(answer) =
            self.outer_answers.pop().filter(|it| !assigns && !matches!(it, Value::Unset))
        {
            self.stack[Globals::ANS as usize] = answer;
        }
    }

    /// Ends the current call, which has a result unless it failed.
    pub(super) fn leave(&mut self, result: Option<&Value>) {
        if self.observer.is_some() {
            self.notify(|observer, vm| observer.leaving(vm, result));
        }
        if self.frame.prototype.chunk.is_import {
            self.restore_answer();
        }
        let slots = self.frame.base as usize..self.frame.end();
        self.stack[slots].iter_mut().for_each(Value::release);
        self.frame = self.callers.pop().expect("the bottom frame never returns");
    }
}
