//! The sweep over a stream of edges that are sorted by source and all point one way. None is stored.
//!
//! Downward edges must arrive by ascending source, and upward ones by descending source. A source that
//! has the opposite order is read backward.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};

use grundy_csr::feed::{EdgeSink, SinkWorker, Stopped, with_erased_source};
use grundy_csr::storage::EdgeDirection;
use grundy_csr::{Edge, EdgeSource, Rows};
use grundy_runtime::cpu::run_vectorized;
use grundy_runtime::tasks::lock;

use super::gather::{FinishedRange, Gatherer};
use super::resolve::SerialResolver;
use crate::fold::ResultTable;

/// A source as [`with_erased_source`] lends it.
pub(crate) type ErasedSource<'s> = dyn EdgeSource<Error = Stopped> + 's;

/// What a sweep has learnt about its source.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweepStats {
    pub(crate) edge_count: u64,
    /// Whether a forward feed gives the edges by ascending source.
    pub(crate) is_ascending: bool,
}

/// Returns `None` if the source fails, or as soon as an edge is out of order in both directions.
pub(super) fn sweep<T: ResultTable>(
    source: &mut ErasedSource<'_>,
    create_table: &dyn Fn(u32) -> T,
) -> Option<(T, SweepStats)> {
    // Edges that were appended to a sorted file would otherwise waste a whole pass.
    if is_last_batch_unsorted(source) {
        return None;
    }
    // Other unsorted edges nearly always show in the first batch, so a failed attempt costs little.
    match sweep_in_direction(source, EdgeDirection::Downward, create_table).ok()? {
        None => sweep_in_direction(source, EdgeDirection::Upward, create_table).ok()?,
        swept => swept,
    }
}

/// Returns `None` unless all edges point one way.
pub(super) fn sweep_rows<T: ResultTable>(
    mut rows: &Rows,
    create_table: &dyn Fn(u32) -> T,
) -> Option<T> {
    let direction = rows.stats().uniform_direction()?;
    let Ok(swept) = with_erased_source(&mut rows, |rows| {
        sweep_in_direction(rows, direction, create_table)
    });
    swept.ok()?.map(|(table, _)| table)
}

fn is_last_batch_unsorted(source: &mut ErasedSource<'_>) -> bool {
    let is_unsorted = AtomicBool::new(false);
    source.feed_backward(&|edges: &[Edge]| {
        let is_sorted = edges.is_sorted_by_key(|edge| edge.source)
            || edges.is_sorted_by_key(|edge| !edge.source);
        is_unsorted.store(!is_sorted, Relaxed);
        Err(Stopped)
    });
    is_unsorted.into_inner()
}

/// Feeds forward or backward, as suits edges of this direction that are sorted by ascending source.
fn sweep_in_direction<T: ResultTable>(
    source: &mut ErasedSource<'_>,
    direction: EdgeDirection,
    create_table: &dyn Fn(u32) -> T,
) -> Result<Option<(T, SweepStats)>, Stopped> {
    let sweep = Sweep {
        table: RwLock::new((create_table(source.node_count()), source.node_count())),
        frontier: Mutex::default(),
        resolver: Mutex::default(),
        edge_count: AtomicU64::new(0),
        is_out_of_order: AtomicBool::new(false),
    };
    let is_complete = match direction {
        EdgeDirection::Downward => source.feed(&sweep).map(|()| true)?,
        EdgeDirection::Upward => source.feed_backward(&sweep),
    };
    if !is_complete || sweep.is_out_of_order.load(Relaxed) {
        return Ok(None);
    }
    lock(&sweep.resolver).close(sweep.read_table(source.node_count()).0.view());
    let stats = SweepStats {
        edge_count: sweep.edge_count.into_inner(),
        is_ascending: lock(&sweep.frontier).is_none_or(|(found, _)| found == direction),
    };
    let table = sweep.table.into_inner();
    Ok(Some((
        table.unwrap_or_else(PoisonError::into_inner).0,
        stats,
    )))
}

struct Sweep<T: ResultTable> {
    /// With its number of nodes, which grows if the source assigns ids.
    table: RwLock<(T, u32)>,
    /// The direction so far, and the latest source, which is the first unfinished node.
    frontier: Mutex<Option<(EdgeDirection, u32)>>,
    resolver: Mutex<SerialResolver<T::Accumulator>>,
    edge_count: AtomicU64,
    is_out_of_order: AtomicBool,
}

