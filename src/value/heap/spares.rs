//! Short lists and records that have been emptied, and wait to be used again.
//!
//! Most die young, as the pair of `return x, y` does. Each one that is used again saves asking the
//! allocator for two blocks, and giving them back.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::rc::Rc;

/// Only what has room for fewer items than this is kept, and only so many of each size.
pub(super) const SIZES: usize = 33;
const MOST_OF_A_SIZE: usize = 32;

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

    /// `has_sweeper` is asked before the first of a size is kept.
    #[inline(always)]
    pub fn keep(&self, room: usize, empty: Rc<T>, has_sweeper: fn() -> bool) {
        let kept = &mut self.0.borrow_mut()[room];
        if kept.capacity() == 0 && has_sweeper() {
            std::hint::cold_path();
            kept.reserve_exact(MOST_OF_A_SIZE);
        }
        if kept.len() < kept.capacity() {
            kept.push(empty);
        }
    }

    pub fn free_all(&self) {
        self.0.borrow_mut().fill_with(Vec::new);
    }
}

/// Declares the thread's `SPARES` of a type, with `keep_spare` and `free_spares`.
macro_rules! spares_of {
    ($type:ty) => {
        thread_local! {
            static SPARES: spares::Spares<$type> = const { spares::Spares::new() };
            static SWEEPER: spares::Sweeper = const { spares::Sweeper(free_spares) };
        }

        #[inline(always)]
        fn keep_spare(room: usize, empty: Rc<$type>) {
            SPARES.with(
                #[inline(always)]
                |it| it.keep(room, empty, || SWEEPER.try_with(|_| ()).is_ok()),
            );
        }

        pub(super) fn free_spares() {
            SPARES.with(spares::Spares::free_all);
        }
    };
}

pub(super) use spares_of;
