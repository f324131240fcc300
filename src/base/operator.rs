//! The one table of operators: symbol, mnemonic, precedence and associativity.

use std::cmp::Ordering;

/// How tightly operators bind, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precedence {
    /// `=>`, and the textbook's `=`.
    Arrow,
    /// `to`
    Conversion,
    Or,
    And,
    Not,
    Comparison,
    Range,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Prefix,
    Power,
    Postfix,
}

impl Precedence {
    pub fn groups_right_to_left(self) -> bool {
        matches!(self, Self::Arrow | Self::Power)
    }
}

macro_rules! operators {
    ($(#[$doc:meta])* $type:ident { $($name:ident $symbol:literal $mnemonic:literal $precedence:ident $meaning:literal;)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $type { $($name,)+ }

        impl $type {
            pub const ALL: &[Self] = &[$(Self::$name,)+];

            /// How RPN writes the operator.
            pub fn symbol(self) -> &'static str {
                match self { $(Self::$name => $symbol,)+ }
            }

            /// The name of its instruction.
            pub fn mnemonic(self) -> &'static str {
                match self { $(Self::$name => $mnemonic,)+ }
            }

            pub fn precedence(self) -> Precedence {
                match self { $(Self::$name => Precedence::$precedence,)+ }
            }

            /// The result, in terms of the operands `a` and `b`.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$name => $meaning,)+ }
            }
        }
    };
}

operators! {
    /// An operator that evaluates both of its operands.
    Binary {
        Equal        "=="     "EQ"        Comparison "whether `a` equals `b`";
        NotEqual     "!="     "NE"        Comparison "whether `a` differs from `b`";
        Less         "<"      "LT"        Comparison "whether `a < b`";
        LessEqual    "<="     "LE"        Comparison "whether `a <= b`";
        Greater      ">"      "GT"        Comparison "whether `a > b`";
        GreaterEqual ">="     "GE"        Comparison "whether `a >= b`";
        In           "in"     "IN"        Comparison "whether `b` holds `a`";
        NotIn        "not_in" "NOT_IN"    Comparison "whether `b` lacks `a`";
        BitOr        "|"      "BIT_OR"    BitOr      "the bits set in `a` or `b`";
        BitXor       "xor"    "BIT_XOR"   BitXor     "the bits set in just one of `a` and `b`";
        BitAnd       "&"      "BIT_AND"   BitAnd     "the bits set in both `a` and `b`";
        ShiftLeft    "<<"     "SHL"       Shift      "`a` shifted left by `b` bits";
        ShiftRight   ">>"     "SHR"       Shift      "`a` shifted right by `b` bits";
        Add          "+"      "ADD"       Sum        "`a + b`, which also joins two strings or lists";
        Subtract     "-"      "SUB"       Sum        "`a - b`";
        AddShare     "+%"     "ADD_SHARE" Sum        "`a * (1 + b)`, for `80 + 19%`";
        SubtractShare "-%"    "SUB_SHARE" Sum        "`a * (1 - b)`, for `80 - 19%`";
        Multiply     "*"      "MUL"       Product    "`a * b`";
        Divide       "/"      "DIV"       Product    "`a / b`, exactly if both are exact";
        FloorDivide  "//"     "FLOOR_DIV" Product    "`a / b` rounded down to an int";
        Modulo       "%"      "MOD"       Product    "the remainder of `a // b`, which has the sign of `b`";
        Power        "^"      "POW"       Power      "`a` to the power `b`";
    }
}

operators! {
    /// A prefix or postfix operator.
    Unary {
        Not        "not" "NOT"       Not     "the opposite of `a`, which must be `true` or `false`";
        Negate     "neg" "NEG"       Prefix  "`-a`";
        Plus       "pos" "POS"       Prefix  "`a` itself, which must be a number";
        BitNot     "~"   "BIT_NOT"   Prefix  "`a` with every bit flipped";
        SquareRoot "√"   "SQRT"      Prefix  "the square root of `a`";
        Factorial  "!"   "FACTORIAL" Postfix "`a!`";
        Degrees    "°"   "DEGREES"   Postfix "`a` times π/180";
        Percent    "percent" "PERCENT" Postfix "`a` hundredths, as a percentage";
    }
}

impl Binary {
    /// The operator as it is written, which for a share is a plain `+` or `-`.
    pub fn written(self) -> Self {
        match self {
            Self::AddShare => Self::Add,
            Self::SubtractShare => Self::Subtract,
            other => other,
        }
    }

    /// Whether a comparison holds for operands that are in this order.
    #[inline]
    pub fn accepts(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::LessEqual => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::GreaterEqual => ordering.is_ge(),
            _ => false,
        }
    }

    /// The operator that gives the same for two numbers when they change places.
    pub fn mirrored(self) -> Option<Self> {
        use Binary::*;
        Some(match self {
            Add | Multiply | BitAnd | BitOr | BitXor | Equal | NotEqual => self,
            Less => Greater,
            Greater => Less,
            LessEqual => GreaterEqual,
            GreaterEqual => LessEqual,
            _ => return None,
        })
    }

    /// The comparison that holds just when this one does not. With no NaN, each has one.
    pub fn opposite(self) -> Option<Self> {
        use Binary::*;
        let pairs = [(Equal, NotEqual), (Less, GreaterEqual), (Greater, LessEqual), (In, NotIn)];
        pairs.iter().find_map(|&(a, b)| (self == a).then_some(b).or((self == b).then_some(a)))
    }
}

/// The plain character for one that was pasted from a document or typed full-width.
pub(crate) fn plain_spelling(character: char) -> char {
    match character {
        '×' | '·' | '⋅' | '∗' => '*',
        '÷' => '/',
        '−' | '–' | '—' => '-',
        '！'..='～' => char::from((u32::from(character) - 0xFEE0) as u8),
        _ => character,
    }
}

/// Whether a character only separates tokens. Unicode does not count the zero-width ones as spaces.
#[inline]
pub(crate) fn is_space(character: char) -> bool {
    let is_invisible =
        matches!(character, '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' | '\u{180E}');
    !character.is_ascii_graphic() && (character.is_whitespace() || is_invisible)
}
