//! What the verifier accepts runs alike on both loops, and what it refuses has a place.

use proptest::prelude::*;
use proptest::sample::select;
use stackcalc::{ErrorKind, Interpreter};

use crate::support::{Captured, seeded};

/// What it prints, and its error.
fn run(code: &str) -> (String, Option<ErrorKind>) {
    let [plain, fast] = [false, true].map(|optimize| {
        let (mut calc, output) = (Interpreter::new(), Captured::default());
        calc.set_optimize(optimize);
        calc.set_max_steps(Some(300));
        calc.set_max_memory(Some(1 << 22));
        calc.set_output(output.clone());
        let error = calc.run_script("test.stack", code).err();
        (output.text(), error.map(|it| (it.kind(), it.render(false))))
    });
    assert_eq!(plain, fast, "the loops disagree on:\n{code}");
    (fast.0, fast.1.map(|it| it.0))
}

#[test]
fn the_first_format_still_runs() {
    assert_eq!(run(include_str!("../first.stack")), ("21\n-1\ndone\n".to_owned(), None));
}

/// Instructions, with how many values they need and how many they leave.
#[rustfmt::skip]
const MOVES: &[(&str, usize, usize)] = &[
    ("PUSH 1", 0, 1), ("PUSH 2", 0, 1), ("PUSH -3", 0, 1), ("PUSH 0.5", 0, 1), ("LOAD a", 0, 1), ("LOAD b", 0, 1),
    ("LOAD a", 0, 1), ("LOAD xs", 0, 1), ("PUSH 'x'", 0, 1), ("STORE a", 1, 0), ("STORE b", 1, 0), ("DUP", 1, 2),
    ("PICK 1", 2, 3), ("PICK 2", 3, 4), ("SWAP", 2, 2), ("POP", 1, 0), ("POP 2", 2, 0), ("PRINT", 1, 0), ("ADD", 2, 1),
    ("ADD", 2, 1), ("SUB", 2, 1), ("MOD", 2, 1), ("NEG", 1, 1), ("LIST 2", 2, 1), ("LIST 2; UNPACK 2", 2, 2),
    ("LOAD xs; PUSH 1; INDEX", 0, 1), ("LOAD xs; PUSH 0; SET_INDEX", 1, 0), ("LOAD xs; SWAP; EXTEND 1", 1, 1),
    ("CALL twice/1", 1, 1), ("CALL max/2", 2, 1), ("CALL len/1", 1, 1), ("JOIN 2", 2, 1),
    ("PUSH 0; PUSH 3; RANGE ..; ITERATE", 0, 3), ("LOAD xs; ITERATE", 0, 3),
];

/// Jumps, with the same counts where they fall through, and the change of depth where they jump.
const JUMPS: &[(&str, usize, usize, isize)] = &[
    ("LT; JUMP_IF_FALSE", 2, 0, -2),
    ("EQ; JUMP_IF_TRUE", 2, 0, -2),
    ("LOAD a; PUSH 2; GT; JUMP_IF_TRUE", 0, 0, 0),
    ("JUMP", 0, 0, 0),
    ("NEXT", 3, 4, 0),
];

/// Every line has a label, and a jump goes to any line at which the stack is as deep.
fn balanced(choices: &[(usize, usize)]) -> String {
    let (mut depths, mut lines) = (vec![0], Vec::new());
    for &(choice, target) in choices {
        let depth = depths[lines.len()];
        let (text, needs, leaves, change) = match MOVES.get(choice) {
            Some(&(text, needs, leaves)) => (text, needs, leaves, None),
            None => {
                let (text, needs, leaves, change) = JUMPS[choice % JUMPS.len()];
                (text, needs, leaves, Some(change))
            }
        };
        if needs <= depth {
            lines.push((text, change.map(|it| (depth.strict_add_signed(it), target))));
            depths.push(depth - needs + leaves);
        }
    }
    let left = depths[lines.len()];
    lines.extend(vec![("PRINT", None); left]);
    depths.extend((0..left).rev());
    let line = |index: usize| {
        let (text, jump) = lines[index];
        let label = jump.map(|(depth, target)| {
            let places: Vec<_> = (0..depths.len()).filter(|&it| depths[it] == depth).collect();
            format!("L{}", places.get(target % places.len().max(1)).unwrap_or(&0))
        });
        format!("L{index}:\n{text} {}\n", label.unwrap_or_default())
    };
    (0..lines.len()).map(line).collect::<String>() + &format!("L{}:\n", lines.len())
}

#[test]
fn verified_instructions_run_alike_on_both_loops() {
    let programs =
        (prop::collection::vec((0..MOVES.len() + 10, 0..99_usize), 0..30), any::<bool>());
    let (all, accepted) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let outcome = proptest::test_runner::TestRunner::new(seeded(1500)).run(
        &programs,
        |(choices, in_function)| {
            let work = "PUSH 1; STORE a; PUSH 5; STORE b; PUSH 7; PUSH 8; LIST 2; STORE xs\n"
                .to_owned()
                + &balanced(&choices);
            let work = if in_function {
                format!("fn work()\n{work}LOAD a; RETURN\nend\nCALL work/0; PRINT")
            } else {
                work
            };
            let (_, error) = run(&format!("fn twice(x)\nLOAD x; DUP; ADD; RETURN\nend\n{work}"));
            all.update(|it| it + 1);
            accepted.update(|it| it + usize::from(error != Some(ErrorKind::Compile)));
            Ok(())
        },
    );
    outcome.unwrap();
    assert!(2 * accepted.get() > all.get(), "the verifier accepted only {accepted:?} of {all:?}");
}

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "\n", "\n", "\n", ";", " ", "PUSH ", "1", "-", "'", "\"a\"", "LOAD ", "STORE ", "x", "x:", "JUMP ", "NEXT ", "TRY ", "CALL ", "f/1",
    "/", "fn f(x)\n", "fn ", "CLOSURE g(x?)\n", "end", "outer ", "RETURN", "POP ", "PICK ", "ADD", "PRINT", "UNIT ", "km", "TO ",
    "IMPORT ", "GIVEN ", "UNPACK ", "FORMAT ", "IS_PRODUCT ", "DEFINE_UNIT ", "#", "é", "(", ")", "99999999999",
];

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_text_runs_or_is_refused(words in prop::collection::vec(select(WORDS), 0..16), noise in ".{0,12}") {
        // `run` asserts that the loops agree.
        run(&words.concat());
        run(&noise);
    }
}
