//! Units against GNU units, and dates and zones against Python. tests/units.py writes the tables.

use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{output, run_within, seeded};

fn rows(table: &'static str) -> Vec<Vec<&'static str>> {
    table.lines().map(|line| line.split('\t').collect()).collect()
}

fn units() -> Vec<Vec<&'static str>> {
    rows(include_str!("../units.tsv"))
}

fn is_constant(name: &str) -> bool {
    ["planck", "hbar", "boltzmann", "avogadro"].contains(&name)
        || (name.contains('_')
            && include_str!("../../docs/builtins.md").contains(&format!("**`{name}`**")))
}

#[test]
fn every_unit_and_constant_has_its_size() {
    for row in units() {
        let [name, base, size] = row[..] else { panic!("{row:?}") };
        let one = if is_constant(name) { "" } else { "1 " };
        let quantity =
            if name == "100km" { "1 L / (1 L/100km)".into() } else { format!("{one}{name}") };
        let shown = output(&format!("{quantity} to {base}"));
        let ours: f64 = shown.split(' ').next().unwrap().parse().unwrap();
        // GNU units may have an earlier adjustment of what is measured.
        let tolerance = if ["_mass", "vacuum", "bohr", "rydberg", "amu", "Da", "Oe"]
            .iter()
            .any(|it| name.contains(it))
        {
            2e-9
        } else {
            1e-13
        };
        assert!(
            (ours / size.parse::<f64>().unwrap() - 1.0).abs() < tolerance,
            "{name}: {shown}, not {size}"
        );
    }
}

#[test]
fn the_table_leaves_no_unit_out() {
    let listed = include_str!("../../docs/units.md")
        .split_once("| names |")
        .unwrap()
        .1
        .split("\n\n")
        .next()
        .unwrap();
    for symbol in
        listed.lines().filter_map(|line| line.strip_prefix("| `")?.split([' ', '`']).next())
    {
        assert!(symbol == "dB" || units().iter().any(|row| row[0] == symbol), "{symbol}");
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

#[test]
fn zones_follow_the_changes_of_their_clocks() {
    for row in rows(include_str!("../zones.tsv")) {
        let code = format!(
            "d = {}; d; d + 1 day; d + 24 h; d + 24 h to Asia/Kathmandu; d to unix",
            row[0]
        );
        assert_eq!(output(&code), row.join("\n"));
    }
}

/// Each fix that an error offers takes the place of what it underlines, or else is a line to put first.
#[test]
fn the_fix_of_every_refusal_works_when_pasted() {
    let manual = include_str!("../../docs/units.md").split_once("| ambiguous names |").unwrap().1;
    let names = manual
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split_once('`'))
        .flat_map(|it| it.0.split(' '));
    let ambiguous = names.filter(|&name| name != "am").map(|name| format!("3 {name}"));
    let others = "1/50 Hz; 2^10 B; 4 J/kg*K; 5 kg/m s; 350 K - 300 K to °F; 3000 min^-1 to rad/s; 3 dB to %; 100 to dB; \
        $5 + €5; £2 to JPY; max($1,250, $3); 5 to km; (5 m) km; 10 ft*lb to Nm; 50 N to kg; 2 * h; c / 2 s; 1:75; 1:30 s; \
        2026-03-29 02:30 Europe/Paris; 2026-10-25 02:30 Europe/Paris; 2026-01-20 15:00 IST; \
        2026-01-20 15:00 UTC to EST; 2026-01-20 Europe/Tokyo; 2026-01-20 15:00 to unix; \
        9:15 am Asia/Tokyo; 9:15 am to UTC; 1700000000000 unix; 5 kg to Lb; 10' - 6\"; 20 * 3/4%; \
        250 * 19 % - 5; 1000 * 5% (30/365); 180 - 60° - 45°; 100° > 90; 72° to C; €1.200 + €5; 1.250 € * 4; \
        1 m / 3 * 10^8 m/s; -180 + 60°; 2026-01-20 15:00 UTC to San_Juan; 1/2 million; \
        '-'.join('abc'); ', '.join([1, 2])";
    for code in ambiguous.chain(others.split("; ").map(String::from)) {
        let error = run_within(None, &code).1.unwrap_or_else(|| panic!("{code} is not refused"));
        let (report, place) = (error.render(false), error.location().unwrap().span.clone());
        let help = report.split_once("Help: ").unwrap_or_else(|| panic!("{report}")).1;
        let fixes = help.split('`').skip(1).step_by(2).filter(|it| !it.starts_with("stackcalc"));
        assert!(fixes.clone().next().is_some(), "{report}");
        for fix in fixes {
            let mended = match fix {
                _ if fix.starts_with("unit ") => format!("{fix}\n{code}"),
                _ => [&code[..place.start], fix, &code[place.end..]].concat(),
            };
            assert!(!output(&mended).is_empty());
        }
    }
}

/// Two units of one dimension.
fn like_units() -> impl Strategy<Value = (&'static str, &'static str)> {
    let all: Vec<_> = units()
        .into_iter()
        .filter(|row| {
            !is_constant(row[0]) && !row[0].starts_with(['Δ', '1']) && !row[0].starts_with("dB")
        })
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
