//! The one place where memory usage is measured.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::account::record;

static IS_INSTALLED: AtomicBool = AtomicBool::new(false);

/// A global allocator that charges each allocation to the [`Budget`](super::Budget) of the call that
/// makes it. It wraps any other allocator, and adds about a nanosecond to each operation.
#[derive(Debug)]
pub struct TrackingAllocator<A = System>(pub A);

impl TrackingAllocator {
    /// Wraps the system's allocator.
    pub const SYSTEM: Self = Self(System);
}

/// Whether a [`TrackingAllocator`] has served an allocation.
pub(super) fn is_installed() -> bool {
    IS_INSTALLED.load(Relaxed)
}

/// Records that usage has changed by `bytes`, unless the allocation of `memory` failed.
#[inline]
fn record_allocation(memory: *mut u8, bytes: i64) -> *mut u8 {
    if !is_installed() {
        IS_INSTALLED.store(true, Relaxed);
    }
    if !memory.is_null() {
        record(bytes);
    }
    memory
}

// SAFETY: every call goes to the inner allocator unchanged, and recording neither allocates nor unwinds.
unsafe impl<A: GlobalAlloc> GlobalAlloc for TrackingAllocator<A> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        record_allocation(unsafe { self.0.alloc(layout) }, layout.size() as i64)
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        record_allocation(unsafe { self.0.alloc_zeroed(layout) }, layout.size() as i64)
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        let memory = unsafe { self.0.realloc(memory, layout, size) };
        record_allocation(memory, size as i64 - layout.size() as i64)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        record(-(layout.size() as i64));
        // SAFETY: the caller keeps the same contract.
        unsafe { self.0.dealloc(memory, layout) }
    }
}
