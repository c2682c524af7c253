//! Counts the targets that this thread reads from rows, so that tests can measure work without a clock.
//! Without the feature `test-read-count` it compiles to nothing.

use std::cell::Cell;

thread_local! {
    static READ_COUNT: Cell<usize> = const { Cell::new(0) };
}

#[inline(always)]
pub(super) fn add(target_count: usize) {
    if cfg!(feature = "test-read-count") {
        READ_COUNT.set(READ_COUNT.get() + target_count);
    }
}

/// Returns the count, and resets it.
pub fn take() -> usize {
    READ_COUNT.take()
}
