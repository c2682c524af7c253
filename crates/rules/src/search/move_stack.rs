//! The moves of the states on one thread's path.
//!
//! Keeping them avoids calling the rule again. But in a game such as Kayles, the first descent lists
//! nearly all moves of the game. So past a limit the stack is cleared, and a state's moves are listed
//! again when the search returns to it. The limit is several times the longest list, so the repeated
//! work is at most proportional to the new work.

use std::hash::Hash;

use super::knowledge::{Knowledge, Query, ValueSet};
use super::store::Store;
use crate::hash::StateHash;
use crate::memory::{OutOfMemory, Reservation};
use crate::moves::Moves;

/// The stack can always hold this many lists as long as the longest.
const MIN_LIST_COUNT: usize = 4;

/// What is known of one move.
#[derive(Clone, Default)]
pub(crate) struct MoveSum {
    /// The nim-sum of its solved parts.
    pub(crate) value: u64,
    pub(crate) unsolved_count: u32,
    /// That of its costliest part.
    pub(crate) cost: f32,
}

impl MoveSum {
    /// What to ask about the move's next unsolved part, to decide whether the move has the value `target`.
    #[inline]
    pub(crate) fn get_query(&self, target: Option<u8>) -> Query {
        match target {
            Some(target) if self.unsolved_count == 1 => {
                Query::for_value(self.value ^ u64::from(target))
            }
            _ => Query::Value,
        }
    }
}

pub(crate) struct UnsolvedPart<S> {
    pub(crate) state: S,
    pub(crate) hash: StateHash,
    pub(crate) move_index: u32,
    /// As of the time at which it was listed.
    pub(crate) possible_values: ValueSet,
    pub(crate) cost: f32,
}

/// The location of one state's moves in the stack. The default is never valid.
#[derive(Clone, Copy, Default)]
pub(crate) struct MoveList {
    generation: u64,
    sums_start: usize,
    parts_start: usize,
}

pub(crate) struct MoveStack<S> {
    sums: Vec<MoveSum>,
    /// The next to search is last. Those of one move are adjacent.
    parts: Vec<UnsolvedPart<S>>,
    /// The limit on the total length of `sums` and `parts`.
    pub(crate) max_len: usize,
    /// Incremented whenever the stack is cleared.
    generation: u64,
    memory: Reservation,
}

impl<S: Hash + Eq> MoveStack<S> {
    pub(crate) fn new(max_len: usize, memory: Reservation) -> Self {
        Self {
            sums: Vec::new(),
            parts: Vec::new(),
            max_len,
            generation: 1,
            memory,
        }
    }

    pub(crate) fn contains(&self, list: MoveList) -> bool {
        list.generation == self.generation
    }

    /// Drains `moves` into a new list, looking up every part.
    pub(crate) fn push_list(
        &mut self,
        moves: &mut Moves<S>,
        store: &Store<'_, S>,
    ) -> Result<MoveList, OutOfMemory> {
        let (move_count, part_count) = (moves.move_count, moves.parts.len());
        self.max_len = self.max_len.max(MIN_LIST_COUNT * (move_count + part_count));
        if self.sums.len() + self.parts.len() > self.max_len {
            self.sums.clear();
            self.parts.clear();
            self.generation += 1;
        }
        self.memory.reserve(&mut self.sums, move_count)?;
        let sample = moves.parts.first().map(|part| &part.state);
        self.memory
            .reserve_states(&mut self.parts, part_count, sample)?;
        let list = MoveList {
            generation: self.generation,
            sums_start: self.sums.len(),
            parts_start: self.parts.len(),
        };
        self.sums
            .resize(list.sums_start + move_count, MoveSum::default());
        let sums = &mut self.sums[list.sums_start..];
        store.table.find_all(&mut moves.parts, |part, found| {
            let sum = &mut sums[part.move_index as usize];
            match store.resolve(&part.state, found) {
                Knowledge::Exact(value) => sum.value ^= value,
                Knowledge::OneOf(possible_values) => {
                    sum.unsolved_count += 1;
                    self.parts.push(UnsolvedPart {
                        state: part.state,
                        hash: part.hash,
                        move_index: part.move_index,
                        possible_values,
                        cost: 0.0,
                    });
                }
            }
        });
        Ok(list)
    }

    /// Removes from `values` the value of each solved move of the top list.
    pub(crate) fn remove_reached_values(&self, list: MoveList, values: &mut ValueSet) {
        let sums = self.sums[list.sums_start..].iter();
        for sum in sums.filter(|sum| sum.unsolved_count == 0) {
            values.remove(sum.value);
        }
    }

    /// Removes each part of the top list that is known not to give its move the value `target`.
    pub(crate) fn remove_refuted_parts(&mut self, list: MoveList, target: u8) {
        let sums = &self.sums[list.sums_start..];
        let refuted_parts = self.parts.extract_if(list.parts_start.., |part| {
            let query = sums[part.move_index as usize].get_query(Some(target));
            Knowledge::OneOf(part.possible_values).answers(query)
        });
        refuted_parts.for_each(drop);
    }

    /// The moves and the unsolved parts of the top list.
    pub(crate) fn list_mut(&mut self, list: MoveList) -> (&mut [MoveSum], &mut [UnsolvedPart<S>]) {
        (
            &mut self.sums[list.sums_start..],
            &mut self.parts[list.parts_start..],
        )
    }

    /// Takes the next part of the top list.
    pub(crate) fn pop_part(&mut self, list: MoveList) -> Option<UnsolvedPart<S>> {
        let has_part = self.parts.len() > list.parts_start;
        self.parts.pop_if(|_| has_part)
    }

    /// Removes `list` and all above it, unless the stack has been cleared since it was pushed.
    pub(crate) fn truncate(&mut self, list: MoveList) {
        if self.contains(list) {
            self.sums.truncate(list.sums_start);
            self.parts.truncate(list.parts_start);
        }
    }
}
