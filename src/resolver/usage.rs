//! What a script and its imports do with each global.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::base::{Source, Span};
use crate::bytecode::Globals;

/// For each global, the files that use it, the main one first.
#[derive(Default)]
pub(crate) struct Usage(pub BTreeMap<u32, Vec<Use>>);

/// Where one file first does each thing with one global.
pub(crate) struct Use {
    pub source: Arc<Source>,
    pub read: Option<Span>,
    /// With the variables of that function.
    pub read_in_function: Option<(Span, Rc<[Rc<str>]>)>,
    pub written: Option<Span>,
    pub is_function: bool,
}

impl Use {
    pub fn is_read(&self) -> bool {
        self.read.is_some() || self.read_in_function.is_some()
    }
}

impl Usage {
    fn entry(&mut self, global: u32, source: &Arc<Source>) -> &mut Use {
        let files = self.0.entry(global).or_default();
        if files.last().is_none_or(|last| !Arc::ptr_eq(&last.source, source)) {
            let (read, read_in_function, written, is_function) = Default::default();
            files.push(Use {
                source: Arc::clone(source),
                read,
                read_in_function,
                written,
                is_function,
            });
        }
        files.last_mut().expect("there is one now")
    }

    pub fn read(
        &mut self,
        global: u32,
        source: &Arc<Source>,
        span: Span,
        locals: Option<&Rc<[Rc<str>]>>,
    ) {
        let entry = self.entry(global, source);
        match locals {
            Some(locals) => {
                _ = entry.read_in_function.get_or_insert_with(|| (span, Rc::clone(locals)))
            }
            None => _ = entry.read.get_or_insert(span),
        }
    }

    pub fn write(&mut self, global: u32, source: &Arc<Source>, span: Span, is_function: bool) {
        let entry = self.entry(global, source);
        entry.written.get_or_insert(span);
        entry.is_function |= is_function;
    }

    /// Each global that is assigned, with the first file that does so, and where.
    pub fn written(&self) -> impl Iterator<Item = (u32, &Use, Span)> {
        self.0.iter().filter_map(|(&global, files)| {
            files.iter().find_map(|it| Some((global, it, it.written?)))
        })
    }

    pub fn of(&self, global: u32) -> &[Use] {
        self.0.get(&global).map_or(&[], Vec::as_slice)
    }

    pub fn is_read(&self, global: u32) -> bool {
        self.of(global).iter().any(Use::is_read)
    }

    /// Whether this code, or any before it, assigns a global.
    pub fn is_assigned(&self, global: u32, globals: &Globals) -> bool {
        globals.is_assigned(global) || self.of(global).iter().any(|it| it.written.is_some())
    }
}
