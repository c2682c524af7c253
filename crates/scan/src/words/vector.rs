//! The grammar, a block at a time.

use fearless_simd::Simd;

use super::{LineState, NO_BREAK_SPACE, Parsed, find_line_end, is_separator};
use crate::kernel::{BLOCK_BYTES, Block, Grammar};

/// No two separators share their low four bits, so one table look-up finds them all.
const SEPARATORS: [u8; 16] = {
    let (mut set, mut byte) = ([0; 16], 0);
    while byte < 0x80 {
        if is_separator(byte) {
            set[byte as usize % 16] = byte;
        }
        byte += 1;
    }
    set
};

pub(super) struct Words<'t> {
    text: &'t [u8],
    first_line: LineState,
    comment_end: usize,
}

impl<'t> Words<'t> {
    pub(super) fn new(text: &'t [u8], first_line: LineState) -> Self {
        Self {
            text,
            first_line,
            comment_end: first_line.leading_comment_len(text),
        }
    }

    /// The result, once the whole text has been accepted and has given `count` numbers.
    pub(super) fn finish(&self, count: usize) -> Parsed {
        Parsed {
            count,
            ending: Ok(self.first_line.at_end(self.text, self.comment_end)),
        }
    }

    /// The bytes of a block that lie in comments, their line breaks included, or `None` if one of
    /// the `unusual` bytes is neither in a comment nor a no-break space.
    fn find_comments(&mut self, offset: usize, mut unusual: u64) -> Option<u64> {
        let through = |end: usize| u64::MAX >> (BLOCK_BYTES - 1).saturating_sub(end - offset);
        let mut comments = if self.covers(offset) {
            through(self.comment_end)
        } else {
            0
        };
        loop {
            unusual &= !comments;
            if unusual == 0 {
                return Some(comments);
            }
            let index = offset + unusual.trailing_zeros() as usize;
            if self.first_line.starts_comment(self.text, index) {
                self.comment_end = find_line_end(self.text, index);
                comments |= through(self.comment_end) & (u64::MAX << (index - offset));
            } else if self.text[index..].starts_with(&NO_BREAK_SPACE)
                || self.text[..=index].ends_with(&NO_BREAK_SPACE)
            {
                unusual &= unusual - 1;
            } else {
                return None;
            }
        }
    }

    /// Whether the latest comment, or its line break, reaches `offset`.
    #[inline(always)]
    fn covers(&self, offset: usize) -> bool {
        self.comment_end >= offset.max(1)
    }
}

impl Grammar for Words<'_> {
    #[inline(always)]
    fn select_number_ends<S: Simd>(&mut self, block: &Block<S>) -> Option<u64> {
        let mut unusual = !(block.digits | block.members_of(SEPARATORS));
        if unusual != 0 {
            let [first, second] = NO_BREAK_SPACE;
            let no_break_spaces = block.equal_to(first) & (block.equal_to(second) >> 1);
            unusual &= !(no_break_spaces | no_break_spaces << 1);
        }
        if unusual == 0 && !self.covers(block.offset) {
            return Some(block.run_ends);
        }
        Some(block.run_ends & !self.find_comments(block.offset, unusual)?)
    }
}
