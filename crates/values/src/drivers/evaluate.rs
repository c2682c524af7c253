//! Computes the result of a node from its stored row.

use grundy_csr::Rows;
use grundy_csr::storage::{Row, RowReader};
use grundy_runtime::cpu::run_vectorized;

use crate::fold::TableView;

/// The results of this many nodes stay in the L2 cache, and need no prefetching.
const MAX_CACHED_NODES: u32 = 1 << 20;

/// One thread's scratch space.
pub(crate) struct RowEvaluator<'r, V: TableView> {
    pub(crate) reader: RowReader<'r>,
    pub(crate) view: V,
    pub(crate) accumulator: V::Accumulator,
}

impl<'r, V: TableView> RowEvaluator<'r, V> {
    pub(crate) fn new(rows: &'r Rows, view: V) -> Self {
        Self {
            reader: rows.reader(),
            view,
            accumulator: V::Accumulator::default(),
        }
    }

    /// Sets the results of `nodes` in order. Each must follow its successors.
    pub(crate) fn evaluate_all(&mut self, nodes: impl Iterator<Item = u32> + Clone) {
        scan_rows(
            self.reader.rows(),
            self.view,
            nodes,
            |_| (),
            #[inline(always)]
            |row| _ = self.try_evaluate(row),
        );
    }

    /// Sets a node's result and returns true, unless the result of a successor is unknown. The
    /// accumulator then holds the known ones, and the caller must clear it.
    #[inline(always)]
    pub(crate) fn try_evaluate(&mut self, row: Row<'_>) -> bool {
        match row.as_slice() {
            Some([]) => true,
            Some(targets) => self.view.try_set(row.node, targets, &mut self.accumulator),
            None => self.try_evaluate_runs(row.node),
        }
    }

    #[inline(never)]
    fn try_evaluate_runs(&mut self, node: u32) -> bool {
        run_vectorized(
            #[inline(always)]
            || {
                let mut are_known = true;
                self.reader.for_each_run(
                    node,
                    #[inline(always)]
                    |targets| are_known &= self.view.add(&mut self.accumulator, targets),
                );
                if are_known {
                    self.view.set(node, &mut self.accumulator);
                }
                are_known
            },
        )
    }
}

/// [Scans](Rows::scan) rows in [vectorised](run_vectorized) code, and prefetches their successors' results.
/// `prefetch_first` may prefetch more about the first successor.
#[inline(always)]
pub(crate) fn scan_rows<'r>(
    rows: &'r Rows,
    view: impl TableView,
    nodes: impl Iterator<Item = u32> + Clone,
    prefetch_first: impl Fn(u32),
    visit: impl FnMut(Row<'r>),
) {
    let should_prefetch = rows.node_count() > MAX_CACHED_NODES;
    run_vectorized(
        #[inline(always)]
        || {
            rows.scan(
                nodes,
                #[inline(always)]
                move |row| {
                    if should_prefetch {
                        row.prefetch_successors(|target| view.prefetch(target));
                        if let Some(&[first, ..]) = row.as_slice() {
                            prefetch_first(first);
                        }
                    }
                },
                visit,
            );
        },
    );
}
