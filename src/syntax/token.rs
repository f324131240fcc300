//! The lexer: characters to tokens.

use logos::{Lexer, Logos};

use super::dates::Numbered;
use crate::base::{Binary, Precedence, Span, Unary, plain_spelling};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Span,
}

impl Token {
    /// Whether `next` follows with no space between.
    pub fn touches(self, next: Self) -> bool {
        self.span.end == next.span.start
    }
}

#[rustfmt::skip]
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[[\s\u{200B}-\u{200F}\u{2060}\u{FEFF}\u{180E}]--[\n\r]]+")]
pub(crate) enum Kind {
    #[regex("[½⅓⅔¼¾⅛⅜⅝⅞]")]
    #[regex(r"[.．]?[0-9０-９]", number)] Number,
    #[regex(r"[[\p{XID_Start}_]--π][\p{XID_Continue}--[·π\u{200C}\u{200D}]]*")] Name,
    #[regex(r#"r?["']"#, string)] String,
    #[regex(r#"f["']"#, string)] FormatString,
    #[regex("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")] Superscript,
    #[regex(r"[#＃][^\n\r]*", allow_greedy = true)] Comment,
    #[regex(r"[\n\r]")] Newline,

    #[token("and")] And,
    #[token("break")] Break,
    #[token("catch")] Catch,
    #[token("continue")] Continue,
    #[token("else")] Else,
    #[token("false")] False,
    #[token("fn")] Fn,
    #[token("for")] For,
    #[token("if")] If,
    #[token("import")] Import,
    #[token("in")] In,
    #[token("nil")] Nil,
    #[token("not")] Not,
    #[token("or")] Or,
    #[token("outer")] Outer,
    #[token("return")] Return,
    #[token("true")] True,
    #[token("try")] Try,
    #[token("while")] While,
    #[token("xor")] Xor,

    #[regex("[+＋]")] Plus,
    #[regex("[-−–—－]")] Minus,
    #[regex("[*×·⋅∗＊]")] Star,
    #[regex("[/÷／]")] Slash,
    #[regex("[/／]{2}")] DoubleSlash,
    #[regex("[%％]")] Percent,
    #[regex(r"[\^＾]|[*＊]{2}")] Caret,
    #[regex("[&＆]")] Ampersand,
    #[regex("[|｜]")] Bar,
    #[regex("[~～]")] Tilde,
    #[regex("[<＜]{2}")] ShiftLeft,
    #[regex("[>＞]{2}")] ShiftRight,
    #[regex("[=＝]{2}")] Equal,
    #[regex("[!！][=＝]|≠")] NotEqual,
    #[regex("[<＜]")] Less,
    #[regex("[<＜][=＝]|≤")] LessEqual,
    #[regex("[>＞]")] Greater,
    #[regex("[>＞][=＝]|≥")] GreaterEqual,
    #[regex("[.．]{2}")] Through,
    #[regex("[.．]{2}[<＜]")] Until,
    #[regex("[!！]")] Bang,
    #[token("°")] Degree,
    #[regex(r#"°[0-9]+(\.[0-9]+)?['′]([0-9]+(\.[0-9]+)?["″])?"#)] Minutes,
    #[token("√")] Root,
    #[token("π")] Pi,
    #[regex(r"\p{Sc}")] Currency,
    /// Also the word `to`, and an `in` that converts.
    #[regex("->|→")] To,
    #[regex("[=＝]")] Assign,
    #[regex(r"([+＋\-−–—－*×·⋅∗＊/÷／%％\^＾&＆|｜]|[/／]{2}|[*＊]{2}|[<＜]{2}|[>＞]{2})[=＝]")] Update,
    #[regex("[=＝][>＞]")] Arrow,

    #[regex("[(（]")] OpenParen,
    #[regex("[)）]")] CloseParen,
    #[regex(r"[\[［]")] OpenBracket,
    #[regex(r"[\]］]")] CloseBracket,
    #[regex("[{｛]")] OpenBrace,
    #[regex("[}｝]")] CloseBrace,
    #[regex("[,，]")] Comma,
    #[regex("[;；]")] Semicolon,
    #[regex("[:：]")] Colon,
    #[regex("[.．]")] Dot,

    /// `2024-12-25`, which starts as a number does.
    Date,
    /// The `'` or `"` of `5'11"`.
    Mark,

