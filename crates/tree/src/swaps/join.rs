//! Finds the pairs of a live and an idle node with equal keys, by a partitioned hash join.

use grundy_partition::{Partition, Scatter, Width};
use grundy_runtime::memory::allocate_empty;
use grundy_runtime::tasks;

use super::key_map::{DIRECT_BITS, KeyMap};
use super::keys::{Side, map_sides};
use crate::blocks::HASH_MULTIPLIER;

/// A bucket is meant for at least this many nodes.
const MIN_BUCKET_LEN: usize = if cfg!(test) { 8 } else { 1 << 17 };
/// Enough buckets to occupy many threads.
const PREFERRED_BUCKET_BITS: u32 = 6;
/// Scattering slows down with more buckets than this.
const MAX_BUCKET_BITS: u32 = 10;

/// Splits each key into a bucket and a remainder that together determine it.
///
/// Multiplying by an odd number permutes the keys. The product's high bits are the bucket, and its
/// low bits follow from the key's low bits, which are the remainder.
#[derive(Clone, Copy)]
struct Buckets {
    multiplier: u64,
    bucket_bits: u32,
    remainder_bits: u32,
}

impl Buckets {
    /// The buckets set the order of the swaps, so they depend on nothing but the position.
    fn new([side, _]: [Side<'_>; 2]) -> Self {
        let key_bits = side.counts.bit_width;
        let bits_for_nodes = (side.counts.len() / MIN_BUCKET_LEN).max(1).ilog2();
        let bits_for_keys = key_bits
            .saturating_sub(DIRECT_BITS)
            .clamp(PREFERRED_BUCKET_BITS, MAX_BUCKET_BITS);
        let bucket_bits = bits_for_nodes.min(bits_for_keys).min(key_bits);
        let spare_bits = u64::BITS - key_bits;
        Self {
            multiplier: (HASH_MULTIPLIER >> spare_bits | 1) << spare_bits,
            bucket_bits,
            remainder_bits: key_bits - bucket_bits,
        }
    }

    fn len(self) -> usize {
        1 << self.bucket_bits
    }

    /// For each side, the nodes or else the remainders of their keys, by bucket and then in node order.
    fn partition(self, sides: [Side<'_>; 2], keeps_nodes: bool) -> [Partition; 2] {
        let width = Width::of_bits(if keeps_nodes {
            u32::BITS
        } else {
            self.remainder_bits
        });
        let remainder_mask = u64::MAX.unbounded_shr(u64::BITS - self.remainder_bits);
        let scatters = map_sides(sides, usize::MAX, |side, nodes| {
            let mut scatter = Scatter::new(self.len(), width);
            let to_record = move |_, &(node, key): &(u32, u64)| {
                let hash = key.wrapping_mul(self.multiplier) >> u32::BITS;
                let record = if keeps_nodes {
                    node.into()
                } else {
                    key & remainder_mask
                };
                ((hash >> (u32::BITS - self.bucket_bits)) as u32, record)
            };
            side.for_each_batch(
                nodes,
                |node, key| (node, key),
                #[inline(always)]
                |items| scatter.push_all(items, to_record),
            );
            scatter
        });
        scatters.map(Partition::from_iter)
    }
}

pub(super) fn count_pairs(sides: [Side<'_>; 2]) -> u64 {
    let buckets = Buckets::new(sides);
    let [idle, live] = buckets.partition(sides, false);
    let pair_counts = tasks::map(0..buckets.len(), |bucket| {
        let mut idle_counts = KeyMap::new(buckets.remainder_bits, idle.len(bucket));
        idle.for_each_batch(bucket, |keys| idle_counts.update(keys, |count| *count += 1));
        let mut pair_count = 0;
        live.for_each_batch(bucket, |keys| {
            idle_counts.look_up(keys, |count| pair_count += u64::from(count));
        });
        pair_count
    });
    pair_counts.into_iter().sum()
}

/// Buckets are joined on demand, one for each thread at a time.
pub(super) fn iter_pairs(sides: [Side<'_>; 2]) -> impl Iterator<Item = (u32, u32)> + Send + use<> {
    let buckets = Buckets::new(sides);
    let (remainders, nodes) = (
        buckets.partition(sides, false),
        buckets.partition(sides, true),
    );
    let groups = tasks::split_range(0..buckets.len(), tasks::count_threads(buckets.len()));
    let join_bucket =
        move |bucket| Chains::new(buckets.remainder_bits, &remainders, &nodes, bucket);
    groups
        .flat_map(move |group| tasks::map(group, &join_bucket))
        .flatten()
}

/// The pairs of one bucket: each live node heads a chain of the idle nodes with its key.
///
/// They are listed in rounds, each a step along every chain, so that no step waits for the last.
struct Chains {
    /// Each is a node and the index of the next. Index 0 holds no node, and ends every chain.
    idle: Vec<[u32; 2]>,
    /// Each is a node and the index of its next partner.
    live: Vec<[u32; 2]>,
    /// How many of `live` this round has visited, and how many of those go on to the next.
    visited_count: usize,
    kept_count: usize,
}

impl Chains {
    fn new(
        remainder_bits: u32,
        remainders: &[Partition; 2],
        nodes: &[Partition; 2],
        bucket: usize,
    ) -> Self {
        let [mut idle, mut live] = nodes.each_ref().map(|nodes| {
            let mut entries = allocate_empty(1 + nodes.len(bucket));
            entries.push([0; 2]);
            nodes.for_each_batch(bucket, |batch| {
                entries.extend(batch.iter().map(|&node| [node as u32, 0]))
            });
            entries
        });

        let (mut heads, mut index) = (KeyMap::new(remainder_bits, idle.len()), 0);
        remainders[0].for_each_batch(bucket, |keys| {
            heads.update(keys, |head| {
                index += 1;
                idle[index][1] = std::mem::replace(head, index as u32);
            });
        });

        let (mut index, mut len) = (0, 0);
        remainders[1].for_each_batch(bucket, |keys| {
            heads.look_up(keys, |head| {
                index += 1;
                live[len] = [live[index][0], head];
                len += usize::from(head != 0);
            });
        });
        live.truncate(len);
        Self {
            idle,
            live,
            visited_count: 0,
            kept_count: 0,
        }
    }
}

impl Iterator for Chains {
    type Item = (u32, u32);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.visited_count == self.live.len() {
            self.live.truncate(self.kept_count);
            (self.visited_count, self.kept_count) = (0, 0);
        }
        let [live_node, index] = *self.live.get(self.visited_count)?;
        let [idle_node, next_index] = self.idle[index as usize];
        self.live[self.kept_count] = [live_node, next_index];
        self.visited_count += 1;
        self.kept_count += usize::from(next_index != 0);
        Some((live_node, idle_node))
    }
}
