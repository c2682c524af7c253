//! Sets of positions in a [`LineBlock`](super::LineBlock), which move as cursors by plain arithmetic.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};
use grundy_runtime::cpu::{self, iter_set_bits, run_vectorized};
use grundy_runtime::memory::ensure_len;

/// A block, its numbers and a dozen masks fit the L1 cache together.
pub(crate) const MASK_WORDS: usize = 128;
const LANES: usize = 8;

/// One bit for each byte of a [`LineBlock`](super::LineBlock).
///
/// A set serves either as a *class*, such as all commas, or as *cursors*, one to a line. Each
/// operation is a single vector pass, and takes the same time however many positions there are.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct ByteMask(pub(crate) [u64; MASK_WORDS]);

/// Computes a mask from two others, a vector at a time. `$carry` is scratch that starts as zeros.
macro_rules! combine {
    ($left:expr, $right:expr, |$a:ident, $b:ident, $carry:pat_param| $vector:expr) => {
        dispatch!(cpu::get_simd_level(), simd => {
            let (mut mask, mut carry) = (ByteMask::NONE, u64x8::splat(simd, 0));
            for index in (0..MASK_WORDS).step_by(LANES) {
                let [$a, $b] = [$left, $right].map(|set| u64x8::from_slice(simd, &set.0[index..index + LANES]));
                let $carry = &mut carry;
                $vector.store_slice(&mut mask.0[index..index + LANES]);
            }
            mask
        })
    };
}

impl ByteMask {
    /// The empty set.
    pub const NONE: Self = Self([0; MASK_WORDS]);

    /// The positions that are in both sets.
    #[must_use]
    pub fn and(&self, other: &Self) -> Self {
        combine!(self, other, |a, b, _| a & b)
    }

    /// The positions that are in either set.
    #[must_use]
    pub fn or(&self, other: &Self) -> Self {
        combine!(self, other, |a, b, _| a | b)
    }

    /// The positions that are not in `other`.
    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        combine!(self, other, |a, b, _| a & !b)
    }

    /// The positions that stand just before a member of `class`.
    #[must_use]
    pub fn before(&self, class: &Self) -> Self {
        run_vectorized(
            #[inline(always)]
            || {
                let mut mask = Self::NONE;
                for index in 0..MASK_WORDS {
                    let next = class.0.get(index + 1).map_or(0, |next| next << 63);
                    mask.0[index] = self.0[index] & (class.0[index] >> 1 | next);
                }
                mask
            },
        )
    }

    /// Moves each cursor past one member of `class`. A cursor that is not on one is lost.
    #[must_use]
    pub fn step(&self, class: &Self) -> Self {
        combine!(self, class, |cursors, class, carry| shift(
            cursors & class,
            carry
        ))
    }

    /// Moves each cursor past any members of `class`. It may be lost in a run of 64 or more.
    #[must_use]
    pub fn skip(&self, class: &Self) -> Self {
        combine!(self, class, |cursors, class, carry| skip(
            cursors, class, carry
        ))
    }

    /// Moves each cursor up to a member of `class`. It may be lost over a distance of 64 or more.
    #[must_use]
    pub fn skip_to(&self, class: &Self) -> Self {
        combine!(self, class, |cursors, class, carry| skip(
            cursors, !class, carry
        ))
    }

    /// Whether every position is on a member of `class`.
    pub fn is_subset_of(&self, class: &Self) -> bool {
        run_vectorized(
            #[inline(always)]
            || {
                self.0
                    .iter()
                    .zip(&class.0)
                    .fold(0, |off, (a, b)| off | (a & !b))
                    == 0
            },
        )
    }

    /// Whether there are no positions.
    pub fn is_empty(&self) -> bool {
        self.is_subset_of(&Self::NONE)
    }

    /// How many positions there are.
    pub fn count(&self) -> usize {
        run_vectorized(
            #[inline(always)]
            || self.0.iter().map(|word| word.count_ones() as usize).sum(),
        )
    }

    /// Takes the position at `offset` out of the set.
    pub fn remove(&mut self, offset: usize) {
        self.0[offset / 64] &= !(1 << (offset % 64));
    }

    /// The bytes with an odd number of positions up to and including themselves. Of a set of quotes,
    /// those are each opening quote and the text after it.
    #[must_use]
    pub fn prefix_xor(&self) -> Self {
        run_vectorized(
            #[inline(always)]
            || {
                let within_word =
                    |word| (0..6).fold(word, |word: u64, step| word ^ word << (1 << step));
                let (mut words, mut carry) = (self.0.map(within_word), 0);
                for word in &mut words {
                    *word ^= carry;
                    carry = (*word >> 63).wrapping_neg();
                }
                Self(words)
            },
        )
    }

    /// The first byte of each run of bytes that are not in this set.
    #[must_use]
    pub fn gap_starts(&self) -> Self {
        let mut starts = combine!(self, self, |set, _same, carry| shift(set, carry) & !set);
        starts.0[0] |= !self.0[0] & 1;
        starts
    }

    /// The byte after each run of bytes that are not in this set.
    #[must_use]
    pub fn gap_ends(&self) -> Self {
        combine!(self, self, |set, _same, carry| shift(!set, carry) & set)
    }

    /// The positions as offsets, ascending, using `buffer` as scratch space.
    pub fn positions<'p>(&self, buffer: &'p mut Vec<u16>) -> &'p mut [u16] {
        // A fixed number are written at once, so that few branches depend on how many there are.
        const GROUP_LEN: usize = 8;
        let positions = ensure_len(buffer, self.count() + GROUP_LEN);
        let len = run_vectorized(
            #[inline(always)]
            || {
                let mut len = 0;
                for (mut word, first) in self.0.into_iter().zip((0..).step_by(u64::BITS as usize)) {
                    let end = len + word.count_ones() as usize;
                    for index in (len..end).step_by(GROUP_LEN) {
                        for position in &mut positions[index..index + GROUP_LEN] {
                            *position = first + word.trailing_zeros() as u16;
                            word &= word.wrapping_sub(1);
                        }
                    }
                    len = end;
                }
                len
            },
        );
        &mut positions[..len]
    }

    /// For each position, ascending, how many of `others` lie before it.
    pub fn ranks_in(&self, others: &Self) -> impl Iterator<Item = u32> {
        let mut count = 0;
        self.0
            .iter()
            .zip(&others.0)
            .flat_map(move |(&word, &others)| {
                let before = count;
                count += others.count_ones();
                iter_set_bits(word)
                    .map(move |bit| before + (others & ((1 << bit) - 1)).count_ones())
            })
    }
}

/// Moves every position one byte on.
#[inline(always)]
fn shift<S: Simd>(bits: u64x8<S>, carry: &mut u64x8<S>) -> u64x8<S> {
    bits << 1 | carry_in(bits >> 63, carry)
}

/// Adding a cursor to a run of ones carries it to the first zero beyond. All words are added at
/// once, so a carry reaches the next word but never passes through it.
#[inline(always)]
fn skip<S: Simd>(cursors: u64x8<S>, class: u64x8<S>, carry: &mut u64x8<S>) -> u64x8<S> {
    let sum = cursors + class;
    (sum + carry_in((class & (cursors | !sum)) >> 63, carry)) & !class
}

/// Hands each word the bit that left the word before it.
#[inline(always)]
fn carry_in<S: Simd>(out: u64x8<S>, previous_out: &mut u64x8<S>) -> u64x8<S> {
    std::mem::replace(previous_out, out).slide::<{ LANES - 1 }>(out)
}
