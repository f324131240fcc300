//! Slot code: instructions that name their operands. The optimizer in `vm/fast` makes them from a
//! chunk, and the fast loop runs them.

use std::cell::Cell;

use crate::base::Binary;
use crate::number::{Elementary, Rounding};

/// How many slots an instruction can name. A `u8` index into so many needs no bounds check.
pub(crate) const WINDOW: usize = 256;

/// Globals share 64 bits. A clash only costs speed.
pub(crate) fn shadow_bit(global: u32) -> u64 {
    1 << (global % 64)
}

/// An opcode's operands. The formula beside each [`Opcode`] says which it uses.
#[derive(Clone, Default)]
pub(crate) struct Instruction {
    /// This and the next two are slots, or counts of slots.
    pub to: u8,
    pub a: u8,
    pub b: u8,
    /// A slot, or from [`WINDOW`] up a global outside the window, which is then read where it lies.
    pub place: u32,
    pub target: u32,
    /// An int, the bits of a double, an index or an address.
    pub n: i64,
    /// In a run, the operand that is not the result of the instruction before. For an instruction
    /// that takes a step, the bits of the count of steps by which it pauses.
    pub other: u8,
    /// In a run, whether a test jumps when its comparison holds or when it fails.
    pub jumps_when: bool,
    /// The opcode's position in [`OPCODES`].
    pub number: u8,
    /// Whether a call's last arguments have names.
    pub has_names: bool,
    /// Where in its map a field was last found.
    pub seen_at: Cell<u8>,
}

/// Where the operands of an operator are. A double stands for a decimal constant that meets a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Slots,
    SlotInt,
    SlotDouble,
    IntSlot,
    DoubleSlot,
}

/// How the fast loop runs a builtin. From `Length` on, each is an instruction of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shortcut {
    /// Calls the builtin's body, which needs nothing but its arguments.
    Call,
    /// Its value is the same at every precision, so it is read once.
    Constant,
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
    /// Lets go of the `b` values from `a` up, at the end of an inlined call.
    Release,
    /// `swap(a, a + 1)`
    Swap,

    /// `to = a + b`, `to = a + n` or `to = n - a`, and so on.
    Calculate(Binary, Form),
    /// `to = floor(a / b)`, and so on: a division and the `Round` after it, with no fraction made.
    DivideAndRound(Form, Rounding),
    /// `to = -a`
    Negate,
    /// `to = not a`
    Not,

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
    /// A `Loop` and the `Next` at its target, which ends the loop at `place`. The `bool` says whether
    /// the loop is likely to count.
    LoopNext(bool),

    /// `to = place[a]`
    Index,
    /// `to = place[n]`
    IndexInt,
    /// `to = place[a][b]`: an index and the one after it, with the row left where it lies.
    IndexTwice,
    /// `place[a] = b`
    SetIndex,
    /// `to = place[constants[target]]`, where that string has the address `n`.
    Field,
    /// `place[constants[target]] = b`
    SetField,
    /// `to = [the b values from a up]`
    List,
    /// A `List` that is only looked up in a map, and so need not be built.
    Key,
    /// `to = place[a..b]`: a range and the index after it. The `bool` says whether the end is included.
    Slice(bool),
    /// `to = place[a..]`
    SliceFrom,
    /// A map whose keys are a few different strings.
    Record,
    /// Puts the `b` items of `a` in the slots that the bytes of `n` name, and goes to `target`.
    Unpack,

    /// `to = place(the b values from a up)`, then `goto target`. The function may be in the closure's
    /// `n`th cell.
    Call,
    /// A `Call` that may be of the function that makes it, since it has as many arguments.
    CallOrRecurse,
    /// A `Call`, unless `place` is the function at the address `n`, whose code then follows.
    Inline,
    /// `to = builtins[n](the b values from a up)`. With `true` they lie on the stack, and are used up.
    CallBuiltin(bool),
    /// `return a`
    Return,
    /// `to = children[n]`, with what it captures.
    Closure,

    /// `to = len(place)`
    Length,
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
    /// Its position in [`OPCODES`]. Not every operator has every form.
    pub fn number(self) -> Option<u8> {
        OPCODES.iter().position(|&listed| listed == self).map(|number| number as u8)
    }
}

