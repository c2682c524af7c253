//! Gives labels their ids, and at the end tells which node each id is.

use std::borrow::Cow;
use std::cell::Cell;
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use grundy_csr::MAX_NODES;
use grundy_csr::feed::{NO_NODE, RankedSet, Renumbering};
use grundy_runtime::cpu::{for_each_prefetched, prefetch, run_vectorized};
use grundy_runtime::memory::{allocate_empty, allocate_resident, allocate_zeroed};
use grundy_runtime::tasks::lock;
use rayon::slice::ParallelSliceMut;

use super::queries::Queries;
use crate::error::TableError;
use crate::key_table::{BATCH_KEYS, Entry, KeyTable, LOOKAHEAD};
use crate::labels::{Labels, Names, NodeNumbers};

/// The labels so far. Dense numbers are their own ids, and other labels have the ids after those.
///
/// All threads look labels up while one interns new ones. They wait only while the table grows, or
/// to compare long names.
pub(super) struct LabelInterner {
    table: RwLock<KeyTable>,
    /// `None` if the labels are numbers.
    names: Option<RwLock<Names<'static>>>,
    /// The dense numbers, and the number of keys in the table.
    counts: Mutex<(DenseRange, u32)>,
}

impl LabelInterner {
    pub(super) fn new(dense: DenseRange, capacity: usize, has_names: bool) -> Self {
        let names = Names::from_parts(vec![0], Vec::new()).ok();
        Self {
            table: KeyTable::with_capacity(capacity).into(),
            names: names.filter(|_| has_names).map(RwLock::new),
            counts: (dense, 0).into(),
        }
    }

    pub(super) fn dense_bound(&self) -> u32 {
        lock(&self.counts).0.bound
    }

    /// Answers and removes the `queries` whose labels are interned.
    pub(super) fn look_up(&self, queries: &mut Queries, ids: &mut [u32]) {
        let mut are_found = !queries.has_long_names();
        for entries in queries.entries().chunks(BATCH_KEYS) {
            are_found &= read(&self.table).find_all(entries, ids);
            if let Some(names) = self.names.as_ref().filter(|_| queries.has_long_names()) {
                verify_names(&read(names), entries, queries, ids);
            }
        }
        match are_found {
            true => queries.clear(),
            false => queries.retain_unanswered(ids),
        }
    }

    /// Answers all `queries`, with new ids for new labels. Batches must come one at a time, in file
    /// order, and `cell_count` counts their cells so far.
    pub(super) fn intern_new_labels(
        &self,
        queries: &Queries,
        ids: &mut [u32],
        cell_count: u64,
    ) -> Result<(), TableError> {
        let (entries, (mut dense, mut key_count)) = (queries.entries(), *lock(&self.counts));
        let max_key_count = key_count as usize + entries.len();
        if !read(&self.table).has_room(max_key_count) {
            write(&self.table).grow(max_key_count);
        }
        let (table, mut names) = (read(&self.table), self.names.as_ref().map(write));
        for entry in entries.iter().take(LOOKAHEAD) {
            table.prefetch(entry.key);
        }
        for (index, entry) in entries.iter().enumerate() {
            table.prefetch(entries.get(index + LOOKAHEAD).unwrap_or(entry).key);
            if let Some(id) = dense.assign_id(entry.key.number(), cell_count) {
                ids[entry.index as usize] = id;
                continue;
            }
            let known = names.as_ref().filter(|_| entry.key.is_hashed());
            let is_match = |id| known.is_none_or(|names| names.get(id) == queries.get_name(entry));
            let next_id = dense.bound + key_count;
            let id = table.find_or_insert(entry.key, next_id, is_match);
            if id == MAX_NODES {
                return Err(TableError::TooManyNodes);
            } else if let Some(names) = names.as_mut().filter(|_| id == next_id) {
                names.push(queries.get_name(entry));
            }
            key_count += u32::from(id == next_id);
            ids[entry.index as usize] = id;
        }
        *lock(&self.counts) = (dense, key_count);
        Ok(())
    }

    /// The number of ids, the node of each, and the labels, given the ids that each worker has seen.
    pub(super) fn finish(self, seen: &[NumberSet]) -> (u32, Renumbering<'static>, Labels<'static>) {
        let (range, key_count) = *lock(&self.counts);
        if let Some(names) = self.names {
            drop(self.table);
            let mut names = names.into_inner().unwrap_or_else(PoisonError::into_inner);
            names.shrink_to_fit();
            return (key_count, Renumbering::Identity, Labels::Names(names));
        }
        let dense = NumberSet::rank_union(seen, range.bound);
        let mut sparse = allocate_empty(key_count as usize);
        sparse.extend(read(&self.table).entries());
        drop(self.table);
        sparse.par_sort_unstable_by_key(|entry| entry.key.number());
        let labels = collect_numbers(&dense, &sparse);
        if sparse.is_empty() {
            let used_bound = dense.last().map_or(0, |last| last + 1);
            let id_count = used_bound.max(range.expected_bound);
            let subset = (dense.len() < id_count).then_some(Renumbering::Subset(Cow::Owned(dense)));
            return (id_count, subset.unwrap_or_default(), labels);
        }
        let id_count = range.bound + key_count;
        let mut nodes = allocate_resident(id_count as usize);
        for (node, id) in nodes.iter_mut().zip(0..range.bound) {
            *node = dense.get(id).unwrap_or(NO_NODE);
        }
        for (entry, node) in sparse.iter().zip(dense.len()..) {
            nodes[entry.index as usize] = node;
        }
        let (nodes, node_count) = (nodes.into(), labels.len());
        (id_count, Renumbering::Table { nodes, node_count }, labels)
    }
}

