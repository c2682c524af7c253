//! The choice of storage, batch by batch.

use std::cell::RefCell;

use grundy_runtime::budget;
use thread_local::ThreadLocal;

use super::blocks::{BlockWriter, SourceBlocks};
use super::runs::estimate_run_len;
use super::stats::{BatchStats, EdgeStats};
use crate::feed::Renumbering;
use crate::rows::{RowWriter, RowsBuilder};
use crate::{Edge, EdgeSource, Rows};

/// The memory that stored edges leave available under a budget, for the row index and the arrays of
/// an algorithm. An algorithm that needs more calls [`Rows::reserve_working_memory`].
pub const WORKING_BYTES_PER_NODE: u64 = 40;

/// Up to this mean degree, stored edges leave no such headroom: spilling them would free little, and
/// cost a system call for nearly every node.
pub const MAX_UNSPILLED_DEGREE: u64 = 2;

/// Shorter runs of one source are cheaper to scatter than to index.
const MIN_RUN_LEN: usize = 3;
/// If there are this many scattered edges for each one in rows, those rows are scattered too.
const MAX_SCATTERED_RATIO: u64 = 8;

/// The edges of an [`EdgeSource`] between its ids, in the form that suits their order.
#[derive(Debug)]
pub struct StoredEdges {
    /// The edges.
    pub storage: Storage,
    /// The node of each id.
    pub renumbering: Renumbering<'static>,
}

/// The two forms of stored edges.
#[derive(Debug)]
pub enum Storage {
    /// Many edges arrived grouped by source.
    Rows(Rows),
    /// The edges arrived in no order.
    Blocks(SourceBlocks),
}

impl StoredEdges {
    /// With `has_moves`, the edges are [`SumMoves`](crate::feed::SumMoves), which are kept whole.
    pub(crate) fn build<S: EdgeSource>(mut source: S, has_moves: bool) -> Result<Self, S::Error> {
        let builder = StorageBuilder {
            rows: RowsBuilder::new(source.node_count(), has_moves),
            node_count: source.node_count(),
            writers: ThreadLocal::new(),
        };
        source.feed(&|edges: &[Edge]| {
            builder.add(edges);
            Ok(())
        })?;
        let (node_count, renumbering) = (source.node_count(), source.renumbering().into_owned());
        drop(source);
        Ok(Self {
            storage: builder.finish(node_count),
            renumbering,
        })
    }

    /// The rows of the nodes, in O(nodes + edges), or in O(1) if they are stored so already.
    pub fn into_rows(self) -> Rows {
        self.storage.into_rows().renumber(&self.renumbering)
    }
}

impl From<Rows> for StoredEdges {
    fn from(rows: Rows) -> Self {
        Self {
            storage: Storage::Rows(rows),
            renumbering: Renumbering::Identity,
        }
    }
}

impl Storage {
    /// The number of ids.
    pub fn node_count(&self) -> u32 {
        match self {
            Self::Rows(rows) => rows.node_count(),
            Self::Blocks(blocks) => blocks.node_count(),
        }
    }

    /// How many edges there are, and which way they point.
    pub fn stats(&self) -> EdgeStats {
        match self {
            Self::Rows(rows) => rows.stats(),
            Self::Blocks(blocks) => blocks.stats(),
        }
    }

    /// The rows of the ids. Blocks are counting-sorted within the cache, in parallel.
    pub fn into_rows(self) -> Rows {
        match self {
            Self::Rows(rows) => rows,
            Self::Blocks(blocks) => {
                RowsBuilder::new(blocks.node_count(), false).finish_with(blocks, Vec::new())
            }
        }
    }
}

pub(crate) fn set_headroom(node_count: u32, edge_count: u64, bytes_per_node: u64) {
    let node_count = u64::from(node_count);
    let should_spill = edge_count > MAX_UNSPILLED_DEGREE * node_count;
    budget::set_headroom(if should_spill {
        node_count * bytes_per_node
    } else {
        0
    });
}

struct StorageBuilder {
    rows: RowsBuilder,
    node_count: u32,
    /// One pair for each thread, not each worker: every writer leaves some memory half used.
    writers: ThreadLocal<RefCell<(RowWriter, BlockWriter)>>,
}

impl StorageBuilder {
    /// Appends a batch to the rows if it is grouped by source, and scatters it otherwise.
    fn add(&self, edges: &[Edge]) {
        let create =
            || RefCell::new((self.rows.create_writer(), BlockWriter::new(self.node_count)));
        let (row_writer, block_writer) = &mut *self.writers.get_or(create).borrow_mut();
        let stats = BatchStats::compute(edges);
        if estimate_run_len(edges) >= MIN_RUN_LEN && !self.rows.is_fragmented() {
            self.rows.add(row_writer, edges, stats);
        } else {
            block_writer.add(edges, stats);
        }
    }

    fn finish(self, node_count: u32) -> Storage {
        let writers = self.writers.into_iter().map(RefCell::into_inner);
        let (row_writers, mut block_writers): (Vec<_>, Vec<_>) = writers.unzip();
        let scattered_count: u64 = block_writers.iter().map(|it| it.stats.edge_count).sum();
        let grouped_count: u64 = row_writers.iter().map(|it| it.stats.edge_count).sum();
        set_headroom(
            node_count,
            scattered_count + grouped_count,
            WORKING_BYTES_PER_NODE,
        );
        if self.rows.has_moves || grouped_count * MAX_SCATTERED_RATIO > scattered_count {
            let blocks = SourceBlocks::from_writers(node_count, block_writers);
            return Storage::Rows(self.rows.finish_with(blocks, row_writers));
        }
        if grouped_count > 0 {
            let rows = self.rows.finish(node_count, row_writers);
            let Ok(writers) = BlockWriter::scatter_all(&mut &rows);
            block_writers.extend(writers);
        }
        Storage::Blocks(SourceBlocks::from_writers(node_count, block_writers))
    }
}
