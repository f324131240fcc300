//! Ctrl-C, and the signals that end the process while the terminal is ours.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::SIGINT;
use signal_hook::{SigId, flag, low_level};

/// Raised by Ctrl-C. If it is up already, Ctrl-C ends the process.
pub(super) static INTERRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

static HANDLERS: Mutex<Vec<SigId>> = Mutex::new(Vec::new());

/// Takes over Ctrl-C, unless whoever started the process has turned it off, as a shell does for `&`.
pub(super) fn listen() {
    if !is_interrupt_ignored() {
        register(&mut HANDLERS.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

/// Without the handlers, Ctrl-C still ends the process, only less tidily.
fn register(handlers: &mut Vec<SigId>) {
    handlers.extend(flag::register_conditional_default(SIGINT, Arc::clone(&INTERRUPT)));
    handlers.extend(flag::register(SIGINT, Arc::clone(&INTERRUPT)));
}

/// Asking the system itself takes `unsafe`, so this reads the mask of ignored signals that Linux shows.
fn is_interrupt_ignored() -> bool {
    let mut buffer = [0; 1024];
    let mask = || {
        let length =
            io::Read::read(&mut std::fs::File::open("/proc/self/stat").ok()?, &mut buffer).ok()?;
        let after_name = buffer[..length].rsplit(|&byte| byte == b')').next()?;
        std::str::from_utf8(after_name).ok()?.split_whitespace().nth(30)?.parse::<u64>().ok()
    };
    Some(mask).and_then(|mut mask| mask()).is_some_and(|mask| mask >> (SIGINT - 1) & 1 == 1)
}

pub(super) fn is_interrupted() -> bool {
    INTERRUPT.load(SeqCst)
}

/// On a plain terminal, Ctrl-C at a prompt is a signal, and must do no more than clear the line.
pub(super) fn while_typing<T>(read: impl FnOnce() -> T) -> T {
    let mut handlers = HANDLERS.lock().unwrap_or_else(PoisonError::into_inner);
    let count = handlers.drain(..).map(low_level::unregister).count();
    let outcome = read();
    if count > 0 {
        register(&mut handlers);
    }
    outcome
}

/// Ends the process as the signal would have, which is what tells a shell's loop to stop too.
pub(super) fn die_of(signal: i32) -> ! {
    let _ = low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal)
}

pub(super) fn die_of_interrupt() -> ! {
    die_of(SIGINT)
}

/// If the process is told to end, it first puts the terminal's modes back, and writes `leave` to it.
#[cfg(unix)]
pub(super) fn restore_terminal_on_signals(leave: &'static str) -> io::Result<()> {
    use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};
    use signal_hook::consts::{SIGHUP, SIGQUIT, SIGTERM};

    let Ok(mut terminal) = std::fs::File::options().write(true).open("/dev/tty") else {
        return Ok(());
    };
    let modes = tcgetattr(&terminal)?;
    let mut signals = signal_hook::iterator::Signals::new([SIGTERM, SIGHUP, SIGQUIT])?;
    std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // If the window has been closed, there is nothing to put back.
            let _ = tcsetattr(&terminal, OptionalActions::Now, &modes);
            if !super::is_dumb_terminal() {
                let _ = io::Write::write_all(&mut terminal, leave.as_bytes());
            }
            die_of(signal);
        }
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub(super) fn restore_terminal_on_signals(_: &'static str) -> io::Result<()> {
    Ok(())
}
