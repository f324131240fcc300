//! The builtins: a file for each topic, and one [`Builtin`] record for each name.
//!
//! A record holds the signature, the body, the help and an example. A test runs every example.

mod analysis;
mod arithmetic;
mod calculus;
mod complex;
mod containers;
mod conversion;
mod dates;
mod finance;
mod fits;
mod functional;
mod integers;
mod json;
mod lists;
mod maps;
mod matrices;
mod mazes;
mod patterns;
mod physics;
mod pictures;
mod plots;
mod queens;
mod reshaping;
mod samples;
mod solved_maze;
mod sorting;
mod statistics;
mod strings;
mod system;
mod tables;
#[cfg(test)]
mod tests;

pub(crate) use tables::lone_cell;

use crate::value::Builtin;

/// Each topic's title and builtins, in the order of the reference.
pub(crate) static TOPICS: &[(&str, &[Builtin])] = &[
    ("Constants and settings", arithmetic::SETTINGS),
    ("Arithmetic", arithmetic::ALL),
    ("Analysis", analysis::ALL),
    ("Complex numbers", complex::ALL),
    ("Equations and calculus", calculus::ALL),
    ("Vectors and matrices", matrices::ALL),
    ("Integers", integers::ALL),
    ("Statistics", statistics::ALL),
    ("More statistics", samples::ALL),
    ("Fits", fits::ALL),
    ("Finance", finance::ALL),
    ("Plots", plots::ALL),
    ("Physical constants", physics::ALL),
    ("Dates", dates::ALL),
    ("Conversion", conversion::ALL),
    ("Lists", lists::ALL),
    ("Reshaping lists", reshaping::ALL),
    ("Order", sorting::ALL),
    ("With a function", functional::ALL),
    ("Stacks, queues, heaps and sets", containers::ALL),
    ("Maps", maps::ALL),
    ("Strings", strings::ALL),
    ("Patterns in text", patterns::ALL),
    ("Tables and CSV", tables::ALL),
    ("JSON", json::ALL),
    ("System", system::ALL),
    ("Mazes", mazes::ALL),
    ("Queens", queens::ALL),
    ("Pictures", pictures::ALL),
];

pub(crate) fn all() -> impl Iterator<Item = &'static Builtin> {
    TOPICS.iter().flat_map(|(_, builtins)| *builtins)
}

/// As textbooks and spreadsheets spell some builtins.
#[rustfmt::skip]
const SPELLINGS: &[(&str, &str)] = &[
    ("arcsin", "asin"), ("arccos", "acos"), ("arctan", "atan"), ("average", "mean"), ("AVERAGE", "mean"),
    ("PMT", "pmt"), ("PV", "pv"), ("FV", "fv"), ("NPV", "npv"), ("IRR", "irr"),
];

pub(crate) fn find(name: &str) -> Option<&'static Builtin> {
    let name = SPELLINGS.iter().find(|it| it.0 == name).map_or(name, |it| it.1);
    all().find(|builtin| builtin.name == name)
}
