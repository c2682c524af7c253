//! The sweep over blocks of sources, for edges that all point one way and come in any order.

use std::hint::cold_path;
use std::ops::Range;
use std::sync::Mutex;

use grundy_csr::Edge;
use grundy_csr::storage::{CountingSorter, EdgeDirection, SourceBlocks};
use grundy_runtime::budget;
use grundy_runtime::cpu::{for_each_prefetched, run_vectorized};
use grundy_runtime::memory::ensure_len;
use grundy_runtime::tasks::{self, Pipeline, lock};

use super::gather::{FinishedRange, Gatherer};
use super::grouped::GroupedEdges;
use super::resolve::{PendingRow, SerialResolver};
use crate::fold::WordView;

/// The memory of a deferred edge while its block is processed.
const DEFERRED_BYTES: usize = 20;
/// A block of this many edges is swept under any budget.
const SMALL_BLOCK_EDGES: usize = 1 << 15;

/// Whether the deferred edges of a few blocks are sure to fit the memory.
pub(super) fn fits_memory(blocks: &SourceBlocks) -> bool {
    let max_edge_count = (0..blocks.block_count())
        .map(|block| blocks.count_edges(block))
        .max()
        .unwrap_or(0);
    let bytes = || {
        (max_edge_count * DEFERRED_BYTES * 2 * tasks::count_threads(blocks.block_count())) as u64
    };
    max_edge_count <= SMALL_BLOCK_EDGES
        || (max_edge_count <= u32::MAX as usize && bytes() <= budget::get_available_bytes())
}

/// Gives every node its result. The blocks must [fit](fits_memory), and all edges must have this direction.
pub(super) fn sweep<V: WordView>(blocks: &SourceBlocks, direction: EdgeDirection, view: V) {
    let (finished, mut resolver) = (
        Mutex::new(FinishedRange::default()),
        SerialResolver::default(),
    );
    let count = blocks.block_count();
    let order = (0..count).map(|index| match direction {
        EdgeDirection::Downward => index,
        EdgeDirection::Upward => count - 1 - index,
    });
    let (_, Ok::<_, !>(())) = Pipeline::over(order, BlockGatherer::default)
        .parallel(|(block, gatherer)| {
            let finished = *lock(&finished);
            gatherer.gather(view, finished, blocks, *block, direction);
            Ok(())
        })
        .in_order(|(block, gatherer)| {
            gatherer.resolve(view, &mut resolver);
            let sources = blocks.get_sources(*block);
            *lock(&finished) = match direction {
                EdgeDirection::Downward => (0..sources.end).into(),
                EdgeDirection::Upward => (sources.start..blocks.node_count()).into(),
            };
            Ok(())
        })
        .run();
}

/// One thread's scratch space.
#[derive(Default)]
struct BlockGatherer<S> {
    words: SourceWords,
    /// A buffer for the deferred edges of one batch.
    batch_buffer: Vec<Edge>,
    deferred: CountingSorter,
    /// The same edges, each after those that it leads to.
    grouped: GroupedEdges,
    /// Gathers those again if many were deferred only for results that do not fit a word.
    wide: Gatherer<S>,
    has_wide_targets: bool,
}

impl<S> BlockGatherer<S> {
    /// Gives a result to each source that has no deferred edge.
    fn gather<V: WordView<Accumulator = S>>(
        &mut self,
        view: V,
        finished: FinishedRange,
        blocks: &SourceBlocks,
        block: usize,
        direction: EdgeDirection,
    ) {
        let sources = blocks.get_sources(block);
        self.words.reset(sources.clone());
        self.deferred.reset(sources.clone());
        blocks.for_each_batch(block, &mut |edges| {
            // Gathering would defer most of these edges, each after a mispredicted branch.
            if finished.is_rarely_targeted(edges) || finished.has_wide_targets(view, edges) {
                return self.deferred.add(edges);
            }
            let batch_buffer = ensure_len(&mut self.batch_buffer, edges.len());
            let len = self.words.gather(view, finished, edges, batch_buffer);
            self.deferred.add(&batch_buffer[..len]);
        });
        self.words.set_all(view);

        self.has_wide_targets = finished.has_wide_targets(view, self.deferred.edges());
        self.grouped.sort(&mut self.deferred, direction);
        if self.has_wide_targets {
            let rows = self.words.iter_rows(&self.grouped);
            let rows = rows.map(|row| (row.source, row.word, row.targets));
            self.wide.gather_rows(view, finished, rows);
        }
    }

    /// Gives the other sources their results. All earlier blocks must have theirs.
    fn resolve<V: WordView<Accumulator = S>>(&mut self, view: V, resolver: &mut SerialResolver<S>) {
        if self.has_wide_targets {
            resolver.resolve(view, self.wide.iter_pending());
        } else {
            resolver.resolve(view, self.words.iter_rows(&self.grouped));
        }
        resolver.close(view);
    }
}

/// What has been gathered for each source of a block.
#[derive(Default)]
struct SourceWords {
    first: u32,
    words: Vec<u64>,
}

impl SourceWords {
    fn reset(&mut self, sources: Range<u32>) {
        self.first = sources.start;
        self.words.clear();
        self.words.resize(sources.len(), 0);
    }

    /// Gathers the edges whose targets are finished and fit a word, writes the others to `deferred`,
    /// and returns how many those are.
    fn gather<V: WordView>(
        &mut self,
        view: V,
        finished: FinishedRange,
        edges: &[Edge],
        deferred: &mut [Edge],
    ) -> usize {
        run_vectorized(
            #[inline(always)]
            move || {
                let (first, words) = (self.first, &mut self.words[..]);
                let (get_word, mut deferred_len) = (finished.restrict_words(view), 0);
                for_each_prefetched(
                    edges,
                    |edge| view.prefetch(edge.target),
                    #[inline(always)]
                    |edge| {
                        if let Some(target_word) = get_word(edge.target) {
                            let word = &mut words[(edge.source - first) as usize];
                            *word = V::join_words(*word, target_word);
                        } else {
                            cold_path();
                            deferred[deferred_len] = edge;
                            deferred_len += 1;
                        }
                    },
                );
                deferred_len
            },
        )
    }

    /// Gives each source the result that follows from its word.
    fn set_all(&self, view: impl WordView) {
        run_vectorized(
            #[inline(always)]
            move || {
                for (&word, source) in self.words.iter().zip(self.first..) {
                    if word != 0 {
                        view.set_word(source, word);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn iter_rows<'g>(
        &self,
        grouped: &'g GroupedEdges,
    ) -> impl ExactSizeIterator<Item = PendingRow<'g>> {
        grouped.iter().map(|(source, targets)| PendingRow {
            source,
            word: self.words[(source - self.first) as usize],
            words: &[],
            targets,
        })
    }
}
