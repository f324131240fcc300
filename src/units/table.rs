//! The everyday units, and the prefixes. Values follow NIST Special Publication 811, and are exact.

pub(super) use super::{Definition, Powers};
use super::{Prefix, Prefixes, Role};

/// The powers of the metre, kilogram, second and ampere.
pub(crate) const fn of(m: i32, kg: i32, s: i32, a: i32) -> Powers {
    [m, kg, s, a, 0, 0, 0, 0, 0]
}

pub(crate) const NONE: Powers = of(0, 0, 0, 0);
pub(crate) const TIME: Powers = of(0, 0, 1, 0);
pub(crate) const LENGTH: Powers = of(1, 0, 0, 0);
pub(crate) const AREA: Powers = of(2, 0, 0, 0);
pub(crate) const VOLUME: Powers = of(3, 0, 0, 0);
pub(crate) const MASS: Powers = of(0, 1, 0, 0);
pub(crate) const CURRENT: Powers = of(0, 0, 0, 1);
pub(crate) const SPEED: Powers = of(1, 0, -1, 0);
pub(crate) const FREQUENCY: Powers = of(0, 0, -1, 0);
pub(crate) const FORCE: Powers = of(1, 1, -2, 0);
pub(crate) const PRESSURE: Powers = of(-1, 1, -2, 0);
pub(crate) const ENERGY: Powers = of(2, 1, -2, 0);
pub(crate) const POWER: Powers = of(2, 1, -3, 0);
pub(crate) const CHARGE: Powers = of(0, 0, 1, 1);
pub(crate) const VOLTAGE: Powers = of(2, 1, -3, -1);
pub(crate) const RESISTANCE: Powers = of(2, 1, -3, -2);
pub(crate) const CAPACITANCE: Powers = of(-2, -1, 4, 2);
pub(crate) const INDUCTANCE: Powers = of(2, 1, -2, -2);
pub(crate) const DOSE: Powers = of(2, 0, -2, 0);
pub(crate) const TEMPERATURE: Powers = [0, 0, 0, 0, 1, 0, 0, 0, 0];
pub(crate) const AMOUNT: Powers = [0, 0, 0, 0, 0, 1, 0, 0, 0];
pub(crate) const LIGHT: Powers = [0, 0, 0, 0, 0, 0, 1, 0, 0];
pub(crate) const DATA: Powers = [0, 0, 0, 0, 0, 0, 0, 1, 0];
pub(crate) const DATA_RATE: Powers = [0, 0, -1, 0, 0, 0, 0, 1, 0];
pub(crate) const LEVEL: Powers = [0, 0, 0, 0, 0, 0, 0, 0, 1];

/// The unit for each place of a [`Powers`].
pub(super) const BASE: [&str; 9] = ["m", "kg", "s", "A", "K", "mol", "cd", "bit", "dB"];
/// A product of several units is shown as one of these, if it has its dimension.
pub(super) const NAMED: [&str; 13] =
    ["s", "m", "kg", "A", "N", "J", "W", "Pa", "V", "Ω", "F", "H", "C"];

#[rustfmt::skip]
pub(super) const KINDS: &[(Powers, &str)] = &[
    (NONE, "a plain number"), (LENGTH, "a length"), (AREA, "an area"), (VOLUME, "a volume"),
    (MASS, "a mass"), (TIME, "a time"), (CURRENT, "a current"), (SPEED, "a speed"),
    (of(1, 0, -2, 0), "an acceleration"), (of(-3, 1, 0, 0), "a density"), (FREQUENCY, "a frequency"),
    (FORCE, "a force"), (PRESSURE, "a pressure"), (ENERGY, "an energy"), (POWER, "a power"),
    (CHARGE, "a charge"), (VOLTAGE, "a voltage"), (RESISTANCE, "a resistance"),
    (CAPACITANCE, "a capacitance"), (INDUCTANCE, "an inductance"), (TEMPERATURE, "a temperature"),
    (AMOUNT, "an amount of substance"), (DATA, "an amount of data"), (DATA_RATE, "a data rate"),
    (LEVEL, "a level in decibels"),
];

pub(super) const fn unit(
    symbols: &'static [&'static str],
    words: &'static [&'static str],
    size: &'static str,
    dimension: Powers,
) -> Definition {
    Definition {
        symbols,
        words,
        size,
        pi: 0,
        dimension,
        prefixes: Prefixes::None,
        role: Role::Plain,
    }
}

impl Definition {
    pub(super) const fn si(self) -> Self {
        Self { prefixes: Prefixes::Metric, ..self }
    }

    /// It takes just these prefixes.
    pub(super) const fn only(self, symbols: &'static str) -> Self {
        Self { prefixes: Prefixes::Only(symbols), ..self }
    }

