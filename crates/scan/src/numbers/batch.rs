//! The numbers of one chunk, and what they need to know of the chunks before.

use std::marker::PhantomData;
use std::ops::Range;

use crate::chunks::Chunk;
use crate::words::{Integer, LineState, Parsed, Tokens};
use crate::{Error, SourceLocation};

/// The numbers of one chunk: at least one, and at most 65,536 by default.
#[derive(Debug)]
pub struct Batch<'a, T = u64> {
    pub(super) chunk: Chunk<'a>,
    /// The numbers are at its front.
    buffer: Vec<u64>,
    parsed: Parsed,
    /// The state in which the chunk starts.
    line: LineState,
    start: u64,
    previous: Option<u64>,
    /// If the read has ended before the chunk does: the chunk's index, and how many bytes were used.
    pub(super) cut: Option<(u64, usize)>,
    kind: PhantomData<T>,
}

/// How far a read has come. Batches pass it on in order.
pub(super) struct ReadState {
    pub(super) count: u64,
    pub(super) line: LineState,
    pub(super) is_done: bool,
    limit: u64,
    chunk_count: u64,
    last_number: Option<u64>,
    is_reversed: bool,
}

impl ReadState {
    pub(super) fn new(limit: u64, line: LineState, is_reversed: bool) -> Self {
        Self {
            count: 0,
            line,
            is_done: limit == 0,
            limit,
            chunk_count: 0,
            last_number: None,
            is_reversed,
        }
    }
}

impl<T: Integer> Batch<'_, T> {
    /// The numbers, in the order of the text.
    pub fn numbers(&self) -> &[T] {
        bytemuck::cast_slice(&self.buffer[..self.parsed.count])
    }

    /// How many numbers of this [`read`](super::Numbers::read) come before the batch.
    pub fn start(&self) -> u64 {
        self.start
    }

    /// The number just before the batch in this read, to complete a pair that was cut in two.
    pub fn previous(&self) -> Option<T> {
        self.previous.map(bytemuck::cast)
    }

    /// The location of the number at `index`. This reads text again, so keep it to the error path.
    ///
    /// # Panics
    /// If `index` is out of range.
    pub fn locate(&self, index: usize) -> SourceLocation {
        self.chunk.locate(self.find_token(index).start)
    }

    pub(super) fn new() -> Self {
        Self {
            chunk: Chunk::default(),
            buffer: Vec::new(),
            parsed: Parsed::first(0),
            line: LineState::Blank,
            start: 0,
            previous: None,
            cut: None,
            kind: PhantomData,
        }
    }

    /// Parses without waiting for the chunk before, assuming a state that is wrong only within a very long comment.
    pub(super) fn parse_speculatively(&mut self) -> Result<(), Error> {
        self.chunk.load()?;
        self.parse(if self.chunk.starts_line() {
            LineState::Blank
        } else {
            LineState::Data
        });
        Ok(())
    }

    fn parse(&mut self, line: LineState) {
        (self.line, self.parsed) = (line, T::parse(self.chunk.text(), line, &mut self.buffer));
    }

    /// Takes its position after the batches before it, and keeps only the numbers within the limit.
    pub(super) fn assign_position(&mut self, read_state: &mut ReadState) {
        read_state.chunk_count += 1;
        if read_state.is_done {
            (self.parsed, self.cut) = (Parsed::first(0), Some((read_state.chunk_count, 0)));
            return;
        }
        // From the end, all chunks start a line but the one with which the text begins.
        if self.line != read_state.line && !(read_state.is_reversed && self.chunk.starts_line()) {
            self.parse(read_state.line);
        }
        let requested_len = read_state.limit - read_state.count;
        if self.parsed.count as u64 >= requested_len {
            self.parsed = Parsed::first(requested_len as usize);
            self.cut = Some((
                read_state.chunk_count,
                self.find_token(self.parsed.count - 1).end,
            ));
        }
        if let (Ok(line), false) = (&self.parsed.ending, read_state.is_reversed) {
            read_state.line = *line;
        }
        (self.start, self.previous) = (read_state.count, read_state.last_number);
        read_state.count += self.parsed.count as u64;
        read_state.last_number = self.buffer[..self.parsed.count]
            .last()
            .copied()
            .or(self.previous);
        read_state.is_done = self.cut.is_some() || self.parsed.ending.is_err();
    }

    /// Shows the batch to `visit`, unless it is empty.
    pub(super) fn visit_if_not_empty<E>(
        &self,
        visit: impl FnOnce(&Self) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.parsed.count > 0 {
            visit(self)
        } else {
            Ok(())
        }
    }

    /// Fails if a bad token follows the numbers.
    pub(super) fn check_ending(&self) -> Result<(), Error> {
        self.parsed
            .ending
            .clone()
            .map(drop)
            .map_err(|(token, cause)| {
                Error::from_token(
                    self.chunk.locate(token.start),
                    &self.chunk.text()[token],
                    cause,
                )
            })
    }

    fn find_token(&self, index: usize) -> Range<usize> {
        Tokens::new(self.chunk.text(), self.line)
            .nth(index)
            .expect("the index is that of a number in the batch")
    }
}
