//! The parallel phase of a sweep, for edges that are grouped by source.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};
use grundy_csr::Edge;
use grundy_csr::storage::estimate_run_len;
use grundy_runtime::cpu::{self, for_each_prefetched, run_vectorized};
use grundy_runtime::memory::ensure_len;

use super::grouped::GroupedEdges;
use super::resolve::PendingRow;
use crate::fold::WordView;

/// From this length on, a loop over each row beats one over all edges.
const LONG_ROW_LEN: usize = 24;
/// The edges of a batch that decide how it is gathered.
const SAMPLE_LEN: usize = 16;

/// The nodes whose results are final.
#[derive(Clone, Copy, Default)]
pub(super) struct FinishedRange {
    start: u32,
    len: u32,
}

impl From<Range<u32>> for FinishedRange {
    fn from(nodes: Range<u32>) -> Self {
        Self {
            start: nodes.start,
            len: nodes.len() as u32,
        }
    }
}

impl FinishedRange {
    #[inline(always)]
    fn contains(self, node: u32) -> bool {
        node.wrapping_sub(self.start) < self.len
    }

    /// Returns the accumulator of a node, if it is finished and that fits a word.
    #[inline(always)]
    pub(super) fn restrict_words(self, view: impl WordView) -> impl Fn(u32) -> Option<u64> {
        view.restrict_words(self.start..self.start + self.len)
    }

    /// Whether hardly any target is finished, judging by a sample.
    pub(super) fn is_rarely_targeted(self, edges: &[Edge]) -> bool {
        !sample_edges(edges).any(|edge| self.contains(edge.target))
    }

    /// Whether many targets are finished but do not fit a word, judging by a sample.
    pub(super) fn has_wide_targets(self, view: impl WordView, edges: &[Edge]) -> bool {
        let is_large =
            |edge: &&Edge| self.contains(edge.target) && view.get_word(edge.target).is_none();
        sample_edges(edges).filter(is_large).count() >= SAMPLE_LEN / 8
    }
}

fn sample_edges(edges: &[Edge]) -> impl Iterator<Item = &Edge> {
    edges
        .iter()
        .step_by(edges.len().div_ceil(SAMPLE_LEN).max(1))
}

/// One thread's scratch space.
#[derive(Default)]
pub(super) struct Gatherer<S> {
    /// The first `row_count` are left for the resolver.
    rows: Vec<Row>,
    row_count: usize,
    deferred: Vec<u32>,
    /// The accumulators that take more than their row's word, if the rows were gathered one by one.
    words: Vec<u64>,
    word_ends: Vec<usize>,
    ready: Vec<u32>,
    grouped: GroupedEdges,
    accumulator: S,
}

#[derive(Clone, Copy, Default)]
struct Row {
    source: u32,
    /// Where its deferred targets end. They start where those of the row before end.
    deferred_end: u32,
    word: u64,
}

impl<S> Gatherer<S> {
    /// Sets the results that it can. The first and the last row may continue in other batches, so they
    /// are always left to the resolver.
    pub(super) fn gather<V: WordView<Accumulator = S>>(
        &mut self,
        view: V,
        finished: FinishedRange,
        edges: &[Edge],
    ) {
        if estimate_run_len(edges) >= LONG_ROW_LEN || finished.has_wide_targets(view, edges) {
            let mut grouped = std::mem::take(&mut self.grouped);
            grouped.split(edges);
            let rows = grouped.iter().map(|(source, targets)| (source, 0, targets));
            self.gather_rows(view, finished, rows);
            self.grouped = grouped;
            return;
        }
        let rows = ensure_len(&mut self.rows, edges.len());
        let deferred = ensure_len(&mut self.deferred, edges.len());
        self.word_ends.clear();
        self.row_count = run_vectorized(
            #[inline(always)]
            || {
                let row_count = fill_rows(view, finished, edges, rows, deferred);
                set_complete_rows(view, &mut rows[..row_count])
            },
        );
    }

    /// Like [`gather`](Self::gather), for results of any size. Each row is a source, a word that has
    /// been gathered already, and more targets.
    pub(super) fn gather_rows<'t, V: WordView<Accumulator = S>>(
        &mut self,
        view: V,
        finished: FinishedRange,
        rows: impl ExactSizeIterator<Item = (u32, u64, &'t [u32])>,
    ) {
        let (last, mut deferred_end) = (rows.len().wrapping_sub(1), 0);
        self.words.clear();
        self.word_ends.clear();
        ensure_len(&mut self.rows, rows.len());
        dispatch!(cpu::get_simd_level(), simd => for (index, (source, word, targets)) in rows.enumerate() {
            let deferred = (&mut self.deferred, &mut deferred_end);
            let ready = partition_targets(simd, finished, targets, &mut self.ready, deferred);
            V::merge_words(&mut self.accumulator, &[word]);
            view.add(&mut self.accumulator, ready);
            if ready.len() == targets.len() && index != 0 && index != last {
                view.set(source, &mut self.accumulator);
                continue;
            }
            V::drain_words(&mut self.accumulator, &mut self.words);
            let deferred_end = deferred_end as u32;
            self.rows[self.word_ends.len()] = Row { source, deferred_end, word: 0 };
            self.word_ends.push(self.words.len());
        });
        self.row_count = self.word_ends.len();
    }

