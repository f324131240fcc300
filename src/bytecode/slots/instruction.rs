//! The instructions of the fast loop.

use std::cell::Cell;

use crate::base::Binary;
use crate::number::{Elementary, Rounding};

/// A slot, or from [`super::WINDOW`] up a global outside the window. Reading a global list where it
/// lies saves two changes to its reference count.
pub(crate) type Place = u32;

/// An opcode and its operands. The formula beside each [`Opcode`] says which it uses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Instruction {
    pub opcode: Opcode,
    /// The opcode's position in [`OPCODES`], which the VM fills in.
    pub number: u8,
    /// This and the next two are slots, or counts of slots.
    pub to: u8,
    pub a: u8,
    pub b: u8,
    pub place: Place,
    pub target: u32,
    /// An int, the bits of a double, or an index.
    pub n: i64,
    /// In a run, the operand that is not the result of the instruction before.
    pub other: u8,
    /// In a run, whether a test jumps when its comparison holds or when it fails.
    pub jumps_when: bool,
    /// A loop pauses when the count of steps has none of these bits.
    pub pause_mask: u8,
    /// Where in its map a field was last found, and the address of the key there.
    pub seen_at: Cell<u16>,
    pub seen_key: Cell<usize>,
}

impl Instruction {
    /// The same operands under another opcode.
    pub fn with(self, opcode: Opcode) -> Self {
        Self { opcode, ..self }
    }
}

/// Where the operands of an operator are. A double stands for a decimal constant that meets a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Slots,
    SlotInt,
    IntSlot,
    SlotDouble,
    DoubleSlot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CallKind {
    Ordinary,
    /// The function is in a cell: the closure's `n`th, or the one at `place`.
    Shared,
    /// The callee's globals are in this code's window, so the call is made from outside the chain.
    FromTopLevel,
}

/// How the fast loop runs a builtin. All but the first are instructions of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shortcut {
    /// Calls the builtin's body, which needs nothing but its arguments.
    Call,
    Length,
    IsEmpty,
    Push,
    Pop,
    Peek,
    Get,
    Abs,
    Sqrt,
    Apply(Elementary),
    Float,
    Round(Rounding),
    Min,
    Max,
}

impl Shortcut {
    /// Whether the instruction takes so many arguments.
    pub fn takes(self, arguments: u32) -> bool {
        match self {
            Self::Get => arguments == 3,
            Self::Push => arguments == 2,
            Self::Min | Self::Max => matches!(arguments, 2 | 3),
            _ => arguments == 1,
        }
    }
}

/// Each opcode, with each value of its parameters, gets machine code of its own. So that code tests
/// nothing but the types of values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Opcode {
    /// Always runs the plain instruction.
    #[default]
    Plain,
    /// Starts a top-level statement, with a new budget for checking floats.
    Statement,

    /// `to = a`
    Copy,
    /// `to = a`, which is not needed again.
    Take,
    /// `to = n`
    LoadInt,
    /// `to = n != 0`
    LoadBool,
    /// `to = nil`
    LoadNil,
    /// `to = constants[n]`
    LoadConstant,
    /// `to = place`, if that has a value.
    Load,
    /// `globals[n] = a`
    StoreGlobal,
    /// `to = *cell`. The cell is the closure's `n`th, or is in slot `b`.
    LoadShared,
    /// `*cell = a`
    StoreShared,

    /// `to = a + b`, `to = a + n` or `to = n + a`, and so on.
    Calculate(Binary, Form),
    /// `to = floor(a / b)`, and so on: a division and the `Round` after it, with no fraction made.
    DivideAndRound(Form),
    /// `swap(a, b)`
    Swap,
    /// `to = -a`
    Negate,

    /// `goto target`
    Jump,
    /// `goto target`, which is further back.
    Loop,
    /// A `Loop` and the `JumpIfHolds` at its target, which ends the loop at `place`.
    LoopUnless(Binary, Form),
    /// `if a < b goto target`, and so on.
    JumpIfHolds(Binary, Form),
    /// `if a goto target`. This and the next three jump when the test gives their `bool`.
    JumpIf(bool),
    /// `if a == nil goto target`
    JumpIfNil(bool),
    /// `if a == constants[n] goto target`
    JumpIfText(bool),
    /// `if a in place goto target`
    JumpIfIn(bool),

    /// `if the parameter a was given goto target`
    JumpIfGiven,
    /// A range of the `b` operands from `a` up, and the `ITERATE` after it, with no range made.
    /// The `bool` says whether the end is included.
    StartCount(bool),
    /// `ITERATE` over the list `a`, with the loop's state from `to` up.
    StartList,
    /// A `CallBuiltin` and the `ITERATE` after it. For `zip` and its like, no list is made of each row.
    StartRows,
    /// `to = next(a) or goto target`
    Next,
    /// A `Loop` and the `Next` at its target, which ends the loop at `place`.
    LoopNext,

    /// `to = place[a]`
    Index,
    /// `to = place[n]`
    IndexInt,
    /// `to = place[a][b]`: an index and the one after it, with the row left where it lies.
    IndexTwice,
    /// `to = (*cell)[a]`: a `LoadShared` and the index after it.
    IndexShared,
    /// `place[a] = b`
    SetIndex,
    /// `place[a]` and the `SetIndex` into it that follows.
    SetIndexTwice,
    /// `to = place[constants[n]]`
    Field,
    /// `place[constants[n]] = b`
    SetField,
    /// `to = [the b values from a up]`
    List,
    /// `the b slots from to up = a`
    Unpack,

    /// `to = place(the b values from a up)`, then `goto target`, which is the next instruction.
    Call(CallKind),
    /// A `Call` whose last arguments have names.
    CallNamed(CallKind),
    /// A `Call` that is likely to be of the function that makes it.
    Recurse(CallKind),
    /// `to = builtins[n](the b values from a up)`
    CallBuiltin,
    /// `return a`, from a frame of `b` slots.
    Return,
    /// `to = children[n]`, with what it captures.
    Closure,

    /// `to = len(place)`
    Length,
    /// `to = len(*cell)`: a `LoadShared` and the `Length` after it.
    LengthShared,
    /// `to = is_empty(place)`
    IsEmpty,
    /// `to = push(place, b)`
    Push,
    /// `push(place, b)`, onto the list that a comprehension is building.
    Append,
    /// `to = pop(place)`
    Pop,
    /// `to = peek(place)`
    Peek,
    /// `to = get(place, a, b)`
    Get,
    /// `place[a] = get(place, a, b) + x`: a `Get` and the two after it, with one search.
    AddToEntry(Form),
    /// `to = abs(a)`
    Abs,
    /// `to = sqrt(a)`
    Sqrt,
    /// `to = sin(a)`, and so on.
    Apply(Elementary),
    /// `to = float(a)`
    Float,
    /// `to = floor(a)`, and so on.
    Round(Rounding),
    /// `to = min(a, b)`, and with `true` the slot `n` too.
    Min(bool),
    Max(bool),
}

