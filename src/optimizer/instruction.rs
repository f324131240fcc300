//! The instructions of the fast loop.
//!
//! `to`, `a`, `b` and the other `u8`s are slots, `n` is an int, and `k` is an index into the code's
//! doubles. Each form of operand has a variant of its own, so that the loop tests nothing but types.

use crate::number::Rounding;
use crate::operator::Binary;

/// A slot, or from [`super::WINDOW`] up a global outside the window. Reading a global list where it
/// lies saves two changes to its reference count.
pub(crate) type Place = u32;

#[rustfmt::skip]
#[derive(Clone, Copy, Debug)]
pub(crate) enum Instruction {
    /// Always runs the plain instruction.
    Plain,

    Copy { to: u8, a: u8 },
    /// Moves a value that is not needed again.
    Take { to: u8, a: u8 },
    LoadInt { to: u8, n: i32 },
    LoadBool { to: u8, truth: bool },
    LoadNil { to: u8 },
    LoadConstant { to: u8, index: u32 },
    /// Copies a variable, if it has a value.
    Load { to: u8, place: Place },
    StoreGlobal { a: u8, global: u32 },
    LoadShared { to: u8, cell: u8 },
    StoreShared { a: u8, cell: u8 },

    Add { to: u8, a: u8, b: u8 },
    AddInt { to: u8, a: u8, n: i32 },
    AddDouble { to: u8, a: u8, k: u16 },
    Subtract { to: u8, a: u8, b: u8 },
    SubtractFromInt { to: u8, a: u8, n: i32 },
    SubtractFromDouble { to: u8, a: u8, k: u16 },
    Multiply { to: u8, a: u8, b: u8 },
    MultiplyInt { to: u8, a: u8, n: i32 },
    MultiplyDouble { to: u8, a: u8, k: u16 },
    Divide { to: u8, a: u8, b: u8 },
    DivideByInt { to: u8, a: u8, n: i32 },
    DivideByDouble { to: u8, a: u8, k: u16 },
    FloorDivide { to: u8, a: u8, b: u8 },
    FloorDivideInt { to: u8, a: u8, n: i32 },
    Modulo { to: u8, a: u8, b: u8 },
    ModuloInt { to: u8, a: u8, n: i32 },
    /// Also `//` by a power of two.
    ShiftRight { to: u8, a: u8, bits: u8 },
    /// Also `%` by a power of two.
    Mask { to: u8, a: u8, n: i32 },
    Bitwise { to: u8, a: u8, b: u8, operator: Binary },
    Negate { to: u8, a: u8 },
    Compare { to: u8, a: u8, b: u8, operator: Binary },

    Jump { target: u32 },
    Loop { target: u32 },
    JumpIf { a: u8, when: bool, target: u32 },
    JumpIfNil { a: u8, when: bool, target: u32 },
    JumpIfEqual { a: u8, b: u8, when: bool, target: u32 },
    JumpIfIn { a: u8, b: u8, when: bool, target: u32 },
    /// A mask and the jump after it, as in `if n % 2 == 0`.
    JumpIfMaskIsZero { a: u8, when: bool, n: i32 },
    JumpIfLess { a: u8, b: u8, target: u32 },
    JumpIfLessEqual { a: u8, b: u8, target: u32 },
    JumpIfEqualInt { a: u8, n: i16, target: u32 },
    JumpIfNotEqualInt { a: u8, n: i16, target: u32 },
    JumpIfLessInt { a: u8, n: i16, target: u32 },
    JumpIfLessEqualInt { a: u8, n: i16, target: u32 },
    JumpIfGreaterInt { a: u8, n: i16, target: u32 },
    JumpIfGreaterEqualInt { a: u8, n: i16, target: u32 },

    /// A range and the `ITERATE` after it, with no range made.
    StartCount { state: u8, has_step: bool, inclusive: bool },
    StartList { state: u8, a: u8 },
    Next { to: u8, state: u8, target: u32 },
    /// A `LOOP` and the `NEXT` at its target.
    LoopNext { to: u8, state: u8, target: u32 },

    Index { to: u8, index: u8, place: Place },
    IndexInt { to: u8, n: i16, place: Place },
    /// An index and the one after it, as in `a[i][j]`, with the row left where it lies.
    IndexTwice { to: u8, row: u8, column: u8, place: Place },
    SetIndex { a: u8, index: u8, place: Place },
    Field { to: u8, name: u16, place: Place },
    SetField { a: u8, name: u16, place: Place },
    List { to: u8, first: u8, count: u8 },
    Unpack { first: u8, a: u8, count: u8 },

    Call { to: u8, first: u8, count: u8, place: Place },
    CallBuiltin { to: u8, first: u8, count: u8, global: u32 },
    Return { a: u8 },

    Length { to: u8, place: Place },
    Push { to: u8, a: u8, place: Place },
    Pop { to: u8, place: Place },
    Get { to: u8, key: u8, default: u8, place: Place },
    Abs { to: u8, a: u8 },
    Sqrt { to: u8, a: u8 },
    Float { to: u8, a: u8 },
    Round { to: u8, a: u8, mode: Rounding },
    Extreme { to: u8, a: u8, b: u8, is_max: bool },
}

const _: () = assert!(size_of::<Instruction>() == 8);

impl Instruction {
    pub(super) fn target_mut(&mut self) -> Option<&mut u32> {
        use Instruction::*;
        match self {
            Jump { target } | Loop { target } | Next { target, .. } | LoopNext { target, .. } => {
                Some(target)
            }
            JumpIf { target, .. } | JumpIfNil { target, .. } | JumpIfEqual { target, .. } => {
                Some(target)
            }
            JumpIfIn { target, .. }
            | JumpIfLess { target, .. }
            | JumpIfLessEqual { target, .. } => Some(target),
            JumpIfEqualInt { target, .. } | JumpIfNotEqualInt { target, .. } => Some(target),
            JumpIfLessInt { target, .. } | JumpIfLessEqualInt { target, .. } => Some(target),
            JumpIfGreaterInt { target, .. } | JumpIfGreaterEqualInt { target, .. } => Some(target),
            _ => None,
        }
    }
}
