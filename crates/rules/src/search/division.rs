//! How threads that start from the same root come to search different states. No result depends on it.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::move_stack::UnsolvedPart;
use crate::hash::StateHash;

const BUSY_SLOT_COUNT: usize = 1 << 12;

/// Spreads the threads over parts that must all be solved. Thread 0 takes them in the order of the
/// rule, and thread 1 in reverse. Each further pair does the same from a pseudo-random start.
#[inline]
pub(crate) fn arrange_for_thread<S>(parts: &mut [UnsolvedPart<S>], thread_index: usize) {
    if thread_index >= 2
        && let Some(first) = parts.first()
    {
        let start = StateHash::new(&(first.hash, thread_index / 2)).to_index(parts.len());
        parts.rotate_left(start);
    }
    if thread_index.is_multiple_of(2) {
        parts.reverse();
    }
}

/// A lossy set of the states that threads of a pruned search are working on, as in the ABDADA algorithm.
/// The default has no slots, and is always empty.
#[derive(Default)]
pub(crate) struct BusyStates(Vec<AtomicU32>);

impl BusyStates {
    pub(crate) fn new() -> Self {
        Self(bytemuck::zeroed_vec(BUSY_SLOT_COUNT))
    }

    pub(crate) fn set(&self, hash: StateHash, is_busy: bool) {
        if let Some(slot) = self.0.get(hash.to_index(BUSY_SLOT_COUNT)) {
            slot.store(if is_busy { hash.0 } else { 0 }, Relaxed);
        }
    }

    /// Moves the last move that no thread is searching to the end of `parts`.
    pub(crate) fn defer_moves<S>(&self, parts: &mut [UnsolvedPart<S>]) {
        let is_busy = |part: &UnsolvedPart<S>| {
            let slot = self.0.get(part.hash.to_index(BUSY_SLOT_COUNT));
            slot.is_some_and(|slot| slot.load(Relaxed) == part.hash.0)
        };
        let mut start = parts.len();
        for move_parts in parts.chunk_by(|a, b| a.move_index == b.move_index).rev() {
            let len = move_parts.len();
            start -= len;
            if !move_parts.iter().any(is_busy) {
                return parts[start..].rotate_left(len);
            }
        }
    }
}
