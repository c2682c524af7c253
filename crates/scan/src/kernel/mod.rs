//! The vector loop: from 64-byte blocks of text to integers.
//!
//! A run of blocks passes through three short loops, which a processor overlaps far better than one
//! long one:
//!
//! 1. A [`Grammar`] checks each block, and marks where the selected numbers end.
//! 2. The eight bytes before each end are [gathered](gather) into a word, last digit first. Longer
//!    numbers take a second and a third such *limb*.
//! 3. The limbs are [converted](convert), a whole vector at a time.

mod convert;
mod gather;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x16, u8x64};
use grundy_runtime::cpu::{self, prefetch};
use grundy_runtime::memory::ensure_len;

pub(crate) const BLOCK_BYTES: usize = 64;
/// The text and the limbs of a run stay in the L1 cache. Unit tests take runs that short texts cross.
const RUN_BLOCKS: usize = if cfg!(test) { 2 } else { 64 };
/// Far enough ahead to hide the latency of memory across page boundaries.
const PREFETCH_BYTES: usize = 2 * RUN_BLOCKS * BLOCK_BYTES;
const LIMB_DIGITS: usize = 8;
/// Room for one limb of all numbers of a run, and for writing whole vectors past the last.
const RUN_CAPACITY: usize = (RUN_BLOCKS + 2) * BLOCK_BYTES / 2;

/// A block, preceded by the block before it.
type Window = [u8; 2 * BLOCK_BYTES];

/// 64 bytes of text. Bit i of a mask stands for byte i. Past the text's end come line feeds.
pub(crate) struct Block<S: Simd> {
    pub(crate) bytes: u8x64<S>,
    /// Where the block starts in the text.
    pub(crate) offset: usize,
    pub(crate) digits: u64,
    /// The byte after each digit.
    pub(crate) after_digits: u64,
    /// The first byte after each run of digits.
    pub(crate) run_ends: u64,
}

impl<S: Simd> Block<S> {
    #[inline(always)]
    pub(crate) fn equal_to(&self, byte: u8) -> u64 {
        self.bytes.simd_eq(byte).to_bitmask()
    }

    #[inline(always)]
    pub(crate) fn either(&self, [first, second]: [u8; 2]) -> u64 {
        (self.bytes.simd_eq(first) | self.bytes.simd_eq(second)).to_bitmask()
    }

    /// The bytes that are in `set`, which holds each of its members at the index of its low four
    /// bits, and zeros elsewhere. Index 0 must hold a member.
    #[inline(always)]
    pub(crate) fn members_of(&self, set: [u8; 16]) -> u64 {
        let table = u8x64::block_splat(u8x16::load_array(self.bytes.simd, set));
        table
            .swizzle_dyn_within_blocks(self.bytes & 0x0f)
            .simd_eq(self.bytes)
            .to_bitmask()
    }
}

/// Checks a text block by block, and selects the numbers to convert.
pub(crate) trait Grammar {
    /// The selected subset of [`Block::run_ends`], or `None` to give up on the text.
    /// Implementations must be `#[inline(always)]`.
    fn select_number_ends<S: Simd>(&mut self, block: &Block<S>) -> Option<u64>;
}

/// Writes the numbers that `grammar` selects to the front of `numbers`, which grows as needed, and
/// returns how many there are. Gives up if the grammar does, or if a number overflows or has 24
/// digits or more.
pub(crate) fn parse(
    text: &[u8],
    grammar: &mut impl Grammar,
    numbers: &mut Vec<u64>,
) -> Option<usize> {
    dispatch!(cpu::get_simd_level(), simd => parse_runs(simd, text, grammar, numbers))
}

#[inline(always)]
fn parse_runs<S: Simd>(
    simd: S,
    text: &[u8],
    grammar: &mut impl Grammar,
    numbers: &mut Vec<u64>,
) -> Option<usize> {
    let last_offset = text.len() / BLOCK_BYTES * BLOCK_BYTES;
    let (first, last) = (pad_window(text, 0), pad_window(text, last_offset));
    // Each part starts with the block before its own.
    let parts = [&first, &text[..last_offset], &last];
    let (mut run, mut count) = (Run::START, 0);
    for part in parts.into_iter().take(if last_offset == 0 { 1 } else { 3 }) {
        let blocks = part.as_chunks().0;
        for start in (1..blocks.len()).step_by(RUN_BLOCKS) {
            let blocks = &blocks[start - 1..blocks.len().min(start + RUN_BLOCKS)];
            run_out_of_line(
                simd,
                #[inline(always)]
                || run.advance(simd, &blocks[1..], grammar),
            )?;
            let spare = &mut ensure_len(numbers, count + 3 * RUN_CAPACITY)[count..];
            let [low, middle, top] = spare.as_chunks_mut().0.first_chunk_mut()?;
            count += match run.count_limbs() {
                1 => convert_run(simd, blocks, run.ends(), [low]),
                2 => convert_run(simd, blocks, run.ends(), [low, middle]),
                _ => convert_run(simd, blocks, run.ends(), [low, middle, top]),
            }?;
        }
    }
    Some(count)
}

