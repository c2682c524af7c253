//! The grammar of [`Numbers`](crate::Numbers), as a vector check and as its scalar counterpart.
//!
//! The vector check only accepts or gives up. The scalar counterpart reads whatever it gave up on, and
//! finds the errors and the offsets of tokens.

mod scalar;
mod signed;
#[cfg(test)]
mod tests;
mod vector;

use std::ops::Range;

pub(crate) use scalar::Tokens;

use crate::{TokenError, kernel};

const NO_BREAK_SPACE: [u8; 2] = [0xc2, 0xa0];

const fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | b',' | b';')
}

pub(crate) fn ends_with_separator(text: &[u8]) -> bool {
    text.last().is_some_and(|&byte| is_separator(byte)) || text.ends_with(&NO_BREAK_SPACE)
}

/// What the current line has held so far. It is all that one chunk needs to know of the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineState {
    Blank,
    Data,
    Comment,
}

impl LineState {
    /// The state after `text`, given that its last line is no comment.
    fn after(self, text: &[u8]) -> Self {
        match text.iter().rfind(|byte| !matches!(byte, b' ' | b'\t')) {
            None => self,
            Some(b'\n' | b'\r') => Self::Blank,
            Some(_) => Self::Data,
        }
    }

    /// The state at the end of `text`, whose latest comment ended at `comment_end`.
    fn at_end(self, text: &[u8], comment_end: usize) -> Self {
        if comment_end == text.len() {
            Self::Comment
        } else {
            self.after(text)
        }
    }

    /// How much of `text` belongs to a comment that began before it.
    fn leading_comment_len(self, text: &[u8]) -> usize {
        if self == Self::Comment {
            find_line_end(text, 0)
        } else {
            0
        }
    }

    fn starts_comment(self, text: &[u8], index: usize) -> bool {
        matches!(text[index], b'#' | b'%') && self.after(&text[..index]) == Self::Blank
    }
}

fn find_line_end(text: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text[from..]).map_or(text.len(), |len| from + len)
}

#[derive(Debug, PartialEq, Eq)]
pub struct Parsed {
    /// How many numbers come before the end, or before the bad token.
    pub(crate) count: usize,
    /// The state at the end of the text, or its first bad token.
    pub(crate) ending: Result<LineState, (Range<usize>, TokenError)>,
}

impl Parsed {
    /// The first `count` numbers of a text that goes on.
    pub(crate) fn first(count: usize) -> Self {
        Self {
            count,
            ending: Ok(LineState::Data),
        }
    }
}

/// What [`Numbers`](crate::Numbers) can read: `u64` or `i64`.
pub trait Integer: bytemuck::Pod + Send + Sync {
    /// Writes the bits of the numbers of `text`, which is not empty, to the front of `numbers`.
    #[doc(hidden)]
    fn parse(text: &[u8], line: LineState, numbers: &mut Vec<u64>) -> Parsed;
}

impl Integer for u64 {
    fn parse(text: &[u8], line: LineState, numbers: &mut Vec<u64>) -> Parsed {
        parse_vector(text, line, numbers)
            .unwrap_or_else(|| parse_scalar(text, line, numbers, scalar::parse_token))
    }
}

impl Integer for i64 {
    fn parse(text: &[u8], line: LineState, numbers: &mut Vec<u64>) -> Parsed {
        signed::parse_vector(text, line, numbers)
            .unwrap_or_else(|| parse_scalar(text, line, numbers, signed::parse_token))
    }
}

fn parse_vector(text: &[u8], line: LineState, numbers: &mut Vec<u64>) -> Option<Parsed> {
    let mut grammar = vector::Words::new(text, line);
    let count = kernel::parse(text, &mut grammar, numbers)?;
    Some(grammar.finish(count))
}

fn parse_scalar(
    text: &[u8],
    line: LineState,
    numbers: &mut Vec<u64>,
    parse_token: impl Fn(&[u8]) -> Result<u64, TokenError>,
) -> Parsed {
    numbers.clear();
    let mut tokens = Tokens::new(text, line);
    let read = tokens.try_for_each(|token| {
        numbers.push(parse_token(&text[token.clone()]).map_err(|cause| (token, cause))?);
        Ok(())
    });
    Parsed {
        count: numbers.len(),
        ending: read.map(|()| line.at_end(text, tokens.comment_end())),
    }
}
