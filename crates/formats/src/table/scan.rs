//! Reads the rows of a table in parallel, with line breaks inside quotes and exact locations.
//!
//! Each chunk is parsed on the assumption that it starts outside quotes. If the chunk before it
//! turns out to end inside quotes, it is parsed again, joined to the unfinished row.

use grundy_csr::Edge;
use grundy_csr::feed::EdgeSink;
use grundy_scan::chunks::{Chunk, Split};
use grundy_scan::{Input, SourceLocation};

use super::Table;
use super::cell::ErrorAt;
use crate::feed::{FeedError, ignore_stop};
use crate::{Error, Fault};

/// The text that a batch of rows came from, for the error path.
pub(crate) struct BatchText<'t> {
    table: &'t Table,
    chunk: &'t Chunk<'t>,
    text: &'t [u8],
}

impl BatchText<'_> {
    /// An error at a source (0) or a target (1), by the index of its `row` in the batch.
    pub(crate) fn report(&self, mut row: usize, index: usize, fault: impl Into<Fault>) -> Error {
        let (table, text) = (self.table, self.text);
        let stop = table.visit_rows(text, 0..text.len(), true, &mut |cells, _| {
            row = row.wrapping_sub(1);
            (row != usize::MAX).ok_or_else(|| cells[index].error(|_| Fault::Empty))
        });
        let offset = stop.unwrap_or_else(|error| error.offset);
        Error::at(self.locate(offset), fault)
    }

    fn locate(&self, offset: usize) -> SourceLocation {
        let carried_len = self.text.len() - self.chunk.text().len();
        match offset.checked_sub(carried_len) {
            Some(offset) => self.chunk.locate(offset),
            None => locate_before(&self.text[..carried_len], offset, self.chunk.locate(0)),
        }
    }
}

/// The location of `offset` in a `text` that starts a line, given the location of its `end`.
fn locate_before(text: &[u8], offset: usize, end: SourceLocation) -> SourceLocation {
    // Behind a line break, a U+FEFF that starts the text is not taken for a byte-order mark.
    let text = [b"\n", text].concat();
    let input = Input::from_bytes(&text);
    let mut location = input.locate(1 + offset);
    location.line = end.line + location.line - input.locate(text.len()).line;
    location
}

/// Reads the rest of `input`, which starts a row. Each chunk passes through two steps:
///
/// 1. `parse`, in parallel, replaces a batch with the rows of a text, up to its first error. It is
///    also told whether the text starts a row. It may be called twice.
/// 2. `accept` sees each batch in file order, even one that an error cut short.
pub(crate) fn scan<B: Default + Send>(
    input: &mut Input<'_>,
    table: &Table,
    parse: impl Fn(&mut B, &[u8], bool) -> Result<(), ErrorAt> + Sync,
    accept: impl FnMut(&mut B, &BatchText<'_>) -> Result<(), FeedError> + Send,
) -> Result<(), Error> {
    let sink = |_: &[Edge]| Ok(());
    ignore_stop(feed(input, table, parse, accept, |_, _| &mut [], &sink).map(drop))
}

/// Like [`scan`], and then gives the edges of each batch to `sink`. Returns each slot's last batch.
///
/// A [reversed](Input::reversed) input gives the edges last first. It stops at any error, even at a
/// line break within quotes, and at a line that is much longer than a chunk.
pub(crate) fn feed<B: Default + Send>(
    input: &mut Input<'_>,
    table: &Table,
    parse: impl Fn(&mut B, &[u8], bool) -> Result<(), ErrorAt> + Sync,
    mut accept: impl FnMut(&mut B, &BatchText<'_>) -> Result<(), FeedError> + Send,
    get_edges: for<'b> fn(&'b mut B, &Table) -> &'b mut [Edge],
    sink: &dyn EdgeSink,
) -> Result<Vec<B>, FeedError> {
    const MAX_REVERSED_CHUNK_BYTES: usize = 1 << 20;
    let is_reversed = input.is_reversed();
    // The text that a chunk has left inside quotes, whether it starts a row, and the error to report
    // if nothing finishes it.
    let mut unfinished = None::<(Vec<u8>, bool, ErrorAt)>;
    let split = match table.has_divisible_rows() {
        true => Split::Cells(table.dialect.delimiter),
        false => Split::Lines,
    };
    let starts_row = |chunk: &Chunk<'_>| split == Split::Lines || chunk.starts_line();
    let mut pipeline = (input.chunks(split, || (B::default(), None, sink.create_worker())))
        .parallel(|(chunk, (batch, error, _))| {
            if is_reversed && chunk.text().len() > MAX_REVERSED_CHUNK_BYTES {
                return Err(FeedError::Stopped);
            }
            *error = parse(batch, chunk.text(), starts_row(chunk)).err();
            (!is_reversed || error.is_none()).ok_or(FeedError::Stopped)
        })
        .in_order(|(chunk, (batch, error, _))| {
            let (mut text, mut carried) = (chunk.text(), unfinished.take());
            if let Some((row, starts_row, _)) = &mut carried {
                row.extend_from_slice(text);
                text = row;
                *error = parse(batch, text, *starts_row).err();
            }
            let batch_text = BatchText { table, chunk, text };
            accept(batch, &batch_text)?;
            let Some(mut error) = error.take() else {
                return Ok(());
            };
            let Some((start, starts_row)) = error.resume_at else {
                return Err(error.locate_with(|offset| batch_text.locate(offset)).into());
            };
            error.offset -= start;
            unfinished = Some((text[start..].to_vec(), starts_row, error));
            Ok(())
        })
        .parallel(|(_, (batch, _, worker))| {
            let edges = get_edges(batch, table);
            if is_reversed {
                Edge::reverse_all(edges);
            }
            Ok(worker.push(edges)?)
        });
    if sink.is_ordered() {
        pipeline = pipeline.in_order(|(_, (.., worker))| Ok(worker.commit()?));
    }
    let (slots, result) = pipeline.run();
    result?;
    if let Some((text, _, error)) = unfinished {
        let locate = |offset| locate_before(&text, offset, input.locate(0));
        return Err(error.locate_with(locate).into());
    }
    Ok(slots.into_iter().map(|(_, (batch, ..))| batch).collect())
}
