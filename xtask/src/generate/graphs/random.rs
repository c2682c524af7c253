//! Random graphs with any number of edges.

use std::ops::Range;

use super::connected::Connected;
use super::distinct::{DistinctEdges, EdgeSpace};
use super::distribution::Distribution;
use super::edge_list::EdgeList;
use super::independent::IndependentEdges;
use super::sample::SortedSample;
use crate::game::GraphConstraints;
use crate::interval::Interval;
use crate::random::Rng;

/// The parameters of a random graph, except for its edge count.
#[derive(Clone, Debug)]
pub(crate) struct RandomGraph {
    pub(crate) distribution: Distribution,
    /// The nodes that may have outgoing edges; never node 0. For a connected graph, the nodes below
    /// them must already be connected.
    pub(crate) sources: Range<u64>,
    pub(crate) constraints: GraphConstraints,
    pub(crate) rng: Rng,
}

impl RandomGraph {
    /// Returns the edge counts that satisfy `constraints`.
    pub(crate) fn get_edge_range(&self) -> Interval {
        let mut range = Interval::new(0, u64::MAX);
        if self.constraints.connected {
            range.min = self.sources.end - self.sources.start;
        }
        if self.constraints.simple || self.sources.is_empty() {
            range.max = EdgeSpace::new(self.distribution, self.sources.clone(), false).len;
        }
        range
    }

    /// Clamps `edge_count` to [`get_edge_range`](Self::get_edge_range).
    pub(crate) fn build(self, edge_count: u64) -> Box<dyn EdgeList> {
        let range = self.get_edge_range();
        let (distribution, sources, rng) = (self.distribution, self.sources.clone(), self.rng);
        let GraphConstraints { simple, connected } = self.constraints;
        let sample = SortedSample::new(range.clamp(edge_count) - range.min, rng);
        let edges: Box<dyn EdgeList> = if simple {
            let space = EdgeSpace::new(distribution, sources, connected);
            Box::new(DistinctEdges { space, sample })
        } else {
            Box::new(IndependentEdges {
                distribution,
                sources,
                sample,
                rng,
            })
        };
        if !connected {
            return edges;
        }
        Box::new(Connected::new(
            edges,
            simple,
            distribution,
            self.sources,
            rng,
        ))
    }
}
