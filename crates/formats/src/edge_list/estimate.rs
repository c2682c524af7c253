//! Estimates the number of labels: from a few lines, on which only speed and memory depend, or from
//! all lines in constant memory.

use std::io;

use foldhash::HashMap;
use grundy_csr::MAX_NODES;
use grundy_runtime::budget;
use grundy_scan::Input;

use super::batch::Batch;
use super::interner::{DenseRange, LabelInterner};
use crate::table::{Naming, Table};

const PIECE_COUNT: u64 = 64;
const PIECE_BYTES: usize = 4096;
const STREAM_BYTES: usize = PIECE_COUNT as usize * PIECE_BYTES;
/// The pieces of a small file lie at least this far apart.
const MIN_PIECE_DISTANCE: u64 = 4 * PIECE_BYTES as u64;
/// So many ids cost next to nothing, even if few are used.
const CHEAP_ID_COUNT: u64 = 1 << 16;
/// With more ids to a node than this, a hash table takes less memory than the unused ones.
const MAX_IDS_PER_NODE: f64 = 4.0;
/// A stream is not read further ahead to learn whether it is long enough for its numbers.
const MAX_READ_AHEAD_BYTES: u64 = 1 << 28;
/// The bytes of text for each id that a stream is taken to have, if it does not end within one each.
const BYTES_PER_ID: u64 = 32;

/// Returns the numbers that are their own ids, and how many other labels to expect.
pub(super) fn estimate(input: &mut Input<'_>, table: &Table) -> io::Result<(DenseRange, usize)> {
    if let Some((node_count, _)) = table.matrix_size {
        return Ok((DenseRange::new(node_count), 0));
    }
    let sample = LabelCounts::sample(input, table)?;
    let id_count = sample.max_number.saturating_add(1);
    let is_dense = |size| id_count as f64 <= MAX_IDS_PER_NODE * sample.estimate_node_count(size);
    let max_read_ahead = MAX_READ_AHEAD_BYTES.min(budget::get_available_bytes() / 4);
    let has_dense_numbers = match input.size() {
        _ if table.naming != Naming::Numbers => false,
        _ if id_count <= CHEAP_ID_COUNT => true,
        Some(size) => id_count <= MAX_NODES.into() && is_dense(size),
        None if id_count > max_read_ahead || !is_dense(id_count * BYTES_PER_ID) => false,
        None => {
            let size = input.peek(id_count as usize)?.len() as u64;
            size >= id_count || is_dense(size)
        }
    };
    let label_count = sample.estimate_node_count(input.size().unwrap_or(sample.bytes));
    Ok(match has_dense_numbers {
        true => (DenseRange::new(id_count as u32), 0),
        false => (DenseRange::default(), label_count as usize),
    })
}

#[derive(Default)]
struct LabelCounts {
    /// For sources and for targets, how often each label occurs, by its hash.
    columns: [HashMap<u64, u32>; 2],
    max_number: u64,
    bytes: u64,
}

impl LabelCounts {
    /// Takes runs of whole lines, spread evenly from the first to the last, or the head of a stream.
    fn sample(input: &mut Input<'_>, table: &Table) -> io::Result<Self> {
        let mut counts = Self::default();
        let Some(size) = input.size() else {
            counts.add_piece(table, input.peek(STREAM_BYTES + 1)?, STREAM_BYTES, true);
            return Ok(counts);
        };
        let last_start = size.saturating_sub(PIECE_BYTES as u64);
        let gap_count = (size / MIN_PIECE_DISTANCE).min(PIECE_COUNT);
        for start in (0..=gap_count).map(|gap| last_start * gap / gap_count.max(1)) {
            let mut copy = input.try_clone().expect("it is no stream");
            copy.skip(start as usize);
            counts.add_piece(table, copy.peek(PIECE_BYTES + 1)?, PIECE_BYTES, start == 0);
        }
        Ok(counts)
    }

