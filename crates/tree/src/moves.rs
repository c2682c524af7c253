//! The moves that leave a nim-sum of zero.

use std::borrow::Borrow;
use std::hint::select_unpredictable;
use std::ops::{Bound, Range, RangeBounds};

use grundy_runtime::cpu::PREFETCH_DISTANCE;
use grundy_runtime::tasks::split_range;

use crate::node_set::WORD_BITS;
use crate::{Parities, Position, Toward, Tree};

/// A move of some stones from one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    /// The node that the stones are taken from.
    pub from: u32,
    /// The node that they go to, or `None` if they leave the game from a leaf.
    pub to: Option<u32>,
    /// How many stones move; at least one.
    pub stones: u64,
}

const PLACEHOLDER: Move = Move {
    from: 0,
    to: None,
    stones: 0,
};

impl<T: Borrow<Tree> + AsRef<Parities> + Sync> Position<T> {
    /// The winning moves of the player to move that lead between one of `nodes` and its parent, or
    /// out of the game from it, in the order of those nodes. The range `..` gives every
    /// winning move once, and threads can list its parts side by side. Takes constant time a node.
    ///
    /// # Panics
    /// If the range goes past the last node.
    pub fn winning_moves(&self, nodes: impl RangeBounds<u32>) -> impl Iterator<Item = Move> + Send {
        let node_count = self.counts.len();
        let start = match nodes.start_bound() {
            Bound::Included(&start) => start as usize,
            Bound::Excluded(&start) => start as usize + 1,
            Bound::Unbounded => 0,
        };
        let end = match nodes.end_bound() {
            Bound::Included(&last) => last as usize + 1,
            Bound::Excluded(&end) => end as usize,
            Bound::Unbounded => node_count,
        };
        assert!(end <= node_count, "the tree has no node {}", end - 1);
        let end = if self.nim_sum == 0 { 0 } else { end };
        split_range(start..end, WORD_BITS).flat_map(|nodes| self.find_moves(nodes))
    }

    /// A move changes exactly one live count, and wins if it changes it by the nim-sum. That
    /// leaves at most one for each node, which has one edge to its parent, and three cases:
    ///
    /// - The edge leaves a live node that must lose stones.
    /// - It enters a live node that must gain stones, which its other end may have.
    /// - It enters a leaf that must lose stones, which leave the game.
    ///
    /// Which case applies is unpredictable, so nothing here branches on it.
    fn find_moves(&self, nodes: Range<usize>) -> Vec<Move> {
        let (tree, nim_sum): (&Tree, _) = (self.tree().borrow(), self.nim_sum);
        let descends = self.parities().toward() == Toward::Leaves;
        let [live, inner] =
            [&self.parities().live, &tree.inner].map(|set| set.words[nodes.start / WORD_BITS]);
        // Every candidate is written, and kept by advancing.
        let (mut moves, mut len) = ([PLACEHOLDER; WORD_BITS], 0);

        for index in nodes {
            if let Some(&later) = tree.parents.get(index + PREFETCH_DISTANCE) {
                self.counts.prefetch(later);
            }
            let (node, parent) = (index as u32, tree.parents[index]);
            let (count, parent_count) = (self.counts.get(node), self.counts.get(parent));
            let (is_live, is_leaf) = (
                live.wrapping_shr(node) & 1 == 1,
                inner.wrapping_shr(node) & 1 == 0,
            );

            let ends = [(parent, parent_count), (node, count)];
            let [(source, available), (target, present)] =
                if descends { ends } else { [ends[1], ends[0]] };

            // Stones cross the edge if the nim-sum raises its target's count or lowers its source's.
            let base = select_unpredictable(is_live == descends, present, available ^ nim_sum);
            let (crosses, stones) = (base < base ^ nim_sum, base.abs_diff(base ^ nim_sum));
            moves[len] = Move {
                from: select_unpredictable(crosses, source, node),
                to: crosses.then_some(target),
                stones,
            };
            let can_cross = (node != parent) & (stones <= available);
            len += usize::from(select_unpredictable(crosses, can_cross, is_leaf & descends));
        }
        moves[..len].to_vec()
    }
}
