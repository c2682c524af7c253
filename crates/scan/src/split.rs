//! Where a chunk may end.

use std::io;
use std::ops::Range;

use crate::words::ends_with_separator;

/// [`Split::Lines`] never cuts a line of up to this many bytes.
pub const MAX_LINE_BYTES: usize = 16 << 20;

/// The longest token, so that an endless one is refused instead of buffered.
pub const MAX_TOKEN_BYTES: usize = 4096;

/// Where the text may be cut into chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Split {
    /// After an LF or a CR, or anywhere in a line of over [`MAX_LINE_BYTES`].
    Lines,
    /// Like [`Lines`](Self::Lines), and after this delimiter in a long line that has no quote,
    /// bracket or comment character so far.
    Cells(u8),
    /// After any separator of [`Numbers`](crate::Numbers), or anywhere past the first
    /// [`MAX_TOKEN_BYTES`] of a token.
    Words,
}

impl Split {
    /// How far back a cut is looked for at first. Lines can be gigabytes long, and the search delays
    /// every thread.
    pub(crate) const SEARCH_BYTES: usize = 1024;

    /// The length of a chunk that aims for `size`. Given a window of the unread text, `find_boundary` says
    /// where a chunk can end in it, or where the text ends if that is sooner than the window.
    pub(crate) fn find_chunk_len(
        self,
        mut size: usize,
        mut find_boundary: impl FnMut(Range<usize>) -> io::Result<Option<usize>>,
    ) -> io::Result<usize> {
        let longest_uncut = match self {
            Self::Lines | Self::Cells(_) => MAX_LINE_BYTES,
            // The window may end in the first half of a no-break space.
            Self::Words => MAX_TOKEN_BYTES + 1,
        };
        loop {
            for start in [size.saturating_sub(Self::SEARCH_BYTES), 0] {
                if let Some(len) = find_boundary(start..size)? {
                    return Ok(len);
                }
            }
            if size > longest_uncut {
                return Ok(size);
            }
            size *= 2;
        }
    }

    /// The last offset in `window` at which a chunk may end. A line break is best: it proves that the
    /// next chunk does not start inside a comment.
    pub(crate) fn find_boundary(self, window: &[u8]) -> Option<usize> {
        let line_end = memchr::memrchr2(b'\n', b'\r', window).map(|index| index + 1);
        line_end.or_else(|| match self {
            Self::Lines => None,
            Self::Cells(delimiter) => find_cell_boundary(window, delimiter),
            Self::Words => (1..=window.len()).rfind(|&end| ends_with_separator(&window[..end])),
        })
    }
}

/// The start of the last cell in `window`. It must be a whole chunk, so that all its quotes are seen.
fn find_cell_boundary(window: &[u8], delimiter: u8) -> Option<usize> {
    const MIN_WINDOW_BYTES: usize = 64 * Split::SEARCH_BYTES;
    let is_plain = window.len() >= MIN_WINDOW_BYTES
        && window[..Split::SEARCH_BYTES].trim_ascii().len() > 1
        && memchr::memchr3(b'(', b'[', b'{', window).is_none()
        && memchr::memchr3(b'"', b'#', b'%', window).is_none();
    let starts_cell = |&end: &usize| window[end - 1] == delimiter && window[end] != delimiter;
    is_plain.then(|| (1..window.len()).rfind(starts_cell))?
}
