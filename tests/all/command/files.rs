//! Replacing a file loses nothing, and changes nothing but its contents.

use super::shell::Shell;

const WRITE: &str = r#"w() { stackcalc -e "write_file('$1', 'new')"; }"#;

#[track_caller]
fn after(line: &str) -> String {
    Shell::new().output(&format!("{WRITE}; {line}"))
}

#[test]
fn links_keep_their_meaning() {
    assert_eq!(after("echo old > a; ln -s a b; w b; cat a; [ -L b ]"), "new");
    assert_eq!(after("mkdir d; ln -s ../unmade d/b; w d/b; cat unmade; [ -L d/b ]"), "new");
    assert_eq!(after("echo old > a; ln a b; w b; cat a"), "new");
}

#[test]
fn the_mode_stays_and_a_new_file_follows_the_umask() {
    assert_eq!(
        after("umask 022; touch a; chmod 664 a; w a; w b; ls -l a b | cut -c 1-10"),
        "-rw-rw-r--\n-rw-r--r--\n"
    );
}

#[test]
fn pipes_and_open_files_are_written_in_place() {
    assert_eq!(after("mkfifo p; cat p & w p; wait; [ -p p ]"), "new");
    assert_eq!(after("{ w /dev/stdout; echo ' more'; } >> log; cat log"), "new more\n");
}

#[test]
fn a_file_in_a_read_only_folder_is_written_in_place() {
    assert_eq!(after("mkdir d; echo old > d/a; chmod 555 d; w d/a; chmod 755 d; cat d/a"), "new");
}
