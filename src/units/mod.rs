//! Units as they are named and written. Their arithmetic is in `value::quantity`.
//!
//! `table` has the everyday units, `trades` the rest, and `spellings` other ways to write them. `own`
//! has money, and the units that a script makes. Start with [`Term`].

mod own;
mod size;
pub(crate) mod spellings;
pub(crate) mod table;
mod target;
mod trades;

use std::fmt;
use std::rc::Rc;

pub(crate) use own::{Size, Vocabulary, is_currency_code};
use table::{BASE, KINDS, NAMED, PREFIXES};
pub(crate) use target::{TARGET_WORDS, Target};

/// The powers of the units in [`table::BASE`].
pub(crate) type Powers = [i32; 9];

/// What a unit measures. Two units convert if they have the same.
#[derive(Debug, Default)]
pub(crate) struct Dimension {
    powers: Powers,
    /// The currencies, and the units that are dimensions of their own, by name.
    pub own: Vec<Term>,
}

impl Dimension {
    /// Its powers, if it has nothing else.
    pub fn physical(&self) -> Option<Powers> {
        self.own.is_empty().then_some(self.powers)
    }

    fn multiply(&mut self, term: &Term) {
        match term.own_size() {
            None => (0..self.powers.len())
                .for_each(|it| self.powers[it] += term.definition.dimension[it] * term.power),
            Some(Size::Of(_, unit)) => {
                unit.0.iter().for_each(|it| self.multiply(&it.raised(term.power)))
            }
            Some(_) => match self.own.binary_search_by_key(&term.symbol(), Term::symbol) {
                Ok(index) if self.own[index].power == -term.power => _ = self.own.remove(index),
                Ok(index) => self.own[index].power += term.power,
                Err(index) => self.own.insert(index, term.clone()),
            },
        }
    }
}

impl PartialEq for Dimension {
    fn eq(&self, other: &Self) -> bool {
        self.powers == other.powers && self.own == other.own
    }
}

impl PartialEq<Powers> for Dimension {
    fn eq(&self, powers: &Powers) -> bool {
        self.physical() == Some(*powers)
    }
}

#[derive(Debug)]
pub(crate) struct Definition {
    /// The first is the one that is printed.
    pub symbols: &'static [&'static str],
    /// Each also takes an `s`.
    pub words: &'static [&'static str],
    /// In base units: these numbers and units, multiplied and divided, times this power of π.
    pub size: &'static str,
    pub pi: i8,
    pub dimension: Powers,
    pub prefixes: Prefixes,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prefixes {
    None,
    Metric,
    /// Decimal and binary ones, from `k` up.
    Data,
    Only(&'static str),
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
    /// A plain number, such as a millionth.
    Share,
    /// Stands for the units of its size, as `gpm` does, and cancels as those do.
    Short,
}

#[derive(Debug)]
pub(crate) struct Prefix {
    pub symbols: &'static [&'static str],
    pub word: &'static str,
    pub base: i16,
    pub power: i8,
}

/// One named unit to a power, such as `km^2`.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub prefix: Option<&'static Prefix>,
    pub definition: &'static Definition,
    /// Set for a unit that is in no table.
    pub own: Option<Rc<own::Own>>,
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
            Prefixes::Only(symbols) => symbols.split(' ').any(|it| it == prefix.symbols[0]),
            Prefixes::Metric => prefix.base == 10,
            Prefixes::Data => prefix.base != 10 || prefix.power >= 3,
        }
    }
}

/// The rows of both tables.
pub(crate) fn definitions() -> impl Iterator<Item = &'static Definition> {
    table::UNITS.iter().chain(trades::UNITS)
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.has_name_of(other) && self.power == other.power
    }
}

/// A bare number up to this may be compared with an angle in degrees, since it can only be a tolerance.
pub(crate) const ANGLE_TOLERANCE: f64 = 1e-4;

impl Term {
    pub fn named(name: &str) -> Option<Self> {
        Self::everyday(name).or_else(|| Self::find(name, trades::UNITS))
    }

    pub fn everyday(name: &str) -> Option<Self> {
        Self::find(name, table::UNITS)
    }

    /// A whole name beats a prefix, so `min` is no milli-inch.
    fn find(name: &str, units: &'static [Definition]) -> Option<Self> {
        let whole = units.iter().find(|it| it.symbols.contains(&name) || it.has_word(name));
        if let Some(definition) = whole {
            return Some(Self::plain(None, definition));
        }
        let prefixed = PREFIXES.iter().find_map(|prefix| {
            let symbol = prefix.symbols.iter().find_map(|symbol| name.strip_prefix(symbol));
            let word = name.strip_prefix(prefix.word);
            symbol.filter(|rest| !rest.is_empty()).or(word)?;
            let is_named = |it: &&Definition| {
                symbol.is_some_and(|rest| it.symbols.contains(&rest))
                    || word.is_some_and(|rest| it.has_word(rest))
            };
            Some(Self::plain(
                Some(prefix),
                units.iter().filter(is_named).find(|it| it.takes(prefix))?,
            ))
        });
        prefixed.filter(|_| !spellings::is_ambiguous(name))
    }

    fn plain(prefix: Option<&'static Prefix>, definition: &'static Definition) -> Self {
        Self { prefix, definition, own: None, power: 1 }
    }

    /// One that is known to be in a table.
    pub fn known(name: &str) -> Self {
        Self::named(name).expect("the name is in a table")
    }

    pub fn raised(&self, power: i32) -> Self {
        Self { power: self.power.saturating_mul(power), ..self.clone() }
    }

