//! Reads the rows of scattered nodes at the bandwidth of memory, not at its latency.
//!
//! Reading a row takes up to three dependent cache misses: its index entry, its targets, and the
//! caller's data about those targets. A software pipeline starts each of them some rows in advance.

use grundy_runtime::budget;
use grundy_runtime::cpu::prefetch;

use super::{Rows, Run, read_count};

/// How many rows ahead targets are prefetched. Index entries are prefetched twice as far ahead.
const ROWS_AHEAD: usize = 32;
/// How many rows ahead the caller's data is prefetched.
const DATA_ROWS_AHEAD: usize = 8;
/// Of a row with several runs, this many are prefetched.
const MAX_PREFETCHED_RUNS: usize = 4;
const CACHE_LINE_TARGETS: usize = 16;
/// Further into a run than this, the hardware prefetcher takes over.
const MAX_PREFETCHED_TARGETS: usize = 8 * CACHE_LINE_TARGETS;
/// A scan passes a [checkpoint](budget::checkpoint) after this many rows.
const CHECKPOINT_INTERVAL: usize = 1 << 12;

/// A node whose row has been located.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row<'r> {
    /// The node.
    pub node: u32,
    len: u32,
    /// From the row's start to the end of its segment, or empty unless it is contiguous in memory.
    pub(super) padded_targets: &'r [u32],
}

impl<'r> Row<'r> {
    /// The successors, unless they are in several runs or have been spilled. A
    /// [`RowReader`](super::RowReader) reads any row.
    #[inline(always)]
    pub fn as_slice(self) -> Option<&'r [u32]> {
        self.padded_targets.get(..self.len as usize)
    }

    /// The number of successors. `rows` must be the graph that this row is from.
    #[inline(always)]
    pub fn degree(self, rows: &Rows) -> u64 {
        (self.as_slice()).map_or_else(|| rows.degree(self.node), |targets| targets.len() as u64)
    }

    /// Calls `prefetch` on the first eight successors. To spare a branch, a shorter row is padded with
    /// arbitrary nodes.
    #[inline(always)]
    pub fn prefetch_successors(self, prefetch: impl Fn(u32)) {
        for &target in self.padded_targets.first_chunk::<8>().unwrap_or(&[0; 8]) {
            prefetch(target);
        }
    }
}

impl Rows {
    /// Visits the rows of `nodes` in order, in O(1) each. Most rows are passed to `prefetch` a few rows
    /// before they are visited, and so may be some that have been visited already.
    ///
    /// # Panics
    /// If a node is out of range.
    #[inline(always)]
    pub fn scan<'r>(
        &'r self,
        mut nodes: impl Iterator<Item = u32> + Clone,
        prefetch: impl Fn(Row<'r>),
        mut visit: impl FnMut(Row<'r>),
    ) {
        let mut later_nodes = nodes.clone();
        for node in later_nodes.by_ref().take(2 * ROWS_AHEAD) {
            self.prefetch_entry(node);
        }
        let (mut ring, mut row_count) = ([Row::default(); ROWS_AHEAD], 0);
        for (row, node) in ring.iter_mut().zip(nodes.by_ref()) {
            *row = self.locate_row(node);
            row_count += 1;
        }
        let mut index = 0;
        while index < row_count {
            let row = ring[index % ROWS_AHEAD];
            if let Some(node) = later_nodes.next() {
                self.prefetch_entry(node);
            }
            if let Some(node) = nodes.next() {
                ring[index % ROWS_AHEAD] = self.locate_row(node);
                row_count += 1;
            }
            prefetch(ring[(index + DATA_ROWS_AHEAD) % ROWS_AHEAD]);
            visit(row);
            index += 1;
            if index.is_multiple_of(CHECKPOINT_INTERVAL) {
                budget::checkpoint();
            }
        }
    }

    /// Loads a node's index entry, and prefetches its targets.
    #[inline(always)]
    pub fn locate_row(&self, node: u32) -> Row<'_> {
        let entry = self.index.entries[node as usize];
        read_count::add(entry.len());
        // The address of a list is in no segment.
        let padded_targets = self.targets.get_in_memory(entry.address());
        if padded_targets.is_empty() {
            self.prefetch_runs(node);
        } else {
            prefetch_run(padded_targets, entry);
        }
        Row {
            node,
            len: entry.len() as u32,
            padded_targets,
        }
    }

    /// Prefetches a node's entry in the index. Any node is allowed.
    #[inline(always)]
    pub(crate) fn prefetch_entry(&self, node: u32) {
        prefetch(&self.index.entries, node as usize);
    }

    #[inline(never)]
    fn prefetch_runs(&self, node: u32) {
        for &run in self.get_runs(node).iter().take(MAX_PREFETCHED_RUNS) {
            prefetch_run(self.targets.get_in_memory(run.address()), run);
        }
    }
}

/// Prefetches the run at the start of `targets`.
#[inline(always)]
fn prefetch_run(targets: &[u32], run: Run) {
    let end = run.len().min(MAX_PREFETCHED_TARGETS);
    prefetch(targets, 0);
    prefetch(targets, end.wrapping_sub(1));
    let mut index = CACHE_LINE_TARGETS;
    while index < end {
        prefetch(targets, index);
        index += CACHE_LINE_TARGETS;
    }
}
