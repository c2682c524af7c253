//! Counter-based random numbers: any thread can compute any part of a file from the seed alone.

use std::array;

/// 2^64 divided by the golden ratio: the increment of SplitMix64.
const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64 with random access. Each sample is a pure function of the seed and an index.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rng(u64);

impl Rng {
    pub(crate) fn new(seed: u64) -> Self {
        Self(mix_bits(seed))
    }

    /// Derives an independent stream. Changing a `label` changes the files of every seed.
    pub(crate) fn fork(self, label: &str) -> Self {
        let bytes = label.bytes().map(u64::from);
        bytes.fold(self, Self::fork_nth)
    }

    pub(crate) fn fork_nth(self, index: u64) -> Self {
        Self(self.sample_u64(index))
    }

    /// Distinct indices give distinct samples.
    pub(crate) fn sample_u64(self, index: u64) -> u64 {
        mix_bits(self.0.wrapping_add(index.wrapping_mul(GOLDEN_GAMMA)))
    }

    /// Returns a uniform sample of `0..bound`, or 0 if `bound` is 0.
    pub(crate) fn sample_below(self, index: u64, bound: u64) -> u64 {
        reduce_range(self.sample_u64(index), bound)
    }

    /// Returns a uniform sample of `0.0..1.0`.
    pub(crate) fn sample_fraction(self, index: u64) -> f64 {
        const BITS: u32 = f64::MANTISSA_DIGITS;
        (self.sample_u64(index) >> (u64::BITS - BITS)) as f64 / (1u64 << BITS) as f64
    }

    /// Returns one of `items`, which must not be empty.
    pub(crate) fn choose<T: Copy>(self, items: &[T]) -> T {
        items[self.sample_below(0, items.len() as u64) as usize]
    }
}

/// The output function of SplitMix64, a bijection.
fn mix_bits(mut word: u64) -> u64 {
    word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

/// Maps a uniform `word` to `0..bound` without a division.
fn reduce_range(word: u64, bound: u64) -> u64 {
    ((u128::from(word) * u128::from(bound)) >> u64::BITS) as u64
}

/// A random permutation of `0..len`, in O(sqrt(len)) memory.
///
/// The indices fill a nearly square grid. Each Feistel round shifts every row and then every column
/// by a random offset. Cycle walking skips the few cells at or above `len`.
#[derive(Clone, Debug)]
pub(crate) struct Permutation {
    len: u64,
    column_bits: u32,
    row_shifts: Vec<[u32; ROUND_COUNT]>,
    column_shifts: Vec<[u32; ROUND_COUNT]>,
}

/// After one round, the indices of a row would still be correlated.
const ROUND_COUNT: usize = 2;

impl Permutation {
    pub(crate) fn new(len: u64, rng: Rng) -> Self {
        let column_bits = len.max(1).ilog2() / 2;
        let (row_count, column_count) = (len.div_ceil(1 << column_bits), 1 << column_bits);
        let sample_shifts = |axis: usize, count, bound| {
            let keys = array::from_fn(|round| rng.sample_u64((2 * round + axis) as u64));
            let shifts = (0..count).map(|index| keys.map(|key| hash_shift(key ^ index, bound)));
            shifts.collect()
        };
        Self {
            len,
            column_bits,
            row_shifts: sample_shifts(0, row_count, column_count),
            column_shifts: sample_shifts(1, column_count, row_count),
        }
    }

    /// Returns the image of `index`, which must be below `len`.
    #[inline]
    pub(crate) fn apply(&self, index: u64) -> u64 {
        self.walk_cycle(index, |mut row, mut column| {
            for round in 0..ROUND_COUNT {
                column ^= self.row_shifts[row as usize][round];
                row = self.wrap_row(row + self.column_shifts[column as usize][round]);
            }
            (row, column)
        })
    }

    /// Returns the preimage of `image`, which must be below `len`.
    #[inline]
    pub(crate) fn invert(&self, image: u64) -> u64 {
        let row_count = self.row_shifts.len() as u32;
        self.walk_cycle(image, |mut row, mut column| {
            for round in (0..ROUND_COUNT).rev() {
                row = self.wrap_row(row + row_count - self.column_shifts[column as usize][round]);
                column ^= self.row_shifts[row as usize][round];
            }
            (row, column)
        })
    }

    #[inline]
    fn walk_cycle(&self, mut index: u64, step: impl Fn(u32, u32) -> (u32, u32)) -> u64 {
        debug_assert!(index < self.len);
        let bits = self.column_bits;
        loop {
            let (row, column) = step((index >> bits) as u32, (index % (1 << bits)) as u32);
            index = u64::from(row) << bits | u64::from(column);
            if index < self.len {
                return index;
            }
        }
    }

    /// Reduces `row`, which is below twice the row count, without an unpredictable branch.
    fn wrap_row(&self, row: u32) -> u32 {
        row.min(row.wrapping_sub(self.row_shifts.len() as u32))
    }
}

fn hash_shift(key: u64, bound: u64) -> u32 {
    let hash = key.wrapping_mul(GOLDEN_GAMMA);
    reduce_range((hash ^ (hash >> 32)).wrapping_mul(GOLDEN_GAMMA), bound) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invert_undoes_apply() {
        for len in (0..70).chain([1000, 4097]) {
            let permutation = Permutation::new(len, Rng::new(len));
            for index in 0..len {
                let image = permutation.apply(index);
                assert!(image < len);
                assert_eq!(permutation.invert(image), index);
            }
        }
    }

    #[test]
    fn adjacent_indices_map_a_third_of_the_range_apart() {
        let len = 100_000;
        let permutation = Permutation::new(len, Rng::new(1));
        let gaps = (1..len).map(|i| permutation.apply(i).abs_diff(permutation.apply(i - 1)));
        let mean_gap = gaps.sum::<u64>() / len;
        assert!(mean_gap.abs_diff(len / 3) < len / 100, "{mean_gap}");
    }
}
