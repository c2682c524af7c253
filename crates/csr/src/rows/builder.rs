//! Stores runs of edges as they arrive, and indexes them.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use grundy_runtime::budget;
use grundy_runtime::memory::{allocate_resident, allocate_zeroed};
use grundy_runtime::spill::{Address, SpillWriter};
use grundy_runtime::tasks::{self, lock};

use super::Rows;
use super::index::RowIndexBuilder;
use super::merge::RunMerger;
use super::run::Run;
use crate::Edge;
use crate::feed::END_OF_MOVE;
use crate::storage::{
    BatchStats, CountingSorter, EdgeDirection, EdgeStats, SourceBlocks, split_runs,
};

/// A block is sorted in portions of this many edges, or fewer under a tight budget.
const MAX_PORTION_EDGES: u64 = 1 << 19;
/// Each portion may add a run to each row, so it has at least this many edges a source.
const MIN_PORTION_DEGREE: usize = 16;
/// A writer waits for the index only once it has this many runs to insert.
const MAX_PENDING_RUNS: usize = 1 << 16;

pub(crate) struct RowsBuilder {
    expected_node_count: u32,
    /// Whether the edges are [`SumMoves`](crate::feed::SumMoves), so that no move may be split.
    pub(crate) has_moves: bool,
    /// Behind a lock, since an atomic swap for each run would cost ten times as much.
    index: Mutex<RowIndexBuilder>,
    is_fragmented: AtomicBool,
    first_writer: Mutex<SpillWriter<u32>>,
}

/// One thread's share of the rows.
pub(crate) struct RowWriter {
    targets: SpillWriter<u32>,
    /// The source and the end of each run in the latest batch.
    run_ends: Vec<(u32, u32)>,
    merger: RunMerger,
    /// The runs that are not in the index yet, and the number of nodes that they need there.
    pending_runs: Vec<(u32, Run)>,
    node_count: u32,
    pub(crate) stats: EdgeStats,
}

impl RowsBuilder {
    pub(crate) fn new(expected_node_count: u32, has_moves: bool) -> Self {
        Self {
            expected_node_count,
            has_moves,
            index: Mutex::default(),
            is_fragmented: AtomicBool::new(false),
            first_writer: Mutex::default(),
        }
    }

    pub(crate) fn create_writer(&self) -> RowWriter {
        RowWriter {
            targets: lock(&self.first_writer).create_sibling(),
            run_ends: Vec::new(),
            merger: RunMerger::default(),
            pending_runs: Vec::new(),
            node_count: self.expected_node_count,
            stats: EdgeStats::default(),
        }
    }

    /// Whether rows have arrived in so many runs that further edges are cheaper to sort.
    pub(crate) fn is_fragmented(&self) -> bool {
        self.is_fragmented.load(Relaxed)
    }

    pub(crate) fn add(&self, writer: &mut RowWriter, edges: &[Edge], stats: BatchStats) {
        writer.stats += stats.edges;
        writer.node_count = writer.node_count.max(stats.node_count);
        for edges in edges.chunks(Run::MAX_SEGMENT_LEN) {
            let (address, targets) = writer.targets.append(edges.len());
            split_runs(edges, targets, &mut writer.run_ends);
            writer.merger.merge(targets, &mut writer.run_ends);
            self.index_batch(writer, address);
        }
    }

    fn add_sorted(&self, writer: &mut RowWriter, sorter: &mut CountingSorter) {
        let (address, targets) = writer.targets.append(sorter.edges().len());
        sorter.sort(EdgeDirection::Downward, targets, &mut writer.run_ends);
        self.index_batch(writer, address);
    }