impl Opcode {
    /// How many instructions' work it does.
    pub const fn width(self) -> usize {
        match self {
            Self::AddToEntry(_) => 3,
            Self::IndexTwice
            | Self::IndexShared
            | Self::LengthShared
            | Self::SetIndexTwice
            | Self::DivideAndRound(_) => 2,
            _ => 1,
        }
    }
}

/// Every opcode, with `Plain` first and in the places that are left over.
pub(crate) const OPCODES: [Opcode; 256] = {
    use {Binary as B, CallKind::*, Elementary::*, Form::*, Opcode::*, Rounding::*};
    #[rustfmt::skip]
    let singles = [
        Plain, Statement, Copy, Take, LoadInt, LoadBool, LoadNil, LoadConstant, Load, StoreGlobal, LoadShared,
        StoreShared, Negate, Jump, Loop, JumpIf(false), JumpIf(true), JumpIfNil(false),
        JumpIfNil(true), JumpIfText(false), JumpIfText(true), JumpIfIn(false), JumpIfIn(true),
        StartCount(false), StartCount(true),
        StartList, Next, LoopNext, Index, IndexInt, IndexTwice, IndexShared, SetIndex, SetIndexTwice, Field,
        SetField, List, Unpack, Call(Ordinary), Call(Shared), Call(FromTopLevel),
        Recurse(Ordinary), Recurse(Shared), AddToEntry(Slots), AddToEntry(SlotInt),
        CallBuiltin, Return, Closure, Length, LengthShared, IsEmpty, Push, Pop, Peek,
        Get, Abs, Sqrt, Apply(Exp), Apply(Ln), Apply(Sin), Apply(Cos), Apply(Atan), Float,
        Round(Floor), Round(Ceiling), Round(Truncate), Round(Nearest), Min(false), Max(false), Min(true), Max(true),
        DivideAndRound(Slots), DivideAndRound(SlotInt), Swap, JumpIfGiven, CallNamed(Ordinary), CallNamed(Shared),
        CallNamed(FromTopLevel), Append, StartRows,
    ];
    #[rustfmt::skip]
    let operators = [
        B::Equal, B::NotEqual, B::Less, B::LessEqual, B::Greater, B::GreaterEqual, B::Add,
        B::Subtract, B::Multiply, B::Divide, B::FloorDivide, B::Modulo, B::BitAnd, B::BitOr,
        B::BitXor, B::Power, B::ShiftLeft, B::ShiftRight,
    ];
    let comparisons = 6;
    let forms = [Slots, SlotInt, IntSlot, SlotDouble, DoubleSlot];

    let mut all = [Plain; 256];
    let (front, rest) = all.split_at_mut(singles.len());
    front.copy_from_slice(&singles);
    let (calculations, jumps) = rest.split_at_mut(operators.len() * forms.len());
    let mut index = 0;
    while index < calculations.len() {
        let row = index / forms.len();
        let form = forms[index % forms.len()];
        calculations[index] = Calculate(operators[row], form);
        if row < comparisons {
            jumps[2 * index] = JumpIfHolds(operators[row], form);
            jumps[2 * index + 1] = LoopUnless(operators[row], form);
        }
        index += 1;
    }
    all
};

impl std::fmt::Display for Opcode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let constant = |form| match form {
            Form::Slots => "",
            Form::SlotInt | Form::IntSlot => "Int",
            Form::SlotDouble | Form::DoubleSlot => "Double",
        };
        match *self {
            Self::Calculate(operator, form) => write!(f, "{operator:?}{}", constant(form)),
            Self::JumpIfHolds(operator, form) => write!(f, "JumpIf{operator:?}{}", constant(form)),
            Self::LoopUnless(operator, form) => {
                write!(f, "LoopUnless{operator:?}{}", constant(form))
            }
            _ => f.write_str(format!("{self:?}").split('(').next().unwrap_or_default()),
        }
    }
}
