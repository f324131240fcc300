//! Time zones, from the IANA's database.

use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use super::{Moment, Refusal, Result, Shown};
use crate::base::{abbreviate, alternatives, did_you_mean};

/// What a zone's name starts with.
pub(super) const AREAS: &[&str] = &[
    "Africa",
    "America",
    "Antarctica",
    "Arctic",
    "Asia",
    "Atlantic",
    "Australia",
    "Canada",
    "Etc",
    "Europe",
    "Indian",
    "Pacific",
    "US",
];

/// People write these all year round, and for several places. Each has the zones that it may mean.
#[rustfmt::skip]
pub(super) const ABBREVIATIONS: &[(&[&str], &[&str])] = &[
    (&["EST", "ET"], &["America/New_York", "UTC-5"]), (&["EDT"], &["America/New_York", "UTC-4"]),
    (&["CST"], &["America/Chicago", "Asia/Shanghai", "America/Havana"]),
    (&["CDT", "CT"], &["America/Chicago", "America/Havana"]),
    (&["MST", "MT"], &["America/Denver", "America/Phoenix"]), (&["MDT"], &["America/Denver", "UTC-6"]),
    (&["PST", "PT"], &["America/Los_Angeles", "Asia/Manila"]), (&["PDT"], &["America/Los_Angeles", "UTC-7"]),
    (&["AST"], &["America/Halifax", "Asia/Riyadh"]), (&["HST"], &["Pacific/Honolulu"]),
    (&["BST"], &["Europe/London", "Asia/Dhaka"]), (&["IST"], &["Asia/Kolkata", "Europe/Dublin", "Asia/Jerusalem"]),
    (&["CET"], &["Europe/Paris", "UTC+1"]), (&["CEST"], &["Europe/Paris", "UTC+2"]),
    (&["EET", "EEST"], &["Europe/Athens", "Africa/Cairo"]), (&["MSK"], &["Europe/Moscow"]),
    (&["JST"], &["Asia/Tokyo"]), (&["KST"], &["Asia/Seoul"]), (&["SGT"], &["Asia/Singapore"]), (&["HKT"], &["Asia/Hong_Kong"]),
    (&["AEST", "AEDT"], &["Australia/Sydney", "Australia/Brisbane"]), (&["NZST", "NZDT"], &["Pacific/Auckland"]),
];

/// `+05:30`
pub(super) fn written(offset: Offset) -> String {
    let (sign, minutes) =
        (if offset.is_negative() { '-' } else { '+' }, offset.seconds().abs() / 60);
    format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60)
}

pub(crate) fn name(zone: &TimeZone) -> String {
    match (zone.iana_name(), zone.to_fixed_offset()) {
        (None, Ok(offset)) if offset != Offset::UTC => format!("UTC{}", written(offset)),
        (name, _) => name.unwrap_or("UTC").to_owned(),
    }
}

/// `+05:30`, `-0800`, `+2` or `Z`
pub(super) fn offset(text: &str) -> Result<Offset> {
    let seconds = || {
        let Some(rest) = text.strip_prefix(['+', '-']) else { return Some(0) };
        let short = if rest.len() == 4 { rest.split_at(2) } else { (rest, "0") };
        let (hours, minutes) = rest.split_once(':').unwrap_or(short);
        let [hours, minutes] = [hours.parse::<u8>().ok()?, minutes.parse().ok()?].map(i32::from);
        let sign = if text.starts_with('-') { -1 } else { 1 };
        (hours <= 14 && minutes < 60).then_some(sign * (3600 * hours + 60 * minutes))
    };
    seconds().and_then(|it| Offset::from_seconds(it).ok()).ok_or_else(|| {
        Refusal::new(format!("no zone is `{}` from UTC", abbreviate(text, 20)))
            .help("to add or subtract a time, put spaces round the sign")
    })
}

