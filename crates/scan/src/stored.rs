//! Text that can be read at any offset: a slice, a mapped file or a plain one.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use grundy_runtime::file::read_exact_at;
use grundy_runtime::memory::ensure_len;
use memmap2::Mmap;

use crate::SourceLocation;
use crate::location::LocationTracker;
use crate::split::{MAX_LINE_BYTES, Split};

/// Mapped pages are released in steps this large, since each release interrupts every core.
const RELEASE_BYTES: u64 = 8 << 20;
/// A file is read in pieces of at least this size, other than in search of a chunk's end.
const READ_BYTES: u64 = 64 << 10;

#[derive(Clone)]
pub(crate) enum Text<'a> {
    Borrowed(&'a [u8]),
    Mapped(Arc<Mmap>),
    /// With the offset at which the text starts.
    File(Arc<File>, u64),
}

impl Text<'_> {
    pub(crate) fn get_in_memory(&self, range: &Range<u64>) -> Option<&[u8]> {
        let range = range.start as usize..range.end as usize;
        match self {
            Self::Borrowed(bytes) => Some(&bytes[range]),
            Self::Mapped(mapping) => Some(&mapping[range]),
            Self::File(..) => None,
        }
    }

    /// The bytes of `range`. Unless they are in memory, they are put at the front of `buffer`.
    pub(crate) fn read<'b>(
        &'b self,
        range: Range<u64>,
        buffer: &'b mut Vec<u8>,
    ) -> io::Result<&'b [u8]> {
        let Self::File(file, start) = self else {
            return Ok(self.get_in_memory(&range).unwrap_or_default());
        };
        let bytes = ensure_len(buffer, (range.end - range.start) as usize);
        read_exact_at(file, start + range.start, bytes)?;
        Ok(bytes)
    }

    /// Reads all text before `offset`, or as much of it as still can be read.
    pub(crate) fn locate(&self, offset: u64) -> SourceLocation {
        let (mut tracker, mut buffer) = (LocationTracker::START, Vec::new());
        for start in (0..offset).step_by(READ_BYTES as usize) {
            let range = start..offset.min(start + READ_BYTES);
            tracker = tracker.after(self.read(range.clone(), &mut buffer).unwrap_or_default());
            self.release_behind(range);
        }
        tracker.location
    }

    /// Releases the mapped pages that a scan leaves behind by reaching `range`. That is done one
    /// step late, when no other thread is still reading there.
    pub(crate) fn release_behind(&self, range: Range<u64>) {
        let behind = |offset: u64| (offset / RELEASE_BYTES).saturating_sub(1);
        self.release(behind(range.start)..behind(range.end));
    }

    /// Like [`release_behind`](Self::release_behind), for a scan from the end.
    pub(crate) fn release_ahead(&self, range: Range<u64>) {
        let behind = |offset: u64| offset / RELEASE_BYTES + 2;
        self.release(behind(range.start)..behind(range.end));
    }

    fn release(&self, steps: Range<u64>) {
        if let Self::Mapped(mapping) = self {
            let offset = |step: u64| (step * RELEASE_BYTES).min(mapping.len() as u64) as usize;
            let passed = offset(steps.start)..offset(steps.end);
            if !passed.is_empty() {
                crate::file::release(mapping, passed);
            }
        }
    }
}

#[derive(Clone)]
pub(crate) struct Stored<'a> {
    pub(crate) text: Text<'a>,
    pub(crate) unread: Range<u64>,
    pub(crate) is_reversed: bool,
    /// A copy of a file's text from the offset `peeked_start` on.
    peeked: Vec<u8>,
    peeked_start: u64,
}

impl<'a> Stored<'a> {
    pub(crate) fn new(text: Text<'a>, len: u64) -> Self {
        Self {
            text,
            unread: 0..len,
            is_reversed: false,
            peeked: Vec::new(),
            peeked_start: 0,
        }
    }

    pub(crate) fn peek(&mut self, len: usize) -> io::Result<&[u8]> {
        let Range { start, end } = self.unread;
        if let Some(all) = self.text.get_in_memory(&self.unread) {
            return Ok(all);
        }
        let held = self.peeked_start..=self.peeked_start + self.peeked.len() as u64;
        if !held.contains(&start) || !held.contains(&end.min(start.saturating_add(len as u64))) {
            // Asking for twice as much keeps a series of growing peeks linear.
            let requested_len = (len as u64).saturating_mul(2).max(READ_BYTES);
            self.peeked.clear();
            self.peeked_start = start;
            let range = start..end.min(start.saturating_add(requested_len));
            let read = self.text.read(range, &mut self.peeked).map(drop);
            read.inspect_err(|_| self.peeked.clear())?;
        }
        Ok(&self.peeked[(start - self.peeked_start) as usize..])
    }

    pub(crate) fn skip(&mut self, len: usize) {
        let skipped = self.unread.start..self.unread.start + len as u64;
        assert!(skipped.end <= self.unread.end, "skipped past the end");
        self.unread.start = skipped.end;
        self.text.release_behind(skipped);
    }

    /// Takes the range of the next chunk, having read only about its end.
    pub(crate) fn take(
        &mut self,
        split: Split,
        size: usize,
        buffer: &mut Vec<u8>,
    ) -> io::Result<Range<u64>> {
        let Range { start, end } = self.unread;
        if self.is_reversed {
            self.unread.end = self.find_line_start(end.saturating_sub(size as u64), buffer)?;
            return Ok(self.unread.end..end);
        }
        let len = split.find_chunk_len(size, |window| {
            let window = start + window.start as u64..start + window.end as u64;
            if window.end > end {
                return Ok(Some((end - start) as usize));
            }
            let cut = split.find_boundary(self.text.read(window.clone(), buffer)?);
            Ok(cut.map(|len| (window.start - start) as usize + len))
        })?;
        self.unread.start += len as u64;
        Ok(start..self.unread.start)
    }

    /// Where the line that holds `offset` starts, or else the unread text.
    fn find_line_start(&self, offset: u64, buffer: &mut Vec<u8>) -> io::Result<u64> {
        let mut end = offset;
        while end > self.unread.start {
            if offset - end > MAX_LINE_BYTES as u64 {
                return Err(io::Error::other(
                    "a line is too long to be read from the end",
                ));
            }
            let start = end
                .saturating_sub(Split::SEARCH_BYTES as u64)
                .max(self.unread.start);
            if let Some(index) = memchr::memrchr2(b'\n', b'\r', self.text.read(start..end, buffer)?)
            {
                return Ok(start + index as u64 + 1);
            }
            end = start;
        }
        Ok(self.unread.start)
    }
}