    pub fn symbol(&self) -> String {
        let name = self.own.as_ref().map_or(self.definition.symbols[0], |own| &own.name);
        [self.prefix.map_or("", |it| it.symbols[0]), name].concat()
    }

    /// Its long name, if it has one.
    pub fn word(&self) -> Option<String> {
        Some([self.prefix.map_or("", |it| it.word), self.definition.words.first()?].concat())
    }

    pub fn has_name_of(&self, other: &Self) -> bool {
        std::ptr::eq(self.definition, other.definition)
            && self.prefix.map(std::ptr::from_ref) == other.prefix.map(std::ptr::from_ref)
            && self.own.as_ref().map(|it| &it.name) == other.own.as_ref().map(|it| &it.name)
    }

    pub fn own_size(&self) -> Option<Size> {
        self.own.as_ref().map(|own| own.size.borrow().clone())
    }

    pub fn is_money(&self) -> bool {
        self.own.as_ref().is_some_and(|own| own.is_money)
    }

    /// After `unit quarter = 3 months`, a quarter follows the calendar as a month does.
    pub fn role(&self) -> Role {
        match self.own_size() {
            Some(Size::Of(_, unit)) if unit.role() != Role::Short => unit.role(),
            _ => self.definition.role,
        }
    }

    /// What it measures, with no regard to its power.
    pub fn dimension(&self) -> Dimension {
        let mut dimension = Dimension::default();
        dimension.multiply(&Self { power: 1, ..self.clone() });
        dimension
    }

    /// What the differences of a scale such as °C are measured in; any other term itself.
    pub fn step(&self) -> Self {
        match self.definition.role {
            Role::Point { step, .. } => Self::known(step).raised(self.power),
            _ => self.clone(),
        }
    }

    /// `rpm` as `rev/min` and `mM` as `mmol/L`, so that each part can cancel.
    pub fn spelled_out(&self) -> Vec<Self> {
        let mut parts = match self.definition.role {
            Role::Turns if self.definition.dimension != table::NONE => {
                Unit::of(&[("rev", 1), ("min", -1)])
            }
            Role::Short => Unit::of(&Vec::from_iter(self.definition.parts())),
            _ => return vec![self.clone()],
        };
        parts.0[0].prefix = self.prefix.or(parts.0[0].prefix);
        parts.0.iter().map(|part| part.raised(self.power)).collect()
    }
}

impl Unit {
    /// A unit that is known to be in the table, such as `[("m", 1), ("s", -2)]`.
    pub fn of(terms: &[(&str, i32)]) -> Self {
        Self(terms.iter().map(|&(name, power)| Term { power, ..Term::known(name) }).collect())
    }

    pub fn in_base_units(dimension: &Dimension) -> Self {
        let terms: Vec<_> = BASE.into_iter().zip(dimension.powers).filter(|it| it.1 != 0).collect();
        Self([&dimension.own[..], &Self::of(&terms).0].concat())
    }

    /// The SI's own name for a dimension, if results are shown in it.
    pub fn named_for(dimension: &Dimension) -> Option<Self> {
        static TERMS: std::sync::OnceLock<[(Option<&Prefix>, &Definition); NAMED.len()]> =
            std::sync::OnceLock::new();
        let all = TERMS.get_or_init(|| NAMED.map(Term::known).map(|it| (it.prefix, it.definition)));
        let &(prefix, definition) = all.iter().find(|it| *dimension == it.1.dimension)?;
        Some(Self(vec![Term::plain(prefix, definition)]))
    }

    pub fn dimension(&self) -> Dimension {
        let mut dimension = Dimension::default();
        self.0.iter().for_each(|term| dimension.multiply(term));
        dimension
    }

    pub fn inverse(&self) -> Self {
        Self(self.0.iter().map(|term| term.raised(-1)).collect())
    }

    /// The unit of a difference of two quantities in this one.
    pub fn step(&self) -> Self {
        Self(self.0.iter().map(Term::step).collect())
    }

    /// The one term, if that is all there is and it has no power.
    pub fn only(&self) -> Option<&Term> {
        if let [term @ Term { power: 1, .. }] = &self.0[..] { Some(term) } else { None }
    }

    pub fn role(&self) -> Role {
        self.only().map_or(Role::Plain, |term| term.role())
    }

    pub fn has(&self, role: Role) -> bool {
        self.0.iter().any(|term| term.role() == role)
    }

    /// The powers of its terms that have a role, added up.
    pub fn power_of(&self, role: Role) -> i32 {
        self.0.iter().filter(|term| term.role() == role).map(|term| term.power).sum()
    }

    pub fn is_angle(&self) -> bool {
        matches!(self.role(), Role::Angle | Role::Turns) && self.dimension() == table::NONE
    }

    /// What it measures, such as "a length".
    pub fn kind(&self) -> String {
        match KINDS.iter().find(|kind| self.dimension() == kind.0) {
            _ if self.only().is_some_and(Term::is_money) => format!("money in {self}"),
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
        let (above, below): (Vec<Term>, Vec<Term>) =
            self.0.iter().cloned().partition(|term| term.power > 0);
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
    for definition in definitions() {
        let everyday = PREFIXES.iter().filter(|it| definition.takes(it) && it.power.abs() <= 9);
        for prefix in everyday
            .filter(|it| it.base != 10 || it.power % 3 == 0 || it.power == -2)
            .map(Some)
            .chain([None])
        {
            let term = Term::plain(prefix, definition);
            names.extend(term.word().into_iter().chain([term.symbol()]));
        }
    }
    names
}
