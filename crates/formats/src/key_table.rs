//! A hash table for millions of labels that are looked up in batches.
//!
//! Such a table is far larger than the cache. Unlike `HashMap`, this one lets a caller prefetch the
//! slots of later keys, so that their misses overlap.

use std::hash::BuildHasher;
use std::hint::select_unpredictable;
use std::mem;
use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use bytemuck::{Pod, Zeroable};
use foldhash::quality::RandomState;
use grundy_runtime::cpu::{iter_set_bits, prefetch};
use grundy_runtime::memory::allocate_resident_serially;

/// How many keys ahead to prefetch.
pub(crate) const LOOKAHEAD: usize = 32;
/// How many keys ahead a batch prefetches, so that its comparisons overlap the misses.
const BUCKETS_AHEAD: usize = 128;
/// The most keys that are looked up together.
pub(crate) const BATCH_KEYS: usize = 1 << 9;

/// Seeded afresh in each process, so that no file can be made to collide.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// A number, a short name, or the hash of a longer name. One table holds either numbers or names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, packed(4))]
pub(crate) struct Key {
    head: u64,
    tail: u32,
}

impl Key {
    pub(crate) const BYTES: usize = size_of::<Self>();
    /// No short name has this tail, in which a byte follows the padding.
    const HASHED: u32 = 1 << 8;

    /// No label has this key.
    pub(crate) const NONE: Self = Self::new(0, Self::HASHED << 8);

    #[inline(always)]
    const fn new(head: u64, tail: u32) -> Self {
        Self { head, tail }
    }

    #[inline(always)]
    pub(crate) fn from_number(number: u64) -> Self {
        Self::new(number, 0)
    }

    /// The key of a name, which holds no NUL.
    #[inline]
    pub(crate) fn from_name(name: &[u8]) -> Self {
        match name.len() {
            len @ ..=Self::BYTES => Self::from_short_name(name, len),
            _ => Self::from_hashed_name(name, false),
        }
    }

    /// A name of any length has two hashed keys, which differ by `is_tagged`.
    pub(crate) fn from_hashed_name(name: &[u8], is_tagged: bool) -> Self {
        Self::new(HASHER.hash_one(name) ^ u64::from(is_tagged), Self::HASHED)
    }

    /// The key of the first `len` bytes of `text`, at most [`BYTES`](Self::BYTES). It is found faster
    /// if the text goes on after them.
    #[inline(always)]
    pub(crate) fn from_short_name(text: &[u8], len: usize) -> Self {
        const MASKS: &[u8] = [[0xff; 16], [0; 16]].as_flattened();
        let bytes = text
            .first_chunk()
            .copied()
            .unwrap_or_else(|| pad_name(text));
        let mask: u128 = bytemuck::pod_read_unaligned(&MASKS[16 - len % 16..][..16]);
        let name = u128::from_le_bytes(bytes) & mask;
        Self::new(name as u64, (name >> u64::BITS) as u32)
    }

    /// Like `==`, without a branch.
    #[inline(always)]
    pub(crate) fn equals(self, other: Self) -> bool {
        (self.head ^ other.head) | u64::from(self.tail ^ other.tail) == 0
    }

    /// Whether different names can have this key.
    #[inline(always)]
    pub(crate) fn is_hashed(self) -> bool {
        self.tail == Self::HASHED
    }

    pub(crate) fn hash(self) -> u64 {
        HASHER.hash_one(self.bits())
    }

    pub(crate) fn number(self) -> u64 {
        self.head
    }

    /// The name, unless it [is hashed](Self::is_hashed).
    #[inline]
    pub(crate) fn short_name(&self) -> &[u8] {
        &bytemuck::bytes_of(self)[..16 - self.bits().leading_zeros() as usize / 8]
    }

    #[inline(always)]
    fn bits(self) -> u128 {
        u128::from(self.tail) << u64::BITS | u128::from(self.head)
    }
}

#[cold]
fn pad_name(text: &[u8]) -> [u8; 16] {
    std::array::from_fn(|index| text.get(index).copied().unwrap_or(0))
}

/// A key, and the index of its cell or its value.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Entry {
    pub(crate) key: Key,
    pub(crate) index: u32,
}

const SLOTS: usize = 4;

/// A key's head, and then its tail beside one more than its value, so that zeroed memory is vacant.
/// The second word is written last, and publishes the first.
type Slot = [AtomicU64; 2];
/// A cache line of slots, which fill from the first.
type Bucket = [Slot; SLOTS];

/// What a slot holds. If it is vacant, the index is `u32::MAX`.
#[inline(always)]
fn load_entry([head, rest]: &Slot) -> Entry {
    let rest = rest.load(Acquire);
    let key = Key::new(head.load(Relaxed), rest as u32);
    let index = ((rest >> u32::BITS) as u32).wrapping_sub(1);
    Entry { key, index }
}

/// A map from keys to values below `u32::MAX`. One thread may insert while any number look keys up.
/// A key lies in the first bucket with room from its home on.
pub(crate) struct KeyTable {
    /// The buckets lie in here. An allocator would touch all of them, to give zeros with their alignment.
    slots: Vec<Slot>,
    hasher: RandomState,
}

impl KeyTable {
    /// A table that suits so many keys. It has [room](Self::has_room) for a quarter more.
    pub(crate) fn with_capacity(key_count: usize) -> Self {
        Self {
            slots: allocate_resident_serially(count_slots(key_count)),
            hasher: HASHER.clone(),
        }
    }

