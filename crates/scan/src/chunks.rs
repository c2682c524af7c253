//! An input in pieces, for threads to work on in parallel.

use std::ops::Range;
use std::{fmt, io};

use grundy_runtime::tasks::Pipeline;

use crate::input::Source;
use crate::location::LocationTracker;
pub use crate::split::{MAX_LINE_BYTES, MAX_TOKEN_BYTES, Split};
use crate::stored::Text;
use crate::{Input, SourceLocation};

/// A part of the input, owned by one thread at a time.
#[derive(Default)]
pub struct Chunk<'a> {
    source: ChunkSource<'a>,
    /// Holds the text, unless that is in memory.
    buffer: Vec<u8>,
    buffered: Range<usize>,
    starts_line: bool,
}

#[derive(Default)]
enum ChunkSource<'a> {
    #[default]
    Empty,
    Stored {
        text: Text<'a>,
        range: Range<u64>,
        is_reversed: bool,
    },
    /// With the location of the chunk.
    Stream(LocationTracker),
}

impl Chunk<'_> {
    /// The chunk's bytes, of which there is at least one.
    pub fn text(&self) -> &[u8] {
        match &self.source {
            ChunkSource::Stored { text, range, .. } => text.get_in_memory(range),
            _ => None,
        }
        .unwrap_or_else(|| &self.buffer[self.buffered.clone()])
    }

    /// The location `offset` bytes into the chunk. Except in a stream, this reads everything before
    /// it, so keep it to the error path.
    ///
    /// # Panics
    /// May panic if `offset` exceeds the chunk's length.
    pub fn locate(&self, offset: usize) -> SourceLocation {
        match &self.source {
            ChunkSource::Stored { text, range, .. } => text.locate(range.start + offset as u64),
            ChunkSource::Stream(tracker) => tracker.after(&self.text()[..offset]).location,
            ChunkSource::Empty => LocationTracker::START.location,
        }
    }

    /// Whether the chunk is at the start of a line.
    pub fn starts_line(&self) -> bool {
        self.starts_line
    }

    /// Reads what [`Input::fetch`] has only cut off, so that threads read in parallel.
    pub(crate) fn load(&mut self) -> io::Result<()> {
        if let ChunkSource::Stored { text, range, .. } = &self.source {
            let before = usize::from(range.start > 0);
            let bytes = text.read(range.start - before as u64..range.end, &mut self.buffer)?;
            let follows_byte_order_mark = range.start == 3 && bytes[0] == 0xbf;
            self.starts_line =
                before == 0 || follows_byte_order_mark || matches!(bytes[0], b'\n' | b'\r');
            self.buffered = before..bytes.len();
        }
        Ok(())
    }

    /// Releases the mapped pages that lie well behind the chunk. Now and then that takes as long as
    /// parsing it, so it must not delay an ordered stage.
    pub(crate) fn release_behind(&self) {
        match &self.source {
            ChunkSource::Stored {
                text,
                range,
                is_reversed: false,
            } => text.release_behind(range.clone()),
            ChunkSource::Stored { text, range, .. } => text.release_ahead(range.clone()),
            _ => {}
        }
    }
}

impl<'a> Input<'a> {
    /// A pipeline over the rest of the input, to which the caller adds its stages. Each slot holds a
    /// chunk, and a state that `init` makes. If the pipeline fails, the position is unspecified.
    ///
    /// ```
    /// use grundy_scan::Input;
    /// use grundy_scan::chunks::Split;
    ///
    /// let (mut input, mut uppercase) = (Input::from_bytes(b"one\ntwo\n"), Vec::new());
    /// let (_, result) = (input.chunks(Split::Lines, Vec::new))
    ///     .parallel(|(chunk, text)| Ok(*text = chunk.text().to_ascii_uppercase()))
    ///     .in_order(|(_, text)| std::io::Write::write_all(&mut uppercase, text))
    ///     .run();
    /// result?;
    /// assert_eq!(uppercase, b"ONE\nTWO\n");
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn chunks<'p, S: Send, E: From<io::Error> + Send>(
        &'p mut self,
        split: Split,
        init: impl Fn() -> S + Sync + 'p,
    ) -> Pipeline<'p, (Chunk<'a>, S), E> {
        Pipeline::new(
            move || (Chunk::default(), init()),
            move |(chunk, _)| Ok(self.fetch(split, chunk)?),
        )
        .parallel(|(chunk, _)| Ok(chunk.load()?))
        .finally(|(chunk, _)| chunk.release_behind())
    }

    /// Cuts off the next chunk, and returns whether there is one.
    pub(crate) fn fetch(&mut self, split: Split, chunk: &mut Chunk<'a>) -> io::Result<bool> {
        let len = match &mut self.source {
            Source::Stored(stored) => {
                let range = stored.take(split, self.chunk_size, &mut chunk.buffer)?;
                let len = range.end - range.start;
                chunk.source = ChunkSource::Stored {
                    text: stored.text.clone(),
                    range,
                    is_reversed: stored.is_reversed,
                };
                len
            }
            Source::Stream(stream) => {
                chunk.source = ChunkSource::Stream(stream.tracker);
                chunk.starts_line = stream.tracker.location.column == 1;
                chunk.buffered = stream.take(split, self.chunk_size, &mut chunk.buffer)?;
                chunk.buffered.len() as u64
            }
        };
        self.report_progress(len as i64);
        Ok(len > 0)
    }

    /// Makes the latest chunk unread again.
    pub(crate) fn unread_chunk(&mut self, chunk: &Chunk<'_>) {
        let len = match (&mut self.source, &chunk.source) {
            (Source::Stream(stream), ChunkSource::Stream(tracker)) => {
                stream.unread_chunk(chunk.text(), *tracker);
                chunk.text().len() as u64
            }
            (Source::Stored(stored), ChunkSource::Stored { range, .. }) => {
                stored.unread.start = range.start;
                range.end - range.start
            }
            _ => unreachable!("a chunk comes from its own input"),
        };
        self.report_progress(-(len as i64));
    }
}

impl fmt::Debug for Chunk<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chunk").finish_non_exhaustive()
    }
}
