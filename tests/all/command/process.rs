//! Files, pipes, signals and exit statuses.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use super::shell::{Shell, binary, text};

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let code = "x = 40 # note\r\n\r\nx × 2\r";
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{code}").encode_utf16().flat_map(to_bytes).collect::<Vec<_>>()
    };
    for bytes in [
        code.into(),
        format!("\u{feff}{code}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        let shell = Shell::new();
        shell.write("s.calc", bytes);
        let uses = r#"stackcalc s.calc; stackcalc < s.calc; stackcalc -e 'import "s.calc"; 2x; lines(read_file("s.calc"))[2]; input()' < s.calc"#;
        assert_eq!(shell.output(uses), "80\n80\n80\nx × 2\nx = 40 # note\n");
    }
}

#[test]
fn bytes_that_are_not_text_are_refused_with_their_line() {
    let shell = Shell::new();
    shell.write("s.calc", b"1\n2 \xd7 3\n");
    let output = shell.run("stackcalc s.calc");
    assert_eq!(output.status.code(), Some(2));
    assert!(text(&output.stderr).contains("at line 2, it is not UTF-8"));
}

#[test]
fn it_answers_each_statement_as_a_co_process() {
    let shell = Shell::new();
    let mut child =
        shell.command(&binary()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (question, answer) in [
        ("1\n", "1"),
        ("(2 +\n3)\r", "5"),
        ("\nif false { 1 }\nelse { 2 }\n", "2"),
        ("input()\nhello\n", "hello"),
    ] {
        input.write_all(question.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_stream_stops_at_its_first_error_and_counts_its_lines() {
    let output = Shell::new().run(r"printf 'if true {\n1 }\n\nx = 2\n- 3\n4\n' | stackcalc");
    assert_eq!((text(&output.stdout), output.status.code()), ("1\n", Some(1)));
    assert!(text(&output.stderr).contains("<stdin>:5:1"));
}

#[test]
fn ctrl_c_keeps_what_was_printed() {
    for code in [
        "while true { try { x = 1 } catch m { } }",
        "queens(22)",
        "input()",
        "precision(10^6); x = str(sin(1)); write_file('after', '')",
        "x = root((1 << 160_000_000) - 1, 7)",
        "x = str(1 << 160_000_000)",
        "x = int(repeat('7', 45_000_000))",
    ] {
        let shell = Shell::new();
        let mut command = shell.command(&binary());
        let mut child = command
            .args(["-e", &format!("eprint('ready'); print('kept'); {code}")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let _input = child.stdin.take();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        shell.output(&format!("sleep 0.2; kill -INT {}", child.id()));
        let output = child.wait_with_output().unwrap();
        assert_eq!((text(&output.stdout), output.status.signal()), ("kept\n", Some(2)), "{code}");
        assert!(!shell.0.path().join("after").exists());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_ctrl_c_that_was_turned_off_stays_off() {
    let line = "mkfifo in out; trap '' INT; stackcalc < in > out & exec 3> in 4< out; echo 1 >&3; \
                read first <&4; kill -INT $!; echo 2 >&3; exec 3>&-; cat <&4; wait $!";
    assert_eq!(Shell::new().output(line), "2\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for line in [
        "stackcalc -e 1 > /dev/full",
        "stackcalc -e '1; exit()' > /dev/full",
        "stackcalc -e 'write_file(\"/dev/full\", \"x\")'",
    ] {
        let output = Shell::new().run(line);
        assert!(
            output.status.code() == Some(1) && text(&output.stderr).contains("cannot write"),
            "{line}"
        );
    }
}

#[test]
fn wrong_usage_has_status_2() {
    for arguments in [
        "-e 1 + 2",
        "--precision 0 -e 1",
        "bytecode",
        "debug -e 1",
        "check missing.calc",
        "convert a+b",
    ] {
        assert_eq!(
            Shell::new().run(&format!("stackcalc {arguments}")).status.code(),
            Some(2),
            "{arguments}"
        );
    }
}

#[test]
fn colour_comes_only_when_asked_for() {
    let has_colour = |option| {
        text(&Shell::new().run(&format!("stackcalc {option} -e 1/0")).stderr).contains('\u{1b}')
    };
    assert_eq!(["", "--color never", "--color always"].map(has_colour), [false, false, true]);
    assert!(Shell::new().output("stackcalc --color always --help").contains('\u{1b}'));
}

#[test]
fn bash_completes_commands() {
    let line = "eval \"$(stackcalc completions bash)\"; COMP_WORDS=(stackcalc byt); COMP_CWORD=1; \
                _stackcalc stackcalc byt stackcalc; echo ${COMPREPLY[@]}";
    assert_eq!(Shell::new().output(line), "bytecode\n");
    let line = line.replace("_stackcalc ", "_stackcalc_with_files ");
    assert_eq!(Shell::new().output(&format!("touch bytes.calc; {line}")), "bytecode bytes.calc\n");
}

#[test]
fn pictures_are_well_formed_svg() {
    let shell = Shell::new();
    shell.output(
        "stackcalc -e 'save_picture(maze(), \"m.svg\"); save_picture(queens_one(6), \"q.svg\")'",
    );
    let maze = shell.read("m.svg");
    let queens = shell.read("q.svg");
    let maze = roxmltree::Document::parse(&maze).unwrap();
    let queens = roxmltree::Document::parse(&queens).unwrap();
    assert_eq!(
        maze.descendants().find_map(|node| node.attribute("points")),
        Some("1.5,1.5 1.5,2.5 3.5,2.5 3.5,6.5 5.5,6.5")
    );
    assert_eq!(queens.descendants().filter(|node| node.has_tag_name("use")).count(), 6);
}
