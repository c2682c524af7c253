//! A vector filter that tests 64 splits at a time against a set of values, by byte shuffles.

use std::iter;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x16, u8x64};
use grundy_runtime::cpu;

use crate::storage::Value;

pub(super) const LANE_COUNT: usize = 64;
/// The most splits of one total that are tested together.
pub(super) const MAX_BATCH_LEN: usize = 2048;
/// A byte selects a byte of the set, so the set can have 256 bytes.
pub(super) const MAX_WORD_COUNT: usize = 256 / 8;

/// The parts of a batch of splits. The larger parts of a total are those of the next one shifted by
/// one, so a group of totals shares them.
#[derive(Zeroable)]
pub(super) struct Filter {
    smaller_parts: BitPositions,
    larger_parts: BitPositions,
    new_splits: [u16; MAX_BATCH_LEN + LANE_COUNT],
}

impl Filter {
    pub(super) fn load<T: Value>(&mut self, smaller: &[T], larger: &[T]) {
        cpu::run_vectorized(
            #[inline(always)]
            || {
                self.smaller_parts.load(smaller.iter());
                self.larger_parts.load(larger.iter().rev());
            },
        );
    }

    /// The indices of those of the first `len` splits whose values have a zero bit in `tables`, when the
    /// larger parts are shifted by `shift`.
    pub(super) fn find_new_splits(
        &mut self,
        tables: &[[u8; 16]],
        shift: usize,
        len: usize,
    ) -> &[u16] {
        let mut masks = [0; MAX_BATCH_LEN / LANE_COUNT];
        let masks = &mut masks[..len.div_ceil(LANE_COUNT)];
        let count = dispatch!(cpu::get_simd_level(), simd => {
            let smaller = self.smaller_parts.iter_vectors(simd, 0);
            let larger = self.larger_parts.iter_vectors(simd, shift);
            for ((a, b), mask) in smaller.zip(larger).zip(&mut *masks) {
                *mask = find_zero_bits(tables, a.0 ^ b.0, a.1 ^ b.1);
            }
            if let Some(mask) = masks.get_mut(len / LANE_COUNT) {
                *mask &= (1 << (len % LANE_COUNT)) - 1;
            }
            list_set_bits(masks, &mut self.new_splits)
        });
        &self.new_splits[..count]
    }
}

/// The values of consecutive heaps, as positions in a bit set.
#[derive(Zeroable)]
#[repr(align(64))]
struct BitPositions {
    byte_indices: [u8; MAX_BATCH_LEN + LANE_COUNT],
    bit_indices: [u8; MAX_BATCH_LEN + LANE_COUNT],
}

impl BitPositions {
    #[inline(always)]
    fn load<'v, T: Value>(&mut self, values: impl Iterator<Item = &'v T>) {
        let indices = iter::zip(&mut self.byte_indices, &mut self.bit_indices);
        for (value, (byte_index, bit_index)) in values.zip(indices) {
            *byte_index = (value.to_usize() / 8) as u8;
            *bit_index = (value.to_usize() % 8) as u8;
        }
    }

    #[inline(always)]
    fn iter_vectors<S: Simd>(
        &self,
        simd: S,
        start: usize,
    ) -> impl Iterator<Item = (u8x64<S>, u8x64<S>)> {
        let load = move |bytes| u8x64::load_array_ref(simd, bytes);
        let byte_indices = self.byte_indices[start..].as_chunks().0.iter().map(load);
        byte_indices.zip(self.bit_indices[start..].as_chunks().0.iter().map(load))
    }
}

/// A mask of the lanes whose position in `tables` exists and holds a zero bit.
#[inline(always)]
fn find_zero_bits<S: Simd>(
    tables: &[[u8; 16]],
    byte_indices: u8x64<S>,
    bit_indices: u8x64<S>,
) -> u64 {
    const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
    let offsets = byte_indices & 15;
    let table_starts = byte_indices ^ offsets;
    let mut table_start = u8x64::splat(offsets.simd, 0);
    let mut bytes = u8x64::splat(offsets.simd, u8::MAX);
    for table in tables {
        let is_in_table = table_starts.simd_eq(table_start);
        bytes = is_in_table.select(look_up(table, offsets), bytes);
        table_start += 16;
    }
    (bytes & look_up(&BITS, bit_indices))
        .simd_eq(0)
        .to_bitmask()
}

#[inline(always)]
fn look_up<S: Simd>(table: &[u8; 16], indices: u8x64<S>) -> u8x64<S> {
    u8x64::block_splat(u8x16::from_slice(indices.simd, table)).swizzle_dyn_within_blocks(indices)
}

/// Writes the indices of the set bits of `masks` to the start of `indices`, and returns their number.
#[inline(always)]
fn list_set_bits(masks: &[u64], indices: &mut [u16]) -> usize {
    let mut count = 0;
    for (start, mut mask) in iter::zip((0..).step_by(64), masks.iter().copied()) {
        // Writing spare indices is cheaper than a mispredicted branch on their number.
        let chunks = indices[count..].as_chunks_mut::<3>().0;
        count += mask.count_ones() as usize;
        for chunk in chunks {
            for index in chunk {
                *index = start + mask.trailing_zeros() as u16;
                mask &= mask.wrapping_sub(1);
            }
            if mask == 0 {
                break;
            }
        }
    }
    count
}
