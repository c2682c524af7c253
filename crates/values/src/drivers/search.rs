//! The parallel depth-first search over stored rows.
//!
//! Threads take the roots in chunks, in an [order](super::root_order) in which most rows have all their
//! successors finished and take one pass. Only the other rows start a descent. Threads that race on a
//! node write the same result, so they need no locks.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use grundy_csr::Rows;
use grundy_csr::storage::RowCursor;
use grundy_csr::traversal::{BackEdge, Dfs, DfsVisitor};
use grundy_runtime::cpu::run_vectorized;
use grundy_runtime::tasks::{self, lock};

use super::evaluate::{RowEvaluator, scan_rows};
use super::root_order::{Roots, RowSample};
use crate::fold::TableView;

/// Only one thread at a time may have a longer path, which bounds the memory of all paths.
const DEEP_PATH_LEN: u32 = 1 << 16;

#[derive(Debug)]
pub(crate) struct CycleFound;

/// Gives every node its result, unless the graph has a cycle.
pub(crate) fn fold<V: TableView>(
    rows: &Rows,
    view: V,
    nodes_per_task: usize,
) -> Result<(), CycleFound> {
    view.mark_inner_nodes_unknown(rows);
    let roots = Roots::new(rows, RowSample::new(rows).choose_root_order().0);
    let (thread_count, has_cycle) = (AtomicUsize::new(0), AtomicBool::new(false));
    let deep_path_lock = Mutex::new(());
    let create_state = || {
        let backoff = Backoff::new(thread_count.fetch_add(1, Relaxed) > 0);
        let descender = Descender {
            dfs: Dfs::new(rows.node_count()),
            backoff,
            deep_path_lock: &deep_path_lock,
        };
        (RowEvaluator::new(rows, view), descender, Vec::new())
    };
    let chunks = tasks::split_range(0..rows.node_count() as usize, nodes_per_task);
    tasks::fold(chunks, create_state, |state, chunk| {
        let (evaluator, descender, unknown_roots) = state;
        if has_cycle.load(Relaxed) {
            return;
        }
        unknown_roots.clear();
        let chunk = chunk.map(|index| roots.get(index));
        unknown_roots.extend(chunk.filter(|&node| !view.is_known(node)));
        scan_rows(
            rows,
            view,
            unknown_roots.iter().copied(),
            |_| (),
            #[inline(always)]
            |row| {
                let is_finished = view.is_known(row.node) || evaluator.try_evaluate(row);
                if is_finished {
                    return;
                }
                V::clear(&mut evaluator.accumulator);
                if !has_cycle.load(Relaxed) && descender.descend(evaluator, row.node).is_err() {
                    has_cycle.store(true, Relaxed);
                }
            },
        );
    });
    if has_cycle.into_inner() {
        Err(CycleFound)
    } else {
        Ok(())
    }
}

/// One thread's state for the roots that have unfinished successors.
struct Descender<'d> {
    dfs: Dfs<RowCursor>,
    backoff: Backoff,
    deep_path_lock: &'d Mutex<()>,
}

impl Descender<'_> {
    #[inline(never)]
    fn descend<V: TableView>(
        &mut self,
        evaluator: &mut RowEvaluator<'_, V>,
        root: u32,
    ) -> Result<(), BackEdge> {
        let mut visitor = RowVisitor {
            evaluator,
            backoff: &mut self.backoff,
            path_len: 1,
            deep_path_lock: self.deep_path_lock,
            deep_path_guard: None,
        };
        let result = run_vectorized(
            #[inline(always)]
            || self.dfs.visit(&mut visitor, root),
        );
        if visitor.deep_path_guard.is_some() {
            self.dfs.release_path();
        }
        result
    }
}

struct RowVisitor<'v, 'r, V: TableView> {
    evaluator: &'v mut RowEvaluator<'r, V>,
    backoff: &'v mut Backoff,
    path_len: u32,
    deep_path_lock: &'v Mutex<()>,
    deep_path_guard: Option<MutexGuard<'v, ()>>,
}

impl<V: TableView> DfsVisitor for RowVisitor<'_, '_, V> {
    type Cursor = RowCursor;

    #[inline(always)]
    fn advance(&mut self, node: u32, cursor: &mut RowCursor) -> Option<u32> {
        let RowEvaluator { reader, view, .. } = self.evaluator;
        let is_unknown = |target| !view.is_known(target);
        if is_unknown(node)
            && let Some(successor) = reader.find_next(node, cursor, is_unknown)
        {
            self.path_len += 1;
            if self.path_len == DEEP_PATH_LEN && self.deep_path_guard.is_none() {
                self.deep_path_guard = Some(lock(self.deep_path_lock));
            }
            return Some(successor);
        }
        let is_duplicate = view.is_known(node);
        if !is_duplicate {
            let row = reader.rows().locate_row(node);
            let is_finished = self.evaluator.try_evaluate(row);
            assert!(is_finished, "a successor of node {node} is unfinished");
        }
        self.path_len -= 1;
        self.backoff.record(is_duplicate);
        None
    }
}

/// Threads that work on the same nodes contend for their cache lines, and are slower than one thread.
/// So all but one sleep, for exponentially longer, while a quarter of their work is duplicated.
struct Backoff {
    may_sleep: bool,
    node_count: u32,
    duplicate_count: u32,
    /// Whether the thread has slept, and has since met only nodes that others had finished.
    is_catching_up: bool,
    delay: Duration,
}

impl Backoff {
    const WINDOW_NODES: u32 = 64;
    const MIN_DELAY: Duration = Duration::from_micros(50);
    /// A longer sleep could delay the end of the search.
    const MAX_DELAY: Duration = Duration::from_millis(1);

    fn new(may_sleep: bool) -> Self {
        Self {
            may_sleep,
            node_count: 0,
            duplicate_count: 0,
            is_catching_up: false,
            delay: Self::MIN_DELAY,
        }
    }

    #[inline(always)]
    fn record(&mut self, is_duplicate: bool) {
        self.is_catching_up &= is_duplicate;
        self.duplicate_count += u32::from(is_duplicate & !self.is_catching_up);
        self.node_count += u32::from(!self.is_catching_up);
        if self.node_count == Self::WINDOW_NODES {
            if self.may_sleep && self.duplicate_count > Self::WINDOW_NODES / 4 {
                thread::sleep(self.delay);
                self.is_catching_up = true;
                self.delay = Self::MAX_DELAY.min(2 * self.delay);
            } else if self.duplicate_count == 0 {
                self.delay = Self::MIN_DELAY;
            }
            (self.node_count, self.duplicate_count) = (0, 0);
        }
    }
}
