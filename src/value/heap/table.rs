//! The hash table through which a large map finds its entries.
//!
//! A bucket holds both the hash and the position, so a search that fails, and growing the table, touch
//! no entry. With hashbrown, each would wait for memory once more.

use crate::base::memory;

#[derive(Clone, Copy)]
struct Bucket {
    hash: u32,
    position: u32,
}

const EMPTY: Bucket = Bucket { hash: 0, position: u32::MAX };

/// Positions by hash. Nothing is ever removed: the map makes a new table when it closes its gaps.
#[derive(Default)]
pub(super) struct Table {
    /// None, or a power of two of which at least a third are empty.
    buckets: Box<[Bucket]>,
}

impl Table {
    pub fn is_unused(&self) -> bool {
        self.buckets.is_empty()
    }

    /// The buckets to try. The stride depends on every bit of the hash, and is odd, so it reaches all.
    #[inline(always)]
    fn probes(&self, hash: u32) -> impl Iterator<Item = usize> + use<> {
        let mask = self.buckets.len() - 1;
        let mut index = hash as usize;
        let stride = (u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize | 1;
        std::iter::repeat_with(move || {
            let bucket = index & mask;
            index = bucket + stride;
            bucket
        })
    }

    #[inline(always)]
    pub fn find(&self, hash: u32, is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        for index in self.probes(hash) {
            let bucket = self.buckets[index];
            if bucket.position == EMPTY.position {
                break;
            }
            if bucket.hash == hash && is_wanted(bucket.position as usize) {
                return Some(bucket.position as usize);
            }
        }
        None
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.buckets)
    }

    /// Whether adding a position would double the table.
    #[inline(always)]
    pub fn is_full_at(&self, position: usize) -> bool {
        3 * (position + 1) > 2 * self.buckets.len()
    }

    /// Adds the position after the last.
    pub fn push(&mut self, hash: u32, position: usize) {
        if self.is_full_at(position) {
            let larger = vec![EMPTY; (2 * self.buckets.len()).max(32)].into();
            let old = std::mem::replace(&mut self.buckets, larger);
            memory::add(self.bytes() - size_of_val(&*old));
            let taken = old.iter().filter(|bucket| bucket.position != EMPTY.position);
            taken.for_each(|&bucket| self.place(bucket));
        }
        self.place(Bucket { hash, position: position as u32 });
    }

    fn place(&mut self, bucket: Bucket) {
        let free = self.probes(bucket.hash).find(|&at| self.buckets[at].position == EMPTY.position);
        self.buckets[free.expect("the probes never end")] = bucket;
    }

    /// The hashes of the first `count` positions, in order.
    pub fn hashes(&self, count: usize) -> Vec<u32> {
        let mut hashes = vec![0; count];
        for bucket in self.buckets.iter().filter(|bucket| bucket.position != EMPTY.position) {
            hashes[bucket.position as usize] = bucket.hash;
        }
        hashes
    }
}

impl Clone for Table {
    fn clone(&self) -> Self {
        memory::add(self.bytes());
        Self { buckets: self.buckets.clone() }
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        memory::remove(self.bytes());
    }
}
