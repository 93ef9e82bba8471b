//! The transposition table: shared by all threads, grown on demand up to a limit, and then
//! forgetting what was cheapest to find. It compares whole keys, so it can forget but never lie.

use std::hash::{BuildHasher, Hash};
use std::num::NonZeroU8;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxBuildHasher;

const SHARDS: usize = 256;
const WAYS: usize = 4;

/// Where the answer to one question about one position belongs.
#[derive(Clone, Copy)]
pub(super) struct Slot<K> {
    key: K,
    question: u32,
    pub hash: u64,
}

impl<K: Hash> Slot<K> {
    #[inline]
    pub fn new(key: K, question: u32) -> Self {
        let hash = FxBuildHasher.hash_one((&key, question));
        let hash = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self { key, question, hash: hash ^ hash >> 29 }
    }
}

#[derive(Clone, Copy)]
struct Entry<K, V> {
    key: K,
    question: u32,
    answer: V,
    /// The logarithm of the work the answer took.
    cost: NonZeroU8,
}

type Bucket<K, V> = [Option<Entry<K, V>>; WAYS];

struct Shard<K, V> {
    buckets: Vec<Bucket<K, V>>,
    entries: usize,
}

/// Gives each lock a cache line of its own.
#[repr(align(64))]
struct Padded<T>(T);

pub(super) struct Table<K, V> {
    shards: Vec<Padded<Mutex<Shard<K, V>>>>,
    max_buckets: usize,
}

impl<K: Copy + Eq + Hash, V: Copy> Table<K, V> {
    pub fn new(bytes: u64) -> Self {
        let empty = || Padded(Mutex::new(Shard { buckets: Vec::new(), entries: 0 }));
        let max_buckets = bytes / (SHARDS * size_of::<Bucket<K, V>>()) as u64;
        let max_buckets = max_buckets.clamp(1, u32::MAX.into()) as usize;
        Self { shards: std::iter::repeat_with(empty).take(SHARDS).collect(), max_buckets }
    }

    #[inline]
    fn shard(&self, slot: &Slot<K>) -> MutexGuard<'_, Shard<K, V>> {
        self.shards[slot.hash as usize % SHARDS].0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn get(&self, slot: &Slot<K>) -> Option<V> {
        let shard = self.shard(slot);
        let bucket = shard.buckets.get(shard.index(slot.hash))?;
        bucket.iter().flatten().find(|entry| entry.fills(slot)).map(|entry| entry.answer)
    }

    /// Records an answer that took `work` positions to find.
    #[inline]
    pub fn insert(&self, slot: &Slot<K>, answer: V, work: u64) {
        let mut shard = self.shard(slot);
        let size = shard.buckets.len();
        if shard.entries * 2 >= size * WAYS && size < self.max_buckets {
            shard.resize((size * 2).clamp(1, self.max_buckets));
        }
        let cost = NonZeroU8::MIN.saturating_add((work | 1).ilog2() as u8);
        shard.put(slot, Entry { key: slot.key, question: slot.question, answer, cost });
    }
}

impl<K: Eq, V> Entry<K, V> {
    #[inline]
    fn fills(&self, slot: &Slot<K>) -> bool {
        self.key == slot.key && self.question == slot.question
    }
}

impl<K: Copy + Eq + Hash, V: Copy> Shard<K, V> {
    #[inline]
    fn index(&self, hash: u64) -> usize {
        (((hash >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline]
    fn put(&mut self, slot: &Slot<K>, entry: Entry<K, V>) {
        let index = self.index(slot.hash);
        let bucket = &mut self.buckets[index];
        let (mut cheapest, mut lowest) = (0, NonZeroU8::MAX);
        for (way, place) in bucket.iter_mut().enumerate() {
            match place {
                None => {
                    *place = Some(entry);
                    self.entries += 1;
                    return;
                }
                Some(old) if old.fills(slot) => return,
                Some(old) if old.cost < lowest => (cheapest, lowest) = (way, old.cost),
                Some(_) => {}
            }
        }
        bucket[cheapest] = Some(entry);
    }

    #[cold]
    fn resize(&mut self, size: usize) {
        let old = std::mem::replace(&mut self.buckets, vec![[None; WAYS]; size]);
        self.entries = 0;
        for entry in old.into_iter().flatten().flatten() {
            self.put(&Slot::new(entry.key, entry.question), entry);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Copy, PartialEq, Eq)]
    struct Colliding(u32);

    impl Hash for Colliding {
        fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
    }

    #[test]
    fn keys_with_one_hash_stay_apart() {
        let table = Table::new(1 << 20);
        for key in 0..100 {
            assert_eq!(table.get(&Slot::new(Colliding(key), 0)), None);
            table.insert(&Slot::new(Colliding(key), 0), key, 1);
            assert_eq!(table.get(&Slot::new(Colliding(key), 0)), Some(key));
        }
    }

    #[test]
    fn a_full_table_keeps_to_its_memory_and_to_costly_answers() {
        let table = Table::new(1 << 18);
        table.insert(&Slot::new(0u64, 0), true, 1 << 30);
        (1..200_000).for_each(|key| table.insert(&Slot::new(key, 0), false, 1));
        let buckets: usize = table.shards.iter().map(|s| s.0.lock().unwrap().buckets.len()).sum();
        assert!(buckets * size_of::<Bucket<u64, bool>>() <= 1 << 18);
        assert_eq!(table.get(&Slot::new(0, 0)), Some(true));
    }
}
