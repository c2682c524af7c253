//! The number of remaining edges into each node.
//!
//! Threads update the counts in parallel without atomic operations, which cost three times as much:
//! each thread owns a *shard* of the nodes, reads all targets, and skips those of other shards.

use std::hint::cold_path;
use std::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};
use grundy_runtime::cpu::{self, for_each_prefetched, prefetch};
use grundy_runtime::memory::{allocate_resident, allocate_zeroed, ensure_len};

/// The top bit of a node's byte says that it has carries. Each carry counts for this value.
const CARRY_FLAG: u8 = 1 << 7;
/// Every shard reads all targets, so more shards would only compete for bandwidth.
const MAX_SHARD_COUNT: usize = 16;
/// Shards alternate in stripes of 2^this nodes, which balances them and shares no cache line.
const STRIPE_BITS: u32 = 10;
/// The targets that are filtered at once, within the L1 cache.
const BATCH_LEN: usize = 1 << 12;

/// Counts up to 2<sup>39</sup>, of which a byte a node is hot: the carries change once in 128 steps.
/// The atomics compile to plain loads and stores.
pub(super) struct InDegrees {
    low: Vec<AtomicU8>,
    carries: Vec<AtomicU32>,
}

/// The nodes whose counts one thread may update.
pub(super) struct Shard {
    mask: u32,
    bits: u32,
    selected: Vec<u32>,
}

impl Shard {
    /// Divides the nodes among at most `thread_count` threads.
    pub(super) fn create_all(thread_count: usize) -> Vec<Self> {
        let shard_count = 1 << thread_count.min(MAX_SHARD_COUNT).ilog2();
        let create = |index: u32| Self {
            mask: (shard_count - 1) << STRIPE_BITS,
            bits: index << STRIPE_BITS,
            selected: Vec::new(),
        };
        (0..shard_count).map(create).collect()
    }

    fn select<'s>(&'s mut self, nodes: &'s [u32]) -> &'s [u32] {
        let (mask, bits) = (self.mask, self.bits);
        if mask == 0 {
            return nodes;
        }
        let (selected, mut len) = (ensure_len(&mut self.selected, nodes.len()), 0);
        let (vectors, rest) = nodes.as_chunks::<8>();
        len += dispatch!(cpu::get_simd_level(), simd => {
            let mut len = 0;
            for vector in vectors {
                let vector = u32x8::load_array_ref(simd, vector);
                let is_selected = (vector & mask).simd_eq(bits);
                vector.compress(is_selected).store_slice(&mut selected[len..][..8]);
                len += is_selected.to_bitmask().count_ones() as usize;
            }
            len
        });
        for &node in rest {
            selected[len] = node;
            len += usize::from(node & mask == bits);
        }
        &selected[..len]
    }
}

impl InDegrees {
    pub(super) fn new(node_count: u32) -> Self {
        Self {
            low: allocate_resident(node_count as usize),
            carries: allocate_zeroed(node_count as usize),
        }
    }

    /// The nodes whose count is zero, ascending.
    pub(super) fn iter_zeros(&self) -> impl Iterator<Item = u32> {
        let nodes = (0..).zip(&self.low);
        nodes.filter_map(|(node, low)| (low.load(Relaxed) == 0).then_some(node))
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, node: u32) {
        prefetch(&self.low, node as usize);
    }

    /// Increments the count of each of `targets` that is in `shard`.
    pub(super) fn increment_all(&self, shard: &mut Shard, targets: &[u32]) {
        let low = &self.low[..];
        for targets in targets.chunks(BATCH_LEN) {
            for_each_prefetched(
                shard.select(targets),
                |node| prefetch(low, node as usize),
                #[inline(always)]
                |node| {
                    let mut count = low[node as usize].load(Relaxed).wrapping_add(1);
                    if count.is_multiple_of(CARRY_FLAG) {
                        cold_path();
                        self.add_carries(node, 1);
                        count = CARRY_FLAG;
                    }
                    low[node as usize].store(count, Relaxed);
                },
            );
        }
    }

    /// Decrements the count of each of `targets` that is in `shard`, and appends those that reach zero
    /// to `freed`, without a branch on which they are.
    pub(super) fn decrement_all(&self, shard: &mut Shard, targets: &[u32], freed: &mut Vec<u32>) {
        let (low, mut batch) = (&self.low[..], [0; BATCH_LEN]);
        for targets in targets.chunks(BATCH_LEN) {
            let mut len = 0;
            for_each_prefetched(
                shard.select(targets),
                |node| prefetch(low, node as usize),
                #[inline(always)]
                |node| {
                    batch[len % BATCH_LEN] = node;
                    len += usize::from(self.decrement_byte(&low[node as usize], node));
                },
            );
            freed.extend_from_slice(&batch[..len]);
        }
    }

    /// Returns whether the count has reached zero. No other thread may be updating it.
    #[inline(always)]
    pub(super) fn decrement(&self, node: u32) -> bool {
        self.decrement_byte(&self.low[node as usize], node)
    }

    #[inline(always)]
    fn decrement_byte(&self, low: &AtomicU8, node: u32) -> bool {
        let mut count = low.load(Relaxed) - 1;
        if count == CARRY_FLAG - 1 {
            cold_path();
            count |= CARRY_FLAG * u8::from(self.add_carries(node, -1) > 0);
        }
        low.store(count, Relaxed);
        count == 0
    }

    /// Returns the new number of carries.
    fn add_carries(&self, node: u32, change: i32) -> u32 {
        let carries = &self.carries[node as usize];
        let count = carries.load(Relaxed).wrapping_add_signed(change);
        carries.store(count, Relaxed);
        count
    }
}
