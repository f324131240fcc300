//! Units against GNU units, and dates against Python's datetime. tests/units.py writes both tables.

use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{output, seeded};

fn rows(table: &'static str) -> Vec<Vec<&'static str>> {
    table.lines().map(|line| line.split('\t').collect()).collect()
}

fn units() -> Vec<Vec<&'static str>> {
    rows(include_str!("../units.tsv"))
}

fn is_constant(name: &str) -> bool {
    ["planck", "hbar", "boltzmann", "avogadro"].contains(&name)
        || (name.contains('_') && !name.starts_with("uk_"))
}

#[test]
fn every_unit_and_constant_has_its_size() {
    for row in units() {
        let [name, base, size] = row[..] else { panic!("{row:?}") };
        let one = if is_constant(name) { "" } else { "1 " };
        let shown = output(&format!("{one}{name} to {base}"));
        let ours: f64 = shown.split(' ').next().unwrap().parse().unwrap();
        // GNU units may have an earlier adjustment of what is measured.
        let tolerance =
            if name.ends_with("_mass") || name.starts_with("vacuum") { 2e-9 } else { 1e-13 };
        assert!(
            (ours / size.parse::<f64>().unwrap() - 1.0).abs() < tolerance,
            "{name}: {shown}, not {size}"
        );
    }
}

#[test]
fn the_table_leaves_no_unit_out() {
    let listed = include_str!("../../docs/units.md").split_once("| names |").unwrap().1;
    for symbol in
        listed.lines().filter_map(|line| line.strip_prefix("| `")?.split([' ', '`']).next())
    {
        assert!(units().iter().any(|row| row[0] == symbol), "{symbol}");
    }
}

#[test]
fn dates_follow_the_calendar() {
    for row in rows(include_str!("../dates.tsv")) {
        let [written, minutes, months, ..] = row[..] else { panic!("{row:?}") };
        let code = format!(
            "d = date('{written}'); d.weekday; d; d + {minutes} min; d + {months} months
             assert(date('{}') - d == {minutes} min)",
            row[5]
        );
        assert_eq!(output(&code), row[3..].join("\n"));
    }
}

/// Two units of one dimension.
fn like_units() -> impl Strategy<Value = (&'static str, &'static str)> {
    let all: Vec<_> = units()
        .into_iter()
        .filter(|row| !is_constant(row[0]) && !row[0].starts_with('Δ'))
        .collect();
    let pairs = all.iter().flat_map(|a| all.iter().filter(|b| a[1] == b[1]).map(|b| (a[0], b[0])));
    select(pairs.collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn conversion_there_and_back_is_exact((from, to) in like_units(), n in any::<u32>(), places in 0..9) {
        let code = format!("x = {n}e-{places} {from}; back = x to {to} to {from}; [back == x, str(back) == str(x)]");
        prop_assert_eq!(output(&code), "[true, true]");
    }
}
