//! Short lists, records and strings that have been emptied, and wait to be used again.
//!
//! Most die young, as the pair of `return x, y` does. Each one that is used again saves asking the
//! allocator for its blocks, and giving them back.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::rc::Rc;

/// Only what has room for fewer items than this is kept, and of each size about so many items' worth.
pub(super) const SIZES: usize = 33;
const ITEMS_OF_A_SIZE: usize = 4096;

/// A thread-local value that needs dropping is tested at each use, so this one is emptied by [`Sweeper`].
pub(super) struct Spares<T>(ManuallyDrop<RefCell<[Vec<Rc<T>>; SIZES]>>);

/// Runs a function when the thread ends.
pub(super) struct Sweeper(pub fn());

impl Drop for Sweeper {
    fn drop(&mut self) {
        self.0();
    }
}

impl<T> Spares<T> {
    pub const fn new() -> Self {
        Self(ManuallyDrop::new(RefCell::new([const { Vec::new() }; SIZES])))
    }

    #[inline(always)]
    pub fn take(&self, room: usize) -> Option<Rc<T>> {
        self.0.borrow_mut().get_mut(room)?.pop()
    }

    /// Gives back what it has no room for.
    #[inline(always)]
    pub fn keep(&self, room: usize, empty: Rc<T>) -> Option<Rc<T>> {
        match self.0.borrow_mut().get_mut(room) {
            Some(kept) if kept.len() < kept.capacity() => kept.push(empty),
            _ => return Some(empty),
        }
        None
    }

    pub fn make_room(&self, room: usize) {
        let kept = &mut self.0.borrow_mut()[room];
        if kept.len() < ITEMS_OF_A_SIZE / (room + 4) {
            kept.reserve(8);
        }
    }

    pub fn free_all(&self) {
        self.0.borrow_mut().fill_with(Vec::new);
    }
}

/// Declares the thread's `SPARES` of a type, with `keep_spare`, `take_spare` and `free_spares`.
macro_rules! spares_of {
    ($type:ty) => {
        thread_local! {
            static SPARES: spares::Spares<$type> = const { spares::Spares::new() };
            static SWEEPER: spares::Sweeper = const { spares::Sweeper(free_spares) };
        }

        #[inline(always)]
        fn keep_spare(room: usize, empty: Rc<$type>) {
            #[inline(never)]
            fn keep_one_more(room: usize, empty: Rc<$type>) {
                if SWEEPER.try_with(|_| SPARES.with(|it| it.make_room(room))).is_ok() {
                    SPARES.with(|it| it.keep(room, empty));
                }
            }
            if let Ok(Some(empty)) = SPARES.try_with(|it| it.keep(room, empty)) {
                keep_one_more(room, empty);
            }
        }

        #[inline(always)]
        fn take_spare(room: usize) -> Option<Rc<$type>> {
            SPARES.try_with(|it| it.take(room)).ok()?
        }

        pub(super) fn free_spares() {
            SPARES.with(spares::Spares::free_all);
        }
    };
}

pub(super) use spares_of;
