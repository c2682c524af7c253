//! The edge distributions of random graphs.

use std::ops::Range;

/// In every distribution, the possible targets of a source are a range of lower nodes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Distribution {
    /// To any of the `max_distance` nodes below the source.
    Uniform { max_distance: u64 },
    /// Power laws: the highest nodes have most outgoing edges, and the lowest most incoming ones.
    Skewed,
    /// To the layer below the source's. The lowest layer holds only node 0.
    Layers { width: u64 },
    /// Half of the edges enter the `count` lowest nodes, and half leave the `count` highest.
    /// `count` is at most `top`, the highest node.
    Hubs { count: u64, top: u64 },
    /// To any lower node, with `copies` consecutive copies of each edge.
    Repeated { copies: u64 },
}

impl Distribution {
    /// Returns the non-empty range of possible targets. `source` must not be node 0.
    #[inline]
    pub(super) fn get_targets(self, source: u64) -> Range<u64> {
        match self {
            Self::Uniform { max_distance } => source.saturating_sub(max_distance)..source,
            Self::Layers { width } => {
                let layer_start = source - (source - 1) % width;
                layer_start.saturating_sub(width)..layer_start
            }
            Self::Hubs { count, top } if source + count <= top => 0..source.min(count),
            Self::Hubs { .. } | Self::Skewed | Self::Repeated { .. } => 0..source,
        }
    }

    /// Between two of these sources, the target count is constant or increases by one per source.
    pub(super) fn list_breakpoints(self) -> Vec<u64> {
        match self {
            Self::Uniform { max_distance } => vec![max_distance + 1],
            Self::Layers { width } => vec![width + 1],
            Self::Hubs { count, top } => vec![(count + 1).min(top - count + 1), top - count + 1],
            Self::Skewed | Self::Repeated { .. } => vec![],
        }
    }
}