    /// Queues the runs of the batch at `address`, and inserts the queue unless the index is busy.
    fn index_batch(&self, writer: &mut RowWriter, address: Address) {
        let mut start = 0;
        for &(source, end) in &writer.run_ends {
            while start < end as usize {
                let run = Run::new(address, start..end as usize);
                writer.pending_runs.push((source, run));
                start += run.len();
            }
        }
        let index = match writer.pending_runs.len() {
            MAX_PENDING_RUNS.. => Some(lock(&self.index)),
            _ => self.index.try_lock().ok(),
        };
        if let Some(mut index) = index {
            writer.flush(&mut index);
            self.is_fragmented.store(index.is_fragmented(), Relaxed);
        }
    }

    /// Like [`finish`](Self::finish), after adding the edges of `blocks`, which has all the nodes.
    pub(crate) fn finish_with(self, blocks: SourceBlocks, mut writers: Vec<RowWriter>) -> Rows {
        let (node_count, block_stats) = (blocks.node_count(), blocks.stats());
        // A sparse index stays mostly untouched.
        let is_dense = block_stats.edge_count > u64::from(node_count) / 8;
        let allocate = if is_dense {
            allocate_resident
        } else {
            allocate_zeroed
        };
        lock(&self.index).grow(node_count, allocate);
        let used_blocks = (0..blocks.block_count()).filter(|&block| blocks.count_edges(block) > 0);
        let used_blocks = Vec::from_iter(used_blocks);
        // The sorters of all threads take a sixteenth of the budget at most.
        let edge_bytes = 16 * size_of::<Edge>() * tasks::count_threads(used_blocks.len());
        let portion_len = MAX_PORTION_EDGES.min(budget::get_limit() / edge_bytes as u64) as usize;
        let states = tasks::fold(
            used_blocks.into_iter(),
            || (self.create_writer(), CountingSorter::default()),
            |(writer, sorter), block| self.add_block(writer, sorter, &blocks, block, portion_len),
        );
        drop(blocks);
        writers.extend(states.into_iter().map(|(writer, _)| writer));
        let mut rows = self.finish(node_count, writers);
        rows.stats += block_stats;
        rows
    }

    fn add_block(
        &self,
        writer: &mut RowWriter,
        sorter: &mut CountingSorter,
        blocks: &SourceBlocks,
        block: usize,
        portion_len: usize,
    ) {
        let sources = blocks.get_sources(block);
        let portion_len = portion_len.max(MIN_PORTION_DEGREE * sources.len());
        let portion_len = portion_len.min(Run::MAX_SEGMENT_LEN / 2);
        sorter.reset(sources.clone());
        blocks.for_each_batch(block, &mut |mut batch| {
            if sorter.edges().len() >= portion_len
                && let Some(len) = self.find_portion_end(batch)
            {
                sorter.add(&batch[..len]);
                batch = &batch[len..];
                self.add_sorted(writer, sorter);
                sorter.reset(sources.clone());
            }
            sorter.add(batch);
        });
        self.add_sorted(writer, sorter);
    }

    /// The first index in `batch` at which a portion may end.
    fn find_portion_end(&self, batch: &[Edge]) -> Option<usize> {
        let is_boundary = |edge: &Edge| !self.has_moves || edge.target == END_OF_MOVE;
        batch.iter().position(is_boundary).map(|index| index + 1)
    }

    pub(crate) fn finish(self, node_count: u32, writers: Vec<RowWriter>) -> Rows {
        let mut index = std::mem::take(&mut *lock(&self.index));
        index.grow(node_count, allocate_zeroed);
        let (mut stats, mut targets) = (EdgeStats::default(), Vec::new());
        for mut writer in writers {
            writer.flush(&mut index);
            stats += writer.stats;
            targets.push(writer.targets);
        }
        Rows {
            index: index.finish(node_count),
            targets: targets.into_iter().collect(),
            stats,
        }
    }
}

impl RowWriter {
    fn flush(&mut self, index: &mut RowIndexBuilder) {
        index.grow(self.node_count, allocate_zeroed);
        index.insert(&self.pending_runs);
        self.pending_runs.clear();
    }
}
