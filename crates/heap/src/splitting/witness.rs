//! Shows for a block of heaps at once that their splits reach the rare values.
//!
//! A *witness* for a value `w` is a split that has it. Trying splits in order finds one slowly if few
//! have it. So the search picks a frequent value `v`, and a small part whose value is `w ^ v`. That part
//! gives a witness to every heap whose remaining part has the value `v`, and those heaps are a shifted
//! copy of the bitmap of `v`. The OR of some hundred such copies covers nearly all of the block, and the
//! other heaps [`probe`] their splits.

use std::cmp::Reverse;
use std::{iter, mem};

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64, u64x8};
use grundy_runtime::{ResourceError, cpu};

use super::probe;
use super::sparse_space::SparseSpace;
use crate::rule::Rule;
use crate::storage::{Value, try_grow};

/// The heaps of one search: one bit of a `u64x8` each.
pub(super) const BLOCK_LEN: usize = 512;
/// The most heaps that a bitmap spans.
const MAX_WINDOW_LEN: usize = 1 << 16;
/// The number of frequent values that get a bitmap.
const MAX_BITMAP_COUNT: usize = 8;
/// A value gets none if another is over this many times as frequent, since its copies would cover little.
const MAX_FREQUENCY_RATIO: usize = 4;
/// The number of splitting moves that are tried.
const MAX_AMOUNT_COUNT: usize = 8;
/// The most copies that are tried for one value.
const MAX_COPY_COUNT: usize = 2048;
/// The copies between two tests for a covered block.
const COPIES_PER_TEST: usize = 16;

pub(super) struct WitnessSearch {
    space: SparseSpace,
    /// The values that have a bitmap, most frequent first.
    frequent_values: Vec<usize>,
    /// The bitmaps of the last `window_len` heaps, one after another from word `first_word` on. They
    /// slide along the vector, each into the words that the next one vacates.
    bitmaps: Vec<u64>,
    first_word: usize,
    window_len: usize,
    /// The heap that follows the bitmaps, and starts the block.
    window_end: usize,
    /// Scratch space with a word of a bitmap for each value.
    words_by_value: Vec<u64>,
    /// Indexed by value, up to the largest of the first window.
    targets: Vec<Target>,
    /// For each heap of the block, the least rare value that may have no witness.
    first_uncovered: Vec<usize>,
    /// The splits that probes have tried, minus as many as they could try in the time of scans.
    excess_split_count: i64,
}

/// A value for which witnesses are sought.
struct Target {
    /// A word of the block's heaps at which the value is common, and so needs no witness.
    common_heaps: u64,
    /// The bit of the bitmaps at which each copy starts.
    copy_offsets: Vec<u32>,
    /// The heaps of the block that have a witness or need none.
    covered: [u64; BLOCK_LEN / 64],
}

impl WitnessSearch {
    /// Prepares searches for the blocks that follow `values`, up to heap `end`. All values must be below
    /// `value_count`, a power of two.
    pub(super) fn new<T: Value>(
        values: &[T],
        end: usize,
        value_count: usize,
        space: SparseSpace,
        rule: &Rule,
    ) -> Result<Self, ResourceError> {
        // Within half of the heaps, a small part never equals the remaining one.
        let window_len = MAX_WINDOW_LEN.min(values.len() / 2) / BLOCK_LEN * BLOCK_LEN;
        let mut counts = vec![0_usize; value_count];
        for value in &values[values.len() - window_len..] {
            counts[value.to_usize()] += 1;
        }
        let mut frequent_values =
            Vec::from_iter((0..value_count).filter(|&value| counts[value] > 0));
        let target_values = 0..frequent_values[frequent_values.len() - 1];
        let mut targets =
            Vec::from_iter(target_values.map(|value| Target::new(value, space, values.len())));
        frequent_values.sort_by_key(|&value| Reverse(counts[value]));
        frequent_values.truncate(MAX_BITMAP_COUNT);
        let min_count = counts[frequent_values[0]] / MAX_FREQUENCY_RATIO;
        frequent_values.retain(|&value| counts[value] >= min_count);

        // The remaining parts must precede the block, and lie in the window.
        for (part, value) in values[..window_len].iter().enumerate().skip(BLOCK_LEN) {
            for (index, frequent_value) in frequent_values.iter().enumerate() {
                if let Some(target) = targets.get_mut(value.to_usize() ^ frequent_value)
                    && target.common_heaps != u64::MAX
                    && target.copy_offsets.len() < MAX_COPY_COUNT
                {
                    let amounts = rule.split_amounts.iter().take(MAX_AMOUNT_COUNT);
                    let offsets =
                        amounts.filter_map(|amount| (window_len - part).checked_sub(*amount));
                    target
                        .copy_offsets
                        .extend(offsets.map(|offset| (index * window_len + offset) as u32));
                }
            }
        }

        let mut bitmaps = Vec::new();
        let bit_count = (frequent_values.len() + 1) * window_len + (end - values.len()) + BLOCK_LEN;
        try_grow(&mut bitmaps, bit_count / 64)?;
        Ok(Self {
            space,
            frequent_values,
            bitmaps,
            first_word: 0,
            window_len,
            window_end: values.len() - window_len,
            words_by_value: vec![0; value_count],
            targets,
            first_uncovered: vec![0; BLOCK_LEN],
            excess_split_count: 0,
        })
    }

