//! Games on numbered positions whose moves are given by a closure. No edge is stored.
//!
//! The closure is never called from code that is compiled for a wider instruction set, so the speed
//! does not depend on whether it is inlined.

mod search;
mod sink;

use grundy_runtime::budget;
pub use sink::MoveSink;

use self::search::RuleSearch;
use self::sink::Evaluator;
use crate::{Error, Values};

/// Positions between two [checkpoints](budget::checkpoint).
const CHECKPOINT_INTERVAL: u32 = 64;

impl Values {
    /// The values of positions `0..node_count`, where `moves` lists what each can become.
    ///
    /// It is [`from_rule`](Self::from_rule) for moves that never split a position.
    ///
    /// ```
    #[doc = include_str!("../../examples/closure.rs")]
    /// ```
    ///
    /// # Errors
    /// If a move leads out of range, or the moves form a cycle.
    pub fn from_moves<M>(node_count: u32, mut moves: impl FnMut(u32) -> M) -> Result<Self, Error>
    where
        M: IntoIterator<Item = u32>,
    {
        Self::from_sums(
            node_count,
            #[inline(always)]
            |node| moves(node).into_iter().map(|next| [next]),
        )
    }

    /// The values of positions `0..node_count`, where `moves` lists each move as the parts that it
    /// leaves. For moves with different numbers of parts, [`from_rule`](Self::from_rule) is simpler.
    ///
    /// ```
    /// // Grundy's game: a move splits a heap into two of different sizes.
    /// let splits = |heap: u32| (1..heap.div_ceil(2)).map(move |part| [part, heap - part]);
    /// let values = grundy_values::Values::from_sums(14, splits)?;
    /// assert_eq!(values.get(13), 3);
    /// # Ok::<(), grundy_values::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a part is out of range, or the moves form a cycle.
    pub fn from_sums<M>(node_count: u32, mut moves: impl FnMut(u32) -> M) -> Result<Self, Error>
    where
        M: IntoIterator<Item: IntoIterator<Item = u32>>,
    {
        Self::from_rule(
            node_count,
            #[inline(always)]
            |node, sink| sink.split_each(moves(node)),
        )
    }

    /// The values of positions `0..node_count`, where `rule` adds the moves of a position to a sink.
    ///
    /// Any numbering will do. If all parts are lower than their position, as in heap games, `rule` is
    /// called once for each position. Otherwise it is called up to three times, and must add the same
    /// moves each time. Runs on one thread, in O(nodes + parts), with five bytes a node and four for
    /// each part that is waiting for its value.
    ///
    /// ```
    /// // Lasker's Nim: a move takes stones from a heap, or splits it into two.
    /// let values = grundy_values::Values::from_rule(9, |heap, moves| {
    ///     moves.extend(0..heap);
    ///     (1..heap).for_each(|part| moves.split([part, heap - part]));
    /// })?;
    /// assert!(values.iter().eq([0, 1, 2, 4, 3, 5, 6, 8, 7]));
    /// # Ok::<(), grundy_values::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a part is out of range, or the moves form a cycle.
    pub fn from_rule(
        node_count: u32,
        mut rule: impl FnMut(u32, &mut MoveSink<'_>),
    ) -> Result<Self, Error> {
        let (mut evaluator, mut search) = (Evaluator::new(node_count), RuleSearch::new(node_count));
        for node in 0..node_count {
            if node.is_multiple_of(CHECKPOINT_INTERVAL) {
                budget::checkpoint();
            }
            if !search.has_solved(node) && !evaluator.try_evaluate(node, None, &mut rule) {
                search.solve(node, &mut evaluator, &mut rule)?;
            }
        }
        Ok(Self::from_words(evaluator.values))
    }
}
