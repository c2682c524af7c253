//! Counts the pairs with equal keys from a histogram of each side, if a table has room for every key.
//!
//! A thread works on one side only, in counters so narrow that millions of keys stay in the
//! last-level cache. That is faster than partitioning the keys first, and takes less memory.

use std::cell::Cell;
use std::ops::Range;

use grundy_runtime::cpu::{for_each_prefetched, prefetch, run_vectorized};
use grundy_runtime::memory::{allocate_resident_serially, reserve};
use grundy_runtime::tasks;

use super::keys::{Side, map_sides};
use crate::blocks::split_blocks;

/// Keys of up to this many bits get counters of a byte.
const MAX_BYTE_KEY_BITS: u32 = if cfg!(test) { 2 } else { 22 };
/// Up to this many, they get half a byte. A larger table would leave the cache.
const MAX_NIBBLE_KEY_BITS: u32 = 24;

/// A counter of `BITS` bits for each key.
struct Histogram<const BITS: usize> {
    counters: Vec<u8>,
    /// A key for each time that its counter has wrapped, in ascending order.
    carries: Vec<u32>,
}

/// Returns `None` if the keys are too large for so few nodes, or for any.
pub(super) fn count_pairs(sides: [Side<'_>; 2]) -> Option<u64> {
    match sides[0].counts.bit_width {
        bits if bits <= MAX_BYTE_KEY_BITS => count_pairs_with::<8>(sides),
        bits if bits <= MAX_NIBBLE_KEY_BITS => count_pairs_with::<4>(sides),
        _ => None,
    }
}

fn count_pairs_with<const BITS: usize>(sides: [Side<'_>; 2]) -> Option<u64> {
    let (node_count, key_count) = (sides[0].counts.len(), 1 << sides[0].counts.bit_width);
    let byte_count = key_count * BITS / 8;
    // Together, the tables take about two bytes a node at most.
    let max_table_count = Some(2 * node_count / byte_count).filter(|&count| count >= 2)?;
    let histograms = map_sides(sides, max_table_count, |side, nodes| {
        Histogram::<BITS>::new(byte_count, side, nodes)
    });
    let pair_counts = tasks::map(split_blocks(key_count), |keys| {
        run_vectorized(
            #[inline(always)]
            || {
                let mut totals = [vec![0; keys.len()], vec![0; keys.len()]];
                for (totals, histograms) in totals.iter_mut().zip(&histograms) {
                    for histogram in histograms {
                        histogram.add_to(totals, keys.clone());
                    }
                }
                let pairs = totals[0].iter().zip(&totals[1]);
                pairs
                    .map(|(&idle, &live)| u64::from(idle) * u64::from(live))
                    .sum::<u64>()
            },
        )
    });
    Some(pair_counts.into_iter().sum())
}

impl<const BITS: usize> Histogram<BITS> {
    const MAX_COUNTER: u8 = u8::MAX >> (8 - BITS);

    fn new(byte_count: usize, side: Side<'_>, nodes: Range<usize>) -> Self {
        let (counters, carries) = (allocate_resident_serially(byte_count), Vec::new());
        let mut histogram = Self { counters, carries };
        side.for_each_batch(
            nodes,
            |_, key| key as u32,
            #[inline(always)]
            |keys| histogram.increment(keys),
        );
        histogram.carries.sort_unstable();
        histogram
    }

    #[inline(always)]
    fn increment(&mut self, keys: &[u32]) {
        reserve(&mut self.carries, keys.len());
        let counters = Cell::from_mut(&mut self.counters[..]).as_slice_of_cells();
        for_each_prefetched(
            keys,
            |key| prefetch(counters, key as usize * BITS / 8),
            |key| {
                let bit = key as usize * BITS;
                let (byte, mask) = (&counters[bit / 8], Self::MAX_COUNTER << (bit % 8));
                if byte.get() & mask == mask {
                    byte.set(byte.get() ^ mask);
                    self.carries.push(key);
                } else {
                    byte.set(byte.get() + (1 << (bit % 8)));
                }
            },
        );
    }

    /// Adds how many nodes have each of `keys`.
    #[inline(always)]
    fn add_to(&self, totals: &mut [u32], keys: Range<usize>) {
        let bytes = &self.counters[keys.start * BITS / 8..];
        for (totals, byte) in totals.chunks_exact_mut(8 / BITS).zip(bytes) {
            for (index, total) in totals.iter_mut().enumerate() {
                *total += u32::from(byte >> (index * BITS) & Self::MAX_COUNTER);
            }
        }
        let [start, end] = [keys.start, keys.end]
            .map(|bound| self.carries.partition_point(|&key| (key as usize) < bound));
        for &key in &self.carries[start..end] {
            totals[key as usize - keys.start] += 1 << BITS;
        }
    }
}
