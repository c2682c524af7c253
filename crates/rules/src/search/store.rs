//! Everything that is known about a game: the table of results, and the caller's hints.

use std::hash::Hash;

use grundy_values::Nimber;

use super::knowledge::{Knowledge, Record, ValueSet};
use crate::hash::StateHash;
use crate::memory::OutOfMemory;
use crate::table::{IdBlock, StateTable};

/// A smaller table cannot hold the results for one state's moves.
const MIN_EVICTION_CAPACITY: usize = 16;

type Hint<'a, S, T> = Option<Box<dyn Fn(&S) -> T + Send + Sync + 'a>>;

pub(crate) struct Store<'a, S> {
    pub(crate) table: StateTable<S, Record>,
    pub(crate) is_pruned: bool,
    pub(crate) estimate_cost: Hint<'a, S, u32>,
    pub(crate) find_known_value: Hint<'a, S, Option<Nimber>>,
}

impl<S: Hash + Eq> Store<'_, S> {
    pub(crate) fn new(is_pruned: bool) -> Self {
        Self {
            table: StateTable::new(),
            is_pruned,
            estimate_cost: None,
            find_known_value: None,
        }
    }

    pub(crate) fn look_up(&self, state: &S, hash: StateHash) -> Knowledge {
        self.resolve(state, self.table.find(state, hash))
    }

    /// The knowledge about `state`, given the result of its look-up in the table.
    pub(crate) fn resolve(&self, state: &S, found: Option<(u32, &Record)>) -> Knowledge {
        if let Some((_, record)) = found {
            return record.knowledge();
        }
        match self.find_known_value.as_ref().and_then(|find| find(state)) {
            Some(Nimber(value)) => Knowledge::Exact(value),
            None => Knowledge::OneOf(ValueSet::ALL),
        }
    }

    /// Stores `knowledge`, with an id that has been reserved.
    pub(crate) fn record(
        &self,
        ids: &mut IdBlock,
        key: (S, StateHash),
        knowledge: Knowledge,
        priority: u8,
    ) {
        let record = Record::new(knowledge, priority);
        if let Err(id) = self.table.insert(ids, key, record) {
            self.table.entry(id).1.merge(knowledge, priority);
        }
    }

    /// Grows a full table up to `max_capacity`, or else evicts from it if the search is pruned. Returns
    /// whether it has evicted.
    pub(crate) fn make_room(&mut self, max_capacity: usize) -> Result<bool, OutOfMemory> {
        match self.table.grow(max_capacity) {
            Ok(()) => Ok(false),
            Err(_) if self.evict(self.table.capacity()) => Ok(true),
            Err(error) => Err(error),
        }
    }

    /// Lowers the table's capacity to `capacity`, and keeps half as many entries: those of the highest
    /// priority. It takes O(entries), and invalidates every [`IdBlock`]. Returns false, and does
    /// nothing, if the search is exhaustive or `capacity` is too small.
    pub(crate) fn evict(&mut self, capacity: usize) -> bool {
        if !self.is_pruned || capacity < MIN_EVICTION_CAPACITY {
            return false;
        }
        let mut quotas = [0; 256];
        for record in self.table.values() {
            quotas[usize::from(record.priority())] += 1;
        }
        let mut free_count = capacity / 2;
        for quota in quotas.iter_mut().rev() {
            *quota = free_count.min(*quota);
            free_count -= *quota;
        }
        self.table.retain(capacity, |record| {
            let quota = &mut quotas[usize::from(record.priority())];
            quota.checked_sub(1).map(|rest| *quota = rest).is_some()
        });
        true
    }
}
