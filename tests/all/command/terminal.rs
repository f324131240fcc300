//! The REPL and the stepper, through a real pty.

use std::time::Duration;

use expectrl::session::OsSession;
use expectrl::{Eof, Expect};

use super::shell::{Shell, binary};

/// rustyline turns bracketed paste on before each prompt, and off after each entry.
const PROMPT: &str = "\x1b[?2004h";
const ENTERED: &str = "\x1b[?2004l";

pub struct Terminal(OsSession);

impl Terminal {
    fn start(command: std::process::Command) -> Self {
        let mut session = expectrl::Session::spawn(command).unwrap();
        session.set_expect_timeout(Some(Duration::from_secs(60)));
        Self(session)
    }

    /// Runs a line of bash in the terminal.
    fn bash(shell: &Shell, line: &str) -> Self {
        let mut command = shell.command("bash");
        command.args(["-c", line]);
        Self::start(command)
    }

    pub fn repl(shell: &Shell) -> Self {
        let mut terminal = Self::start(shell.command(&binary()));
        terminal.until(PROMPT);
        terminal
    }

    #[track_caller]
    fn until(&mut self, text: &str) -> String {
        String::from_utf8_lossy(self.0.expect(text).unwrap().before())
            .replace('\r', "")
            .trim()
            .to_owned()
    }

    fn press(&mut self, keys: &str) {
        self.0.send(keys).unwrap();
    }

    /// Types an entry, and returns the answer.
    #[track_caller]
    pub fn enter(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\r"));
        self.until(ENTERED);
        self.until(PROMPT)
    }

    fn leave(mut self) {
        self.press("\x04");
        self.0.expect(Eof).unwrap();
    }
}

#[test]
fn entries_continue_paste_and_complete() {
    let shell = Shell::new();
    let mut terminal = Terminal::repl(&shell);
    assert_eq!(terminal.enter("fn twice(x) {\r2x\r}"), "");
    assert_eq!(terminal.enter("\x1b[200~if false { 1 }\nelse { twice(4) }\x1b[201~"), "8");
    assert_eq!(terminal.enter("twi\t(next_p\t(ans))"), "22");
    assert_eq!(terminal.enter(":help ADD").lines().next(), Some("ADD    stack: a b → result"));
    assert_eq!(terminal.enter("write('x')"), "x");
    assert!(terminal.enter("2^100_000").ends_with("9376\n(30,103 digits; print(ans) shows all)"));
    terminal.press("choose(");
    terminal.until("choose(n, k)");
}

#[test]
fn errors_and_ctrl_c_lose_no_variable() {
    let shell = Shell::new();
    let mut terminal = Terminal::repl(&shell);
    assert!(terminal.enter("x = 5; 1/0").contains("division by zero"));
    for _ in 0..2 {
        terminal.press("print('go' + 'ing'); while true { }\r");
        terminal.until("going");
        terminal.press("\x03");
        assert!(terminal.until(PROMPT).contains("interrupted"));
    }
    terminal.press("x = (6\x03");
    terminal.until(PROMPT);
    assert_eq!(terminal.enter("x"), "5");
}

#[test]
fn two_windows_share_the_history() {
    let shell = Shell::new();
    let mut first = Terminal::repl(&shell);
    let mut second = Terminal::repl(&shell);
    assert_eq!([first.enter("1+1"), second.enter("2+2"), first.enter("3+3")], ["2", "4", "6"]);
    [first, second].into_iter().for_each(Terminal::leave);
    assert_eq!(Terminal::repl(&shell).enter("\x1b[A\x1b[A"), "4");
    assert!(shell.read(".local/state/stackcalc/history").starts_with("#V2\n1+1\n2+2\n3+3\n"));
}

#[test]
fn a_stored_history_opens_and_a_damaged_one_is_left_alone() {
    let shell = Shell::new();
    shell.write(".local/state/stackcalc/history", "#V2\n(6 *\\n7)\n");
    assert_eq!(Terminal::repl(&shell).enter("\x1b[A"), "42");
    shell.write(".local/state/stackcalc/history", b"#V2\n\xff\n");
    let mut terminal = Terminal::start(shell.command(&binary()));
    assert!(terminal.until(PROMPT).contains("Warning: history will not be kept"));
    assert_eq!(
        (terminal.enter("1"), shell.read(".local/state/stackcalc/history")),
        ("1".into(), "#V2\n\u{fffd}\n".into())
    );
}