    // `layout` makes the rest, from the tokens above and their surroundings.
    ImpliedTimes,
    NotIn,
    By,
    As,
    Off,
    /// `1:30`
    Clock,
    /// The `unit` that starts a statement.
    DefineUnit,
    /// A whole unit, such as `km/h`.
    Unit,
    /// One that touches its number, and so may be variables.
    GluedUnit,
    /// Between the parts of `5 ft 3 inch`.
    ImpliedPlus,
    PercentSign,
    /// The `..` of `xs[1..]`.
    ToEnd,
    /// The 0 that `xs[..2]` leaves out.
    FromStart,
    OpenBlock,
    FormatStart,
    FormatText,
    OpenHole,
    FormatSpec,
    CloseHole,
    FormatEnd,
    /// A character that starts no token, or a string with no end.
    Invalid,
    End,
}

pub(crate) const KEYWORDS: &[&str] = &[
    "and", "break", "catch", "continue", "else", "false", "fn", "for", "if", "import", "in", "nil",
    "not", "or", "outer", "return", "true", "try", "while", "xor",
];

/// The tokens of `text` from byte `start` on.
pub(crate) fn lex(text: &str, start: usize) -> impl Iterator<Item = Token> {
    let mut lexer = Kind::lexer(text);
    lexer.bump(start);
    let mut kind = Kind::End;
    std::iter::from_fn(move || {
        if kind == Kind::Number
            && let Some(mark @ ('\'' | '"' | '′' | '″')) = lexer.remainder().chars().next()
        {
            let start = lexer.span().end;
            lexer.bump(mark.len_utf8());
            kind = Kind::Mark;
            return Some(Token { kind, span: Span::new(start..lexer.span().end) });
        }
        kind = lexer.next()?.unwrap_or(Kind::Invalid);
        if (kind, lexer.span().len()) == (Kind::Number, 4)
            && let Some(date) =
                Numbered::at(&text[lexer.span().start..]).filter(Numbered::is_literal)
        {
            lexer.bump(date.len() - 4);
            lexer.bump(crate::calendar::extent::after_date(lexer.remainder()));
            kind = Kind::Date;
        }
        Some(Token { kind, span: Span::new(lexer.span()) })
    })
}

pub(crate) fn is_name(text: &str) -> bool {
    lex(text, 0)
        .next()
        .is_some_and(|it| it.kind == Kind::Name && it.span.range() == (0..text.len()))
}

fn number(lexer: &mut Lexer<'_, Kind>) {
    let text = &lexer.source()[lexer.span().start..];
    lexer.bump(number_length(text) - lexer.slice().len());
}

/// The length of the number that starts `text`. A malformed one such as `2.5.4` is taken whole, so
/// that it can be refused whole.
pub(crate) fn number_length(text: &str) -> usize {
    let plain_digits = text.bytes().take_while(u8::is_ascii_digit).count();
    if text.as_bytes().get(plain_digits).is_none_or(|&next| {
        next.is_ascii() && !next.is_ascii_alphabetic() && !b"._".contains(&next)
    }) {
        return plain_digits;
    }
    let ahead = |offset: usize| -> [char; 4] {
        let mut characters = text[offset..].chars().map(plain_spelling);
        std::array::from_fn(|_| characters.next().unwrap_or(' '))
    };
    let is_exponent = |rest: &[char]| {
        matches!(rest, ['e' | 'E', '0'..='9', ..] | ['e' | 'E', '+' | '-', '0'..='9', ..])
    };
    let has_prefix = matches!(ahead(0), ['0', 'x' | 'X' | 'b' | 'B' | 'o' | 'O', ..]);
    let mut previous = ' ';
    let mut has_point = has_prefix;
    for (offset, character) in text.char_indices() {
        let next = ahead(offset);
        let belongs = match next {
            ['0'..='9' | '_', ..] | ['.', '0'..='9', ..] => true,
            // In `1..2` and `5.sqrt()` the dot is not the number's.
            ['.', after, ..] => {
                !has_point
                    && after != '.'
                    && (is_exponent(&next[1..]) || !(after.is_alphabetic() || after == '_'))
            }
            [letter, ..] if has_prefix => letter.is_ascii_alphabetic(),
            ['+' | '-', ..] => matches!(previous, 'e' | 'E'),
            _ => is_exponent(&next),
        };
        if !belongs {
            return offset;
        }
        previous = plain_spelling(character);
        has_point |= matches!(previous, '.' | 'e' | 'E');
    }
    text.len()
}

