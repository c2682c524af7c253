//! Turns limbs into numbers.

use fearless_simd::prelude::*;

use super::RUN_CAPACITY;

const LIMB_BASE: u64 = 100_000_000;
const TOP_BASE: u64 = LIMB_BASE * LIMB_BASE;
/// Stands for any byte but a digit, once digits have become 0 to 9.
const NOT_A_DIGIT: u8 = 0x80;

/// Replaces the first `count` of the lowest limbs by their numbers, which must not go on past one
/// or two limbs if there are no more. Returns false if a number overflows, or fills three limbs.
#[inline(always)]
pub(super) fn convert<S: Simd, const LIMBS: usize>(
    simd: S,
    limbs: [&mut [u64; RUN_CAPACITY]; LIMBS],
    count: usize,
) -> bool {
    let (lanes, zero) = (S::u64s::LEN, S::u64s::splat(simd, 0));
    // The lanes past the last number must not pass for a long one.
    limbs[0][count..count + lanes].fill(0);
    let mut too_long = zero.simd_gt(0);
    for index in (0..count.min(RUN_CAPACITY - lanes)).step_by(lanes) {
        let (mut numbers, mut continues) = convert_limb(simd, &limbs[0][index..index + lanes]);
        if let Some(middle) = limbs.get(1) {
            let (middle, is_full) = convert_limb(simd, &middle[index..index + lanes]);
            numbers += (continues.select(middle, zero) & 0xffff_ffff) * LIMB_BASE;
            continues &= is_full;
        }
        if let Some(top) = limbs.get(2) {
            let (top, is_full) = convert_limb(simd, &top[index..index + lanes]);
            let (low, top) = (numbers, continues.select(top, zero));
            numbers = low + top * TOP_BASE;
            too_long |=
                top.simd_gt(u64::MAX / TOP_BASE) | numbers.simd_lt(low) | (continues & is_full);
        }
        numbers.store_slice(&mut limbs[0][index..index + lanes]);
    }
    !too_long.any_true()
}

/// Converts the digits below each lane's first other byte, and marks the lanes that have none.
#[inline(always)]
fn convert_limb<S: Simd>(simd: S, limbs: &[u64]) -> (S::u64s, S::mask64s) {
    let values = S::u64s::from_slice(simd, limbs).to_bytes() - b'0';
    let limbs: S::u64s = values
        .simd_lt(10)
        .select(values, S::u8s::splat(simd, NOT_A_DIGIT))
        .bitcast();
    let stops = limbs & u64::from_ne_bytes([NOT_A_DIGIT; 8]);
    let digits: S::u16s = (limbs & (stops - 1) & !stops).bitcast();
    // Multiplying puts `low + 10 * high` in the upper byte of each pair of digits.
    let pairs: S::i16s = ((digits * (256 + 10)) >> 8).bitcast();
    let quads: S::u8s = pairs
        .pairwise_dot_product(S::i16s::from_fn(simd, |index| [1, 100][index % 2]))
        .bitcast();
    // Bring a lane's two quads together, and pad it with its byte 2, which is zero.
    let adjacent = S::u8s::from_fn(simd, |index| {
        (index & 8) as u8 + [0, 1, 4, 5, 2, 2, 2, 2][index % 8]
    });
    let quads: S::i16s = quads.swizzle_dyn_within_blocks(adjacent).bitcast();
    let numbers =
        quads.pairwise_dot_product(S::i16s::from_fn(simd, |index| [1, 10_000][index % 2]));
    (numbers.bitcast(), stops.simd_eq(0))
}
