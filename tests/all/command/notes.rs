//! What a note shows is true, and a script's text stays text in it.

use proptest::prelude::*;
use proptest::sample::select;

use super::shell::Shell;
use crate::support::seeded;

fn formula() -> impl Strategy<Value = String> {
    let leaves = &[
        "a",
        "b",
        "c",
        "d",
        "p",
        "2",
        "(w * L / F)",
        "(L / 2 m)",
        "(F / w / L)",
        "(L^2 / A)",
        "3a",
    ];
    let shapes = &[
        "X + Y",
        "X - Y",
        "X * Y",
        "X / (abs(Y) + 1)",
        "-(X)",
        "(X)^2",
        "(X - Y)",
        "b^2 * X",
        "sqrt(abs(X))",
        "X / c",
        "max(X, Y)",
    ];
    select(&leaves[..]).prop_map(String::from).prop_recursive(3, 8, 2, |inner| {
        (select(&shapes[..]), inner.clone(), inner)
            .prop_map(|(shape, x, y)| shape.replace('X', &x).replace('Y', &y))
    })
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_formula_with_its_values_gives_the_result_that_is_shown(formulas in prop::collection::vec(formula(), 25)) {
        let shell = Shell::new();
        let given = "a = sqrt(2)\nb = -7.25\nc = 1/3\nd = 1.41421\np = 0.19\nw = 12 kN/m\nL = 6.5 m\nF = -3 kN\nA = pi * 1 m^2\n";
        let lines = formulas.iter().map(|it| format!("r = {it}\n"));
        shell.write("it.calc", given.to_owned() + &String::from_iter(lines));
        let note = shell.output("stackcalc note it.calc").replace('≈', "=");
        let rows = note.lines().filter_map(|it| it.strip_prefix("r = ")).map(|it| Vec::from_iter(it.split(" = ")));
        let worked: Vec<_> = rows.filter(|it| it.len() == 3).collect();
        prop_assert!(worked.len() > 10, "{note}");
        shell.write("again.calc", String::from_iter(worked.iter().map(|it| format!("print({})\n", it[1]))));
        for (row, again) in worked.iter().zip(shell.output("stackcalc again.calc").lines()) {
            let [shown, again] = [row[2], again].map(|it| it.parse::<f64>().unwrap());
            prop_assert!((shown - again).abs() <= 5.1e-6 * again.abs(), "{row:?} gives {again}");
        }
    }
}

#[test]
fn a_scripts_text_stays_text() {
    let shell = Shell::new();
    let text = r"<script>x</script> [a](javascript:x) \input{x} ``` $$ <img src=x>";
    shell.write("it.calc", format!("# {text}\ns = r'{text}'  # {text}\nprint(s)\n[{{(s): s}}]\nassert(s != s, s)\nplot(sin, 0, 1, title: s)"));
    let note = |format| {
        String::from_utf8(shell.run(&format!("stackcalc note --format {format} it.calc")).stdout)
            .unwrap()
    };
    let mut rendered = String::new();
    for event in
        pulldown_cmark::Parser::new_ext(&note("markdown"), pulldown_cmark::Options::ENABLE_MATH)
    {
        use pulldown_cmark::{Event, Tag};
        match event {
            Event::Html(it)
            | Event::InlineHtml(it)
            | Event::Start(Tag::Link { dest_url: it, .. }) => rendered += &it,
            _ => {}
        }
    }
    assert_eq!(rendered, "");
    let html = note("html");
    assert!(
        html.contains("&lt;script&gt;")
            && !["<script", "<img src=x", "href=\"javascript"].iter().any(|it| html.contains(it)),
        "{html}"
    );
    let latex = note("latex");
    assert!(latex.contains(r"\symbol{92}") && !latex.contains(r"\input{x}"), "{latex}");
}

#[test]
fn an_update_keeps_all_but_the_results_and_a_failing_one_keeps_all() {
    let shell = Shell::new();
    let file = "\u{feff}Text  \r\n\r\n- item\r\n\r\n  ~~~ calc\r\n  6 * 7  # → RESULT\r\n  ~~~\r\n\r\n````text\r\n```calc\r\n1\r\n```\r\n````";
    shell.write("it.md", file.replace("RESULT", "41"));
    assert_eq!(shell.run("stackcalc note --check it.md").status.code(), Some(1));
    shell.output("stackcalc note --update it.md");
    assert_eq!(shell.read("it.md"), file.replace("RESULT", "42"));
    let failing = "```calc\n1 + 1\n1 / 0\n```\n";
    shell.write("it.md", failing);
    assert_eq!(
        (shell.run("stackcalc note --update it.md").status.code(), &*shell.read("it.md")),
        (Some(1), failing)
    );
}
