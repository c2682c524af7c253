//! Outcome, remoteness and best move as a [`ResultTable`].

use std::cmp::Ordering;
use std::mem;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use grundy_csr::feed::Renumbering;
use grundy_runtime::cpu::prefetch;
use grundy_runtime::memory::{allocate_zeroed, grow_zeroed};

use crate::Outcome;
use crate::fold::{ResultTable, TableView, WordView};

/// How good it is to move *to* a node. From the top down come the lost nodes by ascending remoteness,
/// then the drawn ones, then the won ones by descending remoteness. 0 is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Score(u32);

impl Score {
    const UNKNOWN: Self = Self(0);
    pub(super) const DRAW: Self = Self(1 << 31);
    pub(super) const MAX_MOVES: u32 = Self::DRAW.0 - 2;

    pub(super) fn for_sink(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Win => Self(1),
            Outcome::Lose => Self(u32::MAX),
            Outcome::Draw => Self::DRAW,
        }
    }

    #[inline(always)]
    pub(super) fn outcome(self) -> Outcome {
        match self.0.cmp(&Self::DRAW.0) {
            Ordering::Less => Outcome::Win,
            Ordering::Equal => Outcome::Draw,
            Ordering::Greater => Outcome::Lose,
        }
    }

    #[inline(always)]
    pub(super) fn remoteness(self) -> Option<u32> {
        (self != Self::DRAW).then(|| (self.0 - 1).min(!self.0))
    }

    /// The score of a node whose best move leads to this score. Negation swaps the winner, and a step
    /// toward the draw adds a move.
    #[inline(always)]
    pub(super) fn to_predecessor(self) -> Self {
        let negated = self.0.wrapping_neg();
        Self(negated + u32::from(negated < Self::DRAW.0) - u32::from(negated > Self::DRAW.0))
    }
}

/// Each node's score and best move. It can hold heights instead, so that the drivers need no third
/// copy for those: a score is then the longest play plus one, and no move is kept.
#[derive(Debug)]
pub(crate) struct ScoreTable {
    /// XORed with `sink_score`, so that zeroed memory holds sinks.
    scores: Vec<AtomicU32>,
    /// The complement of each best move, so that zeroed memory holds none.
    best_moves: Option<Vec<AtomicU32>>,
    sink_score: Score,
}

#[derive(Clone, Copy)]
pub(crate) struct ScoreView<'t> {
    scores: &'t [AtomicU32],
    /// Empty for heights.
    best_moves: &'t [AtomicU32],
    sink_score: Score,
}

impl ScoreTable {
    pub(super) fn new(node_count: u32, sink_outcome: Outcome) -> Self {
        Self {
            scores: allocate_zeroed(node_count as usize),
            best_moves: Some(allocate_zeroed(node_count as usize)),
            sink_score: Score::for_sink(sink_outcome),
        }
    }

    pub(crate) fn for_heights(node_count: u32) -> Self {
        Self {
            scores: allocate_zeroed(node_count as usize),
            best_moves: None,
            sink_score: Score(1),
        }
    }

    pub(crate) fn iter_heights(&self) -> impl Iterator<Item = u32> {
        let view = self.view();
        (0..self.len()).map(move |node| view.get_score(node).0 - 1)
    }

    pub(super) fn len(&self) -> u32 {
        self.scores.len() as u32
    }

    /// Whether some play is too long for a score, which then reads as a draw. Takes O(nodes).
    pub(super) fn has_overflowed(&self) -> bool {
        let view = self.view();
        (0..self.len())
            .filter_map(|node| view.get_best_move(node))
            .any(|next| view.get_score(next).remoteness() == Some(Score::MAX_MOVES))
    }

    /// Converts a table by id to one by node.
    pub(super) fn renumber(self, renumbering: &Renumbering<'_>) -> Self {
        if *renumbering == Renumbering::Identity {
            return self;
        }
        let node_count = renumbering.node_count(self.len());
        let table = Self::new(node_count, self.sink_score.outcome());
        let (by_id, by_node) = (self.view(), table.view());
        renumbering.for_each_node(self.len(), |id, node| {
            let mut next = [!by_id.best_moves[id as usize].load(Relaxed)];
            renumbering.apply(&mut next);
            by_node.set_score(node, by_id.get_score(id));
            by_node.best_moves[node as usize].store(!next[0], Relaxed);
        });
        table
    }
}

impl ResultTable for ScoreTable {
    type Accumulator = u64;
    type View<'t> = ScoreView<'t>;

