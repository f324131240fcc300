//! The history file. Each entry is appended as it is made, so two windows lose nothing.

use std::fs::{self, OpenOptions};
use std::path::PathBuf;

use etcetera::BaseStrategy;

use super::editor::Editor;

pub(super) struct History(PathBuf);

impl History {
    /// Loads the file. If it cannot be read it is left as it is, and the error is the warning to give.
    pub fn open(editor: &mut Editor) -> Result<Self, String> {
        let folders = etcetera::choose_base_strategy()
            .map_err(|error| format!("history will not be kept: {error}"))?;
        let folder = folders.state_dir().unwrap_or(folders.data_dir()).join("stackcalc");
        let history = Self(folder.join("history"));
        // rustyline appends only to a file that exists; otherwise the last window to write wins.
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let writable = fs::create_dir_all(&folder)
            .and_then(|()| options.create(true).append(true).open(&history.0));
        let loaded = editor.load_history(&history.0);
        writable.map_err(|error| history.problem(&error))?;
        loaded.map_err(|error| history.problem(&error) + "; mend the file or delete it")?;
        Ok(history)
    }

    pub fn append(&self, editor: &mut Editor) -> Result<(), String> {
        editor.append_history(&self.0).map_err(|error| self.problem(&error))
    }

    fn problem(&self, error: &dyn std::error::Error) -> String {
        format!("history will not be kept in {}: {error}", self.0.display())
    }
}
