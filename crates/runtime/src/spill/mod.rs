//! Append-only storage that stays in memory while the [budget] allows, and otherwise spills to a
//! temporary file.
//!
//! While a buffer is being written, any checkpoint may evict its full segments. A finished buffer is
//! read through plain slices and so cannot be evicted; it leaves the budget's
//! [headroom](budget::set_headroom) available instead. A failure of the file stops the budget's
//! call, and panics if the buffer has outlived that call.

mod segment;
mod writer;

use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Pod;
pub use writer::SpillWriter;

use self::segment::{Segment, SpillFile};
use crate::memory::ensure_len;
use crate::{budget, tasks};

/// A segment of this size is written to a file, or read back, within the L2 cache.
const SMALL_SEGMENT_BYTES: usize = 256 << 10;

/// The location of an item in a [`SpillBuffer`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    /// Segments are numbered in the order in which they are opened. Each holds up to 64 MiB, or one
    /// larger slice.
    pub segment: u32,
    /// The index of the item in its segment.
    pub offset: u32,
}

/// Items that were appended through [`SpillWriter`]s, and that any thread can read.
#[derive(Debug, Default)]
pub struct SpillBuffer<T> {
    segments: Vec<Segment<T>>,
}

impl<T: Pod + Default + Send + Sync> FromIterator<SpillWriter<T>> for SpillBuffer<T> {
    fn from_iter<I: IntoIterator<Item = SpillWriter<T>>>(siblings: I) -> Self {
        let mut segments = Vec::new();
        for mut writer in siblings {
            writer.seal();
            let segment_count = writer.segment_count.load(Relaxed) as usize;
            segments.resize_with(segment_count, Segment::default);
            for (index, segment) in tasks::lock(&writer.sealed).segments.drain(..) {
                segments[index as usize] = segment;
            }
        }
        let mut buffer = Self { segments };
        buffer.spill_to_headroom();
        buffer
    }
}

impl<T: Pod + Default + Send + Sync> SpillBuffer<T> {
    /// Spills segments until the budget's headroom is available, or none is left in memory.
    pub fn spill_to_headroom(&mut self) {
        let mut file = SpillFile::default();
        let lacks_headroom = || budget::get_spare_bytes() == 0;
        for segment in self.segments.iter_mut().take_while(|_| lacks_headroom()) {
            segment.spill(&mut file);
        }
    }

    /// The items from `address` to the end of its segment, with the padding of a
    /// [`Slab`](crate::memory::Slab). The slice is empty if they are in a file.
    #[inline]
    pub fn get_in_memory(&self, address: Address) -> &[T] {
        let segment = self.segments.get(address.segment as usize);
        let items = segment.map_or(&[][..], |segment| segment.slab.as_padded_slice());
        items.get(address.offset as usize..).unwrap_or_default()
    }

    /// Fills `items` from `address` on, as far as its segment goes, if that is in a file. Takes one
    /// system call.
    ///
    /// # Panics
    /// If there is no such segment.
    pub fn read_spilled(&self, address: Address, items: &mut [T]) {
        self.segments[address.segment as usize].read(address.offset as usize, items);
    }

    /// For each segment, the items that are in memory.
    pub fn iter_in_memory(&self) -> impl ExactSizeIterator<Item = &[T]> {
        self.segments.iter().map(|segment| segment.slab.as_slice())
    }

    /// Passes all items to `visit` in batches, with a [checkpoint](budget::checkpoint) for each.
    pub fn for_each_batch(&self, visit: &mut dyn FnMut(&[T])) {
        let mut buffer = Vec::new();
        for segment in &self.segments {
            for range in tasks::split_range(0..segment.len(), Self::BATCH_LEN) {
                budget::checkpoint();
                if let Some(items) = segment.slab.as_slice().get(range.clone()) {
                    visit(items);
                } else {
                    let items = ensure_len(&mut buffer, range.len());
                    segment.read(range.start, items);
                    visit(items);
                }
            }
        }
    }

    /// Lets `update` change all items in batches, in parallel for those in memory.
    pub fn update(&mut self, update: &(dyn Fn(&mut [T]) + Sync)) {
        let mut buffer = Vec::new();
        for segment in &mut self.segments {
            if !segment.slab.is_empty() {
                let batches = segment.slab.as_mut_slice().chunks_mut(Self::BATCH_LEN);
                tasks::for_each(batches, update);
                continue;
            }
            for range in tasks::split_range(0..segment.len(), Self::BATCH_LEN) {
                let items = ensure_len(&mut buffer, range.len());
                segment.read(range.start, items);
                update(items);
                segment.write(range.start, items);
            }
        }
    }

    const BATCH_LEN: usize = SMALL_SEGMENT_BYTES / size_of::<T>();
}
