//! Why a graph cannot be solved.

use grundy_csr::{Edge, NodeOutOfRange, Rows};

/// Why a graph cannot be solved. `E` is the error of its [`EdgeSource`](crate::EdgeSource).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error<E = !> {
    /// The edges could not be read.
    #[error(transparent)]
    Source(E),
    /// These nodes form a cycle, each with an edge to the next and the last to the first. Which cycle
    /// it is depends on the graph alone.
    #[error("the graph has a cycle of length {}", .0.len())]
    Cycle(Vec<u32>),
    /// The method is [`Sweep`](crate::Method::Sweep), but the edges do not all point one way. This is
    /// the least edge that does not point to a lower node.
    #[error("a sweep needs edges that all point one way, but the edge from {} to {} points up and others do not", .0.source, .0.target)]
    UpwardEdge(Edge),
    /// A move leads to a node that is out of range.
    #[error(transparent)]
    OutOfRange(#[from] NodeOutOfRange),
    /// [`Play::ends`](crate::Play::ends) names this node, which has moves or is out of range.
    #[error("node {0} is listed as an end, but has moves or is out of range")]
    InvalidEnd(u32),
    /// Best play lasts longer than [`Strategy::MAX_MOVES`](crate::Strategy::MAX_MOVES).
    #[error("best play lasts more than 2^31 - 2 moves")]
    TooLong,
}

impl Error {
    pub(crate) fn from_cyclic_graph(rows: &Rows) -> Self {
        Self::Cycle(rows.find_cycle().unwrap_or_default())
    }

    /// The same error, for any type of source.
    pub(crate) fn widen<E>(self) -> Error<E> {
        match self {
            Self::Cycle(nodes) => Error::Cycle(nodes),
            Self::UpwardEdge(edge) => Error::UpwardEdge(edge),
            Self::OutOfRange(error) => Error::OutOfRange(error),
            Self::InvalidEnd(node) => Error::InvalidEnd(node),
            Self::TooLong => Error::TooLong,
        }
    }
}
