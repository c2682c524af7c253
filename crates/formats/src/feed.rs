//! What the readers of all formats share.

use grundy_csr::feed::Stopped;

use crate::Error;

/// Receives each batch of stone counts, with its first node.
pub(crate) type CountSink<'a> = dyn Fn(u32, &[u64]) + Send + Sync + 'a;

/// Upper bounds on the size of a graph, from which a caller can compute the memory that it needs.
///
/// ```
/// use grundy_formats::{GraphSize, Hints, Input};
///
/// let size = GraphSize::measure(Input::from_bytes(b"a b\nb c\na c\n"), &Hints::default())?;
/// assert_eq!((size.node_count, size.edge_count), (3, 3));
/// # Ok::<(), grundy_formats::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GraphSize {
    /// The [`node_count`](crate::EdgeSource::node_count) of the edges, which includes the unused numbers of a table
    /// whose numbers are dense.
    pub node_count: u64,
    /// The edges that a feed gives. Among sums, that is one for each part and one for each move.
    pub edge_count: u64,
    /// The peak memory of the reader, which includes the labels. The
    /// few chunks of text that each thread holds are not included.
    pub label_bytes: u64,
}

/// Why a feed has ended early.
pub(crate) enum FeedError {
    /// The sink needs no more edges, or a backward feed is impossible.
    Stopped,
    Failed(Error),
}

impl From<Stopped> for FeedError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl<E: Into<Error>> From<E> for FeedError {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// The result of a feed for its caller, to whom a stop is no error.
pub(crate) fn ignore_stop(result: Result<(), FeedError>) -> Result<(), Error> {
    match result {
        Err(FeedError::Failed(error)) => Err(error),
        _ => Ok(()),
    }
}
