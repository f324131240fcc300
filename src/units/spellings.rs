//! Other ways to write a unit, and the names that could mean several.

use super::{Term, common_names};
use crate::base::{alternatives, did_you_mean};

/// Each has one sensible reading. A `_` is typed as a space, and a second name is a second factor.
#[rustfmt::skip]
pub(crate) const SPELLINGS: &[(&str, &str)] = &[
    ("micron microns", "µm"), ("AU", "au"), ("NM", "nmi"), ("yds", "yd"),
    ("Km KM kms", "km"), ("sqft", "ft2"), ("sqin", "in2"), ("sqm", "m2"), ("sqkm", "km2"), ("sqmi", "mi2"),
    ("cuft", "ft3"), ("ac", "acre"), ("gals us_gal us_gallon us_gallons", "gal"), ("qts us_quart us_quarts", "qt"),
    ("us_pint us_pints", "pint"), ("us_cup us_cups", "cup"), ("Tbsp tbs tbsps", "tbsp"), ("tsps", "tsp"),
    ("fl_oz fluid_oz us_fl_oz", "floz"), ("uk_fl_oz", "uk_floz"), ("ltr", "L"),
    ("Kg KG kgs kilo kilos", "kg"), ("mcg", "µg"), ("gm gms", "g"), ("lbm", "lb"), ("st", "stone"),
    ("metric_ton metric_tons metric_tonne metric_tonnes", "t"), ("kilotonne kilotonnes", "Gg"),
    ("sec secs", "s"), ("msec", "ms"), ("usec µsec", "µs"), ("d", "day"), ("wk wks", "week"),
    ("mo mos", "month"), ("yr yrs", "year"), ("hz", "Hz"), ("khz KHz", "kHz"), ("Mhz", "MHz"), ("ghz Ghz", "GHz"),
    ("kts", "knot"), ("MPH", "mph"), ("rads", "rad"), ("revs", "rev"), ("KN", "kN"), ("pounds_force", "lbf"),
    ("decimal_degrees", "deg"),
    ("ton_of_refrigeration tons_of_refrigeration", "ton_refrigeration"),
    ("Nm", "N m"), ("kNm KNm", "kN m"), ("MNm", "MN m"), ("mNm", "mN m"), ("Nmm", "N mm"), ("Ncm", "N cm"),
    ("Ns", "N s"), ("ftlb ftlbs ftlbf", "ft lbf"), ("lbft", "lbf ft"), ("inlb", "inch lbf"),
    ("Pas", "Pa s"), ("mPas", "mPa s"), ("Ωm", "Ω m"),
    ("kpa KPa", "kPa"), ("Mpa", "MPa"), ("Gpa", "GPa"), ("PSI psia", "psi"), ("bara", "bar"), ("mm_Hg mmhg", "mmHg"),
    ("btu btus BTUs Btus", "BTU"), ("Cal kcals Kcal", "kcal"), ("KJ kj", "kJ"), ("ev", "eV"),
    ("kwh KWh KWH Kwh", "kWh"), ("mah", "mAh"), ("kw KW Kw", "kW"), ("HP bhp", "hp"), ("KVA kva", "kVA"),
    ("KV kv", "kV"), ("Ohm Ohms", "Ω"), ("kOhm kohms Kohm KΩ kilohm kilohms", "kΩ"), ("MOhm megohm megohms", "MΩ"),
    ("mho", "S"), ("Kbps", "kbps"), ("Kelvin", "K"), ("Celsius centigrade", "°C"), ("Fahrenheit", "°F"),
    ("°_C deg_C deg_celsius deg_Celsius", "°C"), ("°_F deg_F deg_fahrenheit deg_Fahrenheit", "°F"),
    ("°K deg_K deg_kelvin deg_Kelvin", "K"), ("deg_R deg_rankine deg_Rankine", "°R"),
];

