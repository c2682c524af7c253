//! The producing side of a feed.

use super::renumbering::Renumbering;
use super::sink::{EdgeSink, Stopped};
use crate::storage::StoredEdges;

/// Produces the edges of a graph in batches, from several threads.
///
/// The ends of those edges are *ids*, which are usually the nodes themselves. A source that learns its
/// nodes as it reads, such as an edge list, assigns ids and afterwards gives their
/// [`renumbering`](Self::renumbering). [`Rows`](crate::Rows) and [`Csr`](crate::Csr) apply it.
pub trait EdgeSource {
    /// Why edges could not be read.
    type Error;

    /// The number of ids. If the source assigns them, this is final only after a complete feed.
    fn node_count(&self) -> u32;

    /// Whether [`feed`](Self::feed) may be called again, for the same edges in the same order.
    fn can_replay(&self) -> bool;

    /// Pushes every edge to `sink`, until that stops. Batches of some ten thousand edges work best.
    ///
    /// # Errors
    /// If the edges cannot be read.
    fn feed(&mut self, sink: &dyn EdgeSink) -> Result<(), Self::Error>;

    /// Like [`feed`](Self::feed), in the opposite order. Returns false if the source cannot do that,
    /// or meets an error, which `feed` will then report. The result is unspecified if `sink` stops.
    fn feed_backward(&mut self, _sink: &dyn EdgeSink) -> bool {
        false
    }

    /// The node of each id, once a feed has run to the end.
    fn renumbering(&self) -> Renumbering<'_> {
        Renumbering::Identity
    }

    /// Stores the edges, in one feed and O(nodes + edges). A source that has stored them already
    /// hands them over.
    ///
    /// # Errors
    /// If the edges cannot be read.
    fn store(self) -> Result<StoredEdges, Self::Error>
    where
        Self: Sized,
    {
        StoredEdges::build(self, false)
    }
}

impl<T: EdgeSource + ?Sized> EdgeSource for &mut T {
    type Error = T::Error;

    fn node_count(&self) -> u32 {
        (**self).node_count()
    }

    fn can_replay(&self) -> bool {
        (**self).can_replay()
    }

    fn feed(&mut self, sink: &dyn EdgeSink) -> Result<(), Self::Error> {
        (**self).feed(sink)
    }

    fn feed_backward(&mut self, sink: &dyn EdgeSink) -> bool {
        (**self).feed_backward(sink)
    }

    fn renumbering(&self) -> Renumbering<'_> {
        (**self).renumbering()
    }
}

/// Lends `source` to `work` as a trait object, so that `work` need not be generic. There, a failed feed
/// returns [`Stopped`].
///
/// # Errors
/// The error of the last feed that failed, in place of the result of `work`.
pub fn with_erased_source<S: EdgeSource, T>(
    source: &mut S,
    work: impl FnOnce(&mut dyn EdgeSource<Error = Stopped>) -> T,
) -> Result<T, S::Error> {
    let mut erased = ErasedSource {
        source,
        error: None,
    };
    let result = work(&mut erased);
    erased.error.map_or(Ok(result), Err)
}

struct ErasedSource<'s, S: EdgeSource> {
    source: &'s mut S,
    error: Option<S::Error>,
}

impl<S: EdgeSource> EdgeSource for ErasedSource<'_, S> {
    type Error = Stopped;

    fn node_count(&self) -> u32 {
        self.source.node_count()
    }

    fn can_replay(&self) -> bool {
        self.source.can_replay()
    }

    fn feed(&mut self, sink: &dyn EdgeSink) -> Result<(), Stopped> {
        self.source.feed(sink).map_err(|error| {
            self.error = Some(error);
            Stopped
        })
    }

    fn feed_backward(&mut self, sink: &dyn EdgeSink) -> bool {
        self.source.feed_backward(sink)
    }

    fn renumbering(&self) -> Renumbering<'_> {
        self.source.renumbering()
    }
}
