//! Text that arrives from front to back, and must be reopened to be read again.

use std::io::{self, Read};
use std::mem;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use grundy_runtime::memory::ensure_len;
use grundy_runtime::tasks::lock;

use crate::location::LocationTracker;
use crate::split::Split;

pub(crate) type Reader<'a> = Box<dyn Read + Send + 'a>;
pub(crate) type Opener<'a> = Box<dyn Fn() -> io::Result<Reader<'a>> + Send + 'a>;

/// A reader, which all clones of a stream share. It is opened again only for a clone that needs
/// bytes which it has passed, so a clone that stays within its buffer costs the others nothing.
struct SharedReader<'a> {
    reader: Reader<'a>,
    position: u64,
    reopen: Option<Opener<'a>>,
}

impl SharedReader<'_> {
    fn read_at(&mut self, position: u64, bytes: &mut [u8]) -> io::Result<usize> {
        if let Some(reopen) = self.reopen.as_ref().filter(|_| position < self.position) {
            (self.reader, self.position) = (reopen()?, 0);
        }
        // After a failure, the reader's position is unknown.
        let start = mem::replace(&mut self.position, u64::MAX);
        let gap = position
            .checked_sub(start)
            .ok_or(io::ErrorKind::UnexpectedEof)?;
        io::copy(&mut self.reader.by_ref().take(gap), &mut io::sink())?;
        let len = loop {
            match self.reader.read(bytes) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => break read?,
            }
        };
        self.position = position + len as u64;
        Ok(len)
    }
}

/// A [`SharedReader`] behind a closure, which unlike a mutex lets a stream's lifetime shrink.
type ReadAt<'a> = Arc<dyn Fn(u64, &mut [u8]) -> io::Result<usize> + Send + Sync + 'a>;

pub(crate) struct Stream<'a> {
    shared_reader: ReadAt<'a>,
    pub(crate) can_replay: bool,
    /// How many bytes this clone has received from the shared reader.
    received: u64,
    /// A terminal would wait for more if it were asked again.
    has_ended: bool,
    /// An error from reading ahead, to be reported when the text gets that far.
    pub(crate) pending_error: Option<io::Error>,
    buffer: Vec<u8>,
    unread: Range<usize>,
    /// The location of the unread text.
    pub(crate) tracker: LocationTracker,
}

impl<'a> Stream<'a> {
    pub(crate) fn new(reader: Reader<'a>, reopen: Option<Opener<'a>>) -> Self {
        let can_replay = reopen.is_some();
        let shared_reader = Mutex::new(SharedReader {
            reader,
            position: 0,
            reopen,
        });
        Self {
            shared_reader: Arc::new(move |position, bytes| {
                lock(&shared_reader).read_at(position, bytes)
            }),
            can_replay,
            received: 0,
            has_ended: false,
            pending_error: None,
            buffer: Vec::new(),
            unread: 0..0,
            tracker: LocationTracker::START,
        }
    }

    pub(crate) fn try_clone(&self) -> Option<Self> {
        self.can_replay.then(|| Self {
            shared_reader: Arc::clone(&self.shared_reader),
            pending_error: None,
            buffer: self.unread().to_vec(),
            unread: 0..self.unread.len(),
            ..*self
        })
    }

    pub(crate) fn unread(&self) -> &[u8] {
        &self.buffer[self.unread.clone()]
    }

    pub(crate) fn peek(&mut self, len: usize) -> io::Result<&[u8]> {
        /// The buffer grows no further than this ahead of the data.
        const STEP_BYTES: usize = 1 << 20;
        while self.unread.len() < len && !self.has_ended {
            self.pending_error.take().map_or(Ok(()), Err)?;
            if self.unread.start > 0 {
                self.buffer.copy_within(self.unread.clone(), 0);
                self.unread = 0..self.unread.len();
            }
            let end = self.unread.end;
            let spare = &mut ensure_len(&mut self.buffer, len.min(end + STEP_BYTES))[end..];
            let received = (self.shared_reader)(self.received, spare)?;
            self.unread.end += received;
            self.received += received as u64;
            self.has_ended = received == 0;
        }
        Ok(self.unread())
    }

    pub(crate) fn skip(&mut self, len: usize) {
        self.tracker = self.tracker.after(&self.unread()[..len]);
        self.unread.start += len;
    }

    /// Gives away the buffer in exchange for `spare`, and returns where the next chunk lies in it.
    pub(crate) fn take(
        &mut self,
        split: Split,
        size: usize,
        spare: &mut Vec<u8>,
    ) -> io::Result<Range<usize>> {
        let len = split.find_chunk_len(size, |window| {
            let text = self.peek(window.end)?;
            Ok(match text.get(window.clone()) {
                Some(text) => split.find_boundary(text).map(|len| window.start + len),
                None => Some(text.len()),
            })
        })?;
        let start = self.unread.start;
        self.skip(len);
        // A long peek is served by copying the chunks, and not all that follows each of them.
        if self.unread.len() > len {
            ensure_len(spare, len).copy_from_slice(&self.buffer[start..start + len]);
            return Ok(0..len);
        }
        ensure_len(spare, self.unread.len()).copy_from_slice(self.unread());
        self.unread = 0..self.unread.len();
        mem::swap(&mut self.buffer, spare);
        Ok(start..start + len)
    }

    /// Makes `text`, which was taken last and starts at `tracker`, unread again.
    pub(crate) fn unread_chunk(&mut self, text: &[u8], tracker: LocationTracker) {
        self.buffer = [text, self.unread()].concat();
        (self.unread, self.tracker) = (0..self.buffer.len(), tracker);
    }
}
