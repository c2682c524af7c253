//! A contiguous part of a spill buffer, in memory or in a temporary file.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::sync::Arc;

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::memory::Slab;
use crate::{ResourceError, budget, file};

#[derive(Debug, Default)]
pub(super) struct Segment<T> {
    /// Has no capacity if the items are in a file.
    pub(super) slab: Slab<T>,
    extent: Option<Extent>,
}

#[derive(Debug)]
struct Extent {
    file: Arc<File>,
    byte_offset: u64,
    item_count: usize,
}

/// A temporary file, which is created by the first segment that is written to it.
#[derive(Debug, Default)]
pub(super) struct SpillFile {
    file: Option<Arc<File>>,
    len: u64,
}

impl<T> From<Slab<T>> for Segment<T> {
    fn from(slab: Slab<T>) -> Self {
        Self { slab, extent: None }
    }
}

impl<T: Pod + Default> Segment<T> {
    pub(super) fn len(&self) -> usize {
        (self.extent.as_ref()).map_or(self.slab.len(), |extent| extent.item_count)
    }

    /// Moves any items that are in memory to the end of `destination`, and returns their emptied slab.
    pub(super) fn spill(&mut self, destination: &mut SpillFile) -> Slab<T> {
        let mut slab = std::mem::take(&mut self.slab);
        if !slab.is_empty() {
            let create_file = || tempfile::tempfile_in(budget::find_spill_directory());
            let file = (destination.file).get_or_insert_with(|| unwrap_io(create_file()).into());
            self.extent = Some(Extent {
                file: Arc::clone(file),
                byte_offset: destination.len,
                item_count: slab.len(),
            });
            self.write(0, slab.as_slice());
            destination.len += size_of_val(slab.as_slice()) as u64;
        }
        slab.clear();
        slab
    }

    /// Fills `items` from `offset` on, as far as the segment goes, if it is in a file.
    pub(super) fn read(&self, offset: usize, items: &mut [T]) {
        if let Some(extent) = &self.extent {
            let start = extent.byte_offset + (offset * size_of::<T>()) as u64;
            let len = items.len().min(extent.item_count - offset);
            let bytes = cast_slice_mut(&mut items[..len]);
            unwrap_io(file::read_exact_at(&extent.file, start, bytes));
        }
    }

    /// Replaces the items from `offset` on, if the segment is in a file. No other thread may be
    /// using that file.
    pub(super) fn write(&mut self, offset: usize, items: &[T]) {
        if let Some(extent) = &self.extent {
            let start = extent.byte_offset + (offset * size_of::<T>()) as u64;
            let mut file = &*extent.file;
            unwrap_io(file.seek(SeekFrom::Start(start)));
            unwrap_io(file.write_all(cast_slice(items)));
        }
    }
}

fn unwrap_io<R>(result: io::Result<R>) -> R {
    result.unwrap_or_else(|source| {
        let directory = budget::find_spill_directory();
        budget::fail(ResourceError::Spill { directory, source })
    })
}
