//! The units in which work on many nodes is done.

use std::ops::Range;

use grundy_runtime::budget;
use grundy_runtime::tasks::split_range;

/// The nodes in a block: enough to hide the cost of a task, few enough to stay in cache. Unit tests
/// use tiny blocks, so that small trees cross every boundary.
pub(crate) const BLOCK_LEN: usize = if cfg!(test) { 64 } else { 1 << 14 };

/// 2^64 over the golden ratio. The high bits of its multiples spread regular numbers evenly.
pub(crate) const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The indices below `len`, in blocks.
pub(crate) fn split_blocks(len: usize) -> impl ExactSizeIterator<Item = Range<usize>> + Send {
    split_range(0..len, BLOCK_LEN)
}

/// A checkpoint for each round of a loop whose length depends on the shape of the tree. Unit tests
/// add up the steps, to show that they grow linearly.
#[inline]
pub(crate) fn start_round(_step_count: usize) {
    budget::checkpoint();
    #[cfg(test)]
    crate::tests::growth::record_steps(_step_count);
}
