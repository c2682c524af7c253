//! Drops repeated edges. A hash sends the copies of an edge to one bucket, which is then sorted.

use grundy_partition::{Partition, Scatter, Width};
use grundy_runtime::memory::allocate_empty;
use grundy_runtime::tasks;

use super::list::EdgeList;
use crate::blocks::{BLOCK_LEN, HASH_MULTIPLIER};

/// Scattering slows down with more buckets than this.
const MAX_BUCKET_COUNT: usize = 512;

/// Returns batches with one edge for each pair of nodes, and whether a pair is joined in both directions.
pub(super) fn remove_repeats(edges: &EdgeList<'_>) -> (Vec<Vec<[u32; 2]>>, bool) {
    let bucket_count = edges.len.div_ceil(BLOCK_LEN).clamp(1, MAX_BUCKET_COUNT);
    let create_scatter = || Scatter::new(bucket_count, Width::of_bits(u64::BITS));
    let scatters = tasks::fold(edges.blocks.iter(), create_scatter, |scatter, block| {
        scatter.push_all(block, |_, edge| {
            let record = bytemuck::cast(*edge);
            let hash = get_pair_key(record).wrapping_mul(HASH_MULTIPLIER) >> u32::BITS;
            (((hash * bucket_count as u64) >> u32::BITS) as u32, record)
        });
    });
    let partition = Partition::from_iter(scatters);

    let buckets = tasks::map(0..bucket_count, |bucket| {
        let mut records = allocate_empty(partition.len(bucket));
        partition.for_each_batch(bucket, |batch| records.extend_from_slice(batch));
        records.sort_unstable_by_key(|&record| get_pair_key(record));
        let mut has_both_directions = false;
        records.dedup_by(|&mut later, &mut first| {
            has_both_directions |= later == first.rotate_left(u32::BITS);
            get_pair_key(later) == get_pair_key(first)
        });
        (bytemuck::cast_slice(&records).to_vec(), has_both_directions)
    });
    let (batches, flags): (_, Vec<_>) = buckets.into_iter().unzip();
    (batches, flags.contains(&true))
}

/// The same for both directions of the edge in `record`.
#[inline(always)]
fn get_pair_key(record: u64) -> u64 {
    record.min(record.rotate_left(u32::BITS))
}