/// Takes the rest of a string, and says whether it has an end.
fn string(lexer: &mut Lexer<'_, Kind>) -> bool {
    let rest = lexer.remainder().as_bytes();
    let (start, quote): (usize, &[u8]) = match lexer.slice().ends_with('"') {
        true if rest.starts_with(b"\"\"") => (2, b"\"\"\""),
        true => (0, b"\""),
        false => (0, b"'"),
    };
    let has_escapes = !lexer.slice().starts_with('r');
    let (mut length, mut is_escaped) = (start, false);
    while length < rest.len() && (quote.len() == 3 || rest[length] != b'\n') {
        if !is_escaped && rest[length..].starts_with(quote) {
            lexer.bump(length + quote.len());
            return true;
        }
        is_escaped = has_escapes && !is_escaped && rest[length] == b'\\';
        length += 1;
    }
    lexer.bump(length);
    false
}

impl Kind {
    #[inline]
    pub fn binary(self) -> Option<Binary> {
        Some(match self {
            Self::Plus => Binary::Add,
            Self::Minus => Binary::Subtract,
            Self::Star | Self::ImpliedTimes => Binary::Multiply,
            Self::Slash => Binary::Divide,
            Self::DoubleSlash => Binary::FloorDivide,
            Self::Percent => Binary::Modulo,
            Self::Caret => Binary::Power,
            Self::Ampersand => Binary::BitAnd,
            Self::Bar => Binary::BitOr,
            Self::Xor => Binary::BitXor,
            Self::ShiftLeft => Binary::ShiftLeft,
            Self::ShiftRight => Binary::ShiftRight,
            Self::Equal => Binary::Equal,
            Self::NotEqual => Binary::NotEqual,
            Self::Less => Binary::Less,
            Self::LessEqual => Binary::LessEqual,
            Self::Greater => Binary::Greater,
            Self::GreaterEqual => Binary::GreaterEqual,
            Self::In => Binary::In,
            Self::NotIn => Binary::NotIn,
            _ => return None,
        })
    }

    /// The operator that a token is where it stands before an operand.
    #[inline]
    pub fn prefix(self) -> Option<Unary> {
        Some(match self {
            Self::Minus => Unary::Negate,
            Self::Plus => Unary::Plus,
            Self::Tilde => Unary::BitNot,
            Self::Root => Unary::SquareRoot,
            Self::Not => Unary::Not,
            _ => return None,
        })
    }

    /// The precedence of a token that can stand between two operands.
    #[inline]
    pub fn infix_precedence(self) -> Option<Precedence> {
        match self {
            Self::Arrow => Some(Precedence::Arrow),
            Self::Off => Some(Precedence::Product),
            Self::Or => Some(Precedence::Or),
            Self::And => Some(Precedence::And),
            Self::Through | Self::Until | Self::By => Some(Precedence::Range),
            _ => self.binary().map(Binary::precedence),
        }
    }

    #[inline]
    pub fn ends_operand(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Number
                | Date
                | Clock
                | Name
                | String
                | FormatEnd
                | Pi
                | True
                | False
                | Nil
                | CloseParen
                | CloseBracket
                | CloseBrace
                | Bang
                | Degree
                | Minutes
                | Unit
                | GluedUnit
                | PercentSign
                | Superscript
        )
    }

    pub fn starts_operand(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Number
                | Date
                | Clock
                | Name
                | String
                | FormatStart
                | Pi
                | True
                | False
                | Nil
                | OpenParen
                | OpenBracket
                | OpenBrace
                | Fn
                | If
                | Try
                | Plus
                | Minus
                | Tilde
                | Root
                | Not
        )
    }

    /// Whether a number that is glued to the front of this token multiplies it.
    #[inline]
    pub fn can_be_multiplied(self) -> bool {
        matches!(self, Self::Name | Self::Pi | Self::Root | Self::OpenParen)
    }

    pub fn opens(self) -> bool {
        matches!(
            self,
            Self::OpenParen
                | Self::OpenBracket
                | Self::OpenBrace
                | Self::OpenBlock
                | Self::OpenHole
        )
    }

    pub fn closes(self) -> bool {
        matches!(self, Self::CloseParen | Self::CloseBracket | Self::CloseBrace | Self::CloseHole)
    }

    pub fn separates_statements(self) -> bool {
        matches!(self, Self::Newline | Self::Semicolon)
    }
}
