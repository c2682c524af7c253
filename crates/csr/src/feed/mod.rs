//! The protocol by which edges travel from whatever holds them to whatever consumes them.
//!
//! An [`EdgeSource`] *feeds* batches of edges to an [`EdgeSink`] from several threads. Sinks are trait
//! objects that are called once a batch, so each source and each sink is compiled once.

mod mapped;
mod memory;
mod renumbering;
mod sink;
mod source;
mod sums;

pub use mapped::MappedSource;
pub(crate) use memory::{FeedOrder, feed_batches, impl_in_memory_feeds};
pub use renumbering::{NO_NODE, RankedSet, Renumbering};
pub use sink::{EdgeSink, OrderedSink, SinkWorker, Stopped};
pub use source::{EdgeSource, with_erased_source};
pub use sums::{END_OF_MOVE, SumMoves};