    /// The peak memory of a table that starts with `capacity` and grows to `key_count`. It holds its
    /// old slots while it grows.
    pub(crate) fn max_bytes(capacity: usize, key_count: usize) -> usize {
        let grown_count = count_slots(key_count * 4 / 5) + count_slots(key_count * 8 / 5);
        count_slots(capacity).max(grown_count) * size_of::<Slot>()
    }

    /// A capacity whose table takes at most `bytes`.
    pub(crate) fn max_capacity(bytes: u64) -> usize {
        usize::try_from(bytes).unwrap_or(usize::MAX) / (3 * size_of::<Slot>())
    }

    /// Whether the table may hold so many keys.
    pub(crate) fn has_room(&self, key_count: usize) -> bool {
        count_slots(key_count * 4 / 5) <= self.slots.len()
    }

    /// Makes room for `key_count` keys and as many again. Homes ascend with hashes, so both tables
    /// are passed from front to back.
    pub(crate) fn grow(&mut self, key_count: usize) {
        let larger = Self::with_capacity(key_count * 8 / 5);
        for Entry { key, index } in self.entries() {
            larger.find_or_insert(key, index, |_| false);
        }
        *self = larger;
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        let entries = self.slots.iter().map(load_entry);
        entries.filter(|entry| entry.index != u32::MAX)
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: Key) {
        prefetch(self.buckets(), self.find_home(key));
    }

    /// The first value of `key` for which `is_match` holds, or else the slot that is vacant for it.
    #[inline(always)]
    pub(crate) fn find(&self, key: Key, is_match: impl Fn(u32) -> bool) -> Result<u32, &Slot> {
        let (buckets, mut bucket) = (self.buckets(), self.find_home(key));
        loop {
            // One branch for the whole bucket is easier to predict than one for each slot.
            let mut stops = 0_u32;
            for (index, entry) in buckets[bucket].iter().map(load_entry).enumerate() {
                stops |= u32::from(entry.key.equals(key) | (entry.index == u32::MAX)) << index;
            }
            for index in iter_set_bits(stops.into()) {
                let slot = &buckets[bucket][index as usize % SLOTS];
                match load_entry(slot).index {
                    u32::MAX => return Err(slot),
                    value if is_match(value) => return Ok(value),
                    _ => {}
                }
            }
            bucket = next_bucket(bucket, buckets);
        }
    }

    /// Like [`find`](Self::find), but gives a missing key `value`. The table must have room, and no
    /// other thread may insert meanwhile.
    #[inline(always)]
    pub(crate) fn find_or_insert(&self, key: Key, value: u32, test: impl Fn(u32) -> bool) -> u32 {
        self.find(key, test).unwrap_or_else(|[head, rest]| {
            let word = u64::from(value + 1) << u32::BITS | u64::from(key.tail);
            head.store(key.head, Relaxed);
            rest.store(word, Release);
            value
        })
    }

    /// For each of up to [`BATCH_KEYS`] queries, sets `values[query.index]` to a value of its key, or
    /// else to `u32::MAX`. Returns true if it has found all keys.
    ///
    /// No branch depends on a key: the queries that a full bucket sends on are gathered for a new round.
    pub(crate) fn find_all(&self, queries: &[Entry], values: &mut [u32]) -> bool {
        let (buckets, mut open_count, mut found_count) = (self.buckets(), queries.len(), 0);
        let mut open = [[0_u32; 2]; BATCH_KEYS + BUCKETS_AHEAD];
        for (index, (open, query)) in open.iter_mut().zip(queries).enumerate() {
            *open = [index as u32, self.find_home(query.key) as u32];
            if index < BUCKETS_AHEAD {
                prefetch(buckets, open[1] as usize);
            }
        }
        while open_count > 0 {
            for index in 0..mem::take(&mut open_count).min(BATCH_KEYS) {
                prefetch(buckets, open[index + BUCKETS_AHEAD][1] as usize);
                let [query, bucket] = open[index];
                let Entry { key, index: cell } = queries[query as usize];
                let mut value = u32::MAX;
                for entry in buckets[bucket as usize].iter().rev().map(load_entry) {
                    value = select_unpredictable(entry.key.equals(key), entry.index, value);
                }
                let is_full = load_entry(&buckets[bucket as usize][SLOTS - 1]).index != u32::MAX;
                values[cell as usize] = value;
                found_count += usize::from(value != u32::MAX);
                open[open_count % BATCH_KEYS] = [query, bucket];
                open_count += usize::from((value == u32::MAX) & is_full);
            }
            for [_, bucket] in &mut open[..open_count] {
                *bucket = next_bucket(*bucket as usize, buckets) as u32;
                prefetch(buckets, *bucket as usize);
            }
        }
        found_count == queries.len()
    }

    #[inline(always)]
    fn buckets(&self) -> &[Bucket] {
        let start = self.slots.as_ptr().addr().wrapping_neg() / size_of::<Slot>() % SLOTS;
        self.slots[start..].as_chunks().0
    }

    #[inline(always)]
    fn find_home(&self, key: Key) -> usize {
        let hash = self.hasher.hash_one(key.bits());
        ((u128::from(hash) * self.buckets().len() as u128) >> u64::BITS) as usize
    }
}

/// Small tables are kept emptier: there a full bucket costs more than the memory.
fn count_slots(key_count: usize) -> usize {
    (key_count + key_count * 5 / 8).max((3 * key_count).min(1 << 20)) + 4 * SLOTS
}

#[inline(always)]
fn next_bucket(index: usize, buckets: &[Bucket]) -> usize {
    select_unpredictable(index + 1 == buckets.len(), 0, index + 1)
}
