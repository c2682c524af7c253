//! Stored games whose moves may split a position into parts, which are then played side by side.

use std::ops::Deref;

use grundy_csr::feed::{END_OF_MOVE, Renumbering, SumMoves};
use grundy_csr::storage::RowReader;
use grundy_csr::{EdgeSource, Rows};

use crate::drivers::search;
use crate::fold::{ResultTable, TableView};
use crate::value_table::{ValueTable, ValueView};
use crate::{Error, Mex, Nimber, Position, Values};

/// The [`Values`] of a game with splits, and its moves. It answers all that the values do.
#[derive(Debug)]
pub struct SumSolution {
    values: Values,
    moves: Rows,
}

/// A move that replaces a stone by one stone on each part.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SumMove {
    /// Where the stone was.
    pub from: u32,
    /// There may be none, and they may repeat.
    pub parts: Vec<u32>,
}

/// Computes the value of every node, which is the mex of its moves' nim-sums, by a parallel search in
/// O(nodes + parts).
///
/// `grundy-formats` reads [`SumMoves`] from a file. For a game in code, see [`Values::from_rule`].
/// A plain graph is refused by the compiler:
///
/// ```compile_fail,E0308
/// grundy_values::solve_sums(&grundy_values::Csr::from_iter([(1, 0)]));
/// ```
///
/// # Errors
/// If the source fails, or if a node is a part of itself, however indirectly.
pub fn solve_sums<S: EdgeSource>(moves: SumMoves<S>) -> Result<SumSolution, Error<S::Error>> {
    solve_stored(moves.into_rows().map_err(Error::Source)?).map_err(Error::widen)
}

fn solve_stored(moves: Rows) -> Result<SumSolution, Error> {
    let table = ValueTable::new(moves.node_count());
    if search::fold(&moves, SumView(table.view()), moves.nodes_per_task()).is_err() {
        return Err(Error::from_cyclic_graph(&moves));
    }
    Ok(SumSolution {
        values: table.finish(&Renumbering::Identity),
        moves,
    })
}

impl Deref for SumSolution {
    type Target = Values;

    fn deref(&self) -> &Values {
        &self.values
    }
}

impl SumSolution {
    /// The number of moves, repeated ones included, in O(nodes + parts).
    pub fn move_count(&self) -> u64 {
        let (mut reader, mut count) = (self.moves.reader(), 0);
        for node in 0..self.len() {
            reader.for_each_run(node, |run| {
                count += run.iter().filter(|&&part| part == END_OF_MOVE).count()
            });
        }
        count as u64
    }

    /// How many nodes have no move, in O(nodes).
    pub fn sink_count(&self) -> u32 {
        self.moves.sink_count()
    }

    /// The moves to a lost position, ascending and each once. Their parts keep the source's order. It
    /// reads the moves of the nodes that hold a stone, one node at a time.
    pub fn winning_moves(&self, position: &Position) -> impl Iterator<Item = SumMove> {
        let nim_sum = self.nim_sum(position).unwrap_or_default();
        let mut reader = self.moves.reader();
        (0..self.len())
            .filter(move |&node| nim_sum != Nimber(0) && position.is_occupied(node))
            .flat_map(move |node| self.find_moves_to(self.get(node) ^ nim_sum, node, &mut reader))
    }

    fn find_moves_to(&self, value: Nimber, from: u32, reader: &mut RowReader<'_>) -> Vec<SumMove> {
        let (mut splits, mut parts) = (Vec::new(), Vec::new());
        reader.for_each_run(from, |run| {
            for &part in run {
                if part != END_OF_MOVE {
                    parts.push(part);
                    continue;
                }
                if parts.iter().map(|&part| self.get(part)).sum::<Nimber>() == value {
                    let parts = parts.clone();
                    splits.push(SumMove { from, parts });
                }
                parts.clear();
            }
        });
        splits.sort_unstable();
        splits.dedup();
        splits
    }
}

#[derive(Clone, Copy)]
struct SumView<'t>(ValueView<'t>);

impl TableView for SumView<'_> {
    /// The nim-sums of the whole moves, and that of the parts of the next so far.
    type Accumulator = (Mex, u32);

    #[inline(always)]
    fn add(self, (moves, partial_sum): &mut Self::Accumulator, parts: &[u32]) -> bool {
        let (mut sum, mut are_known) = (*partial_sum, true);
        moves.extend(parts.iter().filter_map(|&part| {
            if part == END_OF_MOVE {
                return Some(std::mem::take(&mut sum));
            }
            match self.0.get_value(part) {
                Some(value) => sum ^= value,
                None => are_known = false,
            }
            None
        }));
        *partial_sum = sum;
        are_known
    }

    #[inline(always)]
    fn set(self, node: u32, (moves, _): &mut Self::Accumulator) {
        self.0.set(node, moves);
    }

    #[inline(always)]
    fn clear((moves, _): &mut Self::Accumulator) {
        moves.clear();
    }

    #[inline(always)]
    fn mark_unknown(self, node: u32) {
        self.0.mark_unknown(node);
    }

    #[inline(always)]
    fn is_known(self, part: u32) -> bool {
        part == END_OF_MOVE || self.0.is_known(part)
    }

    #[inline(always)]
    fn prefetch(self, part: u32) {
        self.0.prefetch(part);
    }
}