    /// Searches the block that follows `values`.
    pub(super) fn search_block<T: Value>(&mut self, values: &[T]) {
        for values in values[self.window_end..].as_chunks::<64>().0 {
            for (bit, value) in values.iter().enumerate() {
                self.words_by_value[value.to_usize()] |= 1 << bit;
            }
            self.slide_bitmaps();
        }
        self.cover_block();
        self.excess_split_count -= (BLOCK_LEN * values.len()) as i64;
    }

    /// Whether the probes so far have cost more than scans of all splits would.
    pub(super) fn is_slower_than_scan(&self) -> bool {
        self.excess_split_count > 0
    }

    /// Moves `words_by_value` to the ends of the bitmaps.
    fn slide_bitmaps(&mut self) {
        let ends = self.bitmaps[self.first_word..]
            .iter_mut()
            .step_by(self.window_len / 64)
            .skip(1);
        for (end, &value) in iter::zip(ends, &self.frequent_values) {
            *end = mem::take(&mut self.words_by_value[value]);
        }
        self.first_word += 1;
        self.window_end += 64;
    }

    fn cover_block(&mut self) {
        let bitmaps = bytemuck::cast_slice(&self.bitmaps[self.first_word..]);
        dispatch!(cpu::get_simd_level(), simd => for target in &mut self.targets {
            target.cover(simd, bitmaps);
        });
        self.first_uncovered.fill(self.targets.len());
        for (index, first_uncovered) in self.first_uncovered.chunks_mut(64).enumerate() {
            let mut all_covered = u64::MAX;
            for (value, target) in self.targets.iter().enumerate() {
                for bit in cpu::iter_set_bits(all_covered & !target.covered[index]) {
                    first_uncovered[bit as usize] = value;
                }
                all_covered &= target.covered[index];
            }
        }
    }

    /// The least rare value below `candidate` that no move reaches from the heap that follows `values`.
    #[inline(always)]
    pub(super) fn find_missing_value<T: Value>(
        &mut self,
        values: &[T],
        rule: &Rule,
        candidate: usize,
    ) -> Option<usize> {
        let (heap, index) = (values.len(), values.len() - self.window_end);
        for value in self.first_uncovered[index]..candidate {
            let is_covered = match self.targets.get(value) {
                Some(target) => target.covered[index / 64] & (1 << (index % 64)) != 0,
                None => !self.space.is_rare(value, heap),
            };
            if !is_covered {
                let (is_found, split_count) = probe::find_option(values, rule, value);
                self.excess_split_count += split_count as i64;
                if !is_found {
                    return Some(value);
                }
            }
        }
        None
    }
}

impl Target {
    /// A target with no copies, for the blocks from `first_heap` on.
    fn new(value: usize, space: SparseSpace, first_heap: usize) -> Self {
        let common_heaps = (0..64).filter(|index| !space.is_rare(value, first_heap + index));
        Self {
            common_heaps: common_heaps.map(|index| 1 << index).sum(),
            copy_offsets: Vec::new(),
            covered: [0; _],
        }
    }

    #[inline(always)]
    fn cover<S: Simd>(&mut self, simd: S, bitmaps: &[u8]) {
        let mut covered = u64x8::splat(simd, self.common_heaps);
        for offsets in self.copy_offsets.chunks(COPIES_PER_TEST) {
            for &offset in offsets {
                // Two loads a byte apart supply all 64 bits of each shifted word.
                let bytes = &bitmaps[offset as usize / 8..][..=BLOCK_LEN / 8];
                let low: u64x8<S> = u8x64::from_slice(simd, &bytes[..BLOCK_LEN / 8]).bitcast();
                let high: u64x8<S> = u8x64::from_slice(simd, &bytes[1..]).bitcast();
                covered |= (low >> (offset % 8)) | (high << (8 - offset % 8));
            }
            if covered.simd_eq(u64::MAX).all_true() {
                break;
            }
        }
        self.covered = covered.to_array();
    }
}