    /// The rows that the latest batch leaves to the resolver.
    #[inline(always)]
    pub(super) fn iter_pending(&self) -> impl ExactSizeIterator<Item = PendingRow<'_>> {
        let (mut deferred_start, mut word_start) = (0, 0);
        (self.rows[..self.row_count].iter().enumerate()).map(move |(index, row)| {
            let (deferred_end, word_end) = (row.deferred_end as usize, self.word_ends.get(index));
            PendingRow {
                source: row.source,
                word: row.word,
                words: word_end.map_or(&[], |&end| {
                    &self.words[std::mem::replace(&mut word_start, end)..end]
                }),
                targets: &self.deferred
                    [std::mem::replace(&mut deferred_start, deferred_end)..deferred_end],
            }
        })
    }
}

/// Returns the finished targets, and appends the others to the first `deferred_len` of `deferred`.
#[inline(always)]
fn partition_targets<'t, S: Simd>(
    simd: S,
    finished: FinishedRange,
    targets: &[u32],
    ready: &'t mut Vec<u32>,
    (deferred, deferred_len): (&mut Vec<u32>, &mut usize),
) -> &'t [u32] {
    const LANES: usize = 8;
    let ready = ensure_len(ready, targets.len());
    let deferred = &mut ensure_len(deferred, *deferred_len + targets.len())[*deferred_len..];
    // Every target is written to both, and kept in one by advancing.
    let ((vectors, rest), mut len) = (targets.as_chunks::<LANES>(), 0);
    for (index, vector) in (0..).step_by(LANES).zip(vectors) {
        let vector = u32x8::load_array_ref(simd, vector);
        let is_ready = (vector - finished.start).simd_lt(finished.len);
        vector
            .compress(is_ready)
            .store_slice(&mut ready[len..][..LANES]);
        vector
            .compress(!is_ready)
            .store_slice(&mut deferred[index - len..][..LANES]);
        len += is_ready.to_bitmask().count_ones() as usize;
    }
    for (index, &target) in (vectors.len() * LANES..).zip(rest) {
        (ready[len], deferred[index - len]) = (target, target);
        len += usize::from(finished.contains(target));
    }
    *deferred_len += targets.len() - len;
    &ready[..len]
}

/// Writes a row for each source, and returns how many. Every edge rewrites its row: a branch
/// at the end of each row would be mispredicted, and stall the loads of the rows after it.
#[inline(always)]
fn fill_rows<V: WordView>(
    view: V,
    finished: FinishedRange,
    edges: &[Edge],
    rows: &mut [Row],
    deferred: &mut [u32],
) -> usize {
    let Some(first) = edges.first() else { return 0 };
    let (mut source, mut word, mut deferred_end, mut last) = (first.source, 0, 0, 0);
    let get_word = finished.restrict_words(view);
    for_each_prefetched(
        edges,
        |edge| view.prefetch(edge.target),
        #[inline(always)]
        |edge| {
            last += usize::from(edge.source != source);
            word &= u64::from(edge.source == source).wrapping_neg();
            source = edge.source;
            if let Some(target_word) = get_word(edge.target) {
                word = V::join_words(word, target_word);
            } else {
                std::hint::cold_path();
                deferred[deferred_end as usize] = edge.target;
                deferred_end += 1;
            }
            rows[last] = Row {
                source,
                deferred_end,
                word,
            };
        },
    );
    last + 1
}

/// Sets the result of each row that has no deferred edge, moves the others to the front, and returns
/// how many those are.
#[inline(always)]
fn set_complete_rows(view: impl WordView, rows: &mut [Row]) -> usize {
    let (mut unresolved_count, mut deferred_end) = (0, 0);
    for index in 0..rows.len() {
        let row = rows[index];
        if row.deferred_end > deferred_end || index == 0 || index + 1 == rows.len() {
            rows[unresolved_count] = row;
            (unresolved_count, deferred_end) = (unresolved_count + 1, row.deferred_end);
        } else {
            view.set_word(row.source, row.word);
        }
    }
    unresolved_count
}
