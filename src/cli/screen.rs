//! The stepper's screen and keys.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::terminal;

use super::arguments::{Program, Settings};
use super::panes::View;
use super::{Exit, files, signals, system, usage};
use crate::learn::calculator::compile;
use crate::learn::debug::stepper::{Circumstances, Command, Stepper};
use crate::session::Session;

/// To the other screen, and back with the cursor showing.
const ENTER: &str = "\x1b[?1049h\x1b[?25l";
const LEAVE: &str = "\x1b[?1049l\x1b[?25h";

/// Whether the program is running, so that no key is being waited for.
static IS_RUNNING: AtomicBool = AtomicBool::new(false);

pub(super) fn debug(program: &Program, settings: Settings) -> Result<(), Exit> {
    let ((source, names), arguments) = (program.load()?, program.args.clone());
    let prepare = move |session: &mut Session| {
        system::apply(settings, session);
        session.set_arguments(arguments.iter().cloned());
        compile(session, settings.notation, &source, names, false)
    };
    let mut stepper =
        Stepper::new(Circumstances::at_present(Box::new(files::Disk)), Box::new(prepare));
    let first = stepper.send(Command::To(0), &Default::default())?;
    if !io::stdout().is_terminal() {
        let help = "`stackcalc trace` prints the same steps".to_owned();
        return Err(usage("the stepper needs a terminal", help));
    }
    let color = system::uses_color(settings.color, &io::stdout());
    let mut view = View::new(first, Default::default(), color);
    let mut screen = FullScreen::open()
        .map_err(|error| usage(format!("cannot use the terminal: {error}"), None))?;
    while let Some(command) = screen.next_command(&mut view) {
        if matches!(command, Command::Continue | Command::Over | Command::Out | Command::Answer(_))
        {
            (view.is_running, view.snapshot.question) = (true, None);
            screen.draw(&view);
        }
        IS_RUNNING.store(true, SeqCst);
        let snapshot = stepper.send(command, &view.breakpoints);
        IS_RUNNING.store(false, SeqCst);
        signals::INTERRUPT.store(false, SeqCst);
        view = View::new(snapshot?, view.breakpoints, color);
    }
    Ok(())
}

struct FullScreen {
    events: Receiver<Event>,
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    let _ = terminal::disable_raw_mode();
    let _ = io::stdout().write_all(LEAVE.as_bytes()).and_then(|()| io::stdout().flush());
}

fn is_control(key: KeyEvent, letter: char) -> bool {
    key.modifiers.contains(KeyModifiers::CONTROL) && key.code == KeyCode::Char(letter)
}

/// Keys are read on a thread of their own, so that Ctrl-C and `q` are heard while the program runs.
fn listen() -> Receiver<Event> {
    let (sender, events) = mpsc::channel();
    std::thread::spawn(move || {
        while let Ok(event) = event::read() {
            let key = event.as_key_press_event().filter(|_| IS_RUNNING.load(SeqCst));
            let is_pause = key.is_some_and(|key| is_control(key, 'c'));
            let is_quit = key.is_some_and(|key| key.code == KeyCode::Char('q'));
            let was_asked = (is_pause || is_quit) && signals::INTERRUPT.swap(true, SeqCst);
            // The first request has gone unheard, inside one long instruction.
            if was_asked && is_pause {
                restore();
                signals::die_of_interrupt();
            }
            if !is_pause && sender.send(event).is_err() {
                break;
            }
        }
    });
    events
}

impl FullScreen {
    fn open() -> io::Result<Self> {
        signals::restore_terminal_on_signals(LEAVE)?;
        terminal::enable_raw_mode()?;
        let screen = Self { events: listen() };
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report_panic(panic);
        }));
        io::stdout().write_all(ENTER.as_bytes()).map(|()| screen)
    }

    /// `None` if the terminal has gone.
    fn draw(&mut self, view: &View) -> Option<()> {
        let (width, height) = system::terminal_size().unwrap_or((80, 24));
        let screen = format!("\x1b[H{}", view.rows(width, height).join("\r\n"));
        io::stdout().write_all(screen.as_bytes()).and_then(|()| io::stdout().flush()).ok()
    }

    /// Draws, and handles keys until one is a command. `None` to quit.
    fn next_command(&mut self, view: &mut View) -> Option<Command> {
        loop {
            self.draw(view)?;
            let Some(key) = self.events.recv().ok()?.as_key_press_event() else { continue };
            if view.snapshot.question.is_some() {
                match key.code {
                    _ if is_control(key, 'c') => view.snapshot.question = None,
                    _ if is_control(key, 'd') => return Some(Command::Answer(String::new())),
                    KeyCode::Enter => return Some(Command::Answer(format!("{}\n", view.answer))),
                    KeyCode::Backspace => _ = view.answer.pop(),
                    other => view.answer.extend(other.as_char()),
                }
                continue;
            }
            return Some(match key.code {
                _ if is_control(key, 'c') => return None,
                KeyCode::Char('q') | KeyCode::Esc => return None,
                KeyCode::Right | KeyCode::Char(' ' | 'i') => Command::Instruction,
                KeyCode::Left | KeyCode::Backspace => Command::BackInstruction,
                KeyCode::Char('s') => Command::Line,
                KeyCode::Char('n') => Command::Over,
                KeyCode::Char('o') => Command::Out,
                KeyCode::Char('p') => Command::BackLine,
                KeyCode::Char('c') => Command::Continue,
                KeyCode::Char('r') => Command::BackToBreakpoint,
                KeyCode::Home | KeyCode::Char('0') => Command::To(0),
                other => {
                    view.edit(other);
                    continue;
                }
            });
        }
    }
}