/// The first word of a phrase, and how the tables write it.
const FIRST_WORDS: &[(&str, &str)] =
    &[("US", "us"), ("UK imperial Imperial imp", "uk"), ("degree degrees", "deg")];

/// Names with rival sizes, and the exact ones.
#[rustfmt::skip]
pub(crate) const AMBIGUOUS: &[(&str, &[&str])] = &[
    ("ton tons", &["tonne", "short_ton", "long_ton", "ton_refrigeration"]),
    ("therm therms", &["us_therm", "ec_therm"]),
    ("bbl barrel barrels", &["oil_barrel", "beer_barrel"]),
    ("mil mils", &["thou", "mrad", "mL"]),
    ("psig", &["psi", "psi + 1 atm"]), ("barg", &["bar", "bar + 1 atm"]),
    ("KB", &["kB", "KiB"]), ("b", &["bit", "B"]), ("kb Kb", &["kbit", "kB"]), ("mb", &["Mbit", "MB", "mbar"]),
    ("Mb", &["Mbit", "MB"]), ("gb Gb", &["Gbit", "GB"]), ("tb Tb", &["Tbit", "TB"]),
    ("pt pts", &["pint", "uk_pint", "printer_point"]), ("kt", &["knot", "kilotonne"]), ("kn", &["knot", "kN"]),
    ("gr", &["grain", "gram"]), ("fps", &["ft/s", "Hz"]), ("pcf", &["lb/ft^3", "lbf/ft^3"]),
    ("hbar", &["* hbar"]), ("am", &["attometre"]),
];

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table
        .iter()
        .find(|row| row.0.contains(name) && row.0.split(' ').any(|it| it == name))
        .map(|it| it.1)
}

/// The terms of a name that is in no table of units. `divides` says that it follows a `/`.
pub(super) fn spelled(name: &str, divides: bool) -> Option<Vec<Term>> {
    let any = |name| Term::named(name).map(|term| vec![term]).or_else(|| spelled(name, false));
    if let Some(usual) = find(SPELLINGS, name) {
        return usual.split(' ').map(any).collect::<Option<Vec<_>>>().map(|all| all.concat());
    }
    if let Some((first, rest)) = name.split_once('_')
        && let Some(usual) = find(FIRST_WORDS, first)
    {
        return any(&format!("{usual}_{rest}"));
    }
    // `m3`. A longer number is no power: `5ft11` is a height.
    if let Some(base) =
        name.strip_suffix(['2', '3', '4']).filter(|it| it.ends_with(char::is_alphabetic))
    {
        let mut terms = any(base)?;
        terms.last_mut()?.power *= name[base.len()..].parse::<i32>().ok()?;
        return Some(terms);
    }
    // `W/m2K`
    let step = ["K", "°C", "°F"].into_iter().find(|step| divides && name.ends_with(step))?;
    Some([any(name.strip_suffix(step).filter(|it| !it.is_empty())?)?, any(step)?].concat())
}

pub(crate) fn is_ambiguous(name: &str) -> bool {
    find(AMBIGUOUS, name).is_some()
}

/// What to write for a name that stands where a unit could, and is none.
pub(crate) fn advice(name: &str) -> Option<String> {
    if let Some(choices) = find(AMBIGUOUS, name) {
        return Some(format!("write {}", alternatives(choices)));
    }
    // Short names are all near one another, and a near one would be of another kind.
    let names = common_names();
    let alike: Vec<_> = names.iter().filter(|it| it.eq_ignore_ascii_case(name)).collect();
    let powers = |name: &String| Term::named(name).map(|term| term.definition.dimension);
    match alike.first() {
        Some(first) if alike.iter().all(|it| powers(it) == powers(first)) => {
            Some(format!("did you mean {}?", alternatives(&alike)))
        }
        _ if name.len() < 5 => None,
        _ => did_you_mean(name, names.iter().map(String::as_str).filter(|it| it.len() > 4)),
    }
}