    pub(super) const fn data(self) -> Self {
        Self { prefixes: Prefixes::Data, ..self }
    }

    pub(super) const fn pi(self, pi: i8) -> Self {
        Self { pi, ..self }
    }

    pub(super) const fn is(self, role: Role) -> Self {
        Self { role, ..self }
    }
}

/// Stands in for the definition of a currency, or of a unit that a script makes.
pub(super) static OWN: Definition = unit(&[""], &[], "1", NONE);

#[rustfmt::skip]
pub(crate) static UNITS: &[Definition] = &[
    unit(&["m"], &["metre", "meter"], "1", LENGTH).si(),
    unit(&["inch", "inches"], &["inch"], "0.0254", LENGTH),
    unit(&["ft", "feet"], &["foot"], "0.3048", LENGTH),
    unit(&["yd"], &["yard"], "0.9144", LENGTH),
    unit(&["mi"], &["mile"], "1609.344", LENGTH),
    unit(&["nmi"], &["nautical_mile"], "1852", LENGTH),
    unit(&["au"], &["astronomical_unit"], "149597870700", LENGTH),
    unit(&["ly"], &["light_year", "lightyear"], "9460730472580800", LENGTH),
    unit(&["pc"], &["parsec"], "96939420213600000", LENGTH).pi(-1),
    unit(&["ha"], &["hectare"], "10000", AREA),
    unit(&["acre"], &["acre"], "4046.8564224", AREA),
    unit(&["L", "l"], &["litre", "liter"], "0.001", VOLUME).si(),
    unit(&["gal"], &["gallon"], "0.003785411784", VOLUME),
    unit(&["qt"], &["quart"], "0.003785411784/4", VOLUME),
    unit(&["pint"], &["pint"], "0.003785411784/8", VOLUME),
    unit(&["cup"], &["cup"], "0.003785411784/16", VOLUME),
    unit(&["floz"], &["fluid_ounce"], "0.003785411784/128", VOLUME),
    unit(&["tbsp"], &["tablespoon"], "0.003785411784/256", VOLUME),
    unit(&["tsp"], &["teaspoon"], "0.003785411784/768", VOLUME),
    unit(&["uk_gal"], &["uk_gallon"], "0.00454609", VOLUME),
    unit(&["uk_pint"], &["uk_pint"], "0.00454609/8", VOLUME),
    unit(&["g"], &["gram"], "0.001", MASS).si(),
    unit(&["t"], &["tonne"], "1000", MASS),
    unit(&["oz"], &["ounce"], "0.45359237/16", MASS),
    unit(&["lb", "lbs"], &["pound"], "0.45359237", MASS),
    unit(&["stone"], &["stone"], "6.35029318", MASS),
    unit(&["s"], &["second"], "1", TIME).si(),
    unit(&["min", "mins"], &["minute"], "60", TIME),
    unit(&["h", "hr", "hrs"], &["hour"], "3600", TIME),
    unit(&["day"], &["day"], "86400", TIME).is(Role::Word),
    unit(&["week"], &["week"], "604800", TIME).is(Role::Word),
    unit(&["month"], &["month"], "2629800", TIME).is(Role::Calendar),
    unit(&["year"], &["year"], "31557600", TIME).is(Role::Calendar),
    unit(&["Hz", "hertz"], &["hertz"], "1", FREQUENCY).si().is(Role::Cycles),
    unit(&["Bq"], &["becquerel"], "1", FREQUENCY).si(),
    unit(&["rad"], &["radian"], "1", NONE).si().is(Role::Angle),
    unit(&["deg"], &["degree"], "1/180", NONE).pi(1).is(Role::Angle),
    unit(&["rev"], &["revolution", "turn"], "2", NONE).pi(1).is(Role::Turns),
    unit(&["rpm", "RPM"], &[], "1/30", FREQUENCY).pi(1).is(Role::Turns),
    unit(&["sr"], &["steradian"], "1", NONE).is(Role::Solid),
    unit(&["mph"], &[], "0.44704", SPEED),
    unit(&["knot"], &["knot"], "1852/3600", SPEED),
    unit(&["N"], &["newton"], "1", FORCE).si(),
    unit(&["lbf"], &["pound_force"], "4.4482216152605", FORCE),
    unit(&["Pa"], &["pascal"], "1", PRESSURE).si(),
    unit(&["bar"], &["bar"], "100000", PRESSURE).si(),
    unit(&["atm"], &["atmosphere"], "101325", PRESSURE),
    unit(&["mmHg"], &[], "133.322387415", PRESSURE),
    unit(&["psi"], &[], "4.4482216152605/0.00064516", PRESSURE),
    unit(&["J"], &["joule"], "1", ENERGY).si(),
    unit(&["eV"], &["electronvolt"], "1.602176634e-19", ENERGY).si(),
    unit(&["cal"], &["calorie"], "4.184", ENERGY).si(),
    unit(&["Wh"], &["watt_hour"], "3600", ENERGY).si(),
    unit(&["BTU", "Btu"], &[], "1055.05585262", ENERGY),
    unit(&["W"], &["watt"], "1", POWER).si(),
    unit(&["hp", "horsepower"], &["horsepower"], "745.69987158227022", POWER),
    unit(&["A"], &["ampere", "amp"], "1", CURRENT).si(),
    unit(&["C"], &["coulomb"], "1", CHARGE).si(),
    unit(&["Ah"], &["amp_hour"], "3600", CHARGE).si(),
    unit(&["V"], &["volt"], "1", VOLTAGE).si(),
    unit(&["Ω", "\u{2126}", "ohm"], &["ohm"], "1", RESISTANCE).si(),
    unit(&["S"], &["siemens"], "1", of(-2, -1, 3, 2)).si(),
    unit(&["F"], &["farad"], "1", CAPACITANCE).si(),
    unit(&["H"], &["henry", "henries"], "1", INDUCTANCE).si(),
    unit(&["Wb"], &["weber"], "1", of(2, 1, -2, -1)).si(),
    unit(&["T"], &["tesla"], "1", of(0, 1, -2, -1)).si(),
    unit(&["Gy"], &["gray"], "1", DOSE).si(),
    unit(&["Sv"], &["sievert"], "1", DOSE).si(),
    unit(&["K"], &["kelvin"], "1", TEMPERATURE).si(),
    unit(&["°C", "degC"], &["celsius"], "1", TEMPERATURE).is(Role::Point { zero: "273.15", step: "Δ°C" }),
    unit(&["°F", "degF"], &["fahrenheit"], "5/9", TEMPERATURE).is(Role::Point { zero: "459.67", step: "Δ°F" }),
    unit(&["Δ°C"], &["delta_celsius"], "1", TEMPERATURE).is(Role::Difference),
    unit(&["Δ°F"], &["delta_fahrenheit"], "5/9", TEMPERATURE).is(Role::Difference),
    unit(&["mol"], &["mole"], "1", AMOUNT).si(),
    unit(&["kat"], &["katal"], "1", [0, 0, -1, 0, 0, 1, 0, 0, 0]).si(),
    unit(&["cd"], &["candela"], "1", LIGHT).si(),
    unit(&["lm"], &["lumen"], "1", LIGHT).si(),
    unit(&["lx"], &["lux"], "1", [-2, 0, 0, 0, 0, 0, 1, 0, 0]).si(),
    unit(&["bit"], &["bit"], "1", DATA).data(),
    unit(&["B"], &["byte"], "8", DATA).data(),
    unit(&["bps"], &[], "1", DATA_RATE).data(),
];

