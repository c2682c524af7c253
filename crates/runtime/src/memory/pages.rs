//! Advice to the kernel on the pages of a large array. It has an effect on Linux only.

#![allow(unsafe_code)]

use std::ops::Range;
use std::time::{Duration, Instant};

pub(super) const HUGE_PAGE_BYTES: usize = 2 << 20;
/// A multiple of the page size on every system.
const SMALL_PAGE_BYTES: usize = 64 << 10;
/// A huge page normally takes a third of this at most. It takes far longer if the kernel must compact
/// memory for it, or a virtual machine must ask its host.
const SLOW_PAGE_TIME: Duration = Duration::from_millis(3);
/// After a slow huge page, this many are replaced by small pages.
const SKIPPED_PAGE_COUNT: usize = 32;

/// The addresses of an allocation. No advice changes the contents of memory.
#[derive(Clone, Copy)]
pub(super) struct Region {
    start: usize,
    end: usize,
}

#[derive(Clone, Copy)]
enum Advice {
    UseHugePages,
    UseSmallPages,
    Populate,
}

impl Region {
    pub(super) fn of<T>(slice: &[T]) -> Self {
        let start = slice.as_ptr().addr();
        Self {
            start,
            end: start + size_of_val(slice),
        }
    }

    pub(super) fn request_huge_pages(self) {
        self.align_inward(HUGE_PAGE_BYTES)
            .advise(Advice::UseHugePages);
    }

    /// Faults in the huge pages that start at the byte `offsets`, and falls back to small pages for
    /// a while if one is slow.
    pub(super) fn populate_huge_pages(self, offsets: Range<usize>) {
        let all = self.align_inward(HUGE_PAGE_BYTES);
        let select_pages = |start: usize, count: usize| Self {
            start,
            end: all.end.min(start + count * HUGE_PAGE_BYTES),
        };
        let first = (self.start + offsets.start).next_multiple_of(HUGE_PAGE_BYTES);
        for start in (first..all.end.min(self.start + offsets.end)).step_by(HUGE_PAGE_BYTES) {
            let start_time = Instant::now();
            select_pages(start, 1).advise(Advice::Populate);
            if start_time.elapsed() > SLOW_PAGE_TIME {
                select_pages(start + HUGE_PAGE_BYTES, SKIPPED_PAGE_COUNT)
                    .advise(Advice::UseSmallPages);
            }
        }
    }

    /// Faults in all pages that are still missing, with one system call.
    pub(super) fn populate(self) {
        self.align_inward(SMALL_PAGE_BYTES).advise(Advice::Populate);
    }

    fn align_inward(self, page_bytes: usize) -> Self {
        Self {
            start: self.start.next_multiple_of(page_bytes),
            end: self.end / page_bytes * page_bytes,
        }
    }

    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    fn advise(self, advice: Advice) {
        #[cfg(target_os = "linux")]
        if self.start < self.end {
            let advice = match advice {
                Advice::UseHugePages => rustix::mm::Advice::LinuxHugepage,
                Advice::UseSmallPages => rustix::mm::Advice::LinuxNoHugepage,
                Advice::Populate => rustix::mm::Advice::LinuxPopulateWrite,
            };
            let start = std::ptr::without_provenance_mut(self.start);
            // SAFETY: none of these kinds of advice changes a byte or a mapping, at any address.
            let _is_optional = unsafe { rustix::mm::madvise(start, self.end - self.start, advice) };
        }
    }
}
