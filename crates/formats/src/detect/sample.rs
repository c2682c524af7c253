//! The first rows of a file, which are the same for a file and a pipe.

use std::{io, iter};

use foldhash::HashSet;
use grundy_scan::Input;
use memchr::memrchr2;

use crate::error::TableError;
use crate::labels::parse_number;
use crate::table::{Cell, DELIMITERS, Dialect, ErrorAt, Kind, MARKS, Mark, first_line};
use crate::{Excerpt, Fault};

/// Enough rows to show what a file is like, and few enough to take no time beside reading it.
const MAX_ROWS: usize = 1000;
/// Rows are sampled until they have this many bytes.
const MAX_BYTES: usize = 128 << 10;
/// Of a longer run of comments at the top, this much of each end is examined.
const PREAMBLE_BYTES: usize = 32 << 10;
/// Holds the longest row that a table may have, wherever in the sample it starts.
const WINDOW_BYTES: usize = (1 << 20) + MAX_BYTES + 2 * PREAMBLE_BYTES;

/// A copy of the unread text's start. Offsets count from there.
#[derive(Debug, Default)]
pub(crate) struct Sample {
    pub(crate) text: Vec<u8>,
    /// Whether the file ends with it.
    pub(super) is_whole: bool,
    /// The start of the comments that were skipped above it.
    pub(super) preamble: Vec<u8>,
    /// Whether any of those starts as a name may.
    pub(super) may_have_skipped_rows: bool,
}

/// A line that is not blank, split as if it were a row.
#[derive(Clone, Debug)]
pub(crate) struct Row<'t> {
    pub(crate) start: usize,
    /// Where the next row starts.
    pub(crate) end: usize,
    pub(crate) line: &'t [u8],
    pub(crate) cells: Vec<Cell<'t>>,
    pub(crate) mark: Option<Mark>,
}

impl Sample {
    /// Skips most of a long preamble, in linear time and constant memory, and leaves the rest of
    /// `input` unread. `comments` is as in [`Hints`](crate::Hints).
    pub(crate) fn read(input: &mut Input<'_>, comments: Option<bool>) -> io::Result<Self> {
        let mut sample = Self::default();
        loop {
            let text = peek_window(input)?;
            let top_len = match lines(text).find(|(_, line)| !is_preamble(line, comments)) {
                Some((start, _)) => start,
                None => memrchr2(b'\n', b'\r', text).unwrap_or(0),
            };
            if top_len <= 2 * PREAMBLE_BYTES {
                return sample.fill(input);
            }
            let len = top_len - PREAMBLE_BYTES;
            let len = len + first_line(&text[len..]).len();
            if sample.preamble.is_empty() {
                let comments = text[..len].trim_ascii_start();
                sample.preamble = comments[..comments.len().min(PREAMBLE_BYTES)].to_vec();
            }
            sample.may_have_skipped_rows |= lines(&text[..len]).any(|(_, line)| may_be_row(line));
            input.skip(len);
        }
    }

    /// Copies the first rows of `input`, and skips nothing.
    pub(crate) fn fill(mut self, input: &mut Input<'_>) -> io::Result<Self> {
        let text = peek_window(input)?;
        let (mut len, mut row_count, mut row_bytes) = (text.len(), 0, 0);
        for (start, line) in lines(text).filter(|(_, line)| may_be_row(line)) {
            let is_cut = start + line.len() == WINDOW_BYTES;
            if row_count == MAX_ROWS || row_bytes > MAX_BYTES || is_cut && line.len() < MAX_BYTES {
                len = start;
                break;
            } else if is_cut {
                // A very long row ends with a whole cell.
                let last_gap = line.iter().rposition(|byte| DELIMITERS.contains(byte));
                len = last_gap.map_or(len, |index| len.min(start + index.max(1 << 20) + 1));
            }
            row_count += usize::from(row_count > 0 || Mark::of(line).is_none());
            row_bytes += line.len();
        }
        self.is_whole = len == text.len() && len < WINDOW_BYTES;
        self.text = text[..len].to_vec();
        Ok(self)
    }

    /// The rows and marked lines from `start` on, up to the first syntax error.
    pub(crate) fn split(&self, start: usize, dialect: Dialect) -> impl Iterator<Item = Row<'_>> {
        let split_next = move |start: usize| {
            let (offset, _) = lines(&self.text[start..]).next()?;
            Row::split(&self.text, start + offset, dialect)
        };
        let rows = iter::successors(split_next(start), move |row| split_next(row.end));
        rows.filter(|row| row.width() > 0)
    }

    /// Like [`split`](Self::split), without marked lines.
    pub(crate) fn rows(&self, start: usize, dialect: Dialect) -> impl Iterator<Item = Row<'_>> {
        self.split(start, dialect).filter(|row| row.mark.is_none())
    }

    /// The marked lines at the top, and then the first other line, with their offsets.
    pub(crate) fn top_lines(&self) -> impl Iterator<Item = (usize, &[u8])> {
        let marked = lines(&self.text).take_while(|(_, line)| Mark::of(line).is_some());
        lines(&self.text).take(marked.count() + 1)
    }
}

