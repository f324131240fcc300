//! Runs the real binary, in a scratch folder that is also its home.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

/// `STACKCALC_BINARY` names another build to test, such as the release.
pub fn binary() -> String {
    std::env::var("STACKCALC_BINARY").unwrap_or(env!("CARGO_BIN_EXE_stackcalc").to_owned())
}

pub struct Shell(pub TempDir);

pub fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

impl Shell {
    /// The project's scripts are there, as `scripts`.
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        std::os::unix::fs::symlink(
            Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts"),
            folder.path().join("scripts"),
        )
        .unwrap();
        Self(folder)
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let home = self.0.path();
        let path = format!(
            "{}:{}",
            Path::new(&binary()).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        command
            .current_dir(home)
            .env_clear()
            .env("PATH", path)
            .env("HOME", home)
            .env("TERM", "xterm")
            .env("NO_COLOR", "1");
        command
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.0.path().join(name)).unwrap()).into_owned()
    }

    pub fn run(&self, line: &str) -> Output {
        self.command("bash").args(["-c", line]).stdin(Stdio::null()).output().unwrap()
    }

    /// The standard output of a line that must succeed.
    #[track_caller]
    pub fn output(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(output.status.success(), "{line}: {}", text(&output.stderr));
        text(&output.stdout).to_owned()
    }
}
