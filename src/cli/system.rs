//! What the command grants a script: this process's files, streams, terminal and Ctrl-C.

use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use clap::ColorChoice;
use indicatif::{ProgressBar, ProgressStyle};
use ratatui::crossterm::terminal;
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use super::arguments::Settings;
use crate::number::Checking;
use crate::session::Session;
use crate::source::TextReader;
use crate::value::{Files, ReaderInput, Terminal};

/// Raised by Ctrl-C. If it is up already, Ctrl-C ends the process.
pub(super) static INTERRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let interrupt = Arc::<AtomicBool>::default();
    // Without the handlers, Ctrl-C still ends the process, only less tidily.
    let _ = flag::register_conditional_shutdown(SIGINT, 130, Arc::clone(&interrupt))
        .and_then(|_| flag::register(SIGINT, Arc::clone(&interrupt)));
    interrupt
});

/// Whether the terminal's cursor is in the middle of a line, where a prompt would overwrite it.
pub(super) static MID_LINE: AtomicBool = AtomicBool::new(false);

pub(super) fn is_interrupted() -> bool {
    INTERRUPT.load(SeqCst)
}

pub(super) fn uses_color(choice: ColorChoice, stream: &impl IsTerminal) -> bool {
    match choice {
        ColorChoice::Auto => {
            stream.is_terminal()
                && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                && !is_dumb_terminal()
        }
        choice => choice == ColorChoice::Always,
    }
}

fn is_dumb_terminal() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

pub(super) fn apply(settings: Settings, session: &mut Session) {
    session.vm.context.checks.notes.checking.set(match settings {
        Settings { strict: true, .. } => Checking::Strict,
        Settings { unchecked: true, .. } => Checking::Off,
        _ => Checking::Notes,
    });
    session.set_budget(&INTERRUPT, settings.max_steps);
    session.vm.context.chosen_precision.set(settings.precision);
}

pub(super) fn session(settings: Settings) -> Session {
    let mut session = Session::default();
    apply(settings, &mut session);
    let world = &mut session.vm.world;
    world.output = if io::stdout().is_terminal() {
        Box::new(Unbuffered)
    } else {
        Box::new(BufWriter::with_capacity(1 << 15, io::stdout()))
    };
    world.errors = Box::new(io::stderr());
    world.input = Some(Box::new(ReaderInput(TextReader::new(StandardInput))));
    world.files = Some(Box::new(Disk));
    world.terminal = Some(Box::new(Console::default()));
    world.note_color = Some(uses_color(settings.color, &io::stderr()));
    world.color = uses_color(settings.color, &io::stdout());
    session
}

/// A terminal shows each piece as it is written.
struct Unbuffered;

impl Write for Unbuffered {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        MID_LINE.store(bytes.last() != Some(&b'\n'), SeqCst);
        io::stdout().write_all(bytes).and_then(|()| self.flush()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// Output is flushed before a read, so while this waits, the first Ctrl-C can end the process.
pub(super) struct StandardInput;

impl Read for StandardInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if INTERRUPT.swap(true, SeqCst) {
            std::process::exit(130);
        }
        let outcome = io::stdin().read(buffer);
        INTERRUPT.store(false, SeqCst);
        outcome
    }
}

pub(super) struct Disk;

impl Files for Disk {
    fn open(&mut self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(std::fs::File::open(path)?))
    }

    fn write(&mut self, path: &Path, contents: &[u8]) -> io::Result<()> {
        std::fs::write(path, contents)
    }

    fn identify(&mut self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }
}

#[derive(Default)]
struct Console {
    /// How many lines the frame on the screen takes.
    frame_lines: usize,
    job_started: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Terminal for Console {
    fn size(&self) -> Option<(usize, usize)> {
        let (columns, rows) =
            terminal::size().ok().filter(|_| io::stdout().is_terminal() && !is_dumb_terminal())?;
        Some((columns.into(), rows.into()))
    }

    fn show_frame(&mut self, frame: &str, pause: Duration) -> io::Result<()> {
        // Each line is overwritten and then cleared to its end, which does not flicker.
        let up = if self.frame_lines > 0 {
            format!("\x1b[{}F", self.frame_lines)
        } else {
            String::new()
        };
        let lines: String = frame.lines().flat_map(|line| [line, "\x1b[K\n"]).collect();
        self.frame_lines = frame.lines().count();
        write!(io::stdout(), "{up}{lines}\x1b[J").and_then(|()| io::stdout().flush())?;
        std::thread::sleep(pause);
        Ok(())
    }

    fn show_progress(&mut self, done_and_total: Option<(usize, usize)>) {
        let Some((done, total)) = done_and_total else {
            self.job_started = None;
            return self.bar.take().iter().for_each(ProgressBar::finish_and_clear);
        };
        let elapsed = self.job_started.get_or_insert_with(Instant::now).elapsed();
        if elapsed >= Duration::from_secs(1) {
            let style = || {
                ProgressStyle::with_template(
                    "counting {bar:30} {percent}%, {elapsed} so far; Ctrl-C stops",
                )
                .unwrap_or(ProgressStyle::default_bar())
            };
            self.bar
                .get_or_insert_with(|| {
                    ProgressBar::new(total as u64).with_style(style()).with_elapsed(elapsed)
                })
                .set_position(done as u64);
        }
    }
}
