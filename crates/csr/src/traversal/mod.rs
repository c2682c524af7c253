//! Topological sorting and depth-first search.

mod cycle;
mod dfs;
mod in_degrees;
mod levels;
mod prefetch_index;
mod topological_sort;

pub use dfs::{BackEdge, Dfs, DfsVisitor};
pub use levels::{Stage, TopologicalLevels};
