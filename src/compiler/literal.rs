//! Numbers, dates, strings and formats.

use super::Compiler;
use super::emit::append;
use crate::base::{Binary, Diagnostic, MOST_ERRORS, Span, Unary, abbreviate};
use crate::bytecode::{Constant, Literal, Op};
use crate::calendar::{Refusal, reading};
use crate::number::{Context, Format, Number, NumberError, Style};
use crate::syntax::literal::{number_parts, superscript_digits};
use crate::syntax::{Node, NodeId};

impl Compiler<'_> {
    pub(super) fn literal(&mut self, node: NodeId) {
        if let (Node::Number, Ok(small)) = (self.ast.node(node), self.ast.text(node).parse()) {
            return self.emit(Op::Push(Literal::Int(small)), node);
        }
        match self.constant(node) {
            Ok(Constant::Number(number)) => self.code.push_number(number, self.ast.span(node)),
            Ok(constant) => self.code.push_constant(constant, self.ast.span(node)),
            Err(error) => self.report(error),
        }
    }

    fn report(&mut self, error: Diagnostic) {
        self.errors.extend((self.errors.len() < MOST_ERRORS).then_some(error));
    }

    #[inline]
    fn constant(&self, node: NodeId) -> Result<Constant, Diagnostic> {
        let (text, span) = (self.ast.text(node), self.ast.span(node));
        let number = match self.ast.node(node) {
            Node::Number => self.number(text),
            Node::Clock => return clock(text, span, self.context),
            Node::Superscript => Number::parse(&superscript_digits(text), self.context),
            Node::Name => return Ok(Constant::Field(text.into())),
            Node::Date => {
                let text = text.replace(['−', '–'], "-");
                let refusal = |it: Refusal| {
                    match it.help {
        None if !text.ends_with(['m', 'M']) => it.at(span).help("a date is a year, a month and a day; to subtract, put spaces round each `-`"),
        _ => it.at(span),
    }
                };
                return reading::read(&text).map(|it| Constant::Date(it.into())).map_err(refusal);
            }
            _ => return Ok(Constant::String(self.ast.string(node)?.into())),
        };
        let number = number.map_err(|error| Diagnostic::new(span, error.to_string()))?;
        number.map(Constant::Number).ok_or_else(|| {
            Diagnostic::new(span, format!("`{}` is not a valid number", abbreviate(text, 30))).help(
                "numbers look like `42`, `1_000`, `3.14`, `6.02e23`, `0xff`, `0b101` or `0o17`",
            )
        })
    }

    /// A number that may be mixed, as `2 1/2` is, or have the commas of `$1,250`.
    #[inline]
    fn number(&self, text: &str) -> Result<Option<Number>, NumberError> {
        let context = self.context;
        if text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'.') {
            return Number::parse(text, context);
        }
        let (parts, scale) = number_parts(text);
        let mut sum = Number::Int(0);
        for part in parts.split_whitespace() {
            let Some(part) = Number::parse(part, context)? else { return Ok(None) };
            sum = sum.add(&part, context)?;
        }
        sum.multiply(&Number::Int(scale), context).map(Some)
    }

    /// Formats the value on the stack, for the `:.2` of an f-string's hole.
    pub(super) fn format(&mut self, hole: NodeId, written: NodeId) {
        let text = self.ast.text(written);
        let Some(format) = Format::parse(text) else {
            let help = match text.chars().last() {
                Some('d' | 's') => "leave out the letter: ints and strings need none",
                _ if text.contains('{') => "a format is fixed; to pad by a variable, use `repeat`",
                _ => Format::GRAMMAR,
            };
            return self
                .report(Diagnostic::new(self.ast.span(written), "unknown format").help(help));
        };
        let index = append(&mut self.code.chunk.formats, format);
        self.emit(Op::Format(index), hole);
    }

    /// The `30'36"` of an angle, whose degrees are on the stack.
    pub(super) fn minutes(&mut self, node: NodeId, written: NodeId) {
        let (text, span) = (self.ast.text(written), self.ast.span(node));
        let parts = text.split(['°', '\'', '′', '"', '″']).filter(|part| !part.is_empty());
        for (part, per_degree) in parts.zip([60, 3600]) {
            let number = Number::parse(part, self.context).ok().flatten();
            match number.filter(|it| it.compare_stored(&Number::Int(60)).is_lt()) {
                Some(number) => self.code.push_number(number, span),
                None => self
                    .report(Diagnostic::new(span, "an angle's minutes and seconds are below 60")),
            }
            self.emit(Op::Push(Literal::Int(per_degree)), node);
            self.emit(Op::Binary(Binary::Divide), node);
            self.emit(Op::Binary(Binary::Add), node);
        }
        self.emit(Op::Unary(Unary::Degrees), node);
    }
}

/// `1:30`, as the number 1.5 that shows itself in that way.
pub(crate) fn clock(text: &str, span: Span, context: &Context) -> Result<Constant, Diagnostic> {
    let mut total = context.int(0);
    for (index, field) in text.rsplit(':').enumerate() {
        if index < text.matches(':').count() && field >= "60" {
            return Err(Diagnostic::new(span, "a time's minutes and seconds are below 60")
                .help(format!("for a ratio, write `{}`", text.replace(':', "/"))));
        }
        total = total / 60
            + context
                .formula(Number::parse(field, context).ok().flatten().unwrap_or(Number::Int(0)));
    }
    let total = total.value.map_err(|error| Diagnostic::new(span, error.to_string()))?;
    Ok(Constant::Styled(total, Style::Clock(text.matches(':').count() as u8)))
}
