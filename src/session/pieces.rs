//! A script that is run a piece at a time, by a tool that shows what each piece does.

use std::rc::Rc;
use std::sync::Arc;

use super::{Failure, Names, Script, Session};
use crate::base::Source;
use crate::compiler::{self, Part};
use crate::resolver::Resolved;
use crate::value::Prototype;

pub(crate) struct Pieces {
    pub file: Resolved,
    script: Script,
}

impl Session {
    /// Checks a whole source, and readies its imports.
    pub fn open(&mut self, source: &Arc<Source>, names: Names) -> Result<Pieces, Failure> {
        let (script, file) = self.compile_with_tree(source, names, false)?;
        self.offer_modules(&script);
        Ok(Pieces { file, script })
    }

    /// The code of one piece that is outside every function and loop, for [`Self::call`] to run.
    pub fn piece(&mut self, pieces: &Pieces, part: Part) -> Result<Rc<Prototype>, Failure> {
        let chunk = compiler::compile(&pieces.file, part, &self.vm.context);
        Ok(self.vm.load(Rc::new(chunk.map_err(Failure::Compile)?)))
    }

    pub fn close(&mut self, pieces: Pieces, has_succeeded: bool) {
        self.withdraw_modules(&pieces.script, has_succeeded);
    }
}
