//! Drives the stepper with a list of commands, and looks at its screen.

use super::View;
use crate::base::Source;
use crate::learn::debug::stepper::Command::*;
use crate::learn::debug::stepper::{Circumstances, Command, Stepper};
use crate::session::Names;

const FACTORIAL: &str = "fn factorial(n) {\n    if n == 1 { return 1 }\n    n * factorial(n - \
                         1)\n}\nprint(\"start\")\nfactorial(4)";

#[derive(Default)]
struct Driven {
    screens: Vec<String>,
    questions: usize,
}

/// The first screen, and the one after each command. Every question is answered.
fn drive(code: &'static str, breakpoints: &[usize], commands: &[Command]) -> Driven {
    let mut stepper = Stepper::new(
        Circumstances::at_present(Box::new(crate::cli::files::Disk)),
        Box::new(move |session| {
            session.compile(&Source::new("test.calc", code), Names::All, false)
        }),
    );
    let breakpoints = breakpoints.iter().copied().collect();
    let mut driven = Driven::default();
    for command in [To(0)].iter().chain(commands) {
        let mut snapshot = stepper.send(command.clone(), &breakpoints).unwrap();
        while snapshot.question.is_some() {
            driven.questions += 1;
            snapshot = stepper.send(Answer("Ada\n".to_owned()), &breakpoints).unwrap();
        }
        let view = View::new(snapshot, breakpoints.clone(), false);
        driven.screens.push(console::strip_ansi_codes(&view.rows(80, 24).join("\n")).into_owned());
    }
    driven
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
    // Inside a callback the VM cannot pause, so going forwards is a replay too.
    for code in [FACTORIAL, "for k in 1..2 { print(map(1..9, x => x + k)) }"] {
        let commands = [vec![Instruction; 40], vec![BackInstruction; 40]].concat();
        let mut screens = drive(code, &[], &commands).screens;
        let back = screens.split_off(41);
        assert!(screens[..40].iter().eq(back.iter().rev()) && screens[30].contains("step 30"));
    }
}

#[test]
fn steps_go_into_over_out_and_back() {
    let screens =
        drive(FACTORIAL, &[], &[Over, Over, Line, Over, Line, Out, BackLine, To(0), Continue])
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
        &[Continue, To(0), Continue, Instruction],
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
