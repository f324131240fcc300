//! What the command grants a script: this process's files, streams, terminal and memory.

use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use clap::ColorChoice;
use crossterm::terminal;
use indicatif::{ProgressBar, ProgressStyle};
use jiff::tz::TimeZone;

use super::arguments::Settings;
use super::files::Disk;
use super::is_dumb_terminal;
use super::signals::{self, INTERRUPT};
use crate::base::{Ceiling, TextReader};
use crate::number::Checking;
use crate::session::Session;
use crate::value::RuntimeError;
use crate::value::platform::{ReaderInput, Terminal};

/// Whether the terminal's cursor is in the middle of a line, where a prompt would overwrite it.
pub(super) static MID_LINE: AtomicBool = AtomicBool::new(false);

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

/// Columns and rows. A serial line says 0 by 0, which means that it does not know.
pub(super) fn terminal_size() -> Option<(usize, usize)> {
    let size =
        terminal::window_size().map(|it| (it.columns, it.rows)).or_else(|_| terminal::size());
    size.ok()
        .filter(|&(columns, rows)| columns > 0 && rows > 0)
        .map(|(columns, rows)| (columns.into(), rows.into()))
}

/// Most of the memory that the machine, or its container, has. Linux gives out more than there is,
/// and then kills the process, so there the allocator's refusal would never come.
static MEMORY: LazyLock<Option<usize>> = LazyLock::new(|| {
    let read = |path: &str| std::fs::read_to_string(path).unwrap_or_default();
    let (table, groups) = (read("/proc/meminfo"), read("/proc/self/cgroup"));
    let bytes = |name: &str| {
        let kibibytes = table.lines().find_map(|line| line.strip_prefix(name))?;
        kibibytes.trim_end_matches("kB").trim().parse::<usize>().ok()?.checked_mul(1024)
    };
    let machine =
        bytes("MemTotal:").map(|total| total.saturating_add(bytes("SwapTotal:").unwrap_or(0)));
    let group = groups.lines().find_map(|line| line.strip_prefix("0::")).unwrap_or_default();
    let files = [&format!("{group}/memory.max"), "/memory.max", "/memory/memory.limit_in_bytes"];
    let limits = files.map(|file| read(&format!("/sys/fs/cgroup{file}")).trim().parse().ok());
    limits.into_iter().chain([machine]).flatten().min().map(|bytes: usize| bytes / 8 * 7)
});

pub(super) fn apply(settings: Settings, session: &mut Session) {
    session.context().checks.notes.checking.set(match settings {
        Settings { strict: true, .. } => Checking::Strict,
        Settings { unchecked: true, .. } => Checking::Off,
        _ => Checking::Notes,
    });
    session.set_max_memory(settings.max_memory.map_or(Ceiling::Lazy(|| *MEMORY), Ceiling::Bytes));
    session.set_budget(&INTERRUPT, settings.max_steps);
    session.context().chosen_precision.set(settings.precision);
}

pub(super) fn session(settings: Settings) -> Session {
    let mut session = Session::default();
    apply(settings, &mut session);
    let platform = session.platform();
    platform.output = if io::stdout().is_terminal() {
        Box::new(Unbuffered)
    } else {
        Box::new(BufWriter::with_capacity(1 << 15, io::stdout()))
    };
    platform.errors = Box::new(io::stderr());
    platform.input = Some(Box::new(ReaderInput(TextReader::new(StandardInput))));
    platform.files = Some(Box::new(Disk));
    platform.now =
        Box::new(|| Ok(crate::calendar::Moment::local(jiff::Timestamp::now(), time_zone()?)));
    platform.terminal = Some(Box::new(Console::default()));
    // If standard error is gone too, there is nowhere left to say so.
    platform.reporter = Box::new(move |diagnostic| {
        let text = diagnostic.render(uses_color(settings.color, &io::stderr()));
        let _ = io::stderr().write_all(text.as_bytes());
    });
    platform.color = uses_color(settings.color, &io::stdout());
    session
}

/// This computer's zone. One that `TZ` names, and that is not known, is never taken for UTC.
fn time_zone() -> crate::value::Result<TimeZone> {
    TimeZone::try_system().or_else(|_| match std::env::var("TZ") {
        // The C library gives these dates to a zone such as `CET-1CEST`, which names none.
        Ok(name) => TimeZone::posix(&format!("{name},M3.2.0,M11.1.0")).map_err(|_| {
            RuntimeError::new(format!("the time zone `{name}` is not known"))
                .hint("set TZ to a name such as Europe/Berlin")
        }),
        Err(_) => Ok(TimeZone::UTC),
    })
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
            signals::die_of_interrupt();
        }
        let outcome = io::stdin().read(buffer);
        INTERRUPT.store(false, SeqCst);
        outcome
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
        terminal_size().filter(|_| io::stdout().is_terminal() && !is_dumb_terminal())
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
