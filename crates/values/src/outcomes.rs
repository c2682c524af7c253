//! What follows from the values for a position: who wins, and which removals do.

use std::iter;

use crate::values::UNKNOWN;
use crate::{Nimber, Outcome, Position, Values};

/// Whichever one node is emptied, stones on three infinite nodes leave a draw.
const MAX_INFINITE_PILES: usize = 3;

/// All that the outcome of a position depends on.
pub(crate) struct PositionSummary {
    /// The XOR of the finite values under the stones.
    pub(crate) nim_sum: Nimber,
    /// The infinite node under each stone, for enough of them to determine the outcome after any move or
    /// removal.
    pub(crate) infinite: Vec<u32>,
}

impl Values {
    /// The XOR of the values under all stones, or `None` if one of them is infinite. Takes O(nodes).
    pub fn nim_sum(&self, position: &Position) -> Option<Nimber> {
        let summary = self.summarize(position);
        summary.infinite.is_empty().then_some(summary.nim_sum)
    }

    /// How the game ends for the player to move, in O(nodes).
    pub fn outcome(&self, position: &Position) -> Outcome {
        let PositionSummary { nim_sum, infinite } = self.summarize(position);
        self.combine_outcome(nim_sum, infinite.into_iter())
    }

    /// How many nodes the first player can empty before play, and then win moving first. A draw does
    /// not count, and a node that is empty already is a legal choice. Takes O(nodes).
    pub fn count_winning_removals(&self, position: &Position) -> u64 {
        // Emptying an even pile on a finite node changes nothing, so only other piles are exceptions.
        let summary = self.summarize(position);
        let is_win =
            self.combine_outcome(summary.nim_sum, summary.infinite.iter().copied()) == Outcome::Win;
        let exceptions = if summary.infinite.is_empty() {
            // The usual case, in which a node costs one comparison.
            let nim_sum_byte = u8::try_from(summary.nim_sum.0).unwrap_or(UNKNOWN);
            let is_exception = |byte| (byte != UNKNOWN) & ((byte != nim_sum_byte) != is_win);
            self.sum_over_piles(
                position,
                #[inline(always)]
                |bytes| {
                    bytes
                        .iter()
                        .fold(0, |count, &byte| count + u8::from(is_exception(byte)))
                        .into()
                },
                |value| u64::from((value != summary.nim_sum) != is_win),
            )
        } else {
            let is_exception = |&node: &u32| self.wins_without(node, position, &summary) != is_win;
            let piles = summary.infinite.chunk_by(u32::eq).map(|pile| pile[0]);
            let even = piles.filter(|&node| !position.is_odd(node));
            let odd = |nodes| position.iter_odd_nodes(nodes).filter(is_exception).count();
            (even.filter(is_exception).count() + self.sum_over_nodes(odd)) as u64
        };
        if is_win {
            u64::from(self.len()) - exceptions
        } else {
            exceptions
        }
    }

    /// The nodes that [`count_winning_removals`](Self::count_winning_removals) counts, as a test that
    /// takes O(nodes) to create and about O(1) to call. The test panics on a node that the graph lacks.
    pub fn winning_removals(&self, position: &Position) -> impl Fn(u32) -> bool + Sync {
        let summary = self.summarize(position);
        move |node| self.wins_without(node, position, &summary)
    }

    #[inline(always)]
    fn wins_without(&self, node: u32, position: &Position, summary: &PositionSummary) -> bool {
        let contribution = Nimber(self.finite_part(node).0 * u64::from(position.is_odd(node)));
        let remaining = summary
            .infinite
            .iter()
            .copied()
            .filter(|&other| other != node);
        self.combine_outcome(summary.nim_sum ^ contribution, remaining) == Outcome::Win
    }

    /// The outcome of stones on these infinite nodes, beside others of this nim-sum.
    #[inline(always)]
    pub(crate) fn combine_outcome(
        &self,
        nim_sum: Nimber,
        mut infinite: impl Iterator<Item = u32>,
    ) -> Outcome {
        match (&self.cycle_data, infinite.next()) {
            (Some(cycle_data), Some(node))
                if infinite.next().is_none()
                    && cycle_data.exits.contains(node, nim_sum.0 as u32) =>
            {
                Outcome::Win
            }
            (_, Some(_)) => Outcome::Draw,
            (_, None) => nim_sum.outcome(),
        }
    }

    pub(crate) fn summarize(&self, position: &Position) -> PositionSummary {
        if let Some(node) = position.find_stone_from(self.len()) {
            panic!(
                "the position has a stone on node {node}, but the graph has {} nodes",
                self.len()
            );
        }
        let nodes = 0..self.cycle_data.as_ref().map_or(0, |_| self.len());
        let piles = nodes.filter(|&node| position.is_occupied(node) & !self.is_finite(node));
        let stones = |node| iter::repeat_n(node, position.capped_count(node).into());
        let add = |sum, byte| if byte == UNKNOWN { sum } else { sum ^ byte };
        PositionSummary {
            nim_sum: self.sum_over_piles(
                position,
                #[inline(always)]
                |bytes| Nimber(bytes.iter().copied().fold(0, add).into()),
                |value| value,
            ),
            infinite: piles.take(MAX_INFINITE_PILES).flat_map(stones).collect(),
        }
    }
}
