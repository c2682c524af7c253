//! Samples edges with replacement, so that some may repeat.

use std::ops::Range;

use super::distribution::Distribution;
use super::edge_list::{Edge, EdgeList};
use super::sample::{SortedSample, scale_fraction, skew_fraction};
use crate::random::Rng;

pub(super) struct IndependentEdges {
    pub(super) distribution: Distribution,
    /// Empty only if `sample` is.
    pub(super) sources: Range<u64>,
    pub(super) sample: SortedSample,
    pub(super) rng: Rng,
}

impl EdgeList for IndependentEdges {
    fn len(&self) -> u64 {
        self.sample.len
    }

    #[inline(always)]
    fn get(&self, index: u64) -> Edge {
        let Range { start, end } = self.sources;
        let sample_source = |index| start + scale_fraction(self.sample.get(index), end - start);
        match self.distribution {
            Distribution::Uniform { .. } | Distribution::Layers { .. } => {
                let source = sample_source(index);
                let Range { start, end } = self.distribution.get_targets(source);
                [source, end - 1 - self.rng.sample_below(index, end - start)]
            }
            Distribution::Skewed => {
                let fraction = skew_fraction(1.0 - self.sample.get(index));
                let source = end - 1 - scale_fraction(fraction, end - start);
                let fraction = skew_fraction(self.rng.sample_fraction(index));
                [source, scale_fraction(fraction, source)]
            }
            Distribution::Hubs { count, top } => {
                let (doubled, first_hub) = (2.0 * self.sample.get(index), top - count + 1);
                let (source, bound) = if doubled < 1.0 {
                    (1 + scale_fraction(doubled, first_hub), count)
                } else {
                    (first_hub + scale_fraction(doubled - 1.0, count), top)
                };
                [source, self.rng.sample_below(index, source.min(bound))]
            }
            Distribution::Repeated { copies } => {
                let first_copy = index - index % copies;
                let source = sample_source(first_copy);
                [source, self.rng.sample_below(first_copy, source)]
            }
        }
    }
}