/// The zones of a city, such as `Tokyo`.
pub(crate) fn of_city(city: &str) -> Vec<String> {
    let ending = format!("/{}", city.replace(' ', "_").to_lowercase());
    // `US/Pacific` and `Australia/West` are regions, which other countries have too.
    let is_region = |name: &str| {
        ["US/", "Canada/", "Etc/", "/North", "/South", "/West"]
            .iter()
            .any(|it| name.starts_with(it) || name.ends_with(it))
    };
    all_names()
        .into_iter()
        .filter(|name| name.to_lowercase().ends_with(&ending) && !is_region(name))
        .collect()
}

fn all_names() -> Vec<String> {
    let names = jiff::tz::db().available().map(|name| name.as_str().to_owned());
    names.filter(|name| name.split_once('/').is_some_and(|it| AREAS.contains(&it.0))).collect()
}

/// The zone of a name. `before` is the text that a fix must start with.
pub(crate) fn named(name: &str, before: &str) -> Result<TimeZone> {
    let choice = |names: &mut dyn Iterator<Item = &str>| {
        format!("write {}", alternatives(&Vec::from_iter(names.map(|it| format!("{before}{it}")))))
    };
    if let Some(rest) = ["UTC", "utc", "GMT"].iter().find_map(|it| name.strip_prefix(it)) {
        return Ok(TimeZone::fixed(offset(rest)?));
    } else if let Some((_, zones)) = ABBREVIATIONS.iter().find(|it| it.0.contains(&name)) {
        let message = format!("`{name}` is ambiguous: an abbreviation does not settle a time zone");
        return Err(Refusal::new(message).help(choice(&mut zones.iter().copied())));
    }
    // A zone in three parts is often a town with a better-known namesake, as `America/Argentina/San_Juan` is.
    let is_main = |zone: &String| zone.matches('/').count() == 1;
    let city = (!name.contains('/')).then(|| of_city(name).into_iter().rfind(is_main)).flatten();
    TimeZone::get(city.as_deref().unwrap_or(name)).map_err(|_| {
        let help = match &of_city(name.rsplit('/').next().unwrap_or(name))[..] {
            [] => did_you_mean(name, all_names().iter().map(String::as_str)),
            zones => Some(choice(&mut zones.iter().map(String::as_str))),
        };
        Refusal::new(format!("`{}` is not a time zone", abbreviate(name, 40)))
            .help(help.unwrap_or("a zone is named for its largest city, as Europe/Paris is".into()))
    })
}

impl Moment {
    /// What a zone's clocks mean by this date and time. An offset chooses between two meanings.
    pub fn placed(&self, zone: TimeZone, given: Option<Offset>) -> Result<Self> {
        let (civil, place) =
            (Self { shown: Shown::DateAndTime, zone: None, ..self.clone() }, name(&zone));
        let with = |offset: Offset| {
            let instant = offset.to_timestamp(self.civil);
            let instant =
                instant.map_err(|_| Refusal::new("the date is too late to have a zone"))?;
            Ok(Self::at(instant, zone.clone()))
        };
        let (problem, offsets) = match zone.to_ambiguous_timestamp(self.civil).offset() {
            AmbiguousOffset::Unambiguous { offset } if given.is_none_or(|it| it == offset) => {
                return with(offset);
            }
            AmbiguousOffset::Fold { before, after }
                if let Some(offset) = given.filter(|it| [before, after].contains(it)) =>
            {
                return with(offset);
            }
            AmbiguousOffset::Unambiguous { offset } => ("has another offset", vec![offset]),
            AmbiguousOffset::Fold { before, after } => {
                ("happens twice, as the clocks go back", vec![before, after])
            }
            AmbiguousOffset::Gap { before, after } => {
                ("never happens, as the clocks go forward", vec![after, before])
            }
        };
        let fixes = offsets.into_iter().map(with).collect::<Result<Vec<_>>>()?;
        Err(Refusal::new(format!("in {place}, {civil} {problem}"))
            .help(format!("write {}", alternatives(&fixes))))
    }
}
