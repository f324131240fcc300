//! Runs each program in scripts/. The answers come from textbooks, and from Python's `decimal`.

use super::shell::{Shell, text};
use crate::support::files;

const RUNS: &[(&str, &str, &str)] = &[
    ("tour", "", "1,342.05 a month"),
    (
        "stack_menu",
        "pop\npush 1\npush 2\npush 3\npush 4\npush 5\npop\nshow\nexit\n",
        "the stack is empty\nthe stack is full: its capacity is 4\npopped \
         4\nstack[2]=3\nstack[1]=2\nstack[0]=1\n",
    ),
    ("tokens", "", ""),
    ("compiler", "", "PUSH 1\nPUSH 2\nPUSH 3\nMUL\nADD\nPRINT\n"),
    ("beam", "", "114.4125 kN*m"),
    ("pump", "", "Head against flow"),
    ("notepad", "", "12:15 pm"),
    ("two_stack", "", "7*2+12-5 = 21\n1-2*3+4 = -1\n(3+4)*5-6 = 29\n"),
    ("infix_to_postfix", "", "1 2 3 + 4 * + 5 -\n12.8 2 3.55 - 4 * + 10 5.0 / +\n"),
    ("polish", "", "29\n29\n"),
    (
        "recursion",
        "",
        "3 2 1 go! 1 2 3 done\n24\ndisc 1: A to C\ndisc 2: A to B\ndisc 1: C to B\ndisc 3: A to \
         C\ndisc 1: B to A\ndisc 2: B to C\ndisc 1: A to C\n7 moves\n",
    ),
    ("traversal", "", "[1, 2, 3, 4, 5, 6]\n[\"A\", \"B\", \"D\", \"C\", \"E\"]\n"),
    (
        "search",
        "",
        "home farm wood lake, 12 miles\nA queue takes the fewest roads: home bridge lake, 18 miles\nA heap takes the fewest miles:  home market school mill lake, 4 miles\n",
    ),
    ("finance", "", "1,342.05 a month\n80.44 today, at 5%\na return of 8.90%\n"),
    ("maze", "", "1 2 2 2 0 0 1\n1 1 1 2 0 0 1\n"),
    ("queens", "", "92 solutions in 15,720 checks; the first is [0, 4, 7, 5, 2, 6, 1, 3]"),
    ("loan", "", "    1       172.55        10.00       837.45\n"),
    ("split_bill", "", "99.36 in all\n3 pay 14.20\n4 pay 14.19\n"),
    (
        "column",
        "0.1\r\n0.2 0.6\n",
        "count    3\nsum      0.9\nleast    0.1\nmedian   0.2\nmean     0.3\ngreatest 0.6\n",
    ),
];

#[test]
fn every_script_gives_its_answer_on_both_loops() {
    assert_eq!(RUNS.len(), files("scripts", "calc").len());
    for (name, input, answer) in RUNS {
        let shell = Shell::new();
        shell.write("input", input);
        let output = shell.output(&format!("stackcalc scripts/{name}.calc < input"));
        let is_right = if answer.is_empty() { output.is_empty() } else { output.contains(answer) };
        assert!(is_right, "{name}:\n{output}");
        // A trace runs on the plain loop.
        assert_eq!(
            shell
                .output(&format!(
                    "stackcalc trace --calls --limit 0 --format json scripts/{name}.calc < input"
                ))
                .lines()
                .map(printed)
                .collect::<String>(),
            output
        );
    }
}

#[test]
fn every_script_prints_the_same_as_assembly() {
    let runs = RUNS.iter().map(|it| (format!("scripts/{}.calc", it.0), it.1));
    let tests =
        files("tests/language", "calc").into_iter().map(|it| (it.display().to_string(), ""));
    for (path, input) in runs.chain(tests) {
        let shell = Shell::new();
        shell.write("input", input);
        shell.write(
            "it.stack",
            shell.output(&format!("cp scripts/*.calc .; stackcalc bytecode --format stack {path}")),
        );
        let [script, assembly] =
            [&*path, "it.stack"].map(|it| shell.run(&format!("stackcalc {it} < input")));
        assert_eq!(
            (text(&assembly.stdout), assembly.status),
            (text(&script.stdout), script.status),
            "{path}: {}",
            text(&assembly.stderr)
        );
    }
}

#[test]
fn the_small_compilers_assembly_gives_the_value() {
    let line =
        "stackcalc scripts/compiler.calc '2 * (3 + -4) - 10 / 4 / 5' | stackcalc --notation stack";
    assert_eq!(Shell::new().output(line), "-2.5\n");
}

fn printed(row: &str) -> String {
    serde_json::from_str::<serde_json::Value>(row).unwrap()["output"].as_str().unwrap().to_owned()
}
