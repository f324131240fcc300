//! Units as they are named and written. Their arithmetic is in `value::quantity`.

pub(crate) mod table;

use std::fmt;

use table::{BASE, KINDS, NAMED, PREFIXES, REFUSED, UNITS};

use crate::base::did_you_mean;

/// The powers of the units in [`table::BASE`].
pub(crate) type Dimension = [i32; 8];

#[derive(Debug)]
pub(crate) struct Definition {
    /// The first is the one that is printed.
    pub symbols: &'static [&'static str],
    /// Each also takes an `s`.
    pub words: &'static [&'static str],
    /// In base units: this number or quotient, times this power of π.
    pub size: &'static str,
    pub pi: i8,
    pub dimension: Dimension,
    pub prefixes: Prefixes,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prefixes {
    None,
    Metric,
    /// Decimal and binary ones, from `k` up.
    Data,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    /// Prints with a plural.
    Word,
    /// A word too, whose true length depends on the date.
    Calendar,
    Angle,
    /// An angle that is also used as a count; see `value::quantity::angles`.
    Turns,
    /// The square of an angle.
    Solid,
    Cycles,
    /// A place on a scale that starts `zero` steps above absolute zero.
    Point {
        zero: &'static str,
        step: &'static str,
    },
    Difference,
}

#[derive(Debug)]
pub(crate) struct Prefix {
    pub symbols: &'static [&'static str],
    pub word: &'static str,
    pub base: i16,
    pub power: i8,
}

/// One named unit to a power, such as `km^2`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub prefix: Option<&'static Prefix>,
    pub definition: &'static Definition,
    pub power: i32,
}

/// A product of terms. With none, it is that of a plain number.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unit(pub Vec<Term>);

impl Definition {
    fn has_word(&self, name: &str) -> bool {
        self.words.iter().any(|word| matches!(name.strip_prefix(word), Some("" | "s")))
    }

    fn takes(&self, prefix: &Prefix) -> bool {
        match self.prefixes {
            Prefixes::None => false,
            Prefixes::Metric => prefix.base == 10,
            Prefixes::Data => prefix.base != 10 || prefix.power >= 3,
        }
    }
}

fn refusal(name: &str) -> Option<&'static str> {
    REFUSED.iter().find(|(names, _)| names.split(' ').any(|it| it == name)).map(|it| it.1)
}

impl Term {
    /// A whole name beats a prefix, so `min` is no milli-inch.
    pub fn named(name: &str) -> Option<Self> {
        let whole = UNITS.iter().find(|it| it.symbols.contains(&name) || it.has_word(name));
        if let Some(definition) = whole {
            return Some(Self { prefix: None, definition, power: 1 });
        }
        let prefixed = PREFIXES.iter().find_map(|prefix| {
            let symbol = prefix.symbols.iter().find_map(|symbol| name.strip_prefix(symbol));
            let word = name.strip_prefix(prefix.word);
            symbol.filter(|rest| !rest.is_empty()).or(word)?;
            let definition = UNITS.iter().filter(|it| it.takes(prefix)).find(|it| {
                symbol.is_some_and(|rest| it.symbols.contains(&rest))
                    || word.is_some_and(|rest| it.has_word(rest))
            })?;
            Some(Self { prefix: Some(prefix), definition, power: 1 })
        });
        prefixed.filter(|_| refusal(name).is_none())
    }

    pub fn symbol(self) -> String {
        [self.prefix.map_or("", |it| it.symbols[0]), self.definition.symbols[0]].concat()
    }

    /// Its long name, if it has one.
    pub fn word(self) -> Option<String> {
        Some([self.prefix.map_or("", |it| it.word), self.definition.words.first()?].concat())
    }

    pub fn has_name_of(self, other: Self) -> bool {
        std::ptr::eq(self.definition, other.definition)
            && self.prefix.map(std::ptr::from_ref) == other.prefix.map(std::ptr::from_ref)
    }

    /// What the differences of a temperature's scale are measured in; any other term itself.
    pub fn step(self) -> Self {
        match self.definition.role {
            Role::Point { step, .. } => Self { power: self.power, ..Self::known(step) },
            _ => self,
        }
    }

