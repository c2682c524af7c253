//! A few whole lines, for a grammar that checks them all at once and selects numbers from them.

mod mask;
mod pairs;

use std::cell::OnceCell;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};
use grundy_runtime::cpu;

pub use self::mask::ByteMask;
use self::mask::MASK_WORDS;
use self::pairs::BarePairs;
use crate::kernel::{self, BLOCK_BYTES, Block, Grammar};

/// Up to 8 KiB of whole lines, whose bytes can be classified into [`ByteMask`]s.
///
/// This takes the second column of every line:
///
/// ```
/// use grundy_scan::lines::LineBlock;
///
/// let block = LineBlock::new(b"ant,17\nbee,4000\n");
/// let (rows, commas) = (block.line_starts(), block.byte(b','));
/// let cells = rows.skip_to(&commas.or(block.line_breaks())).step(&commas);
/// let ends = cells.and(block.digits()).skip(block.digits()).and(block.line_breaks());
/// assert_eq!(ends.count(), rows.count());
/// assert_eq!(block.numbers(&ends, &mut Vec::new()).unwrap(), [17, 4000]);
/// ```
#[derive(Debug)]
pub struct LineBlock<'t> {
    text: &'t [u8],
    following: &'t [u8],
    digits: OnceCell<ByteMask>,
    line_breaks: OnceCell<ByteMask>,
}

impl<'t> LineBlock<'t> {
    /// A text that is shorter than this fits whole, with room for a line feed after it.
    pub const MAX_BYTES: usize = MASK_WORDS * BLOCK_BYTES - 1;

    /// As many of the first lines of `text` as fit: none if the first is too long.
    pub fn new(text: &'t [u8]) -> Self {
        let len = match text.get(..Self::MAX_BYTES) {
            Some(prefix) => memchr::memrchr2(b'\n', b'\r', prefix).map_or(0, |index| index + 1),
            None => text.len(),
        };
        let (text, following) = text.split_at(len);
        Self {
            text,
            following,
            digits: OnceCell::new(),
            line_breaks: OnceCell::new(),
        }
    }

    /// The block's lines.
    pub fn text(&self) -> &'t [u8] {
        self.text
    }

    /// The decimal digits.
    pub fn digits(&self) -> &ByteMask {
        self.digits
            .get_or_init(|| classify(self.text, Class::Digits))
    }

    /// Every LF and CR, and all positions past the end of the text.
    pub fn line_breaks(&self) -> &ByteMask {
        self.line_breaks.get_or_init(|| self.either(*b"\n\r"))
    }

    /// The first byte of each line that has one.
    pub fn line_starts(&self) -> ByteMask {
        self.line_breaks().gap_starts()
    }

    /// The bytes that equal `byte`, found in one pass.
    pub fn byte(&self, byte: u8) -> ByteMask {
        classify(self.text, Class::Byte(byte))
    }

    /// The bytes that equal either of two, found in one pass.
    pub fn either(&self, bytes: [u8; 2]) -> ByteMask {
        if bytes[0] == bytes[1] {
            self.byte(bytes[0])
        } else {
            classify(self.text, Class::Either(bytes))
        }
    }

    /// Converts all numbers in a single pass, if each line that is not empty holds just two, with
    /// one of the `separators` between them. Uses `buffer` as scratch space.
    ///
    /// Returns `None` for any other text, or if a number has a leading zero or exceeds `u64::MAX`.
    pub fn parse_pairs<'n>(
        &self,
        separators: [u8; 2],
        buffer: &'n mut Vec<u64>,
    ) -> Option<&'n mut [u64]> {
        let count = kernel::parse(self.text, &mut BarePairs::new(separators), buffer)?;
        Some(&mut buffer[..count])
    }

    /// Converts the runs of digits that end just before `ends`, using `buffer` as scratch space.
    ///
    /// Returns `None` if one of them exceeds `u64::MAX` or has 24 digits or more.
    pub fn numbers<'n>(&self, ends: &ByteMask, buffer: &'n mut Vec<u64>) -> Option<&'n mut [u64]> {
        let mut grammar = SelectedEnds {
            ends,
            following: self.following,
        };
        let count = kernel::parse(self.text, &mut grammar, buffer)?;
        Some(&mut buffer[..count])
    }
}

#[derive(Clone, Copy)]
enum Class {
    Digits,
    Byte(u8),
    Either([u8; 2]),
}

impl Class {
    #[inline(always)]
    fn members<S: Simd>(self, simd: S, block: &[u8; BLOCK_BYTES]) -> u64 {
        let bytes = u8x64::from_slice(simd, block);
        let members = match self {
            Self::Digits => (bytes - b'0').simd_lt(10),
            Self::Byte(byte) => bytes.simd_eq(byte),
            Self::Either([first, second]) => bytes.simd_eq(first) | bytes.simd_eq(second),
        };
        members.to_bitmask()
    }
}

/// The members of `class`. Past the text's end come line feeds.
fn classify(text: &[u8], class: Class) -> ByteMask {
    let (blocks, rest) = text.as_chunks();
    dispatch!(cpu::get_simd_level(), simd => {
        let mut last = [b'\n'; BLOCK_BYTES];
        let mut mask = ByteMask([class.members(simd, &last); MASK_WORDS]);
        for (word, block) in mask.0.iter_mut().zip(blocks) {
            *word = class.members(simd, block);
        }
        last[..rest.len()].copy_from_slice(rest);
        mask.0[blocks.len()] = class.members(simd, &last);
        mask
    })
}

struct SelectedEnds<'s> {
    ends: &'s ByteMask,
    following: &'s [u8],
}

impl Grammar for SelectedEnds<'_> {
    #[inline(always)]
    fn select_number_ends<S: Simd>(&mut self, block: &Block<S>) -> Option<u64> {
        // The passes over the next block are too brief to hide its loading.
        cpu::prefetch(self.following, block.offset);
        Some(self.ends.0[block.offset / BLOCK_BYTES] & block.run_ends)
    }
}
