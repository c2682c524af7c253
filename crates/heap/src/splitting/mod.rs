//! Computes the values of games in which a move may split a heap.
//!
//! A move takes an amount from a heap and splits the *total* that remains into two parts. All moves
//! that leave one total share the set of its splits' values. Heaps are computed in blocks. Splits
//! whose parts both precede the block are tried first, in parallel, and the few others heap by heap.
//!
//! Without a [sparse space](sparse_space), the sets come from a [`scan`] of all splits. With one, they
//! need only the splits with rare [`parts`], and the least common value that they lack is the heap's
//! candidate. It is right if every smaller rare value has a [`witness`].

mod filter;
mod parts;
mod probe;
mod scan;
mod solver;
mod sparse_space;
mod split_sets;
#[cfg(test)]
mod tests;
mod witness;

use std::sync::atomic::AtomicU64;

use grundy_runtime::ResourceError;

use self::solver::BlockSolver;
use crate::rule::Rule;
use crate::storage::{Value, start_block};

/// Thresholds that affect only the speed. Tests change them to take every path on small games.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// A sparse space is used if at most this percentage of the heaps is rare.
    max_rare_percent: usize,
    may_abandon_sparse_space: bool,
    /// A block runs in parallel if it tries this many splits.
    min_parallel_splits: usize,
}

impl Tuning {
    pub(crate) const DEFAULT: Self = Self {
        max_rare_percent: 12,
        may_abandon_sparse_space: true,
        min_parallel_splits: 50_000,
    };
}

/// Appends values until there are `end`. Returns early with the next value if it needs a new plan
/// and perhaps a wider `T`. Each call starts with a few passes over `values`.
pub(crate) fn extend<T: Value>(
    values: &mut Vec<T>,
    end: usize,
    rule: &Rule,
    progress: &AtomicU64,
    tuning: Tuning,
) -> Result<Option<usize>, ResourceError> {
    let find_mex_from = |values: &[T], min_value: usize| {
        (min_value..).find(|&value| !probe::find_option(values, rule, value).0)
    };
    if values.len() < solver::MIN_HEAP_COUNT {
        return Ok(find_mex_from(values, 0));
    }
    let mut solver = BlockSolver::new(values, end, rule, tuning, true)?;
    while values.len() < end {
        if tuning.may_abandon_sparse_space && solver.is_slower_than_scan() {
            solver = BlockSolver::new(values, end, rule, tuning, false)?;
        }
        let heap_count = solver.block_len().min(end - values.len());
        start_block(values, heap_count, progress)?;
        if !solver.solve_block(values, heap_count) {
            return Ok(find_mex_from(values, solver.value_limit()));
        }
    }
    Ok(None)
}
