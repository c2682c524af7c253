//! Speeds up a walk that learns of each node only just before it needs the node's row.

use grundy_runtime::cpu::{for_each_prefetched, prefetch};
use grundy_runtime::memory::allocate_resident;
use grundy_runtime::spill::Address;
use grundy_runtime::tasks;

use crate::storage::Run;
use crate::{Rows, SCAN_TASK_LEN};

/// Where the row of each edge's target starts, in 4 bytes an edge.
///
/// Finding a row takes two cache misses, one after the other: its entry, and then its targets. With
/// this index both are fetched at once. It only guides prefetching, so it may wrap or be missing.
pub(super) struct PrefetchIndex<'g> {
    rows: &'g Rows,
    /// Each segment of the targets, and the row position of each target.
    segments: Vec<(&'g [u32], Vec<u32>)>,
}

impl<'g> PrefetchIndex<'g> {
    /// Takes O(edges), in parallel, with many misses under way at once.
    pub(super) fn new(rows: &'g Rows) -> Self {
        let bytes = rows.edge_count() * size_of::<u32>() as u64;
        let fits = bytes <= grundy_runtime::budget::get_available_bytes();
        let index_segment = |targets: &'g [u32]| {
            let mut starts = allocate_resident(targets.len());
            let parts = starts
                .chunks_mut(SCAN_TASK_LEN)
                .zip(targets.chunks(SCAN_TASK_LEN));
            tasks::for_each(parts, |(starts, targets)| {
                let mut index = 0;
                for_each_prefetched(
                    targets,
                    |target| rows.prefetch_entry(target),
                    |target| {
                        starts[index] = rows.get_runs(target)[0].position() as u32;
                        index += 1;
                    },
                );
            });
            (targets, starts)
        };
        Self {
            rows,
            segments: rows
                .targets
                .iter_in_memory()
                .filter(|_| fits)
                .map(index_segment)
                .collect(),
        }
    }

    /// Prefetches the entries and the rows of the successors of `node`.
    #[inline(always)]
    pub(super) fn prefetch_successors(&self, node: u32) {
        let run = self.rows.get_runs(node)[0];
        let Some((targets, starts, first)) = self.get_segment(run.address()) else {
            return;
        };
        let edges = first..first + run.len();
        for (&target, &start) in targets[edges.clone()].iter().zip(&starts[edges]) {
            self.rows.prefetch_entry(target);
            if let Some((targets, starts, first)) = self.get_segment(Run::to_address(start.into()))
            {
                for edge in [first, first + 7] {
                    prefetch(targets, edge);
                    prefetch(starts, edge);
                }
            }
        }
    }

    /// The targets and the positions of a segment, and the offset of `address` in them.
    #[inline(always)]
    fn get_segment(&self, address: Address) -> Option<(&[u32], &[u32], usize)> {
        let (targets, starts) = self.segments.get(address.segment as usize)?;
        (!targets.is_empty()).then_some((targets, starts, address.offset as usize))
    }
}
