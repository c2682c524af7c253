//! Lists of any length. Batches of rows are rendered in parallel while earlier ones are written.

use std::io::Write;
use std::iter;
use std::ops::Range;

use anyhow::{Error, Result, ensure};
use grundy_runtime::budget;
use grundy_runtime::tasks::{Pipeline, split_range};

use super::field::Serializer;
use super::{Field, NpyType, Output, Syntax};

/// The text of a batch stays in the L2 cache, and outweighs the cost of a write.
const BATCH_LEN: usize = 1 << 13;
/// The size of the text is checked after this many items.
const STEP_LEN: usize = 64;
/// The text of all batches in progress takes at most about this fraction of the available memory.
const MEMORY_DIVISOR: u64 = 8;

/// The list of a report. Rows past `--limit` are dropped.
pub(crate) struct List<'a> {
    output: &'a mut Output,
    /// Copied for each batch in progress.
    empty_buffer: RowBuffer<'a>,
    row_count: u64,
    row_limit: u64,
}

/// The rendered rows of one batch.
#[derive(Clone)]
pub(crate) struct RowBuffer<'a> {
    serializer: Serializer<'a>,
    /// For each column, what precedes it in JSON, where every row starts with a comma, and its type.
    columns: Vec<(String, NpyType)>,
    text: Vec<u8>,
    row_count: u64,
    row_limit: u64,
    /// The index of the first item that has not been rendered.
    next_item: usize,
    has_npy_error: bool,
}

/// Pushes the rows for a range of items.
type Render<'r> = dyn Fn(Range<usize>, &mut RowBuffer<'_>) + Send + Sync + 'r;

/// A range of items, with the function that renders any part of it.
type Batch<'r> = (Range<usize>, Box<Render<'r>>);

impl<'a> List<'a> {
    pub(super) fn new(
        output: &'a mut Output,
        serializer: Serializer<'a>,
        columns: &[(&str, NpyType)],
        row_limit: u64,
    ) -> Self {
        let create_column = |(index, &(heading, npy_type))| match index {
            0 => (format!(",\n{{\"{heading}\":"), npy_type),
            _ => (format!(",\"{heading}\":"), npy_type),
        };
        let empty_buffer = RowBuffer {
            serializer,
            columns: columns.iter().enumerate().map(create_column).collect(),
            text: Vec::new(),
            row_count: 0,
            row_limit,
            next_item: 0,
            has_npy_error: false,
        };
        Self {
            output,
            empty_buffer,
            row_count: 0,
            row_limit,
        }
    }

    /// Whether the list has reached `--limit`.
    pub(crate) fn is_full(&self) -> bool {
        self.row_count == self.row_limit
    }

    /// Writes the rows that `render` pushes for consecutive parts of `0..item_count`.
    pub(crate) fn write_ranges(&mut self, item_count: usize, render: &Render<'_>) -> Result<()> {
        let ranges = split_range(0..item_count, BATCH_LEN);
        self.write_batches(&mut ranges.map(|range| -> Batch<'_> { (range, Box::new(render)) }))
    }

    /// Writes the one row that `render` pushes for each of `items`, and takes none past the limit.
    pub(crate) fn write_items<T: Send + Sync>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        render: impl Fn(&T, &mut RowBuffer<'_>) + Sync,
    ) -> Result<()> {
        let max_count = usize::try_from(self.row_limit - self.row_count).unwrap_or(usize::MAX);
        let (mut items, render) = (items.take(max_count), &render);
        self.write_batches(&mut iter::from_fn(|| -> Option<Batch<'_>> {
            let mut batch = Vec::with_capacity(BATCH_LEN);
            // Unlike `collect`, this runs nested iterators as nested loops.
            let next_items = items.by_ref().take(BATCH_LEN);
            next_items.for_each(|item| batch.push(item));
            let indices = 0..batch.len();
            let render = move |range: Range<usize>, rows: &mut RowBuffer<'_>| {
                batch[range].iter().for_each(|item| render(item, rows));
            };
            (!indices.is_empty()).then(|| (indices, Box::new(render) as _))
        }))
    }

