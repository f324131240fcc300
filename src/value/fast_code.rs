//! What fast code is made of, and what it is run with. These types are here because a function keeps
//! its code; all that is done with them is in `vm/fast`.

use std::cell::{Cell, OnceCell, RefCell};
use std::mem::ManuallyDrop;
use std::ops::{Deref, Range};
use std::rc::Rc;

use super::{Builtin, Closure, Prototype, RuntimeError, Value};
use crate::bytecode::Op;
use crate::bytecode::slots::{Instruction, Opcode, WINDOW};
use crate::number::Context;

#[derive(Default)]
pub(crate) struct FastCode {
    /// One for each plan, and a last that never runs, so that each has one after it.
    pub instructions: Vec<Linked>,
    pub plans: Vec<Plan>,
    pub constants: Vec<Value>,
    /// For each `catch`, its offset in the plain code and in this. In order.
    pub handlers: Vec<(u32, u32)>,
    /// The globals that top-level code has as its first slots, which makes them as fast as locals.
    pub windowed: Range<usize>,
    /// How many slots it uses after those, and how many of them are parameters.
    pub size: usize,
    pub parameters: u8,
    /// Whether a local may be read before it is assigned, or a cell must be in its slot.
    pub needs_prologue: bool,
    /// The `shadow_bit`s of the builtins that this code takes to be unshadowed.
    pub assumes: u64,
}

impl FastCode {
    /// The inlined call whose code a plan is part of.
    #[inline(always)]
    pub fn call_round(&self, plan: &Plan) -> Option<&Plan> {
        Some(&self.plans[plan.within? as usize])
    }

    /// The function that a plan's instruction comes from, given the one whose code this is.
    pub fn origin<'a>(&'a self, plan: &Plan, own: &'a Prototype) -> &'a Prototype {
        self.call_round(plan).and_then(|call| call.callee.as_deref()).unwrap_or(own)
    }

    /// The plan itself or, if it is inlined, the call in the function's own code that led to it.
    pub fn outermost<'a>(&'a self, plan: &'a Plan) -> &'a Plan {
        self.call_round(plan).map_or(plan, |call| self.outermost(call))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operand {
    Slot(u8),
    Constant(u32),
    /// A global outside the window, which has a value.
    Global(u32),
}

/// A plain instruction, with where its inputs are and where its result goes.
#[derive(Clone, Default)]
pub(crate) struct Plan {
    /// `None` for a plan that only copies its operand or, with none, starts a statement.
    pub op: Option<Op>,
    pub offset: u32,
    /// The plain instructions that the plan stands for.
    pub covers: Range<u32>,
    pub operands: Vec<Operand>,
    /// The rest of the stack.
    pub under: Vec<Operand>,
    /// The slot where the first input would lie on the stack.
    pub first: u8,
    /// The slot for the result, which is `first` unless a `STORE` follows.
    pub to: u8,
    /// For a comparison that a jump follows, the answer on which it jumps.
    pub jump_if: Option<bool>,
    pub target: Option<u32>,
    /// For a call that is inlined, the function. The plans of its code are `within` that call's.
    pub callee: Option<Rc<Prototype>>,
    pub within: Option<u32>,
    /// What does the common case, and the number of the run that starts here.
    pub opcode: Opcode,
    pub instruction: Instruction,
    pub run: Option<u16>,
}

/// What a function keeps for the fast loop.
#[derive(Default)]
pub(crate) struct Translation {
    /// Made at the first call; `None` if the optimizer declined.
    pub code: OnceCell<Option<FastCode>>,
    /// The stamp of the VM that last found the code fit to run.
    pub cleared_for: Cell<u64>,
}

impl Translation {
    #[inline(always)]
    pub fn get(&self) -> Option<&FastCode> {
        self.code.get()?.as_ref()
    }
}

/// The part of the stack that a frame's instructions see. A loop's three values may start in the last slot.
pub(crate) type Window = [Value; SPAN];
pub(crate) const SPAN: usize = WINDOW + 2;

/// Runs the first of some instructions.
pub(crate) type Handler = fn(&[Linked], &mut Window, &mut Machine<'_>) -> Pause;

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
    pub code: &'a FastCode,
    /// The globals that are not in the window, and perhaps more of the stack.
    pub below: &'a mut [Value],
    /// Its cells are left out if they are in the frame's slots.
    pub closure: &'a Closure,
    pub surroundings: &'a Surroundings<'a>,
    /// A value on its way out of an instruction: a call's result, or one that is to be discarded.
    pub passed: ManuallyDrop<Value>,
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
    Call,
    /// A function calls itself, and only the room for that is still to be checked.
    Recursion,
    Return,
}
