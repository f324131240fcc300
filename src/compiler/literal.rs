//! Numbers and strings.

use super::Compiler;
use crate::bytecode::Constant;
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::number::{Number, NumberError};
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
            Err(NumberError::Limit(limit)) => self.report(Diagnostic::new(span, limit.to_string())),
            Err(_) => self.report(Diagnostic::new(span, "stopped while working out this number")),
            Ok(None) => self.refuse(
                span,
                format!("`{}` is not a valid number", abbreviate(text, 30)),
                "numbers look like `42`, `1_000`, `3.14`, `6.02e23`, `0xff`, `0b101` or `0o17`",
            ),
        }
    }

    /// What a string, or a piece of an f-string, says.
    pub(super) fn string_value(&mut self, node: NodeId) -> String {
        let text = &self.unit.source.text;
        let span = self.ast.span(node);
        let is_piece = matches!(self.ast.node(node), Node::Text);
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
