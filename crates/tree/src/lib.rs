//! Staircase Nim on huge trees: outcomes, winning moves and winning swaps.
//!
//! Stones sit on the nodes of a rooted tree. A move takes one or more stones from one node, one step
//! [`Toward`] the leaves or toward the root. Whoever cannot move loses.
//!
//! ```
#![doc = include_str!("../examples/count_swaps.rs")]
//! ```
//!
//! The nodes at depths of one parity are *live*, the others *idle*, and the player to move wins
//! unless the XOR of the live counts, the *nim-sum*, is zero. Nodes are numbered from 0.
//!
//! A [`Position`] puts [`Counts`] on a [`Tree`], and answers the questions. The module [`streaming`]
//! builds both from batches, as a parallel parser delivers them. Large inputs are processed on the
//! caller's rayon pool and within its [`Budget`](grundy_runtime::Budget), and no result depends on the
//! number of threads.

mod blocks;
mod counts;
mod edges;
mod error;
mod leaf_removal;
mod moves;
mod node_set;
mod parities;
mod pointer_jumping;
mod position;
mod swaps;
#[cfg(test)]
mod tests;
mod tree;

pub use counts::Counts;
pub use error::{Error, Leaf};
pub use grundy_nimber::{Nimber, Outcome};
pub use moves::Move;
pub use parities::{Parities, Toward};
pub use position::Position;
pub use swaps::Swap;
pub use tree::Tree;

/// Builders that take batches in any order and from any threads.
pub mod streaming {
    pub use crate::counts::CountsBuilder;
    pub use crate::parities::ParitiesBuilder;
    pub use crate::tree::TreeBuilder;
}

/// The largest number of nodes in a tree.
pub const MAX_NODES: u32 = u32::MAX - 1;
