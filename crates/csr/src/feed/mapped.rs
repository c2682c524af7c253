//! Edges that are changed on their way from a source to a sink.

use std::fmt;

use super::sink::{EdgeSink, SinkWorker, Stopped};
use super::source::EdgeSource;
use crate::Edge;

/// Appends the replacement of a batch to a vector.
type MapBatch<'m> = &'m (dyn Fn(&[Edge], &mut Vec<Edge>) + Sync);

/// A source whose batches are filtered or changed. Its ids count as nodes.
pub struct MappedSource<'m, S> {
    source: S,
    map: MapBatch<'m>,
}

impl<'m, S: EdgeSource> MappedSource<'m, S> {
    /// `map` appends the replacement of a batch to a vector, using only ids of `source`.
    pub fn new(source: S, map: MapBatch<'m>) -> Self {
        Self { source, map }
    }
}

impl<S: EdgeSource> EdgeSource for MappedSource<'_, S> {
    type Error = S::Error;

    fn node_count(&self) -> u32 {
        self.source.node_count()
    }

    fn can_replay(&self) -> bool {
        self.source.can_replay()
    }

    fn feed(&mut self, sink: &dyn EdgeSink) -> Result<(), S::Error> {
        let map = self.map;
        self.source.feed(&MappedSink { sink, map })
    }
}

impl<S> fmt::Debug for MappedSource<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MappedSource").finish_non_exhaustive()
    }
}

struct MappedSink<'m> {
    sink: &'m dyn EdgeSink,
    map: MapBatch<'m>,
}

struct MappedWorker<'m> {
    worker: Box<dyn SinkWorker + 'm>,
    map: MapBatch<'m>,
    mapped_edges: Vec<Edge>,
}

impl EdgeSink for MappedSink<'_> {
    fn create_worker(&self) -> Box<dyn SinkWorker + '_> {
        Box::new(MappedWorker {
            worker: self.sink.create_worker(),
            map: self.map,
            mapped_edges: Vec::new(),
        })
    }

    fn is_ordered(&self) -> bool {
        self.sink.is_ordered()
    }
}

impl SinkWorker for MappedWorker<'_> {
    fn push(&mut self, edges: &[Edge]) -> Result<(), Stopped> {
        self.mapped_edges.clear();
        (self.map)(edges, &mut self.mapped_edges);
        self.worker.push(&self.mapped_edges)
    }

    fn commit(&mut self) -> Result<(), Stopped> {
        self.worker.commit()
    }
}
