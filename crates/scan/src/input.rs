//! One handle for files, slices and streams.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fmt, io};

use crate::SourceLocation;
use crate::stored::{Stored, Text};
use crate::stream::{Opener, Reader, Stream};

/// A chunk and its numbers stay in the L2 cache, and outweigh the cost of scheduling them.
const CHUNK_BYTES: usize = 128 << 10;

/// Text that is read in one direction: a file, a slice or a stream.
///
/// Text in memory is never copied. Of any other, about two chunks for each thread are held.
pub struct Input<'a> {
    pub(crate) source: Source<'a>,
    pub(crate) chunk_size: usize,
    progress: Option<Arc<AtomicU64>>,
}

pub(crate) enum Source<'a> {
    Stored(Stored<'a>),
    Stream(Stream<'a>),
}

impl<'a> Input<'a> {
    fn new(source: Source<'a>) -> Self {
        Self {
            source,
            chunk_size: CHUNK_BYTES,
            progress: None,
        }
    }

    pub(crate) fn stored(text: Text<'a>, len: u64) -> Self {
        Self::new(Source::Stored(Stored::new(text, len)))
    }

    /// Reads a slice in place.
    pub fn from_bytes(bytes: &'a [u8]) -> Self {
        Self::stored(Text::Borrowed(bytes), bytes.len() as u64)
    }

    /// Reads a stream, which needs no buffering of its own. It can be read only once.
    pub fn from_reader(reader: impl io::Read + Send + 'a) -> Self {
        Self::new(Source::Stream(Stream::new(Box::new(reader), None)))
    }

    /// The stream that `decoder` makes of the unread text, such as its decompression. It can be read
    /// again if this input can, for which `decoder` is called again.
    ///
    /// # Errors
    /// If `decoder` fails.
    pub fn decode_with<R: io::Read + Send + 'a>(
        self,
        decoder: impl Fn(Self) -> io::Result<R> + Send + 'a,
    ) -> io::Result<Self> {
        let (chunk_size, original) = (self.chunk_size, self.try_clone());
        let reader = Box::new(decoder(self)?);
        let reopen = original.map(|original| {
            Box::new(move || {
                let copy = original.try_clone().ok_or(io::ErrorKind::Unsupported)?;
                Ok(Box::new(decoder(copy)?) as Reader<'a>)
            }) as Opener<'a>
        });
        Ok(Self::new(Source::Stream(Stream::new(reader, reopen))).with_chunk_size(chunk_size))
    }

    /// Sets the size that chunks aim for. Results never depend on it, which tests can show by
    /// making it tiny.
    #[must_use]
    #[doc(hidden)]
    pub fn with_chunk_size(mut self, bytes: usize) -> Self {
        self.chunk_size = bytes.max(1);
        self
    }

    /// Adds the size of each chunk to `bytes` as it is handed out. Clones add to it too.
    #[must_use]
    pub fn with_progress(mut self, bytes: Arc<AtomicU64>) -> Self {
        self.progress = Some(bytes);
        self
    }

    /// The unread text, at least `len` bytes of it unless the input ends sooner. Text in memory is
    /// returned whole.
    ///
    /// # Errors
    /// If reading fails.
    pub fn peek(&mut self, len: usize) -> io::Result<&[u8]> {
        match &mut self.source {
            Source::Stored(stored) => stored.peek(len),
            Source::Stream(stream) => stream.peek(len),
        }
    }

    /// Moves past `len` bytes.
    ///
    /// # Panics
    /// Unless [`peek`](Self::peek) or [`size`](Self::size) has shown that there are that many.
    pub fn skip(&mut self, len: usize) {
        match &mut self.source {
            Source::Stored(stored) => stored.skip(len),
            Source::Stream(stream) => stream.skip(len),
        }
    }

    /// The location `offset` bytes into the unread text. Except in a stream, this reads everything
    /// before it, so keep it to the error path.
    ///
    /// # Panics
    /// If [`peek`](Self::peek) has not shown that many bytes.
    pub fn locate(&self, offset: usize) -> SourceLocation {
        match &self.source {
            Source::Stored(stored) => stored.text.locate(stored.unread.start + offset as u64),
            Source::Stream(stream) => stream.tracker.after(&stream.unread()[..offset]).location,
        }
    }

    /// How many bytes are unread, or `None` for a stream.
    pub fn size(&self) -> Option<u64> {
        match &self.source {
            Source::Stored(stored) => Some(stored.unread.end - stored.unread.start),
            Source::Stream(_) => None,
        }
    }

    /// All the unread text, if it is in memory.
    pub fn remaining(&self) -> Option<&[u8]> {
        match &self.source {
            Source::Stored(stored) => stored.text.get_in_memory(&stored.unread),
            Source::Stream(_) => None,
        }
    }

    /// Whether the text can be read again, by a [clone](Self::try_clone).
    pub fn can_replay(&self) -> bool {
        match &self.source {
            Source::Stored(_) => true,
            Source::Stream(stream) => stream.can_replay,
        }
    }

    /// A second reader from this position on, if the text [can be read again](Self::can_replay).
    /// It copies only what has been peeked. Of several clones of a decoded stream, all but the first
    /// to read further must decode it again from its start.
    pub fn try_clone(&self) -> Option<Self> {
        Some(Self {
            source: match &self.source {
                Source::Stored(stored) => Source::Stored(stored.clone()),
                Source::Stream(stream) => Source::Stream(stream.try_clone()?),
            },
            chunk_size: self.chunk_size,
            progress: self.progress.clone(),
        })
    }

    /// A clone whose [chunks](Self::chunks) come last first, or `None` for a stream. They are whole
    /// lines, and one of over [`MAX_LINE_BYTES`](crate::chunks::MAX_LINE_BYTES) is an error.
    pub fn reversed(&self) -> Option<Self> {
        let mut clone = self.size().and_then(|_| self.try_clone())?;
        if let Source::Stored(stored) = &mut clone.source {
            stored.is_reversed = true;
        }
        Some(clone)
    }

    /// Whether this is such a [reversed](Self::reversed) clone.
    pub fn is_reversed(&self) -> bool {
        matches!(&self.source, Source::Stored(stored) if stored.is_reversed)
    }

    pub(crate) fn report_progress(&self, bytes: i64) {
        if let Some(progress) = &self.progress {
            progress.fetch_add(bytes as u64, Ordering::Relaxed);
        }
    }
}

impl io::Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.peek(buffer.len())?.read(buffer)?;
        self.skip(len);
        self.report_progress(len as i64);
        Ok(len)
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input")
            .field("size", &self.size())
            .field("chunk_size", &self.chunk_size)
            .finish_non_exhaustive()
    }
}
