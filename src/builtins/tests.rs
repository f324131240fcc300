//! Tries every builtin on every type, and holds those of numbers to their records.

use crate::ErrorKind;
use crate::Interpreter;
use crate::value::{Builtin, ComplexForm, Units};

const SAMPLES: [&str; 22] = [
    "2",
    "-2.5",
    "sqrt(2)",
    "float(0.5)",
    "5%",
    "3 + 4i",
    "2 m",
    "20 °C",
    "inf",
    "true",
    "nil",
    "'ab'",
    "[2, 3]",
    "[[1, 2], [3, 5]]",
    "1..3",
    "{a: 1}",
    "x => x",
    "stack([1])",
    "queue([1])",
    "heap([1])",
    "set([1])",
    "2024-12-25",
];

fn answer(code: &str) -> Result<String, String> {
    let mut calc = Interpreter::new();
    calc.set_max_steps(Some(20_000));
    let outcome = calc.eval(code);
    assert!(outcome.as_ref().err().is_none_or(|it| it.kind() != ErrorKind::Compile), "{code}");
    outcome.map(|value| value.to_string()).map_err(|error| error.message().to_owned())
}

/// A call with one argument in each place in turn, and `2` in the others.
fn calls(builtin: &Builtin, argument: &str) -> Vec<String> {
    let count = builtin.least.max(builtin.most.min(2));
    let call = |place| {
        let arguments: Vec<_> =
            (0..count).map(|it| if it == place { argument } else { "2" }).collect();
        format!("{}({})", builtin.name, arguments.join(", "))
    };
    (0..count).map(call).collect()
}

#[test]
fn every_builtin_gives_a_value_or_an_error_in_words_for_every_type() {
    for builtin in super::all().filter(|it| it.is_function()) {
        for call in SAMPLES.iter().flat_map(|sample| calls(builtin, sample)) {
            assert!(answer(&call).err().is_none_or(|message| !message.is_empty()), "{call}");
        }
    }
}

#[test]
fn builtins_of_numbers_do_as_their_records_say() {
    for (builtin, rules) in super::all().filter_map(|it| Some((it, it.numeric?))) {
        let of = |[a, b]: [&str; 2]| match builtin.least {
            _ if rules.takes_lists => format!(
                "{}({})",
                builtin.name,
                vec![format!("[{a}, {b}]"); builtin.least].join(", ")
            ),
            count => format!("{}({})", builtin.name, [a, b, b][..count].join(", ")),
        };
        let holds = |claim: String| assert_eq!(answer(&claim).as_deref(), Ok("true"), "{claim}");
        let (plain, lengths) = (of(["4", "3"]), of(["4 m", "300 cm"]));
        match rules.units {
            Units::Refused => assert!(answer(&lengths).unwrap_err().contains("expected a number")),
            Units::Kept | Units::Added | Units::Averaged => {
                holds(format!("{lengths} == {plain} * 1 m"))
            }
            Units::Spread(power) => holds(format!("{lengths} == {plain} * 1 m^{power}")),
            Units::Dropped | Units::Compared => holds(format!("{lengths} == {plain}")),
            Units::Angle => holds(format!("{} == {}", of(["30 deg", ""]), of(["pi/6", ""]))),
            Units::Own(_) => holds(format!("type({}) == 'quantity'", of(["64 m^6", "3"]))),
        }
        // A complex number that is real counts as that.
        if let Ok(real) = answer(&plain) {
            assert_eq!(answer(&of(["4 + 0i", "3"])), Ok(real), "{plain}");
        }
        let is_real_only = matches!(rules.complex, ComplexForm::Real);
        assert_eq!(answer(&of(["4 + i", "3"])).is_err(), is_real_only, "{plain}");
        if rules.infinite.is_some() {
            holds(format!("{} == inf", of(["inf", "3"])));
        }
    }
}
