//! Errors in parents, edges and counts.

use crate::MAX_NODES;

/// Why the given parents, edges or counts do not form a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no nodes, or more than [`MAX_NODES`].
    #[error("a tree has from 1 to {MAX_NODES} nodes, not {0}")]
    NodeCount(u64),

    /// The root, the end of an edge or the node of a pile is not a node of the tree.
    #[error("the tree has no node {0}")]
    NoSuchNode(u32),

    /// A parent is not a node of the tree.
    #[error("the parent of node {child} is {parent}, which is not a node")]
    ParentOutOfRange {
        /// The first node with such a parent.
        child: u32,
        /// What was given as its parent.
        parent: u32,
    },

    /// The parents form a cycle: each node is followed by its parent, and the last one's parent is
    /// the first. It starts at the lowest node that lies on any cycle.
    #[error("the parents form a cycle of length {}", .0.len())]
    Cycle(Vec<u32>),

    /// The edges form a cycle of three or more nodes, if their directions are ignored: each node is
    /// joined to the next, and the last to the first. It starts at its lowest node.
    #[error("the edges form a cycle of length {}", .0.len())]
    EdgeCycle(Vec<u32>),

    /// No path joins these two nodes.
    #[error("nodes {0} and {1} are not connected")]
    NotConnected(u32, u32),

    /// The edges form a tree, but do not single out its root.
    #[error("the edges do not show which node is the root")]
    UnclearRoot {
        /// Two nodes that could each be the root, unless there is none.
        candidates: Option<[u32; 2]>,
    },

    /// Some leaves lie at even depths and others at odd ones, so no nim-sum decides the game toward
    /// the leaves.
    #[error(
        "the leaves differ in parity: node {} has depth {}, node {} has depth {}",
        .even.node, .even.depth, .odd.node, .odd.depth
    )]
    MixedParity {
        /// The lowest-numbered leaf at an even depth.
        even: Leaf,
        /// The lowest-numbered leaf at an odd depth.
        odd: Leaf,
    },

    /// The piles on this node add up to more than [`u64::MAX`].
    #[error("node {0} has more than {max} stones", max = u64::MAX)]
    CountOverflow(u32),

    /// There is not exactly one count for each node.
    #[error("expected as many counts as nodes, which is {nodes}, found {counts}")]
    CountMismatch {
        /// How many nodes the tree has.
        nodes: u32,
        /// How many counts there are.
        counts: usize,
    },
}

/// A leaf that an [`Error`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Leaf {
    /// Its number.
    pub node: u32,
    /// How many edges lie between it and the root.
    pub depth: u32,
}