/// Resets to `NO_NODE` each id that a hash has matched, and whose name differs.
fn verify_names(names: &Names<'_>, entries: &[Entry], queries: &Queries, ids: &mut [u32]) {
    for (index, entry) in entries.iter().enumerate() {
        // An offset is fetched well ahead, and the name that it points to once it has arrived.
        let get_id = |distance| ids[entries.get(index + distance).unwrap_or(entry).index as usize];
        prefetch(names.offsets(), get_id(LOOKAHEAD) as usize);
        if let Some(&start) = names.offsets().get(get_id(LOOKAHEAD / 2) as usize) {
            prefetch(names.text(), start as usize);
            // Comparing loads a whole vector, which may reach into the next cache line.
            prefetch(names.text(), start as usize + 31);
        }
        let id = &mut ids[entry.index as usize];
        if entry.key.is_hashed() && *id != NO_NODE && names.get(*id) != queries.get_name(entry) {
            *id = NO_NODE;
        }
    }
}

fn read<T>(lock: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    lock.read().unwrap_or_else(PoisonError::into_inner)
}

fn write<T>(lock: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    lock.write().unwrap_or_else(PoisonError::into_inner)
}

/// The labels of the `dense` numbers, and of the `sparse` ones, which ascend above them.
fn collect_numbers(dense: &RankedSet, sparse: &[Entry]) -> Labels<'static> {
    let count = dense.len() + sparse.len() as u32;
    let sparse = || sparse.iter().map(|entry| entry.key.number());
    let numbers = || dense.members().map(u64::from).chain(sparse());
    let first = numbers().next().unwrap_or_default();
    let last = sparse().next_back().or(dense.last().map(u64::from));
    if last.is_none_or(|last| last - first < count.into()) {
        return Labels::Range { first, count };
    }
    let mut list = allocate_empty(count as usize);
    numbers().for_each(|number| list.push(number));
    Labels::Numbers(NodeNumbers(list.into()))
}

const WORD_BITS: u32 = u32::BITS;

/// The numbers that are their own ids: all below a bound, which is zero if there are none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct DenseRange {
    /// One more than the largest number in the sample.
    pub(super) expected_bound: u32,
    pub(super) bound: u32,
    may_grow: bool,
}

impl DenseRange {
    pub(super) fn new(expected_bound: u32) -> Self {
        Self {
            expected_bound,
            bound: add_margin(expected_bound),
            may_grow: true,
        }
    }

    /// The id of `number`, if that is the number itself. The range grows with the `cell_count` of
    /// the file so far, until a number is too far out for that.
    #[inline]
    pub(super) fn assign_id(&mut self, number: u64, cell_count: u64) -> Option<u32> {
        if number >= self.bound.into() && self.may_grow {
            let max_bound = (u64::from(self.expected_bound) + cell_count).min(MAX_NODES.into());
            self.may_grow = number < max_bound;
            if self.may_grow {
                self.bound = add_margin(number as u32);
            }
        }
        (number < self.bound.into()).then_some(number as u32)
    }

    /// The peak memory of a feed: for each id a label, a node, and a few bits in each slot's set.
    pub(super) fn max_bytes(self) -> u64 {
        u64::from(self.bound) * (15 + rayon::current_num_threads() as u64 / 2)
    }
}

fn add_margin(number: u32) -> u32 {
    number.saturating_add(number / 8 + 1).min(MAX_NODES)
}

/// A bit for each number up to the largest.
#[derive(Debug, Default)]
pub(super) struct NumberSet {
    words: Vec<u32>,
}

impl NumberSet {
    pub(super) fn extend(&mut self, numbers: &[u32]) {
        let get_index = |number: u32| (number / WORD_BITS) as usize;
        let max_number = run_vectorized(
            #[inline(always)]
            || numbers.iter().copied().fold(0, u32::max),
        );
        let len = get_index(max_number) + 1;
        if len > self.words.len() {
            let smaller = std::mem::replace(&mut self.words, allocate_zeroed(len + len / 2));
            self.words[..smaller.len()].copy_from_slice(&smaller);
        }
        let words = Cell::from_mut(&mut self.words[..]).as_slice_of_cells();
        let insert = |number: u32| {
            words[get_index(number)].update(|word| word | 1 << (number % WORD_BITS));
        };
        run_vectorized(
            #[inline(always)]
            || for_each_prefetched(numbers, |number| prefetch(words, get_index(number)), insert),
        );
    }

    /// The members of any of the `sets` that are below `bound`.
    pub(super) fn rank_union(sets: &[Self], bound: u32) -> RankedSet {
        RankedSet::new((0..bound.div_ceil(WORD_BITS)).map(|index| {
            let words = sets.iter().filter_map(|set| set.words.get(index as usize));
            let excess_bits = WORD_BITS.saturating_sub(bound - index * WORD_BITS);
            words.fold(0, |all, word| all | word) & u32::MAX >> excess_bits
        }))
    }
}