#[test]
fn saved_work_runs_again_from_anywhere() {
    let shell = Shell::new();
    shell.write(".config/stackcalc/init.calc", "g = 9.81");
    shell.write("lib.calc", "k = 3");
    shell.write("work/old.calc", "");
    let mut terminal = Terminal::repl(&shell);
    for entry in ["import 'lib.calc'", "1/0", "k + 1", "* 2", "-1", ":save work/old.calc", ":reset"]
    {
        terminal.enter(entry);
    }
    assert_eq!(shell.output("cd work; stackcalc old.calc"), "4\n8\n-1\n");
    assert!(terminal.enter("k").contains("not defined"));
    assert_eq!([terminal.enter(":load work/old.calc"), terminal.enter("g")], ["4\n8\n-1", "9.81"]);
    assert!(terminal.enter(":save nowhere/a.calc").contains("cannot write"));
}

#[test]
fn saving_loses_nothing_silently() {
    let shell = Shell::new();
    shell.write("data.csv", "1,2\n");
    let mut terminal = Terminal::repl(&shell);
    assert!(terminal.enter(":save data.csv").contains("nothing to save"));
    terminal.enter("x = 1");
    assert!(terminal.enter(":save data.csv").contains("data.csv.1.bak"));
    assert_eq!([shell.read("data.csv"), shell.read("data.csv.1.bak")], ["x = 1\n", "1,2\n"]);
    terminal.enter("x = 2; 1/0");
    let answer = terminal.enter(":save data.csv");
    assert!(answer.contains("changed a variable and then failed") && !answer.contains(".bak"));
    assert_eq!(shell.read("data.csv"), "x = 1\n# failed part-way: x = 2; 1/0\n");
    terminal.enter("xs = list(1..5000)");
    terminal.enter("pop(xs) + 'a'");
    terminal.enter(":save data.csv");
    assert!(shell.read("data.csv").ends_with("# failed part-way: pop(xs) + 'a'\n"));
    terminal.enter("precision(30); x = pi");
    terminal.enter("x += 1e-20; 1/0");
    terminal.enter(":save data.csv");
    assert!(shell.read("data.csv").ends_with("# failed part-way: x += 1e-20; 1/0\n"));
}

#[test]
fn a_spaced_sign_does_not_throw_away_the_running_total() {
    let shell = Shell::new();
    let mut terminal = Terminal::repl(&shell);
    terminal.enter("1250");
    assert!(terminal.enter("+ 300").contains("`ans + 300`"));
    assert_eq!(terminal.enter("* 2"), "2500");
}

#[test]
fn commands_can_be_pasted_and_a_listing_defines_nothing() {
    let shell = Shell::new();
    let mut terminal = Terminal::repl(&shell);
    terminal.enter(":bytecode log = 1");
    assert!(terminal.enter("log(100)").contains("ambiguous"));
    assert!(terminal.enter("help sin").starts_with("sin(x)"));
    assert_eq!(terminal.enter("\x1b[200~:notation postfix\n1 2 +\x1b[201~"), "1: 3");
}

#[test]
fn the_stepper_takes_input_and_restores_the_terminal() {
    let shell = Shell::new();
    let mut command = shell.command(&binary());
    command.args(["debug", "-e", "write_file('name', input())"]);
    let mut terminal = Terminal::start(command);
    terminal.until("breakpoint");
    terminal.press("cAda\rq");
    terminal.until("\x1b[?1049l");
    assert_eq!(shell.read("name"), "Ada");
}

const HISTORY: &str = ".local/state/stackcalc/history";

#[test]
fn a_history_that_cannot_grow_is_kept_whole() {
    let shell = Shell::new();
    let old = format!("#V2\n{}1+1", "2+2\n3+3\n".repeat(1000));
    shell.write(HISTORY, &old);
    let mut full = Terminal::bash(&shell, "trap '' XFSZ; ulimit -f 2; exec stackcalc");
    full.until(PROMPT);
    assert_eq!(Terminal::repl(&shell).enter("4+4"), "8");
    assert!(full.enter("5+5").contains("history will not be kept"));
    assert_eq!(shell.read(HISTORY), old + "\n4+4\n");
}

#[test]
fn a_history_with_no_header_keeps_its_backslashes() {
    let shell = Shell::new();
    shell.write(HISTORY, "len('\\n')\n");
    assert_eq!(Terminal::repl(&shell).enter("(1 +\r2)"), "3");
    assert_eq!(shell.read(HISTORY), "#V2\nlen('\\\\n')\n(1 +\\n2)\n");
}

