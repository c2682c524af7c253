//! Why data is not the graph that a call needs.

use crate::Edge;

/// An edge names a node that the graph lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the edge from {} to {} is out of range for {node_count} nodes", edge.source, edge.target)]
pub struct NodeOutOfRange {
    /// The first such edge.
    pub edge: Edge,
    /// The number of nodes in the graph.
    pub node_count: u32,
}

/// Why two arrays are not a [`Csr`](crate::Csr).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidCsr {
    /// The offsets do not ascend from 0 to the number of edges, or there are too many.
    #[error("the row offsets do not match the edges")]
    Offsets,
    /// A target is not a node.
    #[error("an edge leads to no node")]
    Targets,
}

/// The nodes of a cycle, each with an edge to the next and the last with one to the first.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the graph has a cycle of length {}", .0.len())]
pub struct Cycle(pub Vec<u32>);
