//! The successors of each node, stored wherever they were first written.

mod builder;
mod cache;
mod feed;
mod index;
mod merge;
mod queries;
pub mod read_count;
mod reader;
mod run;
mod scan;
mod transpose;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(crate) use builder::{RowWriter, RowsBuilder};
use grundy_runtime::memory::{allocate_resident, allocate_zeroed};
use grundy_runtime::spill::SpillBuffer;
use grundy_runtime::tasks;
pub use reader::{RowCursor, RowReader};
pub use run::Run;
pub use scan::Row;

use self::index::RowIndex;
use crate::feed::Renumbering;
use crate::storage::{EdgeStats, set_headroom};
use crate::{EdgeSource, TASK_EDGES};

/// A directed graph in 8 bytes a node and 4 an edge, in the form that the algorithms work on.
///
/// Unlike a [`Csr`](crate::Csr), it keeps rows in the order in which they arrived, and a row may consist
/// of several [`Run`]s. So edges that arrive grouped by source are never moved. Under a
/// [`Budget`](grundy_runtime::Budget), they spill to a temporary file.
///
/// Repeated edges are kept. Their order within a row depends on the threads that stored it.
#[derive(Debug)]
pub struct Rows {
    index: RowIndex,
    pub(crate) targets: SpillBuffer<u32>,
    stats: EdgeStats,
}

impl Rows {
    /// Reads `source` once, in O(nodes + edges).
    ///
    /// # Errors
    /// If the source fails.
    pub fn build<S: EdgeSource>(source: S) -> Result<Self, S::Error> {
        Ok(source.store()?.into_rows())
    }

    /// The number of nodes.
    #[inline]
    pub fn node_count(&self) -> u32 {
        self.index.entries.len() as u32
    }

    /// The number of edges, repeated ones included.
    pub fn edge_count(&self) -> u64 {
        self.stats.edge_count
    }

    /// How many edges there are, and which way they point.
    pub fn stats(&self) -> EdgeStats {
        self.stats
    }

    /// A reader for one thread, created in O(1).
    pub fn reader(&self) -> RowReader<'_> {
        RowReader::new(self)
    }

    /// The runs of a node's row, in O(1). There is always at least one.
    ///
    /// # Panics
    /// If there is no such node.
    #[inline(always)]
    pub fn get_runs(&self, node: u32) -> &[Run] {
        self.index.get_runs(node)
    }

    /// The number of edges that leave a node, in O(1) for each of its runs.
    ///
    /// # Panics
    /// If there is no such node.
    #[inline(always)]
    pub fn degree(&self, node: u32) -> u64 {
        self.get_runs(node).iter().map(|run| run.len() as u64).sum()
    }

    /// Like [`degree`](Self::degree), capped at 16,383, from the node's index entry alone.
    ///
    /// # Panics
    /// If there is no such node.
    #[inline(always)]
    pub fn capped_degree(&self, node: u32) -> u32 {
        self.index.entries[node as usize].len() as u32
    }

    /// Whether a node has no successor, in O(1).
    ///
    /// # Panics
    /// If there is no such node.
    #[inline(always)]
    pub fn is_sink(&self, node: u32) -> bool {
        self.index.entries[node as usize] == Run::default()
    }

    /// The offsets of a [`Csr`](crate::Csr) whose row `i` is that of `get_node(i)`, in O(nodes).
    pub fn compute_offsets(&self, get_node: impl Fn(u32) -> u32 + Sync) -> Vec<u64> {
        let mut offsets = allocate_resident(self.node_count() as usize + 1);
        let parts = offsets[1..].chunks_mut(TASK_EDGES).enumerate();
        tasks::for_each(parts, |(part, degrees)| {
            for (degree, row) in degrees.iter_mut().zip((part * TASK_EDGES) as u32..) {
                *degree = self.degree(get_node(row));
            }
        });
        let mut edge_count = 0;
        for offset in &mut offsets {
            edge_count += *offset;
            *offset = edge_count;
        }
        offsets
    }

    /// How many nodes have enough edges between them for one parallel task, on average.
    pub fn nodes_per_task(&self) -> usize {
        let mean_degree = self.edge_count() / (u64::from(self.node_count()) + 1);
        TASK_EDGES.div_ceil(1 + mean_degree as usize)
    }

    /// All nodes, in ranges of [`nodes_per_task`](Self::nodes_per_task).
    pub fn split_nodes(&self) -> impl ExactSizeIterator<Item = Range<u32>> + Send + use<> {
        let parts = tasks::split_range(0..self.node_count() as usize, self.nodes_per_task());
        parts.map(|nodes| nodes.start as u32..nodes.end as u32)
    }

    /// Spills edges until `bytes_per_node` are available under the current budget, if there is one
    /// and the graph is not [too sparse](crate::storage::MAX_UNSPILLED_DEGREE).
    pub fn reserve_working_memory(&mut self, bytes_per_node: u64) {
        set_headroom(self.node_count(), self.edge_count(), bytes_per_node);
        self.targets.spill_to_headroom();
    }

    /// Replaces the ids by their nodes, in place and in parallel.
    #[must_use]
    pub fn renumber(mut self, renumbering: &Renumbering<'_>) -> Self {
        if *renumbering == Renumbering::Identity {
            return self;
        }
        self.targets.update(&|targets| renumbering.apply(targets));
        let node_count = renumbering.node_count(self.node_count());
        let entries: Vec<AtomicU64> = allocate_zeroed(node_count as usize);
        renumbering.for_each_node(self.node_count(), |id, node| {
            entries[node as usize].store(self.index.entries[id as usize].0, Relaxed);
        });
        self.index.entries = entries
            .into_iter()
            .map(|run| Run(run.into_inner()))
            .collect();
        if !renumbering.keeps_order() {
            self.stats = self.compute_stats();
        }
        self
    }
}
