//! Nodes and edges.

use bytemuck::{Pod, Zeroable};
use grundy_runtime::cpu::run_vectorized;

/// The most nodes that a graph may have. Nodes are `u32`s, counted from 0.
pub const MAX_NODES: u32 = u32::MAX - 1;

/// A directed edge. Edges sort by source, then by target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Edge {
    /// The node that the edge leaves.
    pub source: u32,
    /// The node that the edge enters.
    pub target: u32,
}

impl Edge {
    /// The edge from this one's target to its source.
    #[inline]
    #[must_use]
    pub fn reversed(self) -> Self {
        (self.target, self.source).into()
    }

    /// Reverses the order of `edges`, for a [backward feed](crate::EdgeSource::feed_backward).
    pub fn reverse_all(edges: &mut [Self]) {
        // As words they are reversed a vector at a time.
        run_vectorized(
            #[inline(always)]
            || match bytemuck::try_cast_slice_mut::<_, u64>(edges) {
                Ok(words) => words.reverse(),
                Err(_) => edges.reverse(),
            },
        );
    }

    /// The edge's bytes as one word, in a form that the compiler can vectorise.
    #[inline(always)]
    pub(crate) fn to_word(self) -> u64 {
        u64::from(self.target) << 32 | u64::from(self.source)
    }
}

impl From<(u32, u32)> for Edge {
    #[inline]
    fn from((source, target): (u32, u32)) -> Self {
        Self { source, target }
    }
}
