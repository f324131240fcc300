//! Complex functions, integrals and equations against mpmath. tests/maths.py writes the table.

use crate::support::run_within;

fn check(kind: &str) {
    let rows =
        include_str!("../maths.tsv").lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let wrong = rows.filter(|row| row[0] == kind).filter_map(|row| {
        let [_, digits, code, expected] = row[..] else { panic!("{row:?}") };
        let places = digits.parse::<u32>().unwrap() - 1;
        let (output, error) = run_within(
            None,
            &format!(
                "precision({digits}); fn answers() {{ {code} }}
                 join(map(answers(), x => if x == 0 {{ '0' }} else {{ f'{{x:.{places}e}}' }}), ' ')"
            ),
        );
        let found = format!("[{}]", if error.is_some() { "error" } else { output.trim_end() });
        (found != expected).then(|| format!("{code}\n  {found}\n  {expected}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn complex_functions_agree_on_the_axes_and_beside_each_cut() {
    check("complex");
}

#[test]
fn the_error_function_and_normal_quantiles_agree() {
    check("erf");
}

#[test]
fn each_integral_is_right_to_its_last_digit() {
    check("integral");
}

#[test]
fn each_equation_has_all_its_roots_and_no_others() {
    check("equation");
}
