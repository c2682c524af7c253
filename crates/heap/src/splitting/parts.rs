//! Finds the values of the splits that have given parts, for a group of totals at once.

use std::{array, iter};

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};
use grundy_runtime::cpu;

use super::split_sets::{GROUP_LEN, Group};
use crate::storage::Value;

/// A heap that is tried as a part of every total.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) size: usize,
    pub(super) value: u32,
}

impl Part {
    pub(super) fn of<T: Value>(values: &[T], size: usize) -> Self {
        let value = values[size].to_usize() as u32;
        Self { size, value }
    }

    /// The values of the splits with this part, for the group of totals from `first_total` on.
    #[inline(always)]
    fn get_split_values<T: Value>(self, values: &[T], first_total: usize) -> [u32; GROUP_LEN] {
        let remaining_parts = &values[first_total - self.size..][..GROUP_LEN];
        array::from_fn(|lane| remaining_parts[lane].to_usize() as u32 ^ self.value)
    }
}

/// Adds the values of the splits that have one of `parts` to the sets of `group`, which has
/// [`GROUP_LEN`] totals. `values` must include the remaining parts.
///
/// With `may_merge_halves`, it may also add `value ^ 32` for each value, which halves the work.
pub(super) fn insert_splits<T: Value>(
    values: &[T],
    parts: &[Part],
    may_merge_halves: bool,
    group: Group<'_>,
) {
    // Lanes cost a few instructions for each word of a set, so they suit small values only. The
    // constant conditions keep impossible cases from being compiled.
    let insert = match group.word_count {
        1 if const { size_of::<T>() == 1 } => insert_in_lanes::<T, 1>,
        2 if const { size_of::<T>() == 1 } => insert_in_lanes::<T, 2>,
        3 if const { size_of::<T>() == 1 } => insert_in_lanes::<T, 3>,
        4 if const { size_of::<T>() == 1 } => insert_in_lanes::<T, 4>,
        5 if const { size_of::<T>() == 2 } => insert_in_lanes::<T, 5>,
        6 if const { size_of::<T>() == 2 } => insert_in_lanes::<T, 6>,
        _ => return insert_one_by_one(values, parts, group),
    };
    insert(values, parts, may_merge_halves, group);
}

fn insert_one_by_one<T: Value>(values: &[T], parts: &[Part], mut group: Group<'_>) {
    cpu::run_vectorized(
        #[inline(always)]
        || {
            for part in parts {
                let split_values = part.get_split_values(values, group.first_total);
                group.insert(split_values.map(|value| value as usize));
            }
        },
    );
}

/// Collects each half of each word of the sets in a vector, with a lane for each total.
fn insert_in_lanes<T: Value, const WORD_COUNT: usize>(
    values: &[T],
    parts: &[Part],
    may_merge_halves: bool,
    group: Group<'_>,
) {
    // Each pass has the first bit of its halves, and a factor that shifts them to their position.
    let (mask, passes): (u32, &[(u32, u64)]) = match may_merge_halves {
        true => (!63, &[(0, 1 | 1 << 32)]),
        false => (!31, &[(0, 1), (32, 1 << 32)]),
    };
    let sets = &mut group.words.as_chunks_mut::<WORD_COUNT>().0[..GROUP_LEN];
    dispatch!(cpu::get_simd_level(), simd => for &(first_bit, factor) in passes {
        let halves: [_; WORD_COUNT] = collect_halves(simd, values, parts, group.first_total, first_bit, mask);
        for (lane, set) in sets.iter_mut().enumerate() {
            for (word, half) in iter::zip(set, &halves) {
                *word |= u64::from(half[lane]) * factor;
            }
        }
    });
}

/// For each word and total, the bits of the values that `mask` maps to the word's bit `first_bit`.
#[inline(always)]
fn collect_halves<S: Simd, T: Value, const WORD_COUNT: usize>(
    simd: S,
    values: &[T],
    parts: &[Part],
    first_total: usize,
    first_bit: u32,
    mask: u32,
) -> [[u32; GROUP_LEN]; WORD_COUNT] {
    let zero = u32x8::splat(simd, 0);
    let mut vectors = [zero; WORD_COUNT];
    for part in parts {
        let split_values = u32x8::load_array(simd, part.get_split_values(values, first_total));
        let bits = u32x8::splat(simd, 1) << (split_values & 31);
        for (first_value, vector) in iter::zip((first_bit..).step_by(64), &mut vectors) {
            *vector |= (split_values & mask)
                .simd_eq(first_value)
                .select(bits, zero);
        }
    }
    vectors.map(|vector| vector.to_array())
}
