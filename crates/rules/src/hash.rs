//! The hash of a state.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

/// Computed once for each part, and kept wherever the state goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StateHash(pub(crate) u32);

impl StateHash {
    #[inline]
    pub(crate) fn new(state: &impl Hash) -> Self {
        Self(FixedState::default().hash_one(state) as u32)
    }

    /// Scales the hash to `0..len`, preserving the order of hashes.
    #[inline]
    pub(crate) fn to_index(self, len: usize) -> usize {
        ((u64::from(self.0) * len as u64) >> 32) as usize
    }
}
