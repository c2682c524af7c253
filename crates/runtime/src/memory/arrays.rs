//! Allocation of large vectors.

use std::alloc::{Layout, handle_alloc_error};

use bytemuck::Zeroable;

use super::pages::{HUGE_PAGE_BYTES, Region};
use crate::{ResourceError, budget, tasks};

/// The bytes that one task faults in.
const TASK_BYTES: usize = 4 * HUGE_PAGE_BYTES;

/// A vector of zeros, on huge pages where the system has them.
///
/// Large vectors come zeroed from the kernel, so this takes O(1) time, and pages become resident as
/// they are touched. The first access to a page should be a write: a page that is read first is
/// replaced at its first write, which interrupts all other threads.
pub fn allocate_zeroed<T: Zeroable>(len: usize) -> Vec<T> {
    budget::require_bytes(len.saturating_mul(size_of::<T>()) as u64);
    let vec = bytemuck::try_zeroed_vec(len).unwrap_or_else(|()| fail_allocation::<T>(len));
    Region::of(&vec).request_huge_pages();
    vec
}

/// Like [`Vec::with_capacity`], with the pages and the cost of [`allocate_zeroed`].
pub fn allocate_empty<T: Zeroable>(capacity: usize) -> Vec<T> {
    let mut vec = allocate_zeroed(capacity);
    vec.clear();
    vec
}

/// Like [`allocate_zeroed`], for a vector that will be written in full or read before it is written.
/// Its pages are faulted in at once, in parallel and in O(`len`).
pub fn allocate_resident<T: Zeroable>(len: usize) -> Vec<T> {
    let vec = allocate_zeroed(len);
    populate_in_parallel(Region::of(&vec), size_of_val(&vec[..]));
    vec
}

fn populate_in_parallel(region: Region, bytes: usize) {
    let parts = tasks::split_range(0..bytes, TASK_BYTES);
    tasks::for_each(parts, |offsets| region.populate_huge_pages(offsets));
    region.populate();
}

/// Like [`allocate_resident`], on this thread alone, so it may be called under a lock that other tasks
/// wait for.
pub fn allocate_resident_serially<T: Zeroable>(len: usize) -> Vec<T> {
    let vec = allocate_zeroed(len);
    let region = Region::of(&vec);
    region.populate_huge_pages(0..size_of_val(&vec[..]));
    region.populate();
    vec
}

/// Like [`Vec::reserve`], for a vector that may become large. It grows by a quarter, since a budget
/// counts unused capacity too.
#[inline]
pub fn reserve<T>(vec: &mut Vec<T>, additional: usize) {
    if vec.capacity() - vec.len() < additional {
        grow(vec, additional);
    }
}

#[cold]
fn grow<T>(vec: &mut Vec<T>, additional: usize) {
    const MIN_GROWTH: usize = 64;
    let additional = additional.max(vec.len() / 4).max(MIN_GROWTH);
    let new_count = additional - (vec.capacity() - vec.len()).min(additional);
    budget::require_bytes(new_count.saturating_mul(size_of::<T>()) as u64);
    if vec.try_reserve_exact(additional).is_err() {
        fail_allocation::<T>(additional);
    }
}

/// Extends `vec` with zeros to at least `len` entries, in amortised O(1) each.
pub fn grow_zeroed<T: Zeroable>(vec: &mut Vec<T>, len: usize) {
    reserve(vec, len.saturating_sub(vec.len()));
    vec.resize_with(len.max(vec.len()), T::zeroed);
}

/// Returns the first `len` entries of a scratch buffer that only grows. They keep their earlier
/// contents, so this takes O(1) unless the buffer must grow.
#[inline]
pub fn ensure_len<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        reserve(buffer, len - buffer.len());
        buffer.resize(len, T::default());
    }
    &mut buffer[..len]
}

/// Stops the current budget's call. Outside a budget, it fails as any other vector would.
fn fail_allocation<T>(len: usize) -> ! {
    match budget::get_used_bytes() {
        Some(limit) => budget::fail(ResourceError::OutOfMemory { limit }),
        None => handle_alloc_error(Layout::array::<T>(len).unwrap_or(Layout::new::<T>())),
    }
}
