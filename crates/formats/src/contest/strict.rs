//! Checks the judges' exact layout as the text streams by: one space between numbers, an LF after each
//! record, and no leading zeros, comments or byte-order mark.
//!
//! The values of the numbers and their total are left to the parser, which sees the same text.

use std::io::{self, Read};
use std::sync::{Arc, OnceLock};

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};
use grundy_runtime::cpu::{get_simd_level, iter_set_bits};
use grundy_scan::{Input, SourceLocation};

use crate::error::{ContestError, Error};
use crate::sections::{Game, Section, Sections};

/// The bytes that one mask covers.
const BLOCK_BYTES: usize = 64;

/// The first departure from the layout, once the stream has passed it.
#[derive(Clone, Debug, Default)]
pub(super) struct Violation(Arc<OnceLock<(SourceLocation, ContestError)>>);

impl Violation {
    /// A stream of the same text as `input`, which sets this as it is read.
    pub(super) fn watch<'a>(
        &self,
        mut input: Input<'a>,
        game: Game,
        sections: Sections,
    ) -> io::Result<Input<'a>> {
        // If the header is invalid, an error in the first line makes these sizes irrelevant.
        let start = input.peek(BLOCK_BYTES)?;
        let start = String::from_utf8_lossy(&start[..start.len().min(BLOCK_BYTES)]);
        let mut header = start.split([' ', '\r', '\n']).map(str::parse::<u64>);
        let mut parse_size = || header.next().and_then(Result::ok).unwrap_or(0);
        let node_count = parse_size();
        let (header_len, link_count) = match game {
            Game::Graph => (2, parse_size()),
            Game::Tree => (1, node_count.saturating_sub(1)),
        };
        let mut records = vec![(header_len, 1)];
        records.extend(sections.iter().map(|section| match section {
            Section::Counts => (node_count, 1),
            Section::Edges => (2, link_count),
            Section::Parents => (link_count, 1),
        }));
        records.retain(|&(_, line_count)| line_count > 0);
        records.reverse();

        let violation = self.clone();
        input.decode_with(move |input| {
            let mut checker = Checker::default();
            (checker.records, checker.violation) = (records.clone(), violation.clone());
            checker.start_line(0);
            Ok(CheckedStream(input, Some(checker)))
        })
    }

    pub(super) fn to_error(&self) -> Option<Error> {
        let (location, cause) = self.0.get()?.clone();
        Some(Error::at(location, cause))
    }

    /// The parser's `error`, unless the violation comes no later in the file.
    pub(super) fn choose_first(&self, error: Error) -> Error {
        let is_first =
            |own: &Error| error.location().is_none() || own.location() <= error.location();
        self.to_error().filter(is_first).unwrap_or(error)
    }
}

/// An input, and its checker until the first unexpected byte.
struct CheckedStream<'a>(Input<'a>, Option<Checker>);

impl Read for CheckedStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(input, checker) = self;
        let len = input.read(buffer)?;
        let has_failed = |checker: &mut Checker| {
            dispatch!(get_simd_level(), simd => checker.check(simd, &buffer[..len])).is_none()
        };
        checker.take_if(|checker| !buffer.is_empty() && has_failed(checker));
        Ok(len)
    }
}

#[derive(Default)]
struct Checker {
    /// The numbers in a line and the number of such lines, for each remaining section, last first.
    records: Vec<(u64, u64)>,
    /// The numbers that the current line has yet to finish.
    remaining_count: u64,
    /// Whether the next line may be empty: that of the parents, in a tree of one node.
    allows_empty_line: bool,
    line: u64,
    line_offset: u64,
    offset: u64,
    /// Whether the last byte is a digit, and whether it is a zero that starts a number.
    carries: [u64; 2],
    violation: Violation,
}

