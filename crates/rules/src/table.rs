//! A hash table of states that threads read and insert into without locks.
//!
//! Entries are stored in insertion order, which keeps related states close together. An index of
//! slots, probed linearly, holds each entry's id beside its hash. Slots are in hash order, so growing
//! reads no state and writes sequentially. Growth and eviction take `&mut`, so the threads stop when
//! the table is full.

use std::hash::Hash;
use std::mem;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use grundy_runtime::cpu::prefetch;

use crate::hash::StateHash;
use crate::memory::{OutOfMemory, Reservation, estimate_heap_bytes};
use crate::moves::Part;

/// The most states that a [`Solver`](crate::Solver) or [`explore`](crate::explore) can store.
pub const MAX_STATES: usize = 1 << 31;

const EMPTY_SLOT: u64 = 0;
/// The ids that a thread takes at once, so that threads seldom write to the same cache line.
const MAX_BLOCK_LEN: usize = 32;
/// A table grows by a quarter, but a small one by up to this many entries, to stop the threads less often.
const SMALL_TABLE_GROWTH: usize = 1 << 12;

/// The ids that one thread may assign. With a single block in use, ids count up from 0.
#[derive(Debug, Default)]
pub(crate) struct IdBlock(Range<usize>);

#[derive(Debug)]
pub(crate) struct StateTable<S, V> {
    /// Each holds an entry's hash and id. The length is a power of two.
    slots: Vec<AtomicU64>,
    entries: Vec<OnceLock<(S, V)>>,
    /// Boxed, so that writes to it do not invalidate the cache line of the fields above.
    next_id: Box<AtomicUsize>,
    pub(crate) memory: Reservation,
}

impl<S, V> StateTable<S, V> {
    pub(crate) fn new() -> Self {
        Self {
            slots: vec![AtomicU64::new(EMPTY_SLOT)],
            entries: Vec::new(),
            next_id: Box::default(),
            memory: Reservation::new(),
        }
    }

    pub(crate) fn capacity(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.next_id.load(Relaxed) >= self.capacity()
    }

    /// Refills `ids` if it is empty. Returns false if the table is full.
    #[inline]
    pub(crate) fn try_reserve_id(&self, ids: &mut IdBlock) -> bool {
        if ids.0.is_empty() {
            let len = (self.capacity() / 256).clamp(1, MAX_BLOCK_LEN);
            let start = self.next_id.fetch_add(len, Relaxed);
            ids.0 = start..self.capacity().min(start + len);
        }
        !ids.0.is_empty()
    }

    #[inline]
    pub(crate) fn entry(&self, id: u32) -> &(S, V) {
        let entry = self.entries[id as usize].get();
        entry.expect("an id is published after its entry is written")
    }

    pub(crate) fn into_state(mut self, id: u32) -> S {
        let (state, _) = self.entries[id as usize].take().expect("`id` has an entry");
        state
    }

    /// The values in insertion order. They include those of insertions that lost a race.
    pub(crate) fn values(&self) -> impl Iterator<Item = &V> {
        let entries = self.entries.iter().filter_map(OnceLock::get);
        entries.map(|(_, value)| value)
    }

    /// Every entry, in hash order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &(S, V)> {
        let slots = self.slots.iter().map(|slot| slot.load(Acquire));
        let slots = slots.filter(|&slot| slot != EMPTY_SLOT);
        slots.map(|slot| self.entry(unpack_slot(slot).1))
    }
}

impl<S: Hash + Eq, V> StateTable<S, V> {
    /// The id and the value of `state`.
    #[inline]
    pub(crate) fn find(&self, state: &S, hash: StateHash) -> Option<(u32, &V)> {
        self.probe(state, hash).ok()
    }

    /// Drains `parts`, and passes each to `visit` with what [`find`](Self::find) would return. Their
    /// slots are prefetched first, so that the cache misses overlap.
    #[inline]
    pub(crate) fn find_all(
        &self,
        parts: &mut Vec<Part<S>>,
        mut visit: impl FnMut(Part<S>, Option<(u32, &V)>),
    ) {
        for part in parts.iter() {
            prefetch(&self.slots, part.hash.to_index(self.slots.len()));
        }
        for part in parts.drain(..) {
            let found = self.find(&part.state, part.hash);
            visit(part, found);
        }
    }

    /// Inserts `state` under a [reserved](Self::try_reserve_id) id. If it is present already, returns
    /// its id as the error.
    #[inline]
    pub(crate) fn insert(
        &self,
        ids: &mut IdBlock,
        (state, hash): (S, StateHash),
        value: V,
    ) -> Result<u32, u32> {
        let mut index = match self.probe(&state, hash) {
            Ok((id, _)) => return Err(id),
            Err(index) => index,
        };
        let id = ids.0.next().expect("an id has been reserved");
        let (state, _) = self.entries[id].get_or_init(|| (state, value));
        let slot = pack_slot(hash, id);
        while (self.slots[index].compare_exchange(EMPTY_SLOT, slot, Release, Relaxed)).is_err() {
            index = match self.probe(state, hash) {
                Ok((id, _)) => return Err(id),
                Err(index) => index,
            };
        }
        Ok(id as u32)
    }

