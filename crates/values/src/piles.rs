//! Queries about a few stones, whose cost does not depend on the size of the graph.

use std::iter;

use grundy_csr::{Edge, Rows};
use grundy_runtime::budget;

use crate::outcomes::PositionSummary;
use crate::{Outcome, Values};

/// After any move, three stones on infinite nodes still leave a draw.
const MAX_INFINITE_STONES: usize = 3;

impl Values {
    /// Like [`outcome`](Self::outcome), for piles of a node and its number of stones, in O(piles).
    ///
    /// # Panics
    /// If a pile is on a node that the graph lacks.
    pub fn outcome_of_piles(&self, piles: &[(u32, u64)]) -> Outcome {
        let summary = self.summarize_piles(piles);
        self.combine_outcome(summary.nim_sum, summary.infinite.into_iter())
    }

    /// The same list as [`Solution::winning_moves`](crate::Solution::winning_moves), given the `rows` of
    /// the graph. It reads and sorts only the edges that leave the piles.
    ///
    /// # Panics
    /// If a pile is on a node that the graph lacks.
    pub fn winning_moves_of_piles(&self, piles: &[(u32, u64)], rows: &Rows) -> Vec<Edge> {
        let (summary, mut moves) = (self.summarize_piles(piles), Vec::new());
        if self.outcome_of_piles(piles) != Outcome::Win {
            return moves;
        }
        for &(source, _) in piles.iter().filter(|pile| pile.1 > 0) {
            budget::checkpoint();
            let targets = rows.distinct_successors(source).into_iter();
            let edges = targets.map(|target| Edge { source, target });
            moves
                .extend(edges.filter(|&edge| self.preserves_outcome(Outcome::Win, edge, &summary)));
        }
        moves.sort_unstable();
        moves.dedup();
        if let Some(cycle_data) = &self.cycle_data
            && let Some(index) =
                (0..moves.len()).min_by_key(|&index| cycle_data.get_counter_change(moves[index]))
        {
            moves[..=index].rotate_right(1);
        }
        moves
    }

    fn summarize_piles(&self, piles: &[(u32, u64)]) -> PositionSummary {
        let odd_piles = piles.iter().filter(|pile| pile.1 % 2 == 1);
        let infinite_piles = piles.iter().filter(|pile| !self.is_finite(pile.0));
        let infinite_stones = infinite_piles.flat_map(|&(node, count)| {
            iter::repeat_n(node, count.min(MAX_INFINITE_STONES as u64) as usize)
        });
        PositionSummary {
            nim_sum: odd_piles.map(|pile| self.finite_part(pile.0)).sum(),
            infinite: infinite_stones.take(MAX_INFINITE_STONES).collect(),
        }
    }
}