    #[inline(always)]
    fn view(&self) -> ScoreView<'_> {
        ScoreView {
            scores: &self.scores,
            best_moves: self.best_moves.as_deref().unwrap_or_default(),
            sink_score: self.sink_score,
        }
    }

    fn grow(&mut self, node_count: u32) {
        for column in [&mut self.scores].into_iter().chain(&mut self.best_moves) {
            grow_zeroed(column, node_count as usize);
        }
    }
}

impl ScoreView<'_> {
    #[inline(always)]
    pub(super) fn get_score(self, node: u32) -> Score {
        Score(self.scores[node as usize].load(Relaxed) ^ self.sink_score.0)
    }

    #[inline(always)]
    pub(super) fn get_best_move(self, node: u32) -> Option<u32> {
        let complement = self.best_moves[node as usize].load(Relaxed);
        (complement != 0).then_some(!complement)
    }

    #[inline(always)]
    pub(super) fn set_score(self, node: u32, score: Score) {
        self.scores[node as usize].store(score.0 ^ self.sink_score.0, Relaxed);
    }

    /// Sets the score of a node if it is unknown, and returns whether this call did so.
    #[inline(always)]
    pub(super) fn set_score_if_unknown(self, node: u32, score: Score) -> bool {
        let [unknown, score] = [Score::UNKNOWN, score].map(|score| score.0 ^ self.sink_score.0);
        self.scores[node as usize]
            .compare_exchange(unknown, score, Relaxed, Relaxed)
            .is_ok()
    }

    /// The score above the complement of the node, so that of equally good moves the lowest ranks first.
    #[inline(always)]
    fn get_rank(self, node: u32) -> u64 {
        u64::from(self.get_score(node).0) << u32::BITS | u64::from(!node)
    }
}

/// The accumulator is the highest rank among the successors.
impl TableView for ScoreView<'_> {
    type Accumulator = u64;

    #[inline(always)]
    fn add(self, best_rank: &mut u64, targets: &[u32]) -> bool {
        let (mut best, mut worst) = (*best_rank, u64::MAX);
        for &target in targets {
            let rank = self.get_rank(target);
            (best, worst) = (best.max(rank), worst.min(rank));
        }
        *best_rank = best;
        worst > u32::MAX.into()
    }

    #[inline(always)]
    fn set(self, node: u32, best_rank: &mut u64) {
        self.set_word(node, mem::take(best_rank));
    }

    #[inline(always)]
    fn clear(best_rank: &mut u64) {
        *best_rank = 0;
    }

    #[inline(always)]
    fn mark_unknown(self, node: u32) {
        self.set_score(node, Score::UNKNOWN);
    }

    #[inline(always)]
    fn is_known(self, node: u32) -> bool {
        self.get_score(node) != Score::UNKNOWN
    }

    #[inline(always)]
    fn prefetch(self, node: u32) {
        prefetch(self.scores, node as usize);
    }
}

impl WordView for ScoreView<'_> {
    #[inline(always)]
    fn get_word(self, node: u32) -> Option<u64> {
        Some(self.get_rank(node))
    }

    #[inline(always)]
    fn join_words(a: u64, b: u64) -> u64 {
        a.max(b)
    }

    #[inline(always)]
    fn set_word(self, node: u32, best_rank: u64) {
        let best_score = Score((best_rank >> u32::BITS) as u32);
        if let Some(best_move) = self.best_moves.get(node as usize) {
            best_move.store(best_rank as u32, Relaxed);
            self.set_score(node, best_score.to_predecessor());
        } else {
            self.set_score(node, Score(best_score.0 + 1));
        }
    }

    #[inline(always)]
    fn drain_words(best_rank: &mut u64, words: &mut Vec<u64>) {
        words.push(mem::take(best_rank));
    }

    #[inline(always)]
    fn merge_words(best_rank: &mut u64, words: &[u64]) {
        *best_rank = words.iter().copied().fold(*best_rank, u64::max);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_play_keeps_its_outcome_and_one_more_move_overflows() {
        for (longest, outcome) in [
            (Score(Score::DRAW.0 - 1), Outcome::Win),
            (Score(Score::DRAW.0 + 1), Outcome::Lose),
        ] {
            assert_eq!(
                (longest.outcome(), longest.remoteness()),
                (outcome, Some(Score::MAX_MOVES))
            );
            let table = ScoreTable::new(2, Outcome::Lose);
            let view = table.view();
            view.set_score(0, longest);
            view.set_word(1, view.get_rank(0));
            assert!(table.has_overflowed());
        }
    }
}
