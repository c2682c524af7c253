//! Connects a random graph by giving every source a spanning edge to a lower node.

use std::ops::Range;

use super::distribution::Distribution;
use super::edge_list::{Edge, EdgeList};
use crate::bisect::find_first;
use crate::random::Rng;

/// About 2^15 checkpoints fit in the cache, and the source is nearly linear between two of them.
const CHECKPOINT_BITS: u32 = 15;

/// Lists each source's spanning edge, followed by its edges from `others`.
pub(super) struct Connected {
    others: Box<dyn EdgeList>,
    /// If true, `others` omits each source's highest target, to leave one for the spanning edge.
    is_simple: bool,
    distribution: Distribution,
    sources: Range<u64>,
    rng: Rng,
    /// The source of every `1 << stride_bits`-th edge, followed by the highest source.
    checkpoints: Vec<u64>,
    stride_bits: u32,
}

impl Connected {
    /// `others` must be sorted by source.
    pub(super) fn new(
        others: Box<dyn EdgeList>,
        is_simple: bool,
        distribution: Distribution,
        sources: Range<u64>,
        rng: Rng,
    ) -> Self {
        let Range { start, end } = sources;
        let len = others.len() + (end - start);
        let stride_bits = len.max(1).ilog2().saturating_sub(CHECKPOINT_BITS).max(4);
        let (rng, checkpoints) = (rng.fork("links"), Vec::new());
        let mut graph = Self {
            others,
            is_simple,
            distribution,
            sources,
            rng,
            checkpoints,
            stride_bits,
        };
        let mut source = start;
        for index in (0..len).step_by(1 << stride_bits) {
            // Every source has an edge, so a stride spans no more sources than edges.
            let candidates = source + 1..end.min(source + 1 + (1 << stride_bits));
            source = find_first(candidates, |source| graph.starts_after(source, index)) - 1;
            graph.checkpoints.push(source);
        }
        graph.checkpoints.push(end - 1);
        graph
    }

    /// Returns true if the row of `source` starts after edge `index`. It is preceded by one spanning
    /// edge per lower source, and by those sources' edges in `others`.
    fn starts_after(&self, source: u64, index: u64) -> bool {
        match index.checked_sub(source - self.sources.start) {
            Some(other) => other < self.others.len() && self.others.get(other)[0] < source,
            None => true,
        }
    }

    /// Interpolates between two checkpoints, then searches linearly.
    fn find_source(&self, index: u64) -> u64 {
        let checkpoint = (index >> self.stride_bits) as usize;
        let (low, high) = (
            self.checkpoints[checkpoint],
            self.checkpoints[checkpoint + 1],
        );
        let offset = u128::from(index % (1 << self.stride_bits));
        let mut source = low + ((u128::from(high - low) * offset) >> self.stride_bits) as u64;
        if self.starts_after(source, index) {
            source -= 1;
            while self.starts_after(source, index) {
                source -= 1;
            }
        } else {
            while source < high && !self.starts_after(source + 1, index) {
                source += 1;
            }
        }
        source
    }
}

impl EdgeList for Connected {
    fn len(&self) -> u64 {
        self.others.len() + (self.sources.end - self.sources.start)
    }

    fn get(&self, index: u64) -> Edge {
        let source = self.find_source(index);
        let Range { start, end } = self.distribution.get_targets(source);
        let parent = start + self.rng.sample_below(source, end - start);
        let other_index = index.checked_sub(source - self.sources.start + 1);
        match other_index.map(|other| self.others.get(other)) {
            Some([from, target]) if from == source => [
                source,
                target + u64::from(self.is_simple && target >= parent),
            ],
            _ => [source, parent],
        }
    }
}
