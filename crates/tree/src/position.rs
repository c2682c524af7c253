//! Stones on a tree, and who wins.

use grundy_nimber::{Nimber, Outcome};
use grundy_runtime::cpu::run_vectorized;
use grundy_runtime::tasks;

use crate::blocks::split_blocks;
use crate::node_set::NodeSet;
use crate::{Counts, Error, Parities, Tree};

/// Stones on a tree. `T` is a [`Tree`], a reference to one, or [`Parities`] if no moves are needed.
#[derive(Clone, Debug)]
pub struct Position<T = Tree> {
    tree: T,
    pub(crate) counts: Counts,
    pub(crate) nim_sum: u64,
}

impl<T: AsRef<Parities>> Position<T> {
    /// Puts `counts` on `tree`, in linear time.
    ///
    /// # Errors
    /// [`Error::CountMismatch`].
    pub fn new(tree: T, counts: impl Into<Counts>) -> Result<Self, Error> {
        let (nodes, counts) = (tree.as_ref().node_count(), counts.into());
        if counts.len() != nodes as usize {
            let counts = counts.len();
            return Err(Error::CountMismatch { nodes, counts });
        }
        let nim_sum = compute_nim_sum(&tree.as_ref().live, &counts);
        Ok(Self {
            tree,
            counts,
            nim_sum,
        })
    }

    /// The tree under the stones.
    pub fn tree(&self) -> &T {
        &self.tree
    }

    /// Which nodes enter the nim-sum, and how many nodes there are.
    pub fn parities(&self) -> &Parities {
        self.tree.as_ref()
    }

    /// The number of stones on `node`, in constant time.
    ///
    /// # Panics
    /// If the tree has no such node.
    pub fn count(&self, node: u32) -> u64 {
        assert!(
            (node as usize) < self.counts.len(),
            "the tree has no node {node}"
        );
        self.counts.get(node)
    }

    /// The XOR of the counts on the live nodes.
    pub fn nim_sum(&self) -> Nimber {
        Nimber(self.nim_sum)
    }

    /// Whether the player to move wins or loses. There are no draws.
    pub fn outcome(&self) -> Outcome {
        self.nim_sum().outcome()
    }
}

fn compute_nim_sum(live: &NodeSet, counts: &Counts) -> u64 {
    let sums = tasks::map(split_blocks(counts.len()), |nodes| {
        run_vectorized(
            #[inline(always)]
            || {
                let mut sum = 0;
                counts.for_each_member(nodes, live, |_, count| sum ^= count);
                sum
            },
        )
    });
    sums.into_iter().fold(0, |sum, part| sum ^ part)
}
