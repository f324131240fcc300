//! Drives the stepper with a list of commands, and looks at its screen.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io;
use std::rc::Rc;

use ratatui::Terminal;
use ratatui::backend::TestBackend;

use super::View;
use crate::debug::stepper::Command::{self, *};
use crate::debug::stepper::{Screen, Snapshot, debug};
use crate::session::Names;
use crate::source::Source;

const FACTORIAL: &str = "fn factorial(n) {\n    if n == 1 { return 1 }\n    n * factorial(n - \
                         1)\n}\nprint(\"start\")\nfactorial(4)";

#[derive(Default)]
struct Scripted {
    commands: Vec<Command>,
    breakpoints: BTreeSet<usize>,
    screens: Vec<String>,
    questions: usize,
}

impl Screen for Scripted {
    fn pause(&mut self, snapshot: Snapshot, breakpoints: &mut BTreeSet<usize>) -> Command {
        breakpoints.clone_from(&self.breakpoints);
        let view = View::new(snapshot, breakpoints.clone(), false);
        let mut terminal = Terminal::new(TestBackend::new(80, 24)).unwrap();
        terminal.draw(|frame| view.draw(frame)).unwrap();
        self.screens.push(terminal.backend().to_string());
        self.commands.get(self.screens.len() - 1).copied().unwrap_or(Quit)
    }

    fn ask(&mut self, _: &str, _: String) -> io::Result<String> {
        self.questions += 1;
        Ok("Ada\n".to_owned())
    }
}

fn drive(code: &str, breakpoints: &[usize], commands: &[Command]) -> Scripted {
    let screen = Rc::new(RefCell::new(Scripted {
        commands: commands.to_vec(),
        breakpoints: breakpoints.iter().copied().collect(),
        ..Scripted::default()
    }));
    debug(screen.clone(), Box::new(crate::cli::system::Disk), |session| {
        session.compile(&Source::new("test.calc", code), Names::All, false)
    })
    .unwrap();
    screen.take()
}

#[test]
fn the_screen_in_a_recursion() {
    insta::assert_snapshot!(
        drive(FACTORIAL, &[3], &[Continue, Continue, Instruction, Instruction])
            .screens
            .last()
            .unwrap()
    );
}

#[test]
fn going_back_retraces_every_screen() {
    let mut screens =
        drive(FACTORIAL, &[], &[[Instruction; 40], [BackInstruction; 40]].concat()).screens;
    let back = screens.split_off(41);
    assert!(screens[..40].iter().eq(back.iter().rev()));
}

#[test]
fn steps_go_into_over_out_and_back() {
    let screens =
        drive(FACTORIAL, &[], &[Over, Over, Line, Over, Line, Out, BackLine, Restart, Continue])
            .screens;
    let marks = ["1▶", "5▶", "6▶", "2▶", "3▶", "n = 3", "4 6", "n = 1", "step 0", "has finished"];
    for (screen, mark) in screens.iter().zip(marks) {
        assert!(mark.split(' ').all(|part| screen.contains(part)), "{mark}\n{screen}");
    }
}

#[test]
fn a_replay_asks_nothing_again_and_rolls_the_same_dice() {
    let run = drive(
        "print(input(), random(), clock())\n1/0",
        &[],
        &[Continue, Restart, Continue, Instruction],
    );
    assert_eq!(
        (run.questions, &run.screens[1], &run.screens[1]),
        (1, &run.screens[3], &run.screens[4])
    );
    assert!(
        run.screens[1].contains("error: division by zero")
            && run.screens[1].matches("Ada 0.").count() == 1
    );
}