fn peek_window<'i>(input: &'i mut Input<'_>) -> io::Result<&'i [u8]> {
    let text = input.peek(WINDOW_BYTES)?;
    Ok(&text[..text.len().min(WINDOW_BYTES)])
}

/// The lines that are not blank, with their offsets.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut end = 0;
    iter::from_fn(move || {
        let blanks = &text[end..text.len() - text[end..].trim_ascii_start().len()];
        let last_break = blanks.iter().rposition(|byte| b"\n\r".contains(byte));
        let start = end + last_break.map_or(0, |index| index + 1);
        let line = first_line(&text[start..]);
        end = start + line.len();
        (!line.trim_ascii_start().is_empty()).then_some((start, line))
    })
}

/// Whether a line is anything but `# a`.
pub(super) fn may_be_row(line: &[u8]) -> bool {
    Mark::of(line) != Some(Mark::Single)
}

/// Whether a line above the first row is a comment. It may be a row if a later cell has a mark too.
fn is_preamble(line: &[u8], comments: Option<bool>) -> bool {
    let is_marked_cell = |pair: &[u8]| DELIMITERS.contains(&pair[0]) && MARKS.contains(&pair[1]);
    match Mark::of(line) {
        None => false,
        Some(Mark::Single) => comments != Some(false),
        Some(_) if is_banner(line) => false,
        Some(_) => comments.unwrap_or_else(|| !line.trim_ascii().windows(2).any(is_marked_cell)),
    }
}

/// Whether a line starts with `%%MatrixMarket`. Some collections write a single `%`.
pub(crate) fn is_banner(line: &[u8]) -> bool {
    let rest = line.trim_ascii_start().strip_prefix(b"%");
    let word = rest.and_then(|rest| rest.trim_prefix(b"%").first_chunk::<12>());
    word.is_some_and(|word| word.eq_ignore_ascii_case(b"MatrixMarket"))
}

impl<'t> Row<'t> {
    /// The row at `start`, unless it has a syntax error. A marked one ends with its line.
    pub(super) fn split(text: &'t [u8], start: usize, dialect: Dialect) -> Option<Self> {
        let (line, mut cells) = (first_line(&text[start..]), Vec::new());
        let (mark, line_end) = (Mark::of(line), start + line.len());
        let text = &text[..mark.map_or(text.len(), |_| line_end)];
        let end = match dialect.split(text, start, true, &mut cells) {
            Ok((end, true)) => end,
            Err(_) if mark.is_none() => return None,
            _ => line_end,
        };
        Some(Self {
            start,
            end,
            line,
            cells,
            mark,
        })
    }

    /// The text in `column`, which is empty beyond the row's end.
    pub(crate) fn text(&self, column: usize) -> &[u8] {
        self.cells.get(column).map_or(&[], |cell| &cell.text)
    }

    pub(crate) fn kind(&self, column: usize) -> Kind {
        Kind::of(self.text(column))
    }

    /// The node that the cell in `column` stands for among numbers.
    pub(crate) fn number(&self, column: usize) -> Option<u64> {
        self.kind(column).number()
    }

    pub(crate) fn filled(&self) -> impl Iterator<Item = &Cell<'t>> {
        self.cells.iter().filter(|cell| cell.is_filled())
    }

    /// The number of filled cells.
    pub(crate) fn width(&self) -> usize {
        self.filled().count()
    }

    /// The filled cells, if all are digits.
    pub(crate) fn parse_numbers(&self) -> Option<Vec<u64>> {
        self.filled().map(|cell| parse_number(&cell.text)).collect()
    }

    /// Fails with an error that quotes this row.
    pub(crate) fn refuse<T, F: Into<Fault>>(
        &self,
        fault: impl FnOnce(Excerpt) -> F,
    ) -> Result<T, ErrorAt> {
        Err(ErrorAt::new(self.start, fault(Excerpt::new(self.line))))
    }

    pub(crate) fn mismatch<T>(&self, expected: impl Into<String>) -> Result<T, ErrorAt> {
        self.refuse(|found| TableError::Unexpected(expected.into(), found))
    }
}

/// The distinct filled cells in one column.
pub(super) fn collect_column<'r>(rows: &'r [Row<'_>], column: usize) -> HashSet<&'r [u8]> {
    let texts = rows.iter().map(|row| row.text(column));
    texts.filter(|text| !text.is_empty()).collect()
}

/// Whether some cell occurs in both columns.
pub(super) fn are_linked(rows: &[Row<'_>], [source, target]: [usize; 2]) -> bool {
    !collect_column(rows, source).is_disjoint(&collect_column(rows, target))
}

/// Whether the first column counts the rows, from 0 or 1.
pub(super) fn has_row_numbers(rows: &[Row<'_>]) -> bool {
    let numbers = || rows.iter().map(|row| row.number(0));
    (0..2).any(|first| numbers().eq((first..).map(Some).take(rows.len())))
}