/// Leaves the numbers in the first of `limbs`, and returns how many there are.
#[inline(always)]
fn convert_run<S: Simd, const LIMBS: usize>(
    simd: S,
    blocks: &[[u8; BLOCK_BYTES]],
    ends: &[u64],
    mut limbs: [&mut [u64; RUN_CAPACITY]; LIMBS],
) -> Option<usize> {
    let count = run_out_of_line(
        simd,
        #[inline(always)]
        || gather::gather(simd, blocks, ends, &mut limbs),
    )?;
    run_out_of_line(
        simd,
        #[inline(always)]
        || convert::convert(simd, limbs, count),
    )
    .then_some(count)
}

/// Compiles a loop as a function of its own, so that its constants stay in registers.
#[inline(never)]
fn run_out_of_line<S: Simd, R>(simd: S, work: impl FnOnce() -> R) -> R {
    simd.vectorize(work)
}

/// The masks of the latest run of blocks.
struct Run {
    /// Starts with those of the block before the run.
    digits: [u64; 1 + RUN_BLOCKS],
    ends: [u64; RUN_BLOCKS],
    len: usize,
    next_offset: usize,
}

impl Run {
    const START: Self = Self {
        digits: [0; 1 + RUN_BLOCKS],
        ends: [0; RUN_BLOCKS],
        len: 0,
        next_offset: 0,
    };

    /// Moves on to `blocks`.
    #[inline(always)]
    fn advance<S: Simd>(
        &mut self,
        simd: S,
        blocks: &[[u8; BLOCK_BYTES]],
        grammar: &mut impl Grammar,
    ) -> Option<()> {
        let (mut previous, mut offset) = (self.digits[self.len], self.next_offset);
        self.digits[0] = previous;
        let masks = self.digits[1..].iter_mut().zip(&mut self.ends);
        for (block, (digits_slot, ends_slot)) in blocks.iter().zip(masks) {
            prefetch(block, PREFETCH_BYTES);
            let bytes = u8x64::from_slice(simd, block);
            let digits = (bytes - b'0').simd_lt(10).to_bitmask();
            let after_digits = digits << 1 | previous >> 63;
            *ends_slot = grammar.select_number_ends(&Block {
                bytes,
                offset,
                digits,
                after_digits,
                run_ends: after_digits & !digits,
            })?;
            (*digits_slot, previous, offset) = (digits, digits, offset + BLOCK_BYTES);
        }
        (self.len, self.next_offset) = (blocks.len(), offset);
        Some(())
    }

    #[inline(always)]
    fn ends(&self) -> &[u64] {
        &self.ends[..self.len]
    }

    /// How many limbs the longest selected number takes, up to three.
    #[inline(always)]
    fn count_limbs(&self) -> usize {
        let (mut past_one, mut past_two) = (0, 0);
        for index in 0..self.len.min(RUN_BLOCKS) {
            let (before, digits, ends) =
                (self.digits[index], self.digits[index + 1], self.ends[index]);
            // Numbers that end early in a block are seen whole in a mask that starts half a block sooner.
            for (digits, ends) in [(digits, ends), (digits << 32 | before >> 32, ends << 32)] {
                let ninth = [1, 2, 4, 1]
                    .into_iter()
                    .fold(digits << 1, |runs, step| runs & runs << step);
                past_one |= ends & ninth;
                past_two |= ends & ninth & ninth << LIMB_DIGITS;
            }
        }
        1 + usize::from(past_one != 0) + usize::from(past_two != 0)
    }
}

/// The window of the first or last block, filled up with line feeds.
fn pad_window(text: &[u8], offset: usize) -> Window {
    let present = &text[offset.saturating_sub(BLOCK_BYTES)..text.len().min(offset + BLOCK_BYTES)];
    let mut window = [b'\n'; 2 * BLOCK_BYTES];
    window[BLOCK_BYTES.saturating_sub(offset)..][..present.len()].copy_from_slice(present);
    window
}
