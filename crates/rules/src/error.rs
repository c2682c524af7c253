//! The errors of both searches and of `explore`.

use crate::memory::OutOfMemory;

/// Why a query has no answer. A [`Solver`](crate::Solver) keeps its solved states after any of these.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error<S> {
    /// Each of these states has a move that leaves the next, and the last has one that leaves the first.
    #[error("the game has a cycle of length {}", .0.len())]
    Cycle(Vec<S>),
    /// [`explore`](crate::explore) found a move of this state that does not leave exactly one part.
    #[error("a move leaves several parts or none, so it cannot be an edge of a graph")]
    NotAGraph(S),
    /// The memory limit or [`MAX_STATES`](crate::MAX_STATES) was reached, or the system refused an
    /// allocation.
    #[error("out of memory: the search needs at least {required_bytes} bytes")]
    OutOfMemory {
        /// The bytes in use, plus those that could not be allocated.
        required_bytes: usize,
    },
    /// The progress callback returned `Break`, or the rule called [`Moves::cancel`](crate::Moves::cancel).
    #[error("the search was cancelled")]
    Cancelled,
}

impl<S> From<OutOfMemory> for Error<S> {
    fn from(OutOfMemory { required_bytes }: OutOfMemory) -> Self {
        Self::OutOfMemory { required_bytes }
    }
}
