//! Mnemonics, and the operands that are values.

use crate::base::{Binary, Diagnostic, Span, Unary, abbreviate};
use crate::bytecode::{Constant, Op};
use crate::calendar::reading;
use crate::compiler;
use crate::number::{Context, Number};
use crate::syntax::literal::{string_content, unescape};
use crate::syntax::token::{Kind, lex};

/// The instruction that a mnemonic or an operator's symbol names, with a zero for any operand.
pub(crate) fn operation(word: &str) -> Option<Op> {
    let is = |name: &str| name.eq_ignore_ascii_case(word);
    let binary = || {
        Binary::ALL.iter().find(|it| is(it.mnemonic()) || is(it.symbol())).map(|&it| Op::Binary(it))
    };
    let unary = || {
        Unary::ALL.iter().find(|it| is(it.mnemonic()) || is(it.symbol())).map(|&it| Op::Unary(it))
    };
    Op::named(if is("DUP") { "PICK" } else { word }).or_else(binary).or_else(unary)
}

/// A number, a string, a date or a duration.
pub(super) fn constant(
    source: &str,
    span: Span,
    context: &Context,
) -> Result<Constant, Diagnostic> {
    let text = &source[span.range()];
    if let Some(number) =
        Number::parse(text, context).map_err(|error| Diagnostic::new(span, error.to_string()))?
    {
        return Ok(Constant::Number(number));
    }
    let first = lex(text, 0)
        .next()
        .filter(|it| it.kind != Kind::String || it.span.range().end == text.len());
    let content = || string_content(source, span);
    match first.map(|it| it.kind) {
        Some(Kind::String) if text.starts_with('r') => {
            Ok(Constant::Field(source[content().range()].into()))
        }
        Some(Kind::String) => Ok(Constant::Field(unescape(source, content(), false)?.into())),
        Some(Kind::Number) if crate::calendar::extent::clock(text) == text.len() => {
            compiler::clock(text, span, context)
        }
        _ if text.contains([':', '-'])
            && let Ok(moment) = reading::read(text) =>
        {
            Ok(Constant::Date(moment.into()))
        }
        Some(Kind::Name) => Err(Diagnostic::new(span, "`PUSH` takes a value, and this is a name")
            .help(format!(
                "write `LOAD {0}` for a variable, or `PUSH \"{0}\"` for text",
                abbreviate(text, 30)
            ))),
        _ => Err(Diagnostic::new(span, format!("`{}` is not one value", abbreviate(text, 30)))
            .help("`PUSH` takes one number, one string, `true`, `false` or `nil`; a new line or `;` ends an instruction, and `#` starts a comment")),
    }
}