#[test]
fn any_store_before_a_failure_is_saved_as_a_comment() {
    let shell = Shell::new();
    shell.write("s.calc", "");
    shell.output("chmod 664 s.calc");
    let mut terminal = Terminal::repl(&shell);
    terminal.enter("x = 1/3; xs = list(1..1000); pure(n) = if n == 0 { 1/0 } else { pure(n - 1) }");
    terminal.enter("fn make() { n = 0; fn up() { outer n; n += 1; 1/0 }; up }; tick = make()");
    for entry in ["x += 1e-30; 1/0", "xs[900] = 5; 1/0", "tick()", "precision(9); 1/0"] {
        terminal.enter(entry);
        terminal.enter("pure(5)");
        terminal.enter(":save s.calc");
        assert!(
            shell.read("s.calc").ends_with(&format!("# failed part-way: {entry}\n")),
            "{entry}"
        );
    }
    assert!(shell.output("ls -l s.calc").starts_with("-rw-rw-r--"));
}

#[test]
fn running_out_of_memory_loses_no_variable() {
    let shell = Shell::new();
    let mut terminal = Terminal::bash(&shell, "exec stackcalc --max-memory 20M");
    terminal.until(PROMPT);
    let answer = terminal.enter("x = 5; xs = []; while true { push(xs, [x]) }");
    assert!(answer.contains("limit of 20 MiB"), "{answer}");
    assert_eq!(terminal.enter("[x, xs[-1]]"), "[5, [5]]");
    assert_eq!(terminal.enter("xs = nil; len(fill(500_000, x))"), "500000");
}

#[test]
fn ctrl_c_at_a_plain_terminals_prompt_spoils_nothing() {
    let shell = Shell::new();
    let mut terminal = Terminal::bash(&shell, "TERM=dumb exec stackcalc > out");
    terminal.until("> ");
    for _ in 0..2 {
        terminal.press("junk\x03");
        std::thread::sleep(Duration::from_millis(100));
    }
    terminal.press("sum(map(1..3, k => k))\r");
    terminal.until("> ");
    terminal.leave();
    assert_eq!(shell.read("out"), "6\n");
}

#[test]
fn prompts_stay_out_of_a_file_and_a_signal_restores_the_terminal() {
    let shell = Shell::new();
    let line = "stty -g > before; sh -c 'echo $$ > pid; exec stackcalc > out'; stty -g | cmp - before && echo same";
    let mut terminal = Terminal::bash(&shell, line);
    terminal.until(PROMPT);
    terminal.enter("6 * 7");
    shell.output("kill -TERM $(cat pid)");
    terminal.until("same");
    assert_eq!(shell.read("out"), "42\n");
}

#[test]
fn paths_complete_to_what_commands_and_strings_read() {
    let shell = Shell::new();
    shell.write("loan (1).calc", "1");
    shell.write("r&d.calc", "2");
    let mut terminal = Terminal::repl(&shell);
    assert_eq!(
        [":load lo\t", ":load ~/r\t", "read_file('~/r\t')"].map(|keys| terminal.enter(keys)),
        ["1", "2", "2"]
    );
}

#[test]
fn what_is_huge_or_unchecked_is_marked() {
    let shell = Shell::new();
    let mut terminal = Terminal::repl(&shell);
    assert_eq!(terminal.enter("[10^100_000]"), "[≈1e100000]\n(1 item; print(ans) shows all)");
    assert_eq!(terminal.enter("float(1/4)"), "≈ 0.25 (unchecked)");
    for _ in 0..2 {
        assert!(terminal.enter("sin(1)^2 + cos(1)^2 == 1").starts_with("note: these agree"));
    }
}

#[test]
fn the_stepper_draws_at_size_zero_heeds_colour_and_quits_while_running() {
    let shell = Shell::new();
    let line =
        "stty rows 0 cols 0; stackcalc debug --color always -e 'while true { }'; echo status $?";
    let mut terminal = Terminal::bash(&shell, line);
    assert!(terminal.until("breakpoint").contains("\x1b[3"));
    terminal.press("c");
    terminal.until("running");
    std::thread::sleep(Duration::from_millis(100));
    terminal.press("q");
    terminal.until("status 0");
}

#[test]
fn closing_the_window_on_the_stepper_is_no_abort() {
    let shell = Shell::new();
    let line = "sh -c 'echo $$ > pid; exec stackcalc debug -e 1' 2> /dev/full; echo status $?";
    let mut terminal = Terminal::bash(&shell, line);
    terminal.until("breakpoint");
    shell.output("kill -HUP $(cat pid)");
    terminal.until("status 129");
}
