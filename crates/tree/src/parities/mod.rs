//! Which nodes enter the nim-sum.

mod builder;
mod sweep;

use crate::node_set::NodeSet;

pub use builder::ParitiesBuilder;

/// The direction in which stones move. The two are different games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Toward {
    /// From a node to one of its children, or out of the game from a leaf. All leaves must lie at
    /// depths of one parity, and the nodes at such depths are live.
    #[default]
    Leaves,
    /// From a node to its parent, until they rest on the root. Any tree will do, and the nodes at
    /// odd depths are live.
    Root,
}

/// What either game needs to know of a tree.
pub(crate) struct Shape {
    /// The nodes at odd depths.
    pub(crate) odd: NodeSet,
    /// The nodes that have a child.
    pub(crate) inner: NodeSet,
}

/// Which nodes of a tree are live in one direction of play, at one bit a node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parities {
    node_count: u32,
    toward: Toward,
    pub(crate) live: NodeSet,
}

impl Parities {
    /// Fails if play is toward the leaves, and they differ in parity.
    pub(crate) fn new(
        node_count: u32,
        odd: NodeSet,
        inner: &NodeSet,
        toward: Toward,
    ) -> Option<Self> {
        let live = match toward {
            Toward::Root => odd,
            Toward::Leaves => {
                let even = odd.complement(node_count as usize);
                if odd.is_subset(inner) {
                    even
                } else {
                    even.is_subset(inner).then_some(odd)?
                }
            }
        };
        Some(Self {
            node_count,
            toward,
            live,
        })
    }

    /// The direction of play.
    pub fn toward(&self) -> Toward {
        self.toward
    }

    /// How many nodes the tree has.
    pub fn node_count(&self) -> u32 {
        self.node_count
    }

    /// Whether the count on `node` enters the nim-sum, in constant time.
    ///
    /// # Panics
    /// If the tree has no such node.
    #[inline]
    pub fn is_live(&self, node: u32) -> bool {
        assert!(node < self.node_count, "the tree has no node {node}");
        self.live.contains(node)
    }
}

impl AsRef<Self> for Parities {
    fn as_ref(&self) -> &Self {
        self
    }
}
