//! The result of solving a graph: its values, and its edges in whatever form the driver left them.

use std::ops::Deref;

use grundy_csr::feed::{Renumbering, with_erased_source};
use grundy_csr::storage::{Storage, StoredEdges};
use grundy_csr::{EdgeSource, Rows};

use crate::drivers::{Algorithm, Method, SweepStats};
use crate::strategy::heights;
use crate::{Error, Values};

/// The [`Values`] of a graph, to which it dereferences, and the means to read its edges again.
#[derive(Debug)]
pub struct Solution<S> {
    pub(crate) values: Values,
    pub(crate) edges: RetainedEdges<S>,
    pub(crate) algorithm: Algorithm,
}

#[derive(Debug)]
pub(crate) enum RetainedEdges<S> {
    /// They were swept without being stored, and the source can replay them.
    Source(S, SweepStats),
    Stored(StoredEdges),
}

/// The sinks and the depth of a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct GraphSummary {
    /// The number of nodes without a successor.
    pub sink_count: u32,
    /// The most moves that one stone can make, or `None` if the graph has a cycle.
    pub longest_play: Option<u32>,
}

impl<S> Deref for Solution<S> {
    type Target = Values;

    fn deref(&self) -> &Values {
        &self.values
    }
}

impl<S: EdgeSource> RetainedEdges<S> {
    pub(crate) fn renumbering(&self) -> Renumbering<'_> {
        match self {
            Self::Source(source, _) => source.renumbering(),
            Self::Stored(edges) => edges.renumbering.as_borrowed(),
        }
    }

    pub(crate) fn id_count(&self) -> u32 {
        match self {
            Self::Source(source, _) => source.node_count(),
            Self::Stored(edges) => edges.storage.node_count(),
        }
    }

    fn store(self) -> Result<StoredEdges, S::Error> {
        match self {
            Self::Source(source, _) => source.store(),
            Self::Stored(edges) => Ok(edges),
        }
    }
}

impl<S: EdgeSource> Solution<S> {
    /// The values, freeing the edges.
    pub fn into_values(self) -> Values {
        self.values
    }

    /// The method that was used, which is never [`Method::Auto`], or `None` if the graph has a cycle.
    pub fn method(&self) -> Option<Method> {
        self.algorithm.method()
    }

    /// The number of edges, repeated ones included.
    pub fn edge_count(&self) -> u64 {
        match &self.edges {
            RetainedEdges::Source(_, stats) => stats.edge_count,
            RetainedEdges::Stored(edges) => edges.storage.stats().edge_count,
        }
    }

    /// The values and the graph, in O(nodes + edges) at most.
    ///
    /// # Errors
    /// If the edges have to be read again, and that fails.
    pub fn into_rows(self) -> Result<(Values, Rows), S::Error> {
        Ok((self.values, self.edges.store()?.into_rows()))
    }

    /// The values, and the graph's sinks and longest play. Takes about as long as solving did, or
    /// O(nodes) after levels or with a cycle.
    ///
    /// # Errors
    /// If the edges have to be read again, and that fails or gives other edges, with a cycle.
    pub fn into_summary(mut self) -> Result<(Values, GraphSummary), Error<S::Error>> {
        let unused_id_count = self.edges.id_count() - self.values.len();
        let mut swept = None;
        if let RetainedEdges::Source(source, _) = &mut self.edges {
            swept = with_erased_source(source, heights::sweep_source).map_err(Error::Source)?;
        }
        let (sink_count, longest_play) = match swept {
            Some((sink_count, height)) => (sink_count, Some(height)),
            None => {
                let edges = self.edges.store().map_err(Error::Source)?;
                summarize_stored(edges, self.algorithm).map_err(Error::widen)?
            }
        };
        let summary = GraphSummary {
            sink_count: sink_count - unused_id_count,
            longest_play,
        };
        Ok((self.values, summary))
    }
}

/// The number of ids without an edge that leaves them, and the longest play.
fn summarize_stored(edges: StoredEdges, algorithm: Algorithm) -> Result<(u32, Option<u32>), Error> {
    match (&edges.storage, algorithm) {
        (Storage::Rows(rows), Algorithm::Cyclic) => Ok((rows.sink_count(), None)),
        (Storage::Rows(rows), Algorithm::Levels { level_count }) => {
            Ok((rows.sink_count(), Some(level_count.saturating_sub(1))))
        }
        _ => {
            let (sink_count, height) = heights::fold_stored(edges)?;
            Ok((sink_count, Some(height)))
        }
    }
}