struct SweepWorker<'s, T: ResultTable> {
    sweep: &'s Sweep<T>,
    gatherer: Gatherer<T::Accumulator>,
    /// The direction and the first source of the latest batch, unless it is empty.
    batch_start: Option<(EdgeDirection, u32)>,
}

impl<T: ResultTable> Sweep<T> {
    /// The table, after growing it to at least `node_count` nodes.
    fn read_table(&self, node_count: u32) -> RwLockReadGuard<'_, (T, u32)> {
        let read = || self.table.read().unwrap_or_else(PoisonError::into_inner);
        if read().1 < node_count {
            let (table, len) = &mut *self.table.write().unwrap_or_else(PoisonError::into_inner);
            *len = node_count.max(*len);
            table.grow(*len);
        }
        read()
    }

    fn stop_out_of_order(&self) -> Result<(), Stopped> {
        self.is_out_of_order.store(true, Relaxed);
        Err(Stopped)
    }
}

impl<T: ResultTable> EdgeSink for Sweep<T> {
    fn create_worker(&self) -> Box<dyn SinkWorker + '_> {
        Box::new(SweepWorker {
            sweep: self,
            gatherer: Gatherer::default(),
            batch_start: None,
        })
    }

    fn is_ordered(&self) -> bool {
        true
    }
}

impl<T: ResultTable> SinkWorker for SweepWorker<'_, T> {
    fn push(&mut self, edges: &[Edge]) -> Result<(), Stopped> {
        self.batch_start = None;
        let Some(first) = edges.first() else {
            return Ok(());
        };
        let direction = match first.target < first.source {
            true => EdgeDirection::Downward,
            false => EdgeDirection::Upward,
        };
        let Some(max_node) = find_max_node_if_ordered(edges, direction) else {
            return self.sweep.stop_out_of_order();
        };
        self.batch_start = Some((direction, first.source));
        self.sweep.edge_count.fetch_add(edges.len() as u64, Relaxed);
        let finished = match *lock(&self.sweep.frontier) {
            None => FinishedRange::default(),
            Some((EdgeDirection::Downward, source)) => (0..source).into(),
            Some((EdgeDirection::Upward, source)) => (source + 1..u32::MAX).into(),
        };
        let table = self.sweep.read_table(max_node + 1);
        self.gatherer.gather(table.0.view(), finished, edges);
        Ok(())
    }

    fn commit(&mut self) -> Result<(), Stopped> {
        let (sweep, Some((direction, first_source))) = (self.sweep, self.batch_start) else {
            return Ok(());
        };
        let mirror = direction.mirror_mask();
        let is_in_order = lock(&sweep.frontier).is_none_or(|(earlier_direction, latest_source)| {
            earlier_direction == direction && latest_source ^ mirror <= first_source ^ mirror
        });
        if !is_in_order {
            return sweep.stop_out_of_order();
        }
        let mut resolver = lock(&sweep.resolver);
        resolver.resolve(sweep.read_table(0).0.view(), self.gatherer.iter_pending());
        *lock(&sweep.frontier) = resolver.open_source.map(|source| (direction, source));
        Ok(())
    }
}

/// The highest node of some edges, if they all have `direction` and each source follows its targets.
fn find_max_node_if_ordered(edges: &[Edge], direction: EdgeDirection) -> Option<u32> {
    let mirror = direction.mirror_mask();
    let (is_ordered, max_target) = run_vectorized(
        #[inline(always)]
        || {
            let (mut is_ordered, mut max_target) =
                (edges[0].target != edges[0].source, edges[0].target);
            // An early exit would prevent vectorisation.
            for (previous, edge) in edges.iter().zip(&edges[1..]) {
                let (source, target) = (edge.source ^ mirror, edge.target ^ mirror);
                is_ordered &= (previous.source ^ mirror <= source) & (target < source);
                max_target = max_target.max(edge.target);
            }
            (is_ordered, max_target)
        },
    );
    is_ordered.then(|| max_target.max(edges[edges.len() - 1].source))
}
