//! Binary searches over integers.

use std::ops::Range;

/// Returns the first number in `range` that satisfies `predicate`, or `range.end`. `predicate` must
/// be monotone.
#[inline]
pub(crate) fn find_first(range: Range<u64>, predicate: impl Fn(u64) -> bool) -> u64 {
    let Range { mut start, mut end } = range;
    while start < end {
        let middle = start.midpoint(end);
        if predicate(middle) {
            end = middle;
        } else {
            start = middle + 1;
        }
    }
    start
}

/// Returns the largest number in `2..=max` that satisfies `predicate`, or 1.
///
/// Exponential search never probes above twice the result, which bounds the cost of a `predicate`
/// that is linear in its argument.
pub(crate) fn find_largest(max: u64, predicate: impl Fn(u64) -> bool) -> u64 {
    let is_accepted = |number| number <= max && predicate(number);
    let mut number = 1;
    while is_accepted(2 * number) {
        number *= 2;
    }
    find_first(number + 1..2 * number, |number| !is_accepted(number)) - 1
}