const fn metric(symbols: &'static [&'static str], word: &'static str, power: i8) -> Prefix {
    Prefix { symbols, word, base: 10, power }
}

const fn binary(symbols: &'static [&'static str], word: &'static str, power: i8) -> Prefix {
    Prefix { symbols, word, base: 1024, power }
}

#[rustfmt::skip]
pub(crate) static PREFIXES: &[Prefix] = &[
    metric(&["q"], "quecto", -30), metric(&["r"], "ronto", -27), metric(&["y"], "yocto", -24),
    metric(&["z"], "zepto", -21), metric(&["a"], "atto", -18), metric(&["f"], "femto", -15),
    metric(&["p"], "pico", -12), metric(&["n"], "nano", -9), metric(&["µ", "μ", "u"], "micro", -6),
    metric(&["m"], "milli", -3), metric(&["c"], "centi", -2), metric(&["d"], "deci", -1),
    metric(&["da"], "deca", 1), metric(&["h"], "hecto", 2), metric(&["k"], "kilo", 3),
    metric(&["M"], "mega", 6), metric(&["G"], "giga", 9), metric(&["T"], "tera", 12),
    metric(&["P"], "peta", 15), metric(&["E"], "exa", 18), metric(&["Z"], "zetta", 21),
    metric(&["Y"], "yotta", 24), metric(&["R"], "ronna", 27), metric(&["Q"], "quetta", 30),
    binary(&["Ki"], "kibi", 1), binary(&["Mi"], "mebi", 2), binary(&["Gi"], "gibi", 3),
    binary(&["Ti"], "tebi", 4), binary(&["Pi"], "pebi", 5), binary(&["Ei"], "exbi", 6),
];
