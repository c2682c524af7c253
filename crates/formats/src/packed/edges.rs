//! The edges of a packed file, which each feed decodes and validates a batch at a time.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use grundy_csr::feed::{EdgeSink, Renumbering};
use grundy_csr::{Edge, EdgeSource};
use grundy_runtime::cpu::run_vectorized;
use grundy_runtime::memory::{allocate_zeroed, ensure_len};
use grundy_runtime::tasks::{Pipeline, split_range};

use super::storage::Storage;
use crate::error::{Error, PackedError};
use crate::feed::ignore_stop;

/// A batch lies within one block of this many rows.
pub(super) const BLOCK_ROWS: usize = 1 << 12;
const BATCH_EDGES: usize = 1 << 15;

/// The edges between ranks if the file has levels, and between nodes if not.
#[derive(Debug)]
pub(crate) struct Reader<'a> {
    pub(super) storage: Storage<'a>,
    pub(super) node_count: u32,
    pub(crate) has_stones: bool,
    /// Where the row offsets and the targets start in the file.
    pub(super) array_starts: [usize; 2],
    /// The first edge of each block of rows, ascending, followed by the edge count.
    pub(super) block_offsets: Vec<usize>,
    /// The node of each rank, and the first rank of each level followed by the node count, if any.
    pub(super) levels: (Vec<u32>, Vec<u32>),
}

impl Reader<'_> {
    /// The rows and the edges of each batch. Every block has one, so all offsets are validated.
    fn split_batches(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> + Send {
        let blocks = split_range(0..self.node_count as usize, BLOCK_ROWS);
        let blocks = blocks.zip(self.block_offsets.array_windows());
        blocks.flat_map(|(rows, &[start, end])| {
            let starts = (start..end.max(start + 1)).step_by(BATCH_EDGES);
            starts.map(move |start| (rows.clone(), start..end.min(start + BATCH_EDGES)))
        })
    }

    /// Notes in `joins` each level whose first rank has an edge to that of the level below.
    #[inline(always)]
    fn validate_edges(&self, mut edges: &[Edge], joins: &[AtomicBool]) -> Result<(), PackedError> {
        let are_below = |edges: &[Edge], bound| {
            let targets = edges.iter().map(|edge| edge.target);
            targets.fold(true, |all, target| all & (target < bound))
        };
        let (_, starts) = &self.levels;
        if starts.is_empty() {
            return are_below(edges, self.node_count).ok_or(PackedError::Targets);
        }
        let first_source = edges.first().map_or(0, |edge| edge.source);
        let mut level = starts.partition_point(|&start| start <= first_source) - 1;
        while let Some(last) = edges.last() {
            let (start, end) = (starts[level], starts[level + 1]);
            let len = match last.source < end {
                true => edges.len(),
                false => edges.iter().take_while(|edge| edge.source < end).count(),
            };
            are_below(&edges[..len], start).ok_or(PackedError::Levels)?;
            let mut first_row = edges.iter().take_while(|edge| edge.source == start);
            if first_row.any(|edge| edge.target == starts[level - 1]) {
                joins[level - 1].store(true, Relaxed);
            }
            (edges, level) = (&edges[len..], level + 1);
        }
        Ok(())
    }
}

/// Fills `edges` with those from the index `first_edge` on. `offsets` start at the row `first_row`.
#[inline(always)]
fn decode_edges(
    (first_row, offsets): (usize, &[[u8; 8]]),
    (first_edge, targets): (usize, &[[u8; 4]]),
    edges: &mut [Edge],
) -> Result<(), PackedError> {
    let decode = |offset: &[u8; 8]| u64::from_le_bytes(*offset);
    let pairs = offsets.iter().zip(&offsets[1..]);
    let steps = pairs.map(|(start, end)| decode(start) <= decode(end));
    let are_sorted = steps.fold(true, |all, ascends| all & ascends);
    are_sorted.ok_or(PackedError::Offsets)?;

    // The source is written where a row starts, and a running maximum spreads it without a branch.
    let started_count = offsets.partition_point(|offset| decode(offset) <= first_edge as u64);
    let mut source = (first_row + started_count - 1) as u32;
    edges.fill(Edge::default());
    for (row, offset) in (first_row + started_count..).zip(&offsets[started_count..]) {
        match edges.get_mut(decode(offset) as usize - first_edge) {
            Some(edge) => edge.source = row as u32,
            None => break,
        }
    }
    for (edge, &target) in edges.iter_mut().zip(targets) {
        source = source.max(edge.source);
        *edge = Edge::from((source, u32::from_le_bytes(target)));
    }
    Ok(())
}

impl EdgeSource for Reader<'_> {
    type Error = Error;

    fn node_count(&self) -> u32 {
        self.node_count
    }

    fn can_replay(&self) -> bool {
        true
    }

    fn feed(&mut self, sink: &dyn EdgeSink) -> Result<(), Error> {
        let joins = allocate_zeroed::<AtomicBool>(self.levels.1.len().saturating_sub(2));
        let create_cursor = |start| self.storage.create_cursor(start);
        let init = || {
            let cursors = self.array_starts.map(create_cursor);
            (sink.create_worker(), cursors, Vec::new())
        };
        let mut pipeline = Pipeline::over(self.split_batches(), init);
        pipeline = pipeline.parallel(|((rows, batch), (worker, [offsets, targets], edges))| {
            let offsets = offsets.read(8 * rows.start..8 * (rows.end + 1))?;
            let targets = targets.read(4 * batch.start..4 * batch.end)?;
            let (offsets, targets) = (offsets.as_chunks().0, targets.as_chunks().0);
            let edges = ensure_len(edges, batch.len());
            run_vectorized(
                #[inline(always)]
                || {
                    decode_edges((rows.start, offsets), (batch.start, targets), edges)?;
                    self.validate_edges(edges, &joins)
                },
            )?;
            Ok(worker.push(edges)?)
        });
        if sink.is_ordered() {
            pipeline = pipeline.in_order(|(_, (worker, ..))| Ok(worker.commit()?));
        }
        ignore_stop(pipeline.run().1.and_then(|()| {
            let are_joined = joins.iter().all(|is_joined| is_joined.load(Relaxed));
            Ok(are_joined.ok_or(PackedError::Levels)?)
        }))
    }

    fn renumbering(&self) -> Renumbering<'_> {
        as_renumbering(&self.levels.0)
    }
}

/// A permutation, or the identity if it is empty.
pub(super) fn as_renumbering(permutation: &[u32]) -> Renumbering<'_> {
    match (permutation.into(), permutation.len() as u32) {
        (_, 0) => Renumbering::Identity,
        (nodes, node_count) => Renumbering::Table { nodes, node_count },
    }
}
