//! Counts the bytes that values take, and stops a run before they are more than it may have.
//!
//! Whatever makes a value calls [`add`], which cannot fail, and [`remove`] when it is dropped. Every so
//! many bytes a review is due: it frees cycles, and checks the limit. The VM and the step budget look for
//! that between instructions and steps. Anything that may be large calls [`claim`] first.
//!
//! Values are dropped with no interpreter at hand, so the count is one for the whole thread.

use std::cell::Cell;
use std::fmt;

const MEBIBYTE: usize = 1 << 20;
/// Below this much, no machine is asked what it can spare.
const MODEST: usize = 8 * MEBIBYTE;

/// The most that values may take.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Ceiling {
    /// As much as the allocator will give.
    #[default]
    Open,
    Bytes(usize),
    /// Worked out when it is first needed, since that takes longer than most scripts do.
    Lazy(fn() -> Option<usize>),
}

/// Why a run may have no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shortage {
    PastLimit(usize),
    /// By the system.
    Refused {
        used: usize,
    },
}

impl fmt::Display for Shortage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("out of memory: ")?;
        match *self {
            Self::PastLimit(limit) => write!(f, "this would pass the limit of {}", in_units(limit)),
            Self::Refused { used } => {
                write!(
                    f,
                    "the system's limit leaves no room for this, with {} in use",
                    in_units(used)
                )
            }
        }
    }
}

impl std::error::Error for Shortage {}

thread_local! {
    /// The bytes that may be added before the next review.
    static ROOM: Cell<isize> = const { Cell::new(MEBIBYTE as isize) };
    /// How many bytes are in use when no room is left.
    static REVIEW_AT: Cell<usize> = const { Cell::new(MEBIBYTE) };
    static COLLECT_AT: Cell<usize> = const { Cell::new(0) };
    static CEILING: Cell<Ceiling> = const { Cell::new(Ceiling::Open) };
    static COLLECTOR: Cell<fn()> = const { Cell::new(|| {}) };
}

#[inline(always)]
pub(crate) fn add(bytes: usize) {
    ROOM.set(ROOM.get().wrapping_sub_unsigned(bytes));
}

#[inline(always)]
pub(crate) fn remove(bytes: usize) {
    ROOM.set(ROOM.get().wrapping_add_unsigned(bytes));
}

pub(crate) fn used() -> usize {
    REVIEW_AT.get().wrapping_sub(ROOM.get() as usize)
}

#[inline(always)]
pub(crate) fn is_review_due() -> bool {
    ROOM.get() < 0
}

/// Checks that so many more bytes would fit. Whoever then keeps them still calls [`add`].
#[inline(always)]
pub(crate) fn claim(bytes: usize) -> Result<(), Shortage> {
    if usize::try_from(ROOM.get()).is_ok_and(|room| bytes <= room) { Ok(()) } else { review(bytes) }
}

/// Sets what frees cycles. That is in a layer above this one.
pub(crate) fn set_collector(collect: fn()) {
    COLLECTOR.set(collect);
}

#[cold]
fn review(wanted: usize) -> Result<(), Shortage> {
    if used() >= COLLECT_AT.get() || verdict(wanted).is_err() {
        let before = used();
        COLLECTOR.get()();
        // A collection visits all that is alive, so one that finds little waits longer for the next.
        COLLECT_AT.set(used().saturating_mul(if used() > before / 4 * 3 { 4 } else { 2 }));
    }
    let verdict = verdict(wanted);
    // After a refusal a little is still allowed, so that the REPL can look at its variables.
    allow(if verdict.is_ok() { wanted.saturating_add(interval()) } else { MEBIBYTE / 16 });
    verdict
}

fn allow(bytes: usize) {
    let bytes = bytes.min(isize::MAX as usize / 2);
    REVIEW_AT.set(used() + bytes);
    ROOM.set(bytes as isize);
}

/// How far apart reviews are, which is also how far a run can go past its limit.
fn interval() -> usize {
    let usual = (used() / 16).max(MEBIBYTE);
    if let Ceiling::Bytes(most) = CEILING.get() { usual.min(most / 16) } else { usual }
}

fn verdict(wanted: usize) -> Result<(), Shortage> {
    let total = used().saturating_add(wanted);
    let limit = match CEILING.get() {
        Ceiling::Bytes(most) => Some(most),
        Ceiling::Lazy(find) if total > MODEST => find(),
        Ceiling::Lazy(_) | Ceiling::Open => None,
    };
    if let Some(limit) = limit.filter(|&limit| total > limit) {
        return Err(Shortage::PastLimit(limit));
    }
    // A small allocation that fails aborts the process, so ask now for all that can come before the
    // next review.
    if total > MODEST { ask_system(wanted.saturating_add(3 * interval())) } else { Ok(()) }
}

/// Checks that the system would give so many more bytes.
pub(crate) fn ask_system(bytes: usize) -> Result<(), Shortage> {
    let mut probe = Vec::<u8>::new();
    // glibc would change its habits for a request under 32 MiB.
    if probe.try_reserve_exact(bytes.saturating_add(MEBIBYTE).max(33 * MEBIBYTE)).is_err() {
        return Err(Shortage::Refused { used: used() });
    }
    std::hint::black_box(&probe);
    Ok(())
}

/// Keeps a ceiling in force for as long as it lives.
pub(crate) struct Enforced(Ceiling);

impl Ceiling {
    pub fn enforce(self) -> Enforced {
        let outer = Enforced(CEILING.replace(self));
        if let Self::Bytes(_) = self {
            allow(interval().min(ROOM.get().max(0) as usize));
        }
        outer
    }
}

impl Drop for Enforced {
    fn drop(&mut self) {
        CEILING.set(self.0);
    }
}

/// Counts the bytes of whatever it is a field of.
#[derive(Debug)]
pub(crate) struct Charge(usize);

impl Charge {
    pub fn new(bytes: usize) -> Self {
        add(bytes);
        Self(bytes)
    }

    /// For a `T` behind an `Rc`.
    pub fn of<T>() -> Self {
        Self::new(boxed::<T>())
    }
}

impl Clone for Charge {
    fn clone(&self) -> Self {
        Self::new(self.0)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        remove(self.0);
    }
}

/// What a `T` takes behind an `Rc`, with its two counts and the allocator's own overhead.
pub(crate) const fn boxed<T>() -> usize {
    size_of::<T>() + 32
}

/// `1.5 GiB`, `200 MiB`.
fn in_units(bytes: usize) -> String {
    let power = (bytes.max(1).ilog2() / 10).min(4) as usize;
    let amount = format!("{:.1}", bytes as f64 / 1024_f64.powi(power as i32));
    format!("{} {}", amount.trim_end_matches(".0"), ["bytes", "KiB", "MiB", "GiB", "TiB"][power])
}
