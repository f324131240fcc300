//! Numbers, dates and strings.

use super::Compiler;
use super::mistakes::Mistake;
use crate::bytecode::Constant;
use crate::number::Number;
use crate::syntax::ast::{Node, NodeId};
use crate::syntax::literal::{string_content, superscript_digits, unescape};

impl Compiler<'_, '_> {
    pub(super) fn number(&mut self, node: NodeId) {
        let text = self.text(node);
        let span = self.ast.span(node);
        let parsed = match self.ast.node(node) {
            Node::Superscript => Number::parse(&superscript_digits(text), self.unit.context),
            _ => Number::parse(text, self.unit.context),
        };
        match parsed {
            Ok(Some(number)) => self.emitter().push_number(number, span),
            Err(error) => self.mistake(span, Mistake::UnworkableNumber(error)),
            Ok(None) => self.mistake(span, Mistake::InvalidNumber(text)),
        }
    }

    pub(super) fn date(&mut self, node: NodeId) {
        let (text, span) = (self.text(node), self.ast.span(node));
        match crate::syntax::dates::day(text) {
            Some(date) => self.emitter().push_constant(Constant::Date(date), span),
            None => self.mistake(span, Mistake::NoSuchDate(text)),
        }
    }

    /// What a string, or a piece of an f-string, says.
    pub(super) fn string_value(&mut self, node: NodeId) -> String {
        let text = &self.unit.source.text;
        let span = self.ast.span(node);
        let is_piece = matches!(self.ast.node(node), Node::Text);
        if !is_piece && text[span.range()].starts_with('r') {
            return text[string_content(text, span).range()].to_owned();
        }
        unescape(text, if is_piece { span } else { string_content(text, span) }, is_piece)
            .unwrap_or_else(|error| {
                self.report(error);
                String::new()
            })
    }

    pub(super) fn string(&mut self, node: NodeId) {
        let constant = Constant::String(self.string_value(node).into());
        let span = self.ast.span(node);
        self.emitter().push_constant(constant, span);
    }

    pub(super) fn field_name(&mut self, name: NodeId) {
        let constant = Constant::Field(self.text(name).into());
        let span = self.ast.span(name);
        self.emitter().push_constant(constant, span);
    }
}
