//! Words stored end to end, each in as few bytes as hold the largest.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use grundy_runtime::cpu::{self, prefetch};
use grundy_runtime::memory::PADDING;

pub(crate) const WORD_BYTES: usize = size_of::<u64>();

/// How many low bytes of each word are stored: from 1 to 8.
///
/// Stored words are accessed as whole SIMD vectors, so [`PADDING`] bytes must follow the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Width(u8);

impl Width {
    /// The least width for words below 2<sup>`bits`</sup>.
    ///
    /// # Panics
    /// If `bits` exceeds 64.
    #[inline]
    pub fn of_bits(bits: u32) -> Self {
        assert!(bits <= u64::BITS, "a record must fit a u64");
        Self(bits.div_ceil(8).max(1) as u8)
    }

    /// The bytes of a stored word.
    #[inline]
    pub fn bytes(self) -> usize {
        self.0.into()
    }

    /// The word that is stored at the front of `bytes`, in O(1).
    ///
    /// # Panics
    /// May panic if `bytes` lacks the [`PADDING`].
    #[inline]
    pub fn read_word(self, bytes: &[u8]) -> u64 {
        u64::from_le_bytes(bytes[..WORD_BYTES].as_chunks().0[0]) & self.mask()
    }

    /// Stores `words` at the front of `bytes`, in O(1) each. The [`PADDING`] is overwritten.
    ///
    /// # Panics
    /// May panic if `bytes` lacks room for both.
    pub fn pack(self, words: &[u64], bytes: &mut [u8]) {
        dispatch!(cpu::get_simd_level(), simd => self.pack_vectors(simd, words, bytes));
    }

    /// Fills `words` from the front of `bytes`, in O(1) each. Meanwhile it prefetches as many
    /// bytes of `later`, which the caller will unpack next.
    ///
    /// # Panics
    /// May panic if `bytes` lacks those words and the [`PADDING`].
    pub fn unpack(self, bytes: &[u8], words: &mut [u64], later: &[u8]) {
        dispatch!(cpu::get_simd_level(), simd => self.unpack_vectors(simd, bytes, words, later));
    }

    #[inline(always)]
    fn mask(self) -> u64 {
        u64::MAX >> (8 * (WORD_BYTES - self.bytes()))
    }

    #[inline(always)]
    fn pack_vectors<S: Simd>(self, simd: S, words: &[u64], bytes: &mut [u8]) {
        let shuffle = S::u8s::from_slice(simd, &PACK_SHUFFLES[self.bytes() - 1][..S::u8s::LEN]);
        let (mut groups, mut start) = (words.chunks_exact(S::u64s::LEN), 0);
        for group in &mut groups {
            let packed = S::u64s::from_slice(simd, group)
                .to_bytes()
                .swizzle_dyn(shuffle);
            packed.store_slice(&mut bytes[start..start + S::u8s::LEN]);
            start += group.len() * self.bytes();
        }
        for word in groups.remainder() {
            bytes[start..start + WORD_BYTES].copy_from_slice(&word.to_le_bytes());
            start += self.bytes();
        }
    }

    #[inline(always)]
    fn unpack_vectors<S: Simd>(self, simd: S, bytes: &[u8], words: &mut [u64], later: &[u8]) {
        let shuffle = S::u8s::from_slice(simd, &UNPACK_SHUFFLES[self.bytes() - 1][..S::u8s::LEN]);
        let (mut groups, mut start) = (words.chunks_exact_mut(S::u64s::LEN), 0);
        for group in &mut groups {
            prefetch(later, start);
            let packed = S::u8s::from_slice(simd, &bytes[start..start + S::u8s::LEN]);
            let unpacked: S::u64s = packed.swizzle_dyn(shuffle).bitcast();
            (unpacked & self.mask()).store_slice(group);
            start += group.len() * self.bytes();
        }
        for word in groups.into_remainder() {
            *word = self.read_word(&bytes[start..]);
            start += self.bytes();
        }
    }
}

/// For each width, the shuffle from a vector of words to their stored form, and back.
const PACK_SHUFFLES: [[u8; PADDING]; WORD_BYTES] = build_shuffles(true);
const UNPACK_SHUFFLES: [[u8; PADDING]; WORD_BYTES] = build_shuffles(false);

const fn build_shuffles(is_packing: bool) -> [[u8; PADDING]; WORD_BYTES] {
    let (mut shuffles, mut index) = ([[0; PADDING]; WORD_BYTES], 0);
    while index < WORD_BYTES * PADDING {
        let (width, byte) = (index / PADDING + 1, index % PADDING);
        let (to, from) = if is_packing {
            (width, WORD_BYTES)
        } else {
            (WORD_BYTES, width)
        };
        shuffles[width - 1][byte] = (byte / to * from + byte % to) as u8;
        index += 1;
    }
    shuffles
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_vectors_store_the_low_bytes_and_read_them_back() {
        let words: Vec<_> = (1..=21)
            .map(|index| 0x9e37_79b9_7f4a_7c15_u64.wrapping_mul(index))
            .collect();
        cpu::for_each_simd_level(|| {
            for width in (1..=8).map(Width) {
                let low_bytes = |word: &u64| word.to_le_bytes().into_iter().take(width.bytes());
                let expected: Vec<_> = words.iter().flat_map(low_bytes).collect();
                let (mut bytes, mut read) = (vec![0xff; expected.len() + PADDING], [0; 21]);
                width.pack(&words, &mut bytes);
                assert_eq!(bytes[..expected.len()], expected);
                width.unpack(&bytes, &mut read, &[]);
                let kept = words
                    .iter()
                    .map(|word| word << (64 - 8 * width.0) >> (64 - 8 * width.0));
                assert!(kept.eq(read), "{width:?}");
            }
        });
    }
}
