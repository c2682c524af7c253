//! Parities in one pass, for as long as parents come before their children.
//!
//! The *frontier* is the first node whose parity is unknown. Threads look up the parents of their
//! batches in parallel, which is random access to all nodes and the slow part. That resolves every node
//! whose parent is below the frontier. The others have recent parents, which are in the cache: the
//! thread that moves the frontier to their batch resolves them in order.

use std::collections::BTreeMap;
use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use grundy_runtime::cpu::{PREFETCH_DISTANCE, prefetch, run_vectorized};
use grundy_runtime::memory::allocate_zeroed;
use grundy_runtime::tasks::{lock, split_range};

use super::Shape;
use crate::node_set::{NodeSet, WORD_BITS};

/// Further threads, and those outside the pool, share tables, which holds those to 2 bytes a node.
const MAX_TABLE_COUNT: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Sweep {
    /// The nodes at odd depths. Only the holder of `waiting` writes to it.
    odd: Vec<AtomicU64>,
    frontier: AtomicU32,
    /// Whether the frontier has met a parent that is not lower than its child, and so stays there.
    is_blocked: AtomicBool,
    /// The batches beyond the frontier, by their first node.
    waiting: Mutex<BTreeMap<usize, Batch>>,
    tables: [Mutex<ParentTable>; MAX_TABLE_COUNT],
}

/// One thread's view of the parents. Atomic writes to a shared table would take twice as long.
#[derive(Debug, Default)]
struct ParentTable {
    /// For each 64 nodes, those at odd depths and those that have a child, in one cache line.
    words: Vec<[u64; 2]>,
    /// How many words have their final parities.
    copied_count: usize,
}

#[derive(Debug)]
pub(super) struct Batch {
    pub(super) nodes: Range<usize>,
    pub(super) parents: Vec<u32>,
    /// The frontier at the time of the look-ups.
    frontier: u32,
    /// For each word of nodes, those whose parents seemed even, and the highest parent.
    lookups: Vec<(u64, u32)>,
}

impl Sweep {
    pub(super) fn new(node_count: usize, root: u32) -> Self {
        Self {
            odd: allocate_zeroed(node_count.div_ceil(WORD_BITS)),
            frontier: AtomicU32::new((root == 0).into()),
            ..Self::default()
        }
    }

    /// Takes the parents of `nodes`, and marks them as having a child. Returns false if the sweep is
    /// blocked, and so has not kept them.
    pub(super) fn add(&self, nodes: Range<usize>, parents: &[u32]) -> bool {
        let table_index = rayon::current_thread_index().unwrap_or(0);
        let mut table = lock(&self.tables[table_index % MAX_TABLE_COUNT]);
        let frontier = self.frontier.load(Acquire);
        table.copy_parities(&self.odd, frontier as usize);
        let look_up = |children: Range<usize>| {
            let parents = &parents[children.start - nodes.start..];
            run_vectorized(
                #[inline(always)]
                || table.look_up(children, parents),
            )
        };
        let lookups = split_range(nodes.clone(), WORD_BITS).map(look_up).collect();
        drop(table);
        if self.is_blocked.load(Relaxed) {
            return false;
        }
        let parents = parents.to_vec();
        self.advance(Batch {
            nodes,
            parents,
            frontier,
            lookups,
        });
        true
    }

    fn advance(&self, batch: Batch) {
        let mut waiting = lock(&self.waiting);
        waiting.insert(batch.nodes.start, batch);
        while let Some(batch) = waiting.get(&(self.frontier.load(Relaxed) as usize)) {
            let Range { start, end } = batch.nodes;
            if !run_vectorized(
                #[inline(always)]
                || batch.resolve(&self.odd),
            ) {
                return self.is_blocked.store(true, Relaxed);
            }
            waiting.remove(&start);
            self.frontier.store(end as u32, Release);
        }
    }

    /// Returns the shape, whose parities are right below the frontier; the frontier; and the batches
    /// that it has not passed.
    pub(super) fn finish(self) -> (Shape, usize, Vec<Batch>) {
        let mut inner = NodeSet::new(self.odd.len() * WORD_BITS);
        for table in &self.tables {
            for (word, [_, marks]) in inner.words.iter_mut().zip(&lock(table).words) {
                *word |= marks;
            }
        }
        let words = self.odd.into_iter().map(AtomicU64::into_inner).collect();
        let waiting = std::mem::take(&mut *lock(&self.waiting))
            .into_values()
            .collect();
        let shape = Shape {
            odd: NodeSet { words },
            inner,
        };
        (shape, self.frontier.into_inner() as usize, waiting)
    }
}

impl ParentTable {
    fn copy_parities(&mut self, odd: &[AtomicU64], frontier: usize) {
        if self.words.is_empty() {
            self.words = allocate_zeroed(odd.len());
        }
        let words = self
            .words
            .iter_mut()
            .zip(odd)
            .take(frontier.div_ceil(WORD_BITS));
        for ([copy, _], odd) in words.skip(self.copied_count) {
            *copy = odd.load(Relaxed);
        }
        self.copied_count = frontier / WORD_BITS;
    }

    /// Marks the parents of one word of `children`, which come first in `parents`.
    #[inline(always)]
    fn look_up(&mut self, children: Range<usize>, parents: &[u32]) -> (u64, u32) {
        let (words, len) = (&mut self.words[..], children.len());
        let later = &parents[PREFETCH_DISTANCE.min(parents.len() - len)..];
        let max_parent = parents[..len].iter().copied().fold(0, u32::max);
        // A parent that is out of range blocks the sweep.
        if max_parent as usize / WORD_BITS >= words.len() {
            return (0, max_parent);
        }
        let mut odd_parents = 0_u64;
        for (&parent, &later) in parents[..len].iter().zip(later).rev() {
            prefetch(words, later as usize / WORD_BITS);
            let [odd, inner] = &mut words[parent as usize / WORD_BITS];
            *inner |= 1_u64.wrapping_shl(parent);
            odd_parents = 2 * odd_parents + (odd.wrapping_shr(parent) & 1);
        }
        let even_parents = !odd_parents & u64::MAX >> (WORD_BITS - len);
        (even_parents << (children.start % WORD_BITS), max_parent)
    }
}

impl Batch {
    /// Writes the parities of the batch at the frontier. Fails if a parent is not lower than its child.
    #[inline(always)]
    fn resolve(&self, odd: &[AtomicU64]) -> bool {
        let child_ranges = split_range(self.nodes.clone(), WORD_BITS);
        for (children, &(even_parents, max_parent)) in child_ranges.zip(&self.lookups) {
            let index = children.start / WORD_BITS;
            let mut word = odd[index].load(Relaxed) | even_parents;
            if max_parent >= self.frontier {
                let parents = &self.parents[children.start - self.nodes.start..];
                for (child, &parent) in children.zip(parents) {
                    if parent < self.frontier {
                        continue;
                    }
                    if parent as usize >= child {
                        return false;
                    }
                    let parent_index = parent as usize / WORD_BITS;
                    let stored_word = odd[parent_index].load(Relaxed);
                    let parent_word =
                        select_unpredictable(parent_index == index, word, stored_word);
                    let bit = child % WORD_BITS;
                    word = (word | 1 << bit) ^ (parent_word.wrapping_shr(parent) & 1) << bit;
                }
            }
            odd[index].store(word, Relaxed);
        }
        true
    }
}
