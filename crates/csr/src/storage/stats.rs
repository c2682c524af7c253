//! Statistics that one pass over a batch of edges gives.

use std::ops::AddAssign;

use grundy_runtime::cpu::run_vectorized;

use crate::Edge;

/// Which way an edge points in node order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EdgeDirection {
    /// To a lower node.
    Downward,
    /// To a higher node.
    Upward,
}

impl EdgeDirection {
    /// A mask whose XOR with both ends makes an edge of this direction point downward.
    #[inline(always)]
    pub fn mirror_mask(self) -> u32 {
        match self {
            Self::Downward => 0,
            Self::Upward => u32::MAX,
        }
    }
}

/// How many edges there are, and which way they point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EdgeStats {
    /// All edges, repeated ones included.
    pub edge_count: u64,
    /// The edges to a lower node.
    pub downward_count: u64,
    /// The edges to a higher node.
    pub upward_count: u64,
}

impl EdgeStats {
    /// The direction of all edges, if they have one. Node order is then a topological order.
    pub fn uniform_direction(self) -> Option<EdgeDirection> {
        let is_uniform = self.downward_count.max(self.upward_count) == self.edge_count;
        is_uniform.then(|| self.majority_direction())
    }

    /// The direction of most edges.
    pub fn majority_direction(self) -> EdgeDirection {
        if self.upward_count > self.downward_count {
            EdgeDirection::Upward
        } else {
            EdgeDirection::Downward
        }
    }
}

impl AddAssign for EdgeStats {
    fn add_assign(&mut self, other: Self) {
        self.edge_count += other.edge_count;
        self.downward_count += other.downward_count;
        self.upward_count += other.upward_count;
    }
}

/// The [`EdgeStats`] of one batch, and what its storage depends on.
#[derive(Clone, Copy)]
pub(crate) struct BatchStats {
    pub(crate) edges: EdgeStats,
    /// One more than the highest node.
    pub(crate) node_count: u32,
    /// The greatest distance between the ends of an edge.
    pub(crate) max_distance: u32,
}

impl BatchStats {
    /// Takes fewer than 2<sup>32</sup> edges.
    pub(crate) fn compute(edges: &[Edge]) -> Self {
        run_vectorized(
            #[inline(always)]
            || {
                let (mut downward_count, mut upward_count) = (0_u32, 0_u32);
                let (mut node_count, mut max_distance) = (0, 0);
                for edge in edges {
                    // `NO_NODE` wraps to 0, and so counts as neither a node nor a direction.
                    let (source_end, target_end) = (edge.source + 1, edge.target.wrapping_add(1));
                    downward_count += u32::from(edge.target < edge.source);
                    upward_count += u32::from(target_end > source_end);
                    node_count = source_end.max(target_end).max(node_count);
                    max_distance = source_end.abs_diff(target_end).max(max_distance);
                }
                Self {
                    edges: EdgeStats {
                        edge_count: edges.len() as u64,
                        downward_count: downward_count.into(),
                        upward_count: upward_count.into(),
                    },
                    node_count,
                    max_distance,
                }
            },
        )
    }
}
