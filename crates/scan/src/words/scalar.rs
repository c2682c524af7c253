//! The grammar, a byte at a time.

use std::ops::Range;

use super::{LineState, NO_BREAK_SPACE, find_line_end, is_separator};
use crate::TokenError;
use crate::split::MAX_TOKEN_BYTES;

/// The byte ranges of a text's tokens, good or bad.
pub(crate) struct Tokens<'t> {
    text: &'t [u8],
    first_line: LineState,
    position: usize,
    comment_end: usize,
}

impl<'t> Tokens<'t> {
    pub(crate) fn new(text: &'t [u8], first_line: LineState) -> Self {
        let comment_end = first_line.leading_comment_len(text);
        Self {
            text,
            first_line,
            position: comment_end,
            comment_end,
        }
    }

    pub(super) fn comment_end(&self) -> usize {
        self.comment_end
    }

    fn separator_len(&self) -> usize {
        match self.text[self.position..] {
            [byte, ..] if is_separator(byte) => 1,
            [first, second, ..] if [first, second] == NO_BREAK_SPACE => 2,
            _ => 0,
        }
    }
}

impl Iterator for Tokens<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        while self.position < self.text.len() {
            let start = self.position;
            if let len @ 1.. = self.separator_len() {
                self.position += len;
            } else if self.first_line.starts_comment(self.text, start) {
                self.comment_end = find_line_end(self.text, start);
                self.position = self.comment_end;
            } else {
                while self.position < self.text.len() && self.separator_len() == 0 {
                    self.position += 1;
                }
                return Some(start..self.position);
            }
        }
        None
    }
}

pub(super) fn parse_token(token: &[u8]) -> Result<u64, TokenError> {
    // Only the head is checked, since an overlong token may have been cut anywhere after it.
    let head = &token[..token.len().min(MAX_TOKEN_BYTES + 1)];
    if !head.iter().all(u8::is_ascii_digit) {
        return Err(TokenError::NotANumber);
    }
    let append =
        |number: u64, digit: &u8| number.checked_mul(10)?.checked_add(u64::from(digit - b'0'));
    let number = head
        .iter()
        .try_fold(0, append)
        .ok_or(TokenError::TooLarge)?;
    if head.len() > MAX_TOKEN_BYTES {
        Err(TokenError::TooLong)
    } else {
        Ok(number)
    }
}
