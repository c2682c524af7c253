//! Lines and columns, for error messages.

use std::fmt;

use grundy_runtime::cpu::run_vectorized;

/// A position in a text, counted from 1.
///
/// LF, CRLF and CR each end a line. Columns count UTF-8 characters, except a byte-order mark that
/// starts the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceLocation {
    /// The line, from 1.
    pub line: u64,
    /// The column, from 1.
    pub column: u64,
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// The location reached after some text, which may arrive in pieces cut anywhere.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LocationTracker {
    pub(crate) location: SourceLocation,
    /// The last byte seen, to join a CRLF that was cut in two.
    last_byte: Option<u8>,
}

impl LocationTracker {
    pub(crate) const START: Self = Self {
        location: SourceLocation { line: 1, column: 1 },
        last_byte: None,
    };

    /// The tracker once `text` has gone by.
    pub(crate) fn after(self, mut text: &[u8]) -> Self {
        let last_byte = text.last().copied().or(self.last_byte);
        let SourceLocation {
            mut line,
            mut column,
        } = self.location;
        if self.last_byte.is_none() {
            text = text.trim_prefix("\u{feff}".as_bytes());
        }
        if let Some(last_break) = memchr::memrchr2(b'\n', b'\r', text) {
            let ends_line = |before, byte| (byte == b'\r') | ((byte == b'\n') & (before != b'\r'));
            line += u64::from(ends_line(self.last_byte.unwrap_or(0), text[0]));
            line += count_pairs(text, &text[1..], ends_line);
            column = 1;
            text = &text[last_break + 1..];
        }
        column += count_pairs(text, text, |byte, _| byte & 0xc0 != 0x80);
        Self {
            location: SourceLocation { line, column },
            last_byte,
        }
    }
}

/// Counts the matching pairs of bytes at equal offsets in two texts.
fn count_pairs(left: &[u8], right: &[u8], matches: impl Fn(u8, u8) -> bool) -> u64 {
    // Runs this short sum in single bytes, a whole vector of them per instruction.
    const RUN_LEN: usize = 192;
    run_vectorized(
        #[inline(always)]
        || {
            let mut count = 0;
            for (left, right) in left.chunks(RUN_LEN).zip(right.chunks(RUN_LEN)) {
                let hits = left
                    .iter()
                    .zip(right)
                    .map(|(&l, &r)| u8::from(matches(l, r)));
                count += u64::from(hits.sum::<u8>());
            }
            count
        },
    )
}
