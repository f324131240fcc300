//! The stepper's screen and keys.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::rc::Rc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, Receiver};

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::arguments::{Program, Settings};
use super::panes::View;
use super::{Exit, compile, system, usage};
use crate::debug::stepper::{self, Command, Screen, Snapshot};
use crate::session::Session;

struct FullScreen {
    terminal: DefaultTerminal,
    events: Receiver<Event>,
    color: bool,
    view: Option<View>,
}

/// Restores the terminal however the stepper ends. ratatui's own hook does the same for a panic.
impl Drop for FullScreen {
    fn drop(&mut self) {
        ratatui::restore();
    }
}

pub(super) fn debug(program: &Program, settings: Settings) -> Result<(), Exit> {
    let (source, names) = program.load()?;
    let prepare = |session: &mut Session| {
        system::apply(settings, session);
        session.vm.world.arguments = program.args.iter().cloned().collect();
        compile(session, settings.notation, &source, names, false)
    };
    prepare(&mut system::session(settings))?;
    if !io::stdout().is_terminal() {
        return Err(usage(
            "the stepper needs a terminal",
            "`stackcalc trace` prints the same steps".to_owned(),
        ));
    }
    let no_terminal = |error: io::Error| usage(format!("cannot use the terminal: {error}"), None);
    #[cfg(unix)]
    restore_on_signals().map_err(no_terminal)?;
    let screen = FullScreen {
        terminal: ratatui::try_init().map_err(no_terminal)?,
        events: listen(),
        color: system::uses_color(settings.color, &io::stdout()),
        view: None,
    };
    Ok(stepper::debug(Rc::new(RefCell::new(screen)), Box::new(system::Disk), prepare)?)
}

#[cfg(unix)]
fn restore_on_signals() -> io::Result<()> {
    let mut signals =
        signal_hook::iterator::Signals::new([SIGINT, SIGTERM, signal_hook::consts::SIGHUP])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            ratatui::restore();
            let _ = ratatui::crossterm::execute!(io::stdout(), ratatui::crossterm::cursor::Show);
            std::process::exit(128 + signal);
        }
    });
    Ok(())
}

fn is_control(key: KeyEvent, letter: char) -> bool {
    key.modifiers.contains(KeyModifiers::CONTROL) && key.code == KeyCode::Char(letter)
}

/// Keys are read on a thread of their own, so that Ctrl-C is heard while the program runs.
fn listen() -> Receiver<Event> {
    let (sender, events) = mpsc::channel();
    std::thread::spawn(move || {
        while let Ok(event) = event::read() {
            if event.as_key_press_event().is_some_and(|key| is_control(key, 'c')) {
                system::INTERRUPT.store(true, SeqCst);
            }
            if sender.send(event).is_err() {
                break;
            }
        }
    });
    events
}

impl FullScreen {
    /// Draws, and waits for a key. `None` if the terminal has gone.
    fn next_key(&mut self) -> Option<KeyEvent> {
        loop {
            let view = self.view.as_ref()?;
            self.terminal.draw(|frame| view.draw(frame)).ok()?;
            if let Some(key) = self.events.recv().ok()?.as_key_press_event() {
                return Some(key);
            }
        }
    }
}

impl Screen for FullScreen {
    fn pause(&mut self, snapshot: Snapshot, breakpoints: &mut BTreeSet<usize>) -> Command {
        self.view = Some(View::new(snapshot, breakpoints.clone(), self.color));
        while let (Some(key), Some(view)) = (self.next_key(), &mut self.view) {
            let command = match key.code {
                // Ctrl-C that did not stop a run is for the stepper itself.
                _ if is_control(key, 'c') => {
                    system::INTERRUPT.swap(false, SeqCst).then_some(Command::Quit)
                }
                KeyCode::Right | KeyCode::Char(' ' | 'i') => Some(Command::Instruction),
                KeyCode::Left | KeyCode::Backspace => Some(Command::BackInstruction),
                KeyCode::Char('s') => Some(Command::Line),
                KeyCode::Char('n') => Some(Command::Over),
                KeyCode::Char('o') => Some(Command::Out),
                KeyCode::Char('p') => Some(Command::BackLine),
                KeyCode::Char('c') => Some(Command::Continue),
                KeyCode::Char('r') => Some(Command::BackToBreakpoint),
                KeyCode::Home | KeyCode::Char('0') => Some(Command::Restart),
                KeyCode::Char('q') | KeyCode::Esc => Some(Command::Quit),
                other => {
                    view.edit(other);
                    None
                }
            };
            if let Some(command) = command {
                breakpoints.clone_from(&view.breakpoints);
                view.is_running = true;
                if matches!(command, Command::Continue | Command::Over | Command::Out) {
                    let _ = self.terminal.draw(|frame| view.draw(frame));
                }
                return command;
            }
        }
        Command::Quit
    }

    fn ask(&mut self, prompt: &str, output: String) -> io::Result<String> {
        let mut answer = String::new();
        if let Some(view) = &mut self.view {
            view.snapshot.output = output;
        }
        loop {
            self.view.iter_mut().for_each(|view| view.question = Some(format!("{prompt}{answer}")));
            match self
                .next_key()
                .filter(|&key| !is_control(key, 'c'))
                .ok_or(io::ErrorKind::Interrupted)?
            {
                key if is_control(key, 'd') => return Ok(String::new()),
                KeyEvent { code: KeyCode::Enter, .. } => return Ok(answer + "\n"),
                KeyEvent { code: KeyCode::Backspace, .. } => _ = answer.pop(),
                key => answer.extend(key.code.as_char()),
            }
        }
    }
}
