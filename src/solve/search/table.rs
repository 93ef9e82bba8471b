//! The transposition table: shared by all threads, grown on demand up to a limit, and then
//! forgetting what was cheapest to find. It compares whole keys, so it can forget but never lie.

use std::cmp::Reverse;
use std::hash::{BuildHasher, Hash};
use std::num::NonZeroU8;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

const SHARDS: usize = 256;
const WAYS: usize = 4;
/// A shard gets its filter with this many entries. Small searches are spared the memory.
const UNFILTERED_ENTRIES: usize = 256;
/// The most words of a filter. More turn more lookups away, but leave the processor's cache.
const FILTER_WORDS: usize = 1 << 13;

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

    /// Its word in a filter, and its two bits there.
    #[inline]
    fn marks<'a>(&self, filter: &'a [AtomicU64]) -> (&'a AtomicU64, u64) {
        let bits = 1 << (self.hash >> 8 & 63) | 1 << (self.hash >> 14 & 63);
        (&filter[scale(self.hash, filter.len())], bits)
    }

    /// Only under the shard's lock, so no two threads write at once.
    #[inline]
    fn mark(&self, filter: &[AtomicU64]) {
        let (word, bits) = self.marks(filter);
        word.store(word.load(Relaxed) | bits, Relaxed);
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

pub(super) struct TranspositionTable<K, V> {
    shards: Vec<Padded<Mutex<Shard<K, V>>>>,
    /// For each shard, a Bloom filter of the entries that it has held. It turns most lookups away
    /// that would find nothing, without the lock, for which threads would compete.
    filters: Vec<OnceLock<Box<[AtomicU64]>>>,
    max_buckets: usize,
}

impl<K: Copy + Eq + Hash, V: Copy> TranspositionTable<K, V> {
    pub fn new(bytes: u64) -> Self {
        let empty = || Padded(Mutex::new(Shard { buckets: Vec::new(), entries: 0 }));
        let max_buckets = bytes / (SHARDS * (size_of::<Bucket<K, V>>() + size_of::<u16>())) as u64;
        let max_buckets = max_buckets.clamp(1, u32::MAX.into()) as usize;
        let shards = std::iter::repeat_with(empty).take(SHARDS).collect();
        Self { shards, filters: (0..SHARDS).map(|_| OnceLock::new()).collect(), max_buckets }
    }

    #[inline]
    fn shard(&self, slot: &Slot<K>) -> MutexGuard<'_, Shard<K, V>> {
        self.shards[slot.hash as usize % SHARDS].0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// False only if the table has no such entry.
    #[inline]
    pub fn may_hold(&self, slot: &Slot<K>) -> bool {
        self.filters[slot.hash as usize % SHARDS].get().is_none_or(|filter| {
            let (word, bits) = slot.marks(filter);
            word.load(Relaxed) & bits == bits
        })
    }

    #[inline]
    pub fn get(&self, slot: &Slot<K>) -> Option<V> {
        if !self.may_hold(slot) {
            return None;
        }
        let shard = self.shard(slot);
        let bucket = shard.buckets.get(scale(slot.hash, shard.buckets.len()))?;
        bucket.iter().flatten().find(|entry| entry.fills(slot)).map(|entry| entry.answer)
    }

    /// Records an answer that took `work` positions to find.
    #[inline]
    pub fn insert(&self, slot: &Slot<K>, answer: V, work: u64) {
        self.add(&mut self.shard(slot), slot, Entry::new(slot, answer, work));
    }

    #[inline]
    fn add(&self, shard: &mut Shard<K, V>, slot: &Slot<K>, entry: Entry<K, V>) {
        shard.add(slot, entry, self.max_buckets);
        let filter = &self.filters[slot.hash as usize % SHARDS];
        match filter.get() {
            Some(filter) => slot.mark(filter),
            None if shard.entries < UNFILTERED_ENTRIES => {}
            None => _ = filter.set(shard.filter((self.max_buckets / 4).min(FILTER_WORDS))),
        }
    }

    /// The entries that took most work, `most` at most. Searches may go on meanwhile.
    pub fn costliest(&self, most: usize) -> Vec<Record<K, V>> {
        let mut records = Vec::new();
        for shard in &self.shards {
            let shard = shard.0.lock().unwrap_or_else(PoisonError::into_inner);
            let entries = shard.buckets.iter().flatten().flatten();
            let mut own: Vec<_> =
                entries.map(|e| (e.key, e.question, e.answer, e.cost.get() - 1)).collect();
            drop(shard);
            if own.len() > most / SHARDS {
                own.select_nth_unstable_by_key(most / SHARDS, |record| Reverse(record.3));
                own.truncate(most / SHARDS);
            }
            records.append(&mut own);
        }
        records
    }

    pub fn restore(&self, records: impl IntoIterator<Item = Record<K, V>>) {
        for (key, question, answer, cost) in records {
            self.insert(&Slot::new(key, question), answer, 1 << cost.min(63));
        }
    }
}

impl<K: Copy + Eq, V> Entry<K, V> {
    #[inline]
    fn new(slot: &Slot<K>, answer: V, work: u64) -> Self {
        let cost = NonZeroU8::MIN.saturating_add((work | 1).ilog2() as u8);
        Self { key: slot.key, question: slot.question, answer, cost }
    }

    #[inline]
    fn fills(&self, slot: &Slot<K>) -> bool {
        self.key == slot.key && self.question == slot.question
    }
}

impl<K: Copy + Eq + Hash, V: Copy> Shard<K, V> {
    #[inline]
    fn add(&mut self, slot: &Slot<K>, entry: Entry<K, V>, max_buckets: usize) {
        let size = self.buckets.len();
        if self.entries * 2 >= size * WAYS && size < max_buckets {
            self.resize((size * 2).clamp(1, max_buckets));
        }
        self.put(slot, entry);
    }

    #[inline]
    fn put(&mut self, slot: &Slot<K>, entry: Entry<K, V>) {
        let index = scale(slot.hash, self.buckets.len());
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
    fn filter(&self, words: usize) -> Box<[AtomicU64]> {
        let filter: Box<[_]> = (0..words).map(|_| AtomicU64::new(0)).collect();
        let entries = self.buckets.iter().flatten().flatten();
        entries.for_each(|entry| Slot::new(entry.key, entry.question).mark(&filter));
        filter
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

/// The value of a contest for the side to choose: proven at either end of the range, and an
/// estimate in between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Score(pub i16);

impl Score {
    pub const WON: Self = Self(i16::MAX);

    #[inline]
    pub fn is_proven(self) -> bool {
        self.0.saturating_abs() == Self::WON.0
    }
}

impl TranspositionTable<[u64; 2], Score> {
    /// Records a score in place of an earlier estimate, and returns the one that the table keeps.
    #[inline]
    pub fn revise(&self, slot: &Slot<[u64; 2]>, score: Score, work: u64) -> Score {
        let (mut shard, new) = (self.shard(slot), Entry::new(slot, score, work));
        let index = scale(slot.hash, shard.buckets.len());
        let mut entries = shard.buckets.get_mut(index).into_iter().flatten().flatten();
        let Some(old) = entries.find(|entry| entry.fills(slot)) else {
            self.add(&mut shard, slot, new);
            return score;
        };
        if !old.answer.is_proven() {
            // Twice the same work is one more in the logarithm.
            let cost = old.cost.max(new.cost).saturating_add(u8::from(old.cost == new.cost));
            *old = Entry { cost, ..new };
        }
        old.answer
    }
}

/// What a search has found of the game's states, and of its contests.
pub(super) struct Tables<K> {
    pub states: TranspositionTable<K, bool>,
    pub contests: TranspositionTable<[u64; 2], Score>,
}

impl<K: Copy + Eq + Hash> Tables<K> {
    pub fn new(bytes: u64, has_contests: bool) -> Self {
        let contests = if has_contests { bytes / 4 * 3 } else { bytes / 16 };
        Self {
            states: TranspositionTable::new(bytes - contests),
            contests: TranspositionTable::new(contests),
        }
    }
}

/// An entry outside the table: the key, the question, the answer, and the logarithm of its work.
pub(super) type Record<K, V> = (K, u32, V, u8);

/// One thread's way to the table, through a small cache of its own. Answers that took little work
/// go no further, since fetching one from main memory costs about as much as finding it again.
pub(super) struct Memo<'a, K> {
    table: &'a TranspositionTable<K, bool>,
    recent: Vec<Option<Entry<K, bool>>>,
}

impl<'a, K: Copy + Eq + Hash> Memo<'a, K> {
    /// With no bytes, everything goes to the table.
    pub fn new(table: &'a TranspositionTable<K, bool>, bytes: u64) -> Self {
        Self { table, recent: vec![None; bytes as usize / size_of::<Option<Entry<K, bool>>>()] }
    }

    #[inline]
    fn place(&mut self, slot: &Slot<K>) -> Option<&mut Option<Entry<K, bool>>> {
        let index = scale(slot.hash, self.recent.len());
        self.recent.get_mut(index)
    }

    #[inline]
    pub fn get(&mut self, slot: &Slot<K>) -> Option<bool> {
        let table = self.table;
        match self.place(slot) {
            Some(Some(entry)) if entry.fills(slot) => Some(entry.answer),
            Some(place) => {
                table.get(slot).inspect(|&answer| *place = Some(Entry::new(slot, answer, 1)))
            }
            None => table.get(slot),
        }
    }

    #[inline]
    pub fn insert(&mut self, slot: &Slot<K>, answer: bool, work: u64) {
        let cached = self.place(slot).map(|place| *place = Some(Entry::new(slot, answer, work)));
        if cached.is_none() || work > 1 {
            self.table.insert(slot, answer, work);
        }
    }
}

/// Maps the high half of a hash to an index below `len`.
#[inline]
fn scale(hash: u64, len: usize) -> usize {
    (((hash >> 32) * len as u64) >> 32) as usize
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
        let table = TranspositionTable::new(1 << 20);
        for key in 0..100 {
            assert_eq!(table.get(&Slot::new(Colliding(key), 0)), None);
            table.insert(&Slot::new(Colliding(key), 0), key, 1);
            assert_eq!(table.get(&Slot::new(Colliding(key), 0)), Some(key));
        }
    }

    #[test]
    fn a_full_table_keeps_to_its_memory_and_to_costly_answers() {
        let table = TranspositionTable::new(1 << 18);
        table.insert(&Slot::new(0u64, 0), true, 1 << 30);
        (1..200_000).for_each(|key| table.insert(&Slot::new(key, 0), false, 1));
        let buckets: usize = table.shards.iter().map(|s| s.0.lock().unwrap().buckets.len()).sum();
        assert!(buckets * size_of::<Bucket<u64, bool>>() <= 1 << 18);
        assert_eq!(table.get(&Slot::new(0, 0)), Some(true));
    }
}
