//! Samples edges without replacement, in constant memory.
//!
//! The edges that a distribution allows are ranked by source and then by target. Adding 0, 1, 2, ...
//! to a sorted sample makes it strictly increasing, so every edge gets a different rank.

use std::iter;
use std::ops::Range;

use itertools::Itertools;

use super::distribution::Distribution;
use super::edge_list::{Edge, EdgeList};
use super::sample::{SortedSample, scale_fraction, skew_fraction};

/// Consecutive sources whose target count is constant or increases by one per source.
#[derive(Clone, Copy, Debug)]
struct Segment {
    first_rank: u64,
    first_source: u64,
    first_degree: u64,
    is_increasing: bool,
}

/// All edges that a distribution allows.
pub(super) struct EdgeSpace {
    distribution: Distribution,
    segments: Vec<Segment>,
    pub(super) len: u64,
}

impl EdgeSpace {
    /// If `reserves_target`, the highest target of each source is omitted.
    pub(super) fn new(
        distribution: Distribution,
        sources: Range<u64>,
        reserves_target: bool,
    ) -> Self {
        let get_degree = |source| {
            let Range { start, end } = distribution.get_targets(source);
            end - start - u64::from(reserves_target)
        };
        let mut breakpoints = distribution.list_breakpoints();
        breakpoints.retain(|source| sources.contains(source));
        let bounds = iter::once(sources.start)
            .chain(breakpoints)
            .chain([sources.end]);
        let (mut segments, mut len) = (Vec::new(), 0);
        for (start, end) in bounds.dedup().tuple_windows() {
            let is_increasing = get_degree(end - 1) > get_degree(start);
            segments.push(Segment {
                first_rank: len,
                first_source: start,
                first_degree: get_degree(start),
                is_increasing,
            });
            len += (end - start) * get_degree(start);
            len += if is_increasing {
                sum_below(end - start)
            } else {
                0
            };
        }
        Self {
            distribution,
            segments,
            len,
        }
    }

    #[inline(always)]
    fn unrank_edge(&self, rank: u64) -> Edge {
        let segment = self
            .segments
            .iter()
            .rfind(|segment| segment.first_rank <= rank);
        let segment = segment.expect("the first segment starts at rank 0");
        let offset = rank - segment.first_rank;
        let (row, column) = if segment.is_increasing {
            // Extend the trapezoid to a triangle, in which row `degree` has `degree` edges.
            let offset = offset + sum_below(segment.first_degree);
            let root = (2 * offset).isqrt();
            let degree = root + u64::from(sum_below(root + 1) <= offset);
            (degree - segment.first_degree, offset - sum_below(degree))
        } else {
            (offset / segment.first_degree, offset % segment.first_degree)
        };
        let source = segment.first_source + row;
        [source, self.distribution.get_targets(source).start + column]
    }
}

/// Returns the sum of `0..bound`. `bound` must be at most 2^32.
fn sum_below(bound: u64) -> u64 {
    bound * bound.saturating_sub(1) / 2
}

/// `sample` must not be longer than `space`.
pub(super) struct DistinctEdges {
    pub(super) space: EdgeSpace,
    pub(super) sample: SortedSample,
}

impl EdgeList for DistinctEdges {
    fn len(&self) -> u64 {
        self.sample.len
    }

    #[inline(always)]
    fn get(&self, index: u64) -> Edge {
        let fraction = match self.space.distribution {
            Distribution::Skewed => 1.0 - skew_fraction(1.0 - self.sample.get(index)),
            _ => self.sample.get(index),
        };
        let skipped = scale_fraction(fraction, self.space.len - self.sample.len + 1);
        self.space.unrank_edge(index + skipped)
    }
}
