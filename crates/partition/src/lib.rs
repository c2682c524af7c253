//! Scatter plain records into cache-sized buckets, from many threads.
//!
//! ```
#![doc = include_str!("../examples/last_digits.rs")]
//! ```
//!
//! Random access to a large array runs at the speed of memory. Grouping the work by the part of the
//! array that it touches brings it to the speed of the cache. Each thread fills a [`Scatter`] of its
//! own, with no atomics and no counting pass, and the scatters join into a [`Partition`] without
//! a copy. Records are stored at the [`Width`] that they need. Under a
//! [`Budget`](grundy_runtime::Budget), they spill to a temporary file.

mod page;
mod partition;
mod scatter;
mod width;

pub use partition::Partition;
pub use scatter::Scatter;
pub use width::Width;
