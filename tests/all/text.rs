//! Seeded properties of tables and patterns.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use regex_automata::meta::Regex;

use crate::support::{output, seeded};

/// Text that does not spell a number or a code, and has no space at its ends.
fn words() -> impl Strategy<Value = String> {
    r#"[a-z=+@'é中"][a-z ,;|\t\n"'=.é-]{0,8}[b-kx-z"']"#.prop_map(|text| format!("{text:?}"))
}

fn decimal() -> impl Strategy<Value = String> {
    let units = prop_oneof![-3_000..3_000_i64, any::<i64>()];
    (units, 0..12_u8).prop_map(|(units, places)| format!("{units}e-{places}"))
}

fn column(rows: usize) -> impl Strategy<Value = Vec<String>> {
    let or_nil = |cell: BoxedStrategy<String>| prop_oneof![1 => Just("nil".to_owned()), 4 => cell];
    let stray = prop_oneof![decimal(), words()].boxed();
    select(vec![decimal().boxed(), words().boxed(), stray])
        .prop_flat_map(move |cell| vec(or_nil(cell), rows))
}

fn pattern() -> impl Strategy<Value = String> {
    let atoms = &["a", "b", "é", ".", "[ab]", r"\w", r"\b", "^", "$", " ", "(?m:$)", ""][..];
    select(atoms).prop_map(String::from).prop_recursive(3, 12, 2, |inner| {
        let forms = select(&["(?:X)*Y", "(?:X)+?Y", "(?:X|Y)", "XY", "(?:X)?Y"][..]);
        (forms, inner.clone(), inner)
            .prop_map(|(form, x, y)| form.replace('X', &x).replace('Y', &y))
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_table_that_is_written_reads_back(
        columns in (1..7_usize).prop_flat_map(|rows| vec(column(rows), 1..4)),
        names in select(&[["a", "b", "c"], ["cost, net", "=x", "né;e"]][..]),
    ) {
        let row = |row: usize| {
            let cells = columns.iter().zip(names).map(|(it, name)| format!("{name:?}: {}", it[row]));
            format!("{{{}}}", cells.collect::<Vec<_>>().join(", "))
        };
        let rows: Vec<_> = (0..columns[0].len()).map(row).collect();
        let code = format!("rows = [{}]; parse_csv(to_csv(rows)) == rows", rows.join(", "));
        prop_assert_eq!(output(&code), "true", "{}", code);
    }

    /// A long text is scanned by our own loop, which must find what the crate's does.
    #[test]
    fn matches_in_a_long_text_are_the_crates(pattern in pattern(), piece in "[ab é\n]{1,40}") {
        let text = piece.repeat(2_100 / piece.len() + 1);
        let regex = Regex::new(&pattern).unwrap();
        let found: Vec<_> = regex.find_iter(&text).map(|it| &text[it.range()]).collect();
        let code = format!("to_json(find_all({text:?}, r\"{pattern}\"))");
        prop_assert_eq!(output(&code), serde_json::to_string(&found).unwrap());
    }
}
