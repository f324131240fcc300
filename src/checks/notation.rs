//! Remembers how each variable's value was written. `0xff` and `60°` are plain numbers when they run.

use super::Checker;
use crate::base::{Binary, Precedence};
use crate::bytecode::Notation;
use crate::syntax::NodeId;

impl<'a> Checker<'a> {
    /// How the last value of a variable was written, in this file or in an earlier entry.
    pub(super) fn notation(&self, node: NodeId) -> Option<Notation> {
        // Every assignment asks, and most scripts have none to find.
        if self.notations.is_empty() && self.globals.notations.is_empty() {
            return None;
        }
        let name = self.ast.is_name(node).then(|| self.owned_name(node))?;
        self.notations.get(&name).copied().unwrap_or_else(|| match name {
            (None, name) => self.globals.notations.get(&self.global(name)?).copied(),
            _ => None,
        })
    }

    pub(super) fn note_assignment(&mut self, target: NodeId, value: Option<NodeId>) {
        let notation = match value {
            Some(value) if self.is_bits(value) => Some(Notation::Bits),
            Some(value) if self.holds_degrees(value) => Some(Notation::Degrees),
            _ => None,
        };
        if notation.is_some() || self.notation(target).is_some() {
            self.notations.insert(self.owned_name(target), notation);
        }
    }

    /// After `a *= radius`, an angle is no longer one.
    pub(super) fn note_update(&mut self, operator: Binary, target: NodeId) {
        if let Some(notation) = self.notation(target) {
            let stays = notation == Notation::Bits || operator.precedence() == Precedence::Sum;
            self.notations.insert(self.owned_name(target), stays.then_some(notation));
        }
    }

    /// What later entries need to know.
    pub(super) fn global_notations(&self) -> Vec<(u32, Notation)> {
        let globals = self.notations.iter().filter(|((owner, _), _)| owner.is_none());
        globals.filter_map(|((_, name), &notation)| self.global(name).zip(notation)).collect()
    }

    fn owned_name(&self, node: NodeId) -> (Option<NodeId>, &'a str) {
        (self.file.owner(self.function, self.ast.text(node)), self.ast.text(node))
    }
}
