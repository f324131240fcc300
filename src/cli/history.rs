//! The history file. Each entry is appended as it is made, so two windows lose nothing.
//!
//! rustyline reads the file, but does not write it: after another window has written, it would
//! empty the file and fill it again, and a write that failed then would lose the rest.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use etcetera::BaseStrategy;

use super::editor::Editor;
use super::files;

const HEADER: &str = "#V2";

pub(super) struct History(PathBuf);

fn escaped(entry: &str) -> String {
    entry.replace('\\', "\\\\").replace('\n', "\\n") + "\n"
}

impl History {
    /// Loads the file. If it cannot be read it is left as it is, and the error is the warning to give.
    pub fn open(editor: &mut Editor) -> Result<Self, String> {
        let folders = etcetera::choose_base_strategy()
            .map_err(|error| format!("history will not be kept: {error}"))?;
        let folder = folders.state_dir().unwrap_or(folders.data_dir()).join("stackcalc");
        let history = Self(folder.join("history"));
        let writable = fs::create_dir_all(&folder).and_then(|()| history.file());
        let loaded = editor.load_history(&history.0);
        let file = writable.map_err(|error| history.problem(&error))?;
        loaded.map_err(|error| history.problem(&error) + "; mend the file or delete it")?;
        history.add_header(file).map_err(|error| history.problem(&error))?;
        Ok(history)
    }

    fn file(&self) -> io::Result<File> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.create(true).read(true).append(true).open(&self.0)
    }

    /// In a file with no header, a line is an entry just as it stands.
    fn add_header(&self, file: File) -> io::Result<()> {
        let mut lines = BufReader::new(file).lines();
        let Some(first) = lines.next().transpose()?.filter(|first| first != HEADER) else {
            return Ok(());
        };
        let mut text = format!("{HEADER}\n{}", escaped(&first));
        for line in lines {
            text += &escaped(&line?);
        }
        files::replace(&self.0, text.as_bytes())
    }

    pub fn append(&self, entry: &str) -> Result<(), String> {
        let append = |mut file: File| {
            file.lock()?;
            let (length, mut last) = (file.metadata()?.len(), [b'\n']);
            if length > 0 {
                file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last))?;
            }
            let header = if length == 0 { HEADER } else { "" };
            let line_end = if length == 0 || last != *b"\n" { "\n" } else { "" };
            let text = [header, line_end, &escaped(entry)].concat();
            // Half an entry would be worse than none.
            file.write_all(text.as_bytes()).inspect_err(|_| _ = file.set_len(length))
        };
        self.file().and_then(append).map_err(|error| self.problem(&error))
    }

    fn problem(&self, error: &dyn std::error::Error) -> String {
        format!("history will not be kept in {}: {error}", self.0.display())
    }
}
