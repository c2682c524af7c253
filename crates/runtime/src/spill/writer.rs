//! The writing side of a spill buffer.

use std::mem;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use bytemuck::Pod;

use super::segment::{Segment, SpillFile};
use super::{Address, SMALL_SEGMENT_BYTES};
use crate::budget::{self, Evict};
use crate::memory::Slab;
use crate::tasks::lock;

/// An open segment cannot be evicted, so it takes at most this fraction of the spare memory.
const SPARE_MEMORY_DIVISOR: u64 = 16;

/// One thread's access to a [`SpillBuffer`](super::SpillBuffer) that is being filled. Collect the
/// buffer from all [siblings](Self::create_sibling).
#[derive(Debug, Default)]
pub struct SpillWriter<T> {
    /// Shared by all siblings.
    pub(super) segment_count: Arc<AtomicU32>,
    open_index: u32,
    open: Slab<T>,
    pub(super) sealed: Arc<Mutex<SealedSegments<T>>>,
}

/// The full segments of one writer, which any thread may evict.
#[derive(Debug, Default)]
pub(super) struct SealedSegments<T> {
    /// Each with its index in the buffer.
    pub(super) segments: Vec<(u32, Segment<T>)>,
    file: SpillFile,
}

impl<T: Pod + Default + Send> Evict for Mutex<SealedSegments<T>> {
    fn evict(&self, is_enough: &dyn Fn() -> bool) {
        let SealedSegments { segments, file } = &mut *lock(self);
        for (_, segment) in segments.iter_mut().take_while(|_| !is_enough()) {
            segment.spill(file);
        }
    }
}

impl<T: Pod + Default + Send> SpillWriter<T> {
    /// Another writer for the same buffer.
    pub fn create_sibling(&self) -> Self {
        Self {
            segment_count: Arc::clone(&self.segment_count),
            ..Self::default()
        }
    }

    /// Appends `len` contiguous items and returns them to be filled, with the padding of a [`Slab`].
    /// Takes amortised O(`len`).
    pub fn append(&mut self, len: usize) -> (Address, &mut [T]) {
        if self.spare_capacity() < len.max(1) {
            self.open_segment(len);
        }
        let address = Address {
            segment: self.open_index,
            offset: self.open.len() as u32,
        };
        (address, self.open.append(len))
    }

    /// How many items can be appended to the open segment.
    pub fn spare_capacity(&self) -> usize {
        self.open.spare_capacity()
    }

    /// The items of the open segment, which may still be changed.
    #[inline]
    pub fn open_items(&mut self) -> &mut [T] {
        self.open.as_mut_slice()
    }

    /// Seals the open segment, and opens one for at least `min_capacity` items.
    #[cold]
    pub fn open_segment(&mut self, min_capacity: usize) {
        let spare_bytes = budget::get_spare_bytes() / SPARE_MEMORY_DIVISOR;
        let max_capacity = usize::try_from(spare_bytes).unwrap_or(usize::MAX) / size_of::<T>();
        let small_capacity = SMALL_SEGMENT_BYTES / size_of::<T>();
        let must_spill = max_capacity < small_capacity;
        let capacity = match must_spill {
            true => small_capacity,
            false => self.open.next_capacity().min(max_capacity),
        }
        .max(min_capacity);
        let spilled_slab = self.seal_segment(must_spill);
        // Reusing a slab spares the page faults of a new one.
        if (capacity..=2 * capacity).contains(&spilled_slab.spare_capacity()) {
            self.open = spilled_slab;
        } else {
            drop(spilled_slab);
            self.open = Slab::with_capacity(capacity);
        }
        self.open_index = self.segment_count.fetch_add(1, Relaxed);
    }

    /// Seals the open segment, so that it can be evicted.
    pub fn seal(&mut self) {
        self.seal_segment(false);
    }

    /// Returns the segment's slab if it has been spilled, or else one with no capacity.
    fn seal_segment(&mut self, must_spill: bool) -> Slab<T> {
        let slab = mem::take(&mut self.open);
        if slab.is_empty() {
            return slab;
        }
        let (mut segment, mut sealed) = (Segment::from(slab), lock(&self.sealed));
        if sealed.segments.is_empty() {
            budget::register_evictable(Arc::<Mutex<_>>::downgrade(&self.sealed));
        }
        let spilled_slab = must_spill.then(|| segment.spill(&mut sealed.file));
        sealed.segments.push((self.open_index, segment));
        spilled_slab.unwrap_or_default()
    }
}
