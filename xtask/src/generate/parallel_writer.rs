//! Formats text on all cores and writes it in order, buffering a few megabytes.

use std::io::Write;
use std::mem;
use std::ops::Range;

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::blocks::split_blocks;
use crate::messages::create_progress_bar;

/// Blocks per thread in each batch: enough to balance the load before the threads join.
const BLOCKS_PER_THREAD: usize = 32;
/// Fewer records take a fraction of a second.
const MIN_RECORDS_FOR_PROGRESS: u64 = 10_000_000;

pub(super) struct ParallelWriter<'a> {
    output: &'a mut (dyn Write + Send),
    progress: ProgressBar,
}

impl<'a> ParallelWriter<'a> {
    /// `record_count` is the length of the progress bar.
    pub(super) fn new(output: &'a mut (dyn Write + Send), record_count: u64) -> Self {
        let progress = match record_count {
            ..MIN_RECORDS_FOR_PROGRESS => ProgressBar::hidden(),
            _ => create_progress_bar("generating", record_count),
        };
        Self { output, progress }
    }

    pub(super) fn write_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(self.output.write_all(bytes)?)
    }

    /// Writes what `format_block` appends for each block of `records`. Each batch of blocks is
    /// formatted while the previous one is written.
    pub(super) fn write_records(
        &mut self,
        records: Range<u64>,
        format_block: &(dyn Fn(Range<u64>, &mut Vec<u8>) + Sync),
    ) -> Result<()> {
        let batch_len = BLOCKS_PER_THREAD * rayon::current_num_threads();
        let mut blocks = split_blocks(records);
        let (mut front, mut back) = (Vec::<Vec<u8>>::new(), Vec::new());
        loop {
            let batch: Vec<_> = blocks.by_ref().take(batch_len).collect();
            back.resize_with(batch.len(), Vec::new);
            let write_front = || {
                front
                    .iter()
                    .try_for_each(|text| self.output.write_all(text))
            };
            let fill_back = || {
                let jobs = back.par_iter_mut().zip(&batch).with_max_len(1);
                jobs.for_each(|(buffer, block)| {
                    // A local `Vec` avoids false sharing between the lengths of adjacent buffers.
                    let mut text = mem::take(buffer);
                    text.clear();
                    format_block(block.clone(), &mut text);
                    *buffer = text;
                });
            };
            rayon::join(write_front, fill_back).0?;
            if batch.is_empty() {
                return Ok(());
            }
            let record_count = batch.iter().map(|block| block.end - block.start).sum();
            self.progress.inc(record_count);
            mem::swap(&mut front, &mut back);
        }
    }
}