/// Every opcode, with `Plain` in the places that are left over.
pub(crate) const OPCODES: [Opcode; 192] = {
    use {Binary::*, Elementary::*, Form::*, Opcode::*, Rounding::*};
    #[rustfmt::skip]
    let singles = [
        Plain, Statement, Copy, Take, LoadInt, LoadBool, LoadConstant, Load, StoreGlobal, LoadShared, StoreShared,
        Release, Swap, Negate, Not, Jump, Loop, JumpIf(false), JumpIf(true), JumpIfNil(false), JumpIfNil(true),
        JumpIfText(false), JumpIfText(true), JumpIfIn(false), JumpIfIn(true), JumpIfGiven, StartCount(false),
        StartCount(true), StartList, StartRows, Next, LoopNext(false), LoopNext(true), Index, IndexInt, IndexTwice,
        SetIndex, Field, SetField, List, Key, Slice(false), Slice(true), SliceFrom, Record, Unpack, Call,
        CallOrRecurse, Inline, CallBuiltin(false), CallBuiltin(true), Return, Closure, Length, IsEmpty, Push, Append,
        Pop, Peek, Get, AddToEntry(Slots), AddToEntry(SlotInt),
        Abs, Sqrt, Apply(Exp), Apply(Ln), Apply(Sin), Apply(Cos), Apply(Atan),
        Float, Round(Floor), Round(Ceiling), Round(Truncate), Round(Nearest), Min(false), Max(false), Min(true),
        Max(true), DivideAndRound(Slots, Floor), DivideAndRound(Slots, Ceiling), DivideAndRound(Slots, Truncate),
        DivideAndRound(Slots, Nearest), DivideAndRound(SlotInt, Floor), DivideAndRound(SlotInt, Ceiling),
        DivideAndRound(SlotInt, Truncate), DivideAndRound(SlotInt, Nearest),
    ];
    let ordered = [Slots, SlotInt, SlotDouble, IntSlot, DoubleSlot];
    let (symmetric, on_ints) = (ordered.split_at(3).0, &[Slots, SlotInt, IntSlot]);
    #[rustfmt::skip]
    let operators: [(Binary, &[Form]); 18] = [
        (Equal, symmetric), (NotEqual, symmetric), (Less, symmetric), (LessEqual, symmetric), (Greater, symmetric),
        (GreaterEqual, symmetric), (Add, symmetric), (Multiply, symmetric), (Subtract, &ordered), (Divide, &ordered),
        (FloorDivide, on_ints), (Modulo, &ordered), (Power, ordered.split_at(4).0), (ShiftLeft, on_ints),
        (ShiftRight, on_ints), (BitAnd, &[Slots, SlotInt]), (BitOr, &[Slots, SlotInt]), (BitXor, &[Slots, SlotInt]),
    ];
    let (mut all, mut count, mut row) = ([Plain; 192], singles.len(), 0);
    all.split_at_mut(count).0.copy_from_slice(&singles);
    while row < operators.len() {
        let (operator, mut forms) = operators[row];
        while let [form, rest @ ..] = forms {
            all[count] = Calculate(operator, *form);
            // The first six compare.
            if row < 6 {
                (all[count + 1], all[count + 2]) =
                    (JumpIfHolds(operator, *form), LoopUnless(operator, *form));
                count += 2;
            }
            (count, forms) = (count + 1, rest);
        }
        row += 1;
    }
    all
};

impl std::fmt::Display for Opcode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (prefix, operator, form) = match *self {
            Self::Calculate(operator, form) => ("", operator, form),
            Self::JumpIfHolds(operator, form) => ("JumpIf", operator, form),
            Self::LoopUnless(operator, form) => ("LoopUnless", operator, form),
            _ => return f.write_str(format!("{self:?}").split('(').next().unwrap_or_default()),
        };
        write!(
            f,
            "{prefix}{operator:?}{}",
            format!("{form:?}").replace("Slots", "").replace("Slot", "")
        )
    }
}
