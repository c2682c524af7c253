//! The consuming side of a feed.

use std::sync::Mutex;

use grundy_runtime::tasks::lock;

use crate::Edge;

/// Returned by a sink that needs no more edges. The feed then ends without an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the feed was stopped")]
pub struct Stopped;

/// Consumes batches of edges. A closure that takes a batch is a sink with no state.
pub trait EdgeSink: Sync {
    /// Creates the state that processes one batch at a time. There are up to two for each thread.
    fn create_worker(&self) -> Box<dyn SinkWorker + '_>;

    /// Whether the source must call [`SinkWorker::commit`].
    fn is_ordered(&self) -> bool {
        false
    }
}

/// Processes batches for an [`EdgeSink`]: first in parallel with other workers, then in order.
pub trait SinkWorker: Send {
    /// Takes a batch, which may be empty.
    ///
    /// # Errors
    /// To stop the feed.
    fn push(&mut self, edges: &[Edge]) -> Result<(), Stopped>;

    /// Completes the batch that was pushed last, after all earlier batches of all workers.
    ///
    /// # Errors
    /// To stop the feed. No later batch is committed.
    fn commit(&mut self) -> Result<(), Stopped> {
        Ok(())
    }
}

impl<F: Fn(&[Edge]) -> Result<(), Stopped> + Sync> EdgeSink for F {
    fn create_worker(&self) -> Box<dyn SinkWorker + '_> {
        Box::new(self)
    }
}

impl<F: FnMut(&[Edge]) -> Result<(), Stopped> + Send> SinkWorker for F {
    fn push(&mut self, edges: &[Edge]) -> Result<(), Stopped> {
        self(edges)
    }
}

/// A sink that passes a copy of each batch to a closure, one at a time and in the source's order.
#[derive(Debug)]
pub struct OrderedSink<F>(Mutex<F>);

impl<F: FnMut(&[Edge]) -> Result<(), Stopped> + Send> OrderedSink<F> {
    /// `visit` is not called again once it has failed.
    pub fn new(visit: F) -> Self {
        Self(Mutex::new(visit))
    }
}

impl<F: FnMut(&[Edge]) -> Result<(), Stopped> + Send> EdgeSink for OrderedSink<F> {
    fn create_worker(&self) -> Box<dyn SinkWorker + '_> {
        Box::new(OrderedWorker {
            visit: &self.0,
            batch: Vec::new(),
        })
    }

    fn is_ordered(&self) -> bool {
        true
    }
}

struct OrderedWorker<'s, F> {
    visit: &'s Mutex<F>,
    batch: Vec<Edge>,
}

impl<F: FnMut(&[Edge]) -> Result<(), Stopped> + Send> SinkWorker for OrderedWorker<'_, F> {
    fn push(&mut self, edges: &[Edge]) -> Result<(), Stopped> {
        edges.clone_into(&mut self.batch);
        Ok(())
    }

    fn commit(&mut self) -> Result<(), Stopped> {
        lock(self.visit)(&self.batch)
    }
}
