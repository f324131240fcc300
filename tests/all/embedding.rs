//! The public API, beyond what its rustdoc examples show.

use std::io::{self, Read};
use std::path::Path;

use stackcalc::{Error, ErrorKind, Files, Interpreter, Value};

use crate::support::Captured;

fn text(calc: &mut Interpreter, code: &str) -> String {
    calc.eval(code).map_or_else(|error| error.to_string(), |value| value.to_string())
}

#[test]
fn nothing_outside_is_reachable_until_it_is_granted() {
    let mut calc = Interpreter::new();
    for code in [
        "read_file('Cargo.toml')",
        "write_file('x', '')",
        "import 'a.calc'",
        "input()",
        "read_maze('m')",
        "save_picture(maze(), 'm.svg')",
    ] {
        assert!(text(&mut calc, code).contains("no access"), "{code}");
    }
    assert_eq!(calc.eval("exit(3)").unwrap_err().kind(), ErrorKind::Exit(3));
    let output = Captured::default();
    let errors = Captured::default();
    calc.set_output(output.clone());
    calc.set_error_output(errors.clone());
    calc.set_input("Ada\r\n".as_bytes());
    assert_eq!(text(&mut calc, "1; print(input('who? ')); 2"), "2");
    assert_eq!((output.text().as_str(), errors.text().as_str()), ("Ada\n", "who? "));
}

#[test]
fn variables_survive_errors_and_an_interrupt() {
    let mut calc = Interpreter::new();
    let interrupter = calc.interrupter();
    calc.register("ring", move |_| {
        std::thread::scope(|scope| scope.spawn(|| interrupter.interrupt()).join())
            .map(|()| Value::nil())
            .map_err(|_| Error::new("no thread"))
    });
    assert_eq!(
        calc.eval("x = 'a'; ring(); while true { }").unwrap_err().kind(),
        ErrorKind::Interrupted
    );
    assert_eq!(calc.eval("x += 1").unwrap_err().kind(), ErrorKind::Runtime);
    assert_eq!(calc.eval("x = (\ny = 2 +").unwrap_err().kind(), ErrorKind::Compile);
    assert_eq!(text(&mut calc, "x"), "a");
}

#[test]
fn compiled_code_follows_later_changes() {
    let mut calc = Interpreter::new();
    let program = calc.compile("total = 0; for i in 1..n { total += size(i) }; total").unwrap();
    calc.eval("size(x) = abs(-x); n = 3").unwrap();
    assert_eq!(calc.run(&program).unwrap().to_string(), "6");
    calc.eval("newer = 1; abs(x) = 10").unwrap();
    assert_eq!(calc.run(&program).unwrap().to_string(), "30");
}

#[test]
fn code_stays_with_its_own_interpreter() {
    let mut first = Interpreter::new();
    let mut second = Interpreter::new();
    let program = first.compile("1").unwrap();
    assert!(second.run(&program).unwrap_err().message().contains("another interpreter"));
    second.set("f", first.eval("k = 2; f(x) = k * x; f(1); f").unwrap());
    assert!(text(&mut second, "for i in 1..2 { f(i) }").contains("another interpreter"));
}

#[test]
fn conversions_round_nothing_silently() {
    let mut calc = Interpreter::new();
    assert!(
        i64::try_from(calc.eval("2.5").unwrap()).is_err()
            && i64::try_from(calc.eval("2^63").unwrap()).is_err()
    );
    assert!(f64::try_from(calc.eval("10^400").unwrap()).is_err());
    assert_eq!(f64::try_from(calc.eval("1/4").unwrap()).unwrap(), 0.25);
    assert_eq!(Value::from(f64::NAN).type_name(), "nil");
    assert_eq!(Value::from(u64::MAX).to_string(), "18446744073709551615");
    assert_eq!(text(&mut calc, "precision(3); 2/3"), "0.667");
}

#[test]
fn files_are_imported_once_relative_to_their_importer() {
    struct Library;
    impl Files for Library {
        fn open(&mut self, path: &Path) -> io::Result<Box<dyn Read>> {
            Ok(Box::new(match self.identify(path).to_string_lossy().replace('\\', "/").as_str() {
                "lib/a.calc" => &b"\xef\xbb\xbfimport 'b.calc'\rruns += 1\r42"[..],
                "lib/b.calc" => b"import '../lib/a.calc'; runs += 10",
                _ => return Err(io::ErrorKind::NotFound.into()),
            }))
        }
    }
    let mut calc = Interpreter::new();
    calc.set_files(Library);
    assert_eq!(text(&mut calc, "runs = 0; import 'lib/a.calc'; import 'lib/b.calc'; runs"), "11");
    assert_eq!(text(&mut calc, "import './lib/a.calc'; runs"), "11");
    assert!(text(&mut calc, "import 'gone.calc'").contains("cannot read `gone.calc`"));
}

#[test]
fn a_precision_rounds_a_value_and_never_cuts_it() {
    let mut calc = Interpreter::new();
    let [third, word] = ["1000/3", "'word'"].map(|code| calc.eval(code).unwrap());
    assert_eq!(format!("{third:>8.2}|{word:.2}"), "  333.33|word");
}

#[test]
fn an_import_that_failed_runs_again_among_new_globals() {
    struct Library;
    impl Files for Library {
        fn open(&mut self, _: &Path) -> io::Result<Box<dyn Read>> {
            Ok(Box::new(&b"total = 0; for i in 1..3 { total += i / divisor }"[..]))
        }
    }
    let mut calc = Interpreter::new();
    calc.set_files(Library);
    calc.set("divisor", 0);
    let program = calc.compile("import 'lib.calc'; total").unwrap();
    assert_eq!(calc.run(&program).unwrap_err().message(), "division by zero");
    calc.eval("newer = 5; divisor = 2").unwrap();
    assert_eq!(calc.run(&program).unwrap().to_string(), "3");
}
