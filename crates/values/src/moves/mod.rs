//! The best moves: those that leave the opponent the worst outcome there is.

mod list;

use std::ops::ControlFlow;

use grundy_csr::{Edge, EdgeSource};

use self::list::MoveFilter;
use crate::outcomes::PositionSummary;
use crate::{Outcome, Position, Solution, Values};

impl<S: EdgeSource> Solution<S> {
    /// The moves to a lost position, as [`best_moves`](Self::best_moves) gives them. They are held
    /// meanwhile, at 8 bytes each.
    ///
    /// # Errors
    /// If the edges have to be read again, and that fails.
    pub fn winning_moves(
        &mut self,
        position: &Position,
    ) -> Result<impl Iterator<Item = Edge> + use<S>, S::Error> {
        let mut moves = Vec::new();
        if self.outcome(position) == Outcome::Win {
            self.best_moves(position, |batch| {
                moves.extend_from_slice(batch);
                ControlFlow::Continue(())
            })?;
        }
        Ok(moves.into_iter())
    }

    /// Gives `emit` each best move once, in batches, until it returns `Break`: in a won position the moves
    /// to a lost one, in a drawn position those that keep the draw, and in a lost one none.
    ///
    /// They come in ascending order, with one exception. On a graph with a cycle, the first winning
    /// move is one that makes progress: always playing it ends the game against any defence, which
    /// the others need not. Takes a parallel pass over the edges, or two with a cycle.
    ///
    /// # Errors
    /// If the edges have to be read again, and that fails.
    pub fn best_moves(
        &mut self,
        position: &Position,
        mut emit: impl FnMut(&[Edge]) -> ControlFlow<()> + Send,
    ) -> Result<(), S::Error> {
        let (values, summary) = (&self.values, self.values.summarize(position));
        let outcome = values.combine_outcome(summary.nim_sum, summary.infinite.iter().copied());
        if outcome == Outcome::Lose {
            return Ok(());
        }
        let value_change = (outcome == Outcome::Win).then_some(summary.nim_sum);
        // Without a cycle, every move of that change wins.
        let is_best = |edge: Edge| {
            position.is_occupied(edge.source)
                && (values.cycle_data.is_none()
                    || values.preserves_outcome(outcome, edge, &summary))
        };
        let mut first = None;
        if let (Some(cycle_data), Outcome::Win) = (&values.cycle_data, outcome) {
            MoveFilter {
                values,
                value_change,
                accepts: &is_best,
            }
            .list(&mut self.edges, &mut |moves| {
                let candidates = first.into_iter().chain(moves.iter().copied());
                first = candidates.min_by_key(|&edge| cycle_data.get_counter_change(edge));
                ControlFlow::Continue(())
            })?;
            if emit(first.as_slice()).is_break() {
                return Ok(());
            }
        }
        let is_other = |edge| is_best(edge) && Some(edge) != first;
        MoveFilter {
            values,
            value_change,
            accepts: &is_other,
        }
        .list(&mut self.edges, &mut emit)
    }
}

impl Values {
    /// Whether an edge is one of a position's [best moves](Solution::best_moves), as a test that takes
    /// O(nodes) to create and about O(1) to call. The test panics on a node that the graph lacks.
    pub fn is_best_move(&self, position: &Position) -> impl Fn(Edge) -> bool + Sync {
        let (summary, outcome) = (self.summarize(position), self.outcome(position));
        move |edge| {
            position.is_occupied(edge.source) && self.preserves_outcome(outcome, edge, &summary)
        }
    }

    /// Whether moving a stone along an edge keeps a win or a draw.
    pub(crate) fn preserves_outcome(
        &self,
        outcome: Outcome,
        Edge { source, target }: Edge,
        summary: &PositionSummary,
    ) -> bool {
        let moved_index = summary.infinite.iter().position(|&node| node == source);
        let stones = summary.infinite.iter().enumerate();
        let others =
            stones.filter_map(|(index, &node)| (Some(index) != moved_index).then_some(node));
        let nim_sum = summary.nim_sum ^ self.finite_part(source) ^ self.finite_part(target);
        let remaining = self.combine_outcome(
            nim_sum,
            others.chain((!self.is_finite(target)).then_some(target)),
        );
        matches!(
            (outcome, remaining),
            (Outcome::Win, Outcome::Lose) | (Outcome::Draw, Outcome::Draw)
        )
    }
}
