//! Tests whether one heap has a move to one value.

use std::iter;

use grundy_runtime::{budget, cpu};

use crate::rule::Rule;
use crate::storage::Value;

/// The splits of one total that are tried before the next total gets its turn.
const BATCH_LEN: usize = 256;

/// Searches the moves of the heap that follows `values` for one that reaches `value`. Returns whether
/// there is one, and how many splits it tried.
pub(super) fn find_option<T: Value>(values: &[T], rule: &Rule, value: usize) -> (bool, usize) {
    let heap = values.len();
    if value > T::MAX {
        return (false, 0);
    }
    let mut shrink_amounts = rule.shrink_amounts.iter_below(heap as u64);
    if (value == 0 && rule.whole_amounts.contains(heap as u64))
        || shrink_amounts.any(|amount| values[heap - amount as usize].to_usize() == value)
    {
        return (true, 0);
    }
    let mut split_count = 0;
    for start in (1..=heap / 2).step_by(BATCH_LEN) {
        budget::checkpoint();
        for total in rule.iter_totals(heap) {
            let (smaller, larger) = rule.get_split_parts(values, total, start..start + BATCH_LEN);
            split_count += smaller.len();
            if has_split(smaller, larger, T::from_usize(value)) {
                return (true, split_count);
            }
        }
    }
    (false, split_count)
}

fn has_split<T: Value>(smaller: &[T], larger: &[T], value: T) -> bool {
    // Unlike `any`, a minimum has no early exit, and so is vectorised.
    let differences = iter::zip(smaller, larger.iter().rev()).map(move |(&a, &b)| a ^ b ^ value);
    let min_difference = cpu::run_vectorized(
        #[inline(always)]
        move || differences.fold(T::from_usize(1), T::min),
    );
    min_difference.to_usize() == 0
}
