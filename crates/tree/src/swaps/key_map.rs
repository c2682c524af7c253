//! A number for each key of one bucket.

use grundy_runtime::budget;
use hashbrown::HashMap;

/// A direct table for keys of this many bits sits comfortably in the L2 cache.
pub(super) const DIRECT_BITS: u32 = 16;
/// A hash table makes room for at most this many keys in advance, since they may all be equal.
const MAX_RESERVED_LEN: usize = 1 << 18;

/// Maps keys to numbers, at first all to 0.
pub(super) enum KeyMap {
    Direct(Vec<u32>),
    /// Its hasher is seeded at random, so no choice of keys makes it slow.
    Hashed(HashMap<u64, u32>),
}

impl KeyMap {
    /// A table for `update_count` updates of keys with `key_bits` bits.
    pub(super) fn new(key_bits: u32, update_count: usize) -> Self {
        let expected = update_count.min(MAX_RESERVED_LEN);
        // Clearing a few slots for each key is cheaper than hashing it.
        if key_bits <= (16 * expected).max(1).ilog2() {
            Self::Direct(vec![0; 1 << key_bits])
        } else {
            Self::Hashed(HashMap::with_capacity(expected))
        }
    }

    #[inline]
    pub(super) fn update(&mut self, keys: &[u64], mut change: impl FnMut(&mut u32)) {
        budget::checkpoint();
        match self {
            Self::Direct(slots) => keys
                .iter()
                .for_each(|&key| change(&mut slots[key as usize])),
            Self::Hashed(map) => keys
                .iter()
                .for_each(|&key| change(map.entry(key).or_default())),
        }
    }

    #[inline]
    pub(super) fn look_up(&self, keys: &[u64], mut visit: impl FnMut(u32)) {
        match self {
            Self::Direct(slots) => keys.iter().for_each(|&key| visit(slots[key as usize])),
            Self::Hashed(map) => keys
                .iter()
                .for_each(|&key| visit(map.get(&key).copied().unwrap_or(0))),
        }
    }
}
