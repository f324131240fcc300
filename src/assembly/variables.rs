//! Whose each name is. As in the language, a name that a function stores is local to it.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::reading::{Line, Text};
use crate::base::Diagnostic;
use crate::bytecode::{Op, Shared};

#[derive(Default)]
pub(super) struct Locals<'a> {
    pub names: Vec<Rc<str>>,
    pub slots: HashMap<&'a str, u32>,
    /// For each slot, if it lives in a cell.
    pub shared: Vec<Option<Shared>>,
}

impl<'a> Locals<'a> {
    fn declare(&mut self, name: &'a str) -> u32 {
        *self.slots.entry(name).or_insert_with(|| {
            self.names.push(name.into());
            self.shared.push(None);
            self.names.len() as u32 - 1
        })
    }
}

/// The `f` of `f/2 key:`, or any other operand itself.
pub(super) fn callee(operand: &str) -> &str {
    operand.split('/').next().unwrap_or(operand).trim_end()
}

/// The locals of each function, with those that it captures or hands inwards.
pub(super) fn locals<'a>(text: &'a Text, errors: &mut Vec<Diagnostic>) -> Vec<Locals<'a>> {
    let (mut all, name) = (vec![Locals::default()], |span| text.source.slice(span));
    for (index, function) in text.functions.iter().enumerate().skip(1) {
        let mut own = Locals::default();
        for (place, &parameter) in (0..).zip(&function.parameters) {
            if own.declare(name(parameter)) != place {
                errors.push(Diagnostic::new(parameter, "two parameters have this name"));
            }
        }
        let outer: HashSet<_> = function.outer.iter().map(|&it| name(it)).collect();
        let uses = || {
            function.lines.iter().filter_map(|line| match *line {
                Line::Instruction {
                    op: op @ (Op::Load(_) | Op::Store(_) | Op::Call(_)),
                    operand,
                    ..
                } => Some((op, callee(name(operand)))),
                _ => None,
            })
        };
        uses()
            .filter(|it| matches!(it.0, Op::Store(_)) && !outer.contains(it.1))
            .for_each(|it| _ = own.declare(it.1));
        all.push(own);
        for (_, used) in uses() {
            let outwards = std::iter::successors(Some(index), |&it| text.functions[it].enclosing);
            let mut lacking: Vec<_> =
                outwards.take_while(|&it| !all[it].slots.contains_key(used)).collect();
            let Some(mut owner) = lacking.last().and_then(|&it| text.functions[it].enclosing)
            else {
                continue;
            };
            while let Some(inner) = lacking.pop() {
                let from = all[owner].slots[used];
                all[owner].shared[from as usize]
                    .get_or_insert(Shared { slot: from, captured_from: None });
                let slot = all[inner].declare(used);
                all[inner].shared[slot as usize] = Some(Shared { slot, captured_from: Some(from) });
                owner = inner;
            }
        }
    }
    all
}
