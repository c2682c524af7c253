//! Kahn's algorithm: remove the nodes that no edge enters, level after level.

use fixedbitset::FixedBitSet;
use grundy_runtime::memory::{allocate_empty, reserve};
use grundy_runtime::{budget, tasks};

use super::in_degrees::{InDegrees, Shard};
use super::prefetch_index::PrefetchIndex;
use crate::storage::RowReader;
use crate::{Rows, TASK_EDGES};

/// A level is processed in parallel only if it makes this many tasks.
pub(super) const MIN_LEVEL_TASKS: usize = 4;
/// The counts of this many nodes stay in the cache.
const MAX_CACHED_NODES: u32 = 1 << 21;
/// A level of fewer nodes gives too little notice of which rows come next.
const MIN_PIPELINED_LEVEL: usize = 16;
/// The [`PrefetchIndex`] is built once one in this many nodes has been on such a small level.
const SMALL_LEVEL_RATIO: usize = 256;
/// A level with at least one in this many nodes is sorted through a bit set.
const DENSE_LEVEL_RATIO: usize = 1024;
/// A large level is processed in rounds of this many tasks a thread, whose targets stay in the cache.
const ROUND_TASKS: usize = 16;

/// The nodes that no cycle reaches, level by level, and the offsets of the levels.
pub(super) fn sort(rows: &Rows, nodes_per_task: usize) -> (Vec<u32>, Vec<u32>) {
    let node_count = rows.node_count() as usize;
    let thread_count = tasks::count_threads(node_count / nodes_per_task);
    let mut kahn = Kahn {
        reader: rows.reader(),
        in_degrees: InDegrees::new(rows.node_count()),
        shards: Shard::create_all(thread_count),
        target_buffers: vec![Vec::new(); thread_count],
        small_level_node_count: 0,
        prefetch_index: None,
    };
    tasks::for_each(kahn.shards.iter_mut(), |shard| {
        (rows.targets).for_each_batch(&mut |targets| kahn.in_degrees.increment_all(shard, targets));
    });
    let (mut order, mut offsets, mut freed) = (allocate_empty(node_count), vec![0], Vec::new());
    order.extend(kahn.in_degrees.iter_zeros());
    let mut start = 0;
    while start < order.len() {
        budget::checkpoint();
        reserve(&mut offsets, 1);
        offsets.push(order.len() as u32);
        let level = &order[std::mem::replace(&mut start, order.len())..];
        if level.len() / MIN_LEVEL_TASKS >= nodes_per_task {
            let mut parts = kahn.remove_in_parallel(level, nodes_per_task);
            append_sorted(&mut order, &mut parts, node_count);
        } else {
            kahn.remove_serially(level, &mut freed);
            append_sorted(&mut order, std::slice::from_mut(&mut freed), node_count);
        }
    }
    (order, offsets)
}

/// Moves the distinct nodes of `parts` to `order`, ascending, so that their rows are read forward.
#[inline]
fn append_sorted(order: &mut Vec<u32>, parts: &mut [Vec<u32>], node_count: usize) {
    let (start, len) = (order.len(), parts.iter().map(Vec::len).sum::<usize>());
    let nodes = parts.iter_mut().flat_map(|part| part.drain(..));
    if len <= (node_count / DENSE_LEVEL_RATIO).max(MIN_PIPELINED_LEVEL) {
        nodes.for_each(|node| order.push(node));
        order[start..].sort_unstable();
    } else {
        let mut set = FixedBitSet::with_capacity(node_count);
        nodes.for_each(|node| set.insert(node as usize));
        order.extend(set.ones().map(|node| node as u32));
    }
}

struct Kahn<'r> {
    reader: RowReader<'r>,
    in_degrees: InDegrees,
    shards: Vec<Shard>,
    /// One for each thread.
    target_buffers: Vec<Vec<u32>>,
    small_level_node_count: usize,
    prefetch_index: Option<PrefetchIndex<'r>>,
}

impl Kahn<'_> {
    /// Removes a level's edges on all threads, and returns the nodes that this frees.
    fn remove_in_parallel(&mut self, level: &[u32], nodes_per_task: usize) -> Vec<Vec<u32>> {
        let (rows, thread_count) = (self.reader.rows(), self.target_buffers.len());
        let mut freed = vec![Vec::new(); self.shards.len()];
        for nodes in level.chunks(nodes_per_task.saturating_mul(ROUND_TASKS * thread_count)) {
            let parts = nodes.chunks(nodes.len().div_ceil(thread_count));
            let copies = tasks::map(parts.zip(&mut self.target_buffers), |(nodes, buffer)| {
                copy_targets(rows, nodes, buffer)
            });
            tasks::for_each(self.shards.iter_mut().zip(&mut freed), |(shard, freed)| {
                for (targets, _) in &copies {
                    self.in_degrees.decrement_all(shard, targets, freed);
                }
            });
            let skipped = Vec::from_iter(copies.into_iter().flat_map(|(_, skipped)| skipped));
            self.remove_serially(&skipped, &mut freed[0]);
        }
        freed
    }

    /// Removes a level's edges on this thread, and appends the nodes that this frees to `freed`.
    fn remove_serially(&mut self, level: &[u32], freed: &mut Vec<u32>) {
        let is_cached = self.reader.rows().node_count() <= MAX_CACHED_NODES;
        let is_small = level.len() < MIN_PIPELINED_LEVEL;
        if is_small && !is_cached {
            self.prefetch_small_level(level);
        }
        let in_degrees = &self.in_degrees;
        self.reader.scan_runs(
            level.iter().copied(),
            |row| row.prefetch_successors(|target| in_degrees.prefetch(target)),
            |_, targets| {
                reserve(freed, targets.len());
                for &target in targets {
                    if in_degrees.decrement(target) {
                        freed.push(target);
                    }
                }
            },
        );
    }

    /// Prefetches the counts that removing `level` will change, and the rows that may come next.
    fn prefetch_small_level(&mut self, level: &[u32]) {
        let rows = self.reader.rows();
        self.small_level_node_count += level.len();
        if self.small_level_node_count > rows.node_count() as usize / SMALL_LEVEL_RATIO {
            (self.prefetch_index).get_or_insert_with(|| PrefetchIndex::new(rows));
        }
        for &node in level {
            self.reader.for_each_run(node, |targets| {
                targets
                    .iter()
                    .for_each(|&target| self.in_degrees.prefetch(target));
            });
            if let Some(index) = &self.prefetch_index {
                index.prefetch_successors(node);
            }
        }
    }
}

/// Returns the targets of `nodes`, copied to `buffer`, and the nodes that it skips since their rows are
/// so much longer than the mean that the buffer would grow without bound.
fn copy_targets<'b>(rows: &Rows, nodes: &[u32], buffer: &'b mut Vec<u32>) -> (&'b [u32], Vec<u32>) {
    const MAX_LEN: usize = 4 * ROUND_TASKS * TASK_EDGES;
    let (mut reader, mut skipped, mut len) = (rows.reader(), Vec::new(), 0);
    rows.scan(
        nodes.iter().copied(),
        |_| (),
        |row| {
            if len as u64 + row.degree(rows) > MAX_LEN as u64 {
                skipped.push(row.node);
            } else {
                len = reader.copy_row(row, buffer, len);
            }
        },
    );
    (&buffer[..len], skipped)
}
