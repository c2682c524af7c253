//! The keys on which swaps are joined.
//!
//! An idle node's *key* is its count, and a live node's is its count XOR the nim-sum. Swapping the
//! counts of a live and an idle node leaves a nim-sum of zero exactly when their keys are equal.

use std::ops::Range;

use grundy_runtime::budget;
use grundy_runtime::cpu::run_vectorized;
use grundy_runtime::tasks::{self, split_range};

use crate::Counts;
use crate::blocks::BLOCK_LEN;
use crate::node_set::NodeSet;

/// The idle nodes or the live nodes of a position.
#[derive(Clone, Copy)]
pub(super) struct Side<'p> {
    pub(super) counts: &'p Counts,
    pub(super) members: &'p NodeSet,
    /// The XOR of a count and its key.
    pub(super) key_mask: u64,
}

/// Gives `work` the idle side and the live side.
pub(super) fn with_sides<R>(
    counts: &Counts,
    live: &NodeSet,
    nim_sum: u64,
    work: impl FnOnce([Side<'_>; 2]) -> R,
) -> R {
    let idle = live.complement(counts.len());
    work(
        [(&idle, 0), (live, nim_sum)].map(|(members, key_mask)| Side {
            counts,
            members,
            key_mask,
        }),
    )
}

/// Splits the two sides into about one range of nodes for each thread, but not many more than
/// `max_range_count`. Returns the results of `work` for each side, in node order.
pub(super) fn map_sides<R: Send>(
    sides: [Side<'_>; 2],
    max_range_count: usize,
    work: impl Fn(Side<'_>, Range<usize>) -> R + Sync,
) -> [Vec<R>; 2] {
    let node_count = sides[0].counts.len();
    let thread_count = tasks::count_threads(max_range_count.min(node_count / BLOCK_LEN));
    let [idle, live] = sides.map(|side| {
        let range_count =
            (thread_count * side.members.len() as usize + node_count / 2) / node_count;
        let range_len = node_count
            .div_ceil(range_count.max(1))
            .next_multiple_of(BLOCK_LEN);
        split_range(0..node_count, range_len).map(move |nodes| (side, nodes))
    });
    let (idle_count, ranges) = (idle.len(), idle.chain(live));
    let mut results = match thread_count {
        1 => ranges.map(|(side, nodes)| work(side, nodes)).collect(),
        _ => tasks::map(ranges, |(side, nodes)| work(side, nodes)),
    };
    let live_results = results.split_off(idle_count);
    [results, live_results]
}

impl Side<'_> {
    /// Visits the members in a range from [`map_sides`], in batches, as the items that
    /// `to_item` makes of each node and its key.
    #[inline(always)]
    pub(super) fn for_each_batch<T: Copy + Default>(
        self,
        nodes: Range<usize>,
        to_item: impl Fn(u32, u64) -> T,
        mut visit: impl FnMut(&[T]),
    ) {
        let mut items = [T::default(); BLOCK_LEN];
        for block in split_range(nodes, BLOCK_LEN) {
            budget::checkpoint();
            run_vectorized(
                #[inline(always)]
                || {
                    let (items, mut len) = (&mut items[..BLOCK_LEN], 0);
                    self.counts
                        .for_each_member(block, self.members, |node, count| {
                            items[len % BLOCK_LEN] = to_item(node, count ^ self.key_mask);
                            len += 1;
                        });
                    visit(&items[..len]);
                },
            );
        }
    }
}
