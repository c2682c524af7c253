//! Splits one row into cells.
//!
//! The `csv` crate has no padded quotes, runs of blanks, brackets or offsets of cells.

use std::borrow::Cow;

use memchr::memchr;

use super::cell::{Cell, ErrorAt, first_line};
use crate::error::TableError;
use crate::{Excerpt, Format};

/// The delimiters that are detected, in order of precedence.
pub(crate) const DELIMITERS: [u8; 4] = *b"\t;, ";
/// The longest row or quoted cell, so that an endless one is refused instead of buffered.
const MAX_ROW_BYTES: usize = 1 << 20;
/// As many columns as a spreadsheet has. An adjacency row is split this many cells at a time.
const MAX_COLUMNS: usize = 1 << 14;
pub(super) const ROW_LIMIT: &str = "1 MiB and 16384 columns";

/// All that it takes to split a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dialect {
    /// A space stands for any run of spaces and tabs.
    pub(crate) delimiter: u8,
    /// Whether delimiters within a pair of brackets are text.
    pub(crate) has_groups: bool,
    pub(crate) format: Format,
}

impl Dialect {
    pub(crate) fn new(delimiter: u8, format: Format) -> Self {
        Self {
            delimiter,
            has_groups: delimiter != b'\t',
            format,
        }
    }

    /// Whether each row is a node and any number of others.
    pub(crate) fn is_list(self) -> bool {
        matches!(self.format, Format::Adjacency | Format::Sums)
    }

    pub(crate) fn is_blank(self) -> bool {
        matches!(self.delimiter, b' ' | b'\t')
    }

    /// The bytes that end a cell.
    pub(super) fn delimiters(self) -> [u8; 2] {
        match self.delimiter {
            b' ' => *b" \t",
            delimiter => [delimiter; 2],
        }
    }

    /// The bytes that may pad a cell.
    pub(super) fn padding(self) -> [u8; 2] {
        match self.delimiter {
            b'\t' => *b"  ",
            _ => *b" \t",
        }
    }

    /// Replaces `cells` with those from `start` on. Returns where the next row starts and true or,
    /// after [`MAX_COLUMNS`] cells, where the next cell starts and false.
    pub(crate) fn split<'t>(
        mut self,
        text: &'t [u8],
        start: usize,
        starts_row: bool,
        cells: &mut Vec<Cell<'t>>,
    ) -> Result<(usize, bool), ErrorAt> {
        let (delimiters, padding) = (self.delimiters(), self.padding());
        let skip_padding = |offset: usize| text.len() - trim_start(&text[offset..], padding).len();
        let mut offset = skip_padding(start);
        cells.clear();
        while cells.len() < MAX_COLUMNS {
            let rest = &text[offset..];
            let is_head = starts_row && cells.is_empty() && self.is_list();
            let is_quoted = rest.starts_with(b"\"");
            let (content, len) = if is_quoted {
                unquote(rest).ok_or_else(|| ErrorAt {
                    resume_at: (rest.len() <= MAX_ROW_BYTES).then_some((start, starts_row)),
                    ..ErrorAt::new(offset, TableError::UnclosedQuote)
                })?
            } else {
                let len = self.measure_bare_cell(rest, cells.len(), is_head);
                (trim_end(&rest[..len], padding).into(), len)
            };
            cells.push(Cell {
                offset,
                text: content,
                is_quoted,
            });

            let (end, next) = (offset + len, skip_padding(offset + len));
            if next - start > MAX_ROW_BYTES && self.format != Format::Adjacency {
                return Err(ErrorAt::long_row(text, start, ROW_LIMIT));
            }
            offset = match text[next..] {
                [] => return Ok((next, true)),
                [b'\r', b'\n', ..] => return Ok((next + 2, true)),
                [b'\n' | b'\r', ..] => return Ok((next + 1, true)),
                _ if is_head && let Some(len) = measure_link(&text[next..]) => next + len,
                [byte, ..] if delimiters.contains(&byte) => next + 1,
                _ if self.delimiter == b' ' && next > end => next,
                _ => {
                    let found = Excerpt::new(first_line(&text[next..]));
                    return Err(ErrorAt::new(next, TableError::AfterQuote(found)));
                }
            };
            offset = skip_padding(offset);
        }
        Ok((offset, false))
    }

    /// The length of the cell without quotes that starts `text`. After a bracket that is never
    /// closed, the row has no more groups: looking for each one's end would take quadratic time.
    fn measure_bare_cell(&mut self, text: &[u8], column: usize, is_head: bool) -> usize {
        // The strings in NetworkX's `{'move': ':('}` may hold any brackets.
        if column == 2 && self.has_groups && !self.is_list() && text.starts_with(b"{'") {
            let line = first_line(text);
            if line.trim_ascii_end().ends_with(b"}") && has_unpaired_bracket(line) {
                return line.len();
            }
        }
        let ([first, second], mut len) = (self.delimiters(), 0);
        while let Some(&byte) = text.get(len) {
            // A colon may touch the name before it, and an arrow may not.
            let may_link = is_head && (byte == b':' || text[..len].ends_with(b" "));
            if [first, second, b'\n', b'\r'].contains(&byte)
                || (may_link && measure_link(&text[len..]).is_some())
            {
                break;
            }
            if self.has_groups && is_opening(byte) {
                let group_len = measure_group(&text[len..]);
                self.has_groups = group_len.is_some();
                len += group_len.unwrap_or(1);
            } else {
                len += 1;
            }
        }
        len
    }
}

