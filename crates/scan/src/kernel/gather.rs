//! Copies the last bytes of each number into limbs, last digit first.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u64x4};

use super::{BLOCK_BYTES, LIMB_DIGITS, RUN_CAPACITY, Window};

/// The most numbers that end in one block.
const MAX_BLOCK_NUMBERS: usize = BLOCK_BYTES / 2;

/// Gathers the numbers that end at `ends`, which has a mask for each of `blocks` but the first, and
/// returns how many there are.
#[inline(always)]
pub(super) fn gather<S: Simd, const LIMBS: usize>(
    simd: S,
    blocks: &[[u8; BLOCK_BYTES]],
    ends: &[u64],
    limbs: &mut [&mut [u64; RUN_CAPACITY]; LIMBS],
) -> Option<usize> {
    let mut count = 0;
    for (window, &ends) in blocks.windows(2).zip(ends) {
        let window = window.as_flattened().first_chunk()?;
        // Room for a number at every byte spares the loops below their bounds checks.
        if count > RUN_CAPACITY - BLOCK_BYTES {
            return None;
        }
        let mut slots = limbs
            .each_mut()
            .map(|limb| &mut limb[count..][..BLOCK_BYTES]);
        if S::u8s::LEN == BLOCK_BYTES {
            gather_by_shuffles(simd, window, ends, slots);
        } else if let [slots] = &mut slots[..] {
            gather_by_table(simd, window, ends, slots);
        } else {
            gather_by_loads(window, ends, slots);
        }
        count += ends.count_ones() as usize;
    }
    Some(count)
}

/// Calls `fill` with the first of every `STEP` numbers of a block, and for as many more as a block
/// usually holds. Stopping at the true count would be a mispredicted branch.
#[inline(always)]
fn for_each_group<const STEP: usize, const LIMBS: usize>(ends: u64, mut fill: impl FnMut(usize)) {
    let usual = (12 / LIMBS).next_multiple_of(STEP);
    for first in (0..usual).step_by(STEP) {
        fill(first);
    }
    for first in (usual..MAX_BLOCK_NUMBERS).step_by(STEP) {
        if first >= ends.count_ones() as usize {
            break;
        }
        fill(first);
    }
}

/// For vectors that hold a whole block (AVX-512).
#[inline(always)]
fn gather_by_shuffles<S: Simd, const LIMBS: usize>(
    simd: S,
    window: &Window,
    ends: u64,
    mut slots: [&mut [u64]; LIMBS],
) {
    const LANES: usize = BLOCK_BYTES / LIMB_DIGITS;
    let before = S::u8s::from_slice(simd, &window[..BLOCK_BYTES]);
    let block = S::u8s::from_slice(simd, &window[BLOCK_BYTES..]);
    let last_digits = S::u8s::from_fn(simd, |index| (BLOCK_BYTES + index - 1) as u8)
        .compress(S::mask8s::from_bitmask(simd, ends));
    for_each_group::<LANES, LIMBS>(
        ends,
        #[inline(always)]
        |first| {
            let lanes = S::u8s::from_fn(simd, |index| (first + index / LIMB_DIGITS) as u8);
            let last_digits = last_digits.swizzle_dyn(lanes);
            for (limb, slots) in slots.iter_mut().enumerate() {
                let steps_back = S::u8s::from_fn(simd, |index| {
                    (limb * LIMB_DIGITS + index % LIMB_DIGITS) as u8
                });
                let limbs: S::u64s = before
                    .concat_swizzle_dyn(block, last_digits - steps_back)
                    .bitcast();
                limbs.store_slice(&mut slots[first..][..LANES]);
            }
        },
    );
}

/// For each set of ends among eight bytes, the shuffle that makes limbs of those bytes and the eight
/// before them.
static SHUFFLES: Shuffles = {
    let (mut shuffles, mut ends) = ([[0; 32]; 256], 0);
    while ends < 256 {
        let (mut later_ends, mut index) = (ends as u8, 0);
        while later_ends != 0 && index < 32 {
            let last_digit = LIMB_DIGITS + later_ends.trailing_zeros() as usize - 1;
            shuffles[ends][index] = (last_digit - index % LIMB_DIGITS) as u8;
            index += 1;
            if index % LIMB_DIGITS == 0 {
                later_ends &= later_ends - 1;
            }
        }
        ends += 1;
    }
    Shuffles(shuffles)
};

#[repr(align(32))]
struct Shuffles([[u8; 32]; 256]);

/// For numbers of one limb. Up to four end in eight bytes, and one shuffle takes them all, so this has
/// no branch and costs the same however short the numbers are.
#[inline(always)]
fn gather_by_table<S: Simd>(simd: S, window: &Window, ends: u64, slots: &mut [u64]) {
    let mut count = 0;
    for (index, ends) in ends.to_le_bytes().into_iter().enumerate() {
        let bytes = u8x16::from_slice(
            simd,
            &window[BLOCK_BYTES - LIMB_DIGITS + index * LIMB_DIGITS..][..16],
        );
        let shuffle = u8x32::load_array_ref(simd, &SHUFFLES.0[usize::from(ends)]);
        let limbs: u64x4<S> = u8x32::block_splat(bytes)
            .swizzle_dyn_within_blocks(shuffle)
            .bitcast();
        limbs.store_slice(&mut slots[count..][..4]);
        count += ends.count_ones() as usize;
    }
}

#[inline(always)]
fn gather_by_loads<const LIMBS: usize>(window: &Window, ends: u64, mut slots: [&mut [u64]; LIMBS]) {
    let mut later_ends = ends;
    for_each_group::<4, LIMBS>(
        ends,
        #[inline(always)]
        |first| {
            for number in first..first + 4 {
                let end = BLOCK_BYTES + later_ends.trailing_zeros() as usize;
                later_ends &= later_ends.wrapping_sub(1);
                for (limb, slots) in slots.iter_mut().enumerate() {
                    let start = end - (limb + 1) * LIMB_DIGITS;
                    slots[number] =
                        u64::from_be_bytes(std::array::from_fn(|index| window[start + index]));
                }
            }
        },
    );
}