    /// Counts the rows within the first `len` bytes of `text` or, in a longer list, the cells. Of the
    /// rows that repeat a source, only the first counts.
    fn add_piece(&mut self, table: &Table, text: &[u8], len: usize, starts_row: bool) {
        let (is_last, text) = (text.len() <= len, &text[..text.len().min(len)]);
        let has_rows = !table.is_list() || text.contains(&b'\n') || text.contains(&b'\r');
        let is_gap = |&byte: &u8| match has_rows {
            true => matches!(byte, b'\n' | b'\r'),
            false => byte == table.dialect.delimiter,
        };
        let start = text.iter().position(|byte| starts_row || is_gap(byte));
        let end = text.iter().rposition(|byte| is_last || is_gap(byte));
        let rows = start.zip(end).map(|(start, end)| &text[start..=end]);
        let mut batch = Batch::default();
        let interner = LabelInterner::new(DenseRange::default(), 0, false);
        // The reader reports any error.
        _ = batch.parse(table, rows.unwrap_or_default(), has_rows, &interner);
        for entry in batch.queries.entries() {
            let is_source = match table.is_list() {
                true => batch.heads.binary_search(&entry.index).is_ok(),
                false => entry.index % 2 == 0,
            };
            let column = &mut self.columns[usize::from(!is_source)];
            *column.entry(entry.key.hash()).or_default() += 1;
            self.max_number = self.max_number.max(entry.key.number());
        }
        self.bytes += text.len() as u64;
    }

    /// About how many nodes a file of `size` bytes has, by Chao's estimate of the labels that a
    /// random sample has missed.
    fn estimate_node_count(&self, size: u64) -> f64 {
        let scale = size as f64 / self.bytes.max(1) as f64;
        let estimate = |column: &HashMap<u64, u32>| {
            let count_labels = |times| column.values().filter(|&&count| count == times).count();
            let [once, twice] = [1, 2].map(|times| count_labels(times) as f64);
            column.len() as f64 + (once * once / (2.0 * twice)).min(once * (scale - 1.0))
        };
        self.columns.iter().map(estimate).fold(0.0, f64::max)
    }
}

/// With this many labels in the sample, the standard deviation is about 1%.
const MAX_SAMPLE_LEN: usize = 14_000;
/// The safety margin, in standard deviations.
const MARGIN: f64 = 6.0;

/// Wegman's adaptive sampling: the lengths of the labels whose hashes have at least `level` leading zeros.
#[derive(Default)]
pub(super) struct LabelSketch {
    lengths: HashMap<u64, u32>,
    level: u32,
    max_len: usize,
}

impl LabelSketch {
    pub(super) fn insert(&mut self, hash: u64, len: usize) {
        self.max_len = self.max_len.max(len);
        if hash.leading_zeros() >= self.level {
            self.lengths.insert(hash, len as u32);
        }
        while self.lengths.len() > MAX_SAMPLE_LEN {
            self.level += 1;
            (self.lengths).retain(|hash, _| hash.leading_zeros() >= self.level);
        }
    }

    /// Upper bounds on the number of distinct labels, and on their total length.
    pub(super) fn compute_bounds(&self) -> (u64, u64) {
        let total_len = self.bound_sum(f64::from, self.max_len as f64);
        (self.bound_sum(|_| 1.0, 1.0), total_len)
    }

    /// Bounds the sum of `weight` over all labels, by Bernstein's inequality.
    fn bound_sum(&self, weight: fn(u32) -> f64, max_weight: f64) -> u64 {
        let weights = || self.lengths.values().map(|&len| weight(len));
        let variance: f64 = weights().map(|weight| weight * weight).sum();
        let margin = match self.level {
            0 => 0.0,
            _ => MARGIN * variance.sqrt() + MARGIN * MARGIN * max_weight,
        };
        ((weights().sum::<f64>() + margin) * f64::from(self.level).exp2()) as u64
    }
}