/// The content and the length of the quoted cell that starts `text`.
fn unquote(text: &[u8]) -> Option<(Cow<'_, [u8]>, usize)> {
    let text = &text[..text.len().min(MAX_ROW_BYTES + 1)];
    let mut end = 1 + memchr(b'"', &text[1..])?;
    let mut content = Cow::Borrowed(&text[1..end]);
    // Of a doubled quote, the second is content.
    while text.get(end + 1) == Some(&b'"') {
        let next_end = end + 2 + memchr(b'"', &text[end + 2..])?;
        content.to_mut().extend(&text[end + 1..next_end]);
        end = next_end;
    }
    Some((content, end + 1))
}

/// Drops padding, and the no-break spaces and byte-order marks that pasted or joined text brings.
pub(super) fn trim_start(mut text: &[u8], padding: [u8; 2]) -> &[u8] {
    loop {
        text = match text {
            [byte, rest @ ..] if padding.contains(byte) => rest,
            [0xc2, 0xa0, rest @ ..] | [0xef, 0xbb, 0xbf, rest @ ..] => rest,
            _ => return text,
        };
    }
}

pub(super) fn trim_end(mut text: &[u8], padding: [u8; 2]) -> &[u8] {
    loop {
        text = match text {
            [rest @ .., byte] if padding.contains(byte) => rest,
            [rest @ .., 0xc2, 0xa0] => rest,
            _ => return text,
        };
    }
}

/// The length of the `:` or `->` that starts `text`, if it can stand after the first node of a list.
fn measure_link(text: &[u8]) -> Option<usize> {
    let rest = text.strip_prefix(b":").or(text.strip_prefix(b"->"))?;
    let is_apart = rest.first().is_none_or(|byte| b" \t,;\n\r".contains(byte));
    is_apart.then_some(text.len() - rest.len())
}

fn is_opening(byte: u8) -> bool {
    matches!(byte, b'(' | b'[' | b'{')
}

/// The depth of brackets after `byte`, unless it closes none. Any closing bracket closes any opening
/// one, so that `[0, 1)` is a name too.
fn update_depth(depth: usize, byte: &u8) -> Option<usize> {
    (depth + usize::from(is_opening(*byte))).checked_sub(matches!(byte, b')' | b']' | b'}').into())
}

/// The length of the group in brackets that starts `text`, if it closes before any tab or line break.
pub(crate) fn measure_group(text: &[u8]) -> Option<usize> {
    let mut depth = 0;
    for (index, byte) in text.iter().enumerate().take(MAX_ROW_BYTES) {
        depth = update_depth(depth, byte).filter(|_| !b"\t\n\r".contains(byte))?;
        if depth == 0 {
            return (index > 0).then_some(index + 1);
        }
    }
    None
}

pub(crate) fn has_unpaired_bracket(text: &[u8]) -> bool {
    text.iter().try_fold(0, update_depth) != Some(0)
}
