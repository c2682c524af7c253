//! Minus signs, on top of the grammar without them.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use grundy_runtime::cpu::iter_set_bits;

use super::vector::Words;
use super::{LineState, Parsed, scalar};
use crate::TokenError;
use crate::kernel::{self, Block, Grammar};
use crate::split::MAX_TOKEN_BYTES;

pub(super) fn parse_vector(text: &[u8], line: LineState, numbers: &mut Vec<u64>) -> Option<Parsed> {
    let mut grammar = SignedWords {
        words: Words::new(text, line),
        in_negative: 0,
        after_minus: 0,
        count: 0,
        negatives: Vec::new(),
    };
    let count = kernel::parse(text, &mut grammar, numbers)?;
    let all = numbers[..count].iter().fold(0, |all, number| all | number);
    i64::try_from(all).ok()?;
    for index in grammar.negatives {
        numbers[index] = numbers[index].wrapping_neg();
    }
    Some(grammar.words.finish(count))
}

pub(super) fn parse_token(token: &[u8]) -> Result<u64, TokenError> {
    let number = match token {
        [b'-', digits @ ..] if (1..MAX_TOKEN_BYTES).contains(&digits.len()) => {
            scalar::parse_token(digits).map(|size| 0_i64.checked_sub_unsigned(size))
        }
        _ => scalar::parse_token(token).map(|size| size.try_into().ok()),
    };
    let number = number.ok().flatten().ok_or(TokenError::NotSigned)?;
    Ok(number.cast_unsigned())
}

struct SignedWords<'t> {
    words: Words<'t>,
    /// 1 if the block before ends within the digits of a negative number.
    in_negative: u64,
    /// 1 if the block before ends in a minus sign.
    after_minus: u64,
    count: usize,
    /// The indices of the negative numbers.
    negatives: Vec<usize>,
}

impl Grammar for SignedWords<'_> {
    #[inline(always)]
    fn select_number_ends<S: Simd>(&mut self, block: &Block<S>) -> Option<u64> {
        let is_minus = block.bytes.simd_eq(b'-');
        let minus = is_minus.to_bitmask();
        let first_digits = minus << 1 | self.after_minus;
        if first_digits & !block.digits | minus & block.after_digits != 0 {
            return None;
        }
        let bytes = is_minus.select(u8x64::splat(block.bytes.simd, b' '), block.bytes);
        let ends = self.words.select_number_ends(&Block { bytes, ..*block })?;
        // Adding a number's first digit to its run of digits carries a bit to its end.
        let (negative_ends, carry) = block
            .digits
            .overflowing_add(first_digits | self.in_negative);
        let index = |end: u32| self.count + (ends & ((1 << end) - 1)).count_ones() as usize;
        self.negatives
            .extend(iter_set_bits(negative_ends & ends).map(index));
        self.count += ends.count_ones() as usize;
        (self.in_negative, self.after_minus) = (carry.into(), minus >> 63);
        Some(ends)
    }
}