    /// Like [`find`](Self::find), with the index of the first empty slot as the error.
    #[inline]
    fn probe(&self, state: &S, hash: StateHash) -> Result<(u32, &V), usize> {
        let mut index = hash.to_index(self.slots.len());
        loop {
            let slot = self.slots[index].load(Acquire);
            if slot == EMPTY_SLOT {
                return Err(index);
            }
            let (slot_hash, id) = unpack_slot(slot);
            if slot_hash == hash
                && let (stored_state, value) = self.entry(id)
                && stored_state == state
            {
                return Ok((id, value));
            }
            index = (index + 1) & (self.slots.len() - 1);
        }
    }

    /// Enlarges a full table, up to `max_capacity` entries, in amortised O(1) an entry.
    pub(crate) fn grow(&mut self, max_capacity: usize) -> Result<(), OutOfMemory> {
        let old_capacity = self.capacity();
        let growth = (old_capacity / 4).max((3 * old_capacity).clamp(32, SMALL_TABLE_GROWTH));
        let capacity = max_capacity.min(old_capacity + growth);
        let entry_bytes = self.estimate_entry_bytes();
        if capacity <= old_capacity {
            return Err(self.memory.create_error(entry_bytes));
        }
        // An eighth of the memory is left for the stacks of the search.
        let new_bytes = (capacity - old_capacity) * entry_bytes + self.memory.used_bytes() / 8;
        self.memory.check_room(new_bytes)?;
        // The load factor is at most 1/2, or 3/4 if there is no memory for more slots.
        if self.slots.len() < 2 * capacity
            && let Err(error) = self.resize_slots((2 * capacity).next_power_of_two())
            && self.slots.len() / 4 * 3 < capacity
        {
            return Err(error);
        }
        self.memory.grow(&mut self.entries, capacity, entry_bytes)?;
        self.entries.resize_with(capacity, OnceLock::new);
        *self.next_id.get_mut() = old_capacity;
        Ok(())
    }

    /// Removes the entries that fail `should_keep`, and lowers the capacity to `capacity`. It renumbers
    /// the other entries, so every [`IdBlock`] must be reset.
    pub(crate) fn retain(&mut self, capacity: usize, mut should_keep: impl FnMut(&V) -> bool) {
        let slot_count = self.slots.len().min((2 * capacity).next_power_of_two());
        let freed_bytes = (self.capacity() - capacity) * self.estimate_entry_bytes()
            + size_of_val(&self.slots[slot_count..]);
        // Cleared first, so that a panic in a state's `Hash` or `Drop` leaves no stale slot.
        self.slots.truncate(slot_count);
        self.slots.shrink_to_fit();
        self.slots.fill_with(|| AtomicU64::new(EMPTY_SLOT));
        self.entries
            .retain(|entry| entry.get().is_some_and(|(_, value)| should_keep(value)));
        *self.next_id.get_mut() = self.entries.len();
        self.entries.resize_with(capacity, OnceLock::new);
        self.entries.shrink_to_fit();
        self.memory.release(freed_bytes);
        for (id, (state, _)) in self.entries.iter().map_while(OnceLock::get).enumerate() {
            // An insertion that lost a race has left a duplicate, which gets no slot.
            let hash = StateHash::new(state);
            if let Err(index) = self.probe(state, hash) {
                self.slots[index].store(pack_slot(hash, id), Relaxed);
            }
        }
    }

    fn resize_slots(&mut self, len: usize) -> Result<(), OutOfMemory> {
        let mut slots = Vec::new();
        self.memory.grow(&mut slots, len, size_of::<u64>())?;
        slots.resize_with(len, || AtomicU64::new(EMPTY_SLOT));
        let old_slots = mem::replace(&mut self.slots, slots);
        self.memory.release(size_of_val(&old_slots[..]));
        for slot in old_slots.into_iter().map(AtomicU64::into_inner) {
            if slot != EMPTY_SLOT {
                let mut index = unpack_slot(slot).0.to_index(len);
                while *self.slots[index].get_mut() != EMPTY_SLOT {
                    index = (index + 1) & (len - 1);
                }
                *self.slots[index].get_mut() = slot;
            }
        }
        Ok(())
    }

    /// The size of an entry, with the mean heap memory of a sample of the states.
    fn estimate_entry_bytes(&self) -> usize {
        let sample = self.entries.iter().rev().filter_map(OnceLock::get).take(16);
        let heap_bytes: usize = sample.map(|(state, _)| estimate_heap_bytes(state)).sum();
        size_of::<OnceLock<(S, V)>>() + heap_bytes / 16
    }
}

/// A slot has a hash in its high half, and an id plus one in its low half.
#[inline]
fn pack_slot(hash: StateHash, id: usize) -> u64 {
    u64::from(hash.0) << 32 | (id as u64 + 1)
}

#[inline]
fn unpack_slot(slot: u64) -> (StateHash, u32) {
    (StateHash((slot >> 32) as u32), slot as u32 - 1)
}