impl Checker {
    /// Checks the next bytes, or the end of the input if there are none. Returns `None` on failure.
    #[inline(always)]
    fn check<S: Simd>(&mut self, simd: S, text: &[u8]) -> Option<()> {
        if text.is_empty() && self.offset != self.line_offset {
            return self.report(None, self.offset, self.carries[0] == 1);
        }
        let (blocks, rest) = text.as_chunks();
        for block in blocks {
            self.check_block(simd, block, BLOCK_BYTES)?;
        }
        if !rest.is_empty() {
            let mut padded = [b'1'; BLOCK_BYTES];
            padded[..rest.len()].copy_from_slice(rest);
            self.check_block(simd, &padded, rest.len())?;
        }
        Some(())
    }

    #[inline(always)]
    fn check_block(&mut self, simd: impl Simd, block: &[u8; 64], len: usize) -> Option<()> {
        let bytes = u8x64::from_slice(simd, block);
        let digits = (bytes - b'0').simd_lt(10).to_bitmask();
        let after_digits = digits << 1 | self.carries[0];
        let first_zeros = bytes.simd_eq(b'0').to_bitmask() & !after_digits;
        let after_leading_zeros = (first_zeros << 1 | self.carries[1]) & digits;
        let events = (!digits | after_leading_zeros) & u64::MAX >> (BLOCK_BYTES - len);
        let start = self.offset;
        self.offset += len as u64;
        self.carries = [digits, first_zeros].map(|mask| mask >> (len - 1) & 1);

        // Within a long line, it is enough to count the spaces.
        let event_count = u64::from(events.count_ones());
        let spaces = bytes.simd_eq(b' ').to_bitmask() & after_digits;
        if events == spaces && event_count < self.remaining_count {
            self.remaining_count -= event_count;
            return Some(());
        }
        for index in iter_set_bits(events) {
            let (byte, offset) = (block[index as usize], start + u64::from(index));
            match (byte, after_digits >> index & 1 == 1, self.remaining_count) {
                (b' ', true, 2..) => self.remaining_count -= 1,
                (b'\n', true, 1) => self.start_line(offset + 1),
                (b'\n', ..) if self.allows_empty_line && offset == self.line_offset => {
                    self.allows_empty_line = false;
                    (self.line, self.line_offset) = (self.line + 1, offset + 1);
                }
                (_, follows_digit, _) => return self.report(Some(byte), offset, follows_digit),
            }
        }
        Some(())
    }

    #[inline(always)]
    fn start_line(&mut self, offset: u64) {
        (self.line, self.line_offset) = (self.line + 1, offset);
        self.allows_empty_line = self.records.pop_if(|(len, _)| *len == 0).is_some();
        self.remaining_count = self.records.last().map_or(0, |&(len, _)| len);
        self.records.pop_if(|(_, line_count)| {
            *line_count -= 1;
            *line_count == 0
        });
    }

    /// Fails at an unexpected `byte`, or at the end of the input. A byte that makes its token invalid
    /// sets no violation, since the parser's message is better.
    #[cold]
    fn report(&self, byte: Option<u8>, offset: u64, follows_digit: bool) -> Option<()> {
        let (line, mut column) = (self.line, offset - self.line_offset + 1);
        let mut expected = match (follows_digit, self.remaining_count) {
            (_, 0) => "the end of the input",
            (false, _) => "a number",
            (true, 1) => "a newline",
            (true, _) => "a space and another number",
        };
        let found = match byte {
            None => "the end of the input",
            Some(b'0'..=b'9') => {
                (expected, column) = ("a plain number", column - 1);
                "a leading zero"
            }
            Some(b' ') => "a space",
            Some(b'\n') => "a newline",
            Some(b'\r') => "a carriage return",
            Some(b'\t') => "a tab",
            Some(b',') => "a comma",
            Some(b';') => "a semicolon",
            Some(b'#' | b'%') => "a comment mark",
            Some(0xef | 0xfe | 0xff) if offset == 0 => "a byte-order mark",
            Some(0x80..) => "a character outside ASCII",
            Some(_) => return None,
        };
        let cause = ContestError::Layout(expected, found);
        _ = self
            .violation
            .0
            .set((SourceLocation { line, column }, cause));
        None
    }
}
