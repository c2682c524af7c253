//! A slice as a source of edges.

use grundy_runtime::tasks;

use crate::feed::{EdgeSink, FeedOrder, feed_batches, impl_in_memory_feeds};
use crate::{Edge, EdgeSource, NodeOutOfRange, SCAN_TASK_LEN, TASK_EDGES};

/// A slice of [`Edge`]s or `(source, target)` pairs, checked against a number of nodes.
#[derive(Clone, Copy, Debug)]
pub struct EdgeSlice<'a, E = Edge> {
    node_count: u32,
    edges: &'a [E],
    batch_size: usize,
}

impl<'a, E: Into<Edge> + Copy + Sync> EdgeSlice<'a, E> {
    /// Checks the edges, in O(edges).
    ///
    /// # Errors
    /// If an edge names a node that is not below `node_count`.
    pub fn new(node_count: u32, edges: &'a [E]) -> Result<Self, NodeOutOfRange> {
        let invalid_edges = tasks::map(edges.chunks(SCAN_TASK_LEN), |edges| {
            edges
                .iter()
                .map(|&edge| edge.into())
                .find(|edge| edge.source.max(edge.target) >= node_count)
        });
        match invalid_edges.into_iter().flatten().next() {
            Some(edge) => Err(NodeOutOfRange { edge, node_count }),
            None => Ok(Self {
                node_count,
                edges,
                batch_size: TASK_EDGES,
            }),
        }
    }

    /// Sets the edges in a batch. Results never depend on it, which tests can show by making it tiny.
    #[must_use]
    #[doc(hidden)]
    pub fn with_batch_size(mut self, edges: usize) -> Self {
        self.batch_size = edges.max(1);
        self
    }

    fn feed_in_order(&self, sink: &dyn EdgeSink, order: FeedOrder) {
        let parts = tasks::split_range(0..self.edges.len(), self.batch_size);
        feed_batches(
            sink,
            order,
            parts,
            || (),
            |(), part, edges| {
                edges.extend(self.edges[part].iter().map(|&edge| edge.into()));
            },
        )
    }
}

impl<E: Into<Edge> + Copy + Sync> EdgeSource for EdgeSlice<'_, E> {
    impl_in_memory_feeds!();

    fn node_count(&self) -> u32 {
        self.node_count
    }
}
