//! Selects moves from all edges, and lists them in ascending order.

use std::borrow::Cow;
use std::ops::ControlFlow;

use grundy_csr::feed::{MappedSource, OrderedSink, Renumbering, Stopped, with_erased_source};
use grundy_csr::storage::{SourceBlocks, Storage};
use grundy_csr::{Edge, EdgeSource};
use grundy_runtime::cpu::{for_each_prefetched, run_vectorized};
use grundy_runtime::memory::reserve;
use grundy_runtime::tasks::Pipeline;

use crate::drivers::ErasedSource;
use crate::solution::RetainedEdges;
use crate::value_table::ValueTable;
use crate::{Nimber, Values};

pub(super) type EmitMoves<'e> = dyn FnMut(&[Edge]) -> ControlFlow<()> + Send + 'e;
/// Appends the selected edges of a batch to a vector.
type SelectMoves<'s> = dyn Fn(&[Edge], &mut Vec<Edge>) + Sync + 's;

/// Which edges are to be listed.
pub(super) struct MoveFilter<'f> {
    pub(super) values: &'f Values,
    /// The XOR of the values at both ends, if that is fixed. It rules out most edges cheaply.
    pub(super) value_change: Option<Nimber>,
    /// The final test, on an edge between nodes.
    pub(super) accepts: &'f (dyn Fn(Edge) -> bool + Sync),
}

impl MoveFilter<'_> {
    /// Holds the moves of only a few batches, unless the edges are in no useful order.
    pub(super) fn list<S: EdgeSource>(
        &self,
        edges: &mut RetainedEdges<S>,
        emit: &mut EmitMoves<'_>,
    ) -> Result<(), S::Error> {
        let renumbering = edges.renumbering().into_owned();
        let values_by_id = match renumbering {
            Renumbering::Identity => Cow::Borrowed(self.values),
            _ => Cow::Owned(ValueTable::index_by_id(
                self.values,
                &renumbering,
                edges.id_count(),
            )),
        };
        let select = |edges: &[Edge], moves: &mut Vec<Edge>| {
            self.select(&values_by_id, &renumbering, edges, moves);
        };
        let keeps_order = renumbering.keeps_order();
        match edges {
            RetainedEdges::Source(source, stats) => {
                let is_ascending = stats.is_ascending && keeps_order;
                with_erased_source(source, |it| list_source(it, is_ascending, &select, emit))?;
            }
            RetainedEdges::Stored(edges) => match &edges.storage {
                Storage::Rows(rows) => {
                    let Ok(()) = with_erased_source(&mut &*rows, |rows| {
                        list_source(rows, keeps_order, &select, emit);
                    });
                }
                Storage::Blocks(blocks) => list_blocks(blocks, &select, emit),
            },
        }
        Ok(())
    }

    /// Appends the moves among some edges between ids.
    fn select(
        &self,
        values_by_id: &Values,
        renumbering: &Renumbering<'_>,
        edges: &[Edge],
        moves: &mut Vec<Edge>,
    ) {
        let start = moves.len();
        reserve(moves, edges.len());
        moves.extend_from_slice(edges);
        if let Some(change) = self.value_change {
            let len = select_by_change(values_by_id, change, edges, &mut moves[start..]);
            moves.truncate(start + len);
        }
        renumbering.apply(bytemuck::cast_slice_mut(&mut moves[start..]));
        moves
            .extract_if(start.., |&mut edge| !(self.accepts)(edge))
            .for_each(drop);
    }
}

/// Writes the edges whose values differ by `change` to `selected` without a branch, and returns
/// their number.
fn select_by_change(
    values: &Values,
    change: Nimber,
    edges: &[Edge],
    selected: &mut [Edge],
) -> usize {
    run_vectorized(
        #[inline(always)]
        || {
            let mut len = 0;
            for_each_prefetched(
                edges,
                |edge| values.prefetch(edge.target),
                #[inline(always)]
                |edge| {
                    selected[len] = edge;
                    len += usize::from(
                        values.finite_part(edge.source) ^ values.finite_part(edge.target) == change,
                    );
                },
            );
            len
        },
    )
}

fn sort_and_dedup(moves: &mut Vec<Edge>) {
    moves.sort_unstable_by_key(|edge| u64::from(edge.source) << 32 | u64::from(edge.target));
    moves.dedup();
}

/// Removes duplicates before `moves` would grow, so that repeated edges take no memory.
fn dedup_if_full(moves: &mut Vec<Edge>, additional: usize) {
    if moves.capacity() - moves.len() < additional {
        sort_and_dedup(moves);
        reserve(moves, moves.len() + additional);
    }
}

/// A failure of the source ends the list, and is reported by [`with_erased_source`].
fn list_source(
    source: &mut ErasedSource<'_>,
    is_ascending: bool,
    select: &SelectMoves<'_>,
    emit: &mut EmitMoves<'_>,
) {
    if !is_ascending {
        if let Ok(blocks) = SourceBlocks::build(MappedSource::new(source, select)) {
            list_blocks(
                &blocks,
                &|edges, moves| moves.extend_from_slice(edges),
                emit,
            );
        }
        return;
    }
    let select_sorted = |edges: &[Edge], moves: &mut Vec<Edge>| {
        select(edges, moves);
        sort_and_dedup(moves);
    };
    let mut merger = BatchMerger {
        emit: Some(emit),
        held_moves: Vec::new(),
    };
    let mut moves = MappedSource::new(source, &select_sorted);
    if moves
        .feed(&OrderedSink::new(|batch: &[Edge]| merger.add(batch)))
        .is_ok()
    {
        let _has_stopped = merger.flush(&[]);
    }
}

fn list_blocks(blocks: &SourceBlocks, select: &SelectMoves<'_>, emit: &mut EmitMoves<'_>) {
    let (_, _has_stopped) = Pipeline::over(0..blocks.block_count(), Vec::new)
        .parallel(|(block, moves)| {
            moves.clear();
            blocks.for_each_batch(*block, &mut |edges| {
                dedup_if_full(moves, edges.len());
                select(edges, moves);
            });
            sort_and_dedup(moves);
            Ok(())
        })
        .in_order(|(_, moves)| emit(moves).continue_ok())
        .run();
}

/// Joins sorted batches of moves that arrive by ascending source.
struct BatchMerger<'m, 'e> {
    /// `None` once it has stopped.
    emit: Option<&'m mut EmitMoves<'e>>,
    /// The moves of the latest source, which the next batch may add to or repeat.
    held_moves: Vec<Edge>,
}

impl BatchMerger<'_, '_> {
    fn add(&mut self, batch: &[Edge]) -> Result<(), Stopped> {
        let held_source = self.held_moves.first().map(|edge| edge.source);
        let continued_len = batch.partition_point(|edge| Some(edge.source) == held_source);
        let (continued, rest) = batch.split_at(continued_len);
        dedup_if_full(&mut self.held_moves, continued_len);
        self.held_moves.extend(continued);
        if let Some(last) = rest.last() {
            let complete_len = rest.partition_point(|edge| edge.source < last.source);
            self.flush(&rest[..complete_len])?;
            self.held_moves.extend(&rest[complete_len..]);
        }
        Ok(())
    }

    /// Emits the held moves, and then the `complete` ones of later sources.
    fn flush(&mut self, complete: &[Edge]) -> Result<(), Stopped> {
        sort_and_dedup(&mut self.held_moves);
        self.held_moves.extend(complete);
        self.emit.take_if(|emit| emit(&self.held_moves).is_break());
        self.held_moves.clear();
        self.emit.as_ref().map(drop).ok_or(Stopped)
    }
}
