//! The counting sort of one block's edges.

use std::mem;
use std::ops::Range;

use grundy_runtime::memory::reserve;

use super::stats::EdgeDirection;
use crate::Edge;

/// Collects fewer than 2<sup>32</sup> edges of a range of sources, and sorts them by source. It keeps
/// its buffers from one sort to the next.
#[derive(Debug, Default)]
pub struct CountingSorter {
    first_source: u32,
    edges: Vec<Edge>,
    /// Each source's number of edges, and during the sort its next index.
    cursors: Vec<u32>,
}

impl CountingSorter {
    /// Empties the sorter, for edges that leave `sources`, in O(sources).
    pub fn reset(&mut self, sources: Range<u32>) {
        self.first_source = sources.start;
        self.edges.clear();
        self.cursors.clear();
        self.cursors.resize(sources.len(), 0);
    }

    /// Adds edges, in amortised O(1) each. They are counted now, while they are cached.
    ///
    /// # Panics
    /// If an edge's source is out of range.
    #[inline]
    pub fn add(&mut self, edges: &[Edge]) {
        reserve(&mut self.edges, edges.len());
        self.edges.extend_from_slice(edges);
        let (first_source, counts) = (self.first_source, &mut self.cursors[..]);
        for edge in edges {
            counts[edge.source.wrapping_sub(first_source) as usize] += 1;
        }
    }

    /// The edges in the order in which they were added.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// Sorts the edges stably, in O(sources + edges), and writes them as
    /// [`split_runs`](super::split_runs) does. Sources ascend for [`EdgeDirection::Downward`] and
    /// descend otherwise, which is a reverse topological order if all edges have that direction. The
    /// sorter must be [reset](Self::reset) before further edges.
    ///
    /// # Panics
    /// If `targets` is shorter than the edges.
    pub fn sort(
        &mut self,
        direction: EdgeDirection,
        targets: &mut [u32],
        runs: &mut Vec<(u32, u32)>,
    ) {
        let (first_source, cursors, mut end) = (self.first_source, &mut self.cursors[..], 0);
        let assign_start = |cursor: &mut u32| end += mem::replace(cursor, end);
        match direction {
            EdgeDirection::Downward => cursors.iter_mut().for_each(assign_start),
            EdgeDirection::Upward => cursors.iter_mut().rev().for_each(assign_start),
        }
        for &edge in &self.edges {
            let cursor = &mut cursors[edge.source.wrapping_sub(first_source) as usize];
            let index = mem::replace(cursor, *cursor + 1);
            targets[index as usize] = edge.target;
        }
        runs.clear();
        runs.extend((self.first_source..).zip(self.cursors.iter().copied()));
        if direction == EdgeDirection::Upward {
            runs.reverse();
        }
        let mut start = 0;
        runs.retain(|&(_, end)| mem::replace(&mut start, end) < end);
    }
}
