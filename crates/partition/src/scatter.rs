//! The writing side: one thread's records on their way into buckets.

use std::ops::Range;
use std::{fmt, mem};

use grundy_runtime::cpu::prefetch;
use grundy_runtime::spill::{SpillBuffer, SpillWriter};

use crate::page::{MAX_PAGE_RECORDS, PageList, PageStore};
use crate::width::{WORD_BYTES, Width};

/// Every bucket has one open page. Longer pages would be read faster, and leave more memory unused.
const PAGE_BYTES: usize = 2048;
/// Records are computed in batches of this many, which stay in the L1 cache.
const BATCH_LEN: usize = 256;
const CACHE_LINE_BYTES: usize = 64;
/// A segment holds at least this many pages for each bucket, since the last one stays half empty.
const MIN_SEGMENT_PAGES: usize = 3;

/// One thread's share of a [`Partition`](crate::Partition).
///
/// Each bucket writes its records to a small page, and takes the next page of a shared buffer when that
/// is full. So the open pages lie close together, in memory that is still cached from being cleared.
pub struct Scatter {
    /// The unused bytes of each bucket's open page, within the open segment.
    free_ranges: Vec<Range<u32>>,
    allocator: PageAllocator,
    batch: Box<Batch>,
}

struct Batch {
    buckets: [u32; BATCH_LEN],
    records: [u64; BATCH_LEN],
}

struct PageAllocator {
    width: Width,
    page_records: usize,
    writer: SpillWriter<u8>,
    buckets: Vec<PageList>,
}

impl Scatter {
    /// An empty scatter for records of this width. It takes up to 6 KiB a bucket, and is fastest
    /// with up to a few hundred.
    ///
    /// # Panics
    /// If the buckets would take 4 GiB.
    pub fn new(bucket_count: usize, width: Width) -> Self {
        Self::with_page_len(bucket_count, width, PAGE_BYTES / width.bytes())
    }

    /// Like [`new`](Self::new), with about `record_count` records in a page. Tests make pages tiny.
    ///
    /// # Panics
    /// As [`new`](Self::new) does.
    #[doc(hidden)]
    pub fn with_page_len(bucket_count: usize, width: Width, record_count: usize) -> Self {
        let allocator = PageAllocator {
            width,
            // Whole SIMD vectors are the fastest to unpack.
            page_records: (record_count / 8 * 8).clamp(1, MAX_PAGE_RECORDS),
            writer: SpillWriter::default(),
            buckets: vec![PageList::default(); bucket_count],
        };
        assert!(
            u32::try_from(allocator.min_segment_bytes()).is_ok(),
            "the open pages of {bucket_count} buckets exceed 4 GiB"
        );
        Self {
            free_ranges: vec![0..0; bucket_count],
            allocator,
            batch: Box::new(Batch {
                buckets: [0; BATCH_LEN],
                records: [0; BATCH_LEN],
            }),
        }
    }

    /// Adds a record for each item, in O(1) each. From the item's index and the item, `to_record`
    /// gives the bucket and the record, which is truncated to the width. It is called in a loop of
    /// its own, which the compiler can [vectorise](grundy_runtime::cpu::run_vectorized).
    ///
    /// # Panics
    /// If a bucket is out of range.
    #[inline(always)]
    pub fn push_all<T>(&mut self, items: &[T], to_record: impl Fn(usize, &T) -> (u32, u64)) {
        for (first, items) in (0..).step_by(BATCH_LEN).zip(items.chunks(BATCH_LEN)) {
            let Batch { buckets, records } = &mut *self.batch;
            for (index, item) in items.iter().enumerate() {
                (buckets[index], records[index]) = to_record(first + index, item);
            }
            self.push_batch(items.len());
        }
    }

    /// Closes all open pages, so that a budget can spill every record so far. Takes O(buckets).
    pub fn flush(&mut self) {
        self.allocator.close_pages(&mut self.free_ranges);
        self.allocator.writer.seal();
    }

    pub(crate) fn finish(mut self) -> PageStore {
        self.flush();
        PageStore {
            width: self.allocator.width,
            buffer: SpillBuffer::from_iter([self.allocator.writer]),
            buckets: self.allocator.buckets,
        }
    }

    /// Not inlined, so that its loop has the registers to itself.
    #[inline(never)]
    fn push_batch(&mut self, len: usize) {
        let record_bytes = self.allocator.width.bytes() as u32;
        let free_ranges = &mut self.free_ranges[..];
        let mut segment = self.allocator.writer.open_items();
        for (&bucket, record) in self.batch.buckets[..len].iter().zip(&self.batch.records) {
            let Range { mut start, end } = free_ranges[bucket as usize];
            if start == end {
                start = self.allocator.open_page(bucket as usize, free_ranges);
                segment = self.allocator.writer.open_items();
            }
            let offset = start as usize;
            segment[offset..offset + WORD_BYTES].copy_from_slice(&record.to_le_bytes());
            prefetch(segment, offset + CACHE_LINE_BYTES);
            free_ranges[bucket as usize].start = start + record_bytes;
        }
    }
}

impl PageAllocator {
    /// Leaves room to write the last record as a whole word. An odd number of words spreads the pages
    /// over all cache sets.
    fn page_stride(&self) -> usize {
        (self.page_records * self.width.bytes() + WORD_BYTES) | WORD_BYTES
    }

    fn min_segment_bytes(&self) -> usize {
        (self.buckets.len()).saturating_mul(MIN_SEGMENT_PAGES * self.page_stride())
    }

    /// Gives `bucket` a new page, and returns its offset in the open segment.
    #[cold]
    fn open_page(&mut self, bucket: usize, free_ranges: &mut [Range<u32>]) -> u32 {
        let stride = self.page_stride();
        if self.writer.spare_capacity() < stride {
            self.close_pages(free_ranges);
            self.writer.open_segment(self.min_segment_bytes());
        }
        let (address, page) = self.writer.append(stride);
        prefetch(page, stride);
        let list = &mut self.buckets[bucket];
        list.pages.push((address, self.page_records as u32));
        list.record_count += self.page_records;
        let page_bytes = (self.page_records * self.width.bytes()) as u32;
        free_ranges[bucket] = address.offset..address.offset + page_bytes;
        address.offset
    }

    fn close_pages(&mut self, free_ranges: &mut [Range<u32>]) {
        for (list, free_range) in self.buckets.iter_mut().zip(free_ranges) {
            if let Some((_, record_count)) = list.pages.last_mut() {
                let unused_count = mem::take(free_range).len() / self.width.bytes();
                *record_count -= unused_count as u32;
                list.record_count -= unused_count;
            }
        }
    }
}

impl fmt::Debug for Scatter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scatter")
            .field("bucket_count", &self.free_ranges.len())
            .field("width", &self.allocator.width)
            .finish_non_exhaustive()
    }
}
