//! Compressed sparse row graphs with a parallel build and topological levels.
//!
//! ```
#![doc = include_str!("../examples/levels.rs")]
//! ```
//!
//! Collect a [`Csr`] from `(source, target)` pairs, or build it from any [`EdgeSource`]: an
//! [`EdgeSlice`], another graph, or a file that `grundy-formats` reads. A [`Dag`] is a graph with its
//! topological levels. [`Rows`] is a graph that is faster to build than a `Csr`, and that can be
//! larger than memory. Nothing recurses, and all work runs on the current rayon pool.
//!
//! | Module | For |
//! | --- | --- |
//! | [`feed`] | Writing a source or a consumer of edges |
//! | [`storage`], [`traversal`] | Writing an algorithm on the stored forms, as `grundy-values` does |

mod array;
mod csr;
mod dag;
mod edge;
mod error;
pub mod feed;
mod rows;
mod slice;
pub mod storage;
pub mod traversal;

pub use array::EdgeArray;
pub use csr::Csr;
pub use dag::Dag;
pub use edge::{Edge, MAX_NODES};
pub use error::{Cycle, InvalidCsr, NodeOutOfRange};
pub use feed::EdgeSource;
pub use rows::Rows;
pub use slice::EdgeSlice;

/// Enough edges to outweigh waking a thread, and few enough to stay in the L2 cache.
const TASK_EDGES: usize = 1 << 14;
/// The items in a task that does a few instructions for each.
const SCAN_TASK_LEN: usize = 1 << 16;
