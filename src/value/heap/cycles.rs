//! Frees values that hold each other, by trial deletion, as CPython does.
//!
//! A new container holds only older values, so a cycle can be closed only by storing into one that
//! exists. Each container that has been given another in that way is a *suspect*. A collection goes
//! through all that the suspects lead to, and takes away from each count the references that it
//! finds there. A count that stays above zero is of references from outside, so that value and all
//! that it leads to are alive. The rest is garbage, and emptying its suspects breaks every cycle in it.
//!
//! This needs no list of roots, so it is safe at any moment. A value that has one holder lives or
//! dies with that holder, so only those that have several are counted.

use std::cell::RefCell;
use std::collections::TryReserveError;
use std::rc::{Rc, Weak};

use foldhash::HashMap;

use super::{List, Map, SharedCell};
use crate::base::memory;
use crate::value::Value;

enum Suspect {
    List(Weak<List>),
    Map(Weak<RefCell<Map>>),
    Cell(Weak<SharedCell>),
}

thread_local! {
    static SUSPECTS: RefCell<Vec<Suspect>> = const { RefCell::new(Vec::new()) };
}

impl Suspect {
    fn is_alive(&self) -> bool {
        self.value().is_some()
    }

    fn value(&self) -> Option<Value> {
        match self {
            Self::List(list) => list.upgrade().map(Value::List),
            Self::Map(map) => map.upgrade().map(Value::Map),
            Self::Cell(cell) => cell.upgrade().map(Value::Cell),
        }
    }
}

impl Value {
    /// Notes that this container, which is not borrowed, is about to be given a value.
    #[inline]
    pub fn will_hold(&self, item: &Self) {
        if item.may_hold_others() {
            self.suspect();
        }
    }

    fn suspect(&self) {
        let suspect = match self {
            Self::List(list) if !list.is_suspect.replace(true) => {
                Suspect::List(Rc::downgrade(list))
            }
            Self::Cell(cell) if !cell.is_suspect.replace(true) => {
                Suspect::Cell(Rc::downgrade(cell))
            }
            Self::Map(map) if !map.borrow().is_suspect.replace(true) => {
                Suspect::Map(Rc::downgrade(map))
            }
            _ => return,
        };
        SUSPECTS.with_borrow_mut(|suspects| {
            if suspects.len() == suspects.capacity() {
                memory::set_collector(collect);
                suspects.retain(Suspect::is_alive);
                // Without room to grow into, the memory limit is about to end the run anyway.
                if suspects.try_reserve(suspects.len().max(256)).is_err() {
                    return;
                }
            }
            suspects.push(suspect);
        });
    }

    /// The address of a value that may hold others, and how many references to it there are.
    fn identity(&self) -> (*const (), usize) {
        fn of<T>(shared: &Rc<T>) -> (*const (), usize) {
            (Rc::as_ptr(shared).cast(), Rc::strong_count(shared))
        }
        match self {
            Self::List(list) => of(list),
            Self::Map(map) => of(map),
            Self::Object(object) => of(object),
            Self::Closure(closure) => of(closure),
            Self::Memo(memo) => of(memo),
            Self::Cell(cell) => of(cell),
            _ => unreachable!("only these hold others"),
        }
    }

    /// The next child, from a position on, that may hold others. Moves the position past it.
    ///
    /// A container that is being changed shows none. Its children then count as held from outside.
    pub(in crate::value) fn next_child(&self, position: &mut usize) -> Option<Self> {
        fn first<'a>(rest: impl Iterator<Item = &'a Value>, position: &mut usize) -> Option<Value> {
            rest.inspect(|_| *position += 1).find(|child| child.may_hold_others()).map(Value::share)
        }
        let start = *position;
        match self {
            Self::List(list) => first(list.try_values()?.get(start..)?.iter(), position),
            Self::Map(map) => first(map.try_borrow().ok()?.values_from(start), position),
            Self::Object(object) => first(object.children().skip(start), position),
            Self::Memo(memo) => {
                first([&memo.function, &memo.results].into_iter().skip(start), position)
            }
            Self::Cell(cell) => first(std::iter::once(&*cell.slot()?).skip(start), position),
            Self::Closure(closure) => {
                *position += 1;
                closure.cells().get(start).cloned().map(Self::Cell)
            }
            _ => None,
        }
    }

    /// Lets go of all that a list, a map or a cell holds.
    fn empty(&self) {
        match self {
            Self::List(list) => std::iter::from_fn(|| list.pop()).for_each(Self::discard),
            Self::Map(map) => drop(map.take()),
            Self::Cell(cell) => drop(cell.replace(Self::Nil)),
            _ => {}
        }
    }
}

/// Each suspect, and each value with several holders, with the references not yet accounted for.
type Counts = HashMap<*const (), (Value, usize)>;

pub(super) fn collect() {
    // A collection that runs out of memory itself frees nothing.
    if let Ok(garbage) = find_garbage() {
        garbage.values().for_each(|(value, _)| value.empty());
    }
    let _ = SUSPECTS.try_with(|suspects| suspects.borrow_mut().retain(Suspect::is_alive));
    super::list::free_spares();
    super::map::free_spares();
    super::text::free_spares();
}

fn find_garbage() -> Result<Counts, TryReserveError> {
    let mut counts = Counts::default();
    let mut starts = Vec::new();
    let suspects = SUSPECTS.try_with(|suspects| -> Result<(), TryReserveError> {
        let suspects = suspects.borrow();
        starts.try_reserve(suspects.len())?;
        counts.try_reserve(suspects.len())?;
        for suspect in suspects.iter().filter_map(Suspect::value) {
            let (address, references) = suspect.identity();
            starts.push(address);
            counts.insert(address, (suspect, references - 1));
        }
        Ok(())
    });
    suspects.unwrap_or(Ok(()))?;

    let mut path = Vec::new();
    for address in starts.drain(..) {
        walk(counts[&address].0.clone(), &mut path, |child, holders| {
            let address = child.identity().0;
            if let Some((_, unaccounted)) = counts.get_mut(&address) {
                *unaccounted -= 1;
                return Ok(false);
            }
            counts.try_reserve(1)?;
            counts.insert(address, (child.clone(), holders - 1));
            Ok(true)
        })?;
    }

    let held_from_outside = || counts.iter().filter(|(_, (_, unaccounted))| *unaccounted > 0);
    starts.try_reserve(held_from_outside().count())?;
    starts.extend(held_from_outside().map(|(address, _)| *address));
    for address in starts {
        if let Some((alive, _)) = counts.remove(&address) {
            walk(alive, &mut path, |child, _| Ok(counts.remove(&child.identity().0).is_some()))?;
        }
    }
    Ok(counts)
}

/// Goes through all that a value leads to. It enters a child that has one holder without asking,
/// and any other if `enters` says so, given the child and how many holders it has.
fn walk(
    start: Value,
    path: &mut Vec<(Value, usize)>,
    mut enters: impl FnMut(&Value, usize) -> Result<bool, TryReserveError>,
) -> Result<(), TryReserveError> {
    path.push((start, 0));
    while let Some((container, position)) = path.last_mut() {
        let Some(child) = container.next_child(position) else {
            path.pop();
            continue;
        };
        // One of the references is `child` itself.
        let holders = child.identity().1 - 1;
        if holders == 1 || enters(&child, holders)? {
            path.try_reserve(1)?;
            path.push((child, 0));
        }
    }
    Ok(())
}

/// Collects when it is dropped. As a VM's last field, it frees the cycles that the VM leaves.
pub(crate) struct FinalCollection;

impl Drop for FinalCollection {
    fn drop(&mut self) {
        collect();
    }
}
