//! Complex functions, integrals and equations against mpmath. tests/maths.py writes the table.

use crate::support::run_noting;

/// At least nine in ten must be proved.
fn check(kind: &str) {
    let (mut all, mut unproved) = (0, 0);
    let rows =
        include_str!("../maths.tsv").lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let wrong = rows.filter(|row| row[0] == kind).filter_map(|row| {
        let [_, digits, code, expected] = row[..] else { panic!("{row:?}") };
        let places = digits.parse::<u32>().unwrap() - 1;
        let (output, error, notes) = run_noting(
            None,
            &format!(
                "precision({digits}); fn answers() {{ {code} }}
                 join(map(answers(), x => if x == 0 {{ '0' }} else {{ f'{{x:.{places}e}}' }}), ' ')"
            ),
        );
        all += 1;
        let is_sampled = |said: String| said.contains("is not proved") || said.contains("found");
        unproved += usize::from(
            notes.into_iter().chain(error.iter().map(|it| it.to_string())).any(is_sampled),
        );
        let found = format!("[{}]", if error.is_some() { "error" } else { output.trim_end() });
        (found != expected).then(|| format!("{code}\n  {found}\n  {expected}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
    assert!(10 * unproved <= all, "{unproved} of {all} are not proved");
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

/// tests/calculus.py writes the table. Its roots are those at which the function changes sign.
#[test]
fn random_functions_agree_with_arb() {
    for (code, expected) in
        include_str!("../calculus.tsv").lines().filter_map(|it| it.split_once('\t'))
    {
        let (output, error, _) = run_noting(
            None,
            &format!("for x in flatten([{code}]) {{ print(f'{{float(x):.14e}}') }}"),
        );
        let found: Vec<f64> = output.lines().map(|line| line.parse().unwrap()).collect();
        let is_found = |x: f64| found.iter().any(|it| (it - x).abs() <= 1e-14 * x.abs() + 1e-28);
        match expected {
            "none" => assert!(error.is_some(), "{code} gives {output}"),
            _ => assert!(
                expected.split(' ').all(|x| is_found(x.parse().unwrap())),
                "{code} gives {output}"
            ),
        }
    }
}
