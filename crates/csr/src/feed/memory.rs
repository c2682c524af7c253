//! The feed of a graph that is held in memory.

use std::ops::Range;

use grundy_runtime::tasks::Pipeline;

use super::sink::EdgeSink;
use crate::Edge;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FeedOrder {
    Forward,
    Backward,
}

/// Feeds `sink` with the batch that `fill` appends for each of `parts`, given a state from `init`.
pub(crate) fn feed_batches<T: Send>(
    sink: &dyn EdgeSink,
    order: FeedOrder,
    mut parts: impl DoubleEndedIterator<Item = Range<usize>> + Send,
    init: impl Fn() -> T + Sync,
    fill: impl Fn(&mut T, Range<usize>, &mut Vec<Edge>) + Sync,
) {
    let parts = std::iter::from_fn(|| match order {
        FeedOrder::Forward => parts.next(),
        FeedOrder::Backward => parts.next_back(),
    });
    let create_slot = || (sink.create_worker(), init(), Vec::new());
    let mut pipeline = Pipeline::over(parts, create_slot).parallel(|(part, slot)| {
        let (worker, state, edges) = slot;
        edges.clear();
        fill(state, part.clone(), edges);
        if order == FeedOrder::Backward {
            Edge::reverse_all(edges);
        }
        worker.push(edges)
    });
    if sink.is_ordered() {
        pipeline = pipeline.in_order(|(_, (worker, ..))| worker.commit());
    }
    let (_, _has_stopped) = pipeline.run();
}

/// Implements the feeds of [`EdgeSource`](super::EdgeSource) through a method `feed_in_order`.
macro_rules! impl_in_memory_feeds {
    () => {
        type Error = !;

        fn can_replay(&self) -> bool {
            true
        }

        fn feed(&mut self, sink: &dyn $crate::feed::EdgeSink) -> Result<(), !> {
            self.feed_in_order(sink, $crate::feed::FeedOrder::Forward);
            Ok(())
        }

        fn feed_backward(&mut self, sink: &dyn $crate::feed::EdgeSink) -> bool {
            self.feed_in_order(sink, $crate::feed::FeedOrder::Backward);
            true
        }
    };
}

pub(crate) use impl_in_memory_feeds;
