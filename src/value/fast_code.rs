//! What fast code is made of, and what it is run with. These types are here because a function keeps
//! its code; all that is done with them is in `vm/fast`.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use super::{Builtin, Closure, List, Prototype, RuntimeError, Value};
use crate::bytecode::slots::{FastCode, Instruction};
use crate::number::Context;

/// What a function keeps for the fast loop.
#[derive(Default)]
pub(crate) struct Translation {
    /// Made at the first call; `None` if the optimizer declined.
    pub code: OnceCell<Option<FastCode<Linked>>>,
    /// The stamp of the VM that last found the code fit to run, plus the count of parameters. So a
    /// call checks both with one comparison.
    pub cleared_for: Cell<u64>,
}

impl Translation {
    #[inline(always)]
    pub fn get(&self) -> Option<&FastCode<Linked>> {
        self.code.get()?.as_ref()
    }

    /// The code of a function that is known to have some.
    #[inline(always)]
    pub fn expect(&self) -> &FastCode<Linked> {
        self.get().expect("a fast frame has fast code")
    }
}

/// Runs the first of some instructions, given the stack from the frame's window on.
pub(crate) type Handler = fn(&[Linked], &mut [Value], &mut Machine<'_>) -> Pause;

/// An instruction, with the function that runs it.
pub(crate) struct Linked {
    pub handler: Handler,
    pub instruction: Instruction,
}

impl Deref for Linked {
    type Target = Instruction;

    #[inline(always)]
    fn deref(&self) -> &Instruction {
        &self.instruction
    }
}

/// What a frame's instructions need too seldom to keep in registers.
pub(crate) struct Machine<'a> {
    /// The frame's code, from its start to as far as it may go for now.
    pub instructions: &'a [Linked],
    /// The globals that are not in the window, and perhaps more of the stack.
    pub below: &'a mut [Value],
    /// Its cells are left out if they are in the frame's slots.
    pub closure: &'a Closure,
    pub surroundings: &'a Surroundings<'a>,
}

/// What stays the same from frame to frame.
pub(crate) struct Surroundings<'a> {
    pub context: &'a Context,
    pub builtins: &'a [Option<&'static Builtin>],
    /// See [`Translation`].
    pub stamp: u64,
    pub stack_size: usize,
    /// Takes the calls that a pause cuts short, innermost first.
    pub unfinished: &'a RefCell<Vec<UnfinishedCall>>,
    /// Why a chain paused with [`Reason::Failed`].
    pub error: Cell<Option<RuntimeError>>,
    /// A short list that has been used up, for the next one that is made.
    pub spare_list: Cell<Option<Rc<List>>>,
    /// The address on the native stack past which a call misses.
    pub floor: usize,
}

pub(crate) struct UnfinishedCall {
    pub prototype: Rc<Prototype>,
    pub ip: u32,
    /// Where its locals start, and where its result goes.
    pub base: u32,
    pub result: u32,
}

/// The end of a chain of instructions: a [`Reason`], and the frame's next instruction. They share one
/// integer because the compiler takes a returned pair apart, and then the call before is not in last place.
#[derive(Clone, Copy)]
pub(crate) struct Pause(usize);

impl Pause {
    #[inline(always)]
    pub fn new(reason: Reason, ip: usize) -> Self {
        Self(ip << 8 | reason as usize)
    }

    #[inline(always)]
    pub fn is(self, reason: Reason) -> bool {
        self.0 as u8 == reason as u8
    }

    /// The same reason, in the frame of a caller.
    pub fn at(self, ip: usize) -> Self {
        Self(ip << 8 | self.0 & 0xff)
    }

    #[inline(always)]
    pub fn ip(self) -> usize {
        self.0 >> 8
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reason {
    /// A new chain can start at once.
    Resume,
    /// A new chain can start once the VM has caught up.
    Rest,
    Missed,
    Failed,
    /// The top level makes a call.
    Call,
    Return,
}
