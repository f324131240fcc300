//! The instruction table.

use super::Chunk;
use crate::base::{Binary, Unary};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Literal {
    #[default]
    Nil,
    Bool(bool),
    Int(i32),
    /// An index into [`Chunk::constants`].
    Constant(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variable {
    /// A slot in the call's frame.
    Local(u32),
    /// A slot in the frame that holds a cell, which closures share.
    Shared(u32),
    /// An index into [`super::Globals`].
    Global(u32),
}

impl Default for Variable {
    fn default() -> Self {
        Self::Global(0)
    }
}

/// What a negative end of a slice means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Negative {
    #[default]
    FromBack,
    /// It was worked out, as in `k - 1`, and lies before the first item.
    BeforeStart,
}

/// One entry of the instruction reference.
pub(crate) struct OpDoc {
    pub mnemonic: &'static str,
    /// The top of the stack before and after, such as `a b → result`.
    pub effect: &'static str,
    pub text: String,
}

macro_rules! instructions {
    ($chunk:ident; $(
        $(#[doc = $doc:literal])+
        $name:ident $(($operand:ident: $type:ty))? $mnemonic:literal $picture:literal: $pops:expr => $pushes:expr;
    )+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Op {
            /// An operator from the table in [`crate::base`].
            Binary(Binary),
            Unary(Unary),
            $($(#[doc = $doc])+ $name $(($type))?,)+
        }

        #[expect(unused_variables, reason = "most rows ignore their operand")]
        impl Op {
            pub fn reference() -> impl Iterator<Item = OpDoc> {
                let operator = |mnemonic, effect, meaning| OpDoc { mnemonic, effect, text: format!("Gives {meaning}.") };
                [$(OpDoc { mnemonic: $mnemonic, effect: $picture, text: concat!($($doc),+).trim().to_owned() }),+]
                    .into_iter()
                    .chain(Binary::ALL.iter().map(move |it| operator(it.mnemonic(), "a b → result", it.meaning())))
                    .chain(Unary::ALL.iter().map(move |it| operator(it.mnemonic(), "a → result", it.meaning())))
            }

            /// The row that has a mnemonic, with a zero for any operand.
            pub fn named(mnemonic: &str) -> Option<Self> {
                $(if mnemonic.eq_ignore_ascii_case($mnemonic) {
                    return Some(Self::$name $((<$type>::default()))?);
                })+
                None
            }

            pub fn mnemonic(self) -> &'static str {
                match self {
                    Self::Binary(operator) => operator.mnemonic(),
                    Self::Unary(operator) => operator.mnemonic(),
                    $(Self::$name $(($operand))? => $mnemonic,)+
                }
            }

            /// How many values the instruction pops, and how many it pushes, when it does not jump.
            #[inline]
            pub fn stack_effect(self, $chunk: &Chunk) -> (u32, u32) {
                match self {
                    Self::Binary(_) => (2, 1),
                    Self::Unary(_) => (1, 1),
                    $(Self::$name $(($operand))? => ($pops, $pushes),)+
                }
            }
        }
    };
}

instructions! { chunk;
    /// Pushes a number, a string, `true`, `false` or `nil`.
    Push(literal: Literal) "PUSH" "→ value": 0 => 1;
    /// Pushes π, to the current precision.
    Pi "PI" "→ π": 0 => 1;
    /// Pushes the value of a variable.
    Load(variable: Variable) "LOAD" "→ value": 0 => 1;
    /// Pops a value into a variable.
    Store(variable: Variable) "STORE" "value →": 1 => 0;
    /// Pushes whether a variable has a value. If not, a parameter takes its default.
    Given(variable: Variable) "GIVEN" "→ bool": 0 => 1;
    /// Throws away the given number of values.
    Pop(count: u32) "POP" "values… →": count => 0;
    /// Pushes a copy of the value that is the given number of places below the top.
    Pick(distance: u32) "PICK" "a … → a … a": 0 => 1;
    /// Exchanges the top two values.
    Swap "SWAP" "a b → b a": 2 => 2;
    /// Pops a value, shows it unless it is `nil`, and keeps it as `ans`.
    Print "PRINT" "value →": 1 => 0;

    /// Pushes whether the given unit, as in `5km`, is a product of variables instead.
    IsProduct(site: u32) "IS_PRODUCT" "→ bool": 0 => 1;

    /// Makes a quantity of a number and the given unit.
    Unit(unit: u32) "UNIT" "number → quantity": 1 => 1;
    /// Converts a value to the given unit, time zone or style.
    Convert(target: u32) "TO" "value → value": 1 => 1;
    /// Pops the size of the given unit, or `nil` if it is a dimension of its own.
    DefineUnit(unit: u32) "DEFINE_UNIT" "size →": 1 => 0;

    /// Goes to a label.
    Jump(target: u32) "JUMP" "→": 0 => 0;
    /// Pops a condition, and goes to a label if it is false.
    JumpIfFalse(target: u32) "JUMP_IF_FALSE" "condition →": 1 => 0;
    /// Pops a condition, and goes to a label if it is true.
    JumpIfTrue(target: u32) "JUMP_IF_TRUE" "condition →": 1 => 0;
    /// Goes back to a label, which counts as one step of the budget.
    Loop(target: u32) "LOOP" "→": 0 => 0;
    /// Starts a `for` loop. Its state is the next int, the step and the stop for a range of ints,
    /// and otherwise a position, the sequence and `nil`.
    Iterate "ITERATE" "sequence → a b c": 1 => 3;
    /// Pushes the loop's next item, or goes to a label if there is none.
    Next(target: u32) "NEXT" "a b c → a b c item": 0 => 1;
    /// Marks the start of a `try` block. An error inside it goes to the label, with its message pushed.
    Try(handler: u32) "TRY" "→": 0 => 0;

    /// Calls a function. If the operand names none, the function is on the stack, under its arguments.
    Call(site: u32) "CALL" "arguments… → result": chunk.calls[site as usize].inputs() => 1;
    /// Ends the call, and hands the top value to the caller.
    Return "RETURN" "result →": 1 => 0;
    /// Makes a function from its code and the variables that it captures.
    Closure(child: u32) "CLOSURE" "→ function": 0 => 1;
    /// Runs a file, unless it has run already.
    Import(import: u32) "IMPORT" "→ nil": 0 => 1;

    /// Makes a list of the given number of values.
    List(count: u32) "LIST" "items… → list": count => 1;
    /// Makes a map of the given number of keys and values.
    Map(count: u32) "MAP" "key value… → map": 2 * count => 1;
    /// Adds the given number of values to a long list or map that is being built.
    Extend(count: u32) "EXTEND" "collection items… → collection": count + 1 => 1;
    /// Makes a range whose step is 1.
    Range(inclusive: bool) "RANGE" "start end → range": 2 => 1;
    /// Makes a range with a step.
    RangeBy(inclusive: bool) "RANGE_BY" "start end step → range": 3 => 1;
    /// Replaces a list with its items, which must be as many as given.
    Unpack(count: u32) "UNPACK" "list → items…": 1 => count;
    /// Reads `a[i]`: an item, a slice, or the value of a key.
    Index "INDEX" "a i → value": 2 => 1;
    /// Is `INDEX`, for a slice with an end such as `k - 1`, which does not count from the back.
    Slice(ends: [Negative; 2]) "SLICE" "a range → slice": 2 => 1;
    /// Reads the slice `a[i..]`.
    IndexFrom(start: Negative) "INDEX_FROM" "a i → slice": 2 => 1;
    /// Does `a[i] = value`.
    SetIndex "SET_INDEX" "value a i →": 3 => 0;
    /// Finishes the likes of `a[i] += 1`, where the new value is computed last.
    UpdateIndex "UPDATE_INDEX" "a i value →": 3 => 0;
    /// Turns a value into text, by an f-string's format.
    Format(format: u32) "FORMAT" "value → string": 1 => 1;
    /// Joins the given number of values, as text, into one string.
    Join(count: u32) "JOIN" "pieces… → string": count => 1;
}

const _: () = assert!(size_of::<Op>() <= 12);

impl Op {
    /// The operator that the instruction applies to two operands.
    pub fn operator(self) -> Option<Binary> {
        match self {
            Self::Binary(operator) => Some(operator),
            _ => None,
        }
    }

    /// Whether all that it does is to replace its inputs with a value that it makes of them.
    pub fn only_computes(self) -> bool {
        use Op::*;
        matches!(
            self,
            Pi | Unary(_) | Unit(_) | Convert(_) | List(_) | Map(_) | Range(_) | RangeBy(_)
        ) || matches!(self, Index | Slice(_) | IndexFrom(_) | Format(_) | Join(_))
    }

    pub fn variable_mut(&mut self) -> Option<&mut Variable> {
        match self {
            Self::Load(variable) | Self::Given(variable) | Self::Store(variable) => Some(variable),
            _ => None,
        }
    }

    pub fn target_mut(&mut self) -> Option<&mut u32> {
        match self {
            Self::Jump(target)
            | Self::JumpIfFalse(target)
            | Self::JumpIfTrue(target)
            | Self::Loop(target)
            | Self::Next(target)
            | Self::Try(target) => Some(target),
            _ => None,
        }
    }

    pub fn target(mut self) -> Option<u32> {
        self.target_mut().copied()
    }

    pub fn falls_through(self) -> bool {
        !matches!(self, Self::Jump(_) | Self::Loop(_) | Self::Return)
    }
}
