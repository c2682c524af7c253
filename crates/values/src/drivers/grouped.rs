//! A batch of edges, as the targets of one source after another.

use grundy_csr::Edge;
use grundy_csr::storage::{CountingSorter, EdgeDirection, split_runs};
use grundy_runtime::memory::ensure_len;

/// A reusable buffer for fewer than 2<sup>32</sup> edges, grouped by source.
#[derive(Default)]
pub(super) struct GroupedEdges {
    /// The source of each group, and the end of its targets.
    groups: Vec<(u32, u32)>,
    targets: Vec<u32>,
}

impl GroupedEdges {
    /// Makes a group of each run of edges with one source.
    pub(super) fn split(&mut self, edges: &[Edge]) {
        let targets = ensure_len(&mut self.targets, edges.len());
        split_runs(edges, targets, &mut self.groups);
    }

    /// Makes a group for each source that has edges in `sorter`, in the order of its sort.
    pub(super) fn sort(&mut self, sorter: &mut CountingSorter, direction: EdgeDirection) {
        let targets = ensure_len(&mut self.targets, sorter.edges().len());
        sorter.sort(direction, targets, &mut self.groups);
    }

    /// Each group's source and targets.
    #[inline(always)]
    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (u32, &[u32])> {
        let (groups, targets) = (&self.groups[..], &self.targets[..]);
        (groups.iter().enumerate()).map(move |(index, &(source, end))| {
            let start = groups.get(index.wrapping_sub(1)).map_or(0, |&(_, end)| end);
            (source, &targets[start as usize..end as usize])
        })
    }
}