    fn write_batches<'b>(
        &mut self,
        batches: &mut (dyn Iterator<Item = Batch<'b>> + Send),
    ) -> Result<()> {
        let buffer_count = 2 * rayon::current_num_threads() as u64;
        let max_bytes = budget::get_available_bytes() / MEMORY_DIVISOR / buffer_count;
        let empty_buffer = self.empty_buffer.clone();
        let (_, result) = Pipeline::over(batches.map(Some), || empty_buffer.clone())
            .parallel(|(batch, rows)| {
                if let Some(batch) = batch {
                    rows.render(batch, batch.0.start, max_bytes);
                }
                Ok(())
            })
            .in_order(|(batch, rows)| {
                if let Some(batch) = batch {
                    self.write_batch(batch, rows, max_bytes).map_err(Some)?;
                }
                // A full list stops the pipeline without an error.
                (!self.is_full()).ok_or(None::<Error>)
            })
            .run();
        result.err().flatten().map_or(Ok(()), Err)
    }

    /// Writes `rows`, and then any items of `batch` that did not fit into `max_bytes`.
    fn write_batch(
        &mut self,
        batch: &Batch<'_>,
        rows: &mut RowBuffer<'_>,
        max_bytes: u64,
    ) -> Result<()> {
        let mut start = batch.0.start;
        loop {
            rows.row_limit = self.row_limit - self.row_count;
            if start > batch.0.start || rows.row_count > rows.row_limit {
                rows.render(batch, start, max_bytes);
            }
            ensure!(
                !rows.has_npy_error,
                "a .npy array holds only finite values and numbered nodes, and for a strategy \
                 only nodes below 2^63; write a .csv instead"
            );
            let has_leading_comma = self.row_count == 0 && self.output.syntax == Syntax::Json;
            let text = rows.text.get(has_leading_comma.into()..);
            self.output.write_all(text.unwrap_or_default())?;
            self.row_count += rows.row_count;
            start = rows.next_item;
            if start == batch.0.end || self.is_full() {
                return Ok(());
            }
        }
    }
}

impl RowBuffer<'_> {
    /// Adds a row with a field for each column.
    #[inline(always)]
    pub(crate) fn push<const N: usize>(&mut self, fields: [Field<'_>; N]) {
        if self.row_count == self.row_limit {
            return;
        }
        self.row_count += 1;
        // A loop would not be unrolled, and would test the kind of each field at run time.
        const { assert!(N <= 4) };
        self.push_field(0, &fields);
        self.push_field(1, &fields);
        self.push_field(2, &fields);
        self.push_field(3, &fields);
        match self.serializer.syntax {
            Syntax::Text | Syntax::Csv => self.text.push(b'\n'),
            Syntax::Json => self.text.push(b'}'),
            Syntax::Npy => {}
        }
    }

    #[inline(always)]
    fn push_field(&mut self, index: usize, fields: &[Field<'_>]) {
        let (Some(&field), text) = (fields.get(index), &mut self.text) else {
            return;
        };
        match self.serializer.syntax {
            Syntax::Text | Syntax::Csv if index == 0 => {}
            Syntax::Text => text.push(b'\t'),
            Syntax::Csv => text.push(b','),
            Syntax::Json => text.extend_from_slice(self.columns[index].0.as_bytes()),
            Syntax::Npy => {
                let (npy_type, labels) = (self.columns[index].1, self.serializer.labels);
                return self.has_npy_error |= npy_type.append(field, labels, text).is_none();
            }
        }
        self.serializer.append(field, text);
    }

    /// Replaces the rows by those of the items of `batch` from `start` on, until they pass `max_bytes`.
    fn render(&mut self, (items, render): &Batch<'_>, start: usize, max_bytes: u64) {
        self.text.clear();
        (self.row_count, self.has_npy_error) = (0, false);
        for step in split_range(start..items.end, STEP_LEN) {
            self.next_item = step.end;
            render(step, self);
            if self.text.len() as u64 > max_bytes {
                break;
            }
        }
    }
}
