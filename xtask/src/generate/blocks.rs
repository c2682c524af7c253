//! The unit in which long lists are computed and formatted.

use std::ops::Range;

/// The numbers and the text of one block fit in a core's L2 cache.
const BLOCK_LEN: u64 = 4096;

pub(super) fn split_blocks(range: Range<u64>) -> impl Iterator<Item = Range<u64>> + Send {
    let end = range.end;
    let starts = range.step_by(BLOCK_LEN as usize);
    starts.map(move |start| start..end.min(start + BLOCK_LEN))
}
