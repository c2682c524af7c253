//! Finds the values of all splits of consecutive totals.
//!
//! Each total has a byte for each value, so that an insertion is a single store. The first splits are
//! inserted one by one. Later ones mostly repeat a value, so only those that pass a [`Filter`] are.

use std::iter;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};
use grundy_runtime::{budget, cpu};

use super::filter::{Filter, LANE_COUNT, MAX_BATCH_LEN, MAX_WORD_COUNT};
use super::split_sets::Group;
use crate::rule::Rule;
use crate::storage::Value;

/// The filter is used after this many splits for each word of a set.
const MIN_SPLITS_PER_WORD: usize = 128;

/// Adds the values of the splits whose smaller part is at least `min_part` to the sets of `group`.
pub(super) fn insert_splits<T: Value>(
    values: &[T],
    rule: &Rule,
    min_part: usize,
    group: Group<'_>,
) {
    let word_count = group.word_count;
    let totals = group.first_total..group.first_total + group.words.len() / word_count;
    // The XOR of two values can exceed both.
    let value_count = 64 * word_count.next_power_of_two();
    let mut flag_sets = vec![0; totals.len() * value_count];
    let (mut filter, mut buffer) = (Filter::zeroed(), Vec::with_capacity(MAX_BATCH_LEN));
    let end = rule.max_smaller_part(totals.end as u64 - 1) as usize + 1;
    let mut batch = min_part..min_part;
    while batch.end < end {
        budget::checkpoint();
        // The filter learns of new values between batches, so they start short.
        let len = batch
            .end
            .next_power_of_two()
            .clamp(LANE_COUNT, MAX_BATCH_LEN);
        batch = batch.end..end.min(batch.end + len);
        let is_filtered =
            word_count <= MAX_WORD_COUNT && batch.start >= MIN_SPLITS_PER_WORD * word_count;
        if is_filtered {
            let larger_parts = totals.start + 1 - batch.end..totals.end - batch.start;
            filter.load(&values[batch.clone()], &values[larger_parts]);
        }
        for (total, flags) in iter::zip(totals.clone(), flag_sets.chunks_mut(value_count)) {
            let (smaller, larger) = rule.get_split_parts(values, total, batch.clone());
            let get_value = |(&a, &b): (&T, &T)| (a ^ b).to_usize() as u32;
            buffer.clear();
            if is_filtered {
                let mut known = [u64::MAX; MAX_WORD_COUNT];
                known[..word_count].fill(0);
                pack_flags(flags, &mut known[..word_count]);
                let tables = &bytemuck::cast_slice(&known)[..word_count.div_ceil(2)];
                let splits = filter.find_new_splits(tables, totals.end - 1 - total, smaller.len());
                let get_parts = |split| (&smaller[split], &larger[larger.len() - 1 - split]);
                buffer.extend(
                    splits
                        .iter()
                        .map(|&split| get_value(get_parts(usize::from(split)))),
                );
            } else {
                cpu::run_vectorized(
                    #[inline(always)]
                    || buffer.extend(iter::zip(smaller, larger.iter().rev()).map(get_value)),
                );
            }
            set_flags(flags, &buffer);
        }
    }
    for (flags, set) in iter::zip(
        flag_sets.chunks(value_count),
        group.words.chunks_mut(word_count),
    ) {
        pack_flags(flags, set);
    }
}

/// Sets the flag of each of `values`. The length of `flags` must be a power of two. Inlined, the loop
/// would lose its registers to the caller.
#[inline(never)]
fn set_flags(flags: &mut [u8], values: &[u32]) {
    // The mask changes no value, but lets the compiler drop the bounds check.
    let mask = flags.len() - 1;
    let flags = &mut flags[..=mask];
    let (chunks, remainder) = values.as_chunks::<8>();
    for &chunk in chunks {
        // A load may wait for the addresses of earlier stores, so the loads are few and wide.
        for pair in bytemuck::cast::<_, [u64; 4]>(chunk) {
            flags[pair as u32 as usize & mask] = 1;
            flags[(pair >> 32) as usize & mask] = 1;
        }
    }
    remainder
        .iter()
        .for_each(|&value| flags[value as usize] = 1);
}

/// Adds the values whose flags are set to the bit set `words`, as far as that reaches.
fn pack_flags(flags: &[u8], words: &mut [u64]) {
    let flags = flags.as_chunks::<64>().0;
    dispatch!(cpu::get_simd_level(), simd => for (word, flags) in iter::zip(words, flags) {
        *word |= !u8x64::from_slice(simd, flags).simd_eq(0).to_bitmask();
    });
}