    fn known(name: &str) -> Self {
        Self::named(name).expect("the name is in the table")
    }
}

impl Unit {
    /// A unit that is known to be in the table, such as `[("m", 1), ("s", -2)]`.
    pub fn of(terms: &[(&str, i32)]) -> Self {
        Self(terms.iter().map(|&(name, power)| Term { power, ..Term::known(name) }).collect())
    }

    pub fn in_base_units(dimension: Dimension) -> Self {
        let terms: Vec<_> = BASE.into_iter().zip(dimension).filter(|it| it.1 != 0).collect();
        Self::of(&terms)
    }

    /// The SI's own name for a dimension, if results are shown in it.
    pub fn named_for(dimension: Dimension) -> Option<Self> {
        let term =
            NAMED.map(Term::known).into_iter().find(|it| it.definition.dimension == dimension);
        term.map(|term| Self(vec![term]))
    }

    pub fn dimension(&self) -> Dimension {
        std::array::from_fn(|base| {
            self.0.iter().map(|it| it.definition.dimension[base] * it.power).sum()
        })
    }

    /// The one term, if that is all there is and it has no power.
    pub fn only(&self) -> Option<Term> {
        if let [term @ Term { power: 1, .. }] = self.0[..] { Some(term) } else { None }
    }

    pub fn role(&self) -> Role {
        self.only().map_or(Role::Plain, |term| term.definition.role)
    }

    pub fn has(&self, role: Role) -> bool {
        self.0.iter().any(|term| term.definition.role == role)
    }

    /// The powers of its terms that have a role, added up.
    pub fn power_of(&self, role: Role) -> i32 {
        self.0.iter().filter(|term| term.definition.role == role).map(|term| term.power).sum()
    }

    pub fn is_angle(&self) -> bool {
        matches!(self.role(), Role::Angle | Role::Turns) && self.dimension() == table::NONE
    }

    /// What it measures, such as "a length".
    pub fn kind(&self) -> String {
        match KINDS.iter().find(|kind| kind.0 == self.dimension()) {
            _ if self.is_angle() => "an angle".to_owned(),
            Some((_, kind)) => (*kind).to_owned(),
            None => format!("a quantity in {self}"),
        }
    }
}

/// As it would be typed.
impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let product = |terms: &[Term], sign: i32| {
            let written = terms.iter().map(|term| match sign * term.power {
                1 => term.symbol(),
                power => format!("{}^{power}", term.symbol()),
            });
            written.collect::<Vec<_>>().join("*")
        };
        let (above, below): (Vec<Term>, Vec<Term>) = self.0.iter().partition(|term| term.power > 0);
        match (above.len(), below.len()) {
            (0, _) | (_, 0) => f.write_str(&product(&self.0, 1)),
            (_, 1) => write!(f, "{}/{}", product(&above, 1), product(&below, -1)),
            _ => write!(f, "{}/({})", product(&above, 1), product(&below, -1)),
        }
    }
}

/// The names that are offered: every plain one, and those with an everyday prefix.
pub(crate) fn common_names() -> Vec<String> {
    let mut names = Vec::new();
    for definition in UNITS {
        let everyday = PREFIXES.iter().filter(|it| definition.takes(it) && it.power.abs() <= 9);
        for prefix in everyday
            .filter(|it| it.base != 10 || it.power % 3 == 0 || it.power == -2)
            .map(Some)
            .chain([None])
        {
            let term = Term { prefix, definition, power: 1 };
            names.extend(term.word().into_iter().chain([term.symbol()]));
        }
    }
    names
}

/// What to say of a name that stands where a unit could, and is none.
pub(crate) fn advice(name: &str) -> Option<String> {
    if let Some(refusal) = refusal(name) {
        return Some(format!("`{name}` {refusal}"));
    }
    let names = common_names();
    let miswritten = names.iter().filter(|it| name.len() > 1 && it.eq_ignore_ascii_case(name));
    let choices: Vec<_> = miswritten.map(|it| format!("`{it}`")).collect();
    match choices.is_empty() {
        true => did_you_mean(name, names.iter().map(String::as_str)),
        false => Some(format!("did you mean {}?", choices.join(" or "))),
    }
}
