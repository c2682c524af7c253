//! Moves that leave several parts, encoded as edges.

use super::renumbering::NO_NODE;
use super::source::EdgeSource;
use crate::Rows;
use crate::storage::StoredEdges;

/// The target of the edge that terminates a move of [`SumMoves`].
pub const END_OF_MOVE: u32 = NO_NODE;

/// A source of moves, each of which replaces a node by any number of *parts*. It is not an
/// [`EdgeSource`], so neither can be passed for the other.
#[derive(Debug)]
pub struct SumMoves<S>(S);

impl<S: EdgeSource> SumMoves<S> {
    /// Wraps a source that encodes a move as an edge to each of its parts and then one to
    /// [`END_OF_MOVE`], consecutively and within one batch.
    pub fn from_terminated_edges(source: S) -> Self {
        Self(source)
    }

    /// Stores the moves, in O(nodes + parts). Each row holds the encoded moves of its node.
    ///
    /// # Errors
    /// If the source fails.
    pub fn into_rows(self) -> Result<Rows, S::Error> {
        Ok(StoredEdges::build(self.0, true)?.into_rows())
    }
}
